/* Opens a source, and keeps its schema as more becomes known. */
#include <stdlib.h>

#include "dataset/agreement.h"
#include "dataset/source_internal.h"

/* Enough to name the fields on the first screen. */
#define SAMPLED_ROWS 200

/* The schema that rows have after fl_cursor_read has reshaped them. */
static const fl_schema *reshaped(fl_source *source, const fl_schema *schema)
{
    const fl_declared *declared = &source->files.declared;
    for (size_t i = 0; declared->partitions && i < declared->partition_fields->field_count; i++) {
        fl_field field = declared->partition_fields->fields[i];
        if (!fl_schema_field(schema, field.name, 0))
            schema = fl_schema_with(schema, field.name, field.type, &source->arena);
    }
    if (declared->features)
        schema = fl_cast_type(schema, declared->features, &source->arena);
    const fl_schema *agreed = source->conversion.to;
    return agreed ? fl_classes_join(fl_type_following(schema, agreed, &source->arena), &agreed, 1,
                                    &source->arena)
                  : schema;
}

void fl_source_publish(fl_source *source, const fl_schema *schema)
{
    source->schema = reshaped(source, schema);
    source->revision++;
}

const fl_schema *fl_source_stated_schema(fl_source *source, size_t files)
{
    const fl_schema *joined = NULL;
    for (size_t i = 0; i < files; i++) {
        const fl_data_file *file = &source->files.items[i];
        const fl_schema *schema = fl_file_schema(file);
        if (!schema || (file->type->stores_types != source->files.items->type->stores_types))
            return NULL;
        joined =
            joined && joined->field_count ? fl_type_widen(joined, schema, &source->arena) : schema;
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
    fl_source_publish(source, fl_inference_schema(inference, NULL, &source->arena));
    fl_arena_free(&arena);
    fl_cursor_close(cursor);
    fl_inference_free(inference);
}

fl_source *fl_source_open(const char *const *paths, size_t count, const fl_read_options *options,
                          const fl_declared *declared, fl_job *job, fl_error *err)
{
    fl_source *source = FL_NEW(fl_source);
    pthread_mutex_init(&source->passing, NULL);
    source->cast = declared && declared->features ? fl_cast_new(declared->features) : NULL;
    if (!fl_files_open(&source->files, paths, count, options, declared, err)) {
        fl_source_close(source);
        return NULL;
    }
    const fl_data_file *first = source->files.items;
    fl_read_options_explain(options, first->type->name, job);
    if (first->type->explain)
        first->type->explain(first->reader, job);
    const fl_schema *schema = fl_source_stated_schema(source, 1);
    if (schema)
        fl_source_publish(source, schema);
    else
        sample_schema(source);
    source->has_types = true;
    for (size_t i = 0; i < count; i++) {
        const fl_reader_type *type =
            i == 0 || options->format ? first->type : fl_reader_for_path(paths[i]);
        source->has_types = source->has_types && type && !type->deciding;
    }
    source->exact = schema && source->has_types && count == 1;
    return source;
}

void fl_source_close(fl_source *source)
{
    if (!source)
        return;
    fl_files_close(&source->files);
    fl_cast_free(source->cast);
    fl_cast_free(source->conversion.cast);
    fl_arena_free(&source->arena);
    free(source);
}

static bool is_class_label(const fl_type *type)
{
    return type->labels;
}

/* Only class labels need more than the first split. */
static void join_stored_types(fl_source *source, fl_peers peers, fl_job *job)
{
    fl_arena *arena = &source->arena;
    const fl_source *first = peers.open(peers.context, 0);
    const fl_schema *own = source->schema, **all = fl_calloc(peers.count, sizeof(fl_schema *)),
                    *joined = fl_type_following(own, first ? first->schema : NULL, arena);
    size_t count = fl_type_has(joined, is_class_label) ? peers.count : 0;
    for (size_t i = 0; i < count; i++) {
        const fl_source *peer = peers.open(peers.context, i);
        all[i] = peer ? peer->schema : NULL;
    }
    joined = fl_classes_join(joined, all, count, arena);
    free(all);
    if (joined == own)
        return;
    source->schema = joined;
    source->conversion = fl_conversion_new(own, joined, arena);
    for (size_t i = 0; i < own->field_count; i++) {
        const fl_type *had = own->fields[i].type, *has = joined->fields[i].type;
        bool is_cast = !fl_cast_is_needless(had, has);
        if (is_cast || fl_renumbering_new(had, has, arena))
            fl_job_warn(job, "%s: `%.*s` %s; name the file alone to read it as it is",
                        source->files.items->path, FL_STR_ARG(own->fields[i].name),
                        is_cast ? "is cast to the type that it has in the first split"
                                : "numbers its classes unlike an earlier split, so its ids are "
                                  "changed to agree");
    }
}

void fl_source_agree(fl_source *source, fl_peers peers, fl_job *job)
{
    const fl_data_file *first = source->files.items;
    /* If another split opened it, nobody has been told yet. */
    if (first->type->stores_types && first->type->explain)
        first->type->explain(first->reader, job);
    if (first->type->deciding && first->type->deciding->conclude)
        source->peers = peers;
    else if (first->type->stores_types)
        join_stored_types(source, peers, job);
}

fl_source_status fl_source_state(fl_source *source)
{
    fl_files *files = &source->files;
    fl_source_status status = {.revision = source->revision,
                               .has_types = source->has_types,
                               .schema_exact = source->exact};
    pthread_mutex_lock(&files->lock);
    status.rows = files->rows;
    status.indexed = files->complete;
    status.fraction = files->complete       ? 1
                      : files->chunks.count ? files->chunks.items[files->chunks.count - 1].fraction
                                            : 0;
    pthread_mutex_unlock(&files->lock);
    return status;
}

const fl_schema *fl_source_schema(fl_source *source)
{
    return source->schema;
}

bool fl_source_has_header(const fl_source *source)
{
    return source->files.count == 1 && fl_file_schema(source->files.items);
}

bool fl_source_stores_types(const fl_source *source)
{
    return source->files.items->type->stores_types;
}

const char *fl_source_sheet_name(const fl_source *source, size_t index)
{
    const fl_data_file *first = source->files.items;
    return first->type->sheet_name ? first->type->sheet_name(first->reader, index) : NULL;
}

const char *fl_source_sheet(const fl_source *source)
{
    const char *typed = source->files.options->sheet, *name, *alike = NULL;
    for (size_t i = 0; (name = fl_source_sheet_name(source, i)); i++) {
        if (!typed || strcmp(name, typed) == 0)
            return name;
        alike = !alike && fl_str_is_nocase(fl_str_trim(fl_cstr(name)), typed) ? name : alike;
    }
    return alike;
}

bool fl_source_skips_bad_rows(const fl_source *source)
{
    return source->files.options->skip_bad_rows;
}

bool fl_source_chunk(fl_source *source, size_t index, fl_extent *out, fl_error *err)
{
    fl_file_chunk found;
    bool ok = fl_files_chunk(&source->files, index, &found, err);
    *out = (fl_extent){found.first_row, found.chunk.rows, found.fraction};
    return ok;
}

/* Moves `*count` past the job's last warning, and tells whether that was further. */
static bool has_more_warnings(fl_job *job, size_t *count)
{
    size_t known = *count;
    while (fl_job_warning(job, *count))
        ++*count;
    return *count > known;
}

/* A format whose types must be decided is explained after that. */
void fl_source_explain(fl_source *source, fl_job *job)
{
    enum { MOST_WARNED = 5 };
    size_t warnings = 0, last = fl_files_opened(&source->files) - 1;
    if (source->cast)
        fl_cast_explain(source->cast, source->files.declared.features_file, job);
    if (!job || source->explained >= last)
        return;
    has_more_warnings(job, &warnings);
    for (size_t i = atomic_exchange(&source->explained, last) + 1;
         i <= last && source->warned < MOST_WARNED; i++) {
        const fl_data_file *file = &source->files.items[i];
        if (file->difference)
            fl_job_warn(job, "%s: %s", file->path, file->difference);
        if (file->type->explain && !file->type->deciding)
            file->type->explain(file->reader, job);
        if (has_more_warnings(job, &warnings) && ++source->warned == MOST_WARNED &&
            i + 1 < source->files.count)
            fl_job_warn(job, "such warnings are not given for the files after %s", file->path);
    }
}

bool fl_source_index(fl_source *source, fl_job *job, fl_error *err)
{
    fl_extent extent = {.rows = 1};
    for (size_t i = 0; extent.rows > 0; i++) {
        if (!fl_job_check(job, err) || !fl_source_chunk(source, i, &extent, err))
            return false;
        fl_job_report(job, "counting", extent.fraction, extent.first_row + extent.rows);
    }
    fl_source_explain(source, job);
    return true;
}

uint64_t fl_source_chunk_end(fl_source *source, uint64_t row)
{
    fl_file_chunk at;
    fl_error ignored;
    return fl_files_find(&source->files, row, &at, &ignored) ? at.first_row + at.chunk.rows : row;
}

void fl_source_discard(fl_source *source, size_t index)
{
    fl_files_discard(&source->files, index);
}

void fl_source_locate(fl_source *source, const fl_row *row, fl_buf *out)
{
    fl_file_chunk at;
    fl_error ignored;
    if (!fl_files_find(&source->files, row->number, &at, &ignored))
        at = (fl_file_chunk){0};
    fl_buf_printf(out, "%s: ", source->files.items[at.file].path);
    if (row->line > 0)
        fl_buf_printf(out, "line %" PRIu64 " (row %" PRIu64 ")", row->line, row->number);
    else
        fl_buf_printf(out, "row %" PRIu64, row->number - at.first_row + at.chunk.first_row);
}
