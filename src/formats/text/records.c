#include "formats/text/records.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/scan.h"
#include "base/utf8.h"

#define CHUNK_SIZE ((size_t)256 << 10)
/* Bounds the memory of a chunk's output when its rows are tiny. */
#define CHUNK_ROWS 8192

bool fl_text_sample(fl_text_file *file, size_t size, fl_buf *out, fl_ending *ending, fl_error *err)
{
    out->len = 0;
    bool ok = fl_input_read(file->input, 0, fl_buf_reserve(out, size), size, &out->len, err);
    if (!ok && out->len == 0)
        return false;
    *ending = ok && out->len < size ? FL_FILE_ENDS : FL_MORE_FOLLOWS;
    fl_str text = fl_without_bom(fl_buf_view(out));
    file->start = out->len - text.len;
    file->start_line = 1;
    memmove(out->data, text.ptr, text.len);
    out->len = text.len;
    if (text.len >= 2 && (!text.ptr[0] || !text.ptr[1] || (unsigned char)text.ptr[0] >= 0xFE))
        return fl_fail(err, FL_BAD_INPUT,
                       "line 1: this is not UTF-8 text; if a spreadsheet saved it as Unicode text, "
                       "add --encoding utf-16");
    return true;
}

fl_cut fl_cut_line(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out)
{
    (void)dialect;
    const char *end = text.ptr + text.len;
    const char *at = fl_scan_for(text.ptr, end, '\n', '\r', '\n');
    size_t terminator = at < end ? fl_line_end(at, end, ending) : 0;
    if (terminator == 0 && ending == FL_MORE_FOLLOWS)
        return FL_CUT_SHORT;
    out->text = (fl_str){text.ptr, (size_t)(at - text.ptr)};
    out->size = out->text.len + terminator;
    out->lines = terminator > 0;
    return FL_CUT_RECORD;
}

uint32_t fl_count_lines(fl_str text)
{
    uint32_t lines = 0;
    const char *end = text.ptr + text.len;
    for (const char *at = text.ptr; (at = fl_scan_for(at, end, '\n', '\r', '\n')) < end; lines++)
        at += fl_line_end(at, end, FL_FILE_ENDS);
    return lines;
}

/* Adds the window's records to `chunk`. Gaps before the first one move the chunk's start, so
 * that any amount of them costs no memory. Returns why it stopped. */
static fl_cut fill_chunk(fl_text_file *file, fl_str window, fl_ending ending, fl_chunk *chunk,
                         fl_record *last)
{
    while (window.len > 0 && chunk->size < CHUNK_SIZE && chunk->rows < CHUNK_ROWS) {
        *last = (fl_record){0};
        fl_cut cut = file->cut(chunk->dialect, window, ending, last);
        if (cut == FL_CUT_SHORT || cut == FL_CUT_FAULT)
            return cut;
        window = fl_str_from(window, last->size);
        if (cut == FL_CUT_GAP && chunk->rows == 0) {
            chunk->offset += last->size;
            chunk->first_line += last->lines;
            chunk->first_mark += last->marks;
            continue;
        }
        chunk->rows += cut == FL_CUT_RECORD;
        chunk->size += (uint32_t)last->size;
        chunk->lines += last->lines;
        chunk->marks += last->marks;
    }
    return FL_CUT_GAP;
}

static bool find_chunk(fl_text_file *file, fl_chunk *chunk, fl_buf *window, fl_error *err)
{
    for (size_t size = CHUNK_SIZE;;) {
        uint64_t offset = chunk->offset;
        size_t got = 0;
        char *bytes = fl_buf_reserve(window, size);
        bool ok = fl_input_read(file->input, offset, bytes, size, &got, err);
        fl_ending ending = ok && got < size ? FL_FILE_ENDS : FL_MORE_FOLLOWS;
        fl_record last = {0};
        fl_cut stop = fill_chunk(file, (fl_str){bytes, got}, ending, chunk, &last);
        atomic_store(&file->marks, chunk->first_mark + chunk->marks);
        if (chunk->rows > 0)
            return true;
        if (stop == FL_CUT_FAULT)
            return fl_fail(err, FL_BAD_INPUT, "line %" PRIu64 ": %s",
                           chunk->first_line + last.lines, last.flaw);
        if (!ok)
            return fl_context(err, "line %" PRIu64, chunk->first_line);
        if (ending == FL_FILE_ENDS)
            return !file->unended || chunk->first_mark > 0 ||
                   fl_fail(err, FL_BAD_INPUT, "line %" PRIu64 ": %s", chunk->first_line,
                           file->unended);
        if (chunk->offset > offset)
            continue;
        if (size >= FL_MAX_LENGTH)
            return fl_fail(err, FL_BAD_INPUT,
                           "line %" PRIu64 ": a row is longer than the limit of 1 GiB; look for a "
                           "quote or bracket that is never closed",
                           chunk->first_line);
        size *= 2;
    }
}

