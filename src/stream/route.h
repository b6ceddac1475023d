/* How a pass goes through a stream: which links, which fields and which chunks. */
#ifndef FL_STREAM_ROUTE_H
#define FL_STREAM_ROUTE_H

#include "stream/pass_type.h"
#include "stream/stream_internal.h"

typedef struct {
    fl_stream *link;
    bool json_is_enough;   /* for whoever takes its rows */
    bool expands_arrays;   /* its rows may hold arrays, and the next link or the pass takes none */
    bool is_after_gather;  /* or is one; so it has rows in the chunk past the base's last */
    fl_gather_place start; /* of a gather: rows before this are in groups of earlier chunks */
} fl_hop;

typedef struct {
    FL_VEC(fl_hop) hops;    /* the base first */
    FL_VEC(size_t) gathers; /* their places among the hops */
    fl_projection wanted;   /* of the base */
    /* Places among the hops, or FL_NONE. The first is a pick that knows its rows by the base's
     * positions, so that no other row is read. The second is the last pick before any gather,
     * whose rows are the fewest, so that no chunk is read that it skips. */
    size_t early_pick, last_pick;
    size_t origin; /* of a dry run */
    /* The chunks to read. They start before those that were asked for if a group does. */
    fl_chunk_range chunks;
} fl_route;

/* The route lives in `arena`. */
fl_route fl_route_find(fl_stream *stream, const fl_pass *pass, fl_chunk_range asked,
                       fl_arena *arena);

#endif
