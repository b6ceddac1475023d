/* Reads one sheet of an .xlsx workbook as a table. A row's line is its number in the sheet. */
#include <stdlib.h>

#include "formats/csv/header.h"
#include "formats/csv/table.h"
#include "formats/xlsx/sheet.h"

enum { SAMPLED_ROWS = 1000, MOST_NAMES = 8 };

/* Empty cells take no room in the file, so its size does not bound them. */
#define MOST_CELLS ((uint64_t)500 * 1000 * 1000)
/* A sheet of this much XML is measured whole, whatever it states of itself. */
#define SMALL_SHEET ((uint64_t)4 << 20)

typedef struct {
    fl_table table;
    fl_workbook book;
    const fl_sheet_entry *entry;
    fl_sheet *sheet;
    uint64_t rows_above; /* the data */
    size_t first_column;
    _Atomic uint64_t empty_lines;
} xlsx_reader;

typedef struct {
    xlsx_reader *reader;
    fl_sheet_cursor cursor;
    fl_str *cells;
    fl_cell_form *forms;
    fl_arena scratch;
} xlsx_decoder;

/* Columns from `first` up to `end`. Zero is none. */
typedef struct {
    size_t first, end;
} span;

static span widen(span old, const fl_sheet_row *row)
{
    for (size_t i = 0; i < row->cells.count; i++) {
        size_t column = row->cells.items[i].column;
        old = (span){old.end ? FL_MIN(old.first, column) : column, FL_MAX(old.end, column + 1)};
    }
    return old;
}

static void *open_decoder(void *self, const fl_projection *wanted)
{
    (void)wanted;
    xlsx_reader *reader = self;
    xlsx_decoder *decoder = FL_NEW(xlsx_decoder);
    *decoder = (xlsx_decoder){reader,
                              {.sheet = reader->sheet},
                              fl_calloc(reader->table.width, sizeof(fl_str)),
                              .forms = fl_calloc(reader->table.width, sizeof(fl_cell_form))};
    return decoder;
}

static void close_decoder(void *self)
{
    xlsx_decoder *decoder = self;
    fl_sheet_cursor_free(&decoder->cursor);
    fl_arena_free(&decoder->scratch);
    free(decoder->cells);
    free(decoder->forms);
    free(decoder);
}

/* Lays out row `number` of the sheet by column. Past the sheet's end, `out` has no cells. */
static bool spread_row(xlsx_decoder *decoder, uint64_t number, fl_table_row *out, fl_error *err)
{
    const xlsx_reader *reader = decoder->reader;
    const fl_sheet_row *row = &decoder->cursor.row;
    if (!fl_sheet_read(&decoder->cursor, number, err))
        return false;
    *out = (fl_table_row){row->cells.count ? decoder->cells : NULL,
                          decoder->forms,
                          {number - reader->rows_above, row->line}};
    for (size_t i = 0; i < reader->table.width; i++)
        decoder->cells[i] = FL_STR("");
    for (size_t i = 0; i < row->cells.count; i++) {
        const fl_sheet_cell *cell = &row->cells.items[i];
        size_t at = cell->column - reader->first_column;
        if (at >= reader->table.width)
            return fl_fail(
                err, FL_BAD_ROW,
                "line %" PRIu64 ": cell %s is outside the columns that the sheet states; "
                "open the workbook in a spreadsheet and save it again",
                row->line, fl_cell_place_name((fl_cell_place){cell->column, row->line}).text);
        decoder->cells[at] = cell->text;
        decoder->forms[at] = cell->form;
    }
    return true;
}

/* The rows of `chunk`, or with NULL the first rows, which the types are guessed from. Stops at the
 * sheet's end, and then sets `*has_ended`. */
