/* A file on a web server, or a folder whose server gives a page of links to its files. */
#include <stdlib.h>

#include "base/number.h"
#include "base/parallel.h"
#include "base/tables/intern.h"
#include "io/remote/fetchers.h"
#include "io/remote/ranges.h"
#include "io/remote/remote.h"
#include "io/remote/transfer.h"

#define MOST_FOLDERS 1000

typedef struct {
    const char *url; /* of the root, with its secrets; a folder's ends with a slash */
    fl_job *job;     /* while it is listed, as are the rest */
    bool is_patient;
    long status;
} site;

static bool check_status(const fl_response *response, fl_error *err)
{
    long status = response->status;
    return status / 100 == 2 ||
           fl_fail(err, fl_status_may_pass(status) ? FL_SYSTEM : FL_BAD_INPUT,
                   "the server answered HTTP %ld; %s", status,
                   fl_status_may_pass(status) ? "try again later"
                   : status == 401 || status == 403
                       ? "it is not public, or its password or signature is wrong or has expired"
                       : "check the address");
}

static const char *url_of(const site *own, const char *name, fl_arena *arena)
{
    return fl_arena_format(arena, "%s%s", own->url, fl_url_escape(name, "/", arena));
}

static bool get(const fl_remote_file *file, fl_http_request request, fl_job *job, fl_response *out,
                fl_error *err)
{
    fl_arena arena = {0};
    request.url = request.url ? request.url : url_of(file->tree->own, file->name, &arena);
    bool ok = fl_fetch(&request, job, out, err) && check_status(out, err);
    fl_arena_free(&arena);
    return ok;
}

static bool is_page(const fl_response *head)
{
    return fl_str_starts(fl_response_header(head, "Content-Type"), FL_STR("text/html"));
}

/* Servers write a name's other characters with percent signs. */
static fl_str without_entities(fl_str text, fl_arena *arena)
{
    fl_buf out = {0};
    for (size_t i = 0; i < text.len; i++) {
        fl_str rest = fl_str_from(text, i);
        char plain = text.ptr[i], *end = NULL;
        if (fl_str_starts(rest, FL_STR("&amp;")))
            i += strlen("amp;");
        if (fl_str_starts(rest, FL_STR("&#"))) {
            bool is_hex = rest.ptr[2] == 'x';
            unsigned long code = strtoul(rest.ptr + 2 + is_hex, &end, is_hex ? 16 : 10);
            if (*end == ';' && code > 0 && code < 128) {
                plain = (char)code;
                i = (size_t)(end - text.ptr);
            }
        }
        fl_buf_char(&out, plain);
    }
    return fl_arena_take(arena, &out);
}

/* The name that a link leads to, one step down from the page at the path `here`; else NULL. */
static const char *name_below(fl_str link, const char *here, fl_arena *arena)
{
    /* A colon ends a scheme, unless a slash comes before it. */
    if (link.len == 0 || strpbrk(link.ptr, "?#") || link.ptr[strcspn(link.ptr, ":/")] == ':')
        return NULL;
    fl_str name = fl_cstr(fl_url_unescape(link, arena)),
           start = link.ptr[0] == '/' ? fl_cstr(here) : FL_STR("./");
    name = fl_str_from(name, fl_str_starts(name, start) ? start.len : 0);
    fl_str first = {name.ptr, strcspn(name.ptr, "/")};
    return first.len > 0 && first.len + 1 >= name.len && !fl_str_is(first, ".") &&
                   !fl_str_is(first, "..")
               ? name.ptr
               : NULL;
}

/* Adds the links that lead one step down. Those to folders end with a slash. */
static void add_links(fl_response *page, const char *folder, fl_intern *names, fl_arena *arena)
{
    const char *here = fl_url_unescape(fl_cstr(page->url + fl_url_origin(page->url).len), arena);
    for (const char *at = fl_buf_cstr(&page->body), *end; (at = strcasestr(at, "href="));) {
        at += strlen("href=");
        if ((*at != '"' && *at != '\'') || !(end = strchr(at + 1, *at)))
            continue;
        const char *name = name_below(
            without_entities((fl_str){at + 1, (size_t)(end - at) - 1}, arena), here, arena);
        if (name)
            fl_intern_add(names, fl_cstr(fl_arena_format(arena, "%s%s", folder, name)));
        at = end;
    }
}

