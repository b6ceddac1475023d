/* Counts of bytes, as people type and read them. */
#ifndef FL_BASE_SIZES_H
#define FL_BASE_SIZES_H

#include "base/number.h"

/* "500M", "1.5 GB", "2GiB" or "4096". */
bool fl_parse_size(const char *text, uint64_t *out);
/* "312 kB", "1.0 GB". The units go by 1,000, as on the hub's pages. */
fl_numeral fl_size_text(uint64_t bytes);

#endif
