/* Reads CSV and TSV. A TSV's quoting is guessed from the first rows, and decided once every row
 * has been seen. */
#include <stdatomic.h>
#include <stdlib.h>

#include "formats/csv/header.h"
#include "formats/csv/layout.h"
#include "formats/csv/table.h"
#include "formats/csv/written.h"
#include "formats/text/content.h"

#define SAMPLE_SIZE ((size_t)64 << 10)
#define SAMPLE_PER_COLUMN 64

typedef struct {
    fl_table table;
    fl_csv_layout layout;
    atomic_bool quoting_belied;
} csv_reader;

typedef struct {
    fl_text_walk walk;
    fl_csv_cells cells;
    FL_VEC(uint32_t) columns; /* that are wanted */
    fl_cells written;
    fl_str *found; /* its items */
    fl_arena scratch;
} csv_decoder;

static void *open_decoder(void *reader, const fl_projection *wanted)
{
    csv_decoder *decoder = FL_NEW(csv_decoder);
    const fl_table *table = reader;
    const fl_schema *schema = fl_table_schema(reader);
    decoder->walk = (fl_text_walk){.file = reader, .wanted = wanted};
    for (uint32_t i = 0; wanted && i < schema->field_count; i++)
        if (fl_projection_has(wanted, schema->fields[i].name))
            FL_PUSH(decoder->columns, i);
    decoder->written = (fl_cells){.items = decoder->found = fl_calloc(table->width, sizeof(fl_str)),
                                  .keeps_empty = table->rules.keeps_empty};
    return decoder;
}

static void close_decoder(void *self)
{
    csv_decoder *decoder = self;
    fl_csv_cells_free(&decoder->cells);
    fl_arena_free(&decoder->scratch);
    free(decoder->columns.items);
    free(decoder->found);
    fl_text_walk_close(decoder);
}

/* Empty cells past the last column, which spreadsheets leave, do not count. */
static bool has_width(const fl_csv_cells *cells, size_t width)
{
    for (size_t i = width; i < cells->cells.count; i++)
        if (cells->cells.items[i].len > 0)
            return false;
    return cells->count >= width && cells->count == cells->cells.count;
}

/* The text of each cell of a record that has no flaw; NULL if they are not `width`. */
static const fl_str *split_record(csv_decoder *decoder, uint32_t dialect, const fl_record *record,
                                  size_t width, fl_arena *arena)
{
    if (record->cells == width) {
        fl_find_cells(&decoder->walk.window, record, width, decoder->found);
        for (size_t i = 0; i < width; i++)
            decoder->found[i] =
                fl_cell_unquoted(dialect, decoder->found[i], record->has_escapes, arena);
        return decoder->found;
    }
    fl_csv_cells *cells = &decoder->cells;
    fl_csv_split(cells, dialect, record->text, arena);
    for (; record->text.len == 0 && cells->count < width; cells->count++)
        FL_PUSH(cells->cells, record->text);
    return has_width(cells, width) ? cells->cells.items : NULL;
}

/* Gives the row, which has no cells if the record is bad. */
static fl_table_row observe_record(csv_decoder *decoder, uint32_t dialect, const fl_record *record,
                                   fl_place place, fl_census *censuses)
{
    csv_reader *reader = (csv_reader *)decoder->walk.file;
    size_t width = reader->table.width;
    fl_arena_reset(&decoder->scratch);
    fl_table_row row = {.place = place};
    if (!record->flaw)
        row.cells = split_record(decoder, dialect, record, width, &decoder->scratch);
    if (record->cells != width && fl_csv_questions_quoting(dialect) &&
        fl_csv_belies_quoting(dialect, record, &decoder->cells, width))
        reader->quoting_belied = true;
    if (row.cells)
        fl_table_observe(&reader->table, &row, &decoder->scratch, censuses);
    return row;
}

