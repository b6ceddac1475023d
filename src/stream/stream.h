/* The rows of one split after some operators. A stream is a description, not a store: its rows are
 * made again, chunk by chunk, whenever they are read. It is reference-counted and threads may
 * share it. Each function that makes a stream returns a new reference, and borrows its input.
 * Calls that take an error may block. */
#ifndef FL_STREAM_STREAM_H
#define FL_STREAM_STREAM_H

#include "dataset/selection.h"
#include "dataset/source.h"
#include "stream/cache.h"
#include "stream/mixture.h"
#include "stream/operator.h"

/* `key` tells the source from every other in the cache. This and those
 * below that take an error fail only if what a plan saved of the stream is damaged. */
fl_stream *fl_stream_of_source(fl_cache *cache, fl_source *source, fl_key key, fl_error *err);
/* Rows in memory, so many a chunk. It borrows them and their schema. */
FL_RETURNS_NONNULL fl_stream *fl_stream_of_rows(const fl_schema *schema, const fl_row *rows,
                                                size_t count, size_t chunk_rows);
/* Takes a reference to the operator. */
fl_stream *fl_stream_apply(fl_stream *input, fl_operator *op, fl_error *err);
/* Some positions of `input`, which has been counted that far. Takes over `*selection`. The rows
 * that a step leaves out are counted under its `reason`; a part of a split has none. Chosen rows
 * that keep their order get their `position` in `input`. */
FL_RETURNS_NONNULL fl_stream *fl_stream_select(fl_stream *input, fl_selection *selection,
                                               const char *reason);
/* The same for rows that are only to be read: in the order of `input`, each once. It counts as far
 * as it must, and copies the selection. */
fl_stream *fl_stream_among(fl_stream *input, const fl_selection *selection, fl_job *job,
                           fl_error *err);
/* The operators between `upstream` and `stream`, on other rows of the same schema. */
fl_stream *fl_stream_rebase(fl_stream *stream, const fl_stream *upstream, fl_stream *rows,
                            fl_error *err);
/* The same rows under a schema that covers them all, which lives as long as `owner`. */
FL_RETURNS_NONNULL fl_stream *fl_stream_retype(fl_stream *input, const fl_schema *exact,
                                               fl_operator *owner);
/* The same rows, after which an operator leaves out a row that fails, as under --skip-bad-rows. */
FL_RETURNS_NONNULL fl_stream *fl_stream_skip_bad_rows(fl_stream *input);

FL_RETURNS_NONNULL fl_stream *fl_stream_ref(fl_stream *stream);
/* Accepts NULL. */
void fl_stream_unref(fl_stream *stream);

const fl_schema *fl_stream_schema(const fl_stream *stream);
/* Whether the schema was made from one that covers every row. It may still hold mixed types. */
bool fl_stream_schema_is_exact(const fl_stream *stream);
bool fl_stream_skips_bad_rows(const fl_stream *stream);
/* Both are NULL for rows in memory, and the second for a mixture. */
fl_cache *fl_stream_cache(const fl_stream *stream);
fl_source *fl_stream_source(const fl_stream *stream);
/* The one that its rows come from, or NULL. */
const fl_mixture *fl_stream_mixture(const fl_stream *stream);
/* Streams with the same key have the same rows, in any process that runs the same plan. */
fl_key fl_stream_key(const fl_stream *stream);
/* The key that its source was given. Once types are decided, the source's rows depend on no more.
 */
fl_key fl_stream_source_key(const fl_stream *stream);
/* What the latest operator that fitted something has fitted, or NULL. */
const fl_fitted *fl_stream_fitted(const fl_stream *stream);
/* The input of the first gather, or else the stream itself. Borrowed. */
fl_stream *fl_stream_before_gathers(fl_stream *stream);
/* The nearest stream that no operator made, such as a selection. Borrowed. */
fl_stream *fl_stream_before_operators(fl_stream *stream);

/* Never blocks: the rows counted so far, and whether that is all of them. */
uint64_t fl_stream_known_rows(fl_stream *stream, bool *complete);
/* Counts the rows, once. */
FL_MUST_USE bool fl_stream_count(fl_stream *stream, fl_job *job, uint64_t *rows, fl_error *err);
/* Counts no further than it must to tell how many of the first `wanted` rows exist. */
FL_MUST_USE bool fl_stream_count_up_to(fl_stream *stream, uint64_t wanted, fl_job *job,
                                       uint64_t *rows, fl_error *err);

/* Adds what was left out or noted after `upstream`, which may be NULL, as far as rows were read. */
void fl_stream_row_counts(fl_stream *stream, const fl_stream *upstream, fl_row_counts *out);
/* Reads all that a step such as --head let it skip, so that those counts cover every source row. */
FL_MUST_USE bool fl_stream_account(fl_stream *stream, fl_job *job, fl_error *err);

/* The rows of its source, or of a mixture's sources, as far as they have been counted. */
uint64_t fl_stream_source_rows(const fl_stream *stream);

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
