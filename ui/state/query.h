/* Work in the background. Before each frame a controller says what it wants of a query; if that has
 * changed, the running job is cancelled and another starts. Only the screen's thread calls these,
 * but for ui_partial and ui_publish.
 *
 * A kind of query NAME is ui_NAME_query, with the structs ui_NAME_result and ui_NAME_args. */
#ifndef UI_STATE_QUERY_H
#define UI_STATE_QUERY_H

#include "base/arena.h"
#include "base/error.h"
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

/* What a query is asked. It owns both. */
typedef struct {
    fl_recipe *recipe;
    void *args; /* NULL for a kind that takes none */
} ui_question;

/* What the query's thread has. */
typedef struct {
    fl_pipeline *pipeline; /* of the recipe */
    fl_job *job;
    ui_question question;
    ui_query *query;
} ui_run;

/* How to copy and compare one member of a struct of arguments. */
typedef struct {
    enum { UI_PLAIN_ARG = 1, UI_TEXT_ARG, UI_RESULT_ARG } kind;
    size_t offset, size;
} ui_arg;

/* clang-format off */
#define UI_MEMBER(name, member) (((ui_##name##_args *)0)->member)
/* A number or a text, which may be NULL. */
#define UI_ARG(name, member)                                                              \
    {_Generic(UI_MEMBER(name, member), const char *: UI_TEXT_ARG, default: UI_PLAIN_ARG), \
     offsetof(ui_##name##_args, member), sizeof(UI_MEMBER(name, member))}
/* A pointer to another query's result, or NULL. */
#define UI_INPUT(name, member) {UI_RESULT_ARG, offsetof(ui_##name##_args, member), sizeof(void *)}
/* For a query's type. List every member. */
#define UI_ARGS(name, ...) \
    .args_size = sizeof(ui_##name##_args), .args = (const ui_arg[]){__VA_ARGS__, {0}}
/* clang-format on */

struct ui_query_type {
    size_t size; /* of the result */
    bool (*run)(const ui_run *run, void *result, fl_error *err);
    void (*release)(void *result); /* optional; for what lies outside the arena */
    bool is_quick;                 /* a frame waits a moment for it; see fl_pipeline_open */
    bool waits;                    /* it lets typing pause before it starts */
    bool scans;                    /* it reads every row unasked, so of a remote source a sample */
    size_t args_size;
    const ui_arg *args;
};

/* What all queries share. */
typedef struct {
    fl_cache *cache;
    unsigned threads;
    int wake[2]; /* a pipe that is written to when there is news */
    FL_VEC(ui_query *) queries;
    ui_warnings warnings;
    uint64_t sample; /* the rows that a query which scans may read; 0 for all */
} ui_pool;

/* Zero is idle. It must not move or be freed until the pool is closed, or ui_query_close. */
struct ui_query {
    ui_pool *pool;
    const ui_query_type *type;
    ui_result *result; /* the latest, perhaps of an earlier question */
    ui_question wanted;
    bool is_wanted, is_fresh, is_running, is_pending;
    bool is_errand; /* it acts, so it must run just once */
    bool can_lag;   /* its latest result serves, so this frame does not wait for the next */
    ui_run run;
    pthread_t thread;
    ui_result *_Atomic news;
    atomic_bool is_done;
    double started_at;
    double published_at; /* for its own thread */
};

FL_MUST_USE bool ui_pool_open(ui_pool *pool, unsigned threads, fl_error *err);
/* Takes in the news. */
void ui_pool_collect(ui_pool *pool);
/* Call before the controllers say what they want, and ui_pool_start after: what nobody wants any
 * longer is cancelled. */
void ui_pool_forget(ui_pool *pool);
void ui_pool_start(ui_pool *pool);
/* Has every question but an errand's answered again, since a file has changed. */
void ui_pool_renew(ui_pool *pool);
/* Has those that scan answered again, if the sample is another. */
void ui_pool_set_sample(ui_pool *pool, uint64_t rows);
/* Whether a figure that is wanted now is of a sample. */
bool ui_pool_shows_sample(const ui_pool *pool);
/* A running query: with `quick` one of those, else the first that reports progress. Or NULL. */
const ui_query *ui_pool_busy(const ui_pool *pool, bool quick);
/* Whether no thread runs, so that closing it waits for nothing. */
bool ui_pool_is_idle(const ui_pool *pool);
void ui_pool_close(ui_pool *pool);

/* Takes over the recipe, and copies the arguments. Returns ui_answer. */
const void *ui_want(ui_pool *pool, ui_query *query, const ui_query_type *type, fl_recipe *recipe,
                    const void *args);
/* The same with types, for the kind `name`. The rest initialize its arguments. */
#define UI_WANT(session, query, name, recipe, ...)                                            \
    ((const ui_##name##_result *)ui_want(&(session)->pool, query, &ui_##name##_query, recipe, \
                                         &(ui_##name##_args){__VA_ARGS__}))
/* For a kind that takes no arguments. */
#define UI_WANT_PLAIN(session, query, name, recipe) \
    ((const ui_##name##_result *)ui_want(&(session)->pool, query, &ui_##name##_query, recipe, NULL))

/* The result for the latest question, if it succeeded, even in part; else NULL. */
const void *ui_answer(const ui_query *query);
/* The latest result if it succeeded, for whatever question. It keeps a screen from flickering. */
const void *ui_latest(const ui_query *query);
/* Why the latest question failed, or NULL. */
const fl_error *ui_failure(const ui_query *query);
/* That of its running job, if any. `query` may be NULL. */
fl_progress ui_progress(const ui_query *query);

/* Forgets the question and the result. */
void ui_query_drop(ui_query *query);
/* Takes a query out of its pool, and waits for its thread if that still runs. */
void ui_query_close(ui_query *query);

FL_RETURNS_NONNULL void *ui_result_new(const ui_query_type *type);
/* Both accept NULL. */
void *ui_result_ref(const void *result);
void ui_result_unref(const void *shared);
/* For the query's thread: a new result to fill and publish, or NULL if one came too lately. */
void *ui_partial(const ui_run *run);
void ui_publish(const ui_run *run, void *result);
/* In seconds. */
double ui_now(void);

#endif
