/* What screen 5 asks for. */
#ifndef UI_STATE_SCREENS_SPLITS_H
#define UI_STATE_SCREENS_SPLITS_H

#include "ui/state/check.h"
#include "ui/state/counts.h"

typedef struct {
    ui_query lengths, balance, leaks;
    char *field; /* whose texts are compared, if the user chose one */
} ui_splits_state;

#endif
