#include "stage/model/chat_variables.h"

#include "stage/model/chat_model.h"
#include "template/dialects/chat.h"

static fl_chat_variable *find_or_add(fl_chat_variables *variables, fl_str name, fl_arena *arena)
{
    for (size_t i = 0; i < variables->count; i++)
        if (fl_str_is(name, variables->items[i].name))
            return &variables->items[i];
    FL_ARENA_PUSH(arena, *variables, (fl_chat_variable){.name = fl_arena_str(arena, name).ptr});
    return &variables->items[variables->count - 1];
}

static bool add_assignments(const char *assignments, fl_arena *arena, fl_chat_variables *out,
                            fl_error *err)
{
    for (fl_str rest = fl_cstr(assignments), json; rest.len > 0;) {
        fl_member variable;
        if (!fl_take_chat_variable(&rest, arena, &variable, &json, err))
            return false;
        find_or_add(out, variable.key, arena)->json = fl_arena_str(arena, json).ptr;
    }
    return true;
}

/* What cannot be read is passed over, so that it can be typed again. */
static void add_own(const fl_recipe *recipe, fl_arena *arena, fl_chat_variables *out)
{
    fl_settings given = FL_CONFIG(recipe, template).chat_var;
    fl_error ignored;
    for (size_t i = 0; i < given.count; i++)
        add_assignments(given.items[i].value, arena, out, &ignored);
}

bool fl_recipe_chat_variables(const fl_recipe *recipe, fl_job *job, fl_arena *arena,
                              fl_chat_variables *out, fl_error *err)
{
    fl_template_config config = FL_CONFIG(recipe, template);
    fl_buf description = {0};
    fl_names read = {0};
    fl_chat *chat =
        fl_describe_chat(&config, fl_shared_of(recipe).tokenizer, job, &description, err)
            ? fl_chat_compile(fl_buf_view(&description), config.jinja_text, err)
            : NULL;
    fl_buf_free(&description);
    if (!chat)
        return false;
    fl_chat_list_variables(chat, arena, &read);
    fl_chat_free(chat);
    add_own(recipe, arena, out);
    for (size_t i = 0; i < read.count; i++)
        find_or_add(out, fl_cstr(read.items[i]), arena);
    return true;
}

bool fl_recipe_set_chat_variable(fl_recipe **recipe, const char *assignment, fl_error *err)
{
    fl_arena arena = {0};
    fl_chat_variables all = {0};
    add_own(*recipe, &arena, &all);
    fl_str typed = fl_str_trim(fl_cstr(assignment));
    bool unsets = typed.len > 1 && fl_str_find(typed, FL_STR("="), 0) == typed.len - 1,
         ok = unsets || add_assignments(assignment, &arena, &all, err);
    if (unsets)
        find_or_add(&all, fl_str_trim(fl_str_slice(typed, 0, typed.len - 1)), &arena)->json = NULL;
    if (ok)
        fl_recipe_unset(recipe, FL_OPT(template, chat_var));
    for (const fl_chat_variable *one = all.items; ok && one < all.items + all.count; one++)
        ok = !one->json ||
             fl_recipe_set(recipe, FL_OPT(template, chat_var),
                           fl_arena_format(&arena, "%s=%s", one->name, one->json), err);
    fl_arena_free(&arena);
    return ok;
}
