#include "ui/controllers/app.h"

#include <poll.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "io/remote/remote.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/bars.h"
#include "ui/controllers/dialogs/saving.h"
#include "ui/controllers/dialogs/sources.h"
#include "ui/controllers/editing/patch.h"
#include "ui/controllers/errand.h"
#include "ui/controllers/screens/included_files.h"
#include "ui/controllers/screens/template_files.h"
#include "ui/state/examples/subject.h"

#define SCREEN(key, name, help) &ui_##name##_screen,
#define DIALOG(name) &ui_##name##_dialog,

static const ui_screen *const screens[] = {UI_EACH_SCREEN(SCREEN)};
static const ui_screen *const tables[] = {&ui_everywhere, &ui_moves, &ui_editing,
                                          UI_EACH_DIALOG(DIALOG) UI_EACH_SCREEN(SCREEN)};

const ui_screen *ui_screen_at(size_t index)
{
    return index < FL_COUNT(screens) ? screens[index] : NULL;
}

const ui_screen *ui_action_table(size_t index)
{
    return index < FL_COUNT(tables) ? tables[index] : NULL;
}

void *ui_own(const ui_app *app, const ui_screen *screen)
{
    size_t i = 0;
    while (tables[i] != screen)
        i++;
    return app->owned[i];
}

bool ui_is_typing(const ui_app *app)
{
    const ui_screen *top = ui_layer(app, 0);
    return ui_is_asking(app) || (top->is_typing && top->is_typing(app));
}

const ui_screen *ui_layer(const ui_app *app, size_t index)
{
    const ui_screen *layers[] = {app->dialog ? app->dialog : app->screen, &ui_moves,
                                 &ui_everywhere};
    return index < FL_COUNT(layers) ? layers[index] : NULL;
}

static const ui_action *find_action(const ui_app *app, const ui_event *event, const char *name)
{
    const ui_screen *layer;
    for (size_t i = 0; (layer = ui_layer(app, i)); i++)
        for (const ui_action *action = layer->actions;
             action < layer->actions + layer->action_count; action++)
            if (event ? ui_is_key(event, action->keys) : strcmp(action->name, name) == 0)
                return action;
    return NULL;
}

const ui_action *ui_action_named(const ui_app *app, const char *name)
{
    return find_action(app, NULL, name);
}

void ui_say(ui_app *app, ui_style style, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    app->message.len = 0;
    app->message_style = style;
    fl_buf_text(&app->message, style == UI_BAD || style == UI_WARN ? "! " : "");
    fl_buf_vprintf(&app->message, format, args);
    va_end(args);
}

void ui_apply(ui_app *app, fl_recipe *recipe)
{
    ui_history_push(&app->session->history, recipe, NULL);
}

fl_recipe *ui_recipe_to_run(const ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    ui_prompts_apply(&app->session->prompts, false, &recipe);
    ui_drop_saved_texts(app, &recipe);
    return recipe;
}

void ui_copy(ui_app *app, fl_str text, const char *what)
{
    enum { LONGEST_COPY = 1 << 20 };
    if (text.len > LONGEST_COPY) {
        ui_say(app, UI_WARN, "%s is over 1 MB, which terminals do not copy; export it", what);
        return;
    }
    app->clipboard.len = 0;
    fl_buf_str(&app->clipboard, text);
    ui_say(app, UI_GOOD, "copied %s: %.*s", what, (int)fl_utf8_offset(text, 1000), text.ptr);
}

void ui_edit_outside(ui_app *app, fl_str text, const char *extension,
                     void (*done)(ui_app *app, fl_str edited))
{
    app->outside.text.len = 0;
    fl_buf_str(&app->outside.text, text);
    app->outside.extension = extension;
    app->outside.done = done;
}

/* The queries lie in the screens' states, so those go last. */
static void close_session(ui_retired old)
{
    ui_session_close(old.session);
    for (size_t i = 0; i < FL_COUNT(tables); i++) {
        if (tables[i]->free)
            tables[i]->free(old.owned[i]);
        free(old.owned[i]);
    }
    free(old.owned);
    free(old.session);
}

