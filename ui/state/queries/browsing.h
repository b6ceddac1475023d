/* The queries that every screen leans on: the index, a page of rows and the tokenizer. */
#ifndef UI_STATE_QUERIES_BROWSING_H
#define UI_STATE_QUERIES_BROWSING_H

#include "dataset/dataset.h"
#include "inspect/editing/patched.h"
#include "inspect/editing/row_ids.h"
#include "stream/stream.h"
#include "tokenize/tokenizer.h"
#include "ui/state/query.h"

typedef struct {
    ui_result base;
    unsigned revision; /* of the source */
    const char *note;  /* what the steps noted of some rows; NULL or empty for nothing */
    bool has_failing_step;
} ui_index_result;

/* Some of the rows, shown in place of all. It is no part of the recipe. */
typedef struct {
    ui_result base;
    fl_selection rows; /* positions after the steps */
    const char *title;
    fl_row_ids ids; /* in place of those, for a review or an edit, if it has any */
    bool are_marked;
} ui_shown_rows;

typedef struct {
    const ui_shown_rows *shown_rows; /* NULL for all */
    uint64_t first, count;
    unsigned revision;   /* of the source */
    const char *failure; /* of a step on some later row, which fails the page too; or NULL */
} ui_page_args;
typedef struct {
    ui_result base;
    fl_dataset *dataset;
    size_t split;
    const fl_source *source; /* of that split; NULL for a mixture */
    fl_stream *all, *shown;  /* after the steps; and those of them that are shown */
    const fl_schema *schema;
    uint64_t first;
    fl_page_row *rows;   /* each with its `position` in `all` */
    fl_row_edits *edits; /* of each */
    size_t count;
    bool reaches_end;
    uint64_t unfetched; /* bytes of a remote source */
    uint64_t read_rows; /* of that source, to the end of the last chunk that the page needed */
    size_t patch_lines;
    fl_key stamp;         /* see fl_patched_stamp */
    const char *id_field; /* that the patch goes by, or NULL */
} ui_page, ui_page_result;

/* The first member, `row`, of the arguments of a query about one row. */
typedef struct {
    const ui_page *page;
    size_t index;
} ui_row_args;

#define UI_ROW_ARGS(name) UI_INPUT(name, row.page), UI_ARG(name, row.index)

typedef struct {
    ui_result base;
    fl_tokenizer *tokenizer;
    const char *name;
} ui_tokenizer, ui_tokenizer_result;

extern const ui_query_type ui_index_query, ui_page_query, ui_tokenizer_query;

/* Takes over the selection. Returns a new reference. */
FL_RETURNS_NONNULL ui_shown_rows *ui_shown_rows_new(fl_selection rows, const char *title);
/* Copies the ids. Returns a new reference. */
FL_RETURNS_NONNULL ui_shown_rows *ui_rows_with_ids(const fl_row_id *ids, size_t count);
/* Appends the ids of those rows in their order, or of all for NULL. */
FL_MUST_USE bool ui_read_ids(const ui_run *run, const ui_shown_rows *rows, fl_row_ids *out,
                             fl_error *err);
/* For a query's thread. `shown_rows` may be NULL. Returns a new reference. */
fl_stream *ui_shown_stream(fl_stream *all, const ui_shown_rows *shown_rows, fl_job *job,
                           fl_error *err);
void ui_shown_rows_release(void *shown_rows);

#endif
