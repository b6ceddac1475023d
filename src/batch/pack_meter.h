/* How many sequences each strategy of packing makes, from the examples' lengths alone. Its memory
 * is one window's. */
#ifndef FL_BATCH_PACK_METER_H
#define FL_BATCH_PACK_METER_H

#include "base/alloc.h"
#include "batch/packing.h"

/* Set the first two, and leave the rest zero. */
typedef struct {
    uint32_t size, window;
    uint64_t tokens;
    uint64_t sequences[FL_WRAPPED + 1]; /* by strategy, once it is finished */
    uint64_t room;                      /* in the last sequence that is filled in order */
    FL_VEC(uint32_t) waiting;
} fl_pack_meter;

/* Only the count for wrapping holds once an example is longer than a sequence. */
void fl_pack_meter_add(fl_pack_meter *meter, uint32_t length);
/* Frees its memory too. */
void fl_pack_meter_finish(fl_pack_meter *meter);
/* A percentage. */
double fl_pack_meter_padding(const fl_pack_meter *meter, fl_pack_strategy strategy);

#endif
