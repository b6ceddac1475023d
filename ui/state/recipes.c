#include "ui/state/recipes.h"

#include "io/file.h"
#include "pipeline/catalog.h"

void ui_recipe_put(fl_recipe **recipe, const char *option, const char *value)
{
    fl_error ignored;
    if (!value || !*value || !fl_recipe_set(recipe, option, value, &ignored))
        fl_recipe_unset(recipe, option);
}

void ui_recipe_take_group(fl_recipe **to, const fl_recipe *from, const char *group)
{
    const fl_section *section = fl_recipe_section(from, group);
    fl_recipe_clear(to, group);
    for (size_t i = 0; section && i < section->count; i++)
        ui_recipe_put(to, section->settings[i].option->name, section->settings[i].value);
}

fl_recipe *ui_recipe_with(const fl_recipe *recipe, const char *groups)
{
    fl_recipe *kept = fl_recipe_ref(recipe);
    bool is_random = fl_str_word_index(groups, FL_STR("split")) != FL_NONE ||
                     fl_str_word_index(groups, FL_STR("template")) != FL_NONE;
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_step(recipe, i)); i++)
        is_random |= fl_stage_of(section->group)->is_random &&
                     fl_stage_of(section->group)->is_random(section);
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++) {
        fl_str name = fl_cstr(section->group->name);
        if (!section->group->is_step &&
            fl_str_word_index(is_random ? "source task seed" : "source task", name) == FL_NONE &&
            fl_str_word_index(groups, name) == FL_NONE)
            fl_recipe_clear(&kept, name.ptr);
    }
    if (is_random && fl_recipe_get(recipe, "like"))
        ui_recipe_put(&kept, "like", fl_recipe_get(recipe, "like"));
    return kept;
}

char *ui_source_stem(const fl_recipe *recipe)
{
    fl_str name = fl_path_name(fl_recipe_get(recipe, FL_OPERAND)), stem = FL_STR("");
    fl_str_next(&name, '.', &stem);
    return fl_str_dup(stem.len && stem.ptr[0] != '-' ? stem : FL_STR("dataset"));
}
