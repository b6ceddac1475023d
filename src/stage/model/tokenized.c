#include "stage/model/tokenized.h"

#include <math.h>
#include <stdlib.h>

#include "base/utf8.h"
#include "stage/model/pair_tokens.h"
#include "stage/tokenizer.h"

static bool bind_optional_field(fl_binding *binding, const char *option, const char *path,
                                fl_str *out, fl_error *err)
{
    *out = fl_cstr(path);
    return out->len == 0 || fl_bind_field(binding, *out, err) || fl_context(err, "--%s", option);
}

static fl_str name_given_role(const fl_binding *binding, fl_role role)
{
    const fl_field *field = fl_field_given_role(binding->in, role);
    return field ? field->name : FL_STR("");
}

/* The roles of the input's fields say what kind of template came before, if any. */
static void find_template(const fl_binding *binding, fl_tokenizing *out)
{
    out->fields[0] = name_given_role(binding, FL_INPUT_TEXT);
    out->target = name_given_role(binding, FL_TARGET_TEXT);
    out->loss_spans = name_given_role(binding, FL_LOSS_SPANS);
    out->prompt = name_given_role(binding, FL_PROMPT_TEXT);
    out->rejected = name_given_role(binding, FL_REJECTED_TEXT);
    out->end = name_given_role(binding, FL_END_TEXT);
    out->form = out->rejected.len ? FL_PREFERENCE_ROWS
                : out->prompt.len ? FL_COMPLETION_ROWS
                                  : FL_CHAT_ROWS;
    out->mode = out->target.len                          ? FL_PROMPTSOURCE
                : out->loss_spans.len || out->prompt.len ? FL_CHAT
                : out->fields[0].len                     ? FL_PLAIN_JINJA
                                                         : FL_NO_TEMPLATE;
}

static void bind_tags(fl_binding *binding, fl_tokenizing *out)
{
    out->tag_type = fl_type_element(fl_schema_at(binding->in, out->tags));
    out->continuing =
        out->tag_type->labels ? fl_continuing_tags(out->tag_type, binding->arena) : NULL;
    for (size_t i = 0; out->aligns_all && out->continuing && i < out->tag_type->label_count; i++)
        if (out->continuing[i] == FL_IGNORED)
            fl_job_warn(binding->job,
                        "the tag `%.*s` has no I- tag to go on as, so its later pieces get -100; "
                        "list one with --class-label",
                        FL_STR_ARG(out->tag_type->labels[i]));
}

static bool bind_fields(const fl_tokenize_config *config, fl_binding *binding, fl_tokenizing *out,
                        fl_error *err)
{
    if (out->mode != FL_NO_TEMPLATE) {
        binding->reads.all = true;
        return !(config->pair || config->tags || config->spans) ||
               fl_fail(err, FL_BAD_USAGE,
                       "after a template the tokenizer takes its output, so --pair, --tags and "
                       "--spans do not apply");
    }
    const char *field = FL_SHARED(binding, field);
    field = field ? field : fl_guess_text_field(binding->in, binding->arena);
    if (!field && binding->in->field_count > 0)
        return fl_fail(err, FL_BAD_USAGE, "say which field to tokenize with --field");
    if (field && !fl_bind_field(binding, out->fields[0] = fl_cstr(field), err))
        return false;
    if (!bind_optional_field(binding, "pair", config->pair, &out->fields[1], err) ||
        !bind_optional_field(binding, "tags", config->tags, &out->tags, err) ||
        !bind_optional_field(binding, "spans", config->spans, &out->spans, err))
        return false;
    if (out->tags.len)
        bind_tags(binding, out);
    out->spans_are_answers =
        out->spans.len && fl_holds_answer(out->spans, fl_schema_at(binding->in, out->spans));
    return true;
}

/* With --pack, --too-long is about that. */
static void bind_limit(fl_binding *binding, fl_tokenizing *out)
{
    const char *too_long =
        out->window.max_length && !out->window.slides ? FL_SHARED(binding, too_long) : NULL;
    if (!too_long || strcmp(too_long, "truncate") == 0 || FL_SHARED(binding, pack).is_set)
        return;
    out->limit = out->window.max_length;
    out->refuses_long = strcmp(too_long, "error") == 0;
    out->window.max_length = 0;
}

