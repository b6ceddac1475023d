/* Jinja's tags. */
#include "base/suggest.h"
#include "template/parser.h"

static j_node *parse_body(j_parser *p, const j_node *opener, const char *ends);

static void end_tag(j_parser *p)
{
    if (p->token->kind != FL_LEX_BLOCK_END)
        j_expected(p, j_looks_at(p, "=") ? "`==` to compare" : "`%}`");
    j_advance(p);
}

void j_parse_scope(j_parser *p, j_node *node, const char *end)
{
    bool in_loop = p->in_loop, in_branch = p->in_branch, is_nested = p->is_nested,
         may_have_extended = p->may_have_extended;
    p->in_loop = in_loop && node->kind == J_WITH;
    p->in_branch = false;
    p->is_nested = true;
    p->may_have_extended &= node->kind == J_WITH || fl_str_is(j_text(node->constant), "filter");
    node->body = parse_body(p, node, end);
    p->in_loop = in_loop;
    p->in_branch = in_branch;
    p->is_nested = is_nested;
    p->may_have_extended = may_have_extended;
    j_advance(p);
}

static j_node *parse_target(j_parser *p)
{
    j_node *tuple = j_new_node(p, J_MAKE, NULL);
    bool has_comma = false;
    j_descend(p);
    do {
        if (has_comma && (j_looks_at(p, "in") || j_looks_at(p, ")") || j_looks_at(p, "=")))
            break;
        bool bracketed = j_accept(p, "(");
        j_node *item = bracketed ? parse_target(p) : j_parse_new_name(p, J_NAME);
        if (bracketed) {
            j_expect(p, ")");
        } else if (j_accept(p, ".")) {
            if (p->token->kind != FL_LEX_NAME)
                j_expected(p, "a name after the dot");
            item = j_new_node(p, J_ATTRIBUTE, item);
            item->constant = j_str(p->token->text);
            j_advance(p);
        }
        FL_ARENA_PUSH(&p->template->arena, tuple->args, item);
    } while (j_accept(p, ",") && (has_comma = true));
    p->depth--;
    return has_comma ? tuple : tuple->args.items[0];
}

static void parse_if(j_parser *p, j_node *node)
{
    bool in_branch = p->in_branch;
    p->in_branch = true;
    for (j_node *branch = node;; branch = branch->otherwise = j_new_node(p, J_IF, NULL)) {
        branch->a = j_parse_tuple(p, false);
        branch->body = parse_body(p, node, "endif elif else");
        if (j_accept(p, "elif"))
            continue;
        if (j_accept(p, "else"))
            branch->otherwise = parse_body(p, node, "endif");
        break;
    }
    p->in_branch = in_branch;
    j_advance(p);
}

static void parse_for(j_parser *p, j_node *node)
{
    bool in_loop = p->in_loop, is_nested = p->is_nested;
    node->a = parse_target(p);
    j_expect(p, "in");
    node->b = j_parse_tuple(p, false);
    node->c = j_accept(p, "if") ? j_parse_expression(p) : NULL;
    node->op = j_accept(p, "recursive");
    p->in_loop = p->is_nested = true;
    node->body = parse_body(p, node, "endfor else");
    p->in_loop = in_loop;
    if (j_accept(p, "else"))
        node->otherwise = parse_body(p, node, "endfor");
    p->is_nested = is_nested;
    j_advance(p);
}

static void parse_set(j_parser *p, j_node *node)
{
    node->a = parse_target(p);
    if (j_accept(p, "=")) {
        node->b = j_parse_tuple(p, true);
        return;
    }
    node->b = j_new_node(p, J_FILTER_BLOCK, NULL);
    node->b->constant = node->constant;
    while (j_accept(p, "|"))
        node->b->a = j_parse_filter(p, node->b->a);
    j_parse_scope(p, node->b, "endset");
}

