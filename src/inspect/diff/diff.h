/* What differs between two versions of one split. Arrays of two go by fl_age. */
#ifndef FL_INSPECT_DIFF_DIFF_H
#define FL_INSPECT_DIFF_DIFF_H

#include "io/spool.h"
#include "stream/stream.h"

typedef enum { FL_OLDER, FL_NEWER } fl_age;
typedef enum { FL_REMOVED, FL_ADDED, FL_CHANGED, FL_DIFFERENCE_KINDS } fl_difference_kind;

#define FL_NO_MOVE UINT16_MAX

typedef struct {
    uint64_t positions[2]; /* in the streams, on the sides that have the row */
    uint64_t numbers[2];   /* what the user calls those rows */
    uint32_t fields;       /* for fl_changed_fields */
    uint16_t move;         /* of its label, or FL_NO_MOVE */
    uint16_t kind;
} fl_difference;

typedef struct {
    fl_str name;
    const fl_type *types[2]; /* NULL on a side that lacks it */
    uint64_t changed;        /* rows */
} fl_diff_field;

typedef struct {
    fl_str name;
    uint64_t counts[2];
} fl_diff_label;

typedef struct {
    fl_str labels[2];
    uint64_t count;
} fl_label_move;

/* Zero is empty. Once it is made, any number of threads may read it. */
typedef struct {
    const char *split;     /* NULL if the versions have just one */
    fl_stream *streams[2]; /* NULL on a side that lacks the split */
    uint64_t rows[2];
    uint64_t counts[FL_DIFFERENCE_KINDS];
    fl_spool differences; /* OLD's removed rows in order, and then NEW's rows in order */

    FL_VEC(fl_diff_field) fields; /* in NEW's order, and then OLD's */
    const char *label;            /* the field, or NULL */
    FL_VEC(fl_diff_label) labels; /* the commonest first */
    FL_VEC(fl_label_move) moves;  /* in order of first appearance */
    uint16_t *move_order;         /* their places, the commonest first */
    fl_intern field_sets;
    fl_arena arena;
} fl_diff;

typedef struct {
    const char *names[2];  /* for messages */
    bool is_renumbered[2]; /* its rows go by their positions, and not by their source's numbers */
    const char *id;        /* "a,b"; with NULL, rows match by their contents */
    const char *label;     /* NULL: the likeliest, if there is one */
    bool only_rows;        /* no labels are counted, and the types are those of the first rows */
} fl_diff_options;

void fl_diff_free(fl_diff *diff);

static inline uint64_t fl_difference_count(const fl_diff *diff)
{
    return diff->counts[FL_REMOVED] + diff->counts[FL_ADDED] + diff->counts[FL_CHANGED];
}

static inline uint64_t fl_same_rows(const fl_diff *diff)
{
    return diff->rows[FL_NEWER] - diff->counts[FL_ADDED] - diff->counts[FL_CHANGED];
}

/* "removed", "added" or "changed". */
const char *fl_difference_name(unsigned kind);

FL_MUST_USE bool fl_read_differences(const fl_diff *diff, uint64_t first, size_t count,
                                     fl_difference *out, fl_error *err);

/* The names of a changed row's fields that differ, for fl_take_piece. Empty for any other row. */
static inline fl_str fl_changed_fields(const fl_diff *diff, const fl_difference *difference)
{
    return difference->kind == FL_CHANGED ? diff->field_sets.keys.items[difference->fields]
                                          : FL_STR("");
}

/* Appends what became of the field itself, as "added" or "int64, was string"; false if nothing. */
bool fl_describe_field_change(const fl_diff *diff, const fl_diff_field *field, fl_buf *out);
/* Whether any label has another count than it had. */
bool fl_labels_moved(const fl_diff *diff);
/* Of all the labels on that side, in percent. */
double fl_label_share(const fl_diff *diff, const fl_diff_label *label, fl_age age);

#endif
