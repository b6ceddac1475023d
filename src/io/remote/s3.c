/* An object in a bucket, or all those under a prefix. */
#include <expat.h>

#include "base/number.h"
#include "io/remote/address.h"
#include "io/remote/fetchers.h"
#include "io/remote/s3_settings.h"
#include "io/remote/transfer.h"

typedef struct {
    fl_s3_settings settings;
    const char *bucket;
    const char *key; /* of the tree's root */
    bool has_region; /* for good, so threads may share this */
    bool is_patient;
    long status; /* of the last answer while it was listed */
} bucket;

/* One answer in XML: a page of a listing, or an error. */
typedef struct {
    fl_tree *tree; /* that gets the objects, or NULL */
    fl_buf text, key, tag, token, code;
    uint64_t size;
    bool is_truncated, is_listing, has_failed;
    fl_error *err;
} answer;

static void start_element(void *context, const char *name, const char **attributes)
{
    (void)attributes;
    answer *a = context;
    a->text.len = 0;
    a->is_listing |= strcmp(name, "ListBucketResult") == 0;
}

static void add_text(void *context, const char *text, int len)
{
    fl_buf_add(&((answer *)context)->text, text, (size_t)len);
}

static void add_object(answer *a)
{
    fl_str key = fl_buf_view(&a->key), root = fl_cstr(((bucket *)a->tree->own)->key);
    if (fl_str_starts(key, root) && key.len > root.len && !fl_str_ends(key, FL_STR("/")) &&
        !a->has_failed)
        a->has_failed = !fl_tree_add(a->tree, fl_str_from(key, root.len + (root.len > 0)), a->size,
                                     fl_buf_view(&a->tag), a->err);
    a->key.len = a->tag.len = 0;
}

static void end_element(void *context, const char *name)
{
    answer *a = context;
    fl_str text = fl_buf_view(&a->text);
    size_t index = fl_str_word_index("Key ETag NextContinuationToken Code", fl_cstr(name));
    if (index != FL_NONE)
        fl_buf_str((fl_buf *[]){&a->key, &a->tag, &a->token, &a->code}[index], text);
    else if (strcmp(name, "Size") == 0)
        a->is_listing &= fl_parse_uint(text, &a->size);
    else if (strcmp(name, "IsTruncated") == 0)
        a->is_truncated = fl_str_is(text, "true");
    else if (strcmp(name, "Contents") == 0 && a->tree)
        add_object(a);
}

static bool parse(const fl_response *response, answer *out)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    if (!parser)
        fl_out_of_memory();
    XML_SetUserData(parser, out);
    XML_SetElementHandler(parser, start_element, end_element);
    XML_SetCharacterDataHandler(parser, add_text);
    bool ok = XML_Parse(parser, fl_buf_view(&response->body).ptr, (int)response->body.len, true) ==
              XML_STATUS_OK;
    XML_ParserFree(parser);
    return ok;
}

static void free_answer(answer *a)
{
    fl_buf *const parts[] = {&a->text, &a->key, &a->tag, &a->token, &a->code};
    for (size_t i = 0; i < FL_COUNT(parts); i++)
        fl_buf_free(parts[i]);
}

/* Only the code is shown, since the rest of an answer may repeat a key. */
static bool check_status(const bucket *b, const fl_response *response, fl_error *err)
{
    long status = response->status;
    if (status / 100 == 2)
        return true;
    answer a = {0};
    parse(response, &a);
    fl_str code = fl_is_plain_word(fl_buf_view(&a.code)) ? fl_buf_view(&a.code) : FL_STR("no code");
    const char *advice =
        fl_str_is(code, "NoSuchBucket") ? "there is no such bucket; check its name"
        : status == 404                 ? "there is no such file or folder; check the path"
        : fl_status_may_pass(status)    ? "the server failed; try again later"
        : fl_str_is(code, "RequestTimeTooSkewed") ? "this machine's clock is wrong; set it"
        : fl_str_word_index("InvalidAccessKeyId SignatureDoesNotMatch ExpiredToken InvalidToken",
                            code) != FL_NONE
            ? "the keys are not accepted; renew AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or "
              "the profile's"
        : status != 403 && status != 401
            ? "the server refuses the request; check AWS_REGION and AWS_ENDPOINT_URL"
        : b->settings.keys.key_id ? "these keys may not read it, or it does not exist; check the "
                                    "path and the keys' rights"
                                  : "it is not public, or does not exist; check the path, or set "
                                    "AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_PROFILE";
    fl_error_set(err, fl_status_may_pass(status) ? FL_SYSTEM : FL_BAD_INPUT,
                 "S3 answered HTTP %ld (%.*s): %s", status, FL_STR_ARG(code), advice);
    free_answer(&a);
    return false;
}

/* A certificate covers a bucket's own host only if its name has no dot. */
static const char *url_of(const bucket *b, const char *rest, fl_arena *arena)
{
    const char *region = b->settings.keys.region;
    if (b->settings.endpoint)
        return fl_arena_format(arena, "%s/%s/%s", b->settings.endpoint, b->bucket, rest);
    return strchr(b->bucket, '.') ? fl_arena_format(arena, "https://s3.%s.amazonaws.com/%s/%s",
                                                    region, b->bucket, rest)
                                  : fl_arena_format(arena, "https://%s.s3.%s.amazonaws.com/%s",
                                                    b->bucket, region, rest);
}