/* The same for a regular record of the right width, under plain rules. */
static void observe_plainly(csv_decoder *decoder, uint32_t dialect, const fl_record *record,
                            fl_place place, fl_census *censuses)
{
    const fl_table *table = (fl_table *)decoder->walk.file;
    size_t open = table->open_width;
    fl_find_cells(&decoder->walk.window, record, open, decoder->found);
    for (size_t i = 0; i < open; i++)
        if (table->columns[i].is_open)
            fl_census_add_padded(&censuses[i], &table->rules,
                                 fl_cell_inside(dialect, decoder->found[i]), place);
}

static bool observe(void *self, const fl_chunk *chunk, bool *enough, fl_error *err)
{
    csv_decoder *decoder = self;
    csv_reader *reader = (csv_reader *)decoder->walk.file;
    fl_table *table = &reader->table;
    if (table->open_width == 0 && !fl_csv_questions_quoting(chunk->dialect))
        return true;
    if (!fl_window_holds(&decoder->walk.window, chunk) &&
        !fl_text_walk_load(&decoder->walk, chunk, err))
        return false;
    bool is_plain = table->rules.is_plain && table->count == table->width &&
                    (table->types->is_plain || !table->file.options->skip_bad_rows);
    fl_census *censuses = fl_table_censuses(table);
    for (uint32_t i = 0; i < chunk->rows; i++) {
        const fl_record *record = &decoder->walk.window.records[i];
        fl_place place = {chunk->first_row + i, chunk->first_line + record->lines_before};
        if (is_plain && record->cells == table->width)
            observe_plainly(decoder, chunk->dialect, record, place, censuses);
        else
            observe_record(decoder, chunk->dialect, record, place, censuses);
    }
    fl_table_count(table, chunk, censuses);
    *enough = reader->quoting_belied;
    return true;
}

static bool revise(void *self)
{
    csv_reader *reader = self;
    if (!atomic_exchange(&reader->quoting_belied, false))
        return false;
    reader->table.file.dialect &= ~(uint32_t)FL_CSV_QUOTES;
    fl_table_forget(&reader->table);
    return true;
}

static bool doubts_only_types(void *reader)
{
    const fl_table *table = reader;
    return !fl_csv_questions_quoting(table->file.dialect) && fl_table_is_sure(table);
}

static bool needs_no_rows(void *reader)
{
    const fl_table *table = reader;
    return table->open_width == 0 && !fl_csv_questions_quoting(table->file.dialect);
}

/* Reads more of the file until it shows a whole first record. */
static bool find_layout(csv_reader *reader, char delimiter, fl_buf *sample, fl_error *err)
{
    fl_text_file *file = &reader->table.file;
    fl_ending ending;
    for (size_t size = SAMPLE_SIZE; fl_text_sample(file, size, sample, &ending, err); size *= 4) {
        reader->layout = fl_csv_find_layout(fl_buf_view(sample), ending, delimiter,
                                            file->options->delimiter, file->options);
        if (reader->layout.width == 0 && ending == FL_FILE_ENDS && file->options->header_line > 1)
            return fl_fail(err, FL_BAD_INPUT,
                           "--header-line: line %" PRIu64 " is past the last row",
                           file->options->header_line);
        if (reader->layout.width > 0 || ending == FL_FILE_ENDS)
            return true;
        if (size >= FL_MAX_LENGTH || sample->len + file->start < size)
            return fl_fail(
                err, FL_BAD_INPUT,
                "line 1: the header never ends; the file is cut short, or is not a table");
    }
    return false;
}

static bool check_look(fl_str sample, const fl_read_options *options, fl_error *err)
{
    fl_look look = options->format ? FL_LOOKS_PLAIN : fl_content_look(sample);
    return (look != FL_LOOKS_JSON && look != FL_LOOKS_HTML) ||
           fl_fail(err, FL_BAD_INPUT, "%s; if it is a table, add --format csv",
                   fl_look_advice(look));
}

