/* --flatten. */
#include <stdlib.h>

#include "stage/releasing.h"
#include "stage/stage.h"
#include "stage/steps/steps_internal.h"
#include "stream/exact_schema.h"
#include "stream/rounds/shared_pass.h"
#include "value/infer.h"
#include "value/lookup.h"

typedef struct {
    fl_str field;
    const fl_type *members; /* a struct */
    fl_intern new_names;    /* by member */
    fl_inference *seen;     /* while the members are being found */
    const char *label;
    bool skips_bad_rows;
} flattening;

static bool fail_no_struct(const flattening *step, const fl_value *value, fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT, "`%.*s` is %s, not a struct%s", FL_STR_ARG(step->field),
                   fl_kind_name(value->kind), value->kind == FL_LIST ? "; --explode it first" : "");
}

static void *open_partial(void *context)
{
    (void)context;
    return fl_inference_new();
}

static bool observe(void *context, void *partial, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)arena;
    const flattening *step = context;
    const fl_value *value = fl_map_get(&row->value, step->field);
    if (value && value->kind == FL_MAP)
        fl_inference_observe(partial, value);
    /* Under --skip-bad-rows, the map counts such a row. */
    return !value || value->kind == FL_MAP || value->kind == FL_NULL || step->skips_bad_rows ||
           fail_no_struct(step, value, err);
}

static bool merge(void *context, void *partial, bool *enough, fl_error *err)
{
    (void)enough, (void)err;
    fl_inference_merge(((flattening *)context)->seen, partial);
    return true;
}

static bool save_partial(void *context, void *partial, fl_buf *out, fl_error *err)
{
    (void)context, (void)err;
    fl_inference_save(partial, out);
    return true;
}

static bool take_partial(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    fl_inference_merge_saved(((flattening *)context)->seen, bytes);
    return true;
}

static void close_partial(void *context, void *partial)
{
    (void)context;
    fl_inference_free(partial);
}

/* The members that the rows have, whatever the first rows suggest, with their declared types. */
static const fl_type *seen_members(const flattening *step, const fl_type *declared, fl_arena *arena)
{
    const fl_type *seen = fl_inference_schema(step->seen, NULL, arena);
    fl_field_finder typed = {
        .schema = fl_inference_schema(step->seen,
                                      declared->kind == FL_TYPE_STRUCT ? declared : NULL, arena)};
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, seen->field_count);
    for (size_t i = 0; i < seen->field_count; i++)
        fields[i] =
            (fl_field){seen->fields[i].name, fl_finder_field(&typed, seen->fields[i].name, i)};
    fl_finder_free(&typed);
    return fl_type_struct(fields, seen->field_count, arena);
}

typedef struct {
    fl_binding *binding;
    flattening *step;
    const fl_type *declared;
} finding;

/* A null struct needs the name of every member, so rows without a stored schema are read first. */
static void *find_members(void *context, fl_error *err)
{
    const finding *find = context;
    fl_binding *binding = find->binding;
    flattening *step = find->step;
    step->seen = fl_inference_new();
    fl_pass pass = {"finding members", binding->reads, step,  false,
                    open_partial,      observe,        merge, .close = close_partial};
    fl_sharing sharing = {fl_key_of(step->field), save_partial, take_partial};
    fl_kept_type *members = fl_pass_share(binding->input, &pass, sharing, binding->job, err)
                                ? fl_keep_type(seen_members(step, find->declared, binding->arena))
                                : NULL;
    fl_inference_free(step->seen);
    return members;
}

