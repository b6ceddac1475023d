#include "stream/route.h"

#include <assert.h>

static void add_hops(fl_route *route, fl_stream *link, const fl_stream *origin, fl_arena *arena)
{
    if (!fl_link_is_base(link))
        add_hops(route, link->input, origin, arena);
    size_t place = route->hops.count;
    if (link->kind == FL_LINK_GATHER)
        FL_ARENA_PUSH(arena, route->gathers, place);
    FL_ARENA_PUSH(arena, route->hops, (fl_hop){link, .is_after_gather = route->gathers.count > 0});
    const fl_stream *base = route->hops.items[0].link;
    if (link->kind == FL_LINK_PICK && link->input->index == base->index &&
        (base->kind != FL_LINK_SOURCE || fl_link_is_plain_source(base)))
        route->early_pick = place;
    if (link->kind == FL_LINK_PICK && route->gathers.count == 0)
        route->last_pick = place;
    if (link == origin)
        route->origin = place;
}

/* Works back from what the pass reads to what the base must decode. */
static void find_fields(fl_route *route, fl_projection wanted, fl_arena *arena)
{
    for (size_t i = route->hops.count; i-- > 0;) {
        fl_hop *hop = &route->hops.items[i];
        const fl_operator *op = hop->link->kind == FL_LINK_ALIAS ? NULL : hop->link->op;
        hop->json_is_enough = wanted.or_written & FL_AS_JSON && !wanted.all && wanted.count == 0;
        if (!op)
            continue;
        wanted.all |= wanted.or_written && !(op->traits & FL_FILTER_ONLY);
        wanted =
            op->traits & FL_REPLACES_ROW ? op->reads : fl_projection_join(wanted, op->reads, arena);
    }
    route->wanted = wanted;
}

/* A link without an operator passes on whatever it is given. */
static void find_arrays(fl_route *route, const fl_pass *pass)
{
    fl_hop *giver = NULL; /* the last link so far, if its rows may hold arrays */
    for (fl_hop *hop = route->hops.items; hop < route->hops.items + route->hops.count; hop++) {
        if (hop->link->kind != FL_LINK_MAP && hop->link->kind != FL_LINK_GATHER) {
            giver = giver ? hop : NULL;
            continue;
        }
        unsigned traits = hop->link->op->traits;
        bool is_given_arrays = giver && (traits & FL_TAKES_ARRAYS);
        if (giver)
            giver->expands_arrays = !is_given_arrays;
        giver = is_given_arrays || (traits & FL_GIVES_ARRAYS) ? hop : NULL;
    }
    if (giver)
        giver->expands_arrays = pass->add && !pass->takes_arrays;
}

/* Goes back to the chunk where the first wanted group starts, gather by gather. Where the counts
 * do not reach that far, every gather starts from the first row. */
static void find_first_chunk(fl_route *route)
{
    size_t chunk = route->chunks.first;
    for (size_t i = route->gathers.count; chunk > 0 && i-- > 0;) {
        fl_hop *hop = &route->hops.items[route->gathers.items[i]];
        fl_stream_index *input = hop->link->input->index;
        if (fl_index_read(hop->link->index).chunks < chunk || fl_index_read(input).chunks < chunk) {
            chunk = 0;
            break;
        }
        hop->start = fl_index_gather_start(hop->link->index, chunk);
        chunk = hop->start.row < fl_index_chunk_start(input, chunk)
                    ? fl_index_chunk_at(input, hop->start.row)
                    : chunk;
    }
    route->chunks.first = chunk;
}

/* Counts the chunks before a pick's first row as empty, without a turn of the threads for each. */
static void pass_empty_chunks(fl_route *route)
{
    const fl_stream *pick = route->hops.items[route->last_pick].link;
    for (size_t count = fl_index_read(pick->index).chunks;
         route->chunks.first < FL_MIN(count, route->chunks.end) &&
         fl_pick_skips(pick, route->chunks.first);
         route->chunks.first++)
        for (size_t i = route->last_pick + 1; i < route->hops.count; i++)
            if (fl_link_owns_index(route->hops.items[i].link))
                fl_index_record(route->hops.items[i].link->index, route->chunks.first,
                                &(fl_chunk_result){0});
}

fl_route fl_route_find(fl_stream *stream, const fl_pass *pass, fl_chunk_range asked,
                       fl_arena *arena)
{
    fl_route route = {.early_pick = FL_NONE, FL_NONE, FL_NONE, asked};
    add_hops(&route, stream, pass->origin, arena);
    assert(!pass->origin || (route.origin != FL_NONE && route.gathers.count == 0));
    find_fields(&route, pass->reads, arena);
    find_arrays(&route, pass);
    if (route.gathers.count > 0)
        find_first_chunk(&route);
    else if (route.last_pick != FL_NONE)
        pass_empty_chunks(&route);
    return route;
}
