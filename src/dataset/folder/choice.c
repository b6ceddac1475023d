#include "dataset/folder/choice.h"

#include <stdlib.h>

#include "dataset/folder/listing.h"
#include "dataset/folder/split_names.h"
#include "io/archive.h"

static void add_name(fl_folder *folder, fl_names *list, const char *name)
{
    FL_ARENA_PUSH(&folder->arena, *list, name);
}

static void add_passed_over(fl_folder *folder, const fl_names *files)
{
    for (size_t i = 0; i < files->count; i++)
        add_name(folder, &folder->passed_over, files->items[i]);
}

void fl_pass_over(fl_folder *folder, const fl_names *files, const char *reason, fl_job *job)
{
    add_passed_over(folder, files);
    if (files->count > 0)
        fl_job_warn(job, "%s%sleft out %s: %s", folder->root ? folder->root : "",
                    folder->root ? ": " : "", fl_names_in_brief(files, &folder->arena), reason);
}

static bool is_zip(const char *path)
{
    return fl_str_is_nocase(fl_path_packing(path), "zip");
}

bool fl_zip_members(fl_folder *folder, const char *path, fl_names *out, fl_error *err)
{
    if (!is_zip(path))
        return true;
    const char *whole = folder->root ? fl_path_in(&folder->arena, folder->root, path) : path;
    fl_names members = {0};
    if (!fl_archive_list(whole, &folder->arena, &members, err))
        return false;
    for (size_t i = 0; i < members.count; i++)
        if (fl_names_data(members.items[i]) && !is_zip(members.items[i]))
            FL_ARENA_PUSH(&folder->arena, *out, members.items[i] + strlen(whole) - strlen(path));
    return true;
}

/* A zip of pictures is no data file. One that is damaged is, so that reading it says so. */
static bool holds_data(fl_folder *folder, const char *path)
{
    fl_names members = {0};
    fl_error ignored;
    return fl_names_data(path) &&
           (fl_reader_for_path(path) || !is_zip(path) ||
            !fl_zip_members(folder, path, &members, &ignored) || members.count > 0);
}

/* `.json` and `.jsonl` are one format. */
static bool same_format(const fl_reader_type *a, const fl_reader_type *b)
{
    return a == b || (a && b && fl_reads_json(a) && fl_reads_json(b));
}

/* The format that --format names, if some of the files have it; else NULL. */
static const fl_reader_type *format_asked_for(const fl_folder *folder, const fl_names *files)
{
    fl_error ignored; /* opening a file reports it */
    const fl_reader_type *wanted =
        folder->read.format ? fl_reader_named(folder->read.format, &ignored) : NULL;
    for (size_t i = 0; wanted && i < files->count; i++)
        if (same_format(fl_reader_for_path(files->items[i]), wanted))
            return wanted;
    return NULL;
}

static void pass_over_unmatched(fl_folder *folder, const fl_names *files, fl_split_rule rule,
                                fl_job *job)
{
    static const char *const reasons[] = {
        [FL_BY_SHARD_NAME] = "only files named data/SPLIT-00000-of-00001 make the splits here",
        [FL_BY_FOLDER_NAME] =
            "in no folder named for a split (train, validation, test, in lower case)",
        [FL_BY_FILE_NAME] = "not named for a split (train, validation, test, in lower case)",
        [FL_ALL_TRAIN] = NULL};
    fl_intern matched = {0};
    for (size_t i = 0; i < folder->splits.count; i++)
        for (size_t k = 0; k < folder->splits.items[i].files.count; k++)
            fl_intern_add(&matched, fl_cstr(folder->splits.items[i].files.items[k]));
    fl_names others = {0};
    for (size_t i = 0; i < files->count; i++)
        if (fl_intern_find(&matched, fl_cstr(files->items[i])) == FL_NONE)
            FL_ARENA_PUSH(&folder->arena, others, files->items[i]);
    fl_pass_over(folder, &others, reasons[rule], job);
    fl_intern_free(&matched);
}

static bool is_in_split_folder(fl_folder *folder, const char *path, size_t from)
{
    return fl_split_by_names(&(fl_names){.items = &path, .count = 1}, from, &folder->arena,
                             &(fl_splits){0}) == FL_BY_FOLDER_NAME;
}

/* `datasets` reads a side file that has the data's format, where the rule takes every name. */
static void pass_over_side_files(fl_folder *folder, const fl_names *side, const fl_names *data,
                                 size_t from, fl_split_rule rule, fl_job *job)
{
    fl_names doubtful = {0};
    for (size_t i = 0; i < side->count; i++) {
        const fl_reader_type *format = fl_reader_for_path(side->items[i]);
        bool could_be_data = false,
             is_taken = rule == FL_ALL_TRAIN || (rule == FL_BY_FOLDER_NAME &&
                                                 is_in_split_folder(folder, side->items[i], from));
        for (size_t k = 0; is_taken && !could_be_data && k < data->count; k++)
            could_be_data =
                !format->stores_types && same_format(format, fl_reader_for_path(data->items[k]));
        add_name(folder, could_be_data ? &doubtful : &folder->passed_over, side->items[i]);
    }
    fl_pass_over(folder, &doubtful, "such a name usually stands beside the data", job);
}

