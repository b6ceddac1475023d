/* `info`: rows, splits and the fields' types. */
#include "base/number.h"
#include "base/utf8.h"
#include "cli/cells.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/info_files.h"
#include "pipeline/parts.h"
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
static bool check_rows(const fl_layout *layout, fl_job *job, fl_error *err)
{
    /* Finding the types has read the first split, unless they were known. */
    size_t first_unread = !fl_schema_is_known(layout->streams.items, 1);
    for (size_t i = first_unread; i < layout->streams.count; i++)
        if (!fl_source_stores_types(fl_stream_source(layout->streams.items[i])) &&
            !fl_pass_run(layout->streams.items[i], &(fl_pass){.activity = "checking"}, job, err))
            return false;
    return true;
}

static bool describe(const fl_invocation *call, fl_layout *layout, fl_buf *out, fl_error *err)
{
    const fl_schema *schema =
        fl_layout_make(&call->request, true, layout, err)
            ? fl_exact_schema(layout->streams.items, 1, call->request.job, &layout->arena, err)
            : NULL;
    bool json = fl_recipe_get(call->flags, "json"),
         ok = schema && check_rows(layout, call->request.job, err);
    uint64_t total = 0;
    fl_buf splits = {0};
    for (size_t i = 0; ok && i < layout->parts.count; i++) {
        const fl_layout_part *part = &layout->parts.items[i];
        if (part->fold >= 0)
            continue;
        uint64_t rows = part->rows ? part->rows->count : 0;
        ok = part->rows || fl_stream_count(part->stream, call->request.job, &rows, err);
        total += rows;
        fl_str name = fl_cstr(part->name);
        fl_buf_text(&splits, !json ? "  " : i ? "," : "");
        if (json)
            fl_json_write_text(name, &splits);
        else
            fl_buf_cell(&splits, name, 26);
        fl_buf_printf(&splits, json ? ":%s" : "%s\n",
                      json ? fl_arena_format(&layout->arena, "%" PRIu64, rows)
                           : fl_grouped(rows).text);
    }
    size_t split;
    fl_dataset *dataset = ok ? fl_plan_dataset(&call->request, &split, err) : NULL;
    bool all_files = fl_recipe_get(call->flags, "files");
    ok = dataset &&
         ((json && !all_files) || fl_dataset_find_unlisted(dataset, call->request.job, err));
    if (ok)
        fl_dataset_compare_counts(dataset, call->request.job);
    if (ok && json) {
        fl_buf_printf(out, "{\"rows\":%" PRIu64 ",\"splits\":{%s},", total, fl_buf_cstr(&splits));
        write_json_fields(schema, out);
        if (all_files)
            fl_write_files_json(dataset, out);
        fl_buf_text(out, "}\n");
    } else if (ok) {
        fl_write_subsets(dataset, out);
        bool names_splits =
            layout->parts.count > 1 ||
            (layout->parts.count == 1 && strcmp(layout->parts.items->name, "train") != 0);
        fl_buf_printf(out, "%-28s%s\n%sfields\n", "rows", fl_grouped(total).text,
                      names_splits ? fl_buf_cstr(&splits) : "");
        write_fields(schema, 2, out);
        fl_write_files(dataset, all_files, out);
    }
    fl_buf_free(&splits);
    return ok;
}

/* Without steps nothing depends on the types, so the source is not settled. */
static bool count_rows(const fl_invocation *call, fl_layout *layout, fl_buf *out, fl_error *err)
{
    fl_request request = call->request;
    uint64_t total = 0, rows;
    request.provisional = fl_recipe_step_count(request.recipe) == 0;
    if (!fl_layout_make(&request, true, layout, err))
        return false;
    for (size_t i = 0; i < layout->streams.count; i++, total += rows)
        if (!fl_stream_count(layout->streams.items[i], request.job, &rows, err))
            return false;
    fl_buf_printf(out, "%" PRIu64 "\n", total);
    return true;
}

bool fl_run_info(const fl_invocation *call, fl_error *err)
{
    fl_layout layout = {0};
    fl_buf text = {0};
    bool ok = (fl_recipe_get(call->flags, "rows-only") ? count_rows : describe)(call, &layout,
                                                                                &text, err) &&
              fl_print(&text, err);
    fl_export_report report = {0};
    for (size_t i = 0; ok && i < layout.streams.count; i++)
        fl_stream_row_counts(layout.streams.items[i], NULL, &report.counts);
    fl_summarize(call, &report);
    fl_export_report_free(&report);
    fl_layout_free(&layout);
    return ok || (fl_plan_retry(&call->request, err) && fl_run_info(call, err));
}
