/* Panes with borders, which join where they meet. */
#ifndef UI_WIDGETS_FRAME_H
#define UI_WIDGETS_FRAME_H

#include "ui/term/canvas.h"

/* Each takes a pane off `*area`. The pane and the rest overlap in the border that they share. */
ui_area ui_pane_top(ui_area *area, int height);
ui_area ui_pane_left(ui_area *area, int width);
/* A pane of at most this size in the middle of `area`. */
ui_area ui_centred(ui_area area, int width, int height);

/* Draws the border with its title, and returns the interior. */
ui_area ui_frame(ui_area pane, bool focused, const char *format, ...) FL_PRINTF(3, 4);
/* The same on top of whatever is there, for a dialog. `title` may be empty. */
ui_area ui_popup(ui_area pane, const char *title);
/* Writes at the right end of the bottom border. */
void ui_frame_note(ui_area pane, const char *format, ...) FL_PRINTF(2, 3);

/* Says with arrows, on the border to the right of a pane's lines, that there are more. */
void ui_frame_more(ui_area lines, bool above, bool below);
/* Wraps a message into a box at the foot of `area`. */
void ui_message_box(ui_area area, ui_style style, fl_str message);

/* A bar that fills this fraction of `width` columns. Anything above zero shows. */
void ui_bar(ui_area area, int x, int y, int width, double fraction, ui_style style);

#endif
