/* Reads rows by number, with a decoder for the file at hand. */
#include <stdlib.h>

#include "dataset/source_parts.h"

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

const fl_data_file *fl_cursor_enter(fl_cursor *cursor)
{
    const fl_data_file *file = &cursor->source->files.items[cursor->at.file];
    if (!cursor->decoder || cursor->file != cursor->at.file) {
        close_decoder(cursor);
        cursor->file = cursor->at.file;
        fl_files_hold(&cursor->source->files, cursor->file);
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
        if (!fl_files_find(&cursor->source->files, number, &cursor->at, err))
            return false;
    }
    if (!(*found = cursor->at.chunk.rows > 0))
        return true;
    const fl_data_file *file = fl_cursor_enter(cursor);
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
