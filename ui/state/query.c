#include "ui/state/query.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include "base/parallel.h"

#define PARTIAL_EVERY 0.15
#define TYPING_PAUSE 0.15
#define BACKGROUND_NICENESS 10

double ui_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

void *ui_result_new(const ui_task_type *type)
{
    ui_result *result = fl_calloc(1, type->size);
    *result = (ui_result){type, 1, .ok = true};
    return result;
}

ui_result *ui_result_ref(const void *result)
{
    if (result)
        ((ui_result *)result)->references++;
    return (ui_result *)result;
}

void ui_result_unref(ui_result *result)
{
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
    if (ui_now() - run->task->published_at < PARTIAL_EVERY)
        return NULL;
    ui_result *result = ui_result_new(run->task->type);
    result->is_partial = true;
    return result;
}

void ui_publish(const ui_run *run, void *result)
{
    run->task->published_at = ui_now();
    ui_result_unref(atomic_exchange(&run->task->news, result));
    wake(run->task->pool);
}

static void *work(void *argument)
{
    ui_task *task = argument;
    const ui_run *run = &task->run;
    /* On Linux this is the thread's own, and passes to those that it starts. */
    if (!task->type->is_quick)
        setpriority(PRIO_PROCESS, (id_t)gettid(), BACKGROUND_NICENESS);
    for (double start = ui_now(); task->type->waits && !fl_job_cancelled(run->request.job) &&
                                  ui_now() - start < TYPING_PAUSE;)
        usleep(5000);
    task->published_at = ui_now();
    ui_result *result = NULL;
    do {
        ui_result_unref(result);
        result = ui_result_new(task->type);
        result->ok = fl_job_check(run->request.job, &result->error) &&
                     task->type->run(run, result, &result->error);
    } while (!result->ok && fl_plan_retry(&run->request, &result->error));
    ui_result_unref(atomic_exchange(&task->news, result));
    task->is_done = true;
    wake(task->pool);
    return NULL;
}

static ui_question copy_question(const ui_question *question)
{
    ui_question copy = *question;
    copy.recipe = fl_recipe_ref(question->recipe);
    ui_result_ref(copy.input);
    ui_result_ref(copy.second_input);
    for (size_t i = 0; i < FL_COUNT(copy.texts); i++)
        copy.texts[i] = question->texts[i] ? fl_strdup(question->texts[i]) : NULL;
    return copy;
}

static void free_question(ui_question *question)
{
    fl_recipe_unref(question->recipe);
    ui_result_unref(question->input);
    ui_result_unref(question->second_input);
    for (size_t i = 0; i < FL_COUNT(question->texts); i++)
        free((char *)question->texts[i]);
    *question = (ui_question){0};
}

static bool same_question(const ui_question *a, const ui_question *b)
{
    bool same = a->recipe && a->input == b->input && a->second_input == b->second_input &&
                memcmp(a->numbers, b->numbers, sizeof a->numbers) == 0;
    for (size_t i = 0; same && i < FL_COUNT(a->texts); i++)
        same = !a->texts[i] == !b->texts[i] && fl_str_is(fl_cstr(a->texts[i]), b->texts[i]);
    return same && fl_recipe_equal(a->recipe, b->recipe);
}

const void *ui_want(ui_pool *pool, ui_task *task, const ui_task_type *type, ui_question question)
{
    if (!task->pool) {
        task->pool = pool;
        task->type = type;
        FL_PUSH(pool->tasks, task);
    }
    task->is_wanted = true;
    if (!same_question(&task->wanted, &question)) {
        ui_question copy = copy_question(&question);
        free_question(&task->wanted);
        task->wanted = copy;
        task->is_fresh = false;
        task->is_pending = true;
    }
    fl_recipe_unref(question.recipe);
    return ui_answer(task);
}

const void *ui_latest(const ui_task *task)
{
    return task->result && task->result->ok && !ui_failure(task) ? task->result : NULL;
}

const void *ui_answer(const ui_task *task)
{
    return task->is_fresh ? ui_latest(task) : NULL;
}

const fl_error *ui_failure(const ui_task *task)
{
    return task->is_fresh && !task->result->ok ? &task->result->error : NULL;
}

