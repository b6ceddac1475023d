/* The fuzz target for addresses, AWS settings and all that servers answer when a source is listed.
 */
#ifndef FL_TESTS_FUZZ_SERVERS_H
#define FL_TESTS_FUZZ_SERVERS_H

#include "base/str.h"

/* The bytes are an address, an AWS config file, and then each answer in turn, with zeros between.
 * An answer is a status line, headers, an empty line and a body. */
void list_remote(fl_str bytes);

#endif