static bool read_header(csv_reader *reader, fl_error *err)
{
    const fl_csv_layout *layout = &reader->layout;
    fl_table *table = &reader->table;
    fl_text_file *file = &table->file;
    file->dialect = layout->dialect;
    file->start += layout->offset;
    file->start_line += layout->lines;
    table->titled_line = layout->titles ? file->start_line : 0;
    if (layout->width > FL_MAX_COLUMNS)
        return fl_fail(err, FL_BAD_INPUT, "%s columns are more than the limit of %s",
                       fl_grouped(layout->width).text, fl_grouped(FL_MAX_COLUMNS).text);
    if (layout->width == 0 || file->options->no_header)
        return fl_table_name(table, NULL, layout->width, err);
    if (layout->header.flaw)
        return fl_fail(err, FL_BAD_INPUT, "line %" PRIu64 ": %s", file->start_line,
                       layout->header.flaw);
    if (!fl_text_check(layout->header.text, file->start_line, err))
        return false;
    fl_csv_cells cells = {0};
    fl_csv_split(&cells, layout->dialect, layout->header.text, &table->arena);
    if (layout->names_rows) {
        FL_PUSH(cells.cells, FL_STR(""));
        memmove(cells.cells.items + 1, cells.cells.items, cells.count * sizeof(fl_str));
        cells.cells.items[0] = FL_STR("");
    }
    file->start += layout->header.size;
    file->start_line += layout->header.lines;
    bool ok = fl_table_name(table, cells.cells.items, layout->width, err);
    fl_csv_cells_free(&cells);
    return ok;
}

/* Moves the file's start past `count` rows, or all that it has. */
static bool skip_rows(fl_text_file *file, uint64_t count, fl_error *err)
{
    fl_text_walk *walk = fl_text_walk_open(file, NULL);
    bool ok = true, found = true;
    for (fl_chunk chunk; ok && found && count > 0;) {
        if (!(ok = fl_text_next_chunk(file, NULL, &chunk, &found, err)) || !found)
            break;
        uint32_t taken = (uint32_t)FL_MIN(count, chunk.rows);
        uint64_t line;
        const fl_record *last = fl_text_walk_to(walk, &chunk, taken - 1, &line, err);
        if ((ok = last)) {
            file->start = chunk.offset + (size_t)(last->text.ptr - walk->window.records->text.ptr) +
                          last->size;
            file->start_line = line + last->lines;
        }
        count -= taken;
    }
    file->marks = 0;
    fl_text_walk_close(walk);
    return ok;
}

static void guess_types(csv_reader *reader, fl_buf *sample)
{
    fl_table *table = &reader->table;
    uint32_t dialect = reader->layout.dialect;
    fl_error ignored; /* whoever reads the damaged row is told */
    /* A wide table needs a few rows too, or every cell of its text is tried as a number. */
    size_t size = FL_MAX(SAMPLE_SIZE, SAMPLE_PER_COLUMN * table->width);
    sample->len = 0;
    bool is_whole = fl_input_read(table->file.input, table->file.start,
                                  fl_buf_reserve(sample, size), size, &sample->len, &ignored) &&
                    sample->len < size;
    csv_decoder *decoder = open_decoder(reader, NULL);
    fl_census *censuses = fl_table_censuses(table);
    fl_str rows = fl_buf_view(sample);
    for (fl_record record = {0}; rows.len > 0; rows = fl_str_from(rows, record.size)) {
        record = (fl_record){0};
        fl_cut cut = fl_csv_cut(dialect, rows, is_whole ? FL_FILE_ENDS : FL_MORE_FOLLOWS, &record);
        if (cut == FL_CUT_SHORT)
            break;
        if (cut != FL_CUT_RECORD || table->width == 0)
            continue;
        fl_table_row row = observe_record(decoder, dialect, &record, (fl_place){0}, censuses);
        if (row.cells)
            fl_table_sample(table, &row);
    }
    close_decoder(decoder);
    fl_table_guess(table, censuses, is_whole);
}

