/* What each field of a batch is padded with. */
#ifndef FL_BATCH_FILLER_H
#define FL_BATCH_FILLER_H

#include "value/value.h"

typedef struct {
    int64_t id;
    fl_str spelling;
} fl_pad_token;

/* `lists` are the field's values in the rows; the filler is of the kind of their items. */
fl_value fl_filler(fl_pad_token pad, fl_str name, const fl_value *lists, size_t count);

#endif
