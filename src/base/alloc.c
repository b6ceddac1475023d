#include "base/alloc.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/buf.h"

typedef void (*fatal_hook)(void);

static _Atomic fatal_hook hooks[8];

void fl_on_fatal(void (*hook)(void))
{
    for (size_t i = 0; i < FL_COUNT(hooks); i++) {
        fatal_hook found = NULL;
        if (atomic_compare_exchange_strong(&hooks[i], &found, hook) || found == hook)
            return;
    }
}

void fl_out_of_memory(void)
{
    for (size_t i = 0; i < FL_COUNT(hooks) && hooks[i]; i++)
        atomic_load (&hooks[i])();
    fputs("fieldlens: out of memory; no output was left half written\n", stderr);
    _exit(1);
}

static void *checked(void *block)
{
    if (!block)
        fl_out_of_memory();
    return block;
}

/* Large blocks are mostly tables that are read at random, where small pages cost a TLB miss on
 * each look. The advice covers the block's own pages, so that realloc can still remap it whole. */
static void *on_large_pages(void *block, size_t size)
{
    enum { LARGE = 2 << 20, PAGE = 4096 };
    size_t lead = (uintptr_t)block % PAGE;
    if (size >= LARGE)
        madvise((char *)block - lead, lead + size, MADV_HUGEPAGE);
    return block;
}

void *fl_calloc(size_t count, size_t size)
{
    return on_large_pages(checked(calloc(FL_MAX(count, 1), FL_MAX(size, 1))), count * size);
}

void *fl_malloc(size_t size)
{
    return checked(malloc(FL_MAX(size, 1)));
}

void *fl_realloc(void *block, size_t count, size_t size)
{
    return on_large_pages(checked(reallocarray(block, FL_MAX(count, 1), FL_MAX(size, 1))),
                          count * size);
}

char *fl_strdup(const char *text)
{
    return checked(strdup(text));
}

char *fl_format(const char *format, ...)
{
    fl_buf text = {0};
    va_list args;
    va_start(args, format);
    fl_buf_vprintf(&text, format, args);
    va_end(args);
    return fl_buf_take(&text);
}

void *fl_grow(void *items, size_t *capacity, size_t wanted, size_t size)
{
    *capacity = FL_MAX(FL_MAX(wanted, 8), *capacity + *capacity / 2);
    return fl_realloc(items, *capacity, size);
}
