/* The types of a dataset's fields. A schema is the type of a whole row: a struct.
 * Types are immutable once published, and live in an arena of whoever made them. */
#ifndef FL_VALUE_SCHEMA_H
#define FL_VALUE_SCHEMA_H

#include "base/buf.h"
#include "base/error.h"
#include "base/tables/intern.h"
#include "value/value.h"

typedef enum {
    FL_TYPE_NULL, /* nothing but nulls has been seen */
    FL_TYPE_BOOL,
    FL_TYPE_INT,   /* `bits`, `is_unsigned`; a class label if it has `labels` */
    FL_TYPE_FLOAT, /* `bits` */
    FL_TYPE_STRING,
    FL_TYPE_BINARY,
    /* The values of these four are text. */
    FL_TYPE_DECIMAL, /* `precision`, `scale` */
    FL_TYPE_DATE,
    FL_TYPE_TIME,      /* `unit` */
    FL_TYPE_TIMESTAMP, /* `unit`, `zone` */
    FL_TYPE_DURATION,  /* an integer count of `unit` */
    FL_TYPE_LIST,      /* `item`, `length` */
    FL_TYPE_STRUCT,    /* `fields` */
    FL_TYPE_MIXED,     /* values of several kinds, or of a kind not known yet */
} fl_type_kind;

typedef enum { FL_SECONDS, FL_MILLISECONDS, FL_MICROSECONDS, FL_NANOSECONDS } fl_time_unit;

/* What is known of a type's values, beyond the type. */
enum {
    FL_UNEVEN_KEYS = 1,   /* a struct's objects do not all have the same keys */
    FL_HAS_TEXT = 2,      /* some values of a mixed type are text */
    FL_HAS_HUGE = 4,      /* some integers are beyond int64, or in a mixed type beyond 64 bits */
    FL_ONLY_DATES = 8,    /* in some written file, all of this text looks like dates */
    FL_FROM_INT96 = 16,   /* nanoseconds that may not fit in 64 bits */
    FL_FAR_DATES = 32,    /* they did not, so the unit became microseconds */
    FL_HAS_FLOATS = 64,   /* somewhere in the values of a mixed type */
    FL_MADE_JSON = 128,   /* no other feature could hold them */
    FL_NOT_FINITE = 256,  /* written JSON has NaN or Infinity here */
    FL_INFERRED = 512,    /* no file or card declares this struct */
    FL_SPARSE = 1024,     /* as columns, this wide struct would be nearly all nulls */
    FL_HAD_LABELS = 2048, /* before it was made Json */
};

/* What a field is for. The stage that makes a field gives its type a role, so the role follows the
 * field through --rename, --fields and --carry. */
typedef enum {
    FL_NO_ROLE,
    FL_INPUT_TEXT,  /* what a template gives the tokenizer */
    FL_TARGET_TEXT, /* and what the model is to answer */
    FL_LOSS_SPANS,  /* the code points of a chat that carry loss: starts and ends in turn */
    /* Of a pair, whose FL_INPUT_TEXT is its prompt and first answer together: */
    FL_PROMPT_TEXT,   /* the prompt alone */
    FL_REJECTED_TEXT, /* the prompt and the second answer */
    FL_END_TEXT,      /* the end token that plain answers gain; null for messages */
    FL_CLASS,
    FL_PROMPT_IDS,  /* of a preference; each of its two ... */
    FL_ANSWER_IDS,  /* ... answers goes on from there */
    FL_TOKEN_INDEX, /* a place among the row's tokens, or a list of such */
    /* These have an item for each token. */
    FL_TOKEN_IDS,
    FL_PER_TOKEN,
    FL_PADDING_MASK, /* 0 is padding */
    FL_LOSS,         /* labels, of which FL_IGNORED carries no loss */
    FL_LOSS_MASK,    /* 0 carries no loss */
} fl_role;

typedef struct fl_type fl_type;
typedef fl_type fl_schema;

typedef struct {
    fl_str name;
    const fl_type *type;
} fl_field;

