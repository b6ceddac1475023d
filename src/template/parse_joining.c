/* The tags that join files. Every file that a tag may name is compiled with the template, so that a
 * recipe can hold them all and no row decides what is read. */
#include "base/unicode.h"
#include "template/includes.h"
#include "template/parser.h"

static uint32_t load_unit(j_parser *p, const j_node *name)
{
    fl_template *template = p->template;
    fl_included file;
    if (!fl_includes_get_inside(p->files, j_text(name->constant), &file, p->err))
        j_syntax_error(p, name->offset, "%s",
                       fl_arena_format(&template->arena, "%s", p->err->message));
    if (!file.text)
        return J_NO_UNIT;
    for (uint32_t i = 1; i < template->units.count; i++) {
        if (strcmp(template->units.items[i]->name, file.name) != 0)
            continue;
        if (template->units.items[i]->is_being_parsed)
            j_syntax_error(p, name->offset, "`%s` leads back to itself; files may not form a cycle",
                           file.name);
        return i;
    }
    if (p->open_units == FL_MOST_INCLUDE_DEPTH)
        j_syntax_error(p, name->offset, "files are nested deeper than the limit of %d",
                       FL_MOST_INCLUDE_DEPTH);
    uint32_t index = (uint32_t) template->units.count;
    j_unit *unit = j_add_unit(template, fl_arena_str(&template->arena, fl_cstr(file.name)).ptr,
                              fl_cstr(file.text), p->err);
    if (!unit)
        j_syntax_error(p, name->offset, "%s",
                       fl_arena_format(&template->arena, "%s", p->err->message));
    j_parser outer = *p;
    p->unit = unit;
    p->open_units++;
    p->may_have_extended = p->is_nested = p->in_branch = p->in_loop = false;
    j_start_parser(p);
    unit->root = j_parse_statements(p);
    unit->is_being_parsed = false;
    outer.folds = p->folds;
    *p = outer;
    return index;
}

static void add_files(j_parser *p, j_node *tag, const j_node *name)
{
    if (name->kind == J_CONSTANT && name->constant.kind == J_STR) {
        j_node *file = j_new_node(p, J_FILE, NULL);
        file->constant = name->constant;
        file->name = load_unit(p, name);
        FL_ARENA_PUSH(&p->template->arena, tag->args, file);
    } else if (name->kind == J_MAKE && name->op != J_DICT && tag->kind == J_INCLUDE) {
        for (size_t i = 0; i < name->args.count; i++)
            add_files(p, tag, name->args.items[i]);
    } else if (name->kind == J_CONDITIONAL && name->c) {
        add_files(p, tag, name->a);
        add_files(p, tag, name->c);
    } else {
        j_syntax_error(p, name->offset,
                       "a file's name must be in quotes, so that a recipe can hold the file; to "
                       "choose by the row, write \"a\" if x else \"b\"");
    }
}

static void parse_file_name(j_parser *p, j_node *node)
{
    static const char *const why_not[] = {
        [FL_JINJA] = "this one has none",
        [FL_JINJA_PROMPT] = "promptsource gives its templates none",
        [FL_JINJA_CHOICES] = "promptsource gives its templates none",
        [FL_JINJA_CHAT] = "transformers gives a chat template none",
        [FL_JINJA_TASK] = "lm-evaluation-harness gives a task's templates none"};
    if (!p->files)
        j_syntax_error(p, node->offset,
                       "`%.*s` needs a folder of templates, as --jinja FILE has, and %s",
                       FL_STR_ARG(j_text(node->constant)), why_not[p->template->dialect]);
    node->a = j_parse_expression(p);
    add_files(p, node, node->a);
}

/* As in Jinja, a file may be missing where the tag may never run. */
static void require_file(j_parser *p, const j_node *node)
{
    for (size_t i = 0; i < node->args.count; i++)
        if (node->args.items[i]->name != J_NO_UNIT)
            return;
    if (node->args.count > 0 && !p->in_branch && !p->is_nested && p->open_units == 0 &&
        !(node->op & J_IGNORES_MISSING))
        j_syntax_error(p, node->a->offset, "the template's folder has no file `%.*s`",
                       FL_STR_ARG(j_text(node->args.items[0]->constant)));
}

