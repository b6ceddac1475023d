/* Python's int() and float() of a text, for literals and for filters. */
#include <math.h>
#include <utf8proc.h>

#include "base/number.h"
#include "base/utf8.h"
#include "template/builtins/builtins.h"

/* ASCII digits for any script's, and no underscores. Empty if one stands in a wrong place. */
static fl_str plain_digits(fl_str text, fl_arena *arena)
{
    char *plain = fl_arena_alloc(arena, text.len + 1);
    size_t len = 0;
    for (size_t at = 0; at < text.len;) {
        uint32_t code = fl_utf8_next(text, &at), zero = code;
        while (code >= 0x80 && utf8proc_category((int32_t)zero) == UTF8PROC_CATEGORY_ND)
            zero--;
        if (code == '_' && (len == 0 || at == text.len ||
                            (fl_hex_digit(plain[len - 1]) < 0 && (plain[len - 1] | 0x20) != 'x') ||
                            fl_hex_digit(text.ptr[at]) < 0))
            return FL_STR("");
        if (code != '_')
            plain[len++] = (char)(code < 0x80   ? code
                                  : zero < code ? '0' + (code - zero - 1) % 10
                                                : '?');
    }
    return (fl_str){plain, len};
}

static bool parse_integer(fl_str digits, bool negative, int base, fl_arena *arena, j_value *out)
{
    int marked = digits.len < 2 || digits.ptr[0] != '0' ? 0
                 : (digits.ptr[1] | 0x20) == 'x'        ? 16
                 : (digits.ptr[1] | 0x20) == 'o'        ? 8
                 : (digits.ptr[1] | 0x20) == 'b'        ? 2
                                                        : 0;
    if (marked && (base == 0 || base == marked))
        digits = fl_str_from(digits, 2);
    base = base ? base : marked ? marked : 10;
    while (digits.len > 1 && digits.ptr[0] == '0')
        digits = fl_str_from(digits, 1);
    __int128 value = 0;
    bool fits = true;
    for (size_t i = 0; i < digits.len; i++) {
        char c = digits.ptr[i];
        int digit = fl_is_digit(c) ? c - '0' : fl_is_letter(c) ? (c | 0x20) - 'a' + 10 : base;
        if (digit >= base)
            return false;
        fits &= value < (__int128)1 << 120;
        value = fits ? value * base + digit : value;
    }
    *out = j_wide_in(arena, negative ? -value : value);
    if (!fits) {
        *out = j_str(
            fl_cstr(fl_arena_format(arena, "%s%.*s", negative ? "-" : "", FL_STR_ARG(digits))));
        out->kind = J_BIG;
    }
    return digits.len > 0 && (fits || base == 10);
}

bool j_parse_number(fl_str text, int base, fl_arena *arena, j_value *out)
{
    text = plain_digits(fl_strip(text), arena);
    bool negative = fl_str_starts(text, FL_STR("-"));
    fl_str digits = fl_str_from(text, negative || fl_str_starts(text, FL_STR("+")));
    if (base != J_AS_FLOAT)
        return parse_integer(digits, negative, base, arena, out);
    size_t word = digits.len ? fl_str_word_index("nan inf infinity", digits) : FL_NONE;
    *out = j_float(word == 0 ? NAN : negative ? -INFINITY : INFINITY);
    return word != FL_NONE || fl_parse_double(text, &out->real);
}
