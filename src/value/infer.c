#include "value/infer.h"

#include <stdlib.h>

#include "base/serial.h"
#include "value/array.h"
#include "value/infer_internal.h"
#include "value/json.h"

#define NO_RANGE             \
    {                        \
        INT64_MAX, INT64_MIN \
    }
#define NOTHING_SEEN \
    ((fl_inference){.integers = NO_RANGE, .lengths = NO_RANGE, .key_counts = NO_RANGE})

fl_inference *fl_inference_new(void)
{
    fl_inference *inference = FL_NEW(fl_inference);
    *inference = NOTHING_SEEN;
    return inference;
}

fl_inference *fl_inference_field(fl_inference *node, fl_str key)
{
    if (node->fields.count > FL_MAX_KEYS)
        return NULL;
    size_t index = fl_intern_add(&node->keys, key);
    if (index < node->fields.count)
        return node->fields.items[index];
    FL_PUSH(node->fields, fl_inference_new());
    for (size_t i = 0; i < key.len; i++)
        node->has_escaped_key |=
            (unsigned char)key.ptr[i] < ' ' || key.ptr[i] == '"' || key.ptr[i] == '\\';
    return node->fields.items[index];
}

/* Whether the text starts as the pattern does, where 0 stands for any digit. */
static bool starts_like(fl_str text, const char *pattern)
{
    for (size_t i = 0; pattern[i]; i++)
        if (i == text.len ||
            (pattern[i] == '0' ? !fl_is_digit(text.ptr[i]) : text.ptr[i] != pattern[i]))
            return false;
    return true;
}

void fl_inference_note_text(fl_inference *node, fl_str text)
{
    bool is_date =
        starts_like(text, "0000-00-00") && (text.len == 10 || starts_like(text, "0000-00-00T00") ||
                                            starts_like(text, "0000-00-00 00"));
    for (size_t i = 13; is_date && i < text.len; i++) {
        is_date = fl_is_digit(text.ptr[i]) || memchr(":+-Z.", text.ptr[i], 5);
        node->seen |= text.ptr[i] == '.' ? FRACTION : 0;
    }
    if (!is_date)
        node->seen |= NO_DATE;
    else if (memcmp(text.ptr, "1678", 4) < 0 || memcmp(text.ptr, "2261", 4) > 0)
        node->seen |= FAR_DATE;
}

static void observe_array(fl_inference *node, const fl_value *array)
{
    node->seen |= SEEN(FL_LIST);
    node->values++;
    widen(&node->lengths, array->len);
    for (size_t i = 0; i < array->len; i++) {
        fl_value item = fl_item(array, i);
        fl_inference_observe(item_of(node), &item);
    }
}

void fl_inference_observe(fl_inference *inference, const fl_value *row)
{
    if (!inference)
        return;
    if (fl_is_array(row)) {
        observe_array(inference, row);
        return;
    }
    inference->seen |= SEEN(row->kind);
    inference->values++;
    inference->objects += row->kind == FL_MAP;
    if (row->kind == FL_INT)
        widen(&inference->integers, row->integer);
    if (row->kind == FL_TEXT && !(inference->seen & NO_DATE))
        fl_inference_note_text(inference, fl_value_str(row));
    if (row->kind == FL_LIST)
        widen(&inference->lengths, row->len);
    if (row->kind == FL_MAP)
        widen(&inference->key_counts, row->len);
    for (size_t i = 0; row->kind == FL_LIST && i < row->len; i++)
        fl_inference_observe(item_of(inference), &row->items[i]);
    for (size_t i = 0; row->kind == FL_MAP && i < row->len; i++)
        fl_inference_observe(field_of(inference, row->members[i].key, i), &row->members[i].value);
}

bool fl_inference_check_json(fl_inference *inference, fl_str json, fl_arena *arena)
{
    fl_value values[64];
    size_t count = inference->fields.count;
    if (count == 0 || count > FL_COUNT(values) || inference->has_escaped_key ||
        !fl_json_parse_like(json, inference, arena, values)) {
        fl_error ignored;
        if (!fl_json_parse(json, arena, values, NULL, &ignored) || values->kind != FL_MAP)
            return false;
        fl_inference_observe(inference, values);
        return true;
    }
    inference->values++;
    inference->objects++;
    widen(&inference->key_counts, (int64_t)count);
    for (size_t i = 0; i < count; i++) {
        fl_inference *field = inference->fields.items[i];
        if (values[i].kind == FL_TEXT && field->seen & NO_DATE)
            field->values++;
        else
            fl_inference_observe(field, &values[i]);
    }
    return true;
}

