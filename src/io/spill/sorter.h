/* Sorts any number of records, each a few 64-bit words, in a few megabytes: sorted runs go to a
 * spool and are merged. Records compare word by word, and it is quickest if the first is a hash.
 * One thread uses it at a time. */
#ifndef FL_IO_SPILL_SORTER_H
#define FL_IO_SPILL_SORTER_H

#include "base/error.h"
#include "base/str.h"

typedef struct fl_sorter fl_sorter;

FL_RETURNS_NONNULL fl_sorter *fl_sorter_new(size_t words);
/* Accepts NULL. */
void fl_sorter_free(fl_sorter *sorter);

/* Whole records end to end, which need not be aligned. */
FL_MUST_USE bool fl_sorter_add(fl_sorter *sorter, fl_str records, fl_error *err);
uint64_t fl_sorter_count(const fl_sorter *sorter);
/* Gives the next record, which lasts until the next call, or NULL after the last. Nothing may be
 * added after the first call. */
FL_MUST_USE bool fl_sorter_next(fl_sorter *sorter, const uint64_t **record, fl_error *err);

#endif
