/* Numbered pieces of work on many threads, with results joined in order. */
#ifndef FL_BASE_PARALLEL_H
#define FL_BASE_PARALLEL_H

#include <pthread.h>

#include "base/job.h"

typedef struct {
    void *context;
    /* Makes a thread's own state. Optional, as are `merge` and `close`. */
    void *(*open)(void *context);
    /* Does piece `index` into `local`, or sets `*past_end` if there is no such piece. */
    bool (*work)(void *context, void *local, size_t index, bool *past_end, fl_error *err);
    /* Ends each piece, one at a time and in index order. May set `*enough` to stop early. */
    bool (*merge)(void *context, void *local, size_t index, bool *enough, fl_error *err);
    void (*close)(void *context, void *local);

    /* Between `work` and `merge`, a piece takes this many turns. `take_turn` runs one piece at a
     * time and in index order, and `resume` follows it on any number of threads at once. */
    size_t turn_count;
    void (*take_turn)(void *context, void *local, size_t turn);
    bool (*resume)(void *context, void *local, size_t turn, fl_error *err);

    /* Whether the piece just done is likely the last, so that threads would find no work. */
    bool (*seems_last)(const void *local);
} fl_parallel;

/* Runs pieces 0, 1, ... on the job's threads, of which the caller's is one. Of several failures
 * the earliest piece's is reported, so the outcome does not depend on the threads. */
FL_MUST_USE bool fl_parallel_run(const fl_parallel *pieces, fl_job *job, fl_error *err);

/* Starts a thread that takes no signals and has the stack that our depth limits assume. */
FL_MUST_USE bool fl_thread_start(pthread_t *thread, void *(*run)(void *), void *argument,
                                 fl_error *err);

#endif
