#include "ui/controllers/screens/loss.h"

#include "base/utf8.h"
#include "example/weights.h"
#include "stage/model/prompt_renderer.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/editing/patch.h"
#include "ui/controllers/errand.h"
#include "ui/controllers/options.h"
#include "ui/state/queries/previews.h"

static bool take_choice(ui_app *app, ui_choice choice, fl_error *err)
{
    return ui_set_option(app, FL_OPT(tokenize, train_on), choice.text, err);
}

/* The text is the weight's path, and there is a context if it is to be 0. */
static bool take_weight(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    fl_change change = {fl_cstr(choice.text), fl_int(!choice.context)};
    ui_edit_row(app, &(fl_edit){FL_CHANGE_VALUES, &change, .change_count = 1}, false);
    return true;
}

static void offer_weights(ui_app *app, const fl_schema *schema, const fl_page_row *row)
{
    enum { MOST_TURNS = 500, OPENING = 40 };
    fl_arena arena = {0};
    fl_weighted_turns turns = fl_find_weighted_turns(schema, &row->row.value,
                                                     ui_option(app, FL_OPT(common, field)), &arena);
    for (const fl_weighted_turn *turn = turns.items;
         turn < turns.items + FL_MIN(turns.count, MOST_TURNS); turn++) {
        fl_str opening = {turn->text.ptr, fl_utf8_offset(turn->text, OPENING)};
        opening.len = FL_MIN(opening.len, fl_str_find(opening, FL_STR("\n"), 0));
        ui_menu_offer(
            app, (ui_menu_item){
                     fl_arena_format(&arena, "%s turn %zu", turn->is_weightless ? "[ ]" : "[x]",
                                     turn->turn),
                     fl_arena_format(&arena, "set weight %d in row %" PRIu64 ": %.*s",
                                     turn->is_weightless, ui_row_number(row), FL_STR_ARG(opening)),
                     turn->path, turn->is_weightless ? NULL : app, .reply = take_weight});
    }
    fl_arena_free(&arena);
}

static void offer_kinds(ui_app *app, bool is_chat, bool is_completion)
{
    if (is_completion)
        ui_menu_add(app, "completion", "all that follows the prompt", "");
    ui_menu_add(app, "assistant",
                is_completion ? "the assistant's turns there"
                : is_chat     ? "the assistant's turns"
                              : "the target",
                is_completion ? NULL : "");
    ui_menu_add(app, "last", is_chat ? "the last of them" : "the same, as there is one target",
                NULL);
    ui_menu_add(app, "all", "every token", NULL);
    const char *chosen = ui_option(app, FL_OPT(tokenize, train_on));
    app->asking.list.cursor =
        chosen ? is_completion + fl_str_word_index("assistant last all", fl_cstr(chosen)) : 0;
}

void ui_choose_train_on(ui_app *app)
{
    const ui_page *page = ui_latest(&app->session->page);
    const fl_page_row *row = ui_row_at(app->session, app->session->row);
    bool is_chat = fl_template_mode_of(ui_recipe(app->session)) == FL_CHAT,
         is_set = ui_option(app, FL_OPT(tokenize, train_on));
    fl_row_form form = is_chat && page
                           ? fl_form_of(page->schema, ui_option(app, FL_OPT(common, field)))
                           : FL_CHAT_ROWS;
    if (!is_chat && !ui_option(app, FL_OPT(tokenize, causal)) && !is_set) {
        ui_say(app, UI_WARN, "a loss mask needs a chat template (M), or `causal` on screen 6");
        return;
    }
    if (form == FL_PREFERENCE_ROWS && !is_set) {
        ui_say(app, UI_WARN, "a preference has no mask: all of both answers counts");
        return;
    }
    ui_menu(app, "Train on", false, take_choice);
    offer_kinds(app, is_chat, form == FL_COMPLETION_ROWS);
    if (is_chat && page && row && !row->problem)
        offer_weights(app, page->schema, row);
}

/* False if the model cannot be read, or the user has gone on to something else. */
static bool may_offer(ui_app *app, const ui_chat_names_result *result)
{
    const ui_screen *shown = ui_layer(app, 0);
    if (!result->base.ok)
        ui_say(app, UI_BAD, "%s", result->base.error.message);
    return result->base.ok && !ui_is_typing(app) &&
           (shown == &ui_template_screen || shown == &ui_tokens_screen ||
            shown == &ui_tensors_screen);
}

static bool take_chat_name(ui_app *app, ui_choice choice, fl_error *err)
{
    return ui_set_option(app, FL_OPT(template, chat_template), choice.text, err);
}

static void offer_chat_names(ui_app *app, const ui_question *question, const void *answer)
{
    (void)question;
    const ui_chat_names_result *result = answer;
    if (!may_offer(app, result))
        return;
    ui_menu(app, "The model's chat templates", false, take_chat_name);
    ui_menu_add(app, "by the row",
                "`tool_use`, if there is one, for a row with tools; else `default`", "");
    for (size_t i = 0; i < result->names.count; i++) {
        ui_menu_add(app, result->names.items[i], NULL, NULL);
        if (fl_str_is(fl_cstr(result->names.items[i]),
                      ui_option(app, FL_OPT(template, chat_template))))
            app->asking.list.cursor = i + 1;
    }
}

void ui_choose_chat_template(ui_app *app)
{
    ui_start_errand(app, &ui_chat_names_query, ui_recipe_to(app->session, FL_RENDER), NULL,
                    offer_chat_names);
}

static bool take_assignment(ui_app *app, ui_choice choice, fl_error *err)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    bool ok = fl_recipe_set_chat_variable(&recipe, choice.text, err);
    if (ok)
        ui_apply(app, recipe);
    else
        fl_recipe_unref(recipe);
    return ok;
}

static bool take_variable(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    ui_ask(app, "--chat-var NAME=JSON", NULL, choice.text, NULL, take_assignment);
    app->asking.help = "Such as true, false, 3 or \"text\". With nothing after = it is unset";
    return true;
}

static void offer_settings(ui_app *app, const ui_question *question, const void *answer)
{
    (void)question;
    const ui_chat_names_result *result = answer;
    const char *chosen = ui_option(app, FL_OPT(template, chat_template));
    if (!may_offer(app, result))
        return;
    fl_arena arena = {0};
    ui_menu(app, "The chat template's variables", false, take_variable);
    for (size_t i = 0; i < result->variables.count; i++) {
        fl_chat_variable one = result->variables.items[i];
        ui_menu_add(app, one.name, one.json ? fl_arena_format(&arena, "= %s", one.json) : "not set",
                    fl_arena_format(&arena, "%s=%s", one.name, one.json ? one.json : ""));
    }
    if (result->names.count > 1 || chosen)
        ui_menu_action(app, "template",
                       fl_arena_format(&arena, "= %s", chosen ? chosen : "by the row"),
                       ui_choose_chat_template);
    ui_menu_add(app, "another",
                result->variables.count ? "type its name" : "the template reads none", "");
    fl_arena_free(&arena);
}

void ui_choose_chat_setting(ui_app *app)
{
    if (fl_template_mode_of(ui_recipe(app->session)) == FL_CHAT)
        ui_start_errand(app, &ui_chat_names_query, ui_recipe_to(app->session, FL_TOKENIZE), NULL,
                        offer_settings);
    else
        ui_say(app, UI_WARN, "variables need a chat template (M)");
}
