/* The pane in which a row is read: as the example that it is, or else the whole of one value. */
#ifndef UI_VIEWS_EXAMPLES_INSPECTOR_H
#define UI_VIEWS_EXAMPLES_INSPECTOR_H

#include "ui/state/examples/subject.h"
#include "ui/views/examples/drawing.h"
#include "ui/widgets/pager.h"

/* Zero is ready. */
typedef struct {
    bool is_raw;          /* it shows the value, even of an example */
    bool is_whole_row;    /* it shows the example wherever the focus is, and else a body that the
                             caller fills */
    fl_stretch selection; /* as in ui_drawing */
    ui_pager pager;
    ui_area area; /* of the pager */
    ui_drawing drawing;
    uint64_t shown; /* a hash of what the pager is in */
} ui_inspector;

/* The example that it draws, which is one of the subject's; or NULL. */
const fl_example *ui_inspector_example(const ui_inspector *inspector, const ui_subject *subject);
/* What its pager holds. That of an example is as it was last drawn. */
fl_str ui_inspector_text(const ui_inspector *inspector, const ui_subject *subject);
/* Goes on to the next way to draw the row, and returns the path that is to have the focus. */
fl_str ui_inspector_turn(ui_inspector *inspector, const ui_subject *subject);

/* Fills the drawing, for an area of that size. */
void ui_inspector_lay_out(ui_inspector *inspector, const ui_subject *subject, ui_area area);
/* Draws its head and its faults, and fits the pager between them. Returns the pager's text, which
 * the caller draws in `inspector->area`. */
ui_text ui_inspector_place(ui_inspector *inspector, const ui_subject *subject, ui_area area);
/* Both of those for the row at hand, in a pane with a frame and with the row's edits. */
ui_text ui_inspector_frame(ui_inspector *inspector, const ui_session *session, ui_area pane,
                           bool focused);
void ui_inspector_free(ui_inspector *inspector);

#endif
