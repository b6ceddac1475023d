/* The tasks that read every row. */
#ifndef UI_STATE_SCANS_H
#define UI_STATE_SCANS_H

#include "batch/padding.h"
#include "export/export.h"
#include "inspect/balance.h"
#include "inspect/check.h"
#include "inspect/dry_run.h"
#include "inspect/stats.h"
#include "ui/state/query.h"

/* The first number says whether to keep each row's length. */
typedef struct {
    ui_result base;
    fl_dry_run dry_run;
} ui_dry_run_result;

/* The input is a review with lengths, and the recipe has the batch's options. */
typedef struct {
    ui_result base;
    fl_padding shares;
    uint64_t pack;
} ui_padding_result;

/* The first number is the measure of length. For tokens the input is the tokenizer. */
typedef struct {
    ui_result base;
    fl_summaries fields;
} ui_stats_result;

/* The input, if any, is a review with lengths. */
typedef struct {
    ui_result base;
    fl_balance balance;
    fl_export_report report; /* what is left out before any template */
} ui_balance_result;

/* The most pairs that are kept to be shown, of each finding. */
#define UI_PAIRS 50

typedef struct {
    uint64_t numbers[2]; /* in the source: the row's, and its match's */
    fl_str texts[2];
} ui_pair;

typedef struct {
    FL_VEC(ui_pair) pairs;
    bool is_browsed; /* its rows are among those that the screens show */
    bool is_in_folds;
} ui_examples;

/* The first text is the field, and the first number says whether to find leaks or problems. */
typedef struct {
    ui_result base;
    fl_findings findings;
    ui_examples *examples; /* by finding */
    bool has_folds;
} ui_check_result;

/* The rows that each step leaves, after those of the source. */
typedef struct {
    ui_result base;
    FL_VEC(uint64_t) counts;
    const char *failure; /* of the step after the last count, or NULL */
} ui_steps_result;

/* The input of the task that gives a lens. It is made on the screen's thread. */
typedef struct {
    ui_result base;
    fl_probe probe;
    const char *title;
} ui_probe;

/* The first number says whether to replace an earlier export. */
typedef struct {
    ui_result base;
    fl_export_report report;
    FL_VEC(const char *) warnings;
} ui_export_result;

extern const ui_query_type ui_dry_run_query, ui_padding_query, ui_stats_query, ui_balance_query,
    ui_check_query, ui_steps_query, ui_probe_query, ui_export_query;

/* Copies both. Returns a new reference. */
FL_RETURNS_NONNULL ui_result *ui_probe_new(fl_probe probe, const char *title);

#endif
