#include "ui/controllers/dialogs/export.h"

#include <stdlib.h>

#include "base/number.h"
#include "export/export.h"
#include "export/folder.h"
#include "formats/writer.h"
#include "io/file.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/export_form.h"
#include "ui/controllers/options.h"
#include "ui/state/recipes.h"
#include "ui/state/scans.h"

static void describe_outcome(ui_app *app, const ui_export_result *result)
{
    const fl_export_report *report = &result->report;
    ui_export_view *view = &app->export;
    ui_rich *out = &view->outcome;
    bool is_folder = fl_export_is_folder(view->recipe);
    ui_rich_print(out, UI_GOOD | UI_BOLD, "✓ Wrote %s\n", view->path);
    if (is_folder) {
        fl_buf_text(&out->text, "Repeat it with: fieldlens run ");
        fl_buf_shell_word(&out->text,
                          fl_cstr(fl_path_in(&view->arena, view->path, FL_RECIPE_FILE)));
        fl_buf_text(&out->text, " -o DIR\n");
        ui_history_mark_saved(&app->session.history);
    }
    for (size_t i = 0; i < report->counts.lines.count; i++) {
        fl_buf_text(&out->text, i ? "" : "\n");
        fl_row_count_describe(&report->counts.lines.items[i], &out->text);
        fl_buf_char(&out->text, '\n');
    }
    for (size_t i = 0; i < report->files.count; i++)
        if (report->files.items[i].split)
            ui_rich_print(out, UI_PLAIN, "\n%11s rows  %s",
                          fl_grouped(report->files.items[i].rows).text,
                          report->files.items[i].path);
    for (size_t i = 0; i < result->warnings.count; i++)
        ui_rich_print(out, UI_WARN, i ? "\n! %s" : "\n\n! %s", result->warnings.items[i]);
}

static void follow_export(ui_app *app)
{
    ui_export_view *view = &app->export;
    const ui_export_result *result =
        UI_WANT(app, &view->job, &ui_export_query, fl_recipe_ref(view->recipe),
                .numbers = {view->replaces});
    if (result)
        describe_outcome(app, result);
    else if ((view->has_failed = ui_failure(&view->job)))
        ui_rich_print(&view->outcome, UI_BAD, "! Nothing was written: %s",
                      ui_failure(&view->job)->message);
    else
        return;
    view->is_exporting = false;
    ui_query_drop(&view->job);
}

static void update(ui_app *app)
{
    if (app->export.is_exporting)
        follow_export(app);
    else
        ui_export_fill(app);
}

void ui_export_reset(ui_app *app)
{
    fl_intern_clear(&app->export.toggled);
    app->export.ticks.count = 0;
    free(app->export.path);
    app->export.path = NULL;
}

void ui_export_open(ui_app *app)
{
    ui_export_view *view = &app->export;
    if (app->dialog == &ui_export_dialog)
        return;
    if (!view->path && ui_option(app, FL_OPT(output, output)))
        view->path = fl_strdup(ui_option(app, FL_OPT(output, output)));
    char *stem = ui_source_stem(ui_recipe(&app->session));
    for (int version = 1;
         !view->path || (fl_path_exists(view->path) && !ui_option(app, FL_OPT(output, output)));
         version++) {
        free(view->path);
        view->path = fl_format("%s-v%d", stem, version);
    }
    free(stem);
    view->lines.count = 0;
    ui_rich_clear(&view->outcome);
    view->keeps_place = true;
    app->dialog = &ui_export_dialog;
}

static bool start(ui_app *app, const char *choice, fl_error *err)
{
    (void)err;
    app->export.replaces = *choice == 'r';
    app->export.is_exporting = *choice != 'g';
    app->export.has_failed = false;
    return true;
}

static bool take_path(ui_app *app, const char *path, fl_error *err)
{
    if (!*path || strcmp(path, "-") == 0)
        return fl_fail(err, FL_BAD_USAGE, "name a folder, or a file such as rows.parquet");
    if (!fl_check_output_name(path, false, err))
        return false;
    /* A file's name says its format, whatever was chosen before. */
    if (fl_writer_for_path(path) && ui_option(app, FL_OPT(output, to)))
        ui_put_option(app, FL_OPT(output, to), "");
    free(app->export.path);
    app->export.path = fl_strdup(path);
    return true;
}

static void tick_templates(ui_app *app)
{
    for (size_t i = 0; i < app->export.meanings.count; i++)
        if (app->export.meanings.items[i].kind == UI_TEMPLATE_LINE)
            ui_export_tick(app, i, true);
}

/* A file's name follows its format. */
static void rename_file(ui_app *app)
{
    char *path = app->export.path;
    if (!fl_writer_for_path(path))
        return;
    fl_str format = fl_path_format(path);
    const char *to = ui_option(app, FL_OPT(output, to));
    app->export.path = fl_format("%.*s%s%s", (int)(format.ptr - path), path,
                                 to ? to : fl_writer_at(0)->name, format.ptr + format.len);
    free(path);
}