static bool list_pages(fl_tree *tree, fl_error *err)
{
    site *own = tree->own;
    fl_intern names = {0};
    fl_arena arena = {0};
    fl_response page = {0};
    bool ok = true;
    fl_intern_add(&names, FL_STR(""));
    for (size_t i = 0, folders = 0; ok && i < names.keys.count; i++) {
        fl_str name = names.keys.items[i];
        if (i > 0 && !fl_str_ends(name, FL_STR("/"))) {
            ok = fl_tree_add(tree, name, 0, FL_STR(""), err);
            continue;
        }
        fl_http_request request = {url_of(own, name.ptr, &arena), .silence = tree->silence,
                                   .is_patient = own->is_patient, .waits_for_limits = true};
        ok = (++folders <= MOST_FOLDERS ||
              fl_fail(err, FL_BAD_INPUT,
                      "it has more folders than the limit of %s; name one of them",
                      fl_grouped(MOST_FOLDERS).text)) &&
             fl_fetch(&request, own->job, &page, err) &&
             (check_status(&page, err) ||
              (err->status == FL_BAD_INPUT &&
               fl_advise(err, "if its server lists no folders, name the files")));
        if (ok)
            add_links(&page, name.ptr, &names, &arena);
    }
    own->status = page.status;
    fl_response_free(&page);
    fl_arena_free(&arena);
    fl_intern_free(&names);
    return ok;
}

typedef struct {
    fl_arena arena;
    fl_remote_file file;
} prober;

static void *open_prober(void *tree)
{
    (void)tree;
    return FL_NEW(prober);
}

static bool probe_next(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    const fl_tree *tree = context;
    fl_job *job = ((const site *)tree->own)->job;
    if ((*past_end = index >= tree->files.count))
        return true;
    prober *own = local;
    fl_response head = {0};
    own->file = *tree->files.items[index];
    bool ok = fl_probe(&own->file, true, job, &own->arena, &head, err);
    fl_response_free(&head);
    return ok || fl_context(err, "%s", own->file.name);
}

/* Copies what a probe has found. */
static bool describe(fl_remote_file *file, const fl_remote_file *probed, fl_error *err)
{
    fl_arena *arena = &file->tree->arena;
    file->size = probed->size;
    file->lacks_ranges = probed->lacks_ranges;
    file->version = probed->version ? fl_arena_format(arena, "%s", probed->version) : NULL;
    file->location = probed->location ? fl_arena_format(arena, "%s", probed->location) : NULL;
    return file->size != FL_UNKNOWN_SIZE ||
           fl_ranges_find_size(file, ((site *)file->tree->own)->job, err);
}

static bool keep_probed(void *tree, void *local, size_t index, bool *enough, fl_error *err)
{
    (void)enough;
    return describe(((fl_tree *)tree)->files.items[index], &((prober *)local)->file, err);
}

static void close_prober(void *tree, void *local)
{
    (void)tree;
    fl_arena_free(&((prober *)local)->arena);
    free(local);
}

static bool list_folder(fl_tree *tree, fl_error *err)
{
    fl_parallel probes = {tree, open_prober, probe_next, keep_probed, .close = close_prober};
    return list_pages(tree, err) && fl_parallel_run(&probes, fl_remote_job(), err);
}

static bool list_file(fl_tree *tree, fl_error *err)
{
    site *own = tree->own;
    fl_remote_file probed = {"", .tree = tree};
    fl_response head = {0};
    bool ok = fl_probe(&probed, own->is_patient, own->job, &tree->arena, &head, err),
         is_html = ok && is_page(&head),
         is_folder = head.was_redirected && !strchr(own->url, '?') &&
                     fl_str_ends(fl_cstr(head.url), FL_STR("/")) &&
                     fl_str_eq(fl_path_name(head.url), fl_path_name(own->url));
    own->status = head.status;
    fl_response_free(&head);
    if (is_folder) {
        own->url = fl_arena_format(&tree->arena, "%s/", own->url);
        return list_folder(tree, err);
    }
    if (is_html)
        return fl_fail(err, FL_BAD_INPUT,
                       "this is a web page, not a file of data; give the address of the raw file, "
                       "as its download link has it");
    return ok && fl_tree_add(tree, FL_STR(""), 0, FL_STR(""), err) &&
           describe(tree->files.items[0], &probed, err);
}

static bool list(fl_tree *tree, const char *path, fl_job *job, fl_error *err)
{
    site *own = tree->own = FL_ARENA_NEW(&tree->arena, site);
    fl_str root = fl_cstr(path);
    while (fl_str_ends(root, FL_STR("/")))
        root.len--;
    tree->root = fl_arena_str(&tree->arena, root).ptr;
    if (!(own->url = fl_url_with_secrets(path, &tree->arena, err)))
        return false;
    fl_tree_set_key(tree, own->url, "");
    own->job = job;
    own->is_patient = !fl_tree_is_remembered(tree);
    bool is_folder = root.len < strlen(path) && !strchr(path, '?');
    if ((is_folder ? list_folder : list_file)(tree, err)) {
        fl_tree_remember(tree);
        return true;
    }
    if (!fl_tree_fall_back(tree, own->status, path, job, err))
        return false;
    if (!fl_tree_file(tree, "") && !fl_str_ends(fl_cstr(own->url), FL_STR("/")))
        own->url = fl_arena_format(&tree->arena, "%s/", own->url);
    return true;
}

const fl_protocol fl_web_protocol = {list, get, .is_fixed = false};
