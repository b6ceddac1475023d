/* What each field of a batch is padded with, and on which side. */
#ifndef FL_BATCH_FILLER_H
#define FL_BATCH_FILLER_H

#include "value/roles.h"

typedef struct {
    const fl_schema *schema; /* of the rows, for their fields' roles */
    bool pads, is_left;
    int64_t id; /* for the ids, and for lists of numbers that have no pad of their own */
} fl_padder;

/* `lists` are the field's values in the rows; the filler is of the kind of their items. */
fl_value fl_filler(const fl_padder *padder, fl_field_role field, const fl_value *lists,
                   size_t count);
/* A token's index, or a list of such, once `distance` tokens stand before the row's. */
fl_value fl_shift_index(const fl_value *index, size_t distance, fl_arena *arena);

#endif
