/* What a user must know when the rows of two inputs are matched by a key. */
#ifndef FL_STAGE_KEY_TYPES_H
#define FL_STAGE_KEY_TYPES_H

#include "stream/stream.h"

/* Starts the note on the rows that a join has copied, by which a split knows of them. */
#define FL_SEVERAL_MATCHES "several matches"

typedef struct {
    const char *input; /* its name */
    fl_str path;
    const fl_type *type; /* may be NULL */
} fl_key_field;

/* Warns if keys that look alike may not match, or if unlike ones may. */
void fl_warn_of_key_types(fl_key_field a, fl_key_field b, fl_job *job);
/* Warns of the rows that an input has lost, as far as it was read, but for those that a step was
 * asked to leave out. */
void fl_warn_of_unread_rows(fl_stream *rows, const char *name, fl_job *job);
/* Whether both are class labels, and an id means another class in one than in the other. */
bool fl_classes_differ(const fl_type *a, const fl_type *b);
/* Appends "int64", "list of string" or "class label". */
void fl_describe_type(const fl_type *type, fl_buf *out);

#endif
