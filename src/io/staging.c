#include "io/staging.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/utf8.h"
#include "io/file.h"

struct fl_staging {
    char *path, *hidden, *folder;
    bool is_folder, replace;
    fl_staging *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fl_staging *open_stagings;

static void remove_all(void)
{
    pthread_mutex_lock(&lock);
    for (fl_staging *staging = open_stagings; staging; staging = staging->next)
        fl_folder_remove(staging->hidden);
    pthread_mutex_unlock(&lock);
}

static bool fail_exists(const char *path, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "%s exists already; choose another name, or replace it with --force", path);
}

static char *hidden_name(const fl_staging *staging)
{
    uint32_t unique = (uint32_t)getpid();
    while (getrandom(&unique, sizeof unique, 0) < 0 && errno == EINTR)
        continue;
    fl_str name = fl_path_name(staging->path);
    name.len = fl_utf8_valid_prefix((fl_str){name.ptr, FL_MIN(name.len, 200)});
    return fl_format("%s/.%.*s.%06x.partial", staging->folder, FL_STR_ARG(name), unique >> 8);
}

fl_staging *fl_staging_open(const char *path, bool is_folder, bool replace, fl_error *err)
{
    if (!replace && fl_path_exists(path)) {
        fail_exists(path, err);
        return NULL;
    }
    fl_staging *staging = FL_NEW(fl_staging);
    char *target = realpath(path, NULL); /* replace what a link leads to, not the link */
    *staging = (fl_staging){
        .path = target ? target : fl_strdup(path), .is_folder = is_folder, .replace = replace};
    staging->folder = fl_path_parent(staging->path);
    staging->hidden = hidden_name(staging);
    fl_on_fatal(remove_all);
    pthread_mutex_lock(&lock);
    staging->next = open_stagings;
    open_stagings = staging;
    pthread_mutex_unlock(&lock);
    if (fl_folder_make(staging->folder, err)) {
        int made = is_folder ? mkdir(staging->hidden, 0777)
                             : open(staging->hidden, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        if (made >= 0 && (is_folder || close(made) == 0))
            return staging;
        fl_error_set_errno(err, "%s: cannot write there", path);
    }
    fl_staging_close(staging);
    return NULL;
}

const char *fl_staging_path(const fl_staging *staging)
{
    return staging->hidden;
}

/* A folder cannot be renamed over another, so the old one steps aside first. */
static int replace_folder(const fl_staging *staging)
{
    char *aside = hidden_name(staging);
    int result = rename(staging->path, aside);
    if (result == 0 && (result = rename(staging->hidden, staging->path)) != 0) {
        int cause = errno;
        rename(aside, staging->path);
        errno = cause;
    } else if (result == 0) {
        fl_folder_remove(aside);
    }
    free(aside);
    return result;
}

static int move_into_place(const fl_staging *staging)
{
    if (staging->replace)
        return staging->is_folder && fl_path_exists(staging->path)
                   ? replace_folder(staging)
                   : rename(staging->hidden, staging->path);
    int result = renameat2(AT_FDCWD, staging->hidden, AT_FDCWD, staging->path, RENAME_NOREPLACE);
    if (result == 0 || errno != EINVAL)
        return result;
    /* NFS and Lustre lack that flag. */
    errno = EEXIST;
    return fl_path_exists(staging->path) ? -1 : rename(staging->hidden, staging->path);
}

bool fl_staging_publish(fl_staging *staging, fl_error *err)
{
    if (move_into_place(staging) != 0)
        return errno == EEXIST ? fail_exists(staging->path, err)
                               : fl_fail_errno(err, "%s: cannot write", staging->path);
    int folder = open(staging->folder, O_RDONLY | O_CLOEXEC);
    if (folder >= 0) {
        fsync(folder);
        close(folder);
    }
    return true;
}

void fl_staging_close(fl_staging *staging)
{
    if (!staging)
        return;
    fl_folder_remove(staging->hidden);
    pthread_mutex_lock(&lock);
    fl_staging **link = &open_stagings;
    while (*link != staging)
        link = &(*link)->next;
    *link = staging->next;
    pthread_mutex_unlock(&lock);
    free(staging->hidden);
    free(staging->folder);
    free(staging->path);
    free(staging);
}
