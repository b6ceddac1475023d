/* The queries of the fields' statistics and cross tables, and of the rows behind one figure. Each
 * reads the rows that are shown: all of them, if its `shown_rows` is NULL. */
#ifndef UI_STATE_QUERIES_STATS_H
#define UI_STATE_QUERIES_STATS_H

#include "inspect/crosstab.h"
#include "inspect/stats.h"
#include "ui/state/queries/browsing.h"

typedef struct {
    fl_measure measure;
    const ui_tokenizer *tokenizer; /* for lengths in tokens; else NULL */
    const ui_shown_rows *shown_rows;
} ui_stats_args;

typedef struct {
    ui_result base;
    fl_summaries fields;
} ui_stats_result;

typedef struct {
    const char *down, *across;
    const ui_shown_rows *shown_rows;
} ui_crosstab_args;

typedef struct {
    ui_result base;
    fl_crosstab table;
    size_t height, width; /* of the grid, which has the commonest values */
    const uint64_t *grid;
} ui_crosstab_result;

/* Asks for the rows that meet every condition. It is made on the screen's thread. */
typedef struct {
    ui_result base;
    fl_probe *conditions;
    size_t count;
    const char *title;
} ui_probe;

typedef struct {
    const ui_probe *asked;
    const ui_shown_rows *shown_rows; /* whose order the result keeps */
} ui_probe_args;

typedef ui_shown_rows ui_probe_result;

extern const ui_query_type ui_stats_query, ui_crosstab_query, ui_probe_query;

/* Copies them all. Returns a new reference. */
FL_RETURNS_NONNULL ui_probe *ui_probe_new(const fl_probe *conditions, size_t count,
                                          const char *title);

#endif
