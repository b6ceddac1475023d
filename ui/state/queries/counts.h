/* The queries that count rows: after each step, and in each part. */
#ifndef UI_STATE_QUERIES_COUNTS_H
#define UI_STATE_QUERIES_COUNTS_H

#include "export/export.h"
#include "inspect/balance.h"
#include "ui/state/queries/browsing.h"
#include "ui/state/queries/dry_run.h"

/* The rows that each step leaves, after those of the source. */
typedef struct {
    ui_result base;
    FL_VEC(uint64_t) counts;
    const char *failure; /* of the step after the last count, or NULL */
    fl_str note;         /* what the steps noted of some rows */
} ui_steps_result;

typedef struct {
    const ui_dry_run_result *lengths; /* to count tokens too; or NULL */
    const char *failure;              /* see ui_step_failure */
} ui_balance_args;

typedef struct {
    ui_result base;
    fl_balance balance;
    bool is_divided;         /* by the recipe */
    fl_export_report report; /* what is left out before any template */
} ui_balance_result;

/* The rows of one line of the balance. */
typedef struct {
    const char *name;
    int fold;
} ui_part_args;

typedef ui_shown_rows ui_part_result;

extern const ui_query_type ui_steps_query, ui_balance_query, ui_part_query;

#endif
