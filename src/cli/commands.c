#include "cli/commands.h"

#include <stdlib.h>
#include <unistd.h>

#include "base/number.h"
#include "cli/console.h"
#include "io/file.h"
#include "pipeline/export.h"

void fl_summarize(const fl_invocation *call, const fl_export_report *report)
{
    bool quiet = fl_recipe_get(call->flags, "quiet");
    const char *folder = fl_export_is_folder(call->request.recipe)
                             ? fl_recipe_get(call->request.recipe, "output")
                             : NULL;
    for (size_t i = 0; i < report->tally.problems.count; i++)
        fl_say("skipped %s", report->tally.problems.items[i]);
    for (size_t i = 0; i < report->tally.lines.count; i++) {
        fl_buf line = {0};
        fl_tally_describe(&report->tally.lines.items[i], &line);
        /* What a step leaves out was asked for. */
        if (!quiet || report->tally.lines.items[i].reason[0] != '-')
            fl_say("%s", fl_buf_cstr(&line));
        fl_buf_free(&line);
    }
    uint64_t rendered = 0;
    for (size_t i = 0; i < report->files.count; i++)
        rendered += report->files.items[i].split && report->files.items[i].fold < 0
                        ? report->files.items[i].rows
                        : 0;
    if (!quiet && report->files.count > 0 && !report->files.items->path &&
        fl_plan_wants(call->request.recipe, "template"))
        fl_say("rendered %s row%s", fl_grouped(rendered).text, fl_plural(rendered));
    if (report->has_growth)
        fl_say("%s new rows assigned, %s removed, %s moved", fl_grouped(report->growth.added).text,
               fl_grouped(report->growth.removed).text, fl_grouped(report->growth.moved).text);
    for (const fl_export_file *file = report->files.items;
         !quiet && file < report->files.items + report->files.count && file->path; file++) {
        char *path = folder ? fl_path_join(folder, file->path) : fl_strdup(file->path);
        if (file->split)
            fl_say("wrote %s row%s to %s", fl_grouped(file->rows).text, fl_plural(file->rows),
                   path);
        else
            fl_say("wrote %s", path);
        free(path);
    }
}

static bool run_export(const fl_invocation *call, fl_error *err)
{
    fl_export_report report = {0};
    /* Rows on the terminal would run into the bar. */
    if (!fl_recipe_get(call->request.recipe, "output") && isatty(STDOUT_FILENO))
        fl_console_close();
    const char *encoder = fl_recipe_get(call->flags, "save-encoder");
    bool force = fl_recipe_get(call->flags, "force");
    if (encoder &&
        (!fl_plan_wants(call->request.recipe, "encoder") || !fl_plan_learns(call->request.recipe)))
        return fl_fail(err, FL_BAD_USAGE, "--save-encoder needs an encoder to fit; use `encode`");
    if (encoder && !force && fl_path_exists(encoder))
        return fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", encoder);
    bool ok = (!encoder || fl_plan_guard(&call->request, encoder, err)) &&
              fl_export(&call->request, force, &report, err) &&
              (!encoder || fl_file_write(encoder, report.encoder, force, err));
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
    fl_layout layout = {0};
    fl_export_report report = {0};
    fl_balance balance;
    fl_buf table = {0};
    bool ok = fl_layout_make(&call->request, true, &layout, err) &&
              fl_balance_of(&call->request, &layout, NULL, &report.arena, &balance, err) &&
              fl_export_account(&call->request, &layout, true, &report, err);
    if (ok) {
        write_balance(&balance, &table);
        ok = fl_print(&table, err);
        fl_summarize(call, &report);
    }
    fl_export_report_free(&report);
    fl_layout_free(&layout);
    return ok || (fl_plan_retry(&call->request, err) && print_balance(call, err));
}

static bool run_split(const fl_invocation *call, fl_error *err)
{
    const fl_recipe *recipe = call->request.recipe;
    size_t split;
    fl_dataset *dataset = fl_plan_dataset(&call->request, &split, err);
    if (dataset && !fl_recipe_divides(recipe) && fl_dataset_split_count(dataset) == 1 &&
        !fl_recipe_get(recipe, "output"))
        return fl_fail(err, FL_BAD_USAGE, "say how to split, such as --test-size 0.2 or --folds 5");
    return dataset && (fl_recipe_get(recipe, "output") || fl_recipe_get(recipe, "assignments")
                           ? run_export(call, err)
                           : print_balance(call, err));
}

static bool run_recipe(const fl_invocation *call, fl_error *err)
{
    if (fl_recipe_get(call->flags, "shard"))
        return fl_run_shard(call, err);
    if (fl_recipe_get(call->request.recipe, "folder") &&
        !fl_recipe_get(call->request.recipe, "output") &&
        !fl_recipe_get(call->request.recipe, "assignments")) {
        fl_say("this recipe writes a folder; name it with -o DIR");
        return print_balance(call, err);
    }
    return run_export(call, err);
}

