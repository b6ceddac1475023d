/* What stands in a pane until its query has a result: the progress, or the failure. */
#ifndef UI_VIEWS_ABSENCE_H
#define UI_VIEWS_ABSENCE_H

#include "ui/state/session.h"
#include "ui/term/canvas.h"

void ui_draw_absence(ui_area area, const ui_query *query);
/* For a query that tokenizes the rows, and so waits for them and for the tokenizer. */
void ui_draw_absent_tokens(ui_area area, const ui_session *session, const ui_query *query);

#endif
