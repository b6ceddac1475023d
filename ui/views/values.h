/* How values look: in one line, and in full. */
#ifndef UI_VIEWS_VALUES_H
#define UI_VIEWS_VALUES_H

#include "example/media.h"
#include "ui/term/style.h"
#include "ui/widgets/text.h"
#include "value/schema.h"
#include "value/value.h"

/* Appends about `limit` bytes at most, and returns the style. NULL is absent; `type` may be NULL.
 */
ui_style ui_value_brief(const fl_value *value, const fl_type *type, size_t limit, fl_buf *out);
/* The same for one of a field's values among the others, which is quoted if a space would hide. */
ui_style ui_choice_brief(const fl_value *value, size_t limit, fl_buf *out);
/* The same for a field's value, which has its label's colour if it is a class. */
ui_style ui_field_brief(fl_str name, const fl_value *value, const fl_type *type, size_t limit,
                        fl_buf *out);
/* "PNG image, 28×28, 305 bytes". */
void ui_describe_media(const fl_media *media, fl_buf *out);
const char *ui_value_kind(const fl_value *value);
/* A list or an object as an outline. */
void ui_value_outline(const fl_value *value, const fl_type *type, ui_rich *out);

#endif
