#include "stage/model/token_rows.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "stage/carry.h"
#include "stage/model/pair_tokens.h"
#include "stage/model/token_lists.h"
#include "stage/model/trace.h"
#include "value/array.h"
#include "value/json.h"

/* The keys, after the lists of tokens. */
enum {
    START = FL_TOKEN_LISTS,
    END,
    ROW,
    WINDOW,
    LENGTH,
    CLASS,
    /* Of a preference: the prompt's and each answer's. */
    PART_IDS,
    PART_MASKS = PART_IDS + 3,
    KEY_COUNT = PART_MASKS + 3
};

static const char *const key_names[KEY_COUNT] = {"input_ids",
                                                 "tokens",
                                                 "offsets",
                                                 "token_type_ids",
                                                 "word_ids",
                                                 "attention_mask",
                                                 "special_tokens_mask",
                                                 "assistant_mask",
                                                 "completion_mask",
                                                 "labels",
                                                 "start_positions",
                                                 "end_positions",
                                                 "row",
                                                 "window",
                                                 "length",
                                                 "labels",
                                                 "prompt_ids",
                                                 "chosen_ids",
                                                 "rejected_ids",
                                                 "prompt_attention_mask",
                                                 "chosen_attention_mask",
                                                 "rejected_attention_mask"};

typedef struct {
    fl_tokenizing tokenizing;
    int keys[KEY_COUNT];
    size_t key_count;
    fl_str class_field; /* of --class-label, to be written as `labels` */
    fl_field_list carried;
    const char *cut_note, *cut_loss_note, *long_note;
    bool wants_ids_alone;
} tokenize_stage;

typedef struct {
    fl_tokenized row;
    bool has_ids_alone;
    fl_buf json;
    FL_VEC(fl_value) positions[2]; /* of one window: the starts and the ends */
} worker;

static bool offers(const tokenize_stage *stage, int key)
{
    const fl_tokenizing *tokenizing = &stage->tokenizing;
    if (tokenizing->form == FL_PREFERENCE_ROWS || key >= PART_IDS)
        return tokenizing->form == FL_PREFERENCE_ROWS &&
               (key >= PART_IDS || key == ROW || key == LENGTH);
    return key == FL_ASSISTANT_MASK
               ? tokenizing->mode == FL_CHAT && tokenizing->form == FL_CHAT_ROWS
           : key == FL_COMPLETION_MASK  ? tokenizing->form == FL_COMPLETION_ROWS
           : key == FL_LABELS           ? fl_tokenizing_has_labels(tokenizing)
           : key == START || key == END ? tokenizing->spans.len > 0
                                        : key != CLASS || stage->class_field.len > 0;
}

