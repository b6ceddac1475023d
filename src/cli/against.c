#include "cli/against.h"

#include <stdio.h>
#include <stdlib.h>

#include "pipeline/catalog.h"

bool fl_is_against_flag(const fl_option *option)
{
    return fl_str_word_index("against against-field against-split ngram", fl_cstr(option->name)) !=
           FL_NONE;
}

static bool value_for(fl_settings given, size_t index, size_t count, const char **out,
                      fl_error *err)
{
    if (given.count > 1 && given.count != count)
        return fl_fail(err, FL_BAD_USAGE, "give --%s once for all, or once for each --against",
                       given.items->option->name);
    *out = given.count ? given.items[given.count > 1 ? index : 0].value : NULL;
    return true;
}

bool fl_against_at(const fl_flags *flags, size_t index, fl_against *out, fl_error *err)
{
    out->path = flags->against.items[index].value;
    return value_for(flags->against_field, index, flags->against.count, &out->fields, err) &&
           value_for(flags->against_split, index, flags->against.count, &out->split, err);
}

static bool set_if_given(fl_recipe **recipe, const fl_option *option, const char *value,
                         fl_error *err)
{
    return !value || fl_recipe_set(recipe, option, value, err);
}

bool fl_take_benchmarks(fl_arguments *arguments, fl_error *err)
{
    fl_recipe **recipe = &arguments->recipe;
    char ngram[24];
    snprintf(ngram, sizeof ngram, "%" PRIu64, arguments->given.ngram.value);
    for (size_t i = 0; i < arguments->given.against.count; i++) {
        fl_against other;
        char *field =
            FL_CONFIG(*recipe, common).field ? fl_strdup(FL_CONFIG(*recipe, common).field) : NULL;
        bool ok = fl_against_at(&arguments->given, i, &other, err) &&
                  fl_recipe_set(recipe, FL_OPT(decontaminate, other), other.path, err) &&
                  set_if_given(recipe, FL_OPT(decontaminate, field), field, err) &&
                  set_if_given(recipe, FL_OPT(decontaminate, against_field), other.fields, err) &&
                  set_if_given(recipe, FL_OPT(decontaminate, against_split), other.split, err) &&
                  set_if_given(recipe, FL_OPT(decontaminate, ngram),
                               arguments->given.ngram.is_set ? ngram : NULL, err);
        free(field);
        if (!ok)
            return false;
        fl_recipe_switch_step(recipe, fl_recipe_step_count(*recipe) - 1, true);
    }
    return true;
}
