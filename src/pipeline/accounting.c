/* Accounts for every source row that an export does not write. */
#include "export/export.h"

static bool count_unwritten(const fl_request *request, const fl_layout *layout, uint64_t *count,
                            fl_error *err)
{
    fl_selection written = fl_selection_none(layout->partition.rows);
    uint64_t rows;
    bool ok = true;
    *count = 0;
    for (const fl_layout_part *part = layout->parts.items;
         ok && part < layout->parts.items + layout->parts.count; part++) {
        if (part->rows && part->wanted)
            fl_selection_unite(&written, part->rows);
        else if (!part->rows && !part->wanted &&
                 (ok = fl_stream_count(part->stream, request->job, &rows, err)))
            *count += rows;
    }
    *count += written.total - written.count - fl_row_counts_left_out(&layout->partition.counts);
    fl_selection_free(&written);
    return ok;
}

bool fl_export_account(const fl_request *request, const fl_layout *layout, bool reads_all,
                       fl_export_report *report, fl_error *err)
{
    fl_row_counts counts = {0};
    uint64_t unwritten = 0;
    bool ok = !reads_all || count_unwritten(request, layout, &unwritten, err);
    for (size_t i = 0; ok && i < layout->streams.count; i++) {
        fl_stream *stream = layout->streams.items[i];
        ok = !reads_all || fl_stream_account(stream, request->job, err);
        fl_stream_row_counts(stream, NULL, &counts);
        report->source_rows += fl_source_state(fl_stream_source(stream)).rows;
    }
    fl_row_counts_merge(&counts, &layout->partition.counts);
    fl_count_rows(&counts, FL_LEFT_OUT, "they are in splits that were not chosen", unwritten);
    fl_row_counts_merge(&counts, &report->counts);
    fl_row_counts_free(&report->counts);
    report->counts = counts;
    report->has_growth = fl_recipe_get(request->recipe, "keep");
    report->growth = layout->partition.growth;
    return ok;
}
