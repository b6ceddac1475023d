#include "ui/controllers/screens/reading.h"

#include <stdlib.h>

#include "audit/describe.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/options.h"
#include "ui/state/recipes.h"

/* What follows "FIELD=" in a value of --type, or NULL if it is another field's. */
static const char *type_for(const char *setting, const char *field)
{
    const char *equals = strrchr(setting, '=');
    return equals && fl_str_is((fl_str){setting, (size_t)(equals - setting)}, field) ? equals + 1
                                                                                     : NULL;
}

/* `setting` is "FIELD=TYPE", or "FIELD=" to take that field's type away. */
static bool take_type(ui_app *app, ui_choice choice, fl_error *err)
{
    const char *setting = choice.text;
    const fl_recipe *old = ui_recipe(app->session);
    const char *equals = strrchr(setting, '='), *other;
    char *field = fl_str_dup((fl_str){setting, (size_t)(equals - setting)});
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_recipe_unset(&recipe, FL_OPT(source, type));
    bool ok = true;
    for (size_t i = 0; ok && (other = fl_recipe_get_nth(old, FL_OPT(source, type), i)); i++)
        ok = type_for(other, field) || fl_recipe_set(&recipe, FL_OPT(source, type), other, err);
    ok = ok && (!equals[1] || fl_recipe_set(&recipe, FL_OPT(source, type), setting, err));
    if (ok)
        ui_apply(app, recipe);
    else
        fl_recipe_unref(recipe);
    free(field);
    return ok;
}

void ui_choose_type(ui_app *app)
{
    static const char *const types[][2] = {{"int", "whole numbers; 007 is 7"},
                                           {"float", "numbers"},
                                           {"bool", "true or false"},
                                           {"text", "each cell as it is written"},
                                           {"", "the type that every cell fits"}};
    /* The session's field outlasts a reading that failed, so a wrong type can be taken back. */
    const char *field = fl_buf_cstr(&app->session->field), *present = "", *setting;
    for (size_t i = 0;
         (setting = fl_recipe_get_nth(ui_recipe(app->session), FL_OPT(source, type), i)); i++)
        present = type_for(setting, field) ? type_for(setting, field) : present;
    if (!*field) {
        ui_edit_option(app, FL_OPT(source, type));
        return;
    }
    fl_arena arena = {0};
    ui_menu(app, fl_arena_format(&arena, "Read %s as", field), false, take_type);
    for (size_t i = 0; i < FL_COUNT(types); i++)
        ui_menu_add(app, *types[i][0] ? types[i][0] : "found",
                    fl_arena_format(&arena, "%s%s", types[i][1],
                                    strcmp(types[i][0], present) == 0 ? " (now)" : ""),
                    fl_arena_format(&arena, "%s=%s", field, types[i][0]));
    fl_arena_free(&arena);
}

void ui_take_as_null(ui_app *app, const fl_probe *probe)
{
    fl_buf list = {0};
    ui_option_value(ui_recipe(app->session), FL_OPT(source, null), &list);
    if (list.len > 0)
        fl_buf_char(&list, ',');
    if (!probe || probe->kind != FL_IS_VALUE) {
        ui_edit_option(app, FL_OPT(source, null));
    } else if (fl_frequency_as_null_word(&probe->value, &list)) {
        ui_put_option(app, FL_OPT(source, null), fl_buf_cstr(&list));
        ui_say(app, UI_PLAIN, "null in every column: %s; u undoes", fl_buf_cstr(&list));
    } else {
        ui_say(app, UI_WARN, "--null takes short values without a comma; x leaves these rows out");
    }
    fl_buf_free(&list);
}

void ui_choose_reading(ui_app *app)
{
#define OF(member) FL_OPT_ID(source, member)
    static const fl_option_id options[] = {
        OF(null),         OF(decimal),   OF(thousands),   OF(type),      OF(skip_rows),
        OF(trim),         OF(delimiter), OF(header_line), OF(no_header), OF(no_infer),
        OF(no_quotes),    OF(encoding),  OF(sheet),       OF(json_key),  OF(orient),
        OF(format),       OF(doc_field), OF(hash_lines),  OF(sample_by), OF(keep_linebreaks),
        OF(skip_bad_rows)};
#undef OF
    ui_menu(app, "How the source is read", false, NULL);
    for (size_t i = 0; i < FL_COUNT(options); i++) {
        const fl_option *option = fl_option_of(options[i]);
        if (option == FL_OPT(source, type))
            ui_menu_action(app, option->name, option->help, ui_choose_type);
        else
            ui_offer_option(app, option);
    }
}
