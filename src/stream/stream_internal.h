/* What a stream is made of: a chain of links. Its chunks are those of its base, which is the
 * nearest link upstream that holds rows. Each later link turns a chunk's rows into others, so
 * threads can take a chunk each. After a gather there is one chunk more, for the last group. */
#ifndef FL_STREAM_STREAM_INTERNAL_H
#define FL_STREAM_STREAM_INTERNAL_H

#include <pthread.h>

#include "base/tables/intern.h"
#include "io/spool.h"
#include "stream/index.h"
#include "stream/stream.h"

typedef enum {
    /* The bases. */
    FL_LINK_SOURCE,
    FL_LINK_MEMORY,
    FL_LINK_MIX,
    FL_LINK_REORDER,

    FL_LINK_MAP,
    FL_LINK_GATHER,
    FL_LINK_PICK,  /* a selection that keeps the order */
    FL_LINK_ALIAS, /* its input's rows, of which it says something else */
} fl_link_kind;

/* The rows in a chunk of a reordering. */
#define FL_REORDER_CHUNK 256

typedef struct {
    uint64_t offset, size; /* no size until it is stored */
} fl_stored_row;

/* See row_store.h. Zero is empty. One thread stores at a time, and any may meanwhile read the rows
 * stored before. */
typedef struct {
    fl_spool spool;
    fl_stored_row *places; /* by position; NULL until some are stored */
} fl_row_store;

/* A thread's latest reading from one store. Zero is empty. */
typedef struct {
    fl_buf bytes;
    uint64_t offset;
    size_t ahead; /* how much to read at least, for rows that come in the order of storing */
} fl_store_window;

/* How the rows of one of a mixture's inputs are read. */
typedef struct {
    size_t *places;        /* of its fields, among the mixture's */
    bool has_same_fields;  /* as the mixture, in order */
    bool is_complete;      /* and each row has them all */
    bool is_read_in_place; /* from its files; else from the store */
    fl_row_store store;
} fl_mixed_state;

typedef struct {
    fl_mixture mixture;
    fl_mixed_state *states; /* by input */
    fl_intern names;        /* of the fields */
    fl_arena arena;
} fl_mixing;

struct fl_stream {
    atomic_uint references;
    fl_key key, source_key;
    fl_link_kind kind;
    fl_stream *input;
    fl_cache *cache;   /* NULL for rows in memory, as is `source` */
    fl_source *source; /* NULL for a mixture too */
    fl_mixing *mixing; /* the base owns it */
    const fl_schema *schema;
    bool schema_is_exact, skips_bad_rows;

    /* A link that gives one row for each shares its input's index. Any other has its own, which
     * the cache may hold. */
    fl_stream_index *index;
    fl_result *cached_index;

    fl_operator *op;
    const fl_row *rows; /* in memory */
    fl_selection selection;
    char *reason;

    /* A reordering reads the rows that a pass needs, in their old order, into a spool. */
    pthread_mutex_t storing;
    fl_row_store store;
    bool is_all_stored;
};

static inline bool fl_link_is_base(const fl_stream *link)
{
    return link->kind <= FL_LINK_REORDER;
}

static inline bool fl_link_owns_index(const fl_stream *link)
{
    return !link->input || link->index != link->input->index;
}

/* The link whose index this one shares, or itself. */
static inline fl_stream *fl_index_owner(fl_stream *link)
{
    while (!fl_link_owns_index(link))
        link = link->input;
    return link;
}

/* Whether a source's positions are its row numbers, so that counting decodes nothing. */
static inline bool fl_link_is_plain_source(const fl_stream *link)
{
    return link->kind == FL_LINK_SOURCE && !link->skips_bad_rows;
}

/* Whether a pick takes no row of the chunk. */
static inline bool fl_pick_skips(const fl_stream *pick, size_t chunk)
{
    uint64_t end = fl_index_chunk_start(pick->index, chunk + 1);
    return end == UINT64_MAX || end == fl_index_chunk_start(pick->index, chunk);
}

/* Chunks from `first` up to `end`, which is SIZE_MAX for all the rest. */
typedef struct {
    size_t first, end;
} fl_chunk_range;

/* A link without an input, whose rows are counted ahead and have an exact schema. */
FL_RETURNS_NONNULL fl_stream *fl_new_base(fl_link_kind kind, fl_key key, uint64_t rows,
                                          uint64_t chunk_rows);

/* Spools the rows of those chunks of a reordering or a mixture that a later `pick`, which may be
 * NULL, takes from. */
FL_MUST_USE bool fl_store_chunks(fl_stream *stream, fl_chunk_range chunks, const fl_stream *pick,
                                 fl_job *job, fl_error *err);

#endif