static bool start_reading(csv_reader *reader, char delimiter, fl_buf *sample, fl_error *err)
{
    fl_table *table = &reader->table;
    const fl_read_options *options = table->file.options;
    if ((options->delimiter && !fl_csv_parse_delimiter(options->delimiter, &delimiter, err)) ||
        !find_layout(reader, delimiter, sample, err) ||
        !check_look(fl_buf_view(sample), options, err) || !read_header(reader, err))
        return false;
    uint32_t dialect = reader->layout.dialect;
    table->file.cut = fl_csv_cut;
    /* A run stops at a quote after a space, so it suits a file that is only to be trimmed. */
    if (!(dialect & FL_CSV_RARE & ~(uint32_t)FL_CSV_SPACED) && !options->csv.skips_spaces)
        table->file.cut_run = fl_cut_regular_csv;
    table->rules.guesses_commas = (char)dialect == ';' && !options->cells.decimal &&
                                  !fl_str_is(table->rules.marks.thousands, ",");
    if (!options->no_header && options->cells.skip_rows > 0 &&
        !skip_rows(&table->file, options->cells.skip_rows, err))
        return false;
    guess_types(reader, sample);
    return true;
}

static void *open_reader(fl_input *input, const fl_read_options *options, char delimiter,
                         fl_error *err)
{
    csv_reader *reader = FL_NEW(csv_reader);
    fl_buf sample = {0};
    bool ok = fl_table_open(&reader->table, input, options, err) &&
              start_reading(reader, delimiter, &sample, err);
    fl_buf_free(&sample);
    if (ok)
        return reader;
    fl_table_close(reader);
    return NULL;
}

static void look_for_total(fl_table *table, const fl_chunk *last)
{
    csv_decoder *decoder = open_decoder(table, NULL);
    uint64_t line;
    fl_error ignored; /* whoever reads the row is told */
    const fl_record *record =
        fl_text_walk_to(&decoder->walk, last, last->rows - 1, &line, &ignored);
    if (record && !record->flaw) {
        fl_csv_split(&decoder->cells, last->dialect, record->text, &decoder->scratch);
        table->total_line =
            fl_is_total(decoder->cells.cells.items, decoder->cells.cells.count) ? line : 0;
    }
    close_decoder(decoder);
}

static bool next_chunk(void *reader, const fl_chunk *previous, fl_chunk *next, bool *found,
                       fl_error *err)
{
    if (!fl_text_next_chunk(reader, previous, next, found, err))
        return false;
    if (previous && !*found)
        look_for_total(reader, previous);
    return true;
}

static void explain(void *self, fl_job *job)
{
    csv_reader *reader = self;
    const char *path = fl_input_path(reader->table.file.input);
    if (reader->layout.names_rows)
        fl_job_warn(job,
                    "%s: the header is one cell short, so each row's first cell is taken for its "
                    "name, as R writes",
                    path);
    char likely = reader->layout.likely_delimiter;
    if (likely && strchr(",;\t", likely))
        fl_job_warn(job,
                    "%s: each line is one quoted cell, as a spreadsheet saves a file that it did "
                    "not split; split the column there, and save it again",
                    path);
    else if (likely)
        fl_job_warn(job,
                    "%s: this is read as one column, though every line has the same separators; if "
                    "it has more, add --delimiter '%c'",
                    path, likely);
    fl_table_explain(reader, job);
    uint64_t empty = reader->table.file.marks;
    if (empty > 0)
        fl_job_warn(job, "%s: skipped %s line%s of empty cells", path, fl_grouped(empty).text,
                    fl_plural(empty));
}

