/* What a review asks for. */
#ifndef UI_STATE_SCREENS_REVIEW_H
#define UI_STATE_SCREENS_REVIEW_H

#include "ui/state/editing/edit_queries.h"
#include "ui/state/editing/review_file.h"

typedef struct {
    ui_query choices;
    char *label;                     /* the path that the digits set, or NULL */
    bool has_chosen_label;           /* or found that the rows have none */
    const ui_old_review_result *old; /* that the menu offers, or NULL */
    uint64_t kept_place;
} ui_review_state;

#endif
