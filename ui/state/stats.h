/* The queries of the fields' statistics, and of the rows behind one figure. */
#ifndef UI_STATE_STATS_H
#define UI_STATE_STATS_H

#include "inspect/stats.h"
#include "ui/state/browsing.h"

typedef struct {
    fl_measure measure;
    const ui_tokenizer *tokenizer; /* for lengths in tokens; else NULL */
} ui_stats_args;

typedef struct {
    ui_result base;
    fl_summaries fields;
} ui_stats_result;

/* It is made on the screen's thread. */
typedef struct {
    ui_result base;
    fl_probe probe;
    const char *title;
} ui_probe;

typedef struct {
    const ui_probe *asked;
} ui_probe_args;

typedef ui_shown_rows ui_probe_result;

extern const ui_query_type ui_stats_query, ui_probe_query;

/* Copies both. Returns a new reference. */
FL_RETURNS_NONNULL ui_probe *ui_probe_new(fl_probe probe, const char *title);

#endif
