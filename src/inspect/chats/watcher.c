#include "inspect/chats/watcher.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "stage/model/pair_tokens.h"
#include "template/dialects/remarks.h"

fl_tally_line *fl_watch_topic(fl_chat_watcher *watcher, fl_topic topic)
{
    fl_tally_line *line = fl_tally_row(&watcher->tally, topic, NULL);
    return line->count == 1 && !line->example ? line : NULL;
}

void fl_give_example(fl_chat_watcher *watcher, fl_tally_line *line, const char *text)
{
    if (line && text)
        line->example =
            fl_arena_format(&watcher->tally.arena, "row %" PRIu64 "%s %s", watcher->row.number,
                            fl_str_starts(fl_cstr(text), FL_STR("turn ")) ? "," : ":", text);
}

void fl_watch_row(fl_chat_watcher *watcher, const fl_row *row)
{
    watcher->row.number = row->number;
    watcher->row.value = row->value;
    watcher->row.chat =
        fl_examine_chat(&row->value, watcher->setting->chats.layout, &watcher->arena);
}

/* The line of the text that has a quote inside a quoted object, or NULL. */
static const char *find_quoted_call(fl_str text, fl_arena *arena)
{
    enum { BEFORE = 40, AFTER = 60 };
    size_t at = fl_str_find(text, FL_STR("{\\\""), 0), start = at;
    if (at == FL_NONE)
        return NULL;
    for (size_t i = 0; i < BEFORE && start > 0 && text.ptr[start - 1] != '\n'; i++)
        start = fl_utf8_previous(text, start);
    fl_str rest = fl_str_from(text, at);
    size_t end = at + FL_MIN(fl_str_find(rest, FL_STR("\n"), 0), fl_utf8_offset(rest, AFTER));
    return fl_arena_format(arena, "the text has %.*s", FL_STR_ARG(fl_str_slice(text, start, end)));
}

static void see_rendering(fl_trace *self, const fl_prompt_renderer *prompts, const fl_row *row,
                          const fl_rendered *made)
{
    (void)prompts;
    fl_chat_watcher *watcher = (fl_chat_watcher *)self;
    fl_watch_row(watcher, row);
    if (made && made->remarks.count > 0)
        watcher->row.rendered_call = find_quoted_call(made->result.input, &watcher->arena);
}

static void see_window(fl_trace *self, const fl_tokenizing *tokenizing, const fl_tokenized *row)
{
    (void)tokenizing;
    fl_token_count *given = &((fl_chat_watcher *)self)->row.given;
    given->all += row->window.count;
    given->trained += fl_tokenized_trained(row);
}

static void see_packed(fl_trace *self, size_t tokens, size_t trained)
{
    fl_chat_watcher *watcher = (fl_chat_watcher *)self;
    watcher->row.is_packed = true;
    watcher->row.packed.all += tokens;
    watcher->row.packed.trained += trained;
    if (tokens > 0)
        FL_PUSH(watcher->tally.packed, (uint32_t)tokens);
}

fl_chat_watcher *fl_chat_watcher_new(const fl_chat_setting *setting)
{
    fl_chat_watcher *watcher = FL_NEW(fl_chat_watcher);
    watcher->trace = (fl_trace){.rendered = see_rendering,
                                .tokenized = fl_watch_tokens,
                                .window = see_window,
                                .packed = see_packed};
    watcher->setting = setting;
    return watcher;
}

void fl_chat_watcher_free(fl_chat_watcher *watcher)
{
    fl_tally_free(&watcher->tally);
    fl_arena_free(&watcher->arena);
    free(watcher);
}

/* Whether another line says as much, with more to go on. */
static bool is_told_better(const fl_chat_watcher *watcher, const fl_row_count *count)
{
    const char *reason = count->reason;
    unsigned faults = watcher->row.chat.kinds;
    if (count->outcome == FL_LEFT_OUT)
        return false;
    return fl_str_starts(fl_cstr(reason), FL_STR("cut to ")) || strstr(reason, FL_NO_STOP) ||
           strstr(reason, FL_ADDED_BY_ARROW) ||
           (faults >> FL_UNKNOWN_ROLE & 1 &&
            (strstr(reason, FL_NO_KNOWN_ROLE) || strstr(reason, FL_NO_ROLE)));
}

