#include "stage/carry.h"

bool fl_bind_carried(fl_binding *binding, const fl_field *own, size_t count, fl_field_list *out,
                     fl_error *err)
{
    const char *list = FL_SHARED(binding, carry);
    binding->traits = FL_REPLACES_ROW | (list ? 0 : FL_FIXED_SCHEMA);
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

void fl_carry_too(fl_binding *binding, const fl_field *field, fl_field_list *carried)
{
    if (fl_schema_find(binding->out, field->name) != FL_NONE)
        return;
    fl_str *paths = FL_ARENA_ARRAY(binding->arena, fl_str, carried->count + 1);
    for (size_t i = 0; i < carried->count; i++)
        paths[i] = carried->paths[i];
    paths[carried->count] = field->name;
    *carried = (fl_field_list){paths, carried->count + 1};
    fl_bind_optional(binding, fl_schema_root(binding->in, field->name));
    binding->out = fl_schema_with(binding->out, field->name, field->type, binding->arena);
}

void fl_carry_verdict(fl_binding *binding, fl_field_list *carried)
{
    size_t at = fl_schema_find(binding->in, FL_STR("label"));
    if (at == FL_NONE)
        return;
    fl_carry_too(binding, &binding->in->fields[at], carried);
    binding->traits &= ~(unsigned)FL_FIXED_SCHEMA;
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
