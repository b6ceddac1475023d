#include "io/file.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <zlib.h>

#include "base/utf8.h"
#include "io/remote/address.h"
#include "io/stores/store.h"

#define READ_SIZE (1U << 20)
#define MAX_SIZE ((size_t)1 << 30)

static bool fail_too_large(const char *path, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "%s: larger than the limit of 1 GiB for such a file", path);
}

static bool read_stored(const char *path, fl_buf *out, fl_error *err)
{
    const fl_store_type *store = fl_store_for(path);
    fl_stamp stamp;
    void *file = store->open(path, &stamp, err);
    if (!file)
        return fl_context(err, "%s: cannot open", path);
    bool ok = !stamp.is_folder || fl_fail(err, FL_BAD_INPUT, "%s: Is a directory", path);
    size_t total = 0;
    for (size_t got = 1; ok && got > 0; total += got, out->len += got) {
        got = 0;
        ok = FL_MAX(stamp.size, total) > MAX_SIZE
                 ? fail_too_large(path, err)
                 : store->read(file, total, fl_buf_reserve(out, READ_SIZE), READ_SIZE, &got, err) ||
                       fl_context(err, "%s", path);
    }
    store->close(file);
    return ok;
}

static bool starts_gzip(fl_str bytes)
{
    return fl_str_starts(bytes, FL_STR("\x1f\x8b"));
}

/* Like gzip itself, it reads joined streams and ignores what else follows. */
static bool gunzip(const char *path, fl_str packed, fl_buf *out, fl_error *err)
{
    z_stream stream = {.next_in = (Bytef *)packed.ptr, .avail_in = (uInt)packed.len};
    if (inflateInit2(&stream, MAX_WBITS + 16) != Z_OK)
        fl_out_of_memory();
    size_t limit = out->len + MAX_SIZE;
    int status = Z_OK;
    while (status == Z_OK && out->len <= limit) {
        stream.next_out = (Bytef *)fl_buf_reserve(out, READ_SIZE);
        stream.avail_out = READ_SIZE;
        status = inflate(&stream, Z_NO_FLUSH);
        out->len += READ_SIZE - stream.avail_out;
        if (status == Z_STREAM_END &&
            starts_gzip(fl_str_from(packed, packed.len - stream.avail_in)))
            status = inflateReset(&stream);
    }
    bool ok = out->len > limit ? fail_too_large(path, err)
                               : status == Z_STREAM_END ||
                                     fl_fail(err, FL_BAD_INPUT, "%s: %s", path,
                                             stream.msg ? stream.msg : "unexpected end of file");
    inflateEnd(&stream);
    return ok;
}

bool fl_file_read(const char *path, fl_buf *out, fl_error *err)
{
    size_t start = out->len;
    if (!read_stored(path, out, err))
        return false;
    fl_str stored = fl_str_from(fl_buf_view(out), start);
    if (!starts_gzip(stored))
        return true;
    fl_buf packed = {0};
    fl_buf_str(&packed, stored);
    out->len = start;
    bool ok = gunzip(path, fl_buf_view(&packed), out, err);
    fl_buf_free(&packed);
    return ok;
}

bool fl_file_read_text(const char *path, fl_buf *out, fl_error *err)
{
    size_t start = out->len;
    if (!fl_file_read(path, out, err))
        return false;
    fl_str text = fl_without_bom(fl_str_from(fl_buf_view(out), start));
    size_t valid = fl_utf8_valid_prefix(text);
    if (valid < text.len)
        return fl_fail(err, FL_BAD_INPUT, "%s: line %zu is not UTF-8; save the file as UTF-8", path,
                       fl_line_at(text, valid));
    memmove(out->data + start, text.ptr, text.len);
    out->len = start + text.len;
    return true;
}

bool fl_path_stamp(const char *path, fl_stamp *out, fl_error *err)
{
    return fl_store_for(path)->stat(path, out, err);
}

static bool find(const char *path, fl_stamp *out)
{
    fl_error ignored;
    return fl_path_stamp(path, out, &ignored);
}

bool fl_path_exists(const char *path)
{
    fl_stamp stamp;
    return find(path, &stamp);
}

bool fl_path_is_file(const char *path)
{
    fl_stamp stamp;
    return find(path, &stamp) && stamp.is_file;
}

bool fl_path_is_folder(const char *path)
{
    fl_stamp stamp;
    return find(path, &stamp) && stamp.is_folder;
}

bool fl_path_same(const char *a, const char *b)
{
    fl_stamp x, y;
    return find(a, &x) && find(b, &y) && x.device == y.device && x.inode == y.inode;
}

bool fl_path_same_place(const char *a, const char *b)
{
    char *parents[] = {fl_path_parent(a), fl_path_parent(b)};
    bool same = fl_path_same(a, b) || (fl_path_same(parents[0], parents[1]) &&
                                       fl_str_eq(fl_path_name(a), fl_path_name(b)));
    free(parents[0]);
    free(parents[1]);
    return same;
}

