
#include "dataset/shards.h"

#include <stdlib.h>

/* Above this many files, idle ones are closed. */
#define ALWAYS_OPEN 16

static bool choose_format(fl_shard *file, const fl_read_options *options, fl_error *err)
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
    file->type = fl_reader_for_path(file->path);
    if (!file->type)
        file->type = fl_reader_for_content(start);
    if (!file->type && (options->delimiter || start.len == 0))
        file->type = fl_reader_named("csv", err);
    return file->type || fl_fail(err, FL_BAD_INPUT,
                                 "its name does not tell its format; add --format with csv, tsv, "
                                 "jsonl, json, text, conll, conllu, parquet or arrow");
}

static const fl_schema *schema_of(const fl_shard *file)
{
    return file->type->schema ? file->type->schema(file->reader) : NULL;
}

/* A column of nothing but nulls fits any type. */
static bool types_agree(const fl_type *a, const fl_type *b)
{
    if (a->kind == FL_TYPE_NULL || b->kind == FL_TYPE_NULL)
        return true;
    if (a->kind != b->kind || a->field_count != b->field_count || a->bits != b->bits ||
        a->is_unsigned != b->is_unsigned || a->scale != b->scale || a->unit != b->unit)
        return false;
    if (a->labels && b->labels && a->label_count != b->label_count)
        return false;
    for (size_t i = 0; a->labels && b->labels && i < a->label_count; i++)
        if (!fl_str_eq(a->labels[i], b->labels[i]))
            return false;
    for (size_t i = 0; i < a->field_count; i++) {
        const fl_type *other = fl_schema_field(b, a->fields[i].name, i);
        if (!other || !types_agree(a->fields[i].type, other))
            return false;
    }
    return !a->item || types_agree(a->item, b->item);
}

static bool check_agreement(const fl_shard *first, const fl_shard *other, fl_error *err)
{
    const fl_shard *files[] = {first, other};
    const fl_schema *schemas[] = {schema_of(first), schema_of(other)};
    if (!schemas[0] || !schemas[1] || !schemas[0]->field_count || !schemas[1]->field_count)
        return true;
    for (size_t side = 0; side < 2; side++) {
        for (size_t i = 0; i < schemas[side]->field_count; i++) {
            const fl_field *field = &schemas[side]->fields[i];
            const fl_type *type = fl_schema_field(schemas[!side], field->name, i);
            if (!type)
                return fl_fail(err, FL_BAD_INPUT,
                               "%s has a field `%.*s` that %s lacks; the files of one split must "
                               "have the same fields",
                               files[side]->path, FL_STR_ARG(field->name), files[!side]->path);
            if (first->type->stores_types && other->type->stores_types &&
                !types_agree(field->type, type))
                return fl_fail(err, FL_BAD_INPUT,
                               "field `%.*s` has one type or set of labels in %s and another in "
                               "%s; the files of one split must agree",
                               FL_STR_ARG(field->name), first->path, other->path);
        }
    }
    return true;
}

static bool open_file(fl_shards *shards, fl_shard *file, fl_error *err)
{
    if (!(file->input = fl_input_open(file->path, shards->options->encoding, err)))
        return false;
    file->path = fl_input_path(file->input);
    if (!choose_format(file, shards->options, err) ||
        !(file->reader = file->type->open(file->input, shards->options, err)))
        return fl_context(err, "%s", file->path);
    if (!check_agreement(shards->files, file, err))
        return false;
    pthread_mutex_lock(&shards->lock);
    shards->opened++;
    pthread_mutex_unlock(&shards->lock);
    return true;
}

bool fl_shards_open(fl_shards *shards, const char *const *paths, size_t count,
                    const fl_read_options *options, fl_error *err)
{
    *shards = (fl_shards){.files = fl_calloc(count, sizeof(fl_shard)),
                          .count = count,
                          .options = options,
                          .extending = PTHREAD_MUTEX_INITIALIZER,
                          .lock = PTHREAD_MUTEX_INITIALIZER};
    for (size_t i = 0; i < count; i++)
        shards->files[i].path = paths[i];
    return open_file(shards, shards->files, err);
}

void fl_shards_close(fl_shards *shards)
{
    for (size_t i = 0; i < shards->count; i++) {
        if (shards->files[i].reader)
            shards->files[i].type->close(shards->files[i].reader);
        fl_input_close(shards->files[i].input);
    }
    free(shards->files);
    free(shards->chunks.items);
}

void fl_shards_hold(fl_shards *shards, size_t file)
{
    pthread_mutex_lock(&shards->lock);
    shards->files[file].users++;
    pthread_mutex_unlock(&shards->lock);
}

void fl_shards_release(fl_shards *shards, size_t file)
{
    pthread_mutex_lock(&shards->lock);
    if (--shards->files[file].users == 0 && shards->count > ALWAYS_OPEN)
        fl_input_rest(shards->files[file].input);
    pthread_mutex_unlock(&shards->lock);
}