static void close_retired(ui_app *app, bool waits)
{
    for (size_t i = app->retired.count; i-- > 0;) {
        ui_pool *pool = &app->retired.items[i].session->pool;
        ui_pool_collect(pool);
        if (waits || ui_pool_is_idle(pool)) {
            close_session(app->retired.items[i]);
            app->retired.items[i] = app->retired.items[--app->retired.count];
        }
    }
}

static void retire_session(ui_app *app)
{
    ui_end_errands(app);
    ui_pool_forget(&app->session->pool);
    ui_pool_start(&app->session->pool);
    FL_PUSH(app->retired, (ui_retired){app->session, app->owned});
    ui_draft_free(&app->draft);
}

static bool open_session(ui_app *app, const fl_recipe *recipe, const char *recipe_path,
                         unsigned threads, fl_error *err)
{
    ui_session *session = FL_NEW(ui_session);
    if (!ui_session_open(session, recipe, threads, err)) {
        free(session);
        return false;
    }
    if (app->session)
        retire_session(app);
    fl_remote_forget();
    app->session = session;
    app->owned = fl_calloc(FL_COUNT(tables), sizeof(void *));
    for (size_t i = 0; i < FL_COUNT(tables); i++)
        app->owned[i] = fl_calloc(1, FL_MAX(tables[i]->size, 1));
    app->screen = screens[0];
    app->dialog = NULL;
    app->warnings_shown = 0;
    ui_set_recipe_path(app, recipe_path);
    if (fl_recipe_source(recipe))
        ui_offer_draft(app);
    else
        ui_pick_source(app);
    return true;
}

bool ui_app_open(ui_app *app, const fl_recipe *recipe, const char *recipe_path, unsigned threads,
                 fl_error *err)
{
    *app = (ui_app){0};
    bool ok = open_session(app, recipe, recipe_path, threads, err);
    fl_forbid_waiting(ok);
    return ok;
}

bool ui_app_reopen(ui_app *app, const fl_recipe *recipe, const char *recipe_path, fl_error *err)
{
    ui_keep_draft(app);
    return open_session(app, recipe, recipe_path, app->session->pool.threads, err);
}

static bool holds_keys(const ui_app *app)
{
    const ui_screen *top = ui_layer(app, 0);
    return ui_errands_hold_keys(app) || ui_editing_of(app)->postponed ||
           (!ui_is_asking(app) && top->holds_keys && top->holds_keys(app));
}

/* After a wait that can be noticed, Esc gives up. True if the event has been dealt with. */
static bool hold_key(ui_app *app, const ui_event *event)
{
    const double noticed = 0.5;
    if (!holds_keys(app))
        return false;
    if (!ui_is_key(event, "Esc ^C") || app->held.since == 0 ||
        ui_now() - app->held.since < noticed) {
        ui_hold_key(&app->held, *event);
        return true;
    }
    app->held.next = app->held.events.count;
    bool was_postponed = ui_editing_of(app)->postponed;
    ui_editing_of(app)->postponed = NULL;
    return ui_cancel_holding_errands(app) || was_postponed;
}

bool ui_app_next_held(ui_app *app, ui_event *event)
{
    if (!ui_has_held_keys(&app->held) || holds_keys(app))
        return false;
    *event = app->held.events.items[app->held.next++];
    return true;
}

void ui_app_handle(ui_app *app, const ui_event *event)
{
    const ui_screen *top = ui_layer(app, 0);
    if (hold_key(app, event))
        return;
    app->message.len = 0;
    if (ui_is_asking(app)) {
        ui_asking_handle(app, event);
        return;
    }
    if (top->handle && top->handle(app, event))
        return;
    if (event->kind == UI_WHEEL_UP || event->kind == UI_WHEEL_DOWN)
        for (int i = 0; i < 3 && top->move; i++)
            top->move(app, event->kind == UI_WHEEL_UP ? UI_UP : UI_DOWN);
    if (event->kind == UI_CLICK && event->y == 0 && !app->dialog)
        app->screen = ui_screen_under(app, event->x);
    const ui_action *action = NULL;
    for (size_t i = 0; !action && i < app->bindings.count; i++)
        action = ui_is_key(event, app->bindings.items[i].key)
                     ? ui_action_named(app, app->bindings.items[i].action)
                     : NULL;
    action = action ? action : find_action(app, event, NULL);
    if (action)
        action->run(app);
}