static bool looks_at_context(const j_parser *p)
{
    return (j_looks_at(p, "with") || j_looks_at(p, "without")) &&
           fl_str_is(p->token[1].text, "context");
}

static void parse_context(j_parser *p, j_node *node, bool has_context)
{
    if (looks_at_context(p)) {
        has_context = j_looks_at(p, "with");
        j_advance(p);
        j_advance(p);
    }
    node->op |= has_context ? J_WITH_CONTEXT : 0;
    p->template->hides_row |= !has_context;
    require_file(p, node);
}

void j_parse_include(j_parser *p, j_node *node)
{
    parse_file_name(p, node);
    if (j_accept(p, "ignore")) {
        j_expect(p, "missing");
        node->op = J_IGNORES_MISSING;
    }
    parse_context(p, node, true);
}

void j_parse_import(j_parser *p, j_node *node)
{
    parse_file_name(p, node);
    j_expect(p, "as");
    node->name = j_parse_new_name(p, J_NAME)->name;
    parse_context(p, node, false);
}

void j_parse_from(j_parser *p, j_node *node)
{
    parse_file_name(p, node);
    j_expect(p, "import");
    j_node **last = &node->body;
    do {
        if (node->body && looks_at_context(p))
            break;
        fl_str name = p->token->text;
        if (fl_str_starts(name, FL_STR("_")))
            j_syntax_error(p, p->token->offset, "a name that starts with _ cannot be imported");
        j_node *taken = *last = j_new_node(p, J_SET, j_parse_new_name(p, J_NAME));
        taken->name = j_accept(p, "as") ? j_parse_new_name(p, J_NAME)->name : taken->a->name;
        taken->constant = j_str(name);
        last = &taken->next;
    } while (j_accept(p, ","));
    parse_context(p, node, false);
}

void j_parse_extends(j_parser *p, j_node *node)
{
    if (p->is_nested)
        j_syntax_error(p, node->offset, "`extends` may stand inside `if`, but in no other tag");
    parse_file_name(p, node);
    require_file(p, node);
    p->may_have_extended = true;
}

static void define_name(j_parser *p, fl_str name)
{
    uint32_t index = j_intern_name(p->template, name);
    p->template->names.items[index].assigned = true;
}

void j_parse_block(j_parser *p, j_node *node)
{
    enum { MOST_BLOCKS = 1000 };
    if (p->token->kind != FL_LEX_NAME)
        j_expected(p, "the block's name");
    fl_str name = p->token->text;
    for (size_t i = 0; i < p->unit->blocks.count; i++)
        if (fl_str_eq(j_text(p->unit->blocks.items[i]->constant), name))
            j_syntax_error(p, p->token->offset, "the block `%.*s` is defined twice",
                           FL_STR_ARG(name));
    if (p->unit->blocks.count == MOST_BLOCKS)
        j_syntax_error(p, node->offset, "more blocks than the limit of %d", MOST_BLOCKS);
    j_advance(p);
    node->op = j_accept(p, "scoped") ? J_SCOPED : 0;
    node->op |= j_accept(p, "required") ? J_REQUIRED : 0;
    FL_ARENA_PUSH(&p->template->arena, p->unit->blocks, node);
    p->template->has_blocks = true;
    define_name(p, FL_STR("super"));
    define_name(p, FL_STR("self"));
    /* Messages about the body name the tag by its `constant`. */
    j_node tag = *node;
    node->constant = j_str(name);
    j_parse_scope(p, &tag, "endblock");
    node->body = tag.body;
    if (p->token->kind == FL_LEX_NAME && fl_str_eq(p->token->text, name))
        j_advance(p);
    for (const j_node *part = node->body; node->op & J_REQUIRED && part; part = part->next)
        if (part->kind != J_DATA || fl_strip(j_text(part->constant)).len > 0)
            j_syntax_error(p, part->offset,
                           "a required block may hold only white space and comments");
}
