#include "base/tables/budget.h"

#include <unistd.h>

#include "base/sizes.h"

static uint64_t budget;

uint64_t fl_memory_budget(void)
{
    return budget ? budget : (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize() / 4;
}

bool fl_parse_size_flag(const char *flag, const char *size, uint64_t *bytes, fl_error *err)
{
    return (fl_parse_size(size, bytes) && *bytes > 0) ||
           fl_fail(err, FL_BAD_USAGE, "%s takes a size such as 500MB or 2GiB, not `%s`", flag,
                   size);
}

bool fl_set_memory_budget(const char *size, fl_error *err)
{
    return fl_parse_size_flag("--memory", size, &budget, err);
}
