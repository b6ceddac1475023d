/* HTTP requests, through libcurl. One thread uses a client at a time. */
#ifndef FL_IO_STORES_HTTP_H
#define FL_IO_STORES_HTTP_H

#include "base/buf.h"
#include "base/job.h"

/* Keeps its connections open from one request to the next. */
typedef struct fl_http fl_http;

typedef struct {
    const char *url;
    const char *token;  /* or NULL; a bearer token, sent to the origin of `server` alone */
    const char *server; /* a URL */
    long silence;       /* the seconds without a byte after which a connection counts as broken */
    bool is_patient;    /* retries what may pass: 408, 429, 5xx and broken connections */
    /* A HEAD request, which follows no redirect whose answer has this header. NULL: GET. */
    const char *head_until;
    /* The body of a success goes to this empty file, and a retry asks only for the rest. If it
     * is negative, the body goes into the response. */
    int file;
} fl_http_request;

typedef struct {
    long status;    /* 0 if no whole answer came */
    fl_buf headers; /* of the last answer */
    fl_buf body;
} fl_response;

fl_http *fl_http_open(fl_error *err);
/* Any status is a success here. Free the response after a failure too. */
FL_MUST_USE bool fl_http_send(fl_http *http, const fl_http_request *request, fl_job *job,
                              fl_response *out, fl_error *err);
/* Whether the server may well answer otherwise if it is asked again. */
bool fl_status_may_pass(long status);
/* Empty if there is none. */
fl_str fl_response_header(const fl_response *response, const char *name);
void fl_response_free(fl_response *response);

#endif
