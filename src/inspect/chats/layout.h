/* Whether a stream's rows are chats or pairs, and in which fields. */
#ifndef FL_INSPECT_CHATS_LAYOUT_H
#define FL_INSPECT_CHATS_LAYOUT_H

#include "pipeline/pipeline.h"
#include "template/dialects/faults.h"

typedef struct {
    fl_chat_layout layout;
    const char *fields; /* that hold what is said, as "a,b"; NULL if the rows are no chats */
    bool is_mixed;      /* the rows are of several layouts */
} fl_chat_fields;

/* By the recipe's --chat and --field, and else by the first rows. The result lives in the arena. */
FL_MUST_USE bool fl_find_chats(fl_pipeline *pipeline, fl_stream *rows, fl_arena *arena,
                               fl_chat_fields *out, fl_error *err);

#endif
