#include "stage/steps/join/added_fields.h"

#include <stdlib.h>

#include "stage/releasing.h"
#include "stream/exact_schema.h"
#include "stream/rounds/shared_pass.h"
#include "value/roles.h"

#define SUFFIX "_right"

/* A name is taken if any split has it, so that a field is called the same in all of them. */
static bool take_names_of_other_splits(fl_binding *binding, const fl_schema *other,
                                       fl_intern *taken, fl_error *err)
{
    size_t chosen;
    fl_error ignored;
    fl_dataset *dataset = fl_bind_dataset(binding, &chosen, &ignored);
    for (size_t split = 0; dataset && split < fl_dataset_split_count(dataset); split++) {
        fl_source *source = split == binding->split
                                ? NULL
                                : fl_dataset_source(dataset, split, binding->job, &ignored);
        fl_field_finder stored = {.schema = source ? fl_source_schema(source) : NULL};
        bool may_take = false;
        for (size_t i = 0; source && !may_take && i < other->field_count; i++)
            may_take = fl_intern_find(taken, other->fields[i].name) == FL_NONE &&
                       fl_finder_field(&stored, other->fields[i].name, i);
        fl_finder_free(&stored);
        fl_stream *rows = may_take ? fl_bind_split(binding, split, err) : NULL;
        if (may_take && !rows)
            return false;
        for (size_t i = 0; rows && i < fl_stream_schema(rows)->field_count; i++)
            fl_intern_add(taken, fl_stream_schema(rows)->fields[i].name);
    }
    return true;
}

typedef struct {
    fl_binding *binding;
    const fl_intern *sought;
    fl_intern found;
} seeking;

static bool add_sought(void *context, const fl_row *row, fl_arena *arena, fl_buf *out,
                       fl_error *err)
{
    (void)arena, (void)err;
    for (size_t i = 0; i < row->value.len; i++)
        if (fl_intern_find(((const seeking *)context)->sought, row->value.members[i].key) !=
            FL_NONE)
            fl_save_text(out, row->value.members[i].key);
    return true;
}

static bool take_sought(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    while (bytes.len > 0)
        fl_intern_add(&((seeking *)context)->found, fl_take_piece(&bytes));
    return true;
}

/* Gives a struct of the sought names that any row has. */
static void *seek_names(void *context, fl_error *err)
{
    seeking *s = context;
    fl_arena *arena = s->binding->arena;
    fl_projection sought = {.names = s->sought->keys.items, .count = s->sought->keys.count};
    fl_byte_pass pass = {"finding fields", fl_projection_join(sought, (fl_projection){0}, arena), s,
                         add_sought, take_sought};
    fl_key key = {0};
    for (size_t i = 0; i < sought.count; i++)
        key = fl_key_add(key, sought.names[i]);
    bool ok = fl_byte_pass_share(s->binding->input, &pass, key, false, s->binding->job, err);
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, s->found.keys.count);
    for (size_t i = 0; i < s->found.keys.count; i++)
        fields[i] = (fl_field){s->found.keys.items[i], &fl_type_mixed};
    void *kept = ok ? fl_keep_type(fl_type_struct(fields, s->found.keys.count, arena)) : NULL;
    fl_intern_free(&s->found);
    return kept;
}

static fl_str with_suffix(fl_str name, fl_arena *arena)
{
    return fl_cstr(fl_arena_format(arena, "%.*s" SUFFIX, FL_STR_ARG(name)));
}

/* Rows of JSON may have a field that the first of them lack. */
static bool take_names_of_later_rows(fl_binding *binding, const fl_added_fields *added,
                                     fl_intern *taken, fl_error *err)
{
    fl_source *source = fl_stream_source(binding->input);
    if (fl_stream_schema_is_exact(binding->input) || (source && fl_source_has_header(source)))
        return true;
    if (binding->is_provisional) {
        fl_bind_text(binding, "provisional");
        return true;
    }
    fl_intern sought = {0};
    for (size_t i = 0; i < added->count; i++) {
        fl_str name = added->names.keys.items[i];
        while (fl_intern_find(taken, name) != FL_NONE)
            name = with_suffix(name, binding->arena);
        fl_intern_add(&sought, name);
        fl_intern_add(&sought, with_suffix(name, binding->arena));
    }
    fl_key key = fl_key_join(fl_stream_key(binding->input), fl_bind_key(binding));
    const fl_kept_type *found = fl_bind_result(binding, &fl_type_result, key, seek_names,
                                               &(seeking){binding, .sought = &sought}, err);
    for (size_t i = 0; found && i < found->type->field_count; i++)
        fl_intern_add(taken, found->type->fields[i].name);
    fl_intern_free(&sought);
    return found;
}

