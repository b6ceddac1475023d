/* Heap allocation that never returns NULL. Free the results with free().
 * When memory runs out, the fatal hooks run and the process exits with status 1. */
#ifndef FL_BASE_ALLOC_H
#define FL_BASE_ALLOC_H

#include "base/common.h"

/* Zero-filled. */
FL_RETURNS_NONNULL void *fl_calloc(size_t count, size_t size);
FL_RETURNS_NONNULL void *fl_malloc(size_t size);
FL_RETURNS_NONNULL void *fl_realloc(void *block, size_t count, size_t size);
FL_RETURNS_NONNULL char *fl_strdup(const char *text);
FL_RETURNS_NONNULL char *fl_format(const char *format, ...) FL_PRINTF(1, 2);

#define FL_NEW(type) ((type *)fl_calloc(1, sizeof(type)))

/* A growable array. Zero is empty; free(vec.items) releases it. */
#define FL_VEC(type)            \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

FL_RETURNS_NONNULL void *fl_grow(void *items, size_t *capacity, size_t wanted, size_t size);

#define FL_RESERVE(vec, wanted)                                            \
    ((void)((wanted) > (vec).capacity &&                                   \
            ((vec).items = fl_grow((vec).items, &(vec).capacity, (wanted), \
                                   sizeof(__typeof__(*(vec).items))))))

/* Appends the value; braces are welcome: FL_PUSH(spans, (span){1, 2}). */
#define FL_PUSH(vec, ...)                         \
    do {                                          \
        FL_RESERVE(vec, (vec).count + 1);         \
        (vec).items[(vec).count] = (__VA_ARGS__); \
        (vec).count++;                            \
    } while (0)

/* Registers what must be undone before a sudden exit: temporary files, the terminal's mode.
 * A hook may run on any thread and must not allocate. Registering it twice does nothing. */
void fl_on_fatal(void (*hook)(void));
_Noreturn void fl_out_of_memory(void);

#endif
