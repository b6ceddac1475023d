#include "ui/controllers/export.h"

#include <stdlib.h>

#include "base/number.h"
#include "formats/writer.h"
#include "io/file.h"
#include "pipeline/export.h"
#include "pipeline/export_folder.h"
#include "pipeline/layout.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/options.h"
#include "ui/controllers/tensors.h"
#include "ui/state/previews.h"
#include "ui/state/recipes.h"
#include "ui/state/scans.h"

static const struct {
    const char *group, *label;
} stages[] = {{"template", "template"},
              {"tokenizer", "tokenizer"},
              {"encoder", "tabular encoder"},
              {"batch", "batches"}};

static bool is_ticked(const ui_export_view *view, const char *name, bool at_first)
{
    size_t at = fl_intern_find(&view->toggled, fl_cstr(name));
    return at == FL_NONE ? at_first : view->ticks.items[at];
}

static void set_tick(ui_export_view *view, const char *name, bool ticked)
{
    size_t at = fl_intern_add(&view->toggled, fl_cstr(name));
    if (at == view->ticks.count)
        FL_PUSH(view->ticks, ticked);
    view->ticks.items[at] = ticked;
}

/* A stage's tick goes by a name that no split can have. */
static bool passes_through(ui_app *app, const char *group)
{
    return is_ticked(&app->export, fl_arena_format(&app->export.arena, "--%s", group),
                     fl_plan_wants(ui_recipe(&app->session), group));
}

/* The recipe with the stages that are ticked, as the screens have shown them. */
static fl_recipe *through_stages(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app),
              *shown = ui_tokenizing_recipe(&app->session,
                                            passes_through(app, "template") ? "template" : "");
    bool replaces_row = false;
    if (passes_through(app, "tokenizer") && !ui_option(app, "task")) {

        ui_recipe_take_group(&recipe, shown, "fields");
        ui_recipe_take_group(&recipe, shown, "tokenizer");
    }
    fl_recipe_unref(shown);
    if (passes_through(app, "batch")) {
        shown = ui_batching_recipe(&app->session);
        if (ui_option(app, "pack") && !ui_option(app, "batch-size"))
            fl_recipe_unset(&shown, "batch-size");
        ui_recipe_take_group(&recipe, shown, "batch");
        fl_recipe_unref(shown);
    }
    if (passes_through(app, "encoder") && !fl_plan_wants(recipe, "encoder"))
        ui_recipe_put(&recipe, "encode", "true");
    for (size_t i = 0; i < FL_COUNT(stages); i++) {
        if (!passes_through(app, stages[i].group) && !(i == 1 && ui_option(app, "task")))
            fl_recipe_clear(&recipe, stages[i].group);
        replaces_row |= i < 3 && passes_through(app, stages[i].group);
    }
    if (!replaces_row && !ui_option(app, "task"))
        fl_recipe_clear(&recipe, "fields");
    return recipe;
}

static void add_line(ui_export_view *view, ui_export_line_kind kind, const char *name,
                     ui_form_line line)
{
    if (view->meanings.count > 0 && view->meanings.items[view->meanings.count - 1].kind == kind)
        line.label = "";
    FL_PUSH(view->meanings, (ui_export_line){kind, name});
    FL_PUSH(view->lines, line);
}

/* Returns what --only should say, or NULL if all are ticked. */
static const char *list_splits(ui_export_view *view, const fl_balance *balance)
{
    fl_buf only = {0};
    size_t folds = 0;
    bool all = true;
    for (size_t i = 1; i <= balance->lines.count; i++) {
        const fl_balance_line *line = i < balance->lines.count ? &balance->lines.items[i] : NULL;
        folds += line && line->fold >= 0;
        if (line ? line->fold >= 0 : folds == 0)
            continue;
        const char *name = fl_arena_str(&view->arena, fl_cstr(line ? line->name : "folds")).ptr;
        bool ticked = is_ticked(view, name, true);
        add_line(
            view, UI_SPLIT_LINE, name,
            (ui_form_line){
                UI_FORM_TICK, "Splits", name,
                line ? fl_arena_format(&view->arena, "%s rows", fl_grouped(line->rows).text)
                     : fl_arena_format(&view->arena, "%zu pairs of train and validation", folds),
                ticked, UI_PLAIN});
        all &= ticked;
        if (ticked)
            fl_buf_printf(&only, only.len ? ",%s" : "%s", name);
    }
    const char *list = fl_arena_take(&view->arena, &only).ptr;
    return all ? NULL : list;
}

