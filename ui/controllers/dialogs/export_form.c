#include "ui/controllers/dialogs/export_form.h"

#include "base/number.h"
#include "formats/writer.h"
#include "io/file.h"

#include "ui/controllers/screens/tensors.h"
#include "ui/state/previews.h"
#include "ui/state/scans.h"

enum { TEMPLATE, TOKENIZER, ENCODER, BATCH };

static const struct {
    const fl_stage_type *type;
    const char *label;
} stages[] = {[TEMPLATE] = {&fl_template_stage, "template"},
              [TOKENIZER] = {&fl_tokenize_stage, "tokenizer"},
              [ENCODER] = {&fl_encode_stage, "tabular encoder"},
              [BATCH] = {&fl_batch_stage, "batches"}};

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

static bool passes_through(ui_app *app, size_t stage);

/* Batches are of ids, as on screen 6, unless something else gives their numbers. */
static bool needs_ids(ui_app *app)
{
    const ui_page *page = ui_latest(&app->session.page);
    return passes_through(app, BATCH) && !passes_through(app, ENCODER) &&
           !ui_option(app, FL_OPT(task, task)) && page &&
           !fl_field_with_role(page->schema, FL_TOKEN_IDS);
}

/* A stage's tick goes by a name that no split can have. */
static bool passes_through(ui_app *app, size_t stage)
{
    return is_ticked(&app->export,
                     fl_arena_format(&app->export.arena, "--%s", stages[stage].type->options.name),
                     fl_recipe_has_stage(ui_recipe(&app->session), stages[stage].type) ||
                         (stage == TOKENIZER && needs_ids(app)));
}

static bool replaces_rows(ui_app *app)
{
    return passes_through(app, TEMPLATE) || passes_through(app, TOKENIZER) ||
           passes_through(app, ENCODER);
}

/* The recipe with the stages that are ticked, as the screens have shown them. */
static fl_recipe *through_stages(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_to_run(app),
              *shown =
                  ui_tokenizing_recipe(&app->session, passes_through(app, TEMPLATE), FL_TOKENIZE);
    bool has_task = ui_option(app, FL_OPT(task, task));
    if (passes_through(app, TOKENIZER) && !has_task) {
        ui_recipe_take_group(&recipe, shown, &fl_common_stage.options);
        ui_recipe_take_group(&recipe, shown, &fl_tokenize_stage.options);
    }
    fl_recipe_unref(shown);
    if (passes_through(app, BATCH)) {
        shown = ui_batching_recipe(&app->session);
        if (ui_option(app, FL_OPT(batch, pack)) && !ui_option(app, FL_OPT(batch, batch_size)))
            fl_recipe_unset(&shown, FL_OPT(batch, batch_size));
        ui_recipe_take_group(&recipe, shown, &fl_batch_stage.options);
        fl_recipe_unref(shown);
    }
    if (passes_through(app, ENCODER) && !FL_HAS_STAGE(recipe, encode))
        ui_recipe_put(&recipe, FL_OPT(encode, encode), "true");
    for (size_t i = 0; i < FL_COUNT(stages); i++)
        if (!passes_through(app, i) && !(i == TOKENIZER && has_task))
            fl_recipe_clear(&recipe, &stages[i].type->options);
    if (!replaces_rows(app) && !has_task)
        fl_recipe_clear(&recipe, &fl_common_stage.options);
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
    const char *tokenizer = fl_recipe_get(app->export.recipe, FL_OPT(tokenize, tokenizer));
    for (size_t i = 0; i < FL_COUNT(stages); i++)
        if (i != TEMPLATE || FL_HAS_STAGE(ui_recipe(&app->session), template))
            add_line(
                &app->export, UI_THROUGH_LINE, stages[i].type->options.name,
                (ui_form_line){UI_FORM_TICK, "Through", stages[i].label,
                               i == TOKENIZER && tokenizer ? fl_path_name(tokenizer).ptr : NULL,
                               passes_through(app, i), UI_PLAIN});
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
                 (ui_form_line){UI_FORM_TICK, "Template", name,
                                .ticked =
                                    ui_prompts_is_chosen(prompts, ui_recipe(&app->session), name)});
    }
}

static void add_option(ui_export_view *view, const fl_option *option, const char *label,
                       const char *unset)
{
    const char *value = fl_recipe_get(view->recipe, option);
    add_line(view, UI_OPTION_LINE, option->name,
             (ui_form_line){UI_FORM_TEXT, label, value ? value : unset,
                            .style = value ? UI_PLAIN : UI_DIM});
}

static void list_options(ui_app *app)
{
    ui_export_view *view = &app->export;
    const fl_writer_type *implied = fl_writer_for_path(view->path);
    const char *to = fl_recipe_get(view->recipe, FL_OPT(output, to)),
               *compress = fl_recipe_get(view->recipe, FL_OPT(output, compress));
    if (passes_through(app, TOKENIZER) && !ui_option(app, FL_OPT(task, task)))
        add_option(view, FL_OPT(tokenize, emit), "Keys",
                   "the usual: ids, tokens, offsets and masks");
    if ((view->has_stages = replaces_rows(app)))
        add_option(view, FL_OPT(common, carry), "Carry", "no other fields");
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

void ui_export_fill(ui_app *app)
{
    ui_export_view *view = &app->export;
    /* The splits are listed once they are counted, so the cursor keeps its place from the end. */
    size_t below = view->lines.count - FL_MIN(view->list.cursor, view->lines.count),
           before = view->lines.count;
    const ui_balance_result *result =
        UI_WANT(app, &view->balance, &ui_balance_query,
                fl_recipe_through(ui_recipe(&app->session), FL_SPLIT));
    view->lines.count = view->meanings.count = 0;
    fl_arena_reset(&view->arena);
    fl_recipe_unref(view->recipe);
    view->recipe = through_stages(app);
    fl_recipe_clear(&view->recipe, &fl_output_stage.options);
    UI_WANT(app, &view->first_row, &ui_output_query, fl_recipe_ref(view->recipe));
    ui_recipe_take_group(&view->recipe, ui_recipe(&app->session), &fl_output_stage.options);
    const char *only = result ? list_splits(view, &result->balance) : NULL;
    view->has_no_split = only && !*only;
    ui_recipe_put(&view->recipe, FL_OPT(output, only), only);
    ui_recipe_put(&view->recipe, FL_OPT(output, output), view->path);
    ui_recipe_put(&view->recipe, FL_OPT(output, folder),
                  fl_writer_for_path(view->path) ? NULL : "true");
    list_stages(app);
    list_templates(app);
    list_options(app);
    if (view->lines.count != before && view->keeps_place)
        view->list.cursor = view->lines.count - FL_MIN(FL_MAX(below, 1), view->lines.count);
    view->keeps_place = !result;
    ui_list_fit(&view->list, view->lines.count, view->list.height);
}

void ui_export_tick(ui_app *app, size_t index, bool ticked)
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
