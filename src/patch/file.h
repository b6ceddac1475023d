/* A patch's file. Any number of processes may read it, add lines and take them back at once. */
#ifndef FL_PATCH_FILE_H
#define FL_PATCH_FILE_H

#include "base/alloc.h"
#include "io/sha256.h"
#include "patch/line.h"

#define FL_PATCH_VERSION 1
#define FL_PATCH_EXTENSION ".patch.jsonl"
#define FL_USUAL_ID "id"

typedef struct {
    const char *path;
    const char *id_field; /* that its first line names, or NULL */
    FL_VEC(fl_patch_line) lines;
    fl_digest sha256;
    fl_buf text;
    fl_arena arena;
} fl_patch;

/* Errors name the file and the line. */
fl_patch *fl_patch_load(const char *path, fl_error *err);
/* Only the lines that its file has gained since, and no `sha256`. If the file has changed in
 * another way, `*is_whole` and all its lines. */
fl_patch *fl_patch_load_since(const fl_patch *known, bool *is_whole, fl_error *err);
/* Accepts NULL. */
void fl_patch_free(fl_patch *patch);
/* Appends the file's bytes, as they are between two writers. */
FL_MUST_USE bool fl_patch_read(const char *path, fl_buf *out, fl_error *err);

/* These are on the disk when they return. */

/* Makes the file with its first line, unless it exists. */
FL_MUST_USE bool fl_patch_create(const char *path, const char *id_field, fl_error *err);
/* Adds all these lines, or none. */
FL_MUST_USE bool fl_patch_append(const char *path, fl_str lines, fl_error *err);
/* Removes just these lines from an offset of what fl_patch_read gives; if they are not there, or
 * for FL_NONE, from the last place that has them. */
FL_MUST_USE bool fl_patch_take_back(const char *path, fl_str lines, size_t at, fl_error *err);
/* Puts them before the line that has that offset; for FL_NONE, appends them. */
FL_MUST_USE bool fl_patch_put_back(const char *path, fl_str lines, size_t at, fl_error *err);

#endif
