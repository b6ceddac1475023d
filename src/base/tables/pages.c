#include "base/tables/pages.h"

#include <sys/mman.h>

#include "base/alloc.h"

#define LARGE_PAGE ((size_t)2 << 20)

static size_t whole_pages(size_t size)
{
    return (FL_MAX(size, 1) + LARGE_PAGE - 1) / LARGE_PAGE * LARGE_PAGE;
}

void *fl_pages_new(size_t size)
{
    size_t kept = whole_pages(size);
    char *mapped =
        mmap(NULL, kept + LARGE_PAGE, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED)
        fl_out_of_memory();
    size_t lead = -(uintptr_t)mapped % LARGE_PAGE;
    if (lead > 0)
        munmap(mapped, lead);
    munmap(mapped + lead + kept, LARGE_PAGE - lead);
    /* A small table would not repay the clearing of a large page. */
    if (size >= LARGE_PAGE / 8)
        madvise(mapped + lead, kept, MADV_HUGEPAGE);
    return mapped + lead;
}

void fl_pages_free(void *pages, size_t size)
{
    if (pages)
        munmap(pages, whole_pages(size));
}
