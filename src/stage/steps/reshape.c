/* --fields, --drop, --rename and --explode. */
#include "base/tables/intern.h"
#include "stage/stage.h"

typedef struct {
    fl_field_list fields;
    fl_intern names; /* of `fields`, so that a wide table costs no more than its width */
    fl_str new_name;
} reshaping;

static reshaping *start(fl_binding *binding, bool keeps_count)
{
    binding->keeps_count = keeps_count;
    return binding->state = FL_ARENA_NEW(binding->arena, reshaping);
}

static void release(void *state)
{
    fl_intern_free(&((reshaping *)state)->names);
}

static bool bind_list(fl_binding *binding, fl_error *err)
{
    reshaping *step = start(binding, true);
    if (!fl_bind_fields(binding, binding->section->settings[0].value, &step->fields, err))
        return false;
    for (size_t i = 0; i < step->fields.count; i++)
        if (fl_intern_add(&step->names, step->fields.paths[i]) != i)
            return fl_fail(err, FL_BAD_INPUT, "`%.*s` is named twice",
                           FL_STR_ARG(step->fields.paths[i]));
    return true;
}

static bool emit_members(const fl_row *row, const fl_member *members, size_t count, fl_emitter *out,
                         fl_error *err)
{
    fl_row changed = fl_row_with(row, fl_map(members, count));
    return fl_emit(out, &changed, err);
}

static bool bind_fields(fl_binding *binding, fl_error *err)
{
    if (!bind_list(binding, err))
        return false;
    const fl_field_list *list = &((reshaping *)binding->state)->fields;
    fl_field *fields = FL_ARENA_ARRAY(binding->arena, fl_field, list->count);
    for (size_t i = 0; i < list->count; i++)
        fields[i] = (fl_field){list->paths[i], fl_schema_at(binding->in, list->paths[i])};
    binding->out = fl_type_struct(fields, list->count, binding->arena);
    binding->replaces_row = true;
    return true;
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

static bool require_top_level(const fl_binding *binding, fl_str name, fl_error *err)
{
    return fl_schema_find(binding->in, name) != FL_NONE ||
           fl_fail(err, FL_BAD_INPUT,
                   "`%.*s` is inside another field; bring it out first, with --set or --fields",
                   FL_STR_ARG(name));
}

static bool bind_drop(fl_binding *binding, fl_error *err)
{
    if (!bind_list(binding, err))
        return false;
    const reshaping *step = binding->state;
    for (size_t i = 0; i < step->fields.count; i++)
        if (!require_top_level(binding, step->fields.paths[i], err))
            return false;
    FL_VEC(fl_field) kept = {0};
    for (size_t i = 0; i < binding->in->field_count; i++)
        if (fl_intern_find(&step->names, binding->in->fields[i].name) == FL_NONE)
            FL_ARENA_PUSH(binding->arena, kept, binding->in->fields[i]);
    binding->out = fl_type_struct(kept.items, kept.count, binding->arena);
    binding->reads = (fl_projection){0};
    return true;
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

static bool bind_one(fl_binding *binding, fl_str name, bool keeps_count, fl_error *err)
{
    start(binding, keeps_count)->fields =
        (fl_field_list){fl_arena_copy(binding->arena, &name, sizeof name), 1};
    return fl_bind_field(binding, name, err);
}

static bool fail_taken(fl_str name, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "there is already a field `%.*s`; drop or rename it first",
                   FL_STR_ARG(name));
}

static bool bind_rename(fl_binding *binding, fl_error *err)
{
    const char *typed = binding->section->settings[0].value, *equals = strrchr(typed, '=');
    if (!equals || !equals[1])
        return fl_fail(err, FL_BAD_USAGE, "write it as OLD=NEW");
    fl_str old = {typed, (size_t)(equals - typed)}, new = fl_cstr(equals + 1);
    if (!bind_one(binding, old, true, err) || !require_top_level(binding, old, err))
        return false;
    if (!fl_str_eq(old, new) && fl_schema_find(binding->in, new) != FL_NONE)
        return fail_taken(new, err);
    fl_field *fields = fl_arena_copy(binding->arena, binding->in->fields,
                                     binding->in->field_count * sizeof *fields);
    fields[fl_schema_find(binding->in, old)].name = ((reshaping *)binding->state)->new_name = new;
    binding->out = fl_type_struct(fields, binding->in->field_count, binding->arena);
    return true;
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
            return fail_taken(step->new_name, err);
    }
    return emit_members(row, members, row->value.len, out, err);
}

/* The schema with the list at `path` replaced by its item; NULL if the path enters a list. */
static const fl_type *exploded_type(const fl_type *type, fl_str path, fl_arena *arena)
{
    if (type->kind == FL_TYPE_MIXED || !path.ptr)
        return type->item ? type->item : &fl_type_mixed;
    fl_str name = path, rest = {0};
    if (!fl_schema_field(type, path, 0))
        fl_path_step(path, 0, &name, &rest);
    const fl_type *inner = fl_schema_field(type, name, 0);
    inner = inner ? exploded_type(inner, rest, arena) : NULL;
    return inner ? fl_schema_with(type, name, inner, arena) : NULL;
}

static bool bind_explode(fl_binding *binding, fl_error *err)
{
    fl_str path = fl_cstr(binding->section->settings[0].value);
    return bind_one(binding, path, false, err) &&
           ((binding->out = exploded_type(binding->in, path, binding->arena)) ||
            fl_fail(err, FL_BAD_INPUT, "it is inside another list; explode that one first"));
}

/* Copies the objects on the way to `path`, and returns the place of the value there. */
static fl_value *open_path(fl_value *map, fl_str path, fl_arena *arena)
{
    map->members = fl_arena_copy(arena, map->members, map->len * sizeof *map->members);
    fl_str name, rest;
    if (fl_map_get(map, path))
        return (fl_value *)fl_map_get(map, path);
    fl_path_step(path, 0, &name, &rest);
    fl_value *inner = (fl_value *)fl_map_get(map, name);
    return inner && inner->kind == FL_MAP ? open_path(inner, rest, arena) : NULL;
}

static bool explode(const void *state, void *local, const fl_row *row, fl_emitter *out,
                    fl_error *err)
{
    (void)local;
    fl_str name = ((const reshaping *)state)->fields.paths[0];
    fl_row item = fl_row_with(row, row->value);
    fl_value *place = open_path(&item.value, name, out->arena);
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

const fl_stage_type fl_fields_stage = {
    FL_STEP("fields", FL_OPTION_TEXT, "A,B", .help = "Keep these fields, in this order"),
    .bind = bind_fields, .release = release, .map = &(const fl_map_ops){.map = choose}};
const fl_stage_type fl_drop_stage = {
    FL_STEP("drop", FL_OPTION_TEXT, "A,B", .help = "Remove these fields"), .bind = bind_drop,
    .release = release, .map = &(const fl_map_ops){.map = drop}};
const fl_stage_type fl_rename_stage = {
    FL_STEP("rename", FL_OPTION_TEXT, "OLD=NEW", .help = "Rename a field"), .bind = bind_rename,
    .map = &(const fl_map_ops){.map = rename_field}};
const fl_stage_type fl_explode_stage = {
    FL_STEP("explode", FL_OPTION_TEXT, "FIELD", .help = "Give one row for each item of a list"),
    .bind = bind_explode, .map = &(const fl_map_ops){.map = explode}};
