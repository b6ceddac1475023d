/* What the export dialog asks for. */
#ifndef UI_STATE_SCREENS_EXPORT_H
#define UI_STATE_SCREENS_EXPORT_H

#include "base/tables/intern.h"
#include "ui/state/queries/counts.h"
#include "ui/state/queries/previews.h"
#include "ui/state/queries/writing.h"

typedef struct {
    ui_query balance, first_row, job;
    fl_intern toggled;  /* names of splits and stages that have been ticked or unticked, ... */
    FL_VEC(bool) ticks; /* ... and how each stands */
    char *path;
    fl_recipe *recipe; /* that would be exported */
    bool is_exporting, replaces;
} ui_export_state;

#endif
