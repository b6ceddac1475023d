/* Global functions, and the tests that follow `is`. */
#include <time.h>

#include "template/builtins.h"
#include "template/syntax.h"

j_value j_argument_tuple(j_machine *m, const j_arguments *args)
{
    j_value tuple = j_collection(m, J_TUPLE, args->count);
    for (size_t i = 0; i < args->count; i++)
        j_append(m, tuple, args->values[i]);
    return tuple;
}

static j_value range(j_machine *m, const j_invocation *call)
{
    bool has_start = call->a[1].kind != J_UNSET;
    if (call->a[0].kind == J_NONE || call->a[1].kind == J_NONE)
        j_fail(m, "`range` takes integers, not None");
    int64_t start = has_start ? j_as_int(m, call->a[0], 0) : 0,
            stop = j_as_int(m, call->a[has_start], 0), step = j_as_int(m, call->a[2], 1);
    if (step == 0)
        j_fail(m, "the step of a range cannot be zero");
    __int128 count = ((__int128)stop - start + step - (step > 0 ? 1 : -1)) / step;
    j_value numbers = j_collection(m, J_RANGE, (size_t)FL_MAX(count, 0));
    for (__int128 i = 0; i < count; i++)
        j_append(m, numbers, j_int((int64_t)(start + i * step)));
    size_t mark = m->text.len;
    fl_buf_printf(&m->text, "range(%" PRId64 ", %" PRId64, start, stop);
    fl_buf_printf(&m->text, step == 1 ? ")" : ", %" PRId64 ")", step);
    numbers.list->label = j_take_text(m, mark).text;
    return numbers;
}

static j_value make_dict(j_machine *m, const j_invocation *call)
{
    j_value dict = j_collection(m, (j_kind)call->variant, 8);
    j_update_from(m, dict, call->all);
    return dict;
}

static j_value make_cycler(j_machine *m, const j_invocation *call)
{
    j_value cycler = j_argument_tuple(m, call->all);
    if (call->variant == J_JOINER && cycler.list->count == 0)
        j_append(m, cycler, call->a[0].kind ? call->a[0] : j_str(FL_STR(", ")));
    cycler.kind = (uint8_t)call->variant;
    return cycler;
}

static j_value zip(j_machine *m, const j_invocation *call)
{
    size_t width = call->all->count, shortest = width ? SIZE_MAX : 0;
    j_list *columns = FL_ARENA_ARRAY(&m->arena, j_list, width);
    for (size_t k = 0; k < width; k++) {
        columns[k] = j_items(m, call->all->values[k]);
        shortest = FL_MIN(shortest, columns[k].count);
    }
    j_value rows = j_collection(m, J_GENERATOR, shortest);
    for (size_t i = 0; i < shortest; i++) {
        j_value row = j_collection(m, J_TUPLE, width);
        for (size_t k = 0; k < width; k++)
            j_append(m, row, columns[k].items[i]);
        j_append(m, rows, row);
    }
    return rows;
}

static j_value raise_exception(j_machine *m, const j_invocation *call)
{
    j_fail(m, "the template raised: %.*s", FL_STR_ARG(j_text(j_stringify(m, call->a[0]))));
}

static j_value strftime_now(j_machine *m, const j_invocation *call)
{
    const char *format = fl_arena_str(&m->arena, j_as_text(m, call->a[0])).ptr;
    size_t room = 256 + 32 * strlen(format), start = m->text.len;
    struct tm parts;
    j_need_room(m, room, 1);
    gmtime_r(&(time_t){m->input->now}, &parts);
    char *text = fl_buf_reserve(&m->text, room);
    m->text.len += strftime(text, room, format, &parts);
    return j_take_text(m, start);
}

const j_builtin j_globals[] = {
    {"range", range, "start stop step", .required = 1},
    {"dict", make_dict, .variant = J_DICT},
    {"namespace", make_dict, .variant = J_NAMESPACE},
    {"cycler", make_cycler, .required = 1, .variant = J_CYCLER},
    {"joiner", make_cycler, "sep", .variant = J_JOINER},
    {"zip", zip, .dialects = J_IN_PROMPTS},
    {"raise_exception", raise_exception, "message", 1, .dialects = J_IN_CHATS},
    {"strftime_now", strftime_now, "format", 1, .dialects = J_IN_CHATS},
    {0},
};

enum {
    DEFINED,
    UNDEFINED,
    NONE,
    BOOLEAN,
    INTEGER,
    FLOAT,
    NUMBER,
    STRING,
    MAPPING,
    SEQUENCE,
    ITERABLE,
    CALLABLE
};

