/* Screen 5: the split as a form, its balance, and what leaks between its parts. */
#ifndef UI_VIEWS_SPLITS_H
#define UI_VIEWS_SPLITS_H

#include "ui/state/screens/splits.h"
#include "ui/state/session.h"
#include "ui/views/options.h"
#include "ui/widgets/notices.h"

typedef enum { UI_FORM_PANE, UI_BALANCE_PANE, UI_LEAKS_PANE, UI_SPLITS_PANES } ui_splits_pane;

typedef struct {
    ui_splits_pane pane;
    ui_option_form form;
    ui_list lines;
    ui_notices findings;

    size_t pair;

} ui_splits_view;

void ui_splits_draw(ui_splits_view *view, const ui_splits_state *state, const ui_session *session,
                    ui_area area);

#endif
