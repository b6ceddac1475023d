#include "ui/state/warnings.h"

#include "base/tables/hash.h"
#include "pipeline/catalog.h"

/* 0 without a source. The split is left out, since it changes how no file is read. */
static uint64_t hash_reading(const fl_recipe *recipe)
{
    const fl_section *source = recipe ? fl_recipe_section(recipe, &fl_source_stage.options) : NULL;
    uint64_t hash = 0;
    for (size_t i = 0; source && i < source->count; i++) {
        fl_str name = fl_cstr(source->settings[i].option->name),
               value = fl_cstr(source->settings[i].value);
        if (source->settings[i].option != FL_OPT(source, split))
            hash = fl_hash_bytes(value.ptr, value.len, fl_hash_combine(hash, fl_bytes_hash(name)));
    }
    return hash;
}

static uint64_t hash_with_task(const fl_recipe *recipe)
{
    const fl_option *const options[] = {FL_OPT(template, eval_task),
                                        FL_OPT(template, eval_task_text),
                                        FL_OPT(template, includes_text)};
    uint64_t hash = hash_reading(recipe);
    for (size_t i = 0;
         recipe && fl_template_mode_of(recipe) == FL_EVAL_TASK && i < FL_COUNT(options); i++)
        hash = fl_hash_combine(hash, fl_bytes_hash(fl_cstr(fl_recipe_get(recipe, options[i]))));
    return hash;
}

void ui_warnings_add(ui_warnings *warnings, const char *text, const fl_recipe *recipe)
{
    uint64_t cause[] = {fl_intern_add(&warnings->texts, fl_cstr(text)), hash_with_task(recipe)};
    fl_intern_add(&warnings->causes, (fl_str){(const char *)cause, sizeof cause});
}

static bool has_cause(const ui_warnings *warnings, size_t index, uint64_t reading)
{
    uint64_t cause[] = {index, reading};
    return fl_intern_find(&warnings->causes, (fl_str){(const char *)cause, sizeof cause}) !=
           FL_NONE;
}

bool ui_warning_holds(const ui_warnings *warnings, size_t index, const fl_recipe *recipe)
{
    return has_cause(warnings, index, 0) || has_cause(warnings, index, hash_reading(recipe)) ||
           has_cause(warnings, index, hash_with_task(recipe));
}

size_t ui_warnings_count(const ui_warnings *warnings, const fl_recipe *recipe)
{
    size_t count = 0;
    for (size_t i = 0; i < warnings->texts.keys.count; i++)
        count += ui_warning_holds(warnings, i, recipe);
    return count;
}

void ui_warnings_free(ui_warnings *warnings)
{
    fl_intern_free(&warnings->texts);
    fl_intern_free(&warnings->causes);
}
