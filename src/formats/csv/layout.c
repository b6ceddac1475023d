#include "formats/csv/layout.h"

#include "formats/csv/types.h"

enum { SAMPLED_RECORDS = 64, MOST_TITLES = 4 };

typedef struct {
    fl_record record;
    size_t offset, width, filled;
    uint32_t line;
    bool names; /* every cell could be a column's name */
    bool belies_quoting;
} sampled;

typedef struct {
    sampled records[SAMPLED_RECORDS];
    size_t count;
} sampling;

bool fl_csv_belies_quoting(uint32_t dialect, const fl_record *record, const fl_csv_cells *cells,
                           size_t width)
{
    return record->flaw || fl_csv_has_bare_quote(dialect, record->text) ||
           (cells->has_quoted && cells->count != width && fl_count_lines(record->text) > 0);
}

static void describe(sampled *out, uint32_t dialect, fl_csv_cells *cells, fl_arena *arena)
{
    fl_csv_split(cells, out->record.flaw ? dialect & ~(uint32_t)FL_CSV_QUOTES : dialect,
                 out->record.text, arena);
    out->width = cells->count;
    out->belies_quoting = fl_csv_belies_quoting(dialect, &out->record, cells, cells->count);
    out->names = true;
    for (size_t i = 0; i < cells->cells.count; i++) {
        fl_str cell = cells->cells.items[i];
        fl_value value;
        out->filled += cell.len > 0;
        out->names &= fl_csv_classify(cell, &value) == FL_CELL_TEXT && cell.ptr[0] != ' ';
    }
}

static void take_sample(sampling *out, uint32_t dialect, fl_str text, fl_ending ending)
{
    fl_csv_cells cells = {0};
    fl_arena arena = {0};
    out->count = 0;
    for (sampled next = {0}; next.offset < text.len && out->count < SAMPLED_RECORDS;) {
        fl_cut cut = fl_csv_cut(dialect, fl_str_from(text, next.offset), ending, &next.record);
        if (cut == FL_CUT_SHORT)
            break;
        if (cut == FL_CUT_RECORD) {
            describe(&next, dialect, &cells, &arena);
            out->records[out->count++] = next;
        }
        next = (sampled){.offset = next.offset + next.record.size,
                         .line = next.line + next.record.lines};
    }
    fl_csv_cells_free(&cells);
    fl_arena_free(&arena);
}

/* The share of the records below `header` that are as wide as it is. */
static double agreement(const sampling *sample, size_t header)
{
    size_t agreeing = 0, below = sample->count - header - 1;
    for (size_t i = header + 1; i < sample->count; i++)
        agreeing += sample->records[i].width == sample->records[header].width;
    return below ? (double)agreeing / (double)below : 1;
}

/* Lines of one cell above a row of names that the rest agree with. A single word there is more
 * likely a column's name, unless it is set off by a blank line or padded far. */
static size_t count_titles(const sampling *sample, bool usual_delimiter)
{
    size_t titles = 0;
    while (titles < MOST_TITLES && titles < sample->count && sample->records[titles].filled == 1)
        titles++;
    if (titles == 0 || titles + 1 >= sample->count)
        return 0;
    const sampled *first = &sample->records[0], *header = &sample->records[titles];
    if (header->width < 2 || !header->names || agreement(sample, titles) < 0.9)
        return 0;
    bool set_off = header->line > first->line + titles;
    bool phrase = memchr(first->record.text.ptr, ' ', first->record.text.len) ||
                  fl_str_starts(first->record.text, FL_STR("sep="));
    return set_off || phrase || header->width > 2 || (usual_delimiter && first->width == 1) ? titles
                                                                                            : 0;
}

/* Returns how well the delimiter fits: 0 if it gives one column. */
static double try_delimiter(fl_str text, fl_ending ending, char delimiter, bool usual,
                            const fl_read_options *options, fl_csv_layout *out)
{
    sampling sample;
    *out = (fl_csv_layout){
        .dialect = (unsigned char)delimiter | (options->no_quotes ? 0U : FL_CSV_QUOTES) |
                   (options->no_header || options->no_infer ? FL_CSV_LITERAL : 0U)};
    take_sample(&sample, out->dialect, text, ending);
    for (size_t i = 0; delimiter == '\t' && out->dialect & FL_CSV_QUOTES && i < sample.count; i++) {
        if (sample.records[i].belies_quoting) {
            out->dialect &= ~(uint32_t)FL_CSV_QUOTES;
            take_sample(&sample, out->dialect, text, ending);
        }
    }
    if (sample.count == 0)
        return 0;
    out->titles = options->no_header ? 0 : count_titles(&sample, usual);
    const sampled *header = &sample.records[out->titles];
    out->header = header->record;
    out->offset = header->offset;
    out->lines = header->line;
    out->width = header->width;
    if (out->width == 1) {
        out->dialect |= FL_CSV_ONE_COLUMN;
        return 0;
    }
    /* Agreement decides; then the lack of a title; then more columns. */
    double fit = agreement(&sample, out->titles);
    if (options->no_header && !usual && fit < 0.9)
        return 0;
    return (fit >= 0.9 ? 4 : 2 * fit) + (out->titles ? 0 : 1) + (1 - 1 / (double)out->width);
}

fl_csv_layout fl_csv_find_layout(fl_str sample, fl_ending ending, char delimiter, bool only,
                                 const fl_read_options *options)
{
    fl_csv_layout best, other;
    double best_fit = try_delimiter(sample, ending, delimiter, true, options, &best);
    /* The delimiter that the name promises is kept whenever it works. */
    for (const char *next = best_fit >= 5 || only ? "" : ",\t;"; *next; next++) {
        double fit =
            *next == delimiter ? 0 : try_delimiter(sample, ending, *next, false, options, &other);
        if (fit > best_fit) {
            best = other;
            best_fit = fit;
        }
    }
    return best;
}

bool fl_csv_parse_delimiter(const char *typed, char *out, fl_error *err)
{
    bool is_tab = strcmp(typed, "\\t") == 0 || fl_str_is_nocase(fl_cstr(typed), "tab");
    *out = (char)(is_tab ? '\t' : typed[0]);
    return is_tab || (strlen(typed) == 1 && !strchr("\"\r\n", *out)) ||
           fl_fail(err, FL_BAD_USAGE,
                   "--delimiter takes one ASCII character other than a quote, or `tab`, not `%s`",
                   typed);
}

bool fl_csv_is_total(const fl_csv_cells *cells)
{
    fl_str heading = {0}, word;
    for (size_t i = 0; i + 1 < cells->cells.count && heading.len == 0; i++)
        heading = fl_str_trim(cells->cells.items[i]);
    heading.len -= heading.len > 0 && heading.ptr[heading.len - 1] == ':';
    fl_str rest = heading;
    if (fl_str_next(&rest, ' ', &word) && fl_str_word_index("grand", word) != FL_NONE)
        heading = rest;
    return heading.len > 0 && fl_str_word_index("total totals sum", heading) != FL_NONE;
}
