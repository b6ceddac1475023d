#include "io/spill/sorter.h"

#include <stdlib.h>

#include "base/buf.h"
#include "base/tables/budget.h"
#include "io/spool.h"

#define LARGEST_RUN ((uint64_t)8 << 20)
#define SMALLEST_RUN ((uint64_t)16 << 10)
#define FEWEST_READ 32 /* records of a run, at a time */
#define MOST_INSERTED 24

typedef struct {
    uint64_t offset, end; /* of what is still to be read from the spool */
    uint64_t *buffer, *next, *last;
} run;

/* A run, by the first word of its next record. */
typedef struct {
    uint64_t first;
    run *from;
} head;

struct fl_sorter {
    size_t words, run_size, read_size;
    uint64_t count;
    fl_buf added, sorted;
    fl_spool spool;
    FL_VEC(run) runs;
    head *heap; /* NULL until the first record is asked for */
    size_t heap_count;
};

fl_sorter *fl_sorter_new(size_t words)
{
    fl_sorter *sorter = FL_NEW(fl_sorter);
    size_t size = words * sizeof(uint64_t);
    sorter->words = words;
    sorter->run_size = FL_MAX(FL_MIN(fl_memory_budget() / 4, LARGEST_RUN), SMALLEST_RUN);
    sorter->run_size -= sorter->run_size % size;
    return sorter;
}

void fl_sorter_free(fl_sorter *sorter)
{
    if (!sorter)
        return;
    for (size_t i = 0; i < sorter->runs.count; i++)
        free(sorter->runs.items[i].buffer);
    fl_buf_free(&sorter->added);
    fl_buf_free(&sorter->sorted);
    fl_spool_free(&sorter->spool);
    free(sorter->runs.items);
    free(sorter->heap);
    free(sorter);
}

uint64_t fl_sorter_count(const fl_sorter *sorter)
{
    return sorter->count;
}

static inline int compare(const uint64_t *a, const uint64_t *b, size_t words)
{
    for (size_t i = 0; i < words; i++)
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    return 0;
}

static int compare_records(const void *a, const void *b, void *words)
{
    return compare(a, b, *(const size_t *)words);
}

static void sort_bucket(uint64_t *records, size_t count, size_t words)
{
    if (count > MOST_INSERTED) {
        qsort_r(records, count, words * sizeof *records, compare_records, &words);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        for (uint64_t *at = records + i * words; at > records && compare(at - words, at, words) > 0;
             at -= words) {
            uint64_t *before = at - words;
            for (size_t k = 0; k < words; k++) {
                uint64_t word = at[k];
                at[k] = before[k];
                before[k] = word;
            }
        }
    }
}

/* Deals the added records into `sorted` by their top bits, which leaves little else to do. */
static void sort_added(fl_sorter *sorter)
{
    size_t words = sorter->words, count = sorter->added.len / (words * sizeof(uint64_t));
    int shift = __builtin_clzll(count | 1);
    size_t buckets = (size_t)1 << (64 - shift);
    uint32_t *places = fl_calloc(buckets + 1, sizeof *places);
    const uint64_t *from = (const void *)sorter->added.data;
    sorter->sorted.len = 0;
    uint64_t *to = (void *)fl_buf_reserve(&sorter->sorted, sorter->added.len);
    for (size_t i = 0; i < count; i++)
        places[(from[i * words] >> shift) + 1]++;
    for (size_t i = 0; i < buckets; i++)
        places[i + 1] += places[i];
    for (size_t i = 0; i < count; i++, from += words) {
        uint64_t *place = to + places[*from >> shift]++ * words;
        for (size_t k = 0; k < words; k++)
            place[k] = from[k];
    }
    for (size_t i = 0, start = 0; i < buckets; start = places[i++])
        if (places[i] - start > 1)
            sort_bucket(to + start * words, places[i] - start, words);
    free(places);
    sorter->sorted.len = sorter->added.len;
    sorter->added.len = 0;
}

