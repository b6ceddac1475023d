#include "stream/cache.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/tables/intern.h"
#include "batch/tasks.h"
#include "io/file.h"
#include "stage/model/task.h"
#include "stage/source/source.h"

typedef struct {
    const fl_cache_type *type;
    fl_buf key;
    void *thing;
} entry;

struct fl_workspace {
    pthread_mutex_t lock, opening;
    FL_VEC(entry) entries; /* the most recently used last */
    fl_intern dataset_keys;
    FL_VEC(fl_dataset *) datasets;
    fl_groundwork *groundwork;
};

fl_workspace *fl_workspace_new(void)
{
    fl_workspace *workspace = FL_NEW(fl_workspace);
    pthread_mutex_init(&workspace->lock, NULL);
    pthread_mutex_init(&workspace->opening, NULL);
    return workspace;
}

fl_groundwork *fl_workspace_groundwork(const fl_workspace *workspace)
{
    return workspace->groundwork;
}

void fl_workspace_set_groundwork(fl_workspace *workspace, fl_groundwork *groundwork)
{
    workspace->groundwork = groundwork;
}

static void drop(entry *old)
{
    old->type->unref(old->thing);
    fl_buf_free(&old->key);
}

void fl_workspace_free(fl_workspace *workspace)
{
    fl_groundwork_free(workspace->groundwork);
    for (size_t i = 0; i < workspace->entries.count; i++)
        drop(&workspace->entries.items[i]);
    for (size_t i = 0; i < workspace->datasets.count; i++)
        fl_dataset_close(workspace->datasets.items[i]);
    fl_intern_free(&workspace->dataset_keys);
    free(workspace->entries.items);
    free(workspace->datasets.items);
    free(workspace);
}

/* For any other format, a warning says that --type has no effect. */
static bool may_have_cells(const fl_dataset *dataset, const char *format)
{
    fl_error ignored;
    const fl_reader_type *type = format ? fl_reader_named(format, &ignored)
                                        : fl_reader_for_path(fl_dataset_file(dataset, 0));
    return !type || fl_str_word_index(FL_TABLE_FORMATS, fl_cstr(type->name)) != FL_NONE;
}

/* It is enough that one split has the column. */
static bool check_typed_column(fl_dataset *dataset, fl_str name, fl_job *job, fl_error *err)
{
    fl_suggestion suggestion = {.typed = name};
    for (size_t split = 0; split < fl_dataset_split_count(dataset); split++) {
        fl_source *source = fl_dataset_source(dataset, split, job, err);
        if (!source)
            return false;
        const fl_schema *schema = fl_source_schema(source);
        for (size_t i = 0; i < schema->field_count; i++) {
            fl_str field = schema->fields[i].name;
            if (fl_str_eq(field, name) || fl_str_eq(field, fl_str_trim(name)))
                return true;
            if (split == 0)
                fl_suggest_offer(&suggestion, field);
        }
    }
    if (suggestion.offered == 0)
        return true;
    fl_suggest_error(&suggestion, FL_BAD_INPUT, "column", err);
    return fl_context(err, "--type");
}

static fl_dataset *open_dataset(const fl_recipe *recipe, fl_job *job, fl_error *err)
{
    FL_VEC(const char *) paths = {0};
    fl_arena arena = {0};
    const fl_section *source = fl_recipe_section(recipe, "source");
    for (size_t i = 0; source && i < source->count; i++)
        if (strcmp(source->settings[i].option->name, FL_OPERAND) == 0)
            FL_PUSH(paths, source->settings[i].value);
    fl_dataset_options options = {paths.items, paths.count, fl_recipe_get(recipe, "config"),
                                  fl_recipe_read_options(recipe, &arena)};
    const fl_task *task = fl_recipe_task(recipe);
    char *task_file = task && paths.count ? fl_path_join(paths.items[0], task->file) : NULL;
    if (task_file) {
        paths.items[0] = task_file;
        options.path_count = 1;
        options.read.format = "text";
    }
    fl_dataset *dataset = paths.count ? fl_dataset_open(&options, job, err) : NULL;
    for (size_t i = 0; dataset && i < options.read.cells.types.count; i++) {
        if (may_have_cells(dataset, options.read.format) &&
            !check_typed_column(dataset, fl_cell_type_at(&options.read.cells, i).field, job, err)) {
            fl_dataset_close(dataset);
            dataset = NULL;
        }
    }
    if (paths.count == 0)
        fl_error_set(err, FL_BAD_USAGE,
                     "name a source: a file, a dataset folder, or - for standard input");
    free(paths.items);
    free(task_file);
    fl_arena_free(&arena);
    return dataset;
}

fl_dataset *fl_workspace_dataset(fl_workspace *workspace, const fl_recipe *recipe, fl_job *job,
                                 fl_error *err)
{
    fl_buf key = {0};
    const fl_section *source = fl_recipe_section(recipe, "source");
    for (size_t i = 0; source && i < source->count; i++)
        if (strcmp(source->settings[i].option->name, "split") != 0)
            fl_buf_printf(&key, "%s=%s%c", source->settings[i].option->name,
                          source->settings[i].value, '\0');
    if (fl_recipe_task(recipe))
        fl_buf_printf(&key, "%s %s", fl_recipe_task(recipe)->task, fl_recipe_task(recipe)->phase);
    pthread_mutex_lock(&workspace->opening);
    size_t known = fl_intern_find(&workspace->dataset_keys, fl_buf_view(&key));
    fl_dataset *dataset =
        known != FL_NONE ? workspace->datasets.items[known] : open_dataset(recipe, job, err);
    if (dataset && known == FL_NONE) {
        fl_intern_add(&workspace->dataset_keys, fl_buf_view(&key));
        FL_PUSH(workspace->datasets, dataset);
    }
    pthread_mutex_unlock(&workspace->opening);
    fl_buf_free(&key);
    return dataset;
}

static entry take_out(fl_workspace *workspace, size_t at)
{
    entry *place = &workspace->entries.items[at], taken = *place;
    memmove(place, place + 1, (--workspace->entries.count - at) * sizeof *place);
    return taken;
}

void *fl_workspace_find(fl_workspace *workspace, const fl_cache_type *type, fl_str key)
{
    void *thing = NULL;
    pthread_mutex_lock(&workspace->lock);
    for (size_t i = workspace->entries.count; !thing && i-- > 0;) {
        if (workspace->entries.items[i].type == type &&
            fl_str_eq(fl_buf_view(&workspace->entries.items[i].key), key)) {
            entry found = take_out(workspace, i);
            FL_PUSH(workspace->entries, found);
            type->ref(thing = found.thing);
        }
    }
    pthread_mutex_unlock(&workspace->lock);
    return thing;
}

void fl_workspace_store(fl_workspace *workspace, const fl_cache_type *type, fl_str key, void *thing)
{
    entry new = {.type = type, .thing = thing}, oldest = {0};
    fl_buf_str(&new.key, key);
    type->ref(thing);
    pthread_mutex_lock(&workspace->lock);
    FL_PUSH(workspace->entries, new);
    for (size_t i = workspace->entries.count, kept = 0; !oldest.type && i-- > 0;)
        if (workspace->entries.items[i].type == type && ++kept > type->keep)
            oldest = take_out(workspace, i);
    pthread_mutex_unlock(&workspace->lock);
    if (oldest.type)
        drop(&oldest);
}
