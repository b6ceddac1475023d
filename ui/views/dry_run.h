/* The lines of a check of all rows, which screens 3, 4 and 6 share. */
#ifndef UI_VIEWS_DRY_RUN_H
#define UI_VIEWS_DRY_RUN_H

#include "ui/state/query.h"
#include "ui/widgets/notices.h"

typedef struct {
    ui_task task;
    ui_notices lines;
} ui_review_view;

/* The lines that it needs inside a pane of this width, counting no further than `limit`. */
int ui_review_height(const ui_review_view *view, int width, int limit);
/* Draws the pane's border, and returns the interior. */
ui_area ui_review_frame(const ui_review_view *view, ui_area pane, bool focused);
/* `passed` says what the good rows did: "rendered". */
void ui_review_draw(ui_review_view *view, ui_area area, bool focused, const char *passed);

#endif
