#include "inspect/preview.h"

#include "io/file.h"
#include "pipeline/parts.h"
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
    made->trained = copy_spans(made->trained, arena);
}

bool fl_preview_prompt(const fl_request *request, fl_stream *rows, const fl_row *row,
                       fl_arena *arena, fl_prompt_preview *out, fl_error *err)
{
    fl_binding binding = fl_plan_binding(request, rows, arena);
    fl_prompt_renderer prompts = {0};
    fl_renderer *renderer = fl_renderer_new();
    fl_buf file = {0};
    binding.seed = fl_stage_seed(binding.seed, "template", 0);
    *out = (fl_prompt_preview){.mode = fl_template_mode_of(request->recipe)};
    bool ok = (out->mode != FL_PLAIN_JINJA || fl_recipe_get(request->recipe, "jinja-text") ||
               fl_file_read_text(fl_recipe_get(request->recipe, "jinja"), &file, err)) &&
              fl_preview_train(request, &binding.train, err) &&
              fl_prompt_renderer_bind(&binding, &prompts, err);
    out->source =
        fl_arena_str(arena, ok && prompts.chat ? fl_chat_source(prompts.chat) : fl_buf_view(&file));
    if (ok) {
        fl_prompt_renderer_want_mask(&prompts, request->job);
        find_unknown_names(&prompts.prompt, binding.in, &row->value, arena, out);
    }
    if ((ok =
             ok && fl_render_prompt(&prompts, renderer, row, request->job, arena, &out->made, err)))
        keep_output(&out->made, arena);
    fl_buf_free(&file);
    fl_renderer_free(renderer);
    fl_prompt_renderer_free(&prompts);
    fl_stream_unref(binding.train);
    return ok;
}