/* libcurl 7 signs `rest` as it is spelt, so it must be in the canonical form. */
static bool ask(fl_tree *tree, const char *rest, fl_http_request request, fl_job *job,
                fl_response *out, fl_error *err)
{
    bucket *b = tree->own;
    fl_arena arena = {0};
    request.url = url_of(b, rest, &arena);
    request.aws = b->settings.keys.key_id ? &b->settings.keys : NULL;
    request.ca_file = b->settings.ca_file;
    bool ok = fl_fetch(&request, job, out, err);
    fl_arena_free(&arena);
    if (b->has_region)
        return ok && check_status(b, out, err);
    b->has_region = true;
    fl_str region = fl_response_header(out, "x-amz-bucket-region");
    if (!ok || (out->status != 301 && out->status != 400) || !fl_is_plain_word(region))
        return ok && check_status(b, out, err);
    b->settings.keys.region = fl_arena_str(&tree->arena, region).ptr;
    return ask(tree, rest, request, job, out, err);
}

static bool get(const fl_remote_file *file, fl_http_request request, fl_job *job, fl_response *out,
                fl_error *err)
{
    const bucket *b = file->tree->own;
    fl_arena arena = {0};
    const char *key =
        fl_arena_format(&arena, "%s%s%s", b->key, *b->key && *file->name ? "/" : "", file->name);
    bool ok = ask(file->tree, fl_url_escape(key, "/", &arena), request, job, out, err);
    fl_arena_free(&arena);
    return ok;
}

static bool list_prefix(fl_tree *tree, fl_job *job, fl_error *err)
{
    bucket *b = tree->own;
    fl_arena *arena = &tree->arena;
    const char *prefix =
                   *b->key ? fl_url_escape(fl_arena_format(arena, "%s/", b->key), "", arena) : "",
               *token = "";
    fl_response page = {0};
    bool ok;
    do {
        answer a = {tree, .err = err};
        const char *before = token,
                   *query = fl_arena_format(arena, "?%s%s%slist-type=2%s%s",
                                            *token ? "continuation-token=" : "", token,
                                            *token ? "&" : "", *prefix ? "&prefix=" : "", prefix);
        ok = ask(tree, query,
                 (fl_http_request){.silence = tree->silence,
                                   .is_patient = b->is_patient || *token,
                                   .waits_for_limits = true},
                 job, &page, err);
        bool is_read = ok && parse(&page, &a) && a.is_listing;
        token = a.is_truncated ? fl_url_escape(fl_buf_cstr(&a.token), "", arena) : "";
        ok = ok && !a.has_failed &&
             ((is_read && (!a.is_truncated || (*token && strcmp(token, before) != 0))) ||
              fl_fail(err, FL_SYSTEM,
                      "the answer is no list of objects; check AWS_ENDPOINT_URL and any proxy"));
        free_answer(&a);
    } while (ok && *token);
    b->status = page.status;
    fl_response_free(&page);
    return ok && (tree->files.count > 0 ||
                  fl_fail(err, FL_BAD_INPUT, "there is no such file or folder; check the path"));
}

static bool list_object(fl_tree *tree, fl_job *job, fl_error *err)
{
    bucket *b = tree->own;
    fl_remote_file file = {"", .tree = tree};
    fl_response head = {0};
    bool ok = fl_probe(&file, b->is_patient, job, &tree->arena, &head, err) &&
              (file.size != FL_UNKNOWN_SIZE ||
               fl_fail(err, FL_SYSTEM, "the server does not tell its size")) &&
              fl_tree_add(tree, FL_STR(""), file.size, fl_cstr(file.version), err);
    b->status = head.status;
    fl_response_free(&head);
    return ok;
}

/* A key does not say whether it is an object's or a prefix, so the likelier is tried first. */
static bool list_either(fl_tree *tree, bool may_be_object, fl_job *job, fl_error *err)
{
    const bucket *b = tree->own;
    bool is_object = may_be_object && strchr(fl_path_name(b->key).ptr, '.');
    if ((is_object ? list_object : list_prefix)(tree, job, err))
        return true;
    fl_error second;
    if (!may_be_object || err->status != FL_BAD_INPUT)
        return false;
    tree->files.count = 0;
    if ((is_object ? list_prefix : list_object)(tree, job, &second))
        return true;
    if (second.status != FL_BAD_INPUT)
        *err = second;
    return false;
}

static bool list(fl_tree *tree, const char *path, fl_job *job, fl_error *err)
{
    fl_arena *arena = &tree->arena;
    bucket *b = tree->own = FL_ARENA_NEW(arena, bucket);
    fl_str root = fl_cstr(path), name;
    while (fl_str_ends(root, FL_STR("/")) && root.len > strlen("s3://"))
        root.len--;
    tree->root = fl_arena_str(arena, root).ptr;
    fl_str key = fl_str_from(root, strlen("s3://"));
    if (!fl_str_next(&key, '/', &name) || !fl_is_plain_word(name))
        return fl_fail(err, FL_BAD_INPUT, "a source on S3 is s3://BUCKET/KEY");
    b->bucket = fl_arena_str(arena, name).ptr;
    b->key = key.ptr ? fl_arena_str(arena, key).ptr : "";
    if (!fl_s3_settings_read(&b->settings, arena, job, err))
        return false;
    fl_tree_set_key(tree, tree->root, fl_cstr(b->settings.endpoint).ptr);
    b->is_patient = !fl_tree_is_remembered(tree);
    if (!list_either(tree, *b->key && root.len == strlen(path), job, err))
        return fl_tree_fall_back(tree, b->status, path, job, err);
    fl_tree_remember(tree);
    return true;
}

const fl_protocol fl_s3_protocol = {list, get, .is_fixed = false};
