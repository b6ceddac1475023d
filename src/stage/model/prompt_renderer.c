#include "stage/model/prompt_renderer.h"

#include <stdlib.h>

#include "base/number.h"

#include "stage/model/chat_model.h"
#include "stage/model/template_files.h"
#include "stage/tokenizer.h"
#include "template/field_names.h"

/* Examples are drawn from this many rows of train, so memory does not grow with it. */
#define SHOT_POOL 4096

static bool fail_to_compile(const fl_prompt_renderer *prompts, fl_str source, fl_dialect dialect,
                            fl_error *err)
{
    fl_advise_on_bare_name(source, dialect, prompts->schema, err);
    return fl_context(err, "%s", prompts->name);
}

static bool compile_prompt(const fl_template_config *config, fl_binding *binding,
                           fl_prompt_renderer *out, fl_error *err)
{
    const char *body = config->template_text, *choices = config->choices,
               *name = config->template.count ? config->template.items->value : NULL;
    fl_prompt_file *file = body ? NULL : fl_config_prompt_file(config, err);
    size_t index = 0;
    bool ok =
        body || (file && (name ? fl_prompt_file_find(file, name, &index, err)
                               : fl_prompt_file_count(file) == 1 ||
                                     fl_fail(err, FL_BAD_USAGE,
                                             "the file has %zu templates; choose with --template "
                                             "NAME, or take all with --all-templates",
                                             fl_prompt_file_count(file))));
    if (ok && file) {
        name = fl_prompt_file_get(file, index, "name");
        body = fl_prompt_file_get(file, index, "jinja");
        choices = choices ? choices : fl_prompt_file_get(file, index, "answer_choices");
    }
    out->name = name ? fl_arena_format(binding->arena, "template `%s`", name) : "template";
    ok = ok && (fl_prompt_compile(body, choices, &out->prompt, err) ||
                fail_to_compile(out, fl_cstr(body), FL_JINJA_PROMPT, err));
    fl_prompt_file_free(file);
    return ok;
}

static bool compile_jinja(const fl_template_config *config, fl_binding *binding,
                          fl_prompt_renderer *out, fl_error *err)
{
    fl_template_files *files;
    out->name = config->jinja ? config->jinja : "template";
    if (!fl_bind_template_files(config, binding, &files, err))
        return files->text && fail_to_compile(out, fl_cstr(files->text), FL_JINJA, err);
    out->prompt.body = files->jinja;
    files->jinja = NULL;
    return true;
}

static bool compile_chat(const fl_template_config *config, fl_binding *binding,
                         fl_prompt_renderer *out, fl_error *err)
{
    fl_buf text = {0};
    out->name = config->chat ? config->chat : "template";
    bool ok = fl_describe_chat(config, FL_SHARED(binding, tokenizer), binding->job, &text, err) &&
              ((out->chat = fl_chat_compile(fl_buf_view(&text), config->jinja_text, err)) ||
               fl_context(err, "%s", out->name));
    fl_bind_text(binding, fl_buf_cstr(&text));
    fl_buf_free(&text);
    for (size_t i = 0; ok && i < config->chat_var.count; i++)
        ok = fl_chat_set_variables(out->chat, fl_cstr(config->chat_var.items[i].value),
                                   binding->job, err);
    return ok;
}

/* promptsource looks at every key, for its reserved name and for hyphens. */
static void bind_names(fl_binding *binding, const fl_prompt_renderer *prompts)
{
    const fl_name_use *use;
    binding->reads.all |= prompts->mode == FL_PROMPTSOURCE || prompts->reads_whole_row;
    for (size_t i = 0;
         prompts->mode == FL_PLAIN_JINJA && (use = fl_template_name(prompts->prompt.body, i)); i++)
        fl_bind_optional(binding, use->name);
    for (fl_str rest = FL_STR(FL_CHAT_FIELDS " " FL_UNUSED_CHAT_FIELDS), name;
         prompts->chat && fl_str_next(&rest, ' ', &name);)
        fl_bind_optional(binding, name);
}

typedef struct {
    const fl_prompt_renderer *prompts;
    fl_prompt_renderer *filled;
    fl_arena *arena;
    bool skips_bad_rows;
} shooting;

