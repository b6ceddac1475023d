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

enum { TEMPLATE, TOKENIZER, ENCODER, BATCH };

static const struct {
    const char *group, *label;
} stages[] = {[TEMPLATE] = {"template", "template"},
              [TOKENIZER] = {"tokenizer", "tokenizer"},
              [ENCODER] = {"encoder", "tabular encoder"},
              [BATCH] = {"batch", "batches"}};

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

static bool passes_through(ui_app *app, const char *group);

/* Batches are of ids, as on screen 6, unless something else gives their numbers. */
static bool needs_ids(ui_app *app)
{
    const ui_page *page = ui_latest(&app->session.page);
    return passes_through(app, "batch") && !passes_through(app, "encoder") &&
           !ui_option(app, "task") && page &&
           fl_schema_find(page->schema, FL_STR("input_ids")) == FL_NONE;
}

/* A stage's tick goes by a name that no split can have. */
static bool passes_through(ui_app *app, const char *group)
{
    return is_ticked(&app->export, fl_arena_format(&app->export.arena, "--%s", group),
                     fl_plan_wants(ui_recipe(&app->session), group) ||
                         (strcmp(group, "tokenizer") == 0 && needs_ids(app)));
}

static bool replaces_rows(ui_app *app)
{
    return passes_through(app, "template") || passes_through(app, "tokenizer") ||
           passes_through(app, "encoder");
}

/* The recipe with the stages that are ticked, as the screens have shown them. */
static fl_recipe *through_stages(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_to_run(app),
              *shown = ui_tokenizing_recipe(&app->session,
                                            passes_through(app, "template") ? "template" : "");
    bool has_task = ui_option(app, "task");
    if (passes_through(app, "tokenizer") && !has_task) {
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
    for (size_t i = 0; i < FL_COUNT(stages); i++)
        if (!passes_through(app, stages[i].group) && !(i == TOKENIZER && has_task))
            fl_recipe_clear(&recipe, stages[i].group);
    if (!replaces_rows(app) && !has_task)
        fl_recipe_clear(&recipe, "fields");
    return recipe;
}

static void add_line(ui_export_view *view, ui_export_line_kind kind, const char *name,
                     ui_form_line line)
{
    if (line.kind == UI_FORM_TICK && view->meanings.count > 0 &&
        view->meanings.items[view->meanings.count - 1].kind == kind)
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

static void list_stages(ui_app *app)
{
    const char *tokenizer = fl_recipe_get(app->export.recipe, "tokenizer");
    for (size_t i = 0; i < FL_COUNT(stages); i++)
        if (i != TEMPLATE || fl_plan_wants(ui_recipe(&app->session), "template"))
            add_line(
                &app->export, UI_THROUGH_LINE, stages[i].group,
                (ui_form_line){UI_FORM_TICK, "Through", stages[i].label,
                               i == TOKENIZER && tokenizer ? fl_path_name(tokenizer).ptr : NULL,
                               passes_through(app, stages[i].group), UI_PLAIN});
}

static void list_templates(ui_app *app)
{
    const ui_prompts *prompts = &app->template.prompts;
    size_t count = prompts->file && fl_template_mode_of(app->export.recipe) == FL_PROMPTSOURCE
                       ? fl_prompt_file_count(prompts->file)
                       : 0;
    for (size_t i = 0; count > 1 && i < count; i++) {
        const char *name =
            fl_arena_str(&app->export.arena, fl_cstr(fl_prompt_file_get(prompts->file, i, "name")))
                .ptr;
        add_line(&app->export, UI_TEMPLATE_LINE, name,
                 (ui_form_line){UI_FORM_TICK, "Templates", name,
                                .ticked =
                                    ui_prompts_is_chosen(prompts, ui_recipe(&app->session), name)});
    }
}

static void add_option(ui_export_view *view, const char *option, const char *label,
                       const char *unset)
{
    const char *value = fl_recipe_get(view->recipe, option);
    add_line(view, UI_OPTION_LINE, option,
             (ui_form_line){UI_FORM_TEXT, label, value ? value : unset,
                            .style = value ? UI_PLAIN : UI_DIM});
}

static void list_options(ui_app *app)
{
    ui_export_view *view = &app->export;
    const fl_writer_type *implied = fl_writer_for_path(view->path);
    const char *to = fl_recipe_get(view->recipe, "to"),
               *compress = fl_recipe_get(view->recipe, "compress");
    if (passes_through(app, "tokenizer") && !ui_option(app, "task"))
        add_option(view, "emit", "Keys", "the usual: ids, tokens, offsets and masks");
    if ((view->has_stages = replaces_rows(app)))
        add_option(view, "carry", "Carry", "no other fields");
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
                                    : implied                  ? "new"
                                              : "new; with recipe, manifest and card"});
    add_line(view, UI_BUTTON_LINE, NULL, (ui_form_line){UI_FORM_BUTTON, "", .value = "Export"});
}

