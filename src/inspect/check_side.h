/* One side of a check's comparisons. */
#ifndef FL_INSPECT_CHECK_SIDE_H
#define FL_INSPECT_CHECK_SIDE_H

#include "audit/duplicates.h"
#include "stream/stream.h"

/* Some rows of a stream. All the streams' texts are in one index, one stream after another. */
typedef struct {
    const char *name; /* lives as long as the findings */
    fl_stream *stream;
    uint64_t first, total; /* of the stream, in the index */
    fl_selection rows;     /* of the index */
    const char *fields;    /* of another dataset; else NULL */
    const char *spoken;    /* those that give its n-grams, if they are others */
} fl_side;

#endif
