/* The panel of steps. */
#include "ui/views/dialogs/steps.h"
#include "ui/controllers/app.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"
#include "ui/controllers/dialogs/joining.h"
#include "ui/controllers/dialogs/left_out.h"
#include "ui/controllers/options.h"

typedef struct {
    ui_query counts;
    ui_steps_view view;
} dialog;

static dialog *own(const ui_app *app)
{
    return ui_own(app, &ui_steps_dialog);
}

static const fl_section *current(const ui_app *app)
{
    return fl_recipe_step(ui_recipe(app->session), own(app)->view.list.cursor);
}

static void update(ui_app *app)
{
    UI_WANT_PLAIN(app->session, &own(app)->counts, steps, ui_recipe_to(app->session, FL_STEPS));
    ui_list_fit(&own(app)->view.list, fl_recipe_step_count(ui_recipe(app->session)),
                own(app)->view.list.height);
}

static void add(ui_app *app)
{
    const fl_option_group *group;
    ui_menu(app, "Add a step", false, NULL);
    for (size_t i = 0; (group = fl_stage_catalog(i)); i++)
        if (group == &fl_join_stage.options)
            ui_menu_action(app, group->name, group->options->help, ui_ask_join);
        else if (group->is_step)
            ui_offer_options(app, group);
}

static bool take_value(ui_app *app, ui_choice choice, fl_error *err)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    bool ok = fl_recipe_edit_step(&recipe, own(app)->view.list.cursor, choice.text, err);
    ui_apply(app, recipe);
    return ok;
}

static void edit(ui_app *app)
{
    const fl_setting *setting = current(app) ? current(app)->settings : NULL;
    if (setting && setting->option == FL_OPT(join, other))
        ui_edit_join(app, own(app)->view.list.cursor);
    else if (setting && setting->option->kind != FL_OPTION_FLAG)
        ui_ask(app, setting->option->name, NULL, setting->value, ui_completer_for(setting->option),
               take_value);
}

static void switch_off(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    if (current(app))
        fl_recipe_switch_step(&recipe, own(app)->view.list.cursor, !current(app)->off);
    ui_apply(app, recipe);
}

static void remove_step(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    if (current(app))
        fl_recipe_remove_step(&recipe, own(app)->view.list.cursor);
    ui_apply(app, recipe);
}

static void shift(ui_app *app, size_t to)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    if (current(app) && to < fl_recipe_step_count(recipe)) {
        fl_recipe_move_step(&recipe, own(app)->view.list.cursor, to);
        own(app)->view.list.cursor = to;
    }
    ui_apply(app, recipe);
}

static void shift_down(ui_app *app)
{
    shift(app, own(app)->view.list.cursor + 1);
}

static void shift_up(ui_app *app)
{
    shift(app, own(app)->view.list.cursor - 1);
}

static void move(ui_app *app, ui_move where)
{
    ui_list_move(&own(app)->view.list, where);
}

static void show_left_out(ui_app *app)
{
    if (current(app))
        ui_show_left_out(app, own(app)->view.list.cursor);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_steps_view *view = &own(app)->view;
    if (!ui_list_click(&view->list, view->area, event))
        return false;
    if (event->x >= view->area.x + view->counts_start)
        show_left_out(app);
    return true;
}

static void draw(ui_app *app, ui_area area)
{
    ui_steps_draw(&own(app)->view, &own(app)->counts, ui_recipe(app->session), area);
}

static const ui_action actions[] = {
    {"a", "add-step", "Add a step", add, "add"},
    {"Enter", "edit-step", "Edit the step", edit, "edit"},
    {"v", "show-left-out", "Show the rows that it leaves out", show_left_out, "left out"},
    {"Space", "switch-step", "Switch it off or on", switch_off, "on/off"},
    {"J", "step-later", "Move it later", shift_down, "later"},
    {"K", "step-earlier", "Move it earlier", shift_up, "earlier"},
    {"d Delete", "remove-step", "Remove it", remove_step, "remove"},
};

const ui_screen ui_steps_dialog = {"Steps",          UI_ACTIONS(actions),   draw, update, move,
                                   .handle = handle, .size = sizeof(dialog)};
