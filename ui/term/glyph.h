/* How text looks on a terminal: what one character is, and how many columns it takes.
 * Views write Unicode freely. Outside a UTF-8 locale, lines, bars and arrows become ASCII. */
#ifndef UI_TERM_GLYPH_H
#define UI_TERM_GLYPH_H

#include "base/str.h"

/* One grapheme. */
typedef struct {
    size_t end; /* the offset of the next one */
    int width;
    bool is_mark;   /* it cannot be shown as itself: a control character, an invalid byte */
    char shown[12]; /* what stands in its place, or "" */
} ui_glyph;

/* `at` is below text.len. */
ui_glyph ui_glyph_at(fl_str text, size_t at);
/* The start of the glyph that ends at `at`, which is above 0. */
size_t ui_glyph_before(fl_str text, size_t at);

/* The columns that `text` takes on one line, counting no further than just past `limit`. */
int ui_text_width(fl_str text, int limit);

#endif
