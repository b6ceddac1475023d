#include "dataset/dataset.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/suggest.h"
#include "dataset/folder/card.h"
#include "dataset/folder/listing.h"
#include "io/archive.h"
#include "io/remote/remote.h"
#include "io/stamp.h"

typedef struct {
    fl_source *source; /* NULL until it is opened */
    bool agrees;       /* with the other splits */
} open_split;

struct fl_dataset {
    fl_folder folder;
    fl_names files;          /* on disk, so a zip stands for its members */
    fl_stamp *stamps;        /* by file */
    pthread_mutex_t opening; /* recursive, since one split may open the others */
    open_split *splits;
    const fl_names *_Atomic passed_over;
};

static bool find_files(fl_dataset *dataset, const fl_dataset_options *options, fl_job *job,
                       fl_error *err)
{
    const char *first = options->paths[0];
    if (!fl_remote_open(options->paths, options->path_count, job, err) ||
        !(options->path_count == 1 && fl_path_is_folder(first)
              ? fl_folder_read(first, options->config, job, &dataset->folder, err)
              : fl_folder_of_files(options->paths, options->path_count, job, &dataset->folder,
                                   err)))
        return false;
    return !options->config || dataset->folder.config || strcmp(options->config, "default") == 0 ||
           fl_fail(err, FL_BAD_INPUT, "%s: no subset `%s`; it has none, so leave out --config",
                   first, options->config);
}

static bool stamp_file(const char *path, fl_stamp *out, fl_error *err)
{
    *out = (fl_stamp){0};
    return strcmp(path, "-") == 0 || fl_path_stamp(path, out, err) || fl_context(err, "%s", path) ||
           fl_advise(err, "check the path");
}

static void add_file(fl_dataset *dataset, const char *path)
{
    fl_names *files = &dataset->files;
    char *archive = strcasestr(path, ".zip/") ? fl_archive_holding(path) : NULL;
    if (!archive)
        FL_ARENA_PUSH(&dataset->folder.arena, *files, path);
    else if (files->count == 0 || strcmp(files->items[files->count - 1], archive) != 0)
        FL_ARENA_PUSH(&dataset->folder.arena, *files,
                      fl_arena_str(&dataset->folder.arena, fl_cstr(archive)).ptr);
    free(archive);
}

static bool stamp_files(fl_dataset *dataset, fl_error *err)
{
    fl_folder *folder = &dataset->folder;
    for (size_t i = 0; i < folder->splits.count; i++)
        for (size_t k = 0; k < folder->splits.items[i].files.count; k++)
            add_file(dataset, folder->splits.items[i].files.items[k]);
    dataset->stamps = FL_ARENA_ARRAY(&folder->arena, fl_stamp, dataset->files.count);
    for (size_t i = 0; i < dataset->files.count; i++)
        if (!stamp_file(dataset->files.items[i], &dataset->stamps[i], err))
            return false;
    return true;
}

static fl_dataset *new_dataset(void)
{
    fl_dataset *dataset = FL_NEW(fl_dataset);
    pthread_mutexattr_t recursive;
    pthread_mutexattr_init(&recursive);
    pthread_mutexattr_settype(&recursive, PTHREAD_MUTEX_RECURSIVE);
    pthread_mutex_init(&dataset->opening, &recursive);
    pthread_mutexattr_destroy(&recursive);
    dataset->passed_over = &dataset->folder.passed_over;
    return dataset;
}

fl_dataset *fl_dataset_without_files(const char *split)
{
    fl_dataset *dataset = new_dataset();
    fl_arena *arena = &dataset->folder.arena;
    FL_ARENA_PUSH(arena, dataset->folder.splits,
                  (fl_split_files){.name = fl_arena_str(arena, fl_cstr(split)).ptr});
    dataset->splits = fl_arena_zero(arena, 1, sizeof *dataset->splits);
    return dataset;
}

fl_dataset *fl_dataset_open(const fl_dataset_options *options, fl_job *job, fl_error *err)
{
    fl_dataset *dataset = new_dataset();
    dataset->folder.read = fl_read_options_copy(&options->read, &dataset->folder.arena);
    if (!find_files(dataset, options, job, err) || !stamp_files(dataset, err)) {
        fl_dataset_close(dataset);
        return NULL;
    }
    dataset->splits = fl_arena_zero(&dataset->folder.arena, dataset->folder.splits.count,
                                    sizeof *dataset->splits);
    return dataset;
}

void fl_dataset_close(fl_dataset *dataset)
{
    for (size_t i = 0; dataset->splits && i < dataset->folder.splits.count; i++)
        fl_source_close(dataset->splits[i].source);
    fl_arena_free(&dataset->folder.arena);
    free(dataset);
}

size_t fl_dataset_split_count(const fl_dataset *dataset)
{
    return dataset->folder.splits.count;
}

const char *fl_dataset_split_name(const fl_dataset *dataset, size_t split)
{
    return dataset->folder.splits.items[split].name;
}

bool fl_dataset_find_split(const fl_dataset *dataset, const char *name, size_t *split,
                           fl_error *err)
{
    fl_suggestion suggestion = {.typed = fl_cstr(name ? name : "train")};
    for (*split = 0; *split < fl_dataset_split_count(dataset); ++*split) {
        if (fl_str_is(suggestion.typed, fl_dataset_split_name(dataset, *split)))
            return true;
        fl_suggest_offer(&suggestion, fl_cstr(fl_dataset_split_name(dataset, *split)));
    }
    *split = 0;
    return !name || fl_fail_unknown(&suggestion, FL_BAD_INPUT, "split", err);
}

