/* The queries that find problems in a field or in chats, and leaks between parts. */
#ifndef UI_STATE_QUERIES_CHECK_H
#define UI_STATE_QUERIES_CHECK_H

#include "inspect/check.h"
#include "inspect/leak_table.h"
#include "ui/state/query.h"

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
} ui_finding_pairs;

typedef struct {
    const char *field;
    bool finds_leaks;  /* else problems */
    const char *label; /* NULL: the likeliest */
    bool is_guess;     /* the field, which may be NULL, gives way to those of a chat or a pair */
} ui_check_args;

typedef struct {
    ui_result base;
    fl_findings findings;
    ui_finding_pairs *examples; /* by finding */
    bool has_folds;
    fl_leak_table leaks; /* if they were sought */
} ui_check_result;

extern const ui_query_type ui_check_query;

/* The faults and figures of chats and pairs. Other rows have none. */
typedef ui_check_result ui_chat_check_result;

extern const ui_query_type ui_chat_check_query;

#endif
