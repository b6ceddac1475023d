#include "ui/state/queries/dry_run.h"

#include "pipeline/catalog.h"

#define USUAL_PACK 512

static void tell_dry_run(void *context, const fl_dry_run *so_far)
{
    ui_dry_run_result *partial = ui_partial(context);
    if (!partial)
        return;
    fl_dry_run_copy(so_far, &partial->dry_run);
    ui_publish(context, partial);
}

static bool run_dry_run(const ui_run *run, void *result, fl_error *err)
{
    const ui_dry_run_args *args = run->question.args;
    fl_dry_run_options options = {args->keeps_lengths, tell_dry_run, (void *)run, .packs = true};
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    return rows && fl_dry_run_rows(run->pipeline, rows, options,
                                   &((ui_dry_run_result *)result)->dry_run, err);
}

static void release_dry_run(void *result)
{
    fl_dry_run_free(&((ui_dry_run_result *)result)->dry_run);
}

static bool run_padding(const ui_run *run, void *result, fl_error *err)
{
    (void)err;
    ui_padding_result *out = result;
    const fl_recipe *recipe = run->question.recipe;
    const fl_dry_run *dry_run = &((const ui_padding_args *)run->question.args)->lengths->dry_run;
    uint64_t limit = fl_recipe_count(recipe, FL_OPT(tokenize, max_length), 0);
    out->pack = FL_MAX(fl_recipe_count(recipe, FL_OPT(batch, pack), limit ? limit : USUAL_PACK), 1);
    out->shares = fl_padding_shares(
        dry_run->lengths.items, dry_run->lengths.count,
        (fl_padding_options){fl_recipe_count(recipe, FL_OPT(batch, batch_size), 1),
                             fl_recipe_get(recipe, FL_OPT(batch, in_tokens)), limit, out->pack});
    return true;
}

const ui_query_type ui_dry_run_query = {sizeof(ui_dry_run_result), run_dry_run, release_dry_run,
                                        .waits = true,
                                        UI_ARGS(dry_run, UI_ARG(dry_run, keeps_lengths))};
const ui_query_type ui_padding_query = {sizeof(ui_padding_result), run_padding,
                                        UI_ARGS(padding, UI_INPUT(padding, lengths))};
