#include "io/descriptor.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"

bool fl_write_some(int descriptor, fl_str *bytes)
{
    while (bytes->len > 0) {
        ssize_t written = write(descriptor, bytes->ptr, bytes->len);
        if (written < 0 && errno != EINTR)
            return false;
        *bytes = fl_str_from(*bytes, written > 0 ? (size_t)written : 0);
    }
    return true;
}

bool fl_write_all(int descriptor, fl_str bytes)
{
    return fl_write_some(descriptor, &bytes);
}

const char *fl_temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

int fl_temporary_file(fl_error *err)
{
    char *path = fl_format("%s/fieldlens.XXXXXX", fl_temporary_folder());
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor < 0) {
        fl_error_set_errno(err, "cannot make a temporary file in %s", fl_temporary_folder());
        fl_error_append(err, "set TMPDIR to a folder with room");
    } else {
        unlink(path);
    }
    free(path);
    return descriptor;
}
