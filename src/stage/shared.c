#include "stage/shared.h"

fl_shared fl_shared_of(const fl_recipe *recipe)
{
    fl_shared shared = {0};
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++) {
        fl_setting_store(section->settings, section->group->shared, &shared);
        for (size_t k = 0; k < section->count; k++)
            fl_setting_store(&section->settings[k], section->settings[k].option->shared, &shared);
    }
    return shared;
}
