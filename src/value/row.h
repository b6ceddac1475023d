/* A row on its way from a reader to a writer. */
#ifndef FL_VALUE_ROW_H
#define FL_VALUE_ROW_H

#include "base/buf.h"
#include "value/value.h"

typedef struct fl_cells fl_cells;

typedef struct {
    fl_value value; /* a map */
    fl_str json;    /* the row as one line of JSON, if it came so and is unchanged; else empty */
    const fl_cells *cells; /* the same for a CSV's record, until the next is read; else NULL */
    uint64_t number;       /* in its source split, from 0 */
    uint64_t line;         /* in its file, from 1; 0 for a format without lines */
    uint64_t item;     /* tells apart the rows made from one source row; 0 for that row itself */
    uint64_t position; /* among the rows that the last selection chose from */
} fl_row;

/* What a row is known by, whatever steps choose or order the rows of its split. */
typedef struct {
    uint64_t number, item;
} fl_row_id;

static inline fl_row_id fl_id_of(const fl_row *row)
{
    return (fl_row_id){row->number, row->item};
}

/* For qsort and bsearch. */
static inline int fl_compare_row_ids(const void *first, const void *second)
{
    const fl_row_id *a = first, *b = second;
    return a->number != b->number ? (a->number > b->number) - (a->number < b->number)
                                  : (a->item > b->item) - (a->item < b->item);
}

/* A new value for one of a row's paths. */
typedef struct {
    fl_str path;
    fl_value value;
} fl_change;

/* `row` with other contents. */
static inline fl_row fl_row_with(const fl_row *row, fl_value value)
{
    fl_row changed = *row;
    changed.value = value;
    changed.json = FL_STR("");
    changed.cells = NULL;
    return changed;
}

/* A deep copy that borrows nothing. */
fl_row fl_row_copy(const fl_row *row, fl_arena *arena);

/* A compact form for handing rows between threads and to temporary files. It is trusted when
 * read back, and never stored. */
void fl_row_save(const fl_row *row, fl_buf *out);
/* Takes one row off `*packed`. The row's text borrows from it. */
fl_row fl_row_load(fl_str *packed, fl_arena *arena);

/* The forms in which a row may keep how it was written. */
enum { FL_AS_JSON = 1, FL_AS_CELLS = 2 };

/* Top-level fields that somebody reads, so that a reader may skip the rest. */
typedef struct {
    const fl_str *names;
    size_t count;
    bool all;
    unsigned or_written; /* if set, all fields are needed too, unless the row has such a form */
} fl_projection;

#define FL_ALL_FIELDS ((fl_projection){.all = true})

static inline bool fl_projection_has(const fl_projection *projection, fl_str name)
{
    for (size_t i = 0; !projection->all && i < projection->count; i++)
        if (fl_str_eq(projection->names[i], name))
            return true;
    return projection->all;
}
/* Both projections' fields, in `arena`. */
fl_projection fl_projection_join(fl_projection a, fl_projection b, fl_arena *arena);

#endif
