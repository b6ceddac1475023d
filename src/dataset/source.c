
#include "dataset/source.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/parallel.h"
#include "dataset/shards.h"
#include "formats/features.h"
#include "value/infer.h"
#include "value/packed_type.h"

/* Enough to name the fields on the first screen. */
#define SAMPLED_ROWS 200

struct fl_source {
    fl_shards shards;
    const fl_schema *declared;
    const fl_schema *_Atomic schema;
    atomic_bool settled, exact;
    atomic_uint revision;
    pthread_mutex_t passing; /* held for a whole pass, and over `arena` */
    fl_arena arena;
};

struct fl_cursor {
    fl_source *source;
    fl_projection wanted, decoded; /* by the caller, and of this file */
    fl_shard_chunk at;
    unsigned revision;
    size_t shard; /* of the decoder */
    void *decoder;
};

fl_cursor *fl_cursor_open(fl_source *source, fl_projection wanted)
{
    fl_cursor *cursor = FL_NEW(fl_cursor);
    *cursor = (fl_cursor){.source = source, .wanted = wanted};
    return cursor;
}

static void close_decoder(fl_cursor *cursor)
{
    if (!cursor->decoder)
        return;
    cursor->source->shards.files[cursor->shard].type->close_decoder(cursor->decoder);
    fl_shards_release(&cursor->source->shards, cursor->shard);
    cursor->decoder = NULL;
}

/* The file of the cursor's chunk, with the decoder turned to it. */
static const fl_shard *enter_file(fl_cursor *cursor)
{
    const fl_shard *file = &cursor->source->shards.files[cursor->at.shard];
    if (!cursor->decoder || cursor->shard != cursor->at.shard) {
        close_decoder(cursor);
        cursor->shard = cursor->at.shard;
        fl_shards_hold(&cursor->source->shards, cursor->shard);
        bool lacks_form =
            cursor->wanted.or_written && !(cursor->wanted.or_written & file->type->gives);
        cursor->decoded = lacks_form ? FL_ALL_FIELDS : cursor->wanted;
        cursor->decoder = file->type->open_decoder(file->reader, &cursor->decoded);
    }
    return file;
}

bool fl_cursor_read(fl_cursor *cursor, uint64_t number, fl_arena *arena, fl_row *out, bool *found,
                    fl_error *err)
{
    unsigned revision = cursor->source->revision;
    *out = (fl_row){
        .value = fl_map(NULL, 0), .json = FL_STR(""), .number = number, .position = number};
    if (number - cursor->at.first_row >= cursor->at.chunk.rows || revision != cursor->revision) {
        cursor->revision = revision;
        if (!fl_shards_find(&cursor->source->shards, number, &cursor->at, err))
            return false;
    }
    if (!(*found = cursor->at.chunk.rows > 0))
        return true;
    const fl_shard *file = enter_file(cursor);
    return file->type->decode(cursor->decoder, &cursor->at.chunk,
                              (uint32_t)(number - cursor->at.first_row), arena, out, err) ||
           fl_context(err, "%s", file->path);
}

void fl_cursor_close(fl_cursor *cursor)
{
    if (cursor)
        close_decoder(cursor);
    free(cursor);
}

static void publish(fl_source *source, const fl_schema *schema)
{
    source->schema = fl_features_apply(schema, source->declared, &source->arena);
    source->revision++;
}

/* The schema that the files state, or NULL if one of them states none. */
static const fl_schema *stated_schema(fl_source *source, size_t files)
{
    const fl_schema *joined = NULL;
    for (size_t i = 0; i < files; i++) {
        const fl_shard *file = &source->shards.files[i];
        const fl_schema *schema = file->type->schema ? file->type->schema(file->reader) : NULL;
        if (!schema || (file->type->stores_types != source->shards.files->type->stores_types))
            return NULL;
        joined = joined && joined->field_count ? joined : schema;
        for (size_t k = 0; joined != schema && k < schema->field_count; k++) {
            const fl_field *field = &schema->fields[k];
            if (fl_type_element(fl_schema_field(joined, field->name, k))->kind == FL_TYPE_NULL &&
                fl_type_element(field->type)->kind != FL_TYPE_NULL)
                joined = fl_schema_with(joined, field->name, field->type, &source->arena);
        }
    }
    return joined;
}