static void describe_outcome(ui_app *app, const fl_export_report *report)
{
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
    for (size_t i = 0; i < report->tally.lines.count; i++) {
        fl_buf_text(&out->text, i ? "" : "\n");
        fl_tally_describe(&report->tally.lines.items[i], &out->text);
        fl_buf_char(&out->text, '\n');
    }
    for (size_t i = 0; i < report->files.count; i++)
        if (report->files.items[i].split)
            ui_rich_print(out, UI_PLAIN, "\n%11s rows  %s",
                          fl_grouped(report->files.items[i].rows).text,
                          report->files.items[i].path);
}

static void follow_export(ui_app *app)
{
    ui_export_view *view = &app->export;
    const ui_export_result *result = UI_WANT(
        app, &view->job, &ui_export_task, fl_recipe_ref(view->recipe), .numbers = {view->replaces});
    if (result)
        describe_outcome(app, &result->report);
    else if ((view->has_failed = ui_failure(&view->job)))
        ui_rich_print(&view->outcome, UI_BAD, "! Nothing was written: %s",
                      ui_failure(&view->job)->message);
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
    list_stages(app);
    list_templates(app);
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
    free(app->export.path);
    app->export.path = fl_strdup(path);
    return true;
}

static void set_line(ui_app *app, size_t index, bool ticked)
{
    ui_export_view *view = &app->export;
    const ui_export_line *line = &view->meanings.items[index];
    if (line->kind == UI_TEMPLATE_LINE)
        ui_prompts_choose(&app->template.prompts, ui_recipe(&app->session), line->name, ticked);
    else
        set_tick(
            view,
            fl_arena_format(&view->arena, line->kind == UI_SPLIT_LINE ? "%s" : "--%s", line->name),
            ticked);
}

static void tick_templates(ui_app *app)
{
    for (size_t i = 0; i < app->export.meanings.count; i++)
        if (app->export.meanings.items[i].kind == UI_TEMPLATE_LINE)
            set_line(app, i, true);
}

static void change(ui_app *app, bool forwards)
{
    ui_export_view *view = &app->export;
    const ui_export_line *line = &view->meanings.items[view->list.cursor];
    const ui_form_line *shown = &view->lines.items[view->list.cursor];
    fl_buf formats = {0};
    for (size_t i = 1; fl_writer_at(i); i++)
        fl_buf_printf(&formats, i > 1 ? " %s" : "%s", fl_writer_at(i)->name);
    if (shown->kind == UI_FORM_TICK)
        set_line(app, view->list.cursor, !shown->ticked);
    else if (line->kind == UI_OPTION_LINE)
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

static void move(ui_app *app, ui_move where)
{
    if (where == UI_LEFT || where == UI_RIGHT)
        change(app, where == UI_RIGHT);
    else
        ui_list_move(&app->export.list, where);
}

static bool has_report(const ui_app *app)
{
    return app->export.outcome.text.len > 0 && !app->export.has_failed;
}

/* While it exports, only cancelling gets through. */
static bool handle(ui_app *app, const ui_event *event)
{
    if (app->export.is_exporting)
        return !ui_is_key(event, "Esc q ^C ^Z ^L");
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
        fl_job_cancel(app->export.job.run.request.job);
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