bool fl_tokenizing_bind(const fl_tokenize_config *config, fl_binding *binding, fl_tokenizing *out,
                        fl_error *err)
{
    static const fl_truncation truncations[] = {[0] = FL_CUT_LONGEST,
                                                [FL_LONGEST_TEXT] = FL_CUT_LONGEST,
                                                [FL_FIRST_TEXT] = FL_CUT_FIRST,
                                                [FL_SECOND_TEXT] = FL_CUT_SECOND};
    *out = (fl_tokenizing){.aligns_all = config->align == FL_TAG_ALL,
                           .causal = config->causal,
                           .adds_end = config->add_eos};
    find_template(binding, out);
    out->window = (fl_window_options){config->max_length.value, truncations[config->truncate],
                                      config->stride.is_set, config->stride.value,
                                      config->no_special || out->mode == FL_CHAT};
    bind_limit(binding, out);
    if (!bind_fields(config, binding, out, err) ||
        !(out->tokenizer = fl_bind_tokenizer(binding, err)))
        return false;
    out->last_special = FL_NO_TOKEN;
    if (!out->window.no_special) {
        bool is_pair = out->fields[1].len > 0;
        out->specials = fl_tokenizer_special_count(out->tokenizer, is_pair);
        out->closing = fl_tokenizer_closing_count(out->tokenizer, is_pair, &out->last_special);
    }
    if (out->window.slides && !out->window.max_length)
        return fl_fail(err, FL_BAD_USAGE, "--stride needs --max-length, the size of a window");
    if (out->window.truncation == FL_CUT_SECOND && !out->fields[1].len)
        return fl_fail(err, FL_BAD_USAGE, "--truncate second needs --pair");
    if (out->causal && out->mode != FL_PROMPTSOURCE && out->mode != FL_CHAT)
        return fl_fail(
            err, FL_BAD_USAGE,
            "--causal needs a promptsource template, whose target it joins to the input");
    out->causal &= out->mode == FL_PROMPTSOURCE;
    if (config->train_on && !out->causal && out->mode != FL_CHAT)
        return fl_fail(err, FL_BAD_USAGE,
                       "--train-on needs --chat, or a promptsource template with --causal");
    out->trains_on_input = fl_str_is(FL_STR("all"), config->train_on);
    out->drops_untrained = out->mode == FL_CHAT &&
                           (!FL_SHARED(binding, generation_prompt) || out->form != FL_CHAT_ROWS);
    if (out->form != FL_CHAT_ROWS && out->window.slides)
        return fl_fail(err, FL_BAD_USAGE, "--stride would part an answer from its prompt; %s",
                       out->form == FL_COMPLETION_ROWS ? "make chats of the rows with --to-messages"
                                                       : "cut them with --max-length alone");
    if (out->form == FL_PREFERENCE_ROWS && config->train_on)
        fl_job_warn(binding->job,
                    "--train-on has no effect on `chosen` and `rejected`, which have no mask");
    return !(out->causal || out->adds_end) ||
           fl_tokenizer_about(out->tokenizer)->end_id != FL_NO_TOKEN ||
           fl_fail(err, FL_BAD_INPUT,
                   "the tokenizer has no end token that we know; give the model's folder or name, "
                   "whose tokenizer_config.json names it");
}

bool fl_tokenizing_has_labels(const fl_tokenizing *tokenizing)
{
    return tokenizing->tags.len || tokenizing->mode == FL_PROMPTSOURCE ||
           tokenizing->mode == FL_CHAT;
}

static bool encode_field(fl_tokenized *row, fl_str name, const fl_value *value, fl_tokens *out,
                         fl_error *err)
{
    out->count = 0;
    if (value && value->kind == FL_TEXT)
        return fl_encode_text(row->encoder, fl_value_str(value), out, err);
    if (!value || value->kind == FL_NULL)
        return fl_fail(err, FL_BAD_INPUT,
                       "`%.*s` is %s, and has no tokens; leave such rows out with --where",
                       FL_STR_ARG(name), value ? "null" : "absent");
    for (size_t i = 0; i < (value->kind == FL_LIST ? value->len : 1); i++) {
        if (value->kind != FL_LIST || value->items[i].kind != FL_TEXT)
            return fl_fail(err, FL_BAD_INPUT,
                           "`%.*s` is %s, not text or a list of words; make it text with a "
                           "template, --chat or --no-infer",
                           FL_STR_ARG(name), fl_kind_name(value->kind));
        if (!fl_encode_word(row->encoder, fl_value_str(&value->items[i]), (int32_t)i, out, err))
            return false;
    }
    return true;
}

static bool is_class_id(const fl_value *tag)
{
    return tag->kind == FL_INT ||
           (tag->kind == FL_DOUBLE && fabs(tag->real) < INT32_MAX && tag->real == floor(tag->real));
}