static bool observe_rows(xlsx_decoder *decoder, const fl_chunk *chunk, fl_census *censuses,
                         bool *has_ended, fl_error *err)
{
    xlsx_reader *reader = decoder->reader;
    uint64_t first = chunk ? chunk->first_row : 0, count = chunk ? chunk->rows : SAMPLED_ROWS;
    *has_ended = false;
    for (uint64_t i = first; i < first + count && !*has_ended; i++) {
        fl_table_row row;
        fl_arena_reset(&decoder->scratch);
        if (!spread_row(decoder, reader->rows_above + i, &row, err)) {
            if (err->status != FL_BAD_ROW)
                return false;
        } else if (!(*has_ended = !row.cells)) {
            fl_table_observe(&reader->table, &row, &decoder->scratch, censuses);
            if (!chunk)
                fl_table_sample(&reader->table, &row);
        }
    }
    return true;
}

static bool observe(void *self, const fl_chunk *chunk, bool *enough, fl_error *err)
{
    xlsx_decoder *decoder = self;
    fl_table *table = &decoder->reader->table;
    *enough = false;
    if (table->open_width == 0)
        return true;
    fl_census *censuses = fl_table_censuses(table);
    bool has_ended, ok = observe_rows(decoder, chunk, censuses, &has_ended, err);
    fl_table_count(table, chunk, censuses);
    return ok;
}

static bool decode(void *self, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    xlsx_decoder *decoder = self;
    const xlsx_reader *reader = decoder->reader;
    fl_table_row row;
    bool ok = spread_row(decoder, reader->rows_above + chunk->first_row + index, &row, err);
    out->line = decoder->cursor.row.line;
    return ok && (row.cells || fl_fail(err, FL_BAD_INPUT, "the sheet has lost rows")) &&
           fl_table_read(&reader->table, reader->table.types, &row, arena, &out->value, err);
}

/* The table is taken to be as wide as the fullest of the first rows. */
static bool count_titles(fl_sheet_cursor *cursor, uint64_t *titles, fl_error *err)
{
    fl_row_shape shapes[FL_SHAPED_ROWS];
    FL_VEC(fl_str) texts = {0};
    size_t count = 0, most_filled = 0, width = 0;
    const fl_sheet_row *row = &cursor->row;
    bool ok = true;
    while (count < FL_SHAPED_ROWS && (ok = fl_sheet_read(cursor, count, err)) && row->cells.count) {
        texts.count = 0;
        for (size_t i = 0; i < row->cells.count; i++)
            FL_PUSH(texts, row->cells.items[i].text);
        shapes[count++] = fl_shape_of(texts.items, texts.count, row->line);
        if (texts.count > most_filled) {
            span columns = widen((span){0}, row);
            most_filled = texts.count;
            width = columns.end - columns.first;
        }
    }
    for (size_t i = 0; i < count; i++)
        shapes[i].width = width;
    *titles = count ? fl_count_titles(shapes, count, false) : 0;
    free(texts.items);
    return ok;
}

static bool count_above(fl_sheet_cursor *cursor, uint64_t line, uint64_t *rows, fl_error *err)
{
    for (; fl_sheet_read(cursor, *rows, err); ++*rows) {
        if (cursor->row.cells.count == 0)
            return line == 1 ||
                   fl_fail(err, FL_BAD_INPUT,
                           "--header-line: line %" PRIu64 " is past the last row", line);
        if (cursor->row.line >= line)
            return true;
    }
    return false;
}

static bool check_cell_count(uint64_t rows, size_t width, fl_error *err)
{
    return rows * width <= MOST_CELLS ||
           fl_fail(err, FL_BAD_INPUT,
                   "the sheet's %s columns hold more than the limit of %s cells, empty ones "
                   "included; delete any stray cell far to the right",
                   fl_grouped(width).text, fl_grouped(MOST_CELLS).text);
}

/* Finds the columns that have a cell in row `first` or below. A large sheet is spared the reading
 * if its first rows fill just the columns that it states. */
static bool measure(xlsx_reader *reader, fl_sheet_cursor *cursor, uint64_t first, fl_error *err)
{
    bool is_large = fl_zip_at(reader->book.zip, reader->entry->member)->size > SMALL_SHEET;
    span columns = {0};
    for (uint64_t count = 0;; count++) {
        if (!fl_sheet_read(cursor, first + count, err) ||
            !check_cell_count(count, columns.end - columns.first, err))
            return false;
        if (cursor->row.cells.count == 0)
            break;
        columns = widen(columns, &cursor->row);
        if (is_large && count == SAMPLED_ROWS) {
            fl_sheet_facts stated = fl_sheet_facts_now(reader->sheet);
            if (stated.last_column > 0 && columns.first == stated.first_column &&
                columns.end == stated.last_column + 1)
                break;
        }
    }
    reader->first_column = columns.first;
    reader->table.width = columns.end - columns.first;
    return true;
}

