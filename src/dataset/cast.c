/* Walks lists and structs, and looks up class names. Values are copied only where they change. */
#include "dataset/cast.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "dataset/cast_scalar.h"
#include "formats/features.h"
#include "value/json.h"

/* One for each place in the features. */
struct fl_cast {
    const fl_type *type;
    fl_intern names; /* of the classes, or of the fields */
    size_t *places;  /* for each distinct name, its class id or its field's index */
    fl_cast **parts; /* the fields, or the one item */
    size_t part_count;
    atomic_bool *has_stray_id; /* for a class label: some value was no id of it */
};

fl_cast *fl_cast_new(const fl_type *features)
{
    fl_cast *cast = FL_NEW(fl_cast);
    size_t names = features->labels ? features->label_count : features->field_count;
    cast->type = features;
    cast->places = fl_calloc(names, sizeof *cast->places);
    for (size_t i = 0; i < names; i++)
        cast->places[fl_intern_add(&cast->names, features->labels ? features->labels[i]
                                                                  : features->fields[i].name)] = i;
    cast->has_stray_id = features->labels ? FL_NEW(atomic_bool) : NULL;
    cast->part_count = features->item ? 1 : features->field_count;
    cast->parts = fl_calloc(cast->part_count, sizeof(fl_cast *));
    for (size_t i = 0; i < cast->part_count; i++)
        cast->parts[i] = fl_cast_new(features->item ? features->item : features->fields[i].type);
    return cast;
}

void fl_cast_free(fl_cast *cast)
{
    if (!cast)
        return;
    for (size_t i = 0; i < cast->part_count; i++)
        fl_cast_free(cast->parts[i]);
    fl_intern_free(&cast->names);
    free(cast->has_stray_id);
    free(cast->places);
    free(cast->parts);
    free(cast);
}

static void explain_ids(const fl_cast *cast, fl_str field, const char *card, fl_job *job)
{
    if (cast->has_stray_id && *cast->has_stray_id)
        fl_job_warn(job,
                    "%s: the classes of `%.*s` have the ids 0 to %zu, but the data holds other "
                    "numbers; all are kept as ids, so their names may be wrong",
                    card, FL_STR_ARG(field), cast->type->label_count - 1);
    for (size_t i = 0; i < cast->part_count; i++)
        explain_ids(cast->parts[i], cast->type->item ? field : cast->type->fields[i].name, card,
                    job);
}

void fl_cast_explain(const fl_cast *cast, const char *card, fl_job *job)
{
    explain_ids(cast, FL_STR(""), card, job);
}

static size_t place_of(const fl_cast *cast, fl_str name)
{
    size_t found = fl_intern_find(&cast->names, name);
    return found == FL_NONE ? FL_NONE : cast->places[found];
}

static bool is_unknown(const fl_type *type)
{
    return type->kind == FL_TYPE_MIXED && !fl_type_is_json(type);
}

bool fl_type_is_media(const fl_type *type)
{
    return type->feature && type->field_count == 2 && fl_str_is(type->fields[0].name, "bytes");
}

static bool is_same_scalar(const fl_type *a, const fl_type *b)
{
    return a->kind == b->kind && a->bits == b->bits && a->is_unsigned == b->is_unsigned &&
           a->unit == b->unit && a->scale == b->scale && a->precision == b->precision &&
           !a->zone == !b->zone;
}

/* Json is all that a card can call a map. */
static bool stays_a_map(const fl_type *stored, const fl_type *declared)
{
    return stored && fl_type_is(stored, "map") && fl_type_is_json(declared);
}

/* Keeps what the file says of a type and a card has no words for. */
static void keep_stored_details(const fl_type *stored, fl_type *type)
{
    if (!is_same_scalar(stored, type) || stored->length != type->length || type->feature)
        return;
    type->index_bits = stored->index_bits;
    type->is_ordered = stored->is_ordered;
    type->categories = stored->categories;
    if (type->kind == FL_TYPE_DECIMAL && !type->dtype && fl_type_lacks_feature(stored))
        type->dtype = stored->dtype;
    if (stored->extension && fl_cast_is_needless(stored, type)) {
        type->extension = stored->extension;
        type->extension_data = stored->extension_data;
    }
}

