#include "stage/model/pair_tokens.h"

#include "base/utf8.h"
#include "value/array.h"
#include "value/roles.h"

/* A template writes its own special tokens, and plain text gets the tokenizer's. */
static bool encode(const fl_tokenizing *tokenizing, fl_tokenized *row, fl_str text, fl_tokens *out,
                   fl_error *err)
{
    fl_pair_tokens *pair = &row->pair;
    fl_windows uncut;
    pair->scratch.count = 0;
    if (!fl_encode_text(row->encoder, text, &pair->scratch, err) ||
        !fl_cut_windows(tokenizing->tokenizer, &pair->scratch, NULL,
                        &(fl_window_options){.no_special = !pair->is_plain}, &uncut, err))
        return false;
    fl_window_tokens(&uncut, 0, out);
    return true;
}

/* `end` is the chat model's end token, or empty. */
static bool end_plain_text(const fl_tokenizing *tokenizing, fl_str end, size_t prompt_len,
                           fl_buf *room, fl_str *text, fl_error *err)
{
    uint32_t id = fl_tokenizer_about(tokenizing->tokenizer)->end_id;
    if (end.len == 0 && id == FL_NO_TOKEN)
        return fl_fail(err, FL_BAD_INPUT,
                       "a plain answer gains the end token, which nothing names; give the model's "
                       "folder or name as --tokenizer");
    end = end.len ? end : fl_tokenizer_spelling(tokenizing->tokenizer, id);
    if (fl_str_ends(fl_str_from(*text, prompt_len), end))
        return true;
    room->len = 0;
    fl_buf_str(room, *text);
    fl_buf_str(room, end);
    *text = fl_buf_view(room);
    return true;
}

static size_t shared_ids(const fl_tokens *a, const fl_tokens *b, size_t most)
{
    size_t count = 0;
    while (count < most && count < b->count && a->items[count].id == b->items[count].id)
        count++;
    return count;
}

/* Keeps the second answer's own tokens and text, as a second sequence. */
static void leave_out_prompt(fl_tokenized *row)
{
    fl_tokens *tokens = &row->tokens[1];
    size_t cut = row->pair.cut;
    uint32_t start = 0;
    for (size_t i = 0; i < cut; i++)
        start = FL_MAX(start, tokens->items[i].end);
    if (cut < tokens->count && tokens->items[cut].sequence != FL_ADDED)
        start = FL_MIN(start, tokens->items[cut].start);
    tokens->count -= cut;
    for (size_t i = 0; i < tokens->count; i++) {
        fl_token token = tokens->items[cut + i];
        if (token.sequence != FL_ADDED) {
            token.start -= FL_MIN(start, token.start);
            token.end -= FL_MIN(start, token.end);
            token.sequence = 1;
        }
        tokens->items[i] = token;
    }
    fl_str text = fl_value_str(&row->pair.values[1]);
    row->pair.values[1] = fl_text(fl_str_from(text, fl_utf8_offset(text, start)));
}

/* Each whole keeps its start, whichever side the model's own truncation takes. */
static void cut_to_length(const fl_tokenizing *tokenizing, fl_tokenized *row)
{
    size_t limit = tokenizing->window.max_length ? tokenizing->window.max_length : SIZE_MAX,
           room = limit - FL_MIN(limit, row->pair.cut);
    row->windows = (fl_windows){
        tokenizing->tokenizer,
        .kept = {FL_MIN(row->tokens[0].count, limit), FL_MIN(row->tokens[1].count, room)},
        .count = 1};
}

