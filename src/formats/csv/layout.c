#include "formats/csv/layout.h"

#include "formats/csv/header.h"

typedef struct {
    fl_record record;
    size_t offset;
    bool belies_quoting, ends_empty;
} sampled;

typedef struct {
    sampled records[FL_SHAPED_ROWS];
    fl_row_shape shapes[FL_SHAPED_ROWS];
    size_t count;
} sampling;

bool fl_csv_questions_quoting(uint32_t dialect)
{
    return (char)dialect == '\t' && dialect & FL_CSV_QUOTES &&
           !(dialect & (FL_CSV_SINGLE_QUOTES | FL_CSV_BACKSLASH));
}

bool fl_csv_belies_quoting(uint32_t dialect, const fl_record *record, const fl_csv_cells *cells,
                           size_t width)
{
    return record->flaw || fl_csv_has_bare_quote(dialect, record->text) ||
           (cells->has_quoted && cells->count != width && fl_count_lines(record->text) > 0);
}

static void add_record(sampling *out, sampled next, uint64_t line, uint32_t dialect,
                       fl_csv_cells *cells, fl_arena *arena)
{
    fl_csv_split(cells, next.record.flaw ? dialect & ~(uint32_t)FL_CSV_QUOTES : dialect,
                 next.record.text, arena);
    next.belies_quoting = fl_csv_belies_quoting(dialect, &next.record, cells, cells->count);
    next.ends_empty = cells->cells.items[cells->cells.count - 1].len == 0;
    out->shapes[out->count] = fl_shape_of(cells->cells.items, cells->cells.count, line);
    out->shapes[out->count].width = cells->count;
    out->records[out->count++] = next;
}

/* What a first line such as `sep=;` tells Excel; else 0. A card that counts lines counts it too. */
static char stated_delimiter(fl_str text, const fl_read_options *options)
{
    size_t quotes = fl_str_starts(text, FL_STR("\""));
    text = fl_str_from(text, quotes);
    if (options->csv.places_header || text.len < 6 + quotes ||
        !fl_str_is_nocase(fl_str_slice(text, 0, 4), "sep="))
        return 0;
    char delimiter = text.ptr[4], after = text.ptr[5 + quotes];
    bool is_mark = delimiter > 0 && !fl_is_letter(delimiter) && !fl_is_digit(delimiter) &&
                   !strchr("\"\r\n", delimiter);
    return (char)(is_mark && (after == '\n' || after == '\r' || after == delimiter) ? delimiter
                                                                                    : 0);
}

/* For a table of one column: a byte that every sampled line has equally often, or 0. */
static char likely_delimiter(const sampling *sample)
{
    for (const char *mark = "|,;\t^~\x01 "; sample->count > 2 && *mark; mark++) {
        size_t first = 0, agreeing = 0;
        for (size_t i = 0; i == agreeing && i < sample->count; i++) {
            fl_str text = sample->records[i].record.text;
            size_t count = 0;
            for (size_t k = 0; k < text.len; k++)
                count += text.ptr[k] == *mark;
            first = i ? first : count;
            /* One space is as likely in a name. */
            agreeing += count == first && count > (*mark == ' ');
        }
        if (agreeing == sample->count)
            return *mark;
    }
    return 0;
}

/* The records from the first that the options do not pass over. */
static void take_sample(sampling *out, uint32_t dialect, fl_str text, fl_ending ending,
                        const fl_read_options *options)
{
    fl_csv_cells cells = {0};
    fl_arena arena = {0};
    uint64_t lines_above = options->csv.lines_above, line = 0,
             rows_above = options->no_header ? options->cells.skip_rows : options->csv.rows_above;
    out->count = 0;
    sampled next = {0};
    /* These are no records, so a stray quote in them means nothing. */
    uint64_t first_line = FL_MAX(options->header_line, stated_delimiter(text, options) ? 2 : 1);
    for (; line + 1 < first_line && next.offset < text.len; line++) {
        if (fl_cut_line(0, fl_str_from(text, next.offset), ending, &next.record) == FL_CUT_SHORT)
            return;
        next = (sampled){.offset = next.offset + next.record.size};
    }
    while (next.offset < text.len && out->count < FL_SHAPED_ROWS) {
        fl_cut cut = fl_csv_cut(dialect, fl_str_from(text, next.offset), ending, &next.record);
        if (cut == FL_CUT_SHORT)
            break;
        if (lines_above > 0)
            lines_above--;
        else if (cut == FL_CUT_RECORD && rows_above > 0)
            rows_above--;
        else if (cut == FL_CUT_RECORD &&
                 (next.record.text.len > 0 || (options->no_header && out->count == 0)))
            add_record(out, next, line, dialect, &cells, &arena);
        line += next.record.lines;
        next = (sampled){.offset = next.offset + next.record.size};
    }
    fl_csv_cells_free(&cells);
    fl_arena_free(&arena);
}

