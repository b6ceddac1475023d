/* A group is an object of its options, and `steps` is a list of such objects. A group whose one
 * option has its name, as `seed` does, is just the value. Numbers are stored as text, which
 * keeps all their digits. */
#include "recipe/recipe_file.h"

#include <math.h>
#include <stdlib.h>

#include "io/document.h"
#include "io/file.h"
#include "value/value.h"

static bool is_bare(const fl_option_group *group)
{
    return !group->is_step && group->count == 1 && strcmp(group->name, group->options[0].name) == 0;
}

static cJSON *value_of(const fl_setting *setting, const char *folder)
{
    fl_option_kind kind = setting->option->kind;
    if (kind == FL_OPTION_FLAG)
        return cJSON_CreateTrue();
    if (!(kind == FL_OPTION_PATH && strcmp(setting->value, "-") != 0) &&
        !(kind == FL_OPTION_PLACE && fl_path_exists(setting->value)))
        return cJSON_CreateString(setting->value);
    char *relative = fl_path_relative(setting->value, folder);
    /* The dot tells a path from a name. */
    char *marked = fl_format(
        "%s%s", kind == FL_OPTION_PLACE && relative[0] != '.' && relative[0] != '/' ? "./" : "",
        relative);
    cJSON *value = cJSON_CreateString(marked);
    free(relative);
    free(marked);
    return value;
}

static cJSON *object_of(const fl_section *section, const char *folder)
{
    if (is_bare(section->group))
        return value_of(section->settings, folder);
    cJSON *object = cJSON_CreateObject(), *list = NULL;
    for (size_t i = 0; i < section->count; i++) {
        const fl_setting *setting = &section->settings[i];
        if (!(setting->option->flags & FL_REPEATS)) {
            cJSON_AddItemToObject(object, setting->option->name, value_of(setting, folder));
            continue;
        }
        if (i == 0 || setting[-1].option != setting->option)
            list = cJSON_AddArrayToObject(object, setting->option->name);
        cJSON_AddItemToArray(list, value_of(setting, folder));
    }
    if (section->off)
        cJSON_AddTrueToObject(object, "off");
    return object;
}

void fl_recipe_write(const fl_recipe *recipe, const char *folder, fl_buf *out)
{
    cJSON *document = cJSON_CreateObject(), *steps = NULL;
    cJSON_AddNumberToObject(document, "version", FL_RECIPE_VERSION);
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++) {
        if (section->group->is_step)
            cJSON_AddItemToArray(steps ? steps
                                       : (steps = cJSON_AddArrayToObject(document, "steps")),
                                 object_of(section, folder));
        else
            cJSON_AddItemToObject(document, section->group->name, object_of(section, folder));
    }
    fl_document_write(document, out);
    cJSON_Delete(document);
}

static bool read_value(fl_recipe **recipe, const char *name, const cJSON *value, const char *folder,
                       fl_error *err)
{
    const fl_option_group *group;
    const fl_option *option =
        fl_catalog_find(fl_recipe_catalog(*recipe), fl_cstr(name), &group, err);
    if (!option)
        return false;
    if (cJSON_IsArray(value) && option->flags & FL_REPEATS) {
        for (const cJSON *item = value->child; item; item = item->next)
            if (!read_value(recipe, name, item, folder, err))
                return false;
        return true;
    }
    if (cJSON_IsNull(value) || (cJSON_IsFalse(value) && option->kind == FL_OPTION_FLAG))
        return true;
    bool is_number = cJSON_IsNumber(value) && fabs(value->valuedouble) < (double)FL_EXACT_IN_DOUBLE;
    if (option->kind == FL_OPTION_FLAG ? !cJSON_IsTrue(value)
                                       : !cJSON_IsString(value) && !is_number)
        return fl_fail(err, FL_BAD_INPUT, "`%s` must be %s", name,
                       option->kind == FL_OPTION_FLAG ? "true or false" : "text in quotes");
    const char *text = cJSON_IsString(value) ? value->valuestring : "";
    char *made = NULL;
    if (is_number)
        made = fl_format("%.16g", value->valuedouble);
    else if (option->kind == FL_OPTION_PATH ? strcmp(text, "-") != 0 && text[0] != '/'
                                            : option->kind == FL_OPTION_PLACE && text[0] == '.') {
        char *joined = fl_path_join(folder, text);
        made = fl_path_relative(joined, ".");
        free(joined);
    }
    bool ok = fl_recipe_set(recipe, option, made ? made : text, err);
    free(made);
    return ok;
}

static bool read_section(fl_recipe **recipe, const cJSON *object, const char *folder, fl_error *err)
{
    if (!cJSON_IsObject(object))
        return object->string ? read_value(recipe, object->string, object, folder, err)
                              : fl_fail(err, FL_BAD_INPUT,
                                        "a step must be an object such as {\"head\": \"10\"}");
    for (const cJSON *member = object->child; member; member = member->next)
        if (strcmp(member->string, "off") != 0 &&
            !read_value(recipe, member->string, member, folder, err))
            return false;
    if (fl_document_flag(object, "off", false) && !object->string &&
        fl_recipe_step_count(*recipe) > 0)
        fl_recipe_switch_step(recipe, fl_recipe_step_count(*recipe) - 1, true);
    return true;
}

static bool read_document(fl_recipe **recipe, const cJSON *document, const char *folder,
                          fl_error *err)
{
    const cJSON *version = fl_document_get(document, "version");
    if (!cJSON_IsNumber(version) || version->valueint < 1)
        return fl_fail(err, FL_BAD_INPUT, "this is not a recipe: it has no `version`");
    if (!fl_check_version("the recipe", version->valueint, FL_RECIPE_VERSION, err))
        return false;
    for (const cJSON *member = document->child; member; member = member->next) {
        if (strcmp(member->string, "steps") == 0) {
            for (const cJSON *step = member->child; step; step = step->next)
                if (!read_section(recipe, step, folder, err))
                    return false;
        } else if (member != version && !read_section(recipe, member, folder, err)) {
            return false;
        }
    }
    return true;
}

fl_recipe *fl_recipe_load(const char *path, fl_catalog *catalog, fl_error *err)
{
    cJSON *document = fl_document_load(path, err);
    if (!document)
        return NULL;
    fl_recipe *recipe = fl_recipe_new(catalog);
    char *folder = fl_path_parent(path);
    if (!read_document(&recipe, document, folder, err)) {
        fl_error_prepend(err, "%s", path);
        err->status = FL_BAD_INPUT;
        fl_recipe_unref(recipe);
        recipe = NULL;
    }
    free(folder);
    cJSON_Delete(document);
    return recipe;
}
