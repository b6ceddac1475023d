#include "dataset/files.h"

#include <stdlib.h>

#include "dataset/agreement.h"
#include "formats/tensors/token_files.h"
#include "io/remote/remote.h"

/* Above this many files, idle ones are closed. */
#define ALWAYS_OPEN 16

static bool choose_format(fl_data_file *file, const fl_read_options *options, fl_error *err)
{
    char bytes[256];
    fl_str start = {bytes, 0};
    if (!fl_input_read(file->input, 0, bytes, sizeof bytes, &start.len, err) && start.len == 0)
        return false;
    if (fl_str_starts(start, FL_STR("version https://git-lfs")))
        return fl_fail(
            err, FL_BAD_INPUT,
            "this is a Git LFS pointer, not the data; fetch the data with `git lfs pull`");
    if (options->format)
        return (file->type = fl_reader_named(options->format, err)) != NULL;
    file->type = fl_names_token_file(file->path) && fl_holds_ids(start)
                     ? fl_token_reader_for(file->path)
                     : fl_reader_for_path(file->path);
    if (!file->type)
        file->type = fl_reader_for_content(start);
    if (!file->type && (options->delimiter || start.len == 0))
        file->type = fl_reader_named("csv", err);
    return file->type || fl_fail(err, FL_BAD_INPUT,
                                 "its name does not tell its format; add --format with csv, tsv, "
                                 "xlsx, jsonl, json, text, conll, conllu, parquet or arrow");
}

static bool names_fields(const fl_data_file *file)
{
    return fl_file_schema(file) && fl_file_schema(file)->field_count > 0;
}

/* A file is held against the first and the last before it that name their fields. */
static bool check_agreement(fl_files *files, fl_data_file *file, fl_error *err)
{
    if (!names_fields(file))
        return true;
    const fl_data_file *first = files->first_named, *last = files->last_named;
    files->first_named = first ? first : file;
    files->last_named = file;
    if (first && first->type->stores_types && file->type->stores_types)
        fl_file_follow(file, first, &files->arena);
    return !first ||
           (fl_files_agree(first, file, err) && (last == first || fl_files_agree(last, file, err)));
}

/* Files that are cast to the same features need not agree with each other. */
static bool check_file(fl_files *files, fl_data_file *file, fl_error *err)
{
    const fl_schema *schema = fl_file_schema(file), *features = files->declared.features;
    if (!features)
        return check_agreement(files, file, err);
    fl_field_finder finder = {.schema = features};
    size_t at = 0, count = schema ? schema->field_count : 0;
    while (at < count && fl_finder_field(&finder, schema->fields[at].name, at))
        at++;
    fl_finder_free(&finder);
    return at == count ||
           fl_fail(err, FL_BAD_INPUT, "%s: its field `%.*s` is not among the features", file->path,
                   FL_STR_ARG(schema->fields[at].name)) ||
           fl_blame_features(&files->declared, err);
}

static bool open_file(fl_files *files, fl_data_file *file, fl_error *err)
{
    if (!(file->input = fl_input_open(file->path, files->options->encoding, err)))
        return false;
    file->path = fl_input_path(file->input);
    if (!choose_format(file, files->options, err) ||
        !(file->reader = file->type->open(file->input, files->options, err)))
        return fl_context(err, "%s", file->path);
    if (!check_file(files, file, err))
        return false;
    pthread_mutex_lock(&files->lock);
    files->opened++;
    pthread_mutex_unlock(&files->lock);
    return true;
}

bool fl_files_open(fl_files *files, const char *const *paths, size_t count,
                   const fl_read_options *options, const fl_declared *declared, fl_error *err)
{
    *files = (fl_files){.items = fl_calloc(count, sizeof(fl_data_file)),
                        .count = count,
                        .options = options,
                        .declared = declared ? *declared : (fl_declared){0},
                        .extending = PTHREAD_MUTEX_INITIALIZER,
                        .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < count; i++)
        files->items[i].path = paths[i];
    fl_remote_chain(paths, count);
    return open_file(files, files->items, err);
}

void fl_files_close(fl_files *files)
{
    for (size_t i = 0; i < files->count; i++) {
        if (files->items[i].reader)
            files->items[i].type->close(files->items[i].reader);
        fl_input_close(files->items[i].input);
        fl_cast_free(files->items[i].conversion.cast);
    }
    fl_arena_free(&files->arena);
    free(files->items);
    free(files->chunks.items);
}

size_t fl_files_opened(fl_files *files)
{
    pthread_mutex_lock(&files->lock);
    size_t opened = files->opened;
    pthread_mutex_unlock(&files->lock);
    return opened;
}

void fl_files_hold(fl_files *files, size_t file)
{
    pthread_mutex_lock(&files->lock);
    files->items[file].users++;
    pthread_mutex_unlock(&files->lock);
}

void fl_files_release(fl_files *files, size_t file)
{
    pthread_mutex_lock(&files->lock);
    if (--files->items[file].users == 0 && files->count > ALWAYS_OPEN)
        fl_input_rest(files->items[file].input);
    pthread_mutex_unlock(&files->lock);
}

