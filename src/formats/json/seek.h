/* Walks the objects around a JSON file's rows in flat memory. What it passes over is checked only
 * for its quotes and brackets. */
#ifndef FL_FORMATS_JSON_SEEK_H
#define FL_FORMATS_JSON_SEEK_H

#include "base/buf.h"
#include "io/input.h"

typedef struct {
    uint64_t offset, line;
} fl_json_place;

typedef struct {
    fl_str key;   /* the member's own, which is the end of the path that led to it */
    size_t depth; /* how many objects are open around it */
} fl_json_member;

/* Moves `*place` from the file's start to the value at `path`: a key, or keys with dots between.
 * `*out` borrows from `path`. */
FL_MUST_USE bool fl_json_seek(fl_input *input, fl_str path, fl_json_place *place,
                              fl_json_member *out, fl_error *err);
/* Appends the value at `*place`, and moves past it. */
FL_MUST_USE bool fl_json_take(fl_input *input, fl_json_place *place, fl_buf *out, fl_error *err);
/* Checks that what follows the member's value closes its objects and ends the file. */
FL_MUST_USE bool fl_json_check_rest(fl_input *input, fl_json_place place,
                                    const fl_json_member *member, fl_error *err);

#endif
