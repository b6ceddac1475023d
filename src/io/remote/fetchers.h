/* The threads and connections that all remote sources share. */
#ifndef FL_IO_REMOTE_FETCHERS_H
#define FL_IO_REMOTE_FETCHERS_H

#include "io/stores/http.h"

#define FL_MOST_FETCHERS 24

/* Runs the task on another thread, after those that wait. */
void fl_fetch_later(void (*run)(void *context), void *context);
/* Moves a task that still waits to the front. */
void fl_fetch_sooner(const void *context);
/* fl_http_send, on a connection that is open already if there is one. */
FL_MUST_USE bool fl_fetch(const fl_http_request *request, fl_job *job, fl_response *out,
                          fl_error *err);
/* For the bytes that went to a sink. */
void fl_count_fetched(uint64_t bytes);

#endif
