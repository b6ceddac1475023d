#include "ui/state/draft.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/file.h"
#include "io/output.h"
#include "io/sha256.h"
#include "pipeline/catalog.h"
#include "recipe/recipe_file.h"
#include "ui/state/xdg.h"

static char *draft_path(const fl_recipe *recipe)
{
    const char *source = fl_recipe_get(recipe, FL_OPT(source, input));
    if (!source)
        return NULL;
    char *absolute = fl_path_absolute(source), name[64];
    snprintf(name, sizeof name, "drafts/%.16s" FL_RECIPE_EXTENSION,
             fl_sha256_of(fl_cstr(absolute)).hex);
    free(absolute);
    return ui_xdg_path("XDG_STATE_HOME", ".local/state", name);
}

fl_recipe *ui_draft_load(const fl_recipe *recipe)
{
    char *path = draft_path(recipe);
    fl_error ignored;
    fl_recipe *draft = path ? fl_recipe_load(path, fl_stage_catalog, &ignored) : NULL;
    free(path);
    return draft;
}

bool ui_draft_save(const fl_recipe *recipe, fl_error *err)
{
    char *path = draft_path(recipe);
    if (!path)
        return true;
    char *folder = fl_path_parent(path);
    fl_buf text = {0};
    bool ok = fl_folder_make(folder, err);
    fl_recipe_write(recipe, folder, &text);
    ok = ok && fl_file_write(path, fl_buf_view(&text), true, err);
    fl_buf_free(&text);
    free(folder);
    free(path);
    return ok;
}

void ui_draft_remove(const fl_recipe *recipe)
{
    char *path = draft_path(recipe);
    if (path)
        unlink(path);
    free(path);
}
