/* Each row's place, written out and read back. */
#ifndef FL_STAGE_SPLIT_ASSIGNMENTS_H
#define FL_STAGE_SPLIT_ASSIGNMENTS_H

#include "io/output.h"
#include "stage/split/partition.h"
#include "stream/stream.h"

/* Checks that the partition's `key_fields` tell the rows apart. With a `folder`, reads where its
 * export put each row; the arrays, on the heap, stay NULL without one. */
FL_MUST_USE bool fl_keys_read(fl_stream *rows, const char *folder, fl_partition *partition,
                              fl_job *job, fl_place **splits, fl_place **folds, fl_error *err);

/* Each writes JSON Lines for the divided `rows`: the first a row's key and place, the second what
 * --assignments prints, for the splits that are wanted. */
FL_MUST_USE bool fl_keys_write(fl_stream *rows, const fl_partition *partition, fl_output *output,
                               fl_job *job, fl_error *err);
FL_MUST_USE bool fl_assignments_write(const fl_partition *partition, const uint64_t *source_numbers,
                                      const bool *wanted_splits, fl_output *output, fl_error *err);

#endif
