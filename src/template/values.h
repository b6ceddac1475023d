/* The values of a running template. They live in the machine's arena, and borrow the row's text.
 * Lists and dicts are copied from the row when first named, so a template may change them. */
#ifndef FL_TEMPLATE_VALUES_H
#define FL_TEMPLATE_VALUES_H

#include "value/value.h"

typedef struct j_machine j_machine;
typedef struct j_node j_node;
typedef struct j_value j_value;
typedef struct j_list j_list;
typedef struct j_builtin j_builtin;

typedef enum {
    J_UNSET, /* no value at all: an argument that was not given */
    J_UNDEFINED,
    J_NONE,
    J_BOOL,
    J_INT,
    J_BIG, /* an integer beyond 64 bits, as its digits */
    J_FLOAT,
    J_STR,
    J_BYTES,
    /* These have a `list`. A dict's holds keys and values in turn. */
    J_LIST,
    J_TUPLE,
    J_RANGE,
    J_VIEW, /* dict.keys() and the like */
    J_GENERATOR,
    J_DICT,
    J_NAMESPACE,
    J_CYCLER,
    J_JOINER,
    /* These have an `object`. */
    J_LOOP,
    J_MACRO,
    J_FUNCTION,
} j_kind;

/* Flavours of a string, a tuple, a view, an undefined value and a namespace. */
enum { J_MARKUP = 1 };
enum { J_GROUP = 1 };
enum { J_KEYS, J_VALUES, J_ITEMS };
enum { J_OF_NONE = 1, J_OUT_OF_CONTEXT };
enum { J_MODULE = 1 };

struct j_value {
    uint8_t kind;
    uint8_t flavour;
    uint32_t len;
    union {
        int64_t integer; /* also of a bool */
        double real;
        const char *text;
        j_list *list;
        void *object;
        const j_node *origin; /* of an undefined value; may be NULL */
    };
};

struct j_list {
    j_value *items;
    size_t count, capacity;
    size_t position;   /* of a generator, cycler or joiner */
    const char *label; /* how a range or a module prints */
};

typedef struct {
    const j_builtin *builtin;
    j_value self;
} j_function;

static inline j_value j_none(void)
{
    return (j_value){.kind = J_NONE};
}

static inline j_value j_bool(bool truth)
{
    return (j_value){.kind = J_BOOL, .integer = truth};
}

static inline j_value j_int(int64_t integer)
{
    return (j_value){.kind = J_INT, .integer = integer};
}

static inline j_value j_float(double real)
{
    return (j_value){.kind = J_FLOAT, .real = real};
}

static inline j_value j_str(fl_str text)
{
    return (j_value){.kind = J_STR, .len = (uint32_t)text.len, .text = text.ptr};
}

static inline fl_str j_text(j_value value)
{
    return (fl_str){value.text, value.len};
}

static inline bool j_is_number(j_value value)
{
    return value.kind >= J_BOOL && value.kind <= J_FLOAT;
}

static inline bool j_is_small_int(j_value value)
{
    return value.kind == J_BOOL || value.kind == J_INT;
}

/* An optional argument that is neither missing nor None. */
static inline bool j_given(j_value value)
{
    return value.kind != J_UNSET && value.kind != J_NONE;
}

/* Undefined, blamed on the expression that is running. */
j_value j_undefined(const j_machine *m);
/* Python's name: "str", "NoneType". */
const char *j_type_name(j_value value);
bool j_truth(j_value value);
double j_real(j_value number);
/* An integer of any size up to 127 bits. */
__int128 j_wide(j_machine *m, j_value integer);
j_value j_wide_in(fl_arena *arena, __int128 integer);
/* int() of a float. */
j_value j_truncate(j_machine *m, double real);

bool j_equal(j_machine *m, j_value a, j_value b);
/* Below, at or above 0; J_UNORDERED for NaN. Fails for kinds that Python cannot order. */
int j_order(j_machine *m, j_value a, j_value b);
enum { J_UNORDERED = 2 };
bool j_contains(j_machine *m, j_value container, j_value item);

/* An empty value of a kind that has a list. */
j_value j_collection(j_machine *m, j_kind kind, size_t capacity);
void j_append(j_machine *m, j_value collection, j_value item);
j_value j_pair(j_machine *m, j_value first, j_value second);
/* The value stored under `key` in a dict or namespace, or NULL. */
j_value *j_find(j_machine *m, j_value dict, j_value key);
void j_store(j_machine *m, j_value dict, j_value key, j_value value);
/* As dict.update: from a dict or from pairs. */
void j_update(j_machine *m, j_value dict, j_value other);
j_value j_view(j_machine *m, j_value dict, int flavour);

/* What a loop over the value gives. A generator is used up. The items may be the value's own. */
j_list j_items(j_machine *m, j_value value);
/* A new collection of those items. */
j_value j_collect(j_machine *m, j_kind kind, j_value value);
j_value j_reversed(j_machine *m, j_kind kind, j_value value);
size_t j_length(j_machine *m, j_value value);
/* Sorts `items` by `keys`, which are as many, and keeps the order of equal ones. */
void j_sort(j_machine *m, j_list items, const j_value *keys, bool reverse);

j_value j_import(j_machine *m, const fl_value *value);
fl_value j_export(j_machine *m, j_value value, fl_arena *arena);

#endif
