#include "stage/carry.h"

bool fl_bind_carried(fl_binding *binding, const fl_field *own, size_t count, fl_field_list *out,
                     fl_error *err)
{
    const char *list = fl_recipe_get(binding->recipe, "carry");
    binding->replaces_row = true;
    binding->states_schema = !list;
    binding->out = fl_type_struct(own, count, binding->arena);
    if (list && !fl_bind_fields(binding, list, out, err))
        return fl_context(err, "--carry");
    for (size_t i = 0; i < out->count; i++) {
        if (fl_schema_find(binding->out, out->paths[i]) != FL_NONE)
            return fl_fail(
                err, FL_BAD_INPUT,
                "--carry: the output has its own `%.*s`; copy the field to another name with --set",
                FL_STR_ARG(out->paths[i]));
        binding->out = fl_schema_with(binding->out, out->paths[i],
                                      fl_schema_at(binding->in, out->paths[i]), binding->arena);
    }
    return true;
}

size_t fl_add_carried(const fl_field_list *carried, const fl_value *row, fl_member *members,
                      size_t count)
{
    for (size_t i = 0; i < carried->count; i++) {
        const fl_value *value = fl_value_at(row, carried->paths[i]);
        if (value)
            members[count++] = (fl_member){carried->paths[i], *value, NULL};
    }
    return count;
}
