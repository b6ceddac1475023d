#include "formats/csv/cells.h"

#include <stdlib.h>

#include "base/scan.h"

const char fl_csv_bad_quote[] =
    "a cell opens with a quote that is never closed, or has text after its closing quote; double "
    "the quotes inside it, or add --no-quotes if quotes are data";

/* The quote that closes the cell which opens at `at`, or `end`. */
static inline const char *closing_quote(const char *at, const char *end, uint32_t *lines,
                                        bool *escaped)
{
    for (at++; (at = fl_scan_for(at, end, '"', '\n', '\r')) < end;) {
        if (*at != '"') {
            at += fl_line_end(at, end, FL_FILE_ENDS);
            ++*lines;
        } else if (at + 1 < end && at[1] == '"') {
            at += 2;
            *escaped = true;
        } else {
            break;
        }
    }
    return at;
}

static fl_cut gap_or_record(uint32_t dialect, fl_record *record)
{
    char delimiter = (char)dialect;
    bool has_delimiter = false;
    if (dialect & FL_CSV_BLANK_ROWS)
        return FL_CUT_RECORD;
    for (size_t i = 0; i < record->text.len; i++) {
        char c = record->text.ptr[i];
        has_delimiter |= c == delimiter;
        if (c != delimiter && (c != ' ' || dialect & FL_CSV_ONE_COLUMN))
            return FL_CUT_RECORD;
    }
    if (has_delimiter && dialect & FL_CSV_LITERAL)
        return FL_CUT_RECORD;
    record->marks = has_delimiter;
    return FL_CUT_GAP;
}

fl_cut fl_csv_cut(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out)
{
    if (FL_UNLIKELY(dialect & FL_CSV_RARE)) {
        fl_cut cut = fl_csv_cut_rare(dialect, text, ending, out);
        return cut == FL_CUT_RECORD ? gap_or_record(dialect, out) : cut;
    }
    char delimiter = (char)dialect, quote = dialect & FL_CSV_QUOTES ? '"' : '\n';
    const char *at = text.ptr, *end = text.ptr + text.len;
    uint32_t lines = 0;
    while ((at = fl_scan_for(at, end, quote, '\n', '\r')) < end && *at == '"') {
        if (at > text.ptr && at[-1] != delimiter) {
            at++;
            continue;
        }
        uint32_t inside = 0;
        bool escaped;
        const char *close = closing_quote(at, end, &inside, &escaped);
        if (end - close < 2 && ending == FL_MORE_FOLLOWS)
            return FL_CUT_SHORT;
        if (close == end ||
            (close + 1 < end && close[1] != delimiter && close[1] != '\n' && close[1] != '\r')) {
            /* The bad record ends with this line, so that it swallows no other. */
            out->flaw = fl_csv_bad_quote;
            at = fl_scan_for(at, end, '\n', '\r', '\n');
            break;
        }
        lines += inside;
        at = close + 1;
    }
    size_t terminator = at < end ? fl_line_end(at, end, ending) : 0;
    if (terminator == 0 && ending == FL_MORE_FOLLOWS)
        return FL_CUT_SHORT;
    out->text = (fl_str){text.ptr, (size_t)(at - text.ptr)};
    out->size = out->text.len + terminator;
    out->lines = lines + (terminator > 0);
    return gap_or_record(dialect, out);
}

typedef struct {
    fl_arena *arena;
    fl_str cell;
} unescaped;

static void keep_cell(void *bytes, size_t len, void *context)
{
    unescaped *result = context;
    result->cell = fl_arena_str(result->arena, (fl_str){bytes, len});
}

static fl_str unescape(fl_csv_cells *cells, fl_str quoted, fl_arena *arena)
{
    if (!cells->has_parser)
        csv_init(&cells->parser, 0);
    cells->has_parser = true;
    /* libcsv grows its buffer by this step, so a small one is quadratic on a long cell. */
    csv_set_blk_size(&cells->parser, quoted.len + 1);
    unescaped result = {.arena = arena};
    if (csv_parse(&cells->parser, quoted.ptr, quoted.len, keep_cell, NULL, &result) != quoted.len)
        fl_out_of_memory();
    csv_fini(&cells->parser, keep_cell, NULL, &result);
    return result.cell;
}

/* The quote that closes a cell of a record that has no flaw. */
static inline const char *known_closing_quote(const char *at, const char *end, bool *escaped)
{
    while ((at = memchr(at + 1, '"', (size_t)(end - at - 1))) && at + 1 < end && at[1] == '"') {
        *escaped = true;
        at++;
    }
    return at ? at : end - 1;
}

void fl_csv_split(fl_csv_cells *out, uint32_t dialect, fl_str record, fl_arena *arena)
{
    char delimiter = (char)dialect;
    const char *end = record.ptr + record.len;
    out->cells.count = out->count = 0;
    out->has_quoted = false;
    if (FL_UNLIKELY(dialect & FL_CSV_RARE)) {
        fl_csv_split_rare(out, dialect, record, arena);
        return;
    }
    for (const char *at = record.ptr;; at++) {
        fl_str cell = {at, 0};
        if (at < end && *at == '"' && dialect & FL_CSV_QUOTES) {
            bool escaped = false;
            at = known_closing_quote(at, end, &escaped) + 1;
            cell.len = (size_t)(at - cell.ptr);
            cell = escaped ? unescape(out, cell, arena) : fl_str_slice(cell, 1, cell.len - 1);
            out->has_quoted = true;
        } else {
            at = fl_scan_for(at, end, delimiter, delimiter, delimiter);
            cell.len = (size_t)(at - cell.ptr);
        }
        if (out->count++ < FL_MAX_COLUMNS)
            FL_PUSH(out->cells, cell);
        if (at >= end)
            return;
    }
}

fl_str fl_csv_undouble(fl_str inside, fl_arena *arena)
{
    const char *at = inside.ptr, *end = at + inside.len, *quote = memchr(at, '"', inside.len);
    if (!quote)
        return inside;
    char *text = fl_arena_alloc(arena, inside.len), *to = text;
    for (; quote; quote = memchr(at, '"', (size_t)(end - at))) {
        to = mempcpy(to, at, (size_t)(quote + 1 - at));
        at = quote + 2;
    }
    return (fl_str){text, (size_t)((char *)mempcpy(to, at, (size_t)(end - at)) - text)};
}

bool fl_csv_has_bare_quote(uint32_t dialect, fl_str record)
{
    const char *end = record.ptr + record.len;
    uint32_t lines = 0;
    bool escaped;
    for (const char *at = record.ptr; at < end && (at = memchr(at, '"', (size_t)(end - at)));
         at++) {
        if (at > record.ptr && at[-1] != (char)dialect)
            return true;
        at = closing_quote(at, end, &lines, &escaped);
    }
    return false;
}

void fl_csv_cells_free(fl_csv_cells *cells)
{
    free(cells->cells.items);
    if (cells->has_parser)
        csv_free(&cells->parser);
}
