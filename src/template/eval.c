/* Evaluates expressions. */
#include "template/builtins/builtins.h"
#include "template/field_names.h"

/* The fields "NAME.a" and "NAME.b.c" as one nested dict; J_UNSET if there are none. */
static j_value gather_dotted(j_machine *m, fl_str name)
{
    j_value whole = {0};
    const fl_value *row = m->input->row;
    for (const fl_member *field = row->members; field < row->members + row->len; field++) {
        if (!fl_is_dotted_member(field->key, name))
            continue;
        j_value dict = whole = whole.kind ? whole : j_collection(m, J_DICT, 0);
        fl_str rest = fl_str_from(field->key, name.len + 1), key = rest;
        while (memchr(rest.ptr, '.', rest.len) && dict.kind == J_DICT) {
            fl_str_next(&rest, '.', &key);
            if (!j_find(m, dict, j_str(key)))
                j_store(m, dict, j_str(key), j_collection(m, J_DICT, 0));
            dict = *j_find(m, dict, j_str(key));
        }
        if (dict.kind == J_DICT)
            j_store(m, dict, j_str(rest), j_import(m, &field->value));
    }
    return whole;
}

/* A name that the template has not set, when a run first reads it. */
static __attribute__((noinline)) j_value import_variable(j_machine *m, const j_node *node)
{
    const j_builtin *global = m->template->names.items[node->name].global;
    fl_str spelling = m->template->spellings.keys.items[node->name];
    j_value *variable = &m->variables[node->name];
    const fl_value *field = fl_map_get(m->input->row, spelling);
    if (!field && m->input->whole_row && fl_str_is(spelling, FL_WHOLE_ROW))
        field = m->input->whole_row;
    if (field || global)
        return *variable = field ? j_import(m, field) : j_bind_method(m, global, j_none());
    if (m->template->dialect == FL_JINJA_EXPRESSION)
        *variable = gather_dotted(m, spelling);
    return variable->kind != J_UNSET ? *variable : (j_value){.kind = J_UNDEFINED, .origin = node};
}

static __attribute__((noinline)) j_value without_context(j_machine *m, const j_node *node)
{
    const j_builtin *global = m->template->names.items[node->name].global;
    bool is_field = fl_map_get(m->input->row, m->template->spellings.keys.items[node->name]);
    return global ? j_bind_method(m, global, j_none())
                  : (j_value){J_UNDEFINED, is_field ? J_OUT_OF_CONTEXT : 0, .origin = node};
}

static inline j_value look_up(j_machine *m, const j_node *node)
{
    const j_name *name = &m->template->names.items[node->name];
    for (const j_scope *scope = name->is_scoped ? m->scope : NULL; scope; scope = scope->parent) {
        for (const j_binding *binding = scope->bindings; binding; binding = binding->next)
            if (binding->name == node->name && binding->value.kind != J_UNSET)
                return binding->value;
        if (FL_UNLIKELY(scope->hides_row))
            return without_context(m, node);
    }
    return m->variables[node->name].kind != J_UNSET ? m->variables[node->name]
                                                    : import_variable(m, node);
}

/* Where the value of `name.key` or `name['key']` is, if that is a dict's item or a namespace's
 * attribute. NULL for every other expression. */
static inline const j_value *find_member(j_machine *m, const j_node *node)
{
    bool is_attribute = node->kind == J_ATTRIBUTE;
    if (is_attribute ? node->methods[2] != NULL
                     : node->kind != J_SUBSCRIPT || node->b->kind != J_CONSTANT ||
                           node->b->constant.kind != J_STR)
        return NULL;
    if (node->a->kind != J_NAME)
        return NULL;
    j_value object = look_up(m, node->a);
    if (object.kind != J_DICT && object.kind != J_NAMESPACE)
        return NULL;
    m->node = node;
    return j_find_text(m, object.list, j_text(is_attribute ? node->constant : node->b->constant));
}

