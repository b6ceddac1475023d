#include "shard/scripts.h"

#include <inttypes.h>

#include "recipe/recipe.h"

/* An array holds at most MaxArraySize tasks, so a task takes every Nth shard. The merge runs
 * however the tasks end, and names the shards that are missing. If another round is due, it runs
 * this script again. */
static const char slurm_script[] =
    "tasks=$(scontrol show config 2>/dev/null | sed -n 's/^MaxArraySize *= *//p')\n"
    "tasks=${FIELDLENS_TASKS:-${tasks:-1001}}\n"
    "[ \"$tasks\" -le \"$shards\" ] || tasks=$shards\n"
    "# shellcheck disable=SC2016 # the job expands these\n"
    "task='status=0\n"
    "for shard in $(seq \"$SLURM_ARRAY_TASK_ID\" '\"$tasks $((shards - 1))\"'); do\n"
    "    \"$FIELDLENS\" run . --shard \"$shard\" '\"$flags\"' || status=1\n"
    "done\n"
    "exit $status'\n"
    "again='sh slurm.sh'\n"
    "for word; do\n"
    "    again=\"$again '$(printf %s \"$word\" | sed \"s/'/'\\\\\\\\''/g\")'\"\n"
    "done\n"
    "# shellcheck disable=SC2016 # the job expands these\n"
    "merge='status=0\n"
    "\"$FIELDLENS\" merge . '\"$flags\"' || status=$?\n"
    "[ $status = 3 ] || exit $status\n"
    "'$again\n"
    "job=$(sbatch --parsable --job-name=fieldlens --array=\"0-$((tasks - 1))\" \\\n"
    "    --output=task-%a.log --open-mode=append \"$@\" --wrap=\"$task\")\n"
    "sbatch --job-name=fieldlens-merge --dependency=\"afterany:${job%%;*}\" \\\n"
    "    --output=merge.log --open-mode=append \"$@\" --wrap=\"$merge\"\n";

/* On another machine a job starts in the home folder, with none of our variables. The folder goes
 * by a variable, since parallel would replace braces in a --workdir. */
static const char parallel_script[] =
    "export FIELDLENS_PLAN=\"$PWD\"\n"
    "status=3\n"
    "while [ $status = 3 ]; do\n"
    "    seq 0 $((shards - 1)) | parallel --env FIELDLENS --env FIELDLENS_PLAN \"$@\" \\\n"
    "        \"cd \\\"\\$FIELDLENS_PLAN\\\" && \\\"\\$FIELDLENS\\\" run . --threads 1 $flags "
    "--shard {}\" ||\n"
    "        echo 'Some shards failed.' >&2\n"
    "    status=0\n"
    "    \"$FIELDLENS\" merge . ${flags:+\"$flags\"} || status=$?\n"
    "done\n"
    "exit $status\n";

/* A script works from its own folder, so the only outside text in it is the program's path. */
static void write_script(const char *tool, const char *body, fl_plan_options options,
                         bool allows_commands, fl_buf *out)
{
    fl_buf_printf(out,
                  "#!/bin/sh\n# Runs every shard and then the merge, for each round. Arguments go "
                  "to %s.\nset -eu\n"
                  "cd \"$(dirname \"$0\")\"\n[ -n \"${FIELDLENS:-}\" ] || FIELDLENS=",
                  tool);
    fl_buf_shell_word(out, fl_cstr(options.program));
    fl_buf_printf(out, "\nexport FIELDLENS\nshards=%" PRIu64 "\nflags=%s\n%s", options.shards,
                  allows_commands ? "--allow-commands" : "", body);
}

void fl_write_slurm_script(fl_plan_options options, bool allows_commands, fl_buf *out)
{
    write_script("sbatch", slurm_script, options, allows_commands, out);
}

void fl_write_parallel_script(fl_plan_options options, bool allows_commands, fl_buf *out)
{
    write_script("GNU parallel", parallel_script, options, allows_commands, out);
}
