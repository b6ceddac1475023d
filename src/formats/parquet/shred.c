#include "formats/parquet/shred.h"

#include <stdlib.h>

#include "formats/columnar/bytes.h"
#include "formats/columnar/store.h"
#include "formats/parquet/thrift.h"
#include "value/array.h"
#include "value/lookup.h"

static pq_leaf leaf_of(const fl_type *type)
{
    size_t width = fl_stored_width(type);
    switch (type->kind) {
    case FL_TYPE_BOOL:
        return (pq_leaf){type, PQ_BOOLEAN, .width = 1};
    case FL_TYPE_FLOAT:
        return (pq_leaf){type,
                         width == 2   ? PQ_FIXED
                         : width == 4 ? PQ_FLOAT
                                      : PQ_DOUBLE,
                         .width = width};
    case FL_TYPE_STRING:
    case FL_TYPE_BINARY:
    case FL_TYPE_DECIMAL:
    case FL_TYPE_MIXED:
        return (pq_leaf){type, width ? PQ_FIXED : PQ_BYTE_ARRAY, .width = width};
    default:
        return (pq_leaf){type, width == 8 ? PQ_INT64 : PQ_INT32, .width = FL_MAX(width, 4)};
    }
}

static fl_kind plain_kind_of(const pq_leaf *leaf)
{
    const fl_type *type = leaf->type;
    return type->kind == FL_TYPE_STRING && !leaf->width                          ? FL_TEXT
           : type->kind == FL_TYPE_INT && type->bits == 64 && !type->is_unsigned ? FL_INT
           : leaf->physical == PQ_DOUBLE                                         ? FL_DOUBLE
           : leaf->physical == PQ_BOOLEAN                                        ? FL_BOOL
                                                                                 : FL_NULL;
}

/* 0 for none. */
static int logical_type_of(const fl_type *type)
{
    static const int logical[] = {
        [FL_TYPE_NULL] = PQ_IS_NULL,           [FL_TYPE_INT] = PQ_IS_INTEGER,
        [FL_TYPE_STRING] = PQ_IS_STRING,       [FL_TYPE_DECIMAL] = PQ_IS_DECIMAL,
        [FL_TYPE_DATE] = PQ_IS_DATE,           [FL_TYPE_TIME] = PQ_IS_TIME,
        [FL_TYPE_TIMESTAMP] = PQ_IS_TIMESTAMP, [FL_TYPE_LIST] = PQ_IS_LIST,
        [FL_TYPE_MIXED] = PQ_IS_JSON};
    return fl_type_is(type, "map")                           ? PQ_IS_MAP
           : fl_type_is(type, "uuid")                        ? PQ_IS_UUID
           : type->kind == FL_TYPE_FLOAT && type->bits == 16 ? PQ_IS_FLOAT16
                                                             : logical[type->kind];
}

static void put_logical_type(pq_builder *to, const fl_type *type)
{
    static const int converted[][2] = {{PQ_IS_STRING, PQ_WAS_UTF8},
                                       {PQ_IS_LIST, PQ_WAS_LIST},
                                       {PQ_IS_MAP, PQ_WAS_MAP},
                                       {PQ_IS_DECIMAL, PQ_WAS_DECIMAL},
                                       {PQ_IS_JSON, PQ_WAS_JSON}};
    int is = logical_type_of(type);
    if (!is)
        return;
    for (size_t i = 0; i < FL_COUNT(converted); i++)
        if (converted[i][0] == is)
            pq_put_int(to, PQ_ELEMENT_CONVERTED, PQ_I32, converted[i][1]);
    if (is == PQ_IS_DECIMAL) {
        pq_put_int(to, PQ_ELEMENT_SCALE, PQ_I32, type->scale);
        pq_put_int(to, PQ_ELEMENT_PRECISION, PQ_I32, type->precision);
    }
    pq_begin(to, PQ_ELEMENT_LOGICAL);
    pq_begin(to, is);
    if (is == PQ_IS_DECIMAL) {
        pq_put_int(to, 1, PQ_I32, type->scale);
        pq_put_int(to, 2, PQ_I32, type->precision);
    } else if (is == PQ_IS_INTEGER) {
        pq_put_int(to, 1, PQ_BYTE, type->bits);
        pq_put(to, 2, type->is_unsigned ? PQ_FALSE : PQ_TRUE);
    } else if (is == PQ_IS_TIME || is == PQ_IS_TIMESTAMP) {
        pq_put(to, 1, type->zone ? PQ_TRUE : PQ_FALSE);
        pq_begin(to, 2);
        pq_begin(to, (int)type->unit);
        pq_end(to);
        pq_end(to);
    }
    pq_end(to);
    pq_end(to);
}

