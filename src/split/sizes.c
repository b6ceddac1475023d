#include "split/sizes.h"

#include <math.h>

#include "base/number.h"

/* The decimal that was typed, which the nearest double gives back if it has 15 digits or fewer. */
static uint64_t exact_share(double fraction)
{
    return (uint64_t)llround(fraction * (double)FL_WHOLE);
}

bool fl_size_parse(const char *name, const char *typed, fl_size *out, fl_error *err)
{
    *out = (fl_size){.name = name, .typed = typed};
    fl_str text = fl_str_trim(fl_cstr(typed));
    bool is_percent = fl_str_ends(text, FL_STR("%"));
    if (is_percent)
        text = fl_str_trim(fl_str_slice(text, 0, text.len - 1));
    else if (fl_parse_uint(text, &out->count) && out->count > 0)
        return true;

    if (!fl_parse_double(text, &out->real))
        return fl_fail(err, FL_BAD_USAGE,
                       "the size of %s is `%s`; give a fraction (0.2), a percentage (20%%) or a "
                       "count of rows (500)",
                       name, typed);
    if (is_percent)
        out->real /= 100;
    if (out->real > 0 && out->real < 1)
        out->share = exact_share(out->real);
    if (out->share == 0 || out->share == FL_WHOLE)
        return fl_fail(err, FL_BAD_INPUT,
                       "the size of %s is %s, which is %g%% of the rows; give more than 0 and "
                       "less than 100%%, or a count of rows as a whole number",
                       name, typed, out->real * 100);
    if (is_percent)
        out->real = (double)out->share / (double)FL_WHOLE;
    return true;
}

static bool takes_rest(const fl_size *size)
{
    return size->count == 0 && size->share == 0;
}

static uint64_t count_of(const fl_size *size, uint32_t total, bool round_up, bool in_doubles)
{
    if (size->share == 0)
        return size->count;
    if (in_doubles)
        return (uint64_t)(round_up ? ceil(size->real * total) : floor(size->real * total));
    return (uint64_t)(((unsigned __int128)size->share * total + (round_up ? FL_WHOLE - 1 : 0)) /
                      FL_WHOLE);
}

/* Adds "(test 0.6, validation 0.5)" and the way out. */
static bool blame_sizes(const fl_size *sizes, size_t count, fl_error *err)
{
    fl_buf list = {0};
    for (size_t i = 0; i < count; i++)
        if (!takes_rest(&sizes[i]))
            fl_buf_printf(&list, "%s%s %s", list.len ? ", " : "", sizes[i].name, sizes[i].typed);
    fl_error_append(err, "choose smaller sizes than %s", fl_buf_cstr(&list));
    fl_buf_free(&list);
    return false;
}

static bool check_shares(const fl_size *sizes, size_t count, bool *is_whole, fl_error *err)
{
    uint64_t shares = 0;
    for (size_t i = 0; i < count; i++)
        shares += sizes[i].share;
    *is_whole = shares == FL_WHOLE;
    if (shares <= FL_WHOLE)
        return true;
    fl_error_set(err, FL_BAD_INPUT, "the sizes add up to %g%%, which is over 100%%",
                 (double)shares * 100 / (double)FL_WHOLE);
    return blame_sizes(sizes, count, err);
}

bool fl_sizes_resolve(const fl_size *sizes, size_t count, uint32_t total, const char *unit,
                      bool in_doubles, uint32_t *out, fl_error *err)
{
    bool is_whole;
    if (!check_shares(sizes, count, &is_whole, err))
        return false;
    uint64_t taken = 0;
    bool all_shares = true;
    for (size_t i = 0; i < count; i++) {
        uint64_t wanted = count_of(&sizes[i], total, i > 0, in_doubles);
        if (wanted > total) {
            fl_error_set(err, FL_BAD_INPUT, "%s is to have %" PRIu64 " %s, but there are only %u",
                         sizes[i].name, wanted, unit, total);
            return blame_sizes(sizes, count, err);
        }
        out[i] = (uint32_t)wanted;
        taken += wanted;
        all_shares &= sizes[i].share > 0;
    }
    /* Rounding must not make fractions that fit fail, nor leave a row out of a whole. */
    uint64_t held_out = taken - out[0];
    if (all_shares && held_out < total && (taken > total || (is_whole && !in_doubles))) {
        out[0] = (uint32_t)(total - held_out);
        taken = total;
    }
    if (taken > total) {
        fl_error_set(err, FL_BAD_INPUT, "the sizes add up to %" PRIu64 " %s, but there are only %u",
                     taken, unit, total);
        return blame_sizes(sizes, count, err);
    }
    for (size_t i = 0; i < count; i++) {
        if (takes_rest(&sizes[i]))
            out[i] = (uint32_t)(total - taken);
        if (out[i] > 0)
            continue;
        fl_error_set(err, FL_BAD_INPUT, "%s would get none of the %u %s", sizes[i].name, total,
                     unit);
        return takes_rest(&sizes[i]) ? blame_sizes(sizes, count, err)
                                     : fl_advise(err, "give it more than %s", sizes[i].typed);
    }
    return true;
}
