/* Jinja's expressions, from the tightest binding to the loosest. */
#include "base/utf8.h"
#include "template/builtins/builtins.h"
#include "template/parser.h"

/* Keeps compiling quick, whatever the template. */
#define MOST_FOLDS 100

static void add_argument(j_parser *p, j_node *node, j_node *argument)
{
    FL_ARENA_PUSH(&p->template->arena, node->args, argument);
}

static j_node *constant(j_parser *p, j_value value)
{
    j_node *node = j_new_node(p, J_CONSTANT, NULL);
    node->constant = value;
    j_advance(p);
    return node;
}

/* Python's escapes; `*at` is after the backslash. False if it is malformed. */
bool j_add_escape(fl_str text, size_t *at, fl_buf *out)
{
    static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";
    char c = text.ptr[*at];
    const char *simple = memchr(letters, c, sizeof letters - 1);
    size_t digits = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
    uint32_t code = 0;
    if (c >= '0' && c <= '7') {
        for (size_t end = FL_MIN(*at + 3, text.len);
             *at < end && text.ptr[*at] >= '0' && text.ptr[*at] <= '7';)
            code = code * 8 + (uint32_t)(text.ptr[(*at)++] - '0');
    } else if (simple || digits || c == '\n') {
        code = simple ? (uint32_t)meanings[simple - letters] : 0;
        for (++*at; digits > 0; digits--) {
            if (*at == text.len || fl_hex_digit(text.ptr[*at]) < 0)
                return false;
            code = code * 16 + (uint32_t)fl_hex_digit(text.ptr[(*at)++]);
        }
    } else {
        code = '\\';
    }
    if (c != '\n')
        fl_buf_code_point(out, code > 0x10FFFF || (code >= 0xD800 && code < 0xE000) ? FL_REPLACEMENT
                                                                                    : code);
    return c != 'N';
}

static j_node *parse_strings(j_parser *p)
{
    j_node *node = j_new_node(p, J_CONSTANT, NULL);
    fl_buf value = {0};
    bool ok = true;
    for (; p->token->kind == FL_LEX_STRING; p->token++) {
        fl_str text = fl_str_slice(p->token->text, 1, p->token->text.len - 1);
        for (size_t at = 0; ok && at < text.len;) {
            char c = text.ptr[at++];
            if (c == '\\')
                ok = j_add_escape(text, &at, &value);
            else
                fl_buf_char(&value, c);
        }
    }
    node->constant = j_str(fl_arena_take(&p->template->arena, &value));
    if (!ok)
        j_syntax_error(p, node->offset, "this string has a malformed or unsupported escape");
    p->token--;
    j_advance(p);
    return node;
}

static j_node *parse_number(j_parser *p)
{
    j_value value;
    if (!j_parse_number(p->token->text, p->token->kind == FL_LEX_FLOAT ? J_AS_FLOAT : 0,
                        &p->template->arena, &value))
        j_expected(p, "a number");
    return constant(p, value);
}

static j_node *parse_name(j_parser *p)
{
    static const char *const words[] = {"false", "true", "none", "False", "True", "None"};
    for (size_t i = 0; i < FL_COUNT(words); i++)
        if (j_looks_at(p, words[i]))
            return constant(p, i % 3 == 2 ? j_none() : j_bool(i % 3));
    j_node *node = j_new_node(p, J_NAME, NULL);
    node->name = j_intern_name(p->template, p->token->text);
    j_name *name = &p->template->names.items[node->name];
    name->first_read = name->read ? name->first_read : node->offset;
    name->read = true;
    p->special_uses |= node->name == J_NAME_VARARGS  ? J_USES_VARARGS
                       : node->name == J_NAME_KWARGS ? J_USES_KWARGS
                                                     : 0;
    j_advance(p);
    return node;
}

/* Whether another item follows in a list that `closing` ends. */
static bool more_items(j_parser *p, const j_node *node, const char *closing)
{
    if (node->args.count > 0 && !j_looks_at(p, closing) && !j_accept(p, ","))
        j_expected(p, fl_arena_format(&p->template->arena, "`,` or `%s`", closing));
    return !j_accept(p, closing);
}

static j_node *parse_primary(j_parser *p)
{
    if (p->token->kind == FL_LEX_NAME)
        return parse_name(p);
    if (p->token->kind == FL_LEX_STRING)
        return parse_strings(p);
    if (p->token->kind == FL_LEX_INTEGER || p->token->kind == FL_LEX_FLOAT)
        return parse_number(p);
    j_node *node = j_new_node(p, J_MAKE, NULL);
    if (j_accept(p, "(")) {
        node->op = J_TUPLE;
        node = j_looks_at(p, ")") ? node : j_parse_tuple(p, true);
        j_expect(p, ")");
    } else if (j_accept(p, "[")) {
        for (node->op = J_LIST; more_items(p, node, "]");)
            add_argument(p, node, j_parse_expression(p));
    } else if (j_accept(p, "{")) {
        for (node->op = J_DICT; more_items(p, node, "}");) {
            add_argument(p, node, j_parse_expression(p));
            j_expect(p, ":");
            add_argument(p, node, j_parse_expression(p));
        }
    } else {
        j_expected(p, "an expression");
    }
    return node;
}

