/* Puts keys in order by their first bits, which spares a sort most of its comparisons. */
#ifndef FL_STAGE_STEPS_RANKING_H
#define FL_STAGE_STEPS_RANKING_H

#include "value/value.h"

/* The keys' places in the order of fl_value_compare, or its reverse. Nulls come last either way,
 * and equal keys keep their order. The caller frees them. */
FL_RETURNS_NONNULL uint64_t *fl_rank_keys(const fl_value *keys, size_t count, bool descending);

#endif