static uint32_t dialect_of(char delimiter, const fl_read_options *options)
{
    const fl_csv_options *csv = &options->csv;
    /* Trimming alone would keep the quotes of `1, "a"`. */
    bool is_spaced = csv->skips_spaces || (options->cells.trim && delimiter != ' ');
    return (unsigned char)delimiter | (options->no_quotes ? 0U : FL_CSV_QUOTES) |
           (options->no_header || options->no_infer ? FL_CSV_LITERAL : 0U) |
           (csv->keeps_blank_lines ? FL_CSV_BLANK_ROWS : 0U) | (is_spaced ? FL_CSV_SPACED : 0U) |
           (csv->single_quotes ? FL_CSV_SINGLE_QUOTES : 0U) |
           (csv->backslash_escapes ? FL_CSV_BACKSLASH : 0U) | FL_CSV_COMMENT(csv->comment);
}

/* R quotes the header and each row's name. Without that sign, the extra cell could be anywhere. */
static bool names_rows(const sampling *sample, uint32_t dialect)
{
    bool has_last = false;
    for (size_t i = 0; i < sample->count; i++) {
        if (sample->records[i].record.text.ptr[0] != '"' ||
            sample->shapes[i].width != sample->shapes->width + (i > 0))
            return false;
        has_last |= i > 0 && !sample->records[i].ends_empty;
    }
    return has_last && dialect & FL_CSV_QUOTES && sample->shapes->width > 1;
}

/* Returns how well the delimiter fits: 0 if it gives one column. */
static double try_delimiter(fl_str text, fl_ending ending, char delimiter, bool usual,
                            const fl_read_options *options, fl_csv_layout *out)
{
    sampling sample;
    *out = (fl_csv_layout){.dialect = dialect_of(delimiter, options)};
    take_sample(&sample, out->dialect, text, ending, options);
    for (size_t i = 0; fl_csv_questions_quoting(out->dialect) && i < sample.count; i++) {
        if (sample.records[i].belies_quoting) {
            out->dialect &= ~(uint32_t)FL_CSV_QUOTES;
            take_sample(&sample, out->dialect, text, ending, options);
        }
    }
    if (sample.count == 0) {
        out->offset = text.len;
        return 0;
    }
    if (!options->no_header && !options->csv.places_header && !options->header_line) {
        out->titles = fl_count_titles(sample.shapes, sample.count, usual);
        out->names_rows = out->titles == 0 && names_rows(&sample, out->dialect);
    }
    out->header = sample.records[out->titles].record;
    out->offset = sample.records[out->titles].offset;
    out->lines = (uint32_t)sample.shapes[out->titles].line;
    out->width = sample.shapes[out->titles].width + out->names_rows;
    if (out->width == 1) {
        out->dialect |= FL_CSV_ONE_COLUMN;
        if (!options->delimiter && !options->no_header)
            out->likely_delimiter = likely_delimiter(&sample);
        return 0;
    }
    /* Agreement decides; then the lack of a title; then more columns. */
    double fit = out->names_rows ? 1 : fl_rows_agreement(sample.shapes, sample.count, out->titles);
    if (options->no_header && !usual && fit < 0.9)
        return 0;
    return (fit >= 0.9 ? 4 : 2 * fit) + (out->titles ? 0 : 1) + (1 - 1 / (double)out->width);
}

fl_csv_layout fl_csv_find_layout(fl_str sample, fl_ending ending, char delimiter, bool only,
                                 const fl_read_options *options)
{
    fl_csv_layout best, other;
    if (!only && stated_delimiter(sample, options)) {
        delimiter = stated_delimiter(sample, options);
        only = true;
    }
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
