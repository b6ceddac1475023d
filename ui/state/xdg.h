/* Where the user's own files are, by the XDG base directory specification. */
#ifndef UI_STATE_XDG_H
#define UI_STATE_XDG_H

#include "recipe/recipe.h"

/* `name` in our folder of an XDG place, which is `fallback` in the home folder unless the variable
 * says otherwise. The caller frees it. NULL if there is no home. */
char *ui_xdg_path(const char *variable, const char *fallback, const char *name);
/* The same for what is kept about a recipe's source: a name without an extension, in that folder
 * of $XDG_STATE_HOME. */
char *ui_state_path(const char *folder, const fl_recipe *recipe);

#endif
