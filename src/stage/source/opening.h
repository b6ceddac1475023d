/* Opens the dataset that the source's options name. */
#ifndef FL_STAGE_SOURCE_OPENING_H
#define FL_STAGE_SOURCE_OPENING_H

#include "batch/tasks.h"
#include "stage/source/source_config.h"

/* `task` is NULL unless the source is a BERT task's folder. */
fl_dataset *fl_open_source(const fl_source_config *config, const fl_task *task, fl_job *job,
                           fl_error *err);

#endif
