/* Text with styles, and how it is wrapped. */
#ifndef UI_WIDGETS_TEXT_H
#define UI_WIDGETS_TEXT_H

#include "base/alloc.h"
#include "ui/term/canvas.h"

typedef struct {
    size_t start, end; /* bytes */
    ui_style style;
} ui_span;

/* In order, and not overlapping. */
typedef FL_VEC(ui_span) ui_spans;

/* Borrowed. Plain text is (ui_text){.text = text}. */
typedef struct {
    fl_str text;
    const ui_span *spans;
    size_t span_count;
} ui_text;

/* Builds a ui_text. Zero is empty. */
typedef struct {
    fl_buf text;
    ui_spans spans;
} ui_rich;

void ui_rich_add(ui_rich *rich, ui_style style, fl_str text);
void ui_rich_print(ui_rich *rich, ui_style style, const char *format, ...) FL_PRINTF(3, 4);
/* Valid until `rich` changes. */
ui_text ui_rich_view(const ui_rich *rich);
void ui_rich_clear(ui_rich *rich);
void ui_rich_free(ui_rich *rich);

/* The index of the first span that ends after the offset. */
size_t ui_first_span_after(ui_text text, size_t offset);

/* One line of the screen. */
typedef struct {
    size_t start, end; /* without the newline */
    size_t next;       /* where the following line starts */
} ui_line;

/* The line that begins at `start`. It breaks after a space or beside a wide character if it can,
 * and anywhere if it must. */
ui_line ui_wrap(fl_str text, size_t start, int width);

/* Draws bytes [start, end) on one line, and returns the column after them. */
int ui_put_styled(ui_area area, int x, int y, ui_text text, size_t start, size_t end);
/* Wraps text into the area from line `y`, and returns the line after it. Text that does not fit
 * ends in an ellipsis. */
int ui_put_wrapped(ui_area area, int y, ui_style style, fl_str text);
/* The lines that it would take, counting no further than `limit`. */
int ui_wrapped_height(fl_str text, int width, int limit);

#endif
