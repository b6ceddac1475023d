/* What a stage provides. A new stage is one file in stages/ and one line of the table in
 * catalog.c, which gives it its flags, its --help and its place in recipes. */
#ifndef FL_STAGE_STAGE_H
#define FL_STAGE_STAGE_H

#include "base/tables/hash.h"
#include "stream/cache.h"
#include "stream/stream.h"

/* What a stage is given once, before any row. */
typedef struct {
    const fl_recipe *recipe;
    const fl_section *section; /* the stage's own options */
    fl_workspace *workspace;
    fl_job *job;
    fl_arena *arena; /* lives as long as the stage, as do `recipe`, `section` and `in` */
    uint64_t seed;   /* from the recipe's seed, and different for each stage */

    const char *label; /* of a step, for messages: "--head 10" */
    size_t step;       /* its place among the steps, if it is one */
    size_t split;      /* of the source, for a step */
    fl_stream *input;  /* the rows that reach the stage; one that fits something sweeps them */
    /* After the split: the rows that may be learnt from, with no held-out row among them, as
     * they were before the template. NULL unless the stage `learns`. */
    fl_stream *train;
    int fold; /* as in fl_request */
    const fl_schema *in;

    /* The stage sets these. */
    void *state;
    const fl_schema *out; /* starts as `in` */
    fl_projection reads;  /* fl_bind_field adds to it */
    bool replaces_row;    /* no field passes through unless it is in `reads` */
    bool states_schema;   /* `out` owes nothing to `in` */
    bool keeps_rows;      /* a map that passes rows on unchanged */
    bool keeps_count;     /* a map that gives exactly one row for each */
} fl_binding;

/* Checks that a field or path exists, adds it to `reads`, and returns its type. An unknown one
 * fails with FL_NO_FIELD and the nearest name. */
const fl_type *fl_bind_field(fl_binding *binding, fl_str path, fl_error *err);
/* Adds a top-level field to `reads`, whether it exists or not. */
void fl_bind_optional(fl_binding *binding, fl_str name);

typedef struct {
    const fl_str *paths;
    size_t count;
} fl_field_list;

/* The same for "a,b". A field whose own name holds the comma wins. */
FL_MUST_USE bool fl_bind_fields(fl_binding *binding, const char *list, fl_field_list *out,
                                fl_error *err);

/* Appends bytes that are the same exactly when the fields are equal in two rows. */
void fl_fields_key(const fl_field_list *fields, const fl_value *row, fl_buf *out);
/* One field's value, or a list of several. What is absent is null. */
fl_value fl_fields_value(const fl_field_list *fields, const fl_value *row, fl_arena *arena);

/* The text of a list of rows: `list` itself, or the file that "@FILE" names. NULL on failure. */
const char *fl_row_list_text(const char *list, fl_arena *arena, fl_error *err);

/* A stage's seed depends on its name and on how many of its kind run before it, so adding a
 * filter does not change a shuffle. */
static inline uint64_t fl_stage_seed(uint64_t seed, const char *name, uint64_t earlier)
{
    return fl_hash_combine(fl_hash_bytes(name, strlen(name), seed), earlier);
}

/* What per-row randomness starts from. */
static inline uint64_t fl_row_seed(uint64_t seed, const fl_row *row)
{
    return fl_hash_combine(fl_hash_combine(seed, row->number), row->item);
}

/* Where a map or gather stage sends its rows. */
typedef struct fl_emitter fl_emitter;

struct fl_emitter {
    bool (*emit)(fl_emitter *self, const fl_row *row, fl_error *err);
    fl_arena *arena; /* lasts until the stage returns */
    fl_row_counts *counts;
    bool json_is_enough; /* the receiver reads a row's `json` alone, if it has one */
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

/* Sees the rows of one split, by sweeping or counting them, and chooses among them. */
typedef bool fl_select_op(fl_binding *binding, fl_selection *out, fl_error *err);

/* Takes one output file's rows in order, on one thread at a time, and is flushed at the end. */
typedef struct {
    void *(*open)(const void *state);
    /* `row` lasts for this call. What is tallied of it owes nothing to the rows before it. */
    bool (*take)(void *local, const fl_row *row, fl_emitter *out, fl_error *err);
    bool (*flush)(void *local, fl_emitter *out, fl_error *err);
    void (*close)(void *local);
} fl_gather_ops;

typedef struct {
    fl_option_group options;
    /* Optional. Whether the recipe asks for the stage; by default, if any option is set. */
    bool (*wanted)(const fl_recipe *recipe);
    /* Optional. Edits a recipe that is about to be saved or exported, so that it replays the
     * same whatever becomes of other files: a template's text, a tokenizer's hash. */
    bool (*pin)(fl_recipe **recipe, fl_workspace *workspace, fl_job *job, fl_error *err);
    bool (*bind)(fl_binding *binding, fl_error *err); /* not for a select */
    /* Optional. Frees what `state` holds outside the arena; also called after a failed bind. */
    void (*release)(void *state);
    /* Optional. Whether a step's result depends on the seed. */
    bool (*is_random)(const fl_section *section);
    /* Bound again for each fold, with that fold's `train`. */
    bool (*learns)(const fl_recipe *recipe);

    /* Exactly one of these three. */
    const fl_map_ops *map;
    fl_select_op *select;
    const fl_gather_ops *gather;
} fl_stage_type;

/* A stage that is bound to its input. */
typedef struct {
    const fl_stage_type *type;
    fl_binding binding;
    fl_recipe *recipe;
    fl_arena arena;
} fl_stage;

/* Accepts NULL. */
void fl_stage_free(fl_stage *stage);
/* Takes over the map stage. */
FL_RETURNS_NONNULL fl_stream *fl_stream_map(fl_stream *input, fl_stage *stage);

/* The maps between `upstream` and `stream`, as they are bound, on other rows of the same schema.
 * Returns a new reference, with counts and tallies of its own. */
FL_RETURNS_NONNULL fl_stream *fl_stream_rebase(fl_stream *stream, const fl_stream *upstream,
                                               fl_stream *rows);

/* The stage that makes the stream's rows, or NULL. */
const fl_stage *fl_stream_stage(const fl_stream *stream);

/* For a table: FL_OPTIONS(array) fills `options` and `count`. */
#define FL_OPTIONS(table) .options = (table), .count = FL_COUNT(table)
/* The options of a step that has just one. */
#define FL_STEP(flag, ...)                                          \
    .options = {.name = (flag),                                     \
                .title = "Steps, in the order typed",               \
                .options = &(const fl_option){(flag), __VA_ARGS__}, \
                .count = 1,                                         \
                .is_step = true}

#endif
