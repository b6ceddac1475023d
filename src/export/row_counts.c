#include "export/row_counts.h"

/* Runs the maps on some of the group's rows, and writes nothing. Takes over `*positions`. */
static bool count_again(const fl_write_group *group, fl_selection *positions, fl_job *job,
                        fl_row_counts *out, fl_error *err)
{
    fl_stream *rows = fl_stream_select(group->rows, positions, NULL),
              *output =
                  fl_stream_rebase(fl_stream_before_gathers(group->output), group->rows, rows, err);
    bool ok =
        output && fl_pass_run(output, &(fl_pass){"counting", .reads = FL_ALL_FIELDS}, job, err);
    if (ok)
        fl_stream_row_counts(output, rows, out);
    fl_stream_unref(output);
    fl_stream_unref(rows);
    return ok;
}

/* Where the `fresh` rows are in the group's stream, which has a run of `all`. */
static fl_selection positions_of(const fl_write_group *group, uint64_t first,
                                 const fl_selection *all, const fl_selection *fresh)
{
    bool is_counted;
    fl_selection positions = fl_selection_none(fl_stream_known_rows(group->rows, &is_counted));
    for (uint64_t state = 0, row, at = 0;
         at < first + positions.total && fl_selection_next(all, &state, &row); at++)
        if (at >= first && fl_selection_has(fresh, row))
            fl_selection_add(&positions, at - first);
    return positions;
}

bool fl_count_written(const fl_write_group *group, uint64_t first, fl_selection *counted,
                      fl_job *job, fl_row_counts *out, fl_error *err)
{
    const fl_partition *partition = group->parts[0]->partition;
    if (group->count == 1 && group->parts[0]->repeats)
        return true;
    fl_stream_row_counts(group->output, group->rows, out);
    if (!partition || !partition->folds)
        return true;
    fl_selection all = fl_write_group_rows(group), fresh = fl_selection_copy(&all);
    fl_selection_subtract(&fresh, counted);
    fl_selection_unite(counted, &fresh);
    bool ok = true;
    /* Only ten example rows are kept, so repeats cannot be subtracted: count the new rows again. */
    if (all.count > fresh.count && fl_row_counts_forget_named(out) && fresh.count > 0) {
        fl_selection positions = positions_of(group, first, &all, &fresh);
        ok = count_again(group, &positions, job, out, err);
    }
    fl_selection_free(&fresh);
    fl_selection_free(&all);
    return ok;
}
