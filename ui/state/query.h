/* Work in the background. Before each frame a controller says what it wants of a task; if that has
 * changed, the running job is cancelled and another starts. Only the screen's thread calls these,
 * but for ui_publish. */
#ifndef UI_STATE_QUERY_H
#define UI_STATE_QUERY_H

#include "base/arena.h"
#include "base/error.h"
#include "base/tables/intern.h"
#include "pipeline/pipeline.h"
#include "recipe/recipe.h"
#include "ui/state/warnings.h"

typedef struct ui_query ui_query;
typedef struct ui_query_type ui_query_type;

/* The first member of every result, which is immutable once published. */
typedef struct {
    const ui_query_type *type;
    unsigned references;
    bool ok;
    bool is_partial; /* more will follow */
    fl_error error;
    fl_arena arena;
} ui_result;

/* What a task is asked. */
typedef struct {
    fl_recipe *recipe;
    ui_result *input; /* another task's result, or NULL */
    uint64_t numbers[4];
    const char *texts[2]; /* each may be NULL */
    ui_result *second_input;
} ui_question;

/* What the task's thread has. */
typedef struct {
    fl_pipeline *pipeline;
    fl_job *job;
    ui_question question;
    ui_query *query;
} ui_run;

struct ui_query_type {
    size_t size; /* of the result */
    bool (*run)(const ui_run *run, void *result, fl_error *err);
    void (*release)(void *result); /* optional; for what lies outside the arena */
    bool is_quick;                 /* about one row or page: a frame waits a moment for it */
    bool waits;                    /* it lets typing pause before it starts */
};

/* What all tasks share. */
typedef struct {
    fl_cache *cache;
    unsigned threads;
    int wake[2]; /* a pipe that is written to when there is news */
    FL_VEC(ui_query *) queries;
    ui_warnings warnings;
} ui_pool;

/* Zero is idle. */
struct ui_query {
    ui_pool *pool;
    const ui_query_type *type;
    ui_result *result; /* the latest, perhaps of an earlier question */
    ui_question wanted;
    bool is_wanted, is_fresh, is_running, is_pending;
    bool can_lag; /* its latest result serves, so this frame does not wait for the next */
    ui_run run;
    pthread_t thread;
    ui_result *_Atomic news;
    atomic_bool is_done;
    double published_at;
};

FL_MUST_USE bool ui_pool_open(ui_pool *pool, unsigned threads, fl_error *err);
/* Takes in the news. */
void ui_pool_collect(ui_pool *pool);
/* Call before the controllers say what they want, and ui_pool_start after: what nobody wants any
 * longer is cancelled. */
void ui_pool_forget(ui_pool *pool);
void ui_pool_start(ui_pool *pool);
/* A running task: with `quick` one of those, else the first that reports progress. Or NULL. */
const ui_query *ui_pool_busy(const ui_pool *pool, bool quick);
void ui_pool_close(ui_pool *pool);

/* Takes over the question's recipe, and copies the rest. Returns ui_answer. */
const void *ui_want(ui_pool *pool, ui_query *query, const ui_query_type *type,
                    ui_question question);
/* The result for the latest question, if it succeeded, even in part; else NULL. */
const void *ui_answer(const ui_query *query);
/* The latest result if it succeeded, for whatever question. It keeps a screen from flickering. */
const void *ui_latest(const ui_query *query);
/* Why the latest question failed, or NULL. */
const fl_error *ui_failure(const ui_query *query);

/* That of its running job, if any. `task` may be NULL. */
fl_progress ui_progress(const ui_query *query);

/* Forgets the question and the result. */
void ui_query_drop(ui_query *query);

FL_RETURNS_NONNULL void *ui_result_new(const ui_query_type *type);
/* Both accept NULL. */
ui_result *ui_result_ref(const void *result);
void ui_result_unref(ui_result *result);
/* For the task's thread: a new result to fill and publish, or NULL if one came too lately. */
void *ui_partial(const ui_run *run);
void ui_publish(const ui_run *run, void *result);
/* In seconds. */
double ui_now(void);

#endif
