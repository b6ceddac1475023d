/* Edits of a mixture, from screen 5. `source` is a place among its sources. */
#ifndef UI_CONTROLLERS_SCREENS_MIXTURE_H
#define UI_CONTROLLERS_SCREENS_MIXTURE_H

#include "ui/controllers/app.h"
#include "ui/state/queries/mixture.h"

/* Asks for another source. A recipe of one source becomes a mixture. */
void ui_add_mixed_source(ui_app *app);
void ui_remove_mixed_source(ui_app *app, size_t source);
/* Where the recipe has no --weights, these two start from the shares that are `shown`, which may be
 * NULL. */
void ui_nudge_weight(ui_app *app, size_t source, const ui_mixture_result *shown, bool upwards);
void ui_ask_weight(ui_app *app, size_t source, const ui_mixture_result *shown);
/* Offers the options that say how the rows are drawn. */
void ui_offer_mixing(ui_app *app);

#endif