static void sample_schema(fl_source *source)
{
    fl_inference *inference = fl_inference_new();
    fl_cursor *cursor = fl_cursor_open(source, FL_ALL_FIELDS);
    fl_arena arena = {0};
    fl_error ignored; /* whoever reads the row is told */
    bool found = true;
    for (uint64_t i = 0; found && i < FL_MIN(SAMPLED_ROWS, FL_MAX(cursor->at.chunk.rows, 1)); i++) {
        fl_row row;
        fl_arena_reset(&arena);
        if (fl_cursor_read(cursor, i, &arena, &row, &found, &ignored))
            fl_inference_observe(inference, &row.value);
    }
    publish(source, fl_inference_schema(inference, NULL, &source->arena));
    fl_arena_free(&arena);
    fl_cursor_close(cursor);
    fl_inference_free(inference);
}

fl_source *fl_source_open(const char *const *paths, size_t count, const fl_read_options *options,
                          const fl_schema *declared, fl_job *job, fl_error *err)
{
    fl_source *source = FL_NEW(fl_source);
    pthread_mutex_init(&source->passing, NULL);
    source->declared = declared;
    if (!fl_shards_open(&source->shards, paths, count, options, err)) {
        fl_source_close(source);
        return NULL;
    }
    const fl_shard *first = source->shards.files;
    if (first->type->explain)
        first->type->explain(first->reader, job);
    const fl_schema *schema = stated_schema(source, 1);
    if (schema)
        publish(source, schema);
    else
        sample_schema(source);
    source->settled = true;
    for (size_t i = 0; i < count; i++) {
        const fl_reader_type *type =
            i == 0 || options->format ? first->type : fl_reader_for_path(paths[i]);
        source->settled = source->settled && type && !type->settle;
    }
    source->exact = schema && source->settled && count == 1;
    return source;
}

void fl_source_close(fl_source *source)
{
    if (!source)
        return;
    fl_shards_close(&source->shards);
    fl_arena_free(&source->arena);
    free(source);
}

fl_source_status fl_source_state(fl_source *source)
{
    fl_shards *shards = &source->shards;
    fl_source_status status = {
        .revision = source->revision, .settled = source->settled, .schema_exact = source->exact};
    pthread_mutex_lock(&shards->lock);
    status.rows = shards->rows;
    status.indexed = shards->complete;
    status.fraction = shards->complete ? 1
                      : shards->chunks.count
                          ? shards->chunks.items[shards->chunks.count - 1].fraction
                          : 0;
    pthread_mutex_unlock(&shards->lock);
    return status;
}

const fl_schema *fl_source_schema(fl_source *source)
{
    return source->schema;
}

bool fl_source_has_header(const fl_source *source)
{
    const fl_shard *first = source->shards.files;
    return source->shards.count == 1 && first->type->schema && first->type->schema(first->reader);
}

bool fl_source_stores_types(const fl_source *source)
{
    return source->shards.files->type->stores_types;
}

bool fl_source_skips_bad_rows(const fl_source *source)
{
    return source->shards.options->skip_bad_rows;
}

bool fl_source_chunk(fl_source *source, size_t index, fl_extent *out, fl_error *err)
{
    fl_shard_chunk found;
    bool ok = fl_shards_chunk(&source->shards, index, &found, err);
    *out = (fl_extent){found.first_row, found.chunk.rows, found.fraction};
    return ok;
}

