/* What has been done to a row, and the list of the patch's lines. */
#ifndef UI_VIEWS_EDITS_H
#define UI_VIEWS_EDITS_H

#include "ui/state/session.h"
#include "ui/widgets/list.h"

#define UI_EDITED (UI_KEYWORD | UI_UNDERLINE)

/* One character for the gutter of the row at a place in the table. */
void ui_draw_row_mark(const ui_session *session, uint64_t row, ui_area area, int x, int y);
/* The style of its value at that path, which would otherwise be `usual`. */
ui_style ui_edited_style(const ui_session *session, uint64_t row, fl_str path, ui_style usual);
/* Takes lines off the bottom for the row at hand: that it is left out, its note, and what was
 * there before the edits at that path, or before all of them for an empty one. */
void ui_draw_row_edits(const ui_session *session, fl_str path, ui_area *area);

typedef struct {
    ui_list list;
} ui_patch_view;

/* `lines` is a ui_patch_lines_query. */
void ui_patch_draw(ui_patch_view *view, const ui_query *lines, const ui_session *session,
                   ui_area area);

#endif
