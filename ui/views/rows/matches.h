/* Lights what a search matches. Each of these reads a bounded part of a value, so that no frame
 * waits for a pattern. `pattern` may be NULL. */
#ifndef UI_VIEWS_ROWS_MATCHES_H
#define UI_VIEWS_ROWS_MATCHES_H

#include "inspect/pattern.h"
#include "ui/widgets/text.h"

/* What is to be lit. */
typedef struct {
    fl_pattern *pattern; /* NULL for nothing */
    const char *field;   /* NULL for all */
} ui_lighting;

/* The pattern, if it is sought in that top-level field; else NULL. */
static inline fl_pattern *ui_pattern_in(ui_lighting lighting, fl_str field)
{
    return !lighting.field || fl_str_is(field, lighting.field) ? lighting.pattern : NULL;
}

/* The text with its matches from byte `from` on. The result's spans are in `spans`. */
ui_text ui_light_matches(fl_pattern *pattern, ui_text text, size_t from, ui_spans *spans);
/* Where the first match starts, or FL_NONE. */
size_t ui_first_match(fl_pattern *pattern, fl_str text);
/* Draws `brief`, which stands for the value, on one line from column `x`. If the value's first
 * match would be out of sight, the words around that take its place. */
void ui_put_lit(ui_area line, int x, ui_style style, fl_str brief, const fl_value *value,
                fl_pattern *pattern);

#endif
