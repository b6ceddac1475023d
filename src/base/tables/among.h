/* Short lists of names, written as one text with spaces between them. */
#ifndef FL_BASE_TABLES_AMONG_H
#define FL_BASE_TABLES_AMONG_H

#include "base/str.h"

/* Case counts, unlike in fl_str_word_index. */
static inline bool fl_is_among(const char *names, fl_str name)
{
    for (fl_str rest = fl_cstr(names), one; *names && fl_str_next(&rest, ' ', &one);)
        if (fl_str_eq(one, name))
            return true;
    return false;
}

#endif
