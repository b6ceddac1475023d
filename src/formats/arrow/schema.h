/* An Arrow schema: each field's type, and how its values lie in buffers. */
#ifndef FL_FORMATS_ARROW_SCHEMA_H
#define FL_FORMATS_ARROW_SCHEMA_H

#include "base/alloc.h"
#include "formats/arrow/flatbuffer.h"
#include "value/schema.h"

typedef enum {
    AR_NOTHING,
    AR_BITS,
    AR_FIXED,
    AR_VARYING,
    AR_VIEWS,
    AR_LIST,
    AR_LIST_VIEWS,
    AR_FIXED_LIST,
    AR_STRUCT,
    AR_DICTIONARY
} ar_layout;

typedef struct ar_field {
    const fl_type *type;
    ar_layout layout;
    size_t width; /* bytes of a value, an offset or an index; items of a fixed list */

    int64_t dictionary;
    const struct ar_field *children; /* a dictionary's one child is its values */
    size_t child_count;
} ar_field;

typedef struct {
    ar_field root;
    const fl_schema *schema;   /* the root's type, with its Hugging Face features */
    const fl_schema *declared; /* all of those, or NULL */
    FL_VEC(const ar_field *) dictionaries;
    size_t field_count;
    fl_arena arena;
} ar_schema;

/* `out` starts as zero. Free its arena after a failure too. */
FL_MUST_USE bool ar_schema_read(ar_table table, ar_schema *out, fl_error *err);

#endif