static void add_count(fl_chat_watcher *watcher, const fl_row_count *count)
{
    if (strcmp(count->reason, FL_NOT_A_PREFIX) == 0)
        fl_give_example(watcher, fl_watch_topic(watcher, FL_NO_PREFIX), watcher->row.cut);
    else if (strcmp(count->reason, FL_ENCODED_AGAIN) == 0)
        fl_give_example(watcher, fl_watch_topic(watcher, FL_ENCODED_TWICE),
                        watcher->row.rendered_call);
    else if (!is_told_better(watcher, count))
        fl_tally_row(&watcher->tally,
                     count->outcome == FL_LEFT_OUT ? FL_ROW_LEFT_OUT : FL_ROW_NOTED, count->reason);
}

static bool is_over_limit(const fl_chat_watcher *watcher)
{
    return watcher->setting->limit && watcher->row.length > watcher->setting->limit;
}

static void add_tokens(fl_chat_watcher *watcher, bool is_kept, bool is_skipped)
{
    fl_tally *tally = &watcher->tally;
    fl_token_count whole = watcher->row.whole, given = !is_kept ? (fl_token_count){0}
                                                       : watcher->row.is_packed
                                                           ? watcher->row.packed
                                                           : watcher->row.given;
    fl_lengths_add(&tally->lengths, watcher->row.length);
    if (is_kept)
        fl_lengths_add(&tally->trained, given.trained);
    tally->tokens += given.all;
    if (!is_over_limit(watcher))
        return;
    bool loses = given.all < whole.all && !watcher->row.slides;
    size_t lost_trained = loses ? whole.trained - FL_MIN(given.trained, whole.trained) : 0;
    tally->lost += loses ? whole.all - given.all : 0;
    tally->lost_trained += lost_trained;
    if (is_skipped || (!is_kept && watcher->setting->drops_long))
        return;
    fl_tally_line *first = fl_watch_topic(watcher, FL_OVER_LIMIT);
    if (first)
        fl_give_example(watcher, first,
                        fl_arena_format(&watcher->arena,
                                        "it has %zu tokens, and the limit is %" PRIu64,
                                        watcher->row.length, watcher->setting->limit));
    if (lost_trained > 0)
        fl_tally_row(tally, FL_LOSS_CUT, NULL)->tokens += lost_trained;
}

/* The stages refuse a row that cannot be read, or is too long, and those have their own lines. */
static void add_failure(fl_chat_watcher *watcher, const fl_error *failure)
{
    if (watcher->row.chat.side_count == 0 || is_over_limit(watcher))
        return;
    watcher->tally.needs_objects |= strstr(failure->message, FL_NEEDS_OBJECT) != NULL;
    fl_give_example(watcher, fl_watch_topic(watcher, FL_TEMPLATE_ERROR), failure->message);
}

static void add_skipped(fl_chat_watcher *watcher, const fl_error *failure)
{
    fl_tally_line *line =
        fl_tally_row(&watcher->tally, FL_ROW_LEFT_OUT, "they are bad rows, and are skipped");
    if (line->count == 1)
        fl_give_example(watcher, line,
                        failure ? failure->message : watcher->row.chat.faults.items->why);
}

void fl_watch_outcome(fl_chat_watcher *watcher, fl_row_outcome outcome)
{
    bool is_kept = !outcome.failure && watcher->row.chat.side_count > 0,
         is_skipped = !is_kept && watcher->setting->skips_bad_rows;
    if (is_skipped)
        add_skipped(watcher, outcome.failure);
    else
        fl_watch_contents(watcher);
    if (outcome.failure && !is_skipped)
        add_failure(watcher, outcome.failure);
    for (size_t i = 0; i < outcome.counts->lines.count; i++) {
        add_count(watcher, &outcome.counts->lines.items[i]);
        is_kept &= outcome.counts->lines.items[i].outcome != FL_LEFT_OUT;
    }
    if (watcher->row.has_tokens)
        add_tokens(watcher, is_kept, is_skipped);
    watcher->tally.kept += is_kept;
    watcher->tally.rows++;
    memset(&watcher->row, 0, sizeof watcher->row);
    fl_arena_reset(&watcher->arena);
}