bool fl_cast_is_needless(const fl_type *stored, const fl_type *declared)
{
    if (stored->kind == FL_TYPE_NULL || is_unknown(declared) || stays_a_map(stored, declared) ||
        (fl_type_is_media(declared) && stored->kind == FL_TYPE_STRUCT))
        return true;
    if (!is_same_scalar(stored, declared) || stored->field_count != declared->field_count ||
        (declared->length && declared->length != stored->length))
        return false;
    for (size_t i = 0; i < stored->field_count; i++)
        if (!fl_str_eq(stored->fields[i].name, declared->fields[i].name) ||
            !fl_cast_is_needless(stored->fields[i].type, declared->fields[i].type))
            return false;
    return !stored->item || fl_cast_is_needless(stored->item, declared->item);
}

const fl_type *fl_cast_type(const fl_type *stored, const fl_type *declared, fl_arena *arena)
{
    if (is_unknown(declared) || stays_a_map(stored, declared))
        return stored ? stored : &fl_type_mixed;
    if (!stored || stored->kind != declared->kind)
        stored = &fl_type_null;
    if (fl_type_is_media(declared) && stored->field_count > 0)
        return fl_features_apply(stored, declared, arena);
    fl_type *type = fl_type_new(*declared, arena);
    keep_stored_details(stored, type);
    if (stored->kind == FL_TYPE_TIMESTAMP && is_same_scalar(stored, declared))
        type->traits = stored->traits;
    if (declared->item)
        type->item = fl_cast_type(stored->item, declared->item, arena);
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, declared->field_count);
    fl_field_finder finder = {.schema = stored};
    for (size_t i = 0; i < declared->field_count; i++) {
        fl_field field = declared->fields[i];
        fields[i] = (fl_field){
            field.name, fl_cast_type(fl_finder_field(&finder, field.name, i), field.type, arena)};
    }
    fl_finder_free(&finder);
    type->fields = fields;
    return type;
}

/* The state of one row's cast. */
typedef struct {
    fl_arena *arena;
    fl_error *err;
    size_t changes; /* counts the values replaced, so that a parent can tell if a child was */
    fl_buf path;    /* to the value that failed, built on the way back */
} casting;

static bool cast_value(casting *c, const fl_cast *to, fl_cast_origin from, fl_value *value);

static bool replace(casting *c, fl_value *value, fl_value with)
{
    *value = with;
    c->changes++;
    return true;
}

static bool refuse(casting *c, const fl_value *value, const char *wanted)
{
    fl_buf text = {0};
    fl_value_print(value, &text);
    size_t shown = fl_utf8_offset(fl_buf_view(&text), 40);
    fl_error_set(c->err, FL_BAD_ROW, "`%.*s%s` is not %s", (int)shown, fl_buf_cstr(&text),
                 shown < text.len ? "..." : "", wanted);
    fl_buf_free(&text);
    return false;
}

static bool fail_inside(casting *c, fl_str name)
{
    fl_buf path = {0};
    fl_buf_printf(&path, "%.*s%s%s", FL_STR_ARG(name), c->path.len ? "." : "",
                  fl_buf_cstr(&c->path));
    fl_buf_free(&c->path);
    c->path = path;
    return false;
}

static bool cast_class_name(casting *c, const fl_cast *to, fl_value *value)
{
    enum { SHOWN = 6 };
    const fl_type *type = to->type;
    fl_str name = fl_value_str(value), trimmed = fl_str_trim(name);
    size_t place = place_of(to, name);
    int64_t id;
    if (place != FL_NONE || (place = place_of(to, trimmed)) != FL_NONE)
        return replace(c, value, fl_uint(place));
    /* pandas writes a column of ids that has gaps as floats. */
    if (fl_str_ends(trimmed, FL_STR(".0")))
        trimmed.len -= 2;
    if (trimmed.len > 1 && trimmed.ptr[0] == '+' && fl_is_digit(trimmed.ptr[1]))
        trimmed = fl_str_from(trimmed, 1);
    if (fl_parse_int(trimmed, &id) && id >= -1 && id < (int64_t)type->label_count)
        return replace(c, value, fl_int(id));
    fl_buf names = {0};
    for (size_t i = 0; i < FL_MIN(type->label_count, SHOWN); i++)
        fl_buf_printf(&names, "%s%.*s", i ? ", " : "one of the classes (",
                      FL_STR_ARG(type->labels[i]));
    fl_buf_text(&names, type->label_count > SHOWN ? ", ...)" : ")");
    return refuse(c, value, fl_arena_take(c->arena, &names).ptr);
}

