/* The files that a template or an evaluation task includes. A recipe holds their texts, as a JSON
 * object by name, and what it holds is not read from the disk again. */
#ifndef FL_TEMPLATE_INCLUDES_H
#define FL_TEMPLATE_INCLUDES_H

#include "base/error.h"
#include "base/tables/intern.h"

/* The most files, and the longest chain of them. */
enum { FL_MOST_INCLUDES = 1000, FL_MOST_INCLUDE_DEPTH = 32 };

typedef struct {
    const char *name;       /* from the folder of the first file */
    const char *text;       /* NULL if there is no such file */
    const char *path;       /* where it lies, if that is known */
    bool is_used, was_read; /* the second, from the disk */
} fl_included;

typedef struct fl_includes {
    const char *first;  /* the file that includes them; NULL if it is a text in place */
    const char *folder; /* that file's */
    FL_VEC(fl_included) files;
    fl_intern names;
    fl_arena arena;
} fl_includes;

/* Both texts may be NULL. Free `out` after a failure too. */
FL_MUST_USE bool fl_includes_open(const char *first, const char *held, fl_includes *out,
                                  fl_error *err);
void fl_includes_free(fl_includes *includes);

/* Each finds a file that is held, or reads it. A missing one is no failure. */
FL_MUST_USE bool fl_includes_get(fl_includes *includes, const char *name, const char *path,
                                 fl_included *out, fl_error *err);
/* Refuses a name or a link that leads out of the folder. */
FL_MUST_USE bool fl_includes_get_inside(fl_includes *includes, fl_str name, fl_included *out,
                                        fl_error *err);

/* Where a file lies on the disk, or would; NULL if the first file has no folder. */
const char *fl_included_path(fl_includes *includes, const fl_included *file);
/* The text that is held under that name, or NULL. */
const char *fl_includes_text(const fl_includes *includes, const char *name);
/* Holds a copy of the text under that name. */
void fl_includes_put(fl_includes *includes, const char *name, const char *text);
/* Appends the form that a recipe holds, or nothing if there is no file to hold. */
void fl_includes_write(const fl_includes *includes, bool used_only, fl_buf *out);

/* `name` without its "." and inner ".." steps. */
FL_RETURNS_NONNULL const char *fl_plain_name(fl_str name, fl_arena *arena);
/* A regular file of UTF-8 without NUL, which a recipe can hold; NULL on failure. */
const char *fl_read_template_file(const char *path, fl_arena *arena, fl_error *err);

#endif
