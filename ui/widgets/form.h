/* Labelled values, one a line. The owner makes the lines afresh from its state for each draw,
 * and changes that state when a key is pressed on one. */
#ifndef UI_WIDGETS_FORM_H
#define UI_WIDGETS_FORM_H

#include "ui/widgets/list.h"

typedef enum {
    UI_FORM_TEXT,
    UI_FORM_CHOICE, /* shown between arrows under the cursor */
    UI_FORM_TICK,
    UI_FORM_BUTTON,
} ui_form_kind;

typedef struct {
    ui_form_kind kind;
    const char *label, *value, *note; /* each may be NULL */
    bool ticked;
    ui_style style; /* of the value */
} ui_form_line;

/* `list` has been fitted to the lines. */
void ui_form_draw(ui_area area, const ui_form_line *lines, const ui_list *list, bool focused);

#endif