void fl_inference_end_file(fl_inference *inference)
{
    if ((inference->seen & (SEEN(FL_TEXT) | NO_DATE | FRACTION)) == SEEN(FL_TEXT))
        inference->seen |= FILE_OF_DATES;
    if (inference->item)
        fl_inference_end_file(inference->item);
    for (size_t i = 0; i < inference->fields.count; i++)
        fl_inference_end_file(inference->fields.items[i]);
}

static void join(number_range *range, number_range later)
{
    range->least = FL_MIN(range->least, later.least);
    range->most = FL_MAX(range->most, later.most);
}

static void empty(fl_inference *node)
{
    fl_inference_free(node->item);
    for (size_t i = 0; i < node->fields.count; i++)
        fl_inference_free(node->fields.items[i]);
    free(node->fields.items);
    fl_intern_free(&node->keys);
    *node = NOTHING_SEEN;
}

void fl_inference_merge(fl_inference *inference, fl_inference *later)
{
    if (inference) {
        inference->seen |= later->seen;
        inference->values += later->values;
        inference->objects += later->objects;
        join(&inference->integers, later->integers);
        join(&inference->lengths, later->lengths);
        join(&inference->key_counts, later->key_counts);
        if (later->item)
            fl_inference_merge(item_of(inference), later->item);
        for (size_t i = 0; i < later->fields.count; i++)
            fl_inference_merge(field_of(inference, later->keys.keys.items[i], i),
                               later->fields.items[i]);
    }
    empty(later);
}

static void save_range(number_range range, fl_buf *out)
{
    fl_buf_varint(out, (uint64_t)range.least);
    fl_buf_varint(out, (uint64_t)range.most);
}

static number_range take_range(fl_str *bytes)
{
    int64_t least = (int64_t)fl_take_number(bytes);
    return (number_range){least, (int64_t)fl_take_number(bytes)};
}

static void save_node(const fl_inference *node, fl_buf *out)
{
    fl_buf_varint(out, node->seen);
    fl_buf_varint(out, node->values);
    fl_buf_varint(out, node->objects);
    save_range(node->integers, out);
    save_range(node->lengths, out);
    save_range(node->key_counts, out);
    fl_buf_varint(out, node->item != NULL);
    if (node->item)
        save_node(node->item, out);
    fl_buf_varint(out, node->fields.count);
    for (size_t i = 0; i < node->fields.count; i++) {
        fl_save_text(out, node->keys.keys.items[i]);
        save_node(node->fields.items[i], out);
    }
}

static void take_node(fl_inference *node, fl_str *bytes)
{
    node->seen = (unsigned)fl_take_number(bytes);
    node->values = fl_take_number(bytes);
    node->objects = fl_take_number(bytes);
    node->integers = take_range(bytes);
    node->lengths = take_range(bytes);
    node->key_counts = take_range(bytes);
    if (fl_take_number(bytes))
        take_node(item_of(node), bytes);
    for (uint64_t left = fl_take_number(bytes); left > 0; left--)
        take_node(fl_inference_field(node, fl_take_piece(bytes)), bytes);
}

void fl_inference_save(fl_inference *inference, fl_buf *out)
{
    save_node(inference, out);
    fl_inference_merge(NULL, inference);
}

void fl_inference_merge_saved(fl_inference *inference, fl_str bytes)
{
    fl_inference *later = fl_inference_new();
    take_node(later, &bytes);
    fl_inference_merge(inference, later);
    fl_inference_free(later);
}

/* `slots` is how many entries a column for the place would have, nulls and empty lists included. */
static const fl_type *type_of(const fl_inference *node, const fl_type *declared, uint64_t slots,
                              fl_arena *arena);

static size_t count_columns(const fl_type *type)
{
    type = fl_type_element(type);
    if (type->field_count == 0 || (type->traits & (FL_UNEVEN_KEYS | FL_SPARSE)))
        return 1;
    size_t count = 0;
    for (size_t i = 0; i < type->field_count; i++)
        count += count_columns(type->fields[i].type);
    return count;
}

static bool is_sparse_struct(const fl_inference *node, const fl_type *type, uint64_t slots)
{
    return node->objects < slots / 16 && count_columns(type) > 1000;
}