/* An export has numbered tags that are all text, and a screen shows those by name. */
static bool check_tags(const fl_tokenizing *tokenizing, const fl_value *tags, fl_error *err)
{
    fl_type_kind kind = tokenizing->tag_type->kind;
    bool are_numbers = kind == FL_TYPE_INT || kind == FL_TYPE_FLOAT, has_names = false,
         has_ids = false;
    for (const fl_value *tag = tags->items; tag < tags->items + tags->len; tag++) {
        has_ids |= is_class_id(tag);
        has_names |= tag->kind == FL_TEXT;
        if ((has_names && (are_numbers || has_ids)) ||
            !(is_class_id(tag) || tag->kind == FL_TEXT || tag->kind == FL_NULL ||
              (tag->kind == FL_DOUBLE && isnan(tag->real))))
            return fl_fail(err, FL_BAD_INPUT,
                           "the tags in `%.*s` are neither all names nor all whole numbers; number "
                           "them with --class-label",
                           FL_STR_ARG(tokenizing->tags));
    }
    return true;
}

static bool read_spans(const fl_tokenizing *tokenizing, const fl_value *row, fl_tokenized *out,
                       fl_error *err)
{
    size_t side = tokenizing->fields[1].len > 0;
    if (out->values[side]->kind != FL_TEXT)
        return fl_fail(err, FL_BAD_INPUT, "--spans needs text, not a list of words");
    if (!fl_read_marks(fl_value_at(row, tokenizing->spans), fl_value_str(out->values[side]),
                       &out->marks, &out->is_answer, err))
        return fl_context(err, "--spans %.*s", FL_STR_ARG(tokenizing->spans));
    out->placer = out->placer ? out->placer : fl_placer_new();
    fl_placer_set_text(out->placer, &out->marks, &out->tokens[side]);
    return true;
}

static bool read_labels(const fl_tokenizing *tokenizing, const fl_value *row, fl_tokenized *out,
                        fl_error *err)
{
    const fl_value *edges =
        tokenizing->loss_spans.len ? fl_map_get(row, tokenizing->loss_spans) : NULL;
    for (size_t i = 0; edges && i + 1 < edges->len; i += 2)
        FL_PUSH(out->marks, (fl_mark){(uint32_t)edges->items[i].natural,
                                      (uint32_t)edges->items[i + 1].natural, false});
    if (tokenizing->tags.len) {
        out->tags = fl_value_at(row, tokenizing->tags);
        if (out->values[0]->kind != FL_LIST || !out->tags || out->tags->kind != FL_LIST ||
            out->tags->len != out->values[0]->len)
            return fl_fail(err, FL_BAD_INPUT,
                           "--tags needs `%.*s` to be a list of words and `%.*s` a list as long",
                           FL_STR_ARG(tokenizing->fields[0]), FL_STR_ARG(tokenizing->tags));
        if (!check_tags(tokenizing, out->tags, err))
            return false;
    }
    return !tokenizing->spans.len || read_spans(tokenizing, row, out, err);
}

static bool is_ended(const fl_tokenizing *tokenizing, const fl_tokens *tokens)
{
    return tokens->count > 0 &&
           tokens->items[tokens->count - 1].id == fl_tokenizer_about(tokenizing->tokenizer)->end_id;
}

static size_t plain_length(const fl_tokenizing *tokenizing, const fl_tokenized *row)
{
    return row->tokens[0].count + row->tokens[1].count + tokenizing->specials;
}

/* The room that a target and an added end token need. The target replaces the post-processor's
 * closing tokens, and an end token is not added after another. */
static size_t appended_count(const fl_tokenizing *tokenizing, const fl_tokenized *row)
{
    if (tokenizing->causal) {
        size_t count = row->target.count + !is_ended(tokenizing, &row->target);
        return count - FL_MIN(count, tokenizing->closing);
    }
    if (!tokenizing->adds_end)
        return 0;
    if (tokenizing->closing > 0)
        return tokenizing->last_special != fl_tokenizer_about(tokenizing->tokenizer)->end_id;
    size_t limit = tokenizing->window.max_length;
    return !is_ended(tokenizing, &row->tokens[tokenizing->fields[1].len > 0]) ||
           (limit && plain_length(tokenizing, row) > limit);
}

