#include "stage/source/source_config.h"

#include <stdlib.h>

#include "formats/tensors/token_files.h"
#include "io/remote/address.h"
#include "stage/source/opening.h"
#include "stage/source/task_lines.h"
#include "stage/source/token_source.h"
#include "stage/source/versions.h"
#include "stage/tokenizer.h"
#include "stream/rounds/shared_scan.h"

#define IN(member) FL_MEMBER(fl_source_config, member)

static const fl_option options[] = {
    {"input", IN(input), FL_OPTION_PATH, "PATH",
     "A file, a dataset folder, OWNER/NAME, a URL or -; the same as an operand",
     FL_REPEATS | FL_READS | FL_IS_OPERAND | FL_NAMES_SOURCE, "--data_path",
     FL_SHARED_FROM(FL_SOURCE, inputs)},
    {"source-version", IN(source_version), FL_OPTION_TEXT, "'URL VERSION'",
     "The commit or ETag that a remote source must have; recipes record it", .flags = FL_REPEATS},
    {"format", IN(format), FL_OPTION_TEXT, "FORMAT",
     .help = "csv, tsv, xlsx, jsonl, json, text, conll, conllu, parquet, arrow, bin or megatron"},
    {"split", IN(split), FL_OPTION_TEXT, "NAME", "Read just this split of the source",
     FL_SHARED_FROM(FL_SOURCE, split)},
    {"config", IN(config), FL_OPTION_TEXT, "NAME", .help = "Read this subset of the source"},
    {"encoding", IN(encoding), FL_OPTION_TEXT, "NAME", .help = "The text encoding, if not UTF-8"},
    {"delimiter", IN(delimiter), FL_OPTION_TEXT, "CHAR",
     .help = "What separates cells; by default , ; or tab is detected"},
    {"no-header", IN(no_header), .help = "The first line is data; columns are c0, c1, ..."},
    {"header-line", IN(header_line), FL_OPTION_COUNT, "N",
     .help = "The line that names the columns; those above it are passed over"},
    {"no-infer", IN(no_infer), .help = "Every cell is text"},
    {"no-quotes", IN(no_quotes), .help = "Quotes in cells are data"},
    {"null", IN(null), FL_OPTION_TEXT, "A,B", .help = "These cells are null", .flags = FL_REPEATS},
    {"decimal", IN(decimal), FL_OPTION_TEXT, "CHAR",
     .help = "The decimal mark in cells, if not a point"},
    {"thousands", IN(thousands), FL_OPTION_TEXT, "CHAR",
     .help = "The mark between groups of three digits"},
    {"type", IN(type), FL_OPTION_TEXT, "FIELD=TYPE", "A column's type: int, float, bool or text",
     .flags = FL_REPEATS},
    {"skip-rows", IN(skip_rows), FL_OPTION_COUNT, "N", .help = "Pass over N rows below the header"},
    {"trim", IN(trim), .help = "Take the spaces off the ends of cells and column names"},
    {"sheet", IN(sheet), FL_OPTION_TEXT, "NAME",
     .help = "The sheet of a workbook; by default the first"},
    {"json-key", IN(json_key), FL_OPTION_TEXT, "KEY",
     .help = "The list of rows inside a JSON object"},
    {"orient", IN(orient), FL_OPTION_CHOICE, "records|columns|index|values",
     .help = "How JSON holds a table, in pandas' words, where its shape leaves doubt"},
    {"doc-field", IN(doc_field), FL_OPTION_TEXT, "NAME",
     .help = "Add each CoNLL sentence's document number"},
    {"hash-lines", IN(hash_lines), FL_OPTION_CHOICE, "comments|tokens",
     .help = "What lines that start with # are, at the top of a CoNLL sentence"},
    {"sample-by", IN(sample_by), FL_OPTION_CHOICE, "line|paragraph|document",
     .help = "What a row of a text file is"},
    {"keep-linebreaks", IN(keep_linebreaks), .help = "A line of a text file keeps its end"},
    {"skip-bad-rows", IN(skip_bad_rows),
     .help = "Count and list rows that cannot be read or rendered, and go on",
     FL_SHARED_FROM(FL_SOURCE, skip_bad_rows)},
};

