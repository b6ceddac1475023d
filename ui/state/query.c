#include "ui/state/query.h"

#include <assert.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/parallel.h"

#define PARTIAL_EVERY 0.15
#define TYPING_PAUSE 0.15
/* A quick query that has run for so long waits for something, such as a download. */
#define NO_LONGER_QUICK 0.5
#define BACKGROUND_NICENESS 10

double ui_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void *ui_result_new(const ui_query_type *type)
{
    ui_result *result = fl_calloc(1, type->size);
    *result = (ui_result){type, 1, .ok = true};
    return result;
}

void *ui_result_ref(const void *result)
{
    if (result)
        ((ui_result *)result)->references++;
    return (void *)result;
}

void ui_result_unref(const void *shared)
{
    ui_result *result = (ui_result *)shared;
    if (!result || --result->references > 0)
        return;
    if (result->type->release)
        result->type->release(result);
    fl_arena_free(&result->arena);
    free(result);
}

static void wake(const ui_pool *pool)
{
    /* A full pipe wakes the loop as well. */
    ssize_t written = write(pool->wake[1], "", 1);
    (void)written;
}

void *ui_partial(const ui_run *run)
{
    if (ui_now() - run->query->published_at < PARTIAL_EVERY)
        return NULL;
    ui_result *result = ui_result_new(run->query->type);
    result->is_partial = true;
    return result;
}

void ui_publish(const ui_run *run, void *result)
{
    run->query->published_at = ui_now();
    ui_result_unref(atomic_exchange(&run->query->news, result));
    wake(run->query->pool);
}

typedef struct {
    const ui_run *run;
    ui_result *result;
} attempt;

static bool try_query(fl_pipeline *pipeline, void *context, fl_error *err)
{
    attempt *last = context;
    const ui_query_type *type = last->run->query->type;
    ui_result_unref(last->result);
    last->result = ui_result_new(type);
    return fl_job_check(fl_pipeline_job(pipeline), err) && type->run(last->run, last->result, err);
}

static void *work(void *argument)
{
    ui_query *query = argument;
    const ui_run *run = &query->run;
    /* On Linux this is the calling thread's own, and passes to those that it starts. */
    if (!query->type->is_quick)
        setpriority(PRIO_PROCESS, 0, BACKGROUND_NICENESS);
    for (double start = ui_now();
         query->type->waits && !fl_job_cancelled(run->job) && ui_now() - start < TYPING_PAUSE;)
        usleep(5000);
    query->published_at = ui_now();
    attempt last = {.run = run};
    fl_error err = {0};
    bool ok = fl_pipeline_run(run->pipeline, try_query, &last, &err);
    last.result->ok = ok;
    last.result->error = err;
    fl_pipeline_close(run->pipeline);
    ui_result_unref(atomic_exchange(&query->news, last.result));
    query->is_done = true;
    wake(query->pool);
    return NULL;
}

static const void *pointer_at(const void *args, const ui_arg *arg)
{
    const void *pointer;
    memcpy(&pointer, (const char *)args + arg->offset, sizeof pointer);
    return pointer;
}

static ui_question copy_question(const ui_query_type *type, const fl_recipe *recipe,
                                 const void *args)
{
    char *copy = args ? fl_calloc(1, type->args_size) : NULL;
    for (const ui_arg *arg = type->args; copy && arg->kind; arg++) {
        memcpy(copy + arg->offset, (const char *)args + arg->offset, arg->size);
        if (arg->kind == UI_RESULT_ARG)
            ui_result_ref(pointer_at(args, arg));
        if (arg->kind == UI_TEXT_ARG && pointer_at(args, arg)) {
            char *text = fl_strdup(pointer_at(args, arg));
            memcpy(copy + arg->offset, &text, sizeof text);
        }
    }
    return (ui_question){fl_recipe_ref(recipe), copy};
}

