#include "ui/state/queries/dry_run.h"

#include <stdlib.h>

#include "pipeline/catalog.h"
#include "stage/model/batches/lengths.h"
#include "ui/state/defaults.h"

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

static bool keep_length(void *context, const uint32_t *lengths, size_t count)
{
    FL_PUSH(((fl_dry_run *)context)->lengths, count ? lengths[0] : 0);
    return true;
}

static bool run_id_lengths(const ui_run *run, void *result, fl_error *err)
{
    fl_stream *rows = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    return rows && fl_measure_rows(rows, rows, keep_length,
                                   &((ui_id_lengths_result *)result)->dry_run, run->job, err);
}

uint32_t ui_pack_length(const fl_recipe *recipe)
{
    uint64_t limit = fl_recipe_count(recipe, FL_OPT(tokenize, max_length), 0),
             pack = fl_recipe_count(recipe, FL_OPT(batch, pack), limit ? limit : USUAL_PACK);
    return (uint32_t)FL_MIN(FL_MAX(pack, 1), UINT32_MAX);
}

fl_pack_strategy ui_pack_strategy(const fl_recipe *recipe)
{
    fl_batch_config config = FL_CONFIG(recipe, batch);
    return !config.pack.is_set ? 0 : config.pack_strategy ? config.pack_strategy : FL_IN_ORDER;
}

static bool run_padding(const ui_run *run, void *result, fl_error *err)
{
    (void)err;
    ui_padding_result *out = result;
    const fl_recipe *recipe = run->question.recipe;
    const fl_dry_run *dry_run = &((const ui_padding_args *)run->question.args)->lengths->dry_run;
    out->pack = ui_pack_length(recipe);
    out->strategy = ui_pack_strategy(recipe);
    uint64_t window = fl_recipe_count(recipe, FL_OPT(batch, pack_window), FL_PACK_WINDOW);
    fl_padding_options options = {
        fl_recipe_count(recipe, FL_OPT(batch, batch_size), strtoull(UI_USUAL_BATCH, NULL, 10)),
        fl_recipe_get(recipe, FL_OPT(batch, in_tokens)),
        fl_recipe_count(recipe, FL_OPT(tokenize, max_length), 0),
        fl_recipe_count(recipe, FL_OPT(budget, token_budget), UINT64_MAX),
        out->pack,
        (uint32_t)FL_MIN(window, UINT32_MAX)};
    out->shares = fl_padding_shares(dry_run->lengths.items, dry_run->lengths.count, options);
    return true;
}

const ui_query_type ui_dry_run_query = {sizeof(ui_dry_run_result),
                                        run_dry_run,
                                        release_dry_run,
                                        .waits = true,
                                        UI_ARGS(dry_run, UI_ARG(dry_run, keeps_lengths)),
                                        .scans = true};
const ui_query_type ui_id_lengths_query = {sizeof(ui_id_lengths_result), run_id_lengths,
                                           release_dry_run, .waits = true, .scans = true};
const ui_query_type ui_padding_query = {sizeof(ui_padding_result), run_padding,
                                        UI_ARGS(padding, UI_INPUT(padding, lengths)),
                                        .scans = true};
