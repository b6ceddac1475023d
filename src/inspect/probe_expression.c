#include "inspect/probe_expression.h"

#include <stdlib.h>

#include "template/field_names.h"
#include "value/json.h"

/* Takes the first name off `*path`. One that the struct has wins, even if it holds dots. */
static fl_str take_name(const fl_type **type, fl_str *path)
{
    fl_str name = *path, rest = FL_STR("");
    for (size_t end = 0; !fl_schema_field(*type, name, 0) && end < path->len; end++)
        end = fl_path_step(*path, end, &name, &rest);
    if (!fl_schema_field(*type, name, 0))
        fl_path_step(*path, 0, &name, &rest);
    *type = fl_schema_field(*type, name, 0);
    *path = rest;
    return name;
}

/* A struct on the way may be null or absent: (meta or {})["user"]. */
static bool spell_path(const fl_schema *schema, fl_str path, fl_buf *out)
{
    const fl_type *type = schema;
    fl_str root = take_name(&type, &path);
    bool ok = type && (fl_is_bare_name(FL_JINJA_EXPRESSION, root) ||
                       !fl_schema_field(schema, FL_STR(FL_WHOLE_ROW), 0));
    fl_spell_field(FL_JINJA_EXPRESSION, root, out);
    while (ok && path.len > 0) {
        char *outer = fl_buf_take(out);
        fl_buf_printf(out, "(%s or {})[", outer);
        free(outer);
        fl_json_write_text(take_name(&type, &path), out);
        fl_buf_char(out, ']');
        ok = type;
    }
    return ok;
}

/* To Jinja true equals 1, which matters where a field has both. */
static bool has_literal(const fl_probe *probe)
{
    const fl_value *value = &probe->value.value;
    if (probe->kind != FL_IS_VALUE || probe->value.is_cut)
        return false;
    return value->kind == FL_TEXT ||
           (!probe->is_mixed && (value->kind == FL_BOOL || value->kind == FL_INT ||
                                 (value->kind == FL_DOUBLE && isfinite(value->real))));
}

/* `member` follows "[]" in the path. */
static bool spell_item_test(const fl_probe *probe, const char *list, const fl_type *type,
                            fl_str member, fl_buf *out)
{
    bool has_member = fl_str_starts(member, FL_STR("."));
    member = fl_str_from(member, has_member);
    if (!has_literal(probe) || !type || !type->item || strpbrk(member.ptr, ".[") ||
        (has_member &&
         (type->item->kind != FL_TYPE_STRUCT || !fl_is_bare_name(FL_JINJA_EXPRESSION, member))))
        return false;
    fl_json_write(&probe->value.value, out);
    fl_buf_printf(out, " in (%s or [])", list);
    if (has_member)
        fl_buf_printf(out, " | map(attribute=\"%s\")", member.ptr);
    return true;
}

bool fl_probe_expression(const fl_probe *probe, const fl_schema *schema, fl_buf *out)
{
    fl_str path = fl_cstr(probe->path);
    size_t list = fl_str_find(path, FL_STR("[]"), 0);
    fl_str outer = fl_str_slice(path, 0, FL_MIN(list, path.len));
    fl_buf spelt = {0};
    bool ok = spell_path(schema, outer, &spelt);
    const char *field = fl_buf_cstr(&spelt);
    if (ok && list != FL_NONE) {
        ok = spell_item_test(probe, field, fl_schema_at(schema, outer), fl_str_from(path, list + 2),
                             out);
    } else if (ok && probe->kind == FL_IS_NULL) {
        fl_buf_printf(out, "(%s is none or %s is undefined)", field, field);
    } else if ((ok = ok && has_literal(probe))) {
        fl_buf_printf(out, "%s == ", field);
        fl_json_write(&probe->value.value, out);
    }
    fl_buf_free(&spelt);
    return ok;
}
