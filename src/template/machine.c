#include "template/machine.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/suggest.h"
#include "template/field_names.h"

#define STEPS_BETWEEN_CHECKS 65536
#define MOST_STEPS 100000000
#define MOST_TEXT ((size_t)256 << 20)
#define MOST_FOLDED ((size_t)64 << 10)
#define MOST_MEMORY ((size_t)1 << 30)

void j_fail(j_machine *m, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fl_error_vset(m->err, FL_BAD_INPUT, format, args);
    va_end(args);
    m->err->is_limit = m->checks > MOST_STEPS / STEPS_BETWEEN_CHECKS ||
                       m->arena.reserved > MOST_MEMORY || m->text.len > MOST_TEXT / 2;
    if (m->node)
        j_blame(m->template, m->node->offset, m->err);
    longjmp(m->escape, 1);
}

/* What an undefined value is called. */
static fl_str name_of(const j_machine *m, const j_node *origin)
{
    if (origin && origin->kind == J_SUBSCRIPT && origin->b->kind == J_CONSTANT &&
        origin->b->constant.kind == J_STR)
        return j_text(origin->b->constant);
    if (origin && origin->kind == J_ATTRIBUTE)
        return j_text(origin->constant);
    return origin && (origin->kind == J_NAME || origin->kind == J_KEYWORD)
               ? m->template->spellings.keys.items[origin->name]
               : FL_STR("");
}

void j_require_defined(j_machine *m, j_value value)
{
    if (value.kind != J_UNDEFINED)
        return;
    fl_str name = name_of(m, value.origin);
    m->node = value.origin ? value.origin : m->node;
    if (value.origin && value.origin->kind == J_BLOCK)
        j_fail(m, "`super` is undefined: no file that this one extends has the block `%.*s`",
               FL_STR_ARG(j_text(value.origin->constant)));
    if (name.len == 0)
        j_fail(m, "this value is undefined: there is no such item");
    if (value.flavour == J_OF_NONE)
        j_fail(m, "`%.*s` is undefined, because the value before it is null", FL_STR_ARG(name));
    if (value.flavour == J_OUT_OF_CONTEXT)
        j_fail(m, "`%.*s` is undefined, because this file sees the row only `with context`",
               FL_STR_ARG(name));
    if (value.origin->kind == J_NAME && m->input->schema)
        j_fail(m, "`%.*s` is undefined%s", FL_STR_ARG(name),
               fl_field_hint(m->template, m->input->schema, name, &m->arena));
    fl_suggestion suggestion = {.typed = name};
    for (size_t i = 0; value.origin->kind == J_NAME && i < m->input->row->len; i++)
        fl_suggest_offer(&suggestion, m->input->row->members[i].key);
    if (suggestion.best.ptr)
        j_fail(m, "`%.*s` is undefined; did you mean `%.*s`?", FL_STR_ARG(name),
               FL_STR_ARG(suggestion.best));
    j_fail(m, "`%.*s` is undefined", FL_STR_ARG(name));
}

void j_use_undefined(j_machine *m, j_value value)
{
    /* `a if b` without `else` is lenient even there. */
    if (value.kind == J_UNDEFINED && m->template->dialect == FL_JINJA_TASK &&
        !(value.origin && value.origin->kind == J_CONDITIONAL))
        j_require_defined(m, value);
}

void j_need_room(j_machine *m, uint64_t count, uint64_t size)
{
    if (m->text.len > m->most_text || (size > 0 && count > (m->most_text - m->text.len) / size))
        j_fail(m, "the template makes more than the limit of 256 MiB for one row");
}

void j_check_limits(j_machine *m)
{
    m->checks += 1 + (uint64_t)-m->until_check / STEPS_BETWEEN_CHECKS;
    m->until_check = STEPS_BETWEEN_CHECKS;
    if (!fl_job_check(m->input->job, m->err))
        longjmp(m->escape, 1);
    if (m->checks > MOST_STEPS / STEPS_BETWEEN_CHECKS)
        j_fail(m,
               "the template takes more than the limit of %s steps for one row; does a loop never "
               "end?",
               fl_grouped(MOST_STEPS).text);
    if (m->arena.reserved > MOST_MEMORY)
        j_fail(m, "the template uses more than the limit of 1 GiB of memory for one row");
    j_need_room(m, 0, 0);
}

