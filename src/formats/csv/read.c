/* Reads CSV and TSV. Types and a TSV's quoting are guessed from the first rows, and decided when
 * the source is settled. */
#include <stdatomic.h>
#include <stdlib.h>

#include "base/intern.h"
#include "base/number.h"
#include "formats/csv/layout.h"
#include "formats/csv/types.h"
#include "formats/csv/written.h"

#define SAMPLE_SIZE ((size_t)64 << 10)

typedef struct {
    fl_text_file file;
    fl_csv_layout layout;
    const fl_schema *_Atomic schema;
    atomic_uint *evidence; /* by column */
    atomic_bool quoting_belied;
    _Atomic uint64_t total_line; /* of the last row, if it seems to sum the others; else 0 */
    size_t unnamed, spaced;      /* columns whose name is missing, or starts with a space */
    fl_arena arena;
} csv_reader;

typedef struct {
    fl_text_walk walk;
    fl_csv_cells cells;
    FL_VEC(uint32_t) columns; /* that are wanted */
    fl_cells written;
    fl_str *found; /* its items */
    fl_arena scratch;
} csv_decoder;

static void close_reader(void *self)
{
    csv_reader *reader = self;
    fl_arena_free(&reader->arena);
    fl_text_close(reader);
}

static const fl_schema *schema_of(void *reader)
{
    return ((csv_reader *)reader)->schema;
}