void fl_choose_by_names(fl_folder *folder, const fl_names *listed, size_t from, fl_job *job)
{
    const fl_reader_type *wanted = format_asked_for(folder, listed);
    fl_names data = {0}, side = {0}, unknown = {0}, unwanted = {0};
    for (size_t i = 0; i < listed->count; i++) {
        const char *path = listed->items[i];
        const fl_reader_type *format = fl_reader_for_path(path);
        fl_names *kind = !holds_data(folder, path)                          ? &unknown
                         : fl_names_side_file(path)                         ? &side
                         : wanted && format && !same_format(format, wanted) ? &unwanted
                                                                            : &data;
        add_name(folder, kind, path);
    }
    /* Speech corpora keep their rows in `train/manifest.json`. */
    if (data.count == 0 && side.count > 0 && is_in_split_folder(folder, side.items[0], from)) {
        data = side;
        side = (fl_names){0};
    }
    fl_split_rule rule = fl_split_by_names(&data, from, &folder->arena, &folder->splits);
    pass_over_unmatched(folder, &data, rule, job);
    pass_over_side_files(folder, &side, &data, from, rule, job);
    fl_pass_over(folder, &unknown, FL_UNKNOWN_FORMAT, job);
    add_passed_over(folder, &unwanted);
}

typedef struct {
    const char *file; /* one that has the extension */
    size_t count;
} vote;

/* Ties go as in `datasets`, which takes a workbook or a `metadata` file only for want of others. */
static bool beats(vote a, vote b)
{
    static const char order[] = "parquet arrow jsonl json csv txt tsv ndjson conllu conll";
    fl_str first = fl_path_format(a.file), second = fl_path_format(b.file);
    if (fl_str_is_nocase(first, "xlsx") != fl_str_is_nocase(second, "xlsx"))
        return fl_str_is_nocase(second, "xlsx");
    if (fl_names_metadata(a.file) != fl_names_metadata(b.file))
        return fl_names_metadata(b.file);
    return a.count != b.count ? a.count > b.count
                              : fl_str_word_index(order, first) < fl_str_word_index(order, second);
}

/* A file with the commonest extension, or NULL if no name tells a format. A zip counts once. */
static const char *commonest(fl_folder *folder, const fl_names *files)
{
    FL_VEC(vote) votes = {0};
    for (size_t i = 0; i < files->count; i++) {
        const char *file = files->items[i];
        fl_names members = {0};
        fl_error ignored; /* listing it again reports it */
        if (fl_zip_members(folder, file, &members, &ignored) && members.count > 0)
            file = commonest(folder, &members);
        if (!file || !fl_reader_for_path(file))
            continue;
        size_t at = 0;
        while (at < votes.count &&
               (!fl_str_eq(fl_path_format(votes.items[at].file), fl_path_format(file)) ||
                fl_names_metadata(votes.items[at].file) != fl_names_metadata(file)))
            at++;
        if (at == votes.count)
            FL_PUSH(votes, (vote){file, 0});
        votes.items[at].count++;
    }
    vote best = {0};
    for (size_t i = 0; i < votes.count; i++)
        best = !best.file || beats(votes.items[i], best) ? votes.items[i] : best;
    free(votes.items);
    return best.file;
}

/* `datasets` joins all the members of a zip, so a `test.csv` in it can end up in train. */
static void warn_of_members(fl_folder *folder, const char *zip, const fl_names *members,
                            const char *split, fl_job *job)
{
    fl_splits inside = {0};
    fl_split_by_names(members, strlen(zip) + 1, &folder->arena, &inside);
    if (inside.count > 1)
        fl_job_warn(job,
                    "%s holds files named for %s and %s, and all of them join `%s`; open that zip "
                    "alone to keep them apart",
                    folder->root ? fl_path_in(&folder->arena, folder->root, zip) : zip,
                    inside.items[0].name, inside.items[1].name, split);
}

/* A file that is only packed, as `part2.gz` is, is read by its content or refused. An archive of
 * another kind beside files that can be read may hold anything, such as pictures. */
static bool has_format(const char *path, const fl_reader_type *format)
{
    const fl_reader_type *own = fl_reader_for_path(path);
    return own ? same_format(own, format)
               : !format || fl_str_word_index("tar tgz 7z rar", fl_path_packing(path)) == FL_NONE;
}

/* Files that a card lists are read in the split's format, where a name may hide that format. */
static bool may_pass_for(const char *path, const fl_reader_type *format)
{
    const fl_reader_type *own = fl_reader_for_path(path);
    if (!own || !format || format->stores_types || strcmp(format->name, "xlsx") == 0)
        return false;
    return strcmp(own->name, "text") == 0 ||
           (fl_str_word_index("csv tsv", fl_cstr(own->name)) != FL_NONE &&
            fl_str_word_index("csv tsv text", fl_cstr(format->name)) != FL_NONE);
}

