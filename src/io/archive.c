#include "io/archive.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/suggest.h"
#include "io/decoder.h"

typedef struct archive {
    struct archive *next; /* among the open ones */
    size_t users;
    uint64_t size;
    pthread_mutex_t lock; /* over the rest, and the members' streams */
    fl_input *file;
    fl_zip *zip;
} archive;

struct fl_archived {
    archive *archive;
    const fl_zip_member *entry;
    fl_zip_stream *stream; /* NULL once it has ended */
};

/* The lock guards the list, and each archive's count of users. */
static struct {
    pthread_mutex_t lock;
    archive *first;
} opened = {.lock = PTHREAD_MUTEX_INITIALIZER};

char *fl_archive_holding(const char *path)
{
    if (fl_path_exists(path))
        return NULL;
    char *holder = fl_strdup(path);
    for (char *slash; (slash = strrchr(holder, '/'));) {
        *slash = '\0';
        if (fl_path_is_file(holder))
            return holder;
        if (fl_path_exists(holder))
            break;
    }
    free(holder);
    return NULL;
}

static bool check_stated_sizes(const archive *a, fl_error *err)
{
    uint64_t total = 0;
    for (size_t i = 0; i < fl_zip_count(a->zip); i++)
        total += FL_MIN(fl_zip_at(a->zip, i)->size, UINT64_MAX - total);
    return fl_check_expansion(a->size, total, err);
}

/* Gives its file back to the caller if this was the last user. */
static fl_input *release(archive *a)
{
    pthread_mutex_lock(&opened.lock);
    bool is_last = --a->users == 0;
    archive **link = &opened.first;
    while (is_last && *link && *link != a)
        link = &(*link)->next;
    if (is_last && *link)
        *link = a->next;
    pthread_mutex_unlock(&opened.lock);
    if (!is_last)
        return NULL;
    fl_input *file = a->file;
    fl_zip_close(a->zip);
    pthread_mutex_destroy(&a->lock);
    free(a);
    return file;
}

static archive *find_opened(const fl_input *file)
{
    const fl_stamp *stamp = fl_input_stamp(file);
    pthread_mutex_lock(&opened.lock);
    archive *a = stamp->is_file ? opened.first : NULL;
    for (fl_error ignored; a; a = a->next)
        if (strcmp(fl_input_path(a->file), fl_input_path(file)) == 0 &&
            fl_stamp_check(stamp, fl_input_stamp(a->file), &ignored))
            break;
    if (a)
        a->users++;
    pthread_mutex_unlock(&opened.lock);
    return a;
}

/* Takes `*file` over and sets it to NULL, unless it is a workbook, for which `*out` is NULL. */
static bool acquire(fl_input **file, archive **out, fl_error *err)
{
    fl_input *given = *file;
    *file = NULL;
    if ((*out = find_opened(given))) {
        fl_input_close(given);
        return true;
    }
    archive *a = FL_NEW(archive);
    *a = (archive){.users = 1, .lock = PTHREAD_MUTEX_INITIALIZER, .file = given};
    bool ok = fl_input_size(given, &a->size, err) && (a->zip = fl_zip_open(given, err));
    if (ok && fl_zip_find(a->zip, "[Content_Types].xml") != FL_NONE) {
        *file = release(a);
        return true;
    }
    if (ok && fl_zip_find(a->zip, "mimetype") == 0)
        ok = fl_fail(err, FL_BAD_INPUT,
                     "this is an OpenDocument file, which fieldlens does not read; save it as "
                     ".xlsx or CSV");
    if (!ok || !check_stated_sizes(a, err)) {
        fl_input_close(release(a));
        return false;
    }
    pthread_mutex_lock(&opened.lock);
    a->next = opened.first;
    opened.first = *out = a;
    pthread_mutex_unlock(&opened.lock);
    return true;
}

static bool may_hold_data(const char *name)
{
    fl_str rest = fl_cstr(name), part = rest, stem;
    while (fl_str_next(&rest, '/', &part))
        if ((fl_str_starts(part, FL_STR(".")) && !fl_str_is(part, ".")) ||
            fl_str_starts(part, FL_STR("__")))
            return false;
    if (part.len == 0 || fl_str_is_nocase(part, "Thumbs.db") ||
        fl_str_is_nocase(part, "desktop.ini"))
        return false;
    fl_str extension = fl_path_format(name);
    bool is_prose = extension.len == 0 || fl_str_is_nocase(extension, "txt");
    if (is_prose && fl_str_next(&part, '.', &stem))
        return fl_str_word_index("readme license licence copying notice citation changelog",
                                 stem) == FL_NONE;
    return fl_str_word_index("md rst pdf html", extension) == FL_NONE;
}

/* A folder's own files come before those of its subfolders. */
static int compare_walked(const void *left, const void *right)
{
    fl_str a = fl_cstr(*(const char *const *)left), b = fl_cstr(*(const char *const *)right), x, y;
    while (fl_str_next(&a, '/', &x) && fl_str_next(&b, '/', &y)) {
        bool a_is_folder = x.ptr[x.len] == '/', b_is_folder = y.ptr[y.len] == '/';
        int order = a_is_folder != b_is_folder ? a_is_folder - b_is_folder : fl_str_compare(x, y);
        if (order != 0)
            return order;
    }
    return 0;
}

/* The names borrow from the archive, and the list is on the heap. */
static fl_names data_members(const archive *a)
{
    fl_names names = {0};
    for (size_t i = 0; i < fl_zip_count(a->zip); i++)
        if (may_hold_data(fl_zip_at(a->zip, i)->name))
            FL_PUSH(names, fl_zip_at(a->zip, i)->name);
    if (names.count > 1)
        qsort(names.items, names.count, sizeof *names.items, compare_walked);
    return names;
}