typedef struct {
    pq_layout *layout;
    fl_buf elements, path;
    uint32_t depth; /* names in the path */
} layout_maker;

/* `type` is NULL for the repeated group inside a list or map. */
static void put_element(layout_maker *maker, fl_str name, const fl_type *type, size_t children,
                        int repetition)
{
    pq_builder to = {.out = &maker->elements};
    if (type && !children) {
        pq_leaf leaf = leaf_of(type);
        pq_put_int(&to, PQ_ELEMENT_TYPE, PQ_I32, leaf.physical);
        if (leaf.physical == PQ_FIXED)
            pq_put_int(&to, PQ_ELEMENT_WIDTH, PQ_I32, (int64_t)leaf.width);
    }
    pq_put_int(&to, PQ_ELEMENT_REPETITION, PQ_I32, repetition);
    pq_put_text(&to, PQ_ELEMENT_NAME, name);
    if (children)
        pq_put_int(&to, PQ_ELEMENT_CHILDREN, PQ_I32, (int64_t)children);
    if (type)
        put_logical_type(&to, type);
    pq_end(&to);
    pq_put_text(&(pq_builder){.out = &maker->path}, 0, name);
    maker->depth++;
    maker->layout->element_count++;
}

static void lay_out(layout_maker *maker, fl_str name, const fl_type *type, bool is_key,
                    uint32_t definition, uint32_t repetition)
{
    size_t path_len = maker->path.len;
    uint32_t depth = maker->depth;
    definition += !is_key;
    put_element(maker, name, type, type->item ? 1 : type->field_count,
                is_key ? PQ_REQUIRED : PQ_OPTIONAL);
    if (type->item && fl_type_is(type, "map")) {
        put_element(maker, FL_STR("key_value"), NULL, 2, PQ_REPEATED);
        for (size_t i = 0; i < 2; i++)
            lay_out(maker, type->item->fields[i].name, type->item->fields[i].type, i == 0,
                    definition + 1, repetition + 1);
    } else if (type->item) {
        put_element(maker, FL_STR("list"), NULL, 1, PQ_REPEATED);
        lay_out(maker, FL_STR("element"), type->item, false, definition + 1, repetition + 1);
    } else if (type->field_count == 0) {
        pq_leaf leaf = leaf_of(type);
        leaf.definition = definition;
        leaf.repetition = repetition;
        leaf.plain_kind = plain_kind_of(&leaf);
        leaf.depth = maker->depth;
        leaf.path = fl_arena_str(&maker->layout->arena, fl_buf_view(&maker->path));
        FL_ARENA_PUSH(&maker->layout->arena, maker->layout->leaves, leaf);
    }
    for (size_t i = 0; i < type->field_count; i++)
        lay_out(maker, type->fields[i].name, type->fields[i].type, false, definition, repetition);
    maker->path.len = path_len;
    maker->depth = depth;
}

