/* What a stage provides. A new stage is one file in stages/ and one line of the table in
 * catalog.c, which gives it its flags, its --help and its place in recipes. */
#ifndef FL_PIPELINE_STAGE_H
#define FL_PIPELINE_STAGE_H

#include "pipeline/stream.h"
#include "pipeline/workspace.h"

/* What a stage is given once, before any row. */
typedef struct {
    const fl_recipe *recipe;
    const fl_section *section; /* the stage's own options */
    fl_workspace *workspace;
    fl_job *job;
    fl_arena *arena; /* lives as long as the stage, as do `recipe`, `section` and `in` */
    uint64_t seed;   /* from the recipe's seed, and different for each stage */

    /* The rows that reach the stage, in every split of the source; `input` is the default one.
     * A stage that fits something sweeps these while it binds. */
    fl_stream *input;
    fl_stream *const *inputs;
    size_t input_count;
    /* After the split: the rows that may be learnt from, with no held-out row among them, as
     * they were before the template. Elsewhere, and with no split, the default split's. */
    fl_stream *train;
    const fl_schema *in;

    /* The stage sets these. */
    void *state;
    const fl_schema *out; /* starts as `in` */
    fl_projection reads;  /* fl_bind_field adds to it */
    bool replaces_row;    /* no field passes through unless it is in `reads` */
    bool keeps_count;     /* a map that gives exactly one row for each */
} fl_binding;

/* Checks that a field or path exists, adds it to `reads`, and returns its type. A name that the
 * first rows lack is looked for in all of them before it fails with the nearest name. */
const fl_type *fl_bind_field(fl_binding *binding, fl_str path, fl_error *err);

typedef struct {
    const fl_str *paths;
    size_t count;
} fl_field_list;

/* The same for "a,b". A field whose own name holds the comma wins. */
FL_MUST_USE bool fl_bind_fields(fl_binding *binding, const char *list, fl_field_list *out,
                                fl_error *err);

/* Where a map or gather stage sends its rows. */
typedef struct fl_emitter fl_emitter;

struct fl_emitter {
    bool (*emit)(fl_emitter *self, const fl_row *row, fl_error *err);
    fl_arena *arena; /* lasts until the stage returns */
    fl_tally *tally;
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

/* Sees all the rows of one split, by sweeping or counting them, and chooses among them. */
typedef struct {
    bool (*select)(const void *state, fl_stream *input, fl_job *job, fl_selection *out,
                   fl_error *err);
} fl_select_ops;

/* Takes one output file's rows in order, on one thread at a time, and is flushed at the end. */
typedef struct {
    void *(*open)(const void *state);
    /* `row` lasts for this call. */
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
    bool (*bind)(fl_binding *binding, fl_error *err);
    /* Optional. Frees what `state` holds outside the arena; also called after a failed bind. */
    void (*release)(void *state);
    /* Bound again for each fold, with that fold's `train`. */
    bool (*learns)(const fl_recipe *recipe);

    /* Exactly one of these three. */
    const fl_map_ops *map;
    const fl_select_ops *select;
    const fl_gather_ops *gather;
} fl_stage_type;

#endif
