/* A BERT task's file as a source. */
#ifndef FL_STAGE_SOURCE_TASK_LINES_H
#define FL_STAGE_SOURCE_TASK_LINES_H

#include "batch/tasks.h"
#include "stage/binding.h"

/* Turns the input's lines into the task's examples. */
FL_MUST_USE bool fl_bind_task_lines(fl_binding *binding, const fl_task *task, fl_error *err);

#endif
