#include "ui/state/queries/overlap.h"

static bool run_overlap(const ui_run *run, void *result, fl_error *err)
{
    fl_overlap *overlap = &((ui_overlap_result *)result)->overlap;
    return fl_find_overlap(run->pipeline, overlap, err);
}

static void release_overlap(void *result)
{
    fl_overlap_free(&((ui_overlap_result *)result)->overlap);
}

const ui_query_type ui_overlap_query = {sizeof(ui_overlap_result), run_overlap,
                                        .release = release_overlap, .scans = true};

static bool run_pairs(const ui_run *run, void *result, fl_error *err)
{
    ui_overlap_pairs_result *out = result;
    const ui_overlap_pairs_args *args = run->question.args;
    const fl_overlap *overlap = &args->found->overlap;
    out->found = args->found;
    out->first = args->first;
    for (size_t i = args->first; i < FL_MIN(args->first + args->count, overlap->matches.count);
         i++) {
        fl_overlap_pair pair;
        if (!fl_read_overlap_pair(overlap, i, run->job, &out->base.arena, &pair, err))
            return false;
        FL_ARENA_PUSH(&out->base.arena, out->pairs, pair);
    }
    return true;
}

const ui_query_type ui_overlap_pairs_query = {
    sizeof(ui_overlap_pairs_result), run_pairs, .is_quick = true,
    UI_ARGS(overlap_pairs, UI_INPUT(overlap_pairs, found), UI_ARG(overlap_pairs, first),
            UI_ARG(overlap_pairs, count)),
    .scans = true};
