/* A second template, which screens 3 and 4 set beside the recipe's. It is no part of the recipe. */
#ifndef UI_STATE_RIVAL_H
#define UI_STATE_RIVAL_H

#include "base/arena.h"
#include "recipe/recipe.h"

/* Zero is none. */
typedef struct {
    char *name;
    fl_recipe *recipe;   /* only its template counts */
    fl_recipe *followed; /* for one in the recipe's own file: the last recipe that was looked at */
} ui_rival;

/* The recipe's template as it is now, whatever edits follow. */
void ui_rival_freeze(ui_rival *rival, const fl_recipe *recipe);
/* Another template in the recipe's file. It follows later edits of that. */
void ui_rival_from_file(ui_rival *rival, const fl_recipe *recipe, const char *name);
/* What the option names: --templates, --jinja or --chat. */
void ui_rival_from_place(ui_rival *rival, const fl_recipe *recipe, const fl_option *option,
                         const char *place);
/* Call it before ui_rival_apply. The rival goes if its template or the recipe's has gone. */
void ui_rival_follow(ui_rival *rival, const fl_recipe *recipe);
/* Gives the rival's template to `*recipe`, which comes from `whole`. A chat model brings its own
 * tokenizer, unless `whole` names one. */
void ui_rival_apply(const ui_rival *rival, const fl_recipe *whole, fl_recipe **recipe);
void ui_rival_free(ui_rival *rival);

/* A short name for the recipe's template. */
const char *ui_template_name(const fl_recipe *recipe, fl_arena *arena);

#endif
