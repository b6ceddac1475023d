/* Writes CSV and TSV. A cell is quoted only if it must be. */
#include <math.h>
#include <stdlib.h>

#include "base/scan.h"
#include "base/tables/intern.h"
#include "formats/columnar/text_features.h"
#include "formats/csv/types.h"
#include "formats/csv/written.h"
#include "formats/writing.h"
#include "value/json.h"

/* Notes on a field, beside the FL_CELL kinds that its text looks like. */
enum {
    EMPTY_TEXT = 1 << 8,
    FORMULA = 1 << 9,
    NOT_FINITE = 1 << 10,
    FINITE = 1 << 11,
    ABSENT = 1 << 12
};

typedef struct {
    const fl_write_options *options;
    char delimiter;
    fl_intern columns;
    const fl_member **cells; /* by column, for one row */
    unsigned *notes;
    fl_buf printed;
    const fl_schema *alike; /* of a source that has the very columns */
    FL_VEC(size_t) texts;   /* its columns of text */
    fl_arena scratch;
} csv_row_writer;

static void add_cell(fl_str cell, char delimiter, fl_buf *out)
{
    const char *end = cell.ptr + cell.len;
    if (fl_scan_for(cell.ptr, end, delimiter, '"', '\n') == end &&
        !(cell.len && memchr(cell.ptr, '\r', cell.len))) {
        fl_buf_str(out, cell);
        return;
    }
    size_t room = 2 * cell.len + 2;
    char *at = fl_buf_reserve(out, room);
    if (!memchr(cell.ptr, '"', cell.len)) {
        *at = '"';
        *(char *)mempcpy(at + 1, cell.ptr, cell.len) = '"';
        out->len += cell.len + 2;
        return;
    }
    out->len += csv_write(at, room, cell.ptr, cell.len);
}

static inline bool looks_like_formula(fl_str text)
{
    static const bool opens[256] = {
        ['='] = 1, ['+'] = 1, ['-'] = 1, ['@'] = 1, ['\t'] = 1, ['\r'] = 1};
    fl_value number;
    return text.len > 1 && opens[(unsigned char)text.ptr[0]] &&
           fl_csv_classify(text, &number) == FL_CELL_TEXT;
}

static void add_text(fl_str text, bool guard, char delimiter, fl_buf *scratch, fl_buf *out)
{
    if (guard && looks_like_formula(text)) {
        scratch->len = 0;
        fl_buf_char(scratch, '\'');
        fl_buf_str(scratch, text);
        text = fl_buf_view(scratch);
    }
    add_cell(text, delimiter, out);
}

static inline void note_text(fl_str text, unsigned *notes)
{
    fl_value value;
    *notes |= text.len == 0           ? EMPTY_TEXT
              : *notes & FL_CELL_TEXT ? 0
                                      : fl_csv_classify(text, &value);
    *notes |= looks_like_formula(text) ? FORMULA : 0;
}

static void add_member(csv_row_writer *row_writer, const fl_member *member, unsigned *notes,
                       fl_buf *out)
{
    fl_value value = member->value;
    if (value.kind == FL_TEXT) {
        fl_str text = fl_value_str(&value);
        note_text(text, notes);
        add_text(text, row_writer->options->guard_formulas, row_writer->delimiter,
                 &row_writer->printed, out);
    } else if (member->spelling) {
        *notes |= FINITE;
        fl_buf_text(out, member->spelling);
    } else if (value.kind != FL_NULL) {
        *notes |= value.kind == FL_DOUBLE && !isfinite(value.real) ? NOT_FINITE : FINITE;
        row_writer->printed.len = 0;
        fl_value_print(&value, &row_writer->printed);
        add_cell(fl_buf_view(&row_writer->printed), row_writer->delimiter, out);
    }
}

static bool write_values(csv_row_writer *row_writer, const fl_value *row, fl_buf *out,
                         fl_error *err)
{
    const fl_schema *schema = row_writer->options->schema;
    memset(row_writer->cells, 0, schema->field_count * sizeof *row_writer->cells);
    for (size_t i = 0; i < row->len; i++) {
        const fl_member *member = &row->members[i];
        size_t column = i < schema->field_count && fl_str_eq(schema->fields[i].name, member->key)
                            ? i
                            : fl_intern_find(&row_writer->columns, member->key);
        if (column == FL_NONE)
            return fl_fail(err, FL_BAD_INPUT, "field `%.*s` has no column; write JSON Lines",
                           FL_STR_ARG(member->key));
        row_writer->cells[column] = member;
    }
    size_t start = out->len, count = schema->field_count;
    for (size_t i = 0; i < count; i++) {
        if (i > 0)
            fl_buf_char(out, row_writer->delimiter);
        if (row_writer->cells[i])
            add_member(row_writer, row_writer->cells[i], &row_writer->notes[i], out);
        else
            row_writer->notes[i] |= ABSENT;
    }
    /* Readers skip a line that has nothing on it. */
    if (out->len - start + 1 <= FL_MAX(count, 1))
        fl_buf_text(out, "\"\"");
    fl_buf_char(out, '\n');
    return true;
}

