/* One line of a patch: a row's identity, and what is done to it. doc/review.md gives the format. */
#ifndef FL_PATCH_LINE_H
#define FL_PATCH_LINE_H

#include "base/buf.h"
#include "base/error.h"
#include "value/value.h"

#define FL_DIGEST_LENGTH 20

typedef enum { FL_UNSAID, FL_YES, FL_NO } fl_verdict;

typedef struct {
    uint64_t number; /* in its file, from 1 */
    /* Which row. */
    fl_str subset, split; /* empty for any */
    const fl_value *id;   /* NULL if it goes by `digest` */
    fl_str digest;
    bool has_copy;
    uint64_t copy; /* among the rows with that digest, from 0 */
    /* What is done. The first three are null, or else two maps by path and a list of paths. */
    fl_value set, was, remove;
    fl_verdict drop;
    const fl_value *note; /* text, or null to take a note away; NULL if it has none */
} fl_patch_line;

/* The line borrows from the value. */
FL_MUST_USE bool fl_patch_line_read(const fl_value *value, fl_patch_line *out, fl_error *err);
/* Appends it with its line end. */
void fl_patch_line_write(const fl_patch_line *line, fl_buf *out);
/* Appends "id 12" or "digest 1f3a...", for a message. */
void fl_patch_line_name(const fl_patch_line *line, fl_buf *out);

/* Appends the text by which values are compared and digested: compact JSON with keys in order of
 * their bytes, no member that is null, and whole numbers without a point. It never changes. */
void fl_write_canonical(const fl_value *value, fl_buf *out);
/* Appends the start of that text's SHA-256, in hexadecimal. */
void fl_write_digest(const fl_value *row, fl_buf *out);

#endif
