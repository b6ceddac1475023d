#include "ui/controllers/screens/splits.h"

#include <stdlib.h>

#include "base/number.h"
#include "stage/chat_texts.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"
#include "ui/controllers/dialogs/benchmarks.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/mixture.h"
#include "ui/state/defaults.h"
#include "ui/views/splits.h"

typedef struct {
    ui_splits_state state;
    ui_splits_view view;
} screen;

static ui_splits_state *state_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_splits_screen))->state;
}

static ui_splits_view *view_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_splits_screen))->view;
}

#define SIZES "5% 10% 15% 20% 25% 30% 40% 50%"

static const ui_option_line lines[] = {
    {FL_OPT_ID(split, test_size), "test", "none", SIZES},
    {FL_OPT_ID(split, validation_size), "validation", "none", SIZES},
    {FL_OPT_ID(split, folds), "folds", "none", "2 3 4 5 6 7 8 9 10"},
    {FL_OPT_ID(split, stratify), "stratify", "none", NULL},
    {FL_OPT_ID(split, group), "group", "none", NULL},
    {FL_OPT_ID(seed, seed), "seed", "0", "1 2 3 4 5 6 7 8 9 42"},
    {FL_OPT_ID(split, time), "by time", "no", NULL},
    {FL_OPT_ID(split, no_shuffle), "unshuffled", NULL, NULL},
    {FL_OPT_ID(split, drop_leaks), "drop leaks", "no", NULL},
    {FL_OPT_ID(split, group_duplicates), "join repeats", "no", NULL},
    {FL_OPT_ID(split, similarity), "similarity", "0.8", "0.6 0.7 0.9 1"},
    {FL_OPT_ID(split, key), "row key", "none", NULL},
    {FL_OPT_ID(split, keep), "keep as in", "none", ""},
    {FL_OPT_ID(split, like), "like", "our own", NULL},
    {FL_OPT_ID(split, train_size), "train", "the rest", "50% 60% 70% 80% 90%"},
    {FL_OPT_ID(split, size), "other splits", "none", ""},
    {FL_OPT_ID(split, train_rows), "train rows", "none", ""},
    {FL_OPT_ID(split, quantiles), "quantiles", "none", "2 4 5 10"},
    {FL_OPT_ID(split, pool_rare), "pool rare", "no", "2 5 10 20"},
    {FL_OPT_ID(split, date_order), "date order", "as found", NULL},
};

/* The field whose text is compared, or NULL. */
static const char *leak_field(const ui_app *app)
{
    const char *const choices[] = {state_of(app)->field, ui_option(app, FL_OPT(split, drop_leaks)),
                                   ui_option(app, FL_OPT(split, group_duplicates)),
                                   app->session->text_field};
    size_t i = 0;
    while (!choices[i] && i + 1 < FL_COUNT(choices))
        i++;
    return choices[i];
}

static void show_rows(ui_app *app, fl_selection rows, const char *title)
{
    ui_show_rows(app->session, rows, title);
    app->screen = &ui_rows_screen;
}

static void await_part(ui_app *app)
{
    ui_splits_state *state = state_of(app);
    const ui_shown_rows *found =
        UI_WANT(app->session, &state->part, part, ui_recipe_to(app->session, FL_SPLIT),
                state->awaited, state->awaited_fold);
    if (found)
        show_rows(app, fl_selection_copy(&found->rows), found->title);
    else if (ui_failure(&state->part))
        ui_say(app, UI_BAD, "%s", ui_failure(&state->part)->message);
    else
        return;
    ui_query_drop(&state->part);
    free(state->awaited);
    state->awaited = NULL;
}

static bool mixes(const ui_app *app)
{
    return FL_HAS_STAGE(ui_recipe(app->session), mix);
}

static void update_mixture(ui_app *app)
{
    ui_splits_state *state = state_of(app);
    ui_splits_view *view = view_of(app);
    ui_session *session = app->session;
    if (!mixes(app)) {
        view->pane = view->pane == UI_MIXTURE_PANE ? UI_FORM_PANE : view->pane;
        return;
    }
    ui_list_fit(&view->mixture.sources, FL_CONFIG(ui_recipe(session), mix).mix.count,
                view->mixture.sources.height);
    if (UI_WANT(session, &state->mixture, mixture, ui_recipe_to(session, FL_STEPS),
                FL_AFTER_STEPS) &&
        ui_latest(&session->page) && ui_want_tokenizer(session))
        UI_WANT(session, &state->mixed_tokens, mixture,
                ui_recipe_through(session, UI_TEMPLATE | UI_TOKENIZER), FL_WITH_TOKENS);
}

