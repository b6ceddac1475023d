/* Screen 6, as far as the export dialog needs it. */
#ifndef UI_CONTROLLERS_SCREENS_TENSORS_H
#define UI_CONTROLLERS_SCREENS_TENSORS_H

#include "base/common.h"
#include "recipe/recipe.h"
#include "ui/state/session.h"

/* What gives the batches that the screen shows: the recipe, with a default for what it lacks. */
FL_RETURNS_NONNULL fl_recipe *ui_batching_recipe(const ui_session *session);

#endif
