/* A query that is asked once, such as saving a file, and what happens when it ends. */
#ifndef UI_CONTROLLERS_ERRAND_H
#define UI_CONTROLLERS_ERRAND_H

#include "ui/controllers/app.h"

/* `result` may have failed. Neither it nor the question outlasts the call. */
typedef void ui_errand_end(ui_app *app, const ui_question *question, const void *result);

/* Takes over the recipe, and copies the arguments. */
void ui_start_errand(ui_app *app, const ui_query_type *type, fl_recipe *recipe, const void *args,
                     ui_errand_end *end);
#define UI_ERRAND(app, name, recipe, end, ...) \
    ui_start_errand(app, &ui_##name##_query, recipe, &(ui_##name##_args){__VA_ARGS__}, end)

/* Makes keys wait until the last errand that was started has ended. */
void ui_hold_keys(ui_app *app);
bool ui_errands_hold_keys(const ui_app *app);
/* False if there is none. */
bool ui_cancel_holding_errands(ui_app *app);

/* For the app: the first two at each update, the last before it leaves a source. */
void ui_finish_errands(ui_app *app);
void ui_want_errands(ui_app *app);
void ui_end_errands(ui_app *app);

#endif
