#include "ui/controllers/bars.h"

#include "base/number.h"
#include "base/sizes.h"
#include "io/remote/remote.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/sources.h"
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
    const ui_page *page = ui_latest(&app->session->page);
    if (!fl_recipe_source(ui_recipe(app->session)))
        return;
    fl_buf name = {0};
    const char *source = fl_recipe_source(ui_recipe(app->session));
    fl_arena arena = {0};
    fl_buf_str(&name, ui_source_name(source, &arena));
    fl_arena_free(&arena);
    size_t mixed = FL_CONFIG(ui_recipe(app->session), mix).mix.count;
    if (mixed > 1)
        fl_buf_printf(&name, " +%zu", mixed - 1);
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
    fl_progress progress = ui_progress(ui_pool_busy(&session->pool, false));
    int x = line.width + 1;
    if (!ui_failure(&session->page))
        x = ui_print_right(line, x - 2, 0, UI_PLAIN, "%s/%s%s",
                           fl_grouped(FL_MIN(session->row + 1, count)).text, fl_grouped(count).text,
                           complete ? "" : "+");
    if (ui_failure(&session->page) || ui_failure(&session->index))
        x = ui_print_right(line, x - 2, 0, UI_BAD | UI_BOLD, "! failed");
    const char *source = fl_recipe_source(ui_recipe(session));
    if (fl_remote_fetched() > 0 || (source && fl_is_url(source)))
        x = ui_print_right(line, x - 2, 0, UI_DIM, "↓ %s", fl_size_text(fl_remote_fetched()).text);
    fl_progress fetching = fl_job_progress(fl_remote_job());
    if (fetching.activity && fetching.fraction >= 0)
        progress = fetching;
    if (session->marks.count > 0)
        x = ui_print_right(line, x - 2, 0, UI_WARN, "%s marked",
                           fl_grouped(session->marks.count).text);
    const ui_page *page = ui_latest(&session->page);
    if (page && page->patch_lines > 0)
        x = ui_print_right(line, x - 2, 0, UI_KEYWORD, "%s edit%s",
                           fl_grouped(page->patch_lines).text, fl_plural(page->patch_lines));
    size_t warnings = ui_warnings_count(&session->pool.warnings, ui_recipe(session));
    if (warnings > 0)
        x = ui_print_right(line, x - 2, 0, UI_WARN, "!%zu", warnings);
    if (progress.activity)
        x = ui_print_right(line, x - 2, 0, UI_ACCENT, progress.fraction < 0 ? "%s…" : "%s %.0f%%",
                           progress.activity, 100 * progress.fraction);
    return x;
}

void ui_draw_status(ui_app *app, ui_area line, ui_area body)
{

    if (ui_is_asking(app) && !app->asking.is_menu && !app->asking.is_long)
        return;
    int end =
        fl_recipe_source(ui_recipe(app->session)) ? draw_position(app->session, line) : line.width;
    ui_area left = ui_inside(line, 1, 0, end - 3, 1);
    fl_str message = fl_buf_view(&app->message);
    if (ui_text_width(message, left.width) > left.width) {
        ui_message_box(body, app->message_style, message);
        return;
    }
    fl_buf status = {0};
    const ui_screen *top = ui_layer(app, 0);
    if (message.len == 0 && top->status && fl_recipe_source(ui_recipe(app->session)))
        top->status(app, &status);
    bool warns = fl_str_starts(fl_buf_view(&status), FL_STR("! "));
    ui_put(left, 0, 0,
           message.len ? app->message_style
           : warns     ? UI_WARN
                       : UI_DIM,
           message.len ? message : fl_buf_view(&status));
    fl_buf_free(&status);
}

/* The user's own, if there is one. */
static fl_str shown_key(const ui_app *app, const ui_action *action)
{
    for (size_t i = 0; i < app->bindings.count; i++)
        if (strcmp(app->bindings.items[i].action, action->name) == 0)
            return fl_cstr(app->bindings.items[i].key);
    return (fl_str){action->keys, strcspn(action->keys, " ")};
}

static int draw_hint(ui_area line, int x, fl_str key, fl_str hint)
{
    x = ui_put(line, x, 0, UI_ACCENT | UI_BOLD, key);
    return ui_put(line, x + 1, 0, UI_PLAIN, hint) + 2;
}

void ui_draw_sample(const ui_app *app, ui_area line)
{
    const ui_session *session = app->session;
    if (session->fetching.read_rows == 0)
        return;
    int x = ui_print(line, 1, 0, UI_WARN, "! Figures are of the first %s rows.",
                     fl_grouped(session->pool.sample).text);
    x = draw_hint(line, x + 2, shown_key(app, ui_action_named(app, "read-all")),
                  FL_STR("reads the rest:"));
    ui_print(line, x - 1, 0, UI_PLAIN, "%s", fl_size_text(session->fetching.unfetched).text);
}

/* Two spaces part the hints, and each starts with its key. */
static void draw_spelt_hints(ui_area line, fl_str hints)
{
    for (int x = 1; hints.len > 0;) {
        size_t end = FL_MIN(fl_str_find(hints, FL_STR("  "), 0), hints.len);
        fl_str hint = {hints.ptr, end}, key;
        hints = fl_str_from(hints, FL_MIN(end + 2, hints.len));
        fl_str_next(&hint, ' ', &key);
        x = draw_hint(line, x, key, hint);
    }
}

/* Draws those that fit before column `end`, and returns the column after them. */
static int draw_action_hints(const ui_app *app, const ui_screen *table, ui_area line, int x,
                             int end)
{
    const char *idle = table->idle_actions ? table->idle_actions(app) : "";
    for (const ui_action *action = table->actions; action < table->actions + table->action_count;
         action++) {
        fl_str key = shown_key(app, action), hint = fl_cstr(action->hint);
        if (hint.len > 0 && fl_str_word_index(idle, fl_cstr(action->name)) == FL_NONE &&
            x + (int)(key.len + 1 + hint.len) <= end)
            x = draw_hint(line, x, key, hint);
    }
    return x;
}

/* The hints of every screen always have their place, and the screen's own fill the rest. */
void ui_draw_hints(const ui_app *app, ui_area line)
{
    const ui_screen *top = ui_layer(app, 0);
    const char *other =
        !ui_is_asking(app)    ? (top->hints ? top->hints(app) : NULL)
        : app->asking.hints   ? app->asking.hints
        : app->asking.is_menu ? "Up/Down move  Enter choose  Esc cancel  letters narrow the list"
        : app->asking.is_long ? "Enter accept  ^N new line  ^O $EDITOR  ^_ undo  Esc cancel"
        : app->asking.editor.complete ? "Enter accept  Tab complete  Esc cancel"
                                      : "Enter accept  Esc cancel";
    if (other) {
        draw_spelt_hints(line, fl_cstr(other));
    } else if (app->dialog) {
        draw_hint(line, draw_action_hints(app, top, line, 1, line.width), FL_STR("Esc"),
                  FL_STR("close"));
    } else {
        ui_area nowhere = ui_inside(line, 0, 0, line.width, 0);
        int kept = draw_action_hints(app, &ui_everywhere, nowhere, 0, line.width);
        draw_action_hints(app, &ui_everywhere, line,
                          draw_action_hints(app, top, line, 1, line.width - kept), line.width);
    }
}
