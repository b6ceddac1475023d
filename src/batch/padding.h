/* The share of a model's input that would be padding, from the rows' lengths alone. */
#ifndef FL_BATCH_PADDING_H
#define FL_BATCH_PADDING_H

#include "batch/packing.h"

typedef struct {
    uint64_t size; /* of a batch */
    bool in_tokens;
    uint64_t max_length; /* 0 for no limit */
    uint64_t budget;     /* the rows end before the first that passes it */
    uint32_t pack;       /* the length of a packed sequence; above 0 */
    uint32_t window;     /* of best fit */
} fl_padding_options;

/* Percentages. */
typedef struct {
    double as_is, sorted;
    double packed[FL_WRAPPED + 1]; /* by strategy */
} fl_padding;

/* A length of 0 is a row that is left out. */
fl_padding fl_padding_shares(const uint32_t *lengths, size_t count, fl_padding_options options);

/* A row joins a batch while all its rows, padded to the longest, fit the size. */
static inline bool fl_batch_has_room(uint64_t size, bool in_tokens, uint64_t rows, uint64_t longest)
{
    return (rows + 1) * (in_tokens ? longest : 1) <= size;
}

#endif
