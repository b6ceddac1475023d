/* Positions chosen from a run of rows: ascending ones as a bitmap, or any order as a vector.
 * Fill it, then share it between threads. */
#ifndef FL_DATASET_SELECTION_H
#define FL_DATASET_SELECTION_H

#include "base/buf.h"
#include "base/error.h"
#include "base/serial.h"

typedef struct {
    uint64_t total;  /* rows chosen from */
    uint64_t count;  /* rows chosen, with repeats */
    uint64_t *bits;  /* NULL if `order` is set */
    uint64_t *order; /* NULL if `bits` is set */
} fl_selection;

/* Ascending, with nothing chosen yet. */
fl_selection fl_selection_none(uint64_t total);
/* Ascending, with everything chosen. */
fl_selection fl_selection_all(uint64_t total);
/* Takes over `order`, a heap array. One that strictly ascends becomes a bitmap. */
fl_selection fl_selection_ordered(uint64_t total, uint64_t *order, uint64_t count);
/* Ascending, with `count` chosen at random, or all if there are fewer. */
fl_selection fl_selection_sample(uint64_t total, uint64_t count, uint64_t seed);
fl_selection fl_selection_copy(const fl_selection *selection);
void fl_selection_free(fl_selection *selection);

/* These are for ascending selections. */
static inline bool fl_selection_has(const fl_selection *selection, uint64_t position)
{
    return position < selection->total && (selection->bits[position / 64] >> (position % 64) & 1);
}

void fl_selection_add(fl_selection *selection, uint64_t position);
void fl_selection_remove(fl_selection *selection, uint64_t position);
/* Adds those of `other`, which is of either kind and has the same total. */
void fl_selection_unite(fl_selection *selection, const fl_selection *other);
/* Removes those of `other`, which has the same total. */
void fl_selection_subtract(fl_selection *selection, const fl_selection *other);
/* Whether it has all that `other` has, which has the same total. */
bool fl_selection_covers(const fl_selection *selection, const fl_selection *other);
/* How many are chosen in [start, end). */
uint64_t fl_selection_count_in(const fl_selection *selection, uint64_t start, uint64_t end);

/* The last that is chosen before `end`, or UINT64_MAX. */
uint64_t fl_selection_before(const fl_selection *selection, uint64_t end);

/* Those of either kind of selection whose places in its order are among `places`, which ascend. */
fl_selection fl_selection_among(const fl_selection *selection, const fl_selection *places);

/* Steps through either kind in its order. `*state` starts at 0; false at the end. */
bool fl_selection_next(const fl_selection *selection, uint64_t *state, uint64_t *position);

void fl_selection_save(const fl_selection *selection, fl_buf *out);
/* The caller checks its `total`, and frees it after a fault too. */
fl_selection fl_selection_load(fl_loader *from);

/* Appends the positions as fl_selection_parse reads them. */
void fl_selection_print(const fl_selection *selection, fl_buf *out);

/* Reads "4,0,0,1-2", where ranges include their end and white space also separates. A position
 * that is not below `total` is an error. */
FL_MUST_USE bool fl_selection_parse(fl_str list, uint64_t total, fl_selection *out, fl_error *err);

#endif
