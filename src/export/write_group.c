#include "export/write_group.h"

#include "pipeline/phases.h"

static bool keeps_order(const fl_part *part)
{
    return part->partition && fl_partition_keeps_order(part->partition, part->index);
}

fl_write_groups fl_group_parts(const fl_parts *parts, bool learns, size_t most, fl_arena *arena)
{
    fl_write_groups groups = {0};
    const fl_part **wanted = FL_ARENA_ARRAY(arena, const fl_part *, parts->all.count);
    for (const fl_part *part = parts->all.items; part < parts->all.items + parts->all.count;
         part++) {
        if (!part->wanted)
            continue;
        const fl_write_group *last = groups.count ? &groups.items[groups.count - 1] : NULL;
        if (!last || last->count == most || !keeps_order(last->parts[0]) || !keeps_order(part) ||
            (learns && last->parts[0]->fold != part->fold))
            FL_ARENA_PUSH(arena, groups, (fl_write_group){.parts = wanted});
        *wanted++ = part;
        groups.items[groups.count - 1].count++;
    }
    return groups;
}

fl_selection fl_write_group_rows(const fl_write_group *group)
{
    const fl_partition *partition = group->parts[0]->partition;
    fl_selection all = fl_selection_none(partition->rows);
    for (size_t i = 0; i < group->count; i++) {
        fl_selection rows = fl_partition_rows(partition, group->parts[i]->index);
        fl_selection_unite(&all, &rows);
        fl_selection_free(&rows);
    }
    return all;
}

static bool number_rows(fl_write_group *group, fl_job *job, fl_error *err)
{
    uint64_t count;
    fl_stream *rows = group->rows;
    if (!fl_stream_count(rows, job, &count, err))
        return false;
    fl_selection all = fl_selection_all(count);
    group->rows = fl_stream_select(rows, &all, NULL);
    fl_stream_unref(rows);
    return true;
}

/* The budget has put the stages on a selection of the group's rows. */
static void follow_budget(fl_write_group *group, fl_row_counts *over_budget)
{
    fl_stream *all = group->rows;
    group->rows = fl_stream_ref(fl_stream_before_operators(group->output));
    if (over_budget)
        fl_stream_row_counts(group->rows, all, over_budget);
    fl_stream_unref(all);
}

bool fl_write_group_open(fl_write_group *group, fl_pipeline *pipeline, bool is_numbered,
                         fl_row_counts *over_budget, fl_error *err)
{
    const fl_part *first = group->parts[0];
    if (group->count == 1) {
        group->rows = fl_part_stream(first);
    } else {
        fl_selection all = fl_write_group_rows(group);
        group->rows = fl_stream_select(first->stream, &all, NULL);
    }
    if ((is_numbered && !number_rows(group, fl_pipeline_job(pipeline), err)) ||
        !(group->output =
              fl_pipeline_apply(pipeline, group->rows, first->fold, FL_RENDER, FL_BATCH - 1, err)))
        return false;
    if (fl_recipe_has_phase(fl_pipeline_recipe(pipeline), FL_LIMIT))
        follow_budget(group, over_budget);
    return true;
}

void fl_write_group_close(fl_write_group *group)
{
    fl_stream_unref(group->output);
    fl_stream_unref(group->rows);
    group->output = group->rows = NULL;
}
