/* The queries that look for rows: the next with a match or a problem, and all with a match. */
#ifndef UI_STATE_QUERIES_FINDING_H
#define UI_STATE_QUERIES_FINDING_H

#include "ui/state/queries/browsing.h"

typedef struct {
    const ui_page *page;
    const char *text; /* NULL for a row that is unreadable, or empty in the field */
    bool is_regex;
    const char *field;
    uint64_t from;
    bool backwards;
} ui_search_args;
typedef struct {
    ui_result base;
    uint64_t position;
    const char *path;
} ui_search_result;

typedef struct {
    const ui_shown_rows *shown_rows; /* NULL for all */
    const char *text;
    bool is_regex;
    const char *field; /* NULL for all */
} ui_matches_args;
/* A partial one has only the count. */
typedef struct {
    ui_result base;
    uint64_t count;
    fl_selection places; /* among the rows that are shown */
    fl_selection rows;   /* the same, as ui_show_rows takes them */
} ui_matches_result;

extern const ui_query_type ui_search_query, ui_matches_query;

#endif