void pq_layout_make(const fl_schema *schema, pq_layout *out)
{
    *out = (pq_layout){.element_count = 1};
    layout_maker maker = {.layout = out};
    pq_builder root = {.out = &maker.elements};
    pq_put_text(&root, PQ_ELEMENT_NAME, FL_STR("schema"));
    pq_put_int(&root, PQ_ELEMENT_CHILDREN, PQ_I32, (int64_t)schema->field_count);
    pq_end(&root);
    for (size_t i = 0; i < schema->field_count; i++)
        lay_out(&maker, schema->fields[i].name, schema->fields[i].type, false, 0, 0);
    out->elements = fl_arena_take(&out->arena, &maker.elements);
    fl_buf_free(&maker.path);
}

void pq_entries_free(pq_entries *entries)
{
    fl_buf_free(&entries->repetitions);
    fl_buf_free(&entries->definitions);
    fl_buf_free(&entries->values);
}

pq_rows pq_rows_new(const fl_schema *schema, const pq_layout *layout)
{
    return (pq_rows){schema, layout,
                     .leaves = fl_calloc(layout->leaves.count, sizeof(pq_leaf_rows))};
}

void pq_rows_clear(pq_rows *rows)
{
    for (size_t i = 0; i < rows->layout->leaves.count; i++) {
        pq_leaf_rows *leaf = &rows->leaves[i];
        leaf->entries.repetitions.len = leaf->entries.definitions.len = leaf->entries.values.len =
            0;
        leaf->row_sizes.len = leaf->entries_sized = leaf->bytes_sized = 0;
    }
    rows->sizes.count = rows->size = 0;
}

void pq_rows_free(pq_rows *rows)
{
    for (size_t i = 0; i < rows->layout->leaves.count; i++) {
        pq_entries_free(&rows->leaves[i].entries);
        fl_buf_free(&rows->leaves[i].row_sizes);
    }
    free(rows->leaves);
    free(rows->sizes.items);
}

/* As Arrow stores it, but a small integer takes 4 bytes, and a decimal is big-endian. */
static bool put_value(const fl_type *type, const fl_value *value, fl_buf *out)
{
    size_t start = out->len;
    if (!fl_store(type, value, out))
        return false;
    if (type->kind == FL_TYPE_INT && type->bits < 32)
        fl_buf_repeat(out, (char)(value->integer < 0 ? -1 : 0), 4 - type->bits / 8U);
    for (size_t end = out->len - 1; type->kind == FL_TYPE_DECIMAL && start < end; start++, end--) {
        char byte = out->data[start];
        out->data[start] = out->data[end];
        out->data[end] = byte;
    }
    return true;
}

typedef struct {
    pq_rows *rows;
    size_t leaf; /* the next */
    bool lacks_key;
} shredder;

typedef struct {
    unsigned repetition, definition, lists;
    unsigned required; /* 2 at a map's entry and 1 at its key, which take no level */
} levels;

static const fl_value *member_of(shredder *s, fl_lookup *members, fl_str name)
{
    const fl_value *found = fl_look_up(members, name);
    s->lacks_key |= members->map && !found;
    return found;
}

/* Adds the items of a list that is not empty, and whose items are a leaf. */
static bool shred_items(shredder *s, const fl_value *list, levels at)
{
    const pq_leaf *leaf = &s->rows->layout->leaves.items[s->leaf];
    pq_entries *to = &s->rows->leaves[s->leaf++].entries;
    size_t first = to->definitions.len;
    fl_buf_repeat(&to->repetitions, (char)leaf->repetition, list->len);
    to->repetitions.data[first] = (char)at.repetition;
    fl_buf_repeat(&to->definitions, (char)leaf->definition, list->len);
    if (fl_holds_whole_array(leaf->type, list)) {
        fl_store_array(list, leaf->width, &to->values);
        return true;
    }
    for (size_t i = 0; i < list->len; i++) {
        fl_value item = fl_item(list, i);
        if (item.kind == FL_NULL)
            to->definitions.data[first + i] = (char)(leaf->definition - 1);
        else if (!put_value(leaf->type, &item, &to->values))
            return false;
    }
    return true;
}

static bool is_leaf(const fl_type *type)
{
    return !type->item && !type->field_count;
}