static bool read_header(xlsx_decoder *decoder, uint64_t above, fl_error *err)
{
    fl_table *table = &decoder->reader->table;
    const fl_read_options *options = table->file.options;
    decoder->reader->rows_above = above;
    if (options->no_header)
        return fl_table_name(table, NULL, table->width, err);
    fl_table_row header;
    if (!spread_row(decoder, above, &header, err))
        return false;
    table->titled_line = above > 0 && !options->header_line ? header.place.line : 0;
    decoder->reader->rows_above += 1 + FL_MIN(options->cells.skip_rows, UINT32_MAX);
    return fl_table_name(table, header.cells, table->width, err);
}

static bool guess_types(xlsx_decoder *decoder, fl_error *err)
{
    fl_table *table = &decoder->reader->table;
    fl_census *censuses = fl_table_censuses(table);
    bool has_ended, ok = observe_rows(decoder, NULL, censuses, &has_ended, err);
    fl_table_guess(table, censuses, has_ended);
    return ok;
}

static bool start_reading(xlsx_reader *reader, fl_error *err)
{
    const fl_read_options *options = reader->table.file.options;
    fl_sheet_cursor cursor = {.sheet = reader->sheet};
    uint64_t above = 0;
    bool ok = options->header_line ? count_above(&cursor, options->header_line, &above, err)
                                   : options->no_header || count_titles(&cursor, &above, err);
    if (options->no_header)
        above += FL_MIN(options->cells.skip_rows, UINT32_MAX);
    ok = ok && measure(reader, &cursor, above, err);
    fl_sheet_cursor_free(&cursor);
    if (!ok)
        return false;
    xlsx_decoder *decoder = open_decoder(reader, NULL);
    ok = read_header(decoder, above, err) && guess_types(decoder, err);
    close_decoder(decoder);
    return ok;
}

static void close_reader(void *self)
{
    xlsx_reader *reader = self;
    fl_sheet_close(reader->sheet);
    fl_workbook_close(&reader->book);
    fl_table_close(reader);
}

static void *open_reader(fl_input *input, const fl_read_options *options, fl_error *err)
{
    xlsx_reader *reader = FL_NEW(xlsx_reader);
    if (fl_table_open(&reader->table, input, options, err) &&
        fl_workbook_open(&reader->book, input, err) &&
        (reader->entry = fl_workbook_find(&reader->book, options->sheet, err)) &&
        (reader->sheet = fl_sheet_open(&reader->book, reader->entry, err)) &&
        start_reading(reader, err))
        return reader;
    close_reader(reader);
    return NULL;
}

/* Counts the empty lines among the rows, and looks for a last row of totals. */
static void look_at_end(xlsx_reader *reader, uint64_t rows)
{
    xlsx_decoder *decoder = open_decoder(reader, NULL);
    fl_table_row first, last;
    fl_error ignored; /* whoever reads the row is told */
    if (spread_row(decoder, reader->rows_above, &first, &ignored) &&
        spread_row(decoder, reader->rows_above + rows - 1, &last, &ignored)) {
        if (last.place.line >= first.place.line + rows)
            reader->empty_lines = last.place.line + 1 - first.place.line - rows;
        if (fl_is_total(decoder->cells, reader->table.width))
            reader->table.total_line = last.place.line;
    }
    close_decoder(decoder);
}

/* A chunk's offset is its block's number, since its rows have no place in the input. */
static bool next_chunk(void *self, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err)
{
    xlsx_reader *reader = self;
    uint64_t first = previous ? previous->first_row + previous->rows : 0;
    fl_sheet_block block;
    if (!fl_sheet_find(reader->sheet, reader->rows_above + first, &block, err))
        return false;
    *found = block.rows > 0;
    if (!*found && previous)
        look_at_end(reader, first);
    if (!*found)
        return true;
    uint64_t end = block.first_row + block.rows - reader->rows_above;
    *next = (fl_chunk){.first_row = first,
                       .offset = block.index,
                       .size = block.size,
                       .rows = (uint32_t)(end - first),
                       .fraction = block.fraction};
    return check_cell_count(end, reader->table.width, err);
}

