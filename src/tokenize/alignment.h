/* Puts labels on tokens: tags on words, and spans on characters. */
#ifndef FL_TOKENIZE_ALIGNMENT_H
#define FL_TOKENIZE_ALIGNMENT_H

#include "tokenize/encoder.h"
#include "value/roles.h"

/* The keys of a span. */
#define FL_SPAN_STARTS "answer_start start start_offset begin"
#define FL_SPAN_ENDS "end end_offset"
#define FL_SPAN_LABELS "label type entity tag"

/* Code points of a text. */
typedef struct {
    uint32_t start, end;
    bool misplaced; /* the text that came with it is not there */
} fl_mark;

typedef FL_VEC(fl_mark) fl_marks;

/* Appends the spans in SQuAD's `answers`, as lists or as objects, or in a list of entities: objects
 * with `start` and `end`, or lists that begin with the two. `*is_answer` tells which it was. */
FL_MUST_USE bool fl_read_marks(const fl_value *spans, fl_str text, fl_marks *out, bool *is_answer,
                               fl_error *err);

/* A span with the values that give it. */
typedef struct {
    fl_mark mark;
    size_t first_byte, end_byte;
    const fl_value *start, *end, *said, *label; /* all but the first may be NULL */
} fl_given_span;

typedef FL_VEC(fl_given_span) fl_given_spans;

/* As fl_read_marks. */
FL_MUST_USE bool fl_read_given_spans(const fl_value *spans, fl_str text, fl_given_spans *out,
                                     fl_error *err);

/* From the best to the worst. */
typedef enum { FL_FITS, FL_INSIDE_TOKEN, FL_CUT_OFF, FL_MISPLACED } fl_fit;

const char *fl_fit_name(fl_fit fit);

/* For each of a class label's names, the class of a word's later pieces: I-X for B-X. */
const int64_t *fl_continuing_tags(const fl_type *labels, fl_arena *arena);

#endif