static j_value is_kind(j_machine *m, const j_invocation *call)
{
#define KIND(name) (1U << J_##name)
#define INDEXED                                                                           \
    (KIND(UNDEFINED) | KIND(STR) | KIND(BYTES) | KIND(LIST) | KIND(TUPLE) | KIND(RANGE) | \
     KIND(DICT))
    static const unsigned kinds[] = {
        [DEFINED] = ~KIND(UNDEFINED),
        [UNDEFINED] = KIND(UNDEFINED),
        [NONE] = KIND(NONE),
        [BOOLEAN] = KIND(BOOL),
        [INTEGER] = KIND(INT) | KIND(BIG),
        [FLOAT] = KIND(FLOAT),
        [NUMBER] = KIND(BOOL) | KIND(INT) | KIND(BIG) | KIND(FLOAT),
        [STRING] = KIND(STR),
        [MAPPING] = KIND(DICT),
        [SEQUENCE] = INDEXED,
        [ITERABLE] = INDEXED | KIND(VIEW) | KIND(GENERATOR) | KIND(LOOP),
        [CALLABLE] = KIND(UNDEFINED) | KIND(JOINER) | KIND(LOOP) | KIND(MACRO) | KIND(FUNCTION),
    };
    (void)m;
    return j_bool(kinds[call->variant] >> call->self.kind & 1);
}

static j_value is_bool(j_machine *m, const j_invocation *call)
{
    (void)m;
    return j_bool(call->self.kind == J_BOOL && call->self.integer == call->variant);
}

static j_value has_remainder(j_machine *m, const j_invocation *call)
{
    return j_bool(
        j_equal(m, j_operate(m, J_MODULO, call->self, call->a[0].kind ? call->a[0] : j_int(2)),
                j_int(call->variant)));
}

static j_value compares(j_machine *m, const j_invocation *call)
{
    return j_bool(j_compare(m, (j_operator)call->variant, call->self, call->a[0]));
}

static j_value is_same(j_machine *m, const j_invocation *call)
{
    j_value a = call->self, b = call->a[0];
    return j_bool(a.kind == b.kind && a.kind != J_UNDEFINED &&
                  (a.kind >= J_LIST ? a.object == b.object : j_equal(m, a, b)));
}

static j_value is_in_case(j_machine *m, const j_invocation *call)
{
    return j_call_str_method(m, call->variant == FL_LOWER ? "islower" : "isupper",
                             j_stringify(m, call->self), NULL, 0);
}

static j_value is_escaped(j_machine *m, const j_invocation *call)
{
    (void)m;
    return j_bool(call->self.kind == J_STR && call->self.flavour == J_MARKUP);
}

static j_value is_builtin(j_machine *m, const j_invocation *call)
{
    fl_error unknown;
    return j_bool(
        call->self.kind == J_STR &&
        j_filter_named(m->template->dialect, j_text(call->self), call->variant, &unknown));
}

#define IS(name, kind)                       \
    {                                        \
        name, is_kind, "", .variant = (kind) \
    }
#define COMPARES(name, op)                          \
    {                                               \
        name, compares, "other", 1, .variant = (op) \
    }

const j_builtin j_tests[] = {
    IS("defined", DEFINED),
    IS("undefined", UNDEFINED),
    IS("none", NONE),
    IS("boolean", BOOLEAN),
    IS("integer", INTEGER),
    IS("float", FLOAT),
    IS("number", NUMBER),
    IS("string", STRING),
    IS("mapping", MAPPING),
    IS("sequence", SEQUENCE),
    IS("iterable", ITERABLE),
    IS("callable", CALLABLE),
    COMPARES("eq", J_EQ),
    COMPARES("==", J_EQ),
    COMPARES("equalto", J_EQ),
    COMPARES("ne", J_NE),
    COMPARES("!=", J_NE),
    COMPARES("lt", J_LT),
    COMPARES("<", J_LT),
    COMPARES("lessthan", J_LT),
    COMPARES("le", J_LE),
    COMPARES("<=", J_LE),
    COMPARES("gt", J_GT),
    COMPARES(">", J_GT),
    COMPARES("greaterthan", J_GT),
    COMPARES("ge", J_GE),
    COMPARES(">=", J_GE),
    COMPARES("in", J_IN),
    {"true", is_bool, "", .variant = 1},
    {"false", is_bool, "", .variant = 0},
    {"odd", has_remainder, "", .variant = 1},
    {"even", has_remainder, "", .variant = 0},
    {"divisibleby", has_remainder, "num", .required = 1},
    {"sameas", is_same, "other", .required = 1},
    {"lower", is_in_case, "", .variant = FL_LOWER},
    {"upper", is_in_case, "", .variant = FL_UPPER},
    {"escaped", is_escaped, .parameters = ""},
    {"filter", is_builtin, "", .variant = 0},
    {"test", is_builtin, "", .variant = 1},
    {0},
};