fl_str fl_path_name(const char *path)
{
    fl_str name = {path, fl_is_web_url(path) ? strcspn(path, "?") : strlen(path)};
    while (name.len > 1 && name.ptr[name.len - 1] == '/')
        name.len--;
    const char *slash = memrchr(name.ptr, '/', name.len);
    return slash ? fl_str_from(name, (size_t)(slash - path) + 1) : name;
}

char *fl_path_join(const char *folder, const char *name)
{
    if (name[0] == '/' || fl_is_url(name) || strcmp(folder, ".") == 0)
        return fl_strdup(name);
    return fl_format("%s%s%s", folder, fl_str_ends(fl_cstr(folder), FL_STR("/")) ? "" : "/", name);
}

const char *fl_path_in(fl_arena *arena, const char *folder, const char *name)
{
    char *path = fl_path_join(folder, name);
    const char *kept = fl_arena_str(arena, fl_cstr(path)).ptr;
    free(path);
    return kept;
}

char *fl_path_parent(const char *path)
{
    size_t len = (size_t)(fl_path_name(path).ptr - path);
    return len ? fl_str_dup((fl_str){path, FL_MAX(len - 1, 1)}) : fl_strdup(".");
}

char *fl_path_absolute(const char *path)
{
    if (fl_is_url(path))
        return fl_strdup(path);
    char *resolved = fl_path_is_folder(path) ? realpath(path, NULL) : NULL;
    if (resolved || strcmp(path, ".") == 0)
        return resolved ? resolved : fl_strdup(path);
    char *parent = fl_path_parent(path), *folder = fl_path_absolute(parent);
    char *name = fl_str_dup(fl_path_name(path));
    resolved = strcmp(name, "..") == 0 ? fl_path_parent(folder) : fl_path_join(folder, name);
    free(name);
    free(folder);
    free(parent);
    return resolved;
}

char *fl_path_relative(const char *path, const char *folder)
{
    if (fl_is_url(path))
        return fl_strdup(path);
    char *to = fl_path_absolute(path), *base = fl_path_absolute(folder),
         *from = fl_path_join(base, "");
    size_t shared = 0;
    for (size_t i = 0; to[i] && to[i] == from[i]; i++)
        if (to[i] == '/')
            shared = i + 1;
    fl_buf relative = {0};
    for (const char *at = from + shared; *at; at++)
        if (*at == '/')
            fl_buf_text(&relative, "../");
    fl_buf_text(&relative, to[shared] ? to + shared : ".");
    free(from);
    free(base);
    free(to);
    return fl_buf_take(&relative);
}

bool fl_folder_make(const char *path, fl_error *err)
{
    if (fl_path_is_folder(path))
        return true;
    char *parent = fl_path_parent(path);
    bool ok = fl_folder_make(parent, err);
    free(parent);
    return ok && (mkdir(path, 0777) == 0 || (errno == EEXIST && fl_path_is_folder(path)) ||
                  fl_fail_errno(err, "%s: cannot make the folder", path));
}

typedef struct {
    fl_arena *arena;
    fl_names *names;
} name_list;

static void add_name(void *context, const fl_store_entry *entry)
{
    name_list *list = context;
    FL_ARENA_PUSH(list->arena, *list->names, fl_arena_str(list->arena, fl_cstr(entry->name)).ptr);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

bool fl_folder_list(const char *path, fl_arena *arena, fl_names *out, fl_error *err)
{
    size_t start = out->count;
    if (!fl_store_for(path)->list(path, add_name, &(name_list){arena, out}, err))
        return fl_context(err, "%s: cannot read the folder", path);
    if (out->count > start)
        qsort(out->items + start, out->count - start, sizeof *out->items, compare_names);
    return true;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    remove(path);
    return 0;
}

void fl_folder_remove(const char *path)
{
    if (remove(path) != 0 && errno != ENOENT)
        nftw(path, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* What follows the last dot of `*name`, which is cut back to before that dot. */
static fl_str take_extension(fl_str *name)
{
    const char *dot = memrchr(name->ptr, '.', name->len);
    if (!dot)
        return FL_STR("");
    fl_str extension = fl_str_slice(*name, (size_t)(dot - name->ptr) + 1, name->len);
    name->len -= extension.len + 1;
    return extension;
}

static bool names_packing(fl_str extension)
{
    static const char known[] =
        "gz gzip zst zstd bz2 bzip2 xz zip 7z rar tar tgz tbz2 txz lz4 lzma lz lzo";
    return extension.len > 0 && fl_str_word_index(known, extension) != FL_NONE;
}

fl_str fl_path_packing(const char *path)
{
    fl_str name = fl_path_name(path), extension = take_extension(&name);
    return names_packing(extension) ? extension : FL_STR("");
}

fl_str fl_path_format(const char *path)
{
    fl_str name = fl_path_name(path), extension = take_extension(&name);
    while (names_packing(extension))
        extension = take_extension(&name);
    return extension;
}
