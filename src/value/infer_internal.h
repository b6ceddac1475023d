/* What inference from values and from JSON text share. */
#ifndef FL_VALUE_INFER_INTERNAL_H
#define FL_VALUE_INFER_INTERNAL_H

#include "base/scan.h"
#include "base/tables/intern.h"
#include "value/infer.h"

#define SEEN(kind) (1U << (kind))
#define INTEGERS (SEEN(FL_INT) | SEEN(FL_UINT))
#define KINDS (SEEN(FL_MAP + 1) - SEEN(FL_BOOL))
/* Facts about text, kept beside the kinds. After NO_DATE it is not looked at. */
#define NO_DATE SEEN(FL_MAP + 1)
#define FRACTION SEEN(FL_MAP + 2) /* of a second */
#define FAR_DATE SEEN(FL_MAP + 3) /* that 64 bits of nanoseconds cannot reach */
#define FILE_OF_DATES SEEN(FL_MAP + 4)
/* Noted only in JSON text. */
#define NOT_FINITE SEEN(FL_MAP + 5)

typedef struct {
    int64_t least, most;
} number_range;

/* What was seen at one place in the rows. */
struct fl_inference {
    unsigned seen;
    number_range integers, lengths, key_counts;
    fl_inference *item;
    fl_intern keys;
    bool has_escaped_key;          /* that JSON cannot spell as it is */
    FL_VEC(fl_inference *) fields; /* by key */
    uint64_t values, objects;      /* how many; nulls are values */
    uint64_t last_object;          /* of the parent, to tell a key that is repeated */
    /* The JSON that last came between the value before and this one, such as `, "id": `. */
    char lead[2 * FL_BLOCK];
    unsigned lead_len; /* 0 if there is none, or it is too long */
};

/* NULL once there are too many. */
fl_inference *fl_inference_field(fl_inference *node, fl_str key);
void fl_inference_note_text(fl_inference *node, fl_str text);

/* Parses an object that has just the node's keys, in their order, into a value for each; false for
 * any other text. Text that the node's field no longer looks at is left empty. */
bool fl_json_parse_like(fl_str json, const fl_inference *node, fl_arena *arena, fl_value *values);

static inline void widen(number_range *range, int64_t number)
{
    range->least = FL_MIN(range->least, number);
    range->most = FL_MAX(range->most, number);
}

static inline fl_inference *item_of(fl_inference *node)
{
    if (!node->item)
        node->item = fl_inference_new();
    return node->item;
}

/* Rows mostly repeat their keys' order, which `guess` is. */
static inline fl_inference *field_of(fl_inference *node, fl_str key, size_t guess)
{
    return guess < node->fields.count && fl_str_eq(node->keys.keys.items[guess], key)
               ? node->fields.items[guess]
               : fl_inference_field(node, key);
}

#endif
