/* Screen 4. */
#include <stdlib.h>

#include "ui/controllers/asking.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/dry_run.h"
#include "ui/controllers/screens/loss.h"
#include "ui/controllers/screens/template.h"
#include "ui/controllers/screens/template_files.h"
#include "ui/controllers/screens/tokenizers.h"
#include "ui/state/defaults.h"
#include "ui/views/tokens.h"

typedef struct {
    ui_tokens_state state;
    ui_tokens_view view;
} screen;

static ui_tokens_state *state_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_tokens_screen))->state;
}

static ui_tokens_view *view_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_tokens_screen))->view;
}

static fl_recipe *subject(const ui_app *app)
{
    return ui_recipe_through(app->session,
                             UI_TOKENIZER | (state_of(app)->shows_field ? 0 : UI_TEMPLATE));
}

static fl_recipe *rival_subject(const ui_app *app)
{
    fl_recipe *recipe = subject(app);
    if (state_of(app)->rival_template)
        ui_rival_apply(ui_rival_template(app), ui_recipe(app->session), &recipe);
    if (state_of(app)->rival) {
        fl_recipe_unset(&recipe, FL_OPT(tokenize, tokenizer_sha256));
        ui_recipe_put(&recipe, FL_OPT(tokenize, tokenizer), state_of(app)->rival);
    }
    return recipe;
}

static void update(ui_app *app)
{
    ui_tokens_state *state = state_of(app);
    ui_tokens_view *view = view_of(app);
    ui_session *session = app->session;
    if (view->row != session->row)
        state->window = view->list.cursor = 0;
    view->row = session->row;
    state->rival_template = state->shows_field ? NULL : ui_rival_template(app)->name;
    if (!state->rival && !state->rival_template)
        ui_query_drop(&state->rival_tokens);
    if (!ui_want_tokenizer(session) || !ui_latest(&session->page))
        return;
    unsigned form = (ui_has_tints() ? 0 : UI_WITH_BARS) | (state->is_spelt ? UI_SPELT : 0);
    const ui_tokens_result *result =
        UI_WANT_FOR_ROW(session, &state->tokens, tokens, subject(app), .window = state->window,
                        .makes_text = true, .form = form);
    if (result) {
        state->window = result->map.window;
        ui_list_fit(&view->list, result->map.tokens.count, view->list.height);
    }
    UI_WANT(session, &state->dry_run, dry_run, subject(app), .keeps_lengths = false);
    if ((state->rival || state->rival_template) &&
        (UI_WANT_FOR_ROW(session, &state->rival_tokens, tokens, rival_subject(app),
                         .window = state->window, .makes_text = true, .form = form) ||
         ui_latest(&state->rival_tokens)))
        UI_WANT(session, &state->rival_dry_run, dry_run, rival_subject(app),
                .keeps_lengths = false);
}

static void move(ui_app *app, ui_move where)
{
    ui_tokens_view *view = view_of(app);
    if (view->in_dry_run)
        ui_list_move(&view->check_lines.list, where);
    else if (where == UI_UP || where == UI_DOWN)
        ui_move_row(app->session, where == UI_UP ? -1 : 1);
    else
        ui_list_move(&view->list, where == UI_LEFT ? UI_UP : where == UI_RIGHT ? UI_DOWN : where);
}

static void move_line(ui_app *app, bool downwards)
{
    ui_tokens_view *view = view_of(app);
    const ui_tokens_result *result = ui_latest(&state_of(app)->tokens);
    if (result)
        view->list.cursor =
            ui_token_on_next_line(&view->text, &result->text, view->list.cursor, downwards);
}

static void next_line(ui_app *app)
{
    move_line(app, true);
}

static void previous_line(ui_app *app)
{
    move_line(app, false);
}

static void move_to_landmark(ui_app *app, bool forwards)
{
    const ui_tokens_result *result = ui_latest(&state_of(app)->tokens);
    size_t found =
        result ? fl_next_landmark(&result->map, view_of(app)->list.cursor, forwards) : FL_NONE;
    if (found == FL_NONE)
        ui_say(app, UI_PLAIN, "no loss, cut, span or unknown token starts or ends %s this one",
               forwards ? "after" : "before");
    else
        view_of(app)->list.cursor = found;
}

static void next_landmark(ui_app *app)
{
    move_to_landmark(app, true);
}

static void previous_landmark(ui_app *app)
{
    move_to_landmark(app, false);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_tokens_view *view = view_of(app);
    const ui_tokens_result *result = ui_latest(&state_of(app)->tokens);
    bool is_wheel = event->kind == UI_WHEEL_UP || event->kind == UI_WHEEL_DOWN;
    if (view->in_dry_run || !(is_wheel || event->kind == UI_CLICK))
        return false;
    size_t under =
        result ? ui_token_under(&view->text, &result->text, event->x, event->y) : FL_NONE;
    if (is_wheel && ui_area_holds(view->text.area, event->x, event->y))
        move_line(app, event->kind == UI_WHEEL_DOWN);
    else if (is_wheel)
        ui_list_move(&view->list, event->kind == UI_WHEEL_UP ? UI_HALF_UP : UI_HALF_DOWN);
    else if (under != FL_NONE)
        view->list.cursor = under;
    return is_wheel || under != FL_NONE || ui_list_click(&view->list, view->table_area, event);
}

static void zoom(ui_app *app)
{
    view_of(app)->is_zoomed = !view_of(app)->is_zoomed;
}

static void switch_spelling(ui_app *app)
{
    state_of(app)->is_spelt = !state_of(app)->is_spelt;
}

