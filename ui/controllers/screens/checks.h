/* The checks that screen 2 runs. */
#ifndef UI_CONTROLLERS_SCREENS_CHECKS_H
#define UI_CONTROLLERS_SCREENS_CHECKS_H

#include "ui/state/screens/fields.h"
#include "ui/state/session.h"

/* `field` is the one at hand, among `fields`. */
void ui_want_checks(ui_session *session, ui_fields_state *state, const fl_summaries *fields,
                    const fl_field_summary *field);

#endif
