/* How values look: in one line, and in full. */
#ifndef UI_VIEWS_VALUES_H
#define UI_VIEWS_VALUES_H

#include "ui/term/style.h"
#include "ui/widgets/text.h"
#include "value/schema.h"
#include "value/value.h"

/* Appends about `limit` bytes at most, and returns the style. NULL is absent; `type` may be NULL.
 */
ui_style ui_value_brief(const fl_value *value, const fl_type *type, size_t limit, fl_buf *out);
const char *ui_value_kind(const fl_value *value);
/* A chat as its turns, and any other list or object as an outline. */
void ui_value_outline(const fl_value *value, const fl_type *type, ui_rich *out);

#endif
