/* `plan`, `run --shard` and `merge`. */
#include <stdlib.h>

#include "base/buf.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/file.h"
#include "recipe/recipe.h"
#include "shard/shard.h"

#define ANOTHER_ROUND 3

static void print_script(const char *folder, const char *name, const char *about, fl_buf *out)
{
    char *path = fl_path_join(folder, name);
    fl_buf_text(out, "sh ");
    fl_buf_shell_word(out, fl_cstr(path));
    fl_buf_printf(out, "  # %s\n", about);
    free(path);
}

bool fl_run_plan(const fl_invocation *call, fl_error *err)
{
    const char *folder = fl_recipe_get(call->recipe, FL_OPT(output, output));
    if (!fl_recipe_source(call->recipe))
        return fl_fail(
            err, FL_BAD_USAGE,
            "plan takes a SOURCE or a RECIPE; the screens open a folder of that name as ./plan");
    if (!folder)
        return fl_fail(err, FL_BAD_USAGE, "name the plan's folder with -o DIR");
    char *program = realpath("/proc/self/exe", NULL);
    bool ok = fl_shards_plan(call->pipeline, folder,
                             (fl_plan_options){call->flags->shards, call->flags->rounds,
                                               program ? program : PACKAGE_NAME},
                             err);
    free(program);
    if (!ok)
        return false;
    fl_buf text = {0};
    print_script(folder, "parallel.sh", "the shards under GNU parallel, then the merge", &text);
    print_script(folder, "slurm.sh", "or as a Slurm job array", &text);
    return fl_print(&text, err);
}

bool fl_run_shard(const fl_invocation *call, fl_error *err)
{
    uint64_t index = call->flags->shard.value;
    bool was_done = false;
    if (call->is_edited)
        return fl_fail(err, FL_BAD_USAGE,
                       "a shard runs its plan as it is; give other options to `plan`");
    if (!fl_shards_run(call->pipeline, call->recipe_path, index, &was_done, err))
        return false;
    if (!call->flags->quiet)
        fl_say(was_done ? "shard %" PRIu64 " was done already" : "shard %" PRIu64 " is done",
               index);
    return true;
}

bool fl_run_merge(const fl_invocation *call, fl_error *err)
{
    fl_export_report report = {0};
    fl_next_round next;
    bool ok = fl_shards_merge(call->pipeline, call->recipe_path, &report, &next, err);
    if (ok && next.number) {
        *call->status = ANOTHER_ROUND;
        if (!call->flags->quiet)
            fl_say("round %" PRIu64 "%s is due: run every shard again, then merge", next.number,
                   next.is_last ? ", the last," : "");
        return true;
    }
    size_t files = report.files.count;
    report.files.count = 0;
    if (ok)
        fl_summarize(call, &report);
    if (ok && !call->flags->quiet)
        fl_say(files ? "merged %zu files" : "it was merged already", files);
    fl_export_report_free(&report);
    return ok;
}
