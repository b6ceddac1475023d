/* Screen 6. */
#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/dry_run.h"
#include "ui/controllers/screens/loss.h"
#include "ui/state/defaults.h"
#include "ui/views/tensors.h"
#include "value/roles.h"

enum { FORM_LINES = 13 };

typedef struct {
    ui_tensors_state state;
    ui_tensors_view view;
    ui_option_line lines[FORM_LINES];
} screen;

static ui_tensors_state *state_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_tensors_screen))->state;
}

static ui_tensors_view *view_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_tensors_screen))->view;
}

#define TEXT_STAGES (UI_TEMPLATE | UI_TOKENIZER | UI_BATCHES)

static const ui_option_line lines[FORM_LINES] = {
    {FL_OPT_ID(batch, batch_size), "batch size", UI_USUAL_BATCH, "1 2 4 8 16 32 64 128 4096"},
    {FL_OPT_ID(batch, in_tokens), "in tokens", NULL, NULL},
    {FL_OPT_ID(batch, pad), "pad", "right", NULL},
    {FL_OPT_ID(batch, pad_id), "pad id", "its own", "0"},
    {FL_OPT_ID(tokenize, max_length), "max length", "none", "32 64 128 256 512 1024 2048"},
    {FL_OPT_ID(batch, pack), "pack", "no", "128 256 512 1024 2048 4096"},
    {FL_OPT_ID(batch, too_long), "if too long", "error", "drop truncate"},
    {FL_OPT_ID(batch, pack_strategy), "strategy", "order", "bfd wrapped"},
    {FL_OPT_ID(batch, pack_window), "bfd window", "1000", "100 10000 100000"},
    {FL_OPT_ID(budget, token_budget), "token budget", "none", "100000 1000000 10000000 100000000"},
    {FL_OPT_ID(tokenize, causal), "causal", NULL, NULL},
    {FL_OPT_ID(tokenize, train_on), "train on", "the answers", "last all"},
    {FL_OPT_ID(tokenize, emit), "keys", "the usual",
     "input_ids input_ids,labels input_ids,attention_mask,labels"},
};

static bool is_tokenized(const ui_app *app, const ui_page *page)
{
    const fl_recipe *recipe = ui_recipe(app->session);
    return !FL_HAS_STAGE(recipe, template) && !ui_tokenizes(app->session) &&
           !FL_HAS_STAGE(recipe, task) &&
           (fl_find_id_fields(page->schema).ids ||
            (FL_HAS_STAGE(recipe, batch) && !app->session->text_field &&
             state_of(app)->chosen == UI_EITHER));
}

static bool is_table(const ui_app *app)
{
    const fl_recipe *recipe = ui_recipe(app->session);
    if (state_of(app)->chosen != UI_EITHER || FL_HAS_STAGE(recipe, encode))
        return state_of(app)->chosen != UI_AS_TEXT;
    return !state_of(app)->is_tokenized && !app->session->text_field &&
           !FL_HAS_STAGE(recipe, template) && !FL_HAS_STAGE(recipe, tokenize) &&
           !FL_HAS_STAGE(recipe, task);
}

static void want_encoding(ui_app *app)
{
    ui_tensors_state *state = state_of(app);
    ui_session *session = app->session;
    UI_WANT_PLAIN(session, &state->encoder, encoder, ui_recipe_through(session, UI_ENCODER));
    const ui_encoder_result *fitted = ui_latest(&state->encoder);
    if (fitted)
        UI_WANT_FOR_ROW(session, &state->encoded, encoded, ui_recipe_through(session, UI_ENCODER),
                        .fitted = fitted);
}

/* The other options of batches leave out no row, so a change of them needs no new dry run. */
static fl_recipe *packing_recipe(const ui_app *app)
{
    fl_recipe *recipe = ui_recipe_through(app->session, UI_TEMPLATE | UI_TOKENIZER);
    if (ui_option(app, FL_OPT(batch, pack))) {
        ui_recipe_put(&recipe, FL_OPT(batch, pack), ui_option(app, FL_OPT(batch, pack)));
        ui_recipe_put(&recipe, FL_OPT(batch, too_long), ui_option(app, FL_OPT(batch, too_long)));
    }
    if (ui_pack_strategy(ui_recipe(app->session)) == FL_WRAPPED)
        ui_recipe_put(&recipe, FL_OPT(batch, pack_strategy), "wrapped");
    return recipe;
}

