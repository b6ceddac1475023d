#include "cli/console.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/number.h"
#include "base/parallel.h"
#include "base/utf8.h"
#include "io/input.h"
#include "io/output.h"
#include "io/remote/remote.h"

#define TICK_NANOSECONDS 200000000

static struct {
    pthread_mutex_t lock;
    pthread_cond_t closed;
    pthread_t painter;
    fl_job *_Atomic job;
    bool is_painting, has_bar;
    atomic_int signal;
} console = {.lock = PTHREAD_MUTEX_INITIALIZER, .closed = PTHREAD_COND_INITIALIZER};

static void erase_bar(void)
{
    if (console.has_bar)
        fputs("\r\033[K", stderr);
    console.has_bar = false;
}

static void paint_bar(fl_progress progress)
{
    enum { WIDTH = 24 };
    fl_buf line = {0};
    fl_buf_printf(&line, "\r\033[K%s ", progress.activity);
    if (progress.fraction >= 0) {
        size_t filled = (size_t)(FL_MIN(progress.fraction, 1) * WIDTH);
        fl_buf_char(&line, '[');
        fl_buf_repeat(&line, '#', filled);
        fl_buf_repeat(&line, '.', WIDTH - filled);
        fl_buf_printf(&line, "] %3.0f%% ", 100 * progress.fraction);
    }
    if (progress.rows > 0)
        fl_buf_printf(&line, "%s rows", fl_grouped(progress.rows).text);
    fputs(fl_buf_cstr(&line), stderr);
    fl_buf_free(&line);
    console.has_bar = true;
}

static void *paint(void *job)
{
    pthread_mutex_lock(&console.lock);
    while (console.is_painting) {
        struct timespec until;
        clock_gettime(CLOCK_REALTIME, &until);
        until.tv_sec += (until.tv_nsec + TICK_NANOSECONDS) / 1000000000;
        until.tv_nsec = (until.tv_nsec + TICK_NANOSECONDS) % 1000000000;
        if (pthread_cond_timedwait(&console.closed, &console.lock, &until) != ETIMEDOUT)
            continue;
        /* A warning takes the job's lock and then ours. */
        pthread_mutex_unlock(&console.lock);
        fl_progress progress = fl_job_progress(job);
        pthread_mutex_lock(&console.lock);
        if (progress.activity)
            paint_bar(progress);
    }
    erase_bar();
    pthread_mutex_unlock(&console.lock);
    return NULL;
}

/* For good, as output is about to take the bar's place. */
static void stop_painting(void)
{
    pthread_mutex_lock(&console.lock);
    bool was_painting = console.is_painting;
    console.is_painting = false;
    pthread_cond_signal(&console.closed);
    pthread_mutex_unlock(&console.lock);
    if (was_painting)
        pthread_join(console.painter, NULL);
}

static void cancel(int number)
{
    console.signal = number;
    fl_job *job = console.job;
    if (job)
        fl_job_cancel(job);
    fl_input_stop_waiting();
}

static void warn(void *context, const char *warning)
{
    (void)context;
    fl_say("warning: %s", warning);
}

void fl_console_open(fl_job *job, bool quiet)
{
    static const int ending[] = {SIGINT, SIGTERM, SIGHUP};
    fl_error refused; /* the work goes on without a bar */
    console.job = job;
    fl_job_listen(job, warn, NULL);
    fl_job_listen(fl_remote_job(), warn, NULL);
    for (size_t i = 0; i < FL_COUNT(ending); i++) {
        struct sigaction before;
        sigaction(ending[i], NULL, &before);
        /* Under nohup a signal stays ignored. A second one ends the process at once. */
        if (before.sa_handler != SIG_IGN)
            sigaction(ending[i],
                      &(struct sigaction){.sa_handler = cancel, .sa_flags = (int)SA_RESETHAND},
                      NULL);
    }
    console.is_painting = !quiet && isatty(STDERR_FILENO);
    if (console.is_painting && !fl_thread_start(&console.painter, paint, job, &refused))
        console.is_painting = false;
    if (isatty(STDOUT_FILENO))
        fl_before_standard_output(stop_painting);
}

int fl_console_close(void)
{
    stop_painting();
    console.job = NULL;
    return console.signal;
}

void fl_say(const char *format, ...)
{
    fl_buf text = {0}, line = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    fl_buf_printable(&line, fl_buf_view(&text));
    pthread_mutex_lock(&console.lock);
    erase_bar();
    fprintf(stderr, "fieldlens: %s\n", fl_buf_cstr(&line));
    pthread_mutex_unlock(&console.lock);
    fl_buf_free(&text);
    fl_buf_free(&line);
}

bool fl_print(fl_buf *text, fl_error *err)
{
    stop_painting();
    fl_output *output = fl_output_open(NULL, (fl_output_options){0}, err);
    bool ok =
        output && fl_output_write(output, fl_buf_view(text), err) && fl_output_commit(output, err);
    fl_output_close(output);
    fl_buf_free(text);
    return ok;
}