static void parse_filter_block(j_parser *p, j_node *node)
{
    j_node *block = node->a = j_new_node(p, J_FILTER_BLOCK, NULL);
    block->constant = node->constant;
    do
        block->a = j_parse_filter(p, block->a);
    while (j_accept(p, "|"));
    j_parse_scope(p, block, "endfilter");
}

static void parse_with(j_parser *p, j_node *node)
{
    while (p->token->kind != FL_LEX_BLOCK_END) {
        if (node->args.count > 0)
            j_expect(p, ",");
        j_node *setting = j_new_node(p, J_SET, j_parse_new_name(p, J_NAME));
        j_expect(p, "=");
        setting->b = j_parse_expression(p);
        FL_ARENA_PUSH(&p->template->arena, node->args, setting);
    }
    j_parse_scope(p, node, "endwith");
}

static void parse_parameters(j_parser *p, j_node *macro)
{
    j_expect(p, "(");
    while (!j_accept(p, ")")) {
        if (macro->args.count > 0)
            j_expect(p, ",");
        j_node *parameter = j_parse_new_name(p, J_KEYWORD);
        parameter->a = j_accept(p, "=") ? j_parse_expression(p) : NULL;
        FL_ARENA_PUSH(&p->template->arena, macro->args, parameter);
    }
}

static void parse_macro_body(j_parser *p, j_node *macro, const char *end)
{
    int outer_uses = p->special_uses;
    p->special_uses = 0;
    j_parse_scope(p, macro, end);
    macro->op = p->special_uses;
    p->special_uses |= outer_uses;
}

static void parse_macro(j_parser *p, j_node *node)
{
    node->name = j_parse_new_name(p, J_NAME)->name;
    parse_parameters(p, node);
    parse_macro_body(p, node, "endmacro");
}

static void parse_call_block(j_parser *p, j_node *node)
{
    node->b = j_new_node(p, J_DEFINE, NULL);
    node->b->constant = node->constant;
    node->b->name = J_NAME_CALLER;
    if (j_looks_at(p, "("))
        parse_parameters(p, node->b);
    node->a = j_parse_expression(p);
    if (node->a->kind != J_CALL)
        j_syntax_error(p, node->a->offset, "expected a call, such as my_macro()");
    parse_macro_body(p, node->b, "endcall");
}

static void parse_print(j_parser *p, j_node *node)
{
    node->a = j_parse_expression(p);
}

static void parse_generation(j_parser *p, j_node *node)
{
    p->template->marks_generation = true;
    j_parse_scope(p, node, "endgeneration");
}

static void parse_loop_control(j_parser *p, j_node *node)
{
    if (!p->in_loop)
        j_syntax_error(p, node->offset, "`%.*s` is outside any loop",
                       FL_STR_ARG(j_text(node->constant)));
}

