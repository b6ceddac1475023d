/* The tasks that every screen leans on: the index, a page of rows, the tokenizer and a search. */
#ifndef UI_STATE_BROWSING_H
#define UI_STATE_BROWSING_H

#include "dataset/dataset.h"
#include "stream/stream.h"
#include "tokenize/tokenizer.h"
#include "ui/state/query.h"

typedef struct {
    ui_result base;
    unsigned revision; /* of the source */
} ui_index_result;

/* Some of the rows, shown in place of all. It is no part of the recipe. */
typedef struct {
    ui_result base;
    fl_selection rows; /* positions after the steps */
    const char *title;
} ui_shown_rows;

/* The input is the lens, or NULL; the numbers are the first row and how many. */
typedef struct {
    ui_result base;
    fl_dataset *dataset;
    size_t split;
    const fl_source *source; /* of that split */
    fl_stream *all, *shown;  /* after the steps, and after the lens */
    const fl_schema *schema;
    uint64_t first;
    fl_page_row *rows; /* each with its `position` in `all` */
    size_t count;
    bool reaches_end;
} ui_page;

typedef struct {
    ui_result base;
    fl_tokenizer *tokenizer;
    const char *name;
} ui_tokenizer;

/* The input is a page. The texts are what to find and the field; the numbers, from where and
 * whether backwards. */
typedef struct {
    ui_result base;
    uint64_t position;
    const char *path;
} ui_found;

extern const ui_query_type ui_index_query, ui_page_query, ui_tokenizer_query, ui_search_query;

/* Takes over the selection. Returns a new reference. */
FL_RETURNS_NONNULL ui_shown_rows *ui_shown_rows_new(fl_selection rows, const char *title);
void ui_shown_rows_release(void *shown_rows);

#endif
