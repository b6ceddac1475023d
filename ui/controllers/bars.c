#include "ui/controllers/bars.h"

#include "base/number.h"
#include "io/file.h"
#include "ui/widgets/frame.h"

static int tab_width(const ui_screen *screen)
{
    return (int)strlen(screen->title) + 4;
}

const ui_screen *ui_screen_under(const ui_app *app, int x)
{
    const ui_screen *screen;
    for (size_t i = 0; (screen = ui_screen_at(i)); i++)
        if ((x -= tab_width(screen)) < 0)
            return screen;
    return app->screen;
}

void ui_draw_tabs(const ui_app *app, ui_area line)
{
    const ui_screen *screen;
    for (size_t i = 0; (screen = ui_screen_at(i)); i++)
        ui_print(ui_take_left(&line, tab_width(screen)), 0, 0,
                 screen == app->screen ? UI_ACCENT | UI_BOLD : UI_PLAIN,
                 screen == app->screen ? "[%zu %s]" : " %zu %s", i + 1, screen->title);
    const ui_page *page = ui_latest(&app->session.page);
    if (!ui_option(app, FL_OPERAND))
        return;
    fl_buf name = {0};
    fl_buf_str(&name, fl_path_name(ui_option(app, FL_OPERAND)));
    if (page && fl_dataset_config_name(page->dataset, 1))
        fl_buf_printf(&name, " %s", fl_dataset_config(page->dataset));
    if (page && fl_dataset_split_count(page->dataset) > 1)
        fl_buf_printf(&name, " %s", fl_dataset_split_name(page->dataset, page->split));
    ui_put(line, FL_MAX(line.width - 1 - ui_text_width(fl_buf_view(&name), line.width), 1), 0,
           UI_BOLD, fl_buf_view(&name));
    fl_buf_free(&name);
}

/* Returns the column where it starts. */
static int draw_position(const ui_session *session, ui_area line)
{
    bool complete;
    uint64_t count = ui_row_count(session, &complete);
    const ui_task *busy = ui_pool_busy(&session->pool, false);
    fl_progress progress = busy ? fl_job_progress(busy->run.request.job) : (fl_progress){0};
    int x = ui_print_right(line, line.width - 1, 0, UI_PLAIN, "%s/%s%s",
                           fl_grouped(FL_MIN(session->row + 1, count)).text, fl_grouped(count).text,
                           complete ? "" : "+");
    if (session->marks.count > 0)
        x = ui_print_right(line, x - 2, 0, UI_WARN, "%s marked",
                           fl_grouped(session->marks.count).text);
    if (progress.phase)
        x = ui_print_right(line, x - 2, 0, UI_ACCENT, progress.fraction < 0 ? "%s…" : "%s %.0f%%",
                           progress.phase, 100 * progress.fraction);
    return x;
}

void ui_draw_status(ui_app *app, ui_area line, ui_area body)
{
    enum { MOST_LINES = 6 };
    if (app->asking.reply && !app->asking.is_menu)
        return;
    int end = ui_option(app, FL_OPERAND) ? draw_position(&app->session, line) : line.width;
    ui_area left = ui_inside(line, 1, 0, end - 3, 1);
    fl_str message = fl_buf_view(&app->message);
    if (ui_text_width(message, left.width) > left.width) {
        ui_area box =
            ui_take_bottom(&body, ui_wrapped_height(message, body.width - 4, MOST_LINES) + 2);
        box = ui_popup(box, "");
        ui_put_wrapped(ui_inside(box, 1, 0, box.width - 2, box.height), 0, app->message_style,
                       message);
        return;
    }
    fl_buf status = {0};
    if (message.len == 0 && app->screen->status && ui_option(app, FL_OPERAND))
        app->screen->status(app, &status);
    ui_put(left, 0, 0, message.len ? app->message_style : UI_DIM,
           message.len ? message : fl_buf_view(&status));
    fl_buf_free(&status);
}

fl_str ui_action_key(const ui_app *app, const ui_action *action)
{
    for (size_t i = 0; i < app->bindings.count; i++)
        if (strcmp(app->bindings.items[i].action, action->name) == 0)
            return fl_cstr(app->bindings.items[i].key);
    return (fl_str){action->keys, strcspn(action->keys, " ")};
}

static int draw_hint(ui_area line, int x, fl_str key, const char *hint)
{
    return ui_print(line, ui_put(line, x, 0, UI_ACCENT | UI_BOLD, key), 0, UI_PLAIN, " %s", hint) +
           2;
}

/* Those of every screen always have their place, and the screen's own fill the rest. */
void ui_draw_hints(const ui_app *app, ui_area line)
{
    const ui_screen *top = ui_layer(app, 0), *tables[] = {top, &ui_everywhere};
    const char *other = !app->asking.reply ? (top->hints ? top->hints(app) : NULL)
                        : app->asking.is_menu
                            ? "↑↓ move  Enter choose  Esc cancel  type to narrow the list"
                            : "Enter accept  Tab complete  Esc cancel";
    if (other) {
        ui_put(line, 1, 0, UI_PLAIN, fl_cstr(other));
        return;
    }
    int x = 1, kept = 0;
    for (size_t i = 0; !app->dialog && i < ui_everywhere.action_count; i++)
        kept += ui_everywhere.actions[i].hint
                    ? (int)(ui_action_key(app, &ui_everywhere.actions[i]).len +
                            strlen(ui_everywhere.actions[i].hint)) +
                          3
                    : 0;
    for (size_t table = 0; table < (app->dialog ? 1 : 2); table++, kept = 0)
        for (const ui_action *action = tables[table]->actions;
             action < tables[table]->actions + tables[table]->action_count; action++)
            if (action->hint &&
                x + (int)(ui_action_key(app, action).len + strlen(action->hint)) + 1 + kept <=
                    line.width)
                x = draw_hint(line, x, ui_action_key(app, action), action->hint);
    if (app->dialog)
        draw_hint(line, x, FL_STR("Esc"), "close");
}
