/* The rows that wait for a gather to put them in a group. */
#ifndef FL_STREAM_HELD_ROWS_H
#define FL_STREAM_HELD_ROWS_H

#include <stdlib.h>

#include "base/alloc.h"
#include "value/row.h"

/* Zero is empty. */
typedef struct {
    FL_VEC(fl_row) rows;
    FL_VEC(uint32_t) lengths;
    fl_arena arena;
} fl_held_rows;

/* Copies the row. */
static inline void fl_hold_row(fl_held_rows *held, const fl_row *row, uint32_t length)
{
    fl_row copy = fl_row_with(row, fl_value_copy(&row->value, &held->arena));
    FL_PUSH(held->rows, copy);
    FL_PUSH(held->lengths, length);
}

static inline void fl_held_rows_clear(fl_held_rows *held)
{
    held->rows.count = held->lengths.count = 0;
    fl_arena_reset(&held->arena);
}

static inline void fl_held_rows_free(fl_held_rows *held)
{
    free(held->rows.items);
    free(held->lengths.items);
    fl_arena_free(&held->arena);
}

#endif
