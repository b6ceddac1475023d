/* What screen 2 says of chats beside their problems: the figures, and one problem in full. */
#ifndef UI_VIEWS_FIELDS_TRAINING_H
#define UI_VIEWS_FIELDS_TRAINING_H

#include "inspect/findings.h"
#include "ui/term/canvas.h"

/* The lines that ui_figures_draw would take. */
int ui_figures_height(const fl_findings *chats, int width);
void ui_figures_draw(const fl_findings *chats, ui_area area);
/* Rows, tokens and those in the loss, on one line. */
void ui_figures_draw_brief(const fl_findings *chats, ui_area line);
/* Its first row and its mends. Returns the line after them. */
int ui_problem_draw(const fl_finding *problem, ui_area area);

#endif
