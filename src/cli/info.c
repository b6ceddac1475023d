/* `info`: rows, splits and the fields' types. */
#include "base/number.h"
#include "base/utf8.h"
#include "cli/cells.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/info_files.h"
#include "stream/exact_schema.h"
#include "stream/pass.h"
#include "value/json.h"

static void write_shape(const fl_type *type, const char *unknown, const char *comma, fl_buf *out)
{
    fl_buf_char(out, '[');
    for (; type->kind == FL_TYPE_LIST; type = type->item) {
        fl_buf_text(out, type->length ? "" : unknown);
        if (type->length)
            fl_buf_uint(out, type->length);
        fl_buf_text(out, type->item->kind == FL_TYPE_LIST ? comma : "");
    }
    fl_buf_char(out, ']');
}

static void write_json_fields(const fl_type *parent, fl_buf *out)
{
    fl_buf dtype = {0};
    fl_buf_text(out, "\"fields\":[");
    for (size_t i = 0; i < parent->field_count; i++) {
        const fl_type *element = fl_type_element(parent->fields[i].type);
        fl_buf_text(out, i ? ",{\"name\":" : "{\"name\":");
        fl_json_write_text(parent->fields[i].name, out);
        dtype.len = 0;
        fl_type_dtype(element, &dtype);
        fl_buf_text(out, ",\"dtype\":");
        fl_json_write_text(fl_buf_view(&dtype), out);
        fl_buf_text(out, ",\"shape\":");
        write_shape(parent->fields[i].type, "null", ",", out);
        for (size_t k = 0; k < element->label_count; k++) {
            fl_buf_text(out, k ? "," : ",\"labels\":[");
            fl_json_write_text(element->labels[k], out);
        }
        fl_buf_text(out, element->label_count ? "]" : element->kind == FL_TYPE_STRUCT ? "," : "");
        if (element->kind == FL_TYPE_STRUCT)
            write_json_fields(element, out);
        fl_buf_char(out, '}');
    }
    fl_buf_char(out, ']');
    fl_buf_free(&dtype);
}

static void write_fields(const fl_type *parent, int indent, fl_buf *out)
{
    enum { NAME_WIDTH = 28, SHOWN_LABELS = 8 };
    fl_buf about = {0};
    for (size_t i = 0; i < parent->field_count; i++) {
        const fl_type *type = parent->fields[i].type, *element = fl_type_element(type);
        about.len = 0;
        fl_type_dtype(element, &about);
        if (type != element)
            write_shape(type, "*", ", ", &about);
        if (element->feature)
            fl_buf_printf(&about, "  %s", element->feature);
        for (size_t k = 0; k < FL_MIN(element->label_count, SHOWN_LABELS); k++)
            fl_buf_printf(&about, "%s%zu %.*s", k ? ", " : "  ", k, FL_STR_ARG(element->labels[k]));
        if (element->label_count > SHOWN_LABELS)
            fl_buf_printf(&about, " and %zu more", element->label_count - SHOWN_LABELS);
        fl_buf_repeat(out, ' ', (size_t)indent);
        fl_buf_cell(out, parent->fields[i].name,
                    FL_MAX(NAME_WIDTH - indent, (int)fl_utf8_length(parent->fields[i].name) + 1));
        fl_buf_printable(out, fl_buf_view(&about));
        fl_buf_char(out, '\n');
        write_fields(element, indent + 2, out);
    }
    fl_buf_free(&about);
}

/* The index counts a text file's records without reading them, so a bad one would go unseen. */
static bool check_rows(const fl_parts *parts, fl_job *job, fl_error *err)
{
    /* Finding the types has read the first split, unless they were known. */
    size_t first_unread = !fl_schema_is_known(parts->streams.items, 1);
    for (size_t i = first_unread; i < parts->streams.count; i++)
        if (fl_stream_source(parts->streams.items[i]) &&
            !fl_source_stores_types(fl_stream_source(parts->streams.items[i])) &&
            !fl_pass_run(parts->streams.items[i], &(fl_pass){.activity = "checking"}, job, err))
            return false;
    return true;
}

