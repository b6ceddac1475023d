/* What writers share: plain files, and warnings that name fields. */
#ifndef FL_FORMATS_WRITING_H
#define FL_FORMATS_WRITING_H

#include "formats/writer.h"

/* The file of a format whose rows are simply put end to end: the writer is the output itself. */
void *fl_plain_open(fl_output *output, const fl_write_options *options, fl_error *err);
bool fl_plain_append(void *output, fl_str encoded, fl_error *err);
bool fl_plain_finish(void *output, fl_error *err);
void fl_plain_close(void *output);
/* The row writer of a format that keeps no state: the options themselves. */
void *fl_plain_row_writer(const fl_write_options *options);
/* As fl_plain_open, but writes `header` first, and frees it. */
void *fl_plain_open_with(fl_output *output, fl_buf *header, fl_error *err);

/* Some fields that one warning is about. Zero is none. */
typedef struct {
    fl_str first[4];
    size_t count;
} fl_culprits;

void fl_culprits_add(fl_culprits *list, fl_str name);
/* Warns "field `a`: <text>" or "fields `a`, `b`: <text>", unless the list is empty. */
void fl_culprits_warn(const fl_culprits *list, fl_job *job, const char *text);

/* Warns of the fields that have a note. */
void fl_warn_of_notes(const fl_write_options *options, const char *text);
/* Warns of the fields that have such a type, at any depth. */
void fl_warn_of_types(const fl_write_options *options, bool (*test)(const fl_type *type),
                      const char *text);
/* Warns of the fields whose integers become floats. */
void fl_warn_of_widening(const fl_write_options *options, const char *text);
/* Warns of the fields whose binary values become base64. */
void fl_warn_of_binary(const fl_write_options *options);

#endif
