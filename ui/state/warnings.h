/* The warnings so far. One that came of reading the source is outdated while the source is read in
 * another way, as after the flag that it asks for; so is one about a task that has been edited. */
#ifndef UI_STATE_WARNINGS_H
#define UI_STATE_WARNINGS_H

#include "base/tables/intern.h"
#include "recipe/recipe.h"

/* Zero is empty. */
typedef struct {
    fl_intern texts;  /* in order */
    fl_intern causes; /* pairs of a text's number and a hash of the source's options */
} ui_warnings;

/* `recipe` is the one that gave the warning, or NULL if it holds for any. */
void ui_warnings_add(ui_warnings *warnings, const char *text, const fl_recipe *recipe);
bool ui_warning_holds(const ui_warnings *warnings, size_t index, const fl_recipe *recipe);
/* Of those that hold. */
size_t ui_warnings_count(const ui_warnings *warnings, const fl_recipe *recipe);
void ui_warnings_free(ui_warnings *warnings);

#endif