/* Whether the options change no cell of a regular record. Finds the cells. */
static bool is_as_written(csv_decoder *decoder, const fl_table_types *types,
                          const fl_record *record)
{
    const fl_table *table = (fl_table *)decoder->walk.file;
    if (record->has_escapes && table->rules.null_lengths)
        return false;
    fl_find_cells(&decoder->walk.window, record, record->cells, decoder->found);
    for (size_t i = 0; i < record->cells; i++)
        if (!fl_cell_is_as_written(&table->rules, &types->rules[i], types->schema->fields[i].type,
                                   fl_cell_inside(decoder->written.dialect, decoder->found[i])))
            return false;
    return true;
}

static void decode_as_written(csv_decoder *decoder, const fl_record *record, bool are_found,
                              fl_arena *arena, fl_row *out)
{
    fl_cells *written = &decoder->written;
    size_t count = decoder->columns.count;
    written->record = record->text;
    written->has_escapes = record->has_escapes;
    out->cells = decoder->walk.wanted->or_written & FL_AS_CELLS ? written : NULL;
    if (!are_found)
        fl_find_cells(&decoder->walk.window, record,
                      out->cells ? record->cells
                      : count    ? decoder->columns.items[count - 1] + 1
                                 : 0,
                      decoder->found);
    out->value = fl_cells_read(written, decoder->columns.items, count, arena);
}

/* Gives every field, since the row has no cells to stand for the others. */
static bool decode_values(csv_decoder *decoder, const fl_table_types *types,
                          const fl_record *record, fl_arena *arena, fl_row *out, fl_error *err)
{
    const fl_table *table = (fl_table *)decoder->walk.file;
    fl_table_row row = {
        split_record(decoder, decoder->written.dialect, record, table->width, arena),
        .place.line = out->line};
    if (row.cells)
        return fl_table_read(table, types, &row, arena, &out->value, err);
    size_t found = decoder->cells.count;
    bool is_first = out->line == table->file.start_line && !table->file.options->header_line;
    return fl_fail(
        err, FL_BAD_ROW, "line %" PRIu64 ": %zu cell%s, but the %s has %zu; %s%s", out->line, found,
        fl_plural(found), table->file.options->no_header ? "first row" : "header", table->width,
        found > table->width ? "quote each cell that holds the delimiter"
                             : "the line may be cut short",
        is_first || table->width == 1 ? ", or add --header-line if the table starts lower" : "");
}

static bool decode(void *self, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    csv_decoder *decoder = self;
    const fl_record *record = fl_text_walk_to(&decoder->walk, chunk, index, &out->line, err);
    if (!record || !fl_text_walk_check(&decoder->walk, record, out->line, err))
        return false;
    const fl_table *table = (fl_table *)decoder->walk.file;
    const fl_table_types *types = table->types;
    decoder->written.schema = types->schema;
    decoder->written.dialect = chunk->dialect;
    if (record->cells != table->width || table->count != table->width ||
        (!types->is_plain && !is_as_written(decoder, types, record)))
        return decode_values(decoder, types, record, arena, out, err);
    decode_as_written(decoder, record, !types->is_plain, arena, out);
    return true;
}

static void *open_csv(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_reader(input, options, ',', err);
}

static void *open_tsv(fl_input *input, const fl_read_options *options, fl_error *err)
{
    return open_reader(input, options, '\t', err);
}

static const fl_deciding_ops deciding = {observe,           revise,        fl_table_conclude,
                                         doubts_only_types, fl_table_save, fl_table_load,
                                         needs_no_rows};

#define DELIMITED                                                                                  \
    .gives = FL_AS_CELLS, .schema = fl_table_schema, .next_chunk = next_chunk, .explain = explain, \
    .close = fl_table_close, .open_decoder = open_decoder, .decode = decode,                       \
    .close_decoder = close_decoder, .deciding = &deciding

const fl_reader_type fl_csv_reader = {
    .name = "csv", .extensions = "csv", .open = open_csv, DELIMITED};
const fl_reader_type fl_tsv_reader = {
    .name = "tsv", .extensions = "tab", .open = open_tsv, DELIMITED};
