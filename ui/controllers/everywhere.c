/* The keys that every screen has. */
#include "base/number.h"
#include "export/python.h"
#include "ui/controllers/app.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/export.h"
#include "ui/controllers/dialogs/help.h"
#include "ui/controllers/dialogs/saving.h"
#include "ui/controllers/dialogs/sources.h"
#include "ui/controllers/editing/patch.h"
#include "ui/controllers/editing/review.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/fields.h"
#include "ui/controllers/screens/splits.h"
#include "ui/controllers/screens/template_files.h"
#include "ui/controllers/screens/tokenizers.h"

static void move(ui_app *app, ui_move where)
{
    if (ui_layer(app, 0)->move)
        ui_layer(app, 0)->move(app, where);
}

#define MOVE(name, where)         \
    static void name(ui_app *app) \
    {                             \
        move(app, where);         \
    }
MOVE(up, UI_UP)
MOVE(down, UI_DOWN)
MOVE(left, UI_LEFT)
MOVE(right, UI_RIGHT)
MOVE(half_up, UI_HALF_UP)
MOVE(half_down, UI_HALF_DOWN)
MOVE(page_up, UI_PAGE_UP)
MOVE(page_down, UI_PAGE_DOWN)
MOVE(first, UI_FIRST)
MOVE(last, UI_LAST)

static void next_row(ui_app *app)
{
    ui_move_row(app->session, 1);
}

static void previous_row(ui_app *app)
{
    ui_move_row(app->session, -1);
}

static const ui_action moves[] = {
    {"j Down", "down", "Move down", .run = down},
    {"k Up", "up", "Move up", .run = up},
    {"h Left", "left", "Move left, or choose the value before", .run = left},
    {"l Right", "right", "Move right, or choose the next value", .run = right},
    {"^D", "half-down", "Move down half a page", .run = half_down},
    {"^U", "half-up", "Move up half a page", .run = half_up},
    {"PgDn ^F", "page-down", "Move down a page", .run = page_down},
    {"PgUp", "page-up", "Move up a page", .run = page_up},
    {"g Home", "first", "Go to the start", .run = first},
    {"G End", "last", "Go to the end", .run = last},
    {"^N", "next-row", "Go to the next row, from any pane", .run = next_row},
    {"^P", "previous-row", "Go to the row before", .run = previous_row},
};

const ui_screen ui_moves = {"Moving", UI_ACTIONS(moves)};

#define SHOW(key, name, help)              \
    static void show_##name(ui_app *app)   \
    {                                      \
        app->screen = &ui_##name##_screen; \
        app->dialog = NULL;                \
    }
UI_EACH_SCREEN(SHOW)

static bool step_back(ui_app *app)
{
    const ui_screen *top = ui_layer(app, 0);
    if (top->back && top->back(app))
        return true;
    bool was_open = app->dialog || app->session->shown_rows;
    if (!app->dialog && app->session->shown_rows) {
        ui_set_shown_rows(app->session, NULL);
        ui_read_patch_anew(app->session);
    }
    app->dialog = NULL;
    return was_open || ui_widen_rows(app) || ui_leave_own_split(app);
}

static void back(ui_app *app)
{
    step_back(app);
}

static void back_or_quit(ui_app *app)
{
    if (!step_back(app))
        ui_quit(app);
}

static void undo(ui_app *app)
{
    ui_step_history(app, false);
}

static void redo(ui_app *app)
{
    ui_step_history(app, true);
}

static void show_steps(ui_app *app)
{
    app->dialog = &ui_steps_dialog;
}

static void copy_recipe(ui_app *app, void (*print)(const fl_recipe *, fl_buf *), const char *what)
{
    fl_buf text = {0};
    fl_recipe *recipe =
        ui_export_recipe(app) ? fl_recipe_ref(ui_export_recipe(app)) : ui_recipe_to_run(app);
    print(recipe, &text);
    fl_recipe_unref(recipe);
    ui_copy(app, fl_buf_view(&text), what);
    fl_buf_free(&text);
}

