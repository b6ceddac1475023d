/* The subsets that the source's card lists, even if none of them can be opened. */
#ifndef UI_STATE_QUERIES_SUBSETS_H
#define UI_STATE_QUERIES_SUBSETS_H

#include "io/file.h"
#include "ui/state/query.h"

typedef struct {
    ui_result base;
    fl_names names;
} ui_subsets_result;

extern const ui_query_type ui_subsets_query;

#endif
