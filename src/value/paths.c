#include "value/paths.h"

static void replace_part(fl_value *parent, const fl_value *part, fl_value value, fl_arena *arena)
{
    if (parent->kind == FL_LIST) {
        fl_value *items = fl_arena_copy(arena, parent->items, parent->len * sizeof *items);
        items[part - parent->items] = value;
        parent->items = items;
        return;
    }
    fl_member *members = fl_arena_copy(arena, parent->members, parent->len * sizeof *members);
    for (size_t i = 0; i < parent->len; i++)
        if (&parent->members[i].value == part)
            members[i] = (fl_member){members[i].key, value, NULL};
    parent->members = members;
}

static const fl_value *part_named(const fl_value *parent, fl_str name)
{
    int64_t index;
    if (parent->kind != FL_LIST || !fl_path_index(name, &index))
        return fl_map_get(parent, name);
    index += index < 0 ? parent->len : 0;
    return index >= 0 && index < parent->len ? &parent->items[index] : NULL;
}

/* With `adds`, the last key may be new. */
static bool put(fl_value *parent, fl_str path, fl_value value, bool adds, fl_arena *arena)
{
    const fl_value *part = part_named(parent, path);
    fl_str name, rest;
    if (part) {
        replace_part(parent, part, value, arena);
        return true;
    }
    for (size_t end = 0; (end = fl_path_step(path, end, &name, &rest)) < path.len; end++) {
        if (!(part = part_named(parent, name)))
            continue;
        fl_value inner = *part;
        if (put(&inner, rest, value, adds, arena)) {
            replace_part(parent, part, inner, arena);
            return true;
        }
    }
    if (!adds || parent->kind != FL_MAP || fl_path_step(path, 0, &name, &rest) < path.len)
        return false;
    *parent = fl_map_with(parent, path, value, arena);
    return true;
}

/* Names the last place on the path that is there. */
static bool fail_absent(const fl_value *root, fl_str path, fl_error *err)
{
    fl_str name, rest, reached = FL_STR("");
    for (size_t end = 0; (end = fl_path_step(path, end, &name, &rest)) < path.len; end++)
        reached = fl_value_at(root, name) ? name : reached;
    const fl_value *last = reached.len ? fl_value_at(root, reached) : NULL;
    if (last && last->kind == FL_LIST)
        return fl_fail(err, FL_BAD_INPUT,
                       "there is no `%.*s`: `%.*s` has %" PRIu32 " items, counted from 0",
                       FL_STR_ARG(path), FL_STR_ARG(reached), last->len);
    if (last && last->kind != FL_MAP)
        return fl_fail(err, FL_BAD_INPUT, "there is no `%.*s`: `%.*s` is %s", FL_STR_ARG(path),
                       FL_STR_ARG(reached), fl_kind_name(last->kind));
    return fl_fail(err, FL_BAD_INPUT, "there is no `%.*s` in the row", FL_STR_ARG(path));
}

bool fl_value_put(fl_value *root, fl_str path, fl_value value, fl_arena *arena, fl_error *err)
{
    return put(root, path, value, !fl_value_at(root, path), arena) || fail_absent(root, path, err);
}

/* Stands for what is about to be removed. Its address tells it from any other text. */
static const char gap[] = "";

static bool is_gap(const fl_value *value)
{
    return value->kind == FL_TEXT && value->text == gap;
}

static fl_value without_gaps(fl_value value, fl_arena *arena)
{
    size_t kept = 0;
    if (value.kind == FL_LIST) {
        fl_value *items = FL_ARENA_ARRAY(arena, fl_value, value.len);
        for (size_t i = 0; i < value.len; i++)
            if (!is_gap(&value.items[i]))
                items[kept++] = without_gaps(value.items[i], arena);
        return fl_list(items, kept);
    }
    if (value.kind != FL_MAP)
        return value;
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, value.len);
    for (const fl_member *member = value.members; member < value.members + value.len; member++)
        if (!is_gap(&member->value))
            members[kept++] =
                (fl_member){member->key, without_gaps(member->value, arena), member->spelling};
    return fl_map(members, kept);
}

bool fl_value_remove(fl_value *root, const fl_str *paths, size_t count, fl_arena *arena,
                     fl_error *err)
{
    const fl_value whole = *root;
    for (size_t i = 0; i < count; i++) {
        if (!fl_value_at(&whole, paths[i]))
            return fail_absent(&whole, paths[i], err);
        /* It finds nothing inside what an earlier path removes. */
        put(root, paths[i], fl_text((fl_str){gap, 0}), false, arena);
    }
    if (count > 0)
        *root = without_gaps(*root, arena);
    return true;
}

void fl_path_dotted(fl_str path, fl_buf *out)
{
    for (size_t at = 0; at < path.len; at++) {
        size_t end = at + 1;
        while (path.ptr[at] == '[' && end < path.len && path.ptr[end] >= '0' &&
               path.ptr[end] <= '9')
            end++;
        bool is_index = end > at + 1 && end < path.len && path.ptr[end] == ']';
        if (!is_index) {
            fl_buf_char(out, path.ptr[at]);
        } else {
            fl_buf_char(out, '.');
            fl_buf_str(out, fl_str_slice(path, at + 1, end));
            at = end;
        }
    }
}

bool fl_paths_meet(fl_str a, fl_str b)
{
    fl_str longer = a.len > b.len ? a : b, shorter = a.len > b.len ? b : a;
    return fl_str_starts(longer, shorter) && (a.len == b.len || longer.ptr[shorter.len] == '.');
}
