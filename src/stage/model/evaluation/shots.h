/* The shots of every row of a task. The harness draws them row after row from one generator, so
 * they are drawn once, when the stage is bound, and threads and shards only look them up. */
#ifndef FL_STAGE_MODEL_EVALUATION_SHOTS_H
#define FL_STAGE_MODEL_EVALUATION_SHOTS_H

#include "stage/model/template_config.h"
#include "template/evaluation/request.h"

#define FL_HARNESS_SEED 1234

typedef struct fl_draws fl_draws;
typedef struct fl_drawn_rows fl_drawn_rows;

/* Immutable once bound. */
typedef struct {
    size_t count;          /* for each row */
    const char *pool_name; /* for people */
    bool may_hold_own_row;
    const fl_draws *draws;
    const fl_drawn_rows *drawn; /* NULL for the task's samples */
    const fl_value *samples;
} fl_task_shots;

/* Such a source stands for whichever split the task asks about. */
static inline bool fl_is_one_file(const fl_dataset *dataset)
{
    return fl_dataset_split_count(dataset) == 1 && !fl_dataset_folder(dataset)->root;
}

/* Finds a split by its name, or by that of all its files: a folder calls dev.jsonl `validation`. */
FL_MUST_USE bool fl_find_task_split(const fl_dataset *dataset, const char *name, size_t *split,
                                    fl_error *err);

/* `schema` is that of all the binding's rows. */
FL_MUST_USE bool fl_bind_task_shots(const fl_template_config *config, fl_binding *binding,
                                    const fl_eval_task *task, const fl_schema *schema,
                                    fl_task_shots *out, fl_error *err);
/* The row's `count` shots. */
const fl_task_shot *fl_shots_of_row(const fl_task_shots *shots, const fl_row *row, fl_arena *arena);

#endif
