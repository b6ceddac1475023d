/* What a review reads of the batch stage. */
#ifndef FL_STAGE_MODEL_BATCH_H
#define FL_STAGE_MODEL_BATCH_H

#include "batch/packing.h"
#include "stage/stage.h"

fl_packing fl_packing_of(const fl_recipe *recipe);
/* Also counts the row, if it is cut or left out. `*length` is then 0 for one that is left out. */
FL_MUST_USE bool fl_admit_row(fl_packing *packing, const fl_row *row, fl_row_counts *counts,
                              size_t *length, fl_error *err);

#endif
