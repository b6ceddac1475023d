#include "inspect/editing/origins.h"

#include <stdlib.h>

#include "inspect/editing/row_ids.h"
#include "value/paths.h"

/* A step that moves a list or an object leaves its parts where they are in memory. */
typedef struct {
    const void *parts;
    fl_str path;
} container;

typedef struct {
    fl_made_rows rows;
    fl_arena *arena;
    fl_str *out;
    FL_VEC(const fl_value *) removed;
    FL_VEC(container) containers;

    fl_str path; /* that is sought */

    size_t made;
    fl_intern items;         /* the paths of lists' items, ... */
    FL_VEC(uint64_t) owners; /* ... and the row that has parts of each, or SHARED */
} tracing;

#define SHARED UINT64_MAX

static bool is_removed(const tracing *t, const fl_value *value)
{
    for (size_t i = 0; i < t->removed.count; i++)
        if (t->removed.items[i] == value)
            return true;
    return false;
}

static fl_str joined(fl_str path, fl_str name, fl_arena *arena)
{
    return fl_cstr(fl_arena_format(arena, "%.*s%s%.*s", FL_STR_ARG(path),
                                   path.len && name.len ? "." : "", FL_STR_ARG(name)));
}

static fl_value shadow_of(tracing *t, const fl_value *value, const fl_type *type, fl_str path)
{
    bool is_list = value->kind == FL_LIST;
    /* A step that opens a list or an object must find its null. */
    if (!is_list && value->kind != FL_MAP)
        return value->kind == FL_NULL && (!type || type->kind >= FL_TYPE_LIST) ? *value
                                                                               : fl_text(path);
    fl_value *items = is_list ? FL_ARENA_ARRAY(t->arena, fl_value, value->len + 1) : NULL;
    fl_member *members = is_list ? NULL : FL_ARENA_ARRAY(t->arena, fl_member, value->len + 1);
    size_t count = 0;
    for (size_t i = 0; i < value->len; i++) {
        const fl_value *part = is_list ? &value->items[i] : &value->members[i].value;
        fl_str name =
            is_list ? fl_cstr(fl_arena_format(t->arena, "%zu", i)) : value->members[i].key;
        if (is_removed(t, part))
            continue;
        fl_value shadow = shadow_of(
            t, part, is_list ? (type ? type->item : NULL) : fl_schema_field(type, name, i),
            joined(path, name, t->arena));
        if (is_list)
            items[count++] = shadow;
        else
            members[count++] = (fl_member){name, shadow, NULL};
    }
    FL_ARENA_PUSH(t->arena, t->containers, (container){is_list ? (void *)items : members, path});
    return is_list ? fl_list(items, count) : fl_map(members, count);
}

typedef bool shadow_reader(void *context, void *partial, const fl_row *row, fl_arena *arena,
                           fl_error *err);

static bool send_shadow(fl_patched_source *source, tracing *t, shadow_reader *read, fl_error *err)
{
    fl_stream *patched = fl_pipeline_steps(source->pipeline, 0, err);
    fl_edits edits = fl_edits_of_row(source->edits, t->rows.source->number);
    fl_row row = fl_row_with(t->rows.source, t->rows.source->value);
    if (!patched || !fl_edits_set(edits, fl_stream_schema(source->rows), &row.value, t->arena, err))
        return false;
    for (size_t i = 0; i < edits.count; i++) {
        for (size_t k = 0; k < edits.items[i].line->remove.len; k++) {
            fl_str path = fl_value_str(&edits.items[i].line->remove.items[k]);
            if (fl_removal_stands(edits, i, path))
                FL_ARENA_PUSH(t->arena, t->removed, fl_value_at(&row.value, path));
        }
    }
    row.value = shadow_of(t, &row.value, fl_stream_schema(patched), FL_STR(""));
    fl_stream *one = fl_stream_of_rows(fl_stream_schema(patched), &row, 1, 1),
              *made = fl_pipeline_move_values(source->pipeline, one, err);
    bool ok =
        made &&
        fl_pass_run(made, &(fl_pass){.reads = FL_ALL_FIELDS, .context = t, .add = read}, NULL, err);
    fl_stream_unref(made);
    fl_stream_unref(one);
    return ok;
}

/* Its `ptr` is NULL if the steps made the value. */
static fl_str origin_of(const tracing *t, const fl_value *shadow)
{
    if (shadow && shadow->kind == FL_TEXT)
        return fl_value_str(shadow);
    for (size_t i = 0; shadow && shadow->kind >= FL_LIST && i < t->containers.count; i++)
        if (t->containers.items[i].parts ==
            (shadow->kind == FL_LIST ? (const void *)shadow->items : shadow->members))
            return t->containers.items[i].path;
    return (fl_str){0};
}

