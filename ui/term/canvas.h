/* The grid of cells that views draw on. The terminal shows it, and tests read it. */
#ifndef UI_TERM_CANVAS_H
#define UI_TERM_CANVAS_H

#include "base/buf.h"
#include "ui/term/glyph.h"
#include "ui/term/style.h"

typedef struct {
    char text[17]; /* one spacing character and its combining marks; "" if never drawn on */
    bool covered;  /* by the wide character to its left */
    uint8_t lines; /* the directions in which a frame leaves it */
    ui_style style;
} ui_cell;

/* Zero is empty. */
typedef struct {
    ui_cell *cells;
    int width, height;
    int caret_x, caret_y; /* negative while hidden */
} ui_canvas;

/* Part of a canvas. Coordinates count from its corner, and whatever falls outside it is clipped,
 * so drawing needs no checks, however small the terminal. */
typedef struct {
    ui_canvas *canvas;
    int x, y, width, height;
} ui_area;

/* Blanks the canvas at this size, and returns all of it. */
ui_area ui_canvas_reset(ui_canvas *canvas, int width, int height);
/* Appends the text of each line, without its trailing spaces. */
void ui_canvas_print(const ui_canvas *canvas, fl_buf *out);
void ui_canvas_free(ui_canvas *canvas);

ui_area ui_inside(ui_area area, int x, int y, int width, int height);
/* Each takes a strip off `*area` and returns it. */
ui_area ui_take_top(ui_area *area, int height);
ui_area ui_take_bottom(ui_area *area, int height);
ui_area ui_take_left(ui_area *area, int width);
/* For a point on the canvas, as the mouse gives. */
bool ui_area_holds(ui_area area, int x, int y);
/* The whole canvas that the area is part of. */
ui_area ui_whole(ui_area area);
/* NULL outside the area. */
ui_cell *ui_cell_at(ui_area area, int x, int y);

/* These draw on one line and return the column after the text. Any bytes are safe: control
 * characters become marks. Text that does not fit ends in an ellipsis. */
int ui_put(ui_area area, int x, int y, ui_style style, fl_str text);
int ui_print(ui_area area, int x, int y, ui_style style, const char *format, ...) FL_PRINTF(5, 6);
/* Ends just before column `end`, and returns the column where it starts. */
int ui_print_right(ui_area area, int end, int y, ui_style style, const char *format, ...)
    FL_PRINTF(5, 6);
/* Draws the glyph at offset `at` of `text`, if it fits. */
void ui_put_glyph(ui_area area, int x, int y, ui_style style, fl_str text, size_t at);

void ui_clear(ui_area area);
/* Gives what is already drawn this style; or, with a style that has no role, this tint and these
 * attributes. */
void ui_restyle(ui_area area, ui_style style);
void ui_place_caret(ui_area area, int x, int y);

#endif