/* A dataset, and the number that stands for it in its streams' keys. */
typedef struct {
    fl_dataset *dataset;
    uint64_t number;
    bool has_ids, has_index; /* it is of token files; and those are Megatron's */
} numbered_dataset;

typedef struct {
    const fl_source_config *config;
    const fl_task *task;
    fl_binding *binding;
} opening;

static const fl_task *task_of(fl_binding *binding)
{
    const char *name = FL_SHARED(binding, task), *phase = FL_SHARED(binding, task_phase);
    return FL_SHARED(binding, is_task) ? fl_task_named(name, phase) : NULL;
}

/* The key of how the files are read. */
static fl_key reading_key(const opening *open)
{
    const fl_option *const others[] = {FL_OPT(source, input), FL_OPT(source, source_version),
                                       FL_OPT(source, split), NULL};
    fl_key key = fl_bind_typed_key(open->binding, others);
    return open->task ? fl_key_add_text(fl_key_add_text(key, open->task->task), open->task->phase)
                      : key;
}

/* A remote dataset may be opened by two addresses in a plan and by one in its shards, so it is
 * numbered by what it holds. */
static uint64_t number_of(const opening *open)
{
    fl_key key = reading_key(open);
    return fl_key_add_versions(open->config, &key) ? key.low | (uint64_t)1 << 63
                                                   : fl_cache_next_number(open->binding->cache);
}

static void *make_dataset(void *context, fl_error *err)
{
    const opening *open = context;
    fl_dataset *dataset = fl_open_source(open->config, open->task, open->binding->job, err);
    if (!dataset)
        return NULL;
    numbered_dataset *made = FL_NEW(numbered_dataset);
    *made = (numbered_dataset){dataset, .number = number_of(open)};
    made->has_ids = fl_has_token_files(dataset, open->config->format, &made->has_index);
    return made;
}

static void close_dataset(void *numbered)
{
    fl_dataset_close(((numbered_dataset *)numbered)->dataset);
    free(numbered);
}

/* It is opened once, whichever split is chosen and whatever becomes of its files. */
static const numbered_dataset *find_dataset(const fl_source_config *config, fl_binding *binding,
                                            fl_error *err)
{
    static const fl_result_type type = {"dataset", FL_KEEP_ALL, close_dataset,
                                        .is_made_once = true};
    opening open = {config, task_of(binding), binding};
    fl_key key = reading_key(&open);
    for (size_t i = 0; i < config->input.count; i++) {
        const char *typed = fl_versioned_path(config, i, binding->arena);
        /* Two spellings of a path become one in a saved recipe, so they must be one here. */
        char *path = strcmp(typed, "-") == 0 ? fl_strdup(typed) : fl_path_absolute(typed);
        key = fl_key_add_text(key, path);
        free(path);
    }
    const numbered_dataset *found = fl_bind_result(binding, &type, key, make_dataset, &open, err);
    if (found && !fl_check_versions(config, err))
        return NULL;
    if (!found || !found->has_ids || found->has_index || !fl_bind_ahead(binding)->tokenizer)
        return found;
    /* Only now is it known that the tokenizer has a say in how the files are read. */
    const fl_tokenizer *tokenizer = fl_bind_tokenizer_ahead(binding, err);
    if (!tokenizer)
        return NULL;
    fl_source_config told = fl_config_for_ids(config, tokenizer, binding->arena);
    open.config = &told;
    key = fl_key_add_text(fl_key_add_text(key, told.type.items->value), told.delimiter);
    return fl_bind_result(binding, &type, key, make_dataset, &open, err);
}

