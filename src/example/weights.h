/* The assistant's turns of a row, and the weights that keep them out of the loss. */
#ifndef FL_EXAMPLE_WEIGHTS_H
#define FL_EXAMPLE_WEIGHTS_H

#include "template/dialects/pairs.h"

typedef struct {
    const char *path; /* of its `weight`, which it need not have */
    size_t turn;
    fl_str text;
    bool is_weightless;
} fl_weighted_turn;

typedef FL_VEC(fl_weighted_turn) fl_weighted_turns;

/* None where the row has no list of turns that may carry loss. `field` is --field, or NULL. They
 * borrow from the row and live in the arena. */
fl_weighted_turns fl_find_weighted_turns(const fl_schema *schema, const fl_value *row,
                                         const char *field, fl_arena *arena);

#endif
