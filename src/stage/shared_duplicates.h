/* The searches of audit/duplicates.h, made by a plan's shards in three rounds, with the same
 * results. */
#ifndef FL_STAGE_SHARED_DUPLICATES_H
#define FL_STAGE_SHARED_DUPLICATES_H

#include "stream/stream.h"

typedef struct {
    fl_stream *rows; /* for which fl_stream_rounds gives rounds */
    const char *fields;
    double similarity;
    fl_job *job;
} fl_shared_search;

/* The rows that are like none before them. */
FL_MUST_USE bool fl_share_unlike(const fl_shared_search *search, fl_selection *out, fl_error *err);
/* As fl_link_duplicates. */
uint32_t *fl_share_links(const fl_shared_search *search, uint32_t *rows, fl_error *err);
/* Has the shards do their part of that, and joins nothing. */
FL_MUST_USE bool fl_ask_for_links(const fl_shared_search *search, fl_error *err);

#endif
