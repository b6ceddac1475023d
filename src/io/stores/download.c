#include "io/stores/download.h"

/* Its checks of arguments are macros with the functions' names. */
#define CURL_DISABLE_TYPECHECK
#include <curl/curl.h>
#include <dlfcn.h>

#include "base/alloc.h"

#define MOST_BYTES ((size_t)1 << 30)
#define LIBRARY "libcurl.so.4"

/* libcurl brings some thirty libraries with it, which would triple the time that every command
 * takes to start. So it is loaded when there is something to download. */
#define LOADED(library, name) ((__typeof__(&(name)))dlsym(library, #name))

static size_t keep(char *bytes, size_t size, size_t count, void *buf)
{
    fl_buf_add(buf, bytes, size * count);
    return ((fl_buf *)buf)->len > MOST_BYTES ? 0 : size * count;
}

static int report(void *job, curl_off_t total, curl_off_t done, curl_off_t to_send, curl_off_t sent)
{
    (void)to_send, (void)sent;
    fl_job_report(job, "downloading", total > 0 ? (double)done / (double)total : -1, 0);
    return fl_job_cancelled(job);
}

bool fl_download(const char *url, bool headers_only, const char *token, fl_job *job,
                 fl_response *out, fl_error *err)
{
    void *library = dlopen(LIBRARY, RTLD_NOW);
    if (!library)
        return fl_fail(err, FL_SYSTEM, "downloads need libcurl: %s", dlerror());
    CURLcode (*set)(CURL *, CURLoption, ...) = LOADED(library, curl_easy_setopt);
    CURL *curl = LOADED(library, curl_easy_init)();
    if (!curl)
        fl_out_of_memory();
    set(curl, CURLOPT_URL, url);
    set(curl, CURLOPT_USERAGENT, PACKAGE_NAME "/" PACKAGE_VERSION);
    set(curl, CURLOPT_NOSIGNAL, 1L);
    set(curl, CURLOPT_NOBODY, (long)headers_only);
    set(curl, CURLOPT_FOLLOWLOCATION, 1L);
    set(curl, CURLOPT_MAXREDIRS, 10L);
    set(curl, CURLOPT_CONNECTTIMEOUT, 20L);
    set(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    set(curl, CURLOPT_LOW_SPEED_TIME, 300L);
    set(curl, CURLOPT_WRITEFUNCTION, keep);
    set(curl, CURLOPT_WRITEDATA, &out->body);
    set(curl, CURLOPT_HEADERFUNCTION, keep);
    set(curl, CURLOPT_HEADERDATA, &out->headers);
    set(curl, CURLOPT_XFERINFOFUNCTION, report);
    set(curl, CURLOPT_XFERINFODATA, job);
    set(curl, CURLOPT_NOPROGRESS, 0L);
    if (token) {
        set(curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        set(curl, CURLOPT_XOAUTH2_BEARER, token);
    }
    CURLcode code = LOADED(library, curl_easy_perform)(curl);
    LOADED(library, curl_easy_getinfo)(curl, CURLINFO_RESPONSE_CODE, &out->status);
    LOADED(library, curl_easy_cleanup)(curl);
    return fl_job_check(job, err) &&
           (code == CURLE_OK || fl_fail(err, FL_SYSTEM, "the download failed: %s",
                                        LOADED(library, curl_easy_strerror)(code)));
}

fl_str fl_response_header(const fl_response *response, const char *name, bool last)
{
    fl_str rest = fl_buf_view(&response->headers), line, key, value = FL_STR("");
    while ((last || value.len == 0) && fl_str_next(&rest, '\n', &line))
        if (fl_str_next(&line, ':', &key) && fl_str_is_nocase(key, name))
            value = fl_str_trim(line);
    return value;
}

void fl_response_free(fl_response *response)
{
    fl_buf_free(&response->body);
    fl_buf_free(&response->headers);
}
