#include "ui/views/dry_run.h"

#include "base/number.h"
#include "ui/state/scans.h"
#include "ui/views/absence.h"
#include "ui/widgets/frame.h"

static const ui_review_result *result_of(const ui_review_view *view)
{
    return view->task.is_wanted ? ui_latest(&view->task) : NULL;
}

static ui_notice *notices_of(const fl_review *review, fl_arena *arena)
{
    static const char *const kinds[] = {
        [FL_DROPPED] = "dropped: ", [FL_REMARKED] = "", [FL_FAILED] = "failed: "};
    ui_notice *notices = FL_ARENA_ARRAY(arena, ui_notice, review->lines.count);
    for (size_t i = 0; i < review->lines.count; i++) {
        const fl_review_line *line = &review->lines.items[i];
        notices[i] = (ui_notice){!fl_review_is_problem(line) ? UI_GOOD
                                 : line->kind == FL_FAILED   ? UI_BAD
                                                             : UI_WARN,
                                 line->count,
                                 fl_arena_format(arena, "%s%s", kinds[line->kind], line->reason)};
    }
    return notices;
}

int ui_review_height(const ui_review_view *view, int width, int limit)
{
    const ui_review_result *result = result_of(view);
    fl_arena arena = {0};
    int lines = result ? ui_notices_height(notices_of(&result->review, &arena),
                                           result->review.lines.count, width - 2, limit - 1)
                       : 1;
    fl_arena_free(&arena);
    return 1 + lines;
}

ui_area ui_review_frame(const ui_review_view *view, ui_area pane, bool focused)
{
    const ui_review_result *result = result_of(view);
    if (result && view->task.is_fresh && !result->base.is_partial)
        return ui_frame(pane, focused, "on all %s rows", fl_grouped(result->review.rows).text);
    return ui_frame(pane, focused,
                    view->task.is_wanted && !ui_failure(&view->task) ? "checking all rows…"
                                                                     : "all rows");
}

void ui_review_draw(ui_review_view *view, ui_area area, bool focused, const char *passed)
{
    const ui_review_result *result = result_of(view);
    if (!result) {
        ui_notices_draw(&view->lines, NULL, 0, area, focused);
        if (view->task.is_wanted)
            ui_draw_absence(area, &view->task);
        return;
    }
    const fl_review *review = &result->review;
    int x = ui_print(area, 3, 0, UI_GOOD, "%3s %s", fl_grouped(review->passed).text, passed);
    if (review->tokens.total > 0)
        x = ui_print(area, x + 2, 0, UI_DIM,
                     "tokens p50 %" PRIu64 ", p95 %" PRIu64 ", max %" PRIu64,
                     fl_lengths_percentile(&review->tokens, 50),
                     fl_lengths_percentile(&review->tokens, 95), review->tokens.longest);
    if (review->labelled > 0)
        ui_print(area, x, 0, UI_DIM, "; %.1f%% in the loss",
                 fl_percent(review->trained, review->labelled));
    fl_arena arena = {0};
    ui_notices_draw(&view->lines, notices_of(review, &arena), review->lines.count,
                    ui_inside(area, 0, 1, area.width, area.height), focused);
    fl_arena_free(&arena);
    if (!view->task.is_fresh)
        ui_restyle(area, UI_DIM);
}
