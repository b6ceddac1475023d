/* The fuzz targets for what is found inside a row. */
#ifndef FL_TESTS_FUZZ_ROWS_H
#define FL_TESTS_FUZZ_ROWS_H

#include "base/str.h"

/* The bytes are a row as JSON, and after a zero a chat template. */
void apply_chat(fl_str bytes);
/* The bytes are a row as JSON, or else an image or a recording. */
void find_examples(fl_str bytes);

#endif
