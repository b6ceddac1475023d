/* --fields, --drop, --rename and --explode. */
#include "base/tables/intern.h"
#include "stage/releasing.h"
#include "stage/stage.h"
#include "stage/steps/steps_internal.h"
#include "value/roles.h"

typedef struct {
    fl_field_list fields;
    fl_intern names; /* of `fields`, so that a wide table costs no more than its width */
    fl_str new_name;
} reshaping;

static const char *typed_value(const void *config)
{
    return ((const fl_step_config *)config)->value;
}

static reshaping *bind_list(const char *list, fl_binding *binding, fl_error *err)
{
    reshaping *step = FL_ARENA_NEW(binding->arena, reshaping);
    fl_bind_own(binding, fl_release_intern, &step->names);
    if (!fl_bind_fields(binding, list, &step->fields, err))
        return NULL;
    for (size_t i = 0; i < step->fields.count; i++) {
        if (fl_intern_add(&step->names, step->fields.paths[i]) != i) {
            fl_error_set(err, FL_BAD_INPUT, "`%.*s` is named twice",
                         FL_STR_ARG(step->fields.paths[i]));
            return NULL;
        }
    }
    return step;
}

static bool emit_members(const fl_row *row, const fl_member *members, size_t count, fl_emitter *out,
                         fl_error *err)
{
    fl_row changed = fl_row_with(row, fl_map(members, count));
    return fl_emit(out, &changed, err);
}

/* A field that the row lacks stays absent. */
static bool choose(const void *state, void *local, const fl_row *row, fl_emitter *out,
                   fl_error *err)
{
    (void)local;
    const reshaping *step = state;
    fl_member *members = fl_arena_zero(out->arena, step->fields.count, sizeof *members);
    size_t count = 0;
    for (size_t i = 0; i < row->value.len; i++) {
        size_t place = fl_intern_find(&step->names, row->value.members[i].key);
        if (place != FL_NONE)
            members[place] = row->value.members[i];
    }
    for (size_t i = 0; i < step->fields.count; i++) {
        const fl_value *nested =
            members[i].key.ptr ? NULL : fl_value_at(&row->value, step->fields.paths[i]);
        if (members[i].key.ptr || nested)
            members[count++] =
                nested ? (fl_member){step->fields.paths[i], *nested, NULL} : members[i];
    }
    return emit_members(row, members, count, out, err);
}

static bool bind_fields(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = choose};
    reshaping *step = bind_list(typed_value(config), binding, err);
    if (!step)
        return false;
    const fl_field_list *list = &step->fields;
    fl_field *fields = FL_ARENA_ARRAY(binding->arena, fl_field, list->count);
    for (size_t i = 0; i < list->count; i++)
        fields[i] = (fl_field){list->paths[i], fl_schema_at(binding->in, list->paths[i])};
    binding->out = fl_type_struct(fields, list->count, binding->arena);
    binding->traits = FL_ONE_TO_ONE | FL_REPLACES_ROW;
    return fl_bind_map(binding, &ops, step, err);
}

static bool require_top_level(const fl_binding *binding, fl_str name, fl_error *err)
{
    return fl_schema_find(binding->in, name) != FL_NONE ||
           fl_fail(err, FL_BAD_INPUT,
                   "`%.*s` is inside another field; bring it out first, with --set or --fields",
                   FL_STR_ARG(name));
}

static bool drop(const void *state, void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    (void)local;
    fl_member *members = FL_ARENA_ARRAY(out->arena, fl_member, row->value.len);
    size_t count = 0;
    for (size_t i = 0; i < row->value.len; i++)
        if (fl_intern_find(&((const reshaping *)state)->names, row->value.members[i].key) ==
            FL_NONE)
            members[count++] = row->value.members[i];
    return emit_members(row, members, count, out, err);
}

static bool bind_drop(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = drop};
    reshaping *step = bind_list(typed_value(config), binding, err);
    if (!step)
        return false;
    for (size_t i = 0; i < step->fields.count; i++)
        if (!require_top_level(binding, step->fields.paths[i], err))
            return false;
    FL_VEC(fl_field) kept = {0};
    for (size_t i = 0; i < binding->in->field_count; i++)
        if (fl_intern_find(&step->names, binding->in->fields[i].name) == FL_NONE)
            FL_ARENA_PUSH(binding->arena, kept, binding->in->fields[i]);
    binding->out = fl_type_struct(kept.items, kept.count, binding->arena);
    binding->reads = (fl_projection){0};
    binding->traits = FL_ONE_TO_ONE;
    return fl_bind_map(binding, &ops, step, err);
}

