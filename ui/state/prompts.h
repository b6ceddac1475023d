/* The promptsource file that is being edited. The open template's text is in the recipe, where
 * undo reaches it, and goes back into the file when another is opened or the file is saved. */
#ifndef UI_STATE_PROMPTS_H
#define UI_STATE_PROMPTS_H

#include "base/alloc.h"
#include "recipe/recipe.h"
#include "template/dialects/prompt_file.h"

/* Zero has no file. */
typedef struct {
    fl_prompt_file *file;
    char *path;
    bool is_changed;
    bool is_copy;          /* it came from a recipe, and may not be what `path` holds */
    FL_VEC(char *) chosen; /* the names of those to export; none means the open one */
} ui_prompts;

/* Loads the file that the recipe holds or names, unless it is the one at hand, and leaves the
 * recipe with one template open. If it asks for several, they become the chosen ones. */
FL_MUST_USE bool ui_prompts_follow(ui_prompts *prompts, fl_recipe **recipe, fl_error *err);
/* The reverse: makes the recipe ask for the chosen templates, and hold what the disk lacks. */
void ui_prompts_apply(const ui_prompts *prompts, fl_recipe **recipe);
/* Makes the recipe hold the whole file, if the disk lacks some of it. */
void ui_prompts_enclose(const ui_prompts *prompts, fl_recipe **recipe);
bool ui_prompts_is_chosen(const ui_prompts *prompts, const fl_recipe *recipe, const char *name);
void ui_prompts_choose(ui_prompts *prompts, const fl_recipe *recipe, const char *name, bool chosen);
void ui_prompts_rename(ui_prompts *prompts, size_t index, const char *name);
/* The recipe's template in the file, or FL_NONE. */
size_t ui_prompts_index(const ui_prompts *prompts, const fl_recipe *recipe);
/* Puts the recipe's text into the file, making a file and a template for it if need be. */
void ui_prompts_store(ui_prompts *prompts, fl_recipe **recipe);
/* Makes that template the recipe's. */
void ui_prompts_open(const ui_prompts *prompts, size_t index, fl_recipe **recipe);
/* Whether the file on disk lacks something that is on the screen. */
bool ui_prompts_are_unsaved(const ui_prompts *prompts, const fl_recipe *recipe);
/* Adds to the templates of a file that exists, unless it is the one at hand. */
FL_MUST_USE bool ui_prompts_save(ui_prompts *prompts, const char *path, fl_recipe **recipe,
                                 fl_error *err);
void ui_prompts_free(ui_prompts *prompts);

#endif
