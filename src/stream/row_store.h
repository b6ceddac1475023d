/* Rows that are set aside on disk, to be read by their positions. */
#ifndef FL_STREAM_ROW_STORE_H
#define FL_STREAM_ROW_STORE_H

#include "stream/stream_internal.h"

static inline bool fl_store_has(const fl_row_store *store, uint64_t position)
{
    return store->places && store->places[position].size > 0;
}

/* The row lives in `arena`, and in the window until its next use. */
FL_MUST_USE bool fl_store_read(fl_row_store *store, uint64_t position, const fl_projection *wanted,
                               fl_store_window *window, fl_arena *arena, fl_row *out,
                               fl_error *err);

#endif
