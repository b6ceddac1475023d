/* Screen 4. */
#include <stdlib.h>

#include "ui/controllers/app.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/dry_run.h"
#include "ui/controllers/screens/loss.h"
#include "ui/controllers/screens/tokenizers.h"
#include "ui/state/previews.h"
#include "ui/state/scans.h"

static fl_recipe *subject(const ui_app *app)
{
    return ui_tokenizing_recipe(&app->session, !app->tokens.shows_field, FL_TOKENIZE);
}

static fl_recipe *rival_subject(const ui_app *app)
{
    fl_recipe *recipe = subject(app);
    fl_recipe_unset(&recipe, FL_OPT(tokenize, tokenizer_sha256));
    ui_recipe_put(&recipe, FL_OPT(tokenize, tokenizer), app->tokens.rival);
    return recipe;
}

static void update(ui_app *app)
{
    ui_tokens_view *view = &app->tokens;
    ui_session *session = &app->session;
    if (view->row != session->row)
        view->window = view->list.cursor = 0;
    view->row = session->row;
    if (!ui_want_tokenizer(session) || !ui_latest(&session->page))
        return;
    const ui_tokens_result *result =
        ui_want_for_row(session, &view->tokens, &ui_tokens_query,
                        (ui_question){subject(app), .numbers = {[1] = view->window}});
    if (result) {
        view->window = result->map.window;
        ui_list_fit(&view->list, result->map.tokens.count, view->list.height);
    }
    UI_WANT(app, &view->dry_run.query, &ui_dry_run_query, subject(app));
    if (view->rival && (ui_want_for_row(session, &view->rival_tokens, &ui_tokens_query,
                                        (ui_question){.recipe = rival_subject(app)}) ||
                        ui_latest(&view->rival_tokens)))
        UI_WANT(app, &view->rival_dry_run, &ui_dry_run_query, rival_subject(app));
}

static void move(ui_app *app, ui_move where)
{
    ui_tokens_view *view = &app->tokens;
    if (view->in_dry_run)
        ui_list_move(&view->dry_run.lines.list, where);
    else if (where == UI_UP || where == UI_DOWN)
        ui_move_row(&app->session, where == UI_UP ? -1 : 1);
    else
        ui_list_move(&view->list, where == UI_LEFT ? UI_UP : where == UI_RIGHT ? UI_DOWN : where);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_tokens_view *view = &app->tokens;
    bool is_wheel = event->kind == UI_WHEEL_UP || event->kind == UI_WHEEL_DOWN;
    if (is_wheel && !view->in_dry_run)
        ui_list_move(&view->list, event->kind == UI_WHEEL_UP ? UI_HALF_UP : UI_HALF_DOWN);
    return !view->in_dry_run && (is_wheel || ui_list_click(&view->list, view->table_area, event));
}

static void next_token(ui_app *app)
{
    move(app, UI_RIGHT);
}

static void next_pane(ui_app *app)
{
    app->tokens.in_dry_run = !app->tokens.in_dry_run;
}

static void show_rows(ui_app *app)
{
    app->tokens.in_dry_run = !app->tokens.in_dry_run || !ui_dry_run_show(app, &app->tokens.dry_run);
}

static void next_window(ui_app *app)
{
    app->tokens.window++;
}

static void previous_window(ui_app *app)
{
    app->tokens.window -= app->tokens.window > 0;
}

static void next_unit(ui_app *app)
{
    app->tokens.unit = (app->tokens.unit + 1) % FL_UNITS;
}

static void choose_field(ui_app *app)
{
    app->tokens.shows_field = true;
    if (fl_template_mode_of(ui_recipe(&app->session)) == FL_NO_TEMPLATE)
        ui_edit_option(app, FL_OPT(common, field));
}

static void switch_subject(ui_app *app)
{
    app->tokens.shows_field = !app->tokens.shows_field;
}

static void choose_option(ui_app *app)
{
    ui_choose_option(app, "Tokenizer options", "fields tokenizer");
}

