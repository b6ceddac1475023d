/* `stats --crosstab`: two fields' values against each other. */
#include "inspect/crosstab.h"
#include "base/number.h"
#include "cli/cells.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "stage/fields.h"
#include "value/json.h"

enum { MOST_LINES = 40, MOST_COLUMNS = 12, PRINTED_AT_ONCE = 1 << 16 };

static bool print_json(const fl_crosstab *table, fl_error *err)
{
    fl_buf text = {0};
    for (size_t i = 0; i < table->pair_count; i++) {
        const fl_value_pair *pair = &table->pairs[i];
        for (size_t side = 0; side < 2; side++) {
            fl_buf_text(&text, side ? ",\"b\":" : "{\"a\":");
            fl_json_write(&table->margins[side].values[pair->places[side]].value, &text);
        }
        fl_buf_printf(&text, ",\"count\":%" PRIu64 "}\n", pair->count);
        if (text.len >= PRINTED_AT_ONCE && !fl_print(&text, err))
            return false;
    }
    return fl_print(&text, err);
}

static fl_str name_of(const fl_margin *margin, size_t place, fl_arena *arena)
{
    fl_buf name = {0};
    fl_margin_describe(margin, place, &name);
    return fl_arena_take(arena, &name);
}

static void write_count(uint64_t count, int width, fl_buf *out)
{
    fl_buf_printf(out, "  %*s", width, fl_grouped(count).text);
}

static bool print_table(fl_crosstab *table, fl_arena *arena, fl_error *err)
{
    fl_crosstab_order_numbers(table, 0, MOST_LINES);
    fl_crosstab_order_numbers(table, 1, MOST_COLUMNS);
    const fl_margin *down = &table->margins[0], *across = &table->margins[1];
    size_t height = FL_MIN(down->count, MOST_LINES), width = FL_MIN(across->count, MOST_COLUMNS);
    const uint64_t *grid = fl_crosstab_grid(table, height, width, arena);
    fl_str corner = fl_cstr(fl_arena_format(arena, "%s \\ %s", down->path, across->path));
    int first = (int)corner.len, widths[MOST_COLUMNS],
        last = FL_MAX((int)strlen(fl_grouped(table->rows).text), 3);
    fl_buf text = {0};
    for (size_t y = 0; y < height; y++)
        first = fl_widen_for_name(first, name_of(down, y, arena));
    fl_buf_cell(&text, corner, first);
    for (size_t x = 0; x < width; x++) {
        fl_str name = name_of(across, x, arena);
        widths[x] = fl_widen_for_name((int)strlen(fl_grouped(across->values[x].count).text), name);
        fl_buf_text(&text, "  ");
        fl_buf_cell(&text, name, -widths[x]);
    }
    fl_buf_printf(&text, "  %*s\n", last, "all");
    for (size_t y = 0; y <= height; y++) {
        fl_buf_cell(&text, y < height ? name_of(down, y, arena) : FL_STR("all"), first);
        for (size_t x = 0; x < width; x++)
            write_count(y < height ? grid[y * width + x] : across->values[x].count, widths[x],
                        &text);
        write_count(y < height ? down->values[y].count : table->rows, last, &text);
        fl_buf_char(&text, '\n');
    }
    if (height < down->count || width < across->count)
        fl_buf_printf(&text,
                      "These are the commonest of %s by %s values; --json lists every pair.\n",
                      fl_grouped(down->count).text, fl_grouped(across->count).text);
    return fl_print(&text, err);
}

bool fl_run_crosstab(const fl_invocation *call, fl_error *err)
{
    if (FL_HAS_STAGE(call->recipe, tokenize))
        fl_job_warn(call->job, "--crosstab counts values, so the tokenizer has no effect");
    fl_stream *rows = fl_pipeline_steps(call->pipeline, FL_ALL_STEPS, err);
    if (!rows)
        return false;
    fl_arena arena = {0};
    fl_export_report report = {0};
    fl_crosstab table;
    fl_field_list fields = fl_field_list_of(fl_stream_schema(rows), call->flags->crosstab, &arena);
    bool ok = (fields.count == 2 ||
               fl_fail(err, FL_BAD_USAGE, "--crosstab takes two fields, as in lang,label")) &&
              fl_cross_fields(rows, fields.paths, call->job, &arena, &table, err);
    if (ok) {
        fl_warn_of_other_splits(call->pipeline, "");
        ok = call->flags->json ? print_json(&table, err) : print_table(&table, &arena, err);
        fl_stream_row_counts(rows, NULL, &report.counts);
        fl_summarize(call, &report);
    }
    fl_export_report_free(&report);
    fl_arena_free(&arena);
    return ok;
}
