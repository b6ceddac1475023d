#include "io/stores/local.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/alloc.h"

#define POLL_MILLISECONDS 50

typedef struct {
    int descriptor;
    fl_stamp stamp;
} local_file;

static atomic_bool stop_waiting;

void fl_local_stop_waiting(void)
{
    stop_waiting = true;
}

static void set_cause(fl_error *err)
{
    char words[128];
    fl_error_set(err, FL_SYSTEM, "%s", strerror_r(errno, words, sizeof words));
}

static fl_stamp stamp_of(const struct stat *status)
{
    return (fl_stamp){.is_file = S_ISREG(status->st_mode),
                      .is_folder = S_ISDIR(status->st_mode),
                      .device = status->st_dev,
                      .inode = status->st_ino,
                      .size = (uint64_t)status->st_size,
                      .modified = status->st_mtim};
}

static bool stat_path(const char *path, fl_stamp *out, fl_error *err)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        set_cause(err);
        return false;
    }
    *out = stamp_of(&status);
    return true;
}

static bool list_folder(const char *path, fl_entry_visitor *visit, void *context, fl_error *err)
{
    DIR *stream = opendir(path);
    if (!stream) {
        set_cause(err);
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(stream));) {
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0)
            continue;
        struct stat status = {.st_mode = entry->d_type == DT_DIR ? S_IFDIR : S_IFREG};
        if (entry->d_type != DT_DIR && entry->d_type != DT_REG)
            fstatat(dirfd(stream), entry->d_name, &status, 0);
        visit(context, &(fl_store_entry){entry->d_name, S_ISREG(status.st_mode),
                                         S_ISDIR(status.st_mode), entry->d_type == DT_LNK});
    }
    closedir(stream);
    return true;
}

/* Takes the descriptor over. It is negative after a failure, whose cause is in errno. */
static local_file *adopt(int descriptor, fl_stamp *out, fl_error *err)
{
    struct stat status;
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        set_cause(err);
        if (descriptor >= 0)
            close(descriptor);
        return NULL;
    }
    *out = stamp_of(&status);
    local_file *file = FL_NEW(local_file);
    *file = (local_file){descriptor, *out};
    return file;
}

static void *open_file(const char *path, fl_stamp *out, fl_error *err)
{
    return adopt(open(path, O_RDONLY | O_CLOEXEC), out, err);
}

void *fl_local_open_stdin(fl_stamp *out, fl_error *err)
{
    /* A copy, so that the screens may put the terminal in standard input's place. */
    local_file *file = adopt(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), out, err);
    /* What came before belongs to whoever read it. */
    if (file && lseek(file->descriptor, 0, SEEK_CUR) != 0)
        out->is_file = file->stamp.is_file = false;
    return file;
}

static bool check_unchanged(const local_file *file, fl_error *err)
{
    struct stat status;
    if (fstat(file->descriptor, &status) != 0)
        return fl_fail_errno(err, "cannot read");
    fl_stamp now = stamp_of(&status);
    return fl_stamp_check(&file->stamp, &now, err);
}

static bool read_pipe(const local_file *file, void *bytes, size_t len, size_t *got, fl_error *err)
{
    while (!stop_waiting) {
        struct pollfd waiting = {.fd = file->descriptor, .events = POLLIN};
        if (poll(&waiting, 1, POLL_MILLISECONDS) <= 0)
            continue;
        ssize_t count = read(file->descriptor, bytes, len);
        if (count >= 0) {
            *got = (size_t)count;
            return true;
        }
        if (errno != EINTR && errno != EAGAIN)
            return fl_fail_errno(err, "cannot read");
    }
    return fl_fail(err, FL_CANCELLED, "cancelled");
}

static bool read_file(void *self, uint64_t offset, void *bytes, size_t len, size_t *got,
                      fl_error *err)
{
    const local_file *file = self;
    *got = 0;
    if (!file->stamp.is_file)
        return read_pipe(file, bytes, len, got, err);
    ssize_t count;
    while ((count = pread(file->descriptor, bytes, len, (off_t)offset)) < 0)
        if (errno != EINTR)
            return fl_fail_errno(err, "cannot read");
    *got = (size_t)count;
    return count > 0 || check_unchanged(file, err);
}

static void close_file(void *file)
{
    close(((local_file *)file)->descriptor);
    free(file);
}

const fl_store_type fl_local_store = {.stat = stat_path,
                                      .list = list_folder,
                                      .open = open_file,
                                      .read = read_file,
                                      .close = close_file};
