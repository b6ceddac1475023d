#include "value/infer.h"

#include <stdlib.h>

#include "base/intern.h"

#define SEEN(kind) (1U << (kind))
/* Facts about integers, kept beside the kinds. */
#define NEGATIVE SEEN(FL_MAP + 1)
#define BEYOND_DOUBLES SEEN(FL_MAP + 2)
#define INTEGERS (SEEN(FL_INT) | SEEN(FL_UINT))

/* An object with more distinct keys than this is a dictionary, and its type is mixed. */
#define MAX_KEYS 100000

/* What was seen at one place in the rows. */
struct fl_inference {
    unsigned seen;
    fl_inference *item;
    fl_intern keys;
    FL_VEC(fl_inference *) fields; /* by key */
};

fl_inference *fl_inference_new(void)
{
    return FL_NEW(fl_inference);
}

static fl_inference *item_of(fl_inference *node)
{
    if (!node->item)
        node->item = fl_inference_new();
    return node->item;
}

/* NULL once there are too many. Rows mostly repeat their keys' order, which `guess` is. */
static fl_inference *field_of(fl_inference *node, fl_str key, size_t guess)
{
    if (guess < node->fields.count && fl_str_eq(node->keys.keys.items[guess], key))
        return node->fields.items[guess];
    if (node->fields.count > MAX_KEYS)
        return NULL;
    size_t index = fl_intern_add(&node->keys, key);
    if (index == node->fields.count)
        FL_PUSH(node->fields, fl_inference_new());
    return node->fields.items[index];
}

void fl_inference_observe(fl_inference *inference, const fl_value *row)
{
    if (!inference)
        return;
    inference->seen |= SEEN(row->kind);
    if (row->kind == FL_INT) {
        inference->seen |= row->integer < 0 ? NEGATIVE : 0;
        inference->seen |= row->integer > FL_EXACT_IN_DOUBLE || row->integer < -FL_EXACT_IN_DOUBLE
                               ? BEYOND_DOUBLES
                               : 0;
    }
    for (size_t i = 0; row->kind == FL_LIST && i < row->len; i++)
        fl_inference_observe(item_of(inference), &row->items[i]);
    for (size_t i = 0; row->kind == FL_MAP && i < row->len; i++)
        fl_inference_observe(field_of(inference, row->members[i].key, i), &row->members[i].value);
}

static void empty(fl_inference *node)
{
    fl_inference_free(node->item);
    for (size_t i = 0; i < node->fields.count; i++)
        fl_inference_free(node->fields.items[i]);
    free(node->fields.items);
    fl_intern_free(&node->keys);
    *node = (fl_inference){0};
}

void fl_inference_merge(fl_inference *inference, fl_inference *later)
{
    if (inference) {
        inference->seen |= later->seen;
        if (later->item)
            fl_inference_merge(item_of(inference), later->item);
        for (size_t i = 0; i < later->fields.count; i++)
            fl_inference_merge(field_of(inference, later->keys.keys.items[i], i),
                               later->fields.items[i]);
    }
    empty(later);
}

static const fl_type *type_of(const fl_inference *node, const fl_type *declared, fl_arena *arena);

static const fl_type *struct_of(const fl_inference *node, const fl_type *declared, fl_arena *arena)
{
    fl_type *type = fl_type_new((fl_type){.kind = FL_TYPE_STRUCT}, arena);
    size_t extra = declared ? declared->field_count : 0;
    fl_field *fields = FL_ARENA_ARRAY(arena, fl_field, node->fields.count + extra);
    fl_field_finder known = {.schema = declared};
    for (size_t i = 0; i < node->fields.count; i++) {
        fl_str name = fl_arena_str(arena, node->keys.keys.items[i]);
        fields[type->field_count++] = (fl_field){
            name, type_of(node->fields.items[i], fl_finder_field(&known, name, i), arena)};
    }
    fl_finder_free(&known);
    for (size_t i = 0; i < extra; i++)
        if (fl_intern_find(&node->keys, declared->fields[i].name) == FL_NONE)
            fields[type->field_count++] = declared->fields[i];
    type->fields = fields;
    type->feature = declared ? declared->feature : NULL;
    type->settings = declared ? declared->settings : NULL;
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

static const fl_type *type_of(const fl_inference *node, const fl_type *declared, fl_arena *arena)
{
    unsigned kinds = node ? node->seen & ~(SEEN(FL_NULL) | NEGATIVE | BEYOND_DOUBLES) : 0;
    if (declared && fl_type_is_json(declared))
        return declared;
    if (declared && declared->kind == FL_TYPE_MIXED)
        declared = NULL;
    if (kinds == 0)
        return declared ? declared : &fl_type_null;
    if (declared && (kinds & ~kinds_in(declared)) == 0)
        return declared;
    switch (kinds) {
    case SEEN(FL_MAP):
        return node->fields.count > MAX_KEYS ? &fl_type_mixed : struct_of(node, declared, arena);
    case SEEN(FL_LIST): {
        fl_type list = declared && declared->item ? *declared : (fl_type){.kind = FL_TYPE_LIST};
        list.item = type_of(node->item, list.item, arena);
        return fl_type_new(list, arena);
    }
    case SEEN(FL_BOOL):
        return &fl_type_bool;
    case SEEN(FL_INT):
        return &fl_type_int64;
    case SEEN(FL_UINT):
    case INTEGERS:
        return node->seen & NEGATIVE
                   ? &fl_type_mixed
                   : fl_type_new((fl_type){.kind = FL_TYPE_INT, .bits = 64, .is_unsigned = true},
                                 arena);
    case SEEN(FL_DOUBLE):
        return &fl_type_float64;
    case SEEN(FL_DOUBLE) | SEEN(FL_INT):
        return node->seen & BEYOND_DOUBLES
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

const fl_schema *fl_inference_schema(const fl_inference *inference, const fl_schema *declared,
                                     fl_arena *arena)
{
    return struct_of(inference, declared, arena);
}

void fl_inference_free(fl_inference *inference)
{
    if (inference)
        empty(inference);
    free(inference);
}