static void change(ui_app *app, bool forwards)
{
    ui_export_view *view = &app->export;
    const ui_export_line *line = &view->meanings.items[view->list.cursor];
    const ui_form_line *shown = &view->lines.items[view->list.cursor];
    fl_buf formats = {0};
    const fl_writer_type *implied = fl_writer_for_path(view->path);
    /* The choice moves on from the format that is shown. */
    if (line->kind == UI_FORMAT_LINE && implied && implied != fl_writer_at(0) &&
        !ui_option(app, FL_OPT(output, to)))
        ui_put_option(app, FL_OPT(output, to), implied->name);
    for (size_t i = 1; fl_writer_at(i); i++)
        fl_buf_printf(&formats, i > 1 ? " %s" : "%s", fl_writer_at(i)->name);
    if (shown->kind == UI_FORM_TICK)
        ui_export_tick(app, view->list.cursor, !shown->ticked);
    else if (line->kind == UI_OPTION_LINE)
        ui_edit_option(app, ui_option_named(line->name));
    else if (line->kind == UI_PATH_LINE)
        ui_ask(app, "Write to", NULL, view->path, ui_complete_path, take_path);
    else if (line->kind != UI_BUTTON_LINE)
        ui_cycle_option(app, ui_option_named(line->name),
                        line->kind == UI_FORMAT_LINE ? fl_buf_cstr(&formats) : "gzip zstd",
                        forwards);
    if (line->kind == UI_FORMAT_LINE)
        rename_file(app);
    fl_buf_free(&formats);
}

static void tick(ui_app *app)
{
    change(app, true);
}

static void enter(ui_app *app)
{
    ui_export_view *view = &app->export;
    ui_export_line_kind kind = view->meanings.items[view->list.cursor].kind;
    if (kind == UI_OPTION_LINE || kind == UI_PATH_LINE) {
        change(app, true);
    } else if (view->has_no_split) {
        ui_say(app, UI_WARN, "tick at least one split");
    } else if (fl_path_exists(view->path)) {
        ui_menu(app, "That exists already", false, start);
        ui_menu_add(app, "go back", NULL, NULL);
        ui_menu_add(app, "replace it", "a folder must hold nothing but an earlier export", NULL);
    } else {
        start(app, "", NULL);
    }
}

static void copy_command(ui_app *app)
{
    ui_action_named(app, "copy-command")->run(app);
}

static bool has_report(const ui_app *app)
{
    return app->export.outcome.text.len > 0 && !app->export.has_failed;
}

static void move(ui_app *app, ui_move where)
{
    if (has_report(app))
        ui_pager_move(&app->export.pager, fl_buf_view(&app->export.outcome.text), where);
    else if (where == UI_LEFT || where == UI_RIGHT)
        change(app, where == UI_RIGHT);
    else
        ui_list_move(&app->export.list, where);
}

/* While it exports, only cancelling gets through. */
static bool handle(ui_app *app, const ui_event *event)
{
    if (app->export.is_exporting)
        return !ui_is_key(event, "Esc q ^C ^Z ^L");
    if (has_report(app) && app->export.report_goes_on &&
        (event->kind == UI_WHEEL_UP || event->kind == UI_WHEEL_DOWN ||
         ui_is_key(event, "j k g G Up Down PgUp PgDn Home End")))
        return false;
    app->export.pager.top = 0;
    /* Enter puts the report away, and does not export again. */
    bool dismisses = has_report(app) && ui_is_key(event, "Enter");
    ui_rich_clear(&app->export.outcome);
    if (dismisses)
        app->dialog = NULL;
    return dismisses || ui_list_click(&app->export.list, app->export.area, event);
}

static bool back(ui_app *app)
{
    if (app->export.is_exporting && app->export.job.is_running)
        fl_job_cancel(app->export.job.run.job);
    return app->export.is_exporting;
}

static void draw(ui_app *app, ui_area area)
{
    ui_export_draw(&app->export, area);
}

static const char *idle_actions(const ui_app *app)
{
    if (app->export.is_exporting || has_report(app))
        return app->export.is_exporting ? "tick write copy all-templates"
                                        : "tick write all-templates";
    for (size_t i = 0; i < app->export.meanings.count; i++)
        if (app->export.meanings.items[i].kind == UI_TEMPLATE_LINE)
            return "";
    return "all-templates";
}

static const ui_action actions[] = {
    {"Space", "tick", "Tick the line, or change it", tick, "change"},
    {"Enter", "write", "Export; on the folder's line, type its name", enter, "export"},
    {"a", "all-templates", "Tick every template; each gets a folder", tick_templates,
     "all templates"},
    {"y", "copy", "Copy this export as a command", copy_command, "copy command"},
};

const ui_screen ui_export_dialog = {
    "Export", UI_ACTIONS(actions), draw, update, move, handle, back, .idle_actions = idle_actions};
