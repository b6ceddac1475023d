#include "ui/controllers/app.h"

#include <poll.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/bars.h"
#include "ui/controllers/dialogs/saving.h"
#include "ui/controllers/dialogs/sources.h"
#include "ui/controllers/screens/template_files.h"

const ui_screen *ui_screen_at(size_t index)
{
    static const ui_screen *const screens[] = {&ui_rows_screen,     &ui_fields_screen,
                                               &ui_template_screen, &ui_tokens_screen,
                                               &ui_splits_screen,   &ui_tensors_screen};
    return index < FL_COUNT(screens) ? screens[index] : NULL;
}

const ui_screen *ui_action_table(size_t index)
{
    static const ui_screen *const others[] = {&ui_everywhere, &ui_moves, &ui_steps_dialog,
                                              &ui_export_dialog};
    return index < FL_COUNT(others) ? others[index] : ui_screen_at(index - FL_COUNT(others));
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
    ui_history_push(&app->session.history, recipe, NULL);
}

fl_recipe *ui_recipe_to_run(const ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    ui_prompts_apply(&app->template.prompts, &recipe);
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

bool ui_app_open(ui_app *app, const fl_recipe *recipe, const char *recipe_path, unsigned threads,
                 fl_error *err)
{
    *app = (ui_app){.screen = &ui_rows_screen};
    if (!ui_session_open(&app->session, recipe, threads, err))
        return false;
    app->recipe_path = recipe_path ? fl_strdup(recipe_path) : NULL;
    if (fl_recipe_get(recipe, FL_OPT(source, input)))
        ui_offer_draft(app);
    else
        ui_pick_source(app);
    return true;
}

void ui_app_handle(ui_app *app, const ui_event *event)
{
    const ui_screen *top = ui_layer(app, 0);
    app->message.len = 0;
    if (app->asking.reply) {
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

static void update_once(ui_app *app)
{
    ui_pool *pool = &app->session.pool;
    ui_pool_collect(pool);
    ui_pool_forget(pool);
    ui_session_update(&app->session);
    if (ui_option(app, FL_OPT(source, input))) {
        ui_follow_templates(app);
        app->screen->update(app);
        if (app->dialog && app->dialog->update)
            app->dialog->update(app);
        /* The screen may have moved the cursor or changed the recipe. */
        ui_session_update(&app->session);
    }
    ui_pool_start(pool);
    while (app->warnings_shown < pool->warnings.texts.keys.count && app->message.len == 0) {
        size_t next = app->warnings_shown++;
        fl_str text = pool->warnings.texts.keys.items[next];
        bool offers_subsets = fl_str_find(text, FL_STR("; --config chooses"), 0) != FL_NONE;
        if (ui_warning_holds(&pool->warnings, next, ui_recipe(&app->session)))
            ui_say(app, UI_WARN, "%.*s%s", FL_STR_ARG(text), offers_subsets ? "; so does S" : "");
    }
}

void ui_app_update(ui_app *app, double patience, bool for_all)
{
    ui_pool *pool = &app->session.pool;
    update_once(app);
    for (double end = ui_now() + patience, left;
         ui_pool_busy(pool, !for_all) && (left = end - ui_now()) > 0; update_once(app))
        poll(&(struct pollfd){pool->wake[0], POLLIN, 0}, 1, (int)(left * 1000) + 1);
    /* What the views borrow must be from the page that is there now. */
    if (ui_option(app, FL_OPT(source, input)) && app->screen == &ui_rows_screen)
        ui_rows_prepare(&app->rows, &app->session);
}

void ui_app_resize(ui_app *app, int width, int height)
{
    ui_canvas_reset(&app->canvas, width, height);
    app->session.height = ui_rows_height(height - 3);
}

void ui_app_draw(ui_app *app)
{
    ui_area area = ui_canvas_reset(&app->canvas, app->canvas.width, app->canvas.height);
    ui_draw_tabs(app, ui_take_top(&area, 1));
    ui_area hints = ui_take_bottom(&area, 1), status = ui_take_bottom(&area, 1);
    if (ui_option(app, FL_OPT(source, input)))
        app->screen->draw(app, area);
    if (app->dialog || app->asking.reply)
        app->canvas.caret_x = app->canvas.caret_y = -1;
    if (app->dialog)
        app->dialog->draw(app, area);
    ui_draw_hints(app, hints);
    ui_draw_status(app, status, area);
    if (app->asking.reply)
        ui_asking_draw(&app->asking, status, area);
}

void ui_app_close(ui_app *app)
{
    ui_session_close(&app->session);
    ui_asking_close(&app->asking);
    ui_rows_free(&app->rows);
    ui_fields_free(&app->fields);
    ui_template_free(&app->template);
    ui_export_free(&app->export);
    ui_help_free(&app->help);
    ui_canvas_free(&app->canvas);

    fl_recipe_unref(app->drafted);
    fl_buf_free(&app->message);
    fl_buf_free(&app->clipboard);
    fl_arena_free(&app->arena);
    free(app->tokens.rival);
    free(app->splits.field);
    free(app->recipe_path);
}
