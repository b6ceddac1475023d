/* Turns a recipe into streams: source, steps, split, then the stages that follow it. Previews
 * and exports both start here, so a preview runs the very stages that an export runs.
 * (The command `plan`, which divides an export among processes, is in sharding.h.) */
#ifndef FL_PIPELINE_PIPELINE_H
#define FL_PIPELINE_PIPELINE_H

#include "stream/stream_internal.h"

typedef struct {
    fl_workspace *workspace;
    const fl_recipe *recipe;
    fl_job *job;
    bool provisional;            /* for the screens: do not wait for the source to be settled */
    bool keeps_source;           /* it is read again after an export */
    uint64_t shard, shard_count; /* an export writes this share of each split; no count means all */
    bool rehearses;              /* an export makes every pass but the last, and writes nothing */
    int fold; /* of an export's pass, or -1 outside the folds; it names what is fitted */
} fl_request;

/* The dataset, and the split that --split chooses or else the default one. */
fl_dataset *fl_plan_dataset(const fl_request *request, size_t *split, fl_error *err);
/* For work on one split, which the user did not choose, of several. */
void fl_warn_of_other_splits(const fl_request *request, const fl_dataset *dataset, size_t split,
                             const char *more_advice);

/* A split of the source after the first `steps` steps, or after all of them for SIZE_MAX. Returns
 * a new reference. Streams are cached, so asking again for an unchanged prefix reads nothing. */
fl_stream *fl_plan_split_rows(const fl_request *request, size_t split, size_t steps, fl_error *err);
/* The same for the chosen split. */
fl_stream *fl_plan_rows(const fl_request *request, size_t steps, fl_error *err);

/* Whether the recipe asks for a stage that follows the split: "template", "tokenizer". */
bool fl_plan_wants(const fl_recipe *recipe, const char *group);
/* Whether one of those stages learns from the train rows. */
bool fl_plan_learns(const fl_recipe *recipe);
/* Binds a stage that follows the split, on rows of that schema; `*out` is NULL if the recipe has
 * none. `train` is NULL unless it learns. */
FL_MUST_USE bool fl_plan_stage(const fl_request *request, const char *group, fl_stream *input,
                               const fl_schema *schema, fl_stream *train, fl_stage **out,
                               fl_error *err);
/* `input` after every map stage that follows the split. Returns a new reference. */
fl_stream *fl_plan_through(const fl_request *request, fl_stream *input, fl_stream *train,
                           fl_error *err);

/* A binding for code that is no stage, such as the split or a preview. It borrows all three. */
fl_binding fl_plan_binding(const fl_request *request, fl_stream *input, fl_arena *arena);

/* After a failure: if it was a field that the first rows lack, reads all the rows for their
 * fields, and returns true to say that the work is worth trying again. */
bool fl_plan_retry(const fl_request *request, fl_error *err);

/* Applies every stage's `pin`, and puts lists of rows in place of the files that hold them. */
FL_MUST_USE bool fl_plan_pin(fl_recipe **recipe, fl_workspace *workspace, fl_job *job,
                             fl_error *err);
/* Pins the recipe and writes it to a file. */
FL_MUST_USE bool fl_plan_save(const fl_request *request, const char *path, bool replace,
                              fl_error *err);
/* Fails if writing `path` would replace a file that the recipe reads, by any name. */
FL_MUST_USE bool fl_plan_guard(const fl_request *request, const char *path, fl_error *err);

/* Appends the command line that does what the recipe says. */
void fl_plan_command(const fl_recipe *recipe, fl_buf *out);

#endif
