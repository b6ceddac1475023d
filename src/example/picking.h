/* Choosing some words of an example to label. A stretch counts words where there are tags, and else
 * bytes of the text. */
#ifndef FL_EXAMPLE_PICKING_H
#define FL_EXAMPLE_PICKING_H

#include "example/mending.h"

/* It borrows from the row and lives in an arena. Zero has no words. */
typedef struct {
    fl_example example;
    const fl_value *row;
    fl_str text;
    fl_stretches words;
    fl_given_spans spans;
    fl_stretches marked; /* each entity, or where each span's text is */
    size_t first_flawed; /* of those; else 0 */
} fl_picking;

fl_picking fl_picking_of(const fl_example *example, const fl_value *row, fl_arena *arena);
/* Whether it is some whole characters or words of this row. */
bool fl_can_pick(const fl_picking *picking, fl_stretch picked);
/* The word so many after the stretch, or before it; at most the last or the first. */
fl_stretch fl_word_beside(const fl_picking *picking, fl_stretch picked, int64_t distance);
/* "words 3 to 4", "code points 14-17". */
void fl_describe_pick(const fl_picking *picking, fl_stretch picked, fl_buf *out);

/* Makes the stretch an entity of that kind, in place of a span that it overlaps. The empty kind
 * takes that away. `known` is as for fl_retag. */
FL_MUST_USE bool fl_label_words(const fl_picking *picking, fl_stretch picked, fl_str kind,
                                const fl_value *known, fl_arena *arena, fl_changes *out,
                                fl_error *err);

#endif