/* Such a text is no part of the row's trace. */
static bool encode_aside(fl_tokenized *row, fl_str name, const fl_value *value, fl_error *err)
{
    fl_encoding_trace *trace = fl_text_encoder_trace(row->encoder, NULL);
    bool ok = encode_field(row, name, value, &row->target, err);
    fl_text_encoder_trace(row->encoder, trace);
    return ok;
}

/* Input, one space and target are one text, as for lm-evaluation-harness. The target's tokens are
 * those after as many as the input has alone. */
static bool encode_joined(const fl_tokenizing *tokenizing, const fl_value *row, fl_tokenized *out,
                          fl_error *err)
{
    const fl_value *input = fl_map_get(row, tokenizing->fields[0]);
    fl_tokens *whole = &out->tokens[0];
    out->joined.len = 0;
    fl_buf_str(&out->joined, fl_value_str(input));
    fl_buf_char(&out->joined, ' ');
    fl_buf_str(&out->joined, fl_value_str(fl_map_get(row, tokenizing->target)));
    out->joined_value = fl_text(fl_buf_view(&out->joined));
    if (!encode_field(out, tokenizing->fields[0], out->values[0] = &out->joined_value, whole, err))
        return false;
    size_t points = fl_utf8_length(fl_value_str(input)), own = whole->count;
    while (own > 0 && whole->items[own - 1].start >= points)
        own--;
    /* Only a token that spans the space can make the input's own tokens differ from these. */
    if (own > 0 && whole->items[own - 1].end > points) {
        if (!encode_aside(out, tokenizing->fields[0], input, err))
            return false;
        own = FL_MIN(out->target.count, whole->count);
    }
    fl_windows uncut;
    if (!fl_cut_windows(tokenizing->tokenizer, whole, NULL,
                        &(fl_window_options){.no_special = true}, &uncut, err))
        return false;
    fl_window_tokens(&uncut, 0, &out->window);
    out->target.count = 0;
    for (size_t i = own; i < whole->count; i++)
        FL_PUSH(out->target, out->window.items[i]);
    whole->count = own;
    return true;
}

static bool encode_apart(const fl_tokenizing *tokenizing, const fl_value *row, fl_tokenized *out,
                         fl_error *err)
{
    for (size_t i = 0; i < 1 + (size_t)(tokenizing->fields[1].len > 0); i++)
        if (!encode_field(out, tokenizing->fields[i],
                          out->values[i] = fl_value_at(row, tokenizing->fields[i]), &out->tokens[i],
                          err))
            return false;
    return tokenizing->mode != FL_PROMPTSOURCE ||
           encode_aside(out, tokenizing->target, fl_map_get(row, tokenizing->target), err);
}

bool fl_tokenize_row(const fl_tokenizing *tokenizing, const fl_value *row, fl_encoding_trace *trace,
                     fl_tokenized *out, fl_error *err)
{
    out->encoder = out->encoder ? out->encoder : fl_text_encoder_new(tokenizing->tokenizer);
    fl_text_encoder_reset(out->encoder);
    fl_text_encoder_trace(out->encoder, trace);
    out->marks.count = out->tokens[1].count = 0;
    out->is_answer = tokenizing->spans_are_answers;
    if (tokenizing->form != FL_CHAT_ROWS)
        return fl_tokenize_pair(tokenizing, row, out, err) &&
               read_labels(tokenizing, row, out, err);
    if (!(tokenizing->causal ? encode_joined : encode_apart)(tokenizing, row, out, err) ||
        !read_labels(tokenizing, row, out, err))
        return false;
    fl_window_options window = tokenizing->window;
    size_t appended = appended_count(tokenizing, out);
    if (window.max_length && appended && window.max_length <= appended + tokenizing->specials)
        return fl_fail(err, FL_BAD_INPUT,
                       "the target and the end token leave the input no room in %zu tokens; raise "
                       "--max-length",
                       window.max_length);
    window.max_length -= window.max_length ? appended : 0;
    return fl_cut_windows(tokenizing->tokenizer, &out->tokens[0],
                          tokenizing->fields[1].len ? &out->tokens[1] : NULL, &window,
                          &out->windows, err);
}

bool fl_tokenizing_is_simple(const fl_tokenizing *tokenizing)
{
    return !fl_tokenizing_has_labels(tokenizing) && tokenizing->form == FL_CHAT_ROWS &&
           !tokenizing->fields[1].len && !tokenizing->spans.len && !tokenizing->limit &&
           !tokenizing->window.max_length && fl_tokenizer_frames_ids(tokenizing->tokenizer);
}