static void next_token(ui_app *app)
{
    move(app, UI_RIGHT);
}

static void next_pane(ui_app *app)
{
    view_of(app)->in_dry_run = !view_of(app)->in_dry_run;
}

static void show_rows(ui_app *app)
{
    view_of(app)->in_dry_run =
        !view_of(app)->in_dry_run ||
        !ui_dry_run_show(app, &view_of(app)->check_lines, &state_of(app)->dry_run);
}

static void next_window(ui_app *app)
{
    state_of(app)->window++;
}

static void previous_window(ui_app *app)
{
    state_of(app)->window -= state_of(app)->window > 0;
}

static void next_unit(ui_app *app)
{
    view_of(app)->unit = (view_of(app)->unit + 1) % FL_UNITS;
}

static void choose_field(ui_app *app)
{
    state_of(app)->shows_field = true;
    if (fl_template_mode_of(ui_recipe(app->session)) == FL_NO_TEMPLATE)
        ui_edit_option(app, FL_OPT(common, field));
}

static void switch_subject(ui_app *app)
{
    state_of(app)->shows_field = !state_of(app)->shows_field;
}

static void choose_option(ui_app *app)
{
    ui_menu(app, "Tokenizer options", false, NULL);
    ui_offer_options(app, &fl_common_stage.options);
    ui_offer_options(app, &fl_tokenize_stage.options);
}

static bool take_rival(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    state_of(app)->rival = fl_strdup(choice.text);
    return true;
}

static void compare(ui_app *app)
{
    if (!state_of(app)->rival)
        ui_choose_tokenizer(app, "Compare with, or type a model's name or a path", take_rival);
    free(state_of(app)->rival);
    state_of(app)->rival = NULL;
    ui_query_drop(&state_of(app)->rival_tokens);
}

static void next_problem(ui_app *app)
{
    ui_dry_run_step(app, &state_of(app)->dry_run, true);
}

static void previous_problem(ui_app *app)
{
    ui_dry_run_step(app, &state_of(app)->dry_run, false);
}

static void copy_ids(ui_app *app)
{
    const ui_tokens_result *result = ui_answer(&state_of(app)->tokens);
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
    ui_tokens_view *view = view_of(app);
    bool was_in = view->in_dry_run || view->is_zoomed;
    view->is_zoomed &= view->in_dry_run;
    view->in_dry_run = false;
    return was_in;
}

static void draw(ui_app *app, ui_area area)
{
    ui_tokens_draw(view_of(app), state_of(app), app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_tokens_result *result = ui_answer(&state_of(app)->tokens);
    if (app->session->shown_rows) {
        fl_buf_printf(out, "showing: %s", app->session->shown_rows->title);
    } else if (result && view_of(app)->list.cursor < result->map.tokens.count) {
        const fl_mapped_token *token = &result->map.tokens.items[view_of(app)->list.cursor];
        fl_buf_printf(
            out, "token %zu: code points %" PRIu32 "-%" PRIu32 ", bytes %" PRIu32 "-%" PRIu32,
            view_of(app)->list.cursor, token->starts[FL_IN_CODE_POINTS],
            token->ends[FL_IN_CODE_POINTS], token->starts[FL_IN_BYTES], token->ends[FL_IN_BYTES]);
    }
}

static const char *idle_actions(const ui_app *app)
{
    const ui_tokens_result *result = ui_latest(&state_of(app)->tokens);
    fl_template_mode mode = fl_template_mode_of(ui_recipe(app->session));
    bool has_loss = result && result->map.has_loss;
    if (mode == FL_CHAT)
        return has_loss ? "field" : "train-on";
    return has_loss                 ? "field chat-variables"
           : mode == FL_NO_TEMPLATE ? "train-on versus chat-variables"
                                    : "train-on chat-variables";
}

static void free_screen(void *own)
{
    screen *self = own;
    free(self->state.rival);
}

static const ui_action actions[] = {
    {"l Right", "next-token", "Go to the next token; h goes back, and j and k change the row",
     next_token, "token"},
    {"J", "next-line", "Go down a line of the text", next_line, "line"},
    {"K", "previous-line", "Go up a line", .run = previous_line},
    {"n", "landmark",
     "Go to where the loss, the cut or a span starts or ends, or to an unknown token",
     .run = next_landmark},
    {"N", "last-landmark", "Go to the one before", .run = previous_landmark},
    {"Z", "zoom", "Give the text the whole screen, or no longer", .run = zoom},
    {"b", "spelling", "Show the tokens as the vocabulary spells them, or as the row does",
     .run = switch_spelling},
    {"T", "tokenizer", "Choose the tokenizer", ui_pick_tokenizer, "tokenizer"},
    {"L", "limit", "Set the limit on tokens", ui_set_limit, "limit"},
    UI_TRAIN_ON_ACTION,
    UI_CHAT_SETTINGS_ACTION,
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
    UI_COMPARE_TEMPLATES_ACTION,
    {"Tab", "pane", "Show the check of all rows in full", next_pane, "all rows"},
    {"Enter", "show-rows", "Show the rows of a line there", .run = show_rows},
    {"y", "copy", "Copy the ids", .run = copy_ids},
};

const ui_screen ui_tokens_screen = {"Tokens",
                                    UI_ACTIONS(actions),
                                    draw,
                                    update,
                                    move,
                                    handle,
                                    back,
                                    .status = status,
                                    .idle_actions = idle_actions,
                                    .size = sizeof(screen),
                                    .free = free_screen};
