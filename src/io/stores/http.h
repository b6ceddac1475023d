/* HTTP requests, through libcurl. One thread uses a client at a time. */
#ifndef FL_IO_STORES_HTTP_H
#define FL_IO_STORES_HTTP_H

#include "base/buf.h"
#include "base/job.h"

/* Keeps its connections open from one request to the next. */
typedef struct fl_http fl_http;

#define FL_UNKNOWN_SIZE UINT64_MAX

typedef struct {
    long status; /* 0 if no whole answer came */
    char *url;   /* that gave the last answer. It may be signed, so no message holds it */
    bool was_redirected;
    fl_buf headers; /* of the last answer */
    fl_buf body;
    uint64_t size; /* for a sink: of the whole file, or FL_UNKNOWN_SIZE */
} fl_response;

typedef struct {
    const char *region, *key_id, *secret;
    const char *session_token; /* or NULL */
} fl_aws_keys;

/* Takes the bytes of a success, which start at `offset` in the file. Each answer starts with a call
 * that has none. False ends the request, as a success. */
typedef bool fl_http_sink(void *context, const fl_response *head, uint64_t offset, fl_str bytes);

typedef struct {
    const char *url;
    const char *token;      /* or NULL; a bearer token, sent to the origin of `server` alone */
    const char *server;     /* a URL */
    const fl_aws_keys *aws; /* or NULL; a request that is signed follows no redirect */
    const char *if_match;   /* or NULL */
    const char *ca_file;    /* or NULL */
    long silence;           /* the seconds without a byte after which a connection is broken */
    bool is_patient;        /* retries what may pass: 408, 429, 5xx and broken connections */
    bool waits_for_limits;  /* retries 429, even if it is not patient */
    /* A HEAD request, which follows no redirect whose answer has this header. NULL: GET. */
    const char *head_until;
    /* With a sink, it asks for these bytes, and a retry only for the rest. An `end` of 0 is the
     * file's. Without one, the body goes into the response. */
    uint64_t first, end;
    fl_http_sink *sink;
    void (*redirected)(void *context, const char *url); /* optional; before that is asked for */
    void *context;
} fl_http_request;

fl_http *fl_http_open(fl_error *err);
/* Any status is a success here. Free the response after a failure too. */
FL_MUST_USE bool fl_http_send(fl_http *http, const fl_http_request *request, fl_job *job,
                              fl_response *out, fl_error *err);
/* Whether the server may well answer otherwise if it is asked again. */
bool fl_status_may_pass(long status);
/* Empty if there is none. */
fl_str fl_response_header(const fl_response *response, const char *name);
/* The URL in `Link: <URL>; rel="next"`, or empty. */
fl_str fl_response_next_page(const fl_response *response);
void fl_response_free(fl_response *response);

#endif
