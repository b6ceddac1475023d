/* What splits and checks read of each row: the key that fields make, or their text. Each result is
 * cached, so changing a size or a seed reads nothing. Each is a new reference, or NULL on failure.
 */
#ifndef FL_STAGE_KEYS_H
#define FL_STAGE_KEYS_H

#include "audit/duplicates.h"
#include "split/categories.h"
#include "stage/fields.h"
#include "stream/stream.h"

/* Appends the 128 bits that stand for these fields' values, and returns them. */
fl_key fl_put_row_key(const fl_field_list *fields, const fl_row *row, fl_buf *out);

/* The values of "a,b", as a whole. Without `all_values`, only the first few are kept. */
fl_categories *fl_read_categories(fl_stream *rows, const char *fields, bool all_values, fl_job *job,
                                  fl_error *err);

fl_text_index *fl_read_texts(fl_stream *rows, const char *fields, fl_job *job, fl_error *err);
/* Adds the rows to an index of the caller's own. */
FL_MUST_USE bool fl_add_texts(fl_stream *rows, const char *fields, fl_text_index *index,
                              fl_job *job, fl_error *err);

/* Reads the value of --similarity, which may be NULL. */
FL_MUST_USE bool fl_parse_similarity(const char *typed, double *out, fl_error *err);

#endif