/* What stands for no value depends on the packing. */
static void fill_form(ui_app *app)
{
    screen *own = ui_own(app, &ui_tensors_screen);
    fl_pack_strategy strategy = ui_pack_strategy(ui_recipe(app->session));
    for (size_t i = 0; i < FORM_LINES; i++) {
        ui_option_line *line = &own->lines[i];
        *line = lines[i];
        const fl_option *option = fl_option_of(line->option);
        if (option == FL_OPT(batch, batch_size) && strategy)
            line->unset = "none";
        else if (option == FL_OPT(batch, pad) && strategy &&
                 !ui_option(app, FL_OPT(batch, batch_size)))
            *line = (ui_option_line){line->option, line->label, "no", "right left"};
        else if (option == FL_OPT(batch, too_long) && !strategy)
            *line = (ui_option_line){line->option, line->label, "truncate", "drop error"};
        else if (option == FL_OPT(batch, too_long) && strategy == FL_WRAPPED)
            line->unset = "wrap";
    }
    own->view.form.lines = own->lines;
    own->view.form.count = FORM_LINES;
}

/* NULL until there are some, and for a task. */
static const ui_dry_run_result *want_lengths(ui_app *app, const ui_page *page)
{
    ui_tensors_state *state = state_of(app);
    ui_session *session = app->session;
    if (state->is_tokenized)
        return fl_find_id_fields(page->schema).ids
                   ? UI_WANT_PLAIN(session, &state->id_lengths, id_lengths,
                                   ui_recipe_through(session, 0))
                   : NULL;
    if (ui_option(app, FL_OPT(task, task)))
        return NULL;
    return UI_WANT(session, &state->dry_run, dry_run, packing_recipe(app), .keeps_lengths = true);
}

static void update(ui_app *app)
{
    ui_tensors_state *state = state_of(app);
    ui_session *session = app->session;
    const ui_page *page = ui_latest(&session->page);
    fill_form(app);
    state->is_tokenized = page && is_tokenized(app, page);
    state->is_table = page && is_table(app);
    if (state->is_table)
        want_encoding(app);
    if (state->is_table || !page || !(state->is_tokenized || ui_want_tokenizer(session)))
        return;
    unsigned stages = state->is_tokenized ? UI_BATCHES : TEXT_STAGES;
    const ui_output_result *result =
        UI_WANT(session, &state->output, output, ui_recipe_through(session, stages), state->batch);
    state->batch = result ? result->row.index : state->batch;
    const ui_dry_run_result *lengths = want_lengths(app, page);
    if (lengths && !lengths->base.is_partial)
        UI_WANT(session, &state->padding, padding, ui_recipe_through(session, stages), lengths);
}

/* NULL if there is none. */
static const fl_encoded_column *current_column(const ui_app *app)
{
    const ui_encoder_result *result =
        state_of(app)->is_table ? ui_latest(&state_of(app)->encoder) : NULL;
    return result && view_of(app)->list.cursor < result->encoder.columns.count
               ? &result->encoder.columns.items[view_of(app)->list.cursor]
               : NULL;
}

/* Takes the name out of an option's list of fields, or puts it last. */
static void list_column(fl_recipe **recipe, const fl_option *option, fl_str name, bool listed)
{
    fl_buf list = {0};
    for (fl_str rest = fl_cstr(fl_recipe_get(*recipe, option)), each;
         rest.len > 0 && fl_str_next(&rest, ',', &each);)
        if (!fl_str_eq(each, name))
            fl_buf_printf(&list, list.len ? ",%.*s" : "%.*s", FL_STR_ARG(each));
    if (listed)
        fl_buf_printf(&list, list.len ? ",%.*s" : "%.*s", FL_STR_ARG(name));
    ui_recipe_put(recipe, option, fl_buf_cstr(&list));
    fl_buf_free(&list);
}

