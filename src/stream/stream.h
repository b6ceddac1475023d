/* The rows of one split after some stages. A stream is a description, not a store: its rows are
 * made again, chunk by chunk, whenever they are read. It is reference-counted and threads may
 * share it. Calls that take an error may block. */
#ifndef FL_STREAM_STREAM_H
#define FL_STREAM_STREAM_H

#include "dataset/selection.h"
#include "dataset/source.h"
#include "stream/row_counts.h"

typedef struct fl_stream fl_stream;

FL_RETURNS_NONNULL fl_stream *fl_stream_ref(fl_stream *stream);
/* Accepts NULL. */
void fl_stream_unref(fl_stream *stream);

const fl_schema *fl_stream_schema(const fl_stream *stream);
/* Whether the schema was made from one that covers every row. It may still hold mixed types. */
bool fl_stream_schema_is_exact(const fl_stream *stream);
fl_source *fl_stream_source(const fl_stream *stream);
/* The same for two streams exactly when they are one stream; for keys of cached results. */
uint64_t fl_stream_id(const fl_stream *stream);

/* Never blocks: the rows counted so far, and whether that is all of them. */
uint64_t fl_stream_known_rows(fl_stream *stream, bool *complete);
/* Counts the rows, once. */
FL_MUST_USE bool fl_stream_count(fl_stream *stream, fl_job *job, uint64_t *rows, fl_error *err);

/* Counts no further than it must to tell how many of the first `wanted` rows exist. */
FL_MUST_USE bool fl_stream_count_up_to(fl_stream *stream, uint64_t wanted, fl_job *job,
                                       uint64_t *rows, fl_error *err);

/* All that has been counted of the stream's own rows, for another process. */
void fl_stream_pack_counts(fl_stream *stream, fl_buf *out);
void fl_stream_unpack_counts(fl_stream *stream, fl_loader *from);

/* Adds what was left out or noted after `upstream`, which may be NULL, as far as rows were read. */
void fl_stream_row_counts(fl_stream *stream, const fl_stream *upstream, fl_row_counts *out);
/* Reads all that a step such as --head let it skip, so that the tally covers every source row. */
FL_MUST_USE bool fl_stream_account(fl_stream *stream, fl_job *job, fl_error *err);

FL_RETURNS_NONNULL fl_stream *fl_stream_of_source(fl_source *source);
/* Some positions of `input`, which has been counted that far. Takes over `*selection`. The rows
 * that a step leaves out are tallied under its `reason`; a part of a split has none, and its rows
 * get their `position` in `input`. */
FL_RETURNS_NONNULL fl_stream *fl_stream_select(fl_stream *input, fl_selection *selection,
                                               const char *reason);

/* A pass over every row on the job's threads. Each thread fills a part from one chunk's rows,
 * and the parts are merged in order, so the result does not depend on the threads. */
typedef struct {
    const char *activity; /* for the progress bar; a string literal */
    fl_projection fields; /* what `visit` reads */
    void *context;
    bool is_last; /* nothing reads the source afterwards, so a pipe's bytes need not be kept */

    void *(*open_partial)(void *context);
    /* `row` and `arena` last for this call. An error gains the row's file and line. */
    bool (*visit)(void *context, void *part, const fl_row *row, fl_arena *arena, fl_error *err);
    /* Moves the part's contents out and leaves it ready for another chunk. */
    bool (*merge)(void *context, void *part, bool *enough, fl_error *err);
    void (*close_partial)(void *context, void *part);
} fl_pass;

/* A sweep that reaches the end also counts the stream. */
FL_MUST_USE bool fl_pass_run(fl_stream *stream, const fl_pass *sweep, fl_job *job, fl_error *err);

/* A row for a screen. A source row that cannot be read has no fields and says why. */
typedef struct {
    fl_row row;
    const char *problem; /* or NULL */
} fl_page_row;

/* Copies rows from position `first` into `arena` and `out`, counting no further than it must.
 * `*got` falls short of `wanted` at the end. */
FL_MUST_USE bool fl_stream_page(fl_stream *stream, uint64_t first, size_t wanted, fl_job *job,
                                fl_arena *arena, fl_page_row *out, size_t *got, fl_error *err);

#endif
