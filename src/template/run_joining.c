/* Runs the tags that join files: include, import, extends and block. */
#include "template/machine.h"

/* NULL if it is missing, and may be. */
static const j_unit *unit_named(j_machine *m, const j_node *node)
{
    j_value named = j_eval(m, node->a);
    j_list names = named.kind == J_STR ? (j_list){.items = &named, .count = 1} : j_items(m, named);
    m->node = node;
    for (size_t i = 0; i < names.count; i++)
        for (size_t k = 0; k < node->args.count; k++)
            if (node->args.items[k]->name != J_NO_UNIT &&
                j_equal(m, node->args.items[k]->constant, names.items[i]))
                return m->template->units.items[node->args.items[k]->name];
    if (!(node->op & J_IGNORES_MISSING))
        j_fail(m, "the template's folder has no file `%.*s`",
               FL_STR_ARG(j_text(j_stringify(m, names.count ? names.items[0] : named))));
    return NULL;
}

static void run_in(j_machine *m, j_lineage *lineage, j_scope *scope, const j_node *body)
{
    j_scope *outer_scope = m->scope;
    j_lineage *outer = m->lineage;
    m->scope = scope;
    m->lineage = lineage;
    j_run(m, body);
    m->scope = outer_scope;
    m->lineage = outer;
}

/* The first block of that name from unit `from` up. Its `node` is NULL if there is none. */
static j_macro find_block(j_machine *m, j_lineage *lineage, size_t from, j_value name,
                          j_scope *scope)
{
    for (; from < lineage->units.count; from++) {
        const j_unit *unit = lineage->units.items[from];
        j_spend(m, unit->blocks.count);
        for (size_t i = 0; i < unit->blocks.count; i++)
            if (fl_str_eq(j_text(unit->blocks.items[i]->constant), j_text(name)))
                return (j_macro){unit->blocks.items[i], scope, lineage, from};
    }
    return (j_macro){0};
}

static j_value callable(j_machine *m, j_macro block)
{
    return (j_value){.kind = J_MACRO, .object = fl_arena_copy(&m->arena, &block, sizeof block)};
}

j_value j_super_block(j_machine *m, const j_macro *block)
{
    j_macro above =
        find_block(m, block->lineage, block->unit + 1, block->node->constant, block->scope);
    return above.node ? callable(m, above) : (j_value){.kind = J_UNDEFINED, .origin = block->node};
}

/* FL_NONE unless the template reads the name. */
static size_t name_if_read(const j_machine *m, fl_str spelling)
{
    size_t name = fl_intern_find(&m->template->spellings, spelling);
    return m->template->has_blocks && name != FL_NONE && m->template->names.items[name].read
               ? name
               : FL_NONE;
}

static void bind_self(j_machine *m, j_lineage *lineage)
{
    size_t name = name_if_read(m, FL_STR("self"));
    if (name == FL_NONE)
        return;
    j_value self = j_collection(m, J_NAMESPACE, 0);
    for (size_t unit = lineage->units.count; unit-- > 0;) {
        for (size_t i = 0; i < lineage->units.items[unit]->blocks.count; i++) {
            const j_node *block = lineage->units.items[unit]->blocks.items[i];
            j_store(m, self, block->constant,
                    callable(m, (j_macro){block, lineage->scope, lineage, unit}));
        }
    }
    j_bind(m, lineage->scope, (uint32_t)name, self);
}

static void run_block(j_machine *m, const j_macro *block)
{
    j_lineage *lineage = block->lineage;
    j_scope *scope = j_new_scope(m, block->scope), *outer = lineage->scope;
    size_t super = name_if_read(m, FL_STR("super"));
    if (super != FL_NONE)
        j_bind(m, scope, (uint32_t)super, j_super_block(m, block));
    lineage->scope = block->scope;
    run_in(m, lineage, scope, block->node->body);
    lineage->scope = outer;
}

j_value j_call_block(j_machine *m, const j_macro *block)
{
    size_t start = m->text.len;
    m->captures++;
    run_block(m, block);
    m->captures--;
    return j_take_text(m, start);
}

