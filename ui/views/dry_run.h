/* The lines of a check of all rows, which screens 3, 4 and 6 share. `query` is a ui_dry_run_query.
 */
#ifndef UI_VIEWS_DRY_RUN_H
#define UI_VIEWS_DRY_RUN_H

#include "ui/state/queries/dry_run.h"
#include "ui/widgets/notices.h"

/* The lines that it needs inside a pane of this width, counting no further than `limit`. */
int ui_dry_run_height(const ui_query *query, int width, int limit);
/* Draws the pane's border, and returns the interior. */
ui_area ui_dry_run_frame(const ui_query *query, ui_area pane, bool focused);
/* `passed` says what the good rows did: "rendered". */
void ui_dry_run_draw(ui_notices *lines, const ui_query *query, ui_area area, bool focused,
                     const char *passed);

#endif
