/* Watches chats go through the template, the tokenizer and --pack, on one thread. */
#ifndef FL_INSPECT_CHATS_WATCHER_H
#define FL_INSPECT_CHATS_WATCHER_H

#include "inspect/chats/layout.h"
#include "inspect/chats/tally.h"
#include "stage/model/trace.h"
#include "tokenize/specials.h"

/* What is being checked. All threads share it. */
typedef struct {
    fl_chat_fields chats;
    bool renders, skips_bad_rows;
    /* Both are NULL where the rows are not tokenized. */
    fl_tokenizer *tokenizer;
    fl_specials *specials;
    uint64_t max_length, pack; /* as given, or 0 */
    uint64_t limit;            /* the least that a row must fit, or 0 */
    bool drops_long, wraps;
} fl_chat_setting;

/* A count of tokens, and of those that carry loss. */
typedef struct {
    size_t all, trained;
} fl_token_count;

typedef struct {
    fl_trace trace;
    const fl_chat_setting *setting;
    fl_tally tally;

    /* Of the row at hand. */
    struct {
        uint64_t number;
        fl_examined_chat chat;
        fl_value value;
        const char *rendered_call, *cut; /* examples, for lines that lack one */
        bool has_tokens, is_packed, slides;
        size_t length;
        fl_token_count whole, given, packed;
    } row;
    fl_arena arena;
} fl_chat_watcher;

FL_RETURNS_NONNULL fl_chat_watcher *fl_chat_watcher_new(const fl_chat_setting *setting);
void fl_chat_watcher_free(fl_chat_watcher *watcher);

/* For a row that meets no template. The watcher borrows it until its outcome. */
void fl_watch_row(fl_chat_watcher *watcher, const fl_row *row);
void fl_watch_outcome(fl_chat_watcher *watcher, fl_row_outcome outcome);

/* Counts the row at hand. If it is the topic's first, returns the line, for fl_give_example. */
fl_tally_line *fl_watch_topic(fl_chat_watcher *watcher, fl_topic topic);
void fl_give_example(fl_chat_watcher *watcher, fl_tally_line *line, const char *text);

/* The watcher's two halves. The first looks at the row's values, once its outcome is known. */
void fl_watch_contents(fl_chat_watcher *watcher);
bool fl_watch_tokens(fl_trace *self, const fl_tokenizing *tokenizing, fl_tokenized *row);

#endif