/* Files that the user names are all read, each in its own format and as often as it is named. */
static bool keep_format(fl_folder *folder, fl_split_files *split, const fl_reader_type *format,
                        fl_job *job, fl_error *err)
{
    fl_names kept = {0}, others = {0};
    fl_intern seen = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < split->files.count; i++) {
        const char *path = split->files.items[i];
        if (folder->root && !fl_intern_is_new(&seen, fl_cstr(path)))
            continue;
        fl_names members = {0};
        ok = fl_zip_members(folder, path, &members, err);
        warn_of_members(folder, path, &members, split->name, job);
        for (size_t k = 0; k < members.count; k++) {
            bool is_kept = has_format(members.items[k], format) &&
                           (members.count == 1 || !fl_names_side_file(members.items[k]));
            add_name(folder, is_kept ? &kept : &others, members.items[k]);
        }
        bool is_kept = !folder->root || has_format(path, format);
        if (!is_kept && folder->has_patterns && may_pass_for(path, format)) {
            is_kept = true;
            folder->read.format = folder->read.format ? folder->read.format : format->name;
        }
        if (members.count == 0)
            add_name(folder, is_kept ? &kept : &others, path);
    }
    fl_intern_free(&seen);
    split->files = kept;
    fl_pass_over(folder, &others,
                 fl_arena_format(&folder->arena, "split `%s` is read from its %s files",
                                 split->name, format ? format->name : "other"),
                 job);
    return ok && (kept.count > 0 || fl_fail(err, FL_BAD_INPUT, "%s: none of them holds rows",
                                            fl_names_in_brief(&others, &folder->arena)));
}

static void warn_of_shared_files(fl_folder *folder, fl_job *job)
{
    fl_intern seen = {0}, repeated = {0};
    fl_names shared = {0};
    for (size_t i = 0; folder->splits.count > 1 && i < folder->splits.count; i++) {
        const fl_names *files = &folder->splits.items[i].files;
        for (size_t k = 0; k < files->count; k++)
            if (!fl_intern_is_new(&seen, fl_cstr(files->items[k])) &&
                fl_intern_is_new(&repeated, fl_cstr(files->items[k])))
                FL_ARENA_PUSH(&folder->arena, shared, files->items[k]);
    }
    if (shared.count > 0)
        fl_job_warn(job, "%s: the rows of %s are in more than one split", folder->root,
                    fl_names_in_brief(&shared, &folder->arena));
    fl_intern_free(&seen);
    fl_intern_free(&repeated);
}

/* The path without its extensions; for a member of a zip, as if it were unpacked beside that. */
static void bare_path(const char *path, fl_buf *out)
{
    const char *zip = strcasestr(path, ".zip/");
    const char *slash = zip ? memrchr(path, '/', (size_t)(zip - path)) : NULL;
    const char *rest = zip ? zip + strlen(".zip/") : path;
    fl_str format = fl_path_format(rest);
    out->len = 0;
    fl_buf_printf(out, "%.*s%.*s", slash ? (int)(slash + 1 - path) : 0, path,
                  format.len ? (int)(format.ptr - rest) : (int)strlen(rest), rest);
}

/* A download often lies beside what was unpacked or converted from it. Zips may hold files of one
 * name that are no copies. */
static void warn_of_copies(fl_folder *folder, const fl_split_files *split, fl_job *job)
{
    fl_intern seen = {0};
    fl_names firsts = {0};
    fl_buf bare = {0};
    for (size_t i = 0; folder->root && i < split->files.count; i++) {
        const char *file = split->files.items[i];
        bare_path(file, &bare);
        size_t at = fl_intern_add(&seen, fl_buf_view(&bare));
        if (at >= firsts.count) {
            FL_PUSH(firsts, file);
        } else if (!strcasestr(file, ".zip/") || !strcasestr(firsts.items[at], ".zip/")) {
            fl_job_warn(job,
                        "%s: split `%s` reads both `%s` and `%s`; if one is a copy, move it away "
                        "or name the files to read",
                        folder->root, split->name, firsts.items[at], file);
            break;
        }
    }
    fl_intern_free(&seen);
    free(firsts.items);
    fl_buf_free(&bare);
}

bool fl_choose_format(fl_folder *folder, const fl_reader_type **format, fl_job *job, fl_error *err)
{
    const char *first = NULL;
    *format = NULL;
    for (size_t i = 0; i < folder->splits.count; i++) {
        fl_split_files *split = &folder->splits.items[i];
        const char *file = commonest(folder, &split->files);
        const fl_reader_type *own = file ? fl_reader_for_path(file) : NULL;
        if (first && own && !same_format(own, *format))
            return fl_fail(err, FL_BAD_INPUT,
                           "%s: its splits have different formats (`%s`, `%s`); choose one with "
                           "--format, or name the files to read",
                           folder->root, first, file);
        if (!first && own) {
            first = file;
            *format = own;
        }
        if (!keep_format(folder, split, own, job, err))
            return false;
        warn_of_copies(folder, split, job);
    }
    warn_of_shared_files(folder, job);
    return true;
}
