/* Changes a value at a path, as fl_value_at follows it. What is unchanged is shared. */
#ifndef FL_VALUE_PATHS_H
#define FL_VALUE_PATHS_H

#include "base/buf.h"
#include "base/error.h"
#include "value/value.h"

/* Replaces what is there, or adds a key to an object that is there. */
FL_MUST_USE bool fl_value_put(fl_value *root, fl_str path, fl_value value, fl_arena *arena,
                              fl_error *err);
/* Removes what each path leads to. All are followed first, so no position shifts. */
FL_MUST_USE bool fl_value_remove(fl_value *root, const fl_str *paths, size_t count, fl_arena *arena,
                                 fl_error *err);
/* Appends `messages[2].content` as `messages.2.content`. */
void fl_path_dotted(fl_str path, fl_buf *out);
/* Whether one dotted path is the other, or leads on from it. */
bool fl_paths_meet(fl_str a, fl_str b);

#endif
