#include "stream/index.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>

struct fl_stream_index {
    pthread_mutex_t lock;
    FL_VEC(uint64_t) ends;         /* by chunk: the rows up to its end */
    FL_VEC(fl_gather_place) rests; /* by chunk, for a gather */
    uint64_t length;
    bool complete;
    fl_row_counts counts;
};

fl_stream_index *fl_index_new(void)
{
    fl_stream_index *index = FL_NEW(fl_stream_index);
    pthread_mutex_init(&index->lock, NULL);
    return index;
}

void fl_index_free(fl_stream_index *index)
{
    free(index->ends.items);
    free(index->rests.items);
    fl_row_counts_free(&index->counts);
    free(index);
}

static uint64_t start_of(const fl_stream_index *index, size_t chunk)
{
    return chunk == 0 ? 0 : chunk <= index->ends.count ? index->ends.items[chunk - 1] : UINT64_MAX;
}

fl_index_state fl_index_read(fl_stream_index *index)
{
    pthread_mutex_lock(&index->lock);
    fl_index_state state = {index->ends.count, start_of(index, index->ends.count), index->length,
                            index->complete};
    pthread_mutex_unlock(&index->lock);
    return state;
}

void fl_index_record(fl_stream_index *index, size_t chunk, const fl_chunk_result *result)
{
    pthread_mutex_lock(&index->lock);
    if (chunk == index->ends.count && !index->complete) {
        uint64_t end = start_of(index, chunk) + result->rows;
        FL_PUSH(index->ends, end);
        if (result->is_gathered)
            FL_PUSH(index->rests, result->rest);
        if (result->counts)
            fl_row_counts_merge(&index->counts, result->counts);
        index->length += result->length;
        index->complete = result->is_last;
    }
    pthread_mutex_unlock(&index->lock);
}

void fl_index_end(fl_stream_index *index, size_t chunk)
{
    pthread_mutex_lock(&index->lock);
    index->complete |= chunk == index->ends.count;
    pthread_mutex_unlock(&index->lock);
}

uint64_t fl_index_chunk_start(fl_stream_index *index, size_t chunk)
{
    pthread_mutex_lock(&index->lock);
    uint64_t start = start_of(index, chunk);
    pthread_mutex_unlock(&index->lock);
    return start;
}

size_t fl_index_chunk_at(fl_stream_index *index, uint64_t position)
{
    pthread_mutex_lock(&index->lock);
    size_t low = 0;
    for (size_t high = index->ends.count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(start_of(index, middle) <= position ? &low : &high) = middle;
    }
    pthread_mutex_unlock(&index->lock);
    return low;
}

fl_gather_place fl_index_gather_start(fl_stream_index *index, size_t chunk)
{
    pthread_mutex_lock(&index->lock);
    fl_gather_place place = chunk > 0 && chunk <= index->rests.count ? index->rests.items[chunk - 1]
                                                                     : (fl_gather_place){0};
    pthread_mutex_unlock(&index->lock);
    return place;
}

void fl_index_add_counts(fl_stream_index *index, const fl_row_counts *counts)
{
    pthread_mutex_lock(&index->lock);
    fl_row_counts_merge(&index->counts, counts);
    pthread_mutex_unlock(&index->lock);
}

void fl_index_row_counts(fl_stream_index *index, fl_row_counts *out)
{
    pthread_mutex_lock(&index->lock);
    fl_row_counts_merge(out, &index->counts);
    pthread_mutex_unlock(&index->lock);
}

bool fl_index_save(fl_stream_index *index, fl_buf *out)
{
    assert(index->rests.count == 0 || index->rests.count == index->ends.count);
    fl_buf_varint(out, index->complete);
    fl_buf_varint(out, index->length);
    fl_buf_varint(out, index->rests.count > 0);
    fl_buf_varint(out, index->ends.count);
    for (size_t i = 0; i < index->ends.count; i++) {
        fl_buf_varint(out, index->ends.items[i] - start_of(index, i));
        if (index->rests.count > 0) {
            fl_buf_varint(out, index->rests.items[i].row);
            fl_buf_varint(out, index->rests.items[i].used);
        }
    }
    fl_row_counts_save(&index->counts, out);
    return index->complete || index->ends.count > 0;
}

fl_stream_index *fl_index_load(fl_loader *from)
{
    fl_stream_index *index = fl_index_new();
    index->complete = fl_load_number(from, 1);
    index->length = fl_load_number(from, UINT64_MAX);
    bool is_gathered = fl_load_number(from, 1);
    for (uint64_t left = fl_load_count(from), rows = 0; left > 0; left--) {
        FL_PUSH(index->ends, rows += fl_load_number(from, UINT32_MAX));
        if (!is_gathered)
            continue;
        fl_gather_place rest = {.row = fl_load_number(from, UINT64_MAX)};
        rest.used = (uint32_t)fl_load_number(from, UINT32_MAX);
        FL_PUSH(index->rests, rest);
    }
    fl_row_counts_load(from, &index->counts);
    return index;
}
