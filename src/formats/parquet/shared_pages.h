/* Large pages, unpacked once for all the threads that are in them. Some writers make one page of
 * a whole row group's column, which is many chunks long. */
#ifndef FL_FORMATS_PARQUET_SHARED_PAGES_H
#define FL_FORMATS_PARQUET_SHARED_PAGES_H

#include <pthread.h>

#include "base/buf.h"

typedef struct pq_shared_page {
    pthread_mutex_t lock; /* over `bytes` and `is_filled` */
    fl_buf bytes;
    bool is_filled;
    uint64_t offset;
    size_t holders;
    struct pq_shared_page *next;
} pq_shared_page;

typedef struct {
    pthread_mutex_t lock;
    pq_shared_page *first;
} pq_shared_pages;

/* The page at this offset of the file. It may not be filled yet. */
FL_RETURNS_NONNULL pq_shared_page *pq_page_hold(pq_shared_pages *pages, uint64_t offset);
/* Accepts NULL. The memory is kept for another page, unless `frees`. */
void pq_page_release(pq_shared_pages *pages, pq_shared_page *page, bool frees);

#endif