static bool bind_schema(fl_binding *binding, flattening *step, fl_error *err)
{
    FL_VEC(fl_field) fields = {0};
    for (size_t i = 0; i < binding->in->field_count; i++) {
        bool is_flattened = fl_str_eq(binding->in->fields[i].name, step->field);
        if (!is_flattened)
            FL_ARENA_PUSH(binding->arena, fields, binding->in->fields[i]);
        for (size_t k = 0; is_flattened && k < step->members->field_count; k++) {
            fl_buf name = {0};
            fl_buf_str(&name, step->field);
            fl_buf_char(&name, '.');
            fl_buf_str(&name, step->members->fields[k].name);
            fl_field member = {fl_arena_take(binding->arena, &name), step->members->fields[k].type};
            fl_intern_add(&step->new_names, member.name);
            FL_ARENA_PUSH(binding->arena, fields, member);
        }
    }
    for (size_t i = 0; i < binding->in->field_count; i++)
        if (fl_intern_find(&step->new_names, binding->in->fields[i].name) != FL_NONE)
            return fl_fail_name_taken(binding->in->fields[i].name, err);
    binding->out = fl_type_struct(fields.items, fields.count, binding->arena);
    return true;
}

static bool flatten(const void *state, void *local, const fl_row *row, fl_emitter *out,
                    fl_error *err)
{
    (void)local;
    const flattening *step = state;
    const fl_value *value = fl_map_get(&row->value, step->field);
    if (value && value->kind != FL_MAP && value->kind != FL_NULL)
        return fail_no_struct(step, value, err) || fl_context(err, "%s", step->label);
    if (!value || step->members->field_count == 0)
        return fl_emit(out, row, err);
    fl_member *members =
        FL_ARENA_ARRAY(out->arena, fl_member, row->value.len + step->members->field_count);
    size_t count = 0;
    for (const fl_member *old = row->value.members; old < row->value.members + row->value.len;
         old++) {
        if (fl_intern_find(&step->new_names, old->key) != FL_NONE)
            return fl_fail_name_taken(old->key, err) || fl_context(err, "%s", step->label);
        if (&old->value != value) {
            members[count++] = *old;
            continue;
        }
        fl_lookup inner = {.map = value->kind == FL_MAP ? value : NULL};
        for (size_t i = 0; i < step->members->field_count; i++) {
            const fl_value *member = fl_look_up(&inner, step->members->fields[i].name);
            members[count++] =
                (fl_member){step->new_names.keys.items[i], member ? *member : fl_null(), NULL};
        }
        fl_intern_free(&inner.keys);
    }
    fl_row changed = fl_row_with(row, fl_map(members, count));
    return fl_emit(out, &changed, err);
}

static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = flatten};
    flattening *step = FL_ARENA_NEW(binding->arena, flattening);
    *step = (flattening){fl_cstr(((const fl_step_config *)config)->value), .label = binding->label,
                         .skips_bad_rows = fl_stream_skips_bad_rows(binding->input)};
    fl_bind_own(binding, fl_release_intern, &step->new_names);
    const fl_type *type = step->members = fl_bind_field(binding, step->field, err);
    if (!type)
        return false;
    if (fl_schema_find(binding->in, step->field) == FL_NONE)
        return fl_fail(err, FL_BAD_INPUT, "it is inside `%.*s`; flatten that first",
                       FL_STR_ARG(fl_schema_root(binding->in, step->field)));
    const fl_source *source = fl_stream_source(binding->input);
    if (type->kind != FL_TYPE_STRUCT || (source && !fl_source_stores_types(source)) ||
        fl_stream_mixture(binding->input)) {
        fl_key key = fl_key_join(fl_stream_key(binding->input), fl_bind_key(binding));
        const fl_kept_type *found = fl_bind_result(binding, &fl_type_result, key, find_members,
                                                   &(finding){binding, step, type}, err);
        if (!found)
            return false;
        step->members = found->type;
    }
    if (step->members->field_count == 0)
        fl_job_warn(binding->job, "%s: no row has a member there, so the field stays", step->label);
    binding->traits = fl_one_to_one_unless_skipping(binding);
    return (step->members->field_count == 0 || bind_schema(binding, step, err)) &&
           fl_bind_map(binding, &ops, step, err);
}

const fl_stage_type fl_flatten_stage = {
    FL_STEP("flatten", FL_OPTION_TEXT, "FIELD",
            .help = "Put a struct's members in its place, as FIELD.member"),
    .bind = bind, .move_values = bind};
