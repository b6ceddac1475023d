#include "pipeline/files.h"

#include <stdlib.h>

#include "pipeline/inputs.h"

typedef struct {
    fl_arena *arena;
    fl_read_files *files;
} listing;

static bool list_stage(const fl_stage_type *type, const void *config, fl_binding *binding,
                       void *context, fl_error *err)
{
    const listing *list = context;
    fl_names names = {0};
    if (type->list_files && !type->list_files(config, binding, list->arena, &names, err))
        return false;
    for (size_t i = 0; i < names.count; i++)
        FL_ARENA_PUSH(list->arena, *list->files, (fl_read_file){.path = names.items[i]});
    return true;
}

static bool list_inputs(fl_pipeline *pipeline, fl_arena *arena, fl_read_files *out, fl_error *err)
{
    fl_pipeline *input;
    for (size_t i = 0; (input = fl_pipeline_input(pipeline, i)); i++) {
        const fl_setting *setting = fl_recipe_input(fl_pipeline_recipe(pipeline), i);
        if (setting && setting->nested)
            FL_ARENA_PUSH(arena, *out, (fl_read_file){setting->value, .flags = FL_PINNED});
        if (setting && !fl_check_commands(fl_pipeline_recipe(input), setting->name, err))
            return false;
        size_t first = out->count;
        if (!fl_pipeline_files(input, arena, out, err))
            return setting && (setting->nested || !strstr(err->message, setting->name)) &&
                   fl_context(err, "%s", setting->name);
        for (size_t k = first; k < out->count; k++)
            out->items[k].is_nested = true;
    }
    return true;
}

bool fl_pipeline_files(fl_pipeline *pipeline, fl_arena *arena, fl_read_files *out, fl_error *err)
{
    size_t chosen;
    const fl_dataset *dataset = fl_pipeline_dataset(pipeline, &chosen, err);
    if (!dataset)
        return false;
    const char *path;
    for (size_t i = 0; (path = fl_dataset_file(dataset, i)); i++)
        FL_ARENA_PUSH(arena, *out, (fl_read_file){path, .is_data = true});
    const fl_names *cards = &fl_dataset_folder(dataset)->cards;
    for (size_t i = 0; i < cards->count; i++)
        FL_ARENA_PUSH(arena, *out, (fl_read_file){.path = cards->items[i]});
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(fl_pipeline_recipe(pipeline), i)); i++)
        for (const fl_setting *setting = section->settings;
             setting < section->settings + section->count; setting++)
            if ((path = fl_setting_file(setting)) && !(setting->option->flags & FL_IS_OPERAND))
                FL_ARENA_PUSH(arena, *out, (fl_read_file){path, .flags = setting->option->flags});
    return fl_pipeline_visit(pipeline, list_stage, &(listing){arena, out}, err) &&
           list_inputs(pipeline, arena, out, err);
}

/* Whether `path` is `file`, or a folder above it. */
static bool covers(const char *path, const char *file)
{
    char *at = fl_path_exists(path) && strcmp(file, "-") != 0 ? realpath(file, NULL) : NULL;
    bool found = false;
    for (char *slash; at && !(found = fl_path_same(path, at)) && (slash = strrchr(at, '/')) > at;)
        *slash = '\0';
    free(at);
    return found;
}

bool fl_pipeline_guard(fl_pipeline *pipeline, const char *path, bool is_folder, fl_error *err)
{
    fl_arena arena = {0};
    fl_read_files files = {0};
    const fl_setting *renewed = fl_recipe_flagged(fl_pipeline_recipe(pipeline), FL_RENEWED);
    bool is_renewal = is_folder && renewed && fl_path_same(path, renewed->value),
         ok = fl_pipeline_files(pipeline, &arena, &files, err);
    for (size_t i = 0; ok && i < files.count; i++) {
        const char *file = files.items[i].path;
        if ((files.items[i].is_data || files.items[i].is_nested || !is_renewal) &&
            covers(path, files.items[i].is_data && strcmp(file, "-") == 0 ? "/dev/stdin" : file))
            ok = fl_fail(err, FL_BAD_INPUT,
                         "%s would replace the source %s, and sources are never written; choose "
                         "another name",
                         path, file);
    }
    fl_arena_free(&arena);
    return ok;
}
