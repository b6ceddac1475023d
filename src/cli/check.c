/* `check`: problems and leakage. */
#include <stdlib.h>

#include "base/number.h"
#include "cli/against.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/findings.h"
#include "inspect/chats/chats.h"
#include "inspect/fold_leaks.h"
#include "pipeline/files.h"
#include "pipeline/inputs.h"
#include "recipe/recipe_file.h"

/* The pipeline keeps the rows. */
static bool open_other(const fl_invocation *call, size_t index, fl_text_side *out, fl_error *err)
{
    fl_against other;
    if (!fl_against_at(call->flags, index, &other, err))
        return false;
    *out = (fl_text_side){.fields = other.fields, other.path};
    fl_recipe *recipe = fl_recipe_of_input(other.path, fl_stage_catalog, err);
    if (recipe && !fl_names_recipe(other.path))
        fl_pass_on_skipping(call->recipe, &recipe);
    if (recipe)
        fl_lend_tokenizer(call->recipe, &recipe);
    if (recipe && (!other.split || fl_recipe_set(&recipe, FL_OPT(source, split), other.split, err)))
        out->rows = fl_pipeline_other(call->pipeline, recipe, other.path, err);
    fl_recipe_unref(recipe);
    return out->rows || (other.split && fl_context(err, "--against %s", other.path));
}

static bool open_others(const fl_invocation *call, fl_text_side *out, fl_error *err)
{
    for (size_t i = 0; i < call->flags->against.count; i++)
        if (!open_other(call, i, &out[i], err))
            return false;
    const char *saved = call->flags->save_recipe;
    return !saved || fl_pipeline_guard(call->pipeline, saved, false, err);
}

static void warn_of_idle_ngram(const fl_invocation *call, const fl_parts *parts)
{
    size_t splits = 0;
    for (size_t i = 0; i < parts->all.count; i++)
        splits += parts->all.items[i].fold < 0;
    if (splits < parts->all.count)
        fl_say("warning: --ngram compares splits and other datasets, but not folds");
    else if (splits == 1 && call->flags->against.count == 0)
        fl_say("warning: --ngram has no effect without --against or a second split");
}

bool fl_run_check(const fl_invocation *call, fl_error *err)
{
    fl_settings paths = call->flags->against;
    fl_text_side *others = fl_calloc(paths.count, sizeof *others);
    fl_check_options options = {
        FL_CONFIG(call->recipe, common).field, call->flags->label, true, true, others,
        .against_count = paths.count};
    bool ok =
        (!call->flags->ngram.is_set || fl_ngram_length(call->flags->ngram, &options.ngram, err)) &&
        open_others(call, others, err);
    const fl_parts *parts = ok ? fl_pipeline_parts(call->pipeline, true, err) : NULL;
    if (parts && options.ngram)
        warn_of_idle_ngram(call, parts);
    fl_findings findings = {0};
    fl_export_report report = {0};
    ok = parts &&
         fl_find_chats(call->pipeline, parts->streams.items[0], &findings.arena, &options.chats,
                       err) &&
         fl_check_chats(call->pipeline, parts, options.chats, &findings, err) &&
         fl_check(call->pipeline, parts, options, &findings, err) &&
         fl_check_folds(call->pipeline, parts, &findings, err) &&
         fl_print_findings(call, &findings, err) &&
         fl_export_account(parts, false, call->job, &report, err);
    if (ok && findings.has_model && FL_HAS_STAGE(call->recipe, budget))
        fl_say("warning: the figures are of all rows, before --token-budget");
    size_t count = findings.findings.count;
    fl_summarize(call, &report);
    fl_export_report_free(&report);
    fl_findings_free(&findings);
    free(others);
    return ok &&
           (count == 0 || !call->flags->strict ||
            fl_fail(err, FL_BAD_INPUT, "found %zu kind%s of problem", count, fl_plural(count)));
}
