#include "io/stores/http.h"

/* Its checks of arguments are macros with the functions' names. */
#define CURL_DISABLE_TYPECHECK
#include <assert.h>
#include <curl/curl.h>
#include <dlfcn.h>

#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/number.h"
#include "io/remote/address.h"

#define LIBRARY "libcurl.so.4"
#define MOST_BYTES_IN_MEMORY ((size_t)64 << 20)
#define BUFFER_SIZE (256L << 10)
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
    uint64_t next;   /* the first byte that the sink has not had */
    uint64_t at;     /* where this answer has got to, in the file */
    bool has_body;   /* this answer's body has begun */
    bool has_enough; /* says the sink */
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

/* A range's answer says "bytes FIRST-LAST/SIZE". A server without ranges sends the whole file. */
static void start_body(transfer *t)
{
    fl_response *head = t->response;
    fl_str size = fl_response_header(head, "Content-Length"), range;
    t->at = 0;
    if (head->status == 206) {
        size = fl_response_header(head, "Content-Range");
        fl_str_next(&size, ' ', &range);
        if (!fl_str_next(&size, '-', &range) || !fl_parse_uint(range, &t->at))
            t->at = UINT64_MAX;
        fl_str_next(&size, '/', &range);
    }
    if (!fl_parse_uint(size, &head->size))
        head->size = FL_UNKNOWN_SIZE;
    t->has_body = true;
    t->has_enough = !t->request->sink(t->request->context, head, t->at, FL_STR(""));
}

static size_t take_body(char *bytes, size_t size, size_t count, void *context)
{
    transfer *t = context;
    const fl_http_request *request = t->request;
    if (!t->has_body)
        t->response->status = status_of(t->http);
    if (!request->sink || t->response->status / 100 != 2)
        return keep(bytes, size, count, &t->response->body);
    if (!t->has_body)
        start_body(t);
    fl_str given = {bytes, size * count},
           fresh = fl_str_from(given, t->next > t->at ? FL_MIN(t->next - t->at, given.len) : 0);
    t->at += given.len;
    if (!t->has_enough && fresh.len > 0) {
        t->has_enough = !request->sink(request->context, t->response, t->at - fresh.len, fresh);
        t->next = t->at;
    }
    return t->has_enough ? 0 : given.len;
}

static int check_job(void *job, curl_off_t total, curl_off_t done, curl_off_t to_send,
                     curl_off_t sent)
{
    (void)total, (void)done, (void)to_send, (void)sent;
    return fl_job_cancelled(job);
}

/* The libcurl of a wheel or a bundle was built for no distribution, so it does not know. */
static const char *find_system_ca_file(void)
{
    static const char *const files[] = {
        "/etc/ssl/certs/ca-certificates.crt",                /* Debian, Ubuntu, Arch */
        "/etc/pki/tls/certs/ca-bundle.crt",                  /* Red Hat and its kin */
        "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", /* Fedora */
        "/etc/ssl/ca-bundle.pem",                            /* SUSE */
        "/etc/ssl/cert.pem",
    };
    for (size_t i = 0; i < FL_COUNT(files); i++)
        if (access(files[i], R_OK) == 0)
            return files[i];
    return NULL;
}

/* The variables that Python's clients obey come first. */
static const char *find_ca_file(const fl_http_request *request)
{
    const char *const files[] = {request->ca_file, getenv("SSL_CERT_FILE"),
                                 getenv("REQUESTS_CA_BUNDLE"), getenv("CURL_CA_BUNDLE")};
    for (size_t i = 0; i < FL_COUNT(files); i++)
        if (files[i] && *files[i])
            return files[i];
    return find_system_ca_file();
}

static struct curl_slist *add_header(const fl_http *http, struct curl_slist *headers,
                                     const char *name, const char *value)
{
    if (!value)
        return headers;
    char *line = fl_format("%s: %.*s", name, (int)strcspn(value, "\r\n"), value);
    if (!(headers = LOADED(http, curl_slist_append)(headers, line)))
        fl_out_of_memory();
    free(line);
    return headers;
}

