/* Finds things in rows: the next that holds some text or has a problem, and the field of prose. */
#ifndef FL_INSPECT_SEARCH_H
#define FL_INSPECT_SEARCH_H

#include "inspect/pattern.h"
#include "stream/stream.h"

typedef struct {
    fl_sought sought;  /* without text: a row that cannot be read, or in which `field` is empty */
    const char *field; /* with text, a top-level one; NULL for all */
    uint64_t from;     /* the position after which, or before which, to look */
    bool backwards;
} fl_search;

/* `*position` is UINT64_MAX if there is none. `path` gains where in the row the text is. */
FL_MUST_USE bool fl_search_rows(fl_stream *rows, const fl_search *search, fl_job *job,
                                uint64_t *position, fl_buf *path, fl_error *err);

/* Told, on one thread at a time, how many rows have matched so far. */
typedef struct {
    void (*tell)(void *context, uint64_t count);
    void *context;
} fl_match_listener;

/* Every row with a match. Free the selection after a failure too. */
FL_MUST_USE bool fl_matching_rows(fl_stream *rows, const fl_search *search,
                                  const fl_match_listener *listener, fl_job *job, fl_selection *out,
                                  fl_error *err);
/* Appends the --where expression that keeps those. */
void fl_search_expression(const fl_search *search, const fl_schema *schema, fl_buf *out);

#define FL_ROWS_FOR_A_GUESS 16

/* The field that holds the rows' text, by its name or else by the words in these rows; or NULL. */
const char *fl_find_text_field(const fl_schema *schema, const fl_page_row *rows, size_t count,
                               fl_arena *arena);

#endif
