#include "template/builtins/builtins.h"

#include "base/number.h"
#include "base/suggest.h"

static const j_builtin *const filter_tables[] = {j_json_filters,   j_text_filters,  j_list_filters,
                                                 j_number_filters, j_regex_filters, j_html_filters,
                                                 j_layout_filters, j_token_filters, NULL};

static bool serves(const j_builtin *builtin, fl_dialect dialect)
{
    return !builtin->dialects || builtin->dialects >> dialect & 1;
}

static const j_builtin *find(const j_builtin *table, fl_dialect dialect, fl_str name)
{
    for (; table->name && name.len > 0; table++)
        if (table->name[0] == name.ptr[0] && fl_str_is(name, table->name) && serves(table, dialect))
            return table;
    return NULL;
}

const char *fl_filter_name(fl_dialect dialect, size_t index)
{
    for (size_t i = 0; filter_tables[i]; i++)
        for (const j_builtin *filter = filter_tables[i]; filter->name; filter++)
            if (serves(filter, dialect) && index-- == 0)
                return filter->name;
    return NULL;
}

const j_builtin *j_filter_named(fl_dialect dialect, fl_str name, bool is_test, fl_error *err)
{
    static const j_builtin *const test_tables[] = {j_tests, j_regex_tests, NULL};
    const j_builtin *const *tables = is_test ? test_tables : filter_tables;
    for (size_t i = 0; tables[i]; i++) {
        const j_builtin *found = find(tables[i], dialect, name);
        if (found)
            return found;
    }
    fl_suggestion suggestion = {.typed = name};
    for (size_t i = 0; tables[i]; i++)
        for (const j_builtin *other = tables[i]; other->name; other++)
            if (serves(other, dialect))
                fl_suggest_offer(&suggestion, fl_cstr(other->name));
    fl_suggest_error(&suggestion, FL_BAD_INPUT, is_test ? "test" : "filter", err);
    return NULL;
}

const j_builtin *j_require_filter(j_machine *m, j_value name, bool is_test)
{
    fl_error unknown;
    const j_builtin *found =
        j_filter_named(m->template->dialect, j_as_text(m, name), is_test, &unknown);
    if (!found)
        j_fail(m, "%s", unknown.message);
    return found;
}

const j_builtin *j_global_named(fl_dialect dialect, fl_str name)
{
    return find(j_globals, dialect, name);
}

const j_builtin *j_method_named(j_kind kind, fl_str name)
{
    static const j_builtin *const tables[J_FUNCTION + 1] = {
        [J_STR] = j_str_methods,   [J_LIST] = j_list_methods, [J_TUPLE] = j_tuple_methods,
        [J_DICT] = j_dict_methods, [J_LOOP] = j_loop_methods, [J_CYCLER] = j_cycler_methods};
    return tables[kind] ? find(tables[kind], FL_JINJA, name) : NULL;
}

static void bind_arguments(j_machine *m, const j_builtin *builtin, const j_arguments *args,
                           j_invocation *call)
{
    const char *names = builtin->parameters;
    for (size_t i = 0; i < args->count; i++) {
        if (!*names)
            j_fail(m, "`%s` takes at most %zu argument%s", builtin->name, i, fl_plural(i));
        call->a[i] = args->values[i];
        while (*names && *names++ != ' ')
            continue;
    }
    for (size_t k = 0; args->keywords.kind && k < args->keywords.list->count; k += 2) {
        fl_str name = j_as_text(m, args->keywords.list->items[k]);
        size_t i = fl_str_word_index(builtin->parameters, name);
        if (i == FL_NONE || i < args->count)
            j_fail(m, "`%s` takes no further argument `%.*s`", builtin->name, FL_STR_ARG(name));
        call->a[i] = args->keywords.list->items[k + 1];
    }
    for (size_t i = 0; i < builtin->required; i++)
        if (call->a[i].kind == J_UNSET)
            j_fail(m, "`%s` needs %d argument%s (%s)", builtin->name, builtin->required,
                   fl_plural(builtin->required), builtin->parameters);
}

j_value j_call_builtin(j_machine *m, const j_builtin *builtin, j_value self,
                       const j_arguments *args)
{
    /* An initializer would clear it all with an instruction that takes longer than most calls. */
    j_invocation call;
    call.self = self;
    call.all = args;
    call.variant = builtin->variant;
    memset(call.a, 0, sizeof call.a);
    if (!builtin->run)
        j_fail(m, "Python's method `%s` is not supported", builtin->name);
    if (builtin->parameters)
        bind_arguments(m, builtin, args, &call);
    else if (args->count < builtin->required)
        j_fail(m, "`%s` needs an argument", builtin->name);
    j_spend(m, 1 + (self.kind == J_STR ? self.len / 32 : 0));
    return builtin->run(m, &call);
}

j_value j_call_str_method(j_machine *m, const char *name, j_value self, const j_value *values,
                          size_t count)
{
    return j_call_builtin(m, j_method_named(J_STR, fl_cstr(name)), self,
                          &(j_arguments){.values = values, .count = count});
}

fl_str j_as_text(j_machine *m, j_value value)
{
    if (value.kind == J_STR)
        return j_text(value);
    j_require_defined(m, value);
    j_fail(m, "expected str, but this is %s", j_type_name(value));
}

int64_t j_as_int(j_machine *m, j_value value, int64_t fallback)
{
    if (j_is_small_int(value) || !j_given(value))
        return j_given(value) ? value.integer : fallback;
    j_require_defined(m, value);
    j_fail(m, "expected an integer of up to 64 bits, but this is %s", j_type_name(value));
}
