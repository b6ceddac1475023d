/* Preloaded into the tests, this lists those in which fieldlens starts a thread. TSan can find
 * nothing in the others. */
#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*routine)(void *),
                   void *arg)
{
    const char *test = getenv("PYTEST_CURRENT_TEST");
    FILE *list = test && strcmp(program_invocation_short_name, "fieldlens") == 0
                     ? fopen(getenv("THREADED_TESTS"), "a")
                     : NULL;
    if (list) {
        fprintf(list, "%s\n", test);
        fclose(list);
    }
    __typeof__(pthread_create) *real = dlsym(RTLD_NEXT, "pthread_create");
    return real(thread, attr, routine, arg);
}
