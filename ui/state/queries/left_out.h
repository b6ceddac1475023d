/* The rows that a step leaves out. */
#ifndef UI_STATE_QUERIES_LEFT_OUT_H
#define UI_STATE_QUERIES_LEFT_OUT_H

#include "inspect/previews/left_out_rows.h"
#include "ui/state/query.h"

typedef struct {
    size_t step, most;
} ui_left_out_args;

typedef struct {
    ui_result base;
    fl_rows_left_out found;
} ui_left_out_result;

extern const ui_query_type ui_left_out_query;

#endif
