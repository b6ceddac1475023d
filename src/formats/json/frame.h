/* The objects in which pandas' `to_json` writes a table, as rows. */
#ifndef FL_FORMATS_JSON_FRAME_H
#define FL_FORMATS_JSON_FRAME_H

#include "base/error.h"
#include "value/value.h"

/* The first four are in the order of the words of --orient. */
typedef enum {
    FL_ORIENT_RECORDS, /* an object is a row */
    FL_ORIENT_COLUMNS, /* {"column": {"label": cell}} or {"column": [cell]} */
    FL_ORIENT_INDEX,   /* {"label": row} */
    FL_ORIENT_VALUES,  /* [[cell]] */
    FL_ORIENT_SPLIT,   /* {"columns": [name], "index": [label], "data": [[cell]]} */
    FL_ORIENT_UNCLEAR, /* by columns or by index, with text for labels */
} fl_orient;

/* What the object's shape shows it to be. */
fl_orient fl_frame_orient(const fl_value *object);
/* Whether it has members, and all are lists of one length. */
bool fl_frame_has_even_lists(const fl_value *object);

/* The list of rows of an object that is by columns, by index or split. Labels other than 0, 1, 2
 * and so on become a first field, `index`. A row that is no object goes into the field `lone`. */
FL_MUST_USE bool fl_frame_rows(const fl_value *object, fl_orient orient, fl_str lone,
                               fl_arena *arena, fl_value *out, fl_error *err);

#endif
