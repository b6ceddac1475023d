#include "stage/model/render.h"

#include "base/utf8.h"
#include "stage/carry.h"
#include "stage/model/trace.h"
#include "stage/renderers.h"
#include "template/field_names.h"
#include "template/syntax.h"
#include "value/roles.h"

/* For a name that is near a field's. */
typedef struct {
    fl_str name;
    const char *text;
} name_hint;

typedef struct {
    fl_prompt_renderer prompts;
    FL_VEC(name_hint) hints;
    fl_field_list carried;
    FL_VEC(fl_str) class_labels; /* the fields of that kind that the template reads */
    bool drops_unlabelled;
    fl_field fields[4];
    size_t field_count;
} template_stage;

static bool reads_field(const fl_template *template, fl_str field)
{
    const fl_name_use *use;
    for (size_t i = 0; template && (use = fl_template_name(template, i)); i++)
        if (fl_prompt_names_field(use->name, field))
            return true;
    return false;
}

/* Once, since a template may print an undefined name on every row. */
static void find_hints(fl_binding *binding, template_stage *stage)
{
    enum { MOST_NAMES = 100 };
    const fl_template *body = stage->prompts.prompt.body;
    const fl_name_use *use;
    for (size_t i = 0; body && i < MOST_NAMES && (use = fl_template_name(body, i)); i++) {
        name_hint hint = {use->name, fl_field_hint(body, binding->in, use->name, binding->arena)};
        if (*hint.text)
            FL_ARENA_PUSH(binding->arena, stage->hints, hint);
    }
}

static const char *hint_for(const template_stage *stage, fl_str name)
{
    for (size_t i = 0; i < stage->hints.count; i++)
        if (fl_str_eq(stage->hints.items[i].name, name))
            return stage->hints.items[i].text;
    return "";
}

static bool is_unlabelled(const template_stage *stage, const fl_row *row, const fl_prompted *result)
{
    for (size_t i = 0; i < stage->class_labels.count; i++) {
        const fl_value *label = fl_map_get(&row->value, stage->class_labels.items[i]);
        if (label && label->kind == FL_INT && label->integer == -1)
            return true;
    }
    return fl_str_is(result->target, FL_NO_LABEL);
}

static bool is_outside_choices(const fl_prompted *result)
{
    for (size_t i = 0; i < result->choices.len; i++)
        if (fl_str_eq(fl_value_str(&result->choices.items[i]), result->target))
            return false;
    return result->choices.len > 0 && !fl_str_is(result->target, FL_NO_LABEL);
}

/* Starts and ends in turn. */
static fl_value in_code_points(fl_spans spans, fl_str text, fl_arena *arena)
{
    fl_value *edges = FL_ARENA_ARRAY(arena, fl_value, 2 * spans.count);
    for (size_t i = 0, at = 0, points = 0; i < 2 * spans.count; i++) {
        size_t edge = i % 2 ? spans.items[i / 2].end : spans.items[i / 2].start;
        points = edge >= at ? points + fl_utf8_length(fl_str_slice(text, at, edge))
                            : fl_utf8_length((fl_str){text.ptr, edge});
        edges[i] = fl_uint(points);
        at = edge;
    }
    return fl_list(edges, 2 * spans.count);
}

static fl_value pair_value(const template_stage *stage, size_t field, const fl_rendered *made,
                           fl_arena *arena)
{
    const fl_pair_texts *pair = &made->pair;
    switch (stage->fields[field].type->role) {
    case FL_INPUT_TEXT:
        return fl_text(pair->wholes[0]);
    case FL_REJECTED_TEXT:
        return fl_text(pair->wholes[1]);
    case FL_PROMPT_TEXT:
        return fl_text(pair->prompt);
    case FL_END_TEXT:
        return pair->is_plain ? fl_text(fl_chat_end_token(stage->prompts.chat)) : fl_null();
    case FL_LOSS_SPANS:
        return in_code_points(made->trained, pair->wholes[0], arena);
    default:
        return fl_text(field == 0 ? fl_str_slice(pair->prompt, 0, pair->shared)
                                  : fl_str_from(pair->wholes[field - 1], pair->shared));
    }
}

/* Of one of the stage's own fields. */
static fl_value value_of(const template_stage *stage, size_t field, const fl_rendered *made,
                         fl_arena *arena)
{
    if (made->pair.count > 0)
        return pair_value(stage, field, made, arena);
    if (field == 0)
        return fl_text(made->result.input);
    if (stage->prompts.wants_mask)
        return in_code_points(made->trained, made->result.input, arena);
    return field == 1 ? fl_text(made->result.target) : made->result.choices;
}

