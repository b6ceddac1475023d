/* The few values that a label or a tag can have, for a person to choose from. */
#ifndef FL_INSPECT_EDITING_CHOICES_H
#define FL_INSPECT_EDITING_CHOICES_H

#include "stream/stream.h"

/* A list in the arena: a class's names in their order, or else the values at that path in the first
 * rows, sorted. A position in the path stands for every item. It is empty unless the values are
 * few, short and repeated. */
FL_MUST_USE bool fl_list_choices(fl_stream *rows, fl_str path, fl_job *job, fl_arena *arena,
                                 fl_value *out, fl_error *err);

#endif