bool fl_tokenize_ids(const fl_tokenizing *tokenizing, fl_str text, fl_tokenized *out, fl_error *err)
{
    uint32_t end = fl_tokenizer_about(tokenizing->tokenizer)->end_id;
    fl_ids *ids = &out->ids;
    out->encoder = out->encoder ? out->encoder : fl_text_encoder_new(tokenizing->tokenizer);
    fl_text_encoder_reset(out->encoder);
    fl_text_encoder_trace(out->encoder, NULL);
    ids->count = 0;
    if (!tokenizing->window.no_special)
        fl_add_special_ids(tokenizing->tokenizer, false, ids);
    size_t opening = ids->count;
    if (!fl_encode_ids(out->encoder, text, ids, err))
        return false;
    out->doubles_start = opening == 1 && ids->count > 1 && ids->items[1] == ids->items[0];
    if (!tokenizing->window.no_special)
        fl_add_special_ids(tokenizing->tokenizer, true, ids);
    if (tokenizing->adds_end && (ids->count == 0 || ids->items[ids->count - 1] != end))
        FL_PUSH(*ids, end);
    return true;
}

static void add_end(const fl_tokenizing *tokenizing, fl_tokens *tokens)
{
    uint32_t end = fl_tokenizer_about(tokenizing->tokenizer)->end_id;
    if (!is_ended(tokenizing, tokens))
        FL_PUSH(*tokens, (fl_token){.id = end, .word = FL_ADDED, .sequence = FL_ADDED});
}

static void label_target(const fl_tokenizing *tokenizing, fl_tokenized *row)
{
    fl_tokens *window = &row->window, alone = {0};
    if (tokenizing->causal) {
        while (window->count > 1 && window->items[window->count - 1].sequence == FL_ADDED)
            window->count--;
        size_t inputs = tokenizing->trains_on_input ? 0 : window->count;
        for (size_t i = 0; i < row->target.count; i++)
            FL_PUSH(*window, row->target.items[i]);
        add_end(tokenizing, window);
        for (size_t i = 0; i < window->count; i++)
            FL_PUSH(row->labels, i < inputs ? FL_IGNORED : (int64_t)window->items[i].id);
        return;
    }
    fl_windows windows;
    fl_error impossible; /* the input fitted the same limit */
    if (fl_cut_windows(tokenizing->tokenizer, &row->target, NULL,
                       &(fl_window_options){tokenizing->window.max_length,
                                            .no_special = tokenizing->window.no_special},
                       &windows, &impossible))
        fl_window_tokens(&windows, 0, &alone);
    for (size_t i = 0; i < alone.count; i++)
        FL_PUSH(row->labels, alone.items[i].id);
    free(alone.items);
}

static void label_words(const fl_tokenizing *tokenizing, fl_tokenized *row, size_t index)
{
    size_t starts[2];
    fl_window_starts(&row->windows, index, starts);
    int32_t previous = starts[0] ? row->tokens[0].items[starts[0] - 1].word : FL_ADDED;
    for (const fl_token *token = row->window.items; token < row->window.items + row->window.count;
         token++) {
        const fl_value *tag = token->sequence == 0 ? &row->tags->items[token->word] : NULL;
        int64_t label = !tag || !is_class_id(tag) ? -1
                        : tag->kind == FL_INT     ? tag->integer
                                                  : (int64_t)tag->real;
        label = label < 0 ? FL_IGNORED : label;
        if (tag && token->word == previous)
            label = !tokenizing->aligns_all ? FL_IGNORED
                    : tokenizing->continuing && (uint64_t)label < tokenizing->tag_type->label_count
                        ? tokenizing->continuing[label]
                        : label;
        previous = tag ? token->word : previous;
        FL_PUSH(row->labels, label);
    }
}

/* A token carries loss if it overlaps a mark, or if one mark covers the text, since a token may
 * have no width. An added end token belongs to a last turn that carries loss. */
static void label_chat(const fl_tokenizing *tokenizing, fl_tokenized *row)
{
    bool takes_all = tokenizing->trains_on_input || tokenizing->form == FL_COMPLETION_ROWS;
    size_t mark = 0, points = takes_all || tokenizing->adds_end
                                  ? fl_utf8_length(fl_value_str(row->values[0]))
                                  : 0;
    const fl_mark *marks = row->marks.items;
    size_t count = row->marks.count;
    bool trains = false, trains_to_end = count > 0 && marks[count - 1].end == points,
         trains_all = takes_all && trains_to_end && marks[count - 1].start == 0;
    for (const fl_token *token = row->window.items; token < row->window.items + row->window.count;
         token++) {
        while (mark < count && marks[mark].end <= token->start && token->end > token->start)
            mark++;
        trains = trains_all ||
                 (token->sequence == FL_ADDED ? trains && trains_to_end
                                              : mark < count && token->end > marks[mark].start &&
                                                    token->start < marks[mark].end);
        FL_PUSH(row->labels, trains ? (int64_t)token->id : FL_IGNORED);
    }
}

