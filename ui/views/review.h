/* The lines of a check of all rows, which screens 3 and 4 share. */
#ifndef UI_VIEWS_REVIEW_H
#define UI_VIEWS_REVIEW_H

#include "ui/state/task.h"
#include "ui/widgets/list.h"

typedef struct {
    ui_task task;
    ui_list list; /* of the review's lines */
    ui_area area;
} ui_review_view;

/* `passed` says what the good rows did: "rendered". */
void ui_review_draw(ui_review_view *view, ui_area pane, bool focused, const char *passed);

#endif
