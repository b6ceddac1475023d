/* Encoders as JSON, with every number exact; and the roles that a folder's info.json gives. */
#ifndef FL_TABULAR_ENCODER_FILE_H
#define FL_TABULAR_ENCODER_FILE_H

#include "tabular/encoder.h"

void fl_encoder_write(const fl_table_encoder *encoder, fl_buf *out);
/* Free the encoder after a failure too. */
FL_MUST_USE bool fl_encoder_parse(fl_str json, fl_table_encoder *out, fl_error *err);
/* The file's numbers count the columns of `stored`. The encoder's columns get their roles, and the
 * discrete ones move to the end in the order listed. */
FL_MUST_USE bool fl_encoder_apply_info(const char *path, const fl_schema *stored,
                                       fl_table_encoder *encoder, fl_error *err);

#endif
