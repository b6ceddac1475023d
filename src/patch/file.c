#include "patch/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/utf8.h"
#include "io/descriptor.h"
#include "io/file.h"
#include "io/output.h"
#include "value/json.h"

/* No larger file can be read whole. */
#define LARGEST_PATCH ((size_t)1 << 30)

/* Returns a descriptor that holds the lock until it is closed, or -1. */
static int open_locked(const char *path, bool writes, fl_error *err)
{
    for (;;) {
        int descriptor =
            open(path, (writes ? O_RDWR | O_APPEND : O_RDONLY) | O_CLOEXEC | O_NONBLOCK);
        struct stat held, named;
        if (descriptor < 0) {
            fl_error_set_errno(err, "%s", path);
            return -1;
        }
        /* A disk without locks still appends each edit in one write. */
        while (flock(descriptor, writes ? LOCK_EX : LOCK_SH) != 0 && errno == EINTR)
            continue;
        /* Whoever had the lock may have put another file in its place. */
        if (fstat(descriptor, &held) != 0 || stat(path, &named) != 0 || held.st_ino == named.st_ino)
            return descriptor;
        close(descriptor);
    }
}

bool fl_patch_read(const char *path, fl_buf *out, fl_error *err)
{
    int lock = open_locked(path, false, err);
    bool ok = lock >= 0 && fl_file_read_text(path, out, err);
    if (lock >= 0)
        close(lock);
    return ok;
}

static bool read_header(const fl_value *header, fl_patch *patch, fl_error *err)
{
    const fl_value *version = fl_map_get(header, FL_STR("version")),
                   *field = fl_map_get(header, FL_STR("id_field"));
    if (version->kind == FL_INT && version->integer > FL_PATCH_VERSION)
        return fl_fail(err, FL_BAD_INPUT,
                       "this patch is of version %" PRId64 ", and needs a later fieldlens",
                       version->integer);
    if (version->kind != FL_INT || version->integer < 1 || header->len != 1U + (field != NULL) ||
        (field && field->kind != FL_TEXT))
        return fl_fail(err, FL_BAD_INPUT, "write the version's line as {\"version\": 1}");
    const char *name = field ? fl_arena_str(&patch->arena, fl_value_str(field)).ptr : NULL,
               *above = patch->id_field ? patch->id_field : FL_USUAL_ID,
               *below = name ? name : FL_USUAL_ID;
    if (patch->lines.count > 0 && strcmp(above, below) != 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "the lines above go by `%s`, and those below by `%s`; join only patches "
                       "that were made with the same --id",
                       above, below);
    patch->id_field = name;
    return true;
}

/* Patches may be joined end to end, so the version's line may come again. */
static bool read_line(fl_patch *patch, fl_str text, uint64_t number, fl_error *err)
{
    fl_value value;
    fl_patch_line line = {.number = number};
    if (!fl_json_parse(text, &patch->arena, &value, NULL, err))
        return fl_advise(err, "mend the line, or remove it");
    if (fl_map_get(&value, FL_STR("version")))
        return read_header(&value, patch, err);
    if (!fl_patch_line_read(&value, &line, err))
        return false;
    FL_PUSH(patch->lines, line);
    return true;
}

/* Passes over `known`, if the file starts with those lines; else empties it. */
static fl_patch *load(const char *path, fl_str *known, fl_error *err)
{
    fl_patch *patch = FL_NEW(fl_patch);
    patch->path = fl_arena_str(&patch->arena, fl_cstr(path)).ptr;
    bool ok = fl_patch_read(path, &patch->text, err);
    fl_str whole = fl_buf_view(&patch->text), text;
    known->len = fl_str_starts(whole, *known) ? known->len : 0;
    fl_str rest = fl_str_from(whole, known->len);
    for (uint64_t number = fl_line_at(whole, known->len); ok && fl_str_next(&rest, '\n', &text);
         number++)
        ok = fl_str_trim(text).len == 0 || read_line(patch, text, number, err) ||
             fl_context(err, "%s: line %" PRIu64, path, number);
    if (ok)
        return patch;
    fl_patch_free(patch);
    return NULL;
}

fl_patch *fl_patch_load(const char *path, fl_error *err)
{
    fl_str nothing = FL_STR("");
    fl_patch *patch = load(path, &nothing, err);
    if (patch)
        patch->sha256 = fl_sha256_of(fl_buf_view(&patch->text));
    return patch;
}

fl_patch *fl_patch_load_since(const fl_patch *known, bool *is_whole, fl_error *err)
{
    fl_str text = fl_buf_view(&known->text);
    fl_patch *patch = load(known->path, &text, err);
    *is_whole = text.len == 0;
    return patch;
}

void fl_patch_free(fl_patch *patch)
{
    if (!patch)
        return;
    free(patch->lines.items);
    fl_buf_free(&patch->text);
    fl_arena_free(&patch->arena);
    free(patch);
}

