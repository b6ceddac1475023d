#include "io/remote/transfer.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "io/remote/fetchers.h"

/* A link to storage may expire between the redirect and its use, but not time after time. */
#define MOST_EXPIRIES 3

typedef struct {
    fl_transfer *transfer;
    uint64_t next;
    fl_error *err;
    bool has_failed;
} attempt;

/* A weak ETag may stay while the bytes change, so it is no version. */
static fl_str version_of(const fl_response *head)
{
    fl_str tag = fl_response_header(head, "ETag"), time = fl_response_header(head, "Last-Modified");
    return tag.len == 0 || fl_str_starts(tag, FL_STR("W/")) ? time : tag;
}

static fl_str unquoted(fl_str tag)
{
    return tag.len > 1 && tag.ptr[0] == '"' ? fl_str_slice(tag, 1, tag.len - 1) : tag;
}

static bool fail_changed(fl_error *err)
{
    return fl_fail(err, FL_BAD_INPUT,
                   "the file was changed on the server while it was open; start again once nothing "
                   "writes to it");
}

/* Not every server heeds If-Match. */
static bool check_head(const attempt *a, const fl_response *head, uint64_t offset)
{
    const fl_remote_file *file = a->transfer->file;
    fl_str version = version_of(head);
    if ((head->size != FL_UNKNOWN_SIZE && file->size != FL_UNKNOWN_SIZE &&
         head->size != file->size) ||
        (!file->tree->protocol->is_fixed && file->version && version.len > 0 &&
         !fl_str_eq(unquoted(version), unquoted(fl_cstr(file->version)))))
        return fail_changed(a->err);
    /* Nothing would show that two answers are parts of one file. */
    if (file->size == FL_UNKNOWN_SIZE && !file->version && a->next > 0)
        return fl_fail(a->err, FL_SYSTEM, "the download broke, and cannot be resumed; try again");
    return offset <= a->next ||
           fl_fail(a->err, FL_SYSTEM, "the server sent another range than was asked for");
}

static bool take(void *context, const fl_response *head, uint64_t offset, fl_str bytes)
{
    attempt *a = context;
    fl_transfer *t = a->transfer;
    if (bytes.len == 0) {
        a->has_failed = !check_head(a, head, offset);
        t->lacks_ranges = head->status != 206 && t->end && t->end - t->first < t->file->size;
        return !a->has_failed && !t->lacks_ranges;
    }
    bool has_more = t->end && bytes.len > t->end - a->next;
    bytes.len = has_more ? t->end - a->next : bytes.len;
    fl_count_fetched(bytes.len);
    a->next += bytes.len;
    a->has_failed = !t->take(t->context, bytes, a->err);
    return !a->has_failed && !has_more;
}

static void tell_redirect(void *context, const char *url)
{
    const fl_transfer *t = ((const attempt *)context)->transfer;
    t->redirected(t->context, url);
}

static bool ask(attempt *a, fl_job *job, fl_response *out)
{
    fl_transfer *t = a->transfer;
    const fl_tree *tree = t->file->tree;
    const char *version = t->file->version;
    fl_http_request request = {
        t->location,
        .if_match = !tree->protocol->is_fixed && version && version[0] == '"' ? version : NULL,
        .silence = tree->silence,
        .is_patient = true,
        .first = a->next,
        .end = t->end,
        .sink = take,
        .redirected = t->redirected ? tell_redirect : NULL,
        .context = a};
    bool had_link = t->location,
         ok = tree->protocol->get(t->file, request, job, out, a->err) && !a->has_failed;
    free(t->location);
    t->location = ok && (out->was_redirected || had_link) ? fl_strdup(out->url) : NULL;
    return out->status == 412 || out->status == 416 ? fail_changed(a->err) : ok;
}

bool fl_transfer_run(fl_transfer *transfer, fl_job *job, fl_error *err)
{
    attempt a = {transfer, transfer->first, .err = err};
    fl_response response = {0};
    uint64_t end = transfer->end ? transfer->end : transfer->file->size;
    bool ok = true;
    /* A server may give less than a range, and is then asked for the rest. */
    for (int expiries = 0; ok && a.next < end && !transfer->lacks_ranges;) {
        uint64_t before = a.next;
        bool had_link = transfer->location;
        if (!ask(&a, job, &response))
            ok = !a.has_failed && (had_link || response.was_redirected) &&
                 response.status / 100 == 4 && response.status != 412 &&
                 !fl_status_may_pass(response.status) && ++expiries <= MOST_EXPIRIES;
        else if (end == FL_UNKNOWN_SIZE)
            break;
        else if (a.next == before && !transfer->lacks_ranges)
            ok = fl_fail(err, FL_SYSTEM,
                         "the server did not send the range that was asked for; try again");
        expiries = a.next > before ? 0 : expiries;
    }
    fl_response_free(&response);
    return ok || (a.next == end && !a.has_failed);
}

/* The one byte is taken, so that the connection stays open; a whole file is not. */
static bool take_one(void *context, const fl_response *head, uint64_t offset, fl_str bytes)
{
    (void)context, (void)offset;
    fl_count_fetched(bytes.len);
    return head->status == 206;
}

bool fl_probe(fl_remote_file *file, bool is_patient, fl_job *job, fl_arena *arena, fl_response *out,
              fl_error *err)
{
    fl_http_request request = {.silence = file->tree->silence,
                               .is_patient = is_patient,
                               .waits_for_limits = true,
                               .end = 1,
                               .sink = take_one};
    /* An empty file has no first byte. */
    if (!file->tree->protocol->get(file, request, job, out, err) && out->status != 416)
        return false;
    fl_str version = version_of(out);
    file->size = out->status == 416 ? 0 : out->size;
    file->lacks_ranges = out->status == 200;
    file->location = out->was_redirected ? fl_arena_format(arena, "%s", out->url) : NULL;
    file->version = file->size == 0 ? "empty"
                    : version.len   ? fl_arena_str(arena, version).ptr
                                    : NULL;
    return true;
}
