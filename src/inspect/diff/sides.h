/* The first reading of each side of a diff, and the matching of its rows with the other's. */
#ifndef FL_INSPECT_DIFF_SIDES_H
#define FL_INSPECT_DIFF_SIDES_H

#include "inspect/diff/diff.h"
#include "io/spill/sorter.h"
#include "stage/fields.h"

/* A field with more values than this holds no classes. */
#define FL_MOST_LABELS 250

typedef struct {
    fl_intern names;
    FL_VEC(uint64_t) counts; /* by name */
} fl_label_counts;

/* The caller sets what comes before `rows`. */
typedef struct {
    const char *name;
    fl_stream *stream; /* may be NULL */
    fl_field_list id;  /* may be empty */
    fl_str label;      /* so may this */
    bool finds_types;

    uint64_t rows;
    bool has_gaps; /* some row's number is not its position */
    const fl_schema *schema;
    fl_label_counts labels;
    fl_sorter *digests;
    const uint64_t *least; /* of those that are not matched yet */

    fl_selection alone, changed; /* from fl_match_sides */
} fl_diff_side;

/* The schema goes in `arena`. */
FL_MUST_USE bool fl_read_side(fl_diff_side *side, fl_job *job, fl_arena *arena, fl_error *err);
/* Fails if an id repeats. */
FL_MUST_USE bool fl_match_sides(fl_diff_side sides[2], fl_job *job, fl_error *err);
void fl_diff_side_free(fl_diff_side *side);

fl_key fl_id_digest(const fl_diff_side *side, const fl_value *row, fl_arena *arena);
/* A class's name, or else the value as it is printed. */
fl_str fl_label_name(const fl_value *value, const fl_type *type, fl_buf *scratch);

#endif
