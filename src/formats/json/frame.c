#include "formats/json/frame.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/tables/intern.h"
#include "value/json.h"

typedef FL_VEC(fl_member) member_list;

/* pandas writes an integer label, or a time in milliseconds, as a key. */
static bool read_label(fl_str key, int64_t *out)
{
    enum { MOST_DIGITS = 18 };
    bool is_negative = fl_str_starts(key, FL_STR("-"));
    fl_str digits = fl_str_from(key, is_negative);
    if (digits.len == 0 || digits.len > MOST_DIGITS || (digits.ptr[0] == '0' && key.len > 1))
        return false;
    *out = 0;
    for (size_t i = 0; i < digits.len; i++) {
        if (!fl_is_digit(digits.ptr[i]))
            return false;
        *out = *out * 10 + (is_negative ? '0' - digits.ptr[i] : digits.ptr[i] - '0');
    }
    return true;
}

static bool has_number_keys(const fl_value *map)
{
    int64_t label;
    for (size_t i = 0; i < map->len; i++)
        if (!read_label(map->members[i].key, &label))
            return false;
    return true;
}

static bool is_list(const fl_value *value)
{
    return value && value->kind == FL_LIST;
}

/* A Series has `name` in place of `columns`, and always an index. */
static bool is_split(const fl_value *object)
{
    const fl_value *columns = fl_map_get(object, FL_STR("columns")),
                   *index = fl_map_get(object, FL_STR("index")),
                   *data = fl_map_get(object, FL_STR("data"));
    if (!is_list(data) || (index && !is_list(index)))
        return false;
    if (!columns)
        return index && object->len == 3 && fl_map_get(object, FL_STR("name"));
    return is_list(columns) && object->len == 2U + (index != NULL) &&
           (data->len == 0 || is_list(data->items));
}

static bool have_same_keys(const fl_value *a, const fl_value *b)
{
    for (size_t i = 0; a->len == b->len && i < a->len; i++)
        if (!fl_str_eq(a->members[i].key, b->members[i].key))
            return false;
    return a->len == b->len;
}

fl_orient fl_frame_orient(const fl_value *object)
{
    if (object->len == 0)
        return FL_ORIENT_RECORDS;
    if (is_split(object))
        return FL_ORIENT_SPLIT;
    const fl_value *first = &object->members[0].value;
    bool are_alike = true;
    for (size_t i = 0; are_alike && i < object->len; i++)
        are_alike = object->members[i].value.kind == FL_MAP &&
                    have_same_keys(first, &object->members[i].value);
    if (are_alike && first->len > 0 && has_number_keys(first))
        return FL_ORIENT_COLUMNS;
    if (has_number_keys(object))
        return FL_ORIENT_INDEX;
    if (are_alike && first->len == 0 && object->len > 1)
        return FL_ORIENT_COLUMNS;
    return are_alike && object->len > 1 ? FL_ORIENT_UNCLEAR : FL_ORIENT_RECORDS;
}

bool fl_frame_has_even_lists(const fl_value *object)
{
    for (size_t i = 0; i < object->len; i++)
        if (!is_list(&object->members[i].value) ||
            object->members[i].value.len != object->members[0].value.len)
            return false;
    return object->len > 0;
}

typedef struct {
    fl_arena *arena;
    FL_VEC(member_list) rows;
    FL_VEC(fl_value) labels; /* one for each row, or none */
    fl_intern names;         /* of all fields */
    size_t renamed;
    fl_intern row_keys;
} table;

/* `name`, or with a number after it if a field has that name already. */
static fl_str new_name(table *t, fl_str name)
{
    fl_str unused = name;
    while (fl_intern_find(&t->names, unused) != FL_NONE)
        unused = fl_cstr(fl_arena_format(t->arena, "%.*s_%zu", FL_STR_ARG(name), ++t->renamed));
    fl_intern_add(&t->names, unused);
    return unused;
}

static void add_cell(table *t, size_t row, fl_str name, fl_value cell)
{
    if (row == t->rows.count)
        FL_PUSH(t->rows, (member_list){0});
    FL_ARENA_PUSH(t->arena, t->rows.items[row], (fl_member){.key = name, .value = cell});
}

static size_t row_of(table *t, fl_str key)
{
    size_t row = fl_intern_add(&t->row_keys, key);
    if (row == t->rows.count) {
        FL_PUSH(t->rows, (member_list){0});
        FL_PUSH(t->labels, fl_text(key));
    }
    return row;
}

static void type_labels(table *t)
{
    int64_t number;
    for (size_t i = 0; i < t->labels.count; i++)
        if (!read_label(fl_value_str(&t->labels.items[i]), &number))
            return;
    for (size_t i = 0; i < t->labels.count; i++)
        if (read_label(fl_value_str(&t->labels.items[i]), &number))
            t->labels.items[i] = fl_int(number);
}