static void *open_decoder(void *reader, const fl_projection *wanted)
{
    csv_decoder *decoder = FL_NEW(csv_decoder);
    const fl_schema *schema = schema_of(reader);
    decoder->walk = (fl_text_walk){.file = reader, .wanted = wanted};
    for (uint32_t i = 0; i < schema->field_count; i++)
        if (fl_projection_has(wanted, schema->fields[i].name))
            FL_PUSH(decoder->columns, i);
    decoder->written =
        (fl_cells){.items = decoder->found = fl_calloc(schema->field_count, sizeof(fl_str)),
                   .keeps_empty = decoder->walk.file->options->no_infer};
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

static bool questions_quoting(uint32_t dialect)
{
    return (char)dialect == '\t' && dialect & FL_CSV_QUOTES;
}

static inline unsigned evidence_on(const csv_reader *reader, size_t column)
{
    return atomic_load_explicit(&reader->evidence[column], memory_order_relaxed);
}

static inline void add_evidence(csv_reader *reader, size_t column, unsigned seen)
{
    if (seen & ~evidence_on(reader, column))
        atomic_fetch_or(&reader->evidence[column], seen);
}

/* Adds a record to the evidence about the decoder's columns. */
static void observe_record(csv_reader *reader, csv_decoder *decoder, uint32_t dialect,
                           const fl_record *record)
{
    fl_arena_reset(&decoder->scratch);
    if (!record->flaw)
        fl_csv_split(&decoder->cells, dialect, record->text, &decoder->scratch);
    if (questions_quoting(dialect) &&
        fl_csv_belies_quoting(dialect, record, &decoder->cells, reader->layout.width))
        reader->quoting_belied = true;
    if (record->flaw || !has_width(&decoder->cells, reader->layout.width))
        return;
    for (size_t i = 0; i < reader->layout.width; i++) {
        fl_value value;
        if (!(evidence_on(reader, i) & FL_CELL_TEXT))
            add_evidence(reader, i, fl_csv_classify(decoder->cells.cells.items[i], &value));
    }
}

/* The same for a regular record of the right width. After `open` columns, all are text. */
static void observe_regular(csv_reader *reader, csv_decoder *decoder, uint32_t dialect,
                            const fl_record *record, size_t open)
{
    fl_find_cells(&decoder->walk.window, record, open, decoder->found);
    for (size_t i = 0; i < open; i++)
        if (!(evidence_on(reader, i) & FL_CELL_TEXT))
            add_evidence(reader, i, fl_csv_kind(fl_cell_inside(dialect, decoder->found[i])));
}

static bool observe(void *self, const fl_chunk *chunk, bool *enough, fl_error *err)
{
    csv_decoder *decoder = self;
    csv_reader *reader = (csv_reader *)decoder->walk.file;
    bool doubts_quotes = questions_quoting(chunk->dialect);
    size_t open = reader->layout.width;
    while (open > 0 && reader->evidence[open - 1] & FL_CELL_TEXT)
        open--;
    for (uint32_t i = 0; (doubts_quotes || open > 0) && i < chunk->rows; i++) {
        uint64_t line;
        const fl_record *record = fl_text_walk_to(&decoder->walk, chunk, i, &line, err);
        if (!record)
            return false;
        if (record->cells == reader->layout.width)
            observe_regular(reader, decoder, chunk->dialect, record, open);
        else
            observe_record(reader, decoder, chunk->dialect, record);
    }
    *enough = reader->quoting_belied;
    return true;
}

static void forget_evidence(csv_reader *reader)
{
    for (size_t i = 0; i < reader->layout.width; i++)
        reader->evidence[i] = reader->file.options->no_infer ? FL_CELL_TEXT : 0;
}

static bool revise(void *self)
{
    csv_reader *reader = self;
    if (!atomic_exchange(&reader->quoting_belied, false))
        return false;
    reader->file.dialect &= ~(uint32_t)FL_CSV_QUOTES;
    forget_evidence(reader);
    return true;
}

static bool doubts_only_types(void *reader)
{
    return !questions_quoting(((csv_reader *)reader)->file.dialect);
}

static void publish_types(csv_reader *reader, const unsigned *evidence)
{
    const fl_schema *old = reader->schema;
    fl_field *fields =
        fl_arena_copy(&reader->arena, old->fields, old->field_count * sizeof *fields);
    for (size_t i = 0; i < old->field_count; i++)
        fields[i].type = fl_csv_type(evidence[i]);
    reader->schema = fl_type_new(
        (fl_type){.kind = FL_TYPE_STRUCT, .fields = fields, .field_count = old->field_count},
        &reader->arena);
}

/* Files may order their columns differently, so evidence is joined by name. */
static void conclude(void *const *readers, size_t count)
{
    fl_intern names = {0};
    FL_VEC(unsigned) joined = {0}, own = {0};
    for (size_t pass = 0; pass < 2 * count; pass++) {
        csv_reader *reader = readers[pass % count];
        own.count = 0;
        for (size_t i = 0; i < reader->layout.width; i++) {
            size_t column = fl_intern_add(&names, schema_of(reader)->fields[i].name);
            while (column >= joined.count)
                FL_PUSH(joined, 0);
            joined.items[column] |= reader->evidence[i];
            FL_PUSH(own, joined.items[column]);
        }
        if (pass >= count && own.items)
            publish_types(reader, own.items);
    }
    free(joined.items);
    free(own.items);
    fl_intern_free(&names);
}

static void pack_evidence(void *self, fl_buf *out)
{
    const csv_reader *reader = self;
    for (size_t i = 0; i < reader->layout.width; i++)
        fl_buf_varint(out, evidence_on(reader, i));
}

static void unpack_evidence(void *self, fl_unpacker *from)
{
    csv_reader *reader = self;
    for (size_t i = 0; i < reader->layout.width; i++)
        reader->evidence[i] = (unsigned)fl_unpack_number(from, 2 * FL_CELL_TEXT - 1);
}

static void name_columns(csv_reader *reader, const fl_csv_cells *cells)
{
    size_t width = reader->layout.width;
    fl_field *fields = FL_ARENA_ARRAY(&reader->arena, fl_field, width);
    bool named = cells->cells.items;
    fl_intern taken = {0};
    size_t *uses = fl_calloc(width, sizeof *uses);
    for (size_t i = 0; named && i < width; i++)
        fl_intern_add(&taken, cells->cells.items[i]);
    for (size_t i = 0; i < width; i++) {
        fl_str given = named ? cells->cells.items[i] : FL_STR("");
        reader->unnamed += named && given.len == 0;
        reader->spaced += fl_str_starts(given, FL_STR(" "));
        fl_str stem = given.len ? fl_arena_str(&reader->arena, given)
                                : fl_cstr(fl_arena_format(&reader->arena, "c%zu", i));
        size_t unnamed_uses = 0,
               *repeats = given.len ? &uses[fl_intern_find(&taken, given)] : &unnamed_uses;
        fl_str name = stem;
        /* A name that the file spells out keeps it; a made one steps aside. */
        for (bool own = given.len > 0 && *repeats == 0;
             !own && fl_intern_find(&taken, name) != FL_NONE; ++*repeats)
            name = fl_cstr(fl_arena_format(&reader->arena, "%s_%zu", stem.ptr,
                                           *repeats = FL_MAX(*repeats, 1)));
        *repeats = FL_MAX(*repeats, 1);
        fl_intern_add(&taken, name);
        fields[i] = (fl_field){name, &fl_type_null};
    }
    reader->schema = fl_type_struct(fields, width, &reader->arena);
    free(uses);
    fl_intern_free(&taken);
}

static bool read_header(csv_reader *reader, fl_error *err)
{
    const fl_csv_layout *layout = &reader->layout;
    reader->file.dialect = layout->dialect;
    reader->file.start += layout->offset;
    reader->file.start_line += layout->lines;
    if (layout->width > FL_MAX_COLUMNS)
        return fl_fail(err, FL_BAD_INPUT, "%s columns are more than the limit of %s",
                       fl_grouped(layout->width).text, fl_grouped(FL_MAX_COLUMNS).text);
    fl_csv_cells cells = {0};
    if (layout->width > 0 && !reader->file.options->no_header) {
        if (layout->header.flaw)
            return fl_fail(err, FL_BAD_INPUT, "line %" PRIu64 ": %s", reader->file.start_line,
                           layout->header.flaw);
        if (!fl_text_check(layout->header.text, reader->file.start_line, err))
            return false;
        fl_csv_split(&cells, layout->dialect, layout->header.text, &reader->arena);
        reader->file.start += layout->header.size;
        reader->file.start_line += layout->header.lines;
    }
    name_columns(reader, &cells);
    fl_csv_cells_free(&cells);
    return true;
}

static void guess_types(csv_reader *reader, fl_str rows, fl_ending ending)
{
    reader->evidence = FL_ARENA_ARRAY(&reader->arena, atomic_uint, reader->layout.width);
    forget_evidence(reader);
    csv_decoder *decoder = FL_NEW(csv_decoder);
    for (fl_record record = {0}; rows.len > 0; rows = fl_str_from(rows, record.size)) {
        record = (fl_record){0};
        fl_cut cut = fl_csv_cut(reader->layout.dialect, rows, ending, &record);
        if (cut == FL_CUT_SHORT)
            break;
        if (cut == FL_CUT_RECORD)
            observe_record(reader, decoder, reader->layout.dialect, &record);
    }
    close_decoder(decoder);
    conclude(&(void *){reader}, 1);
}

static void *open_reader(fl_input *input, const fl_read_options *options, char delimiter,
                         fl_error *err)
{
    if (options->delimiter && !fl_csv_parse_delimiter(options->delimiter, &delimiter, err))
        return NULL;
    csv_reader *reader = FL_NEW(csv_reader);
    reader->file = (fl_text_file){
        .input = input, .options = options, .cut = fl_csv_cut, .cut_run = fl_cut_regular_csv};
    fl_buf sample = {0};
    fl_ending ending;
    bool ok;
    for (size_t size = SAMPLE_SIZE;
         (ok = fl_text_sample(&reader->file, size, &sample, &ending, err)); size *= 4) {
        reader->layout = fl_csv_find_layout(fl_buf_view(&sample), ending, delimiter,
                                            options->delimiter, options);
        if (reader->layout.width > 0 || ending == FL_FILE_ENDS)
            break;
        if (size >= FL_MAX_LENGTH || sample.len + reader->file.start < size) {
            ok = fl_fail(err, FL_BAD_INPUT,
                         "line 1: the header never ends; the file is cut short, or is not a table");
            break;
        }
    }
    uint64_t sample_start = reader->file.start;
    if (ok && (ok = read_header(reader, err)))
        guess_types(reader, fl_str_from(fl_buf_view(&sample), reader->file.start - sample_start),
                    ending);
    fl_buf_free(&sample);
    if (ok)
        return reader;
    close_reader(reader);
    return NULL;
}

static void look_for_total(csv_reader *reader, const fl_chunk *last)
{
    csv_decoder *decoder = FL_NEW(csv_decoder);
    decoder->walk.file = &reader->file;
    uint64_t line;
    fl_error ignored; /* whoever reads the row is told */
    const fl_record *record =
        fl_text_walk_to(&decoder->walk, last, last->rows - 1, &line, &ignored);
    if (record && !record->flaw) {
        fl_csv_split(&decoder->cells, last->dialect, record->text, &decoder->scratch);
        reader->total_line = fl_csv_is_total(&decoder->cells) ? line : 0;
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
    const char *path = fl_input_path(reader->file.input);
    if (reader->layout.titles > 0)
        fl_job_warn(
            job, "%s: line %" PRIu32 " is taken for the header, and what is above it for a title",
            path, reader->layout.lines + 1);
    if (reader->unnamed > 0)
        fl_job_warn(job,
                    "%s: the header has no name for %zu column%s, so c and its number stands in%s",
                    path, reader->unnamed, fl_plural(reader->unnamed),
                    2 * reader->unnamed >= reader->layout.width
                        ? "; if the names are on the next line, remove this one"
                        : "");
    if (reader->spaced > 0 && reader->spaced + 1 == reader->layout.width)
        fl_job_warn(
            job, "%s: a space follows each delimiter, and is kept as part of the names and cells",
            path);
    uint64_t total_line = reader->total_line, empty = reader->file.marks;
    if (total_line)
        fl_job_warn(job,
                    "%s: line %" PRIu64
                    " looks like a row of totals; it is read as data unless you remove it",
                    path, total_line);
    if (empty > 0)
        fl_job_warn(job, "%s: skipped %s line%s of empty cells", path, fl_grouped(empty).text,
                    fl_plural(empty));
}

static void decode_regular(csv_decoder *decoder, const fl_record *record, fl_arena *arena,
                           fl_row *out)
{
    fl_cells *written = &decoder->written;
    size_t count = decoder->columns.count;
    written->record = record->text;
    written->has_escapes = record->has_escapes;
    out->cells = decoder->walk.wanted->or_written & FL_AS_CELLS ? written : NULL;
    fl_find_cells(&decoder->walk.window, record,
                  out->cells ? record->cells
                  : count    ? decoder->columns.items[count - 1] + 1
                             : 0,
                  decoder->found);
    out->value = fl_cells_read(written, decoder->columns.items, count, arena);
}

/* Gives every field, since the row has no cells to stand for the others. */
static bool decode_irregular(csv_decoder *decoder, const fl_record *record, fl_arena *arena,
                             fl_row *out, fl_error *err)
{
    const fl_schema *schema = decoder->written.schema;
    fl_csv_split(&decoder->cells, decoder->written.dialect, record->text, arena);
    size_t found = decoder->cells.count;
    if (!has_width(&decoder->cells, schema->field_count))
        return fl_fail(err, FL_BAD_ROW, "line %" PRIu64 ": %zu cell%s, but the %s has %zu; %s",
                       out->line, found, fl_plural(found),
                       decoder->walk.file->options->no_header ? "first row" : "header",
                       schema->field_count,
                       found > schema->field_count ? "quote each cell that holds the delimiter"
                                                   : "the line may be cut short");
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, schema->field_count);
    for (size_t i = 0; i < schema->field_count; i++)
        fl_csv_read_cell(decoder->cells.cells.items[i], &schema->fields[i],
                         decoder->written.keeps_empty, arena, &members[i]);
    out->value = fl_map(members, schema->field_count);
    return true;
}

static bool decode(void *self, const fl_chunk *chunk, uint32_t index, fl_arena *arena, fl_row *out,
                   fl_error *err)
{
    csv_decoder *decoder = self;
    const fl_record *record = fl_text_walk_to(&decoder->walk, chunk, index, &out->line, err);
    if (!record || !fl_text_walk_check(&decoder->walk, record, out->line, err))
        return false;
    decoder->written.schema = schema_of(decoder->walk.file);
    decoder->written.dialect = chunk->dialect;
    if (record->cells != decoder->written.schema->field_count)
        return decode_irregular(decoder, record, arena, out, err);
    decode_regular(decoder, record, arena, out);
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

static const fl_settle_ops settle = {observe,           revise,        conclude,
                                     doubts_only_types, pack_evidence, unpack_evidence};

#define DELIMITED                                                                            \
    .gives = FL_AS_CELLS, .schema = schema_of, .next_chunk = next_chunk, .explain = explain, \
    .close = close_reader, .open_decoder = open_decoder, .decode = decode,                   \
    .close_decoder = close_decoder, .settle = &settle

const fl_reader_type fl_csv_reader = {
    .name = "csv", .extensions = "csv", .open = open_csv, DELIMITED};
const fl_reader_type fl_tsv_reader = {
    .name = "tsv", .extensions = "tab", .open = open_tsv, DELIMITED};
