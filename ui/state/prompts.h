/* The promptsource file that is being edited. It lives in the recipe, where undo and drafts reach
 * it: the whole file as --templates-text, and the open template as --template, --template-text and
 * --choices, which outrank the file's. */
#ifndef UI_STATE_PROMPTS_H
#define UI_STATE_PROMPTS_H

#include "base/alloc.h"
#include "io/sha256.h"
#include "recipe/recipe.h"
#include "template/dialects/prompt_file.h"

typedef FL_VEC(char *) ui_template_names;

/* What the recipe does not say. Zero has no file. */
typedef struct {
    char *path;
    fl_digest on_disk;        /* of that file, if the recipe's came from it; else "" */
    ui_template_names chosen; /* those to export; none means the open one */
    ui_template_names absent; /* chosen, and not in the file until an undo or a redo */
    fl_recipe *followed;      /* the last recipe that was looked at, ... */
    bool are_unsaved;         /* ... and whether the disk lacks some of its templates */
} ui_prompts;

/* Makes the recipe hold the file that it names, with one template open. If it asks for several,
 * they become the chosen ones. A file that cannot be read fails once. */
FL_MUST_USE bool ui_prompts_follow(ui_prompts *prompts, fl_recipe **recipe, fl_error *err);
/* Makes the recipe ask for the chosen templates, and hold only what it needs and the disk lacks.
 * With `keeps_all` it also holds the unsaved templates that it does not use. */
void ui_prompts_apply(const ui_prompts *prompts, bool keeps_all, fl_recipe **recipe);
/* Notes that the recipe's file is what `path` now holds. */
void ui_prompts_mark_saved(ui_prompts *prompts, const char *path, const char *text);
/* Whether the disk lacks something that is not in the open template's text. */
bool ui_prompts_hide_edits(const ui_prompts *prompts, const fl_recipe *recipe);
void ui_prompts_free(ui_prompts *prompts);

/* The recipe's whole file, which the caller frees. `*open` is FL_NONE if no template is. */
fl_prompt_file *ui_prompts_file(const fl_recipe *recipe, size_t *open, fl_error *err);
/* The reverse. */
void ui_prompts_put(fl_recipe **recipe, fl_prompt_file *file, size_t open);
fl_digest ui_prompts_digest(fl_prompt_file *file);

bool ui_prompts_is_chosen(const ui_prompts *prompts, const fl_recipe *recipe, const char *name);
void ui_prompts_choose(ui_prompts *prompts, const fl_recipe *recipe, const char *name, bool chosen);
/* Keeps a template chosen under its new name. */
void ui_prompts_rename(ui_prompts *prompts, const char *name, const char *new_name);

#endif
