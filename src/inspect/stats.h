/* The statistics of a stream, and the rows behind each figure. */
#ifndef FL_INSPECT_STATS_H
#define FL_INSPECT_STATS_H

#include "audit/statistics.h"
#include "pipeline/pipeline.h"

/* Told, on one thread at a time, each time the figures have grown. */
typedef struct {
    void (*tell)(void *context, const fl_statistics *so_far, const fl_schema *schema);
    void *context;
} fl_stats_listener;

/* The result lives in `arena`. `listener` may be NULL. */
FL_MUST_USE bool fl_compute_stats(fl_stream *rows, fl_statistics_options options,
                                  const fl_stats_listener *listener, fl_job *job, fl_arena *arena,
                                  fl_summaries *out, fl_error *err);
/* The same, when nothing reads the source afterwards, so that its spool need not be kept. */
FL_MUST_USE bool fl_compute_last_stats(fl_stream *rows, fl_statistics_options options, fl_job *job,
                                       fl_arena *arena, fl_summaries *out, fl_error *err);

/* The same for a recipe's rows, without the pass that decides a CSV's types first: for a file that
 * is larger than memory, that halves the reading. False, as soon as it is known, if the types were
 * guessed wrong or anything else stands in the way; the usual way then tells. */
bool fl_stats_at_once(fl_pipeline *pipeline, fl_statistics_options options, fl_arena *arena,
                      fl_summaries *out);

/* Asks for the rows that have, at a summary's path, a value of some kind. */
typedef struct {
    const char *path;
    enum { FL_IS_NULL, FL_IS_VALUE, FL_IS_IN_BAR, FL_IS_LONG } kind;
    fl_frequency value;
    double least, most; /* both count */
    fl_measure measure;
    fl_tokenizer *tokenizer;
    bool is_mixed; /* the values there are of several kinds */
} fl_probe;

/* Those of `among`, in its order, or of all the rows if it is NULL. Free the selection after a
 * failure too. */
FL_MUST_USE bool fl_probe_rows(fl_stream *rows, const fl_selection *among, const fl_probe *probe,
                               fl_job *job, fl_selection *out, fl_error *err);

#endif