static bool read_example(const fl_prompt_renderer *prompts, const fl_value *row, fl_arena *arena,
                         fl_conversation *out, fl_error *err)
{
    fl_pair pair;
    if (prompts->form == FL_CHAT_ROWS)
        return fl_conversation_read(row, prompts->messages_field, arena, out, err);
    if (!fl_pair_read(row, prompts->form, arena, &pair, err))
        return false;
    *out = fl_pair_conversation(&pair, 0, arena);
    return true;
}

static bool add_shot(void *context, const fl_row *row, fl_arena *arena, fl_buf *out, fl_error *err)
{
    const fl_prompt_renderer *prompts = ((shooting *)context)->prompts;
    fl_renderer *renderer = fl_renderer_new();
    fl_rendered made = {0};
    fl_conversation example;
    bool ok = prompts->chat
                  ? read_example(prompts, &row->value, arena, &example, err)
                  : fl_render_prompt(prompts, renderer, row, NULL, false, arena, &made, err);
    if (ok && !made.result.dropped && !fl_str_is(made.result.target, FL_NO_LABEL)) {
        fl_buf text = {0};
        fl_buf_str(&text, made.result.input);
        fl_buf_text(&text, made.result.target.len ? " " : "");
        fl_buf_str(&text, made.result.target);
        fl_put_word(out, row->number);
        fl_put_value(out, prompts->chat ? example.messages : fl_text(fl_buf_view(&text)));
        fl_buf_free(&text);
    }
    fl_renderer_free(renderer);
    /* The row is counted when its own turn comes. */
    return ok ||
           (((shooting *)context)->skips_bad_rows && err->status == FL_BAD_INPUT && !err->is_limit);
}

static bool take_shots(void *context, fl_str bytes, fl_error *err)
{
    (void)err;
    shooting *shoot = context;
    for (bytes = fl_arena_str(shoot->arena, bytes); bytes.len > 0;) {
        uint64_t number = fl_take_word(&bytes);
        fl_value content = fl_take_value(&bytes, shoot->arena);
        FL_ARENA_PUSH(shoot->arena, shoot->filled->shots, (fl_shot){number, content});
    }
    return true;
}

static bool gather_shots(fl_binding *binding, fl_prompt_renderer *out, uint64_t count,
                         fl_error *err)
{
    uint64_t total;
    fl_stream *train = fl_bind_train(binding, err);
    if (!train || !fl_stream_count(train, binding->job, &total, err))
        return false;
    fl_selection drawn =
        fl_selection_sample(total, FL_MAX(SHOT_POOL, FL_MIN(count, total) * 4), out->seed);
    fl_stream *pool = fl_stream_select(train, &drawn, NULL);
    fl_prompt_renderer plain = *out;
    shooting shoot = {&plain, out, binding->arena, fl_stream_skips_bad_rows(pool)};
    bool ok = fl_byte_pass_run(
        pool, &(fl_byte_pass){"drawing examples", FL_ALL_FIELDS, &shoot, add_shot, take_shots},
        binding->job, err);
    fl_stream_unref(pool);
    out->shot_count = count;
    out->mixture = fl_stream_mixture(train);
    out->shots_share_source = fl_stream_source(train) == fl_stream_source(binding->input);
    return ok;
}

static void release(void *prompts)
{
    fl_prompt_free(&((fl_prompt_renderer *)prompts)->prompt);
    fl_chat_free(((fl_prompt_renderer *)prompts)->chat);
}

static void bind_chat_options(fl_binding *binding, fl_prompt_renderer *out)
{
    const char *train_on = FL_SHARED(binding, train_on);
    out->train_on = train_on
                        ? (fl_train_on)fl_str_word_index("assistant last all", fl_cstr(train_on))
                        : FL_TRAIN_ASSISTANT;
    out->adds_end = FL_SHARED(binding, add_eos);
    out->messages_field = FL_SHARED(binding, field);
    out->form = fl_form_of(binding->in, out->messages_field);
    /* The tokenizer then keeps the prompt out of the loss, and tool turns after it stay in. */
    if (out->form == FL_COMPLETION_ROWS && !train_on)
        out->train_on = FL_TRAIN_ALL;
    if (out->form != FL_CHAT_ROWS && out->generation_prompt)
        fl_job_warn(binding->job, "--generation-prompt has no effect on pairs, whose prompt has it "
                                  "already; for the prompts alone, add --field prompt");
}

