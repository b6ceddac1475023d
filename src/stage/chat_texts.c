#include "stage/chat_texts.h"

#include "base/tables/among.h"
#include "stage/fields.h"
#include "template/dialects/faults.h"

static bool may_hold_text(const fl_schema *schema, fl_str name)
{
    const fl_type *type = fl_schema_field(schema, name, 0);
    fl_type_kind kind = type ? fl_type_element(type)->kind : FL_TYPE_NULL;
    return kind == FL_TYPE_STRING || kind == FL_TYPE_STRUCT || kind == FL_TYPE_MIXED;
}

static bool has_all(const fl_schema *schema, const char *names)
{
    for (fl_str rest = fl_cstr(names), name; fl_str_next(&rest, ' ', &name);)
        if (!may_hold_text(schema, name))
            return false;
    return true;
}

const char *fl_chat_text_fields(const fl_schema *schema, fl_arena *arena)
{
    static const struct {
        const char *needs, *uses;
    } layouts[] = {{"messages", "prompt messages"},
                   {"conversations", "conversations"},
                   {"conversation", "conversation"},
                   {"instruction output", "instruction input output"},
                   {"instruction input", "instruction input output"},
                   {"prompt completion", "prompt completion"},
                   {"chosen rejected", "prompt instruction input chosen rejected"}};
    fl_buf list = {0};
    for (size_t i = 0; i < schema->field_count; i++) {
        fl_str name = schema->fields[i].name;
        bool is_used = false;
        for (size_t k = 0; k < FL_COUNT(layouts); k++)
            is_used |= fl_is_among(layouts[k].uses, name) && has_all(schema, layouts[k].needs);
        if (is_used && may_hold_text(schema, name))
            fl_buf_printf(&list, "%s%.*s", list.len ? "," : "", FL_STR_ARG(name));
    }
    return list.len ? fl_arena_take(arena, &list).ptr : NULL;
}

/* The row's system turn in that field, if it is most of the text that is compared. */
static fl_str long_system(const fl_field_list *fields, fl_str path, const fl_value *row,
                          fl_arena *arena)
{
    const fl_value *turns = fl_value_at(row, path);
    if (!turns || turns->kind != FL_LIST || turns->len == 0)
        return FL_STR("");
    fl_str system = fl_is_turn_of(turns->items, "system") ? fl_message_text(turns->items, "content")
                    : fl_str_is(fl_message_text(turns->items, "from"), "system")
                        ? fl_message_text(turns->items, "value")
                        : FL_STR("");
    return system.len > fl_fields_text(fields, row, arena).len / 2 ? system : FL_STR("");
}

static bool shares_system(const fl_field_list *fields, fl_str path, const fl_page_row *rows,
                          size_t count, fl_arena *arena)
{
    fl_str *systems = FL_ARENA_ARRAY(arena, fl_str, count);
    for (size_t i = 0; i < count; i++) {
        systems[i] = long_system(fields, path, &rows[i].row.value, arena);
        for (size_t k = 0; systems[i].len > 0 && k < i; k++)
            if (fl_str_eq(systems[i], systems[k]))
                return true;
    }
    return false;
}

bool fl_warn_of_shared_system(fl_stream *rows, const char *fields, fl_job *job, fl_error *err)
{
    fl_arena arena = {0};
    const fl_schema *schema = fl_stream_schema(rows);
    fl_field_list list = fl_field_list_of(schema, fields, &arena);
    fl_page_row first[64];
    size_t count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < list.count; i++) {
        const fl_type *type = fl_schema_at(schema, list.paths[i]);
        if (!type || (!type->item && type->kind != FL_TYPE_MIXED))
            continue;
        ok = count > 0 || fl_stream_page(rows, 0, FL_COUNT(first), job, &arena, first, &count, err);
        if (ok && shares_system(&list, list.paths[i], first, count, &arena))
            fl_job_warn(job,
                        "chats in `%.*s` share a system turn that is most of their text, so unlike "
                        "ones count as near duplicates; compare the rest, after --set "
                        "'said=%.*s[1:]'",
                        FL_STR_ARG(list.paths[i]), FL_STR_ARG(list.paths[i]));
    }
    fl_arena_free(&arena);
    return ok;
}