static fl_dataset *open_dataset(const void *own, fl_binding *binding, size_t *chosen, fl_error *err)
{
    const fl_source_config *config = own;
    const numbered_dataset *found = find_dataset(config, binding, err);
    return found && fl_dataset_find_split(found->dataset, config->split, chosen, err)
               ? found->dataset
               : NULL;
}

static void *give_source(void *source, fl_error *err)
{
    (void)err;
    return source;
}

static bool save_source(void *source, fl_buf *out)
{
    return fl_source_save(source, out);
}

static void *load_source(void *source, fl_loader *from, fl_error *err)
{
    return fl_source_load(source, from, err) ? source : NULL;
}

static bool add_text(fl_binding *binding, fl_error *err)
{
    if (!fl_bind_ahead(binding)->tokenizer) {
        fl_job_warn(binding->job, "the source holds token ids; --tokenizer adds their text");
        return true;
    }
    const fl_tokenizer *tokenizer = fl_bind_tokenizer_ahead(binding, err);
    return tokenizer && fl_bind_token_text(binding, tokenizer, err);
}

static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    /* The source is in the cache so that a plan saves its index and its types. */
    static const fl_result_type type = {"source",    FL_KEEP_ALL, NULL,
                                        save_source, load_source, .is_made_once = true};
    const numbered_dataset *found = find_dataset(config, binding, err);
    fl_source *source =
        found ? fl_dataset_source(found->dataset, binding->split, binding->job, err) : NULL;
    if (!source)
        return false;
    fl_key key = {found->number, binding->split};
    const fl_task *task = task_of(binding);
    return fl_bind_result(binding, &type, key, give_source, source, err) &&
           fl_share_scan(binding->cache, source, key, binding->job, err) &&
           (binding->is_provisional || fl_source_decide_types(source, binding->job, err)) &&
           fl_bind_stream(binding, fl_stream_of_source(binding->cache, source, key, err)) &&
           (!found->has_ids || add_text(binding, err)) &&
           (!task || fl_bind_task_lines(binding, task, err));
}

/* These say how the data is read: a folder's cards, and the indexes of token files. */
static bool list_files(const void *own, fl_binding *binding, fl_arena *arena, fl_names *out,
                       fl_error *err)
{
    (void)err;
    static const char *const cards[] = {"README.md", ".huggingface.yaml", "dataset_infos.json",
                                        "info.json"};
    const fl_source_config *config = own;
    for (size_t i = 0;
         config->input.count == 1 && !fl_is_url(config->input.items->value) && i < FL_COUNT(cards);
         i++) {
        const char *path = fl_path_in(arena, config->input.items->value, cards[i]);
        if (fl_path_is_file(path))
            FL_ARENA_PUSH(arena, *out, path);
    }
    fl_error told_later;
    const numbered_dataset *found =
        config->input.count ? find_dataset(config, binding, &told_later) : NULL;
    for (size_t i = 0; found && found->has_index && fl_dataset_file(found->dataset, i); i++) {
        char *index = fl_index_path(fl_dataset_file(found->dataset, i));
        FL_ARENA_PUSH(arena, *out, fl_arena_str(arena, fl_cstr(index)).ptr);
        free(index);
    }
    return true;
}

static bool pin(const void *own, fl_binding *binding, fl_recipe **recipe, fl_error *err)
{
    const fl_source_config *config = own;
    bool is_remote = false;
    for (size_t i = 0; i < config->input.count; i++)
        is_remote |= fl_is_url(config->input.items[i].value);
    return (!is_remote || find_dataset(config, binding, err)) &&
           fl_record_versions(config, FL_OPT(source, source_version), recipe, err);
}

const fl_stage_type fl_source_stage = {
    .options = {"source", "Source", FL_OPTIONS(options, fl_source_config)},
    .phase = FL_SOURCE,
    .bind = bind,
    .pin = pin,
    .list_files = list_files,
    .open = open_dataset,
};
