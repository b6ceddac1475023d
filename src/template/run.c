/* Runs statements: scopes, loops and macros. */
#include "base/number.h"
#include "template/machine.h"

typedef enum { GOES_ON, BREAKS, CONTINUES } flow;

static flow run_body(j_machine *m, const j_node *node);

j_scope *j_new_scope(j_machine *m, j_scope *parent)
{
    j_scope *scope = FL_ARENA_ARRAY(&m->arena, j_scope, 1);
    *scope = (j_scope){.parent = parent};
    return scope;
}

void j_bind(j_machine *m, j_scope *scope, uint32_t name, j_value value)
{
    j_binding *binding = scope->bindings;
    while (binding && binding->name != name)
        binding = binding->next;
    if (!binding) {
        binding = FL_ARENA_ARRAY(&m->arena, j_binding, 1);
        *binding = (j_binding){.name = name, .next = scope->bindings};
        scope->bindings = binding;
    }
    binding->value = value;
}

/* NULL unless the value is a chat's turn. */
static const char *role_of(j_machine *m, j_value value)
{
    const j_value *role = value.kind == J_DICT ? j_find_text(m, value.list, FL_STR("role")) : NULL;
    return role && role->kind == J_STR ? role->text : NULL;
}

static const char *current_role(const j_machine *m)
{
    return m->result.turns.count ? m->result.turns.items[m->result.turns.count - 1].role : NULL;
}

/* A turn that has printed nothing is forgotten. */
static void start_turn(j_machine *m, const char *role)
{
    fl_turn_starts *turns = &m->result.turns;
    turns->count -= turns->count > 0 && turns->items[turns->count - 1].start == m->text.len;
    if (role != current_role(m))
        FL_PUSH(*turns, (fl_turn_start){(uint32_t)m->text.len, role});
    m->awaits_turn = false;
}

static void start_pass(j_machine *m, j_value item, const char *outer_role)
{
    const char *role = role_of(m, item);
    start_turn(m, role ? role : outer_role);
    m->awaits_turn = item.kind == J_INT;
}

static void assign(j_machine *m, const j_node *target, j_value value)
{
    if (target->kind == J_NAME) {
        j_bind(m, m->scope, target->name, value);
        if (m->awaits_turn && m->captures == 0 && role_of(m, value))
            start_turn(m, role_of(m, value));
        return;
    }
    m->node = target;
    if (target->kind == J_ATTRIBUTE) {
        j_value object = j_eval(m, target->a);
        if (object.kind != J_NAMESPACE)
            j_fail(m, "only the attributes of a namespace() can be set, not those of %s",
                   j_type_name(object));
        j_store(m, object, target->constant, value);
        return;
    }
    j_list items = j_items(m, value);
    if (items.count != target->args.count)
        j_fail(m, "cannot unpack %zu value%s into %zu names", items.count, fl_plural(items.count),
               target->args.count);
    for (size_t i = 0; i < items.count; i++)
        assign(m, target->args.items[i], items.items[i]);
}

static flow run_in(j_machine *m, j_scope *scope, const j_node *body)
{
    j_scope *outer = m->scope;
    m->scope = scope;
    flow result = run_body(m, body);
    m->scope = outer;
    return result;
}

static j_value capture(j_machine *m, j_scope *scope, const j_node *body)
{
    size_t start = m->text.len;
    m->captures++;
    run_in(m, scope, body);
    m->captures--;
    return j_take_text(m, start);
}

j_value j_run_filter_block(j_machine *m, const j_node *node)
{
    m->block_text = capture(m, j_new_scope(m, m->scope), node->body);
    return node->a ? j_eval(m, node->a) : m->block_text;
}

size_t j_loop_reach(j_machine *m, const j_loop *running, size_t wanted)
{
    j_loop *loop = (j_loop *)running;
    j_scope *outer = m->scope;
    if (loop->untested.count > 0)
        m->scope = j_new_scope(m, loop->scope);
    while (loop->items.count < wanted && loop->untested.count > 0) {
        j_value item = *loop->untested.items++;
        loop->untested.count--;
        assign(m, loop->node->a, item);
        if (j_holds(m, j_eval(m, loop->node->c)))
            loop->items.items[loop->items.count++] = item;
    }
    m->scope = outer;
    return loop->items.count;
}

