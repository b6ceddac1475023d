/* Arithmetic, on numbers and on sequences. */
#include <math.h>

#include "template/machine.h"

static const char *const signs[] = {"+", "-", "*", "/", "//", "%", "**"};

j_value j_truncate(j_machine *m, double real)
{
    if (!(fabs(real) < 0x1p126))
        j_fail(m, "cannot make an integer of %g", real);
    return j_wide_in(&m->arena, (__int128)real);
}

static j_value operate_on_floats(j_machine *m, j_operator op, double a, double b)
{
    if (op == J_ADD || op == J_SUBTRACT || op == J_MULTIPLY)
        return j_float(op == J_ADD ? a + b : op == J_SUBTRACT ? a - b : a * b);
    if (op == J_POWER ? a == 0 && b < 0 : b == 0)
        j_fail(m, "division by zero");
    if (op == J_DIVIDE)
        return j_float(a / b);
    if (op == J_POWER) {
        double power = pow(a, b);
        if (!isfinite(power) && isfinite(a) && isfinite(b))
            j_fail(m, "this power is too large, or not a real number");
        return j_float(power);
    }
    double remainder = fmod(a, b), quotient = (a - remainder) / b;
    if (remainder != 0 && (remainder < 0) != (b < 0)) {
        remainder += b;
        quotient--;
    }
    if (op == J_MODULO)
        return j_float(remainder != 0 ? remainder : copysign(0, b));
    return j_float(quotient != 0 ? floor(quotient) + (quotient - floor(quotient) > 0.5)
                                 : copysign(0, a / b));
}

/* Both fit in 127 bits, and so must the product. */
static __int128 multiply(j_machine *m, __int128 a, __int128 b)
{
    if (fabs((double)a * (double)b) >= 0x1p126)
        j_fail(m, "arithmetic on integers beyond 127 bits is not supported");
    return a * b;
}

static __int128 operate_on_integers(j_machine *m, j_operator op, __int128 a, __int128 b)
{
    if (op == J_ADD || op == J_SUBTRACT)
        return multiply(m, a, 1) + multiply(m, b, op == J_ADD ? 1 : -1);
    if (op == J_MULTIPLY)
        return multiply(m, a, b);
    if (op == J_POWER) {
        __int128 power = 1;
        for (; b > 0; b /= 2, a = b > 0 ? multiply(m, a, a) : a)
            power = b % 2 ? multiply(m, power, a) : power;
        return power;
    }
    if (b == 0)
        j_fail(m, "division by zero");
    bool adjusts = a % b != 0 && (a < 0) != (b < 0);
    return op == J_MODULO ? a % b + (adjusts ? b : 0) : a / b - adjusts;
}

j_value j_join(j_machine *m, const j_value *texts, size_t count)
{
    size_t length = 0;
    for (size_t i = 0; i < count; i++)
        length += texts[i].len;
    j_need_room(m, length, 1);
    j_spend(m, length / 16);
    if (texts[0].len == length || texts[count - 1].len == length)
        return j_str(j_text(texts[texts[0].len ? 0 : count - 1]));
    char *joined = fl_arena_alloc(&m->arena, length), *end = joined;
    for (size_t i = 0; i < count; i++)
        if (texts[i].len > 0)
            end = mempcpy(end, texts[i].text, texts[i].len);
    return j_str((fl_str){joined, length});
}

static j_value join(j_machine *m, j_value a, j_value b)
{
    return j_join(m, (j_value[]){a, b}, 2);
}

static j_value repeat(j_machine *m, j_value sequence, int64_t times)
{
    size_t size = sequence.kind == J_STR ? sequence.len : sequence.list->count,
           count = size && times > 0 ? (size_t)times : 0;
    j_need_room(m, count, size);
    if (sequence.kind == J_STR) {
        size_t start = m->text.len;
        for (j_spend(m, count); count > 0; count--)
            j_write(m, j_text(sequence));
        j_value text = j_take_text(m, start);
        text.flavour = sequence.flavour;
        return text;
    }
    j_value copies = j_collection(m, sequence.kind, count * size);
    for (size_t i = 0; i < count * size; i++)
        j_append(m, copies, sequence.list->items[i % size]);
    return copies;
}

static bool is_sequence(j_value value)
{
    return value.kind == J_STR || value.kind == J_LIST || value.kind == J_TUPLE;
}

j_value j_operate(j_machine *m, j_operator op, j_value a, j_value b)
{
    if (a.kind == J_INT && b.kind == J_INT) {
        int64_t result;
        if (op == J_ADD
                ? !__builtin_add_overflow(a.integer, b.integer, &result)
                : op == J_SUBTRACT && !__builtin_sub_overflow(a.integer, b.integer, &result))
            return j_int(result);
        if (op == J_MODULO && a.integer >= 0 && b.integer > 0)
            return j_int(a.integer % b.integer);
    }
    if (op == J_CONCAT)
        return join(m, j_stringify(m, a), j_stringify(m, b));
    if (op == J_ADD && a.kind == J_STR && b.kind == J_STR) {
        bool markup = a.flavour || b.flavour;
        j_value sum = markup ? join(m, j_escape(m, a), j_escape(m, b)) : join(m, a, b);
        sum.flavour = markup;
        return sum;
    }
    if (j_is_number(a) && j_is_number(b)) {
        if (a.kind == J_FLOAT || b.kind == J_FLOAT || op == J_DIVIDE ||
            (op == J_POWER && j_real(b) < 0))
            return operate_on_floats(m, op, j_real(a), j_real(b));
        return j_wide_in(&m->arena, operate_on_integers(m, op, j_wide(m, a), j_wide(m, b)));
    }
    if (op == J_MODULO && a.kind == J_STR)
        return j_percent(m, j_text(a), b);
    if (op == J_ADD && a.kind == b.kind && is_sequence(a)) {
        j_value sum = j_collect(m, a.kind, a);
        for (size_t i = 0; i < b.list->count; i++)
            j_append(m, sum, b.list->items[i]);
        return sum;
    }
    if (op == J_MULTIPLY &&
        ((is_sequence(a) && j_is_small_int(b)) || (j_is_small_int(a) && is_sequence(b))))
        return is_sequence(a) ? repeat(m, a, b.integer) : repeat(m, b, a.integer);
    j_require_defined(m, a);
    j_require_defined(m, b);
    bool is_cut = m->template->dialect == FL_JINJA_PROMPT && b.kind == J_STR &&
                  m->node->kind == J_BINARY && m->node->b->kind == J_FILTER &&
                  fl_str_is(j_text(m->node->b->constant), "truncate");
    j_fail(m, "cannot compute %s %s %s%s", j_type_name(a), signs[op], j_type_name(b),
           is_cut ? "; promptsource turns the last operand before }} into text, so put brackets "
                    "round the whole expression"
           : op == J_ADD && (a.kind == J_STR || b.kind == J_STR) ? "; ~ joins any values as text"
                                                                 : "");
}