static bool spill_run(fl_sorter *sorter, fl_error *err)
{
    sort_added(sorter);
    uint64_t offset = sorter->spool.size;
    FL_PUSH(sorter->runs, (run){.offset = offset, .end = offset + sorter->sorted.len});
    return fl_spool_append(&sorter->spool, fl_buf_view(&sorter->sorted), err);
}

bool fl_sorter_add(fl_sorter *sorter, fl_str records, fl_error *err)
{
    sorter->count += records.len / (sorter->words * sizeof(uint64_t));
    while (records.len > 0) {
        if (sorter->added.len == sorter->run_size && !spill_run(sorter, err))
            return false;
        size_t taken = FL_MIN(records.len, sorter->run_size - sorter->added.len);
        fl_buf_add(&sorter->added, records.ptr, taken);
        records = fl_str_from(records, taken);
    }
    return true;
}

static bool refill(fl_sorter *sorter, run *r, fl_error *err)
{
    size_t len = FL_MIN(sorter->read_size, r->end - r->offset);
    r->next = r->buffer;
    r->last = r->buffer + len / sizeof(uint64_t);
    r->offset += len;
    return fl_spool_read(&sorter->spool, r->offset - len, (char *)r->buffer, len, err);
}

static inline bool precedes(const fl_sorter *sorter, head a, head b)
{
    return FL_LIKELY(a.first != b.first) ? a.first < b.first
                                         : compare(a.from->next, b.from->next, sorter->words) < 0;
}

static void sift_down(fl_sorter *sorter, size_t at)
{
    head *heap = sorter->heap, moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < sorter->heap_count; at = child) {
        child += child + 1 < sorter->heap_count && precedes(sorter, heap[child + 1], heap[child]);
        if (!precedes(sorter, heap[child], moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

/* A lone run never goes to disk. */
static bool start_merging(fl_sorter *sorter, fl_error *err)
{
    size_t size = sorter->words * sizeof(uint64_t);
    if (sorter->runs.count > 0 && !spill_run(sorter, err))
        return false;
    if (sorter->runs.count == 0 && sorter->count > 0) {
        sort_added(sorter);
        uint64_t *records = (void *)sorter->sorted.data;
        FL_PUSH(sorter->runs,
                (run){0, 0, records, records, records + sorter->count * sorter->words});
        sorter->sorted = (fl_buf){0};
    }
    fl_buf_free(&sorter->added);
    fl_buf_free(&sorter->sorted);
    size_t count = sorter->runs.count;
    sorter->read_size = FL_MAX(sorter->run_size / 4 / (count + 1) / size, FEWEST_READ) * size;
    sorter->heap = fl_calloc(count + 1, sizeof *sorter->heap);
    for (size_t i = 0; i < count; i++) {
        run *r = &sorter->runs.items[i];
        if (!r->buffer) {
            r->buffer = fl_malloc(sorter->read_size);
            if (!refill(sorter, r, err))
                return false;
        }
        sorter->heap[sorter->heap_count++] = (head){*r->next, r};
    }
    for (size_t i = count / 2; i-- > 0;)
        sift_down(sorter, i);
    return true;
}

static bool pass_least(fl_sorter *sorter, fl_error *err)
{
    run *r = sorter->heap->from;
    r->next += sorter->words;
    if (r->next == r->last && !refill(sorter, r, err))
        return false;
    *sorter->heap = r->next < r->last ? (head){*r->next, r} : sorter->heap[--sorter->heap_count];
    sift_down(sorter, 0);
    return true;
}

bool fl_sorter_next(fl_sorter *sorter, const uint64_t **record, fl_error *err)
{
    if (!sorter->heap ? !start_merging(sorter, err)
                      : sorter->heap_count > 0 && !pass_least(sorter, err))
        return false;
    *record = sorter->heap_count > 0 ? sorter->heap->from->next : NULL;
    return true;
}