/* After the "(". */
static void parse_arguments(j_parser *p, j_node *call)
{
    while (more_items(p, call, ")")) {
        j_node *argument = j_new_node(p, J_SPREAD, NULL);
        if (j_accept(p, "*") || (argument->op = j_accept(p, "**"))) {
            argument->a = j_parse_expression(p);
        } else if (p->token->kind == FL_LEX_NAME && p->token[1].kind == FL_LEX_OPERATOR &&
                   fl_str_is(p->token[1].text, "=")) {
            argument->kind = J_KEYWORD;
            argument->constant = j_str(p->token->text);
            j_advance(p);
            j_advance(p);
            argument->a = j_parse_expression(p);
        } else {
            argument = j_parse_expression(p);
        }
        add_argument(p, call, argument);
    }
    j_value *literals = FL_ARENA_ARRAY(&p->template->arena, j_value, call->args.count);
    size_t count = 0;
    for (; count < call->args.count && call->args.items[count]->kind == J_CONSTANT; count++)
        literals[count] = call->args.items[count]->constant;
    call->literals = count == call->args.count ? literals : NULL;
}

/* After the "[". */
static j_node *parse_subscript(j_parser *p, j_node *node)
{
    node->b = j_looks_at(p, ":") ? NULL : j_parse_tuple(p, true);
    if (j_accept(p, ":")) {
        node->kind = J_SLICE;
        add_argument(p, node, node->b);
        add_argument(p, node,
                     j_looks_at(p, ":") || j_looks_at(p, "]") ? NULL : j_parse_expression(p));
        add_argument(p, node,
                     j_accept(p, ":") && !j_looks_at(p, "]") ? j_parse_expression(p) : NULL);
    }
    j_expect(p, "]");
    return node;
}

/* After the ".". */
static j_node *parse_attribute(j_parser *p, j_node *node)
{
    if (p->token->kind == FL_LEX_INTEGER) {
        node->b = parse_number(p);
        return node;
    }
    if (p->token->kind != FL_LEX_NAME)
        j_expected(p, "a name after the dot");
    node->kind = J_ATTRIBUTE;
    node->constant = j_str(p->token->text);
    node->methods[0] = j_method_named(J_STR, p->token->text);
    node->methods[1] = j_method_named(J_LIST, p->token->text);
    node->methods[2] = j_method_named(J_DICT, p->token->text);
    j_advance(p);
    return node;
}

static j_node *parse_call(j_parser *p, j_node *callee)
{
    j_node *call = j_new_node(p, J_CALL, callee);
    call->offset = callee->offset;
    j_advance(p);
    parse_arguments(p, call);
    return call;
}

static j_node *parse_postfix(j_parser *p, j_node *node)
{
    for (;;) {
        if (j_looks_at(p, "("))
            node = parse_call(p, node);
        else if (j_accept(p, "."))
            node = parse_attribute(p, j_new_node(p, J_SUBSCRIPT, node));
        else if (j_accept(p, "["))
            node = parse_subscript(p, j_new_node(p, J_SUBSCRIPT, node));
        else
            return node;
    }
}

/* As in Jinja, an unknown name in a branch is an error only if the branch runs. */
static j_node *parse_builtin(j_parser *p, j_node *input, bool is_test)
{
    j_node *node = j_new_node(p, J_FILTER, input);
    fl_error unknown;
    if (p->token->kind != FL_LEX_NAME)
        j_expected(p, is_test ? "the name of a test" : "the name of a filter");
    node->op = is_test;
    node->constant = j_str(p->token->text);
    node->builtin = j_filter_named(p->template->dialect, p->token->text, is_test, &unknown);
    if (!node->builtin && !p->in_branch)
        j_syntax_error(p, node->offset, "%s", unknown.message);
    node->passing_kinds = node->builtin ? j_passing_kinds(node->builtin) : 0;
    j_advance(p);
    return node;
}

static bool takes_literals(const j_node *node);

static bool is_literal(const j_node *node)
{
    return node->kind == J_CONSTANT || node->folded.kind != J_UNSET ||
           ((node->kind == J_MAKE || node->kind == J_KEYWORD) && takes_literals(node));
}

static bool takes_literals(const j_node *node)
{
    for (size_t i = 0; i < node->args.count; i++)
        if (!is_literal(node->args.items[i]))
            return false;
    return !node->a || is_literal(node->a);
}

j_node *j_parse_filter(j_parser *p, j_node *input)
{
    j_node *node = parse_builtin(p, input, false);
    if (j_accept(p, "("))
        parse_arguments(p, node);
    if (node->builtin)
        node->keeps_below = j_keeps_below(node->builtin, node->literals, node->args.count);
    if (p->folds < MOST_FOLDS && node->builtin && input && takes_literals(node)) {
        p->folds++;
        node->folded = j_fold(p->template, node);
    }
    return node;
}