bool fl_source_index(fl_source *source, fl_job *job, fl_error *err)
{
    fl_extent extent = {.rows = 1};
    for (size_t i = 0; extent.rows > 0; i++) {
        if (!fl_job_check(job, err) || !fl_source_chunk(source, i, &extent, err))
            return false;
        fl_job_report(job, "counting", extent.fraction, extent.first_row + extent.rows);
    }
    return true;
}

/* A pass over the chunks that settles the readers or, with `seen`, infers the schema. */
typedef struct {
    fl_source *source;
    fl_job *job;
    fl_inference *seen;
} source_pass;

typedef struct {
    fl_cursor *cursor;
    fl_inference *seen;
    fl_arena arena;
    bool enough;
} pass_worker;

static void *open_worker(void *context)
{
    pass_worker *worker = FL_NEW(pass_worker);
    worker->cursor = fl_cursor_open(((source_pass *)context)->source, FL_ALL_FIELDS);
    worker->seen = fl_inference_new();
    return worker;
}

static bool work(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    source_pass *pass = context;
    pass_worker *worker = local;
    fl_shard_chunk *at = &worker->cursor->at;
    if (!fl_shards_chunk(&pass->source->shards, index, at, err))
        return false;
    if ((*past_end = at->chunk.rows == 0))
        return true;
    if (!pass->seen) {
        const fl_shard *file = enter_file(worker->cursor);
        return !file->type->settle ||
               file->type->settle->observe(worker->cursor->decoder, &at->chunk, &worker->enough,
                                           err) ||
               fl_context(err, "%s", file->path);
    }
    for (uint64_t i = at->first_row, end = i + at->chunk.rows; i < end; i++) {
        fl_row row;
        bool found;
        fl_arena_reset(&worker->arena);
        if (fl_cursor_read(worker->cursor, i, &worker->arena, &row, &found, err))
            fl_inference_observe(worker->seen, &row.value);
        else if (err->status != FL_BAD_ROW)
            return false;
    }
    return true;
}

static bool merge(void *context, void *local, size_t index, bool *enough, fl_error *err)
{
    (void)index, (void)err;
    source_pass *pass = context;
    pass_worker *worker = local;
    const fl_shard_chunk *at = &worker->cursor->at;
    if (pass->seen)
        fl_inference_merge(pass->seen, worker->seen);
    fl_job_report(pass->job, "finding types", at->fraction, at->first_row + at->chunk.rows);
    *enough = worker->enough;
    return true;
}

static void close_worker(void *context, void *local)
{
    (void)context;
    pass_worker *worker = local;
    fl_cursor_close(worker->cursor);
    fl_inference_free(worker->seen);
    fl_arena_free(&worker->arena);
    free(worker);
}

static bool run_pass(source_pass pass, fl_error *err)
{
    return fl_parallel_run(&(fl_parallel){&pass, open_worker, work, merge, close_worker}, pass.job,
                           err);
}

static size_t opened_files(fl_shards *shards)
{
    pthread_mutex_lock(&shards->lock);
    size_t opened = shards->opened;
    pthread_mutex_unlock(&shards->lock);
    return opened;
}

static bool revise_readers(fl_source *source)
{
    bool revised = false;
    for (size_t i = 0, opened = opened_files(&source->shards); i < opened; i++) {
        const fl_shard *file = &source->shards.files[i];
        revised |= file->type->settle && file->type->settle->revise &&
                   file->type->settle->revise(file->reader);
    }
    if (revised) {
        fl_shards_forget(&source->shards);
        source->revision++;
    }
    return revised;
}

static void conclude(fl_source *source)
{
    FL_VEC(void *) readers = {0};
    const fl_settle_ops *ops = NULL;
    for (size_t i = 0; i < source->shards.count; i++) {
        const fl_shard *file = &source->shards.files[i];
        if (file->type->settle && file->type->settle->conclude) {
            ops = file->type->settle;
            FL_PUSH(readers, file->reader);
        }
    }
    if (ops)
        ops->conclude(readers.items, readers.count);
    free(readers.items);
    const fl_schema *schema = stated_schema(source, source->shards.count);
    publish(source, schema ? schema : source->schema);
    source->exact = schema != NULL;
    source->settled = true;
}