/* It keeps its role, but the rows' own field of that role stays the one that counts. */
static const fl_type *ranked_below(const fl_type *type, const fl_schema *in, fl_field *own,
                                   fl_arena *arena)
{
    const fl_field *first = type->role ? fl_field_with_role(in, type->role) : NULL;
    if (!first)
        return type;
    if (!first->type->role && type->role != FL_CLASS)
        own[first - in->fields].type =
            fl_type_with_role(first->type, type->role, fl_usual_role(first->name).pad, arena);
    fl_type *below = fl_type_new(*type, arena);
    below->role_rank = 0;
    return below;
}

/* A name that is free stays, whatever the suffix makes of another. */
static void name_fields(fl_binding *binding, const fl_schema *other, fl_intern *taken,
                        fl_added_fields *added)
{
    fl_arena *arena = binding->arena;
    const fl_schema *in = binding->in;
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, in->field_count + added->count);
    for (size_t i = 0; i < in->field_count; i++)
        fields[i] = in->fields[i];
    added->blanks = fl_arena_zero(arena, added->count, sizeof *added->blanks);
    for (size_t i = 0; i < other->field_count; i++) {
        fl_field field = other->fields[i];
        size_t place = fl_intern_find(&added->names, field.name);
        if (place == FL_NONE)
            continue;
        fl_str name = field.name;
        for (bool is_free = fl_intern_is_new(taken, name); !is_free;) {
            name = with_suffix(name, arena);
            is_free =
                fl_intern_find(&added->names, name) == FL_NONE && fl_intern_is_new(taken, name);
        }
        added->blanks[place].key = name;
        fields[in->field_count + place] =
            (fl_field){name, ranked_below(fl_type_renamed(field.type, field.name, name, arena), in,
                                          fields, arena)};
    }
    binding->out = fl_type_struct(fields, in->field_count + added->count, arena);
}

const fl_added_fields *fl_bind_added_fields(fl_binding *binding, const fl_schema *other,
                                            const fl_field_list *key, fl_error *err)
{
    fl_added_fields *added = FL_ARENA_NEW(binding->arena, fl_added_fields);
    fl_bind_own(binding, fl_release_intern, &added->names);
    for (size_t i = 0; i < other->field_count; i++)
        if (!fl_is_key_field(key, other->fields[i].name))
            fl_intern_add(&added->names, other->fields[i].name);
    added->count = added->names.keys.count;
    fl_intern taken = {0};
    for (size_t i = 0; i < binding->in->field_count; i++)
        fl_intern_add(&taken, binding->in->fields[i].name);
    bool ok = take_names_of_other_splits(binding, other, &taken, err) &&
              take_names_of_later_rows(binding, added, &taken, err);
    if (ok)
        name_fields(binding, other, &taken, added);
    fl_intern_free(&taken);
    return ok ? added : NULL;
}

fl_value fl_with_added_fields(const fl_added_fields *added, const fl_value *row,
                              const fl_other_side *side, fl_str match, fl_arena *arena)
{
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, row->len + added->count),
              *theirs = members + row->len;
    for (size_t i = 0; i < row->len; i++)
        members[i] = row->members[i];
    for (size_t i = 0; i < added->count; i++)
        theirs[i] = added->blanks[i];
    for (size_t place = 0; match.len > 0; place++) {
        fl_member member = fl_take_other_field(side, &match, arena);
        if (place >= added->count || !fl_str_eq(added->names.keys.items[place], member.key))
            place = fl_intern_find(&added->names, member.key);
        if (place == FL_NONE)
            continue;
        theirs[place].value = member.value;
        theirs[place].spelling = member.spelling;
    }
    return fl_map(members, row->len + added->count);
}
