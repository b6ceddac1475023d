#include "split/dates.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "base/number.h"
#include "base/utf8.h"
#include "split/categories.h"
#include "split/date_text.h"

#define ORDER_BIT(order) (1U << (order))
#define ANY_ORDER (ORDER_BIT(FL_DATES_DMY) | ORDER_BIT(FL_DATES_MDY) | ORDER_BIT(FL_DATES_YMD))

fl_date_order fl_date_order_named(const char *name)
{
    if (!name)
        return FL_DATES_DETECT;
    return name[0] == 'd' ? FL_DATES_DMY : name[0] == 'm' ? FL_DATES_MDY : FL_DATES_YMD;
}

static fl_str excerpt(const fl_value *value)
{
    fl_str text = fl_value_str(value);
    return fl_str_slice(text, 0, fl_utf8_offset(text, 60));
}

static bool as_number(const fl_value *value, fl_value *out)
{
    if (value->kind != FL_TEXT) {
        *out = *value;
        return fl_is_number(value) && !(value->kind == FL_DOUBLE && isnan(value->real));
    }
    fl_str text = fl_str_trim(fl_value_str(value));
    *out = fl_int(0);
    if (fl_parse_int(text, &out->integer))
        return true;
    *out = fl_double(0);
    return fl_parse_double(text, &out->real);
}

static bool rank_numbers(const fl_value *values, uint32_t count, uint32_t *ranks)
{
    fl_value *numbers = fl_calloc(count, sizeof *numbers);
    uint32_t read = 0;
    while (read < count && as_number(&values[read], &numbers[read]))
        read++;
    if (read == count)
        fl_rank_values(numbers, count, ranks);
    free(numbers);
    return read == count;
}

static bool read_dates(const fl_value *values, uint32_t count, fl_written_date *dates,
                       uint32_t *culprit, fl_error *err)
{
    /* Numbers come last: beside one stray word, the word is the fault. */
    uint32_t number_at = count;
    for (uint32_t i = 0; i < count; i++) {
        const fl_value *value = &values[i];
        fl_value number;
        *culprit = i;
        if (value->kind == FL_TEXT && fl_date_read(fl_value_str(value), &dates[i]))
            continue;
        if (as_number(value, &number))
            number_at = FL_MIN(number_at, i);
        else if (value->kind == FL_TEXT)
            return fl_fail(err, FL_BAD_INPUT,
                           "`%.*s` is neither a date nor a number; write it as 2024-03-25, or "
                           "leave the row out with --where",
                           FL_STR_ARG(excerpt(value)));
        else
            return fl_fail(err, FL_BAD_INPUT,
                           "%s cannot be placed in time; fill it in, or leave the row out with "
                           "--where",
                           value->kind == FL_DOUBLE ? "NaN" : fl_kind_name(value->kind));
    }
    if ((*culprit = number_at) < count)
        return fl_fail(err, FL_BAD_INPUT,
                       "a number cannot be ordered among dates; write them all in one way");
    for (*culprit = 1; *culprit < count; ++*culprit)
        if ((dates[*culprit].form == FL_DATE_CLOCK_ONLY) != (dates[0].form == FL_DATE_CLOCK_ONLY))
            return fl_fail(err, FL_BAD_INPUT,
                           "`%.*s` cannot be ordered beside `%.*s`, as only one has a day",
                           FL_STR_ARG(excerpt(&values[*culprit])), FL_STR_ARG(excerpt(values)));
    return true;
}

static bool is_open(const fl_written_date *date)
{
    return date->form == FL_DATE_YEAR_LAST || date->form == FL_DATE_SHORT_YEAR;
}

/* The orders in which the date exists. */
static unsigned readings(const fl_written_date *date)
{
    int64_t seconds;
    if (!is_open(date))
        return fl_date_seconds(date, FL_DATES_YMD, &seconds) ? ANY_ORDER : 0;
    unsigned orders = 0;
    for (fl_date_order order = FL_DATES_DMY; order <= FL_DATES_YMD; order++)
        if (fl_date_seconds(date, order, &seconds))
            orders |= ORDER_BIT(order);
    return orders;
}

/* Drops the orders that custom rules out: nobody writes the month first with dots, and a first
 * number that varies more than the last is no year. */
