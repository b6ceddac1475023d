/* What differs between two versions: a summary, the rows that one of its lines counts, and one of
 * those, old beside new. */
#ifndef UI_VIEWS_DIFF_DIFF_H
#define UI_VIEWS_DIFF_DIFF_H

#include "ui/state/queries/diff.h"
#include "ui/views/diff/pair.h"
#include "ui/widgets/pager.h"

/* Zero is at the start. Free `layout.lines`. */
typedef struct {
    enum { UI_DIFF_LIST, UI_DIFF_PAIR, UI_DIFF_SUMMARY, UI_DIFF_PANES } pane;
    bool is_zoomed; /* on the pair */
    ui_list summary, list;
    ui_pager pager;
    ui_area summary_area, list_area, pair_area; /* as last drawn */
    ui_diff_layout layout;
} ui_diff_view;

/* Moves to what is under a click; false if the event is no such click. */
bool ui_diff_click(ui_diff_view *view, const ui_event *event);
void ui_diff_draw(ui_diff_view *view, const ui_diff_state *state, ui_area area);
/* Appends what a line of the summary counts: "changed", "label: pos → neg". */
void ui_describe_diff_line(const ui_diff_line *line, fl_buf *out);

#endif