static __attribute__((noinline)) j_value eval_member(j_machine *m, const j_node *node)
{
    const j_value *stored = find_member(m, node);
    return stored ? *stored : j_eval(m, node);
}

/* j_eval, with less work for the commonest operands. */
FL_INLINE j_value eval_operand(j_machine *m, const j_node *node)
{
    return node->kind == J_CONSTANT                                 ? node->constant
           : node->kind == J_NAME                                   ? look_up(m, node)
           : node->kind == J_ATTRIBUTE || node->kind == J_SUBSCRIPT ? eval_member(m, node)
                                                                    : j_eval(m, node);
}

j_arguments j_eval_arguments(j_machine *m, const j_node *node)
{
    if (node->literals) {
        m->node = node;
        return (j_arguments){node->literals, .count = node->args.count};
    }
    j_arguments args = {0};
    j_list values = {.items = FL_ARENA_ARRAY(&m->arena, j_value, node->args.count),
                     .capacity = node->args.count};
    for (size_t i = 0; i < node->args.count; i++) {
        const j_node *argument = node->args.items[i];
        bool is_plain = argument->kind != J_KEYWORD && argument->kind != J_SPREAD;
        j_value value = j_eval(m, is_plain ? argument : argument->a);
        if (is_plain) {
            FL_ARENA_PUSH(&m->arena, values, value);
        } else if (argument->kind == J_SPREAD && !argument->op) {
            j_list items = j_items(m, value);
            for (size_t k = 0; k < items.count; k++)
                FL_ARENA_PUSH(&m->arena, values, items.items[k]);
        } else {
            args.keywords = args.keywords.kind ? args.keywords : j_collection(m, J_DICT, 4);
            if (argument->kind == J_KEYWORD)
                j_store(m, args.keywords, argument->constant, value);
            else
                j_update(m, args.keywords, value);
        }
    }
    args.values = values.items;
    args.count = values.count;
    m->node = node;
    return args;
}

j_value j_call(j_machine *m, j_value callee, const j_arguments *args)
{
    if (callee.kind == J_FUNCTION) {
        const j_function *function = callee.object;
        return j_call_builtin(m, function->builtin, function->self, args);
    }
    if (callee.kind == J_MACRO)
        return j_call_macro(m, callee.object, args);
    if (callee.kind == J_LOOP && args->count == 1)
        return j_recurse_loop(m, callee.object, args->values[0]);
    if (callee.kind == J_JOINER)
        return callee.list->position++ ? callee.list->items[0] : j_str(FL_STR(""));
    j_require_defined(m, callee);
    j_fail(m, "cannot call %s", j_type_name(callee));
}

static j_value eval_attribute(j_machine *m, const j_node *node)
{
    j_value object = eval_operand(m, node->a);
    m->node = node;
    if (object.kind != J_STR && object.kind != J_LIST && object.kind != J_DICT)
        return j_attribute(m, object, j_text(node->constant));
    const j_builtin *method = node->methods[object.kind == J_STR    ? 0
                                            : object.kind == J_LIST ? 1
                                                                    : 2];
    const j_value *stored = !method && object.kind == J_DICT
                                ? j_find_text(m, object.list, j_text(node->constant))
                                : NULL;
    return method ? j_bind_method(m, method, object) : stored ? *stored : j_undefined(m);
}

static __attribute__((noinline)) j_value apply_filter(j_machine *m, const j_node *node,
                                                      j_value input)
{
    j_arguments args = node->args.count ? j_eval_arguments(m, node) : (j_arguments){0};
    m->node = node;
    return j_call_builtin(
        m, node->builtin ? node->builtin : j_require_filter(m, node->constant, node->op), input,
        &args);
}

static inline j_value filter_value(j_machine *m, const j_node *node, j_value input)
{
    m->node = node;
    if (input.kind == J_STR && input.len < node->keeps_below)
        return input;
    return node->passing_kinds && node->args.count == 0
               ? j_bool(node->passing_kinds >> input.kind & 1)
               : apply_filter(m, node, input);
}

