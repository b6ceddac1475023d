/* A thread works on a piece, waits for its turn, merges, and takes the next piece. So at most one
 * piece a thread is in memory. */
#include "base/parallel.h"

#include <assert.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>

#include "base/alloc.h"

#define STACK_SIZE ((size_t)16 << 20)

typedef struct {
    const fl_parallel *pieces;
    fl_job *job;
    pthread_mutex_t lock;
    pthread_cond_t turned;
    size_t next;
    size_t *whose; /* by turn, and last for the merge: the piece that may take it */
    bool over, ok;
    fl_error *err;
} crew;

/* False if the work is over. */
static bool wait_for_turn(crew *team, size_t turn, size_t index)
{
    pthread_mutex_lock(&team->lock);
    while (team->whose[turn] != index && !team->over)
        pthread_cond_wait(&team->turned, &team->lock);
    bool over = team->over;
    pthread_mutex_unlock(&team->lock);
    return !over;
}

static void end_turn(crew *team, size_t turn, bool ends_work)
{
    pthread_mutex_lock(&team->lock);
    team->over |= ends_work;
    team->whose[turn]++;
    pthread_cond_broadcast(&team->turned);
    pthread_mutex_unlock(&team->lock);
}

/* Does the next piece. False once there is nothing more to do. */
static bool do_piece(crew *team, void *local)
{
    const fl_parallel *pieces = team->pieces;
    pthread_mutex_lock(&team->lock);
    size_t index = team->next++;
    bool over = team->over;
    pthread_mutex_unlock(&team->lock);
    if (over)
        return false;

    fl_error err;
    bool ended = false;
    bool ok =
        fl_job_check(team->job, &err) && pieces->work(pieces->context, local, index, &ended, &err);

    /* A piece that has failed still passes its turns on, since its error waits for the merge. */
    for (size_t turn = 0; turn < pieces->turn_count; turn++) {
        if (!wait_for_turn(team, turn, index))
            return false;
        if (ok && !ended)
            pieces->take_turn(pieces->context, local, turn);
        end_turn(team, turn, false);
        ok = ok && (ended || pieces->resume(pieces->context, local, turn, &err));
    }

    if (!wait_for_turn(team, pieces->turn_count, index))
        return false;
    if (ok && !ended && pieces->merge)
        ok = pieces->merge(pieces->context, local, index, &ended, &err);
    if (!(team->ok = ok))
        *team->err = err;
    end_turn(team, pieces->turn_count, !ok || ended);
    return ok && !ended;
}

static void *open_local(const fl_parallel *pieces)
{
    return pieces->open ? pieces->open(pieces->context) : NULL;
}

static void finish(crew *team, void *local)
{
    while (do_piece(team, local))
        continue;
    if (team->pieces->close)
        team->pieces->close(team->pieces->context, local);
}

static void *assist(void *argument)
{
    crew *team = argument;
    finish(team, open_local(team->pieces));
    return NULL;
}

bool fl_parallel_run(const fl_parallel *pieces, fl_job *job, fl_error *err)
{
    assert(fl_may_wait());
    crew team = {pieces,
                 job,
                 PTHREAD_MUTEX_INITIALIZER,
                 PTHREAD_COND_INITIALIZER,
                 .whose = fl_calloc(pieces->turn_count + 1, sizeof(size_t)),
                 .err = err};
    pthread_t *threads = fl_calloc(fl_job_threads(job), sizeof *threads);
    size_t started = 0;
    fl_error refused; /* fewer threads give the same result */
    void *local = open_local(pieces);
    /* Work of one piece starts no thread. */
    if (do_piece(&team, local) &&
        (!pieces->seems_last || !pieces->seems_last(local) || do_piece(&team, local)))
        while (started + 1 < fl_job_threads(job) &&
               fl_thread_start(&threads[started], assist, &team, &refused))
            started++;
    finish(&team, local);
    while (started > 0)
        pthread_join(threads[--started], NULL);
    free(threads);
    free(team.whose);
    return team.ok;
}

bool fl_thread_start(pthread_t *thread, void *(*run)(void *), void *argument, fl_error *err)
{
    sigset_t all, before;
    pthread_attr_t attributes;
    sigfillset(&all);
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    int cause = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    errno = cause;
    return cause == 0 || fl_fail_errno(err, "cannot start a thread");
}