static bool is_sparse_table(const fl_inference *rows)
{
    double cells = (double)rows->objects * (double)rows->fields.count, filled = 0;
    for (size_t i = 0; i < rows->fields.count; i++)
        filled += (double)rows->fields.items[i]->values;
    return cells > 1e8 && cells > 1000 * filled;
}

/* `fields` are the seen ones, then those that are only declared. */
static void take_declared_order(const fl_inference *node, const fl_schema *declared,
                                fl_field *fields, fl_arena *arena)
{
    const fl_field *seen = fl_arena_copy(arena, fields, node->fields.count * sizeof *fields);
    for (size_t i = 0; i < declared->field_count; i++) {
        size_t place = fl_intern_find(&node->keys, declared->fields[i].name);
        fields[i] = place == FL_NONE ? declared->fields[i] : seen[place];
    }
}

static const fl_type *struct_of(const fl_inference *node, const fl_type *declared, bool is_row,
                                uint64_t slots, fl_arena *arena)
{
    fl_type *type = fl_type_new((fl_type){.kind = FL_TYPE_STRUCT}, arena);
    size_t extra = declared && (is_row || declared->feature) ? declared->field_count : 0;
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, node->fields.count + extra);
    fl_field_finder known = {.schema = declared};
    for (size_t i = 0; i < node->fields.count; i++) {
        fl_str name = fl_arena_str(arena, node->keys.keys.items[i]);
        fields[type->field_count++] = (fl_field){
            name, type_of(node->fields.items[i], fl_finder_field(&known, name, i), slots, arena)};
    }
    fl_finder_free(&known);
    for (size_t i = 0; i < extra; i++)
        if (fl_intern_find(&node->keys, declared->fields[i].name) == FL_NONE)
            fields[type->field_count++] = declared->fields[i];
    type->fields = fields;
    if (node->key_counts.least < (int64_t)node->fields.count)
        type->traits = FL_UNEVEN_KEYS;
    if (!declared || declared->kind != FL_TYPE_STRUCT || (declared->traits & FL_INFERRED))
        type->traits |= FL_INFERRED;
    else if (is_row && type->field_count == declared->field_count)
        take_declared_order(node, declared, fields, arena);
    if (is_row ? is_sparse_table(node)
               : (type->traits & FL_INFERRED) && is_sparse_struct(node, type, slots))
        type->traits |= FL_SPARSE;
    /* A feature fixes its fields, and their order. */
    if (declared && declared->feature && type->field_count == declared->field_count)
        return declared;
    return type;
}

/* The kinds of value that a scalar type holds. */
static unsigned kinds_in(const fl_type *type)
{
    switch (type->kind) {
    case FL_TYPE_BOOL:
        return SEEN(FL_BOOL);
    case FL_TYPE_INT:
    case FL_TYPE_DURATION:
        return type->is_unsigned ? INTEGERS : SEEN(FL_INT);
    case FL_TYPE_FLOAT:
        return SEEN(FL_DOUBLE);
    case FL_TYPE_BINARY:
        return SEEN(FL_TEXT) | SEEN(FL_BYTES);
    default:
        return type->kind >= FL_TYPE_STRING && type->kind <= FL_TYPE_TIMESTAMP ? SEEN(FL_TEXT) : 0;
    }
}

static fl_type *with_traits(const fl_type *type, unsigned traits, fl_arena *arena)
{
    fl_type *copy = fl_type_new(*type, arena);
    copy->traits = (uint16_t)traits;
    return copy;
}

static unsigned seen_within(const fl_inference *node)
{
    unsigned seen = node->seen | (node->item ? seen_within(node->item) : 0);
    for (size_t i = 0; i < node->fields.count; i++)
        seen |= seen_within(node->fields.items[i]);
    return seen;
}

static bool fits(const fl_inference *node, const fl_type *declared)
{
    return (node->seen & KINDS & ~kinds_in(declared)) == 0 &&
           (!(node->seen & SEEN(FL_UINT)) || declared->bits == 64) &&
           (!(node->seen & SEEN(FL_INT)) || (fl_type_has_room(declared, node->integers.least) &&
                                             fl_type_has_room(declared, node->integers.most)));
}

