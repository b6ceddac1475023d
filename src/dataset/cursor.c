/* Reads rows by number, with a decoder for the file at hand. */
#include <stdlib.h>

#include "dataset/source_internal.h"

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
    cursor->source->files.items[cursor->file].type->close_decoder(cursor->decoder);
    fl_files_release(&cursor->source->files, cursor->file);
    cursor->decoder = NULL;
}

static const fl_schema *stored_types(const fl_data_file *file)
{
    return file->type->stores_types ? fl_file_schema(file) : NULL;
}

static bool needs_cast(const fl_files *files, const fl_data_file *file)
{
    return files->declared.features &&
           (!stored_types(file) || files->declared.partitions ||
            !fl_cast_is_needless(stored_types(file), files->declared.features));
}

/* A cast may void a row's written form. And a row that it refuses must be skipped by every pass,
 * whichever fields that pass reads. */
static bool needs_all_fields(const fl_cursor *cursor, const fl_data_file *file)
{
    unsigned forms = cursor->wanted.or_written;
    return (forms && (cursor->casts || !(forms & file->type->gives))) ||
           (cursor->casts && !file->type->stores_types && fl_source_skips_bad_rows(cursor->source));
}

const fl_data_file *fl_cursor_enter(fl_cursor *cursor)
{
    const fl_data_file *file = &cursor->source->files.items[cursor->at.file];
    if (!cursor->decoder || cursor->file != cursor->at.file) {
        close_decoder(cursor);
        cursor->file = cursor->at.file;
        fl_files_hold(&cursor->source->files, cursor->file);
        cursor->casts = needs_cast(&cursor->source->files, file);
        cursor->decoded = needs_all_fields(cursor, file) ? FL_ALL_FIELDS : cursor->wanted;
        cursor->decoder = file->type->open_decoder(file->reader, &cursor->decoded);
    }
    return file;
}

/* A column of the file wins over a folder of the same name. */
static void add_partitions(const fl_value *partitions, const fl_data_file *file, fl_row *row,
                           fl_arena *arena)
{
    for (size_t i = 0; i < partitions->len; i++) {
        const fl_member *member = &partitions->members[i];
        if (!fl_schema_field(fl_file_schema(file), member->key, 0))
            *row = fl_row_with(row, fl_map_with(&row->value, member->key, member->value, arena));
    }
}

static fl_cast_origin origin_of(const fl_files *files, const fl_data_file *file)
{
    const fl_schema *columns = fl_file_schema(file);
    return (fl_cast_origin){.stored = stored_types(file),
                            .lacks_columns = columns && columns->field_count <
                                                            files->declared.features->field_count,
                            .is_json = fl_reads_json(file->type)};
}

static bool convert(const fl_conversion *how, const char *model, fl_row *row, fl_arena *arena,
                    fl_error *err)
{
    return !how->to || fl_convert(how, row, arena, err) ||
           fl_advise(err, "the first %s sets the types; name this file alone to read it as it is",
                     model);
}

/* Gives a row the folder's fields and types. Rows of a file that stores types are never skipped. */
static bool reshape(const fl_cursor *cursor, const fl_data_file *file, fl_row *row, fl_arena *arena,
                    fl_error *err)
{
    const fl_source *source = cursor->source;
    const fl_files *files = &source->files;
    bool ok = convert(&file->conversion, "file", row, arena, err);
    if (ok && files->declared.partitions)
        add_partitions(&files->declared.partitions[cursor->file], file, row, arena);
    if (ok && cursor->casts)
        ok = fl_cast_row(source->cast, origin_of(files, file), row, arena, err) ||
             fl_blame_features(&files->declared, err);
    if (ok && convert(&source->conversion, "split", row, arena, err))
        return true;
    if (file->type->stores_types)
        err->status = FL_BAD_INPUT;
    if (row->line > 0)
        return fl_context(err, "line %" PRIu64, row->line);
    return fl_context(err, "row %" PRIu64,
                      row->number - cursor->at.first_row + cursor->at.chunk.first_row);
}

bool fl_cursor_read(fl_cursor *cursor, uint64_t number, fl_arena *arena, fl_row *out, bool *found,
                    fl_error *err)
{
    unsigned revision = cursor->source->revision;
    *out = (fl_row){
        .value = fl_map(NULL, 0), .json = FL_STR(""), .number = number, .position = number};
    if (number - cursor->at.first_row >= cursor->at.chunk.rows || revision != cursor->revision) {
        cursor->revision = revision;
        if (!fl_files_find(&cursor->source->files, number, &cursor->at, err))
            return false;
    }
    if (!(*found = cursor->at.chunk.rows > 0))
        return true;
    const fl_data_file *file = fl_cursor_enter(cursor);
    return (file->type->decode(cursor->decoder, &cursor->at.chunk,
                               (uint32_t)(number - cursor->at.first_row), arena, out, err) &&
            reshape(cursor, file, out, arena, err)) ||
           fl_context(err, "%s", file->path);
}

void fl_cursor_close(fl_cursor *cursor)
{
    if (cursor)
        close_decoder(cursor);
    free(cursor);
}
