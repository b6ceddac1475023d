/* How many rows each chunk of a stream gives, as far as anyone has read. Threads share an index. */
#ifndef FL_STREAM_INDEX_H
#define FL_STREAM_INDEX_H

#include "stream/row_counts.h"

typedef struct fl_stream_index fl_stream_index;

/* A place in a gather's input: item `used` of the row at position `row`. */
typedef struct {
    uint64_t row;
    uint32_t used;
} fl_gather_place;

/* What one link did with one chunk. */
typedef struct {
    uint64_t rows;
    const fl_row_counts *counts; /* or NULL */
    bool is_last;                /* no chunk follows */
    /* For a gather: the items in its groups, and where its first unfinished group starts. */
    bool is_gathered;
    uint64_t length;
    fl_gather_place rest;
} fl_chunk_result;

typedef struct {
    size_t chunks;
    uint64_t rows, length;
    bool complete;
} fl_index_state;

FL_RETURNS_NONNULL fl_stream_index *fl_index_new(void);
void fl_index_free(fl_stream_index *index);
fl_index_state fl_index_read(fl_stream_index *index);

/* Both do nothing unless `chunk` is the first that has not been recorded. The second says that
 * there is no such chunk. */
void fl_index_record(fl_stream_index *index, size_t chunk, const fl_chunk_result *result);
void fl_index_end(fl_stream_index *index, size_t chunk);

/* The position of a chunk's first row; UINT64_MAX unless all chunks before it are recorded. */
uint64_t fl_index_chunk_start(fl_stream_index *index, size_t chunk);
/* The chunk that holds a position which has been counted. */
size_t fl_index_chunk_at(fl_stream_index *index, uint64_t position);
/* Where a gather must start, to give the groups from this chunk on. */
fl_gather_place fl_index_gather_start(fl_stream_index *index, size_t chunk);

void fl_index_add_counts(fl_stream_index *index, const fl_row_counts *counts);
/* Adds to `out` what was left out or noted in the recorded chunks. */
void fl_index_row_counts(fl_stream_index *index, fl_row_counts *out);

/* False if nothing was recorded. */
bool fl_index_save(fl_stream_index *index, fl_buf *out);
FL_RETURNS_NONNULL fl_stream_index *fl_index_load(fl_loader *from);

#endif
