/* A row that differs, old beside new, with the changed words lit. */
#ifndef UI_VIEWS_DIFF_PAIR_H
#define UI_VIEWS_DIFF_PAIR_H

#include "inspect/diff/pairs.h"
#include "ui/widgets/text.h"

/* Zero is empty. */
typedef struct {
    ui_rich lines;
    int columns[2]; /* where each side starts */
} ui_diff_layout;

/* Changed fields come first. Unless `is_whole`, a long text starts shortly before its first
 * difference. */
void ui_lay_out_diff_pair(const fl_diff *diff, const fl_diff_pair *pair, int width, bool is_whole,
                          ui_diff_layout *out);

/* The sign and the colour of a kind of difference. */
const char *ui_difference_sign(unsigned kind);
ui_style ui_difference_style(unsigned kind);

/* Where to start showing two texts so that at most about `lead` bytes precede their first
 * difference. */
size_t ui_start_near_difference(fl_str a, fl_str b, size_t lead);

#endif