static void copy_command(ui_app *app)
{
    copy_recipe(app, fl_recipe_command, "the command");
}

static void copy_python(ui_app *app)
{
    copy_recipe(app, fl_recipe_python, "the Python");
}

/* An action's name, a row's number, or options as the command line has them. */
static bool run_typed(ui_app *app, ui_choice choice, fl_error *err)
{
    const char *text = choice.text;
    const ui_action *action = ui_action_named(app, text);
    uint64_t row;
    if (action) {
        action->run(app);
        return true;
    }
    if (fl_parse_uint(fl_cstr(text), &row)) {
        app->session->row = FL_MIN(row, INT64_MAX / 2);
        app->session->follows_end = false;
        return true;
    }
    if (text[0] != '-')
        return fl_fail(err, FL_BAD_USAGE,
                       "type an action's name, a row's number, or options such as --head 100");
    return ui_add_flags(app, text, err);
}

static void ask_action(ui_app *app)
{
    const ui_screen *layer;
    ui_menu(app, "An action, a row's number, or --options", true, run_typed);
    for (size_t i = 0; (layer = ui_layer(app, i)); i++)
        for (const ui_action *action = layer->actions;
             action < layer->actions + layer->action_count; action++)
            ui_menu_add(app, action->name, action->help, NULL);
}

static void suspend(ui_app *app)
{
    app->suspends = true;
}

static void repaint(ui_app *app)
{
    app->repaints = true;
    if (ui_layer(app, 0)->keeps_rows)
        ui_read_patch_anew(app->session);
}

static void read_all(ui_app *app)
{
    ui_fetching *fetching = &app->session->fetching;
    if (!app->session->pool.sample && !fetching->reads_all)
        ui_say(app, UI_PLAIN, "the figures already cover every row");
    else if ((fetching->reads_all = !fetching->reads_all))
        ui_say(app, UI_PLAIN, "reading all rows; the same key stops");
}

#define SHOWING(key, name, help) {key, #name, help, .run = show_##name},

static const ui_action actions[] = {
    /* clang-format off */
    UI_EACH_SCREEN(SHOWING)
    /* clang-format on */
    {"w", "export", "Export", ui_export_open, "export"},
    {"s", "steps", "List and edit the steps", .run = show_steps},
    {"P", "patch", "List the patch's edits, and remove some", .run = ui_open_patch},
    {"V", "review", "Review the rows shown, or a sample, one key a row", .run = ui_offer_review},
    {"S", "split", "Choose the source's split, subset or sheet", .run = ui_pick_split},
    {"T", "tokenizer", "Choose the tokenizer", .run = ui_pick_tokenizer},
    {"M", "chat", "Use a model's chat template", .run = ui_open_chat},
    {"L", "limit", "Set the limit on tokens", .run = ui_set_limit},
    {"u", "undo", "Undo the last edit, or change to the recipe", .run = undo},
    {"^R", "redo", "Redo it", .run = redo},
    {"C", "copy-command", "Copy the recipe as a command", .run = copy_command},
    {"^Y", "copy-python", "Copy the recipe as Python", .run = copy_python},
    {"R", "save-recipe", "Save the recipe", .run = ui_save_recipe},
    {"O", "open", "Open another dataset", .run = ui_pick_source},
    {"^G", "read-all", "Read all of a remote dataset, or stop", .run = read_all},
    {":", "action", "Run an action by name, go to a row, or add --options", .run = ask_action},
    {"!", "warnings", "Read the warnings again", .run = ui_help_open_warnings},
    {"? F1", "help", "List the keys", ui_help_open, "help"},
    {"Esc", "back", "Go back", .run = back},
    {"q", "quit", "Go back, then quit", back_or_quit, "quit"},
    {"^C", "interrupt", "Go back, then quit", .run = back_or_quit},
    {"^Z", "suspend", "Suspend", .run = suspend},
    {"^L", "repaint", "Repaint the screen, and read the patch anew", .run = repaint},
};

const ui_screen ui_everywhere = {"Everywhere", UI_ACTIONS(actions)};
