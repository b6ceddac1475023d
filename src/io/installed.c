#include "io/installed.h"

#include <stdlib.h>

#include "io/file.h"

char *fl_installed_folder(const char *name)
{
    char *program = realpath("/proc/self/exe", NULL);
    if (!program)
        return NULL;
    char *bin = fl_path_parent(program), *prefix = fl_path_parent(bin),
         *folder = fl_path_join(prefix, name);
    free(prefix);
    free(bin);
    free(program);
    if (fl_path_is_folder(folder))
        return folder;
    free(folder);
    return NULL;
}
