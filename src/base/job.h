/* One piece of long work as others see it: its progress, its warnings, and a way to cancel it.
 * Any thread may call these. A NULL job has one thread, is never cancelled and tells nobody. */
#ifndef FL_BASE_JOB_H
#define FL_BASE_JOB_H

#include <pthread.h>

#include "base/error.h"

typedef struct fl_job fl_job;

typedef struct {
    const char *activity; /* "reading", "writing"; NULL before the first */
    double fraction;      /* 0 to 1, or negative when the end is unknown */
    uint64_t rows;
} fl_progress;

/* `threads` 0 means one for each core that the process may use. */
FL_RETURNS_NONNULL fl_job *fl_job_new(unsigned threads);
void fl_job_free(fl_job *job);
unsigned fl_job_threads(const fl_job *job);

/* Safe in a signal handler. */
void fl_job_cancel(fl_job *job);
bool fl_job_cancelled(const fl_job *job);
/* Fails with FL_CANCELLED once the job is cancelled. */
FL_MUST_USE bool fl_job_check(const fl_job *job, fl_error *err);

/* Takes a lock that another thread may hold for long, unless the job is cancelled first. */
FL_MUST_USE bool fl_job_lock(const fl_job *job, pthread_mutex_t *lock, fl_error *err);

/* A thread that must never wait says so. Whatever may take long asserts fl_may_wait. */
void fl_forbid_waiting(bool is_forbidden);
bool fl_may_wait(void);

/* `activity` is a string literal. */
void fl_job_report(fl_job *job, const char *activity, double fraction, uint64_t rows);
fl_progress fl_job_progress(fl_job *job);

/* Tells the user of something that does not stop the work. A repeated text is kept once. */
void fl_job_warn(fl_job *job, const char *format, ...) FL_PRINTF(2, 3);
/* Warning `index`, or NULL past the last. It lives as long as the job. */
const char *fl_job_warning(fl_job *job, size_t index);
/* Calls `listen` with each new warning, on the thread that gave it. Set it before work starts. */
void fl_job_listen(fl_job *job, void (*listen)(void *context, const char *warning), void *context);

#endif
