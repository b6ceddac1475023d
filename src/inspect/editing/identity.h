/* How a line of a patch is to name a row: by its id if no other row has that, else by its digest.
 */
#ifndef FL_INSPECT_EDITING_IDENTITY_H
#define FL_INSPECT_EDITING_IDENTITY_H

#include "inspect/editing/patched.h"

/* Zero has read nothing. */
typedef struct {
    fl_result *of_ids, *of_digests;
} fl_repeats;

/* Makes the pass that most rows need, which the cache then keeps. */
FL_MUST_USE bool fl_repeats_prepare(fl_repeats *repeats, const fl_patched_source *source,
                                    fl_error *err);
/* Fills the line's first members, which borrow from the row and the arena. */
FL_MUST_USE bool fl_identify_row(fl_repeats *repeats, const fl_patched_source *source,
                                 const fl_row *row, fl_arena *arena, fl_patch_line *line,
                                 fl_error *err);
void fl_repeats_free(fl_repeats *repeats);

#endif