static j_value eval_filter(j_machine *m, const j_node *node)
{
    if (node->folded.kind != J_UNSET) {
        m->node = node;
        return node->folded;
    }
    const j_node *inner = node->a;
    /* Two at once, as promptsource adds them to all that it prints. */
    if (inner && inner->keeps_below && inner->a)
        return filter_value(m, node, filter_value(m, inner, eval_operand(m, inner->a)));
    return filter_value(m, node, inner ? eval_operand(m, inner) : m->block_text);
}

static j_value eval_make(j_machine *m, const j_node *node)
{
    j_value made = j_collection(m, (j_kind)node->op, node->args.count);
    for (size_t i = 0; i < node->args.count; i++) {
        j_value item = j_eval(m, node->args.items[i]);
        if (made.kind == J_DICT)
            j_store(m, made, item, j_eval(m, node->args.items[++i]));
        else
            j_append(m, made, item);
    }
    return made;
}

static j_value eval_comparison(j_machine *m, const j_node *node)
{
    j_value left = eval_operand(m, node->a);
    for (size_t i = 0; i < node->args.count; i++) {
        const j_node *step = node->args.items[i];
        j_value right = eval_operand(m, step->a);
        m->node = step;
        if (!j_compare(m, (j_operator)step->op, left, right))
            return j_bool(false);
        left = right;
    }
    return j_bool(true);
}

/* Chat templates mostly ask whether a turn's role is some word. */
static inline bool test_comparison(j_machine *m, const j_node *node)
{
    const j_node *step = node->args.items[0];
    const j_value *word = &step->a->constant, *member;
    if (node->args.count == 1 && (step->op == J_EQ || step->op == J_NE) &&
        step->a->kind == J_CONSTANT && word->kind == J_STR && word->len < 64 &&
        (member = find_member(m, node->a)) && member->kind == J_STR) {
        m->node = step;
        return fl_str_eq(j_text(*member), j_text(*word)) == (step->op == J_EQ);
    }
    return j_eval(m, node).integer;
}

static __attribute__((noinline)) bool test_either(j_machine *m, const j_node *node)
{
    j_enter(m);
    bool holds = j_test(m, node->a);
    if (holds != (node->kind == J_OR))
        holds = j_test(m, node->b);
    m->depth--;
    return holds;
}

bool j_test(j_machine *m, const j_node *node)
{
    return node->kind == J_COMPARE                     ? test_comparison(m, node)
           : node->kind == J_AND || node->kind == J_OR ? test_either(m, node)
                                                       : j_holds(m, eval_operand(m, node));
}

static j_value eval_subscript(j_machine *m, const j_node *node)
{
    j_value object = eval_operand(m, node->a), key = eval_operand(m, node->b);
    m->node = node;
    const j_value *stored = object.kind == J_DICT && key.kind == J_STR
                                ? j_find_text(m, object.list, j_text(key))
                                : NULL;
    if (object.kind == J_LIST && key.kind == J_INT && (uint64_t)key.integer < object.list->count)
        stored = &object.list->items[key.integer];
    return stored ? *stored : j_subscript(m, object, key);
}

static bool is_sum(const j_node *node)
{
    return node->kind == J_BINARY && node->op == J_ADD;
}

static bool is_plain_text(j_value value)
{
    return value.kind == J_STR && !value.flavour;
}

#define MOST_AT_ONCE 8

/* Chat templates add many texts in a row. These are left in `terms`, so that each is copied once.
 * Returns their count, which is 1 for any other sum. */
