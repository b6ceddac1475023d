/* What the dialog of benchmarks asks for. A benchmark is a --decontaminate step, which stays
 * switched off until its rows are to be left out. So undo, drafts and saved recipes cover it. */
#ifndef UI_STATE_SCREENS_BENCHMARKS_H
#define UI_STATE_SCREENS_BENCHMARKS_H

#include "ui/state/queries/overlap.h"

/* Any more are still steps. */
#define UI_MOST_BENCHMARKS 64

typedef struct {
    size_t count;
    size_t steps[UI_MOST_BENCHMARKS];
    ui_query overlaps[UI_MOST_BENCHMARKS];
    ui_query pairs; /* of the benchmark at hand */
} ui_benchmarks_state;

#endif