static unsigned customary(const fl_written_date *dates, uint32_t count, unsigned orders)
{
    uint64_t firsts = 0, lasts = 0;
    bool dotted = true;
    for (uint32_t i = 0; i < count; i++) {
        if (is_open(&dates[i])) {
            firsts |= (uint64_t)1 << (dates[i].numbers[0] % 64);
            lasts |= (uint64_t)1 << (dates[i].numbers[2] % 64);
            dotted &= dates[i].dotted;
        }
    }
    unsigned likely = orders;
    if (__builtin_popcountll(firsts) > __builtin_popcountll(lasts))
        likely &= ~ORDER_BIT(FL_DATES_YMD);
    if (dotted)
        likely &= ~ORDER_BIT(FL_DATES_MDY);
    return likely ? likely : orders;
}

static bool is_ambiguous(const fl_written_date *date, fl_date_order first, unsigned orders)
{
    int64_t one, other;
    for (fl_date_order order = first + 1; is_open(date) && order <= FL_DATES_YMD; order++)
        if (orders & ORDER_BIT(order) && fl_date_seconds(date, first, &one) &&
            fl_date_seconds(date, order, &other) && one != other)
            return true;
    return false;
}

static bool settle_order(const fl_value *values, const fl_written_date *dates, uint32_t count,
                         fl_date_order *order, uint32_t *culprit, fl_error *err)
{
    unsigned allowed = *order == FL_DATES_DETECT ? ANY_ORDER : ORDER_BIT(*order);
    unsigned orders = allowed;
    uint32_t decider = 0;
    for (uint32_t i = 0; i < count; i++) {
        unsigned own = readings(&dates[i]);
        *culprit = i;
        if (!(own & allowed))
            return fl_fail(err, FL_BAD_INPUT, "there is no such day as `%.*s`%s",
                           FL_STR_ARG(excerpt(&values[i])), own ? " in this --date-order" : "");
        if (!(own & orders))
            return fl_fail(err, FL_BAD_INPUT,
                           "`%.*s` and `%.*s` put the day and the month in different orders; "
                           "write them all in one way",
                           FL_STR_ARG(excerpt(&values[i])), FL_STR_ARG(excerpt(&values[decider])));
        if ((own & orders) != orders)
            decider = i;
        orders &= own;
    }
    orders = customary(dates, count, orders);
    *order = (fl_date_order)__builtin_ctz(orders);
    for (*culprit = 0; *culprit < count; ++*culprit)
        if (is_ambiguous(&dates[*culprit], *order, orders))
            return fl_fail(err, FL_BAD_INPUT,
                           "`%.*s` is ambiguous, and no other date shows which number is the day; "
                           "add --date-order dmy, mdy or ymd",
                           FL_STR_ARG(excerpt(&values[*culprit])));
    return true;
}

typedef struct {
    int64_t seconds;
    int32_t nanoseconds;
    uint32_t index;
} instant;

static int compare_instants(const void *left, const void *right)
{
    const instant *a = left, *b = right;
    if (a->seconds != b->seconds)
        return a->seconds < b->seconds ? -1 : 1;
    return a->nanoseconds - b->nanoseconds;
}

static void rank_dates(const fl_written_date *dates, uint32_t count, fl_date_order order,
                       uint32_t *ranks)
{
    instant *instants = fl_calloc(count, sizeof *instants);
    for (uint32_t i = 0; i < count; i++) {
        instants[i] = (instant){.nanoseconds = dates[i].nanoseconds, .index = i};
        fl_date_seconds(&dates[i], order, &instants[i].seconds);
    }
    qsort(instants, count, sizeof *instants, compare_instants);
    for (uint32_t i = 0, rank = 0; i < count; i++) {
        rank += i > 0 && compare_instants(&instants[i - 1], &instants[i]) != 0;
        ranks[instants[i].index] = rank;
    }
    free(instants);
}

bool fl_rank_times(const fl_value *values, uint32_t count, fl_date_order order, uint32_t *ranks,
                   uint32_t *culprit, fl_error *err)
{
    if (rank_numbers(values, count, ranks))
        return true;
    fl_written_date *dates = fl_calloc(count, sizeof *dates);
    bool ok = read_dates(values, count, dates, culprit, err) &&
              settle_order(values, dates, count, &order, culprit, err);
    if (ok)
        rank_dates(dates, count, order, ranks);
    free(dates);
    return ok;
}
