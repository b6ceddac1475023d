/* The colours of a template's text in the editor. */
#ifndef UI_VIEWS_TEMPLATE_COLOURS_H
#define UI_VIEWS_TEMPLATE_COLOURS_H

#include "template/template.h"
#include "ui/widgets/text.h"

/* The text of FL_JINJA_TASK is a whole task file. `error` may be NULL; its place is marked. */
ui_spans ui_colour_template(fl_str text, fl_dialect dialect, const fl_error *error,
                            fl_arena *arena);

#endif