static void free_question(const ui_query_type *type, ui_question *question)
{
    for (const ui_arg *arg = question->args ? type->args : NULL; arg && arg->kind; arg++) {
        if (arg->kind == UI_RESULT_ARG)
            ui_result_unref(pointer_at(question->args, arg));
        if (arg->kind == UI_TEXT_ARG)
            free((void *)pointer_at(question->args, arg));
    }
    fl_recipe_unref(question->recipe);
    free(question->args);
    *question = (ui_question){0};
}

static bool same_arg(const ui_arg *arg, const char *a, const char *b)
{
    if (arg->kind != UI_TEXT_ARG || !pointer_at(a, arg) || !pointer_at(b, arg))
        return memcmp(a + arg->offset, b + arg->offset, arg->size) == 0;
    return strcmp(pointer_at(a, arg), pointer_at(b, arg)) == 0;
}

static bool is_asked(const ui_query *query, const fl_recipe *recipe, const void *args)
{
    bool same = query->wanted.recipe;
    for (const ui_arg *arg = query->type->args; same && args && arg->kind; arg++)
        same = same_arg(arg, query->wanted.args, args);
    return same && fl_recipe_equal(query->wanted.recipe, recipe);
}

const void *ui_want(ui_pool *pool, ui_query *query, const ui_query_type *type, fl_recipe *recipe,
                    const void *args)
{
    if (!query->pool) {
        query->pool = pool;
        query->type = type;
        FL_PUSH(pool->queries, query);
    }
    assert(query->type == type && !args == !type->args);
    query->is_wanted = true;
    if (!is_asked(query, recipe, args)) {
        ui_question copy = copy_question(type, recipe, args);
        free_question(type, &query->wanted);
        query->wanted = copy;
        query->is_fresh = false;
        query->is_pending = true;
    }
    fl_recipe_unref(recipe);
    return ui_answer(query);
}

const void *ui_latest(const ui_query *query)
{
    return query->result && query->result->ok && !ui_failure(query) ? query->result : NULL;
}

const void *ui_answer(const ui_query *query)
{
    return query->is_fresh ? ui_latest(query) : NULL;
}

const fl_error *ui_failure(const ui_query *query)
{
    return query->is_fresh && !query->result->ok ? &query->result->error : NULL;
}

fl_progress ui_progress(const ui_query *query)
{
    return query && query->is_running ? fl_job_progress(query->run.job) : (fl_progress){0};
}

void ui_query_drop(ui_query *query)
{
    free_question(query->type, &query->wanted);
    ui_result_unref(query->result);
    query->result = NULL;
    query->is_fresh = query->is_wanted = false;
    query->is_pending = true;
}

static void finish(ui_query *query)
{
    pthread_join(query->thread, NULL);
    const char *warning;
    for (size_t i = 0; (warning = fl_job_warning(query->run.job, i)); i++)
        ui_warnings_add(&query->pool->warnings, warning, query->run.question.recipe);
    fl_job_free(query->run.job);
    free_question(query->type, &query->run.question);
    query->is_running = false;
}

void ui_pool_collect(ui_pool *pool)
{
    char bytes[256];
    while (read(pool->wake[0], bytes, sizeof bytes) > 0)
        continue;
    for (size_t i = 0; i < pool->queries.count; i++) {
        ui_query *query = pool->queries.items[i];
        bool is_done = query->is_running && query->is_done;
        ui_result *news = atomic_exchange(&query->news, NULL);
        if (news && !query->is_pending) {
            ui_result_unref(query->result);
            query->result = news;
            query->is_fresh = true;
        } else {
            ui_result_unref(news);
        }
        if (is_done)
            finish(query);
    }
}

void ui_pool_forget(ui_pool *pool)
{
    for (size_t i = 0; i < pool->queries.count; i++)
        pool->queries.items[i]->is_wanted = pool->queries.items[i]->can_lag = false;
}

void ui_pool_renew(ui_pool *pool)
{
    fl_cache_forget_stamps(pool->cache);
    for (size_t i = 0; i < pool->queries.count; i++) {
        ui_query *query = pool->queries.items[i];
        query->is_fresh &= query->is_errand;
        query->is_pending |= !query->is_errand;
    }
}

