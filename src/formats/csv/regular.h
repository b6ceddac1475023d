/* Finds the end of a regularly quoted record 64 bytes at a time, with no branch for a quote. */
#ifndef FL_FORMATS_CSV_REGULAR_H
#define FL_FORMATS_CSV_REGULAR_H

#include "formats/text/records.h"

/* Sets the length of the record's text, and the line ends within it. False, with nothing set, for
 * a record that is irregular or near the end of `text`. */
bool fl_csv_cut_regular(char delimiter, fl_str text, fl_record *out);

#endif
