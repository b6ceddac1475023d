/* Unsaved work, kept under $XDG_STATE_HOME so that it outlasts a crash or a dropped connection.
 * A draft is a recipe. Each window writes its own, so a source may have several. */
#ifndef UI_STATE_DRAFT_H
#define UI_STATE_DRAFT_H

#include "io/file.h"
#include "recipe/recipe.h"

/* Zero has no file yet. */
typedef struct {
    char *path;
    fl_recipe *recipe; /* that the file has, or NULL */
} ui_draft;

/* Appends the paths of the drafts of this recipe's source, the latest first. */
void ui_list_drafts(const fl_recipe *recipe, fl_arena *arena, fl_names *out);
/* Goes on with an earlier draft. Returns its recipe, with the source and the command of `opened`.
 */
fl_recipe *ui_draft_recover(ui_draft *draft, const char *path, const fl_recipe *opened,
                            fl_error *err);
/* NULL removes the file. */
FL_MUST_USE bool ui_draft_save(ui_draft *draft, const fl_recipe *recipe, fl_error *err);
/* Leaves the file. */
void ui_draft_free(ui_draft *draft);

#endif
