/* A row's tags or spans, with some of its words selected. */
#ifndef UI_VIEWS_EXAMPLES_MENDING_H
#define UI_VIEWS_EXAMPLES_MENDING_H

#include "ui/state/screens/mending.h"
#include "ui/views/examples/inspector.h"

void ui_mending_draw(ui_inspector *view, const ui_mending_state *state, const ui_session *session,
                     ui_area pane);

#endif
