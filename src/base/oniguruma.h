/* The engine of regular expressions, which must be started once before any thread uses it. */
#ifndef FL_BASE_ONIGURUMA_H
#define FL_BASE_ONIGURUMA_H

#include <oniguruma.h>

#include "base/error.h"

#define FL_TOO_MANY_WAYS                                                                         \
    "the pattern tries too many ways to match this text; avoid a repeat inside a repeat, as in " \
    "(a+)+"

void fl_start_oniguruma(void);
/* For a source in Oniguruma's own syntax. */
FL_MUST_USE bool fl_compile_regex(const char *source, regex_t **out, fl_error *err);

#endif
