#include "ui/state/xdg.h"

#include <stdlib.h>

#include "io/file.h"
#include "io/sha256.h"
#include "pipeline/catalog.h"

char *ui_xdg_path(const char *variable, const char *fallback, const char *name)
{
    const char *place = getenv(variable), *home = getenv("HOME");
    return place && *place ? fl_format("%s/fieldlens/%s", place, name)
           : home          ? fl_format("%s/%s/fieldlens/%s", home, fallback, name)
                           : NULL;
}

char *ui_state_path(const char *folder, const fl_recipe *recipe)
{
    const char *source = fl_recipe_source(recipe);
    if (!source)
        return NULL;
    char *absolute = fl_path_absolute(source),
         *name = fl_format("%s/%.16s", folder, fl_sha256_of(fl_cstr(absolute)).hex),
         *path = ui_xdg_path("XDG_STATE_HOME", ".local/state", name);
    free(absolute);
    free(name);
    return path;
}
