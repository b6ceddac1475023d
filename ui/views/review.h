/* A review: the row at hand in full, its label, and the rows around it. */
#ifndef UI_VIEWS_REVIEW_H
#define UI_VIEWS_REVIEW_H

#include "ui/state/screens/review.h"
#include "ui/state/session.h"
#include "ui/views/examples/inspector.h"

/* Which of the choices the row at hand has, or FL_NONE. */
size_t ui_review_label_index(const ui_review_state *state, const ui_session *session);
void ui_review_draw(ui_inspector *view, const ui_review_state *state, const ui_session *session,
                    ui_area area);

#endif
