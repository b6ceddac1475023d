#include "io/stores/http.h"

/* Its checks of arguments are macros with the functions' names. */
#define CURL_DISABLE_TYPECHECK
#include <assert.h>
#include <curl/curl.h>
#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/number.h"
#include "io/descriptor.h"

#define LIBRARY "libcurl.so.4"
#define MOST_BYTES_IN_MEMORY ((size_t)64 << 20)
#define MOST_REDIRECTS 10
#define RETRIES 5
#define LONGEST_BACKOFF 8 /* seconds */
#define LONGEST_WAIT 3600 /* that a server may ask for */

/* libcurl brings some thirty libraries with it, which would triple the time that every command
 * takes to start. So it is loaded when there is something to download. */
#define LOADED(http, name) ((__typeof__(&(name)))dlsym((http)->library, #name))

struct fl_http {
    void *library;
    CURL *curl;
};

/* One request, over all its redirects and retries. */
typedef struct {
    fl_http *http;
    const fl_http_request *request;
    fl_job *job;
    fl_response *response;
    uint64_t stored;  /* bytes in the request's file */
    uint64_t resumed; /* those that were there when this answer began */
    bool has_body;    /* this answer's body has begun */
    int write_error;
} transfer;

fl_http *fl_http_open(fl_error *err)
{
    fl_http http = {dlopen(LIBRARY, RTLD_NOW), NULL};
    if (!http.library) {
        fl_error_set(err, FL_SYSTEM, "downloads need libcurl: %s", dlerror());
        return NULL;
    }
    if (!(http.curl = LOADED(&http, curl_easy_init)()))
        fl_out_of_memory();
    fl_http *made = FL_NEW(fl_http);
    *made = http;
    return made;
}