static bool has_same_columns(csv_row_writer *row_writer, const fl_schema *source)
{
    const fl_schema *own = row_writer->options->schema;
    if (source == row_writer->alike)
        return true;
    bool same = source->field_count == own->field_count;
    for (size_t i = 0; same && i < own->field_count; i++)
        same = fl_str_eq(source->fields[i].name, own->fields[i].name);
    if (!same)
        return false;
    row_writer->alike = source;
    row_writer->texts.count = 0;
    for (size_t i = 0; i < source->field_count; i++)
        if (source->fields[i].type->kind == FL_TYPE_STRING)
            FL_PUSH(row_writer->texts, i);
    return true;
}

/* For a padded cell in quotes. The search ends at the closing one, if not before. */
static inline bool needs_its_quotes(fl_str cell, char delimiter)
{
    const char *at = cell.ptr + 1;
    unsigned found;
    while (!(found = fl_block_any(at, delimiter, '"', '\n')))
        at += FL_BLOCK;
    return at + __builtin_ctz(found) < cell.ptr + cell.len - 1;
}

/* Copies a record that is written as its values would be. */
static bool copy_record(csv_row_writer *row_writer, const fl_cells *cells, fl_buf *out)
{
    char delimiter = row_writer->delimiter;
    size_t count = cells->schema->field_count;
    if ((char)cells->dialect != delimiter || !(cells->dialect & FL_CSV_QUOTES) ||
        row_writer->options->guard_formulas || !has_same_columns(row_writer, cells->schema))
        return false;
    for (const fl_str *cell = cells->items; cell < cells->items + count; cell++)
        if (cell->ptr[0] == '"' && cell->len > 0 && !needs_its_quotes(*cell, delimiter))
            return false;
    for (size_t i = 0; i < row_writer->texts.count; i++) {
        size_t column = row_writer->texts.items[i];
        fl_str text = fl_cell_inside(cells->dialect, cells->items[column]);
        if (text.len || cells->keeps_empty)
            note_text(text, &row_writer->notes[column]);
    }
    fl_buf_str(out, cells->record);
    fl_buf_char(out, '\n');
    return true;
}

static bool write_row(void *self, const fl_row *row, fl_buf *out, fl_error *err)
{
    csv_row_writer *row_writer = self;
    if (!row->cells)
        return write_values(row_writer, &row->value, out, err);
    if (copy_record(row_writer, row->cells, out))
        return true;
    fl_arena_reset(&row_writer->scratch);
    fl_value values =
        fl_cells_read(row->cells, NULL, row->cells->schema->field_count, &row_writer->scratch);
    return write_values(row_writer, &values, out, err);
}

static void *open_row_writer(const fl_write_options *options, char delimiter)
{
    const fl_schema *schema = options->schema;
    csv_row_writer *row_writer = FL_NEW(csv_row_writer);
    *row_writer = (csv_row_writer){.options = options, .delimiter = delimiter};
    row_writer->cells = fl_calloc(schema->field_count, sizeof *row_writer->cells);
    row_writer->notes = fl_calloc(schema->field_count, sizeof *row_writer->notes);
    for (size_t i = 0; i < schema->field_count; i++)
        fl_intern_add(&row_writer->columns, schema->fields[i].name);
    return row_writer;
}

static void close_row_writer(void *self)
{
    csv_row_writer *row_writer = self;
    for (size_t i = 0; i < row_writer->columns.keys.count; i++)
        atomic_fetch_or(&row_writer->options->notes[i], row_writer->notes[i]);
    fl_intern_free(&row_writer->columns);
    fl_buf_free(&row_writer->printed);
    fl_arena_free(&row_writer->scratch);
    free(row_writer->cells);
    free(row_writer->notes);
    free(row_writer->texts.items);
    free(row_writer);
}

static bool check_schema(const fl_write_options *options, fl_error *err)
{
    (void)err;
    fl_culprits nested = {0}, mixed = {0}, huge = {0};
    for (size_t i = 0; !options->has_card && i < options->schema->field_count; i++) {
        const fl_field *field = &options->schema->fields[i];
        if (field->type->kind == FL_TYPE_LIST || field->type->kind == FL_TYPE_STRUCT)
            fl_culprits_add(&nested, field->name);
        if (field->type->kind == FL_TYPE_MIXED || field->type->has_integers)
            fl_culprits_add(&mixed, field->name);
        else if (field->type->traits & FL_HAS_HUGE)
            fl_culprits_add(&huge, field->name);
    }
    fl_culprits_warn(&nested, options->job,
                     "nested values are written as JSON, and read back as text");
    fl_culprits_warn(&mixed, options->job,
                     "values of several types read back as one type; JSON Lines keeps them");
    fl_culprits_warn(&huge, options->job,
                     "integers beyond int64 make the column read back as text");
    fl_warn_of_binary(options);
    return true;
}

