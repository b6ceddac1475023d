/* The bytes of remote files: from memory, else from a cache on disk, else fetched. Any thread may
 * call these, and only reading and checking wait. */
#ifndef FL_IO_REMOTE_RANGES_H
#define FL_IO_REMOTE_RANGES_H

#include "io/remote/tree.h"
#include "io/stores/store.h"

/* As a store's `read`. The first failure is that of every later read. */
FL_MUST_USE bool fl_ranges_read(fl_remote_file *file, uint64_t offset, void *bytes, size_t len,
                                size_t *got, fl_error *err);
/* As a store's `expect`. From then on nothing of the file is fetched on a guess. */
void fl_ranges_expect(fl_remote_file *file, fl_byte_range *ranges, size_t count);
/* Starts on what any reader of the file reads first. */
void fl_ranges_open(fl_remote_file *file);
/* Says which file is read after this one. */
void fl_ranges_chain(fl_remote_file *file, fl_remote_file *next);
/* Fetches all of a file whose size its server does not tell, and sets that. */
FL_MUST_USE bool fl_ranges_find_size(fl_remote_file *file, fl_job *job, fl_error *err);

uint64_t fl_ranges_unfetched(fl_remote_file *file);
/* Fails if a read has. */
FL_MUST_USE bool fl_ranges_check(fl_remote_file *file, fl_error *err);

#endif