void ui_pool_set_sample(ui_pool *pool, uint64_t rows)
{
    for (size_t i = 0; rows != pool->sample && i < pool->queries.count; i++) {
        ui_query *query = pool->queries.items[i];
        query->is_fresh &= !query->type->scans;
        query->is_pending |= query->type->scans;
    }
    pool->sample = rows;
}

bool ui_pool_shows_sample(const ui_pool *pool)
{
    for (size_t i = 0; pool->sample && i < pool->queries.count; i++)
        if (pool->queries.items[i]->is_wanted && pool->queries.items[i]->type->scans)
            return true;
    return false;
}

static void start(ui_query *query)
{
    bool is_quick = query->type->is_quick;
    ui_question question = copy_question(query->type, query->wanted.recipe, query->wanted.args);
    fl_job *job = fl_job_new(is_quick ? 1 : query->pool->threads);
    query->run = (ui_run){fl_pipeline_open(query->pool->cache, question.recipe, job, is_quick), job,
                          question, query};
    if (query->type->scans && query->pool->sample)
        fl_pipeline_sample(query->run.pipeline, query->pool->sample);
    query->is_done = query->is_pending = false;
    query->started_at = ui_now();
    fl_error err;
    if ((query->is_running = fl_thread_start(&query->thread, work, query, &err)))
        return;
    fl_pipeline_close(query->run.pipeline);
    fl_job_free(query->run.job);
    free_question(query->type, &query->run.question);
    ui_result *result = ui_result_new(query->type);
    result->ok = false;
    result->error = err;
    ui_publish(&query->run, result);
}

void ui_pool_start(ui_pool *pool)
{
    for (size_t i = 0; i < pool->queries.count; i++) {
        ui_query *query = pool->queries.items[i];
        query->is_pending |= query->is_running && !query->is_wanted;
        if (query->is_pending && query->is_running)
            fl_job_cancel(query->run.job);
        else if (query->is_pending && query->is_wanted)
            start(query);
    }
}

const ui_query *ui_pool_busy(const ui_pool *pool, bool quick)
{
    const ui_query *found = NULL;
    for (size_t i = 0; i < pool->queries.count; i++) {
        const ui_query *query = pool->queries.items[i];
        bool is_quick = query->type->is_quick && !query->can_lag &&
                        ui_now() - query->started_at < NO_LONGER_QUICK;
        if (query->is_running && query->is_wanted && (!quick || is_quick) &&
            !ui_progress(found).activity)
            found = query;
    }
    return found;
}

bool ui_pool_open(ui_pool *pool, unsigned threads, fl_error *err)
{
    *pool = (ui_pool){.threads = threads};
    if (pipe2(pool->wake, O_CLOEXEC | O_NONBLOCK) != 0)
        return fl_fail_errno(err, "cannot make a pipe");
    pool->cache = fl_cache_new();
    return true;
}

bool ui_pool_is_idle(const ui_pool *pool)
{
    for (size_t i = 0; i < pool->queries.count; i++)
        if (pool->queries.items[i]->is_running)
            return false;
    return true;
}

void ui_query_close(ui_query *query)
{
    ui_pool *pool = query->pool;
    if (query->is_running)
        finish(query);
    ui_query_drop(query);
    ui_result_unref(query->news);
    for (size_t i = 0; pool && i < pool->queries.count; i++)
        if (pool->queries.items[i] == query)
            pool->queries.items[i] = pool->queries.items[--pool->queries.count];
}

void ui_pool_close(ui_pool *pool)
{
    ui_pool_forget(pool);
    ui_pool_start(pool);
    while (pool->queries.count > 0)
        ui_query_close(pool->queries.items[0]);
    fl_cache_free(pool->cache);
    ui_warnings_free(&pool->warnings);
    free(pool->queries.items);
    close(pool->wake[0]);
    close(pool->wake[1]);
}