static reshaping *reshaping_of(fl_str name, fl_arena *arena)
{
    reshaping *step = FL_ARENA_NEW(arena, reshaping);
    step->fields = (fl_field_list){fl_arena_copy(arena, &name, sizeof name), 1};
    return step;
}

static bool rename_field(const void *state, void *local, const fl_row *row, fl_emitter *out,
                         fl_error *err)
{
    (void)local;
    const reshaping *step = state;
    fl_member *members = FL_ARENA_ARRAY(out->arena, fl_member, row->value.len);
    for (size_t i = 0; i < row->value.len; i++) {
        members[i] = row->value.members[i];
        if (fl_str_eq(members[i].key, step->fields.paths[0]))
            members[i].key = step->new_name;
        else if (fl_str_eq(members[i].key, step->new_name))
            return fl_fail_name_taken(step->new_name, err);
    }
    return emit_members(row, members, row->value.len, out, err);
}

static bool bind_rename(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = rename_field};
    const char *typed = typed_value(config), *equals = strrchr(typed, '=');
    if (!equals || !equals[1])
        return fl_fail(err, FL_BAD_USAGE, "write it as OLD=NEW");
    fl_str old = {typed, (size_t)(equals - typed)}, new = fl_cstr(equals + 1);
    const fl_type *type = fl_bind_field(binding, old, err);
    if (!type || !require_top_level(binding, old, err))
        return false;
    if (!fl_str_eq(old, new) && fl_schema_find(binding->in, new) != FL_NONE)
        return fl_fail_name_taken(new, err);
    reshaping *step = reshaping_of(old, binding->arena);
    fl_field *fields = fl_arena_copy(binding->arena, binding->in->fields,
                                     binding->in->field_count * sizeof *fields);
    step->new_name = new;
    fields[fl_schema_find(binding->in, old)] =
        (fl_field){new, fl_type_renamed(type, old, new, binding->arena)};
    binding->out = fl_type_struct(fields, binding->in->field_count, binding->arena);
    binding->traits = FL_ONE_TO_ONE;
    return fl_bind_map(binding, &ops, step, err);
}

static bool explode(const void *state, void *local, const fl_row *row, fl_emitter *out,
                    fl_error *err)
{
    (void)local;
    fl_str name = ((const reshaping *)state)->fields.paths[0];
    fl_row item = fl_row_with(row, row->value);
    fl_value *place = fl_open_path(&item.value, name, out->arena);
    const fl_value *list = fl_value_at(&row->value, name);
    if (!place || !list || list->kind == FL_NULL || (list->kind == FL_LIST && list->len == 0)) {
        fl_count_row(out->counts, FL_LEFT_OUT, "--explode found no items", row->number);
        return true;
    }
    if (list->kind != FL_LIST)
        return fl_fail(err, FL_BAD_INPUT, "--explode needs a list, but `%.*s` is %s",
                       FL_STR_ARG(name), fl_kind_name(list->kind));

    for (size_t i = 0; i < list->len; i++) {
        *place = list->items[i];
        item.item = fl_hash_combine(row->item, i);
        if (!fl_emit(out, &item, err))
            return false;
    }
    return true;
}

static bool bind_explode(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = explode};
    fl_str path = fl_cstr(typed_value(config));
    const fl_type *list = fl_bind_field(binding, path, err);
    if (!list)
        return false;
    const fl_type *item = !list->item ? &fl_type_mixed
                          : list->role == FL_CLASS
                              ? fl_type_with_role(list->item, FL_CLASS, NULL, binding->arena)
                              : list->item;
    if (!(binding->out = fl_schema_replace(binding->in, path, item, binding->arena)))
        return fl_fail(err, FL_BAD_INPUT, "it is inside another list; explode that one first");
    return fl_bind_map(binding, &ops, reshaping_of(path, binding->arena), err);
}

const fl_stage_type fl_fields_stage = {
    FL_STEP("fields", FL_OPTION_TEXT, "A,B", .help = "Keep these fields, in this order"),
    .bind = bind_fields, .move_values = bind_fields};
const fl_stage_type fl_drop_stage = {
    FL_STEP("drop", FL_OPTION_TEXT, "A,B", .help = "Remove these fields"), .bind = bind_drop,
    .move_values = bind_drop};
const fl_stage_type fl_rename_stage = {
    FL_STEP("rename", FL_OPTION_TEXT, "OLD=NEW", .help = "Rename a field"), .bind = bind_rename,
    .move_values = bind_rename};
const fl_stage_type fl_explode_stage = {
    FL_STEP("explode", FL_OPTION_TEXT, "FIELD", .help = "Give one row for each item of a list"),
    .bind = bind_explode, .move_values = bind_explode};