static bool prepare_render(fl_recipe **recipe, fl_error *err)
{
    return fl_plan_wants(*recipe, "template") ||
           fl_fail(err, FL_BAD_USAGE,
                   "name a template: --templates FILE --template NAME, --template-text, --jinja or "
                   "--chat");
}

static bool prepare_tokenize(fl_recipe **recipe, fl_error *err)
{
    return fl_plan_wants(*recipe, "tokenizer") || fl_recipe_set(recipe, "tokenize", NULL, err);
}

static bool prepare_split(fl_recipe **recipe, fl_error *err)
{
    return fl_recipe_set(recipe, "folder", NULL, err);
}

static bool prepare_encode(fl_recipe **recipe, fl_error *err)
{
    return fl_plan_wants(*recipe, "encoder") || fl_recipe_set(recipe, "encode", NULL, err);
}

static bool prepare_decode(fl_recipe **recipe, fl_error *err)
{
    return fl_recipe_set(recipe, "decode", NULL, err);
}

static bool prepare_batch(fl_recipe **recipe, fl_error *err)
{
    if (fl_plan_wants(*recipe, "task") && !fl_recipe_get(*recipe, "pack"))
        return (fl_recipe_get(*recipe, "batch-size") ||
                fl_recipe_set(recipe, "batch-size", "4096", err)) &&
               (fl_recipe_get(*recipe, "pad") || fl_recipe_set(recipe, "pad", "right", err));
    return fl_plan_wants(*recipe, "batch") ||
           fl_fail(err, FL_BAD_USAGE, "give --batch-size N or --pack N");
}

#define WRITING "split fields template tokenizer task encoder batch output"

static const fl_command commands[] = {
    {"info", "SOURCE", "Print the rows, the splits, and each field's type", "reviews.csv", "report",
     .run = fl_run_info},
    {"stats", "SOURCE", "Print statistics of each field", "reviews.csv --tokenizer builtin",
     "tokenizer report", .run = fl_run_stats},
    {"check", "SOURCE", "Find empty and repeated texts, and leakage",
     "reviews.csv --field text --test-size 0.2", "split fields template tokenizer report",
     .run = fl_run_check},
    {"export", "SOURCE", "Write the rows", "reviews.csv --where 'stars > 3' -o good.parquet",
     WRITING, .run = run_export},
    {"render", "SOURCE", "Write the rows through a template",
     "reviews.csv --template-text '{{ text }} ||| {{ label }}'", WRITING, prepare_render,
     .run = run_export},
    {"tokenize", "SOURCE", "Write ids, tokens and offsets",
     "reviews.csv --where text --tokenizer google-bert/bert-base-uncased", WRITING,
     prepare_tokenize, .run = run_export},
    {"split", "SOURCE", "Assign splits and folds; write them with -o DIR",
     "reviews.csv --test-size 0.2 --stratify label -o reviews-v1", WRITING, prepare_split,
     .run = run_split},
    {"batch", "SOURCE", "Write padded batches or packed sequences",
     "reviews.csv --where text --tokenize --batch-size 8 --pad right", WRITING, prepare_batch,
     .run = run_export},
    {"encode", "SOURCE", "Write a table as scaled and one-hot numbers",
     "reviews.csv --fields lang,stars,label --target label --save-encoder fit.json", WRITING,
     prepare_encode, .run = run_export},
    {"decode", "SOURCE", "Turn such numbers back into the table",
     "encoded.jsonl --encoder fit.json", WRITING, prepare_decode, .run = run_export},
    {"run", "RECIPE", "Replay a recipe", "reviews-v1/recipe.fieldlens -o reviews-v2",
     WRITING " shard", .run = run_recipe, true},
    {"plan", "RECIPE", "Divide a recipe's work among processes or machines",
     "reviews-v1/recipe.fieldlens --shards 4 -o reviews-plan", WRITING " plan", .run = fl_run_plan,
     true},
    {"merge", "DIR", "Gather a plan's finished shards", "reviews-plan", "", .run = fl_run_merge,
     true},
};

const fl_command *fl_command_at(size_t index)
{
    return index < FL_COUNT(commands) ? &commands[index] : NULL;
}

bool fl_command_takes(const fl_command *command, const fl_option_group *group)
{
    return group->is_step ||
           fl_str_word_index("source seed general", fl_cstr(group->name)) != FL_NONE ||
           fl_str_word_index(command ? command->groups : WRITING, fl_cstr(group->name)) != FL_NONE;
}
