#include "ui/state/queries/diff.h"

#include "pipeline/catalog.h"

static void release_older(void *result)
{
    fl_recipe_unref(((ui_older_version *)result)->recipe);
}

ui_older_version *ui_older_version_new(ui_older_version model)
{
    static const ui_query_type type = {sizeof(ui_older_version), .release = release_older};
    ui_older_version *older = ui_result_new(&type);
    model.base = older->base;
    *older = model;
    const char **texts[] = {&older->names[0], &older->names[1], &older->split, &older->label};
    for (size_t i = 0; i < FL_COUNT(texts); i++)
        *texts[i] = *texts[i] ? fl_arena_format(&older->base.arena, "%s", *texts[i]) : NULL;
    older->recipe = model.recipe ? fl_recipe_ref(model.recipe) : NULL;
    return older;
}

/* A patch is of one version, so the older goes without. */
static fl_recipe *older_recipe(const ui_older_version *older, const fl_recipe *newer, fl_error *err)
{
    if (older->recipe)
        return fl_recipe_ref(older->recipe);
    const char *path = older->names[FL_OLDER];
    fl_recipe *reading = fl_recipe_ref(newer);
    while (!older->takes_steps && fl_recipe_step_count(reading) > 0)
        fl_recipe_remove_step(&reading, 0);
    fl_recipe_clear(&reading, &fl_patch_stage.options);
    if (!path)
        return reading;
    fl_recipe_clear(&reading, &fl_mix_stage.options);
    fl_recipe *recipe = fl_recipe_of_version(path, reading, err);
    fl_recipe_unref(reading);
    return recipe;
}

static void add_line(ui_diff_result *out, const fl_diff *diff, fl_diff_filter filter)
{
    FL_ARENA_PUSH(&out->base.arena, out->lines, (ui_diff_line){diff, filter, NULL});
}

static void add_lines(ui_diff_result *out, const fl_diff *diff)
{
    fl_buf change = {0};
    add_line(out, diff, (fl_diff_filter){0});
    for (size_t kind = 0; kind < FL_DIFFERENCE_KINDS; kind++)
        if (diff->counts[kind] > 0)
            add_line(out, diff, (fl_diff_filter){FL_OF_KIND, kind});
    for (size_t i = 0; i < diff->fields.count; i++, change.len = 0)
        if (diff->fields.items[i].changed > 0 ||
            fl_describe_field_change(diff, &diff->fields.items[i], &change))
            add_line(out, diff, (fl_diff_filter){FL_OF_FIELD, i});
    for (size_t i = 0; i < diff->moves.count; i++)
        add_line(out, diff, (fl_diff_filter){FL_OF_MOVE, diff->move_order[i]});
    for (size_t i = 0, count = fl_labels_moved(diff) ? diff->labels.count : 0; i < count; i++)
        FL_ARENA_PUSH(&out->base.arena, out->lines,
                      (ui_diff_line){diff, .label = &diff->labels.items[i]});
    fl_buf_free(&change);
}

static bool run_diff(const ui_run *run, void *result, fl_error *err)
{
    ui_diff_result *out = result;
    const ui_diff_args *args = run->question.args;
    const ui_older_version *older = args->older;
    fl_recipe *old = older_recipe(older, run->question.recipe, err);
    fl_comparison asked = {{{ui_version_name(older, FL_OLDER), old},
                            {ui_version_name(older, FL_NEWER), run->question.recipe}},
                           older->split,
                           args->id,
                           .label = older->label};
    bool ok = old && fl_compare_versions(run->pipeline, &asked, &out->diffs, err);
    for (size_t i = 0; ok && i < out->diffs.splits.count; i++)
        add_lines(out, &out->diffs.splits.items[i]);
    fl_recipe_unref(old);
    return ok;
}

static void release_diff(void *result)
{
    fl_diffs_free(&((ui_diff_result *)result)->diffs);
}

const ui_query_type ui_diff_query = {sizeof(ui_diff_result), run_diff, release_diff,
                                     UI_ARGS(diff, UI_INPUT(diff, older), UI_ARG(diff, id))};

static bool run_choice(const ui_run *run, void *result, fl_error *err)
{
    ui_diff_choice_result *out = result;
    const ui_diff_choice_args *args = run->question.args;
    out->found = args->found;
    out->line = &args->found->lines.items[args->line];
    return fl_filter_differences(out->line->diff, out->line->filter, run->job, &out->differences,
                                 &out->new_rows, err);
}

static void release_choice(void *result)
{
    ui_diff_choice_result *choice = result;
    fl_selection_free(&choice->differences);
    fl_selection_free(&choice->new_rows);
}

const ui_query_type ui_diff_choice_query = {
    sizeof(ui_diff_choice_result), run_choice, release_choice, .is_quick = true,
    UI_ARGS(diff_choice, UI_INPUT(diff_choice, found), UI_ARG(diff_choice, line))};

static bool run_pairs(const ui_run *run, void *result, fl_error *err)
{
    ui_diff_pairs_result *out = result;
    const ui_diff_pairs_args *args = run->question.args;
    out->choice = args->choice;
    out->first = args->first;
    return fl_read_diff_pairs(args->choice->line->diff, &args->choice->differences, args->first,
                              args->count, run->job, &out->base.arena, &out->pairs, err);
}

const ui_query_type ui_diff_pairs_query = {
    sizeof(ui_diff_pairs_result), run_pairs, .is_quick = true,
    UI_ARGS(diff_pairs, UI_INPUT(diff_pairs, choice), UI_ARG(diff_pairs, first),
            UI_ARG(diff_pairs, count))};

const ui_diff_choice_result *ui_diff_choice(const ui_diff_state *state)
{
    const ui_diff_choice_result *choice = ui_answer(&state->choice);
    return choice && choice->found == ui_answer(&state->diff) ? choice : NULL;
}

const fl_diff_pair *ui_diff_pair_at(const ui_diff_state *state, size_t place)
{
    const ui_diff_pairs_result *read = ui_latest(&state->pairs);
    return read && read->choice == ui_diff_choice(state) && place - read->first < read->pairs.count
               ? &read->pairs.items[place - read->first]
               : NULL;
}
