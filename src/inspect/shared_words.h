/* The n-gram test between two sides of a check. */
#ifndef FL_INSPECT_SHARED_WORDS_H
#define FL_INSPECT_SHARED_WORDS_H

#include "inspect/check_side.h"

/* Gives a match to each row of `own` that has none and passes the test. `fields` serves a side that
 * has none of its own. */
FL_MUST_USE bool fl_match_shared_words(const fl_side *own, const fl_side *other, const char *fields,
                                       size_t n, fl_job *job, fl_match *matches, fl_error *err);

#endif