static void list_options(ui_app *app)
{
    ui_export_view *view = &app->export;
    for (size_t i = 0; i < FL_COUNT(stages); i++)
        if (i > 0 || fl_plan_wants(ui_recipe(&app->session), "template"))
            add_line(view, UI_THROUGH_LINE, stages[i].group,
                     (ui_form_line){UI_FORM_TICK, "Through", stages[i].label,
                                    i == 1 && fl_recipe_get(view->recipe, "tokenizer")
                                        ? fl_path_name(fl_recipe_get(view->recipe, "tokenizer")).ptr
                                        : NULL,
                                    passes_through(app, stages[i].group), UI_PLAIN});
    const fl_writer_type *implied = fl_writer_for_path(view->path);
    const char *carry = fl_recipe_get(view->recipe, "carry"),
               *to = fl_recipe_get(view->recipe, "to"),
               *compress = fl_recipe_get(view->recipe, "compress");
    if (passes_through(app, "template") || passes_through(app, "tokenizer") ||
        passes_through(app, "encoder"))
        add_line(view, UI_CARRY_LINE, "carry",
                 (ui_form_line){UI_FORM_TEXT, "Carry", carry ? carry : "no other fields",
                                .style = carry ? UI_PLAIN : UI_DIM});
    add_line(view, UI_FORMAT_LINE, "to",
             (ui_form_line){UI_FORM_CHOICE, "Format",
                            .value = to        ? to
                                     : implied ? implied->name
                                               : "jsonl"});
    add_line(view, UI_COMPRESS_LINE, "compress",
             (ui_form_line){UI_FORM_CHOICE, "Compress", .value = compress ? compress : "none"});
    add_line(view, UI_PATH_LINE, NULL,
             (ui_form_line){UI_FORM_TEXT, implied ? "File" : "Folder", view->path,
                            .note = fl_path_exists(view->path) ? "exists"
                                    : implied
                                        ? "new"
                                        : "new; also gets the recipe, a manifest and a card"});
    add_line(view, UI_BUTTON_LINE, NULL, (ui_form_line){UI_FORM_BUTTON, "", .value = "Export"});
}

static void describe_outcome(ui_app *app, const fl_export_report *report)
{
    ui_export_view *view = &app->export;
    fl_buf *out = &view->outcome;
    fl_buf_printf(out, "✓ Wrote %s:", view->path);
    for (size_t i = 0; i < report->files.count; i++)
        if (report->files.items[i].split && report->files.items[i].fold < 0)
            fl_buf_printf(out, " %s (%s rows)", report->files.items[i].path,
                          fl_grouped(report->files.items[i].rows).text);
    if (fl_export_is_folder(view->recipe)) {
        fl_buf_text(out, "\nRepeat it with: fieldlens run ");
        fl_buf_shell_word(out, fl_cstr(fl_path_in(&view->arena, view->path, FL_RECIPE_FILE)));
        fl_buf_text(out, " -o DIR");
        ui_history_mark_saved(&app->session.history);
    }
    for (size_t i = 0; i < report->tally.lines.count; i++) {
        fl_buf_char(out, '\n');
        fl_tally_describe(&report->tally.lines.items[i], out);
    }
}

static void follow_export(ui_app *app)
{
    ui_export_view *view = &app->export;
    const ui_export_result *result = UI_WANT(
        app, &view->job, &ui_export_task, fl_recipe_ref(view->recipe), .numbers = {view->replaces});
    if (result)
        describe_outcome(app, &result->report);
    else if ((view->has_failed = ui_failure(&view->job)))
        fl_buf_printf(&view->outcome, "! Nothing was written. %s", ui_failure(&view->job)->message);
    else
        return;
    view->is_exporting = false;
    ui_task_drop(&view->job);
}

