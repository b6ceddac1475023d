/* `diff`: what differs between two versions. */
#include "cli/diff.h"

#include "base/number.h"
#include "base/utf8.h"
#include "cli/cells.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "recipe/recipe_file.h"
#include "value/json.h"

enum { MOST_LINES = 20, PRINTED_AT_ONCE = 1 << 16 };

bool fl_read_comparison(const fl_recipe *typed, const fl_flags *flags, fl_comparison *out,
                        fl_error *err)
{
    const fl_option *operand = FL_OPT(source, input);
    *out = (fl_comparison){.split = fl_recipe_get(typed, FL_OPT(source, split)),
                           fl_recipe_get(typed, FL_OPT(patch, id)),
                           flags->label,
                           flags->json};
    if (!fl_recipe_get_nth(typed, operand, 1) || fl_recipe_get_nth(typed, operand, 2))
        return fl_fail(err, FL_BAD_USAGE,
                       "diff takes OLD and NEW; each is a file, a folder or a recipe");
    if (flags->save_recipe || flags->save_tokenizer)
        return fl_fail(err, FL_BAD_USAGE, "--%s does not apply to diff",
                       flags->save_recipe ? "save-recipe" : "save-tokenizer");
    for (size_t age = 0; age < 2; age++) {
        fl_version *version = &out->versions[age];
        version->name = fl_recipe_get_nth(typed, operand, age);
        if (!(version->recipe = fl_recipe_of_version(version->name, typed, err)))
            return false;
        /* Beside a pipe, which needs it, --format is the pipe's alone. */
        if (strcmp(fl_recipe_get_nth(typed, operand, !age), "-") == 0 &&
            !fl_names_recipe(version->name))
            fl_recipe_unset(&version->recipe, FL_OPT(source, format));
    }
    return strcmp(out->versions[FL_OLDER].name, "-") != 0 ||
           strcmp(out->versions[FL_NEWER].name, "-") != 0 ||
           fl_fail(err, FL_BAD_USAGE, "only one side can be read from a pipe");
}

void fl_comparison_free(fl_comparison *comparison)
{
    fl_recipe_unref(comparison->versions[FL_OLDER].recipe);
    fl_recipe_unref(comparison->versions[FL_NEWER].recipe);
}

static void write_number(const char *before, uint64_t number, fl_buf *out)
{
    fl_buf_text(out, before);
    fl_buf_uint(out, number);
}

static void write_name(const char *before, fl_str name, fl_buf *out)
{
    fl_buf_text(out, before);
    fl_json_write_text(name, out);
}

static void write_difference(const fl_diff *diff, const fl_difference *row, fl_buf *out)
{
    fl_buf_text(out, "{\"change\":\"");
    fl_buf_text(out, fl_difference_name(row->kind));
    write_number("\",\"row\":", row->numbers[row->kind == FL_REMOVED ? FL_OLDER : FL_NEWER], out);
    if (row->kind == FL_CHANGED) {
        write_number(",\"old_row\":", row->numbers[FL_OLDER], out);
        fl_buf_text(out, ",\"fields\":[");
        const char *comma = "";
        for (fl_str names = fl_changed_fields(diff, row); names.len > 0; comma = ",")
            write_name(comma, fl_take_piece(&names), out);
        fl_buf_char(out, ']');
    }
    if (diff->split)
        write_name(",\"split\":", fl_cstr(diff->split), out);
    fl_buf_text(out, "}\n");
}

static bool print_json(const fl_diff *diff, fl_job *job, fl_error *err)
{
    fl_difference some[512];
    fl_buf text = {0};
    bool ok = true;
    for (uint64_t first = 0; ok && first < fl_difference_count(diff); first += FL_COUNT(some)) {
        size_t count = FL_MIN(fl_difference_count(diff) - first, FL_COUNT(some));
        ok = fl_job_check(job, err) && fl_read_differences(diff, first, count, some, err);
        for (size_t i = 0; ok && i < count; i++)
            write_difference(diff, &some[i], &text);
        ok = ok && (text.len < PRINTED_AT_ONCE || fl_print(&text, err));
    }
    ok = ok && fl_print(&text, err);
    fl_buf_free(&text);
    return ok;
}

static void write_rest(size_t count, fl_buf *out)
{
    if (count > MOST_LINES)
        fl_buf_printf(out, "and %s more\n", fl_grouped(count - MOST_LINES).text);
}

static void write_fields(const fl_diff *diff, fl_buf *out)
{
    int width = (int)strlen("field");
    size_t count = 0;
    fl_buf change = {0};
    for (size_t i = 0; i < diff->fields.count; i++)
        width = fl_widen_for_name(width, diff->fields.items[i].name);
    for (size_t i = 0; i < diff->fields.count; i++, change.len = 0) {
        const fl_diff_field *field = &diff->fields.items[i];
        if ((!fl_describe_field_change(diff, field, &change) && field->changed == 0) ||
            ++count > MOST_LINES)
            continue;
        if (count == 1)
            fl_buf_printf(out, "\n%-*s  rows changed\n", width, "field");
        fl_buf_cell(out, field->name, width);
        fl_buf_printf(out, "  %12s%s", field->changed ? fl_grouped(field->changed).text : "-",
                      change.len ? "  " : "");
        fl_buf_printable(out, fl_buf_view(&change));
        fl_buf_char(out, '\n');
    }
    write_rest(count, out);
    fl_buf_free(&change);
}

