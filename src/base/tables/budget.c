#include "base/tables/budget.h"

#include <unistd.h>

#include "base/sizes.h"

static uint64_t budget;

uint64_t fl_memory_budget(void)
{
    return budget ? budget : (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize() / 4;
}

bool fl_set_memory_budget(const char *size, fl_error *err)
{
    return (fl_parse_size(size, &budget) && budget > 0) ||
           fl_fail(err, FL_BAD_USAGE, "--memory takes a size such as 500MB or 2GiB, not `%s`",
                   size);
}
