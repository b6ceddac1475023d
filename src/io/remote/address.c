#include "io/remote/address.h"

#include <pthread.h>
#include <stdlib.h>
#include <strings.h>

#include "base/tables/intern.h"
#include "io/file.h"
#include "io/stores/hub_settings.h"

#define MASK "***"
/* A longer value in a query may be a key, whatever its name. */
#define LONGEST_OPEN_VALUE 15

/* What was typed, and at the same number what stands for it. */
static struct {
    pthread_mutex_t lock;
    fl_intern typed, masked;
} secrets = {.lock = PTHREAD_MUTEX_INITIALIZER};

bool fl_is_web_url(const char *path)
{
    return strncmp(path, "https://", 8) == 0 || strncmp(path, "http://", 7) == 0;
}

bool fl_starts_url(fl_str text)
{
    return fl_str_starts(text, FL_STR("https://")) || fl_str_starts(text, FL_STR("http://")) ||
           fl_str_starts(text, FL_STR("hf://")) || fl_str_starts(text, FL_STR("s3://"));
}

bool fl_is_url(const char *path)
{
    return fl_starts_url((fl_str){path, strnlen(path, strlen("https://"))});
}

bool fl_is_plain_word(fl_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (!fl_is_letter(text.ptr[i]) && !fl_is_digit(text.ptr[i]) &&
            !(i > 0 && memchr("._-", text.ptr[i], 3)))
            return false;
    return text.len > 0 && text.len <= 96;
}

bool fl_is_dataset_name(const char *path)
{
    static const char extensions[] = "csv tsv tab jsonl ndjson json txt text conll conllu parquet "
                                     "parq pq arrow feather xlsx xls fieldlens";
    fl_str name = {path, strcspn(path, "@")}, owner;
    if (!fl_str_next(&name, '/', &owner) || !fl_is_plain_word(owner) || !fl_is_plain_word(name))
        return false;
    char *folder = fl_str_dup(owner), *file = fl_str_dup(name);
    bool is_name = fl_path_packing(file).len == 0 &&
                   fl_str_word_index(extensions, fl_path_format(file)) == FL_NONE &&
                   !fl_path_exists(folder);
    free(folder);
    free(file);
    return is_name;
}

fl_str fl_url_origin(const char *url)
{
    const char *host = strstr(url, "://");
    host = host ? host + 3 : url;
    return (fl_str){url, (size_t)(host - url) + strcspn(host, "/?#")};
}

const char *fl_url_escape(const char *text, const char *kept, fl_arena *arena)
{
    fl_buf out = {0};
    for (; *text; text++) {
        bool is_plain = fl_is_letter(*text) || fl_is_digit(*text) || strchr("-._~", *text) ||
                        strchr(kept, *text);
        fl_buf_printf(&out, is_plain ? "%c" : "%%%02X", (unsigned char)*text);
    }
    return fl_arena_take(arena, &out).ptr;
}

const char *fl_url_unescape(fl_str text, fl_arena *arena)
{
    fl_buf out = {0};
    for (size_t i = 0; i < text.len; i++) {
        bool is_escape = text.ptr[i] == '%' && i + 2 < text.len &&
                         fl_hex_digit(text.ptr[i + 1]) >= 0 && fl_hex_digit(text.ptr[i + 2]) >= 0;
        fl_buf_char(&out, (char)(is_escape ? fl_hex_digit(text.ptr[i + 1]) * 16 +
                                                 fl_hex_digit(text.ptr[i + 2])
                                           : text.ptr[i]));
        i += is_escape ? 2 : 0;
    }
    return fl_arena_take(arena, &out).ptr;
}

static bool may_hold_key(fl_str query)
{
    static const char *const signs[] = {"sig", "key",  "token", "secret", "pass",
                                        "pwd", "auth", "code",  "cred",   "session"};
    bool found = false;
    for (fl_str pair, name; !found && fl_str_next(&query, '&', &pair);) {
        fl_str_next(&pair, '=', &name);
        char *word = fl_str_dup(name);
        found = FL_MAX(pair.len, name.len) > LONGEST_OPEN_VALUE;
        for (size_t i = 0; i < FL_COUNT(signs); i++)
            found |= strcasestr(word, signs[i]) != NULL;
        free(word);
    }
    return found;
}