bool fl_patch_create(const char *path, const char *id_field, fl_error *err)
{
    fl_buf header = {0};
    fl_buf_printf(&header, "{\"version\": %d", FL_PATCH_VERSION);
    if (id_field && strcmp(id_field, FL_USUAL_ID) != 0) {
        fl_buf_text(&header, ", \"id_field\": ");
        fl_json_write_text(fl_cstr(id_field), &header);
    }
    fl_buf_text(&header, "}\n");
    /* Another window may make it meanwhile. */
    bool ok = fl_path_exists(path) || fl_file_write(path, fl_buf_view(&header), false, err) ||
              fl_path_is_file(path);
    fl_buf_free(&header);
    return ok;
}

/* Whether the file ends with these bytes. */
static bool ends_with(int descriptor, off_t size, fl_str bytes)
{
    char *end = (size_t)size >= bytes.len ? fl_malloc(bytes.len) : NULL;
    bool does = end &&
                pread(descriptor, end, bytes.len, size - (off_t)bytes.len) == (ssize_t)bytes.len &&
                memcmp(end, bytes.ptr, bytes.len) == 0;
    free(end);
    return does;
}

static bool is_packed(int descriptor)
{
    char start[2];
    return pread(descriptor, start, sizeof start, 0) == sizeof start &&
           memcmp(start, "\x1F\x8B", sizeof start) == 0;
}

static int open_to_write(const char *path, fl_error *err)
{
    int descriptor = open_locked(path, true, err);
    if (descriptor < 0 || !is_packed(descriptor))
        return descriptor;
    fl_error_set(err, FL_BAD_INPUT, "%s is compressed; unpack it to add edits", path);
    close(descriptor);
    return -1;
}

bool fl_patch_append(const char *path, fl_str lines, fl_error *err)
{
    int descriptor = open_to_write(path, err);
    if (descriptor < 0)
        return false;
    off_t size = lseek(descriptor, 0, SEEK_END);
    if ((size_t)size + lines.len >= LARGEST_PATCH) {
        close(descriptor);
        return fl_fail(err, FL_BAD_INPUT,
                       "%s would pass 1 GiB; export the rows, and go on from the export", path);
    }
    bool ok = ((size == 0 || ends_with(descriptor, size, FL_STR("\n")) ||
                fl_write_all(descriptor, FL_STR("\n"))) &&
               fl_write_all(descriptor, lines) && fdatasync(descriptor) == 0) ||
              fl_fail_errno(err, "cannot write %s", path);
    if (!ok && ftruncate(descriptor, size) != 0)
        fl_error_append(err, "its last line may be cut short");
    close(descriptor);
    return ok;
}

/* Where whole lines of `text` are `lines`: at `likely`, or else the last place, or FL_NONE. */
static size_t find_lines(fl_str text, fl_str lines, size_t likely)
{
    size_t last = FL_NONE;
    for (size_t at = 0; (at = fl_str_find(text, lines, at)) != FL_NONE; at++) {
        last = at == 0 || text.ptr[at - 1] == '\n' ? at : last;
        if (last == at && at == likely)
            break;
    }
    return last;
}

static bool rewrite(const char *path, fl_str lines, size_t at, bool adds, fl_error *err)
{
    fl_buf old = {0}, text = {0};
    char *target = realpath(path, NULL); /* a link stays a link */
    bool ok = (target || fl_fail_errno(err, "%s", path)) && fl_file_read_text(path, &old, err);
    if (old.len > 0 && !fl_str_ends(fl_buf_view(&old), FL_STR("\n")))
        fl_buf_char(&old, '\n');
    at = adds ? FL_MIN(at, old.len) : find_lines(fl_buf_view(&old), lines, at);
    ok = ok && (at != FL_NONE || fl_fail(err, FL_BAD_INPUT, "%s no longer has that edit", path));
    while (ok && at > 0 && old.data[at - 1] != '\n')
        at--;
    if (ok) {
        fl_buf_str(&text, fl_str_slice(fl_buf_view(&old), 0, at));
        fl_buf_str(&text, adds ? lines : FL_STR(""));
        fl_buf_str(&text, fl_str_from(fl_buf_view(&old), adds ? at : at + lines.len));
        ok = fl_file_write(target, fl_buf_view(&text), true, err);
    }
    fl_buf_free(&old);
    fl_buf_free(&text);
    free(target);
    return ok;
}

bool fl_patch_take_back(const char *path, fl_str lines, size_t at, fl_error *err)
{
    int descriptor = open_to_write(path, err);
    if (descriptor < 0)
        return false;
    off_t size = lseek(descriptor, 0, SEEK_END), kept = size - (off_t)lines.len;
    bool are_last = at == FL_NONE && ends_with(descriptor, size, lines) &&
                    (kept == 0 || ends_with(descriptor, kept, FL_STR("\n"))),
         ok = are_last ? (ftruncate(descriptor, kept) == 0 && fdatasync(descriptor) == 0) ||
                             fl_fail_errno(err, "cannot write %s", path)
                       : rewrite(path, lines, at, false, err);
    close(descriptor);
    return ok;
}

bool fl_patch_put_back(const char *path, fl_str lines, size_t at, fl_error *err)
{
    if (at == FL_NONE)
        return fl_patch_append(path, lines, err);
    int descriptor = open_to_write(path, err);
    bool ok = descriptor >= 0 && rewrite(path, lines, at, true, err);
    if (descriptor >= 0)
        close(descriptor);
    return ok;
}