static bool choose_keys(tokenize_stage *stage, const char *emit, bool is_batched, fl_error *err)
{
    for (int key = 0; !emit && key < KEY_COUNT; key++)
        if (offers(stage, key) && ((key != FL_ATTENTION_MASK && key < PART_MASKS) || is_batched) &&
            key != FL_SPECIAL_MASK && key != ROW && key != WINDOW && key != LENGTH)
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

/* An answer has one position, its first span's; entities have a list. The arena would keep the
 * lists of all the row's windows. */
static fl_value positions(worker *w, bool ends)
{
    const fl_tokenized *tokenized = &w->row;
    size_t count = tokenized->is_answer ? 1 : tokenized->marks.count, places[2];
    FL_RESERVE(w->positions[ends], count + 1);
    fl_value *items = w->positions[ends].items;
    for (size_t i = 0; i < count; i++) {
        fl_tokenized_span(tokenized, i, &places[0], &places[1]);
        items[i] = fl_uint(places[ends]);
    }
    return tokenized->is_answer ? items[0] : fl_list(items, count);
}

static fl_value value_of(const tokenize_stage *stage, int key, worker *w, const fl_row *row,
                         size_t window, fl_arena *arena)
{
    if (key == FL_INPUT_IDS && w->has_ids_alone)
        return fl_array(FL_INT32_ARRAY, w->row.ids.items, w->row.ids.count);
    if (key < FL_TOKEN_LISTS)
        return fl_token_list_value((fl_token_list)key, stage->tokenizing.tokenizer, &w->row, arena);
    if (key >= PART_MASKS)
        return fl_pair_part_mask(&w->row, (size_t)(key - PART_MASKS), arena);
    if (key >= PART_IDS)
        return fl_pair_part_ids(&w->row, (size_t)(key - PART_IDS), arena);
    if (key == CLASS)
        return fl_fields_value(&(fl_field_list){&stage->class_field, 1}, &row->value, arena);
    if (key == LENGTH)
        return fl_uint(fl_window_length(&stage->tokenizing, &w->row));
    return key <= END ? positions(w, key == END) : fl_uint(key == ROW ? row->number : window);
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
                is_direct ? fl_null() : value_of(stage, stage->keys[i], w, row, window, out->arena),
                NULL};
        if (!out->json_is_enough)
            continue;
        fl_buf_char(&w->json, i ? ',' : '{');
        fl_json_write_text(members[i].key, &w->json);
        fl_buf_char(&w->json, ':');
        if (is_direct && w->has_ids_alone)
            fl_ids_json(&w->row.ids, &w->json);
        else if (is_direct)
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
    size_t length = window->max_length && !window->slides
                        ? fl_tokenized_length(&stage->tokenizing, tokenized)
                        : 0;
    bool is_cut = length > window->max_length;
    if (given == 0)
        fl_count_row(
            counts, FL_LEFT_OUT,
            is_cut && (tokenized->marks.count > 0 || stage->tokenizing.form == FL_PREFERENCE_ROWS)
                ? stage->cut_loss_note
                : "no token of the chat counts towards the loss",
            row->number);
    else if (is_cut)
        fl_count_lost(counts, FL_NOTED, stage->cut_note, row->number, length - window->max_length);
    else if (given < tokenized->windows.count)
        fl_count_row(counts, FL_NOTED,
                     "windows in which no token counts towards the loss are left out", row->number);
}

static bool leave_out_long(const tokenize_stage *stage, const fl_tokenized *tokenized,
                           const fl_row *row, fl_emitter *out, fl_error *err)
{
    const fl_tokenizing *tokenizing = &stage->tokenizing;
    size_t length = tokenizing->limit + fl_tokenized_excess(tokenizing, tokenized);
    if (tokenizing->refuses_long)
        return fl_fail(err, FL_BAD_INPUT,
                       "its %zu tokens do not fit --max-length %zu; raise that, or give --too-long "
                       "drop or --too-long truncate",
                       length, tokenizing->limit);
    fl_count_lost(out->counts, FL_LEFT_OUT, stage->long_note, row->number, length);
    return true;
}

/* Of the spans that are written, each in the window that suits it best. */
static fl_fit worst_fit(const fl_tokenized *tokenized)
{
    fl_fit worst = FL_FITS;
    for (size_t i = 0; i < (tokenized->is_answer ? 1 : tokenized->marks.count); i++)
        worst = FL_MAX(worst, fl_placer_best_fit(tokenized->placer, i));
    return worst;
}

static void count_doubts(const fl_tokenizing *tokenizing, const fl_tokenized *tokenized,
                         bool doubles_start, const fl_row *row, fl_row_counts *counts)
{
    if (doubles_start)
        fl_count_row(
            counts, FL_NOTED,
            tokenizing->form != FL_CHAT_ROWS
                ? "the start token is doubled, since the prompt holds one; take it out with --set"
                : "the start token is doubled, since the text holds one; add --no-special",
            row->number);
    if (fl_text_encoder_has_doubt(tokenized->encoder))
        fl_count_row(counts, FL_NOTED,
                     "the ids may differ from those of `tokenizers`, since this system's Oniguruma "
                     "has another Unicode version for a character in the text",
                     row->number);
}