static void write_labels(const fl_diff *diff, fl_buf *out)
{
    int width = fl_widen_for_name(0, fl_cstr(diff->label));
    for (size_t i = 0; i < diff->labels.count; i++)
        width = fl_widen_for_name(width, diff->labels.items[i].name);
    fl_buf_char(out, '\n');
    fl_buf_cell(out, fl_cstr(diff->label), width);
    fl_buf_printf(out, "  %17s  %17s  points\n", "old", "new");
    for (size_t i = 0; i < FL_MIN(diff->labels.count, MOST_LINES); i++) {
        const fl_diff_label *label = &diff->labels.items[i];
        fl_buf_cell(out, label->name, width);
        for (fl_age age = FL_OLDER; age <= FL_NEWER; age++)
            fl_buf_printf(out, "  %10s %5.1f%%", fl_grouped(label->counts[age]).text,
                          fl_label_share(diff, label, age));
        fl_buf_printf(out, "  %+6.1f\n",
                      fl_label_share(diff, label, FL_NEWER) -
                          fl_label_share(diff, label, FL_OLDER));
    }
    write_rest(diff->labels.count, out);
}

static void write_moves(const fl_diff *diff, fl_buf *out)
{
    fl_buf_text(out, diff->moves.count ? "\nrelabelled\n" : "");
    for (size_t i = 0; i < FL_MIN(diff->moves.count, MOST_LINES); i++) {
        const fl_label_move *move = &diff->moves.items[diff->move_order[i]];
        fl_buf_printf(out, "%10s  ", fl_grouped(move->count).text);
        fl_buf_printable(out, move->labels[FL_OLDER]);
        fl_buf_text(out, " -> ");
        fl_buf_printable(out, move->labels[FL_NEWER]);
        fl_buf_char(out, '\n');
    }
    write_rest(diff->moves.count, out);
}

static void write_summary(const fl_comparison *asked, const fl_diff *diff, fl_buf *out)
{
    if (diff->split) {
        fl_buf_printable(out, fl_cstr(diff->split));
        fl_buf_text(out, ": ");
    }
    for (fl_age age = FL_OLDER; age <= FL_NEWER; age++) {
        fl_buf_printf(out, "%s row%s in ", fl_grouped(diff->rows[age]).text,
                      fl_plural(diff->rows[age]));
        fl_buf_printable(out, fl_cstr(asked->versions[age].name));
        fl_buf_text(out, age == FL_OLDER ? ", " : "\n");
    }
    for (unsigned kind = 0; kind < (asked->id ? FL_DIFFERENCE_KINDS : FL_CHANGED); kind++)
        fl_buf_printf(out, "%s %s, ", fl_grouped(diff->counts[kind]).text,
                      fl_difference_name(kind));
    fl_buf_printf(out, "%s the same\n", fl_grouped(fl_same_rows(diff)).text);
    write_fields(diff, out);
    if (fl_labels_moved(diff))
        write_labels(diff, out);
    write_moves(diff, out);
}

static bool print_summary(const fl_comparison *asked, const fl_diffs *diffs, fl_error *err)
{
    fl_buf text = {0};
    bool may_have_changed = false;
    for (const fl_diff *diff = diffs->splits.items;
         diff < diffs->splits.items + diffs->splits.count; diff++) {
        fl_buf_text(&text, text.len ? "\n" : "");
        write_summary(asked, diff, &text);
        may_have_changed |= diff->counts[FL_REMOVED] > 0 && diff->counts[FL_ADDED] > 0;
    }
    if (may_have_changed && diffs->likely_id)
        fl_buf_printf(&text, "\nRows were matched by content; --id %s says which have changed.\n",
                      diffs->likely_id);
    return fl_print(&text, err);
}

static bool check_strictly(const fl_diffs *diffs, fl_error *err)
{
    uint64_t counts[FL_DIFFERENCE_KINDS] = {0};
    for (size_t i = 0; i < diffs->splits.count; i++)
        for (size_t kind = 0; kind < FL_DIFFERENCE_KINDS; kind++)
            counts[kind] += diffs->splits.items[i].counts[kind];
    return counts[FL_REMOVED] + counts[FL_ADDED] + counts[FL_CHANGED] == 0 ||
           fl_fail(err, FL_BAD_INPUT, "--strict: rows differ: %s removed, %s added, %s changed",
                   fl_grouped(counts[FL_REMOVED]).text, fl_grouped(counts[FL_ADDED]).text,
                   fl_grouped(counts[FL_CHANGED]).text);
}

bool fl_run_diff(const fl_invocation *call, fl_error *err)
{
    fl_comparison asked;
    fl_diffs diffs = {0};
    bool ok = fl_read_comparison(call->recipe, call->flags, &asked, err) &&
              fl_compare_versions(call->pipeline, &asked, &diffs, err);
    for (size_t i = 0; ok && call->flags->json && i < diffs.splits.count; i++)
        ok = print_json(&diffs.splits.items[i], call->job, err);
    ok = ok && (call->flags->json || print_summary(&asked, &diffs, err)) &&
         (!call->flags->strict || check_strictly(&diffs, err));
    /* The command's own pipeline has no rows in which to seek a field. */
    if (!ok && err->status == FL_NO_FIELD)
        err->status = FL_BAD_INPUT;
    fl_diffs_free(&diffs);
    fl_comparison_free(&asked);
    return ok;
}