/* What the shadow lacks, or has as null, lies within the nearest thing that it has. */
static bool find_value(void *context, void *partial, const fl_row *row, fl_arena *arena,
                       fl_error *err)
{
    (void)partial, (void)arena, (void)err;
    const tracing *t = context;
    size_t place = fl_find_row_id(t->rows.ids, t->rows.count, fl_id_of(row));
    for (size_t end = t->path.len; place != FL_NONE && !t->out[place].ptr && end > 0; end--) {
        if (end < t->path.len && t->path.ptr[end] != '.')
            continue;
        const fl_value *shadow = fl_value_at(&row->value, fl_str_slice(t->path, 0, end));
        fl_str origin = origin_of(t, shadow);
        if (origin.ptr)
            t->out[place] =
                joined(origin, fl_str_from(t->path, FL_MIN(end + 1, t->path.len)), t->arena);
    }
    return true;
}

static bool has_origins_in_place(const fl_patched_source *source, uint64_t number)
{
    const fl_section *step;
    fl_edits edits = fl_edits_of_row(source->edits, number);
    for (size_t i = 0; i < edits.count; i++)
        if (edits.items[i].line->remove.len > 0)
            return false;
    for (size_t i = 0; (step = fl_recipe_step(fl_pipeline_recipe(source->pipeline), i)); i++)
        if (!step->off && fl_stage_of(step->group)->move_values)
            return false;
    return true;
}

bool fl_find_value_origins(fl_patched_source *source, fl_made_rows rows, fl_str path,
                           fl_arena *arena, fl_str *out, fl_error *err)
{
    tracing t = {rows, arena, out, .path = path};
    bool is_in_place = has_origins_in_place(source, rows.source->number);
    for (size_t i = 0; i < rows.count; i++)
        out[i] = is_in_place ? t.path : (fl_str){0};
    if (!is_in_place && !send_shadow(source, &t, find_value, err))
        return false;
    const fl_value *own = fl_value_at(&rows.source->value, t.path);
    bool is_blank = (!own || own->kind == FL_NULL) &&
                    fl_schema_find(fl_stream_schema(source->rows), t.path) != FL_NONE;
    for (size_t i = 0; i < rows.count; i++) {
        if (!out[i].ptr && !is_blank)
            return fl_fail(err, FL_BAD_INPUT,
                           "`%.*s` is made by a step, and a patch edits the source; edit what it "
                           "is made from, or switch the step off",
                           FL_STR_ARG(path));
        out[i] = out[i].ptr ? out[i] : t.path;
    }
    return true;
}

static void claim_items(tracing *t, const fl_value *shadow, uint64_t owner)
{
    for (size_t i = 0; shadow->kind >= FL_LIST && i < shadow->len; i++)
        claim_items(t, shadow->kind == FL_LIST ? &shadow->items[i] : &shadow->members[i].value,
                    owner);
    fl_str path = shadow->kind == FL_TEXT ? fl_value_str(shadow) : FL_STR(""), rest = path, name;
    for (int64_t index; rest.len > 0 && fl_str_next(&rest, '.', &name);) {
        if (!fl_path_index(name, &index))
            continue;
        size_t item =
            fl_intern_add(&t->items, (fl_str){path.ptr, (size_t)(name.ptr - path.ptr) + name.len});
        if (item == t->owners.count)
            FL_ARENA_PUSH(t->arena, t->owners, owner);
        t->owners.items[item] = t->owners.items[item] == owner ? owner : SHARED;
    }
}

static bool find_items(void *context, void *partial, const fl_row *row, fl_arena *arena,
                       fl_error *err)
{
    (void)partial, (void)arena, (void)err;
    tracing *t = context;
    t->made++;
    claim_items(t, &row->value, row->item);
    return true;
}

bool fl_find_item_origins(fl_patched_source *source, fl_made_rows rows, fl_arena *arena,
                          fl_str *out, fl_error *err)
{
    tracing t = {rows, arena, .out = out};
    bool is_whole = rows.ids->item == 0, ok = is_whole || send_shadow(source, &t, find_items, err);
    is_whole |= t.made == 1 && t.owners.count > 0 && t.owners.items[0] == rows.ids->item;
    for (size_t i = 0; i < rows.count; i++)
        out[i] = FL_STR("");
    for (size_t i = 0; !is_whole && i < t.owners.count; i++) {
        size_t place = fl_find_row_id(rows.ids, rows.count,
                                      (fl_row_id){rows.source->number, t.owners.items[i]});
        fl_str item = t.items.keys.items[i];
        if (place != FL_NONE && (out[place].len == 0 || item.len < out[place].len))
            out[place] = fl_arena_str(arena, item);
    }
    fl_intern_free(&t.items);
    for (size_t i = 0; ok && !is_whole && i < rows.count; i++)
        ok = out[i].len > 0 || fl_fail(err, FL_BAD_INPUT,
                                       "no one item of the source makes this row, so a patch "
                                       "cannot leave it out; use --where");
    return ok;
}
