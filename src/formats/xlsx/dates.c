#include "formats/xlsx/dates.h"

#include <math.h>
#include <time.h>

#include "base/number.h"
#include "formats/columnar/scalars.h"

#define MS_A_DAY ((int64_t)FL_SECONDS_A_DAY * 1000)

/* In days from 1970. */
enum { ZERO_1900 = -25569, ZERO_1904 = -24107, FIRST_DAY = -719162, LAST_DAY = 2932896 };
/* The 1900 system counts a 29 February 1900, so the days before it are one later. */
enum { FALSE_LEAP_DAY = 60 };

/* What stands between the brackets of [h], [mm] or [ss]. */
static bool is_elapsed(fl_str inside)
{
    return inside.len > 0 && fl_str_word_index("h hh m mm s ss", inside) != FL_NONE;
}

fl_shows fl_format_shows(fl_str code)
{
    unsigned shows = FL_SHOWS_NUMBER;
    bool has_m = false; /* a month, or beside hours or seconds a minute */
    for (size_t at = 0; at < code.len && code.ptr[at] != ';'; at++) {
        char c = code.ptr[at];
        if (c == '"' || c == '[') {
            size_t end = fl_str_find(code, c == '"' ? FL_STR("\"") : FL_STR("]"), at + 1);
            if (end == FL_NONE)
                break;
            if (c == '[' && is_elapsed(fl_str_slice(code, at + 1, end)))
                return FL_SHOWS_ELAPSED;
            at = end;
        } else if (c == '\\' || c == '_' || c == '*') {
            at++;
        } else if (fl_is_letter(c)) {
            c |= 0x20;
            shows |= c == 'd' || c == 'y'   ? FL_SHOWS_DATE
                     : c == 'h' || c == 's' ? FL_SHOWS_TIME
                                            : 0U;
            has_m |= c == 'm';
        }
    }
    return shows == FL_SHOWS_NUMBER && has_m ? FL_SHOWS_DATE : (fl_shows)shows;
}

fl_shows fl_builtin_shows(uint64_t id)
{
    static const struct {
        unsigned first, last;
        fl_shows shows;
    } ranges[] = {
        {14, 17, FL_SHOWS_DATE},
        {18, 21, FL_SHOWS_TIME},
        {22, 22, FL_SHOWS_BOTH},
        {46, 46, FL_SHOWS_ELAPSED},
        {45, 47, FL_SHOWS_TIME},
        /* Chinese, Japanese, Korean and Thai. */
        {27, 36, FL_SHOWS_EITHER},
        {50, 58, FL_SHOWS_EITHER},
        {71, 81, FL_SHOWS_EITHER},
    };
    for (size_t i = 0; i < FL_COUNT(ranges); i++)
        if (id >= ranges[i].first && id <= ranges[i].last)
            return ranges[i].shows;
    return FL_SHOWS_NUMBER;
}

bool fl_days_of_text(fl_str text, bool from_1904, double *out)
{
    char copy[64];
    if (text.len == 0 || text.len >= sizeof copy)
        return false;
    *(char *)mempcpy(copy, text.ptr, text.len - fl_str_ends(text, FL_STR("Z"))) = '\0';
    struct tm date = {0}, time = {0};
    const char *rest = strptime(copy, "%Y-%m-%d", &date);
    *out = 0;
    if (rest) {
        *out = (double)timegm(&date) / FL_SECONDS_A_DAY - (from_1904 ? ZERO_1904 : ZERO_1900);
        *out -= !from_1904 && *out > 1 && *out <= FALSE_LEAP_DAY;
        if (!*rest)
            return true;
    }
    rest = rest ? rest : copy;
    rest = strptime(rest + (*rest == 'T'), "%H:%M:%S", &time);
    double fraction = 0;
    if (!rest || (*rest && (*rest != '.' || !fl_parse_double(fl_cstr(rest), &fraction))))
        return false;
    *out += (time.tm_hour * 3600 + time.tm_min * 60 + time.tm_sec + fraction) / FL_SECONDS_A_DAY;
    return true;
}

static fl_str elapsed_text(double days, fl_arena *arena)
{
    int64_t ms = llrint(fabs(days) * (double)MS_A_DAY);
    return fl_cstr(
        fl_arena_format(arena, "%s%02" PRId64 ":%02d:%02d%s", days < 0 && ms ? "-" : "",
                        ms / 3600000, (int)(ms / 60000 % 60), (int)(ms / 1000 % 60),
                        ms % 1000 ? fl_arena_format(arena, ".%03d000", (int)(ms % 1000)) : ""));
}

fl_str fl_days_as_text(double days, fl_shows shows, bool from_1904, fl_arena *arena, bool *hides)
{
    if (!(fabs(days) < 2 * LAST_DAY))
        return FL_STR("");
    if (shows == FL_SHOWS_ELAPSED)
        return elapsed_text(days, arena);
    int64_t ms = llrint((days - floor(days)) * FL_SECONDS_A_DAY * 1000),
            count = (int64_t)floor(days) + ms / MS_A_DAY,
            day =
                count + (from_1904 ? ZERO_1904 : ZERO_1900 + (count > 0 && count < FALSE_LEAP_DAY));
    ms %= MS_A_DAY;
    if (day < FIRST_DAY || day > LAST_DAY)
        return FL_STR("");
    /* In the 1900 system, day 0 is no date. */
    if (count == 0 && (!from_1904 || shows == FL_SHOWS_EITHER))
        shows = FL_SHOWS_TIME;
    else if (shows == FL_SHOWS_EITHER)
        shows = ms ? FL_SHOWS_BOTH : FL_SHOWS_DATE;
    *hides = (shows == FL_SHOWS_DATE && ms != 0) || (shows == FL_SHOWS_TIME && count != 0);
    fl_type type = {.kind = shows == FL_SHOWS_DATE   ? FL_TYPE_DATE
                            : shows == FL_SHOWS_TIME ? FL_TYPE_TIME
                                                     : FL_TYPE_TIMESTAMP,
                    .unit = FL_MILLISECONDS};
    ms = shows == FL_SHOWS_DATE ? 0 : ms;
    fl_value text = fl_moment_value(&type, day * FL_SECONDS_A_DAY + ms / 1000, ms % 1000, arena);
    return fl_value_str(&text);
}
