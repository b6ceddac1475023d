/* Screen 5's pane of a mixture's sources. */
#ifndef UI_VIEWS_SPLITS_MIXTURE_H
#define UI_VIEWS_SPLITS_MIXTURE_H

#include "ui/state/screens/splits.h"
#include "ui/state/session.h"
#include "ui/widgets/list.h"

typedef struct {
    ui_list sources;
    ui_area area;
    int templates; /* lines below the cursor's source */
} ui_mixture_view;

/* Of the pane with its borders, to show all that it has; 0 if the recipe mixes nothing. */
int ui_mixture_height(const ui_mixture_view *view, const ui_splits_state *state,
                      const ui_session *session, bool focused);
void ui_mixture_draw(ui_mixture_view *view, const ui_splits_state *state, const ui_session *session,
                     ui_area pane, bool focused);
bool ui_mixture_click(ui_mixture_view *view, const ui_event *event);

#endif
