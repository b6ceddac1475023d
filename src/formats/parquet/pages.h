/* One leaf of one row group, read page by page. An entry is two levels and perhaps a value. */
#ifndef FL_FORMATS_PARQUET_PAGES_H
#define FL_FORMATS_PARQUET_PAGES_H

#include "formats/columnar/bytes.h"
#include "formats/parquet/encodings.h"
#include "formats/parquet/metadata.h"
#include "io/input.h"

typedef struct {
    fl_input *input;
    const pq_node *leaf;
    fl_codec codec;
    uint64_t start, next_page;
    uint64_t data, end;     /* where its dictionary ends, and where it does */
    uint64_t total, unread; /* entries: all, and in the pages ahead */
    uint64_t index_offset, index_size;
    uint64_t row; /* how many have begun */

    uint64_t left; /* entries in this page */
    pq_runs repetitions, definitions;
    pq_values values;
    fl_buf stored, page;
    pq_shared_pages *shared;
    pq_shared_page *large_page; /* in place of `page`, or NULL */
    bool has_entry;
    uint32_t repetition, definition;

    bool has_dictionary;
    FL_VEC(fl_value) dictionary;
    fl_buf dictionary_page;
    fl_arena dictionary_arena;
} pq_column;

/* Turns the column, whose `input`, `leaf` and `shared` are set, to a row group's ColumnChunk. */
FL_MUST_USE bool pq_column_start(pq_column *column, pq_thrift chunk, fl_error *err);
/* The bytes that hold that part of its rows, from 0 to 1, if its pages are even. They are whole
 * blocks, so that neighbours give the same. The first has the dictionary too. */
fl_byte_range pq_column_bytes(const pq_column *column, double from, double to);
/* Fills `dictionary` from the chunk's first page. Taking a value does so when it has to. */
FL_MUST_USE bool pq_column_load_dictionary(pq_column *column, size_t most_bytes, fl_error *err);
/* Goes to a row of the group. Pages before it are not decompressed, where the file allows. */
FL_MUST_USE bool pq_column_seek(pq_column *column, uint64_t row, fl_error *err);
/* Reads the next entry's levels, if that is not done. At the end, `has_entry` stays false. */
FL_MUST_USE bool pq_column_peek(pq_column *column, fl_error *err);
/* Passes the entry. Its value lasts for the row; `out` may be NULL. */
FL_MUST_USE bool pq_column_take(pq_column *column, fl_arena *arena, fl_value *out, fl_error *err);
/* Adds the entries that a list's leaf has left in a row, without moving. Stops past the limit. */
FL_MUST_USE bool pq_column_count_ahead(const pq_column *column, uint64_t row, uint64_t *count,
                                       fl_error *err);
void pq_column_free(pq_column *column);

#endif
