/* What stands in a pane until its task has a result: the progress, or the failure. */
#ifndef UI_VIEWS_ABSENCE_H
#define UI_VIEWS_ABSENCE_H

#include "ui/state/task.h"
#include "ui/term/canvas.h"

void ui_draw_absence(ui_area area, const ui_task *task);

#endif
