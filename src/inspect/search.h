/* Finds things in rows: the next that holds some text or has a problem, and the field of prose. */
#ifndef FL_INSPECT_SEARCH_H
#define FL_INSPECT_SEARCH_H

#include "base/str.h"
#include "stream/stream.h"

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

#define FL_ROWS_FOR_A_GUESS 16

/* The field that holds the rows' text, by its name or else by the words in these rows; or NULL. */
const char *fl_find_text_field(const fl_schema *schema, const fl_page_row *rows, size_t count,
                               fl_arena *arena);

#endif
