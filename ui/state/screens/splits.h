/* What screen 5 asks for. */
#ifndef UI_STATE_SCREENS_SPLITS_H
#define UI_STATE_SCREENS_SPLITS_H

#include "ui/state/queries/check.h"
#include "ui/state/queries/counts.h"
#include "ui/state/queries/mixture.h"

typedef struct {
    ui_query lengths, balance, leaks;
    ui_query mixture, mixed_tokens; /* the second is the slower */
    char *field;                    /* whose texts are compared, if the user chose one */
    ui_query part;
    char *awaited; /* the line of the balance whose rows are being found, or NULL */
    int awaited_fold;
    char *own_split; /* the source's split that is being browsed, or NULL */
} ui_splits_state;

#endif
