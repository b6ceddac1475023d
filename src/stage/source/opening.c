#include "stage/source/opening.h"

#include "base/suggest.h"
#include "io/remote/remote.h"
#include "stage/source/token_source.h"
#include "stage/source/versions.h"

static void add_nulls(fl_str list, fl_names *nulls, fl_arena *arena)
{
    for (fl_str word; fl_str_next(&list, ',', &word);) {
        /* `a, b` means `b`, but a cell may also start with that space. */
        FL_ARENA_PUSH(arena, *nulls, fl_arena_str(arena, word).ptr);
        if (fl_str_trim(word).len < word.len)
            FL_ARENA_PUSH(arena, *nulls, fl_arena_str(arena, fl_str_trim(word)).ptr);
    }
}

static fl_cell_options cell_options(const fl_source_config *config, fl_arena *arena)
{
    fl_cell_options cells = {
        .decimal = config->decimal,
        .thousands = config->thousands,
        .skip_rows = config->skip_rows,
        .trim = config->trim,
    };
    for (size_t i = 0; i < config->null.count; i++)
        add_nulls(fl_cstr(config->null.items[i].value), &cells.nulls, arena);
    for (size_t i = 0; i < config->type.count; i++)
        FL_ARENA_PUSH(arena, cells.types, config->type.items[i].value);
    return cells;
}

static fl_read_options read_options(const fl_source_config *config, fl_arena *arena)
{
    const char *sample_by = config->sample_by;
    fl_read_options options = {
        .format = config->format,
        .encoding = config->encoding,
        .delimiter = config->delimiter,
        .doc_field = config->doc_field,
        .json_key = config->json_key,
        .orient = config->orient,
        .hash_lines = config->hash_lines,
        .sample_by = fl_str_is(fl_cstr(sample_by), "paragraph")  ? FL_BY_PARAGRAPH
                     : fl_str_is(fl_cstr(sample_by), "document") ? FL_BY_DOCUMENT
                                                                 : FL_BY_LINE,
        .has_sample_by = sample_by,
        .keep_linebreaks = config->keep_linebreaks,
        .sheet = config->sheet,
        .cells = cell_options(config, arena),
        .no_header = config->no_header,
        .header_line = config->header_line,
        .no_infer = config->no_infer,
        .no_quotes = config->no_quotes,
        .skip_bad_rows = config->skip_bad_rows,
    };
    return fl_read_options_copy(&options, arena);
}

/* For any other format, a warning says that --type has no effect. */
static bool may_have_cells(const fl_dataset *dataset, const char *format)
{
    fl_error ignored;
    const fl_reader_type *type = format ? fl_reader_named(format, &ignored)
                                        : fl_reader_for_path(fl_dataset_file(dataset, 0));
    bool has_index;
    if (fl_has_token_files(dataset, format, &has_index))
        return false;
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

fl_dataset *fl_open_source(const fl_source_config *config, const fl_task *task, fl_job *job,
                           fl_error *err)
{
    if (config->input.count == 0) {
        fl_error_set(err, FL_BAD_USAGE,
                     "name a source: a file, a dataset folder, or - for standard input");
        return NULL;
    }
    fl_arena arena = {0};
    const char **paths = FL_ARENA_ARRAY(&arena, const char *, config->input.count);
    for (size_t i = 0; i < config->input.count; i++)
        paths[i] = fl_versioned_path(config, i, &arena);
    fl_dataset_options options = {paths, config->input.count, config->config,
                                  read_options(config, &arena)};
    bool ok = fl_remote_open(paths, options.path_count, job, err) && fl_check_versions(config, err);
    for (size_t i = 0; ok && i < options.path_count; i++) {
        ok = fl_open_token_pair(paths[i], config->format, job, err);
        paths[i] = fl_token_file_at(paths[i], &arena);
    }
    if (!ok) {
        fl_arena_free(&arena);
        return NULL;
    }
    fl_warn_of_versions(config, job);
    if (task) {
        if (options.path_count > 1)
            fl_job_warn(job, "a task reads one folder, so %s has no effect", paths[1]);
        paths[0] = fl_path_in(&arena, paths[0], task->file);
        options.path_count = 1;
        options.read.format = "text";
    }
    fl_dataset *dataset = fl_dataset_open(&options, job, err);
    for (size_t i = 0; dataset && i < options.read.cells.types.count; i++) {
        if (may_have_cells(dataset, options.read.format) &&
            !check_typed_column(dataset, fl_cell_type_at(&options.read.cells, i).field, job, err)) {
            fl_dataset_close(dataset);
            dataset = NULL;
        }
    }
    fl_arena_free(&arena);
    return dataset;
}
