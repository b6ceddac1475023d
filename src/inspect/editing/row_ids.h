/* From positions to the rows' identities, and back. */
#ifndef FL_INSPECT_EDITING_ROW_IDS_H
#define FL_INSPECT_EDITING_ROW_IDS_H

#include "base/alloc.h"
#include "stream/stream.h"

/* On the heap. */
typedef FL_VEC(fl_row_id) fl_row_ids;

/* Appends those of the chosen positions in their order, or of all rows for NULL. */
FL_MUST_USE bool fl_read_row_ids(fl_stream *rows, const fl_selection *chosen, fl_job *job,
                                 fl_row_ids *out, fl_error *err);
/* Sorts them, and keeps one of each. */
void fl_sort_row_ids(fl_row_ids *ids);
/* The place of an id among sorted ones, or FL_NONE. */
size_t fl_find_row_id(const fl_row_id *sorted, size_t count, fl_row_id id);
/* Where the rows with those sorted ids are. */
FL_MUST_USE bool fl_find_positions(fl_stream *rows, const fl_row_ids *sorted, fl_job *job,
                                   fl_selection *out, fl_error *err);

#endif
