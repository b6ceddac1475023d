#include "io/remote/fetchers.h"

#include <stdatomic.h>

#include "base/alloc.h"
#include "base/parallel.h"
#include "io/remote/remote.h"

typedef struct {
    void (*run)(void *context);
    void *context;
} task;

static struct {
    pthread_mutex_t lock; /* over all that is not atomic */
    pthread_cond_t changed;
    FL_VEC(task) tasks;
    FL_VEC(fl_http *) clients; /* idle, with the last used last */
    pthread_t threads[FL_MOST_FETCHERS];
    size_t started, idle;
    bool is_ending;
    fl_job *_Atomic job;
    _Atomic uint64_t fetched;
} pool = {.lock = PTHREAD_MUTEX_INITIALIZER, .changed = PTHREAD_COND_INITIALIZER};

fl_job *fl_remote_job(void)
{
    pthread_mutex_lock(&pool.lock);
    if (!pool.job)
        pool.job = fl_job_new(FL_MOST_FETCHERS);
    pthread_mutex_unlock(&pool.lock);
    return pool.job;
}

void fl_remote_cancel(void)
{
    fl_job *job = pool.job;
    if (job)
        fl_job_cancel(job);
}

uint64_t fl_remote_fetched(void)
{
    return pool.fetched;
}

void fl_count_fetched(uint64_t bytes)
{
    pool.fetched += bytes;
}

static void *serve(void *unused)
{
    pthread_mutex_lock(&pool.lock);
    while (pool.tasks.count > 0 || !pool.is_ending) {
        if (pool.tasks.count == 0) {
            pool.idle++;
            pthread_cond_wait(&pool.changed, &pool.lock);
            pool.idle--;
            continue;
        }
        task next = pool.tasks.items[0];
        memmove(pool.tasks.items, pool.tasks.items + 1, --pool.tasks.count * sizeof next);
        pthread_mutex_unlock(&pool.lock);
        next.run(next.context);
        pthread_mutex_lock(&pool.lock);
    }
    pthread_mutex_unlock(&pool.lock);
    return unused;
}

void fl_fetch_later(void (*run)(void *context), void *context)
{
    fl_error refused;
    pthread_mutex_lock(&pool.lock);
    FL_PUSH(pool.tasks, (task){run, context});
    if (pool.tasks.count > pool.idle && pool.started < FL_MOST_FETCHERS && !pool.is_ending &&
        fl_thread_start(&pool.threads[pool.started], serve, NULL, &refused))
        pool.started++;
    if (pool.started == 0)
        fl_out_of_memory();
    pthread_cond_signal(&pool.changed);
    pthread_mutex_unlock(&pool.lock);
}

void fl_fetch_sooner(const void *context)
{
    pthread_mutex_lock(&pool.lock);
    for (size_t i = 0; i < pool.tasks.count; i++) {
        task found = pool.tasks.items[i];
        if (found.context == context) {
            memmove(pool.tasks.items + 1, pool.tasks.items, i * sizeof found);
            pool.tasks.items[0] = found;
        }
    }
    pthread_mutex_unlock(&pool.lock);
}

bool fl_fetch(const fl_http_request *request, fl_job *job, fl_response *out, fl_error *err)
{
    out->status = 0;
    if (!fl_job_check(job, err))
        return false;
    pthread_mutex_lock(&pool.lock);
    fl_http *http =
        pool.clients.count ? pool.clients.items[--pool.clients.count] : fl_http_open(err);
    pthread_mutex_unlock(&pool.lock);
    if (!http)
        return false;
    bool ok = fl_http_send(http, request, job, out, err);
    pool.fetched += out->body.len;
    pthread_mutex_lock(&pool.lock);
    FL_PUSH(pool.clients, http);
    pthread_mutex_unlock(&pool.lock);
    return ok;
}

void fl_remote_end(void)
{
    fl_remote_cancel();
    pthread_mutex_lock(&pool.lock);
    pool.is_ending = true;
    pthread_cond_broadcast(&pool.changed);
    pthread_mutex_unlock(&pool.lock);
    for (size_t i = 0; i < pool.started; i++)
        pthread_join(pool.threads[i], NULL);
    pool.started = 0;
}
