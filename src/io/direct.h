/* Writes the bulk of a large file past the page cache. That spares the kernel a copy and a page
 * for every 4 kB, and leaves the cache to the source. One block is written, on a thread of its own,
 * while the next is filled. Failures set errno. */
#ifndef FL_IO_DIRECT_H
#define FL_IO_DIRECT_H

#include "base/str.h"

#define FL_DIRECT_BLOCK ((size_t)2 << 20)

typedef struct fl_direct fl_direct;

/* For a descriptor that stands at a multiple of the block. NULL if its file system has no direct
 * writes, or if too many files have blocks already; plain writes then do. */
fl_direct *fl_direct_open(int descriptor);
FL_MUST_USE bool fl_direct_write(fl_direct *direct, fl_str bytes);
/* Writes what is left. */
FL_MUST_USE bool fl_direct_finish(fl_direct *direct);
/* Accepts NULL. Leaves the descriptor open. */
void fl_direct_close(fl_direct *direct);

#endif
