#include "formats/parquet/shred.h"

#include "formats/columnar/bytes.h"
#include "formats/columnar/scalars.h"
#include "formats/parquet/thrift.h"
#include "value/json.h"
#include "value/lookup.h"

bool pq_is_json(const fl_type *type)
{
    return type->kind == FL_TYPE_MIXED || (type->kind == FL_TYPE_STRUCT && type->field_count == 0);
}

static pq_leaf leaf_of(const fl_type *type)
{
    bool wide;
    switch (type->kind) {
    case FL_TYPE_BOOL:
        return (pq_leaf){type, PQ_BOOLEAN, .width = 1};
    case FL_TYPE_FLOAT:
        return type->bits == 64 ? (pq_leaf){type, PQ_DOUBLE, .width = 8}
                                : (pq_leaf){type, PQ_FLOAT, .width = 4};
    case FL_TYPE_DECIMAL:
        return (pq_leaf){type, PQ_FIXED,
                         .width = type->precision > 38 ? FL_DECIMAL_BYTES : FL_DECIMAL_BYTES / 2};
    case FL_TYPE_NULL:
    case FL_TYPE_DATE:
    case FL_TYPE_INT:
        wide = type->bits == 64;
        break;
    case FL_TYPE_TIME:
    case FL_TYPE_TIMESTAMP:
    case FL_TYPE_DURATION:
        wide = type->kind != FL_TYPE_TIME || type->unit > FL_MILLISECONDS;
        break;
    default:
        return (pq_leaf){type, .physical = PQ_BYTE_ARRAY};
    }
    return (pq_leaf){type, wide ? PQ_INT64 : PQ_INT32, .width = wide ? 8 : 4};
}

static void put_logical_type(pq_builder *to, const fl_type *type)
{
    static const int logical[] = {[FL_TYPE_NULL] = PQ_IS_NULL,
                                  [FL_TYPE_INT] = PQ_IS_INTEGER,
                                  [FL_TYPE_STRING] = PQ_IS_STRING,
                                  [FL_TYPE_DECIMAL] = PQ_IS_DECIMAL,
                                  [FL_TYPE_DATE] = PQ_IS_DATE,
                                  [FL_TYPE_TIME] = PQ_IS_TIME,
                                  [FL_TYPE_TIMESTAMP] = PQ_IS_TIMESTAMP,
                                  [FL_TYPE_LIST] = PQ_IS_LIST,
                                  [FL_TYPE_MIXED] = 0};
    int is = pq_is_json(type) ? PQ_IS_STRING : logical[type->kind];
    if (!is)
        return;
    if (is == PQ_IS_STRING || is == PQ_IS_LIST || is == PQ_IS_DECIMAL)
        pq_put_int(to, PQ_ELEMENT_CONVERTED, PQ_I32,
                   is == PQ_IS_STRING ? PQ_WAS_UTF8
                   : is == PQ_IS_LIST ? PQ_WAS_LIST
                                      : PQ_WAS_DECIMAL);
    if (is == PQ_IS_DECIMAL) {
        pq_put_int(to, PQ_ELEMENT_SCALE, PQ_I32, FL_MAX(type->scale, 0));
        pq_put_int(to, PQ_ELEMENT_PRECISION, PQ_I32, type->precision);
    }
    pq_begin(to, PQ_ELEMENT_LOGICAL);
    pq_begin(to, is);
    if (is == PQ_IS_DECIMAL) {
        pq_put_int(to, 1, PQ_I32, FL_MAX(type->scale, 0));
        pq_put_int(to, 2, PQ_I32, type->precision);
    } else if (is == PQ_IS_INTEGER) {
        pq_put_int(to, 1, PQ_BYTE, type->bits);
        pq_put(to, 2, type->is_unsigned ? PQ_FALSE : PQ_TRUE);
    } else if (is == PQ_IS_TIME || is == PQ_IS_TIMESTAMP) {
        pq_put(to, 1, type->zone ? PQ_TRUE : PQ_FALSE);
        pq_begin(to, 2);
        pq_begin(to, (int)FL_MAX(type->unit, FL_MILLISECONDS));
        pq_end(to);
        pq_end(to);
    }
    pq_end(to);
    pq_end(to);
}

typedef struct {
    pq_layout *layout;
    fl_buf elements, path;
} layout_maker;

/* `type` is NULL for the repeated group inside a list. */
static void put_element(layout_maker *maker, fl_str name, const fl_type *type, size_t children)
{
    pq_builder to = {.out = &maker->elements};
    if (type && !children) {
        pq_leaf leaf = leaf_of(type);
        pq_put_int(&to, PQ_ELEMENT_TYPE, PQ_I32, leaf.physical);
        if (leaf.physical == PQ_FIXED)
            pq_put_int(&to, PQ_ELEMENT_WIDTH, PQ_I32, (int64_t)leaf.width);
    }
    pq_put_int(&to, PQ_ELEMENT_REPETITION, PQ_I32, type ? PQ_OPTIONAL : PQ_REPEATED);
    pq_put_text(&to, PQ_ELEMENT_NAME, name);
    if (children)
        pq_put_int(&to, PQ_ELEMENT_CHILDREN, PQ_I32, (int64_t)children);
    if (type)
        put_logical_type(&to, type);
    pq_end(&to);
    pq_put_text(&(pq_builder){.out = &maker->path}, 0, name);
    maker->layout->element_count++;
}

