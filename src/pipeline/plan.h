/* Turns a recipe into streams: source, steps, split, then the stages that follow it. Previews
 * and exports both start here, so a preview runs the very stages that an export runs. */
#ifndef FL_PIPELINE_PLAN_H
#define FL_PIPELINE_PLAN_H

#include "pipeline/partition.h"

/* The option groups of the program, for fl_recipe_new. */
fl_catalog fl_stage_catalog;

typedef struct {
    fl_workspace *workspace;
    const fl_recipe *recipe;
    fl_job *job;
    bool provisional; /* for the screens: do not wait for the source to be settled */
} fl_request;

/* The chosen split of the source (--split, else the default) after the first `steps` steps, or
 * after all of them for SIZE_MAX. Returns a new reference. Streams are cached, so asking again
 * for an unchanged prefix reads nothing. */
fl_stream *fl_plan_rows(const fl_request *request, size_t steps, fl_error *err);

/* `input` after the recipe's map stage of this group ("template", "tokenizer"), or `input`
 * itself if the recipe has none. Returns a new reference. */
fl_stream *fl_plan_through(const fl_request *request, fl_stream *input, const char *group,
                           fl_error *err);

/* A binding on `*input` for code that is no stage, such as the split or a preview. It borrows
 * all three arguments. */
fl_binding fl_plan_binding(const fl_request *request, fl_stream *const *input, fl_arena *arena);

/* Applies every stage's `pin`. */
FL_MUST_USE bool fl_plan_pin(fl_recipe **recipe, fl_workspace *workspace, fl_job *job,
                             fl_error *err);
/* Pins the recipe and writes it to a file. */
FL_MUST_USE bool fl_plan_save(const fl_request *request, const char *path, bool replace,
                              fl_error *err);
/* Appends the command line that does what the recipe says. */
void fl_plan_command(const fl_recipe *recipe, fl_buf *out);

#endif
