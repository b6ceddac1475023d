#include "ui/state/xdg.h"

#include <stdlib.h>

#include "base/alloc.h"

char *ui_xdg_path(const char *variable, const char *fallback, const char *name)
{
    const char *place = getenv(variable), *home = getenv("HOME");
    return place && *place ? fl_format("%s/fieldlens/%s", place, name)
           : home          ? fl_format("%s/%s/fieldlens/%s", home, fallback, name)
                           : NULL;
}
