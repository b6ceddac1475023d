/* What a pass does with the rows; pass.h runs one. */
#ifndef FL_STREAM_PASS_TYPE_H
#define FL_STREAM_PASS_TYPE_H

#include "stream/stream.h"

/* What the operators after a dry run's origin made of one of its rows. */
typedef struct {
    const fl_row_counts *counts;
    const fl_error *failure; /* or NULL */
} fl_row_outcome;

/* Each function is optional. */
typedef struct {
    const char *activity; /* for the progress bar; a string literal */
    fl_projection reads;
    void *context;
    bool is_last; /* nothing reads the source afterwards, so a pipe's bytes need not be kept */

    void *(*open)(void *context);
    /* `row` and `arena` last for this call. An error gains the row's file and line. */
    bool (*add)(void *context, void *partial, const fl_row *row, fl_arena *arena, fl_error *err);
    /* Moves the partial's contents out and leaves it ready for another chunk. */
    bool (*merge)(void *context, void *partial, bool *enough, fl_error *err);
    void (*close)(void *context, void *partial);

    /* The trace that the operators are to fill. */
    fl_trace *(*trace)(void *partial);
    /* A dry run names a stream upstream, with only maps after it. It is told the outcome of each of
     * that stream's rows, and goes on past those that fail. */
    const fl_stream *origin;
    void (*add_outcome)(void *partial, fl_row_outcome outcome);

    bool takes_arrays; /* see value/array.h; any other pass is given lists in their place */
    /* For slow work that depends on the chunks before. After a chunk's last `add`, `take_turn` runs
     * in order and `resume` on any number of threads at once. Both may run beside the `merge` of an
     * earlier chunk, and on a chunk that is never merged since the pass has stopped. */
    void (*take_turn)(void *context, void *partial);
    void (*resume)(void *context, void *partial);
} fl_pass;

#endif
