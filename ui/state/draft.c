#include "ui/state/draft.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "io/output.h"
#include "recipe/recipe_file.h"
#include "ui/state/recipes.h"
#include "ui/state/xdg.h"

static double time_of(const char *path)
{
    struct stat about;
    return stat(path, &about) == 0
               ? (double)about.st_mtim.tv_sec + (double)about.st_mtim.tv_nsec / 1e9
               : 0;
}

static int latest_first(const void *a, const void *b)
{
    double first = time_of(*(const char *const *)a), second = time_of(*(const char *const *)b);
    return (first < second) - (first > second);
}

void ui_list_drafts(const fl_recipe *recipe, fl_arena *arena, fl_names *out)
{
    char *stem = ui_state_path("drafts", recipe), *folder = stem ? fl_path_parent(stem) : NULL;
    fl_names names = {0};
    fl_error ignored; /* there may be no such folder yet */
    if (folder && fl_folder_list(folder, arena, &names, &ignored))
        for (size_t i = 0; i < names.count; i++)
            if (fl_str_starts(fl_cstr(names.items[i]), fl_path_name(stem)))
                FL_ARENA_PUSH(arena, *out, fl_path_in(arena, folder, names.items[i]));
    if (out->count > 1)
        qsort(out->items, out->count, sizeof *out->items, latest_first);
    free(folder);
    free(stem);
}

static void take_option(fl_recipe **to, const fl_recipe *from, const fl_option *option)
{
    fl_recipe_unset(to, option);
    for (size_t i = 0; fl_recipe_get_nth(from, option, i); i++)
        ui_recipe_put(to, option, fl_recipe_get_nth(from, option, i));
}

/* With the process's id, so that no other window takes the name while it is free. */
static char *unused_path(const fl_recipe *recipe)
{
    char *stem = ui_state_path("drafts", recipe), *path = NULL;
    for (size_t number = 1; stem && (!path || fl_path_exists(path)); number++) {
        free(path);
        path = fl_format("%s-%ld-%zu" FL_RECIPE_EXTENSION, stem, (long)getpid(), number);
    }
    free(stem);
    return path;
}

fl_recipe *ui_draft_recover(ui_draft *draft, const char *path, const fl_recipe *opened,
                            fl_error *err)
{
    fl_recipe *recipe = fl_recipe_load(path, fl_stage_catalog, err);
    if (!recipe)
        return NULL;
    /* The draft names the source as it is seen from the draft's own folder. */
    if (!FL_HAS_STAGE(recipe, mix) && !FL_HAS_STAGE(opened, mix))
        take_option(&recipe, opened, FL_OPT(source, input));
    take_option(&recipe, opened, FL_OPT(tokenize, segmenter_command));
    ui_draft_free(draft);
    /* The window that wrote it may still be open, and must not share a file with this one. */
    *draft = (ui_draft){.path = unused_path(opened)};
    if (draft->path && rename(path, draft->path) == 0)
        draft->recipe = fl_recipe_ref(recipe);
    return recipe;
}

bool ui_draft_save(ui_draft *draft, const fl_recipe *recipe, fl_error *err)
{
    if (!recipe) {
        if (draft->path)
            unlink(draft->path);
        ui_draft_free(draft);
        return true;
    }
    fl_recipe_unref(draft->recipe);
    draft->recipe = fl_recipe_ref(recipe);
    if (!draft->path && !(draft->path = unused_path(recipe)))
        return fl_fail(err, FL_SYSTEM, "neither $XDG_STATE_HOME nor $HOME is set");
    char *folder = fl_path_parent(draft->path);
    fl_buf text = {0};
    bool ok = fl_folder_make(folder, err);
    fl_recipe_write(recipe, folder, &text);
    ok = ok && fl_file_write(draft->path, fl_buf_view(&text), true, err);
    fl_buf_free(&text);
    free(folder);
    return ok;
}

void ui_draft_free(ui_draft *draft)
{
    free(draft->path);
    fl_recipe_unref(draft->recipe);
    *draft = (ui_draft){0};
}
