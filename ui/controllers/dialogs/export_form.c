#include "ui/controllers/dialogs/export_form.h"

#include "base/number.h"
#include "formats/writer.h"
#include "io/file.h"

#include "ui/state/defaults.h"

enum { TEMPLATE, TOKENIZER, ENCODER, BATCH };

static const struct {
    const fl_stage_type *type;
    const char *label;
    unsigned flag;
} stages[] = {[TEMPLATE] = {&fl_template_stage, "template", UI_TEMPLATE},
              [TOKENIZER] = {&fl_tokenize_stage, "tokenizer", UI_TOKENIZER},
              [ENCODER] = {&fl_encode_stage, "tabular encoder", UI_ENCODER},
              [BATCH] = {&fl_batch_stage, "batches", UI_BATCHES}};

static bool is_ticked(const ui_export_state *state, const char *name, bool at_first)
{
    size_t at = fl_intern_find(&state->toggled, fl_cstr(name));
    return at == FL_NONE ? at_first : state->ticks.items[at];
}

static void set_tick(ui_export_state *state, const char *name, bool ticked)
{
    size_t at = fl_intern_add(&state->toggled, fl_cstr(name));
    if (at == state->ticks.count)
        FL_PUSH(state->ticks, ticked);
    state->ticks.items[at] = ticked;
}

static bool passes_through(ui_app *app, size_t stage);

/* Batches are of ids, as on screen 6, unless something else gives their numbers. */
static bool needs_ids(ui_app *app)
{
    const ui_page *page = ui_latest(&app->session->page);
    return passes_through(app, BATCH) && !passes_through(app, ENCODER) &&
           !ui_option(app, FL_OPT(task, task)) && page && !fl_find_id_fields(page->schema).ids;
}

/* A stage's tick goes by a name that no split can have. */
static bool passes_through(ui_app *app, size_t stage)
{
    return is_ticked(
        &ui_export_of(app)->state,
        fl_arena_format(&ui_export_of(app)->view.arena, "--%s", stages[stage].type->options.name),
        stage == TOKENIZER ? ui_tokenizes(app->session) || needs_ids(app)
                           : fl_recipe_has_stage(ui_recipe(app->session), stages[stage].type));
}

static bool replaces_rows(ui_app *app)
{
    return passes_through(app, TEMPLATE) || passes_through(app, TOKENIZER) ||
           passes_through(app, ENCODER);
}

static fl_recipe *through_stages(ui_app *app)
{
    unsigned ticked = 0;
    for (size_t i = 0; i < FL_COUNT(stages); i++)
        ticked |= passes_through(app, i) ? stages[i].flag : 0;
    fl_recipe *recipe = ui_recipe_through(app->session, ticked);
    ui_prompts_apply(&app->session->prompts, false, &recipe);
    return recipe;
}

static void add_line(ui_export_view *view, ui_export_line meaning, ui_form_line line)
{
    if (line.kind == UI_FORM_TICK && view->meanings.count > 0 &&
        view->meanings.items[view->meanings.count - 1].kind == meaning.kind)
        line.label = "";
    FL_PUSH(view->meanings, meaning);
    FL_PUSH(view->lines, line);
}

