#include "ui/state/recipes.h"

#include "io/file.h"
#include "pipeline/catalog.h"

void ui_recipe_put(fl_recipe **recipe, const fl_option *option, const char *value)
{
    fl_error ignored;
    if (!value || !*value || !fl_recipe_set(recipe, option, value, &ignored))
        fl_recipe_unset(recipe, option);
}

void ui_recipe_take_group(fl_recipe **to, const fl_recipe *from, const fl_option_group *group)
{
    const fl_section *section = fl_recipe_section(from, group);
    fl_recipe_clear(to, group);
    for (size_t i = 0; section && i < section->count; i++)
        ui_recipe_put(to, section->settings[i].option, section->settings[i].value);
}

char *ui_source_stem(const fl_recipe *recipe)
{
    fl_str name = fl_path_name(fl_recipe_source(recipe)), stem = FL_STR("");
    fl_str_next(&name, '.', &stem);
    return fl_str_dup(stem.len && stem.ptr[0] != '-' ? stem : FL_STR("dataset"));
}
