/* The hub's Parquet conversion of a dataset, which has no card: CONFIG/SPLIT/0000.parquet. */
#ifndef FL_IO_REMOTE_CONVERTED_H
#define FL_IO_REMOTE_CONVERTED_H

#include "io/remote/tree.h"

/* If the sorted tree has that shape, adds a card that lists its subsets and splits. */
FL_MUST_USE bool fl_describe_conversion(fl_tree *tree, const char *path, fl_error *err);

#endif
