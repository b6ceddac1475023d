#include "split/date_text.h"

#include <ctype.h>
#include <strings.h>
#include <time.h>

typedef struct {
    fl_str text;
    size_t at;
    int numbers[3], widths[3];
    size_t count;
    int month; /* from a name or a quarter; else 0 */
    bool has_clock, has_zone;
    int hour, minute, second, zone_minutes;
    fl_written_date *out;
} scanner;

static int peek(const scanner *in, size_t ahead)
{
    return in->at + ahead < in->text.len ? (unsigned char)in->text.ptr[in->at + ahead] : 0;
}

static bool take(scanner *in, const char *expected)
{
    if (!fl_str_starts(fl_str_slice(in->text, in->at, in->text.len), fl_cstr(expected)))
        return false;
    in->at += strlen(expected);
    return true;
}

/* Reads up to `most` digits, and returns how many there were. */
static int take_digits(scanner *in, int most, int *value)
{
    int width = 0;
    for (*value = 0; width < most && isdigit(peek(in, 0)); width++)
        *value = *value * 10 + (in->text.ptr[in->at++] - '0');
    return width;
}

static void take_fraction(scanner *in)
{
    if ((peek(in, 0) != '.' && peek(in, 0) != ',') || !isdigit(peek(in, 1)))
        return;
    in->at++;
    int fraction;
    for (int width = take_digits(in, 9, &fraction); width < 9; width++)
        fraction *= 10;
    in->out->nanoseconds = fraction;
    while (isdigit(peek(in, 0)))
        in->at++;
}

/* What follows "10:". */
static bool take_clock(scanner *in, int hour)
{
    if (in->has_clock || take_digits(in, 2, &in->minute) != 2)
        return false;
    if (take(in, ":") && take_digits(in, 2, &in->second) != 2)
        return false;
    in->has_clock = true;
    in->hour = hour;
    take_fraction(in);
    return true;
}

/* "+09:00", "-0500" or "+1". */
static bool take_offset(scanner *in)
{
    int sign = in->text.ptr[in->at++] == '-' ? -1 : 1;
    int hours, minutes;
    take_digits(in, 2, &hours);
    take(in, ":");
    take_digits(in, 2, &minutes);
    in->zone_minutes = sign * (hours * 60 + minutes);
    in->has_zone = true;
    return hours <= 14 && minutes < 60;
}

static bool add_number(scanner *in, int value, int width)
{
    if (in->count == 3)
        return false;
    in->numbers[in->count] = value;
    in->widths[in->count++] = width;
    return true;
}

static bool take_number(scanner *in)
{
    int value;
    int width = take_digits(in, 8, &value);
    if (width <= 2 && take(in, ":"))
        return take_clock(in, value);
    if (width == 8)
        return add_number(in, value / 10000, 4) && add_number(in, value / 100 % 100, 2) &&
               add_number(in, value % 100, 2);
    if (in->count == 3 && !in->has_clock && (width == 6 || width <= 2)) { /* T103000, 9 PM */
        int clock = width == 6 ? value : value * 10000;
        in->has_clock = true;
        in->hour = clock / 10000;
        in->minute = clock / 100 % 100;
        in->second = clock % 100;
        take_fraction(in);
        return true;
    }
    return (width <= 2 || width == 4) && add_number(in, value, width);
}

/* From 1, the name that starts with `word`; else 0. */
static int find_name(fl_str word, const char *const *names, int count)
{
    for (int i = 0; word.len >= 3 && i < count; i++)
        if (strncasecmp(names[i], word.ptr, word.len) == 0)
            return i + 1;
    return 0;
}

static bool apply_zone(scanner *in, fl_str word)
{
    static const struct {
        const char *name;
        int hours;
    } zones[] = {{"z", 0},    {"utc", 0},  {"gmt", 0},  {"est", -5}, {"edt", -4},
                 {"cst", -6}, {"cdt", -5}, {"mst", -7}, {"mdt", -6}, {"pst", -8},
                 {"pdt", -7}, {"cet", 1},  {"cest", 2}, {"jst", 9},  {"kst", 9}};
    for (size_t i = 0; i < FL_COUNT(zones); i++) {
        if (fl_str_is_nocase(word, zones[i].name)) {
            if (!in->has_zone)
                in->zone_minutes = zones[i].hours * 60;
            return true;
        }
    }
    return false;
}

