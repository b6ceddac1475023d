/* What screen 1 asks for. */
#ifndef UI_STATE_SCREENS_ROWS_H
#define UI_STATE_SCREENS_ROWS_H

#include "ui/state/browsing.h"

typedef struct {
    ui_query search;
    char *sought; /* or NULL */
    bool is_searching, seeks_problem, seeks_backwards, includes_row;
} ui_rows_state;

#endif
