#include "ui/controllers/screens/loss.h"

#include "stage/model/prompt_renderer.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/options.h"

static bool take_choice(ui_app *app, ui_choice choice, fl_error *err)
{
    return ui_set_option(app, FL_OPT(tokenize, train_on), choice.text, err);
}

void ui_choose_train_on(ui_app *app)
{
    const fl_recipe *recipe = ui_recipe(app->session);
    bool is_chat = fl_template_mode_of(recipe) == FL_CHAT;
    if (!is_chat && !ui_option(app, FL_OPT(tokenize, causal)) &&
        !ui_option(app, FL_OPT(tokenize, train_on))) {
        ui_say(app, UI_WARN, "a loss mask needs a chat template (M), or `causal` on screen 6");
        return;
    }
    ui_menu(app, "Train on", false, take_choice);
    ui_menu_add(app, "assistant", is_chat ? "the assistant's turns" : "the target", "");
    ui_menu_add(app, "last", is_chat ? "the last of them" : "the same, as there is one target",
                NULL);
    ui_menu_add(app, "all", "every token", NULL);
    const char *chosen = ui_option(app, FL_OPT(tokenize, train_on));
    app->asking.list.cursor = chosen ? fl_str_word_index("assistant last all", fl_cstr(chosen)) : 0;
}
