/* How much memory a table may take before it goes to disk: the process's --memory. */
#ifndef FL_BASE_TABLES_BUDGET_H
#define FL_BASE_TABLES_BUDGET_H

#include "base/error.h"

/* In bytes. Unless it is set, a quarter of the machine's memory. No result depends on it. */
uint64_t fl_memory_budget(void);
/* Takes a size such as "500MB" or "2GiB". The error names the flag. */
FL_MUST_USE bool fl_parse_size_flag(const char *flag, const char *size, uint64_t *bytes,
                                    fl_error *err);
/* Takes such a size. Call it before any thread starts. */
FL_MUST_USE bool fl_set_memory_budget(const char *size, fl_error *err);

#endif
