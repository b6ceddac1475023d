/* Preloaded into the screens' tests, this makes every query start late, as on a busy machine. A key
 * that is typed ahead must then wait for what it acts on. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define DELAY_US 100000

typedef struct {
    void *(*routine)(void *);
    void *arg;
} start;

static void *start_late(void *given)
{
    start own = *(start *)given;
    free(given);
    usleep(DELAY_US);
    return own.routine(own.arg);
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*routine)(void *),
                   void *arg)
{
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    if (strcmp(program_invocation_short_name, "fieldlens") != 0 || gettid() != getpid() ||
        !isatty(STDOUT_FILENO))
        return real(thread, attr, routine, arg);
    start *given = malloc(sizeof *given);
    if (!given)
        return EAGAIN;
    *given = (start){routine, arg};
    return real(thread, attr, start_late, given);
}
