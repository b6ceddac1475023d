/* Bytes that were decoded, piped or set aside, kept on disk so that they can be read at any offset.
 * All spools share one unlinked file, so a thousand compressed shards cost one descriptor. One
 * thread appends at a time, and any may read meanwhile. Zero is an empty spool. */
#ifndef FL_IO_SPOOL_H
#define FL_IO_SPOOL_H

#include "base/alloc.h"
#include "base/error.h"
#include "base/str.h"

typedef struct {
    FL_VEC(uint32_t) blocks; /* where each block of this spool is in the file */
    size_t discarded;        /* blocks at the start that were given back */
    _Atomic uint64_t size;
} fl_spool;

FL_MUST_USE bool fl_spool_append(fl_spool *spool, fl_str bytes, fl_error *err);
/* The range must lie below `size`. */
FL_MUST_USE bool fl_spool_read(fl_spool *spool, uint64_t offset, char *bytes, size_t len,
                               fl_error *err);
/* All its bytes, to which none may be added or discarded until they are unmapped. NULL if it is
 * empty or cannot be mapped. */
const char *fl_spool_map(fl_spool *spool);
/* Accepts NULL bytes. */
void fl_spool_unmap(const fl_spool *spool, const char *bytes);
/* Lets other bytes take the place of those before `offset`. */
void fl_spool_discard(fl_spool *spool, uint64_t offset);
/* The same for every byte. Nothing may be appended afterwards. */
void fl_spool_discard_all(fl_spool *spool);
void fl_spool_free(fl_spool *spool);

#endif
