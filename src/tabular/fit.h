/* What train's rows show of each column. Parts are gathered on any thread, and merged in order. */
#ifndef FL_TABULAR_FIT_H
#define FL_TABULAR_FIT_H

#include "base/job.h"
#include "tabular/encoder.h"
#include "value/row.h"

typedef struct fl_table_fit fl_table_fit;

/* Borrows the encoder, whose columns have their names and roles. */
FL_RETURNS_NONNULL fl_table_fit *fl_table_fit_new(const fl_table_encoder *encoder);
/* The row may have its cells in place of its values. */
FL_MUST_USE bool fl_table_fit_observe(fl_table_fit *fit, const fl_row *row, fl_arena *arena,
                                      fl_error *err);
/* Empties `later`. */
void fl_table_fit_merge(fl_table_fit *fit, fl_table_fit *later);
/* The same in two halves, for another process of the same plan. The bytes are not checked. */
void fl_table_fit_save(fl_table_fit *later, fl_buf *out);
void fl_table_fit_merge_saved(fl_table_fit *fit, fl_str bytes);
/* Gives the columns their ranges and categories, and decides their open roles. */
FL_MUST_USE bool fl_table_fit_apply(const fl_table_fit *fit, fl_table_encoder *encoder, fl_job *job,
                                    fl_error *err);
void fl_table_fit_free(fl_table_fit *fit);

#endif