static bool is_screen_hidden(const ui_app *app)
{
    return app->dialog && app->dialog->hides_screen;
}

static void update_layers(ui_app *app)
{
    if (app->screen->update && !is_screen_hidden(app))
        app->screen->update(app);
    if (app->dialog && app->dialog->update)
        app->dialog->update(app);
    /* They may have moved the cursor or changed the recipe. */
    ui_session_update(app->session);
}

static void update_once(ui_app *app)
{
    close_retired(app, false);
    ui_pool *pool = &app->session->pool;
    ui_pool_collect(pool);
    ui_finish_errands(app);
    ui_pool_forget(pool);
    if (ui_layer(app, 0) != app->last_layer && !ui_layer(app, 0)->keeps_rows)
        ui_leave_edits(app);
    app->last_layer = ui_layer(app, 0);
    ui_session_update(app->session);
    if (fl_recipe_source(ui_recipe(app->session))) {
        ui_follow_templates(app);
        ui_follow_included_files(app);
        ui_offer_edits(app);
        update_layers(app);
        /* A dialog that it opens must be up to date before the keys that waited reach it. */
        if (ui_run_postponed(app)) {
            ui_session_update(app->session);
            update_layers(app);
        }
        ui_want_picture(app->session);
    }
    ui_want_errands(app);
    ui_pool_start(pool);
    app->held.since = !holds_keys(app) ? 0 : app->held.since > 0 ? app->held.since : ui_now();
    while (app->warnings_shown < pool->warnings.texts.keys.count && app->message.len == 0) {
        size_t next = app->warnings_shown++;
        fl_str text = pool->warnings.texts.keys.items[next];
        bool offers_choice = fl_str_find(text, FL_STR("; --config chooses"), 0) != FL_NONE ||
                             fl_str_find(text, FL_STR("; --sheet chooses"), 0) != FL_NONE;
        if (ui_warning_holds(&pool->warnings, next, ui_recipe(app->session)))
            ui_say(app, UI_WARN, "%.*s%s", FL_STR_ARG(text), offers_choice ? "; so does S" : "");
    }
}

void ui_app_update(ui_app *app, double patience, bool for_all)
{
    ui_pool *pool = &app->session->pool;
    update_once(app);
    for (double end = ui_now() + patience, left;
         ui_pool_busy(pool, !for_all) && (left = end - ui_now()) > 0; update_once(app))
        poll(&(struct pollfd){pool->wake[0], POLLIN, 0}, 1, (int)(left * 1000) + 1);
    if (fl_recipe_source(ui_recipe(app->session)) && app->screen->prepare && !is_screen_hidden(app))
        app->screen->prepare(app);
}

void ui_app_resize(ui_app *app, int width, int height)
{
    ui_canvas_reset(&app->canvas, width, height);
}

void ui_app_draw(ui_app *app)
{
    ui_area area = ui_canvas_reset(&app->canvas, app->canvas.width, app->canvas.height);
    ui_draw_tabs(app, ui_take_top(&area, 1));
    ui_area hints = ui_take_bottom(&area, 1), status = ui_take_bottom(&area, 1);
    if (ui_pool_shows_sample(&app->session->pool))
        ui_draw_sample(app, ui_take_bottom(&area, 1));
    if (fl_recipe_source(ui_recipe(app->session)) && !is_screen_hidden(app))
        app->screen->draw(app, area);
    if (app->dialog || ui_is_asking(app))
        app->canvas.caret_x = app->canvas.caret_y = -1;
    if (app->dialog)
        app->dialog->draw(app, area);
    ui_draw_hints(app, hints);
    ui_draw_status(app, status, area);
    if (ui_is_asking(app))
        ui_asking_draw(&app->asking, status, area);
}

void ui_app_close(ui_app *app)
{
    fl_forbid_waiting(false);
    retire_session(app);
    fl_input_stop_waiting();
    close_retired(app, true);
    ui_asking_close(&app->asking);
    ui_canvas_free(&app->canvas);
    fl_buf_free(&app->message);
    fl_buf_free(&app->clipboard);
    fl_buf_free(&app->outside.text);
    fl_arena_free(&app->arena);
    fl_arena_free(&app->held.arena);
    free(app->retired.items);
    free(app->errands.items);
    free(app->recipe_path);
}
