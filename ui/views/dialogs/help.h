/* The list of keys, or of warnings. */
#ifndef UI_VIEWS_DIALOGS_HELP_H
#define UI_VIEWS_DIALOGS_HELP_H

#include "ui/widgets/pager.h"

/* All are borrowed. Without `keys` it is a heading. `name` may be NULL. */
typedef struct {
    const char *keys, *text, *name;
    fl_str warning; /* if set, the line is just this */
} ui_help_line;

typedef struct {
    const char *title;
    FL_VEC(ui_help_line) lines;
    ui_rich page;
    ui_pager pager;
} ui_help_view;

void ui_help_draw(ui_help_view *view, ui_area area);
void ui_help_free(ui_help_view *view);

#endif
