/* Runs a compiled template. A failure jumps straight out of the run, which is safe because
 * everything that a run makes is in the machine's arena or its text. */
#ifndef FL_TEMPLATE_MACHINE_H
#define FL_TEMPLATE_MACHINE_H

#include <setjmp.h>

#include "base/error.h"
#include "base/tables/hash.h"
#include "template/syntax.h"
#include "template/values.h"

typedef struct j_binding {
    uint32_t name;
    j_value value;
    struct j_binding *next;
} j_binding;

typedef struct j_scope {
    j_binding *bindings;
    struct j_scope *parent;
    bool hides_row; /* the outermost one of a file that runs without context */
} j_scope;

/* One run of a unit, with those that it extends. */
typedef struct {
    FL_VEC(const j_unit *) units; /* the child first */
    size_t running;
    j_scope *scope; /* what a block sees */
} j_lineage;

typedef struct {
    const j_node *node;
    j_scope *scope;
    j_list items;    /* that have passed the loop's `if` so far */
    j_list untested; /* as in Jinja, an item is tested only when it is needed */
    size_t index, depth;
    j_value last_changed;
} j_loop;

typedef struct {
    const j_node *node;
    j_scope *scope;
    j_lineage *lineage; /* for a block, as `super` and `self` give one; else NULL */
    size_t unit;        /* the block's, in that */
} j_macro;

typedef struct {
    const j_value *values;
    size_t count;
    j_value keywords; /* a dict, or J_UNSET */
} j_arguments;

/* The patterns that a machine has compiled, kept from run to run. */
typedef struct j_regexes j_regexes;
/* Accepts NULL. */
void j_regexes_free(j_regexes *regexes);

struct j_machine {
    const fl_template *template;
    const fl_render_input *input;
    const j_node *node; /* to blame */
    const j_node *printed_undefined;
    j_scope *scope;
    j_lineage *lineage;
    j_value *variables; /* the row's, by name; J_UNSET until first read */
    j_value block_text; /* the input of a block's filters */
    fl_random random;
    int64_t until_check; /* steps */
    uint64_t checks;
    size_t most_text;
    size_t depth, captures;
    fl_arena arena;
    /* The output. A string is built at its end, and then cut off into the arena. */
    fl_buf text;
    fl_rendering result;
    bool awaits_turn;   /* in a pass over numbers, which may yet name a chat's turn */
    j_regexes *regexes; /* or NULL */
    fl_token_counter counter;
    void *counting; /* its `local`, or NULL */
    bool is_filter; /* an order with null is false, and no error */
    bool met_number_as_text, met_null_order;
    fl_error *err;
    jmp_buf escape;
};

_Noreturn void j_fail(j_machine *m, const char *format, ...) FL_PRINTF(2, 3);
/* Fails, naming the value's origin, if it is undefined. */
void j_require_defined(j_machine *m, j_value value);
/* What is done with an undefined value is an error in FL_JINJA_TASK alone. */
void j_use_undefined(j_machine *m, j_value value);
/* Fails if the run is cancelled or past a limit. */
void j_check_limits(j_machine *m);
/* Fails unless the text can grow by this much. */
void j_need_room(j_machine *m, uint64_t count, uint64_t size);

static inline void j_spend(j_machine *m, size_t steps)
{
    if (FL_UNLIKELY((m->until_check -= (int64_t)steps) < 0))
        j_check_limits(m);
}

static inline bool j_holds(j_machine *m, j_value condition)
{
    if (condition.kind == J_BOOL)
        return condition.integer;
    if (FL_UNLIKELY(condition.kind == J_UNDEFINED))
        j_use_undefined(m, condition);
    return j_truth(condition);
}

/* Bounds recursion; undo it with `m->depth--`. */
static inline void j_enter(j_machine *m)
{
    enum { MOST_DEPTH = 2000 };
    j_spend(m, 1);
    if (FL_UNLIKELY(++m->depth > MOST_DEPTH))
        j_fail(m, "nested deeper than the limit of %d levels; does a macro call itself for ever?",
               MOST_DEPTH);
}