static void update(ui_app *app)
{
    ui_splits_state *state = state_of(app);
    ui_splits_view *view = view_of(app);
    ui_session *session = app->session;
    const ui_dry_run_result *lengths = NULL;
    view->form.lines = lines;
    view->form.count = FL_COUNT(lines);
    update_mixture(app);
    if (FL_HAS_STAGE(ui_recipe(session), tokenize) && ui_latest(&session->page) &&
        ui_want_tokenizer(session))
        lengths =
            UI_WANT(session, &state->lengths, dry_run,
                    ui_recipe_through(session, UI_TEMPLATE | UI_TOKENIZER), .keeps_lengths = true);
    UI_WANT(session, &state->balance, balance, ui_recipe_to(session, FL_SPLIT),
            lengths && !lengths->base.is_partial ? lengths : NULL, ui_step_failure(session));
    const ui_balance_result *result = ui_latest(&state->balance);
    /* The first two lines are all the rows and train. */
    if (result && result->balance.lines.count > 2 && leak_field(app))
        UI_WANT(session, &state->leaks, check, ui_recipe_to(session, FL_SPLIT), leak_field(app),
                .finds_leaks = true);
    if (view->pane > UI_LEAKS_PANE && !ui_found_leaks(state))
        view->pane = UI_LEAKS_PANE;
    if (state->awaited)
        await_part(app);
}

static bool take_field(ui_app *app, ui_choice choice, fl_error *err)
{
    const char *fields = choice.text;
    (void)err;
    free(state_of(app)->field);
    state_of(app)->field = *fields ? fl_strdup(fields) : NULL;
    return true;
}

static void choose_field(ui_app *app)
{
    ui_ask(app, "Compare the texts of", NULL, NULL, ui_complete_field, take_field);
}

static void open_benchmarks(ui_app *app)
{
    /* A guess is one field, where the step itself would take all of a chat. */
    const ui_page *page = ui_latest(&app->session->page);
    const char *field = leak_field(app);
    fl_arena arena = {0};
    bool is_left_to_step = field == app->session->text_field && page && page->schema &&
                           fl_chat_text_fields(page->schema, &arena);
    fl_arena_free(&arena);
    ui_open_benchmarks(app, is_left_to_step ? NULL : field);
}

static void mend(ui_app *app, const fl_option *option)
{
    if (leak_field(app))
        ui_put_option(app, option, leak_field(app));
    else
        ui_edit_option(app, option);
}

static void drop_leaks(ui_app *app)
{
    mend(app, FL_OPT(split, drop_leaks));
}

static void join_duplicates(ui_app *app)
{
    mend(app, FL_OPT(split, group_duplicates));
}

/* Chooses it as S does, until Esc. */
static void browse_own_split(ui_app *app, const char *name)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    ui_recipe_put(&recipe, FL_OPT(source, split), name);
    free(state_of(app)->own_split);
    state_of(app)->own_split = fl_strdup(name);
    ui_say(app, UI_PLAIN, "the recipe reads %s alone; Esc goes back", name);
    ui_apply(app, recipe);
    ui_session_update(app->session);
    app->screen = &ui_rows_screen;
}

bool ui_leave_own_split(ui_app *app)
{
    const char *name = state_of(app)->own_split;
    const fl_recipe *saved = app->session->history.saved;
    if (!name || !fl_str_is(fl_cstr(name), ui_option(app, FL_OPT(source, split))) ||
        (saved && fl_str_is(fl_cstr(name), fl_recipe_get(saved, FL_OPT(source, split)))))
        return false;
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_recipe_unset(&recipe, FL_OPT(source, split));
    ui_apply(app, recipe);
    free(state_of(app)->own_split);
    state_of(app)->own_split = NULL;
    return true;
}

static void browse_line(ui_app *app)
{
    ui_splits_state *state = state_of(app);
    const ui_balance_result *result = ui_latest(&state->balance);
    size_t cursor = view_of(app)->balance.lines.cursor;
    if (!result || cursor >= result->balance.lines.count)
        return;
    const fl_balance_line *line = &result->balance.lines.items[cursor];
    free(state->awaited);
    state->awaited = NULL;
    if (line->is_own) {
        browse_own_split(app, line->name);
    } else if (cursor == 0 || !result->is_divided) {
        ui_set_shown_rows(app->session, NULL);
        app->screen = &ui_rows_screen;
    } else {
        state->awaited = fl_strdup(line->name);
        state->awaited_fold = line->fold;
    }
}

static void browse_finding(ui_app *app, const ui_check_result *check, size_t index,
                           fl_selection rows, const char *title)
{
    if (!check->examples[index].is_browsed)
        browse_own_split(app, check->findings.findings.items[index].split);
    show_rows(app, rows, title);
}

