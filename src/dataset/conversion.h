/* Takes rows from the types that their file stores to those of an earlier file or split. */
#ifndef FL_DATASET_CONVERSION_H
#define FL_DATASET_CONVERSION_H

#include "dataset/cast.h"
#include "dataset/classes.h"

/* Zero changes nothing. */
typedef struct {
    const fl_schema *from, *to;
    const fl_renumbering *renumbering;
    fl_cast *cast; /* which the holder frees */
} fl_conversion;

/* The class labels of `to` have all the names of those of `from`. Borrows both. */
fl_conversion fl_conversion_new(const fl_schema *from, const fl_schema *to, fl_arena *arena);
FL_MUST_USE bool fl_convert(const fl_conversion *how, fl_row *row, fl_arena *arena, fl_error *err);

/* `own`, with the type of `first` at each place where that says more: a class label for its ids or
 * names, text for numbers, a double for integers. It is `own` itself if there is no such place. */
const fl_type *fl_type_following(const fl_type *own, const fl_type *first, fl_arena *arena);

#endif
