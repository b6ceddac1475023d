/* fl_normalize_text for whole corpora. */
#ifndef FL_AUDIT_NORMALIZE_H
#define FL_AUDIT_NORMALIZE_H

#include "base/buf.h"

/* Appends the same bytes as fl_normalize_text. */
void fl_normalize_quickly(fl_str text, fl_buf *out);

#endif
