/* Rows of JSON mostly have the same keys, spelt and spaced alike. A shape is all of such a row but
 * its values, and a row that has it is read by comparing. */
#ifndef FL_FORMATS_JSON_SHAPE_H
#define FL_FORMATS_JSON_SHAPE_H

#include "value/row.h"

/* So many bytes after a row may be read. */
#define FL_SHAPE_PADDING 32

typedef struct fl_json_lead fl_json_lead;

/* Zero knows no shape. */
typedef struct {
    const fl_json_lead *leads; /* one before each value, and one after the last */
    size_t count, wanted;      /* of the values */
    size_t misses;             /* since a row had the shape */
    fl_arena arena;
} fl_json_shape;

/* Gives what fl_json_parse_fields would, or false, which says nothing about the row. It learns from
 * the rows that it declines. `wanted` is the same at every call. */
bool fl_json_parse_shaped(fl_json_shape *shape, fl_str padded, const fl_projection *wanted,
                          fl_arena *arena, fl_value *out);

static inline void fl_json_shape_free(fl_json_shape *shape)
{
    fl_arena_free(&shape->arena);
}

#endif
