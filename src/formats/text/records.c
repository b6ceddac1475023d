#include "formats/text/records.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/utf8.h"
#include "base/wide.h"
#include "formats/text/content.h"

#define CHUNK_SIZE ((size_t)256 << 10)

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
    /* Any file has lines, if they are what the user asks for. */
    bool wants_lines = fl_str_word_index("text txt", fl_cstr(file->options->format)) != FL_NONE;
    return (wants_lines || fl_content_check_kind(fl_buf_view(out), err)) &&
           fl_content_check_encoding(fl_buf_view(out), err);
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

/* Cuts the window's bytes into its chunk. Gaps before the first record move the chunk's start, so
 * that any amount of them costs no memory. Returns why it stopped. */
static fl_cut fill_window(const fl_text_file *file, fl_window *window, fl_ending ending,
                          fl_record *last)
{
    fl_chunk *chunk = &window->chunk;
    fl_str bytes = fl_buf_view(&window->bytes);
    memset(fl_buf_reserve(&window->bytes, FL_WIDE), 0, FL_WIDE);
    if (!window->records)
        window->records = fl_malloc(FL_CHUNK_ROWS * sizeof *window->records);
    for (window->at = 0;;) {
        /* Starting a run costs more than an empty line does. */
        char first = bytes.ptr[window->at];
        if (file->cut_run && chunk->size < CHUNK_SIZE && first != '\n' && first != '\r')
            file->cut_run(window, FL_MIN(bytes.len, window->at + CHUNK_SIZE - chunk->size));
        if (window->at == bytes.len || chunk->size >= CHUNK_SIZE || chunk->rows == FL_CHUNK_ROWS)
            return FL_CUT_GAP;
        *last = (fl_record){0};
        fl_cut cut = file->cut(chunk->dialect, fl_str_from(bytes, window->at), ending, last);
        if (cut != FL_CUT_RECORD && cut != FL_CUT_GAP)
            return cut;
        if (cut == FL_CUT_RECORD || chunk->rows > 0) {
            fl_window_add(window, *last);
            chunk->rows -= cut == FL_CUT_GAP;
            continue;
        }
        window->at += last->size;
        chunk->offset += last->size;
        chunk->first_line += last->lines;
        chunk->first_mark += last->marks;
    }
}

static bool read_window(fl_text_file *file, fl_window *window, size_t size, fl_error *err)
{
    window->bytes.len = 0;
    return fl_input_read(file->input, window->chunk.offset,
                         fl_buf_reserve(&window->bytes, size + FL_WIDE), size, &window->bytes.len,
                         err);
}

static bool find_chunk(fl_text_file *file, fl_window *window, fl_error *err)
{
    const fl_chunk *chunk = &window->chunk;
    for (size_t size = CHUNK_SIZE;;) {
        uint64_t offset = chunk->offset;
        bool ok = read_window(file, window, size, err);
        fl_ending ending = ok && window->bytes.len < size ? FL_FILE_ENDS : FL_MORE_FOLLOWS;
        fl_record last = {0};
        fl_cut stop = fill_window(file, window, ending, &last);
        atomic_store(&file->marks, chunk->first_mark + chunk->marks);
        if (chunk->rows > 0)
            return true;
        if (stop == FL_CUT_END)
            return file->check_rest(file, chunk->offset, chunk->first_line, err);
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

static void free_window(fl_window *window)
{
    fl_buf_free(&window->bytes);
    free(window->records);
    free(window->delimiters.items);
    *window = (fl_window){0};
}

/* Trades `window` for the file's latest, if that holds `wanted` or if `wanted` is NULL. */
static bool trade_latest(fl_text_file *file, fl_window *window, const fl_chunk *wanted)
{
    pthread_mutex_lock(&file->lock);
    bool trades = !wanted || fl_window_holds(&file->latest, wanted);
    if (trades) {
        fl_window latest = file->latest;
        file->latest = *window;
        *window = latest;
    }
    pthread_mutex_unlock(&file->lock);
    return trades;
}

bool fl_text_next_chunk(void *reader, const fl_chunk *previous, fl_chunk *next, bool *found,
                        fl_error *err)
{
    fl_text_file *file = reader;
    fl_chunk *chunk = &file->cutting.chunk;
    *chunk =
        (fl_chunk){.offset = file->start, .first_line = file->start_line, .dialect = file->dialect};
    if (previous) {
        chunk->offset = previous->offset + previous->size;
        chunk->first_row = previous->first_row + previous->rows;
        chunk->first_line = previous->first_line + previous->lines;
        chunk->first_mark = previous->first_mark + previous->marks;
    }
    bool ok = find_chunk(file, &file->cutting, err);
    *next = *chunk;
    if (!(*found = ok && next->rows > 0))
        free_window(&file->cutting);
    trade_latest(file, &file->cutting, NULL);
    if (!*found)
        free_window(&file->cutting);
    return ok;
}

fl_str fl_text_field_name(const fl_text_file *file)
{
    const fl_schema *declared = file->options->declared;
    return declared && declared->field_count == 1 ? declared->fields[0].name : FL_STR("text");
}

void fl_text_close(void *reader)
{
    fl_text_file *file = reader;
    free_window(&file->cutting);
    free_window(&file->latest);
    free(file);
}

void *fl_text_walk_open(void *reader, const fl_projection *wanted)
{
    fl_text_walk *walk = FL_NEW(fl_text_walk);
    *walk = (fl_text_walk){.file = reader, .wanted = wanted};
    return walk;
}

void fl_text_walk_close(void *walk)
{
    free_window(&((fl_text_walk *)walk)->window);
    free(walk);
}

bool fl_text_walk_load(fl_text_walk *walk, const fl_chunk *chunk, fl_error *err)
{
    fl_window *window = &walk->window;
    walk->valid = (fl_str){0};
    window->chunk = (fl_chunk){.offset = chunk->offset, .dialect = chunk->dialect};
    if (trade_latest(walk->file, window, chunk))
        return true;
    fl_record last;
    if (!read_window(walk->file, window, chunk->size, err))
        return false;
    if (window->bytes.len == chunk->size)
        fill_window(walk->file, window, FL_CHUNK_ENDS, &last);
    if (window->chunk.rows == chunk->rows && fl_window_holds(window, chunk))
        return true;
    window->chunk.rows = 0;
    return fl_fail(err, FL_BAD_INPUT, "the file has changed since it was opened; open it again");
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
    const char *start = record->text.ptr, *end = start + record->text.len;
    /* One long check is faster than many short ones. */
    if (!walk->valid.ptr || start < walk->valid.ptr || end > walk->valid.ptr + walk->valid.len) {
        walk->valid = (fl_str){start, (size_t)(walk->window.bytes.data + walk->window.at - start)};
        if ((walk->valid.len = fl_utf8_valid_prefix(walk->valid)) < record->text.len)
            return fl_text_check(record->text, line, err);
    }
    return !record->flaw || fl_fail(err, FL_BAD_ROW, "line %" PRIu64 ": %s", line, record->flaw);
}