static bool may_count_tokens(const fl_prompt_renderer *prompts)
{
    return fl_template_may_count_tokens(prompts->prompt.body) ||
           fl_template_may_count_tokens(prompts->prompt.choices);
}

bool fl_prompt_renderer_bind(const fl_template_config *config, fl_binding *binding,
                             fl_prompt_renderer *out, fl_error *err)
{
    *out = (fl_prompt_renderer){.mode = fl_config_mode(config),
                                .generation_prompt = config->generation_prompt,
                                .now = config->now.is_set ? (int64_t)config->now.value : time(NULL),
                                .seed = fl_bind_seed(binding)};
    fl_bind_own(binding, release, out);
    out->schema = out->mode == FL_CHAT ? NULL : binding->in;
    bool is_prompt = config->templates || config->template_text;
    if (is_prompt + (config->jinja != NULL) + (out->mode == FL_CHAT) > 1)
        return fl_fail(err, FL_BAD_USAGE, "choose one of --templates, --jinja and --chat");
    if (!(out->mode <= FL_PROMPTSOURCE ? compile_prompt
          : out->mode == FL_CHAT       ? compile_chat
                                       : compile_jinja)(config, binding, out, err))
        return false;
    if (out->chat)
        bind_chat_options(binding, out);
    if (out->messages_field && !fl_bind_field(binding, fl_cstr(out->messages_field), err))
        return false;
    out->reads_whole_row = fl_template_reads_whole_row(out->prompt.body, binding->in) ||
                           fl_template_reads_whole_row(out->prompt.choices, binding->in);
    bind_names(binding, out);
    if (may_count_tokens(out) && !(out->counter = fl_bind_token_counter(binding, err)))
        return false;
    return config->shots.value == 0 || gather_shots(binding, out, config->shots.value, err);
}

void fl_prompt_renderer_want_mask(fl_prompt_renderer *prompts, const fl_job *job)
{
    prompts->wants_mask = prompts->chat;
    if (prompts->chat)
        fl_chat_prepare_masks(prompts->chat, job);
}

/* A mixture gives each repeat a number of its own. */
static bool is_same_row(const fl_prompt_renderer *prompts, uint64_t a, uint64_t b)
{
    const fl_mixture *mixture = prompts->mixture;
    return mixture ? mixture->draws.items[a] == mixture->draws.items[b] : a == b;
}

/* Distinct examples, none of them made from this row. */
static const fl_shot **draw_shots(const fl_prompt_renderer *prompts, const fl_row *row,
                                  fl_arena *arena, fl_error *err)
{
    size_t pool = prompts->shots.count, count = 0;
    const fl_shot **drawn =
        FL_ARENA_ARRAY(arena, const fl_shot *, FL_MIN(prompts->shot_count, pool));
    bool *tried = fl_arena_zero(arena, pool, sizeof *tried);
    fl_random random = {~fl_row_seed(prompts->seed, row)};
    for (size_t left = pool; count < prompts->shot_count && left > 0;) {
        size_t at = fl_random_below(&random, pool);
        if (!tried[at] && !(prompts->shots_share_source &&
                            is_same_row(prompts, prompts->shots.items[at].number, row->number)))
            drawn[count++] = &prompts->shots.items[at];
        left -= !tried[at];
        tried[at] = true;
    }
    if (count == prompts->shot_count)
        return drawn;
    fl_error_set(err, FL_BAD_INPUT, "--shots %zu: train has only %zu other usable row%s",
                 prompts->shot_count, count, fl_plural(count));
    return NULL;
}

/* The examples' turns go after the row's system turn. Returns where they end. */
static size_t add_turns(fl_value *messages, const fl_shot **shots, size_t count, fl_arena *arena)
{
    FL_VEC(fl_value) turns = {0};
    size_t own = messages->len > 0 && fl_is_turn_of(messages->items, "system");
    if (own)
        FL_ARENA_PUSH(arena, turns, messages->items[0]);
    for (size_t i = 0; i < count; i++) {
        for (const fl_value *turn = shots[i]->content.items;
             turn < shots[i]->content.items + shots[i]->content.len; turn++) {
            if (!fl_is_turn_of(turn, "system"))
                FL_ARENA_PUSH(arena, turns, *turn);
        }
    }
    size_t end = turns.count;
    for (; own < messages->len; own++)
        FL_ARENA_PUSH(arena, turns, messages->items[own]);
    *messages = fl_list(turns.items, turns.count);
    return end;
}

