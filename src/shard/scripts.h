/* The scripts in a plan's folder, which run every shard and then the merge. */
#ifndef FL_SHARD_SCRIPTS_H
#define FL_SHARD_SCRIPTS_H

#include "shard/shard.h"

/* Each appends its script. */
void fl_write_slurm_script(fl_plan_options options, bool allows_commands, fl_buf *out);
void fl_write_parallel_script(fl_plan_options options, bool allows_commands, fl_buf *out);

#endif
