/* Screen 5: the split as a form, its balance, and what leaks between its parts. */
#ifndef UI_VIEWS_SPLITS_H
#define UI_VIEWS_SPLITS_H

#include "ui/state/screens/splits.h"
#include "ui/state/session.h"
#include "ui/views/options.h"
#include "ui/views/splits/balance.h"
#include "ui/views/splits/leaks.h"
#include "ui/views/splits/mixture.h"

typedef enum {
    UI_FORM_PANE,
    UI_MIXTURE_PANE, /* only for a mixture */
    UI_BALANCE_PANE,
    UI_LEAKS_PANE,
    UI_CELLS_PANE, /* only while something leaks, as is the next */
    UI_PAIRS_PANE, /* in place of all the others */
} ui_splits_pane;

typedef struct {
    ui_splits_pane pane;
    ui_option_form form;
    ui_mixture_view mixture;
    ui_balance_view balance;
    ui_leaks_view leaks;
} ui_splits_view;

/* The check of the present split, if it has found leaks; else NULL. */
const ui_check_result *ui_found_leaks(const ui_splits_state *state);
void ui_splits_draw(ui_splits_view *view, const ui_splits_state *state, const ui_session *session,
                    ui_area area);

#endif
