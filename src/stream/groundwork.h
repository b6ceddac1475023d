/* What whole passes over the rows have found: indexes, types, counts, selections, splits and fitted
 * encoders. `plan` makes the passes once and notes each result under a name; a shard recalls them,
 * and makes a pass only for what it cannot recall. One thread uses it.
 *
 * Every function accepts NULL, which is what a workspace has outside a plan. */
#ifndef FL_STREAM_GROUNDWORK_H
#define FL_STREAM_GROUNDWORK_H

#include "base/serial.h"
#include "stream/stream.h"

/* Groundwork of any other version is not read, so a release may change its form at will. Raise it
 * when that form, the chunks of a file or the order of a recipe's streams changes. */
#define FL_GROUNDWORK_VERSION 1

typedef struct fl_groundwork fl_groundwork;

/* For noting. */
FL_RETURNS_NONNULL fl_groundwork *fl_groundwork_new(void);
/* For recalling. Takes over the bytes that fl_groundwork_pack gave. NULL if those are damaged. */
fl_groundwork *fl_groundwork_open(fl_buf *packed, fl_error *err);
void fl_groundwork_pack(fl_groundwork *groundwork, fl_buf *out);
void fl_groundwork_free(fl_groundwork *groundwork);

/* An empty buffer to pack the finding into, which lasts until the next note; or NULL if nothing is
 * being noted. */
fl_buf *fl_note(fl_groundwork *groundwork, const char *name_format, ...) FL_PRINTF(2, 3);
/* False if there is no such finding to recall. */
bool fl_recall(fl_groundwork *groundwork, fl_loader *out, const char *name_format, ...)
    FL_PRINTF(3, 4);
/* Fails unless the finding was read to its end without a fault. */
FL_MUST_USE bool fl_check_recalled(const fl_loader *from, fl_error *err);

/* Recalls the index and types of a split, or notes what they are when the groundwork is packed. */
FL_MUST_USE bool fl_share_source(fl_groundwork *groundwork, size_t split, fl_source *source,
                                 fl_error *err);
/* The same for the counts of the rows after so many steps. */
FL_MUST_USE bool fl_share_counts(fl_groundwork *groundwork, size_t split, size_t steps,
                                 fl_stream *stream, fl_error *err);

#endif
