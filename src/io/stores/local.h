/* This machine's files, folders and pipes. */
#ifndef FL_IO_STORES_LOCAL_H
#define FL_IO_STORES_LOCAL_H

#include "io/stores/store.h"

extern const fl_store_type fl_local_store;

/* As the store's `open`, for standard input. */
void *fl_local_open_stdin(fl_stamp *out, fl_error *err);
/* From now on, a read of a pipe fails with FL_CANCELLED. Safe in a signal handler. */
void fl_local_stop_waiting(void);

#endif
