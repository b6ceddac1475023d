/* The very indices that scikit-learn and Hugging Face datasets give. Their arithmetic is in
 * doubles, so this follows it operation by operation. */
#ifndef FL_SPLIT_LIKE_H
#define FL_SPLIT_LIKE_H

#include "split/division.h"

/* Some rows in the order in which a library would be given them. */
typedef struct {
    const fl_split_request *request;
    uint32_t *rows;
    uint32_t count;
    fl_shuffler shuffler;
} fl_sample;

/* What numpy.unique makes of a column over a sample. */
typedef struct {
    uint32_t count;
    uint32_t *of;       /* by position in the sample: its class */
    fl_row_lists lists; /* positions, by class */
} fl_classes;

/* Classes are in order of value if `sorted`, else of first appearance. */
fl_classes fl_classes_of(const fl_sample *sample, const fl_categories *column, bool sorted);
void fl_classes_free(fl_classes *classes);

static inline uint32_t fl_class_size(const fl_classes *classes, uint32_t class)
{
    return classes->lists.starts[class + 1] - classes->lists.starts[class];
}

/* The indices of the keys from the largest down, ties in order; on the heap. */
uint32_t *fl_argsort_descending(double *keys, uint32_t count);

/* train_test_split or GroupShuffleSplit, once for each held-out split. Fills `splits` and
 * `order`. */
FL_MUST_USE bool fl_like_splits(const fl_split_request *request, fl_assignment *out, fl_error *err);
/* KFold and its stratified and grouped kinds, over train in its order. Fills `folds`. */
FL_MUST_USE bool fl_like_folds(const fl_split_request *request, fl_assignment *out, fl_error *err);

#endif
