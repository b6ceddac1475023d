#include "base/sizes.h"

#include <math.h>
#include <stdio.h>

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

bool fl_parse_size(const char *text, uint64_t *out)
{
    size_t digits = strspn(text, "0123456789.");
    double count, unit = unit_size(fl_str_trim(fl_cstr(text + digits)));
    if (!fl_parse_double((fl_str){text, digits}, &count) || unit == 0)
        return false;
    *out = (uint64_t)fmin(count * unit, 0x1p62);
    return true;
}

fl_numeral fl_size_text(uint64_t bytes)
{
    static const char *const units[] = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
    double value = (double)bytes;
    size_t unit = 0;
    for (; value >= 999.5; unit++)
        value /= 1000;
    fl_numeral out;
    snprintf(out.text, sizeof out.text, "%.*f %s", unit > 0 && value < 9.95, value, units[unit]);
    return out;
}
