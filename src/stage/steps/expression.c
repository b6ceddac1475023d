/* --where and --set. */
#include "stage/renderers.h"
#include "stage/stage.h"
#include "stage/tokenizer.h"
#include "template/field_names.h"
#include "template/template.h"
#include "value/roles.h"

typedef struct {
    fl_template *expression;
    fl_str field;
    const char *label;
    uint64_t seed;
    bool reads_whole_row;
    const fl_token_counter *counter;
} expression_step;

/* After --flatten, `meta.score` is a field, and the expression reaches it through `meta`. */
static bool bind_dotted(fl_binding *binding, fl_str name)
{
    bool is_found = false;
    for (size_t i = 0; i < binding->in->field_count; i++) {
        if (fl_is_dotted_member(binding->in->fields[i].name, name)) {
            fl_bind_optional(binding, binding->in->fields[i].name);
            is_found = true;
        }
    }
    return is_found;
}

static bool bind_name(fl_binding *binding, const expression_step *step, fl_str name, fl_error *err)
{
    if (fl_template_defines(step->expression, name) || fl_str_is(name, FL_WHOLE_ROW)) {
        fl_bind_optional(binding, name);
        return true;
    }
    if (fl_bind_field(binding, name, err) || bind_dotted(binding, name))
        return true;
    fl_str near = fl_nearest_field(step->expression, binding->in, name);
    if (near.ptr && !fl_is_bare_name(FL_JINJA_EXPRESSION, near))
        fl_error_set(err, FL_NO_FIELD, "no field `%.*s`%s", FL_STR_ARG(name),
                     fl_field_hint(step->expression, binding->in, name, binding->arena));
    return false;
}

static bool is_random(const void *config)
{
    return strstr(((const fl_step_config *)config)->value, "random") != NULL;
}

static void release_expression(void *expression)
{
    fl_template_free(expression);
}

/* `source` is the expression in the step's value. */
static expression_step *bind_expression(const fl_step_config *config, fl_str source,
                                        fl_binding *binding, fl_error *err)
{
    expression_step *step = FL_ARENA_NEW(binding->arena, expression_step);
    *step = (expression_step){fl_template_compile(source, FL_JINJA_EXPRESSION, err),
                              .label = binding->label,
                              .seed = is_random(config) ? fl_bind_seed(binding) : 0};
    if (!step->expression) {
        fl_advise_on_bare_name(source, FL_JINJA_EXPRESSION, binding->in, err);
        return NULL;
    }
    fl_bind_own(binding, release_expression, step->expression);
    if (fl_template_may_count_tokens(step->expression) &&
        !(step->counter = fl_bind_token_counter(binding, err)))
        return NULL;
    step->reads_whole_row = fl_template_reads_whole_row(step->expression, binding->in);
    binding->reads.all |= step->reads_whole_row;
    const fl_name_use *use;
    for (size_t i = 0; (use = fl_template_name(step->expression, i)); i++)
        if (!bind_name(binding, step, use->name, err))
            return NULL;
    return step;
}

static fl_render_input input_of(const expression_step *step, const fl_row *row)
{
    return (fl_render_input){&row->value, fl_row_seed(step->seed, row),
                             .whole_row = step->reads_whole_row ? &row->value : NULL,
                             .counter = step->counter};
}

static bool filter(const void *state, void *renderer, const fl_row *row, fl_emitter *out,
                   fl_error *err)
{
    const expression_step *step = state;
    fl_render_input input = input_of(step, row);
    bool holds;
    if (!fl_evaluate_truth(renderer, step->expression, &input, &holds, err))
        return fl_context(err, "%s", step->label);
    if (fl_met_number_as_text(renderer))
        fl_count_row(out->counts, FL_NOTED,
                     fl_arena_format(out->arena,
                                     "in %s, a number does not equal the text that spells it; `| "
                                     "float` makes a number of text",
                                     step->label),
                     row->number);
    if (fl_met_null_order(renderer))
        fl_count_row(
            out->counts, FL_NOTED,
            fl_arena_format(out->arena, "in %s, a comparison with null is false", step->label),
            row->number);
    if (!holds)
        fl_count_row(out->counts, FL_LEFT_OUT, step->label, row->number);
    return !holds || fl_emit(out, row, err);
}

