#include "formats/writing.h"

#include "base/number.h"

void *fl_plain_open(fl_output *output, const fl_write_options *options, fl_error *err)
{
    (void)options, (void)err;
    return output;
}

void *fl_plain_open_with(fl_output *output, fl_buf *header, fl_error *err)
{
    bool ok = fl_output_write(output, fl_buf_view(header), err);
    fl_buf_free(header);
    return ok ? output : NULL;
}

bool fl_plain_append(void *output, fl_str encoded, fl_error *err)
{
    return fl_output_write(output, encoded, err);
}

bool fl_plain_finish(void *output, fl_error *err)
{
    (void)output, (void)err;
    return true;
}

void fl_plain_close(void *output)
{
    (void)output;
}

void fl_culprits_add(fl_culprits *list, fl_str name)
{
    if (list->count < FL_COUNT(list->first))
        list->first[list->count] = name;
    list->count++;
}

void fl_culprits_warn(const fl_culprits *list, fl_job *job, const char *text)
{
    if (list->count == 0)
        return;
    fl_buf names = {0};
    size_t shown = FL_MIN(list->count, FL_COUNT(list->first));
    for (size_t i = 0; i < shown; i++)
        fl_buf_printf(&names, "%s`%.*s`", i > 0 ? ", " : "", FL_STR_ARG(list->first[i]));
    if (list->count > shown)
        fl_buf_printf(&names, " and %s more", fl_grouped(list->count - shown).text);
    fl_job_warn(job, "field%s %s: %s", fl_plural(list->count), fl_buf_cstr(&names), text);
    fl_buf_free(&names);
}

void *fl_plain_row_writer(const fl_write_options *options)
{
    return (void *)options;
}

void fl_warn_of_notes(const fl_write_options *options, const char *text)
{
    fl_culprits noted = {0};
    for (size_t i = 0; i < options->schema->field_count; i++)
        if (options->notes[i])
            fl_culprits_add(&noted, options->schema->fields[i].name);
    fl_culprits_warn(&noted, options->job, text);
}

void fl_warn_of_types(const fl_write_options *options, bool (*test)(const fl_type *type),
                      const char *text)
{
    fl_culprits found = {0};
    for (size_t i = 0; options->schema && i < options->schema->field_count; i++)
        if (fl_type_has(options->schema->fields[i].type, test))
            fl_culprits_add(&found, options->schema->fields[i].name);
    fl_culprits_warn(&found, options->job, text);
}

static bool has_integers(const fl_type *type)
{
    return type->has_integers;
}

void fl_warn_of_widening(const fl_write_options *options, const char *text)
{
    fl_warn_of_types(options, has_integers, text);
}

static bool is_binary(const fl_type *type)
{
    return type->kind == FL_TYPE_BINARY;
}

void fl_warn_of_binary(const fl_write_options *options)
{
    fl_warn_of_types(options, is_binary,
                     "binary values that are not UTF-8 are written as base64; Parquet keeps them");
}
