#include "cli/commands.h"
#include "tests/unit/unit.h"

static fl_catalog *const catalogs[] = {fl_stage_catalog, fl_flag_catalog};

static size_t count_named(fl_str name)
{
    size_t count = 0;
    const fl_option_group *group;
    for (size_t c = 0; c < FL_COUNT(catalogs); c++)
        for (size_t i = 0; (group = catalogs[c](i)); i++)
            for (size_t k = 0; k < group->count; k++)
                count += !(group->options[k].flags & FL_MODIFIES) &&
                         fl_str_is(name, group->options[k].name);
    return count;
}

static size_t count_commands(fl_str name)
{
    size_t count = 0;
    for (size_t i = 0; fl_command_at(i); i++)
        count += fl_str_is(name, fl_command_at(i)->name);
    return count;
}

static void check_names(const fl_option *option, const char *names, size_t (*count)(fl_str))
{
    for (fl_str rest = fl_cstr(names), name; names && fl_str_next(&rest, ' ', &name);)
        if (count(name) != 1)
            fail_msg("--%s names `%.*s`", option->name, FL_STR_ARG(name));
}

TEST(each_name_in_an_entry_is_that_of_one_option_or_command)
{
    const fl_option_group *group;
    for (size_t c = 0; c < FL_COUNT(catalogs); c++) {
        for (size_t i = 0; (group = catalogs[c](i)); i++) {
            for (const fl_option *at = group->options; at < group->options + group->count; at++) {
                if (!(at->flags & FL_MODIFIES))
                    check_names(at, at->name, count_named);
                check_names(at, at->outdates, count_named);
                check_names(at, at->needs, count_named);
                check_names(at, at->yields_to, count_named);
                check_names(at, at->commands, count_commands);
            }
        }
    }
}

static fl_recipe *joining(char *other)
{
    fl_recipe *recipe = fl_recipe_new(fl_stage_catalog);
    fl_error err;
    assert_true(fl_recipe_add_flags(&recipe, (char *[]){"--join", other, NULL}, &err));
    return recipe;
}

/* No source is opened here. */
TEST(an_edited_step_holds_the_address_that_a_typed_one_does)
{
    char url[] = "http://user:secret@127.0.0.1/b.jsonl";
    fl_recipe *typed = joining(url), *edited = joining((char[]){"a.jsonl"});
    fl_error err;
    assert_false(fl_recipe_edit_step(&edited, 0, "missing.fieldlens", &err));
    assert_true(fl_recipe_edit_step(&edited, 0, url, &err));
    assert_null(strstr(fl_recipe_step(edited, 0)->settings->value, "secret"));
    assert_true(fl_recipe_equal(typed, edited));
    fl_recipe_unref(typed);
    fl_recipe_unref(edited);
}

RUN_TESTS(cmocka_unit_test(each_name_in_an_entry_is_that_of_one_option_or_command),
          cmocka_unit_test(an_edited_step_holds_the_address_that_a_typed_one_does))
