/* What the gathers of batches and of packing share. */
#ifndef FL_STAGE_MODEL_BATCHES_GATHERING_H
#define FL_STAGE_MODEL_BATCHES_GATHERING_H

#include "stream/operator.h"

/* Makes a group of the rows from the first that is left up to `end`. */
static inline void fl_group_up_to(const uint32_t *lengths, size_t end, fl_groups *out)
{
    if (out->done == end)
        return;
    for (; out->done < end; out->done++)
        FL_PUSH(out->pieces, (fl_piece){out->done, 0, .to = lengths[out->done]});
    fl_end_group(out, end);
}

static inline const fl_value *fl_values_of(const fl_piece *pieces, size_t count, fl_arena *arena)
{
    fl_value *values = FL_ARENA_ARRAY(arena, fl_value, count);
    for (size_t i = 0; i < count; i++)
        values[i] = pieces[i].row->value;
    return values;
}

#endif
