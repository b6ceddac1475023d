/* A group is an object of its options, and `steps` is a list of such objects. A group whose one
 * option has its name, as `seed` does, is just the value. Numbers are stored as text, which
 * keeps all their digits.
 *
 * Another input is its path, or an object of `name`, `path` and `recipe`. A written file holds each
 * nested recipe whole, so it replays the same whatever becomes of that recipe's own file. */
#include "recipe/recipe_file.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "io/document.h"
#include "io/file.h"
#include "io/remote/address.h"
#include "value/value.h"

#define DEEPEST_NESTING 16
#define MOST_NESTED 10000

static cJSON *document_of(const fl_recipe *recipe, const char *folder);

static bool is_path(const fl_option *option, const char *value)
{
    return (option->kind == FL_OPTION_PATH || option->kind == FL_OPTION_SOURCE) &&
           strcmp(value, "-") != 0;
}

static bool is_bare(const fl_option_group *group)
{
    return !group->is_step && group->count == 1 && strcmp(group->name, group->options[0].name) == 0;
}

static cJSON *text_of(const fl_setting *setting, const char *folder)
{
    fl_option_kind kind = setting->option->kind;
    if (kind == FL_OPTION_FLAG)
        return cJSON_CreateTrue();
    if (!is_path(setting->option, setting->value) &&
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

static cJSON *value_of(const fl_setting *setting, const char *folder)
{
    if (setting->option->kind != FL_OPTION_SOURCE)
        return text_of(setting, folder);
    cJSON *input = cJSON_CreateObject();
    cJSON_AddStringToObject(input, "name", setting->name);
    cJSON_AddItemToObject(input, "path", text_of(setting, folder));
    if (setting->nested)
        cJSON_AddItemToObject(input, "recipe", document_of(setting->nested, folder));
    return input;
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

int fl_recipe_version(const fl_recipe *recipe)
{
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++)
        for (size_t k = 0; k < section->count; k++)
            if (section->settings[k].option->kind == FL_OPTION_SOURCE)
                return 2;
    return 1;
}

static cJSON *document_of(const fl_recipe *recipe, const char *folder)
{
    cJSON *document = cJSON_CreateObject(), *steps = NULL;
    cJSON_AddNumberToObject(document, "version", fl_recipe_version(recipe));
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++) {
        if (section->group->is_step)
            cJSON_AddItemToArray(steps ? steps
                                       : (steps = cJSON_AddArrayToObject(document, "steps")),
                                 object_of(section, folder));
        else
            cJSON_AddItemToObject(document, section->group->name, object_of(section, folder));
    }
    return document;
}

void fl_recipe_write(const fl_recipe *recipe, const char *folder, fl_buf *out)
{
    cJSON *document = document_of(recipe, folder);
    fl_document_write(document, out);
    cJSON_Delete(document);
}

/* A recipe that is being read, within those that hold or name it. */
typedef struct reading {
    const struct reading *outer; /* or NULL */
    const char *path, *folder;
    fl_catalog *catalog;
    size_t *nested; /* how many have been read for the outermost */
    fl_recipe *recipe;
} reading;

static fl_recipe *read_document(reading *r, const cJSON *document, fl_error *err);

/* The path that a stored value names, as seen from here; NULL if it stays as it is. */
static char *path_from_here(const reading *r, const fl_option *option, const char *text)
{
    if (is_path(option, text) ? text[0] == '/' || !text[0]
                              : option->kind != FL_OPTION_PLACE || text[0] != '.')
        return NULL;
    char *joined = fl_path_join(r->folder, text), *path = fl_path_relative(joined, ".");
    free(joined);
    /* A folder that is gone must not be taken for a dataset on the hub. */
    char *marked =
        fl_names_source(option) && fl_is_dataset_name(path) ? fl_format("./%s", path) : NULL;
    if (marked)
        free(path);
    return marked ? marked : path;
}

static fl_recipe *read_file(reading r, fl_error *err)
{
    if (fl_is_url(r.path)) {
        fl_error_set(err, FL_BAD_INPUT, "a recipe is read from this machine; download it first");
        return NULL;
    }
    for (const reading *outer = r.outer; outer; outer = outer->outer) {
        if (fl_path_same(outer->path, r.path)) {
            fl_error_set(err, FL_BAD_INPUT, "%s is among its own inputs, which makes a cycle",
                         r.path);
            return NULL;
        }
    }
    cJSON *document = fl_document_load_own(r.path, err);
    if (!document)
        return NULL;
    char *folder = fl_path_parent(r.path);
    r.folder = folder;
    fl_recipe *recipe = read_document(&r, document, err);
    if (!recipe) {
        fl_error_prepend(err, "%s", r.path);
        err->status = FL_BAD_INPUT;
    }
    free(folder);
    cJSON_Delete(document);
    return recipe;
}

/* Another input's rows are read, and not written. */
static fl_recipe *without_outputs(fl_recipe *recipe)
{
    for (const fl_setting *output; recipe && (output = fl_recipe_flagged(recipe, FL_WRITES));)
        fl_recipe_unset(&recipe, output->option);
    return recipe;
}

/* `held` is the recipe in place; without that it is read from `path`. */
static fl_recipe *read_nested(const reading *r, const char *path, const cJSON *held, fl_error *err)
{
    size_t depth = 0;
    for (const reading *outer = r; outer; outer = outer->outer)
        depth++;
    if (depth > DEEPEST_NESTING || ++*r->nested > MOST_NESTED) {
        fl_error_set(err, FL_BAD_INPUT, "recipes may nest %d deep, and %d in all", DEEPEST_NESTING,
                     MOST_NESTED);
        return NULL;
    }
    reading inner = {r, held ? r->path : path, r->folder, r->catalog, .nested = r->nested};
    return without_outputs(held ? read_document(&inner, held, err) : read_file(inner, err));
}

static bool read_input(reading *r, const fl_option *option, const cJSON *value, fl_error *err)
{
    const char *text = cJSON_IsString(value) ? value->valuestring : fl_document_text(value, "path"),
               *name = fl_document_text(value, "name");
    const cJSON *held = fl_document_get(value, "recipe");
    if (!text && !(held && (text = name)))
        return fl_fail(err, FL_BAD_INPUT,
                       "`%s` must be a path in quotes, or an object with a `name` and a `recipe`",
                       option->name);
    char *path = path_from_here(r, option, text);
    fl_setting input = {option, path ? path : text, .name = name ? name : text};
    bool ok = (!(held || fl_names_recipe(text)) ||
               (input.nested = read_nested(r, input.value, held, err))) &&
              fl_recipe_set_input(&r->recipe, &input, err);
    fl_recipe_unref((fl_recipe *)input.nested);
    free(path);
    return ok;
}

static bool read_value(reading *r, const fl_option *option, const cJSON *value, fl_error *err)
{
    if (cJSON_IsArray(value) && option->flags & FL_REPEATS) {
        for (const cJSON *item = value->child; item; item = item->next)
            if (!read_value(r, option, item, err))
                return false;
        return true;
    }
    if (cJSON_IsNull(value) || (cJSON_IsFalse(value) && option->kind == FL_OPTION_FLAG))
        return true;
    if (option->kind == FL_OPTION_SOURCE)
        return read_input(r, option, value, err);
    bool is_number = cJSON_IsNumber(value) && fabs(value->valuedouble) < (double)FL_EXACT_IN_DOUBLE;
    if (option->kind == FL_OPTION_FLAG ? !cJSON_IsTrue(value)
                                       : !cJSON_IsString(value) && !is_number)
        return fl_fail(err, FL_BAD_INPUT, "`%s` must be %s", option->name,
                       option->kind == FL_OPTION_FLAG ? "true or false" : "text in quotes");
    const char *text = cJSON_IsString(value) ? value->valuestring : "";
    char *made =
        is_number ? fl_format("%.16g", value->valuedouble) : path_from_here(r, option, text);
    bool ok = fl_recipe_set(&r->recipe, option, made ? made : text, err);
    free(made);
    return ok;
}

/* `*group` is that of the member before, or NULL; and then this one's. */
static bool read_member(reading *r, const cJSON *member, const fl_option_group **group,
                        fl_error *err)
{
    fl_str name = fl_cstr(member->string);
    const fl_option *option = fl_step_modifier(*group, name);
    return (option || (option = fl_catalog_find(r->catalog, name, group, err))) &&
           read_value(r, option, member, err);
}

static bool read_section(reading *r, const cJSON *object, fl_error *err)
{
    const fl_option_group *group = NULL;
    if (!cJSON_IsObject(object))
        return object->string ? read_member(r, object, &group, err)
                              : fl_fail(err, FL_BAD_INPUT,
                                        "a step must be an object such as {\"head\": \"10\"}");
    for (const cJSON *member = object->child; member; member = member->next)
        if (strcmp(member->string, "off") != 0 && !read_member(r, member, &group, err))
            return false;
    if (fl_document_flag(object, "off", false) && !object->string &&
        fl_recipe_step_count(r->recipe) > 0)
        fl_recipe_switch_step(&r->recipe, fl_recipe_step_count(r->recipe) - 1, true);
    return true;
}

static bool read_sections(reading *r, const cJSON *document, fl_error *err)
{
    const cJSON *version = fl_document_get(document, "version");
    if (!cJSON_IsNumber(version) || version->valueint < 1)
        return fl_fail(err, FL_BAD_INPUT, "this is not a recipe: it has no `version`");
    if (!fl_check_version("the recipe", version->valueint, FL_RECIPE_VERSION, err))
        return false;
    for (const cJSON *member = document->child; member; member = member->next) {
        if (strcmp(member->string, "steps") == 0) {
            for (const cJSON *step = member->child; step; step = step->next)
                if (!read_section(r, step, err))
                    return false;
        } else if (member != version && !read_section(r, member, err)) {
            return false;
        }
    }
    return true;
}

static fl_recipe *read_document(reading *r, const cJSON *document, fl_error *err)
{
    r->recipe = fl_recipe_new(r->catalog);
    if (read_sections(r, document, err))
        return r->recipe;
    fl_recipe_unref(r->recipe);
    return NULL;
}

fl_recipe *fl_recipe_load(const char *path, fl_catalog *catalog, fl_error *err)
{
    return read_file((reading){.path = path, .catalog = catalog, .nested = &(size_t){0}}, err);
}

bool fl_names_recipe(const char *path)
{
    return fl_str_ends(fl_cstr(path), FL_STR(FL_RECIPE_EXTENSION));
}

fl_recipe *fl_recipe_of_dataset(const char *path, fl_catalog *catalog)
{
    const fl_option *operand = catalog(0)->options;
    assert(operand->flags & FL_IS_OPERAND);
    fl_recipe *recipe = fl_recipe_new(catalog);
    fl_error nameless;
    (void)!fl_recipe_set(&recipe, operand, path, &nameless);
    return recipe;
}

fl_recipe *fl_recipe_of_input(const char *path, fl_catalog *catalog, fl_error *err)
{
    return fl_names_recipe(path) ? without_outputs(fl_recipe_load(path, catalog, err))
                                 : fl_recipe_of_dataset(path, catalog);
}
