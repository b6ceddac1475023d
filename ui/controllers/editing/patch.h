/* Makes edits, undoes them, and finds the patch that they go to. */
#ifndef UI_CONTROLLERS_EDITING_PATCH_H
#define UI_CONTROLLERS_EDITING_PATCH_H

#include "ui/controllers/app.h"

/* What editing keeps between a key and its answer. */
typedef struct {
    const ui_intent *waiting;                   /* for the patch's name; or NULL */
    bool has_offered_patch, has_offered_review; /* that an earlier start left */
    void (*postponed)(ui_app *app);             /* until the row at hand is there; or NULL */
    /* The value that is being asked for. */
    char *path;
    bool is_for_all;
} ui_editing_state;

static inline ui_editing_state *ui_editing_of(const ui_app *app)
{
    return ui_own(app, &ui_editing);
}

/* For a key that acts on the row at hand. True if that row is still being read; the key's action is
 * then run again once it is there, and later keys wait. */
bool ui_postpone(ui_app *app, void (*action)(ui_app *app));
/* For the app: true if it ran one. */
bool ui_run_postponed(ui_app *app);

/* Makes an edit to those rows, or to all for NULL. Keys wait until it is on the disk. The first one
 * asks for the patch's name. */
void ui_edit_rows(ui_app *app, const fl_edit *edit, const ui_shown_rows *rows, bool moves_on);
/* The same for the row at hand. */
void ui_edit_row(ui_app *app, const fl_edit *edit, bool moves_on);
/* Takes a line out of the patch, from that offset, as one step of undo. */
void ui_remove_patch_line(ui_app *app, fl_str line, size_t at);
/* Undoes the last edit or change to the recipe, or redoes it. */
void ui_step_history(ui_app *app, bool forwards);
/* Lists the patch's lines. */
void ui_open_patch(ui_app *app);

/* For the app: at each update, and when it comes to a screen that does not keep its rows. */
void ui_offer_edits(ui_app *app);
void ui_leave_edits(ui_app *app);

#endif
