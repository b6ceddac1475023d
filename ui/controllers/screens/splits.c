/* Screen 5. */
#include <stdlib.h>

#include "base/number.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"
#include "ui/controllers/options.h"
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

static void update(ui_app *app)
{
    ui_splits_state *state = state_of(app);
    ui_splits_view *view = view_of(app);
    ui_session *session = app->session;
    const ui_dry_run_result *lengths = NULL;
    view->form.lines = lines;
    view->form.count = FL_COUNT(lines);
    if (FL_HAS_STAGE(ui_recipe(session), tokenize) && ui_latest(&session->page) &&
        ui_want_tokenizer(session))
        lengths =
            UI_WANT(session, &state->lengths, dry_run,
                    ui_recipe_through(session, UI_TEMPLATE | UI_TOKENIZER), .keeps_lengths = true);
    UI_WANT(session, &state->balance, balance, ui_recipe_to(session, FL_SPLIT),
            lengths && !lengths->base.is_partial ? lengths : NULL);
    const ui_balance_result *result = ui_latest(&state->balance);
    /* The first two lines are all the rows and train. */
    if (result && result->balance.lines.count > 2 && leak_field(app))
        UI_WANT(session, &state->leaks, check, ui_recipe_to(session, FL_SPLIT), leak_field(app),
                .finds_leaks = true);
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

static void enter(ui_app *app)
{
    ui_splits_state *state = state_of(app);
    ui_splits_view *view = view_of(app);
    const ui_check_result *check = state->leaks.is_wanted ? ui_answer(&state->leaks) : NULL;
    size_t cursor = view->findings.list.cursor;
    if (view->pane == UI_FORM_PANE) {
        ui_edit_option(app, fl_option_of(lines[view->form.list.cursor].option));
    } else if (view->pane == UI_LEAKS_PANE && check && cursor < check->findings.findings.count) {
        if (!check->examples[cursor].is_browsed) {
            ui_say(app, UI_PLAIN,
                   "these rows are in another split of the source; n steps through them here");
            return;
        }
        ui_show_rows(app->session, fl_selection_copy(&check->findings.findings.items[cursor].rows),
                     "held-out rows that leak");
        app->screen = &ui_rows_screen;
    }
}

static void clear(ui_app *app)
{
    ui_put_option(app, fl_option_of(lines[view_of(app)->form.list.cursor].option), NULL);
}

static void next_pane(ui_app *app)
{
    view_of(app)->pane = (view_of(app)->pane + 1) % UI_SPLITS_PANES;
}

static void next_pair(ui_app *app)
{
    view_of(app)->pair++;
}

static void move(ui_app *app, ui_move where)
{
    ui_splits_view *view = view_of(app);
    if (view->pane == UI_FORM_PANE)
        ui_option_form_move(app, &view->form, where);
    else
        ui_list_move(view->pane == UI_LEAKS_PANE ? &view->findings.list : &view->lines, where);
}

static void next_value(ui_app *app)
{
    move(app, UI_RIGHT);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_splits_view *view = view_of(app);
    bool in_form = ui_list_click(&view->form.list, view->form.area, event),
         in_leaks = ui_notices_click(&view->findings, event);
    view->pane = in_form ? UI_FORM_PANE : in_leaks ? UI_LEAKS_PANE : view->pane;
    return in_form || in_leaks;
}

static bool back(ui_app *app)
{
    bool was_in = view_of(app)->pane != UI_FORM_PANE;
    view_of(app)->pane = UI_FORM_PANE;
    return was_in;
}

static void draw(ui_app *app, ui_area area)
{
    ui_splits_draw(view_of(app), state_of(app), app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_balance_result *result = ui_answer(&state_of(app)->balance);

    if (result && result->report.has_growth)
        fl_buf_printf(out, "%s new rows assigned, %s removed, %s moved",
                      fl_grouped(result->report.growth.added).text,
                      fl_grouped(result->report.growth.removed).text,
                      fl_grouped(result->report.growth.moved).text);
    else
        ui_option_form_describe(&view_of(app)->form, out);
}

static void free_screen(void *own)
{
    screen *self = own;
    free(self->state.field);
}

static const ui_action actions[] = {
    {"l Right Space", "next-value", "Choose the line's next value; h goes back", next_value,
     "change"},
    {"Enter", "edit", "Type the line's value; on a leak, show its rows", enter, "type"},
    {"d Delete Backspace", "clear", "Clear the line", clear, "clear"},
    {"Tab", "pane", "Go to the next pane", next_pane, "pane"},
    {"f", "field", "Choose the field whose texts are compared", choose_field, "field"},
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
                                    .size = sizeof(screen),
                                    .free = free_screen};
