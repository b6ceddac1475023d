/* The next values of a flat column, decoded together, which is quicker than one for each row. */
#ifndef FL_FORMATS_PARQUET_AHEAD_H
#define FL_FORMATS_PARQUET_AHEAD_H

#include "formats/parquet/pages.h"

#define PQ_MOST_AHEAD 64

typedef struct {
    fl_value *values;
    size_t room; /* at most PQ_MOST_AHEAD */
    size_t next, count;
} pq_ahead;

/* Replaces the values with some from the column's page at hand, which they borrow from. It gives
 * none where the page is at its end, is damaged or has a rare form: pq_column_take serves there. */
void pq_ahead_fill(pq_ahead *ahead, pq_column *column);

#endif
