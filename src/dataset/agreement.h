/* What the files of one split must have in common, and the types that hold them all. */
#ifndef FL_DATASET_AGREEMENT_H
#define FL_DATASET_AGREEMENT_H

#include "dataset/files.h"

/* Fails unless both have the same fields and, if they store types, the same types. Integers agree
 * with any number, and a column of nothing but nulls with any type. */
FL_MUST_USE bool fl_files_agree(const fl_data_file *a, const fl_data_file *b, fl_error *err);
/* `first`, widened to hold the values of `later` too. It is `first` itself if that does. */
const fl_type *fl_type_widen(const fl_type *first, const fl_type *later, fl_arena *arena);

#endif