/* After the "is". */
static j_node *parse_test(j_parser *p, j_node *input)
{
    bool negated = j_accept(p, "not");
    j_node *node = parse_builtin(p, input, true);
    bool is_value = p->token->kind >= FL_LEX_NAME && p->token->kind <= FL_LEX_FLOAT;
    if (j_accept(p, "("))
        parse_arguments(p, node);
    else if ((is_value || j_looks_at(p, "[") || j_looks_at(p, "{")) && !j_looks_at(p, "else") &&
             !j_looks_at(p, "or") && !j_looks_at(p, "and"))
        add_argument(p, node, parse_postfix(p, parse_primary(p)));
    return negated ? j_new_node(p, J_NOT, node) : node;
}

static j_node *parse_unary(j_parser *p, bool with_filters)
{
    j_node *node;
    j_descend(p);
    if (j_looks_at(p, "-") || j_looks_at(p, "+")) {
        node = j_new_node(p, J_SIGN, NULL);
        node->op = j_looks_at(p, "-") ? J_SUBTRACT : J_ADD;
        j_advance(p);
        node->a = parse_unary(p, false);
    } else {
        node = parse_primary(p);
    }
    node = parse_postfix(p, node);
    while (with_filters) {
        if (j_accept(p, "|"))
            node = j_parse_filter(p, node);
        else if (j_accept(p, "is"))
            node = parse_test(p, node);
        else if (j_looks_at(p, "("))
            node = parse_call(p, node);
        else
            break;
    }
    p->depth--;
    return node;
}

/* All of these group from the left, even "**". */
static j_node *parse_binary(j_parser *p, int level)
{
    static const struct {
        const char *text;
        j_operator op;
        int level;
    } operators[] = {{"+", J_ADD, 0},      {"-", J_SUBTRACT, 0}, {"~", J_CONCAT, 1},
                     {"*", J_MULTIPLY, 2}, {"/", J_DIVIDE, 2},   {"//", J_FLOOR_DIVIDE, 2},
                     {"%", J_MODULO, 2},   {"**", J_POWER, 3}};
    j_node *left = parse_unary(p, true);
    for (;;) {
        size_t i = 0;
        while (i < FL_COUNT(operators) && !j_looks_at(p, operators[i].text))
            i++;
        if (i == FL_COUNT(operators) || operators[i].level < level)
            return left;
        left = j_new_node(p, J_BINARY, left);
        left->op = (int)operators[i].op;
        j_advance(p);
        left->b = parse_binary(p, operators[i].level + 1);
    }
}

static j_node *parse_comparison(j_parser *p)
{
    static const char *const signs[] = {"==", "!=", "<", "<=", ">", ">=", "in", "not"};
    j_node *node = j_new_node(p, J_COMPARE, NULL);
    node->a = parse_binary(p, 0);
    for (;;) {
        j_node *step = j_new_node(p, J_COMPARE, NULL);
        size_t i = 0;
        while (i < FL_COUNT(signs) && !j_accept(p, signs[i]))
            i++;
        if (i == FL_COUNT(signs))
            return node->args.count ? node : node->a;
        step->op = J_EQ + (int)i;
        if (step->op == J_NOT_IN)
            j_expect(p, "in");
        step->a = parse_binary(p, 0);
        add_argument(p, node, step);
    }
}

static j_node *parse_not(j_parser *p)
{
    if (!j_accept(p, "not"))
        return parse_comparison(p);
    j_descend(p);
    j_node *node = j_new_node(p, J_NOT, parse_not(p));
    p->depth--;
    return node;
}

static j_node *parse_logic(j_parser *p, j_node_kind kind)
{
    j_node *left = kind == J_OR ? parse_logic(p, J_AND) : parse_not(p);
    while (j_accept(p, kind == J_OR ? "or" : "and")) {
        left = j_new_node(p, kind, left);
        left->b = kind == J_OR ? parse_logic(p, J_AND) : parse_not(p);
    }
    return left;
}

j_node *j_parse_expression(j_parser *p)
{
    j_node *node = parse_logic(p, J_OR);
    bool in_branch = p->in_branch;
    j_descend(p);
    while (j_accept(p, "if")) {
        p->in_branch = true;
        node = j_new_node(p, J_CONDITIONAL, node);
        node->b = parse_logic(p, J_OR);
        node->c = j_accept(p, "else") ? j_parse_expression(p) : NULL;
    }
    p->depth--;
    p->in_branch = in_branch;
    return node;
}

j_node *j_parse_tuple(j_parser *p, bool with_conditional)
{
    j_node *tuple = j_new_node(p, J_MAKE, NULL);
    tuple->op = J_TUPLE;
    do {
        if (tuple->args.count > 0 && (p->token->kind == FL_LEX_PRINT_END ||
                                      p->token->kind == FL_LEX_BLOCK_END || j_looks_at(p, ")")))
            return tuple;
        add_argument(p, tuple, with_conditional ? j_parse_expression(p) : parse_logic(p, J_OR));
    } while (j_accept(p, ","));
    return tuple->args.count == 1 ? tuple->args.items[0] : tuple;
}
