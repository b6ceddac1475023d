/* Checks UTF-8 many bytes at a time. Where it stops, utf8.c goes on by characters. */
#ifndef FL_BASE_UTF8_BLOCKS_H
#define FL_BASE_UTF8_BLOCKS_H

#include "base/str.h"

/* From the start of a character, passes valid text to the start of a later one, or stays. */
size_t fl_utf8_skip_blocks(fl_str text, size_t at);

#endif