static fl_source *open_source(fl_dataset *dataset, size_t split, fl_job *job, fl_error *err)
{
    const fl_split_files *own = &dataset->folder.splits.items[split];
    pthread_mutex_lock(&dataset->opening);
    if (!dataset->splits[split].source)
        dataset->splits[split].source = fl_source_open(
            own->files.items, own->files.count, &dataset->folder.read, &own->declared, job, err);
    fl_source *source = dataset->splits[split].source;
    pthread_mutex_unlock(&dataset->opening);
    return source;
}

static fl_source *open_peer(void *dataset, size_t split)
{
    fl_error ignored; /* whoever reads that split is told */
    return open_source(dataset, split, NULL, &ignored);
}

/* A card's features hold for every split. Those of a saved folder are a split's own. */
static bool may_disagree(const fl_splits *splits)
{
    const fl_schema *features = splits->items->declared.features;
    return splits->count > 1 && (!features || features != splits->items[1].declared.features);
}

fl_source *fl_dataset_source(fl_dataset *dataset, size_t split, fl_job *job, fl_error *err)
{
    const fl_splits *splits = &dataset->folder.splits;
    if (!fl_dataset_has_files(dataset)) {
        fl_error_set(err, FL_BAD_USAGE,
                     "a mixture has no files of its own; do this in one of its sources");
        return NULL;
    }
    pthread_mutex_lock(&dataset->opening);
    fl_source *source = open_source(dataset, split, job, err);
    if (source && !dataset->splits[split].agrees && may_disagree(splits)) {
        fl_source_agree(source, (fl_peers){splits->count, open_peer, dataset}, job);
        dataset->splits[split].agrees = true;
    }
    pthread_mutex_unlock(&dataset->opening);
    return source;
}

const char *fl_dataset_config_name(const fl_dataset *dataset, size_t index)
{
    return index < dataset->folder.configs.count ? dataset->folder.configs.items[index] : NULL;
}

const char *fl_dataset_config(const fl_dataset *dataset)
{
    return dataset->folder.config;
}

const fl_folder *fl_dataset_folder(const fl_dataset *dataset)
{
    return &dataset->folder;
}

bool fl_dataset_find_unlisted(fl_dataset *dataset, fl_job *job, fl_error *err)
{
    fl_folder *folder = &dataset->folder;
    if (!folder->has_listed_files || dataset->passed_over != &folder->passed_over)
        return true;
    fl_arena arena = {0};
    fl_names found = {0};
    bool ok = fl_card_unlisted(folder, &arena, &found, job, err);
    if (ok) {
        pthread_mutex_lock(&dataset->opening);
        fl_names *all = FL_ARENA_NEW(&folder->arena, fl_names);
        for (size_t i = 0; i < folder->passed_over.count; i++)
            FL_ARENA_PUSH(&folder->arena, *all, folder->passed_over.items[i]);
        for (size_t i = 0; i < found.count; i++)
            FL_ARENA_PUSH(&folder->arena, *all,
                          fl_arena_str(&folder->arena, fl_cstr(found.items[i])).ptr);
        fl_names_sort(all);
        dataset->passed_over = all;
        pthread_mutex_unlock(&dataset->opening);
    }
    fl_arena_free(&arena);
    return ok;
}

const fl_names *fl_dataset_passed_over(const fl_dataset *dataset)
{
    return dataset->passed_over;
}

void fl_dataset_compare_counts(fl_dataset *dataset, fl_job *job)
{
    pthread_mutex_lock(&dataset->opening);
    for (size_t i = 0; i < dataset->folder.splits.count; i++) {
        const fl_split_files *split = &dataset->folder.splits.items[i];
        uint64_t stated;
        if (!dataset->splits[i].source || !fl_parse_uint(fl_cstr(split->declared.rows), &stated))
            continue;
        fl_source_status status = fl_source_state(dataset->splits[i].source);
        if (status.indexed && status.rows != stated)
            fl_job_warn(job, "%s: split `%s` has %s row%s, but its card says %s",
                        dataset->folder.root, split->name, fl_grouped(status.rows).text,
                        fl_plural(status.rows), fl_grouped(stated).text);
    }
    pthread_mutex_unlock(&dataset->opening);
}

const char *fl_dataset_file(const fl_dataset *dataset, size_t index)
{
    return index < dataset->files.count ? dataset->files.items[index] : NULL;
}

uint64_t fl_dataset_unfetched(const fl_dataset *dataset)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < dataset->files.count; i++)
        bytes += fl_remote_unfetched(dataset->files.items[i]);
    return bytes;
}

bool fl_dataset_unchanged(fl_dataset *dataset, fl_error *err)
{
    for (size_t i = 0; i < dataset->files.count; i++) {
        fl_stamp now;
        if (!stamp_file(dataset->files.items[i], &now, err))
            return false;
        if (!fl_stamp_check(&dataset->stamps[i], &now, err) ||
            !fl_remote_check(dataset->files.items[i], err))
            return fl_context(err, "%s", dataset->files.items[i]);
    }
    return true;
}