struct fl_type {
    fl_type_kind kind;
    uint8_t bits;
    bool is_unsigned;
    bool has_integers; /* a float type that was inferred from integers and floats */
    uint16_t traits;
    int32_t precision, scale;
    fl_time_unit unit;
    const char *zone;     /* NULL for local time */
    const char *feature;  /* a Hugging Face feature that the rest does not imply: "Image" */
    const char *settings; /* that feature's, as JSON members: "sampling_rate":16000 */
    const char *dtype;    /* where the rest does not imply it: "large_string", "date64", "map" */
    const char *extension, *extension_data; /* of Arrow, unless `feature` implies it */
    int8_t index_bits;                      /* of Arrow's dictionary, negative if signed; else 0 */
    bool is_ordered;                        /* that dictionary */
    fl_str categories; /* its entries in order, as by fl_save_text; empty if not known */
    const fl_str *labels;
    size_t label_count;
    const fl_type *item;
    size_t length; /* of a fixed-size list or binary; 0 if it varies */
    const fl_field *fields;
    size_t field_count;

    /* For a field of a row; see roles.h. No file stores these. */
    fl_role role;
    unsigned role_rank;  /* of several fields with one role, the highest counts */
    const fl_value *pad; /* what a list is padded with; NULL for what its items suggest */
};

extern const fl_type fl_type_null, fl_type_bool, fl_type_int64, fl_type_float64, fl_type_string,
    fl_type_binary, fl_type_mixed;
/* The Json feature: a mixed type that is declared, and so stays whatever its values are. */
extern const fl_type fl_type_json;

static inline bool fl_type_is_json(const fl_type *type)
{
    return type->kind == FL_TYPE_MIXED && type->feature;
}

/* Whether its own `dtype` is this. */
static inline bool fl_type_is(const fl_type *type, const char *dtype)
{
    return type->dtype && strcmp(type->dtype, dtype) == 0;
}

/* Whether an integer or a duration can be this. */
static inline bool fl_type_has_room(const fl_type *type, int64_t integer)
{
    if (type->kind != FL_TYPE_INT || type->bits == 64)
        return !type->is_unsigned || integer >= 0;
    int64_t half = (int64_t)1 << (type->bits - 1);
    return type->is_unsigned ? integer >= 0 && integer < 2 * half
                             : integer >= -half && integer < half;
}

FL_RETURNS_NONNULL fl_type *fl_type_new(fl_type type, fl_arena *arena);
const fl_type *fl_type_list(const fl_type *item, fl_arena *arena);
/* Copies the array, and shares its names and types. */
fl_type *fl_type_struct(const fl_field *fields, size_t count, fl_arena *arena);
/* A copy of `schema` with the field replaced in place, or added last. */
const fl_schema *fl_schema_with(const fl_schema *schema, fl_str name, const fl_type *type,
                                fl_arena *arena);
/* A copy whose item or fields have the types that `change` gives. */
fl_type *fl_type_with_parts(const fl_type *type,
                            const fl_type *(*change)(const fl_type *part, fl_arena *arena),
                            fl_arena *arena);
/* A deep copy that borrows nothing. */
const fl_type *fl_type_copy(const fl_type *type, fl_arena *arena);

/* The field's index, or FL_NONE. */
size_t fl_schema_find(const fl_schema *schema, fl_str name);
/* The field's type, or NULL. `schema` may be NULL. `guess` is an index to try first. */
const fl_type *fl_schema_field(const fl_schema *schema, fl_str name, size_t guess);
/* For finding every field of one schema in another, however wide. Start with {schema}. */
typedef struct {
    const fl_schema *schema;
    fl_intern names; /* made at the first wrong guess */
} fl_field_finder;

/* As fl_schema_field. */
const fl_type *fl_finder_field(fl_field_finder *finder, fl_str name, size_t guess);
void fl_finder_free(fl_field_finder *finder);

/* The type at a path, as fl_value_at follows it, or NULL. Inside a mixed type all is mixed. */
const fl_type *fl_schema_at(const fl_schema *schema, fl_str path);
/* As fl_schema_at, but a wrong path fails with the nearest name. */
const fl_type *fl_schema_require(const fl_schema *schema, fl_str path, fl_error *err);
/* The top-level field that `path` starts in. */
fl_str fl_schema_root(const fl_schema *schema, fl_str path);

/* What is inside all the list levels. */
const fl_type *fl_type_element(const fl_type *type);
/* Whether that, or the same of any field within it, is of this kind. */
bool fl_type_holds(const fl_type *type, fl_type_kind kind);
/* Whether the test holds for the type, or for any within it. */
bool fl_type_has(const fl_type *type, bool (*test)(const fl_type *type));
/* The name of a class label's value; its `ptr` is NULL if there is none. `type` may be NULL. */
fl_str fl_type_label(const fl_type *type, const fl_value *value);
/* The name that Hugging Face gives the element's type: "int64", "timestamp[us]", "struct". */
void fl_type_dtype(const fl_type *type, fl_buf *out);

#endif
