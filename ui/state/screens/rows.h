/* What screen 1 asks for. */
#ifndef UI_STATE_SCREENS_ROWS_H
#define UI_STATE_SCREENS_ROWS_H

#include "inspect/pattern.h"
#include "ui/state/queries/finding.h"

typedef struct {
    char *sought; /* or NULL */
    char *field;  /* that it is sought in; NULL for all */
    bool is_regex;
    bool may_be_regex;   /* if no row has it as text, which is not yet known */
    fl_pattern *pattern; /* for the views; NULL while matches are neither lit nor counted */
    ui_query matches;
    enum { UI_LEAVE_MATCHES, UI_SHOW_MATCHES, UI_KEEP_MATCHES } when_counted;

    ui_query search;
    bool is_searching, seeks_problem, seeks_backwards, includes_row, has_wrapped;
} ui_rows_state;

#endif
