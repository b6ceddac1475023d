/* The tokenizer stage. */
#include "stage/model/tokenize.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "base/utf8.h"
#include "pipeline/pipeline.h"
#include "stage/carry.h"
#include "stage/model/token_lists.h"
#include "value/json.h"

static const fl_option options[] = {
    {"tokenize", .help = "Tokenize, even with no other option of this group"},
    {"tokenizer", FL_OPTION_PLACE, "MODEL",
     "A model's name or folder, tokenizer.json, vocab.txt, .model or `builtin`",
     .outdates = "tokenizer-sha256"},
    {"tokenizer-sha256", FL_OPTION_TEXT, "HASH",
     .help = "Warn if the tokenizer's file has another hash"},
    {"cased", .help = "A vocab.txt keeps case and accents"},
    {"pair", FL_OPTION_TEXT, "FIELD", .help = "The second text of a pair"},
    {"max-length", FL_OPTION_COUNT, "N", .help = "Cut each row to N tokens"},
    {"truncate", FL_OPTION_CHOICE, "longest|first|second", .help = "Which text of a pair is cut"},
    {"stride", FL_OPTION_COUNT, "N",
     .help = "Give what is cut in further rows, which overlap by N tokens"},
    {"no-special", .help = "Add no special tokens"},
    {"add-eos", .help = "End each row with the end token"},
    {"causal", .help = "Join a template's target to its input, and train on the target alone"},
    {"train-on", FL_OPTION_CHOICE, "assistant|last|all",
     .help = "What carries loss: the assistant's turns, the last of them, or every token"},
    {"tags", FL_OPTION_TEXT, "FIELD",
     .help = "A tag for each word of --field, to align as `labels`"},
    {"align", FL_OPTION_CHOICE, "first|all", .help = "Which pieces of a word get its tag"},
    {"spans", FL_OPTION_TEXT, "FIELD", .help = "Answers or entities, to give as token positions"},
    {"segmenter", FL_OPTION_CHOICE, "jumanpp|juman|mecab|none",
     .help = "Cut Japanese at this analyser's morphemes"},
    {"segmenter-command", FL_OPTION_TEXT, "COMMAND",
     .help = "How to run it; split into words, with no shell"},
    {"emit", FL_OPTION_TEXT, "KEY,...",
     .help = "The keys to write, such as input_ids,attention_mask"},
};

/* The keys, after the lists of tokens. */
enum { START = FL_TOKEN_LISTS, END, ROW, WINDOW, CLASS, KEY_COUNT };

static const char *const key_names[KEY_COUNT] = {"input_ids",
                                                 "tokens",
                                                 "offsets",
                                                 "token_type_ids",
                                                 "word_ids",
                                                 "attention_mask",
                                                 "special_tokens_mask",
                                                 "assistant_mask",
                                                 "labels",
                                                 "start_positions",
                                                 "end_positions",
                                                 "row",
                                                 "window",
                                                 "labels"};

typedef struct {
    fl_tokenizing tokenizing;
    int keys[KEY_COUNT];
    size_t key_count;
    fl_str class_field; /* of --class-label, to be written as `labels` */
    fl_field_list carried;
    const char *cut_note, *cut_loss_note;
} tokenize_stage;

typedef struct {
    fl_tokenized row;
    fl_buf json;
    size_t labelled, trained; /* in the row's windows */
} worker;

static bool offers(const tokenize_stage *stage, int key)
{
    const fl_tokenizing *tokenizing = &stage->tokenizing;
    return key == FL_ASSISTANT_MASK     ? tokenizing->mode == FL_CHAT
           : key == FL_LABELS           ? fl_tokenizing_has_labels(tokenizing)
           : key == START || key == END ? tokenizing->spans.len > 0
                                        : key != CLASS || stage->class_field.len > 0;
}

