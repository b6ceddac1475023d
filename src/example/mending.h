/* The changes that mend a row's tags and spans. They live in the arena, and borrow from the row. */
#ifndef FL_EXAMPLE_MENDING_H
#define FL_EXAMPLE_MENDING_H

#include "example/example.h"
#include "example/words.h"
#include "tokenize/alignment.h"
#include "value/row.h"

typedef FL_VEC(fl_change) fl_changes;

/* The words that make one entity with that one. */
fl_stretch fl_entity_around(const fl_example *example, const fl_value *row, size_t word);
/* Makes those words one entity of that kind, or for the empty kind none, and keeps the entities
 * beside them whole. `known` lists the dataset's tags, which tell its scheme. Tags become as many
 * as the words. */
fl_changes fl_retag(const fl_example *example, const fl_value *row, fl_stretch words, fl_str kind,
                    const fl_value *known, fl_arena *arena);

/* `span` is one of the row's, and `bytes` are of the text. `label` may be NULL. */
fl_changes fl_move_span(const fl_example *example, const fl_value *row, const fl_given_span *span,
                        fl_stretch bytes, const fl_value *label, fl_arena *arena);
fl_changes fl_add_span(const fl_example *example, const fl_value *row, fl_stretch bytes,
                       const fl_value *label, fl_arena *arena);
fl_changes fl_remove_span(const fl_example *example, const fl_value *row, const fl_given_span *span,
                          fl_arena *arena);

/* The likeliest mend of each flaw: a stray I-X begins its entity, and a span moves to the nearest
 * place where its text is. */
fl_changes fl_mend_flaws(const fl_example *example, const fl_value *row, fl_arena *arena);

#endif
