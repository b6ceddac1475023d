/* What is known of each remote file's bytes, as extents: runs that one request fetches. One lock
 * guards them all, and every function here is called with it held. */
#ifndef FL_IO_REMOTE_EXTENTS_H
#define FL_IO_REMOTE_EXTENTS_H

#include "io/remote/tree.h"
#include "io/spool.h"

#define FL_LONGEST_EXTENT ((uint64_t)4 << 20)

typedef struct {
    fl_remote_file *file;
    uint64_t start, end;
    char *bytes;          /* NULL unless it is in memory */
    uint64_t filled;      /* up to this offset of the file */
    uint64_t awaited;     /* a reader wants to be woken once it is filled so far */
    uint64_t saved_start; /* of its file in the cache, which may overlap the extent before */
    uint64_t used_at;
    unsigned users; /* threads that copy its bytes without the lock */
    bool is_saved;
    fl_error *failure;
} fl_extent_of_bytes;

struct fl_ranges {
    FL_VEC(fl_extent_of_bytes *) extents; /* in order, and apart */
    char key[33];                         /* in the cache; empty if nothing tells its version */
    char *whole;                          /* a path in the hub's cache, or NULL */
    char *location;                       /* as in fl_transfer */
    bool is_locating, was_located;        /* by the first request */
    fl_error *failure;                    /* that a reader has met */
    size_t fetches;                       /* that wait or run */
    bool was_kept;                        /* in the hub's cache */

    /* From a server without ranges, it is fetched once and whole. */
    bool is_spooled;
    fl_spool spool;
    fl_error *spool_failure;

    /* For reading ahead. */
    uint64_t reached, run; /* how far reads have got, and the bytes read in order before that */
    size_t streak;         /* the files opened in order before this one */
    bool is_planned;       /* its reader says what it will read */
};

void fl_extents_lock(void);
void fl_extents_unlock(void);
/* Gives up the lock until a fetch has news. */
void fl_extents_wait(void);
void fl_extents_wake(void);

/* Looks in the caches, the first time. */
FL_RETURNS_NONNULL fl_ranges *fl_ranges_of(fl_remote_file *file);
/* The extent that holds an offset, or NULL. */
fl_extent_of_bytes *fl_extent_at(const fl_ranges *ranges, uint64_t offset);
/* Starts to fetch what is missing between these offsets, in requests of at most `piece` bytes. */
void fl_extents_fetch(fl_remote_file *file, uint64_t start, uint64_t end, uint64_t piece);
/* Copies filled bytes, giving up the lock meanwhile. False if the cache has lost them, and the
 * extent is then gone. */
bool fl_extent_copy(fl_extent_of_bytes *extent, uint64_t offset, char *bytes, size_t len);
/* The bytes that have been fetched or are cached. */
uint64_t fl_extents_held(const fl_ranges *ranges);

#endif