static __attribute__((noinline)) flow run_loop(j_machine *m, const j_node *node, j_scope *parent,
                                               j_value source, size_t depth)
{
    j_scope *outer = m->scope, *scope = m->scope = j_new_scope(m, parent);
    j_loop *loop = FL_ARENA_ARRAY(&m->arena, j_loop, 1);
    m->node = node->b;
    *loop = (j_loop){.node = node, .scope = parent, .items = j_items(m, source), .depth = depth};
    if (node->c) {
        loop->untested = loop->items;
        loop->items = *j_collection(m, J_LIST, loop->untested.count).list;
    }
    bool follows_turns = m->template->dialect == FL_JINJA_CHAT && m->captures == 0;
    const char *outer_role = current_role(m);
    for (; loop->index < loop->items.count || loop->index < j_loop_reach(m, loop, loop->index + 1);
         loop->index++) {
        /* What one pass sets ends with that pass. */
        for (j_binding *binding = scope->bindings; binding; binding = binding->next)
            binding->value.kind = J_UNSET;
        j_bind(m, scope, J_NAME_LOOP, (j_value){.kind = J_LOOP, .object = loop});
        if (node->a->kind == J_NAME && !m->awaits_turn)
            j_bind(m, scope, node->a->name, loop->items.items[loop->index]);
        else
            assign(m, node->a, loop->items.items[loop->index]);
        if (follows_turns)
            start_pass(m, loop->items.items[loop->index], outer_role);
        if (run_body(m, node->body) == BREAKS)
            break;
        /* As in Python, a loop sees its list grow or shrink. */
        if (source.kind == J_LIST && !node->c)
            loop->items = *source.list;
    }
    if (follows_turns)
        start_turn(m, outer_role);
    m->scope = outer;
    return loop->index == 0 && loop->items.count == 0
               ? run_in(m, j_new_scope(m, parent), node->otherwise)
               : GOES_ON;
}

j_value j_recurse_loop(j_machine *m, const j_loop *loop, j_value items)
{
    if (!loop->node->op)
        j_fail(m, "only a loop that is marked `recursive` can be called");
    size_t start = m->text.len;
    m->captures++;
    run_loop(m, loop->node, loop->scope, items, loop->depth + 1);
    m->captures--;
    return j_take_text(m, start);
}

/* Binds the keywords that name parameters, and returns the rest. */
static j_value bind_keywords(j_machine *m, const j_node *macro, const j_arguments *args)
{
    j_value rest = j_collection(m, J_DICT, 0);
    for (size_t k = 0; args->keywords.kind && k < args->keywords.list->count; k += 2) {
        const j_value *pair = &args->keywords.list->items[k];
        size_t name = fl_intern_find(&m->template->spellings, j_text(j_stringify(m, pair[0]))),
               i = args->count;
        while (i < macro->args.count && macro->args.items[i]->name != name)
            i++;
        if (i < macro->args.count || name == J_NAME_CALLER)
            j_bind(m, m->scope, (uint32_t)name, pair[1]);
        else if (macro->op & J_USES_KWARGS)
            j_store(m, rest, pair[0], pair[1]);
        else
            j_fail(m, "the macro takes no argument `%.*s`",
                   FL_STR_ARG(j_text(j_stringify(m, pair[0]))));
    }
    return rest;
}

