/* The commands that write rows, and the balance that `split` prints in their place. */

#include "base/number.h"
#include "cli/cells.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "dataset/folder/listing.h"
#include "inspect/balance.h"
#include "io/output.h"
#include "pipeline/files.h"
#include "shard/plan_file.h"

/* A share is what a plan's shard would write, by a process that makes the passes itself. */
static bool read_share(const fl_invocation *call, fl_export_options *options, fl_error *err)
{
    fl_str count = fl_cstr(call->flags->share), index;
    fl_output_config output = FL_CONFIG(call->recipe, output);
    if (!call->flags->share)
        return true;
    if (!fl_str_next(&count, '/', &index) || !fl_parse_uint(index, &options->shard) ||
        !fl_parse_uint(count, &options->shard_count) || options->shard >= options->shard_count ||
        options->shard_count > FL_MAX_SHARDS)
        return fl_fail(err, FL_BAD_USAGE,
                       "--share takes K/N, such as 0/4, with K below N and N at most %d",
                       FL_MAX_SHARDS);
    return !(fl_export_is_folder(call->recipe) || output.assignments || output.left_out) ||
           fl_fail(err, FL_BAD_USAGE,
                   "--share writes the rows of one split; for a folder, --assignments or "
                   "--left-out, use `plan`");
}

bool fl_run_export(const fl_invocation *call, fl_error *err)
{
    fl_export_report report = {0};
    const char *encoder = call->flags->save_encoder;
    bool force = call->flags->force;
    if (encoder && (!FL_HAS_STAGE(call->recipe, encode) || !fl_recipe_learns(call->recipe)))
        return fl_fail(err, FL_BAD_USAGE, "--save-encoder needs an encoder to fit; use `encode`");
    if (encoder && !force && fl_path_exists(encoder))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", encoder);
    fl_export_options options = {force, .keeps_source = call->flags->save_recipe};
    bool ok = read_share(call, &options, err) &&
              (!encoder || fl_pipeline_guard(call->pipeline, encoder, false, err)) &&
              fl_export(call->pipeline, options, &report, err) &&
              (!encoder || fl_file_write(encoder, report.fitted, force, err));
    fl_summarize(call, &report);
    fl_export_report_free(&report);
    return ok;
}

static void write_balance(const fl_balance *balance, fl_buf *out)
{
    const fl_balance_line *all = balance->lines.items;
    fl_buf_printf(out, "%-14s %13s %7s%s", "split", "rows", "share",
                  all->groups ? "     groups" : "");
    for (size_t i = 0; i < balance->label_count; i++) {
        fl_buf_char(out, ' ');
        fl_buf_cell(out, fl_cstr(balance->labels[i]), -9);
    }
    for (const fl_balance_line *line = all; line < all + balance->lines.count; line++) {
        fl_buf_text(out, line->fold < 0 ? "\n" : "\n  ");
        fl_buf_cell(out, fl_cstr(line->name), line->fold < 0 ? 14 : 12);
        fl_buf_printf(out, " %13s", fl_grouped(line->rows).text);
        if (line->is_own)
            continue;
        fl_buf_printf(out, " %6.1f%%", fl_percent(line->rows, all->rows));
        if (all->groups)
            fl_buf_printf(out, " %10s", fl_grouped(line->groups).text);
        for (size_t i = 0; i < balance->label_count; i++)
            fl_buf_printf(out, " %8.1f%%", fl_percent(line->labels[i], line->rows));
    }
    fl_buf_char(out, '\n');
}

static bool print_balance(const fl_invocation *call, fl_error *err)
{
    const fl_parts *parts = fl_pipeline_parts(call->pipeline, true, err);
    fl_export_report report = {0};
    fl_balance balance;
    fl_buf table = {0};
    bool ok = parts && fl_balance_of(parts, NULL, call->job, &report.arena, &balance, err) &&
              fl_export_account(parts, true, call->job, &report, err);
    if (ok) {
        write_balance(&balance, &table);
        ok = fl_print(&table, err);
        fl_summarize(call, &report);
    }
    fl_export_report_free(&report);

    return ok;
}

bool fl_run_split(const fl_invocation *call, fl_error *err)
{
    const fl_recipe *recipe = call->recipe;
    size_t split;
    fl_dataset *dataset = fl_pipeline_dataset(call->pipeline, &split, err);
    if (dataset && !FL_HAS_STAGE(recipe, split) && fl_dataset_split_count(dataset) == 1 &&
        !fl_recipe_get(recipe, FL_OPT(output, output)))
        return fl_fail(err, FL_BAD_USAGE, "say how to split, such as --test-size 0.2 or --folds 5");
    return dataset && (fl_recipe_get(recipe, FL_OPT(output, output)) ||
                               fl_recipe_get(recipe, FL_OPT(output, assignments))
                           ? fl_run_export(call, err)
                           : print_balance(call, err));
}

bool fl_run_recipe(const fl_invocation *call, fl_error *err)
{
    if (call->flags->shard.is_set)
        return fl_run_shard(call, err);
    if (fl_folder_awaits_merge(call->recipe_path) &&
        !fl_recipe_get(call->recipe, FL_OPT(output, output)))
        fl_say("warning: this is a plan, and no shard is run without --shard K; its parallel.sh "
               "runs them all");
    if (fl_recipe_get(call->recipe, FL_OPT(output, folder)) &&
        !fl_recipe_get(call->recipe, FL_OPT(output, output)) &&
        !fl_recipe_get(call->recipe, FL_OPT(output, assignments))) {
        fl_say("this recipe writes a folder; name it with -o DIR");
        return print_balance(call, err);
    }
    return fl_run_export(call, err);
}
