#include "value/lookalike.h"

#include "base/number.h"
#include "base/utf8.h"

/* A comma may mark decimals or thousands. */
static bool looks_like_number(fl_str text)
{
    char bare[FL_NUMBER_SIZE];
    size_t len = 0;
    double number;
    if (text.len > sizeof bare)
        return false;
    for (size_t i = 0; i < text.len; i++)
        if (text.ptr[i] != ',')
            bare[len++] = text.ptr[i];
    return fl_parse_double((fl_str){bare, len}, &number);
}

void fl_lookalike_add(fl_lookalike *field, fl_str text, uint64_t times)
{
    if ((text = fl_str_trim(text)).len == 0)
        return;
    if (!looks_like_number(text)) {
        field->first_other = field->others ? field->first_other : text;
        field->others += times;
        return;
    }
    field->numbers += times;
    field->has_codes |= text.len > 1 && text.ptr[0] == '0' && fl_is_digit(text.ptr[1]);
    if (!field->first_with_comma.len && memchr(text.ptr, ',', text.len))
        field->first_with_comma = text;
}

bool fl_lookalike_explain(const fl_lookalike *field, fl_buf *out)
{
    fl_str other = field->first_other;
    if (field->has_codes || field->numbers <= field->others)
        return false;
    if (field->first_with_comma.len)
        fl_buf_printf(
            out,
            "`%.*s` has a comma; if that marks decimals, convert the field with --set and "
            "`| replace(\",\", \".\") | float(none)`",
            FL_STR_ARG(field->first_with_comma));
    else if (other.len)
        fl_buf_printf(out, "`%.*s` is no number; convert the field with --set and `| float(none)`",
                      (int)fl_utf8_offset(other, 40), other.ptr);
    else
        fl_buf_text(out, "its numbers are kept as text; convert it with --set and `| float(none)`");
    return true;
}
