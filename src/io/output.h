/* Files that appear whole or not at all. Bytes go to a hidden sibling, which is synced and then
 * renamed. One thread uses an output at a time. */
#ifndef FL_IO_OUTPUT_H
#define FL_IO_OUTPUT_H

#include "base/error.h"
#include "io/descriptor.h"
#include "io/sha256.h"

typedef struct fl_output fl_output;

typedef enum { FL_PLAIN, FL_GZIP, FL_ZSTD } fl_compression;

/* What the name's last extension asks for. */
fl_compression fl_compression_of(const char *path);

typedef struct {
    bool replace; /* else an existing file is an error that names --force */
    bool digest;  /* keep the SHA-256 of the stored bytes */
    fl_compression compression;
    const char *name; /* for messages, if not the path */
} fl_output_options;

/* Has `hook` called before each write to standard output, on the writing thread. Set it before any
 * output is open. */
void fl_before_standard_output(void (*hook)(void));

/* A NULL `path` is standard output. */
fl_output *fl_output_open(const char *path, fl_output_options options, fl_error *err);
FL_MUST_USE bool fl_output_write(fl_output *output, fl_str bytes, fl_error *err);
/* Bytes written so far, before compression. */
uint64_t fl_output_position(const fl_output *output);
/* Makes the file appear. */
FL_MUST_USE bool fl_output_commit(fl_output *output, fl_error *err);
/* The stored size and, if it was asked for, the digest; after a commit. */
uint64_t fl_output_size(const fl_output *output);
fl_digest fl_output_digest(const fl_output *output);
/* Removes the bytes unless they were committed. Accepts NULL. */
void fl_output_close(fl_output *output);

/* Writes a whole small file in this way. */
FL_MUST_USE bool fl_file_write(const char *path, fl_str bytes, bool replace, fl_error *err);

#endif
