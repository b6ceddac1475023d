/* `check`: problems and leakage. */
#include <stdlib.h>

#include "base/buf.h"
#include "base/number.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "inspect/check.h"
#include "inspect/fold_leaks.h"
#include "pipeline/files.h"
#include "pipeline/inputs.h"
#include "recipe/recipe_file.h"

#include "stream/pass.h"
#include "value/json.h"

#define SHOWN_ROWS 8

static void write_name(const char *key, const char *name, fl_buf *out)
{
    if (!name)
        return;
    fl_buf_printf(out, ",\"%s\":", key);
    fl_json_write_text(fl_cstr(name), out);
}

static void write_finding(const fl_invocation *call, const fl_findings *all,
                          const fl_finding *found, const uint64_t *numbers, fl_buf *out)
{
    bool json = call->flags->json;
    /* The one other dataset of a source without splits goes without saying. */
    const char *against =
        json && !found->split && call->flags->against.count == 1 ? NULL : found->against;
    if (json) {
        fl_buf_printf(out, "{\"kind\":\"%s\"", found->kind);
        write_name("field", found->labels ? found->labels : all->field, out);
        write_name("split", found->split, out);
        write_name("against", against, out);
        fl_buf_printf(out, ",\"count\":%" PRIu64 ",\"rows\":[", found->rows.count);
    } else {
        fl_buf_printf(out, "%-21s%9s ", found->kind, fl_grouped(found->rows.count).text);
        fl_buf_printable(out, fl_cstr(found->split));
        fl_buf_printf(out, "%srow%s %s%s", found->split ? " " : "", fl_plural(found->rows.count),
                      fl_finding_meaning(found), against ? " of " : "");
        fl_buf_printable(out, fl_cstr(against));
        fl_buf_text(out, ": ");
    }
    for (uint64_t state = 0, row, shown = 0;
         (json || shown < SHOWN_ROWS) && fl_selection_next(&found->rows, &state, &row);) {
        fl_buf_text(out, !shown++ ? "" : json ? "," : ", ");
        fl_buf_uint(out, numbers[row]);
    }
    fl_buf_text(out, json ? "]}\n" : found->rows.count > SHOWN_ROWS ? ", ...\n" : "\n");
}

static bool print_findings(const fl_invocation *call, const fl_findings *all, fl_error *err)
{
    fl_buf text = {0};
    uint64_t *numbers = NULL;
    bool ok = true;
    for (const fl_finding *found = all->findings.items;
         ok && found < all->findings.items + all->findings.count; found++) {
        if (!numbers || found->stream != found[-1].stream) {
            free(numbers);
            numbers = fl_source_numbers(found->stream, call->job, err);
        }
        if ((ok = numbers))
            write_finding(call, all, found, numbers, &text);
    }
    ok = ok && fl_print(&text, err);
    if (all->findings.count == 0 && !call->flags->quiet)
        fl_say("no problems found in `%s`", all->field);
    else if (!fl_recipe_get(call->recipe, FL_OPT(common, field)) && !call->flags->json &&
             !call->flags->quiet)
        fl_say("checked `%s`; choose other fields with --field", all->field);
    fl_buf_free(&text);
    free(numbers);
    return ok;
}

/* The pipeline keeps the rows. */
static bool open_other(const fl_invocation *call, size_t index, fl_text_side *out, fl_error *err)
{
    const char *path = call->flags->against.items[index].value, *split = call->flags->against_split;
    fl_settings fields = call->flags->against_field;
    *out = (fl_text_side){
        .fields = fields.count ? fields.items[fields.count > 1 ? index : 0].value : NULL, path};
    fl_recipe *recipe = fl_recipe_of_input(path, fl_stage_catalog, err);
    if (recipe && (!split || fl_recipe_set(&recipe, FL_OPT(source, split), split, err)))
        out->rows = fl_pipeline_other(call->pipeline, recipe, path, err);
    fl_recipe_unref(recipe);
    return out->rows;
}

static bool open_others(const fl_invocation *call, fl_text_side *out, fl_error *err)
{
    size_t count = call->flags->against.count, fields = call->flags->against_field.count;
    if (count > 0 && fields > 1 && fields != count)
        return fl_fail(err, FL_BAD_USAGE,
                       "give --against-field once for all, or once for each --against");
    for (size_t i = 0; i < count; i++)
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
    ok = parts && fl_check(call->pipeline, parts, options, &findings, err) &&
         fl_check_folds(call->pipeline, parts, &findings, err) &&
         print_findings(call, &findings, err) &&
         fl_export_account(parts, false, call->job, &report, err);
    size_t count = findings.findings.count;
    fl_summarize(call, &report);
    fl_export_report_free(&report);
    fl_findings_free(&findings);

    free(others);
    return ok &&
           (count == 0 || !call->flags->strict ||
            fl_fail(err, FL_BAD_INPUT, "found %zu kind%s of problem", count, fl_plural(count)));
}
