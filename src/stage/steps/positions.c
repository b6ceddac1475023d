/* The steps that choose rows by their position alone. */
#include "base/number.h"
#include "split/shuffle.h"
#include "stage/stage.h"

static bool select_rows(fl_binding *binding, fl_selection *out, fl_error *err)
{
    const char *list = fl_row_list_text(binding->section->settings[0].value, binding->arena, err);
    uint64_t total;
    return list && fl_stream_count(binding->input, binding->job, &total, err) &&
           fl_selection_parse(fl_cstr(list), total, out, err);
}

static bool select_others(fl_binding *binding, fl_selection *out, fl_error *err)
{
    fl_selection listed;
    if (!select_rows(binding, &listed, err))
        return false;
    *out = fl_selection_all(listed.total);
    for (uint64_t state = 0, position; fl_selection_next(&listed, &state, &position);)
        fl_selection_remove(out, position);
    fl_selection_free(&listed);
    return true;
}

static uint64_t count_given(const fl_binding *binding)
{
    uint64_t count = 0;
    fl_parse_uint(fl_cstr(binding->section->settings[0].value), &count);
    return count;
}

static bool select_head(fl_binding *binding, fl_selection *out, fl_error *err)
{
    uint64_t rows;
    if (!fl_stream_count_up_to(binding->input, count_given(binding), binding->job, &rows, err))
        return false;
    *out = fl_selection_all(rows);
    return true;
}

static bool select_sample(fl_binding *binding, fl_selection *out, fl_error *err)
{
    uint64_t total;
    if (!fl_stream_count(binding->input, binding->job, &total, err))
        return false;
    *out = fl_selection_sample(total, count_given(binding), binding->seed);
    return true;
}

static bool select_shuffled(fl_binding *binding, fl_selection *out, fl_error *err)
{
    fl_like like = fl_like_named(fl_recipe_get(binding->recipe, "like"));
    uint64_t total, *order;
    if (!fl_stream_count(binding->input, binding->job, &total, err) ||
        !(order = fl_permutation(like,
                                 like == FL_LIKE_OURS ? binding->seed
                                                      : fl_recipe_count(binding->recipe, "seed", 0),
                                 total, err)))
        return false;
    *out = fl_selection_ordered(total, order, total);
    return true;
}

static bool always(const fl_section *section)
{
    return section != NULL;
}

const fl_stage_type fl_rows_stage = {
    FL_STEP("rows", FL_OPTION_TEXT, "LIST",
            .help = "Keep these positions, in this order: 4,0,1-2 or @FILE"),
    .select = select_rows};
const fl_stage_type fl_exclude_rows_stage = {
    FL_STEP("exclude-rows", FL_OPTION_TEXT, "LIST", .help = "Keep all but these positions"),
    .select = select_others};
const fl_stage_type fl_head_stage = {
    FL_STEP("head", FL_OPTION_COUNT, "N", .help = "Keep the first N rows"), .select = select_head};
const fl_stage_type fl_sample_stage = {
    FL_STEP("sample", FL_OPTION_COUNT, "N", .help = "Keep N rows at random, in their order"),
    .is_random = always, .select = select_sample};
const fl_stage_type fl_shuffle_stage = {
    FL_STEP("shuffle", .help = "Put the rows in a random order"), .is_random = always,
    .select = select_shuffled};
