#include "inspect/previews/preview.h"

#include "inspect/previews/one_row.h"
#include "pipeline/phases.h"
#include "template/field_names.h"

static fl_spans copy_spans(fl_spans spans, fl_arena *arena)
{
    spans.items = fl_arena_copy(arena, spans.items, spans.count * sizeof *spans.items);
    return spans;
}

static void find_unknown_names(const fl_prompt *prompt, const fl_schema *schema,
                               const fl_value *row, fl_arena *arena, fl_prompt_preview *out)
{
    const fl_template *template = prompt->body;
    const fl_name_use *use;
    for (size_t i = 0; template && (use = fl_template_name(template, i)); i++) {
        bool is_known =
            fl_template_defines(template, use->name) || fl_map_get(row, use->name) ||
            (fl_str_is(use->name, FL_WHOLE_ROW) && fl_template_reads_whole_row(template, schema));
        if (!is_known && fl_str_is(use->name, "answer_choices")) {
            out->lacks_choices = out->mode == FL_PROMPTSOURCE && !prompt->choices;
            continue;
        }
        for (size_t k = 0; !is_known && k < schema->field_count; k++)
            is_known = out->mode == FL_PROMPTSOURCE
                           ? fl_prompt_names_field(use->name, schema->fields[k].name)
                           : fl_str_eq(use->name, schema->fields[k].name);
        if (!is_known)
            FL_ARENA_PUSH(arena, out->hints,
                          fl_arena_format(arena, "%" PRIu32 ":%" PRIu32 " `%.*s` is not a field%s",
                                          use->line, use->column, FL_STR_ARG(use->name),
                                          fl_field_hint(template, schema, use->name, arena)));
    }
}

/* The renderer and the templates are about to go. */
static void keep_output(fl_rendered *made, fl_arena *arena)
{
    fl_prompted *result = &made->result;
    result->input = fl_arena_str(arena, result->input);
    result->target = fl_arena_str(arena, result->target);
    result->choices = fl_value_copy(&result->choices, arena);
    result->rendering =
        (fl_rendering){.substitutions = copy_spans(result->rendering.substitutions, arena)};
    made->pair.prompt = fl_arena_str(arena, made->pair.prompt);
    for (size_t i = 0; i < made->pair.count; i++)
        made->pair.wholes[i] = fl_arena_str(arena, made->pair.wholes[i]);
    made->trained = copy_spans(made->trained, arena);
    const char **remarks = FL_ARENA_ARRAY(arena, const char *, made->remarks.count);
    for (size_t i = 0; i < made->remarks.count; i++)
        remarks[i] = fl_arena_str(arena, fl_cstr(made->remarks.items[i])).ptr;
    made->remarks.items = remarks;
    made->remarks.capacity = made->remarks.count;
    if (result->dropped)
        result->dropped = fl_arena_str(arena, fl_cstr(result->dropped)).ptr;
}

typedef struct {
    fl_trace trace;
    const fl_schema *schema;
    fl_arena *arena;
    fl_prompt_preview *out;
} previewing;

static void keep_rendering(fl_trace *self, const fl_prompt_renderer *prompts, const fl_row *row,
                           const fl_rendered *made)
{
    previewing *p = (previewing *)self;
    if (prompts->chat)
        p->out->source = fl_arena_str(p->arena, fl_chat_source(prompts->chat));
    find_unknown_names(&prompts->prompt, p->schema, &row->value, p->arena, p->out);
    if (made) {
        p->out->made = *made;
        keep_output(&p->out->made, p->arena);
    }
}

static void keep_request(fl_trace *self, const fl_asking *asking, const fl_task_shots *shots,
                         const fl_request *request)
{
    previewing *p = (previewing *)self;
    fl_request kept = *request;
    kept.context = fl_value_copy(&kept.context, p->arena);
    kept.continuations = fl_value_copy(&kept.continuations, p->arena);
    kept.target = fl_value_copy(&kept.target, p->arena);
    kept.substitutions = copy_spans(kept.substitutions, p->arena);
    p->out->made.result.input = kept.text = fl_arena_str(p->arena, kept.text);
    p->out->asked = (fl_request_preview){kept, asking->task->type, shots->count,
                                         fl_arena_str(p->arena, fl_cstr(shots->pool_name)).ptr};
}

bool fl_preview_prompt(fl_pipeline *pipeline, fl_stream *rows, const fl_row *row, fl_arena *arena,
                       fl_prompt_preview *out, fl_error *err)
{
    fl_recipe *recipe = fl_recipe_ref(fl_pipeline_recipe(pipeline));
    fl_template_config config = FL_CONFIG(fl_pipeline_recipe(pipeline), template);

    *out = (fl_prompt_preview){.mode = fl_config_mode(&config)};

    /* A chat marks what carries loss only for a tokenizer. */
    fl_recipe_set_flag(&recipe, FL_OPT(tokenize, tokenize));
    fl_pipeline *masking = fl_pipeline_open_beside(pipeline, recipe);
    previewing p = {
        {fl_pipeline_job(pipeline), true, .rendered = keep_rendering, .requested = keep_request},
        fl_stream_schema(rows),
        arena,
        out};
    bool ok = (fl_recipe_has_phase(recipe, FL_RENDER) ||
               fl_fail(err, FL_BAD_USAGE, "there is no template")) &&
              fl_trace_row(masking, rows, row, FL_RENDER, &p.trace, NULL, err);
    fl_pipeline_close(masking);
    fl_recipe_unref(recipe);
    return ok;
}