static size_t gather_terms(j_machine *m, const j_node *node, j_value terms[MOST_AT_ONCE + 1])
{
    const j_node *sums[MOST_AT_ONCE];
    size_t left = 0, count = 1;
    for (; left < MOST_AT_ONCE && is_sum(node); node = node->a)
        sums[left++] = node;
    terms[0] = eval_operand(m, node);
    while (left-- > 0) {
        j_value term = eval_operand(m, sums[left]->b);
        m->node = sums[left];
        if (is_plain_text(terms[0]) && is_plain_text(term)) {
            terms[count++] = term;
        } else {
            terms[0] = j_operate(m, J_ADD, count > 1 ? j_join(m, terms, count) : terms[0], term);
            count = 1;
        }
    }
    return count;
}

static j_value eval_binary(j_machine *m, const j_node *node)
{
    j_value terms[MOST_AT_ONCE + 1];
    if (is_sum(node)) {
        size_t count = gather_terms(m, node, terms);
        return count > 1 ? j_join(m, terms, count) : terms[0];
    }
    j_value a = eval_operand(m, node->a), b = eval_operand(m, node->b);
    m->node = node;
    return j_operate(m, (j_operator)node->op, a, b);
}

void j_print(j_machine *m, const j_node *node)
{
    j_value terms[MOST_AT_ONCE + 1];
    size_t count = 1;
    if (is_sum(node))
        count = gather_terms(m, node, terms);
    else
        terms[0] = eval_operand(m, node);
    if (terms[0].kind != J_STR) {
        j_write_str(m, terms[0]);
        return;
    }
    for (size_t i = 0; i < count; i++)
        j_write(m, j_text(terms[i]));
}

static j_value eval_either(j_machine *m, const j_node *node)
{
    j_value a = eval_operand(m, node->a);
    return j_holds(m, a) == (node->kind == J_OR) ? a : j_eval(m, node->b);
}

static j_value eval_not(j_machine *m, const j_node *node)
{
    return j_bool(!j_test(m, node->a));
}

static j_value eval_call(j_machine *m, const j_node *node)
{
    j_value callee = j_eval(m, node->a);
    j_arguments args = j_eval_arguments(m, node);
    return j_call(m, callee, &args);
}

static j_value eval_slice(j_machine *m, const j_node *node)
{
    j_value object = j_eval(m, node->a), bounds[3];
    for (size_t i = 0; i < 3; i++)
        bounds[i] = node->args.items[i] ? j_eval(m, node->args.items[i]) : j_none();
    m->node = node;
    return j_slice(m, object, bounds);
}

static j_value eval_sign(j_machine *m, const j_node *node)
{
    j_value a = j_eval(m, node->a);
    m->node = node;
    return a.kind == J_FLOAT ? j_float(node->op == J_ADD ? a.real : -a.real)
                             : j_operate(m, (j_operator)node->op, j_int(0), a);
}

static j_value eval_conditional(j_machine *m, const j_node *node)
{
    return j_test(m, node->b) ? j_eval(m, node->a)
           : node->c          ? j_eval(m, node->c)
                              : (j_value){.kind = J_UNDEFINED, .origin = node};
}

static j_value (*const evaluators[J_FILTER_BLOCK + 1])(j_machine *m, const j_node *node) = {
    [J_MAKE] = eval_make,
    [J_ATTRIBUTE] = eval_attribute,
    [J_SUBSCRIPT] = eval_subscript,
    [J_SLICE] = eval_slice,
    [J_CALL] = eval_call,
    [J_FILTER] = eval_filter,
    [J_NOT] = eval_not,
    [J_SIGN] = eval_sign,
    [J_BINARY] = eval_binary,
    [J_AND] = eval_either,
    [J_OR] = eval_either,
    [J_COMPARE] = eval_comparison,
    [J_CONDITIONAL] = eval_conditional,
    [J_FILTER_BLOCK] = j_run_filter_block,
};

j_value j_eval(j_machine *m, const j_node *node)
{
    if (node->kind == J_CONSTANT)
        return node->constant;
    if (node->kind == J_NAME)
        return look_up(m, node);
    j_enter(m);
    j_value value = evaluators[node->kind](m, node);
    m->depth--;
    return value;
}