bool fl_tokenize_pair(const fl_tokenizing *tokenizing, const fl_value *row, fl_tokenized *out,
                      fl_error *err)
{
    fl_pair_tokens *pair = &out->pair;
    const fl_value *end = fl_map_get(row, tokenizing->end);
    fl_str prompt = fl_value_str(fl_map_get(row, tokenizing->prompt));
    pair->is_plain = end->kind == FL_TEXT;
    fl_encoding_trace *trace = fl_text_encoder_trace(out->encoder, NULL);
    if (!encode(tokenizing, out, prompt, &pair->prompt, err))
        return false;
    pair->cut = pair->prompt.count;
    uint32_t end_id = fl_tokenizer_about(tokenizing->tokenizer)->end_id;
    for (size_t i = 0; i < 1 + (size_t)(tokenizing->form == FL_PREFERENCE_ROWS); i++) {
        fl_tokens *tokens = &out->tokens[i];
        fl_str text =
            fl_value_str(fl_map_get(row, i ? tokenizing->rejected : tokenizing->fields[0]));
        fl_text_encoder_trace(out->encoder, i ? NULL : trace);
        if ((pair->is_plain && !end_plain_text(tokenizing, fl_value_str(end), prompt.len,
                                               &pair->texts[i], &text, err)) ||
            !encode(tokenizing, out, text, tokens, err))
            return false;
        if (tokenizing->adds_end &&
            (tokens->count == 0 || tokens->items[tokens->count - 1].id != end_id))
            FL_PUSH(*tokens, (fl_token){.id = end_id, .word = FL_ADDED, .sequence = FL_ADDED});
        pair->values[i] = fl_text(text);
        out->values[i] = &pair->values[i];
        pair->cut = shared_ids(&pair->prompt, tokens, pair->cut);
    }
    pair->is_prefix = pair->cut == pair->prompt.count;
    if (tokenizing->form == FL_PREFERENCE_ROWS)
        leave_out_prompt(out);
    cut_to_length(tokenizing, out);
    return true;
}

void fl_pair_window(fl_tokenized *row)
{
    fl_tokens *window = &row->window;
    window->count = 0;
    for (size_t side = 0; side < 2; side++) {
        size_t kept = row->windows.kept[side];
        FL_RESERVE(*window, window->count + kept);
        if (kept > 0)
            memcpy(window->items + window->count, row->tokens[side].items,
                   kept * sizeof *window->items);
        window->count += kept;
    }
}

void fl_label_pair(const fl_tokenizing *tokenizing, fl_tokenized *row)
{
    while (row->labels.count < row->window.count) {
        int64_t id = row->window.items[row->labels.count].id;
        FL_PUSH(row->labels, id);
    }
    if (tokenizing->trains_on_input && tokenizing->form == FL_COMPLETION_ROWS)
        return;
    for (size_t i = 0, end = fl_pair_part(row, 0).end; i < end; i++)
        row->labels.items[i] = FL_IGNORED;
}

fl_span fl_pair_part(const fl_tokenized *row, size_t part)
{
    const size_t *kept = row->windows.kept;
    size_t edges[] = {0, FL_MIN(row->pair.cut, kept[0]), kept[0], kept[0] + kept[1]};
    return (fl_span){(uint32_t)edges[part], (uint32_t)edges[part + 1]};
}

fl_value fl_pair_part_ids(const fl_tokenized *row, size_t part, fl_arena *arena)
{
    fl_span span = fl_pair_part(row, part);
    uint32_t bits = 0;
    for (size_t i = span.start; i < span.end; i++)
        bits |= row->window.items[i].id;
    fl_kind kind = bits <= INT32_MAX ? FL_INT32_ARRAY : FL_INT64_ARRAY;
    void *ids = fl_arena_array(arena, span.end - span.start, fl_item_width(kind));
    for (size_t i = span.start; i < span.end; i++)
        fl_set_item(kind, ids, i - span.start, fl_int(row->window.items[i].id));
    return fl_array(kind, ids, span.end - span.start);
}

fl_value fl_pair_part_mask(const fl_tokenized *row, size_t part, fl_arena *arena)
{
    fl_span span = fl_pair_part(row, part);
    size_t count = span.end - span.start;
    return fl_array(FL_INT8_ARRAY, memset(fl_arena_alloc(arena, count + 1), 1, count), count);
}