/* Adds a chunk, or moves on to the next file. */
static bool extend(fl_files *files, fl_error *err)
{
    size_t at = files->next_file;
    fl_data_file *file = &files->items[at];
    if (at == files->opened && !open_file(files, file, err))
        return false;
    const fl_file_chunk *last =
        files->chunks.count ? &files->chunks.items[files->chunks.count - 1] : NULL;
    const fl_chunk *previous = last && last->file == at ? &last->chunk : NULL;
    fl_file_chunk next = {.file = at, .first_row = files->rows};
    bool found = false;
    fl_files_hold(files, at);
    bool ok = file->type->next_chunk(file->reader, previous, &next.chunk, &found, err);
    double fraction = next.chunk.fraction > 0
                          ? next.chunk.fraction
                          : fl_input_fraction(file->input, next.chunk.offset + next.chunk.size);
    fl_files_release(files, at);
    if (!ok)
        return fl_context(err, "%s", file->path);
    next.fraction = fraction < 0 ? -1 : ((double)at + fraction) / (double)files->count;

    pthread_mutex_lock(&files->lock);

    if (found) {
        FL_PUSH(files->chunks, next);
        files->rows += next.chunk.rows;
    } else {
        files->complete = ++files->next_file == files->count;
    }
    pthread_mutex_unlock(&files->lock);
    return true;
}

/* Whether the index can answer, by chunk number or else by row. */
static bool look_up(fl_files *files, size_t index, uint64_t row, fl_file_chunk *out)
{
    pthread_mutex_lock(&files->lock);
    if (index == FL_NONE && row < files->rows) {
        index = 0;
        for (size_t end = files->chunks.count; end - index > 1;) {
            size_t middle = index + (end - index) / 2;
            *(files->chunks.items[middle].first_row <= row ? &index : &end) = middle;
        }
    }
    bool found = index < files->chunks.count, known = found || files->complete;
    *out = found ? files->chunks.items[index]
                 : (fl_file_chunk){.first_row = files->rows, .fraction = 1};
    pthread_mutex_unlock(&files->lock);
    return known;
}

static bool reach(fl_files *files, size_t index, uint64_t row, fl_file_chunk *out, fl_error *err)
{
    bool ok = true;
    while (ok && !look_up(files, index, row, out)) {
        pthread_mutex_lock(&files->extending);
        if (!look_up(files, index, row, out)) {
            files->has_failed = files->has_failed || !extend(files, &files->failure);
            if (!(ok = !files->has_failed))
                *err = files->failure;
        }
        pthread_mutex_unlock(&files->extending);
    }
    return ok;
}

bool fl_files_chunk(fl_files *files, size_t index, fl_file_chunk *out, fl_error *err)
{
    return reach(files, index, 0, out, err);
}

bool fl_files_find(fl_files *files, uint64_t row, fl_file_chunk *out, fl_error *err)
{
    return reach(files, FL_NONE, row, out, err);
}

void fl_files_discard(fl_files *files, size_t index)
{
    fl_file_chunk at;
    if (!look_up(files, index, 0, &at) || at.chunk.rows == 0)
        return;
    pthread_mutex_lock(&files->lock);
    while (files->discarded < at.file)
        fl_input_discard(files->items[files->discarded++].input, UINT64_MAX);
    pthread_mutex_unlock(&files->lock);
    /* Only in a text file does a chunk read nothing before its offset. */
    if (!files->items[at.file].type->stores_types)
        fl_input_discard(files->items[at.file].input, at.chunk.offset);
}

void fl_files_forget(fl_files *files)
{
    pthread_mutex_lock(&files->extending);
    pthread_mutex_lock(&files->lock);
    files->chunks.count = files->next_file = files->rows = 0;
    files->complete = false;
    files->has_failed = files->opened < files->count && files->items[files->opened].input;
    pthread_mutex_unlock(&files->lock);
    pthread_mutex_unlock(&files->extending);
}

void fl_files_save(const fl_files *files, fl_buf *out)
{
    fl_buf_varint(out, files->chunks.count);
    for (size_t i = 0; i < files->chunks.count; i++) {
        const fl_chunk *chunk = &files->chunks.items[i].chunk;
        const uint64_t numbers[] = {files->chunks.items[i].file,
                                    chunk->offset,
                                    chunk->first_line,
                                    chunk->first_mark,
                                    chunk->size,
                                    chunk->rows,
                                    chunk->dialect};
        for (size_t k = 0; k < FL_COUNT(numbers); k++)
            fl_buf_varint(out, numbers[k]);
    }
}

bool fl_files_load(fl_files *files, fl_loader *from, fl_error *err)
{
    while (files->opened < files->count) {
        size_t file = files->opened;
        fl_files_hold(files, file);
        if (!open_file(files, &files->items[file], err))
            return false;
        fl_files_release(files, file);
    }
    fl_files_forget(files);
    fl_file_chunk last = {0};
    for (size_t i = 0, count = fl_load_count(from); i < count; i++) {
        fl_file_chunk next = {.file = fl_load_number(from, files->count - 1),
                              .first_row = files->rows,
                              .fraction = (double)(i + 1) / (double)count};
        next.chunk.first_row = next.file == last.file ? last.chunk.first_row + last.chunk.rows : 0;
        next.chunk.offset = fl_load_number(from, INT64_MAX);
        next.chunk.first_line = fl_load_number(from, INT64_MAX);
        next.chunk.first_mark = fl_load_number(from, INT64_MAX);
        next.chunk.size = (uint32_t)fl_load_number(from, 2 * FL_MAX_LENGTH);
        next.chunk.rows = (uint32_t)fl_load_number(from, next.chunk.size);
        next.chunk.dialect = (uint32_t)fl_load_number(from, UINT32_MAX);
        if (!fl_load_require(from,
                             next.chunk.rows > 0 && !files->items[next.file].type->stores_types))
            break;
        FL_PUSH(files->chunks, last = next);
        files->rows += next.chunk.rows;
    }
    files->next_file = files->count;
    return files->complete = true;
}