static bool cast_list(casting *c, const fl_cast *to, fl_cast_origin from, fl_value *list)
{
    size_t length = to->type->length;
    if (list->kind != FL_LIST || (length && list->len != length))
        return refuse(c, list,
                      length ? fl_arena_format(c->arena, "a list of %zu items", length) : "a list");
    from.stored = from.stored ? from.stored->item : NULL;
    const fl_value *items = list->items;
    fl_value *copy = NULL;
    for (size_t i = 0; i < list->len; i++) {
        fl_value item = items[i];
        size_t before = c->changes;
        if (!cast_value(c, to->parts[0], from, &item))
            return fail_inside(c, fl_cstr(fl_arena_format(c->arena, "%zu", i)));
        if (c->changes != before && !copy)
            list->items = copy = fl_arena_copy(c->arena, items, list->len * sizeof *copy);
        if (copy)
            copy[i] = item;
    }
    return true;
}

typedef struct {
    size_t place, index; /* among the features, and in its object */
} placed_member;

static int compare_places(const void *left, const void *right)
{
    const placed_member *a = left, *b = right;
    return a->place != b->place ? (a->place < b->place ? -1 : 1) : (a->index < b->index ? -1 : 1);
}

/* Sorts, since an object may have a few of very many features. Of a repeated key the last counts.
 */
static fl_value in_order(const fl_cast *to, const fl_value *map, fl_arena *arena)
{
    placed_member *placed = FL_ARENA_ARRAY(arena, placed_member, map->len);
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, map->len);
    size_t count = 0;
    for (size_t i = 0; i < map->len; i++)
        placed[i] = (placed_member){place_of(to, map->members[i].key), i};
    qsort(placed, map->len, sizeof *placed, compare_places);
    for (size_t i = 0; i < map->len; i++)
        if (i + 1 == map->len || placed[i].place != placed[i + 1].place)
            members[count++] = map->members[placed[i].index];
    return fl_map(members, count);
}

/* Gives the members the declared order, and with `fills` adds the missing ones as null. */
static bool arrange(casting *c, const fl_cast *to, bool fills, fl_value *map)
{
    const fl_type *type = to->type;
    bool is_arranged = !fills || map->len == type->field_count;
    for (size_t i = 0, next = 0; i < map->len; i++) {
        fl_str key = map->members[i].key;
        size_t place = next < type->field_count && fl_str_eq(key, type->fields[next].name)
                           ? next
                           : place_of(to, key);
        if (place == FL_NONE)
            return fl_fail(c->err, FL_BAD_ROW, "it is not among the features") ||
                   fail_inside(c, key);
        is_arranged &= place >= next;
        next = place + 1;
    }
    if (is_arranged)
        return true;
    if (!fills)
        return replace(c, map, in_order(to, map, c->arena));
    fl_member *members = fl_arena_zero(c->arena, type->field_count, sizeof *members);
    for (size_t i = 0; i < map->len; i++) {
        size_t place = place_of(to, map->members[i].key);
        members[place] = map->members[i];
        members[place].key = type->fields[place].name;
    }
    size_t count = 0;
    for (size_t i = 0; i < type->field_count; i++) {
        if (members[i].key.ptr)
            members[count++] = members[i];
        else if (place_of(to, type->fields[i].name) == i)
            members[count++] = (fl_member){type->fields[i].name, fl_null(), NULL};
    }
    return replace(c, map, fl_map(members, count));
}

