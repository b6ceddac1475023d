#include "patch/edits.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "value/paths.h"

static int compare_places(const void *first, const void *second)
{
    const fl_placed_line *a = first, *b = second;
    return a->row != b->row ? (a->row > b->row) - (a->row < b->row)
                            : (a->line > b->line) - (a->line < b->line);
}

void fl_sort_edits(fl_placed_line *items, size_t count)
{
    if (count > 1)
        qsort(items, count, sizeof *items, compare_places);
}

fl_edits fl_edits_of_row(fl_edits all, uint64_t row)
{
    size_t first = 0, end = all.count;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (all.items[middle].row < row)
            first = middle + 1;
        else
            end = middle;
    }
    while (end < all.count && all.items[end].row == row)
        end++;
    return end > first ? (fl_edits){all.items + first, end - first} : (fl_edits){0};
}

bool fl_edits_drop(fl_edits edits)
{
    for (size_t i = edits.count; i-- > 0;)
        if (edits.items[i].line->drop)
            return edits.items[i].line->drop == FL_YES;
    return false;
}

fl_str fl_edits_note(fl_edits edits)
{
    for (size_t i = edits.count; i-- > 0;) {
        const fl_value *note = edits.items[i].line->note;
        if (note)
            return note->kind == FL_TEXT ? fl_value_str(note) : FL_STR("");
    }
    return FL_STR("");
}

static bool has_labels(const fl_type *type)
{
    return type->labels;
}

typedef bool class_change(fl_value *value, const fl_type *type, fl_error *err);

static bool change_classes(fl_value *value, const fl_type *type, class_change *change,
                           fl_arena *arena, fl_error *err)
{
    bool ok = true;
    if (!type || !fl_type_has(type, has_labels))
        return true;
    if (value->kind == FL_LIST) {
        fl_value *items = fl_arena_copy(arena, value->items, value->len * sizeof *items);
        value->items = items;
        for (size_t i = 0; ok && i < value->len; i++)
            ok = change_classes(&items[i], type->item, change, arena, err);
    } else if (value->kind == FL_MAP) {
        fl_member *members = fl_arena_copy(arena, value->members, value->len * sizeof *members);
        value->members = members;
        for (size_t i = 0; ok && i < value->len; i++)
            ok = change_classes(&members[i].value, fl_schema_field(type, members[i].key, i), change,
                                arena, err);
    } else if (type->labels) {
        ok = change(value, type, err);
    }
    return ok;
}

static bool to_id(fl_value *value, const fl_type *type, fl_error *err)
{
    /* -1 is what `datasets` has for no class. */
    if (value->kind == FL_INT &&
        (value->integer < -1 || value->integer >= (int64_t)type->label_count))
        return fl_fail(err, FL_BAD_INPUT, "there is no class %" PRId64 "; the ids go from 0 to %zu",
                       value->integer, type->label_count - 1);
    if (value->kind != FL_TEXT)
        return true;
    fl_suggestion suggestion = {.typed = fl_value_str(value)};
    for (size_t i = 0; i < type->label_count; i++) {
        if (fl_str_eq(type->labels[i], suggestion.typed)) {
            *value = fl_uint(i);
            return true;
        }
    }
    for (size_t i = 0; i < type->label_count; i++)
        fl_suggest_offer(&suggestion, type->labels[i]);
    return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "class", err);
}

static bool to_name(fl_value *value, const fl_type *type, fl_error *err)
{
    (void)err;
    if (fl_type_label(type, value).ptr)
        *value = fl_text(fl_type_label(type, value));
    return true;
}

bool fl_classes_as_ids(fl_value *value, const fl_type *type, fl_arena *arena, fl_error *err)
{
    return change_classes(value, type, to_id, arena, err);
}

fl_value fl_classes_as_names(fl_value value, const fl_type *type, fl_arena *arena)
{
    change_classes(&value, type, to_name, arena, NULL);
    return value;
}

bool fl_put_edit(fl_value *row, const fl_schema *schema, fl_str path, fl_value value,
                 fl_arena *arena, fl_error *err)
{
    if (row->kind != FL_MAP || fl_value_at(row, path) || fl_schema_find(schema, path) == FL_NONE)
        return fl_value_put(row, path, value, arena, err);
    *row = fl_map_with(row, path, value, arena);
    return true;
}

bool fl_edits_set(fl_edits edits, const fl_schema *schema, fl_value *row, fl_arena *arena,
                  fl_error *err)
{
    for (size_t i = 0; i < edits.count; i++) {
        const fl_patch_line *line = edits.items[i].line;
        for (size_t k = 0; k < line->set.len; k++) {
            fl_str path = line->set.members[k].key;
            fl_value value = line->set.members[k].value;
            if (!fl_classes_as_ids(&value, fl_schema_at(schema, path), arena, err) ||
                !fl_put_edit(row, schema, path, value, arena, err))
                return fl_context(err, "line %" PRIu64, line->number);
        }
    }
    return true;
}

