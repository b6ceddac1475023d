/* A remote source as it was listed: its files, and how to ask for them. It is never freed. */
#ifndef FL_IO_REMOTE_TREE_H
#define FL_IO_REMOTE_TREE_H

#include "io/document.h"
#include "io/sha256.h"
#include "io/stores/http.h"
#include "io/stores/hub_cache.h"

typedef struct fl_tree fl_tree;
typedef struct fl_ranges fl_ranges;

typedef struct fl_remote_file {
    const char *name; /* below the tree's root; "" if that is this file */
    uint64_t size;
    const char *version;  /* the hub's tag, an ETag or a time; NULL if the server gives none */
    const char *text;     /* all its bytes, if it is made here */
    const char *warning;  /* for whoever opens it, or NULL */
    const char *location; /* where a redirect led when it was listed, or NULL */
    bool lacks_ranges;    /* its server does, as was seen then */
    fl_tree *tree;
    /* These two are under the lock of extents.h. */
    fl_ranges *ranges;           /* NULL until it is needed */
    struct fl_remote_file *next; /* the file that is read after it, or NULL */
} fl_remote_file;

typedef struct {
    /* Fills the tree's `root` and `files`, for a path that no open tree has. */
    bool (*list)(fl_tree *tree, const char *path, fl_job *job, fl_error *err);
    /* Asks for a file. The request has its range and its sink, and a `url` only if an earlier
     * answer came from there. Fails, with what to do, for any answer but a success. */
    bool (*get)(const fl_remote_file *file, fl_http_request request, fl_job *job, fl_response *out,
                fl_error *err);
    bool is_fixed; /* a file's URL never gives other bytes, and its version is no ETag */
} fl_protocol;

struct fl_tree {
    const fl_protocol *protocol;
    const char *root;               /* the address of the file or folder, without a final slash */
    const char *key;                /* of its listing in the cache; NULL keeps none */
    FL_VEC(fl_remote_file *) files; /* by name, once it is listed */
    long silence;                   /* as in a request */
    void *own;                      /* the protocol's */
    fl_arena arena;

    /* For the hub alone. */
    const char *commit;
    const char *inside;     /* where the root is in the repository; "" or with a final slash */
    fl_hub_cache hub_cache; /* without an arena */
    bool is_small;          /* enough for its whole files to go into that cache */
};

extern const fl_protocol fl_hub_protocol, fl_s3_protocol, fl_web_protocol;

/* Copies the texts. Fails past the limit on files. */
FL_MUST_USE bool fl_tree_add(fl_tree *tree, fl_str name, uint64_t size, fl_str version,
                             fl_error *err);
void fl_tree_sort(fl_tree *tree);
/* The place of the first file whose name is not before this one. */
size_t fl_tree_place(const fl_tree *tree, const char *name);
fl_remote_file *fl_tree_file(const fl_tree *tree, const char *name);

/* Sets `key` from all that the listing depends on. */
void fl_tree_set_key(fl_tree *tree, const char *place, const char *version);
bool fl_tree_is_remembered(const fl_tree *tree);
void fl_tree_remember(const fl_tree *tree);
/* Replaces `files` with those that were remembered, if any were. */
bool fl_tree_recall(fl_tree *tree);
/* The same after `err`, with a warning, if the last answer shows that the server is down. */
bool fl_tree_fall_back(fl_tree *tree, long status, const char *path, fl_job *job,
                       const fl_error *err);

/* The start of a path that goes on into a zip archive, through ".zip"; else empty. */
static inline fl_str fl_archive_in(const char *path)
{
    const char *zip = strcasestr(path, ".zip/");
    return (fl_str){path, zip ? (size_t)(zip - path) + strlen(".zip") : 0};
}

/* Whether the server could not be reached, or has a fault of its own. */
static inline bool fl_status_is_down(long status)
{
    return status == 0 || status >= 500;
}

#endif