/* As fl_url_origin, but past a password with a bare `/`, `?` or `#`, which would read as a port. */
static fl_str typed_origin(const char *url)
{
    fl_str origin = fl_url_origin(url);
    const char *host = strstr(url, "://") + 3, *end = url + origin.len,
               *colon = memchr(host, ':', (size_t)(end - host)), *at = strchr(end, '@');
    bool is_cut = colon && at && host[0] != '[' && !memchr(url, '@', origin.len) &&
                  colon + 1 + strspn(colon + 1, "0123456789") != end;
    return is_cut ? (fl_str){url, (size_t)(at - url) + strcspn(at, "/?#")} : origin;
}

/* In any scheme. Other tools take s3://KEY:SECRET@BUCKET, and our refusal shows the address. */
static bool has_password(const char *url)
{
    fl_str origin = typed_origin(url);
    const char *host = strstr(url, "://") + 3, *at = memrchr(url, '@', origin.len);
    return at && at > host && memchr(host, ':', (size_t)(at - host));
}

/* Two URLs that differ in their secrets alone get masks of different lengths. */
static char *mask_secrets(const char *url)
{
    fl_str origin = typed_origin(url), path = {url + origin.len, strcspn(url + origin.len, "?#")},
           query = {path.ptr + path.len, strcspn(path.ptr + path.len, "#")};
    const char *host = strstr(url, "://") + 3, *at = memrchr(url, '@', origin.len);
    bool hides_query = query.len > 0 && may_hold_key(fl_str_from(query, 1));
    bool is_masked = (!at || strspn(host, "*") == (size_t)(at - host)) &&
                     (!hides_query || strspn(query.ptr + 1, "*") == query.len - 1);
    if (is_masked)
        return fl_str_dup((fl_str){url, origin.len + path.len + query.len});
    fl_buf masked = {0};
    pthread_mutex_lock(&secrets.lock);
    size_t number = fl_intern_add(&secrets.typed, fl_cstr(url));
    for (size_t stars = strlen(MASK); number == secrets.masked.keys.count; stars++) {
        masked.len = 0;
        fl_buf_add(&masked, url, (size_t)(host - url));
        fl_buf_repeat(&masked, '*', at ? stars : 0);
        fl_buf_add(&masked, at ? at : host, (size_t)(query.ptr - (at ? at : host)));
        fl_buf_add(&masked, query.ptr, hides_query ? 1 : query.len);
        fl_buf_repeat(&masked, '*', hides_query ? stars : 0);
        fl_intern_add(&secrets.masked, fl_buf_view(&masked));
    }
    char *address = fl_str_dup(secrets.masked.keys.items[number]);
    pthread_mutex_unlock(&secrets.lock);
    fl_buf_free(&masked);
    return address;
}

/* ENDPOINT/datasets/OWNER/NAME[/tree|blob|resolve/REVISION[/PATH]] as hf://; else NULL. */
static char *from_hub_page(const char *url)
{
    fl_arena arena = {0};
    fl_str start = fl_cstr(fl_arena_format(&arena, "%s/datasets/", fl_hub_endpoint(&arena))),
           rest = {url, strcspn(url, "?#")}, owner, name, view = FL_STR("tree"),
           revision = FL_STR("main");
    bool is_page = fl_str_starts(rest, start);
    rest = fl_str_from(rest, is_page ? start.len : 0);
    is_page =
        is_page && fl_str_next(&rest, '/', &owner) && fl_str_next(&rest, '/', &name) &&
        (rest.len == 0 || (fl_str_next(&rest, '/', &view) && fl_str_next(&rest, '/', &revision))) &&
        fl_str_word_index("tree blob resolve", view) != FL_NONE;
    bool is_main = fl_str_is(revision, "main");
    char *address =
        is_page ? fl_format(FL_HUB_PREFIX "%.*s/%.*s%s%.*s%s%s", FL_STR_ARG(owner),
                            FL_STR_ARG(name), is_main ? "" : "@", is_main ? 0 : (int)revision.len,
                            revision.ptr, rest.len ? "/" : "", fl_url_unescape(rest, &arena))
                : NULL;
    fl_arena_free(&arena);
    return address;
}

