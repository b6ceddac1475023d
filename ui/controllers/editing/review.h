/* Goes through some rows, one key a row. */
#ifndef UI_CONTROLLERS_EDITING_REVIEW_H
#define UI_CONTROLLERS_EDITING_REVIEW_H

#include "ui/controllers/app.h"

/* Asks which rows, or whether to resume. */
void ui_offer_review(ui_app *app);
/* The digits set `label`, unless that is NULL. */
void ui_review_shown_rows(ui_app *app, const char *label);
/* Says so if this source has a review that can be resumed. */
void ui_mention_old_review(ui_app *app);
/* Goes to the next row. After a review's last, that ends it. */
void ui_move_on(ui_app *app);

#endif