static bool bind_where(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {fl_open_renderer, filter, fl_close_renderer};
    const fl_step_config *config = own;
    expression_step *step = bind_expression(config, fl_cstr(config->value), binding, err);
    binding->traits = FL_FILTER_ONLY;
    return step && fl_bind_map(binding, &ops, step, err);
}

static bool set(const void *state, void *renderer, const fl_row *row, fl_emitter *out,
                fl_error *err)
{
    const expression_step *step = state;
    fl_render_input input = input_of(step, row);
    fl_value value;
    if (!fl_evaluate(renderer, step->expression, &input, out->arena, &value, err))
        return fl_context(err, "%s", step->label);
    fl_row changed = fl_row_with(row, fl_map_with(&row->value, step->field, value, out->arena));
    return fl_emit(out, &changed, err);
}

static bool bind_set(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {fl_open_renderer, set, fl_close_renderer};
    const fl_step_config *config = own;
    fl_str source = fl_cstr(config->value), field;
    if (!memchr(source.ptr, '=', source.len) || !fl_str_next(&source, '=', &field) ||
        (field = fl_str_trim(field)).len == 0)
        return fl_fail(err, FL_BAD_USAGE, "write it as FIELD=EXPRESSION");
    const char *dot = memchr(field.ptr, '.', field.len);
    const fl_type *parent =
        dot && !fl_schema_field(binding->in, field, 0)
            ? fl_schema_field(binding->in, (fl_str){field.ptr, (size_t)(dot - field.ptr)}, 0)
            : NULL;
    if (parent && fl_type_element(parent)->kind == FL_TYPE_STRUCT)
        return fl_fail(
            err, FL_BAD_USAGE,
            "`%.*s` is inside another field; set the whole of that, or a name without a dot",
            FL_STR_ARG(field));
    expression_step *step = bind_expression(config, source, binding, err);
    if (!step)
        return false;
    step->field = field;
    /* The field's values are new, but it is for what it was for. */
    const fl_type *old = fl_schema_field(binding->in, field, 0), *type = &fl_type_mixed;
    if (old && old->role != FL_NO_ROLE) {
        fl_type *kept = fl_type_with_role(type, old->role, old->pad, binding->arena);
        kept->role_rank = old->role_rank;
        type = kept;
    }
    binding->out = fl_schema_with(binding->in, field, type, binding->arena);
    binding->traits = fl_one_to_one_unless_skipping(binding);
    return fl_bind_map(binding, &ops, step, err);
}

static bool blank(const void *field, void *local, const fl_row *row, fl_emitter *out, fl_error *err)
{
    (void)local;
    fl_row changed =
        fl_row_with(row, fl_map_with(&row->value, fl_cstr(field), fl_null(), out->arena));
    return fl_emit(out, &changed, err);
}

static bool bind_blank(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {.map = blank};
    const char *typed = ((const fl_step_config *)own)->value;
    fl_str field = fl_arena_str(binding->arena, fl_str_trim((fl_str){typed, strcspn(typed, "=")}));
    binding->out = fl_schema_with(binding->in, field, &fl_type_mixed, binding->arena);
    return fl_bind_map(binding, &ops, (void *)field.ptr, err);
}

const fl_stage_type fl_where_stage = {
    FL_STEP("where", FL_OPTION_TEXT, "EXPR",
            .help = "Keep the rows for which a Jinja expression is true"),
    .bind = bind_where,
    .is_filter = true,
    .is_random = is_random,
};

const fl_stage_type fl_set_stage = {
    FL_STEP("set", FL_OPTION_TEXT, "FIELD=EXPR",
            .help = "Replace a field in place, or add it last"),
    .bind = bind_set,
    .move_values = bind_blank,
    .is_random = is_random,
};
