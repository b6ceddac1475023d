#include "base/tables/budget.h"

#include <math.h>
#include <unistd.h>

#include "base/number.h"

static uint64_t budget;

uint64_t fl_memory_budget(void)
{
    return budget ? budget : (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)getpagesize() / 4;
}

/* The bytes in a unit, or 0. A lone letter counts in 1024s, as it does for sort and Slurm. */
static double unit_size(fl_str unit)
{
    if (unit.len == 0 || fl_str_is_nocase(unit, "b"))
        return 1;
    size_t power = fl_str_word_index("k m g t", fl_str_slice(unit, 0, 1));
    fl_str rest = fl_str_from(unit, 1);
    double base = fl_str_is_nocase(rest, "b")                     ? 1000
                  : rest.len == 0 || fl_str_is_nocase(rest, "ib") ? 1024
                                                                  : 0;
    return power == FL_NONE ? 0 : pow(base, (double)power + 1);
}

bool fl_parse_size(const char *flag, const char *size, uint64_t *bytes, fl_error *err)
{
    size_t digits = strspn(size, "0123456789.");
    double count, unit = unit_size(fl_str_trim(fl_cstr(size + digits)));
    if (!fl_parse_double((fl_str){size, digits}, &count) || count * unit < 1)
        return fl_fail(err, FL_BAD_USAGE, "%s takes a size such as 500MB or 2GiB, not `%s`", flag,
                       size);
    *bytes = (uint64_t)fmin(count * unit, 0x1p62);
    return true;
}

bool fl_set_memory_budget(const char *size, fl_error *err)
{
    return fl_parse_size("--memory", size, &budget, err);
}
