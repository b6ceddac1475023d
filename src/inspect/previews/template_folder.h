/* promptsource's folder of templates: [OWNER/]NAME[/SUBSET]/templates.yaml. */
#ifndef FL_INSPECT_PREVIEWS_TEMPLATE_FOLDER_H
#define FL_INSPECT_PREVIEWS_TEMPLATE_FOLDER_H

#include "recipe/recipe.h"

/* If --templates names such a folder, or a checkout that holds it, makes it name the file for the
 * recipe's dataset and subset. A dataset on this machine goes by its folder's or file's name. */
FL_MUST_USE bool fl_find_own_templates(fl_recipe **recipe, fl_error *err);

#endif
