/* A recipe made into streams: source, steps, split, and then the stages that follow it. Commands,
 * screens and shards all get their rows here, so a preview runs the very stages that an export
 * runs. One thread uses a pipeline; what is costly lives in the cache, which threads share. */
#ifndef FL_PIPELINE_PIPELINE_H
#define FL_PIPELINE_PIPELINE_H

#include "pipeline/parts.h"
#include "stage/stage.h"

typedef struct fl_pipeline fl_pipeline;

/* Reads no row. A provisional pipeline, for the screens, does not wait for a pass that only decides
 * the source's types. */
FL_RETURNS_NONNULL fl_pipeline *fl_pipeline_open(fl_cache *cache, const fl_recipe *recipe,
                                                 fl_job *job, bool is_provisional);
/* Another recipe, on the same cache and job. */
FL_RETURNS_NONNULL fl_pipeline *fl_pipeline_open_beside(const fl_pipeline *pipeline,
                                                        const fl_recipe *recipe);
/* Accepts NULL. */
void fl_pipeline_close(fl_pipeline *pipeline);

fl_cache *fl_pipeline_cache(const fl_pipeline *pipeline);
const fl_recipe *fl_pipeline_recipe(const fl_pipeline *pipeline);
fl_job *fl_pipeline_job(const fl_pipeline *pipeline);

/* Does the work. If that fails for want of a field which the first rows lack, reads all the rows
 * for their fields and does the work again. */
typedef bool fl_pipeline_work(fl_pipeline *pipeline, void *context, fl_error *err);
FL_MUST_USE bool fl_pipeline_run(fl_pipeline *pipeline, fl_pipeline_work *work, void *context,
                                 fl_error *err);

/* The cache owns it. `*chosen` is the split that --split chooses, or else the default one. */
fl_dataset *fl_pipeline_dataset(fl_pipeline *pipeline, size_t *chosen, fl_error *err);
/* For work on one split, which the user did not choose, of several. */
void fl_warn_of_other_splits(fl_pipeline *pipeline, const char *more_advice);

/* The pipeline keeps what these four return. */

#define FL_ALL_STEPS SIZE_MAX
/* A split of the source after its first so many steps. */
fl_stream *fl_pipeline_split_rows(fl_pipeline *pipeline, size_t split, size_t steps, fl_error *err);
/* The same for the chosen split. */
fl_stream *fl_pipeline_steps(fl_pipeline *pipeline, size_t steps, fl_error *err);
/* The splits and folds. Without `all_splits`, or with --split, the source's other splits are left
 * out. */
const fl_parts *fl_pipeline_parts(fl_pipeline *pipeline, bool all_splits, fl_error *err);

/* The rows of one of the recipe's other inputs, as fl_bind_input gives them. */
fl_stream *fl_pipeline_input_rows(fl_pipeline *pipeline, const fl_setting *input, fl_error *err);

/* The same under each of its templates. */
const fl_input_variants *fl_pipeline_input_variants(fl_pipeline *pipeline, const fl_setting *input,
                                                    fl_error *err);

/* These return a new reference. */

/* A split as its files have it, before any patch. */
fl_stream *fl_pipeline_source(fl_pipeline *pipeline, size_t split, fl_error *err);
/* Any rows of the source's shape, after each step's `move_values`. */
fl_stream *fl_pipeline_move_values(fl_pipeline *pipeline, fl_stream *rows, fl_error *err);

/* A part's rows after every stage up to that phase. */
fl_stream *fl_pipeline_rows(fl_pipeline *pipeline, const fl_part *part, fl_phase last,
                            fl_error *err);
/* Any rows after the stages of the phases `first` to `last`, which follow the split. The stages
 * learn from that fold's train rows, or from all of train for -1. */
fl_stream *fl_pipeline_apply(fl_pipeline *pipeline, fl_stream *rows, int fold, fl_phase first,
                             fl_phase last, fl_error *err);

/* The recipes of the exports that it makes: one for each of several templates, else itself. The
 * caller releases them, after a failure too. */
FL_MUST_USE bool fl_pipeline_variants(fl_pipeline *pipeline, fl_arena *arena, fl_variants *out,
                                      fl_error *err);

/* Calls `use` for each stage that the recipe asks for, with a binding that has no input. */
typedef bool fl_stage_use(const fl_stage_type *type, const void *config, fl_binding *binding,
                          void *context, fl_error *err);
FL_MUST_USE bool fl_pipeline_visit(fl_pipeline *pipeline, fl_stage_use *use, void *context,
                                   fl_error *err);

/* Before any use: makes it see only the first so many rows of each split, and wait for no pass that
 * finds types. For figures of a remote source that nobody asked for. */
void fl_pipeline_sample(fl_pipeline *pipeline, uint64_t rows);
bool fl_pipeline_is_sampled(const fl_pipeline *pipeline);

#endif
