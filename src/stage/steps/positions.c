/* The steps that choose rows by their position alone. */
#include "split/shuffle.h"
#include "stage/stage.h"

static bool select_rows(const void *config, fl_binding *binding, fl_selection *out, fl_error *err)
{
    const char *list =
        fl_row_list_text(((const fl_step_config *)config)->value, binding->arena, err);
    uint64_t total;
    return list && fl_stream_count(binding->input, binding->job, &total, err) &&
           fl_selection_parse(fl_cstr(list), total, out, err);
}

static bool bind_rows(const void *config, fl_binding *binding, fl_error *err)
{
    return fl_bind_selection(binding, select_rows, config, err);
}

static bool select_others(const void *config, fl_binding *binding, fl_selection *out, fl_error *err)
{
    fl_selection listed;
    if (!select_rows(config, binding, &listed, err))
        return false;
    *out = fl_selection_all(listed.total);
    for (uint64_t state = 0, position; fl_selection_next(&listed, &state, &position);)
        fl_selection_remove(out, position);
    fl_selection_free(&listed);
    return true;
}

static bool bind_exclude_rows(const void *config, fl_binding *binding, fl_error *err)
{
    return fl_bind_selection(binding, select_others, config, err);
}

static bool select_head(const void *config, fl_binding *binding, fl_selection *out, fl_error *err)
{
    uint64_t rows;
    if (!fl_stream_count_up_to(binding->input, ((const fl_step_config *)config)->count,
                               binding->job, &rows, err))
        return false;
    *out = fl_selection_all(rows);
    return true;
}

static bool bind_head(const void *config, fl_binding *binding, fl_error *err)
{
    return fl_bind_selection(binding, select_head, config, err);
}

typedef struct {
    uint64_t seed, count;
    fl_like like;
} drawing;

static bool select_sample(const void *context, fl_binding *binding, fl_selection *out,
                          fl_error *err)
{
    const drawing *draw = context;
    uint64_t total;
    if (!fl_stream_count(binding->input, binding->job, &total, err))
        return false;
    *out = fl_selection_sample(total, draw->count, draw->seed);
    return true;
}

static bool bind_sample(const void *config, fl_binding *binding, fl_error *err)
{
    drawing draw = {fl_bind_seed(binding), .count = ((const fl_step_config *)config)->count};
    return fl_bind_selection(binding, select_sample, &draw, err);
}

static bool select_shuffled(const void *context, fl_binding *binding, fl_selection *out,
                            fl_error *err)
{
    const drawing *draw = context;
    uint64_t total, *order;
    if (!fl_stream_count(binding->input, binding->job, &total, err) ||
        !(order = fl_permutation(draw->like, draw->seed, total, err)))
        return false;
    *out = fl_selection_ordered(total, order, total);
    return true;
}

static bool bind_shuffle(const void *config, fl_binding *binding, fl_error *err)
{
    (void)config;
    drawing draw = {.like = fl_like_named(FL_SHARED(binding, like))};
    draw.seed = draw.like == FL_LIKE_OURS ? fl_bind_seed(binding) : FL_SHARED(binding, seed);
    return fl_bind_selection(binding, select_shuffled, &draw, err);
}

static bool always(const void *config)
{
    return config != NULL;
}

const fl_stage_type fl_rows_stage = {
    FL_STEP("rows", FL_OPTION_ROWS, "LIST",
            .help = "Keep these positions, in this order: 4,0,1-2 or @FILE"),
    .bind = bind_rows, .only_limits = true, .needs_all_rows = true};
const fl_stage_type fl_exclude_rows_stage = {
    FL_STEP("exclude-rows", FL_OPTION_ROWS, "LIST", .help = "Keep all but these positions"),
    .bind = bind_exclude_rows, .only_limits = true, .needs_all_rows = true};
const fl_stage_type fl_head_stage = {FL_COUNT_STEP("head", .help = "Keep the first N rows"),
                                     .bind = bind_head, .only_limits = true,
                                     .needs_all_rows = true};
const fl_stage_type fl_sample_stage = {
    FL_COUNT_STEP("sample", .help = "Keep N rows at random, in their order"), .bind = bind_sample,
    .is_random = always, .only_limits = true, .needs_all_rows = true};
const fl_stage_type fl_shuffle_stage = {
    FL_STEP("shuffle", .help = "Put the rows in a random order"), .bind = bind_shuffle,
    .is_random = always, .only_limits = true, .needs_all_rows = true};
