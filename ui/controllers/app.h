/* The screens as a whole. Nothing here touches the terminal, so tests can drive it with events and
 * read its canvas. */
#ifndef UI_CONTROLLERS_APP_H
#define UI_CONTROLLERS_APP_H

#include "base/error.h"
#include "ui/state/session.h"
#include "ui/term/canvas.h"
#include "ui/views/export.h"
#include "ui/views/fields.h"
#include "ui/views/help.h"
#include "ui/views/rows.h"
#include "ui/views/splits.h"
#include "ui/views/steps.h"
#include "ui/views/template.h"
#include "ui/views/tensors.h"
#include "ui/views/tokens.h"
#include "ui/widgets/editor.h"
#include "ui/widgets/list.h"

typedef struct ui_app ui_app;

/* One table of these gives a screen its keys, its hint bar, its help and its names for `:`. */
typedef struct {
    const char *keys; /* with spaces between; the first is the one shown */
    const char *name, *help;
    void (*run)(ui_app *app);
    const char *hint; /* for the bar, or NULL */
} ui_action;

/* A screen, or a dialog above one. All but the title, the actions and `draw` are optional. */
typedef struct {
    const char *title;
    const ui_action *actions;
    size_t action_count;
    void (*draw)(ui_app *app, ui_area area);
    /* Says what the tasks are to do. It runs after each event and each piece of news. */
    void (*update)(ui_app *app);
    void (*move)(ui_app *app, ui_move move);
    /* Sees an event before the actions do; true if it took it. */
    bool (*handle)(ui_app *app, const ui_event *event);
    /* Esc: true if there was something to go back from. */
    bool (*back)(ui_app *app);
    void (*status)(ui_app *app, fl_buf *out);
    /* Other hints than the actions' own, or NULL. */
    const char *(*hints)(const ui_app *app);
    /* The names of the actions that are not worth a hint now, with spaces between. */
    const char *(*idle_actions)(const ui_app *app);
} ui_screen;

#define UI_ACTIONS(table) .actions = (table), .action_count = FL_COUNT(table)

/* Takes what was typed or chosen. False keeps the question open, with the error shown. */
typedef bool ui_reply(ui_app *app, const char *text, fl_error *err);

typedef struct {
    const char *text, *detail, *value;
} ui_menu_item;

/* A line to type, with or without a list to choose from. Closed while `reply` is NULL. */
typedef struct {
    ui_reply *reply;
    const char *title;
    const char *subject; /* for `reply`: what the question is about */
    const char *help;    /* a string literal, or NULL */
    bool is_menu, takes_any_text;
    ui_editor editor;
    FL_VEC(ui_menu_item) items, matches;
    ui_list list;
    ui_area area;
    fl_error error;
    fl_arena arena;
} ui_asking;

typedef struct {
    const char *key, *action;
} ui_binding;

struct ui_app {
    ui_session session;
    ui_canvas canvas;
    const ui_screen *screen, *dialog; /* the second may be NULL */
    ui_asking asking;
    const ui_asking *answering;  /* while its reply runs */
    FL_VEC(ui_binding) bindings; /* the user's own */
    fl_buf message;
    ui_style message_style;
    size_t warnings_shown;
    char *recipe_path;  /* or NULL */
    fl_recipe *drafted; /* the last that the draft has, or NULL */

    ui_rows_view rows;
    ui_fields_view fields;
    ui_template_view template;
    ui_tokens_view tokens;
    ui_splits_view splits;
    ui_tensors_view tensors;
    ui_export_view export;
    ui_steps_view steps;
    ui_help_view help;
    const ui_screen *below_help; /* the dialog that it goes back to, or NULL */

    /* What the event loop is asked to do. */
    bool quits, suspends, repaints, edits_outside;
    fl_buf clipboard;
    fl_arena arena;
};

extern const ui_screen ui_rows_screen, ui_fields_screen, ui_template_screen, ui_tokens_screen,
    ui_splits_screen, ui_tensors_screen;
extern const ui_screen ui_export_dialog, ui_steps_dialog, ui_help_dialog, ui_everywhere, ui_moves;
/* In the order of their numbers; NULL past the last. */
const ui_screen *ui_screen_at(size_t index);
/* Every table of actions; NULL past the last. */
const ui_screen *ui_action_table(size_t index);

/* The app must not move afterwards. `recipe_path` may be NULL. */
FL_MUST_USE bool ui_app_open(ui_app *app, const fl_recipe *recipe, const char *recipe_path,
                             unsigned threads, fl_error *err);
void ui_app_handle(ui_app *app, const ui_event *event);
/* Takes in the tasks' news and gives them their work. It waits up to `patience` seconds for the
 * quick ones, or with `for_all` for every one. */
void ui_app_update(ui_app *app, double patience, bool for_all);
void ui_app_resize(ui_app *app, int width, int height);
void ui_app_draw(ui_app *app);
void ui_app_close(ui_app *app);

/* The action of that name that the keys could reach now, or NULL. */
const ui_action *ui_action_named(const ui_app *app, const char *name);
/* The tables that the keys go through now, the nearest first; NULL past the last. */
const ui_screen *ui_layer(const ui_app *app, size_t index);
/* Until the next key. */
void ui_say(ui_app *app, ui_style style, const char *format, ...) FL_PRINTF(3, 4);
/* Takes over the recipe, as one step of undo. */
void ui_apply(ui_app *app, fl_recipe *recipe);
/* The recipe as a command is to run it, with every template that is chosen. A new reference. */
FL_RETURNS_NONNULL fl_recipe *ui_recipe_to_run(const ui_app *app);
void ui_copy(ui_app *app, fl_str text, const char *what);

static inline fl_recipe *ui_recipe_copy(const ui_app *app)
{
    return fl_recipe_ref(ui_recipe(&app->session));
}

static inline const char *ui_option(const ui_app *app, const fl_option *option)
{
    return fl_recipe_get(ui_recipe(&app->session), option);
}

/* ui_want, on the app's pool. */
#define UI_WANT(app, query, type, ...) \
    ui_want(&(app)->session.pool, query, type, (ui_question){.recipe = __VA_ARGS__})

#endif
