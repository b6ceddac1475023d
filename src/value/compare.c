#include "value/compare.h"

#include <math.h>
#include <stdlib.h>

#include "base/alloc.h"
#include "value/array.h"

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

static int rank(const fl_value *value)
{
    if (fl_is_array(value))
        return FL_LIST;
    return value->kind == FL_NULL ? FL_MAP + 1 : fl_is_number(value) ? FL_INT : (int)value->kind;
}

/* A long double holds every 64-bit integer and every double exactly. */
static long double widened(const fl_value *value)
{
    if (value->kind == FL_INT)
        return (long double)value->integer;
    return value->kind == FL_UINT ? (long double)value->natural : fl_value_real(value);
}

static int compare_numbers(const fl_value *a, const fl_value *b)
{
    if (a->kind == FL_INT && b->kind == FL_INT)
        return ORDER(a->integer, b->integer);
    if (a->kind == FL_BIGINT && b->kind == FL_BIGINT &&
        (a->text[0] == '-') == (b->text[0] == '-')) {
        int order = a->len != b->len ? ORDER(a->len, b->len) : memcmp(a->text, b->text, a->len);
        return a->text[0] == '-' ? -order : order;
    }
    long double x = widened(a), y = widened(b);
    return isnan(x) || isnan(y) ? !!isnan(x) - !!isnan(y) : ORDER(x, y);
}

static int compare_keys(const fl_value *a, const fl_value *b)
{
    fl_buf x = {0}, y = {0};
    fl_value_key(a, &x);
    fl_value_key(b, &y);
    int order = fl_str_compare(fl_buf_view(&x), fl_buf_view(&y));
    fl_buf_free(&x);
    fl_buf_free(&y);
    return order;
}

int fl_value_compare(const fl_value *a, const fl_value *b)
{
    if (rank(a) != rank(b))
        return ORDER(rank(a), rank(b));
    switch (fl_is_array(a) ? FL_LIST : a->kind) {
    case FL_NULL:
        return 0;
    case FL_BOOL:
        return a->boolean - b->boolean;
    case FL_TEXT:
    case FL_BYTES:
        return fl_str_compare(fl_value_str(a), fl_value_str(b));
    case FL_LIST:
        for (size_t i = 0; i < FL_MIN(a->len, b->len); i++) {
            fl_value x = fl_item(a, i), y = fl_item(b, i);
            int order = fl_value_compare(&x, &y);
            if (order)
                return order;
        }
        return ORDER(a->len, b->len);
    case FL_MAP:
        return compare_keys(a, b);
    default:
        return compare_numbers(a, b);
    }
}

static int compare_members(const void *a, const void *b)
{
    return fl_str_compare(((const fl_member *)a)->key, ((const fl_member *)b)->key);
}

static void add_members(const fl_value *map, fl_buf *out)
{
    fl_member *sorted = fl_calloc(map->len, sizeof *sorted);
    for (size_t i = 0; i < map->len; i++)
        sorted[i] = map->members[i];
    qsort(sorted, map->len, sizeof *sorted, compare_members);
    for (size_t i = 0; i < map->len; i++) {
        fl_value key = fl_text(sorted[i].key);
        fl_value_key(&key, out);
        fl_value_key(&sorted[i].value, out);
    }
    free(sorted);
}

static fl_value canonical(const fl_value *value)
{
    if (value->kind != FL_DOUBLE)
        return *value;
    double real = value->real;
    if (real == floor(real) && real >= -0x1p63 && real < 0x1p64)
        return real < 0 ? fl_int((int64_t)real) : fl_uint((uint64_t)real);
    return fl_double(isnan(real) ? NAN : real);
}

void fl_value_key(const fl_value *value, fl_buf *out)
{
    fl_value plain = value ? canonical(value) : fl_null();
    fl_buf_char(out, (char)(fl_is_array(&plain) ? FL_LIST : plain.kind));
    if (plain.kind == FL_BOOL)
        fl_buf_char(out, (char)plain.boolean);
    else if (plain.kind == FL_INT || plain.kind == FL_UINT || plain.kind == FL_DOUBLE)
        fl_buf_add(out, &plain.natural, sizeof plain.natural);
    else if (plain.kind != FL_NULL)
        fl_buf_add(out, &plain.len, sizeof plain.len);

    if (plain.kind == FL_TEXT || plain.kind == FL_BYTES || plain.kind == FL_BIGINT)
        fl_buf_str(out, fl_value_str(&plain));
    else if (plain.kind == FL_MAP)
        add_members(&plain, out);
    for (size_t i = 0; fl_is_list(&plain) && i < plain.len; i++) {
        fl_value item = fl_item(&plain, i);
        fl_value_key(&item, out);
    }
}
