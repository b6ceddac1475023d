/* What a command says on standard error when it is done. */
#include <stdlib.h>

#include "base/number.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "io/file.h"

void fl_summarize(const fl_invocation *call, const fl_export_report *report)
{
    bool quiet = call->flags->quiet;
    const char *folder = fl_export_is_folder(call->recipe)
                             ? fl_recipe_get(call->recipe, FL_OPT(output, output))
                             : NULL;
    for (size_t i = 0; i < report->counts.problems.count; i++)
        fl_say("skipped %s", report->counts.problems.items[i]);
    for (size_t i = 0; i < report->counts.lines.count; i++) {
        fl_buf line = {0};
        fl_row_count_describe(&report->counts.lines.items[i], &line);
        /* What a step leaves out was asked for. */
        if (!quiet || !fl_row_count_is_of_step(&report->counts.lines.items[i]))
            fl_say("%s", fl_buf_cstr(&line));
        fl_buf_free(&line);
    }
    const fl_shares *mixture = &report->mixture;
    for (size_t first = 0, count; !quiet && first < mixture->inputs.count; first += count) {
        fl_share source = fl_sum_of_shares(mixture->inputs.items + first,
                                           count = fl_inputs_of_source(mixture, first));
        fl_say("drew %s row%s from %s, which has %s", fl_grouped(source.drawn).text,
               fl_plural(source.drawn), mixture->inputs.items[first].name,
               fl_grouped(source.available).text);
    }
    uint64_t rendered = 0;
    for (size_t i = 0; i < report->files.count; i++)
        rendered += report->files.items[i].split && report->files.items[i].fold < 0
                        ? report->files.items[i].rows
                        : 0;
    if (!quiet && report->files.count > 0 && !report->files.items->path &&
        FL_HAS_STAGE(call->recipe, template))
        fl_say("rendered %s row%s", fl_grouped(rendered).text, fl_plural(rendered));
    if (report->has_growth)
        fl_say("%s new rows assigned, %s removed, %s moved", fl_grouped(report->growth.added).text,
               fl_grouped(report->growth.removed).text, fl_grouped(report->growth.moved).text);
    for (const fl_export_file *file = report->files.items;
         !quiet && file < report->files.items + report->files.count && file->path; file++) {
        char *path = folder ? fl_path_join(folder, file->path) : fl_strdup(file->path);
        if (file->split)
            fl_say("wrote %s row%s to %s", fl_grouped(file->rows).text, fl_plural(file->rows),
                   path);
        else
            fl_say("wrote %s", path);
        free(path);
    }
}
