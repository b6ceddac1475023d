/* `check`: problems and leakage. */
#include <stdlib.h>

#include "base/buf.h"
#include "base/number.h"
#include "base/utf8.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "inspect/check.h"
#include "inspect/fold_leaks.h"
#include "pipeline/catalog.h"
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
    bool json = fl_recipe_get(call->flags, "json");
    const char *against = found->against || !fl_str_starts(fl_cstr(found->kind), FL_STR("leak")) ||
                                  (json && !found->split)
                              ? found->against
                              : fl_recipe_get(call->flags, "against");
    if (json) {
        fl_buf_printf(out, "{\"kind\":\"%s\"", found->kind);
        write_name("field", all->field, out);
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
            numbers = fl_source_numbers(found->stream, call->request.job, err);
        }
        if ((ok = numbers))
            write_finding(call, all, found, numbers, &text);
    }
    ok = ok && fl_print(&text, err);
    if (all->findings.count == 0 && !fl_recipe_get(call->flags, "quiet"))
        fl_say("no problems found in `%s`", all->field);
    else if (!fl_recipe_get(call->request.recipe, "field") && !fl_recipe_get(call->flags, "json") &&
             !fl_recipe_get(call->flags, "quiet"))
        fl_say("checked `%s`; choose other fields with --field", all->field);
    fl_buf_free(&text);
    free(numbers);
    return ok;
}

static fl_stream *open_other(const fl_invocation *call, fl_error *err)
{
    fl_request request = call->request;
    fl_recipe *recipe = fl_recipe_new(fl_stage_catalog);
    const char *split = fl_recipe_get(call->flags, "against-split");
    bool ok = fl_recipe_set(&recipe, FL_OPERAND, fl_recipe_get(call->flags, "against"), err) &&
              (!split || fl_recipe_set(&recipe, "split", split, err));
    request.recipe = recipe;
    fl_stream *rows = ok ? fl_plan_rows(&request, SIZE_MAX, err) : NULL;
    fl_recipe_unref(recipe);
    return rows;
}

bool fl_run_check(const fl_invocation *call, fl_error *err)
{
    fl_check_options options = {fl_recipe_get(call->request.recipe, "field"),
                                fl_recipe_get(call->flags, "label"), true, true, NULL};
    fl_layout layout = {0};
    fl_findings findings = {0};
    fl_export_report report = {0};
    bool ok =
        (!fl_recipe_get(call->flags, "against") || (options.against = open_other(call, err))) &&
        fl_layout_make(&call->request, true, &layout, err) &&
        fl_check(&call->request, &layout, options, &findings, err) &&
        fl_check_folds(&call->request, &layout, &findings, err) &&
        print_findings(call, &findings, err) &&
        fl_export_account(&call->request, &layout, false, &report, err);
    size_t count = findings.findings.count;
    fl_summarize(call, &report);
    fl_export_report_free(&report);
    fl_findings_free(&findings);
    fl_layout_free(&layout);
    fl_stream_unref(options.against);
    if (!ok)
        return fl_plan_retry(&call->request, err) && fl_run_check(call, err);
    return count == 0 || !fl_recipe_get(call->flags, "strict") ||
           fl_fail(err, FL_BAD_INPUT, "found %zu kind%s of problem", count, fl_plural(count));
}
