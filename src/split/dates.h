/* Orders times as people write them: 2024-03-05T10:00Z, 5 March 2024, 3/25/24 9:30 PM. */
#ifndef FL_SPLIT_DATES_H
#define FL_SPLIT_DATES_H

#include "base/error.h"
#include "value/value.h"

/* How to read 03/04/05. */
typedef enum { FL_DATES_DETECT, FL_DATES_DMY, FL_DATES_MDY, FL_DATES_YMD } fl_date_order;

/* From the stored value of --date-order, which may be NULL. */
fl_date_order fl_date_order_named(const char *name);

/* Gives each value its rank from 0, earliest first; equal times share a rank. The values are all
 * numbers or all dates, and together they decide whether the day or the month comes first.
 * On failure `*culprit` is the index of a value that is null, no time, or ambiguous. */
FL_MUST_USE bool fl_rank_times(const fl_value *values, uint32_t count, fl_date_order order,
                               uint32_t *ranks, uint32_t *culprit, fl_error *err);

#endif
