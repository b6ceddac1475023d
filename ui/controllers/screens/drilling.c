#include "ui/controllers/screens/drilling.h"

#include <stdlib.h>

#include "inspect/probe_expression.h"
#include "ui/controllers/editing/choosing.h"
#include "ui/controllers/options.h"

void ui_take_rows(ui_app *app, ui_aim aim, const fl_selection *rows, const char *title)
{
    if (aim == UI_TO_LEAVE_OUT)
        ui_keep_rows(app, rows, false);
    else
        ui_show_rows(app->session, fl_selection_copy(rows), title);
    if (aim == UI_TO_SHOW)
        app->screen = &ui_rows_screen;
}

static bool has_filter(const fl_recipe *recipe, const char *expression)
{
    const fl_section *step;
    for (size_t i = 0; recipe && (step = fl_recipe_step(recipe, i)); i++)
        if (!step->off && fl_str_is(fl_cstr(expression), fl_section_get(step, FL_STEP_OPT(where))))
            return true;
    return false;
}

static void leave_out_where(ui_app *app, const char *const *expressions, size_t count)
{
    fl_buf text = {0};
    fl_buf_text(&text, count > 1 ? "not (" : "not ");
    for (size_t i = 0; i < count; i++)
        fl_buf_printf(&text, "%s%s", i ? " and " : "", expressions[i]);
    fl_buf_text(&text, count > 1 ? ")" : "");
    ui_put_option(app, FL_STEP_OPT(where), fl_buf_cstr(&text));
    fl_buf_free(&text);
}

static void narrow_where(ui_app *app, ui_drilling *drilling, const char *const *expressions,
                         size_t count)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    for (size_t i = 0; i < count; i++) {
        const fl_section *last = fl_recipe_step(recipe, fl_recipe_step_count(recipe) - 1);
        if (last && !last->off &&
            fl_str_is(fl_cstr(expressions[i]), fl_section_get(last, FL_STEP_OPT(where))))
            continue;
        ui_recipe_put(&recipe, FL_STEP_OPT(where), expressions[i]);
        fl_intern_add(&drilling->steps, fl_cstr(expressions[i]));
    }
    ui_apply(app, recipe);
}

/* A step would end the showing of some rows, so among those there is none. */
static bool add_steps(ui_app *app, ui_drilling *drilling, const fl_probe *conditions, size_t count)
{
    const ui_page *page = ui_latest(&app->session->page);
    fl_arena arena = {0};
    const char **expressions = FL_ARENA_ARRAY(&arena, const char *, count);
    bool ok = page && !app->session->shown_rows;
    for (size_t i = 0; ok && i < count; i++) {
        fl_buf text = {0};
        ok = fl_probe_expression(&conditions[i], page->schema, &text);
        expressions[i] = fl_arena_take(&arena, &text).ptr;
    }
    if (ok && drilling->aim == UI_TO_LEAVE_OUT)
        leave_out_where(app, expressions, count);
    else if (ok)
        narrow_where(app, drilling, expressions, count);
    fl_arena_free(&arena);
    return ok;
}

static void forget_question(ui_drilling *drilling)
{
    ui_result_unref(drilling->asked);
    drilling->asked = NULL;
}

/* Answers the question with steps, where they can say it. */
static void try_steps(ui_app *app, ui_drilling *drilling)
{
    const ui_probe *asked = drilling->asked;
    if (!asked || !add_steps(app, drilling, asked->conditions, asked->count))
        return;
    app->screen = drilling->aim == UI_TO_SHOW ? &ui_rows_screen : app->screen;
    forget_question(drilling);
}

void ui_drill(ui_app *app, ui_drilling *drilling, ui_aim aim, const fl_probe *conditions,
              size_t count, const char *title)
{
    const ui_shown_rows *shown_rows = app->session->shown_rows;
    char *trail = shown_rows ? fl_format("%s › %s", shown_rows->title, title) : fl_strdup(title);
    forget_question(drilling);
    drilling->aim = aim;
    drilling->asked = ui_probe_new(conditions, count, trail);
    free(trail);
    try_steps(app, drilling);
}

void ui_drilling_update(ui_app *app, ui_drilling *drilling)
{
    /* Steps need the page's schema, which may come after the key. */
    try_steps(app, drilling);
    if (!drilling->asked || !app->session->page.result)
        return;
    const ui_shown_rows *found =
        UI_WANT(app->session, &drilling->probe, probe, ui_recipe_to(app->session, FL_STEPS),
                drilling->asked, app->session->shown_rows);
    if (found)
        ui_take_rows(app, drilling->aim, &found->rows, found->title);
    else if (ui_failure(&drilling->probe))
        ui_say(app, UI_BAD, "%s", ui_failure(&drilling->probe)->message);
    else
        return;
    ui_query_drop(&drilling->probe);
    forget_question(drilling);
}

/* A step that has been saved stays, and so does one that later steps, other than sorts, rest on. */
size_t ui_drilling_step(const ui_app *app, const ui_drilling *drilling)
{
    const fl_recipe *recipe = ui_recipe(app->session);
    size_t at = fl_recipe_step_count(recipe) - 1;
    while (fl_section_get(fl_recipe_step(recipe, at), FL_OPT(sort, sort)))
        at--;
    const char *expression = fl_section_get(fl_recipe_step(recipe, at), FL_STEP_OPT(where));
    return expression && !fl_recipe_step(recipe, at)->off &&
                   fl_intern_find(&drilling->steps, fl_cstr(expression)) != FL_NONE &&
                   !has_filter(app->session->history.saved, expression)
               ? at
               : FL_NONE;
}

void ui_drilling_free(ui_drilling *drilling)
{
    ui_result_unref(drilling->asked);
    fl_intern_free(&drilling->steps);
}
