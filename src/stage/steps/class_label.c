#include "stage/steps/class_label.h"

#include "base/suggest.h"
#include "stage/releasing.h"
#include "stage/steps/class_names.h"
#include "stage/steps/steps_internal.h"
#include "value/roles.h"

typedef struct {
    fl_str path;
    const fl_intern *names;
    const fl_type *type; /* that the field's elements had */
    bool is_list, is_top_level;
} labelling;

/* A whole number may be listed as 1 or as 1.0. */
static size_t find_class(const labelling *step, const fl_value *value, fl_str name, fl_arena *arena)
{
    size_t id = fl_intern_find(step->names, name);
    if (id != FL_NONE || !fl_is_number(value))
        return id;
    return fl_intern_find(step->names,
                          fl_str_ends(name, FL_STR(".0"))
                              ? (fl_str){name.ptr, name.len - 2}
                              : fl_cstr(fl_arena_format(arena, "%.*s.0", FL_STR_ARG(name))));
}

static bool to_ids(const labelling *step, const fl_value *value, fl_arena *arena, fl_value *out,
                   fl_error *err)
{
    if (value->kind == FL_LIST) {
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value->len);
        for (size_t i = 0; i < value->len; i++)
            if (!to_ids(step, &value->items[i], arena, &items[i], err))
                return false;
        *out = fl_list(items, value->len);
        return true;
    }
    *out = fl_int(-1);
    if (fl_is_unlabelled(step->type, value))
        return true;
    fl_suggestion suggestion = {.typed = fl_class_name(step->type, value, arena)};
    size_t id = find_class(step, value, suggestion.typed, arena);
    *out = fl_uint(id);
    for (size_t i = 0; id == FL_NONE && i < step->names->keys.count; i++)
        fl_suggest_offer(&suggestion, step->names->keys.items[i]);
    return id != FL_NONE || fl_fail_unknown(&suggestion, FL_BAD_INPUT, "listed label", err) ||
           fl_context(err, "field `%.*s`", FL_STR_ARG(step->path));
}

static bool label(const void *state, void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    (void)local;
    const labelling *step = state;
    fl_row changed = fl_row_with(row, row->value);
    fl_value *nested =
        step->is_top_level ? NULL : fl_open_path(&changed.value, step->path, out->arena);
    const fl_value *old = step->is_top_level ? fl_map_get(&row->value, step->path) : nested;
    fl_value ids = fl_int(-1);
    if (old && !to_ids(step, old, out->arena, &ids, err))
        return false;
    ids = step->is_list && ids.kind != FL_LIST ? fl_null() : ids;
    if (step->is_top_level)
        changed.value = fl_map_with(&row->value, step->path, ids, out->arena);
    else if (nested)
        *nested = ids;
    return fl_emit(out, &changed, err);
}

static const fl_type *label_type(const fl_type *old, const fl_intern *names, fl_arena *arena)
{
    if (old->kind == FL_TYPE_LIST)
        return fl_type_list(label_type(old->item, names, arena), arena);
    return fl_type_new((fl_type){.kind = FL_TYPE_INT,
                                 .bits = 64,
                                 .labels = names->keys.items,
                                 .label_count = names->keys.count},
                       arena);
}

static const fl_intern *listed_names(fl_str list, fl_binding *binding, fl_error *err)
{
    fl_intern *names = FL_ARENA_NEW(binding->arena, fl_intern);
    fl_bind_own(binding, fl_release_intern, names);
    fl_str name;
    for (size_t id = 0; fl_str_next(&list, ',', &name); id++) {
        if (fl_intern_add(names, name) != id) {
            fl_error_set(err, FL_BAD_INPUT, "the label `%.*s` is listed twice", FL_STR_ARG(name));
            return NULL;
        }
    }
    return names;
}

static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = label};
    labelling *step = FL_ARENA_NEW(binding->arena, labelling);
    fl_str given = fl_cstr(((const fl_step_config *)config)->value);
    bool lists = memchr(given.ptr, '=', given.len);
    fl_str_next(&given, '=', &step->path);
    const fl_type *type = fl_bind_field(binding, step->path, err);
    if (type && fl_schema_at(fl_stream_schema(binding->input), step->path))
        type = fl_bind_exact_type(binding, binding->input, step->path, err);
    if (!type)
        return false;
    step->type = fl_type_element(type);
    step->is_list = type->kind == FL_TYPE_LIST;
    step->is_top_level = fl_schema_find(binding->in, step->path) != FL_NONE;
    if (step->type->kind == FL_TYPE_STRUCT ||
        !fl_schema_replace(binding->in, step->path, type, binding->arena))
        return fl_fail(
            err, FL_BAD_INPUT,
            "a class label must be a field of text, or of lists of text, that is inside no list");
    if (!(step->names = lists ? listed_names(given, binding, err)
                              : fl_bind_class_names(binding, step->path, err)))
        return false;
    /* A tokenizer writes the latest class label as `labels`. */
    const fl_type *earlier = fl_latest_class(binding->in, binding->arena).type;
    fl_type *made = fl_type_with_role(label_type(type, step->names, binding->arena), FL_CLASS, NULL,
                                      binding->arena);
    made->role_rank = earlier ? earlier->role_rank + 1 : 0;
    binding->out = fl_schema_replace(binding->in, step->path, made, binding->arena);
    binding->traits = fl_one_to_one_unless_skipping(binding);
    return fl_bind_map(binding, &ops, step, err);
}

const fl_stage_type fl_class_label_stage = {
    FL_STEP("class-label", FL_OPTION_TEXT, "FIELD[=A,B]",
            .help = "Turn names into class ids, in this order or else sorted"),
    .bind = bind,
    .move_values = fl_move_no_values,
};
