/* Cuts and splits the records of the rare dialects, a byte at a time. */
#include "base/scan.h"
#include "formats/csv/cells.h"

typedef struct {
    uint32_t dialect;
    const char *at, *end;
    char *to; /* where the cell's text goes; NULL for nowhere */
    const char *flaw;
    bool is_quoted, is_unclosed;
} scanner;

static bool ends_line(char c)
{
    return c == '\n' || c == '\r';
}

static bool starts_comment(const scanner *s)
{
    return FL_CSV_COMMENT_OF(s->dialect) && *s->at == FL_CSV_COMMENT_OF(s->dialect);
}

static bool ends_cell(const scanner *s)
{
    return s->at == s->end || *s->at == (char)s->dialect || ends_line(*s->at) || starts_comment(s);
}

static void take_byte(scanner *s)
{
    s->at += s->dialect & FL_CSV_BACKSLASH && *s->at == '\\' && s->at + 1 < s->end;
    if (s->to)
        *s->to++ = *s->at;
    s->at++;
}

static void skip_spaces(scanner *s)
{
    while (s->dialect & FL_CSV_SPACED && s->at < s->end && *s->at == ' ')
        s->at++;
}

static void scan_quoted(scanner *s, char quote)
{
    s->is_quoted = true;
    for (s->at++; s->at < s->end; take_byte(s))
        if (*s->at == quote && (++s->at == s->end || *s->at != quote))
            return;
    s->is_unclosed = true;
}

/* Stops at what ends the cell. A bad cell ends with its line, so that it swallows no other. */
static void scan_cell(scanner *s)
{
    char quote = s->dialect & FL_CSV_SINGLE_QUOTES ? '\'' : '"';
    skip_spaces(s);
    if (!(s->dialect & FL_CSV_QUOTES) || s->at == s->end || *s->at != quote) {
        while (!ends_cell(s))
            take_byte(s);
        return;
    }
    const char *start = s->at;
    scan_quoted(s, quote);
    if ((char)s->dialect != ' ')
        skip_spaces(s);
    if (s->is_unclosed || !ends_cell(s)) {
        s->flaw = fl_csv_bad_quote;
        s->at = fl_scan_for(start, s->end, '\n', '\r', '\n');
    }
}

static bool next_cell(scanner *s)
{
    bool follows = s->at < s->end && *s->at == (char)s->dialect;
    s->at += follows;
    return follows;
}

fl_cut fl_csv_cut_rare(uint32_t dialect, fl_str text, fl_ending ending, fl_record *out)
{
    scanner s = {dialect, text.ptr, .end = text.ptr + text.len};
    bool is_comment = starts_comment(&s);
    do
        scan_cell(&s);
    while (next_cell(&s));
    const char *stop = fl_scan_for(s.at, s.end, '\n', '\r', '\n');
    size_t terminator = stop < s.end ? fl_line_end(stop, s.end, ending) : 0;
    if ((terminator == 0 || s.is_unclosed) && ending == FL_MORE_FOLLOWS)
        return FL_CUT_SHORT;
    out->text = (fl_str){text.ptr, (size_t)(s.at - text.ptr)};
    out->size = (size_t)(stop - text.ptr) + terminator;
    out->lines = fl_count_lines(out->text) + (terminator > 0);
    out->flaw = s.flaw;
    return is_comment ? FL_CUT_GAP : FL_CUT_RECORD;
}

void fl_csv_split_rare(fl_csv_cells *out, uint32_t dialect, fl_str record, fl_arena *arena)
{
    /* A cell with a flaw is not split, so no byte is taken twice. */
    scanner s = {dialect, record.ptr, record.ptr + record.len,
                 .to = fl_arena_alloc(arena, record.len + 1)};
    do {
        const char *start = s.to;
        scan_cell(&s);
        if (out->count++ < FL_MAX_COLUMNS)
            FL_PUSH(out->cells, (fl_str){start, (size_t)(s.to - start)});
    } while (next_cell(&s));
    out->has_quoted = s.is_quoted;
}
