/* Cuts rows into pages and row groups, and compresses the pages. Where they end follows from the
 * rows' sizes alone, and never changes, so that a recipe gives the same bytes in every release. */
#ifndef FL_FORMATS_PARQUET_PAGER_H
#define FL_FORMATS_PARQUET_PAGER_H

#include "base/tables/intern.h"
#include "formats/parquet/shred.h"

static inline bool pq_has_dictionary(const pq_leaf *leaf)
{
    return leaf->type->index_bits && leaf->physical == PQ_BYTE_ARRAY;
}

typedef struct {
    size_t leaf;
    bool is_dictionary;     /* then `entries` has just values */
    pq_entries entries;     /* until it is compressed; for a dictionary, numbers of 4 bytes each */
    size_t count;           /* of entries */
    size_t dictionary_size; /* when the page ended */
    uint64_t first_row;     /* in its row group */
    uint64_t group_rows;    /* if not 0, this is no page, but the end of a row group */
    size_t stored_size, plain_size; /* with its header; pq_compress_pages sets them */
} pq_cut_page;

/* Zero is empty. */
typedef struct {
    FL_VEC(pq_cut_page) pages;
    fl_buf stored;        /* the compressed pages, end to end */
    fl_buf plain, packed; /* scratch */
} pq_cut_pages;

typedef struct pq_open_page pq_open_page;

typedef struct {
    const pq_layout *layout;
    pq_open_page *open;       /* by leaf */
    uint64_t rows, size;      /* of the open row group */
    bool has_long_dictionary; /* longer than its type's index can count */
} pq_pager;

pq_pager pq_pager_new(const pq_layout *layout);
void pq_pager_free(pq_pager *pager);
/* Copies the rows, and adds to `out` the pages that they complete. */
void pq_pager_add(pq_pager *pager, const pq_rows *rows, pq_cut_pages *out);
/* Ends the open row group, if it has a row. */
void pq_pager_end_group(pq_pager *pager, pq_cut_pages *out);

/* The slow part, which needs no pager, and so may run on any thread. */
void pq_compress_pages(const pq_layout *layout, pq_cut_pages *cut);
void pq_cut_pages_free(pq_cut_pages *cut);

#endif