/* Returns the headers that go with the credentials. */
static struct curl_slist *authorize(const transfer *t, const char *url)
{
    const fl_http_request *request = t->request;
    CURL *curl = t->http->curl;
    CURLcode (*set)(CURL *, CURLoption, ...) = LOADED(t->http, curl_easy_setopt);
    if (request->token && fl_str_eq(fl_url_origin(url), fl_url_origin(request->server))) {
        set(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        set(curl, CURLOPT_XOAUTH2_BEARER, request->token);
    }
    if (!request->aws)
        return NULL;
    char *provider = fl_format("aws:amz:%s:s3", request->aws->region);
    set(curl, CURLOPT_AWS_SIGV4, provider);
    set(curl, CURLOPT_USERNAME, request->aws->key_id);
    set(curl, CURLOPT_PASSWORD, request->aws->secret);
    free(provider);
    /* S3 demands the first, which libcurl before 8.0 does not send. */
    return add_header(t->http,
                      add_header(t->http, NULL, "x-amz-content-sha256", "UNSIGNED-PAYLOAD"),
                      "x-amz-security-token", request->aws->session_token);
}

/* `..` may be part of a key, so the path is sent as it is. Newer releases of libcurl refuse to sign
 * under the option for that, but take a URL that is parsed so. Returns that one, or NULL. */
static CURLU *set_url(const transfer *t, const char *url)
{
    CURL *curl = t->http->curl;
    CURLcode (*set)(CURL *, CURLoption, ...) = LOADED(t->http, curl_easy_setopt);
    CURLU *parsed = t->request->aws ? LOADED(t->http, curl_url)() : NULL;
    if (parsed &&
        LOADED(t->http, curl_url_set)(parsed, CURLUPART_URL, url, CURLU_PATH_AS_IS) == CURLUE_OK) {
        set(curl, CURLOPT_CURLU, parsed);
    } else {
        set(curl, CURLOPT_URL, url);
        set(curl, CURLOPT_PATH_AS_IS, 1L);
    }
    return parsed;
}

static CURLcode exchange(transfer *t, const char *url)
{
    const fl_http_request *request = t->request;
    CURL *curl = t->http->curl;
    CURLcode (*set)(CURL *, CURLoption, ...) = LOADED(t->http, curl_easy_setopt);
    char *range = request->end ? fl_format("%" PRIu64 "-%" PRIu64, t->next, request->end - 1)
                  : t->next    ? fl_format("%" PRIu64 "-", t->next)
                               : NULL;
    t->response->headers.len = t->response->body.len = 0;
    t->has_body = false;

    LOADED(t->http, curl_easy_reset)(curl);
    CURLU *parsed = set_url(t, url);
    set(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    set(curl, CURLOPT_NOSIGNAL, 1L);
    set(curl, CURLOPT_BUFFERSIZE, BUFFER_SIZE);
    const char *ca_file = find_ca_file(request);
    if (ca_file) {
        set(curl, CURLOPT_CAINFO, ca_file);
        set(curl, CURLOPT_PROXY_CAINFO, ca_file);
    }
    set(curl, CURLOPT_NOBODY, (long)(request->head_until != NULL));
    set(curl, CURLOPT_RANGE, range);
    set(curl, CURLOPT_ACCEPT_ENCODING, "identity");
    /* Offsets count the bytes as they are stored, and a reader unpacks them. */
    set(curl, CURLOPT_HTTP_CONTENT_DECODING, (long)!request->sink);
    set(curl, CURLOPT_CONNECTTIMEOUT, request->silence);
    set(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(curl, CURLOPT_LOW_SPEED_TIME, request->silence);
    set(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    set(curl, CURLOPT_WRITEFUNCTION, take_body);
    set(curl, CURLOPT_WRITEDATA, t);
    set(curl, CURLOPT_HEADERFUNCTION, keep);
    set(curl, CURLOPT_HEADERDATA, &t->response->headers);
    set(curl, CURLOPT_XFERINFOFUNCTION, check_job);
    set(curl, CURLOPT_XFERINFODATA, t->job);
    set(curl, CURLOPT_NOPROGRESS, 0L);
    struct curl_slist *headers =
        add_header(t->http, authorize(t, url), "If-Match", request->if_match);
    set(curl, CURLOPT_HTTPHEADER, headers);
    assert(fl_may_wait());
    CURLcode code = LOADED(t->http, curl_easy_perform)(curl);
    code = t->has_enough ? CURLE_OK : code;
    t->response->status = code == CURLE_OK ? status_of(t->http) : 0;
    if (request->sink && !t->has_body && t->response->status / 100 == 2)
        start_body(t);
    LOADED(t->http, curl_slist_free_all)(headers);
    LOADED(t->http, curl_url_cleanup)(parsed);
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
        t->response->was_redirected = hops > 0;
        is_secure |= has_scheme(url, "https");
        code = has_scheme(url, is_secure ? "https" : "http") ? exchange(t, url)
                                                             : CURLE_UNSUPPORTED_PROTOCOL;
        if (code == CURLE_OK && !t->request->aws &&
            !(until && fl_response_header(t->response, until).len))
            LOADED(t->http, curl_easy_getinfo)(t->http->curl, CURLINFO_REDIRECT_URL, &next);
        if (next) {
            free(url);
            url = fl_strdup(next);
            if (t->request->redirected && (!is_secure || has_scheme(url, "https")))
                t->request->redirected(t->request->context, url);
            code = CURLE_TOO_MANY_REDIRECTS;
        }
    }
    free(t->response->url);
    t->response->url = url;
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
    fl_job_report(t->job, "downloading", -1, 0);
    return fl_job_check(t->job, err);
}

bool fl_http_send(fl_http *http, const fl_http_request *request, fl_job *job, fl_response *out,
                  fl_error *err)
{
    transfer t = {
        .http = http, .request = request, .job = job, .response = out, .next = request->first};
    CURLcode code;
    for (int retries = 0;; retries++) {
        uint64_t before = t.next;
        code = follow(&t);
        if (!fl_job_check(job, err))
            return false;
        /* A long download may break many times, so long as it gets further each time. */
        if (t.next > before)
            retries = 0;
        if (!(request->is_patient || (request->waits_for_limits && out->status == 429)) ||
            retries == RETRIES || !(is_broken(code) || fl_status_may_pass(out->status)))
            break;
        if (!wait_to_retry(&t, code, retries, err))
            return false;
    }
    if (code == CURLE_OK)
        return true;
    out->status = 0;
    return fl_fail(err, FL_SYSTEM, "the download failed: %s%s",
                   code == CURLE_UNSUPPORTED_PROTOCOL
                       ? "its address is neither HTTP nor HTTPS, or it leads from HTTPS to HTTP"
                       : LOADED(http, curl_easy_strerror)(code),
                   code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE
                       ? "; SSL_CERT_FILE names the certificates to trust"
                   : is_broken(code) || code == CURLE_COULDNT_RESOLVE_HOST
                       ? "; check the address and the network, and try again"
                       : "");
}

fl_str fl_response_header(const fl_response *response, const char *name)
{
    fl_str rest = fl_buf_view(&response->headers), line, key;
    while (fl_str_next(&rest, '\n', &line))
        if (fl_str_next(&line, ':', &key) && fl_str_is_nocase(key, name))
            return fl_str_trim(line);
    return FL_STR("");
}

fl_str fl_response_next_page(const fl_response *response)
{
    fl_str rest = fl_response_header(response, "Link"), link, url;
    while (fl_str_next(&rest, '<', &link))
        if (fl_str_next(&link, '>', &url) &&
            fl_str_find(link, FL_STR("rel=\"next\""), 0) != FL_NONE)
            return url;
    return FL_STR("");
}

void fl_response_free(fl_response *response)
{
    free(response->url);
    fl_buf_free(&response->body);
    fl_buf_free(&response->headers);
}