static void place_block(j_machine *m, const j_node *node)
{
    j_scope *scope = node->op & J_SCOPED ? m->scope : m->lineage->scope;
    j_macro block = find_block(m, m->lineage, 0, node->constant, scope);
    if (node->op & J_REQUIRED && block.node == node)
        j_fail(m, "the block `%.*s` is required, and no template that extends this one has it",
               FL_STR_ARG(j_text(node->constant)));
    /* A macro may have brought it from another file. */
    if (!block.node)
        block = (j_macro){node, scope, m->lineage, m->lineage->units.count};
    run_block(m, &block);
}

j_scope *j_run_unit(j_machine *m, const j_unit *unit, j_scope *scope)
{
    j_lineage *lineage = FL_ARENA_NEW(&m->arena, j_lineage);
    FL_ARENA_PUSH(&m->arena, lineage->units, unit);
    for (; lineage->running < lineage->units.count; lineage->running++) {
        lineage->scope = scope = j_new_scope(m, scope);
        bind_self(m, lineage);
        run_in(m, lineage, scope, lineage->units.items[lineage->running]->root);
    }
    return scope;
}

static bool has_extended(const j_machine *m)
{
    return m->lineage && m->lineage->running + 1 < m->lineage->units.count;
}

/* An imported macro sees the variables as they were at the import. */
static j_scope *copy_scopes(j_machine *m, const j_scope *scope)
{
    j_scope *first = NULL, **last = &first;
    for (; scope; scope = scope->parent) {
        j_scope *copy = *last = j_new_scope(m, NULL);
        copy->hides_row = scope->hides_row;
        for (const j_binding *binding = scope->bindings; binding;
             binding = binding->next, j_spend(m, 1))
            j_bind(m, copy, binding->name, binding->value);
        last = &copy->parent;
    }
    return first;
}

static j_scope *context_for(j_machine *m, const j_node *node)
{
    if (node->op & J_WITH_CONTEXT)
        return node->kind == J_IMPORT ? copy_scopes(m, m->scope) : m->scope;
    j_scope *empty = j_new_scope(m, NULL);
    empty->hides_row = true;
    return empty;
}

static j_value make_module(j_machine *m, const j_node *node)
{
    const j_unit *unit = unit_named(m, node);
    j_scope *context = context_for(m, node);
    j_value module = j_collection(m, J_NAMESPACE, 0);
    size_t start = m->text.len;
    m->captures++;
    for (const j_scope *scope = j_run_unit(m, unit, context); scope != context;
         scope = scope->parent) {
        for (const j_binding *binding = scope->bindings; binding; binding = binding->next) {
            j_value name = j_str(m->template->spellings.keys.items[binding->name]);
            if (name.text[0] != '_' && !j_find(m, module, name))
                j_store(m, module, name, binding->value);
        }
    }
    m->captures--;
    module.flavour = J_MODULE;
    module.list->label = j_take_text(m, start).text;
    return module;
}

static void run_import(j_machine *m, const j_node *node)
{
    j_value module = make_module(m, node);
    if (!node->body)
        j_bind(m, m->scope, node->name, module);
    for (const j_node *taken = node->body; taken; taken = taken->next) {
        const j_value *value = j_find(m, module, taken->constant);
        j_bind(m, m->scope, taken->name,
               value ? *value : (j_value){.kind = J_UNDEFINED, .origin = taken->a});
    }
}

void j_run_joining(j_machine *m, const j_node *node)
{
    const j_unit *unit;
    if (node->kind == J_BLOCK) {
        place_block(m, node);
    } else if (node->kind == J_UNLESS_EXTENDED) {
        if (!has_extended(m))
            j_run(m, node->body);
    } else if (node->kind == J_IMPORT) {
        run_import(m, node);
    } else if (node->kind == J_EXTENDS) {
        if (has_extended(m))
            j_fail(m, "a template can extend only one other");
        unit = unit_named(m, node);
        FL_ARENA_PUSH(&m->arena, m->lineage->units, unit);
        bind_self(m, m->lineage);
    } else if ((unit = unit_named(m, node))) {
        j_run_unit(m, unit, context_for(m, node));
    }
}