char *fl_source_address(const char *typed)
{
    char *address = fl_strdup(typed), *made = NULL;
    size_t scheme = strcspn(address, ":/");
    bool has_scheme = strncmp(address + scheme, "://", 3) == 0;
    if (has_scheme && fl_str_word_index("http https hf s3", (fl_str){address, scheme}) != FL_NONE)
        for (size_t i = 0; i < scheme; i++)
            address[i] = (char)(address[i] | 0x20); /* which leaves a digit as it is */
    if (fl_is_web_url(address) ? !(made = from_hub_page(address))
                               : has_scheme && has_password(address))
        made = mask_secrets(address);
    else if (fl_is_dataset_name(address))
        made = fl_format(FL_HUB_PREFIX "%s", address);
    if (made)
        free(address);
    return made ? made : address;
}

bool fl_url_hides_secret(const char *address)
{
    return strstr(address, MASK) != NULL;
}

/* An address that was made from a typed one shares its password: the archive of a member, or the
 * other file of NAME.bin and NAME.idx. Both start as the typed one does, up to their extension.
 * NULL if none such was typed. The lock is held. */
static const char *with_shared_password(const char *address, fl_arena *arena)
{
    const char *path = address + fl_url_origin(address).len, *dot = strrchr(path, '.');
    if (!dot || strchr(path, '?') || fl_url_hides_secret(path))
        return NULL;
    for (size_t i = 0; i < secrets.masked.keys.count; i++)
        if (fl_str_starts(secrets.masked.keys.items[i], (fl_str){address, (size_t)(dot - address)}))
            return fl_arena_format(arena, "%.*s%s",
                                   FL_STR_ARG(typed_origin(secrets.typed.keys.items[i].ptr)), path);
    return NULL;
}

const char *fl_url_with_secrets(const char *address, fl_arena *arena, fl_error *err)
{
    pthread_mutex_lock(&secrets.lock);
    size_t number = fl_intern_find(&secrets.masked, fl_cstr(address));
    const char *url = number != FL_NONE              ? secrets.typed.keys.items[number].ptr
                      : fl_url_hides_secret(address) ? with_shared_password(address, arena)
                                                     : address;
    pthread_mutex_unlock(&secrets.lock);
    if (url)
        return fl_url_escape(url, "%:/?#[]@!$&'()*+,;=", arena);
    fl_error_set(err, FL_BAD_INPUT,
                 "a recipe holds no password or signature, so it cannot open this; name the whole "
                 "address again, after the recipe");
    return NULL;
}

bool fl_hub_address_read(const char *address, fl_arena *arena, fl_hub_address *out, fl_error *err)
{
    bool is_dataset = fl_str_starts(fl_cstr(address), FL_STR(FL_HUB_PREFIX));
    const char *start = address + (is_dataset ? strlen(FL_HUB_PREFIX) : 0);
    fl_str owner = {start, strcspn(start, "/@")};
    /* The oldest datasets have no owner. */
    const char *after = start + owner.len + (start[owner.len] == '/');
    fl_str name = {after, start[owner.len] == '/' ? strcspn(after, "/@") : 0};
    if (!is_dataset || !fl_is_plain_word(owner) || (name.len > 0 && !fl_is_plain_word(name)))
        return fl_fail(err, FL_BAD_INPUT,
                       "a dataset on the hub is " FL_HUB_PREFIX "OWNER/NAME[@REVISION][/PATH]");
    const char *rest = name.ptr + name.len;
    *out = (fl_hub_address){
        .name = fl_arena_str(arena, (fl_str){start, name.len ? (size_t)(rest - start) : owner.len})
                    .ptr};
    if (*rest == '@') {
        fl_str all = fl_cstr(++rest);
        size_t whole = fl_str_starts(all, FL_STR("refs/convert/")) ? strlen("refs/convert/")
                       : fl_str_starts(all, FL_STR("refs/pr/"))    ? strlen("refs/pr/")
                                                                   : 0;
        all.len = whole + strcspn(rest + whole, "/");
        out->revision = fl_url_unescape(all, arena);
        rest += all.len;
        for (fl_str parts = fl_cstr(out->revision), part; fl_str_next(&parts, '/', &part);)
            if (!fl_is_plain_word(part))
                return fl_fail(err, FL_BAD_INPUT, "`%s` is no branch, tag or commit",
                               out->revision);
    }
    out->start_size = (size_t)(rest - address);
    fl_str path = fl_cstr(rest + (*rest == '/'));
    while (fl_str_ends(path, FL_STR("/")))
        path.len--;
    out->path = fl_arena_str(arena, path).ptr;
    return true;
}