static bool apply_to_pair(const fl_prompt_renderer *prompts, fl_renderer *renderer,
                          const fl_render_input *input, const fl_shot **shots, fl_chat_input *chat,
                          fl_arena *arena, fl_pair_texts *texts, fl_chatted *made, fl_error *err)
{
    fl_pair pair;
    if (!fl_pair_read(input->row, prompts->form, arena, &pair, err))
        return false;
    if (shots && pair.is_plain)
        return fl_fail(err, FL_BAD_INPUT,
                       "--shots needs lists of messages, and this pair is plain text");
    if (shots)
        chat->examples_end = add_turns(&pair.prompt.messages, shots, prompts->shot_count, arena);
    return fl_chat_apply_pair(renderer, prompts->chat, &pair, chat, input, arena, texts, made, err);
}

static bool apply_to_chat(const fl_prompt_renderer *prompts, fl_renderer *renderer,
                          const fl_render_input *input, const fl_shot **shots, fl_chat_input *chat,
                          fl_arena *arena, fl_chatted *made, fl_error *err)
{
    if (!fl_conversation_read(input->row, prompts->messages_field, arena, &chat->conversation, err))
        return false;
    if (shots)
        chat->examples_end =
            add_turns(&chat->conversation.messages, shots, prompts->shot_count, arena);
    return fl_chat_apply(renderer, prompts->chat, chat, input, arena, made, err);
}

static bool apply_chat(const fl_prompt_renderer *prompts, fl_renderer *renderer,
                       const fl_render_input *input, const fl_shot **shots, fl_arena *arena,
                       fl_rendered *out, fl_error *err)
{
    fl_chat_input chat = {.generation_prompt = prompts->generation_prompt,
                          .adds_end = prompts->adds_end,
                          .wants_mask = prompts->wants_mask,
                          .train_on = prompts->train_on};
    fl_chatted made;
    if (prompts->form == FL_CHAT_ROWS
            ? !apply_to_chat(prompts, renderer, input, shots, &chat, arena, &made, err)
            : !apply_to_pair(prompts, renderer, input, shots, &chat, arena, &out->pair, &made, err))
        return false;
    out->result.rendering.text = made.text;
    out->remarks = made.remarks;
    out->trained = made.trained;
    return true;
}

bool fl_render_prompt(const fl_prompt_renderer *prompts, fl_renderer *renderer, const fl_row *row,
                      const fl_job *job, bool record_spans, fl_arena *arena, fl_rendered *out,
                      fl_error *err)
{
    fl_render_input input = {&row->value,
                             fl_row_seed(prompts->seed, row),
                             prompts->now,
                             record_spans,
                             job,
                             prompts->reads_whole_row ? &row->value : NULL,
                             prompts->schema,
                             .counter = prompts->counter};
    const fl_shot **shots = NULL;
    /* Copying this is quicker than the instruction that an initializer compiles to. */
    static const fl_rendered blank = {.result.target = {"", 0}};
    *out = blank;
    if (prompts->shot_count > 0 && !(shots = draw_shots(prompts, row, arena, err)))
        return false;
    if (prompts->mode == FL_PROMPTSOURCE
            ? !fl_prompt_apply(renderer, &prompts->prompt, &input, arena, &out->result, err)
        : prompts->chat
            ? !apply_chat(prompts, renderer, &input, shots, arena, out, err)
            : !fl_render(renderer, prompts->prompt.body, &input, &out->result.rendering, err))
        return fl_context(err, "%s", prompts->name);
    if (prompts->mode != FL_PROMPTSOURCE)
        out->result.input = out->result.rendering.text;
    if (!shots || prompts->chat)
        return true;
    fl_buf text = {0};
    for (size_t i = 0; i < prompts->shot_count; i++) {
        fl_buf_str(&text, fl_value_str(&shots[i]->content));
        fl_buf_text(&text, "\n\n");
    }
    out->shots_len = text.len;
    fl_buf_str(&text, out->result.input);
    out->result.input = fl_arena_take(arena, &text);
    return true;
}
