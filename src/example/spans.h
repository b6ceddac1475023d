/* Where the text of a misplaced span really is. */
#ifndef FL_EXAMPLE_SPANS_H
#define FL_EXAMPLE_SPANS_H

#include "tokenize/alignment.h"

/* The byte offset of the span's own text that is nearest to where the span points; FL_NONE if it
 * has no text, or that is nowhere in `text`. */
size_t fl_find_span(const fl_given_span *span, fl_str text);

#endif