/* On screen 4, since a batch has no row at hand. */
static void show_rows(ui_app *app)
{
    if (ui_dry_run_show(app, &view_of(app)->check_lines, &state_of(app)->dry_run))
        app->screen = &ui_tokens_screen;
}

static void enter(ui_app *app)
{
    const fl_encoded_column *column = current_column(app);
    if (!state_of(app)->is_table && view_of(app)->pane == UI_DRY_RUN_PANE)
        show_rows(app);
    else if (!state_of(app)->is_table)
        ui_edit_option(app, fl_option_of(lines[view_of(app)->form.list.cursor].option));
    if (!column)
        return;
    fl_recipe *recipe = ui_recipe_copy(app);
    list_column(&recipe, FL_OPT(encode, continuous), column->name, column->role == FL_DISCRETE);
    list_column(&recipe, FL_OPT(encode, discrete), column->name, column->role == FL_CONTINUOUS);
    ui_apply(app, recipe);
}

static void put_column(ui_app *app, const fl_option *option, bool unsets)
{
    const fl_encoded_column *column = current_column(app);
    char *name = column ? fl_str_dup(column->name) : NULL;
    if (name)
        ui_put_option(app, option, unsets && column->is_target ? NULL : name);
    free(name);
}

static void switch_target(ui_app *app)
{
    put_column(app, FL_OPT(encode, target), true);
}

static void drop_column(ui_app *app)
{
    put_column(app, FL_STEP_OPT(drop), false);
}

static void switch_kind(ui_app *app)
{
    state_of(app)->chosen = state_of(app)->is_table ? UI_AS_TEXT : UI_AS_TABLE;
}

/* Goes down the shares of padding: in order, by best fit, wrapped, and not packed again. */
static void next_packing(ui_app *app)
{
    if (state_of(app)->is_table)
        return;
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_pack_strategy strategy = ui_pack_strategy(recipe);
    char length[16];
    snprintf(length, sizeof length, "%" PRIu32, ui_pack_length(recipe));
    ui_recipe_put(&recipe, FL_OPT(batch, pack), strategy == FL_WRAPPED ? NULL : length);
    ui_recipe_put(&recipe, FL_OPT(batch, pack_strategy),
                  strategy == FL_IN_ORDER   ? "bfd"
                  : strategy == FL_BEST_FIT ? "wrapped"
                                            : NULL);
    if (strategy == FL_BEST_FIT) {
        fl_recipe_unset(&recipe, FL_OPT(batch, pack_window));
        fl_recipe_unset(&recipe, FL_OPT(batch, too_long));
    }
    ui_apply(app, recipe);
}

static void next_pane(ui_app *app)
{
    ui_tensors_state *state = state_of(app);
    ui_tensors_view *view = view_of(app);
    view->pane = (view->pane + 1) % (state->dry_run.is_wanted ? UI_TENSORS_PANES : UI_DRY_RUN_PANE);
}

static void next_batch(ui_app *app)
{
    if (state_of(app)->is_table)
        ui_move_row(app->session, 1);
    else
        state_of(app)->batch++;
}

static void previous_batch(ui_app *app)
{
    if (state_of(app)->is_table)
        ui_move_row(app->session, -1);
    else
        state_of(app)->batch -= state_of(app)->batch > 0;
}

static void next_tensor(ui_app *app)
{
    view_of(app)->tensor++;
}

static void switch_spelling(ui_app *app)
{
    view_of(app)->is_spelt = !view_of(app)->is_spelt;
}