static bool take_word(scanner *in)
{
    static const char *const months[] = {"january",   "february", "march",    "april",
                                         "may",       "june",     "july",     "august",
                                         "september", "october",  "november", "december"};
    static const char *const weekdays[] = {"monday", "tuesday",  "wednesday", "thursday",
                                           "friday", "saturday", "sunday"};
    static const char *const fillers[] = {"t", "at", "of", "st", "nd", "rd", "th"};

    size_t start = in->at;
    while (isalpha(peek(in, 0)))
        in->at++;
    fl_str word = fl_str_slice(in->text, start, in->at);
    for (size_t i = 0; i < FL_COUNT(fillers); i++)
        if (fl_str_is_nocase(word, fillers[i]))
            return true;

    int letter = tolower((unsigned char)word.ptr[0]);
    bool is_half = word.len == 1 ? take(in, ".m") || take(in, ".M")
                                 : word.len == 2 && tolower((unsigned char)word.ptr[1]) == 'm';
    if (is_half && (letter == 'a' || letter == 'p')) {
        bool valid = in->has_clock && in->hour <= 12;
        in->hour = in->hour % 12 + (letter == 'p' ? 12 : 0);
        return valid;
    }
    int month = find_name(word, months, 12);
    if (fl_str_is_nocase(word, "q") && peek(in, 0) >= '1' && peek(in, 0) <= '4')
        month = (in->text.ptr[in->at++] - '1') * 3 + 1;
    if (month && !in->month) {
        in->month = month;
        return true;
    }
    return find_name(word, weekdays, 7) || apply_zone(in, word);
}

static bool take_separator(scanner *in)
{
    static const char *const separators[] = {"-",  "/",  " ",  ",",  "\t", "\u00A0", "\u202F",
                                             "年", "月", "日", "년", "월", "일"};
    if (take(in, ".")) {
        in->out->dotted = true;
        return true;
    }
    for (size_t i = 0; i < FL_COUNT(separators); i++)
        if (take(in, separators[i]))
            return true;
    return false;
}

static bool take_piece(scanner *in)
{
    int next = peek(in, 0);
    if (isdigit(next))
        return take_number(in);
    if (isalpha(next))
        return take_word(in);
    if (in->has_clock && (next == '+' || next == '-') && isdigit(peek(in, 1)))
        return take_offset(in);
    return take_separator(in);
}

/* As POSIX has it: 69 is 1969 and 68 is 2068. */
static int full_year(int year)
{
    return year + (year >= 69 ? 1900 : 2000);
}

static bool set_date(fl_written_date *out, int year, int month, int day)
{
    out->numbers[0] = year;
    out->numbers[1] = month;
    out->numbers[2] = day;
    return true;
}

static bool arrange_named(const scanner *in, fl_written_date *out)
{
    const int *numbers = in->numbers;
    if (in->count == 0 || in->count == 3)
        return false;
    if (in->widths[0] == 4)
        return set_date(out, numbers[0], in->month, in->count == 2 ? numbers[1] : 1);
    return in->count == 2 && set_date(out, in->widths[1] == 4 ? numbers[1] : full_year(numbers[1]),
                                      in->month, numbers[0]);
}

static bool arrange_numeric(const scanner *in, fl_written_date *out)
{
    const int *numbers = in->numbers;
    if (in->count == 0) {
        out->form = FL_DATE_CLOCK_ONLY;
        return in->has_clock && set_date(out, 1970, 1, 1);
    }
    if (in->widths[0] == 4)
        return set_date(out, numbers[0], in->count > 1 ? numbers[1] : 1,
                        in->count > 2 ? numbers[2] : 1);
    if (in->count < 3)
        return in->widths[1] == 4 && set_date(out, numbers[1], numbers[0], 1);
    out->form = in->widths[2] == 4 ? FL_DATE_YEAR_LAST : FL_DATE_SHORT_YEAR;
    return set_date(out, numbers[0], numbers[1], numbers[2]);
}

bool fl_date_read(fl_str text, fl_written_date *out)
{
    *out = (fl_written_date){.form = FL_DATE_CERTAIN};
    scanner in = {.text = fl_str_trim(text), .out = out};
    bool dotted = false;
    while (in.at < in.text.len) {
        if (!take_piece(&in))
            return false;
        if (in.count < 3)
            dotted = out->dotted;
    }
    out->dotted = dotted;
    out->seconds = in.hour * 3600 + (in.minute - in.zone_minutes) * 60 + in.second;
    if (in.hour > 24 || in.minute > 59 || in.second > 60)
        return false;
    return in.month ? arrange_named(&in, out) : arrange_numeric(&in, out);
}

bool fl_date_seconds(const fl_written_date *date, fl_date_order order, int64_t *seconds)
{
    int year = date->numbers[0], month = date->numbers[1], day = date->numbers[2];
    bool is_short = date->form == FL_DATE_SHORT_YEAR;
    if (date->form == FL_DATE_YEAR_LAST && order == FL_DATES_YMD)
        return false;
    if ((date->form == FL_DATE_YEAR_LAST || is_short) && order != FL_DATES_YMD) {
        year = date->numbers[2];
        month = date->numbers[order == FL_DATES_MDY ? 0 : 1];
        day = date->numbers[order == FL_DATES_MDY ? 1 : 0];
    }
    struct tm midnight = {
        .tm_year = (is_short ? full_year(year) : year) - 1900, .tm_mon = month - 1, .tm_mday = day};
    *seconds = timegm(&midnight) + date->seconds;
    /* timegm turns 30 February into a day of March. */
    return midnight.tm_mon == month - 1 && midnight.tm_mday == day;
}
