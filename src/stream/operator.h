/* What a stream does to its rows. An operator knows no recipe: a stage makes one from its options.
 * Only executor.c calls an operator's functions. */
#ifndef FL_STREAM_OPERATOR_H
#define FL_STREAM_OPERATOR_H

#include <stdatomic.h>

#include "base/error.h"
#include "base/tables/key.h"
#include "stream/row_counts.h"
#include "value/row.h"
#include "value/schema.h"

/* What a preview wants to be told by the operators; see stage/model/trace.h. */
typedef struct fl_trace fl_trace;

/* Where a map sends its rows. */
typedef struct fl_emitter fl_emitter;

struct fl_emitter {
    bool (*emit)(fl_emitter *self, const fl_row *row, fl_error *err);
    fl_arena *arena; /* lasts until the map returns */
    fl_row_counts *counts;
    bool json_is_enough; /* the receiver reads a row's `json` alone, if it has one */
    fl_trace *trace;     /* NULL unless somebody is watching */
};

static inline bool fl_emit(fl_emitter *out, const fl_row *row, fl_error *err)
{
    return out->emit(out, row, err);
}

/* One row in, any number out, on every thread. */
typedef struct {
    /* A thread's own scratch, kept from row to row. Optional. */
    void *(*open)(const void *state);
    /* An error gains the row's file and line. */
    bool (*map)(const void *state, void *local, const fl_row *row, fl_emitter *out, fl_error *err);
    void (*close)(void *local);
} fl_map_ops;

/* Items `from` up to `to` of the row at `index` among those that `group` was offered. */
typedef struct {
    size_t index;
    uint32_t from, to;
    const fl_row *row; /* the executor sets it, for `build` */
} fl_piece;

typedef struct {
    size_t end;   /* of its pieces */
    size_t cause; /* the row whose arrival completed it; past the last at the stream's end */
} fl_group;

typedef struct {
    FL_VEC(fl_piece) pieces;
    FL_VEC(fl_group) groups;
    /* All before item `used` of row `done` is in a group. The rest is offered again. */
    size_t done;
    uint32_t used;
} fl_groups;

/* Ends a group with the pieces that were pushed since the last one. */
static inline void fl_end_group(fl_groups *out, size_t cause)
{
    FL_PUSH(out->groups, (fl_group){out->pieces.count, cause});
}

/* Several rows in, one out. Groups follow from the rows' lengths alone, so only `group` runs in
 * order, and a reader can start at any group. */
typedef struct {
    uint32_t (*length)(const void *state, const fl_row *row);
    /* Adds the groups that no later row could change, or with `is_end` all. `out` comes with no
     * groups, and with `used` saying how much of the first row is gone. `count` is never 0. */
    void (*group)(const void *state, const uint32_t *lengths, size_t count, bool is_end,
                  fl_groups *out);
    fl_value (*build)(const void *state, const fl_piece *pieces, size_t count, fl_arena *arena);
    /* Optional. Notes something of all the groups, whose pieces have `length` items in all. */
    void (*summarize)(const void *state, uint64_t groups, uint64_t length, fl_row_counts *out);
    /* Optional. Why the group is left out, or NULL. Its items are counted as lost tokens. */
    const char *(*refuse)(const void *state, const fl_piece *pieces, size_t count);
} fl_gather_ops;

enum {
    FL_ONE_TO_ONE = 1,    /* a map that gives exactly one row for each, or stops the run */
    FL_FILTER_ONLY = 2,   /* a map that passes rows on unchanged */
    FL_REPLACES_ROW = 4,  /* no field passes through unless it is in `reads` */
    FL_FIXED_SCHEMA = 8,  /* the output schema does not depend on the input's */
    FL_TAKES_ARRAYS = 16, /* see value/array.h; any other operator is given lists in their place */
    FL_GIVES_ARRAYS = 32, /* it makes arrays of its own */
};

/* What an operator has learnt from the rows, as a file for an export to write beside them. */
typedef struct {
    const char *name;
    fl_str text;
} fl_fitted;

typedef struct {
    void (*release)(void *thing);
    void *thing;
} fl_owned;

/* Immutable once it is in a stream. */
typedef struct {
    const char *name;     /* of its stage, for messages */
    fl_key key;           /* of all that its results depend on, but for its input */
    const fl_schema *out; /* NULL: the input's */
    fl_projection reads;
    unsigned traits;
    void *state;
    const fl_map_ops *map; /* one of these two */
    const fl_gather_ops *gather;
    fl_fitted fitted;

    fl_arena arena;
    FL_VEC(fl_owned) owned;
    atomic_uint references;
} fl_operator;

FL_RETURNS_NONNULL fl_operator *fl_operator_new(const char *name);
/* Releases `thing` when the operator goes, before what it was given earlier. */
void fl_operator_own(fl_operator *op, void (*release)(void *thing), void *thing);
FL_RETURNS_NONNULL fl_operator *fl_operator_ref(fl_operator *op);
/* Accepts NULL. */
void fl_operator_unref(fl_operator *op);

#endif
