/* Gives a class label one list of names over all splits, where their files list different ones. */
#ifndef FL_DATASET_CLASSES_H
#define FL_DATASET_CLASSES_H

#include "value/schema.h"

/* `own`, where each class label has the names that `all` have at its place, in order of first
 * appearance. Any of `all` may be NULL. What needs no change is shared, so that may be `own`. */
const fl_type *fl_classes_join(const fl_type *own, const fl_type *const *all, size_t count,
                               fl_arena *arena);

typedef struct fl_renumbering fl_renumbering;

/* From the ids of `own` to those of `joined`, which fl_classes_join made of it. NULL if no id
 * changes. */
const fl_renumbering *fl_renumbering_new(const fl_type *own, const fl_type *joined,
                                         fl_arena *arena);
/* A number that is no class's id, such as -1, stays. */
fl_value fl_renumber(const fl_renumbering *how, fl_value value, fl_arena *arena);

#endif