static j_node *parse_tag(j_parser *p, const j_node *opener, const char *ends)
{
    static const struct {
        const char *name;
        void (*parse)(j_parser *p, j_node *node);
        j_node_kind kind;
        bool chat_only;
    } tags[] = {
        {"if", parse_if, J_IF, false},
        {"for", parse_for, J_FOR, false},
        {"set", parse_set, J_SET, false},
        {"with", parse_with, J_WITH, false},
        {"filter", parse_filter_block, J_PRINT, false},
        {"macro", parse_macro, J_DEFINE, false},
        {"call", parse_call_block, J_CALL_BLOCK, false},
        {"print", parse_print, J_PRINT, false},
        {"include", j_parse_include, J_INCLUDE, false},
        {"import", j_parse_import, J_IMPORT, false},
        {"from", j_parse_from, J_IMPORT, false},
        {"extends", j_parse_extends, J_EXTENDS, false},
        {"block", j_parse_block, J_BLOCK, false},
        {"generation", parse_generation, J_GENERATION, true},
        {"break", parse_loop_control, J_BREAK, true},
        {"continue", parse_loop_control, J_CONTINUE, true},
    };
    fl_str word = p->token->text;
    fl_suggestion suggestion = {.typed = word};
    for (size_t i = 0; i < FL_COUNT(tags); i++) {
        fl_suggest_offer(&suggestion, fl_cstr(tags[i].name));
        if (!j_looks_at(p, tags[i].name))
            continue;
        if (tags[i].chat_only && p->template->dialect != FL_JINJA_CHAT)
            j_syntax_error(p, p->token->offset, "only chat templates have `%s`", tags[i].name);
        j_node *node = j_new_node(p, tags[i].kind, NULL);
        node->constant = j_str(word);
        j_advance(p);
        tags[i].parse(p, node);
        end_tag(p);
        return node;
    }
    if (p->token->kind != FL_LEX_NAME)
        j_expected(p, "the name of a tag, such as `if`");
    if (fl_str_word_index("autoescape do trans debug", word) != FL_NONE)
        j_syntax_error(p, p->token->offset, "the tag `%.*s` is not supported", FL_STR_ARG(word));
    if (fl_str_starts(word, FL_STR("end")) || fl_str_starts(word, FL_STR("el"))) {
        if (opener)
            j_expected(p, fl_arena_format(
                              &p->template->arena, "`%.*s` for the `%.*s` on line %" PRIu32,
                              (int)strcspn(ends, " "), ends, FL_STR_ARG(j_text(opener->constant)),
                              j_locate(p->template, opener->offset).line));
        j_syntax_error(p, p->token->offset, "this `%.*s` belongs to no open tag", FL_STR_ARG(word));
    }
    fl_error unknown;
    fl_suggest_error(&suggestion, FL_BAD_INPUT, "tag", &unknown);
    j_syntax_error(p, p->token->offset, "%s", unknown.message);
}

/* Once a template has extended another, it prints nothing but where that one has a block. */
static j_node *unless_extended(j_parser *p, j_node *node)
{
    if (node->kind != J_DATA && !(node->kind == J_PRINT && node->a->kind != J_FILTER_BLOCK) &&
        !(node->kind == J_BLOCK && !p->is_nested))
        return node;
    j_node *guard = j_new_node(p, J_UNLESS_EXTENDED, NULL);
    guard->body = node;
    return guard;
}

/* Ends the opener's tag, and reads statements up to one of the words in `ends`. */
static j_node *parse_body(j_parser *p, const j_node *opener, const char *ends)
{
    j_node *first = NULL, **last = &first;
    if (opener) {
        j_accept(p, ":");
        end_tag(p);
    }
    j_descend(p);
    for (; p->token->kind != FL_LEX_END; last = &(*last)->next) {
        const fl_lexeme *token = p->token;
        j_node *node = j_new_node(p, J_DATA, NULL);
        node->constant = j_str(token->text);
        j_advance(p);
        if (token->kind == FL_LEX_PRINT) {
            node->kind = J_PRINT;
            node->a = j_parse_tuple(p, true);
            if (p->token->kind != FL_LEX_PRINT_END)
                j_expected(p, "`}}`");
            j_advance(p);
        } else if (token->kind == FL_LEX_BLOCK) {
            if (opener && p->token->kind == FL_LEX_NAME &&
                fl_str_word_index(ends, p->token->text) != FL_NONE &&
                p->token->text.ptr[0] == 'e') {
                p->depth--;
                return first;
            }
            node = parse_tag(p, opener, ends);
        }
        *last = p->may_have_extended ? unless_extended(p, node) : node;
    }
    if (opener)
        j_syntax_error(p, opener->offset, "this `%.*s` is never closed; expected {%% %.*s %%}",
                       FL_STR_ARG(j_text(opener->constant)), (int)strcspn(ends, " "), ends);
    return first;
}

j_node *j_parse_statements(j_parser *p)
{
    return parse_body(p, NULL, "");
}
