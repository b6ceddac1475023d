#include "ui/controllers/options.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "io/child.h"
#include "pipeline/catalog.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"

bool ui_set_option(ui_app *app, const fl_option *option, const char *value, fl_error *err)
{
    fl_recipe *recipe = ui_recipe_copy(app);

    bool ok = true;
    fl_recipe_outdate(&recipe, option);
    fl_recipe_unset(&recipe, option);
    for (fl_str rest = fl_cstr(value), word;
         ok && rest.len > 0 &&
         fl_str_next(&rest, option == FL_OPT(split, size) ? ' ' : '\0', &word);) {
        char *one = fl_str_dup(word);
        ok = fl_recipe_set(&recipe, option, one, err);
        free(one);
    }
    if (ok)
        ui_apply(app, recipe);
    else
        fl_recipe_unref(recipe);
    return ok;
}

void ui_put_option(ui_app *app, const fl_option *option, const char *value)
{
    fl_error err;
    if (!ui_set_option(app, option, value, &err))
        ui_say(app, UI_BAD, "%s", err.message);
}

bool ui_add_flags(ui_app *app, const char *flags, fl_error *err)
{
    fl_arena arena = {0};
    fl_recipe *recipe = ui_recipe_copy(app);
    bool ok = fl_recipe_add_flags(&recipe, fl_command_words(flags, &arena), err);
    if (ok)
        ui_apply(app, recipe);
    else
        fl_recipe_unref(recipe);
    fl_arena_free(&arena);
    return ok;
}

static bool take_value(ui_app *app, ui_choice choice, fl_error *err)
{
    return ui_set_option(app, choice.context, choice.text, err);
}

void ui_edit_option(ui_app *app, const fl_option *option)
{

    if (option->kind == FL_OPTION_FLAG) {
        ui_put_option(app, option, ui_option(app, option) ? NULL : "true");
        return;
    }
    fl_buf value = {0};
    char *title = fl_format("--%s %s", option->name, option->value);
    ui_option_value(ui_recipe(app->session), option, &value);
    ui_ask(app, title, option, fl_buf_cstr(&value), ui_completer_for(option), take_value);
    app->asking.help = option->help;
    fl_buf_free(&value);
    free(title);
}

static bool take_option(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    ui_edit_option(app, choice.context);
    return true;
}

void ui_offer_option(ui_app *app, const fl_option *option)
{
    fl_buf value = {0};
    fl_buf_text(&value, "= ");
    ui_option_value(ui_recipe(app->session), option, &value);
    value.len = fl_utf8_offset(fl_buf_view(&value), 62);
    ui_menu_offer(app, (ui_menu_item){option->name,
                                      ui_option(app, option) ? fl_buf_cstr(&value) : option->help,
                                      .context = option, .reply = take_option});
    fl_buf_free(&value);
}

void ui_offer_options(ui_app *app, const fl_option_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        ui_offer_option(app, &group->options[i]);
}

void ui_cycle_option(ui_app *app, const fl_option *option, const char *presets, bool forwards)
{

    const ui_page *page = ui_latest(&app->session->page);
    FL_VEC(fl_str) values = {0};
    FL_PUSH(values, FL_STR(""));
    presets = presets                            ? presets
              : option->kind == FL_OPTION_FLAG   ? "true"
              : option->kind == FL_OPTION_CHOICE ? option->value
                                                 : NULL;
    for (fl_str rest = fl_cstr(presets), word;
         rest.len > 0 && fl_str_next(&rest, presets == option->value ? '|' : ' ', &word);)
        FL_PUSH(values, word);
    for (size_t i = 0; !presets && page && i < page->schema->field_count; i++)
        FL_PUSH(values, page->schema->fields[i].name);
    size_t at = values.count - 1;
    while (at > 0 && !fl_str_is(values.items[at], ui_option(app, option)))
        at--;
    char *next = fl_str_dup(values.items[(at + (forwards ? 1 : values.count - 1)) % values.count]);
    if (values.count > 1)
        ui_put_option(app, option, next);
    else
        ui_edit_option(app, option);
    free(next);
    free(values.items);
}

void ui_option_form_move(ui_app *app, ui_option_form *form, ui_move move)
{
    const ui_option_line *line = &form->lines[form->list.cursor];
    ui_list_fit(&form->list, form->count, form->list.height);
    if (move == UI_LEFT || move == UI_RIGHT)
        ui_cycle_option(app, fl_option_of(line->option), line->presets, move == UI_RIGHT);
    else
        ui_list_move(&form->list, move);
}
