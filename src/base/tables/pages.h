/* Zeroed memory on large pages, for tables that are read at random. A small page costs a fault at
 * its first use and a TLB miss at most others. */
#ifndef FL_BASE_TABLES_PAGES_H
#define FL_BASE_TABLES_PAGES_H

#include "base/common.h"

/* Never NULL, as in alloc.h. What is never touched costs nothing, in steps of 2 MiB. */
FL_RETURNS_NONNULL void *fl_pages_new(size_t size);
/* Takes the size that was asked for. Accepts NULL. */
void fl_pages_free(void *pages, size_t size);

#endif