static bool settle(fl_source *source, fl_job *job, fl_error *err)
{
    do {
        if (!run_pass((source_pass){source, job, NULL}, err))
            return false;
    } while (revise_readers(source));
    for (const fl_shard *file = source->shards.files;
         file < source->shards.files + source->shards.count; file++)
        if (file->type->explain)
            file->type->explain(file->reader, job);
    conclude(source);
    return true;
}

bool fl_source_settle(fl_source *source, fl_job *job, fl_error *err)
{
    if (source->settled)
        return true;
    if (!fl_job_lock(job, &source->passing, err))
        return false;
    bool ok = source->settled || settle(source, job, err);
    pthread_mutex_unlock(&source->passing);
    return ok;
}

static bool survey(fl_source *source, fl_job *job, fl_error *err)
{
    if (stated_schema(source, 1) && !fl_source_index(source, job, err))
        return false;
    const fl_schema *schema =
        stated_schema(source, 1) ? stated_schema(source, source->shards.count) : NULL;
    if (!schema) {
        fl_inference *seen = fl_inference_new();
        if (run_pass((source_pass){source, job, seen}, err))
            schema = fl_inference_schema(seen, NULL, &source->arena);
        fl_inference_free(seen);
    }
    if (schema)
        publish(source, schema);
    source->exact = schema != NULL;
    return schema != NULL;
}

bool fl_source_survey(fl_source *source, fl_job *job, fl_error *err)
{
    if (!fl_source_settle(source, job, err) || !fl_job_lock(job, &source->passing, err))
        return false;
    bool ok = source->exact || survey(source, job, err);
    pthread_mutex_unlock(&source->passing);
    return ok;
}

bool fl_source_pack(fl_source *source, fl_buf *out)
{
    const fl_shard *files = source->shards.files, *end = files + source->shards.count;
    if (!source->shards.complete || !source->settled)
        return false;
    for (const fl_shard *file = files; file < end; file++)
        if (file->type->stores_types)
            return false;
    fl_shards_pack(&source->shards, out);
    for (const fl_shard *file = files; file < end; file++)
        if (file->type->settle && file->type->settle->pack)
            file->type->settle->pack(file->reader, out);
    fl_buf_varint(out, source->exact);
    fl_type_pack(source->schema, out);
    return true;
}

bool fl_source_unpack(fl_source *source, fl_unpacker *from, fl_error *err)
{
    if (!fl_shards_unpack(&source->shards, from, err))
        return false;
    for (const fl_shard *file = source->shards.files;
         file < source->shards.files + source->shards.count; file++)
        if (file->type->settle && file->type->settle->unpack)
            file->type->settle->unpack(file->reader, from);
    conclude(source);
    source->exact = fl_unpack_number(from, 1);
    source->schema = fl_type_unpack(from, &source->arena);
    return true;
}

void fl_source_discard(fl_source *source, size_t index)
{
    fl_shard_chunk at;
    fl_error ignored;
    if (fl_shards_chunk(&source->shards, index, &at, &ignored) && at.chunk.rows > 0 &&
        !source->shards.files[at.shard].type->stores_types)
        fl_input_discard(source->shards.files[at.shard].input, at.chunk.offset);
}

void fl_source_locate(fl_source *source, const fl_row *row, fl_buf *out)
{
    fl_shard_chunk at;
    fl_error ignored;
    if (!fl_shards_find(&source->shards, row->number, &at, &ignored))
        at = (fl_shard_chunk){0};
    fl_buf_printf(out, "%s: ", source->shards.files[at.shard].path);
    if (row->line > 0)
        fl_buf_printf(out, "line %" PRIu64 " (row %" PRIu64 ")", row->line, row->number);
    else
        fl_buf_printf(out, "row %" PRIu64, row->number - at.first_row + at.chunk.first_row);
}