static bool choose_keys(tokenize_stage *stage, const char *emit, bool is_batched, fl_error *err)
{
    for (int key = 0; !emit && key < KEY_COUNT; key++)
        if (offers(stage, key) && (key != FL_ATTENTION_MASK || is_batched) &&
            key != FL_SPECIAL_MASK && key != ROW && key != WINDOW)
            stage->keys[stage->key_count++] = key;
    unsigned chosen = 0;
    for (fl_str rest = fl_cstr(emit), name; emit && fl_str_next(&rest, ',', &name);) {
        fl_suggestion suggestion = {.typed = fl_str_trim(name)};
        int key = 0;
        for (; key < KEY_COUNT &&
               !(offers(stage, key) && fl_str_is(suggestion.typed, key_names[key]));
             key++)
            if (offers(stage, key))
                fl_suggest_offer(&suggestion, fl_cstr(key_names[key]));
        if (key == KEY_COUNT)
            return fl_fail_unknown(&suggestion, FL_BAD_USAGE, "key", err) ||
                   fl_context(err, "--emit");
        if (!(chosen >> key & 1))
            stage->keys[stage->key_count++] = key;
        chosen |= 1U << key;
    }
    return true;
}

static const fl_type *type_of(const tokenize_stage *stage, int key, const fl_binding *binding)
{
    if (key >= FL_TOKEN_LISTS)
        return key == CLASS ? fl_schema_at(binding->in, stage->class_field)
               : key <= END ? &fl_type_mixed
                            : &fl_type_int64;
    uint8_t bits = key == FL_LABELS ? 64 : key == FL_TYPE_IDS || key >= FL_ATTENTION_MASK ? 8 : 32;
    const fl_type *item =
        key == FL_TOKENS
            ? &fl_type_string
            : fl_type_new((fl_type){.kind = FL_TYPE_INT, .bits = bits}, binding->arena);
    return fl_type_list(key == FL_OFFSETS ? fl_type_list(item, binding->arena) : item,
                        binding->arena);
}

static void find_class_field(fl_binding *binding, tokenize_stage *stage)
{
    const fl_section *step;
    for (size_t i = 0; !fl_tokenizing_has_labels(&stage->tokenizing) &&
                       (step = fl_recipe_step(binding->recipe, i));
         i++) {
        fl_str given = fl_cstr(step->off ? NULL : fl_section_get(step, "class-label")), field;
        if (given.len && fl_str_next(&given, '=', &field) &&
            fl_schema_find(binding->in, field) != FL_NONE)
            fl_bind_optional(binding, stage->class_field = field);
    }
}

static bool bind(fl_binding *binding, fl_error *err)
{
    tokenize_stage *stage = binding->state = FL_ARENA_NEW(binding->arena, tokenize_stage);
    if (!fl_tokenizing_bind(binding, &stage->tokenizing, err))
        return false;
    if (!fl_tokenizer_about(stage->tokenizing.tokenizer)->path &&
        !fl_recipe_get(binding->recipe, "tokenizer"))
        fl_job_warn(binding->job, "these ids are the built-in vocabulary's, and fit no model; name "
                                  "yours with --tokenizer");
    find_class_field(binding, stage);
    if (!choose_keys(stage, fl_recipe_get(binding->recipe, "emit"),
                     fl_plan_wants(binding->recipe, "batch"), err))
        return false;
    stage->cut_note =
        fl_arena_format(binding->arena, "cut to %zu tokens", stage->tokenizing.window.max_length);
    stage->cut_loss_note = fl_arena_format(
        binding->arena, "cut to %zu tokens, they have none that counts towards the loss",
        stage->tokenizing.window.max_length);
    fl_field fields[KEY_COUNT];
    for (size_t i = 0; i < stage->key_count; i++)
        fields[i] =
            (fl_field){fl_cstr(key_names[stage->keys[i]]), type_of(stage, stage->keys[i], binding)};
    return fl_bind_carried(binding, fields, stage->key_count, &stage->carried, err);
}

/* An answer has one position, its first span's; entities have a list. */
static fl_value positions(const fl_tokenizing *tokenizing, const fl_tokenized *tokenized, bool ends,
                          fl_arena *arena)
{
    size_t count = tokenized->is_answer ? 1 : tokenized->marks.count, places[2];
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, count);
    for (size_t i = 0; i < count; i++) {
        fl_tokenized_span(tokenizing, tokenized, i, &places[0], &places[1]);
        items[i] = fl_uint(places[ends]);
    }
    return tokenized->is_answer ? items[0] : fl_list(items, count);
}

