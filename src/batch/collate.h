/* Makes one row of several: a padded batch, or a packed sequence. Results live in `arena`, and
 * borrow from the rows. Both may hold arrays. */
#ifndef FL_BATCH_COLLATE_H
#define FL_BATCH_COLLATE_H

#include "batch/filler.h"
#include "batch/packing.h"

/* The field of a packed sequence that has each token's place in its example. */
#define FL_POSITIONS FL_STR("position_ids")

/* The length of the row's ids, or else of its longest list. `ids` may be empty. */
size_t fl_row_length(const fl_value *row, fl_str ids);

/* Each field that any row has, as a list with an item for each row. */
fl_value fl_make_batch(const fl_padder *padder, fl_str ids, const fl_value *rows, size_t count,
                       fl_arena *arena);
/* Joins a range of each example. A range that goes on from another sequence starts as an example
 * does, at position 0. */
fl_value fl_make_sequence(const fl_padder *padder, const fl_packing *packing,
                          const fl_value *examples, const fl_token_range *ranges, size_t count,
                          fl_arena *arena);

const fl_schema *fl_batch_schema(const fl_schema *rows, fl_arena *arena);
const fl_schema *fl_sequence_schema(const fl_packing *packing, fl_arena *arena);

#endif
