/* Changes an option of a step, wherever that stands among the steps. */
#ifndef UI_CONTROLLERS_DIALOGS_STEP_OPTION_H
#define UI_CONTROLLERS_DIALOGS_STEP_OPTION_H

#include "recipe/recipe.h"

/* Only the last step takes an option, so the step goes there and back. */
FL_MUST_USE static inline bool ui_set_step_option(fl_recipe **recipe, size_t step,
                                                  const fl_option *option, const char *value,
                                                  fl_error *err)
{
    size_t last = fl_recipe_step_count(*recipe) - 1;
    fl_recipe_move_step(recipe, step, last);
    bool ok = fl_recipe_set(recipe, option, value, err);
    fl_recipe_move_step(recipe, last, step);
    return ok;
}

#endif
