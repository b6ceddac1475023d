#include "ui/controllers/screens/tensors.h"

#include <stdlib.h>

#include "base/number.h"
#include "ui/controllers/app.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/dry_run.h"
#include "ui/controllers/screens/loss.h"
#include "ui/state/previews.h"
#include "ui/state/scans.h"

#define USUAL_BATCH "8"

static const ui_option_line lines[] = {
    {FL_OPT_ID(batch, batch_size), "batch size", USUAL_BATCH, "1 2 4 8 16 32 64 128 4096"},
    {FL_OPT_ID(batch, in_tokens), "in tokens", NULL, NULL},
    {FL_OPT_ID(batch, pad), "pad", "right", NULL},
    {FL_OPT_ID(batch, pad_id), "pad id", "its own", "0"},
    {FL_OPT_ID(tokenize, max_length), "max length", "none", "32 64 128 256 512 1024 2048"},
    {FL_OPT_ID(batch, pack), "pack", "no", "128 256 512 1024 2048 4096"},
    {FL_OPT_ID(batch, too_long), "if too long", "error", "drop truncate"},
    {FL_OPT_ID(tokenize, causal), "causal", NULL, NULL},
    {FL_OPT_ID(tokenize, train_on), "train on", "assistant", "last all"},
    {FL_OPT_ID(tokenize, emit), "keys", "the usual",
     "input_ids input_ids,labels input_ids,attention_mask,labels"},
};

fl_recipe *ui_batching_recipe(const ui_session *session)
{
    const fl_recipe *own = ui_recipe(session);
    fl_recipe *recipe = FL_HAS_STAGE(own, task) ? fl_recipe_through(own, FL_BATCH)
                                                : ui_tokenizing_recipe(session, true, FL_BATCH);
    if (!fl_recipe_get(recipe, FL_OPT(batch, batch_size)))
        ui_recipe_put(&recipe, FL_OPT(batch, batch_size), USUAL_BATCH);
    if (!fl_recipe_get(recipe, FL_OPT(batch, pad)))
        ui_recipe_put(&recipe, FL_OPT(batch, pad), "right");
    return recipe;
}

static bool is_table(const ui_app *app)
{
    const fl_recipe *recipe = ui_recipe(&app->session);
    if (app->tensors.chosen != UI_EITHER || FL_HAS_STAGE(recipe, encode))
        return app->tensors.chosen != UI_AS_TEXT;
    return !app->session.text_field && !FL_HAS_STAGE(recipe, template) &&
           !FL_HAS_STAGE(recipe, tokenize) && !FL_HAS_STAGE(recipe, task);
}

static void want_encoding(ui_app *app)
{
    ui_tensors_view *view = &app->tensors;
    fl_recipe *recipe = fl_recipe_through(ui_recipe(&app->session), FL_ENCODE);
    fl_recipe_clear(&recipe, &fl_template_stage.options);
    fl_recipe_clear(&recipe, &fl_tokenize_stage.options);
    ui_recipe_put(&recipe, FL_OPT(encode, encode), "true");
    UI_WANT(app, &view->encoder, &ui_encoder_query, fl_recipe_ref(recipe));
    ui_result *fitted = (ui_result *)ui_latest(&view->encoder);
    if (fitted)
        ui_want_for_row(&app->session, &view->encoded, &ui_encoded_query,
                        (ui_question){fl_recipe_ref(recipe), .second_input = fitted});
    fl_recipe_unref(recipe);
}

/* The other options of batches leave out no row, so a change of them needs no new dry run. */
static fl_recipe *packing_recipe(const ui_app *app)
{
    fl_recipe *recipe = ui_tokenizing_recipe(&app->session, true, FL_TOKENIZE);
    if (ui_option(app, FL_OPT(batch, pack))) {
        ui_recipe_put(&recipe, FL_OPT(batch, pack), ui_option(app, FL_OPT(batch, pack)));
        ui_recipe_put(&recipe, FL_OPT(batch, too_long), ui_option(app, FL_OPT(batch, too_long)));
    }
    return recipe;
}

static void update(ui_app *app)
{
    ui_tensors_view *view = &app->tensors;
    ui_session *session = &app->session;
    const ui_page *page = ui_latest(&session->page);
    view->form.lines = lines;
    view->form.count = FL_COUNT(lines);
    view->is_table = page && is_table(app);
    if (view->is_table)
        want_encoding(app);
    if (view->is_table || !page || !ui_want_tokenizer(session))
        return;
    const ui_output_result *result = UI_WANT(app, &view->output, &ui_output_query,
                                             ui_batching_recipe(session), .numbers = {view->batch});
    view->batch = result ? result->row.index : view->batch;
    const ui_dry_run_result *lengths = ui_option(app, FL_OPT(task, task))
                                           ? NULL
                                           : UI_WANT(app, &view->dry_run.query, &ui_dry_run_query,
                                                     packing_recipe(app), .numbers = {true});
    if (lengths && !lengths->base.is_partial)
        UI_WANT(app, &view->padding, &ui_padding_query, ui_batching_recipe(session),
                .input = (ui_result *)lengths);
}

