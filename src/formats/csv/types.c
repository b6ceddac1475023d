#include "formats/csv/types.h"

#include <math.h>

#include "base/number.h"

static unsigned classify_number(fl_str cell, fl_value *value)
{
    size_t start = cell.ptr[0] == '-', at = start;
    uint64_t magnitude = 0;
    for (; at < cell.len && fl_is_digit(cell.ptr[at]); at++)
        magnitude = magnitude * 10 + (uint64_t)(cell.ptr[at] - '0');
    size_t digits = at - start;
    if (digits > 1 && cell.ptr[start] == '0')
        return FL_CELL_TEXT;
    if (at == cell.len && digits > 0) {
        int64_t integer = (int64_t)(start ? 0 - magnitude : magnitude);
        if (digits > 18 && !fl_parse_int(cell, &integer))
            return FL_CELL_TEXT;
        *value = fl_int(integer);
        return magnitude > (uint64_t)FL_EXACT_IN_DOUBLE ? FL_CELL_LONG_INT : FL_CELL_INT;
    }
    double real;
    if (!fl_parse_double(cell, &real) || isinf(real))
        return FL_CELL_TEXT;
    *value = fl_double(real);
    return FL_CELL_FLOAT;
}

/* As Python, R and JSON's writers spell them. */
static bool is_not_finite(fl_str cell, fl_value *value)
{
    bool is_negative = cell.ptr[0] == '-';
    fl_str rest = fl_str_from(cell, is_negative);
    if (rest.len != 3 && rest.len != 8)
        return false;
    if (fl_str_is(cell, "NaN") || fl_str_is(cell, "nan"))
        *value = fl_double(NAN);
    else if (fl_str_is(rest, "inf") || fl_str_is(rest, "Inf") || fl_str_is(rest, "Infinity"))
        *value = fl_double(is_negative ? -INFINITY : INFINITY);
    return value->kind == FL_DOUBLE;
}

unsigned fl_csv_classify(fl_str cell, fl_value *value)
{
    *value = cell.len ? fl_text(cell) : fl_null();
    if (cell.len == 0)
        return 0;
    if (!fl_is_digit(cell.ptr[cell.len - 1]) && is_not_finite(cell, value))
        return FL_CELL_NOT_FINITE;
    if (fl_is_digit(cell.ptr[0]) || cell.ptr[0] == '-' || cell.ptr[0] == '.')
        return classify_number(cell, value);
    bool is_true = cell.len == 4 &&
                   (fl_str_is(cell, "true") || fl_str_is(cell, "True") || fl_str_is(cell, "TRUE"));
    if (!is_true && !(cell.len == 5 && (fl_str_is(cell, "false") || fl_str_is(cell, "False") ||
                                        fl_str_is(cell, "FALSE"))))
        return FL_CELL_TEXT;
    *value = fl_bool(is_true);
    return FL_CELL_BOOL;
}

const fl_type *fl_csv_type(unsigned evidence)
{
    if (evidence & FL_CELL_MARKED)
        evidence &= ~(unsigned)(FL_CELL_MARKED | FL_CELL_AS_TEXT);
    if (evidence == 0)
        return &fl_type_null;
    if (evidence == FL_CELL_BOOL)
        return &fl_type_bool;
    if (!(evidence & ~(unsigned)(FL_CELL_INT | FL_CELL_LONG_INT)))
        return &fl_type_int64;
    unsigned fractions = evidence & FL_CELL_COMMA ? FL_CELL_COMMA | FL_CELL_GROUPED : FL_CELL_FLOAT;
    return evidence == FL_CELL_NOT_FINITE ||
                   evidence & ~(FL_CELL_INT | FL_CELL_NOT_FINITE | fractions)
               ? &fl_type_string
               : &fl_type_float64;
}

void fl_csv_read_cell(fl_str cell, const fl_field *field, bool keeps_empty, fl_arena *arena,
                      fl_member *out)
{
    *out = (fl_member){field->name, cell.len || keeps_empty ? fl_text(cell) : fl_null(), NULL};
    if (field->type->kind == FL_TYPE_STRING || field->type->kind == FL_TYPE_NULL)
        return;
    unsigned kind = fl_csv_classify(cell, &out->value);
    bool negative_zero = kind == FL_CELL_INT && out->value.integer == 0 && cell.len > 1;
    if (kind == FL_CELL_INT && field->type->kind == FL_TYPE_FLOAT)
        out->value = fl_double(negative_zero ? -0.0 : (double)out->value.integer);
    if (out->value.kind == FL_DOUBLE || out->value.kind == FL_BOOL || negative_zero)
        out->spelling = fl_arena_str(arena, cell).ptr;
}
