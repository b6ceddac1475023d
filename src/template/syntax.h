/* A compiled template: a tree that the machine walks. */
#ifndef FL_TEMPLATE_SYNTAX_H
#define FL_TEMPLATE_SYNTAX_H

#include "base/tables/intern.h"
#include "template/template.h"
#include "template/values.h"

typedef enum {
    /* Expressions. `a`, `b` and `c` are operands. */
    J_CONSTANT,
    J_NAME,
    J_MAKE,      /* a list, tuple or dict, by `op`, of `args` */
    J_ATTRIBUTE, /* a.`constant` */
    J_SUBSCRIPT,
    J_SLICE, /* of `a`, by three `args` that may be NULL */
    J_CALL,
    J_FILTER, /* or a test; `a` is NULL for the text of a block */
    J_NOT,
    J_SIGN,
    J_BINARY,
    J_AND,
    J_OR,
    J_COMPARE, /* `a` against each of `args`, by that node's `op` and `a` */
    J_CONDITIONAL,
    J_FILTER_BLOCK, /* the text of `body`, through the filters in `a` */
    J_KEYWORD,      /* among `args`: `name`=a */
    J_SPREAD,       /* among `args`: *a, or with `op` **a */
    /* Statements, joined by `next`. */
    J_DATA,
    J_PRINT,
    J_IF,
    J_FOR, /* target `a` in `b`, if `c`; `op` if recursive */
    J_SET, /* target `a` = `b` */
    J_WITH,
    J_DEFINE,     /* a macro, whose `args` are keywords with their defaults */
    J_CALL_BLOCK, /* call `a` with the macro `b` as its caller */
    J_GENERATION,
    J_BREAK,
    J_CONTINUE,
} j_node_kind;

typedef enum {
    J_ADD,
    J_SUBTRACT,
    J_MULTIPLY,
    J_DIVIDE,
    J_FLOOR_DIVIDE,
    J_MODULO,
    J_POWER,
    J_CONCAT,
    J_EQ,
    J_NE,
    J_LT,
    J_LE,
    J_GT,
    J_GE,
    J_IN,
    J_NOT_IN,
} j_operator;

/* In a macro's `op`: the special names that its body uses. */
enum { J_USES_VARARGS = 1, J_USES_KWARGS = 2 };

struct j_node {
    j_node_kind kind;
    int op;
    uint32_t offset; /* in the source */
    uint32_t name;   /* an index into the template's names */
    j_value constant;
    j_value folded; /* of a filter on literals, what it gives on every row; else J_UNSET */
    const j_builtin *builtin;    /* NULL for an unknown filter in a branch that may never run */
    const j_builtin *methods[3]; /* of an attribute, if `a` is a str, a list or a dict */
    j_node *a, *b, *c;
    FL_VEC(j_node *) args;
    j_node *body, *otherwise, *next;
};

/* The first names of every template. */
enum { J_NAME_LOOP, J_NAME_CALLER, J_NAME_VARARGS, J_NAME_KWARGS };

typedef struct {
    bool assigned, read;
    uint32_t first_read;
    const j_builtin *global;
} j_name;

/* promptsource puts this before every }} of a template. */
#define J_PROMPT_CUT " | string | truncate(2048) "

struct fl_template {
    fl_dialect dialect;
    fl_str source;
    j_node *root;
    fl_intern spellings;
    FL_VEC(j_name) names;
    FL_VEC(fl_name_use) uses;
    bool marks_generation;
    fl_arena arena;
};

/* The line and column of an offset, in the source as it was typed. */
fl_name_use j_locate(const fl_template *template, uint32_t offset);
/* Puts them into the error and before its message. */
void j_blame(const fl_template *template, uint32_t offset, fl_error *err);

#endif
