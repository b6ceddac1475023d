/* The promptsource file that is being edited. The open template's text is in the recipe, where
 * undo reaches it, and goes back into the file when another is opened or the file is saved. */
#ifndef UI_STATE_PROMPTS_H
#define UI_STATE_PROMPTS_H

#include "recipe/recipe.h"
#include "template/prompt_file.h"

/* Zero has no file. */
typedef struct {
    fl_prompt_file *file;
    char *path;
    bool is_changed;
} ui_prompts;

/* Loads the file that the recipe names, unless it is the one at hand. */
FL_MUST_USE bool ui_prompts_follow(ui_prompts *prompts, const fl_recipe *recipe, fl_error *err);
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
/* `stem`, or that with a number, whichever no template has. The caller frees it. */
FL_RETURNS_NONNULL char *ui_prompts_free_name(const ui_prompts *prompts, const char *stem);
void ui_prompts_free(ui_prompts *prompts);

#endif