static bool take_rival(ui_app *app, const char *place, fl_error *err)
{
    (void)err;
    app->tokens.rival = fl_strdup(place);
    return true;
}

static void compare(ui_app *app)
{
    if (!app->tokens.rival)
        ui_choose_tokenizer(app, "Compare with, or type a model's name or a path", take_rival);
    free(app->tokens.rival);
    app->tokens.rival = NULL;
    ui_query_drop(&app->tokens.rival_tokens);
}

static void next_problem(ui_app *app)
{
    ui_dry_run_step(app, &app->tokens.dry_run, true);
}

static void previous_problem(ui_app *app)
{
    ui_dry_run_step(app, &app->tokens.dry_run, false);
}

static void copy_ids(ui_app *app)
{
    const ui_tokens_result *result = ui_answer(&app->tokens.tokens);
    fl_buf text = {0};
    fl_buf_char(&text, '[');
    for (size_t i = 0; result && i < result->map.kept; i++)
        fl_buf_printf(&text, i ? ", %" PRIu32 : "%" PRIu32, result->map.tokens.items[i].token.id);
    fl_buf_char(&text, ']');
    ui_copy(app, fl_buf_view(&text), "the ids");
    fl_buf_free(&text);
}

static bool back(ui_app *app)
{
    bool was_in = app->tokens.in_dry_run;
    app->tokens.in_dry_run = false;
    return was_in;
}

static void draw(ui_app *app, ui_area area)
{
    ui_tokens_draw(&app->tokens, &app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_tokens_result *result = ui_answer(&app->tokens.tokens);
    if (app->session.shown_rows) {
        fl_buf_printf(out, "showing: %s", app->session.shown_rows->title);
    } else if (result && app->tokens.list.cursor < result->map.tokens.count) {
        const fl_mapped_token *token = &result->map.tokens.items[app->tokens.list.cursor];
        fl_buf_printf(
            out, "token %zu: code points %" PRIu32 "-%" PRIu32 ", bytes %" PRIu32 "-%" PRIu32,
            app->tokens.list.cursor, token->starts[FL_IN_CODE_POINTS],
            token->ends[FL_IN_CODE_POINTS], token->starts[FL_IN_BYTES], token->ends[FL_IN_BYTES]);
    }
}

static const char *idle_actions(const ui_app *app)
{
    const ui_tokens_result *result = ui_latest(&app->tokens.tokens);
    return result && result->map.has_loss ? "field" : "train-on";
}

static const ui_action actions[] = {
    {"l Right", "next-token", "Go to the next token; h goes back, and j and k change the row",
     next_token, "token"},
    {"T", "tokenizer", "Choose the tokenizer", ui_pick_tokenizer, "tokenizer"},
    {"L", "limit", "Set the limit on tokens", ui_set_limit, "limit"},
    UI_TRAIN_ON_ACTION,
    {"e", "problem", "Go to the next row that is cut, fails or has a misplaced span", next_problem,
     "problem"},
    {"E", "previous-problem", "Go to the one before", .run = previous_problem},
    {"a", "options", "Set other options: --pair, --stride, --tags, --spans, --segmenter",
     choose_option, "options"},
    {"o", "offsets", "Count offsets in code points, bytes or UTF-16 units", next_unit, "unit"},
    {"f", "field", "Choose the field", choose_field, "field"},
    {"p", "prompt", "Show the template's prompt, or the field", .run = switch_subject},
    {"}", "next-window", "Show the next window of a stride", .run = next_window},
    {"{", "previous-window", "Show the one before", .run = previous_window},
    {"c", "compare", "Compare with another tokenizer, or stop", compare, "compare"},
    {"Tab", "pane", "Show the check of all rows in full", next_pane, "all rows"},
    {"Enter", "show-rows", "Show the rows of a line there", .run = show_rows},
    {"y", "copy", "Copy the ids", .run = copy_ids},
};

const ui_screen ui_tokens_screen = {
    "Tokens",         UI_ACTIONS(actions),         draw, update, move, handle, back,
    .status = status, .idle_actions = idle_actions};
