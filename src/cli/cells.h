/* The cells of the tables that commands print. */
#ifndef FL_CLI_CELLS_H
#define FL_CLI_CELLS_H

#include "base/buf.h"

/* Appends printable text, cut or padded to a width; a negative one aligns it to the right. */
void fl_buf_cell(fl_buf *out, fl_str text, int width);
/* The width of a column of names that also has this one. A long name will be cut. */
int fl_widen_for_name(int width, fl_str name);

#endif