static bool tokenize(const void *state, void *local, const fl_row *row, fl_emitter *out,
                     fl_error *err)
{
    const tokenize_stage *stage = state;
    const fl_tokenizing *tokenizing = &stage->tokenizing;
    worker *w = local;
    fl_tokenized *tokenized = &w->row;
    fl_trace *trace = out->trace;
    const fl_value *text =
        stage->wants_ids_alone && !trace ? fl_value_at(&row->value, tokenizing->fields[0]) : NULL;
    if ((w->has_ids_alone = text && text->kind == FL_TEXT)) {
        if (!fl_tokenize_ids(tokenizing, fl_value_str(text), tokenized, err))
            return false;
        count_doubts(tokenizing, tokenized, tokenized->doubles_start, row, out->counts);
        return emit_window(stage, w, row, 0, out, err);
    }
    if (!fl_tokenize_row(tokenizing, &row->value, trace ? trace->encoding : NULL, tokenized, err))
        return false;
    if (trace && trace->tokenized && !trace->tokenized(trace, tokenizing, tokenized))
        return true;
    if (fl_tokenized_excess(tokenizing, tokenized) > 0)
        return leave_out_long(stage, tokenized, row, out, err);
    size_t given = 0;
    for (size_t window = 0; window < tokenized->windows.count; window++) {
        fl_tokenize_window(tokenizing, tokenized, window);
        if (fl_tokenized_is_untrained(tokenizing, tokenized))
            continue;
        given++;
        if (trace && trace->window)
            trace->window(trace, tokenizing, tokenized);
        if (trace && trace->measured)
            trace->measured(trace, fl_window_length(tokenizing, tokenized));
        else if (!emit_window(stage, w, row, window, out, err))
            return false;
    }
    if (tokenizing->spans.len && tokenized->marks.count > 0)
        fl_count_row(out->counts, FL_NOTED, fl_fit_name(worst_fit(tokenized)), row->number);
    count_losses(stage, tokenized, given, row, out->counts);
    if (tokenizing->form != FL_CHAT_ROWS && given > 0 && !tokenized->pair.is_prefix)
        fl_count_row(out->counts, FL_NOTED, FL_NOT_A_PREFIX, row->number);
    const fl_token *first = tokenized->window.items;
    count_doubts(tokenizing, tokenized,
                 tokenized->window.count > 1 && first[0].sequence == FL_ADDED &&
                     first[1].sequence == 0 && first[1].id == first[0].id,
                 row, out->counts);
    return true;
}

static void *open_worker(const void *state)
{
    (void)state;
    return FL_NEW(worker);
}

static void close_worker(void *local)
{
    worker *w = local;
    fl_tokenized_free(&w->row);
    fl_buf_free(&w->json);
    free(w->positions[0].items);
    free(w->positions[1].items);
    free(local);
}

/* The pad token's id, or with `is_spelt` its text. Null if there is none. */
static const fl_value *pad_token(const tokenize_stage *stage, bool is_spelt, fl_binding *binding)
{
    const fl_tokenizer *tokenizer = stage->tokenizing.tokenizer;
    fl_integer given = FL_SHARED(binding, pad_id);
    int64_t id = given.is_set ? given.value : fl_tokenizer_about(tokenizer)->pad_id;
    fl_value pad = !given.is_set && id == FL_NO_TOKEN ? fl_null()
                   : is_spelt ? fl_text(fl_tokenizer_spelling(tokenizer, (uint32_t)id))
                              : fl_int(id);
    return fl_arena_copy(binding->arena, &pad, sizeof pad);
}

