#include "base/job.h"

#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "base/buf.h"
#include "base/tables/intern.h"

#define MAX_THREADS 256

struct fl_job {
    unsigned threads;
    atomic_bool cancelled;
    void (*listen)(void *context, const char *warning);
    void *context;

    pthread_mutex_t lock; /* guards the rest */
    fl_progress progress;
    fl_intern warnings;
};

fl_job *fl_job_new(unsigned threads)
{
    cpu_set_t cores;
    if (threads == 0)
        threads = sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
    fl_job *job = FL_NEW(fl_job);
    job->threads = FL_MIN(threads, MAX_THREADS);
    pthread_mutex_init(&job->lock, NULL);
    return job;
}

void fl_job_free(fl_job *job)
{
    if (!job)
        return;
    pthread_mutex_destroy(&job->lock);
    fl_intern_free(&job->warnings);
    free(job);
}

unsigned fl_job_threads(const fl_job *job)
{
    return job ? job->threads : 1;
}

void fl_job_cancel(fl_job *job)
{
    job->cancelled = true;
}

bool fl_job_cancelled(const fl_job *job)
{
    return job && job->cancelled;
}

bool fl_job_check(const fl_job *job, fl_error *err)
{
    return !fl_job_cancelled(job) || fl_fail(err, FL_CANCELLED, "cancelled");
}

bool fl_job_lock(const fl_job *job, pthread_mutex_t *lock, fl_error *err)
{
    while (pthread_mutex_trylock(lock) != 0) {
        if (!fl_job_check(job, err))
            return false;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    return true;
}

void fl_job_report(fl_job *job, const char *activity, double fraction, uint64_t rows)
{
    if (!job)
        return;
    pthread_mutex_lock(&job->lock);
    job->progress = (fl_progress){activity, fraction, rows};
    pthread_mutex_unlock(&job->lock);
}

fl_progress fl_job_progress(fl_job *job)
{
    pthread_mutex_lock(&job->lock);
    fl_progress progress = job->progress;
    pthread_mutex_unlock(&job->lock);
    return progress;
}

void fl_job_warn(fl_job *job, const char *format, ...)
{
    if (!job)
        return;
    fl_buf text = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    pthread_mutex_lock(&job->lock);
    size_t known = job->warnings.keys.count;
    bool is_new = fl_intern_add(&job->warnings, fl_buf_view(&text)) == known;
    pthread_mutex_unlock(&job->lock);
    if (is_new && job->listen)
        job->listen(job->context, fl_buf_cstr(&text));
    fl_buf_free(&text);
}

const char *fl_job_warning(fl_job *job, size_t index)
{
    pthread_mutex_lock(&job->lock);
    const char *text =
        index < job->warnings.keys.count ? job->warnings.keys.items[index].ptr : NULL;
    pthread_mutex_unlock(&job->lock);
    return text;
}

void fl_job_listen(fl_job *job, void (*listen)(void *context, const char *warning), void *context)
{
    job->listen = listen;
    job->context = context;
}

static _Thread_local bool must_not_wait;

void fl_forbid_waiting(bool is_forbidden)
{
    must_not_wait = is_forbidden;
}

bool fl_may_wait(void)
{
    return !must_not_wait;
}
