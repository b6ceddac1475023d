/* Tells how a table was understood. */
#include "formats/csv/table.h"

enum { MOST_DOUBTS = 5, MOST_NAMES = 8 };

typedef struct {
    fl_buf text;
    size_t count;
} name_list;

static void list_name(name_list *list, fl_str name)
{
    if (list->count < MOST_NAMES)
        fl_buf_printf(&list->text, "%s`%.*s`", list->count ? ", " : "", FL_STR_ARG(name));
    else if (list->count == MOST_NAMES)
        fl_buf_text(&list->text, " and more");
    list->count++;
}

static bool is_spaced(const fl_table *table)
{
    return table->spaced > 0 && table->spaced + 1 == table->width;
}

/* Whether the column and its neighbour are named by a run of numbers, such as 0, 1, 2. */
static bool is_numbered(const fl_table *table, size_t column)
{
    const fl_field *fields = table->types->schema->fields;
    for (size_t i = FL_MAX(column, 1); i <= column + 1 && i < table->count; i++) {
        uint64_t left, right;
        if (fl_parse_uint(fields[i - 1].name, &left) && fl_parse_uint(fields[i].name, &right) &&
            left + 1 == right)
            return true;
    }
    return false;
}

/* A name that is a common value of its own column, as the label in `ham,Call me` is; or NULL. */
static const fl_str *name_like_data(const fl_table *table)
{
    const fl_read_options *options = table->file.options;
    if (options->no_header || options->header_line || options->csv.places_header ||
        options->csv.names.count > 0 || options->declared)
        return NULL;
    for (size_t i = 0; i < table->count; i++) {
        size_t echoes = table->columns[i].echoes;
        if (echoes > 1 && 100 * echoes >= table->sampled && !is_numbered(table, i))
            return &table->types->schema->fields[i].name;
    }
    return NULL;
}

static void explain_header(const fl_table *table, const char *path, fl_job *job)
{
    if (table->titled_line)
        fl_job_warn(
            job, "%s: line %" PRIu64 " is taken for the header, and what is above it for a title",
            path, table->titled_line);
    if (table->unnamed > 0 && !table->file.options->declared)
        fl_job_warn(job,
                    "%s: the header has no name for %zu column%s, so c and its number stands in%s",
                    path, table->unnamed, fl_plural(table->unnamed),
                    3 * table->unnamed >= table->width
                        ? "; if the names are on a lower line, give its number to --header-line"
                        : "");
    const fl_str *name = name_like_data(table);
    if (2 * table->numeric_names >= table->width && table->numeric_names > 0)
        fl_job_warn(job, "%s: the header holds numbers; if that line is data, add --no-header",
                    path);
    else if (name)
        fl_job_warn(job,
                    "%s: the header's `%.*s` is also a value of its column; if that line is data, "
                    "add --no-header",
                    path, FL_STR_ARG(*name));
    if (is_spaced(table))
        fl_job_warn(job,
                    "%s: a space follows each delimiter, and is kept as part of the names and "
                    "cells; --trim takes it off",
                    path);
    else if (table->padded > 0)
        fl_job_warn(job, "%s: %zu column name%s with a space; --trim takes it off", path,
                    table->padded, table->padded == 1 ? " starts or ends" : "s start or end");
}

static void explain_commas(const fl_table *table, const char *path, fl_job *job)
{
    const fl_table_types *types = table->types;
    name_list commas = {0}, points = {0};
    bool has_commas = false;
    for (size_t i = 0; i < table->count; i++)
        has_commas |= types->rules[i].has_commas;
    for (size_t i = 0; i < table->count; i++) {
        const fl_field *field = &types->schema->fields[i];
        if (types->rules[i].has_commas && table->columns[i].census.kinds & FL_CELL_COMMA)
            list_name(&commas, field->name);
        else if (field->type == &fl_type_float64 &&
                 table->columns[i].census.kinds & FL_CELL_FLOAT &&
                 (has_commas || table->columns[i].may_be_grouped))
            list_name(&points, field->name);
    }
    if (commas.count > 0)
        fl_job_warn(job, "%s: the commas in %s are read as decimal marks; --decimal . keeps text",
                    path, fl_buf_cstr(&commas.text));
    if (points.count > 0)
        fl_job_warn(job,
                    "%s: the points in %s are read as decimal marks; if they mark thousands, "
                    "add --decimal , --thousands .",
                    path, fl_buf_cstr(&points.text));
    fl_buf_free(&commas.text);
    fl_buf_free(&points.text);
}

static void explain_doubts(const fl_table *table, const char *path, fl_job *job)
{
    name_list others = {0};
    for (size_t i = 0, told = 0; i < table->count; i++) {
        if (table->columns[i].doubt && told++ < MOST_DOUBTS)
            fl_job_warn(job, "%s: %s", path, table->columns[i].doubt);
        else if (table->columns[i].doubt)
            list_name(&others, table->types->schema->fields[i].name);
    }
    if (others.count > 0)
        fl_job_warn(job, "%s: a few cells also make text of %s", path, fl_buf_cstr(&others.text));
    fl_buf_free(&others.text);
}

void fl_table_explain(void *reader, fl_job *job)
{
    const fl_table *table = reader;
    const char *path = fl_input_path(table->file.input);
    explain_header(table, path, job);
    uint64_t total_line = table->total_line;
    if (total_line)
        fl_job_warn(job,
                    "%s: line %" PRIu64
                    " looks like a row of totals; it is data until --where, --exclude-rows or "
                    "x on the screens leaves it out",
                    path, total_line);
    /* Until then the types are guesses. */
    if (table->observed.keys.count == 0)
        return;
    explain_commas(table, path, job);
    if (!is_spaced(table))
        explain_doubts(table, path, job);
}