static void update(ui_app *app)
{
    ui_export_view *view = &app->export;
    if (view->is_exporting) {
        follow_export(app);
        return;
    }
    /* The splits are listed once they are counted, so the cursor keeps its place from the end. */
    size_t below = view->lines.count - FL_MIN(view->list.cursor, view->lines.count),
           before = view->lines.count;
    const ui_balance_result *result = UI_WANT(app, &view->balance, &ui_balance_task,
                                              ui_recipe_with(ui_recipe(&app->session), "split"));
    view->lines.count = view->meanings.count = 0;
    fl_arena_reset(&view->arena);
    fl_recipe_unref(view->recipe);
    view->recipe = through_stages(app);
    fl_recipe_clear(&view->recipe, "output");
    UI_WANT(app, &view->first_row, &ui_output_task, fl_recipe_ref(view->recipe));
    ui_recipe_take_group(&view->recipe, ui_recipe(&app->session), "output");
    const char *only = result ? list_splits(view, &result->balance) : NULL;
    view->has_no_split = only && !*only;
    ui_recipe_put(&view->recipe, "only", only);
    ui_recipe_put(&view->recipe, "output", view->path);
    ui_recipe_put(&view->recipe, "folder", fl_writer_for_path(view->path) ? NULL : "true");
    list_options(app);
    if (view->lines.count != before && view->keeps_place)
        view->list.cursor = view->lines.count - FL_MIN(FL_MAX(below, 1), view->lines.count);
    view->keeps_place = !result;
    ui_list_fit(&view->list, view->lines.count, view->list.height);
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
    if (!view->path && ui_option(app, "output"))
        view->path = fl_strdup(ui_option(app, "output"));
    char *stem = ui_source_stem(ui_recipe(&app->session));
    for (int version = 1; !view->path || (fl_path_exists(view->path) && !ui_option(app, "output"));
         version++) {
        free(view->path);
        view->path = fl_format("%s-v%d", stem, version);
    }
    free(stem);
    view->lines.count = view->outcome.len = 0;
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
    free(app->export.path);
    app->export.path = fl_strdup(path);
    return true;
}

static void change(ui_app *app, bool forwards)
{
    ui_export_view *view = &app->export;
    const ui_export_line *line = &view->meanings.items[view->list.cursor];
    fl_buf formats = {0};
    for (size_t i = 1; fl_writer_at(i); i++)
        fl_buf_printf(&formats, i > 1 ? " %s" : "%s", fl_writer_at(i)->name);
    if (line->kind <= UI_THROUGH_LINE)
        set_tick(
            view,
            fl_arena_format(&view->arena, line->kind == UI_SPLIT_LINE ? "%s" : "--%s", line->name),
            !view->lines.items[view->list.cursor].ticked);
    else if (line->kind == UI_CARRY_LINE)
        ui_edit_option(app, line->name);
    else if (line->kind == UI_PATH_LINE)
        ui_ask(app, "Write to", NULL, view->path, ui_complete_path, take_path);
    else if (line->kind != UI_BUTTON_LINE)
        ui_cycle_option(app, line->name,
                        line->kind == UI_FORMAT_LINE ? fl_buf_cstr(&formats) : "gzip zstd",
                        forwards);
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
    if (kind == UI_CARRY_LINE || kind == UI_PATH_LINE) {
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

static void move(ui_app *app, ui_move where)
{
    if (where == UI_LEFT || where == UI_RIGHT)
        change(app, where == UI_RIGHT);
    else
        ui_list_move(&app->export.list, where);
}

/* While it exports, only cancelling gets through. */
static bool handle(ui_app *app, const ui_event *event)
{
    if (app->export.is_exporting)
        return !ui_is_key(event, "Esc q ^C ^Z ^L");
    app->export.outcome.len = 0;
    return ui_list_click(&app->export.list, app->export.area, event);
}

static bool back(ui_app *app)
{
    if (app->export.is_exporting && app->export.job.is_running)
        fl_job_cancel(app->export.job.run.request.job);
    return app->export.is_exporting;
}

static void draw(ui_app *app, ui_area area)
{
    ui_export_draw(&app->export, area);
}

static const ui_action actions[] = {
    {"Space", "tick", "Tick the line, or change it", tick, "change"},
    {"Enter", "write", "Export; on the folder's line, type its name", enter, "export"},
    {"y", "copy", "Copy this export as a command", copy_command, "copy command"},
};

const ui_screen ui_export_dialog = {"Export", UI_ACTIONS(actions), draw, update, move,
                                    handle,   .back = back};
