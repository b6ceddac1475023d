/* The template stage. */
#include "base/number.h"
#include "base/utf8.h"
#include "io/file.h"
#include "pipeline/pipeline.h"
#include "stage/carry.h"
#include "stage/model/prompt_renderer.h"
#include "stage/stage.h"
#include "template/field_names.h"
#include "template/syntax.h"

static const fl_option options[] = {
    {"templates", FL_OPTION_PATH, "FILE", "A promptsource templates.yaml",
     .outdates = "templates-text template-text choices"},
    {"template", FL_OPTION_TEXT, "NAME", "A template in that file; each of several gets a folder",
     .outdates = "template template-text choices", .repeats = true},
    {"all-templates", .help = "Every template in that file"},
    {"template-text", FL_OPTION_TEXT, "TEXT",
     .help = "A promptsource template in place: input ||| target"},
    {"choices", FL_OPTION_TEXT, "TEXT", .help = "Its answer choices: a ||| b"},
    {"templates-text", FL_OPTION_TEXT, "YAML", .help = "The file of templates in place"},
    {"jinja", FL_OPTION_PATH, "FILE", "A plain Jinja template", .outdates = "jinja-text"},
    {"jinja-text", FL_OPTION_TEXT, "TEXT",
     .help = "A plain Jinja template in place; with --chat, the chat template"},
    {"chat", FL_OPTION_PLACE, "MODEL",
     "A model's name or folder, tokenizer_config.json or chat template",
     .outdates = "chat-config jinja-text"},
    {"chat-config", FL_OPTION_TEXT, "JSON",
     .help = "The chat template and special tokens in place"},
    {"chat-template", FL_OPTION_TEXT, "NAME", "One of the model's named templates",
     .outdates = "chat-config jinja-text"},
    {"chat-var", FL_OPTION_TEXT, "NAME=JSON",
     "A variable of the chat template, such as enable_thinking=false", .repeats = true},
    {"generation-prompt", .help = "End a chat with the opening of the assistant's turn"},
    {"now", FL_OPTION_COUNT, "SECONDS", .help = "The time that strftime_now prints, since 1970"},
    {"shots", FL_OPTION_COUNT, "N", .help = "Put N examples from train before each row"},
    {"drop-unlabelled", .help = "Leave out rows whose class label is -1 or whose target is empty"},
};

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
    fl_field fields[3];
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