static bool count_part(const fl_part *part, fl_job *job, uint64_t *rows, fl_error *err)
{
    fl_stream *stream = fl_part_stream(part);
    bool ok = fl_stream_count(stream, job, rows, err);
    fl_stream_unref(stream);
    return ok;
}

static bool describe(const fl_invocation *call, const fl_parts *parts, fl_buf *out, fl_error *err)
{
    fl_result *exact = fl_exact_schema(parts->streams.items, 1, call->job, err);
    const fl_schema *schema = exact ? fl_schema_in(exact) : NULL;
    bool json = call->flags->json, ok = schema && check_rows(parts, call->job, err);
    uint64_t total = 0;
    fl_buf splits = {0};
    for (size_t i = 0; ok && i < parts->all.count; i++) {
        const fl_part *part = &parts->all.items[i];
        if (part->fold >= 0)
            continue;
        uint64_t rows = 0;
        ok = count_part(part, call->job, &rows, err);
        total += rows;
        fl_str name = fl_cstr(part->name);
        fl_buf_text(&splits, !json ? "  " : i ? "," : "");
        if (json)
            fl_json_write_text(name, &splits);
        else
            fl_buf_cell(&splits, name, 26);
        if (json)
            fl_buf_printf(&splits, ":%" PRIu64, rows);
        else
            fl_buf_printf(&splits, "%s\n", fl_grouped(rows).text);
    }
    size_t split;
    fl_dataset *dataset = ok ? fl_pipeline_dataset(call->pipeline, &split, err) : NULL;
    bool all_files = call->flags->files;
    ok = dataset && ((json && !all_files) || fl_dataset_find_unlisted(dataset, call->job, err));
    if (ok)
        fl_dataset_compare_counts(dataset, call->job);
    if (ok && json) {
        fl_buf_printf(out, "{\"rows\":%" PRIu64 ",\"splits\":{%s},", total, fl_buf_cstr(&splits));
        write_json_fields(schema, out);
        if (all_files)
            fl_write_files_json(dataset, out);
        fl_buf_text(out, "}\n");
    } else if (ok) {
        fl_write_subsets(dataset, out);
        bool names_splits = parts->all.count > 1 ||
                            (parts->all.count == 1 && strcmp(parts->all.items->name, "train") != 0);
        fl_buf_printf(out, "%-28s%s\n%sfields\n", "rows", fl_grouped(total).text,
                      names_splits ? fl_buf_cstr(&splits) : "");
        write_fields(schema, 2, out);
        fl_write_files(dataset, all_files, out);
    }
    fl_buf_free(&splits);
    fl_result_unref(exact);
    return ok;
}

static bool count_rows(const fl_invocation *call, const fl_parts *parts, fl_buf *out, fl_error *err)
{
    uint64_t total = 0, rows;
    for (size_t i = 0; i < parts->streams.count; i++, total += rows)
        if (!fl_stream_count(parts->streams.items[i], call->job, &rows, err))
            return false;
    fl_buf_printf(out, "%" PRIu64 "\n", total);
    return true;
}

bool fl_run_info(const fl_invocation *call, fl_error *err)
{
    /* Without steps, no count depends on the types. */
    bool is_provisional = call->flags->rows_only && fl_recipe_step_count(call->recipe) == 0;
    fl_pipeline *pipeline = fl_pipeline_open(fl_pipeline_cache(call->pipeline), call->recipe,
                                             call->job, is_provisional);
    const fl_parts *parts = fl_pipeline_parts(pipeline, true, err);
    fl_buf text = {0};
    bool ok = parts && (call->flags->rows_only ? count_rows : describe)(call, parts, &text, err) &&
              fl_print(&text, err);
    fl_export_report report = {0};
    for (size_t i = 0; ok && i < parts->streams.count; i++)
        fl_stream_row_counts(parts->streams.items[i], NULL, &report.counts);
    fl_summarize(call, &report);
    fl_export_report_free(&report);
    fl_pipeline_close(pipeline);
    return ok;
}
