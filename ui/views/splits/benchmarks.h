/* The benchmarks that the rows are held against, above the pairs of one with the shared words lit.
 */
#ifndef UI_VIEWS_SPLITS_BENCHMARKS_H
#define UI_VIEWS_SPLITS_BENCHMARKS_H

#include "ui/state/screens/benchmarks.h"
#include "ui/widgets/list.h"

/* Zero is at the start. */
typedef struct {
    bool is_on_pairs, is_zoomed;
    ui_list benchmarks, pairs;
    ui_area benchmarks_area, pairs_area; /* as last drawn */
    int pair_height;
} ui_benchmarks_view;

/* Moves to what is under a click; false if the event is no such click. */
bool ui_benchmarks_click(ui_benchmarks_view *view, const ui_event *event);
/* A note on the border of screen 5's leakage, which leads to them. */
void ui_benchmarks_draw_note(const fl_recipe *recipe, ui_area pane);
void ui_benchmarks_draw(ui_benchmarks_view *view, const ui_benchmarks_state *state,
                        const fl_recipe *recipe, ui_area area);

#endif