static void lay_out(layout_maker *maker, fl_str name, const fl_type *type, uint32_t definition,
                    uint32_t repetition)
{
    size_t path_len = maker->path.len;
    put_element(maker, name, type, type->item ? 1 : type->field_count);
    if (type->item) {
        put_element(maker, FL_STR("list"), NULL, 1);
        lay_out(maker, FL_STR("element"), type->item, definition + 2, repetition + 1);
    } else if (type->field_count == 0) {
        pq_leaf leaf = leaf_of(type);
        leaf.definition = definition;
        leaf.repetition = repetition;
        leaf.path = fl_arena_str(&maker->layout->arena, fl_buf_view(&maker->path));
        FL_ARENA_PUSH(&maker->layout->arena, maker->layout->leaves, leaf);
    }
    for (size_t i = 0; i < type->field_count; i++)
        lay_out(maker, type->fields[i].name, type->fields[i].type, definition + 1, repetition);
    maker->path.len = path_len;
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
        lay_out(&maker, schema->fields[i].name, schema->fields[i].type, 1, 0);
    out->elements = fl_arena_take(&out->arena, &maker.elements);
    fl_buf_free(&maker.path);
}

static bool put_value(const fl_type *type, const fl_value *value, fl_buf *out)
{
    pq_leaf leaf = leaf_of(type);
    int64_t stored;
    if (leaf.physical == PQ_BYTE_ARRAY) {
        size_t start = out->len;
        fl_buf_little(out, 0, 4);
        if (pq_is_json(type))
            fl_json_write(value, out);
        else if (value->kind == FL_TEXT || value->kind == FL_BYTES)
            fl_buf_str(out, fl_value_str(value));
        else
            return false;
        memcpy(out->data + start, &(uint32_t){htole32((uint32_t)(out->len - start - 4))}, 4);
    } else if (type->kind == FL_TYPE_FLOAT && fl_is_number(value)) {
        fl_buf_float(out, fl_value_real(value), leaf.width);
    } else if (type->kind == FL_TYPE_BOOL && value->kind == FL_BOOL) {
        fl_buf_char(out, (char)value->boolean);
    } else if ((type->kind == FL_TYPE_INT || type->kind == FL_TYPE_DURATION) &&
               (value->kind == FL_INT || value->kind == FL_UINT)) {
        fl_buf_little(out, value->natural, leaf.width);
    } else if (type->kind == FL_TYPE_DECIMAL && value->kind == FL_TEXT) {
        fl_decimal_stored(fl_value_str(value), leaf.width, out);
    } else if (type->kind >= FL_TYPE_DATE && type->kind <= FL_TYPE_TIMESTAMP &&
               value->kind == FL_TEXT && fl_moment_stored(type, fl_value_str(value), &stored)) {
        /* Parquet has no unit of seconds. */
        fl_buf_little(out,
                      (uint64_t)stored *
                          (type->kind != FL_TYPE_DATE && type->unit == FL_SECONDS ? 1000 : 1),
                      leaf.width);
    } else {
        return false;
    }
    return true;
}

typedef struct {
    fl_buf *out;
    size_t leaf;
    bool lacks_key;
} shredder;

typedef struct {
    unsigned repetition, definition, lists;
} levels;

static const fl_value *member_of(shredder *s, fl_lookup *members, fl_str name)
{
    const fl_value *found = fl_look_up(members, name);
    s->lacks_key |= members->map && !found;
    return found;
}

/* `value` is NULL below a null or an empty list. */
static bool shred(shredder *s, const fl_type *type, const fl_value *value, levels at)
{
    value = value && value->kind != FL_NULL ? value : NULL;
    at.definition += value != NULL;
    bool ok = !value ||
              (type->item ? value->kind == FL_LIST : !type->field_count || value->kind == FL_MAP);
    if (!type->item && !type->field_count) {
        fl_buf_varint(s->out, ++s->leaf);
        fl_buf_little(s->out, at.repetition | at.definition << 8, 2);
        return !value || put_value(type, value, s->out);
    }
    if (type->item && (!value || value->len == 0))
        return ok && shred(s, type->item, NULL, at);
    for (size_t i = 0, first = s->leaf; ok && type->item && i < value->len; i++) {
        s->leaf = first;
        ok = shred(s, type->item, &value->items[i],
                   (levels){i ? at.lists + 1 : at.repetition, at.definition + 1, at.lists + 1});
    }
    fl_lookup members = {.map = value};
    for (size_t i = 0; ok && i < type->field_count; i++)
        ok = shred(s, type->fields[i].type, member_of(s, &members, type->fields[i].name), at);
    fl_lookup_free(&members);
    return ok;
}

bool pq_shred(const fl_schema *schema, const fl_value *row, atomic_uint *notes, fl_buf *out,
              fl_error *err)
{
    shredder s = {.out = out};
    fl_lookup members = {.map = row};
    bool ok = true;
    for (size_t i = 0; ok && i < schema->field_count; i++) {
        const fl_field *field = &schema->fields[i];
        s.lacks_key = false;
        ok = shred(&s, field->type, member_of(&s, &members, field->name), (levels){0}) ||
             fl_fail(err, FL_BAD_INPUT, "field `%.*s` holds a value that is not of its type",
                     FL_STR_ARG(field->name));
        if (s.lacks_key && !notes[i])
            notes[i] = 1;
    }
    fl_lookup_free(&members);
    fl_buf_char(out, PQ_ROW_END);
    return ok;
}