static const fl_type *list_of(const fl_inference *node, const fl_type *declared, uint64_t slots,
                              fl_arena *arena)
{
    fl_type list = declared && declared->item ? *declared : (fl_type){.kind = FL_TYPE_LIST};
    const fl_type *item =
        type_of(node->item, list.item, slots + (node->item ? node->item->values : 0), arena);
    bool is_fixed =
        node->lengths.least == (int64_t)list.length && node->lengths.most == (int64_t)list.length;
    /* An array or a map is no longer one if its items have changed their form. */
    bool is_changed =
        list.item &&
        (item->kind != list.item->kind || (item->traits & ~FL_NOT_FINITE) ||
         item->length != list.item->length || item->field_count != list.item->field_count);
    if ((list.length && !is_fixed) || (is_changed && (list.feature || fl_type_is(&list, "map"))))
        list = (fl_type){.kind = FL_TYPE_LIST};
    list.item = item;
    return fl_type_new(list, arena);
}

static const fl_type *plain_type_of(const fl_inference *node, const fl_type *declared,
                                    uint64_t slots, fl_arena *arena)
{
    if (declared && fits(node, declared))
        return declared;
    switch (node->seen & KINDS) {
    case SEEN(FL_MAP):
        return node->fields.count > FL_MAX_KEYS ? &fl_type_mixed
                                                : struct_of(node, declared, false, slots, arena);
    case SEEN(FL_LIST):
        return list_of(node, declared, slots, arena);
    case SEEN(FL_BOOL):
        return &fl_type_bool;
    case SEEN(FL_INT):
        return &fl_type_int64;
    case SEEN(FL_UINT):
    case INTEGERS:
        return node->integers.least < 0
                   ? &fl_type_mixed
                   : fl_type_new((fl_type){.kind = FL_TYPE_INT, .bits = 64, .is_unsigned = true},
                                 arena);
    case SEEN(FL_DOUBLE):
        return &fl_type_float64;
    case SEEN(FL_DOUBLE) | SEEN(FL_INT):
        return node->integers.least < -FL_EXACT_IN_DOUBLE ||
                       node->integers.most > FL_EXACT_IN_DOUBLE
                   ? &fl_type_mixed
                   : fl_type_new((fl_type){.kind = FL_TYPE_FLOAT, .bits = 64, .has_integers = true},
                                 arena);
    case SEEN(FL_TEXT):
        return &fl_type_string;
    case SEEN(FL_BYTES):
    case SEEN(FL_BYTES) | SEEN(FL_TEXT):
        return &fl_type_binary;
    default:
        return &fl_type_mixed;
    }
}

static const fl_type *type_of(const fl_inference *node, const fl_type *declared, uint64_t slots,
                              fl_arena *arena)
{
    bool is_json = declared && fl_type_is_json(declared);
    if (declared && declared->kind == FL_TYPE_MIXED && !is_json)
        declared = NULL;
    if (!node || !(node->seen & KINDS))
        return declared ? declared : &fl_type_null;
    const fl_type *type = is_json ? declared : plain_type_of(node, declared, slots, arena);
    unsigned seen = node->seen, within = type->kind == FL_TYPE_MIXED ? seen_within(node) : 0;
    if (type->kind == FL_TYPE_MIXED)
        return with_traits(type,
                           (seen & SEEN(FL_TEXT) ? FL_HAS_TEXT : 0U) |
                               (within & SEEN(FL_BIGINT) ? FL_HAS_HUGE : 0U) |
                               (within & SEEN(FL_DOUBLE) ? FL_HAS_FLOATS : 0U) |
                               (within & NOT_FINITE ? FL_NOT_FINITE : 0U),
                           arena);
    if (seen & NOT_FINITE)
        return with_traits(type, FL_NOT_FINITE, arena);
    if (type->kind == FL_TYPE_INT && (seen & SEEN(FL_UINT)))
        return with_traits(type, FL_HAS_HUGE, arena);
    if (type->kind == FL_TYPE_STRING && (seen & FILE_OF_DATES))
        return with_traits(type, FL_ONLY_DATES, arena);
    if (!(type->traits & FL_FROM_INT96) || !(seen & (FAR_DATE | NO_DATE)))
        return type;
    fl_type *far = with_traits(type, FL_FAR_DATES, arena);
    far->unit = FL_MICROSECONDS;
    return far;
}

const fl_schema *fl_inference_schema(const fl_inference *inference, const fl_schema *declared,
                                     fl_arena *arena)
{
    return struct_of(inference, declared, true, inference->objects, arena);
}

void fl_inference_free(fl_inference *inference)
{
    if (inference)
        empty(inference);
    free(inference);
}
