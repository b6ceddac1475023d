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
    J_INCLUDE, /* the one of `args` that `a` names */
    J_IMPORT,  /* the same, as `name`; or else as the J_SETs of `body` say */
    J_EXTENDS,
    J_FILE,  /* among their `args`: `name` indexes the units, or is J_NO_UNIT */
    J_BLOCK, /* called `constant` */
    J_UNLESS_EXTENDED,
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

/* In the `op` of an include or import, and of a block. */
enum { J_WITH_CONTEXT = 1, J_IGNORES_MISSING = 2 };
enum { J_SCOPED = 1, J_REQUIRED = 2 };

#define J_NO_UNIT UINT32_MAX

struct j_node {
    j_node_kind kind;
    int op;
    uint32_t offset; /* in the units' sources, laid end to end */
    uint32_t name;   /* an index into the template's names */
    j_value constant;
    j_value folded; /* of a filter on literals, what it gives on every row; else J_UNSET */
    const j_builtin *builtin;    /* NULL for an unknown filter in a branch that may never run */
    const j_builtin *methods[3]; /* of an attribute, if `a` is a str, a list or a dict */
    const j_value *literals;     /* a call's or filter's `args`, if all are constants */
    size_t keeps_below;          /* a filter gives back a str of fewer bytes as it is */
    unsigned passing_kinds;      /* a bit for each, of a test that asks only for the kind */
    j_node *a, *b, *c;
    FL_VEC(j_node *) args;
    j_node *body, *otherwise, *next;
};

/* The first names of every template. */
enum { J_NAME_LOOP, J_NAME_CALLER, J_NAME_VARARGS, J_NAME_KWARGS };

typedef struct {
    bool assigned, read;
    bool is_scoped; /* a scope may bind it, or hide the row's */
    uint32_t first_read;
    const j_builtin *global;
} j_name;

/* promptsource puts this before every }} of a template. */
#define J_PROMPT_CUT " | string | truncate(2048) "

/* The template's own text, or a file that it includes. */
typedef struct {
    const char *name; /* NULL for the first */
    fl_str source;
    uint32_t start; /* its first offset */
    j_node *root;
    FL_VEC(const j_node *) blocks;
    bool is_being_parsed;
} j_unit;

struct fl_template {
    fl_dialect dialect;
    fl_str source; /* the first unit's, as is `root` */
    j_node *root;
    FL_VEC(j_unit *) units;
    bool has_blocks, hides_row;
    fl_intern spellings;
    FL_VEC(j_name) names;
    FL_VEC(fl_name_use) uses;
    bool marks_generation;
    fl_arena arena;
};

/* A new last unit, not yet parsed. NULL if the text is too long or is not UTF-8. */
j_unit *j_add_unit(fl_template *template, const char *name, fl_str typed, fl_error *err);
/* The line and column of an offset, in the source as it was typed. */
fl_name_use j_locate(const fl_template *template, uint32_t offset);
/* Puts them into the error and before its message. */
void j_blame(const fl_template *template, uint32_t offset, fl_error *err);

#endif