static fl_value value_of(const tokenize_stage *stage, int key, const fl_tokenized *tokenized,
                         const fl_row *row, size_t window, fl_arena *arena)
{
    if (key < FL_TOKEN_LISTS)
        return fl_token_list_value((fl_token_list)key, stage->tokenizing.tokenizer, tokenized,
                                   arena);
    if (key == CLASS)
        return fl_fields_value(&(fl_field_list){&stage->class_field, 1}, &row->value, arena);
    return key <= END ? positions(&stage->tokenizing, tokenized, key == END, arena)
                      : fl_uint(key == ROW ? row->number : window);
}

static bool emit_window(const tokenize_stage *stage, worker *w, const fl_row *row, size_t window,
                        fl_emitter *out, fl_error *err)
{
    fl_member *members =
        FL_ARENA_ARRAY(out->arena, fl_member, stage->key_count + stage->carried.count);
    size_t count = fl_add_carried(&stage->carried, &row->value, members, stage->key_count);
    fl_row made = fl_row_with(row, fl_map(members, out->json_is_enough ? 0 : count));
    made.item = window ? fl_hash_combine(row->item, window) : row->item;
    w->json.len = 0;
    for (size_t i = 0; i < count; i++) {
        bool is_direct =
            out->json_is_enough && i < stage->key_count && stage->keys[i] < FL_TOKEN_LISTS;
        if (i < stage->key_count)
            members[i] = (fl_member){
                fl_cstr(key_names[stage->keys[i]]),
                is_direct ? fl_null()
                          : value_of(stage, stage->keys[i], &w->row, row, window, out->arena),
                NULL};
        if (!out->json_is_enough)
            continue;
        fl_buf_char(&w->json, i ? ',' : '{');
        fl_json_write_text(members[i].key, &w->json);
        fl_buf_char(&w->json, ':');
        if (is_direct)
            fl_token_list_json((fl_token_list)stage->keys[i], stage->tokenizing.tokenizer, &w->row,
                               &w->json);
        else
            fl_json_write(&members[i].value, &w->json);
    }
    fl_buf_text(&w->json, out->json_is_enough ? "}" : "");
    made.json = fl_buf_view(&w->json);
    return fl_emit(out, &made, err);
}

/* `given` is how many of the row's windows were written. */
static void count_losses(const tokenize_stage *stage, const fl_tokenized *tokenized, size_t given,
                         const fl_row *row, fl_row_counts *counts)
{
    const fl_window_options *window = &stage->tokenizing.window;
    bool is_cut = window->max_length && !window->slides &&
                  fl_tokenized_length(&stage->tokenizing, tokenized) > window->max_length;
    if (given == 0)
        fl_count_row(counts, FL_LEFT_OUT,
                     is_cut && tokenized->marks.count > 0
                         ? stage->cut_loss_note
                         : "no token of the chat counts towards the loss",
                     row->number);
    else if (is_cut)
        fl_count_row(counts, FL_NOTED, stage->cut_note, row->number);
    else if (given < tokenized->windows.count)
        fl_count_row(counts, FL_NOTED,
                     "windows in which no token counts towards the loss are left out", row->number);
}

static bool tokenize(const void *state, void *local, const fl_row *row, fl_emitter *out,
                     fl_error *err)
{
    const tokenize_stage *stage = state;
    const fl_tokenizing *tokenizing = &stage->tokenizing;
    worker *w = local;
    fl_tokenized *tokenized = &w->row;
    w->labelled = w->trained = 0;
    if (!fl_tokenize_row(tokenizing, &row->value, tokenized, err))
        return false;
    size_t marks = !tokenizing->spans.len ? 0
                   : tokenized->is_answer ? FL_MIN(tokenized->marks.count, 1)
                                          : tokenized->marks.count,
           given = 0, place;
    fl_fit *fits = FL_ARENA_ARRAY(out->arena, fl_fit, marks), worst = FL_FITS;
    for (size_t window = 0; window < tokenized->windows.count; window++) {
        fl_tokenize_window(tokenizing, tokenized, window);
        for (size_t i = 0; i < marks; i++) {
            fl_fit fit = fl_tokenized_span(tokenizing, tokenized, i, &place, &place);
            fits[i] = window ? FL_MIN(fits[i], fit) : fit;
        }
        if (fl_tokenized_is_untrained(tokenizing, tokenized))
            continue;
        given++;
        if (fl_tokenizing_has_loss(tokenizing)) {
            w->labelled += tokenized->labels.count;
            w->trained += fl_tokenized_trained(tokenized);
        }
        if (!emit_window(stage, w, row, window, out, err))
            return false;
    }
    for (size_t i = 0; i < marks; i++)
        worst = FL_MAX(worst, fits[i]);
    if (marks > 0)
        fl_count_row(out->counts, FL_NOTED, fl_fit_name(worst), row->number);
    count_losses(stage, tokenized, given, row, out->counts);
    if (tokenized->window.count > 1 && tokenized->window.items[0].sequence == FL_ADDED &&
        tokenized->window.items[1].sequence == 0 &&
        tokenized->window.items[1].id == tokenized->window.items[0].id)
        fl_count_row(out->counts, FL_NOTED,
                     "the start token is doubled, since the text holds one; add --no-special",
                     row->number);
    return true;
}