static void browse_pairs(ui_app *app, const ui_check_result *check, const fl_leak_cell *cell)
{
    const fl_finding *found = &check->findings.findings.items[cell->first];
    char *title = fl_format(found->stream == found->other ? "%s rows, each below its match in %s"
                                                          : "%s rows that are also in %s",
                            found->split, found->against);
    browse_finding(app, check, cell->first, fl_leak_cell_rows(&check->findings, cell), title);
    free(title);
}

static void enter(ui_app *app)
{
    ui_splits_view *view = view_of(app);
    const ui_check_result *check = ui_found_leaks(state_of(app));
    const fl_leak_cell *cell = check ? ui_leaks_cell(&view->leaks, check) : NULL;
    size_t cursor = view->leaks.findings.list.cursor;
    if (view->pane == UI_FORM_PANE) {
        ui_edit_option(app, fl_option_of(lines[view->form.list.cursor].option));
    } else if (view->pane == UI_MIXTURE_PANE) {
        ui_ask_weight(app, view->mixture.sources.cursor, ui_latest(&state_of(app)->mixture));
    } else if (view->pane == UI_BALANCE_PANE) {
        browse_line(app);
    } else if (!check) {
        return;
    } else if (view->pane == UI_LEAKS_PANE) {
        if (cursor < check->findings.findings.count)
            browse_finding(app, check, cursor,
                           fl_selection_copy(&check->findings.findings.items[cursor].rows),
                           "held-out rows that leak");
    } else if (cell->rows == 0) {
        ui_say(app, UI_PLAIN, "nothing leaks between these two");
    } else if (view->pane == UI_CELLS_PANE) {
        view->pane = UI_PAIRS_PANE;
        view->leaks.pairs = (ui_list){0};
    } else {
        browse_pairs(app, check, cell);
    }
}

static void go_to_mixture(ui_app *app)
{
    if (mixes(app) && view_of(app)->pane != UI_MIXTURE_PANE)
        view_of(app)->pane = UI_MIXTURE_PANE;
    else
        ui_add_mixed_source(app);
}

static void choose_mixing(ui_app *app)
{
    if (mixes(app))
        ui_offer_mixing(app);
    else
        ui_say(app, UI_PLAIN, "there is one source; m mixes in another");
}

static void clear(ui_app *app)
{
    if (view_of(app)->pane == UI_MIXTURE_PANE)
        ui_remove_mixed_source(app, view_of(app)->mixture.sources.cursor);
    else
        ui_put_option(app, fl_option_of(lines[view_of(app)->form.list.cursor].option), NULL);
}

/* The list of findings and the table keep to the same two splits. */
static void align_leaks(ui_app *app)
{
    ui_splits_view *view = view_of(app);
    const ui_check_result *check = ui_found_leaks(state_of(app));
    if (check && view->pane == UI_LEAKS_PANE)
        ui_leaks_follow_finding(&view->leaks, check);
    else if (check && view->pane == UI_CELLS_PANE && ui_leaks_cell(&view->leaks, check)->rows > 0)
        view->leaks.findings.list.cursor = ui_leaks_cell(&view->leaks, check)->first;
}

static void next_pane(ui_app *app)
{
    ui_splits_view *view = view_of(app);
    ui_splits_pane last = ui_found_leaks(state_of(app)) ? UI_CELLS_PANE : UI_LEAKS_PANE;
    align_leaks(app);
    view->pane = view->pane < last ? view->pane + 1 : UI_FORM_PANE;
    if (view->pane == UI_MIXTURE_PANE && !mixes(app))
        view->pane = UI_BALANCE_PANE;
}

static void next_pair(ui_app *app)
{
    view_of(app)->leaks.pair++;
    if (view_of(app)->pane == UI_PAIRS_PANE)
        ui_list_move(&view_of(app)->leaks.pairs, UI_DOWN);
}

static void move(ui_app *app, ui_move where)
{
    ui_splits_view *view = view_of(app);
    ui_list *const lists[] = {[UI_MIXTURE_PANE] = &view->mixture.sources,
                              [UI_BALANCE_PANE] = &view->balance.lines,
                              [UI_LEAKS_PANE] = &view->leaks.findings.list,
                              [UI_CELLS_PANE] = &view->leaks.lines,
                              [UI_PAIRS_PANE] = &view->leaks.pairs};
    if (view->pane == UI_FORM_PANE)
        ui_option_form_move(app, &view->form, where);
    else if (view->pane == UI_MIXTURE_PANE && (where == UI_LEFT || where == UI_RIGHT))
        ui_nudge_weight(app, view->mixture.sources.cursor, ui_latest(&state_of(app)->mixture),
                        where == UI_RIGHT);
    else if (view->pane == UI_CELLS_PANE && (where == UI_LEFT || where == UI_RIGHT))
        ui_list_move(&view->leaks.columns, where == UI_LEFT ? UI_UP : UI_DOWN);
    else
        ui_list_move(lists[view->pane], where);
    align_leaks(app);
}