bool fl_text_next_chunk(void *reader, const fl_chunk *previous, fl_chunk *next, bool *found,
                        fl_error *err)
{
    fl_text_file *file = reader;
    *next =
        (fl_chunk){.offset = file->start, .first_line = file->start_line, .dialect = file->dialect};
    if (previous) {
        next->offset = previous->offset + previous->size;
        next->first_row = previous->first_row + previous->rows;
        next->first_line = previous->first_line + previous->lines;
        next->first_mark = previous->first_mark + previous->marks;
    }
    fl_buf window = {0};
    bool ok = find_chunk(file, next, &window, err);
    fl_buf_free(&window);
    *found = next->rows > 0;
    return ok;
}

void *fl_text_walk_open(void *reader, const fl_projection *wanted)
{
    fl_text_walk *walk = FL_NEW(fl_text_walk);
    *walk = (fl_text_walk){.file = reader, .wanted = wanted};
    return walk;
}

void fl_text_walk_close(void *walk)
{
    fl_buf_free(&((fl_text_walk *)walk)->bytes);
    free(walk);
}

static bool fail_changed(fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "the file has changed since it was opened; open it again");
}

static bool load(fl_text_walk *walk, const fl_chunk *chunk, fl_error *err)
{
    walk->chunk.rows = 0;
    walk->bytes.len = walk->valid = 0;
    char *bytes = fl_buf_reserve(&walk->bytes, chunk->size);
    if (!fl_input_read(walk->file->input, chunk->offset, bytes, chunk->size, &walk->bytes.len, err))
        return false;
    if (walk->bytes.len < chunk->size)
        return fail_changed(err);
    walk->chunk = *chunk;
    walk->index = UINT32_MAX;
    return true;
}

bool fl_text_walk_to(fl_text_walk *walk, const fl_chunk *chunk, uint32_t index, fl_record *out,
                     uint64_t *line, fl_error *err)
{
    bool loaded = walk->chunk.rows > 0 && walk->chunk.offset == chunk->offset &&
                  walk->chunk.dialect == chunk->dialect;
    if (!loaded && !load(walk, chunk, err))
        return false;
    if (index < walk->index) {
        walk->rest = fl_buf_view(&walk->bytes);
        walk->index = 0;
        walk->valid = 0;
        walk->line = chunk->first_line;
        walk->marks = chunk->first_mark;
    }
    while (walk->index <= index) {
        *out = (fl_record){0};
        fl_cut cut = walk->rest.len
                         ? walk->file->cut(chunk->dialect, walk->rest, FL_CHUNK_ENDS, out)
                         : FL_CUT_FAULT;
        if (cut == FL_CUT_FAULT)
            return fail_changed(err);
        *line = walk->line;
        walk->rest = fl_str_from(walk->rest, out->size);
        walk->line += out->lines;
        walk->marks += out->marks;
        walk->index += cut == FL_CUT_RECORD;
    }
    return true;
}

bool fl_text_check(fl_str text, uint64_t line, fl_error *err)
{
    size_t valid = fl_utf8_valid_prefix(text);
    return valid == text.len || fl_fail(err, FL_BAD_ROW, "line %" PRIu64 ": " FL_NOT_UTF8,
                                        line + fl_count_lines((fl_str){text.ptr, valid}),
                                        (unsigned char)text.ptr[valid]);
}

bool fl_text_walk_check(fl_text_walk *walk, const fl_record *record, uint64_t line, fl_error *err)
{
    size_t start = (size_t)(record->text.ptr - walk->bytes.data), end = start + record->text.len;
    /* One long check is faster than many short ones. */
    if (end > walk->valid)
        walk->valid = start + fl_utf8_valid_prefix(fl_str_from(fl_buf_view(&walk->bytes), start));
    if (end > walk->valid)
        return fl_text_check(record->text, line, err);
    return !record->flaw || fl_fail(err, FL_BAD_ROW, "line %" PRIu64 ": %s", line, record->flaw);
}
