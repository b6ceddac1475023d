/* The screens as a whole. Nothing here touches the terminal, so tests can drive it with events and
 * read its canvas. */
#ifndef UI_CONTROLLERS_APP_H
#define UI_CONTROLLERS_APP_H

#include "base/error.h"
#include "ui/controllers/held_keys.h"
#include "ui/controllers/screens/list.h"
#include "ui/state/draft.h"
#include "ui/state/session.h"
#include "ui/term/canvas.h"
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
    /* Says what the queries are to do. It runs after each event and each piece of news. */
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

    /* Its own state, which ui_own gives. That starts as zeros, anew for each source. */
    size_t size;
    void (*free)(void *own);
    /* Makes what `draw` and the keys borrow from the results, which stay as they are until the next
     * update. */
    void (*prepare)(ui_app *app);
    /* Whether keys are being typed as text, so that none needs the answer to the one before. */
    bool (*is_typing)(const ui_app *app);
    /* Whether it still lacks what the next key acts on, so that keys wait their turn. */
    bool (*holds_keys)(const ui_app *app);
    bool keeps_rows;   /* in their places while they are edited; any other reads the patch anew */
    bool hides_screen; /* a dialog that fills the terminal */
} ui_screen;

#define UI_ACTIONS(table) .actions = (table), .action_count = FL_COUNT(table)

/* What was typed or chosen. */
typedef struct {
    const char *text;
    const void *context; /* the menu item's, or else the question's; it outlives the question */
} ui_choice;

/* False keeps the question open, with the error shown. */
typedef bool ui_reply(ui_app *app, ui_choice choice, fl_error *err);

typedef struct {
    const char *text, *detail;
    const char *value; /* for the reply; NULL gives the text */
    const void *context;
    /* Either takes the place of the menu's reply. */
    ui_reply *reply;
    void (*run)(ui_app *app);
} ui_menu_item;

/* A line to type, with or without a list to choose from. Zero is closed. */
typedef struct {
    ui_reply *reply;
    const void *context;
    const char *title;
    const char *help;            /* a string literal, or NULL */
    const char *hints;           /* the same, in place of the usual ones */
    void (*on_tab)(ui_app *app); /* optional */
    bool is_menu, takes_any_text;
    bool is_long; /* a text of many lines */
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

/* An earlier source's session, until its threads have ended. */
typedef struct {
    ui_session *session;
    void **owned;
} ui_retired;

typedef struct ui_errand ui_errand;

/* Text for $EDITOR. */
typedef struct {
    fl_buf text;
    const char *extension;
    void (*done)(ui_app *app, fl_str edited); /* NULL if there is none */
} ui_outside_edit;

struct ui_app {
    ui_session *session;
    void **owned; /* by place in ui_action_table */
    FL_VEC(ui_retired) retired;
    FL_VEC(ui_errand *) errands;
    ui_canvas canvas;
    const ui_screen *screen, *dialog; /* the second may be NULL */
    const ui_screen *last_layer;      /* as of the last update */
    ui_held_keys held;
    ui_asking asking;

    FL_VEC(ui_binding) bindings; /* the user's own */
    fl_buf message;
    ui_style message_style;
    size_t warnings_shown;
    char *recipe_path;        /* or NULL */
    const char *save_on_quit; /* where quitting saves the recipe, unasked; or NULL */
    ui_draft draft;
    bool quits_when_saved;

    /* What the event loop is asked to do. */
    bool quits, suspends, repaints;
    ui_outside_edit outside;
    fl_buf clipboard;
    fl_arena arena;
};

#define UI_DECLARE_SCREEN(key, name, help) extern const ui_screen ui_##name##_screen;
#define UI_DECLARE_DIALOG(name) extern const ui_screen ui_##name##_dialog;
UI_EACH_SCREEN(UI_DECLARE_SCREEN)
UI_EACH_DIALOG(UI_DECLARE_DIALOG)
extern const ui_screen ui_everywhere, ui_moves, ui_editing;

/* In the order of their numbers; NULL past the last. */
const ui_screen *ui_screen_at(size_t index);
/* Every table of actions: the common keys, the dialogs and the screens. NULL past the last. */
const ui_screen *ui_action_table(size_t index);

/* The app must not move afterwards. `recipe_path` may be NULL. */
FL_MUST_USE bool ui_app_open(ui_app *app, const fl_recipe *recipe, const char *recipe_path,
                             unsigned threads, fl_error *err);
/* Starts again on another recipe, as if it had just been opened. */
FL_MUST_USE bool ui_app_reopen(ui_app *app, const fl_recipe *recipe, const char *recipe_path,
                               fl_error *err);
void ui_app_handle(ui_app *app, const ui_event *event);
/* Gives a key that was typed while an edit was being written, once its turn has come. */
bool ui_app_next_held(ui_app *app, ui_event *event);
/* Takes in the queries' news and gives them their work. It waits up to `patience` seconds for the
 * quick ones, or with `for_all` for every one. */
void ui_app_update(ui_app *app, double patience, bool for_all);
void ui_app_resize(ui_app *app, int width, int height);
void ui_app_draw(ui_app *app);
void ui_app_close(ui_app *app);

/* The state of a screen or a dialog. */
FL_RETURNS_NONNULL void *ui_own(const ui_app *app, const ui_screen *screen);
/* Whether a question is open, or the screen takes keys as text. */
bool ui_is_typing(const ui_app *app);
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
/* Has the event loop run $EDITOR on the text. `extension` is a string literal. */
void ui_edit_outside(ui_app *app, fl_str text, const char *extension,
                     void (*done)(ui_app *app, fl_str edited));

static inline fl_recipe *ui_recipe_copy(const ui_app *app)
{
    return fl_recipe_ref(ui_recipe(app->session));
}

static inline const char *ui_option(const ui_app *app, const fl_option *option)
{
    return fl_recipe_get(ui_recipe(app->session), option);
}

#endif