j_value j_take_text(j_machine *m, size_t start)
{
    j_need_room(m, 0, 0);
    j_spend(m, (m->text.len - start) / 16);
    fl_str text = fl_arena_str(&m->arena, fl_str_from(fl_buf_view(&m->text), start));
    m->text.len = start;
    return j_str(text);
}

fl_renderer *fl_renderer_new(void)
{
    return FL_NEW(j_machine);
}

void fl_renderer_free(fl_renderer *renderer)
{
    if (!renderer)
        return;
    fl_arena_free(&renderer->arena);
    fl_buf_free(&renderer->text);
    j_regexes_free(renderer->regexes);
    if (renderer->counting)
        renderer->counter.close(renderer->counting);
    free(renderer->result.substitutions.items);
    free(renderer->result.generations.items);
    free(renderer->result.turns.items);
    free(renderer);
}

static void start(j_machine *m, const fl_template *template, const fl_render_input *input,
                  fl_error *err)
{
    if (m->arena.reserved > MOST_MEMORY / 4)
        fl_arena_free(&m->arena);
    fl_arena_reset(&m->arena);
    m->template = template;
    m->input = input;
    m->err = err;
    m->node = m->printed_undefined = NULL;
    m->lineage = NULL;
    m->scope = FL_ARENA_NEW(&m->arena, j_scope);
    m->variables = fl_arena_zero(&m->arena, template->names.count, sizeof(j_value));
    m->random = (fl_random){input->seed};
    m->until_check = STEPS_BETWEEN_CHECKS;
    m->most_text = MOST_TEXT;
    m->checks = m->depth = m->captures = m->text.len = 0;
    m->result.substitutions.count = m->result.generations.count = m->result.turns.count = 0;
    m->awaits_turn = m->is_filter = m->met_number_as_text = m->met_null_order = false;
}

bool fl_render(fl_renderer *renderer, const fl_template *template, const fl_render_input *input,
               fl_rendering *out, fl_error *err)
{
    j_machine *m = renderer;
    start(m, template, input, err);
    if (setjmp(m->escape))
        return false;
    if (template->has_blocks || template->units.count > 1)
        j_run_unit(m, template->units.items[0], m->scope);
    else
        j_run(m, template->root);
    j_need_room(m, 0, 0);
    *out = m->result;
    out->text = fl_buf_view(&m->text);
    if (m->printed_undefined) {
        out->undefined = j_locate(template, m->printed_undefined->offset);
        out->undefined.name = name_of(m, m->printed_undefined);
    }
    return true;
}

bool fl_evaluate(fl_renderer *renderer, const fl_template *expression, const fl_render_input *input,
                 fl_arena *arena, fl_value *out, fl_error *err)
{
    start(renderer, expression, input, err);
    if (setjmp(renderer->escape))
        return false;
    *out = j_export(renderer, j_eval(renderer, expression->root), arena);
    return true;
}

bool fl_evaluate_truth(fl_renderer *renderer, const fl_template *expression,
                       const fl_render_input *input, bool *out, fl_error *err)
{
    start(renderer, expression, input, err);
    renderer->is_filter = true;
    if (setjmp(renderer->escape))
        return false;
    *out = j_truth(j_eval(renderer, expression->root));
    return true;
}

bool fl_met_number_as_text(const fl_renderer *renderer)
{
    return renderer->met_number_as_text;
}

bool fl_met_null_order(const fl_renderer *renderer)
{
    return renderer->met_null_order;
}

/* Fails at the first check of the limits. */
static bool evaluate_briefly(j_machine *m, const j_node *node, j_value *out)
{
    m->most_text = MOST_FOLDED;
    m->checks = MOST_STEPS / STEPS_BETWEEN_CHECKS;
    if (setjmp(m->escape))
        return false;
    *out = j_eval(m, node);
    return true;
}

j_value j_fold(fl_template *template, const j_node *node)
{
    j_machine *m = fl_renderer_new();
    fl_value no_fields = fl_map(NULL, 0);
    fl_render_input input = {.row = &no_fields};
    fl_error unused;
    j_value value;
    start(m, template, &input, &unused);
    if (!evaluate_briefly(m, node, &value) || value.kind < J_NONE || value.kind > J_STR ||
        m->random.state != input.seed)
        value = (j_value){0};
    if (value.kind == J_STR || value.kind == J_BIG)
        value.text = fl_arena_str(&template->arena, j_text(value)).ptr;
    fl_renderer_free(m);
    return value;
}
