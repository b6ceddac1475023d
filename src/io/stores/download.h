/* One HTTP request, through libcurl. */
#ifndef FL_IO_STORES_DOWNLOAD_H
#define FL_IO_STORES_DOWNLOAD_H

#include "base/buf.h"
#include "base/job.h"

typedef struct {
    long status;
    fl_buf body;
    fl_buf headers; /* of every response on the way, the first one first */
} fl_response;

/* Follows redirects. The bearer `token`, which may be NULL, goes to the first host alone. Any
 * status is a success here. Free the response after a failure too. */
FL_MUST_USE bool fl_download(const char *url, bool headers_only, const char *token, fl_job *job,
                             fl_response *out, fl_error *err);
/* The value of the first header of that name, or with `last` of the last; empty if none. */
fl_str fl_response_header(const fl_response *response, const char *name, bool last);
void fl_response_free(fl_response *response);

#endif