static const char *sheet_name(void *self, size_t index)
{
    const fl_workbook *book = &((xlsx_reader *)self)->book;
    return index < book->sheets.count ? book->sheets.items[index].name : NULL;
}

static void explain_choice(const xlsx_reader *reader, const char *path, fl_job *job)
{
    const fl_workbook *book = &reader->book;
    fl_buf others = {0};
    for (size_t i = 1; i < FL_MIN(book->sheets.count, MOST_NAMES + 1); i++)
        fl_buf_printf(&others, "%s`%s`", i > 1 ? ", " : "", book->sheets.items[i].name);
    if (book->sheets.count > MOST_NAMES + 1)
        fl_buf_printf(&others, " and %zu more", book->sheets.count - MOST_NAMES - 1);
    if (others.len > 0 && !reader->table.file.options->sheet)
        fl_job_warn(job, "%s: the first sheet, `%s`, is read%s; --sheet chooses another: %s", path,
                    reader->entry->name, reader->entry->is_hidden ? ", though it is hidden" : "",
                    fl_buf_cstr(&others));
    if (reader->table.width == 0)
        fl_job_warn(job, "%s: the sheet `%s` is empty", path, reader->entry->name);
    fl_buf_free(&others);
}

static void explain_oddities(xlsx_reader *reader, const char *path, fl_job *job)
{
    static const struct {
        const char *noun, *effect;
    } words[FL_ODDITIES] = {
        [FL_UNCOMPUTED] = {"uncomputed formula",
                           "read as null; open the workbook in a spreadsheet and save it again"},
        [FL_PART_SHOWN] = {"cell", "cut to the date or the time that the number format shows; "
                                   "a format with both keeps both"},
        [FL_MERGED] = {"merged range",
                       "read with the value in the first cell, and null in the rest"},
        [FL_HIDDEN_ROW] = {"hidden row", "read like any other"},
    };
    fl_sheet_facts facts = fl_sheet_facts_now(reader->sheet);
    for (size_t i = 0; i < FL_ODDITIES; i++) {
        uint64_t count = facts.oddities[i].count;
        fl_cell_place first = facts.oddities[i].first;
        if (i == FL_HIDDEN_ROW)
            first.column = reader->first_column;
        if (count > 0)
            fl_job_warn(job, "%s: %s %s%s, %s %s, %s %s", path, fl_grouped(count).text,
                        words[i].noun, fl_plural(count), count == 1 ? "at" : "from",
                        fl_cell_place_name(first).text, count == 1 ? "is" : "are", words[i].effect);
    }
}

static void explain(void *self, fl_job *job)
{
    xlsx_reader *reader = self;
    const char *path = fl_input_path(reader->table.file.input);
    explain_choice(reader, path, job);
    fl_table_explain(reader, job);
    /* A count of part of the sheet would be told again, as another warning. */
    if (fl_sheet_facts_now(reader->sheet).are_final)
        explain_oddities(reader, path, job);
    uint64_t empty = reader->empty_lines;
    if (empty > 0)
        fl_job_warn(job, "%s: skipped %s line%s of empty cells", path, fl_grouped(empty).text,
                    fl_plural(empty));
}

static const fl_deciding_ops deciding = {.observe = observe,
                                         .conclude = fl_table_conclude,
                                         .save = fl_table_save,
                                         .load = fl_table_load};

const fl_reader_type fl_xlsx_reader = {
    .name = "xlsx",
    .extensions = "xlsm",
    .open = open_reader,
    .schema = fl_table_schema,
    .next_chunk = next_chunk,
    .explain = explain,
    .sheet_name = sheet_name,
    .close = close_reader,
    .open_decoder = open_decoder,
    .decode = decode,
    .close_decoder = close_decoder,
    .deciding = &deciding,
};
