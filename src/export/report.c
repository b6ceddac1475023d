#include "export/report.h"

#include <stdlib.h>

#include "export/row_counts.h"

static bool count_unwritten(const fl_parts *parts, fl_job *job, uint64_t *count, fl_error *err)
{
    const fl_partition *partition = parts->partition;
    fl_selection written = fl_selection_none(partition ? partition->rows : 0);
    bool ok = true;
    *count = 0;
    for (const fl_part *part = parts->all.items; ok && part < parts->all.items + parts->all.count;
         part++) {
        uint64_t count_of_part = 0;
        if (part->partition && part->wanted && !part->repeats) {
            fl_selection rows = fl_partition_rows(part->partition, part->index);
            fl_selection_unite(&written, &rows);
            fl_selection_free(&rows);
        } else if (!part->partition && !part->wanted) {
            ok = fl_stream_count(part->stream, job, &count_of_part, err);
        }
        *count += count_of_part;
    }
    if (partition)
        *count += written.total - written.count - fl_row_counts_left_out(&partition->counts);
    fl_selection_free(&written);
    return ok;
}

bool fl_export_account(const fl_parts *parts, bool reads_all, fl_job *job, fl_export_report *report,
                       fl_error *err)
{
    fl_row_counts counts = {0};
    uint64_t unwritten = 0;
    bool ok = !reads_all || count_unwritten(parts, job, &unwritten, err);
    for (size_t i = 0; ok && i < parts->streams.count; i++) {
        fl_stream *stream = parts->streams.items[i];
        ok = !reads_all || fl_stream_account(stream, job, err);
        fl_stream_row_counts(stream, NULL, &counts);
        report->source_rows += fl_stream_source_rows(stream);
    }
    if (parts->partition) {
        fl_row_counts_merge(&counts, &parts->partition->counts);
        report->has_growth = parts->partition->has_growth;
        report->growth = parts->partition->growth;
    }
    fl_count_rows(&counts, FL_LEFT_OUT, FL_NOT_CHOSEN, unwritten);
    fl_row_counts_merge(&counts, &report->counts);
    fl_row_counts_free(&report->counts);
    report->counts = counts;
    return ok;
}

const fl_schema *fl_export_features_of(const fl_export_report *report, const char *template_folder)
{
    for (size_t i = 0; i < report->features.count; i++)
        if (fl_str_eq(fl_cstr(report->features.items[i].template_folder), fl_cstr(template_folder)))
            return report->features.items[i].features;
    return NULL;
}

void fl_export_report_free(fl_export_report *report)
{
    fl_row_counts_free(&report->counts);
    fl_arena_free(&report->arena);
    *report = (fl_export_report){0};
}