j_value j_call_macro(j_machine *m, const j_macro *macro, const j_arguments *args)
{
    const j_node *node = macro->node;
    if (args->count > node->args.count && !(node->op & J_USES_VARARGS))
        j_fail(m, "the macro takes at most %zu argument%s", node->args.count,
               fl_plural(node->args.count));
    j_scope *outer = m->scope, *scope = m->scope = j_new_scope(m, macro->scope);
    j_value keywords = bind_keywords(m, node, args), extra = j_collection(m, J_TUPLE, 0);
    for (size_t i = 0; i < FL_MAX(args->count, node->args.count); i++) {
        const j_node *parameter = i < node->args.count ? node->args.items[i] : NULL;
        if (!parameter)
            j_append(m, extra, args->values[i]);
        else if (i < args->count)
            j_bind(m, scope, parameter->name, args->values[i]);
        else if (!args->keywords.kind ||
                 !j_find(m, args->keywords,
                         j_str(m->template->spellings.keys.items[parameter->name])))
            j_bind(m, scope, parameter->name,
                   parameter->a ? j_eval(m, parameter->a)
                                : (j_value){.kind = J_UNDEFINED, .origin = parameter});
    }
    if (node->op & J_USES_VARARGS)
        j_bind(m, scope, J_NAME_VARARGS, extra);
    if (node->op & J_USES_KWARGS)
        j_bind(m, scope, J_NAME_KWARGS, keywords);
    m->scope = outer;
    return macro->lineage ? j_call_block(m, macro) : capture(m, scope, node->body);
}

static j_value new_macro(j_machine *m, const j_node *node)
{
    j_macro *macro = FL_ARENA_ARRAY(&m->arena, j_macro, 1);
    *macro = (j_macro){node, .scope = m->scope};
    return (j_value){.kind = J_MACRO, .object = macro};
}

static __attribute__((noinline)) void run_call_block(j_machine *m, const j_node *node)
{
    j_value callee = j_eval(m, node->a->a);
    j_arguments args = j_eval_arguments(m, node->a);
    args.keywords = args.keywords.kind ? args.keywords : j_collection(m, J_DICT, 2);
    j_store(m, args.keywords, j_str(FL_STR("caller")), new_macro(m, node->b));
    j_write_str(m, j_call(m, callee, &args));
}

static flow run_with(j_machine *m, const j_node *node)
{
    j_scope *scope = j_new_scope(m, m->scope);
    for (size_t i = 0; i < node->args.count; i++)
        j_bind(m, scope, node->args.items[i]->a->name, j_eval(m, node->args.items[i]->b));
    return run_in(m, scope, node->body);
}

static void mark(j_machine *m, fl_spans *spans, size_t start)
{
    if (m->captures == 0)
        FL_PUSH(*spans, (fl_span){(uint32_t)start, (uint32_t)m->text.len});
}

static __attribute__((noinline)) flow run_statement(j_machine *m, const j_node *node)
{
    size_t start = m->text.len;
    switch (node->kind) {
    case J_FOR:
        return run_loop(m, node, m->scope, j_eval(m, node->b), 0);
    case J_SET:
        assign(m, node->a, j_eval(m, node->b));
        break;
    case J_WITH:
        return run_with(m, node);
    case J_DEFINE:
        j_bind(m, m->scope, node->name, new_macro(m, node));
        break;
    case J_CALL_BLOCK:
        run_call_block(m, node);
        break;
    case J_GENERATION:
        if (m->captures > 0)
            j_fail(m, "`generation` inside a macro or a `set` block cannot mark the output");
        run_in(m, j_new_scope(m, m->scope), node->body);
        mark(m, &m->result.generations, start);
        break;
    case J_BREAK:
        return BREAKS;
    case J_CONTINUE:
        return CONTINUES;
    default:
        j_run_joining(m, node);
    }
    return GOES_ON;
}

static flow run_body(j_machine *m, const j_node *node)
{
    flow result = GOES_ON;
    j_enter(m);
    while (node && result == GOES_ON) {
        const j_node *next = node->next;
        size_t start = m->text.len;
        m->node = node;
        j_spend(m, 1);
        if (node->kind == J_IF) {
            const j_node *branch = j_test(m, node->a) ? node->body : node->otherwise;
            if (!next)
                next = branch;
            else if (branch)
                result = run_body(m, branch);
        } else if (node->kind == J_PRINT) {
            j_print(m, node->a);
            if (m->input->wants_substitutions)
                mark(m, &m->result.substitutions, start);
        } else if (node->kind == J_DATA) {
            j_write(m, j_text(node->constant));
        } else {
            result = run_statement(m, node);
        }
        node = next;
    }
    m->depth--;
    return result;
}

void j_run(j_machine *m, const j_node *statements)
{
    run_body(m, statements);
}
