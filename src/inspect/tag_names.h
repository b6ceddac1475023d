/* The tags that a dataset uses. */
#ifndef FL_INSPECT_TAG_NAMES_H
#define FL_INSPECT_TAG_NAMES_H

#include "example/example.h"
#include "stream/stream.h"

/* Two sorted lists of texts. */
typedef struct {
    fl_value tags;  /* B-LOC, B-ORG, I-ORG, O */
    fl_value kinds; /* LOC, ORG */
} fl_tag_names;

/* The names of the field's classes, or else the tags or the spans' labels in the first rows. */
FL_MUST_USE bool fl_list_tag_names(fl_stream *rows, fl_str path, bool are_spans, fl_job *job,
                                   fl_arena *arena, fl_tag_names *out, fl_error *err);

#endif