/* Adds a chunk, or moves on to the next file. */
static bool extend(fl_shards *shards, fl_error *err)
{
    size_t at = shards->next_file;
    fl_shard *file = &shards->files[at];
    if (at == shards->opened && !open_file(shards, file, err))
        return false;
    const fl_shard_chunk *last =
        shards->chunks.count ? &shards->chunks.items[shards->chunks.count - 1] : NULL;
    const fl_chunk *previous = last && last->shard == at ? &last->chunk : NULL;
    fl_shard_chunk next = {.shard = at, .first_row = shards->rows};
    bool found = false;
    fl_shards_hold(shards, at);
    bool ok = file->type->next_chunk(file->reader, previous, &next.chunk, &found, err);
    double fraction = next.chunk.fraction > 0
                          ? next.chunk.fraction
                          : fl_input_fraction(file->input, next.chunk.offset + next.chunk.size);
    fl_shards_release(shards, at);
    if (!ok)
        return fl_context(err, "%s", file->path);
    next.fraction = fraction < 0 ? -1 : ((double)at + fraction) / (double)shards->count;

    pthread_mutex_lock(&shards->lock);

    if (found) {
        FL_PUSH(shards->chunks, next);
        shards->rows += next.chunk.rows;
    } else {
        shards->complete = ++shards->next_file == shards->count;
    }
    pthread_mutex_unlock(&shards->lock);
    return true;
}

/* Whether the index can answer, by chunk number or else by row. */
static bool look_up(fl_shards *shards, size_t index, uint64_t row, fl_shard_chunk *out)
{
    pthread_mutex_lock(&shards->lock);
    if (index == FL_NONE && row < shards->rows) {
        index = 0;
        for (size_t end = shards->chunks.count; end - index > 1;) {
            size_t middle = index + (end - index) / 2;
            *(shards->chunks.items[middle].first_row <= row ? &index : &end) = middle;
        }
    }
    bool found = index < shards->chunks.count, known = found || shards->complete;
    *out = found ? shards->chunks.items[index]
                 : (fl_shard_chunk){.first_row = shards->rows, .fraction = 1};
    pthread_mutex_unlock(&shards->lock);
    return known;
}

static bool reach(fl_shards *shards, size_t index, uint64_t row, fl_shard_chunk *out, fl_error *err)
{
    bool ok = true;
    while (ok && !look_up(shards, index, row, out)) {
        pthread_mutex_lock(&shards->extending);
        if (!look_up(shards, index, row, out)) {
            shards->has_failed = shards->has_failed || !extend(shards, &shards->failure);
            if (!(ok = !shards->has_failed))
                *err = shards->failure;
        }
        pthread_mutex_unlock(&shards->extending);
    }
    return ok;
}

bool fl_shards_chunk(fl_shards *shards, size_t index, fl_shard_chunk *out, fl_error *err)
{
    return reach(shards, index, 0, out, err);
}

bool fl_shards_find(fl_shards *shards, uint64_t row, fl_shard_chunk *out, fl_error *err)
{
    return reach(shards, FL_NONE, row, out, err);
}

void fl_shards_forget(fl_shards *shards)
{
    pthread_mutex_lock(&shards->extending);
    pthread_mutex_lock(&shards->lock);
    shards->chunks.count = shards->next_file = shards->rows = 0;
    shards->complete = false;
    shards->has_failed = shards->opened < shards->count && shards->files[shards->opened].input;
    pthread_mutex_unlock(&shards->lock);
    pthread_mutex_unlock(&shards->extending);
}

void fl_shards_pack(const fl_shards *shards, fl_buf *out)
{
    fl_buf_varint(out, shards->chunks.count);
    for (size_t i = 0; i < shards->chunks.count; i++) {
        const fl_chunk *chunk = &shards->chunks.items[i].chunk;
        const uint64_t numbers[] = {shards->chunks.items[i].shard,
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

bool fl_shards_unpack(fl_shards *shards, fl_unpacker *from, fl_error *err)
{
    while (shards->opened < shards->count) {
        size_t file = shards->opened;
        fl_shards_hold(shards, file);
        if (!open_file(shards, &shards->files[file], err))
            return false;
        fl_shards_release(shards, file);
    }
    fl_shards_forget(shards);
    fl_shard_chunk last = {0};
    for (size_t i = 0, count = fl_unpack_count(from); i < count; i++) {
        fl_shard_chunk next = {.shard = fl_unpack_number(from, shards->count - 1),
                               .first_row = shards->rows,
                               .fraction = (double)(i + 1) / (double)count};
        next.chunk.first_row =
            next.shard == last.shard ? last.chunk.first_row + last.chunk.rows : 0;
        next.chunk.offset = fl_unpack_number(from, INT64_MAX);
        next.chunk.first_line = fl_unpack_number(from, INT64_MAX);
        next.chunk.first_mark = fl_unpack_number(from, INT64_MAX);
        next.chunk.size = (uint32_t)fl_unpack_number(from, 2 * FL_MAX_LENGTH);
        next.chunk.rows = (uint32_t)fl_unpack_number(from, next.chunk.size);
        next.chunk.dialect = (uint32_t)fl_unpack_number(from, UINT32_MAX);
        if (!fl_unpack_require(from, next.chunk.rows > 0 &&
                                         !shards->files[next.shard].type->stores_types))
            break;
        FL_PUSH(shards->chunks, last = next);
        shards->rows += next.chunk.rows;
    }
    shards->next_file = shards->count;
    return shards->complete = true;
}
