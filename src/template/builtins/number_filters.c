/* Jinja's filters on numbers. */
#include <math.h>

#include "base/number.h"
#include "template/builtins/builtins.h"

static j_value to_float(j_machine *m, const j_invocation *call)
{
    j_value value = call->self;
    j_require_defined(m, value);
    if (j_is_number(value) ||
        (value.kind == J_STR && j_parse_number(j_text(value), J_AS_FLOAT, &m->arena, &value)))
        return j_float(j_real(value));
    return call->a[0].kind ? call->a[0] : j_float(0);
}

static j_value to_int(j_machine *m, const j_invocation *call)
{
    j_value value = call->self, parsed;
    int64_t base = j_as_int(m, call->a[1], 10);
    j_require_defined(m, value);
    if (value.kind == J_STR &&
        ((base >= 0 && base <= 36 &&
          j_parse_number(j_text(value), (int)base, &m->arena, &parsed)) ||
         (j_parse_number(j_text(value), J_AS_FLOAT, &m->arena, &parsed) && isfinite(parsed.real))))
        value = parsed;
    if (!j_is_number(value) || isnan(j_real(value)))
        return call->a[0].kind ? call->a[0] : j_int(0);
    return value.kind == J_FLOAT  ? j_truncate(m, value.real)
           : value.kind == J_BOOL ? j_int(value.integer)
                                  : value;
}

static j_value require_number(j_machine *m, j_value value)
{
    j_require_defined(m, value);
    if (!j_is_number(value))
        j_fail(m, "expected a number, but this is %s; convert it with `| float` or `| int`",
               j_type_name(value));
    return value.kind == J_BOOL ? j_int(value.integer) : value;
}

static j_value absolute(j_machine *m, const j_invocation *call)
{
    j_value value = require_number(m, call->self);
    return value.kind == J_FLOAT ? j_float(fabs(value.real))
           : j_real(value) < 0   ? j_operate(m, J_SUBTRACT, j_int(0), value)
                                 : value;
}

/* Half to even, on the exact value. */
static j_value round_common(j_machine *m, j_value value, int64_t places)
{
    if (value.kind == J_FLOAT && places >= 0) {
        if (isfinite(value.real) && places < 400)
            fl_parse_double(fl_cstr(fl_arena_format(&m->arena, "%.*f", (int)places, value.real)),
                            &value.real);
        return value;
    }
    if (places >= 0)
        return value;
    j_value unit =
        j_operate(m, J_POWER, j_int(10), j_operate(m, J_SUBTRACT, j_int(0), j_int(places)));
    j_value units = j_operate(m, J_FLOOR_DIVIDE, value, unit);
    int half =
        j_order(m, j_operate(m, J_MULTIPLY, j_operate(m, J_MODULO, value, unit), j_int(2)), unit);
    bool up = half == 1 || (half == 0 && j_truth(j_operate(m, J_MODULO, units, j_int(2))));
    j_value rounded = j_operate(m, J_MULTIPLY, j_operate(m, J_ADD, units, j_int(up)), unit);
    return value.kind == J_FLOAT ? j_float(copysign(rounded.real, value.real)) : rounded;
}

static j_value round_number(j_machine *m, const j_invocation *call)
{
    j_value value = require_number(m, call->self);
    int64_t places = j_as_int(m, call->a[0], 0);
    size_t method =
        call->a[1].kind ? fl_str_word_index("common ceil floor", j_as_text(m, call->a[1])) : 0;
    if (method == FL_NONE)
        j_fail(m, "the method of `round` must be common, ceil or floor");
    if (method == 0)
        return round_common(m, value, places);
    j_value scale = j_operate(m, J_POWER, j_int(10), j_int(places));
    double scaled = j_real(j_operate(m, J_MULTIPLY, value, scale));
    return j_operate(m, J_DIVIDE, j_truncate(m, method == 1 ? ceil(scaled) : floor(scaled)), scale);
}

const j_builtin j_number_filters[] = {
    {"int", to_int, .parameters = "default base"},
    {"float", to_float, .parameters = "default"},
    {"abs", absolute, .parameters = ""},
    {"round", round_number, .parameters = "precision method"},
    {0},
};
