#include "formats/parquet/shared_pages.h"

#include <stdlib.h>

#include "base/alloc.h"

pq_shared_page *pq_page_hold(pq_shared_pages *pages, uint64_t offset)
{
    pthread_mutex_lock(&pages->lock);
    pq_shared_page *page = pages->first, *idle = NULL;
    for (; page && page->offset != offset; page = page->next)
        idle = page->holders ? idle : page;
    if (!page && idle) {
        page = idle;
        page->is_filled = false;
    } else if (!page) {
        page = FL_NEW(pq_shared_page);
        pthread_mutex_init(&page->lock, NULL);
        page->next = pages->first;
        pages->first = page;
    }
    page->offset = offset;
    page->holders++;
    pthread_mutex_unlock(&pages->lock);
    return page;
}

void pq_page_release(pq_shared_pages *pages, pq_shared_page *page, bool frees)
{
    if (!page)
        return;
    pthread_mutex_lock(&pages->lock);
    page->holders--;
    for (pq_shared_page **link = &pages->first; frees && (page = *link);) {
        if (page->holders > 0) {
            link = &page->next;
            continue;
        }
        *link = page->next;
        fl_buf_free(&page->bytes);
        free(page);
    }
    pthread_mutex_unlock(&pages->lock);
}
