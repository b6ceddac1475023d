#include "ui/controllers/dialogs/joining.h"

#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/sources.h"
#include "ui/controllers/dialogs/step_option.h"
#include "ui/controllers/errand.h"
#include "ui/state/queries/joining.h"

/* The context of each question here. */
typedef struct {
    size_t step;       /* past the last for a new one */
    const char *other; /* of a new one */
} subject;

static void ask_about(ui_app *app, size_t step, const char *other)
{
    subject *about = FL_ARENA_NEW(&app->asking.arena, subject);
    *about = (subject){step, fl_arena_str(&app->asking.arena, fl_cstr(other)).ptr};
    app->asking.context = about;
}

static bool set_option(ui_app *app, ui_choice choice, const fl_option *option, fl_error *err)
{
    const subject *about = choice.context;
    fl_recipe *recipe = ui_recipe_copy(app);
    bool ok = about->step < fl_recipe_step_count(recipe) ||
              fl_recipe_set(&recipe, FL_OPT(join, other), about->other, err);
    ok = ok && ui_set_step_option(&recipe, about->step, option, choice.text, err);
    if (ok)
        ui_apply(app, recipe);
    else
        fl_recipe_unref(recipe);
    return ok;
}

static bool take_key(ui_app *app, ui_choice choice, fl_error *err)
{
    return set_option(app, choice, FL_OPT(join, on), err);
}

static bool take_kind(ui_app *app, ui_choice choice, fl_error *err)
{
    return set_option(app, choice, FL_OPT(join, how), err);
}

static void offer_keys(ui_app *app, const ui_question *question, const void *result)
{
    const ui_join_keys_result *found = result;
    if (!found->base.ok) {
        ui_say(app, UI_BAD, "%s", found->base.error.message);
        return;
    }
    size_t step = ((const ui_join_keys_args *)question->args)->step;
    ui_menu(app, "Join on a key, or type KEY=OTHER_KEY or a,b", true, take_key);
    ask_about(app, step, fl_recipe_step(question->recipe, step)->settings->value);
    for (size_t i = 0; i < found->offers.count; i++)
        ui_menu_add(app, found->offers.items[i].on, found->offers.items[i].types, NULL);
}

/* Takes over the recipe. */
static void find_keys(ui_app *app, fl_recipe *recipe, size_t step)
{
    while (fl_recipe_step_count(recipe) > step + 1)
        fl_recipe_remove_step(&recipe, step + 1);
    fl_recipe_switch_step(&recipe, step, false);
    UI_ERRAND(app, join_keys, recipe, offer_keys, step);
    ui_hold_keys(app);
}

static bool take_new_other(ui_app *app, ui_choice choice, fl_error *err)
{
    fl_recipe *recipe = ui_recipe_to(app->session, FL_STEPS);
    if (!fl_recipe_set(&recipe, FL_OPT(join, other), choice.text, err)) {
        fl_recipe_unref(recipe);
        return false;
    }
    find_keys(app, recipe, fl_recipe_step_count(recipe) - 1);
    return true;
}

static void ask_other(ui_app *app, ui_reply *reply)
{
    ui_menu(app, "Join a dataset or recipe, or type its path", true, reply);
    ui_offer_datasets(app, ".", NULL);
}

void ui_ask_join(ui_app *app)
{
    ask_other(app, take_new_other);
}

static bool take_other(ui_app *app, ui_choice choice, fl_error *err)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    bool ok =
        fl_recipe_edit_step(&recipe, ((const subject *)choice.context)->step, choice.text, err);
    ui_apply(app, recipe);
    return ok;
}

static bool change_other(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    ask_other(app, take_other);
    ask_about(app, ((const subject *)choice.context)->step, NULL);
    return true;
}

static bool change_key(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    find_keys(app, ui_recipe_to(app->session, FL_STEPS), ((const subject *)choice.context)->step);
    return true;
}

void ui_edit_join(ui_app *app, size_t step)
{
    const fl_section *join = fl_recipe_step(ui_recipe(app->session), step);
    ui_menu(app, "Change the join", false, take_kind);
    ask_about(app, step, NULL);
    ui_menu_add(app, "left", "keep every row", NULL);
    ui_menu_add(app, "inner", "keep the rows that have a match", NULL);
    ui_menu_add(app, "semi", "keep those, once each, and add no field", NULL);
    ui_menu_add(app, "anti", "keep the rows that have no match", NULL);
    ui_menu_offer(
        app, (ui_menu_item){"key", fl_section_get(join, FL_OPT(join, on)), .reply = change_key});
    ui_menu_offer(app, (ui_menu_item){"dataset", join->settings->name, .reply = change_other});
}