/* Returns what --only should say, or NULL if all are ticked. */
static const char *list_splits(ui_app *app, const fl_balance *balance)
{
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    fl_buf only = {0};
    size_t folds = 0;
    bool all = true;
    for (size_t i = 1; i <= balance->lines.count; i++) {
        const fl_balance_line *line = i < balance->lines.count ? &balance->lines.items[i] : NULL;
        folds += line && line->fold >= 0;
        if (line ? line->fold >= 0 : folds == 0)
            continue;
        const char *name = fl_arena_str(&view->arena, fl_cstr(line ? line->name : "folds")).ptr;
        bool ticked = is_ticked(state, name, true);
        add_line(
            view, (ui_export_line){UI_SPLIT_LINE, .name = name},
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
    const char *tokenizer =
        fl_recipe_get(ui_export_of(app)->state.recipe, FL_OPT(tokenize, tokenizer));
    for (size_t i = 0; i < FL_COUNT(stages); i++)
        if (i != TEMPLATE || FL_HAS_STAGE(ui_recipe(app->session), template))
            add_line(
                &ui_export_of(app)->view,
                (ui_export_line){UI_THROUGH_LINE, .name = stages[i].type->options.name},
                (ui_form_line){UI_FORM_TICK, "Through", stages[i].label,
                               i == TOKENIZER && tokenizer ? fl_path_name(tokenizer).ptr : NULL,
                               passes_through(app, i), UI_PLAIN});
}

static void list_templates(ui_app *app)
{
    ui_export_view *view = &ui_export_of(app)->view;
    size_t open;
    fl_error ignored; /* the first row shows it */
    const fl_recipe *recipe = ui_recipe(app->session);
    fl_prompt_file *file =
        passes_through(app, TEMPLATE) ? ui_prompts_file(recipe, &open, &ignored) : NULL;
    size_t count = file ? fl_prompt_file_count(file) : 0;
    for (size_t i = 0; count > 1 && i < count; i++) {
        const char *name = fl_arena_format(&view->arena, "%s", fl_prompt_file_get(file, i, "name"));
        add_line(
            view, (ui_export_line){UI_TEMPLATE_LINE, .name = name},
            (ui_form_line){UI_FORM_TICK, "Template", name,
                           .ticked = ui_prompts_is_chosen(&app->session->prompts, recipe, name)});
    }
    fl_prompt_file_free(file);
}

static void add_option(ui_app *app, const fl_option *option, const char *label, const char *unset)
{
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    const char *value = fl_recipe_get(state->recipe, option);
    add_line(view, (ui_export_line){UI_OPTION_LINE, .option = option},
             (ui_form_line){UI_FORM_TEXT, label, value ? value : unset,
                            .style = value ? UI_PLAIN : UI_DIM});
}

static void list_options(ui_app *app)
{
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    const fl_writer_type *implied = fl_writer_for_path(state->path);
    const char *to = fl_recipe_get(state->recipe, FL_OPT(output, to)),
               *compress = fl_recipe_get(state->recipe, FL_OPT(output, compress));
    if (passes_through(app, TOKENIZER) && !ui_option(app, FL_OPT(task, task)))
        add_option(app, FL_OPT(tokenize, emit), "Keys",
                   "the usual: ids, tokens, offsets and masks");
    if ((view->has_stages = replaces_rows(app)))
        add_option(app, FL_OPT(common, carry), "Carry", "no other fields");
    add_option(app, FL_OPT(output, left_out), "Left out",
               "only counted; or name a file for those rows");
    add_option(app, FL_OPT(output, shard_size), "File size",
               "one file a split; or at most, say, 500MB");
    add_line(view, (ui_export_line){UI_FORMAT_LINE, .option = FL_OPT(output, to)},
             (ui_form_line){UI_FORM_CHOICE, "Format",
                            .value = to        ? to
                                     : implied ? implied->name
                                               : "jsonl"});
    add_line(view, (ui_export_line){UI_COMPRESS_LINE, .option = FL_OPT(output, compress)},
             (ui_form_line){UI_FORM_CHOICE, "Compress", .value = compress ? compress : "none"});
    add_line(view, (ui_export_line){.kind = UI_PATH_LINE},
             (ui_form_line){UI_FORM_TEXT, implied ? "File" : "Folder", state->path,
                            .note = fl_path_exists(state->path) ? "exists"
                                    : implied                   ? "new"
                                              : "new; with recipe, manifest and card"});
    add_line(view, (ui_export_line){.kind = UI_BUTTON_LINE},
             (ui_form_line){UI_FORM_BUTTON, "", .value = "Export"});
}

void ui_export_fill(ui_app *app)
{
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    /* The splits are listed once they are counted, so the cursor keeps its place from the end. */
    size_t below = view->lines.count - FL_MIN(view->list.cursor, view->lines.count),
           before = view->lines.count;
    const ui_balance_result *result =
        UI_WANT(app->session, &state->balance, balance, ui_recipe_to(app->session, FL_SPLIT),
                .failure = ui_step_failure(app->session));
    view->lines.count = view->meanings.count = 0;
    fl_arena_reset(&view->arena);
    fl_recipe_unref(state->recipe);
    state->recipe = through_stages(app);
    UI_WANT(app->session, &state->first_row, output, fl_recipe_ref(state->recipe), .index = 0);
    ui_recipe_take_group(&state->recipe, ui_recipe(app->session), &fl_output_stage.options);
    const char *only = result ? list_splits(app, &result->balance) : NULL;
    view->has_no_split = only && !*only;
    ui_recipe_put(&state->recipe, FL_OPT(output, only), only);
    ui_recipe_put(&state->recipe, FL_OPT(output, output), state->path);
    ui_recipe_put(&state->recipe, FL_OPT(output, folder),
                  fl_writer_for_path(state->path) ? NULL : "true");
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
    ui_export_state *state = &ui_export_of(app)->state;
    ui_export_view *view = &ui_export_of(app)->view;
    const ui_export_line *line = &view->meanings.items[index];
    if (line->kind == UI_TEMPLATE_LINE)
        ui_prompts_choose(&app->session->prompts, ui_recipe(app->session), line->name, ticked);
    else
        set_tick(
            state,
            fl_arena_format(&view->arena, line->kind == UI_SPLIT_LINE ? "%s" : "--%s", line->name),
            ticked);
}