/* j_find, for a key that is a str. */
FL_INLINE j_value *j_find_text(j_machine *m, const j_list *dict, fl_str key)
{
    j_spend(m, dict->count / 8);
    for (j_value *item = dict->items; item < dict->items + dict->count; item += 2)
        if (item->len == key.len && item->kind == J_STR && fl_str_eq(j_text(*item), key))
            return item + 1;
    return NULL;
}

static inline void j_write(j_machine *m, fl_str text)
{
    if (text.len >= 16) {
        j_spend(m, text.len / 16);
        fl_buf_str(&m->text, text);
        return;
    }
    /* Most pieces are too short to pay for a call of memcpy. */
    char *to = fl_buf_reserve(&m->text, 16);
    if (text.len >= 4) {
        size_t last = text.len - 4, inner = text.len / 8 * 4;
        memcpy(to, text.ptr, 4);
        memcpy(to + inner, text.ptr + inner, 4);
        memcpy(to + last - inner, text.ptr + last - inner, 4);
        memcpy(to + last, text.ptr + last, 4);
    } else if (text.len > 0) {
        to[0] = text.ptr[0];
        to[text.len / 2] = text.ptr[text.len / 2];
        to[text.len - 1] = text.ptr[text.len - 1];
    }
    m->text.len += text.len;
}

/* What was written since the text had length `start`. */
j_value j_take_text(j_machine *m, size_t start);

/* str(), repr(), and the first as a value. */
void j_write_str(j_machine *m, j_value value);
void j_write_repr(j_machine *m, j_value value);
j_value j_stringify(j_machine *m, j_value value);
/* Whether repr() shows the character as it is. */
bool j_is_printable(uint32_t code);
/* Escaped for HTML, unless it is markup already. */
j_value j_escape(j_machine *m, j_value value);
/* text % values, and text.format(). */
j_value j_percent(j_machine *m, fl_str format, j_value values);
j_value j_format(j_machine *m, fl_str format, const j_arguments *args);

/* Of one text or more. The result is never markup. */
j_value j_join(j_machine *m, const j_value *texts, size_t count);
j_value j_operate(j_machine *m, j_operator op, j_value a, j_value b);
bool j_compare(j_machine *m, j_operator op, j_value a, j_value b);

/* As Jinja's, each falls back on the other, and then on undefined. */
j_value j_attribute(j_machine *m, j_value object, fl_str name);
j_value j_subscript(j_machine *m, j_value object, j_value key);
j_value j_bind_method(j_machine *m, const j_builtin *method, j_value self);
/* `bounds` are start, stop and step; each may be None. */
j_value j_slice(j_machine *m, j_value object, const j_value bounds[3]);

/* The value of an expression on literals, if it is a small scalar that no row can change. Else
 * J_UNSET, as also for a failure, which must wait until the expression runs. */
j_value j_fold(fl_template *template, const j_node *node);

j_value j_eval(j_machine *m, const j_node *node);
/* Whether the expression is true. */
bool j_test(j_machine *m, const j_node *node);
/* Writes str() of the expression. */
void j_print(j_machine *m, const j_node *node);
j_arguments j_eval_arguments(j_machine *m, const j_node *node);
j_value j_call(j_machine *m, j_value callee, const j_arguments *args);
j_value j_call_macro(j_machine *m, const j_macro *macro, const j_arguments *args);
/* Tests items until `wanted` have passed, and returns how many have. */
size_t j_loop_reach(j_machine *m, const j_loop *running, size_t wanted);
j_value j_recurse_loop(j_machine *m, const j_loop *loop, j_value items);
/* A block's text, through its filters. */
j_value j_run_filter_block(j_machine *m, const j_node *node);
void j_run(j_machine *m, const j_node *statements);

j_scope *j_new_scope(j_machine *m, j_scope *parent);
void j_bind(j_machine *m, j_scope *scope, uint32_t name, j_value value);
/* Runs a unit, and then those that it extends. Returns the scope in which the last has run. */
j_scope *j_run_unit(j_machine *m, const j_unit *unit, j_scope *scope);
/* For J_INCLUDE to J_UNLESS_EXTENDED. */
void j_run_joining(j_machine *m, const j_node *node);
j_value j_call_block(j_machine *m, const j_macro *block);
/* The same block in the next template up, or undefined. */
j_value j_super_block(j_machine *m, const j_macro *block);

#endif
