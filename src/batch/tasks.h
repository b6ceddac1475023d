/* The files of the four BERT tasks, as Paddle's reader takes them. */
#ifndef FL_BATCH_TASKS_H
#define FL_BATCH_TASKS_H

#include "base/common.h"
#include "value/schema.h"

typedef struct {
    const char *task, *phase, *file;
    bool has_header;
    int texts[2];         /* columns; the second is FL_NO_COLUMN without a pair */
    int label;            /* a column, FL_LAST_COLUMN or FL_NO_COLUMN */
    const char *language; /* that column 0 must hold, or NULL */
} fl_task;

enum { FL_NO_COLUMN = -1, FL_LAST_COLUMN = -2 };

/* Both names are among the options' choices. NULL stands for xnli, and for test. */
FL_RETURNS_NONNULL const fl_task *fl_task_named(const char *task, const char *phase);
/* text_a, perhaps text_b, and perhaps label, which is a class. */
const fl_schema *fl_task_schema(const fl_task *task, fl_arena *arena);
/* Reads line `number`, from 1. If it is no example, `*skipped` says why; else that is NULL. */
FL_MUST_USE bool fl_task_example(const fl_task *task, const fl_schema *schema, fl_str line,
                                 uint64_t number, fl_arena *arena, fl_value *out,
                                 const char **skipped, fl_error *err);

#endif
