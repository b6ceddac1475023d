/* What a chat's tokens show before any cut: how its trained turns end, and where a prompt does. */
#include "inspect/chats/watcher.h"
#include "value/roles.h"

#define SHOWN_TOKENS 3

typedef struct {
    fl_chat_watcher *watcher;
    const fl_tokenizer *tokenizer;
    const fl_token *tokens;
    const int64_t *labels;
    size_t count;
} sequence;

/* As byte-level and SentencePiece vocabularies spell white space, or as it is. */
static bool is_blank(const sequence *s, size_t at)
{
    static const char *const spaces[] = {"Ċ",  "Ġ",  "ĉ",  "č",      "▁",      " ",
                                         "\n", "\t", "\r", "<0x0A>", "<0x0D>", "<0x20>"};
    fl_str text = fl_tokenizer_spelling(s->tokenizer, s->tokens[at].id);
    for (size_t i = 0; text.len > 0 && i < FL_COUNT(spaces);) {
        bool starts = fl_str_starts(text, fl_cstr(spaces[i]));
        text = starts ? fl_str_from(text, strlen(spaces[i])) : text;
        i = starts ? 0 : i + 1;
    }
    return text.len == 0;
}

/* Some models do not mark their end of turn as special, but </think> and its like end no turn. */
static bool is_end(const sequence *s, size_t at)
{
    const fl_tokenizer_facts *facts = fl_tokenizer_about(s->tokenizer);
    uint32_t id = s->tokens[at].id;
    if (id == facts->end_id || id == facts->unknown_id || id == facts->start_id)
        return id == facts->end_id;
    return fl_specials_have(s->watcher->setting->specials, id) ||
           (fl_tokenizer_is_special(s->tokenizer, id) &&
            !fl_str_starts(fl_tokenizer_spelling(s->tokenizer, id), FL_STR("</")));
}

static const char *spell(const sequence *s, const fl_token *tokens, size_t start, size_t end)
{
    fl_buf text = {0};
    for (size_t i = start; i < end; i++)
        fl_buf_printf(&text, "%s`%.*s`", i > start ? " " : "",
                      FL_STR_ARG(fl_token_text(s->tokenizer, &tokens[i])));
    fl_buf_text(&text, start < end ? "" : "nothing");
    return fl_arena_take(&s->watcher->arena, &text).ptr;
}

/* Of the trained tokens from `start` up to `end`. */
static void watch_ending(const sequence *s, size_t start, size_t end)
{
    size_t last = end - 1, next = end;
    while (last > start && !is_end(s, last) && is_blank(s, last))
        last--;
    if (is_end(s, last)) {
        fl_tally_name(&s->watcher->tally, FL_END_NAMES,
                      fl_tokenizer_spelling(s->tokenizer, s->tokens[last].id), 1);
        return;
    }
    while (next < s->count && is_blank(s, next))
        next++;
    bool is_masked = next < s->count && is_end(s, next);
    fl_tally_line *first = fl_watch_topic(s->watcher, is_masked         ? FL_MASKED_END
                                                      : end == s->count ? FL_OPEN_LAST_TURN
                                                                        : FL_OPEN_EARLIER_TURN);
    if (first)
        fl_give_example(
            s->watcher, first,
            fl_arena_format(&s->watcher->arena, "the loss ends in %s, and %s follows",
                            spell(s, s->tokens, end - FL_MIN(end - start, SHOWN_TOKENS), end),
                            spell(s, s->tokens, end, FL_MIN(next + 1, s->count))));
}

/* Where more than the answers carries loss, only the text's end is a turn's. */
static void watch_turns(const sequence *s, bool only_last)
{
    for (size_t at = 0, start = 0; at < s->count; at++) {
        if (s->labels[at] == FL_IGNORED)
            start = at + 1;
        else if (at + 1 == s->count || (s->labels[at + 1] == FL_IGNORED && !only_last))
            watch_ending(s, start, at + 1);
    }
}

static const char *describe_cut(const sequence *s, const fl_tokenized *row)
{
    const fl_tokens *prompt = &row->pair.prompt, *whole = &row->tokens[0];
    size_t cut = row->pair.cut;
    /* Of a preference, it may be the second answer that parts from the prompt. */
    bool is_second = cut < whole->count && whole->items[cut].id == prompt->items[cut].id;
    const fl_tokens *answer = &row->tokens[is_second];
    size_t start = is_second ? 0 : cut;
    return fl_arena_format(
        &s->watcher->arena, "after %s the prompt has %s, and the whole has %s",
        spell(s, prompt->items, cut - FL_MIN(cut, SHOWN_TOKENS), cut),
        spell(s, prompt->items, cut, FL_MIN(cut + SHOWN_TOKENS, prompt->count)),
        spell(s, answer->items, start, FL_MIN(start + SHOWN_TOKENS, answer->count)));
}

bool fl_watch_tokens(fl_trace *self, const fl_tokenizing *tokenizing, fl_tokenized *row)
{
    fl_chat_watcher *watcher = (fl_chat_watcher *)self;
    /* The operator labels the whole text, as it would with no limit. */
    fl_windows cut = row->windows;
    for (size_t side = 0; side < 2; side++)
        row->windows.kept[side] = row->tokens[side].count;
    fl_tokenize_window(tokenizing, row, 0);
    row->windows = cut;
    watcher->row.has_tokens = true;
    watcher->row.slides = tokenizing->window.slides;
    watcher->row.length = fl_tokenized_length(tokenizing, row);
    watcher->row.whole = (fl_token_count){row->window.count, fl_tokenized_trained(row)};

    size_t second = row->tokens[1].count, first = row->window.count - second;
    sequence s = {watcher, tokenizing->tokenizer, row->window.items, row->labels.items, first};
    if (!tokenizing->trains_on_input || tokenizing->drops_untrained)
        watch_turns(&s, tokenizing->trains_on_input || tokenizing->form != FL_CHAT_ROWS);
    if (second > 0)
        watch_turns(&(sequence){watcher, s.tokenizer, s.tokens + first, s.labels + first, second},
                    true);
    if (tokenizing->form != FL_CHAT_ROWS && !row->pair.is_prefix)
        watcher->row.cut = describe_cut(&s, row);
    return true;
}