static bool read_columns(table *t, const fl_value *object, fl_error *err)
{
    for (const fl_member *column = object->members; column < object->members + object->len;
         column++) {
        const fl_value *cells = &column->value, *first = &object->members[0].value;
        if ((cells->kind != FL_MAP && !is_list(cells)) || cells->kind != first->kind)
            return fl_fail(err, FL_BAD_INPUT,
                           "`%.*s` is %s; columns must be all lists or all objects",
                           FL_STR_ARG(column->key), fl_kind_name(cells->kind));
        if (is_list(cells) && cells->len != first->len)
            return fl_fail(err, FL_BAD_INPUT,
                           "the column `%.*s` has %" PRIu32 " cell%s, but `%.*s` has %" PRIu32,
                           FL_STR_ARG(column->key), cells->len, fl_plural(cells->len),
                           FL_STR_ARG(object->members[0].key), first->len);
        fl_intern_add(&t->names, column->key);
        for (size_t i = 0; i < cells->len; i++)
            if (is_list(cells))
                add_cell(t, i, column->key, cells->items[i]);
            else
                add_cell(t, row_of(t, cells->members[i].key), column->key, cells->members[i].value);
    }
    type_labels(t);
    return true;
}

static void read_index(table *t, const fl_value *object, fl_str lone)
{
    for (size_t i = 0; i < object->len; i++) {
        const fl_value *cells = &object->members[i].value;
        fl_member alone = {.key = lone, .value = *cells};
        fl_value row = cells->kind == FL_MAP ? *cells : fl_map(&alone, 1);
        size_t at = row_of(t, object->members[i].key);
        for (size_t k = 0; k < row.len; k++) {
            fl_intern_add(&t->names, row.members[k].key);
            add_cell(t, at, row.members[k].key, row.members[k].value);
        }
    }
    type_labels(t);
}

static bool read_split(table *t, const fl_value *object, fl_str lone, fl_error *err)
{
    const fl_value *columns = fl_map_get(object, FL_STR("columns")),
                   *index = fl_map_get(object, FL_STR("index")),
                   *data = fl_map_get(object, FL_STR("data")),
                   *name = fl_map_get(object, FL_STR("name"));
    if (index && index->len != data->len)
        return fl_fail(err, FL_BAD_INPUT, "`index` and `data` differ in length");
    fl_value series = columns || name->kind == FL_NULL ? fl_text(lone) : *name,
             header = columns ? *columns : fl_list(&series, 1);
    fl_str *names = FL_ARENA_ARRAY(t->arena, fl_str, header.len);
    for (size_t k = 0; k < header.len; k++) {
        fl_buf printed = {0};
        fl_value_print(&header.items[k], &printed);
        names[k] = new_name(t, fl_arena_take(t->arena, &printed));
    }
    for (size_t i = 0; i < data->len; i++) {
        fl_value cells = columns ? data->items[i] : fl_list(&data->items[i], 1);
        if (!is_list(&cells) || cells.len != header.len)
            return fl_fail(err, FL_BAD_INPUT,
                           "row %zu of `data` is not a list of one cell for each of `columns`", i);
        FL_PUSH(t->rows, (member_list){0});
        for (size_t k = 0; k < cells.len; k++)
            add_cell(t, i, names[k], cells.items[k]);
        if (index)
            FL_PUSH(t->labels, index->items[i]);
    }
    return true;
}

static bool labels_say_more(const table *t)
{
    for (size_t i = 0; i < t->labels.count; i++)
        if (t->labels.items[i].kind != FL_INT || t->labels.items[i].integer != (int64_t)i)
            return true;
    return false;
}

static fl_value make_rows(table *t)
{
    bool has_index = labels_say_more(t);
    fl_str index = new_name(t, FL_STR("index"));
    fl_value *rows = FL_ARENA_ARRAY(t->arena, fl_value, t->rows.count);
    for (size_t i = 0; i < t->rows.count; i++) {
        member_list *cells = &t->rows.items[i];
        if (has_index) {
            add_cell(t, i, index, t->labels.items[i]);
            fl_member label = cells->items[cells->count - 1];
            memmove(cells->items + 1, cells->items, (cells->count - 1) * sizeof label);
            cells->items[0] = label;
        }
        rows[i] = fl_map(cells->items, cells->count);
    }
    return fl_list(rows, t->rows.count);
}

bool fl_frame_rows(const fl_value *object, fl_orient orient, fl_str lone, fl_arena *arena,
                   fl_value *out, fl_error *err)
{
    table t = {.arena = arena};
    bool ok = true;
    if (orient == FL_ORIENT_INDEX)
        read_index(&t, object, lone);
    else
        ok = orient == FL_ORIENT_SPLIT ? read_split(&t, object, lone, err)
                                       : read_columns(&t, object, err);
    if (ok)
        *out = make_rows(&t);
    free(t.rows.items);
    free(t.labels.items);
    fl_intern_free(&t.names);
    fl_intern_free(&t.row_keys);
    return ok;
}