/* NULL if there is none. */
static const fl_encoded_column *current_column(const ui_app *app)
{
    const ui_encoder_result *result =
        app->tensors.is_table ? ui_latest(&app->tensors.encoder) : NULL;
    return result && app->tensors.list.cursor < result->encoder.columns.count
               ? &result->encoder.columns.items[app->tensors.list.cursor]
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
    if (ui_dry_run_show(app, &app->tensors.dry_run))
        app->screen = &ui_tokens_screen;
}

static void enter(ui_app *app)
{
    const fl_encoded_column *column = current_column(app);
    if (!app->tensors.is_table && app->tensors.pane == UI_REVIEW_PANE)
        show_rows(app);
    else if (!app->tensors.is_table)
        ui_edit_option(app, fl_option_of(lines[app->tensors.form.list.cursor].option));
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
    app->tensors.chosen = app->tensors.is_table ? UI_AS_TEXT : UI_AS_TABLE;
}

static void next_pane(ui_app *app)
{
    ui_tensors_view *view = &app->tensors;
    view->pane =
        (view->pane + 1) % (view->dry_run.query.is_wanted ? UI_TENSORS_PANES : UI_REVIEW_PANE);
}

static void next_batch(ui_app *app)
{
    if (app->tensors.is_table)
        ui_move_row(&app->session, 1);
    else
        app->tensors.batch++;
}

static void previous_batch(ui_app *app)
{
    if (app->tensors.is_table)
        ui_move_row(&app->session, -1);
    else
        app->tensors.batch -= app->tensors.batch > 0;
}

static void next_tensor(ui_app *app)
{
    app->tensors.tensor++;
}

static void move(ui_app *app, ui_move where)
{
    enum { COLUMNS_A_KEY = 4 };
    ui_tensors_view *view = &app->tensors;
    if (!view->is_table && view->pane == UI_RECIPE_PANE)
        ui_option_form_move(app, &view->form, where);
    else if (!view->is_table && view->pane == UI_REVIEW_PANE)
        ui_list_move(&view->dry_run.lines.list, where);
    else if (where == UI_LEFT || where == UI_RIGHT)
        view->left = where == UI_RIGHT ? view->left + COLUMNS_A_KEY
                                       : view->left - FL_MIN(view->left, COLUMNS_A_KEY);
    else
        ui_list_move(&view->list, where);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_tensors_view *view = &app->tensors;
    bool in_form = !view->is_table && ui_list_click(&view->form.list, view->form.area, event),
         in_list = ui_list_click(&view->list, view->list_area, event),
         in_dry_run =
             view->dry_run.query.is_wanted && ui_notices_click(&view->dry_run.lines, event);
    view->pane = in_form      ? UI_RECIPE_PANE
                 : in_list    ? UI_GRID_PANE
                 : in_dry_run ? UI_REVIEW_PANE
                              : view->pane;
    return in_form || in_list || in_dry_run;
}

static void draw(ui_app *app, ui_area area)
{
    ui_tensors_draw(&app->tensors, &app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_tensors_view *view = &app->tensors;
    const fl_recipe *recipe = ui_recipe(&app->session);
    const ui_dry_run_result *all =
        view->dry_run.query.is_wanted ? ui_answer(&view->dry_run.query) : NULL;
    uint64_t longest = all ? all->dry_run.longest_example : 0;
    if (longest > fl_recipe_count(recipe, FL_OPT(batch, pack), longest) &&
        !ui_option(app, FL_OPT(batch, too_long)))
        fl_buf_printf(out, "! a row of %s tokens fits no sequence; set `if too long`",
                      fl_grouped(longest).text);
    else if (!view->is_table)
        ui_option_form_describe(&view->form, out);
}

static const char *hints(const ui_app *app)
{
    return app->tensors.is_table
               ? "Enter role  t target  x leave out  n/N row  m as text  w export  ? help"
               : NULL;
}

static const char *idle_actions(const ui_app *app)
{
    const ui_dry_run_result *all = ui_latest(&app->tensors.dry_run.query);
    return all && all->dry_run.labelled > 0 ? "kind" : "train-on";
}

static const ui_action actions[] = {
    {"n }", "next-batch", "Show the next batch, or a table's next row", next_batch, "batch"},
    {"N {", "previous-batch", "Show the one before", .run = previous_batch},
    {"v", "tensor", "Show the next tensor", next_tensor, "tensor"},
    {"Tab", "pane", "Go to the next pane", next_pane, "pane"},
    {"Enter Space", "edit", "Type the line's value or show its rows; switch a column's role", enter,
     "type"},
    UI_TRAIN_ON_ACTION,
    {"t", "target", "Make the column the target, or no longer", .run = switch_target},
    {"x", "drop-column", "Leave the column out", .run = drop_column},
    {"m", "kind", "Treat the rows as text, or as a table", switch_kind, "as table"},
};

const ui_screen ui_tensors_screen = {
    "Tensors",      UI_ACTIONS(actions),         draw, update, move, handle, .status = status,
    .hints = hints, .idle_actions = idle_actions};
