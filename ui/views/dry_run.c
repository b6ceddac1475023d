#include "ui/views/dry_run.h"

#include "base/number.h"
#include "ui/views/absence.h"
#include "ui/widgets/frame.h"

static const ui_dry_run_result *result_of(const ui_query *query)
{
    return query->is_wanted ? ui_latest(query) : NULL;
}

static ui_notice *notices_of(const fl_dry_run *dry_run, fl_arena *arena)
{
    static const char *const kinds[] = {
        [FL_DROPPED] = "dropped: ", [FL_REMARKED] = "", [FL_FAILED] = "failed: "};
    ui_notice *notices = FL_ARENA_ARRAY(arena, ui_notice, dry_run->lines.count);
    for (size_t i = 0; i < dry_run->lines.count; i++) {
        const fl_dry_run_line *line = &dry_run->lines.items[i];
        notices[i] = (ui_notice){!fl_dry_run_is_problem(line) ? UI_GOOD
                                 : line->kind == FL_FAILED    ? UI_BAD
                                                              : UI_WARN,
                                 line->count,
                                 fl_arena_format(arena, "%s%s", kinds[line->kind], line->reason)};
    }
    return notices;
}

int ui_dry_run_height(const ui_query *query, int width, int limit)
{
    const ui_dry_run_result *result = result_of(query);
    fl_arena arena = {0};
    int lines = result ? ui_notices_height(notices_of(&result->dry_run, &arena),
                                           result->dry_run.lines.count, width - 2, limit - 1)
                       : 1;
    fl_arena_free(&arena);
    return 1 + lines;
}

ui_area ui_dry_run_frame(const ui_query *query, ui_area pane, bool focused)
{
    const ui_dry_run_result *result = result_of(query);
    if (result && query->is_fresh && !result->base.is_partial)
        return result->dry_run.rows == 1 ? ui_frame(pane, focused, "on the one row")
                                         : ui_frame(pane, focused, "on all %s rows",
                                                    fl_grouped(result->dry_run.rows).text);
    return ui_frame(pane, focused,
                    query->pool && query->pool->sample       ? "the first rows"
                    : query->is_wanted && !ui_failure(query) ? "checking all rows…"
                                                             : "all rows");
}

void ui_dry_run_draw(ui_notices *lines, const ui_query *query, ui_area area, bool focused,
                     const char *passed)
{
    const ui_dry_run_result *result = result_of(query);
    if (!result) {
        ui_notices_draw(lines, NULL, 0, area, focused);
        if (query->is_wanted)
            ui_draw_absence(area, query);
        return;
    }
    const fl_dry_run *dry_run = &result->dry_run;
    int x = ui_print(area, 3, 0, UI_GOOD, "%3s %s", fl_grouped(dry_run->passed).text, passed);
    if (dry_run->tokens.total > 0)
        x = ui_print(area, x + 2, 0, UI_DIM,
                     "tokens p50 %" PRIu64 ", p95 %" PRIu64 ", max %" PRIu64,
                     fl_lengths_percentile(&dry_run->tokens, 50),
                     fl_lengths_percentile(&dry_run->tokens, 95), dry_run->tokens.longest);
    if (dry_run->labelled > 0)
        ui_print(area, x, 0, UI_DIM, "; %.1f%% in the loss",
                 fl_percent(dry_run->trained, dry_run->labelled));
    fl_arena arena = {0};
    ui_notices_draw(lines, notices_of(dry_run, &arena), dry_run->lines.count,
                    ui_inside(area, 0, 1, area.width, area.height), focused);
    fl_arena_free(&arena);
    if (!query->is_fresh)
        ui_restyle(area, UI_DIM);
}
