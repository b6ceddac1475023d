/* Screen 1's keys that find matches and problems. */
#ifndef UI_CONTROLLERS_SCREENS_FINDING_H
#define UI_CONTROLLERS_SCREENS_FINDING_H

#include "ui/controllers/screens/rows.h"

void ui_find(ui_app *app);
void ui_find_in_field(ui_app *app);
void ui_find_next(ui_app *app);
void ui_find_previous(ui_app *app);
void ui_next_problem(ui_app *app);
void ui_previous_problem(ui_app *app);
void ui_show_matches(ui_app *app);
void ui_keep_matches(ui_app *app);

void ui_update_finding(ui_app *app);
/* Ends what would move the cursor or change the rows later. False if there was nothing. */
bool ui_stop_finding(ui_app *app);
void ui_unlight_matches(ui_app *app);
/* Appends how many rows match, if matches are lit. */
void ui_describe_matches(const ui_app *app, fl_buf *out);
void ui_free_finding(ui_rows_state *state);

#endif