static void next_value(ui_app *app)
{
    move(app, UI_RIGHT);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_splits_view *view = view_of(app);
    if (ui_list_click(&view->form.list, view->form.area, event))
        view->pane = UI_FORM_PANE;
    else if (ui_mixture_click(&view->mixture, event))
        view->pane = UI_MIXTURE_PANE;
    else if (ui_balance_click(&view->balance, event))
        view->pane = UI_BALANCE_PANE;
    else if (ui_notices_click(&view->leaks.findings, event))
        view->pane = UI_LEAKS_PANE;
    else if (ui_leaks_click(&view->leaks, event))
        view->pane = UI_CELLS_PANE;
    else
        return false;
    align_leaks(app);
    return true;
}

static bool back(ui_app *app)
{
    ui_splits_pane was = view_of(app)->pane;
    view_of(app)->pane = was == UI_PAIRS_PANE ? UI_CELLS_PANE : UI_FORM_PANE;
    return was != UI_FORM_PANE;
}

static void draw(ui_app *app, ui_area area)
{
    ui_splits_draw(view_of(app), state_of(app), app->session, area);
}

static void describe_tokens(const ui_app *app, fl_buf *out)
{
    const fl_error *failure = ui_failure(&state_of(app)->mixed_tokens);
    const ui_tokenizer *tokenizer = ui_answer(&app->session->tokenizer);
    if (failure)
        fl_buf_printf(out, "no tokens are counted: %s", failure->message);
    else if (tokenizer)
        fl_buf_printf(out, "tokens are counted by %s, as on screen 4", tokenizer->name);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_balance_result *result = ui_answer(&state_of(app)->balance);
    if (result && result->report.has_growth)
        fl_buf_printf(out, "%s new rows assigned, %s removed, %s moved",
                      fl_grouped(result->report.growth.added).text,
                      fl_grouped(result->report.growth.removed).text,
                      fl_grouped(result->report.growth.moved).text);
    else if (view_of(app)->pane == UI_FORM_PANE)
        ui_option_form_describe(&view_of(app)->form, out);
    else if (view_of(app)->pane == UI_MIXTURE_PANE)
        describe_tokens(app, out);
}

static const char *hints(const ui_app *app)
{
    static const char *const by_pane[] = {
        [UI_MIXTURE_PANE] = "h/l weight  Enter type  m add  d remove  o size, rates  ? help",
        [UI_BALANCE_PANE] = "Enter browse its rows  Tab pane  Esc back  w export  ? help",
        [UI_LEAKS_PANE] = "Enter show rows  n next pair  f field  Tab pane  w export  ? help",
        [UI_CELLS_PANE] = "Enter read the pairs  f field  Tab pane  Esc back  w export  ? help",
        [UI_PAIRS_PANE] = "Enter show as rows  x drop leaks  J keep together  Esc back  ? help"};
    return by_pane[view_of(app)->pane];
}

static void free_screen(void *own)
{
    screen *self = own;
    free(self->state.field);
    free(self->state.awaited);
    free(self->state.own_split);
}

static const ui_action actions[] = {
    {"l Right Space", "next-value", "Choose the line's next value; h goes back", next_value,
     "change"},
    {"Enter", "edit",
     "Type the line's value; browse a split, a fold or a leak; open a cell's pairs", enter, "type"},
    {"d Delete Backspace", "clear", "Clear the line; remove a source from the mixture", clear,
     "clear"},
    {"Tab", "pane", "Go to the next pane", next_pane, "pane"},
    {"m", "mix", "Go to the mixture; there, or without one, mix in another source", go_to_mixture,
     "mix"},
    {"o", "mixing", "Choose the mixture's size, budget, temperature, rates or cap",
     .run = choose_mixing},
    {"f", "field", "Choose the field whose texts are compared", choose_field, "field"},
    {"b", "benchmarks", "Find the rows that overlap a benchmark, and leave them out",
     open_benchmarks, "benchmarks"},
    {"n", "next-pair", "Show the next leaking pair", next_pair, "next pair"},
    {"x", "drop-leaks", "Leave out the train rows that match a held-out row", .run = drop_leaks},
    {"J", "join-duplicates", "Keep duplicates together, and split again", .run = join_duplicates},
};

const ui_screen ui_splits_screen = {"Splits",
                                    UI_ACTIONS(actions),
                                    draw,
                                    update,
                                    move,
                                    handle,
                                    back,
                                    .status = status,
                                    .hints = hints,
                                    .size = sizeof(screen),
                                    .free = free_screen};
