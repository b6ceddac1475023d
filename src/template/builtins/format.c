/* Python's two ways to format: text % values, and text.format(). */
#include <math.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "template/machine.h"

typedef struct {
    fl_str fill;
    char align, sign, grouping, type;
    bool alternate, pads_digits;
    int64_t width, precision; /* the precision is -1 if not given */
} format_spec;

static void write_integer(j_machine *m, __int128 value, const format_spec *spec)
{
    int base = spec->type == 'b' ? 2 : spec->type == 'o' ? 8 : (spec->type | 0x20) == 'x' ? 16 : 10;
    char digits[128], *end = digits + sizeof digits, *at = end;
    do
        *--at =
            (spec->type == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[abs((int)(value % base))];
    while ((value /= base) != 0);
    if (spec->precision > end - at)
        fl_buf_repeat(&m->text, '0', (size_t)(spec->precision - (end - at)));
    fl_buf_add(&m->text, at, (size_t)(end - at));
}

static void write_float(j_machine *m, double value, const format_spec *spec)
{
    int precision = spec->precision < 0 ? 6 : (int)spec->precision;
    size_t start = m->text.len;
    if (!spec->type && spec->precision < 0) {
        fl_buf_double(&m->text, value);
    } else if (spec->type == '%') {
        fl_buf_printf(&m->text, "%.*f%%", precision, value * 100);
    } else {
        char type = (char)(spec->type ? spec->type | 0x20 : 'g');
        fl_buf_printf(&m->text,
                      type == 'f'       ? (spec->alternate ? "%#.*f" : "%.*f")
                      : type == 'e'     ? "%.*e"
                      : spec->alternate ? "%#.*g"
                                        : "%.*g",
                      precision, value);
        if (!spec->type && !strpbrk(fl_buf_cstr(&m->text) + start, ".en"))
            fl_buf_text(&m->text, ".0");
        for (size_t i = start; spec->type && type != spec->type && i < m->text.len; i++)
            m->text.data[i] =
                (char)(fl_is_letter(m->text.data[i]) ? m->text.data[i] & ~0x20 : m->text.data[i]);
    }
}

static fl_str group_digits(j_machine *m, fl_str number, char separator)
{
    size_t whole = 0, start = m->text.len;
    while (whole < number.len && fl_is_digit(number.ptr[whole]))
        whole++;
    for (size_t i = 0; i < number.len; i++) {
        if (i > 0 && i < whole && (whole - i) % 3 == 0)
            fl_buf_char(&m->text, separator);
        fl_buf_char(&m->text, number.ptr[i]);
    }
    return j_text(j_take_text(m, start));
}

static void write_fill(j_machine *m, fl_str fill, size_t count)
{
    j_need_room(m, count, fill.len);
    j_spend(m, count);
    while (count-- > 0)
        fl_buf_str(&m->text, fill);
}

static void write_padded(j_machine *m, fl_str prefix, fl_str body, const format_spec *spec,
                         char usual_align)
{
    size_t length = prefix.len + fl_utf8_length(body),
           padding = (size_t)spec->width > length ? (size_t)spec->width - length : 0;
    char align = (char)(spec->align                               ? spec->align
                        : spec->pads_digits && usual_align == '>' ? '='
                                                                  : usual_align);
    fl_str fill = spec->fill.len ? spec->fill : spec->pads_digits ? FL_STR("0") : FL_STR(" ");
    size_t before = align == '>'   ? padding
                    : align == '^' ? padding / 2
                                   : 0,
           inside = align == '=' ? padding : 0;
    write_fill(m, fill, before);
    j_write(m, prefix);
    write_fill(m, fill, inside);
    j_write(m, body);
    write_fill(m, fill, padding - before - inside);
}

static void write_number(j_machine *m, j_value value, const format_spec *spec)
{
    bool as_integer = spec->type ? strchr("diuxXob", spec->type) != NULL : value.kind != J_FLOAT;
    j_require_defined(m, value);
    if (!j_is_number(value) ||
        (as_integer ? value.kind == J_FLOAT : spec->type && !strchr("eEfFgG%", spec->type)))
        j_fail(m, "the format `%c` cannot print %s", spec->type, j_type_name(value));
    size_t start = m->text.len;
    double real = j_real(value);
    if (as_integer)
        write_integer(m, j_wide(m, value), spec);
    else
        write_float(m, fabs(real), spec);
    fl_str body = j_text(j_take_text(m, start));
    char prefix[3];
    size_t len = 0;
    if ((signbit(real) && !isnan(real)) || spec->sign == '+' || spec->sign == ' ')
        prefix[len++] = (char)(signbit(real) ? '-' : spec->sign);
    if (spec->alternate && spec->type && strchr("xXob", spec->type)) {
        prefix[len++] = '0';
        prefix[len++] = spec->type;
    }
    write_padded(m, (fl_str){prefix, len},
                 spec->grouping ? group_digits(m, body, spec->grouping) : body, spec, '>');
}

static void write_text(j_machine *m, j_value value, char conversion, const format_spec *spec,
                       char usual_align)
{
    size_t start = m->text.len;
    if (conversion == 'r')
        j_write_repr(m, value);
    else if (conversion == 'c' && value.kind == J_INT && value.integer >= 0 &&
             value.integer < 0xD800)
        fl_buf_code_point(&m->text, (uint32_t)value.integer);
    else
        j_write_str(m, value);
    fl_str text = j_text(j_take_text(m, start));
    if (spec->precision >= 0)
        text.len = fl_utf8_offset(text, (size_t)spec->precision);
    write_padded(m, FL_STR(""), text, spec, usual_align);
}

/* Takes the next character if it is one of `set`; else gives NUL. */
static char take_among(fl_str *rest, const char *set)
{
    if (rest->len == 0 || !rest->ptr[0] || !strchr(set, rest->ptr[0]))
        return '\0';
    *rest = fl_str_from(*rest, 1);
    return rest->ptr[-1];
}

static int64_t take_count(j_machine *m, fl_str *rest)
{
    int64_t count = 0;
    for (char digit; (digit = take_among(rest, "0123456789"));) {
        count = count * 10 + (digit - '0');
        j_need_room(m, (uint64_t)count, 16);
    }
    return count;
}

/* Takes the text before the first of `stops`. */
static fl_str take_until(fl_str *rest, const char *stops)
{
    fl_str taken = {rest->ptr, 0};
    while (taken.len < rest->len && !(rest->ptr[taken.len] && strchr(stops, rest->ptr[taken.len])))
        taken.len++;
    *rest = fl_str_from(*rest, taken.len);
    return taken;
}

static format_spec take_percent_spec(j_machine *m, fl_str *rest)
{
    format_spec spec = {0};
    for (char flag; (flag = take_among(rest, "-+ 0#"));) {
        spec.align = (char)(flag == '-' ? '<' : spec.align);
        spec.sign = (char)(flag == '+' || (flag == ' ' && !spec.sign) ? flag : spec.sign);
        spec.pads_digits |= flag == '0';
        spec.alternate |= flag == '#';
    }
    spec.width = take_count(m, rest);
    spec.precision = take_among(rest, ".") ? take_count(m, rest) : -1;
    if (!(spec.type = take_among(rest, "srcdiuxXoeEfFgG")))
        j_fail(m, "the %% format is incomplete or not supported; write %%%% for a percent sign");
    spec.pads_digits &= !spec.align && !strchr("src", spec.type);
    return spec;
}

j_value j_percent(j_machine *m, fl_str format, j_value values)
{
    j_list list = values.kind == J_TUPLE ? *values.list : (j_list){.items = &values, .count = 1};
    size_t start = m->text.len, used = 0;
    for (j_write(m, take_until(&format, "%")); take_among(&format, "%");
         j_write(m, take_until(&format, "%"))) {
        if (take_among(&format, "%")) {
            fl_buf_char(&m->text, '%');
            continue;
        }
        const j_value *found = used < list.count ? &list.items[used] : NULL;
        if (take_among(&format, "(")) {
            found =
                values.kind == J_DICT ? j_find(m, values, j_str(take_until(&format, ")"))) : NULL;
            take_among(&format, ")");
        }
        if (!found)
            j_fail(m, "the %% format asks for a value that was not given");
        used++;
        j_value value = *found;
        format_spec spec = take_percent_spec(m, &format);
        if (strchr("diu", spec.type) && value.kind == J_FLOAT)
            value = j_truncate(m, value.real);
        if (strchr("src", spec.type))
            write_text(m, value, spec.type, &spec, '>');
        else
            write_number(m, value, &spec);
    }
    if (used < list.count && values.kind != J_DICT && values.kind != J_LIST &&
        values.kind != J_UNDEFINED && values.kind != J_RANGE)
        j_fail(m, "the %% format has no place for some of its values");
    return j_take_text(m, start);
}

static format_spec parse_brace_spec(j_machine *m, fl_str rest)
{
    format_spec spec = {0};
    fl_str after_fill = fl_str_from(rest, fl_utf8_offset(rest, 1));
    if ((spec.align = take_among(&after_fill, "<>^="))) {
        spec.fill = (fl_str){rest.ptr, rest.len - after_fill.len - 1};
        rest = after_fill;
    } else {
        spec.align = take_among(&rest, "<>^=");
    }
    spec.sign = take_among(&rest, "+- ");
    spec.alternate = take_among(&rest, "#");
    spec.pads_digits = take_among(&rest, "0");
    spec.width = take_count(m, &rest);
    spec.grouping = take_among(&rest, ",_");
    spec.precision = take_among(&rest, ".") ? take_count(m, &rest) : -1;
    spec.type = take_among(&rest, "sdxXobeEfFgG%");
    if (rest.len > 0 || (spec.grouping && spec.pads_digits))
        j_fail(m, "this format specification is malformed or not supported");
    return spec;
}

static j_value take_field(j_machine *m, fl_str *rest, const j_arguments *args, size_t *next)
{
    fl_str name = take_until(rest, ".[!:}");
    uint64_t index = name.len ? 0 : (*next)++;
    bool by_position = name.len == 0 || fl_parse_uint(name, &index);
    const j_value *found = by_position ? (index < args->count ? &args->values[index] : NULL)
                           : args->keywords.kind ? j_find(m, args->keywords, j_str(name))
                                                 : NULL;
    if (!found)
        j_fail(m, "format() was given no value for {%.*s}", FL_STR_ARG(name));
    j_value value = *found;
    for (char step; (step = take_among(rest, ".["));) {
        name = take_until(rest, step == '[' ? "]" : ".[!:}");
        take_among(rest, "]");
        value = j_subscript(m, value,
                            fl_parse_uint(name, &index) ? j_int((int64_t)index) : j_str(name));
    }
    return value;
}

static void write_braces(j_machine *m, fl_str format, const j_arguments *args, size_t *next,
                         bool nested);

static void write_field(j_machine *m, fl_str *rest, const j_arguments *args, size_t *next,
                        bool nested)
{
    j_value value = take_field(m, rest, args, next);
    char conversion = (char)(take_among(rest, "!") ? take_among(rest, "rs") : '\0');
    fl_str typed = {rest->ptr, 0};
    if (take_among(rest, ":")) {
        typed.ptr = rest->ptr;
        for (int depth = 0; typed.len < rest->len && (depth > 0 || typed.ptr[typed.len] != '}');
             typed.len++)
            depth += (typed.ptr[typed.len] == '{') - (typed.ptr[typed.len] == '}');
        *rest = fl_str_from(*rest, typed.len);
    }
    if (!take_among(rest, "}") || (nested && typed.len > 0))
        j_fail(m, "a { in the format is not closed as it should be; write {{ for a brace");
    size_t start = m->text.len;
    write_braces(m, typed, args, next, true);
    format_spec spec = parse_brace_spec(m, j_text(j_take_text(m, start)));
    if (j_is_number(value) && !conversion && typed.len > 0)
        write_number(m, value, &spec);
    else if (typed.len == 0 ||
             ((conversion || value.kind == J_STR) && (!spec.type || spec.type == 's')))
        write_text(m, value, conversion, &spec, '<');
    else
        j_fail(m, "the format `%.*s` cannot print %s", FL_STR_ARG(typed), j_type_name(value));
}

static void write_braces(j_machine *m, fl_str format, const j_arguments *args, size_t *next,
                         bool nested)
{
    for (j_write(m, take_until(&format, "{}")); format.len > 0;
         j_write(m, take_until(&format, "{}"))) {
        char brace = take_among(&format, "{}");
        if (take_among(&format, brace == '{' ? "{" : "}"))
            fl_buf_char(&m->text, brace);
        else if (brace == '{')
            write_field(m, &format, args, next, nested);
        else
            j_fail(m, "a single } in the format; write }} for a brace");
    }
}

j_value j_format(j_machine *m, fl_str format, const j_arguments *args)
{
    size_t start = m->text.len, next = 0;
    write_braces(m, format, args, &next, false);
    return j_take_text(m, start);
}
