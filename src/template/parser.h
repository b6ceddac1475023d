/* What the parsers of expressions and of statements share. A syntax error jumps out of both;
 * all that they made is in the template's arena. */
#ifndef FL_TEMPLATE_PARSER_H
#define FL_TEMPLATE_PARSER_H

#include <setjmp.h>

#include "template/lexer.h"
#include "template/syntax.h"

typedef struct {
    fl_template *template;
    fl_includes *files; /* NULL if it may read none */
    j_unit *unit;
    size_t open_units;
    bool may_have_extended; /* so that what it prints may be void */
    bool is_nested;         /* in any tag but `if` */
    const fl_lexeme *token;
    size_t depth;
    bool in_branch, in_loop;
    int special_uses; /* of the macro being parsed */
    size_t folds;     /* that have been tried */
    fl_error *err;
    jmp_buf escape;
} j_parser;

_Noreturn void j_syntax_error(j_parser *p, uint32_t offset, const char *format, ...)
    FL_PRINTF(3, 4);
/* "expected <what>, but found <the current token>" */
_Noreturn void j_expected(j_parser *p, const char *what);
/* Goes to the first token of the unit. */
void j_start_parser(j_parser *p);
void j_advance(j_parser *p);
/* These take an operator or a word. */
bool j_looks_at(const j_parser *p, const char *text);
bool j_accept(j_parser *p, const char *text);
void j_expect(j_parser *p, const char *text);
/* Bounds the nesting; undo it with `p->depth--`. */
void j_descend(j_parser *p);

/* At the current token. */
j_node *j_new_node(j_parser *p, j_node_kind kind, j_node *a);
uint32_t j_intern_name(fl_template *template, fl_str name);
/* Takes a name that is being given a value. */
j_node *j_parse_new_name(j_parser *p, j_node_kind kind);

j_node *j_parse_expression(j_parser *p);
/* Expressions that commas may make a tuple. A loop's cannot hold a bare `if`. */
j_node *j_parse_tuple(j_parser *p, bool with_conditional);
/* One filter, after its "|". */
j_node *j_parse_filter(j_parser *p, j_node *input);
/* The whole template. */
j_node *j_parse_statements(j_parser *p);
/* The body of a tag with one end, and that end's word. It is a scope, which no `break` leaves. */
void j_parse_scope(j_parser *p, j_node *node, const char *end);

/* The tags that join files, each after its word. */
void j_parse_include(j_parser *p, j_node *node);
void j_parse_import(j_parser *p, j_node *node);
void j_parse_from(j_parser *p, j_node *node);
void j_parse_extends(j_parser *p, j_node *node);
void j_parse_block(j_parser *p, j_node *node);

#endif
