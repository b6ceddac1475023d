/* The number of ids in what each row gives, whichever keys are written. */
#ifndef FL_STAGE_MODEL_BATCHES_LENGTHS_H
#define FL_STAGE_MODEL_BATCHES_LENGTHS_H

#include "stream/pass.h"

/* Told of each row in turn. It has a length for each window, and none if it is left out or fails.
 * False stops the reading. */
typedef bool fl_length_taker(void *context, const uint32_t *lengths, size_t count);

/* `output` is made from `rows` by maps, or is `rows` itself. It is tokenized, or holds ids. */
FL_MUST_USE bool fl_measure_rows(fl_stream *rows, fl_stream *output, fl_length_taker *take,
                                 void *context, fl_job *job, fl_error *err);

#endif