fl_token_counts fl_tokenized_counts(const fl_stage *stage, const void *local)
{
    const fl_tokenizing *tokenizing = &((const tokenize_stage *)stage->binding.state)->tokenizing;
    const worker *w = local;
    const fl_tokenized *row = &w->row;
    fl_token_counts counts = {fl_tokenized_length(tokenizing, row), .labelled = w->labelled,
                              .trained = w->trained};
    uint32_t unknown = fl_tokenizer_about(tokenizing->tokenizer)->unknown_id;
    for (size_t side = 0; side < 2 && row->values[side]; side++) {
        const fl_value *text = row->values[side];
        for (size_t i = 0; i < (text->kind == FL_LIST ? text->len : 1); i++)
            counts.characters +=
                fl_utf8_length(fl_value_str(text->kind == FL_LIST ? &text->items[i] : text));
        for (size_t i = 0; i < row->tokens[side].count; i++)
            counts.unknown += row->tokens[side].items[i].id == unknown;
    }
    return counts;
}

/* A task takes --cased for its own tokenizer. */
static bool wanted(const fl_recipe *recipe)
{
    const fl_section *own = fl_recipe_section(recipe, "tokenizer");
    return own &&
           !(own->count == 1 && fl_section_get(own, "cased") && fl_recipe_section(recipe, "task"));
}

/* Tags that are text need class ids, and the recipe should say so. */
static bool number_tags(fl_recipe **recipe, fl_workspace *workspace, fl_job *job, fl_error *err)
{
    const char *tags = fl_recipe_get(*recipe, "tags");
    fl_stream *rows =
        tags ? fl_plan_rows(&(fl_request){workspace, *recipe, .job = job}, SIZE_MAX, err) : NULL;
    const fl_type *type = rows ? fl_schema_at(fl_stream_schema(rows), fl_cstr(tags)) : NULL;
    bool is_text = type && fl_type_element(type)->kind == FL_TYPE_STRING;
    fl_stream_unref(rows);
    return !is_text || fl_recipe_set(recipe, "class-label", tags, err);
}

static bool pin(fl_recipe **recipe, fl_workspace *workspace, fl_job *job, fl_error *err)
{
    fl_tokenizer *tokenizer = fl_recipe_tokenizer(*recipe, workspace, job, err);
    bool ok =
        tokenizer &&
        fl_recipe_set(recipe, "tokenizer-sha256", fl_tokenizer_about(tokenizer)->sha256, err) &&
        number_tags(recipe, workspace, job, err);
    fl_tokenizer_unref(tokenizer);
    return ok;
}

static void release(void *state)
{
    fl_tokenizer_unref(((tokenize_stage *)state)->tokenizing.tokenizer);
}

static void *open_worker(const void *state)
{
    (void)state;
    return FL_NEW(worker);
}

static void close_worker(void *local)
{
    fl_tokenized_free(&((worker *)local)->row);
    fl_buf_free(&((worker *)local)->json);
    free(local);
}

const fl_stage_type fl_tokenize_stage = {
    .options = {"tokenizer", "Tokenizer", FL_OPTIONS(options)},
    .wanted = wanted,
    .pin = pin,
    .bind = bind,
    .release = release,
    .map = &(const fl_map_ops){open_worker, tokenize, close_worker},
};