static void conclude(const fl_write_options *options)
{
    fl_culprits empty = {0}, retyped = {0}, formulas = {0}, not_finite = {0}, absent = {0};
    for (size_t i = 0; i < options->schema->field_count; i++) {
        fl_str name = options->schema->fields[i].name;
        unsigned notes = options->notes[i], looks = notes & (EMPTY_TEXT - 1);
        if (notes & EMPTY_TEXT)
            fl_culprits_add(&empty, name);
        if (!options->has_card && looks && fl_csv_type(looks) != &fl_type_string)
            fl_culprits_add(&retyped, name);
        if (notes & ABSENT)
            fl_culprits_add(&absent, name);
        if (notes & FORMULA)
            fl_culprits_add(&formulas, name);
        if (!options->has_card && (notes & (NOT_FINITE | FINITE)) == NOT_FINITE)
            fl_culprits_add(&not_finite, name);
    }
    fl_culprits_warn(&empty, options->job,
                     options->has_card
                         ? "load_dataset will give null for empty text; Parquet keeps it"
                         : "empty text reads back as null, unless read with --no-infer");
    fl_culprits_warn(&absent, options->job, "absent keys read back as null");
    fl_culprits_warn(&retyped, options->job,
                     "text reads back as numbers or bools, unless read with --no-infer");
    fl_culprits_warn(&not_finite, options->job,
                     "a column of nothing but NaN and Infinity reads back as text");
    fl_culprits_warn(
        &formulas, options->job,
        options->guard_formulas
            ? "text that looks like a formula has gained a leading '"
            : "a spreadsheet would run some text as a formula; --for-spreadsheet guards it");
}

/* The columns have the names that the header gives them. */
static const fl_schema *declare(const fl_write_options *options, const fl_schema *seen,
                                fl_arena *arena)
{
    (void)seen;
    const fl_schema *schema = fl_cells_declare(options, arena);
    fl_field *fields = fl_arena_copy(arena, schema->fields, schema->field_count * sizeof *fields);
    for (size_t i = 0; options->guard_formulas && i < schema->field_count; i++)
        if (looks_like_formula(fields[i].name))
            fields[i].name = fl_cstr(fl_arena_format(arena, "'%.*s", FL_STR_ARG(fields[i].name)));
    return fl_type_struct(fields, schema->field_count, arena);
}

static void configure_tsv(const fl_schema *declared, fl_buf *out)
{
    fl_buf_text(out, "\n  sep: \"\\t\"");
    fl_cells_configure(declared, out);
}

/* A lone column's name is quoted for any separator that a reader might find in it. */
static char separator_to_quote(const fl_schema *schema, char delimiter)
{
    for (const char *other = ",;\t|"; schema->field_count == 1 && *other; other++)
        if (fl_str_find(schema->fields[0].name, (fl_str){other, 1}, 0) != FL_NONE)
            return *other;
    return delimiter;
}

static void *open_file(fl_output *output, const fl_write_options *options, char delimiter,
                       fl_error *err)
{
    fl_buf header = {0}, scratch = {0};
    for (size_t i = 0; i < options->schema->field_count; i++) {
        add_text(options->schema->fields[i].name, options->guard_formulas,
                 separator_to_quote(options->schema, delimiter), &scratch, &header);
        fl_buf_char(&header, (char)(i + 1 < options->schema->field_count ? delimiter : '\n'));
    }
    fl_buf_free(&scratch);
    return fl_plain_open_with(output, &header, err);
}

static void *open_csv_row_writer(const fl_write_options *options)
{
    return open_row_writer(options, ',');
}

static void *open_tsv_row_writer(const fl_write_options *options)
{
    return open_row_writer(options, '\t');
}

static void *open_csv(fl_output *output, const fl_write_options *options, fl_error *err)
{
    return open_file(output, options, ',', err);
}

static void *open_tsv(fl_output *output, const fl_write_options *options, fl_error *err)
{
    return open_file(output, options, '\t', err);
}

#define DELIMITED                                                                               \
    .needs_schema = true, .takes = FL_AS_CELLS, .check_schema = check_schema,                   \
    .conclude = conclude, .declare = declare, .write_row = write_row,                           \
    .close_row_writer = close_row_writer, .append = fl_plain_append, .finish = fl_plain_finish, \
    .close = fl_plain_close

const fl_writer_type fl_csv_writer = {.name = "csv",
                                      .open_row_writer = open_csv_row_writer,
                                      .open = open_csv,
                                      .configure = fl_cells_configure,
                                      DELIMITED};
const fl_writer_type fl_tsv_writer = {.name = "tsv",
                                      .open_row_writer = open_tsv_row_writer,
                                      .open = open_tsv,
                                      .configure = configure_tsv,
                                      DELIMITED};
