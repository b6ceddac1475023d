/* Writes CoNLL. Rows with a `label` get the labelled dialect; others get bare columns. */
#include "base/scan.h"
#include "formats/writing.h"
#include "value/json.h"

static bool is_column(const fl_field *field)
{
    return !fl_str_is(field->name, "label");
}

static bool is_labelled(const fl_schema *schema)
{
    return fl_schema_find(schema, FL_STR("label")) != FL_NONE;
}

static bool breaks_a_line(fl_str text)
{
    return fl_scan_for(text.ptr, text.ptr + text.len, '\t', '\n', '\r') < text.ptr + text.len;
}

static bool check_schema(const fl_write_options *options, fl_error *err)
{
    const fl_schema *schema = options->schema;
    fl_culprits retyped = {0};
    for (size_t i = 0; i < schema->field_count; i++) {
        const fl_field *field = &schema->fields[i];
        const fl_type *cell = is_column(field) ? field->type->item : field->type;
        if (!cell || cell->kind == FL_TYPE_LIST || cell->kind == FL_TYPE_STRUCT ||
            breaks_a_line(field->name))
            return fl_fail(err, FL_BAD_INPUT,
                           "CoNLL holds lists of equal length and one `label`, so it cannot hold "
                           "the field `%.*s`; leave it out with --drop, or write JSON Lines",
                           FL_STR_ARG(field->name));
        if (cell->kind != FL_TYPE_STRING && cell->kind != FL_TYPE_NULL)
            fl_culprits_add(&retyped, field->name);
    }
    if (schema->field_count == is_labelled(schema))
        return fl_fail(err, FL_BAD_INPUT, "CoNLL needs a field that is a list of words");
    fl_culprits_warn(&retyped, options->job,
                     "CoNLL has only text, so these values read back as text");
    if (!is_labelled(schema))
        fl_job_warn(
            options->job,
            "without a `label` field CoNLL has no header, so its columns read back as c0, c1, ...");
    return true;
}

static void conclude(const fl_write_options *options)
{
    fl_warn_of_notes(options, "without a `label` field, a token that is empty, holds a space or is "
                              "-DOCSTART- may not read back as it was; JSON Lines keeps it");
}

/* Bare columns may be parted by spaces, and have a line that starts a document. */
static bool is_unsafe_when_bare(fl_str token)
{
    return token.len == 0 || memchr(token.ptr, ' ', token.len) || fl_str_is(token, "-DOCSTART-");
}

static bool add_cell(const fl_value *value, fl_str field, fl_buf *out, fl_error *err)
{
    size_t start = out->len;
    if (!value || value->kind == FL_NULL)
        return fl_fail(err, FL_BAD_INPUT, "field `%.*s`: CoNLL cannot hold null; write JSON Lines",
                       FL_STR_ARG(field));
    fl_value_print(value, out);
    return !breaks_a_line(fl_str_from(fl_buf_view(out), start)) ||
           fl_fail(err, FL_BAD_INPUT,
                   "field `%.*s`: CoNLL cannot hold a tab or a line break; write JSON Lines",
                   FL_STR_ARG(field));
}

static bool end_line(size_t start, bool tabs_count, fl_buf *out, fl_error *err)
{
    fl_str line = fl_str_from(fl_buf_view(out), start);
    if (fl_str_trim(line).len == 0 && !(tabs_count && breaks_a_line(line)))
        return fl_fail(
            err, FL_BAD_INPUT,
            "CoNLL would read a blank label or token as the end of the sentence; write JSON Lines");
    fl_buf_char(out, '\n');
    return true;
}

static bool count_tokens(const fl_schema *schema, const fl_row *row, size_t *count, fl_error *err)
{
    *count = FL_NONE;
    for (size_t i = 0; i < schema->field_count; i++) {
        const fl_value *list = fl_map_get(&row->value, schema->fields[i].name);
        if (!is_column(&schema->fields[i]))
            continue;
        if (!list || list->kind != FL_LIST || (*count != FL_NONE && list->len != *count))
            return fl_fail(err, FL_BAD_INPUT,
                           "field `%.*s` is not a list as long as the others, which CoNLL needs",
                           FL_STR_ARG(schema->fields[i].name));
        *count = list->len;
    }
    return *count > 0 || is_labelled(schema) ||
           fl_fail(err, FL_BAD_INPUT, "CoNLL cannot hold a row with no tokens and no label");
}

static bool write_row(void *row_writer, const fl_row *row, fl_buf *out, fl_error *err)
{
    const fl_write_options *options = row_writer;
    const fl_schema *schema = options->schema;
    size_t count, start = out->len;
    bool labelled = is_labelled(schema);
    if (!count_tokens(schema, row, &count, err))
        return false;
    if (labelled &&
        !(add_cell(fl_map_get(&row->value, FL_STR("label")), FL_STR("label"), out, err) &&
          end_line(start, false, out, err)))
        return false;
    for (size_t token = 0; token < count; token++) {
        start = out->len;
        for (size_t i = 0; i < schema->field_count; i++) {
            fl_str name = schema->fields[i].name;
            if (!is_column(&schema->fields[i]))
                continue;
            size_t cell = out->len;
            if (!add_cell(&fl_map_get(&row->value, name)->items[token], name, out, err))
                return false;
            if (!labelled && is_unsafe_when_bare(fl_str_from(fl_buf_view(out), cell)))
                options->notes[i] = 1;
            fl_buf_char(out, '\t');
        }
        out->len--;
        if (!end_line(start, labelled, out, err))
            return false;
    }
    fl_buf_char(out, '\n');
    return true;
}

static void *open_file(fl_output *output, const fl_write_options *options, fl_error *err)
{
    const fl_schema *schema = options->schema;
    fl_buf header = {0};
    for (size_t i = 0; is_labelled(schema) && i < schema->field_count; i++) {
        if (is_column(&schema->fields[i])) {
            fl_buf_text(&header, header.len ? "\t" : "# ");
            fl_buf_str(&header, schema->fields[i].name);
        }
    }
    if (header.len > 0)
        fl_buf_char(&header, '\n');
    return fl_plain_open_with(output, &header, err);
}

const fl_writer_type fl_conll_writer = {
    .name = "conll",
    .needs_schema = true,
    .check_schema = check_schema,
    .conclude = conclude,
    .open_row_writer = fl_plain_row_writer,
    .write_row = write_row,
    .close_row_writer = fl_plain_close,
    .open = open_file,
    .append = fl_plain_append,
    .finish = fl_plain_finish,
    .close = fl_plain_close,
};