static void place_spans(const fl_tokenizing *tokenizing, fl_tokenized *row)
{
    uint32_t start_id = fl_tokenizer_about(tokenizing->tokenizer)->start_id;
    size_t start = 0;
    while (start < row->window.count && row->window.items[start].id != start_id)
        start++;
    row->start_token = start < row->window.count ? start : 0;
    fl_placer_set_window(row->placer, &row->window, tokenizing->fields[1].len > 0);
}

void fl_tokenize_window(const fl_tokenizing *tokenizing, fl_tokenized *row, size_t index)
{
    row->labels.count = 0;
    if (tokenizing->form != FL_CHAT_ROWS) {
        fl_pair_window(row);
        if (tokenizing->form == FL_COMPLETION_ROWS && !row->pair.is_plain)
            label_chat(tokenizing, row);
        fl_label_pair(tokenizing, row);
        return;
    }
    fl_window_tokens(&row->windows, index, &row->window);
    if (tokenizing->adds_end && !tokenizing->causal)
        add_end(tokenizing, &row->window);
    if (tokenizing->mode == FL_PROMPTSOURCE)
        label_target(tokenizing, row);
    else if (tokenizing->mode == FL_CHAT)
        label_chat(tokenizing, row);
    else if (tokenizing->tags.len)
        label_words(tokenizing, row, index);
    if (tokenizing->spans.len)
        place_spans(tokenizing, row);
}

bool fl_tokenizing_has_loss(const fl_tokenizing *tokenizing)
{
    return tokenizing->mode == FL_CHAT || tokenizing->causal;
}

size_t fl_tokenized_trained(const fl_tokenized *row)
{
    size_t count = 0;
    for (size_t i = 0; i < row->labels.count; i++)
        count += row->labels.items[i] != FL_IGNORED;
    return count;
}

bool fl_tokenized_is_untrained(const fl_tokenizing *tokenizing, const fl_tokenized *row)
{
    return tokenizing->drops_untrained && fl_tokenized_trained(row) == 0;
}

fl_fit fl_tokenized_span(const fl_tokenized *row, size_t mark, size_t *first, size_t *last)
{
    *first = *last = row->start_token;
    return mark < row->marks.count ? fl_placer_find(row->placer, mark, first, last) : FL_FITS;
}

size_t fl_tokenized_length(const fl_tokenizing *tokenizing, const fl_tokenized *row)
{
    if (tokenizing->form != FL_CHAT_ROWS)
        return FL_MAX(row->tokens[0].count, row->pair.cut + row->tokens[1].count);
    return plain_length(tokenizing, row) + appended_count(tokenizing, row);
}

size_t fl_window_length(const fl_tokenizing *tokenizing, const fl_tokenized *row)
{
    const size_t *kept = row->windows.kept;
    return tokenizing->form == FL_PREFERENCE_ROWS && kept[1] > 0
               ? FL_MAX(kept[0], row->pair.cut + kept[1])
               : row->window.count;
}

size_t fl_tokenized_excess(const fl_tokenizing *tokenizing, const fl_tokenized *row)
{
    if (tokenizing->limit == 0)
        return 0;
    size_t length = fl_tokenized_length(tokenizing, row);
    if (tokenizing->mode == FL_PROMPTSOURCE && !tokenizing->causal)
        length = FL_MAX(length, row->target.count + tokenizing->specials);
    return length - FL_MIN(length, tokenizing->limit);
}

void fl_tokenized_free(fl_tokenized *row)
{
    fl_text_encoder_free(row->encoder);
    fl_placer_free(row->placer);
    fl_buf_free(&row->joined);
    fl_buf_free(&row->pair.texts[0]);
    fl_buf_free(&row->pair.texts[1]);
    void *arrays[] = {row->tokens[0].items,   row->tokens[1].items,    row->target.items,
                      row->marks.items,       row->window.items,       row->labels.items,
                      row->pair.prompt.items, row->pair.scratch.items, row->ids.items};
    for (size_t i = 0; i < FL_COUNT(arrays); i++)
        free(arrays[i]);
}