static bool render(const void *state, void *renderer, const fl_row *row, fl_emitter *out,
                   fl_error *err)
{
    const template_stage *stage = state;
    fl_rendered made;
    const fl_prompted *result = &made.result;
    fl_trace *trace = out->trace;
    bool ok = fl_render_prompt(&stage->prompts, renderer, row, trace ? trace->job : NULL,
                               trace && trace->records_spans, out->arena, &made, err);
    if (trace && trace->rendered)
        trace->rendered(trace, &stage->prompts, row, ok ? &made : NULL);
    if (!ok)
        return false;
    bool unlabelled = is_unlabelled(stage, row, result);
    if (result->dropped || (unlabelled && stage->drops_unlabelled)) {
        fl_count_row(out->counts, FL_LEFT_OUT,
                     result->dropped ? result->dropped : "they have no label", row->number);
        return true;
    }
    if (unlabelled)
        fl_count_row(out->counts, FL_NOTED,
                     "no label (an empty target, or the class -1, which prints the last choice); "
                     "--drop-unlabelled leaves them out",
                     row->number);
    if (is_outside_choices(result))
        fl_count_row(out->counts, FL_NOTED, "the target is not among the answer choices",
                     row->number);
    for (size_t i = 0; i < made.remarks.count; i++)
        fl_count_row(out->counts, FL_NOTED, made.remarks.items[i], row->number);
    if (result->rendering.undefined.name.len > 0)
        fl_count_row(
            out->counts, FL_NOTED,
            fl_arena_format(
                out->arena, "`%.*s` at line %" PRIu32 " of %s is undefined, and prints nothing%s",
                FL_STR_ARG(result->rendering.undefined.name), result->rendering.undefined.line,
                result->rendering.undefined.file ? result->rendering.undefined.file
                                                 : "the template",
                hint_for(stage, result->rendering.undefined.name)),
            row->number);

    fl_member *members =
        FL_ARENA_ARRAY(out->arena, fl_member, stage->field_count + stage->carried.count);
    for (size_t i = 0; i < stage->field_count; i++)
        members[i] =
            (fl_member){stage->fields[i].name, value_of(stage, i, &made, out->arena), NULL};
    fl_row rendered = fl_row_with(
        row,
        fl_map(members, fl_add_carried(&stage->carried, &row->value, members, stage->field_count)));
    return fl_emit(out, &rendered, err);
}

static void find_class_labels(fl_binding *binding, template_stage *stage)
{
    const fl_prompt_renderer *prompts = &stage->prompts;
    for (const fl_field *field = binding->in->fields;
         field < binding->in->fields + binding->in->field_count; field++)
        if ((field->type->labels || fl_usual_role(field->name).role == FL_CLASS) &&
            (prompts->reads_whole_row || reads_field(prompts->prompt.body, field->name)))
            FL_ARENA_PUSH(binding->arena, stage->class_labels, field->name);
}

static void add_field(template_stage *stage, const char *name, const fl_type *type, fl_role role,
                      fl_arena *arena)
{
    stage->fields[stage->field_count++] =
        (fl_field){fl_cstr(name), fl_type_with_role(type, role, NULL, arena)};
}

/* The ids do not come from the pieces that `render` writes, so a tokenizer is given whole texts. */
static void add_pair_fields(template_stage *stage, fl_arena *arena)
{
    fl_row_form form = stage->prompts.form;
    if (!stage->prompts.wants_mask) {
        add_field(stage, "prompt", &fl_type_string, FL_NO_ROLE, arena);
        for (size_t i = 0; i < 2 && fl_answer_field(form, i); i++)
            add_field(stage, fl_answer_field(form, i), &fl_type_string, FL_NO_ROLE, arena);
        return;
    }
    add_field(stage, "prompt_and_answer", &fl_type_string, FL_INPUT_TEXT, arena);
    add_field(stage, "prompt_alone", &fl_type_string, FL_PROMPT_TEXT, arena);
    add_field(stage, "end_token", &fl_type_string, FL_END_TEXT, arena);
    if (form == FL_PREFERENCE_ROWS)
        add_field(stage, "prompt_and_rejected", &fl_type_string, FL_REJECTED_TEXT, arena);
}

bool fl_bind_render(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {fl_open_renderer, render, fl_close_renderer};
    const fl_template_config *config = own;
    fl_arena *arena = binding->arena;
    template_stage *stage = FL_ARENA_NEW(arena, template_stage);
    fl_prompt_renderer *prompts = &stage->prompts;
    if (!fl_prompt_renderer_bind(config, binding, prompts, err))
        return false;
    bool is_tokenized = fl_bind_has_phase(binding, FL_TOKENIZE),
         is_prompt = prompts->mode == FL_PROMPTSOURCE;
    if (is_tokenized)
        fl_prompt_renderer_want_mask(prompts, binding->job);
    stage->drops_unlabelled = config->drop_unlabelled;
    find_class_labels(binding, stage);
    find_hints(binding, stage);
    if (prompts->form == FL_CHAT_ROWS)
        add_field(stage, is_prompt ? "inputs" : "text", &fl_type_string, FL_INPUT_TEXT, arena);
    else
        add_pair_fields(stage, arena);
    if (is_prompt)
        add_field(stage, "targets", &fl_type_string, FL_TARGET_TEXT, arena);
    if (prompts->prompt.choices)
        add_field(stage, "answer_choices", fl_type_list(&fl_type_string, arena), FL_NO_ROLE, arena);
    if (prompts->wants_mask && prompts->form != FL_PREFERENCE_ROWS)
        add_field(stage, "assistant_spans", fl_type_list(&fl_type_int64, arena), FL_LOSS_SPANS,
                  arena);
    if (!fl_bind_carried(binding, stage->fields, stage->field_count, &stage->carried, err))
        return false;
    if (prompts->form == FL_COMPLETION_ROWS)
        fl_carry_verdict(binding, &stage->carried);
    /* A plain template gives no labels of its own, so the tokenizer takes the row's class. */
    fl_field class = fl_latest_class(binding->in, arena);
    if (class.type && is_tokenized && prompts->mode == FL_PLAIN_JINJA)
        fl_carry_too(binding, &class, &stage->carried);
    return fl_bind_map(binding, &ops, stage, err);
}