fl_progress ui_progress(const ui_task *task)
{
    return task && task->is_running ? fl_job_progress(task->run.request.job) : (fl_progress){0};
}

void ui_task_drop(ui_task *task)
{
    free_question(&task->wanted);
    ui_result_unref(task->result);
    task->result = NULL;
    task->is_fresh = task->is_wanted = false;
    task->is_pending = true;
}

static void finish(ui_task *task)
{
    pthread_join(task->thread, NULL);
    const char *warning;
    for (size_t i = 0; (warning = fl_job_warning(task->run.request.job, i)); i++)
        ui_warnings_add(&task->pool->warnings, warning, task->run.question.recipe);
    fl_job_free(task->run.request.job);
    free_question(&task->run.question);
    task->is_running = false;
}

void ui_pool_collect(ui_pool *pool)
{
    char bytes[256];
    while (read(pool->wake[0], bytes, sizeof bytes) > 0)
        continue;
    for (size_t i = 0; i < pool->tasks.count; i++) {
        ui_task *task = pool->tasks.items[i];
        bool is_done = task->is_running && task->is_done;
        ui_result *news = atomic_exchange(&task->news, NULL);
        if (news && !task->is_pending) {
            ui_result_unref(task->result);
            task->result = news;
            task->is_fresh = true;
        } else {
            ui_result_unref(news);
        }
        if (is_done)
            finish(task);
    }
}

void ui_pool_forget(ui_pool *pool)
{
    for (size_t i = 0; i < pool->tasks.count; i++)
        pool->tasks.items[i]->is_wanted = pool->tasks.items[i]->can_lag = false;
}

static void start(ui_task *task)
{
    bool is_quick = task->type->is_quick;
    ui_question question = copy_question(&task->wanted);
    task->run = (ui_run){{task->pool->workspace, question.recipe,
                          fl_job_new(is_quick ? 1 : task->pool->threads), .provisional = is_quick,
                          .keeps_source = true},
                         question,
                         task};
    task->is_done = task->is_pending = false;
    fl_error err;
    if ((task->is_running = fl_thread_start(&task->thread, work, task, &err)))
        return;
    fl_job_free(task->run.request.job);
    free_question(&task->run.question);
    ui_result *result = ui_result_new(task->type);
    result->ok = false;
    result->error = err;
    ui_publish(&task->run, result);
}

void ui_pool_start(ui_pool *pool)
{
    for (size_t i = 0; i < pool->tasks.count; i++) {
        ui_task *task = pool->tasks.items[i];
        task->is_pending |= task->is_running && !task->is_wanted;
        if (task->is_pending && task->is_running)
            fl_job_cancel(task->run.request.job);
        else if (task->is_pending && task->is_wanted)
            start(task);
    }
}

const ui_task *ui_pool_busy(const ui_pool *pool, bool quick)
{
    const ui_task *found = NULL;
    for (size_t i = 0; i < pool->tasks.count; i++) {
        const ui_task *task = pool->tasks.items[i];
        if (task->is_running && task->is_wanted &&
            (!quick || (task->type->is_quick && !task->can_lag)) && !ui_progress(found).phase)
            found = task;
    }
    return found;
}

bool ui_pool_open(ui_pool *pool, unsigned threads, fl_error *err)
{
    *pool = (ui_pool){.threads = threads};
    if (pipe2(pool->wake, O_CLOEXEC | O_NONBLOCK) != 0)
        return fl_fail_errno(err, "cannot make a pipe");
    pool->workspace = fl_workspace_new();
    return true;
}

void ui_pool_close(ui_pool *pool)
{
    ui_pool_forget(pool);
    ui_pool_start(pool);
    fl_input_stop_waiting();
    for (size_t i = 0; i < pool->tasks.count; i++) {
        ui_task *task = pool->tasks.items[i];
        if (task->is_running)
            finish(task);
        free_question(&task->wanted);
        ui_result_unref(task->news);
        ui_result_unref(task->result);
    }
    fl_workspace_free(pool->workspace);
    ui_warnings_free(&pool->warnings);
    free(pool->tasks.items);
    close(pool->wake[0]);
    close(pool->wake[1]);
}