static bool replaces(fl_str set, fl_str removed)
{
    fl_buf a = {0}, b = {0};
    fl_path_dotted(set, &a);
    fl_path_dotted(removed, &b);
    size_t last = b.len;
    while (last > 0 && b.data[last - 1] != '.')
        last--;
    /* An item that is left out stays out while it is edited, as a row does. */
    bool is_item = last > 0 && fl_path_index(fl_str_from(fl_buf_view(&b), last), &(int64_t){0}),
         does = a.len + is_item <= b.len && fl_paths_meet(fl_buf_view(&a), fl_buf_view(&b));
    fl_buf_free(&a);
    fl_buf_free(&b);
    return does;
}

bool fl_removal_stands(fl_edits edits, size_t index, fl_str path)
{
    for (size_t i = index + 1; i < edits.count; i++)
        for (size_t k = 0; k < edits.items[i].line->set.len; k++)
            if (replaces(edits.items[i].line->set.members[k].key, path))
                return false;
    return true;
}

bool fl_edits_remove(fl_edits edits, fl_value *row, fl_arena *arena, fl_error *err)
{
    FL_VEC(fl_str) paths = {0};
    for (size_t i = 0; i < edits.count; i++) {
        const fl_patch_line *line = edits.items[i].line;
        for (size_t k = 0; k < line->remove.len; k++) {
            fl_str path = fl_value_str(&line->remove.items[k]);
            fl_value tried = *row;
            if (!fl_removal_stands(edits, i, path))
                continue;
            if (!fl_value_at(row, path) && !fl_value_remove(&tried, &path, 1, arena, err))
                return fl_context(err, "line %" PRIu64, line->number);
            FL_ARENA_PUSH(arena, paths, path);
        }
    }
    return fl_value_remove(row, paths.items, paths.count, arena, err);
}

static fl_str canonical(const fl_value *value, const fl_type *type, fl_arena *arena)
{
    fl_buf text = {0};
    fl_value named = value ? fl_classes_as_names(*value, type, arena) : fl_null();
    fl_write_canonical(&named, &text);
    return fl_arena_take(arena, &text);
}

bool fl_check_was(const fl_patch_line *line, const fl_schema *schema, const fl_value *row,
                  fl_arena *arena, fl_error *err)
{
    enum { SHOWN = 80 };
    for (size_t i = 0; i < line->was.len; i++) {
        fl_str path = line->was.members[i].key;
        const fl_type *type = fl_schema_at(schema, path);
        fl_str then = canonical(&line->was.members[i].value, type, arena),
               now = canonical(fl_value_at(row, path), type, arena);
        if (!fl_str_eq(then, now))
            return fl_fail(err, FL_BAD_INPUT, "`%.*s` was %.*s, and in the source it is %.*s",
                           FL_STR_ARG(path), (int)fl_utf8_offset(then, SHOWN), then.ptr,
                           (int)fl_utf8_offset(now, SHOWN), now.ptr);
    }
    return true;
}

fl_str fl_edited_field(const fl_schema *schema, fl_str path)
{
    fl_str name = fl_schema_root(schema, path), rest;
    for (size_t end = 0; fl_schema_find(schema, name) == FL_NONE && end < path.len; end++)
        end = fl_path_step(path, end, &name, &rest);
    if (fl_schema_find(schema, name) == FL_NONE)
        fl_path_step(path, 0, &name, &rest);
    return name;
}

static bool fits(const fl_value *value, const fl_type *type)
{
    if (!type || value->kind == FL_NULL || type->kind == FL_TYPE_MIXED)
        return type;
    bool holds = true;
    switch (value->kind) {
    case FL_BOOL:
        return type->kind == FL_TYPE_BOOL;
    case FL_INT:
        return type->kind == FL_TYPE_FLOAT ||
               ((type->kind == FL_TYPE_INT || type->kind == FL_TYPE_DURATION) &&
                fl_type_has_room(type, value->integer));
    case FL_DOUBLE:
        return type->kind == FL_TYPE_FLOAT;
    case FL_TEXT:
        return type->labels || (type->kind >= FL_TYPE_STRING && type->kind <= FL_TYPE_TIMESTAMP);
    case FL_LIST:
        for (size_t i = 0; holds && i < value->len; i++)
            holds = fits(&value->items[i], type->item);
        return holds && type->kind == FL_TYPE_LIST && (!type->length || type->length == value->len);
    case FL_MAP:
        for (size_t i = 0; holds && i < value->len; i++)
            holds = fits(&value->members[i].value, fl_schema_field(type, value->members[i].key, i));
        return holds && type->kind == FL_TYPE_STRUCT && type->field_count == value->len;
    default:
        return false;
    }
}

/* A field that a value does not fit becomes mixed, and a writer then finds its type from the rows.
 */
const fl_schema *fl_edited_schema(fl_edits all, const fl_schema *schema, fl_arena *arena)
{
    for (size_t i = 0; i < all.count; i++) {
        const fl_value *set = &all.items[i].line->set;
        for (size_t k = 0; k < set->len; k++) {
            fl_str path = set->members[k].key;
            if (!fits(&set->members[k].value, fl_schema_at(schema, path)))
                schema =
                    fl_schema_with(schema, fl_edited_field(schema, path), &fl_type_mixed, arena);
        }
    }
    return schema;
}
