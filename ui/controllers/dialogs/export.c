#include "ui/controllers/dialogs/export.h"
#include "ui/controllers/dialogs/saving.h"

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

static void describe_outcome(ui_app *app, const ui_export_result *result)
{
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    const fl_export_report *report = &result->report;
    ui_rich *out = &view->outcome;
    bool is_folder = fl_export_is_folder(state->recipe);
    ui_rich_print(out, UI_GOOD | UI_BOLD, "✓ Wrote %s\n", state->path);
    if (is_folder) {
        fl_buf_text(&out->text, "Repeat it with: fieldlens run ");
        fl_buf_shell_word(&out->text,
                          fl_cstr(fl_path_in(&view->arena, state->path, FL_RECIPE_FILE)));
        fl_buf_text(&out->text, " -o DIR\n");
        ui_note_exported(app, state->recipe);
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
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    const ui_export_result *result =
        UI_WANT(app->session, &state->job, export, fl_recipe_ref(state->recipe), state->replaces);
    if (result)
        describe_outcome(app, result);
    else if ((view->has_failed = ui_failure(&state->job)))
        ui_rich_print(&view->outcome, UI_BAD, "! Nothing was written: %s",
                      ui_failure(&state->job)->message);
    else
        return;
    state->is_exporting = false;
    ui_query_drop(&state->job);
}

static void update(ui_app *app)
{
    if (ui_export_of(app)->state.is_exporting)
        follow_export(app);
    else
        ui_export_fill(app);
}

const fl_recipe *ui_export_recipe(const ui_app *app)
{
    return app->dialog == &ui_export_dialog ? ui_export_of(app)->state.recipe : NULL;
}

void ui_export_open(ui_app *app)
{
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    if (app->dialog == &ui_export_dialog)
        return;
    if (!state->path && ui_option(app, FL_OPT(output, output)))
        state->path = fl_strdup(ui_option(app, FL_OPT(output, output)));
    char *stem = ui_source_stem(ui_recipe(app->session));
    for (int version = 1;
         !state->path || (fl_path_exists(state->path) && !ui_option(app, FL_OPT(output, output)));
         version++) {
        free(state->path);
        state->path = fl_format("%s-v%d", stem, version);
    }
    free(stem);
    view->lines.count = 0;
    ui_rich_clear(&view->outcome);
    view->keeps_place = true;
    app->dialog = &ui_export_dialog;
}

static void start(ui_app *app, bool replaces)
{
    ui_export_state *state = &ui_export_of(app)->state;
    state->replaces = replaces;
    state->is_exporting = true;
    ui_export_of(app)->view.has_failed = false;
}

static void replace(ui_app *app)
{
    start(app, true);
}

static bool take_path(ui_app *app, ui_choice choice, fl_error *err)
{
    const char *path = choice.text;
    if (!*path || strcmp(path, "-") == 0)
        return fl_fail(err, FL_BAD_USAGE, "name a folder, or a file such as rows.parquet");
    if (!fl_check_output_name(path, false, err))
        return false;
    /* A file's name says its format, whatever was chosen before. */
    if (fl_writer_for_path(path) && ui_option(app, FL_OPT(output, to)))
        ui_put_option(app, FL_OPT(output, to), "");
    free(ui_export_of(app)->state.path);
    ui_export_of(app)->state.path = fl_strdup(path);
    return true;
}

static void tick_templates(ui_app *app)
{
    for (size_t i = 0; i < ui_export_of(app)->view.meanings.count; i++)
        if (ui_export_of(app)->view.meanings.items[i].kind == UI_TEMPLATE_LINE)
            ui_export_tick(app, i, true);
}

/* A file's name follows its format. */
static void rename_file(ui_app *app)
{
    char *path = ui_export_of(app)->state.path;
    if (!fl_writer_for_path(path))
        return;
    fl_str format = fl_path_format(path);
    const char *to = ui_option(app, FL_OPT(output, to));
    ui_export_of(app)->state.path =
        fl_format("%.*s%s%s", (int)(format.ptr - path), path, to ? to : fl_writer_at(0)->name,
                  format.ptr + format.len);
    free(path);
}

static void change(ui_app *app, bool forwards)
{
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    const ui_export_line *line = &view->meanings.items[view->list.cursor];
    const ui_form_line *shown = &view->lines.items[view->list.cursor];
    fl_buf formats = {0};
    const fl_writer_type *implied = fl_writer_for_path(state->path);
    /* The choice moves on from the format that is shown. */
    if (line->kind == UI_FORMAT_LINE && implied && implied != fl_writer_at(0) &&
        !ui_option(app, FL_OPT(output, to)))
        ui_put_option(app, FL_OPT(output, to), implied->name);
    for (size_t i = 1; fl_writer_at(i); i++)
        fl_buf_printf(&formats, i > 1 ? " %s" : "%s", fl_writer_at(i)->name);
    if (shown->kind == UI_FORM_TICK)
        ui_export_tick(app, view->list.cursor, !shown->ticked);
    else if (line->kind == UI_OPTION_LINE)
        ui_edit_option(app, line->option);
    else if (line->kind == UI_PATH_LINE)
        ui_ask(app, "Write to", NULL, state->path, ui_complete_path, take_path);
    else if (line->kind != UI_BUTTON_LINE)
        ui_cycle_option(app, line->option,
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
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    ui_export_line_kind kind = view->meanings.items[view->list.cursor].kind;
    if (kind == UI_OPTION_LINE || kind == UI_PATH_LINE) {
        change(app, true);
    } else if (view->has_no_split) {
        ui_say(app, UI_WARN, "tick at least one split");
    } else if (fl_path_exists(state->path)) {
        ui_menu(app, "That exists already", false, NULL);
        ui_menu_action(app, "go back", NULL, NULL);
        ui_menu_action(app, "replace it", "a folder must hold nothing but an earlier export",
                       replace);
    } else {
        start(app, false);
    }
}

static void copy_command(ui_app *app)
{
    ui_action_named(app, "copy-command")->run(app);
}

static void copy_python(ui_app *app)
{
    ui_action_named(app, "copy-python")->run(app);
}

static bool has_report(const ui_app *app)
{
    return ui_export_of(app)->view.outcome.text.len > 0 && !ui_export_of(app)->view.has_failed;
}

static void move(ui_app *app, ui_move where)
{
    if (has_report(app))
        ui_pager_move(&ui_export_of(app)->view.pager,
                      fl_buf_view(&ui_export_of(app)->view.outcome.text), where);
    else if (where == UI_LEFT || where == UI_RIGHT)
        change(app, where == UI_RIGHT);
    else
        ui_list_move(&ui_export_of(app)->view.list, where);
}

/* While it exports, only cancelling gets through. */
static bool handle(ui_app *app, const ui_event *event)
{
    if (ui_export_of(app)->state.is_exporting)
        return !ui_is_key(event, "Esc q ^C ^Z ^L");
    if (has_report(app) && ui_export_of(app)->view.report_goes_on &&
        (event->kind == UI_WHEEL_UP || event->kind == UI_WHEEL_DOWN ||
         ui_is_key(event, "j k g G Up Down PgUp PgDn Home End")))
        return false;
    ui_export_of(app)->view.pager.top = 0;
    /* Enter puts the report away, and does not export again. */
    bool dismisses = has_report(app) && ui_is_key(event, "Enter");
    ui_rich_clear(&ui_export_of(app)->view.outcome);
    if (dismisses)
        app->dialog = NULL;
    return dismisses ||
           ui_list_click(&ui_export_of(app)->view.list, ui_export_of(app)->view.area, event);
}

static bool back(ui_app *app)
{
    if (ui_export_of(app)->state.is_exporting && ui_export_of(app)->state.job.is_running)
        fl_job_cancel(ui_export_of(app)->state.job.run.job);
    return ui_export_of(app)->state.is_exporting;
}

static void draw(ui_app *app, ui_area area)
{
    ui_export_draw(&ui_export_of(app)->view, &ui_export_of(app)->state, area);
}

static const char *idle_actions(const ui_app *app)
{
    if (ui_export_of(app)->state.is_exporting || has_report(app))
        return ui_export_of(app)->state.is_exporting ? "tick write copy python all-templates"
                                                     : "tick write all-templates";
    for (size_t i = 0; i < ui_export_of(app)->view.meanings.count; i++)
        if (ui_export_of(app)->view.meanings.items[i].kind == UI_TEMPLATE_LINE)
            return "";
    return "all-templates";
}

static void free_dialog(void *own)
{
    ui_export_own *self = own;
    free(self->state.ticks.items);
    free(self->state.path);
    fl_intern_free(&self->state.toggled);
    fl_recipe_unref(self->state.recipe);
    ui_export_free(&self->view);
}

static const ui_action actions[] = {
    {"Space", "tick", "Tick the line, or change it", tick, "change"},
    {"Enter", "write", "Export; on the folder's line, type its name", enter, "export"},
    {"a", "all-templates", "Tick every template; each gets a folder", tick_templates,
     "all templates"},
    {"y", "copy", "Copy this export as a command", copy_command, "copy command"},
    {"Y", "python", "Copy this export as Python", copy_python, "as Python"},
};

const ui_screen ui_export_dialog = {"Export",
                                    UI_ACTIONS(actions),
                                    draw,
                                    update,
                                    move,
                                    handle,
                                    back,
                                    .idle_actions = idle_actions,
                                    .size = sizeof(ui_export_own),
                                    .free = free_dialog};
