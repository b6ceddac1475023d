/* --drop-faulty and --drop-null-keys, which mend what `check` finds in chats. */
#include "base/suggest.h"
#include "base/tables/among.h"
#include "stage/stage.h"
#include "stage/steps/steps_internal.h"
#include "template/dialects/faults.h"

typedef struct {
    fl_chat_layout layout;
    unsigned kinds;
    const char *reasons[FL_FAULT_KINDS];
} dropping;

static bool drop_faulty(const void *state, void *local, const fl_row *row, fl_emitter *out,
                        fl_error *err)
{
    (void)local;
    const dropping *step = state;
    unsigned found = fl_examine_chat(&row->value, step->layout, out->arena).kinds & step->kinds;
    if (!found)
        return fl_emit(out, row, err);
    fl_count_row(out->counts, FL_LEFT_OUT, step->reasons[__builtin_ctz(found)], row->number);
    return true;
}

static bool add_kind(fl_str name, unsigned *kinds, fl_error *err)
{
    fl_suggestion suggestion = {.typed = name};
    unsigned named = fl_str_is(name, "all") ? (1U << FL_FAULT_KINDS) - 1 : 0;
    fl_suggest_offer(&suggestion, FL_STR("all"));
    for (fl_fault_kind kind = 0; kind < FL_FAULT_KINDS; kind++) {
        named |= fl_str_is(name, fl_fault_name(kind)) ? 1U << kind : 0;
        fl_suggest_offer(&suggestion, fl_cstr(fl_fault_name(kind)));
    }
    *kinds |= named;
    return named || fl_fail_unknown(&suggestion, FL_BAD_USAGE, "kind", err);
}

static bool has_usual_turns(const fl_schema *schema)
{
    for (size_t i = 0; i < schema->field_count; i++)
        if (fl_is_among(FL_USUAL_TURNS " instruction", schema->fields[i].name))
            return true;
    return schema->field_count == 0;
}

static bool bind_drop_faulty(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = drop_faulty};
    const char *typed = ((const fl_step_config *)config)->value, *equals = strrchr(typed, '=');
    const char *field =
        equals ? fl_arena_str(binding->arena, (fl_str){typed, (size_t)(equals - typed)}).ptr : NULL;
    dropping *step = FL_ARENA_NEW(binding->arena, dropping);
    for (fl_str rest = fl_cstr(equals ? equals + 1 : typed), name; fl_str_next(&rest, ',', &name);)
        if (!add_kind(fl_str_trim(name), &step->kinds, err))
            return false;
    if (field && !fl_bind_field(binding, fl_cstr(field), err))
        return false;
    step->layout = (fl_chat_layout){fl_form_of(binding->in, field), .field = field};
    if (!field && step->layout.form == FL_CHAT_ROWS && !has_usual_turns(binding->in))
        return fl_fail(err, FL_NO_FIELD,
                       "the rows are no chats or pairs; name the field of their turns, as "
                       "--drop-faulty FIELD=%s",
                       typed);
    for (fl_fault_kind kind = 0; kind < FL_FAULT_KINDS; kind++)
        step->reasons[kind] =
            fl_arena_format(binding->arena, "--drop-faulty %s", fl_fault_name(kind));
    binding->reads = FL_ALL_FIELDS;
    binding->traits = FL_FILTER_ONLY;
    return fl_bind_map(binding, &ops, step, err);
}

const fl_stage_type fl_drop_faulty_stage = {
    FL_STEP("drop-faulty", FL_OPTION_TEXT, "[FIELD=]KIND,...",
            .help = "Leave out the chats with these faults, as check names them, or `all`"),
    .bind = bind_drop_faulty,
    .is_filter = true,
};

static fl_value without_null_keys(const fl_value *value, fl_arena *arena)
{
    if (value->kind == FL_LIST) {
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value->len);
        for (size_t i = 0; i < value->len; i++)
            items[i] = without_null_keys(&value->items[i], arena);
        return fl_list(items, value->len);
    }
    if (value->kind != FL_MAP)
        return *value;
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, value->len);
    size_t count = 0;
    for (const fl_member *member = value->members; member < value->members + value->len; member++)
        if (member->value.kind != FL_NULL)
            members[count++] = (fl_member){member->key, without_null_keys(&member->value, arena),
                                           member->spelling};
    return fl_map(members, count);
}

static bool drop_null_keys(const void *state, void *local, const fl_row *row, fl_emitter *out,
                           fl_error *err)
{
    (void)local;
    const fl_field_list *fields = state;
    fl_value changed = row->value;
    for (size_t i = 0; i < fields->count; i++) {
        const fl_value *old = fl_value_at(&changed, fields->paths[i]);
        fl_value *place = old ? fl_open_path(&changed, fields->paths[i], out->arena) : NULL;
        if (place)
            *place = without_null_keys(old, out->arena);
    }
    fl_row made = fl_row_with(row, changed);
    return fl_emit(out, &made, err);
}

static bool bind_drop_null_keys(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = drop_null_keys};
    fl_field_list *fields = FL_ARENA_NEW(binding->arena, fl_field_list);
    if (!fl_bind_fields(binding, ((const fl_step_config *)config)->value, fields, err))
        return false;
    for (size_t i = 0; i < fields->count; i++)
        if (!fl_schema_replace(binding->in, fields->paths[i], &fl_type_null, binding->arena))
            return fl_fail(err, FL_BAD_USAGE, "`%.*s` is inside a list; name the whole list",
                           FL_STR_ARG(fields->paths[i]));
    for (size_t i = 0; i < fields->count; i++) {
        const fl_type *type = fl_schema_at(binding->in, fields->paths[i]);
        if (type && fl_type_element(type)->kind == FL_TYPE_STRING)
            fl_job_warn(binding->job,
                        "--drop-null-keys has no effect on `%.*s`, which holds text, not objects",
                        FL_STR_ARG(fields->paths[i]));
    }
    binding->traits = FL_ONE_TO_ONE;
    return fl_bind_map(binding, &ops, fields, err);
}

const fl_stage_type fl_drop_null_keys_stage = {
    FL_STEP("drop-null-keys", FL_OPTION_TEXT, "A,B",
            .help = "Take the keys that are null out of these fields, at any depth"),
    .bind = bind_drop_null_keys,
    .move_values = fl_move_no_values,
};