/* Of two members with one name, only the first could be read. */
static bool check_distinct(const fl_names *names, fl_error *err)
{
    for (size_t i = 1; i < names->count; i++)
        if (strcmp(names->items[i - 1], names->items[i]) == 0)
            return fl_fail(err, FL_BAD_INPUT,
                           "the archive holds `%s` twice; unpack it and keep the right one",
                           names->items[i]);
    return true;
}

bool fl_archive_list(const char *path, fl_arena *arena, fl_names *out, fl_error *err)
{
    if (!fl_path_is_file(path))
        return true; /* a pipe can be read only once */
    bool is_zip;
    fl_input *file = fl_input_open_packed(path, &is_zip, err);
    if (!file)
        return false;
    archive *a = NULL;
    bool ok = !is_zip || acquire(&file, &a, err);
    if (a) {
        fl_names names = data_members(a);
        ok = check_distinct(&names, err);
        for (size_t i = 0; i < names.count; i++)
            FL_ARENA_PUSH(arena, *out, fl_arena_format(arena, "%s/%s", path, names.items[i]));
        free(names.items);
        file = release(a);
    }
    fl_input_close(file);
    return ok || fl_context(err, "%s", path);
}

static void refuse_several(const archive *a, const fl_names *names, fl_error *err)
{
    enum { SHOWN = 5 };
    fl_buf list = {0};
    for (size_t i = 0; i < FL_MIN(names->count, SHOWN); i++)
        fl_buf_printf(&list, "%s`%s`", i ? ", " : "", names->items[i]);
    fl_error_set(err, FL_BAD_INPUT, "the archive holds %s files: %s%s",
                 fl_grouped(names->count).text, fl_buf_cstr(&list),
                 names->count > SHOWN ? " and more" : "");
    fl_buf_free(&list);
    if (fl_path_is_file(fl_input_path(a->file)))
        fl_error_append(err, "name one, as in %s/%s", fl_input_path(a->file), names->items[0]);
    else
        fl_error_append(err, "name the archive itself, or pipe one file with `unzip -p`");
}

static bool find_member(const archive *a, const char *name, size_t *index, fl_error *err)
{
    if (name && (*index = fl_zip_find(a->zip, name)) != FL_NONE)
        return !fl_str_ends(fl_cstr(name), FL_STR("/")) ||
               fl_fail(err, FL_BAD_INPUT, "`%s` is a folder; name a file in it", name);
    fl_names names = data_members(a);
    bool ok = !name && names.count == 1;
    if (ok) {
        *index = fl_zip_find(a->zip, names.items[0]);
    } else if (name) {
        fl_suggestion suggestion = {.typed = fl_cstr(name)};
        for (size_t i = 0; i < names.count; i++)
            fl_suggest_offer(&suggestion, fl_cstr(names.items[i]));
        fl_suggest_error(&suggestion, FL_BAD_INPUT, "member", err);
    } else if (names.count == 0) {
        fl_error_set(err, FL_BAD_INPUT, "the archive holds no data file");
    } else if (check_distinct(&names, err)) {
        refuse_several(a, &names, err);
    }
    free(names.items);
    return ok && (*index != FL_NONE || fl_fail(err, FL_BAD_INPUT, "a member's name is damaged"));
}

bool fl_archived_open(fl_input **file, const char *name, fl_archived **out, fl_error *err)
{
    archive *a;
    *out = NULL;
    if (!acquire(file, &a, err))
        return false;
    if (!a && name) {
        fl_input_close(*file);
        *file = NULL;
        return fl_fail(err, FL_BAD_INPUT, "this is a workbook; choose a sheet with --sheet");
    }
    if (!a)
        return true;
    size_t index;
    pthread_mutex_lock(&a->lock);
    fl_zip_stream *stream = find_member(a, name, &index, err)
                                ? fl_zip_stream_open(a->zip, index, UINT64_MAX, err)
                                : NULL;
    pthread_mutex_unlock(&a->lock);
    if (!stream) {
        fl_input_close(release(a));
        return false;
    }
    *out = FL_NEW(fl_archived);
    **out = (fl_archived){a, fl_zip_at(a->zip, index), stream};
    return true;
}

const fl_zip_member *fl_archived_entry(const fl_archived *member)
{
    return member->entry;
}

uint64_t fl_archive_size(const fl_archived *member)
{
    return member->archive->size;
}

bool fl_archived_read(fl_archived *member, void *bytes, size_t len, size_t *got, fl_error *err)
{
    *got = 0;
    pthread_mutex_lock(&member->archive->lock);
    bool ok = !member->stream || fl_zip_stream_read(member->stream, bytes, len, got, err);
    if (ok && *got < len) {
        fl_zip_stream_close(member->stream);
        member->stream = NULL;
    }
    pthread_mutex_unlock(&member->archive->lock);
    return ok;
}

void fl_archived_rest(fl_archived *member)
{
    pthread_mutex_lock(&member->archive->lock);
    fl_input_rest(member->archive->file);
    pthread_mutex_unlock(&member->archive->lock);
}

void fl_archived_close(fl_archived *member)
{
    if (!member)
        return;
    pthread_mutex_lock(&member->archive->lock);
    fl_zip_stream_close(member->stream);
    pthread_mutex_unlock(&member->archive->lock);
    fl_input_close(release(member->archive));
    free(member);
}
