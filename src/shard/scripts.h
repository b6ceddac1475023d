/* The scripts in a plan's folder, which run every shard and then the merge. */
#ifndef FL_SHARD_SCRIPTS_H
#define FL_SHARD_SCRIPTS_H

#include "base/buf.h"

/* Each appends its script. `program` is what it runs. */
void fl_write_slurm_script(uint64_t shards, const char *program, bool allows_commands, fl_buf *out);
void fl_write_parallel_script(uint64_t shards, const char *program, bool allows_commands,
                              fl_buf *out);

#endif
