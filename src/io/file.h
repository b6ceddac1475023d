/* Small whole files, and paths. Reading and listing go through the store of the path. */
#ifndef FL_IO_FILE_H
#define FL_IO_FILE_H

#include "base/alloc.h"
#include "base/arena.h"
#include "base/error.h"
#include "io/stamp.h"

/* Appends the file's bytes, gunzipped if they are gzip. For templates, vocabularies and the
 * like; more than 1 GiB is refused. Errors name the path. */
FL_MUST_USE bool fl_file_read(const char *path, fl_buf *out, fl_error *err);
/* As fl_file_read, for UTF-8 text: drops a byte order mark, and names a line that is invalid. */
FL_MUST_USE bool fl_file_read_text(const char *path, fl_buf *out, fl_error *err);

/* The error is the bare cause, and does not name the path. */
FL_MUST_USE bool fl_path_stamp(const char *path, fl_stamp *out, fl_error *err);
bool fl_path_exists(const char *path);
/* A regular one, not a device or a pipe. */
bool fl_path_is_file(const char *path);
bool fl_path_is_folder(const char *path);
/* Whether both exist and are one file, by any name or link. */
bool fl_path_same(const char *a, const char *b);
/* The same, also for a file that does not exist yet. */
bool fl_path_same_place(const char *a, const char *b);
/* The last component, which borrows from `path`. */
fl_str fl_path_name(const char *path);
/* The last extension if it names a compression or an archive, even one that we cannot unpack. */
fl_str fl_path_packing(const char *path);
/* The extension that names the format, past all such: "csv" of "a.csv.gz". */
fl_str fl_path_format(const char *path);

/* The caller frees each of these results. */
FL_RETURNS_NONNULL char *fl_path_join(const char *folder, const char *name);
FL_RETURNS_NONNULL char *fl_path_parent(const char *path);
/* Absolute, with the links in its folders resolved. The path need not exist. */
FL_RETURNS_NONNULL char *fl_path_absolute(const char *path);
/* `path` as seen from `folder`. Like the one before, it leaves a URL as it is. */
FL_RETURNS_NONNULL char *fl_path_relative(const char *path, const char *folder);

/* fl_path_join, in an arena. */
FL_RETURNS_NONNULL const char *fl_path_in(fl_arena *arena, const char *folder, const char *name);

typedef FL_VEC(const char *) fl_names;

/* Appends the names in a folder, sorted. They and the list live in `arena`. */
FL_MUST_USE bool fl_folder_list(const char *path, fl_arena *arena, fl_names *out, fl_error *err);
/* Removes a file, or a folder with all that is in it, as far as it can. */
void fl_folder_remove(const char *path);
/* Makes the folder and its missing parents. */
FL_MUST_USE bool fl_folder_make(const char *path, fl_error *err);

#endif