static void move(ui_app *app, ui_move where)
{
    ui_tensors_state *state = state_of(app);
    ui_tensors_view *view = view_of(app);
    enum { COLUMNS_A_KEY = 4 };
    if (!state->is_table && view->pane == UI_RECIPE_PANE)
        ui_option_form_move(app, &view->form, where);
    else if (!state->is_table && view->pane == UI_DRY_RUN_PANE)
        ui_list_move(&view->check_lines.list, where);
    else if (where == UI_LEFT || where == UI_RIGHT)
        view->left = where == UI_RIGHT ? view->left + COLUMNS_A_KEY
                                       : view->left - FL_MIN(view->left, COLUMNS_A_KEY);
    else
        ui_list_move(&view->list, where);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_tensors_state *state = state_of(app);
    ui_tensors_view *view = view_of(app);
    bool in_form = !state->is_table && ui_list_click(&view->form.list, view->form.area, event),
         in_list = ui_list_click(&view->list, view->list_area, event),
         in_dry_run = state->dry_run.is_wanted && ui_notices_click(&view->check_lines, event);
    view->pane = in_form      ? UI_RECIPE_PANE
                 : in_list    ? UI_GRID_PANE
                 : in_dry_run ? UI_DRY_RUN_PANE
                              : view->pane;
    return in_form || in_list || in_dry_run;
}

static void draw(ui_app *app, ui_area area)
{
    ui_tensors_draw(view_of(app), state_of(app), app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    ui_tensors_state *state = state_of(app);
    ui_tensors_view *view = view_of(app);
    const fl_recipe *recipe = ui_recipe(app->session);
    const ui_dry_run_result *all = state->dry_run.is_wanted ? ui_answer(&state->dry_run) : NULL;
    uint64_t longest = all ? all->dry_run.longest_example : 0;
    if (longest > fl_recipe_count(recipe, FL_OPT(batch, pack), longest) &&
        !ui_option(app, FL_OPT(batch, too_long)) && ui_pack_strategy(recipe) != FL_WRAPPED)
        fl_buf_printf(out, "! a row of %s tokens fits no sequence; set `if too long`",
                      fl_grouped(longest).text);
    else if (!state->is_table && !ui_pack_strategy(recipe) &&
             ui_option(app, FL_OPT(batch, pack_strategy)))
        fl_buf_text(out, "! the strategy has no effect until `pack` is set");
    else if (!state->is_table)
        ui_option_form_describe(&view->form, out);
}

static const char *hints(const ui_app *app)
{
    return state_of(app)->is_table
               ? "Enter role  t target  x leave out  n/N row  m as text  w export  ? help"
               : NULL;
}

static const char *idle_actions(const ui_app *app)
{
    const ui_dry_run_result *all = ui_latest(&state_of(app)->dry_run);
    bool has_loss = all && all->dry_run.labelled > 0;
    if (fl_template_mode_of(ui_recipe(app->session)) == FL_CHAT)
        return has_loss ? "kind" : "train-on";
    return has_loss ? "kind chat-variables" : "train-on chat-variables";
}

static const ui_action actions[] = {
    {"n }", "next-batch", "Show the next batch, or a table's next row", next_batch, "batch"},
    {"N {", "previous-batch", "Show the one before", .run = previous_batch},
    {"v", "tensor", "Show the next tensor", next_tensor, "tensor"},
    {"p", "packing", "Pack in order, by best fit, wrapped, or not at all", next_packing, "pack"},
    {"b", "spelling", "Show ids and classes as tokens and names, or as numbers",
     .run = switch_spelling},
    {"Tab", "pane", "Go to the next pane", next_pane, "pane"},
    {"Enter Space", "edit", "Type the line's value or show its rows; switch a column's role", enter,
     "type"},
    UI_TRAIN_ON_ACTION,
    UI_CHAT_SETTINGS_ACTION,
    {"t", "target", "Make the column the target, or no longer", .run = switch_target},
    {"x", "drop-column", "Leave the column out", .run = drop_column},
    {"m", "kind", "Treat the rows as text, or as a table", switch_kind, "as table"},
};

const ui_screen ui_tensors_screen = {"Tensors",
                                     UI_ACTIONS(actions),
                                     draw,
                                     update,
                                     move,
                                     handle,
                                     .status = status,
                                     .hints = hints,
                                     .idle_actions = idle_actions,
                                     .size = sizeof(screen)};
