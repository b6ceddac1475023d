/* The schema that covers every row, for those who cannot do with one from the first rows. */
#ifndef FL_STREAM_EXACT_SCHEMA_H
#define FL_STREAM_EXACT_SCHEMA_H

#include "stream/stream.h"

/* Whether the first stream's own schema is exact for all; else fl_exact_schema reads every field of
 * every row. */
bool fl_schema_is_known(fl_stream *const *streams, size_t count);
/* The same after reading the footers of a source of several files, where that may tell. */
bool fl_schema_is_stated(fl_stream *const *streams, size_t count, fl_job *job);
/* Returns a new reference to a cached result, or NULL on failure. */
fl_result *fl_exact_schema(fl_stream *const *streams, size_t count, fl_job *job, fl_error *err);

/* For any result that is a type. */
typedef struct {
    const fl_type *type;
    fl_arena arena;
} fl_kept_type;

extern const fl_result_type fl_type_result;

/* Copies the type. */
FL_RETURNS_NONNULL fl_kept_type *fl_keep_type(const fl_type *type);

static inline const fl_schema *fl_schema_in(const fl_result *result)
{
    return ((const fl_kept_type *)result->value)->type;
}

#endif
