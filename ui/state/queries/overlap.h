/* The queries of the benchmarks' dialog. */
#ifndef UI_STATE_QUERIES_OVERLAP_H
#define UI_STATE_QUERIES_OVERLAP_H

#include "inspect/overlap.h"
#include "ui/state/query.h"

/* What the recipe's last step, a --decontaminate, leaves out. */
typedef struct {
    ui_result base;
    fl_overlap overlap;
} ui_overlap_result;

typedef struct {
    const ui_overlap_result *found;
    size_t first, count;
} ui_overlap_pairs_args;

typedef struct {
    ui_result base;
    const ui_overlap_result *found; /* only to be compared */
    size_t first;
    FL_VEC(fl_overlap_pair) pairs;
} ui_overlap_pairs_result;

extern const ui_query_type ui_overlap_query, ui_overlap_pairs_query;

#endif
