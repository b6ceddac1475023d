/* Tells the dialect of a CoNLL file from its start. */
#ifndef FL_FORMATS_CONLL_LAYOUT_H
#define FL_FORMATS_CONLL_LAYOUT_H

#include "formats/conll/lines.h"

#define FL_CONLL_MAX_COLUMNS 1000

typedef struct {
    fl_conll_dialect dialect;
    fl_str names; /* the columns', if the file or its dialect gives them */
    char names_separator;
    size_t header_size;      /* the bytes of a first line that is no part of a sentence */
    bool has_keyed_comments; /* which become fields */
    uint64_t opening_marks;  /* up to the first sentence, whose document is number 0 */
} fl_conll_layout;

/* `is_universal` says that the file is named as CoNLL-U. `*out` borrows from `sample`. */
FL_MUST_USE bool fl_conll_find_layout(fl_str sample, bool is_universal,
                                      const fl_read_options *options, fl_conll_layout *out,
                                      fl_error *err);

#endif