/* `value` is NULL below a null or an empty list. */
static bool shred(shredder *s, const fl_type *type, const fl_value *value, levels at)
{
    value = value && value->kind != FL_NULL ? value : NULL;
    at.definition += value && !at.required;
    bool ok = !value || (type->item ? fl_list_fits(type, value)
                                    : !type->field_count || value->kind == FL_MAP);
    if (is_leaf(type)) {
        pq_entries *to = &s->rows->leaves[s->leaf].entries;
        if (s->rows->layout->leaves.items[s->leaf++].repetition)
            fl_buf_char(&to->repetitions, (char)at.repetition);
        fl_buf_char(&to->definitions, (char)at.definition);
        return !value || put_value(type, value, &to->values);
    }
    if (type->item && (!value || value->len == 0))
        return ok && shred(s, type->item, NULL, at);
    if (type->item && is_leaf(type->item))
        return ok && shred_items(s, value, at);
    for (size_t i = 0, first = s->leaf; ok && type->item && i < value->len; i++) {
        s->leaf = first;
        fl_value item = fl_item(value, i);
        ok = shred(s, type->item, &item,
                   (levels){i ? at.lists + 1 : at.repetition, at.definition + 1, at.lists + 1,
                            fl_type_is(type, "map") ? 2 : 0});
    }
    fl_lookup members = {.map = value};
    for (size_t i = 0; ok && i < type->field_count; i++) {
        at.required = at.required == 2;
        ok = shred(s, type->fields[i].type, member_of(s, &members, type->fields[i].name), at);
    }
    fl_lookup_free(&members);
    return ok;
}

static void end_row(pq_rows *rows)
{
    size_t size = 0;
    for (size_t i = 0; i < rows->layout->leaves.count; i++) {
        pq_leaf_rows *leaf = &rows->leaves[i];
        size += leaf->entries.definitions.len + leaf->entries.values.len;
        if (leaf->entries.repetitions.len == 0)
            continue;
        size_t entries = leaf->entries.definitions.len - leaf->entries_sized,
               bytes = leaf->entries.values.len - leaf->bytes_sized;
        fl_buf_varint(&leaf->row_sizes, entries);
        fl_buf_varint(&leaf->row_sizes, bytes);
        leaf->entries_sized += entries;
        leaf->bytes_sized += bytes;
    }
    FL_PUSH(rows->sizes, size - rows->size);
    rows->size = size;
}

/* For a top-level field's value of its leaf's plain kind. */
static inline void put_plain(const fl_value *value, pq_entries *to)
{
    fl_buf_char(&to->definitions, 1);
    if (value->kind == FL_TEXT) {
        fl_buf_little(&to->values, value->len, 4);
        fl_buf_str(&to->values, fl_value_str(value));
    } else if (value->kind == FL_BOOL) {
        fl_buf_char(&to->values, (char)value->boolean);
    } else {
        fl_buf_little(&to->values, value->natural, 8);
    }
}

bool pq_shred(pq_rows *rows, const fl_value *row, atomic_uint *notes, fl_error *err)
{
    const fl_schema *schema = rows->schema;
    shredder s = {.rows = rows};
    fl_lookup members = {.map = row};
    bool ok = true;
    for (size_t i = 0; ok && i < schema->field_count; i++) {
        const fl_field *field = &schema->fields[i];
        s.lacks_key = false;
        const fl_value *value = i < row->len && fl_str_eq(row->members[i].key, field->name)
                                    ? &row->members[i].value
                                    : member_of(&s, &members, field->name);
        if (value && value->kind != FL_NULL && is_leaf(field->type) &&
            value->kind == rows->layout->leaves.items[s.leaf].plain_kind)
            put_plain(value, &rows->leaves[s.leaf++].entries);
        else if (!(ok = shred(&s, field->type, value, (levels){0})))
            fl_fail_to_store(field->name, err);
        if (s.lacks_key && !notes[i])
            notes[i] = 1;
    }
    fl_lookup_free(&members);
    end_row(rows);
    return ok;
}
