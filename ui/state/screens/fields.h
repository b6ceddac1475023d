/* What screen 2 asks for. */
#ifndef UI_STATE_SCREENS_FIELDS_H
#define UI_STATE_SCREENS_FIELDS_H

#include "ui/state/check.h"
#include "ui/state/stats.h"

typedef struct {
    ui_query stats, problems, probe;
    fl_measure measure;
    ui_probe *asked; /* whose rows are being found, or NULL */
    bool excludes;   /* they are to be left out, not shown */
    uint64_t limit;  /* on tokens, or 0 */
} ui_fields_state;

#endif
