/* What the files of one split must have in common, and the types that hold them all. */
#ifndef FL_DATASET_AGREEMENT_H
#define FL_DATASET_AGREEMENT_H

#include "dataset/files.h"

/* Where a later file stores other types than the first, or lacks a field, sets the conversion that
 * `datasets` would make. It sets none that would lose a field, a class or a float's digits. */
void fl_file_follow(fl_data_file *file, const fl_data_file *first, fl_arena *arena);
/* Fails unless both have the same fields and, if they store types, the same types once converted.
 * Integers agree with any number, and a column of nothing but nulls with any type. */
FL_MUST_USE bool fl_files_agree(const fl_data_file *a, const fl_data_file *b, fl_error *err);
/* `first`, widened to hold the values of `later` too. It is `first` itself if that does. */
const fl_type *fl_type_widen(const fl_type *first, const fl_type *later, fl_arena *arena);

#endif
