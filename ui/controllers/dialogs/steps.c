/* The panel of steps. */
#include "ui/controllers/app.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"
#include "ui/controllers/options.h"
#include "ui/state/scans.h"

static const fl_section *current(const ui_app *app)
{
    return fl_recipe_step(ui_recipe(&app->session), app->steps.list.cursor);
}

static void update(ui_app *app)
{
    UI_WANT(app, &app->steps.counts, &ui_steps_query,
            fl_recipe_through(ui_recipe(&app->session), FL_STEPS));
    ui_list_fit(&app->steps.list, fl_recipe_step_count(ui_recipe(&app->session)),
                app->steps.list.height);
}

static void add(ui_app *app)
{
    ui_choose_option(app, "Add a step", NULL);
}

static bool take_value(ui_app *app, const char *value, fl_error *err)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    bool ok = fl_recipe_edit_step(&recipe, app->steps.list.cursor, value, err);
    ui_apply(app, recipe);
    return ok;
}

static void edit(ui_app *app)
{
    const fl_setting *setting = current(app) ? current(app)->settings : NULL;
    if (setting && setting->option->kind != FL_OPTION_FLAG)
        ui_ask(app, setting->option->name, NULL, setting->value, ui_completer_for(setting->option),
               take_value);
}

static void switch_off(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    if (current(app))
        fl_recipe_switch_step(&recipe, app->steps.list.cursor, !current(app)->off);
    ui_apply(app, recipe);
}

static void remove_step(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    if (current(app))
        fl_recipe_remove_step(&recipe, app->steps.list.cursor);
    ui_apply(app, recipe);
}

static void shift(ui_app *app, size_t to)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    if (current(app) && to < fl_recipe_step_count(recipe)) {
        fl_recipe_move_step(&recipe, app->steps.list.cursor, to);
        app->steps.list.cursor = to;
    }
    ui_apply(app, recipe);
}

static void shift_down(ui_app *app)
{
    shift(app, app->steps.list.cursor + 1);
}

static void shift_up(ui_app *app)
{
    shift(app, app->steps.list.cursor - 1);
}

static void move(ui_app *app, ui_move where)
{
    ui_list_move(&app->steps.list, where);
}

static bool handle(ui_app *app, const ui_event *event)
{
    return ui_list_click(&app->steps.list, app->steps.area, event);
}

static void draw(ui_app *app, ui_area area)
{
    ui_steps_draw(&app->steps, ui_recipe(&app->session), area);
}

static const ui_action actions[] = {
    {"a", "add-step", "Add a step", add, "add"},
    {"Enter", "edit-step", "Edit the step", edit, "edit"},
    {"Space", "switch-step", "Switch it off or on", switch_off, "on/off"},
    {"J", "step-later", "Move it later", shift_down, "later"},
    {"K", "step-earlier", "Move it earlier", shift_up, "earlier"},
    {"d Delete", "remove-step", "Remove it", remove_step, "remove"},
};

const ui_screen ui_steps_dialog = {"Steps", UI_ACTIONS(actions), draw, update,
                                   move,    .handle = handle};
