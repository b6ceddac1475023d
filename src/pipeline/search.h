/* Finds the next row that holds some text, or that has a problem. */
#ifndef FL_PIPELINE_SEARCH_H
#define FL_PIPELINE_SEARCH_H

#include "base/str.h"
#include "pipeline/stream.h"

typedef struct {
    const char *text;  /* NULL: a row that cannot be read, or in which `field` is empty */
    const char *field; /* may be NULL */
    uint64_t from;     /* the position after which, or before which, to look */
    bool backwards;
} fl_search;

/* The offset of `needle`, or FL_NONE. One without capitals ignores the case of ASCII letters. */
size_t fl_smart_find(fl_str text, fl_str needle);
/* `*position` is UINT64_MAX if there is none. `path` gains where in the row the text is. */
FL_MUST_USE bool fl_search_rows(fl_stream *rows, const fl_search *search, fl_job *job,
                                uint64_t *position, fl_buf *path, fl_error *err);

#endif