static const fl_type *part_type(const tokenize_stage *stage, int key, fl_binding *binding)
{
    fl_arena *arena = binding->arena;
    fl_field_role usual = fl_usual_role(fl_cstr(key_names[key]));
    bool is_mask = key >= PART_MASKS;
    const fl_type *item =
        fl_type_new((fl_type){.kind = FL_TYPE_INT, .bits = is_mask ? 8 : 32}, arena);
    return fl_type_with_role(fl_type_list(item, arena), usual.role,
                             is_mask ? usual.pad : pad_token(stage, false, binding), arena);
}

static const fl_type *type_of(const tokenize_stage *stage, int key, fl_binding *binding)
{
    fl_arena *arena = binding->arena;
    if (key == CLASS)
        return fl_schema_at(binding->in, stage->class_field);
    if (key >= PART_IDS)
        return part_type(stage, key, binding);
    if (key > END)
        return &fl_type_int64;
    fl_field_role usual = fl_usual_role(fl_cstr(key_names[key]));
    if (key >= START)
        return fl_type_with_role(&fl_type_mixed, usual.role, usual.pad, arena);
    uint8_t bits = key == FL_LABELS ? 64 : key == FL_TYPE_IDS || key >= FL_ATTENTION_MASK ? 8 : 32;
    const fl_type *item = key == FL_TOKENS
                              ? &fl_type_string
                              : fl_type_new((fl_type){.kind = FL_TYPE_INT, .bits = bits}, arena);
    return fl_type_with_role(
        fl_type_list(key == FL_OFFSETS ? fl_type_list(item, arena) : item, arena), usual.role,
        key <= FL_TOKENS ? pad_token(stage, key == FL_TOKENS, binding) : usual.pad, arena);
}

bool fl_bind_token_rows(const void *own, fl_binding *binding, fl_error *err)
{
    static const fl_map_ops ops = {open_worker, tokenize, close_worker};
    const fl_tokenize_config *config = own;
    tokenize_stage *stage = FL_ARENA_NEW(binding->arena, tokenize_stage);
    if (!fl_tokenizing_bind(config, binding, &stage->tokenizing, err))
        return false;
    if (!fl_tokenizer_about(stage->tokenizing.tokenizer)->path && !config->tokenizer)
        fl_job_warn(binding->job, "these ids are the built-in vocabulary's, and fit no model; name "
                                  "yours with --tokenizer");
    fl_field class = fl_latest_class(binding->in, binding->arena);
    if (class.type && !fl_tokenizing_has_labels(&stage->tokenizing))
        fl_bind_optional(binding, fl_schema_root(binding->in, stage->class_field = class.name));
    if (!choose_keys(stage, config->emit, fl_bind_has_phase(binding, FL_BATCH), err))
        return false;
    stage->wants_ids_alone = fl_tokenizing_is_simple(&stage->tokenizing);
    for (size_t i = 0; i < stage->key_count; i++)
        stage->wants_ids_alone &=
            stage->keys[i] == FL_INPUT_IDS || stage->keys[i] == ROW || stage->keys[i] == CLASS;
    stage->cut_note =
        fl_arena_format(binding->arena, "cut to %zu tokens", stage->tokenizing.window.max_length);
    stage->cut_loss_note = fl_arena_format(
        binding->arena, "cut to %zu tokens, they have none that counts towards the loss",
        stage->tokenizing.window.max_length);
    stage->long_note =
        fl_arena_format(binding->arena, "they are longer than %zu tokens", stage->tokenizing.limit);
    fl_field fields[KEY_COUNT];
    for (size_t i = 0; i < stage->key_count; i++)
        fields[i] =
            (fl_field){fl_cstr(key_names[stage->keys[i]]), type_of(stage, stage->keys[i], binding)};
    if (!fl_bind_carried(binding, fields, stage->key_count, &stage->carried, err))
        return false;
    if (stage->tokenizing.form == FL_COMPLETION_ROWS && !config->emit)
        fl_carry_verdict(binding, &stage->carried);
    binding->traits |= FL_GIVES_ARRAYS;
    return fl_bind_map(binding, &ops, stage, err);
}
