/* For fl_bind_own and a result type's `free`, which take a pointer of no type. */
#ifndef FL_STAGE_RELEASING_H
#define FL_STAGE_RELEASING_H

#include "base/tables/intern.h"
#include "stream/stream.h"

static inline void fl_release_result(void *result)
{
    fl_result_unref(result);
}

static inline void fl_release_stream(void *stream)
{
    fl_stream_unref(stream);
}

static inline void fl_release_intern(void *names)
{
    fl_intern_free(names);
}

#endif