static long status_of(const fl_http *http)
{
    long status = 0;
    LOADED(http, curl_easy_getinfo)(http->curl, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t keep(char *bytes, size_t size, size_t count, void *buf)
{
    fl_buf_add(buf, bytes, size * count);
    return ((fl_buf *)buf)->len > MOST_BYTES_IN_MEMORY ? 0 : size * count;
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    transfer *t = context;
    int file = t->request->file;
    if (!t->has_body)
        t->response->status = status_of(t->http);
    if (file < 0 || t->response->status / 100 != 2)
        return keep(bytes, size, count, &t->response->body);
    /* A server without ranges sends the whole file again. */
    bool restarts = !t->has_body && t->response->status != 206;
    t->has_body = true;
    if (restarts)
        t->stored = t->resumed = 0;
    if ((restarts && (ftruncate(file, 0) != 0 || lseek(file, 0, SEEK_SET) != 0)) ||
        !fl_write_all(file, (fl_str){bytes, size * count})) {
        t->write_error = errno;
        return 0;
    }
    t->stored += size * count;
    return size * count;
}

static int report(void *context, curl_off_t total, curl_off_t done, curl_off_t to_send,
                  curl_off_t sent)
{
    (void)done, (void)to_send, (void)sent;
    const transfer *t = context;
    fl_job_report(
        t->job, "downloading",
        t->has_body && total > 0 ? (double)t->stored / (double)(t->resumed + (uint64_t)total) : -1,
        0);
    return fl_job_cancelled(t->job);
}

/* The scheme, host and port, as they are spelt. */
static fl_str origin_of(const char *url)
{
    const char *host = strstr(url, "://");
    host = host ? host + 3 : url;
    return (fl_str){url, (size_t)(host - url) + strcspn(host, "/?#")};
}

static CURLcode exchange(transfer *t, const char *url)
{
    const fl_http_request *request = t->request;
    CURL *curl = t->http->curl;
    CURLcode (*set)(CURL *, CURLoption, ...) = LOADED(t->http, curl_easy_setopt);
    char *range = t->stored ? fl_format("%" PRIu64 "-", t->stored) : NULL;
    t->response->headers.len = t->response->body.len = 0;
    t->has_body = false;
    t->resumed = t->stored;
    LOADED(t->http, curl_easy_reset)(curl);
    set(curl, CURLOPT_URL, url);
    set(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    set(curl, CURLOPT_NOSIGNAL, 1L);
    set(curl, CURLOPT_NOBODY, (long)(request->head_until != NULL));
    set(curl, CURLOPT_RANGE, range);
    set(curl, CURLOPT_ACCEPT_ENCODING, "identity");
    set(curl, CURLOPT_CONNECTTIMEOUT, request->silence);
    set(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(curl, CURLOPT_LOW_SPEED_TIME, request->silence);
    set(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(curl, CURLOPT_WRITEFUNCTION, take_body);
    set(curl, CURLOPT_WRITEDATA, t);
    set(curl, CURLOPT_HEADERFUNCTION, keep);
    set(curl, CURLOPT_HEADERDATA, &t->response->headers);
    set(curl, CURLOPT_XFERINFOFUNCTION, report);
    set(curl, CURLOPT_XFERINFODATA, t);
    set(curl, CURLOPT_NOPROGRESS, 0L);
    if (request->token && fl_str_eq(origin_of(url), origin_of(request->server))) {
        set(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        set(curl, CURLOPT_XOAUTH2_BEARER, request->token);
    }
    assert(fl_may_wait());
    CURLcode code = LOADED(t->http, curl_easy_perform)(curl);
    t->response->status = code == CURLE_OK ? status_of(t->http) : 0;
    free(range);
    return code;
}

static bool has_scheme(const char *url, const char *scheme)
{
    return fl_str_is_nocase((fl_str){url, strcspn(url, ":")}, scheme);
}

/* Redirects are followed here, since old releases of libcurl send a token on to other ports. */
static CURLcode follow(transfer *t)
{
    char *url = fl_strdup(t->request->url);
    bool is_secure = false;
    CURLcode code = CURLE_TOO_MANY_REDIRECTS;
    for (int hops = 0; hops <= MOST_REDIRECTS && code == CURLE_TOO_MANY_REDIRECTS; hops++) {
        const char *next = NULL, *until = t->request->head_until;
        is_secure |= has_scheme(url, "https");
        code = has_scheme(url, is_secure ? "https" : "http") ? exchange(t, url)
                                                             : CURLE_UNSUPPORTED_PROTOCOL;
        if (code == CURLE_OK && !(until && fl_response_header(t->response, until).len))
            LOADED(t->http, curl_easy_getinfo)(t->http->curl, CURLINFO_REDIRECT_URL, &next);
        if (next) {
            free(url);
            url = fl_strdup(next);
            code = CURLE_TOO_MANY_REDIRECTS;
        }
    }
    free(url);
    return code;
}

bool fl_status_may_pass(long status)
{
    return status == 408 || status == 429 || status == 500 || (status >= 502 && status <= 504);
}

/* A name that does not resolve and a bad certificate are not among these: they stay so. */
static bool is_broken(CURLcode code)
{
    return code == CURLE_COULDNT_CONNECT || code == CURLE_OPERATION_TIMEDOUT ||
           code == CURLE_PARTIAL_FILE || code == CURLE_GOT_NOTHING || code == CURLE_SEND_ERROR ||
           code == CURLE_RECV_ERROR || code == CURLE_HTTP2 || code == CURLE_HTTP2_STREAM ||
           code == CURLE_SSL_CONNECT_ERROR;
}

/* What the server asks for, as in `RateLimit: "api";r=0;t=30` or `Retry-After: 30`, and a second
 * more; else twice as long each time. */
static uint64_t seconds_to_wait(const fl_response *response, int retries)
{
    uint64_t seconds;
    bool is_used_up = false;
    for (fl_str rest = fl_response_header(response, "RateLimit"), part;
         fl_str_next(&rest, ';', &part);) {
        part = fl_str_trim(part);
        is_used_up |= fl_str_is(part, "r=0");
        if ((is_used_up || response->status == 429) && fl_str_starts(part, FL_STR("t=")) &&
            fl_parse_uint(fl_str_from(part, 2), &seconds))
            return FL_MIN(seconds, LONGEST_WAIT) + 1;
    }
    return fl_parse_uint(fl_response_header(response, "Retry-After"), &seconds)
               ? FL_MIN(seconds, LONGEST_WAIT) + 1
               : FL_MIN((uint64_t)1 << retries, LONGEST_BACKOFF);
}

static bool wait_to_retry(const transfer *t, CURLcode code, int retries, fl_error *err)
{
    uint64_t seconds = seconds_to_wait(t->response, retries), tenths = seconds * 10;
    char *cause = code == CURLE_OK ? fl_format("HTTP %ld", t->response->status)
                                   : fl_strdup(LOADED(t->http, curl_easy_strerror)(code));
    fl_job_warn(t->job, "a download failed (%s); trying again in %" PRIu64 " s", cause, seconds);
    free(cause);
    for (uint64_t i = 0; i < tenths && !fl_job_cancelled(t->job); i++) {
        fl_job_report(t->job, "waiting to retry", (double)i / (double)tenths, 0);
        usleep(100 * 1000);
    }
    return fl_job_check(t->job, err);
}

bool fl_http_send(fl_http *http, const fl_http_request *request, fl_job *job, fl_response *out,
                  fl_error *err)
{
    transfer t = {.http = http, .request = request, .job = job, .response = out};
    CURLcode code;
    for (int retries = 0;; retries++) {
        uint64_t before = t.stored;
        code = follow(&t);
        if (!fl_job_check(job, err))
            return false;
        /* A long download may break many times, so long as it gets further each time. */
        if (t.stored > before && t.resumed == before)
            retries = 0;
        if (!request->is_patient || retries == RETRIES ||
            !(is_broken(code) || fl_status_may_pass(out->status)))
            break;
        if (!wait_to_retry(&t, code, retries, err))
            return false;
    }
    if (code == CURLE_OK)
        return true;
    out->status = 0;
    if ((errno = t.write_error))
        return fl_fail_errno(err, "cannot store the download");
    return fl_fail(err, FL_SYSTEM, "the download failed: %s",
                   code == CURLE_UNSUPPORTED_PROTOCOL
                       ? "its address is neither HTTP nor HTTPS, or it leads from HTTPS to HTTP"
                       : LOADED(http, curl_easy_strerror)(code));
}

fl_str fl_response_header(const fl_response *response, const char *name)
{
    fl_str rest = fl_buf_view(&response->headers), line, key;
    while (fl_str_next(&rest, '\n', &line))
        if (fl_str_next(&line, ':', &key) && fl_str_is_nocase(key, name))
            return fl_str_trim(line);
    return FL_STR("");
}

void fl_response_free(fl_response *response)
{
    fl_buf_free(&response->body);
    fl_buf_free(&response->headers);
}
