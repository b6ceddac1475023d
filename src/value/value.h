/* The values that rows are made of. They are immutable and own nothing: text, items and members
 * live in an arena or in a reader's buffer. */
#ifndef FL_VALUE_VALUE_H
#define FL_VALUE_VALUE_H

#include "base/arena.h"

/* Readers refuse more than this, so code that walks a value may recurse. */
#define FL_MAX_DEPTH 512
/* The most bytes in one record or text, and the most items in one list. */
#define FL_MAX_LENGTH ((size_t)1 << 30)

/* No integer up to this is rounded by a double. */
#define FL_EXACT_IN_DOUBLE ((int64_t)1 << 53)

typedef enum {
    FL_NULL,
    FL_BOOL,
    FL_INT,
    FL_UINT,   /* only above INT64_MAX */
    FL_BIGINT, /* outside both ranges: `text` holds the digits */
    FL_DOUBLE,
    FL_TEXT,  /* valid UTF-8 */
    FL_BYTES, /* in `text`; not valid UTF-8 */
    FL_LIST,
    FL_MAP, /* ordered, with distinct keys */
    /* Only code that asks for arrays ever meets these; see array.h. */
    FL_INT8_ARRAY,
    FL_INT32_ARRAY,
    FL_INT64_ARRAY,
    FL_DOUBLE_ARRAY,
} fl_kind;

typedef struct fl_member fl_member;

typedef struct fl_value {
    fl_kind kind;
    uint32_t len; /* bytes, items or members */
    union {
        bool boolean;
        int64_t integer;
        uint64_t natural;
        double real;
        const char *text;
        const struct fl_value *items;
        const fl_member *members;
        const void *numbers; /* of an array; aligned, in this machine's byte order */
    };
} fl_value;

struct fl_member {
    fl_str key;
    fl_value value;
    /* How a CSV cell spelt this number or bool ("1.50", "TRUE"), NUL-terminated; else NULL. */
    const char *spelling;
};

static inline fl_value fl_null(void)
{
    return (fl_value){.kind = FL_NULL};
}

static inline fl_value fl_bool(bool boolean)
{
    return (fl_value){.kind = FL_BOOL, .boolean = boolean};
}

static inline fl_value fl_int(int64_t integer)
{
    return (fl_value){.kind = FL_INT, .integer = integer};
}

static inline fl_value fl_uint(uint64_t natural)
{
    return (fl_value){.kind = natural > INT64_MAX ? FL_UINT : FL_INT, .natural = natural};
}

static inline fl_value fl_double(double real)
{
    return (fl_value){.kind = FL_DOUBLE, .real = real};
}

static inline fl_value fl_text(fl_str text)
{
    return (fl_value){.kind = FL_TEXT, .len = (uint32_t)text.len, .text = text.ptr};
}

static inline fl_value fl_list(const fl_value *items, size_t count)
{
    return (fl_value){.kind = FL_LIST, .len = (uint32_t)count, .items = items};
}

static inline fl_value fl_map(const fl_member *members, size_t count)
{
    return (fl_value){.kind = FL_MAP, .len = (uint32_t)count, .members = members};
}

/* The bytes of FL_TEXT, FL_BYTES or FL_BIGINT. */
static inline fl_str fl_value_str(const fl_value *value)
{
    return (fl_str){value->text, value->len};
}

static inline bool fl_is_number(const fl_value *value)
{
    return value->kind >= FL_INT && value->kind <= FL_DOUBLE;
}

/* Text if `bytes` is valid UTF-8, else FL_BYTES. */
fl_value fl_text_or_bytes(fl_str bytes);
/* The nearest double to a number or bool. */
double fl_value_real(const fl_value *value);
/* For messages: "null", "text", "a list". */
const char *fl_kind_name(fl_kind kind);

/* NULL if `map` is NULL, is no map, or lacks the key. */
const fl_value *fl_map_get(const fl_value *map, fl_str key);
/* The same for a map, trying the member at `guess` first. */
static inline const fl_value *fl_map_near(const fl_value *map, fl_str key, size_t guess)
{
    return guess < map->len && fl_str_eq(map->members[guess].key, key) ? &map->members[guess].value
                                                                       : fl_map_get(map, key);
}

/* Follows a path such as `meta.score`, `messages[0].content` or `tags.0`. A key that itself
 * holds dots wins. NULL if it leads nowhere. */
const fl_value *fl_value_at(const fl_value *value, fl_str path);
/* Cuts `path` at its first "." or "[" from offset `from`, and returns where. */
size_t fl_path_step(fl_str path, size_t from, fl_str *name, fl_str *rest);
/* Reads such a name as an index into a list. */
bool fl_path_index(fl_str name, int64_t *index);
/* A copy of `map` with `key` replaced in place, or added last. Children are shared. */
fl_value fl_map_with(const fl_value *map, fl_str key, fl_value value, fl_arena *arena);

/* A deep copy that borrows nothing. */
fl_value fl_value_copy(const fl_value *value, fl_arena *arena);

#endif
