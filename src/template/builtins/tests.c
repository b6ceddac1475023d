/* The tests that follow `is`. */
#include "template/builtins/builtins.h"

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

static unsigned kinds_of(int test)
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
    return kinds[test];
}

static j_value is_kind(j_machine *m, const j_invocation *call)
{
    (void)m;
    return j_bool(kinds_of(call->variant) >> call->self.kind & 1);
}

unsigned j_passing_kinds(const j_builtin *test)
{
    return test->run == is_kind ? kinds_of(test->variant) : 0;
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
