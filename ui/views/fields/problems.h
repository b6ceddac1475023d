/* Screen 2's pane of problems: what each check has found, as one list. */
#ifndef UI_VIEWS_FIELDS_PROBLEMS_H
#define UI_VIEWS_FIELDS_PROBLEMS_H

#include "ui/state/screens/fields.h"
#include "ui/widgets/notices.h"

/* The finding on that line of the list, or NULL. It lasts until the next update. */
const fl_finding *ui_problem_at(const ui_fields_state *state, size_t line);
/* Whether there was room for the figures of chats. */
bool ui_problems_draw(ui_notices *list, const ui_fields_state *state, ui_area pane, bool focused);
/* For chats, a pane on the problem under the cursor. False if there is nothing to draw. */
bool ui_problems_draw_details(const ui_notices *list, const ui_fields_state *state,
                              bool with_figures, ui_area pane);

#endif
