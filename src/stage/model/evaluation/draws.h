/* Which rows of a pool lm-evaluation-harness puts before each row that it asks about. */
#ifndef FL_STAGE_MODEL_EVALUATION_DRAWS_H
#define FL_STAGE_MODEL_EVALUATION_DRAWS_H

#include "base/error.h"
#include "base/tables/key.h"

typedef struct {
    uint32_t shots, pool;
    size_t rows;
    bool takes_first;
    uint64_t seed;
    /* Both are NULL, unless a row is kept out of its shots with all that have its key. */
    const fl_key *pool_keys, *row_keys;
} fl_drawing;

/* Writes `shots` places in the pool for each row. Fails if the pool has too few. */
FL_MUST_USE bool fl_draw_shots(const fl_drawing *drawing, uint32_t *out, fl_error *err);

#endif
