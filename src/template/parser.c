#include "template/parser.h"

#include "base/utf8.h"
#include "template/builtins/builtins.h"

#define MOST_NESTING 200

void j_syntax_error(j_parser *p, uint32_t offset, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fl_error_vset(p->err, FL_BAD_INPUT, format, args);
    va_end(args);
    j_blame(p->template, offset, p->err);
    longjmp(p->escape, 1);
}

void j_expected(j_parser *p, const char *what)
{
    fl_str found = p->token->text;
    if (p->token->kind == FL_LEX_END)
        j_syntax_error(p, p->token->offset, "expected %s, but the text ends", what);
    /* The user never typed promptsource's cut. */
    if (p->template->dialect == FL_JINJA_PROMPT &&
        fl_str_starts(fl_str_from(p->template->source, p->token->offset - (p->token->offset > 0)),
                      FL_STR(J_PROMPT_CUT "}}")))
        found = FL_STR("}}");
    j_syntax_error(p, p->token->offset, "expected %s, but found `%.*s`", what,
                   (int)fl_utf8_offset(found, 30), found.ptr);
}

/* Steps to a token that the grammar knows. */
static void settle(j_parser *p)
{
    while (p->token->kind == FL_LEX_COMMENT)
        p->token++;
    if (p->token->kind == FL_LEX_ERROR)
        j_syntax_error(p, p->token->offset, "%.*s", FL_STR_ARG(p->token->text));
}

void j_start_parser(j_parser *p)
{
    fl_lexemes tokens = fl_lex(p->unit->source, p->template->dialect, &p->template->arena);
    for (size_t i = 0; i < tokens.count; i++)
        tokens.items[i].offset += p->unit->start;
    p->token = tokens.items;
    settle(p);
}

void j_advance(j_parser *p)
{
    p->token += p->token->kind != FL_LEX_END;
    settle(p);
}

bool j_looks_at(const j_parser *p, const char *text)
{
    return (p->token->kind == FL_LEX_OPERATOR || p->token->kind == FL_LEX_NAME) &&
           fl_str_is(p->token->text, text);
}

bool j_accept(j_parser *p, const char *text)
{
    if (!j_looks_at(p, text))
        return false;
    j_advance(p);
    return true;
}

void j_expect(j_parser *p, const char *text)
{
    if (!j_accept(p, text))
        j_expected(p, fl_arena_format(&p->template->arena, "`%s`", text));
}

void j_descend(j_parser *p)
{
    if (++p->depth > MOST_NESTING)
        j_syntax_error(p, p->token->offset, "nested deeper than the limit of %d levels",
                       MOST_NESTING);
}

j_node *j_new_node(j_parser *p, j_node_kind kind, j_node *a)
{
    j_node *node = FL_ARENA_NEW(&p->template->arena, j_node);
    *node = (j_node){.kind = kind, .offset = p->token->offset, .a = a};
    return node;
}

uint32_t j_intern_name(fl_template *template, fl_str name)
{
    size_t index = fl_intern_add(&template->spellings, name);
    if (index == template->names.count)
        FL_ARENA_PUSH(&template->arena, template->names,
                      (j_name){.global = j_global_named(template->dialect, name)});
    return (uint32_t)index;
}

j_node *j_parse_new_name(j_parser *p, j_node_kind kind)
{
    if (p->token->kind != FL_LEX_NAME)
        j_expected(p, "a name");
    j_node *node = j_new_node(p, kind, NULL);
    node->name = j_intern_name(p->template, p->token->text);
    p->template->names.items[node->name].assigned = true;
    j_advance(p);
    return node;
}
