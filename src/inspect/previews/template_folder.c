#include "inspect/previews/template_folder.h"

#include <stdlib.h>

#include "io/remote/address.h"
#include "pipeline/catalog.h"

#define FILE_NAME "templates.yaml"

static const char *name_of(const char *source, fl_arena *arena)
{
    fl_hub_address address;
    fl_error not_on_hub;
    if (fl_hub_address_read(source, arena, &address, &not_on_hub))
        return address.name;
    char *whole = fl_path_absolute(source);
    fl_str name = fl_path_name(whole);
    name.len = fl_path_is_folder(source) ? name.len : FL_MIN(strcspn(name.ptr, "."), name.len);
    const char *kept = fl_arena_str(arena, name).ptr;
    free(whole);
    return kept;
}

/* Most of its datasets are older than the hub's owners, so `OWNER/NAME` may be just `NAME`. */
static const char *find_folder(const char *top, const char *name, fl_arena *arena)
{
    static const char *const insides[] = {"promptsource/templates/", "templates/", ""};
    const char *const names[] = {name, fl_path_name(name).ptr};
    for (size_t i = 0; i < FL_COUNT(insides) * FL_COUNT(names); i++) {
        const char *folder =
            fl_path_in(arena, top, fl_arena_format(arena, "%s%s", insides[i / 2], names[i % 2]));
        if (fl_path_is_folder(folder))
            return folder;
    }
    return top;
}

/* The subset that opens if none is named; NULL on the screens, which wait for nothing. */
static const char *default_subset(const char *source, fl_arena *arena)
{
    fl_error told_when_read;
    fl_dataset *dataset = fl_may_wait()
                              ? fl_dataset_open(&(fl_dataset_options){&source, .path_count = 1},
                                                NULL, &told_when_read)
                              : NULL;
    if (!dataset)
        return NULL;
    const char *subset = fl_arena_str(arena, fl_cstr(fl_dataset_config(dataset))).ptr;
    fl_dataset_close(dataset);
    return subset;
}

static const char *find_file(const char *top, const char *source, const char *subset,
                             fl_arena *arena, fl_error *err)
{
    const char *name = name_of(source, arena), *folder = find_folder(top, name, arena),
               *file = fl_path_in(arena, folder, FILE_NAME);
    fl_names names = {0}, subsets = {0};
    if (folder != top && !fl_folder_list(folder, arena, &names, err))
        return NULL;
    if (!subset && names.count > 0 && !fl_path_is_file(file))
        subset = default_subset(source, arena);
    for (size_t i = 0; i < names.count; i++) {
        const char *own = fl_arena_format(arena, "%s/%s/" FILE_NAME, folder, names.items[i]);
        if (fl_path_is_file(own) && fl_str_is(fl_cstr(names.items[i]), subset))
            return own;
        if (fl_path_is_file(own))
            FL_ARENA_PUSH(arena, subsets, names.items[i]);
    }
    if (fl_path_is_file(file))
        return file;
    if (subsets.count > 0)
        fl_error_set(err, FL_BAD_INPUT,
                     "%s has templates for the subsets %s; choose one with --config", folder,
                     fl_names_in_brief(&subsets, arena));
    else
        fl_error_set(err, FL_BAD_INPUT, "%s has no templates for `%s`; name a " FILE_NAME, top,
                     name);
    return NULL;
}

bool fl_find_own_templates(fl_recipe **recipe, fl_error *err)
{
    const char *top = fl_recipe_get(*recipe, FL_OPT(template, templates)),
               *source = fl_recipe_source(*recipe);
    if (!top || !source || !fl_path_is_folder(top))
        return true;
    fl_arena arena = {0};
    const char *file =
        find_file(top, source, fl_recipe_get(*recipe, FL_OPT(source, config)), &arena, err);
    bool ok = file && fl_recipe_set(recipe, FL_OPT(template, templates), file, err);
    fl_arena_free(&arena);
    return ok;
}
