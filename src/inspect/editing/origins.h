/* Where in a source row something that the steps show has come from. A shadow of the row, which has
 * each value's path in place of the value, is sent through the steps. */
#ifndef FL_INSPECT_EDITING_ORIGINS_H
#define FL_INSPECT_EDITING_ORIGINS_H

#include "inspect/editing/patched.h"

/* The rows that the steps make of one row of the source. */
typedef struct {
    const fl_row *source; /* as the files have it */
    const fl_row_id *ids; /* sorted */
    size_t count;
} fl_made_rows;

/* For each, the source's dotted path of what it has at `path`, which is dotted too. Fails if a step
 * computes that. */
FL_MUST_USE bool fl_find_value_origins(fl_patched_source *source, fl_made_rows rows, fl_str path,
                                       fl_arena *arena, fl_str *out, fl_error *err);
/* For each, the path of the list's item that makes it and no other; empty if that is the whole row.
 */
FL_MUST_USE bool fl_find_item_origins(fl_patched_source *source, fl_made_rows rows, fl_arena *arena,
                                      fl_str *out, fl_error *err);

#endif