static bool cast_struct(casting *c, const fl_cast *to, fl_cast_origin from, fl_value *map)
{
    if (map->kind != FL_MAP)
        return refuse(c, map, "an object");
    if (!arrange(c, to, from.stored || from.lacks_columns, map))
        return false;
    fl_field_finder stored = {.schema = from.stored};
    fl_member *copy = NULL;
    bool ok = true;
    for (size_t i = 0; ok && i < map->len; i++) {
        fl_member member = map->members[i];
        size_t before = c->changes, place = fl_str_eq(member.key, to->type->fields[i].name)
                                                ? i
                                                : place_of(to, member.key);
        from.stored = stored.schema ? fl_finder_field(&stored, member.key, i) : NULL;
        ok = cast_value(c, to->parts[place], from, &member.value) || fail_inside(c, member.key);
        if (c->changes == before)
            continue;
        if (!copy)
            map->members = copy = fl_arena_copy(c->arena, map->members, map->len * sizeof *copy);
        copy[i] = (fl_member){member.key, member.value, NULL};
    }
    if (stored.schema)
        fl_finder_free(&stored);
    return ok;
}

/* Text is a file's path, and binary data its content. */
static bool cast_media(casting *c, const fl_cast *to, fl_cast_origin from, fl_value *value)
{
    if (value->kind == FL_MAP)
        return true;
    if (value->kind != FL_TEXT && value->kind != FL_BYTES)
        return refuse(c, value, "a file's path or bytes");
    bool is_content = from.stored && from.stored->kind == FL_TYPE_BINARY;
    const fl_member members[] = {{to->type->fields[0].name, is_content ? *value : fl_null(), NULL},
                                 {to->type->fields[1].name, is_content ? fl_null() : *value, NULL}};
    return replace(c, value, fl_map(fl_arena_copy(c->arena, members, sizeof members), 2));
}

/* Text that is no JSON stays as it is. */
static void parse_json(casting *c, fl_cast_origin *from, fl_value *value)
{
    fl_value parsed;
    fl_error ignored;
    if (value->kind != FL_TEXT || from->is_json ||
        (from->stored && fl_type_is_json(from->stored)) ||
        !fl_json_parse(fl_value_str(value), c->arena, &parsed, NULL, &ignored))
        return;
    replace(c, value, parsed);
    *from = (fl_cast_origin){.is_json = true};
}

static bool cast_value(casting *c, const fl_cast *to, fl_cast_origin from, fl_value *value)
{
    const fl_type *type = to->type;
    if (value->kind == FL_NULL || is_unknown(type))
        return true;
    if (fl_type_is_media(type))
        return cast_media(c, to, from, value);
    if (type->kind >= FL_TYPE_LIST) {
        parse_json(c, &from, value);
        if (from.stored && from.stored->kind != type->kind)
            from = (fl_cast_origin){.is_json = fl_type_is_json(from.stored)};
        return value->kind == FL_NULL || type->kind == FL_TYPE_MIXED ||
               (type->item ? cast_list : cast_struct)(c, to, from, value);
    }
    if (type->labels && value->kind == FL_TEXT)
        return cast_class_name(c, to, value);
    if (type->label_count > 0 && fl_is_number(value) &&
        (fl_value_real(value) < -1 || fl_value_real(value) >= (double)type->label_count))
        *to->has_stray_id = true;
    if (from.stored && is_same_scalar(from.stored, type))
        return true;
    fl_value cast = *value;
    if (!fl_cast_scalar(from.stored, type, &cast, c->arena)) {
        fl_buf wanted = {0};
        fl_buf_text(&wanted, type->labels ? "a class" : "of the type ");
        if (!type->labels)
            fl_type_dtype(type, &wanted);
        return refuse(c, value, fl_arena_take(c->arena, &wanted).ptr);
    }
    bool is_same =
        cast.kind == value->kind && (cast.kind == FL_BOOL || cast.natural == value->natural);
    return is_same || replace(c, value, cast);
}

bool fl_cast_row(const fl_cast *cast, fl_cast_origin origin, fl_row *row, fl_arena *arena,
                 fl_error *err)
{
    casting c = {.arena = arena, .err = err};
    fl_value value = row->value;
    if (!cast_struct(&c, cast, origin, &value)) {
        fl_error_prepend(err, "field `%s`", fl_buf_cstr(&c.path));
        fl_buf_free(&c.path);
        return false;
    }
    if (c.changes > 0)
        *row = fl_row_with(row, value);
    return true;
}