static bool bind(fl_binding *binding, fl_error *err)
{
    template_stage *stage = binding->state = FL_ARENA_NEW(binding->arena, template_stage);
    fl_prompt_renderer *prompts = &stage->prompts;
    if (!fl_prompt_renderer_bind(binding, prompts, err))
        return false;
    if (fl_plan_wants(binding->recipe, "tokenizer"))
        fl_prompt_renderer_want_mask(prompts, binding->job);
    stage->drops_unlabelled = fl_recipe_get(binding->recipe, "drop-unlabelled");
    for (const fl_field *field = binding->in->fields;
         field < binding->in->fields + binding->in->field_count; field++)
        if ((field->type->labels || fl_str_is(field->name, "label")) &&
            (prompts->reads_whole_row || reads_field(prompts->prompt.body, field->name)))
            FL_ARENA_PUSH(binding->arena, stage->class_labels, field->name);
    find_hints(binding, stage);
    bool is_prompt = prompts->mode == FL_PROMPTSOURCE;
    stage->fields[stage->field_count++] =
        (fl_field){is_prompt ? FL_STR("inputs") : FL_STR("text"), &fl_type_string};
    if (is_prompt)
        stage->fields[stage->field_count++] = (fl_field){FL_STR("targets"), &fl_type_string};
    if (prompts->prompt.choices)
        stage->fields[stage->field_count++] =
            (fl_field){FL_STR("answer_choices"), fl_type_list(&fl_type_string, binding->arena)};
    if (prompts->wants_mask)
        stage->fields[stage->field_count++] =
            (fl_field){FL_STR(FL_TRAINED_FIELD), fl_type_list(&fl_type_int64, binding->arena)};
    return fl_bind_carried(binding, stage->fields, stage->field_count, &stage->carried, err);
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

/* Of one of the stage's own fields. */
static fl_value value_of(const template_stage *stage, size_t field, const fl_rendered *made,
                         fl_arena *arena)
{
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
    if (!fl_render_prompt(&stage->prompts, renderer, row, NULL, out->arena, &made, err))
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
        fl_count_row(out->counts, FL_NOTED,
                     fl_arena_format(out->arena,
                                     "`%.*s` at line %" PRIu32
                                     " of the template is undefined, and prints nothing%s",
                                     FL_STR_ARG(result->rendering.undefined.name),
                                     result->rendering.undefined.line,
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

static bool pin_one_prompt(fl_recipe **recipe, fl_error *err)
{
    fl_prompt_file *file = fl_recipe_prompt_file(*recipe, err);
    size_t index;
    bool ok = file && fl_prompt_file_find(file, fl_recipe_get(*recipe, "template"), &index, err) &&
              fl_recipe_set(recipe, "template-text", fl_prompt_file_get(file, index, "jinja"), err);
    if (ok && !fl_recipe_get(*recipe, "choices") &&
        fl_prompt_file_get(file, index, "answer_choices"))
        ok = fl_recipe_set(recipe, "choices", fl_prompt_file_get(file, index, "answer_choices"),
                           err);
    fl_prompt_file_free(file);
    return ok;
}

static bool pin(fl_recipe **recipe, fl_workspace *workspace, fl_job *job, fl_error *err)
{
    (void)workspace;
    fl_template_mode mode = fl_template_mode_of(*recipe);
    const char *option = mode == FL_CHAT          ? "chat-config"
                         : mode == FL_PLAIN_JINJA ? "jinja-text"
                                                  : "templates-text";
    if (mode == FL_NO_TEMPLATE || fl_recipe_get(*recipe, option) ||
        fl_recipe_get(*recipe, "template-text"))
        return true;
    if (mode == FL_PROMPTSOURCE && fl_recipe_get(*recipe, "template") &&
        !fl_recipe_get_nth(*recipe, "template", 1) && !fl_recipe_get(*recipe, "all-templates"))
        return pin_one_prompt(recipe, err);
    fl_buf text = {0};
    bool ok = mode == FL_CHAT
                  ? fl_recipe_chat(*recipe, job, &text, err)
                  : fl_file_read_text(
                        fl_recipe_get(*recipe, mode == FL_PLAIN_JINJA ? "jinja" : "templates"),
                        &text, err);
    ok = ok &&
         (strlen(fl_buf_cstr(&text)) == text.len ||
          fl_fail(err, FL_BAD_INPUT, "the template holds a NUL byte; save it as UTF-8")) &&
         fl_recipe_set(recipe, option, text.data, err);
    if (ok && mode == FL_CHAT &&
        (strstr(text.data, "strftime_now") || fl_recipe_get(*recipe, "jinja-text")) &&
        !fl_recipe_get(*recipe, "now")) {
        text.len = 0;
        fl_buf_int(&text, time(NULL));
        ok = fl_recipe_set(recipe, "now", fl_buf_cstr(&text), err);
    }
    fl_buf_free(&text);
    return ok;
}

static bool learns(const fl_recipe *recipe)
{
    return fl_recipe_count(recipe, "shots", 0) > 0;
}

static void release(void *state)
{
    fl_prompt_renderer_free(&((template_stage *)state)->prompts);
}

static void *open_renderer(const void *state)
{
    (void)state;
    return fl_renderer_new();
}

static void close_renderer(void *renderer)
{
    fl_renderer_free(renderer);
}

const fl_stage_type fl_template_stage = {
    .options = {"template", "Template", FL_OPTIONS(options)},
    .pin = pin,
    .bind = bind,
    .release = release,
    .learns = learns,
    .map = &(const fl_map_ops){open_renderer, render, close_renderer},
};
