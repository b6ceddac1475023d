/* The README.md of an export: a dataset card by which `datasets` finds and types its files. */
#ifndef FL_EXPORT_CARD_H
#define FL_EXPORT_CARD_H

#include "export/report.h"

/* Appends the card. `job`, for warnings, may be NULL; `arena` is for scratch. */
void fl_card_write(const fl_export_report *report, fl_job *job, fl_arena *arena, fl_buf *out);

#endif
