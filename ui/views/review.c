#include "ui/views/review.h"

#include "base/number.h"
#include "tokenize/alignment.h"
#include "ui/state/scans.h"
#include "ui/views/absence.h"
#include "ui/widgets/frame.h"

void ui_review_draw(ui_review_view *view, ui_area pane, bool focused, const char *passed)
{
    static const char *const kinds[] = {
        [FL_DROPPED] = "dropped: ", [FL_REMARKED] = "", [FL_FAILED] = "failed: "};
    const ui_review_result *result = view->task.is_wanted ? ui_latest(&view->task) : NULL;
    bool is_final = result && view->task.is_fresh && !result->base.is_partial;
    ui_area area =
        is_final ? ui_frame(pane, focused, "on all %s rows", fl_grouped(result->review.rows).text)
                 : ui_frame(pane, focused,
                            view->task.is_wanted && !ui_failure(&view->task) ? "checking all rows…"
                                                                             : "all rows");
    ui_list_fit(&view->list, result ? result->review.lines.count : 0, area.height - 1);
    if (!result) {
        if (view->task.is_wanted)
            ui_draw_absence(area, &view->task);
        return;
    }
    const fl_review *review = &result->review;
    int width = (int)strlen(fl_grouped(review->rows).text),
        x = ui_print(area, 3, 0, UI_GOOD, "%*s %s", width, fl_grouped(review->passed).text, passed);
    if (review->tokens.total > 0)
        ui_print(area, x + 2, 0, UI_DIM, "tokens p50 %" PRIu64 ", p95 %" PRIu64 ", max %" PRIu64,
                 fl_lengths_percentile(&review->tokens, 50),
                 fl_lengths_percentile(&review->tokens, 95), review->tokens.longest);
    ui_take_top(&area, 1);
    view->area = area;
    for (size_t i = view->list.top; i < ui_list_end(&view->list); i++) {
        const fl_review_line *line = &review->lines.items[i];
        int y = (int)(i - view->list.top);
        bool is_good = line->reason && strcmp(line->reason, fl_fit_name(FL_FITS)) == 0;
        ui_print(area, 1, y,
                 is_good                   ? UI_GOOD
                 : line->kind == FL_FAILED ? UI_BAD
                                           : UI_WARN,
                 "%c %*s %s%s", is_good ? ' ' : '!', width, fl_grouped(line->count).text,
                 kinds[line->kind], line->reason);
        if (focused && i == view->list.cursor)
            ui_draw_cursor(area, y, true);
    }
    if (!view->task.is_fresh)
        ui_restyle(ui_interior(pane), UI_DIM);
}
