/* `stats`: a line for each field and nested path. */
#include "inspect/stats.h"
#include "audit/describe.h"
#include "audit/statistics.h"
#include "base/number.h"
#include "base/utf8.h"
#include "cli/cells.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "stage/tokenizer.h"
#include "value/json.h"
#include "value/value.h"

#define PRINTED_VALUES 10

static const char *const measure_names[] = {"length", "words", "tokens"};

static void write_member(const char *key, fl_value value, fl_buf *out)
{
    fl_buf_printf(out, ",\"%s\":", key);
    fl_json_write(&value, out);
}

static void write_json(const fl_field_summary *field, fl_str dtype, fl_buf *out)
{
    fl_buf_text(out, "{\"field\":");
    fl_json_write_text(fl_cstr(field->path), out);
    write_member("dtype", fl_text(dtype), out);
    write_member("rows", fl_uint(field->rows), out);
    write_member("nulls", fl_uint(field->nulls), out);
    write_member("distinct",
                 field->type->item || field->type->kind == FL_TYPE_STRUCT
                     ? fl_null()
                     : fl_uint(field->distinct),
                 out);
    write_member("min", field->least, out);
    write_member("max", field->most, out);
    write_member("mean", field->least.kind == FL_NULL ? fl_null() : fl_double(field->mean), out);
    fl_buf_text(out, ",\"top\":[");
    for (size_t i = 0; i < FL_MIN(field->top_count, PRINTED_VALUES); i++) {
        fl_buf_text(out, i ? ",{\"value\":" : "{\"value\":");
        fl_json_write(&field->top[i].value, out);
        fl_buf_printf(out, ",\"count\":%" PRIu64 "%s}", field->top[i].count,
                      field->top[i].is_cut ? ",\"cut\":true" : "");
    }
    fl_buf_char(out, ']');
    for (size_t i = 0; i < FL_MEASURES; i++) {
        const fl_lengths *lengths = &field->lengths[i];
        if (lengths->count > 0)
            fl_buf_printf(out,
                          ",\"%s\":{\"total\":%" PRIu64 ",\"p50\":%" PRIu64 ",\"p95\":%" PRIu64
                          ",\"p99\":%" PRIu64 ",\"max\":%" PRIu64 "%s}",
                          measure_names[i], lengths->total, fl_lengths_percentile(lengths, 50),
                          fl_lengths_percentile(lengths, 95), fl_lengths_percentile(lengths, 99),
                          lengths->longest,
                          fl_lengths_percentile(lengths, 99) >= FL_EXACT_LENGTHS
                              ? ",\"estimated\":true"
                              : "");
    }
    fl_buf_text(out, field->is_estimated ? ",\"estimated\":[\"distinct\",\"top\"]}\n" : "}\n");
}

static void write_line(const fl_field_summary *field, fl_str dtype, int width, fl_buf *out)
{
    fl_buf summary = {0};
    fl_summary_describe(field, &summary);
    fl_buf_cell(out, fl_cstr(field->path), width);
    fl_buf_cell(out, dtype, 9);
    fl_buf_printf(out, "%11s %11s%c ", fl_grouped(field->nulls).text,
                  field->top_count ? fl_grouped(field->distinct).text : "",
                  field->is_estimated ? '~' : ' ');
    fl_buf_printable(out, fl_buf_view(&summary));
    fl_buf_char(out, '\n');
    fl_buf_free(&summary);
}

static void write_all(const fl_summaries *fields, bool json, fl_buf *out)
{
    fl_buf dtype = {0};
    size_t width = 5;
    for (size_t i = 0; i < fields->count; i++)
        width = FL_MAX(width, FL_MIN(strlen(fields->items[i].path), 40));
    if (!json)
        fl_buf_printf(out, "%-*s  %-9s%11s %11s  summary\n", (int)width, "field", "type", "null",
                      "distinct");
    for (const fl_field_summary *field = fields->items; field < fields->items + fields->count;
         field++) {
        dtype.len = 0;
        fl_summary_dtype(field, &dtype);
        if (json)
            write_json(field, fl_buf_view(&dtype), out);
        else
            write_line(field, fl_buf_view(&dtype), (int)width + 2, out);
    }
    fl_buf_free(&dtype);
}

/* Saving the recipe may read the rows again. */
static bool compute(const fl_invocation *call, fl_stream *rows, fl_statistics_options options,
                    fl_arena *arena, fl_summaries *out, fl_error *err)
{
    return call->flags->save_recipe
               ? fl_compute_stats(rows, options, NULL, call->job, arena, out, err)
               : fl_compute_last_stats(rows, options, call->job, arena, out, err);
}

bool fl_run_stats(const fl_invocation *call, fl_error *err)
{
    if (call->flags->crosstab)
        return fl_run_crosstab(call, err);
    fl_pipeline *pipeline = call->pipeline;
    fl_statistics_options options = {.counts_words = call->flags->words};
    fl_arena arena = {0};
    fl_summaries fields;
    fl_buf text = {0};
    fl_export_report report = {0};
    size_t split;
    bool tokenizes = FL_HAS_STAGE(call->recipe, tokenize);
    fl_dataset *dataset = fl_pipeline_dataset(pipeline, &split, err);
    /* A pipe cannot be opened twice, so this failure must not be passed over. */
    if (!dataset ||
        (fl_dataset_has_files(dataset) && !fl_dataset_source(dataset, split, call->job, err)))
        return false;
    bool is_done = !tokenizes && fl_stats_at_once(pipeline, options, &arena, &fields);
    fl_stream *rows = fl_pipeline_steps(pipeline, FL_ALL_STEPS, err);
    bool ok = rows &&
              (!tokenizes || (options.tokenizer = fl_recipe_tokenizer(
                                  call->recipe, fl_pipeline_cache(pipeline), call->job, err))) &&
              (is_done || compute(call, rows, options, &arena, &fields, err));
    if (ok) {
        fl_warn_of_other_splits(pipeline, "");
        write_all(&fields, call->flags->json, &text);
        ok = fl_print(&text, err);
        fl_stream_row_counts(rows, NULL, &report.counts);
        fl_summarize(call, &report);
    }
    fl_export_report_free(&report);
    fl_tokenizer_unref(options.tokenizer);

    fl_arena_free(&arena);
    return ok;
}
