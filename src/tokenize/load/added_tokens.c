/* Gathers the added tokens of all a model's files, in the order in which transformers adds them,
 * since that order gives the new ones their ids. */
#include <stdlib.h>

#include "base/number.h"
#include "base/tables/intern.h"
#include "tokenize/load/description.h"
#include "tokenize/tokenizer_internal.h"

typedef FL_VEC(tk_declared) token_list;

typedef struct {
    tk_description *description;
    fl_tokenizer *tokenizer;
    fl_intern places; /* in the description's `added`, by content */
    fl_intern named;  /* the contents of the named tokens */
    size_t next_id;
} gathering;

/* Of a text or an object. */
static tk_declared token_of(const fl_value *json, bool is_special)
{
    is_special |= tk_flag(json, "special", json->kind == FL_TEXT);
    return (tk_declared){tk_content(json),
                         FL_NO_TOKEN,
                         tk_flag(json, "single_word", false),
                         tk_flag(json, "lstrip", false),
                         tk_flag(json, "rstrip", false),
                         tk_flag(json, "normalized", !is_special),
                         is_special,
                         json->kind == FL_TEXT};
}

static bool has(const fl_intern *contents, fl_str content)
{
    return fl_intern_find(contents, content) != FL_NONE;
}

/* A token that is added again keeps its id and takes the new flags. As in `tokenizers`, one that
 * the model lacks gets the next free id, whatever its file says. */
static void add(gathering *g, tk_declared token)
{
    tk_description *self = g->description;
    if (token.content.len == 0 || g->next_id >= TK_MOST_IDS)
        return;
    token.id = fl_tokenizer_id(g->tokenizer, token.content);
    if (token.id == FL_NO_TOKEN)
        tk_model_add(&g->tokenizer->model, token.content, token.id = (uint32_t)g->next_id++, true);
    tk_vocabulary_put(&g->tokenizer->added_ids, token.content, token.id);
    size_t place = fl_intern_add(&g->places, token.content);
    if (place == self->added.count)
        FL_ARENA_PUSH(&self->arena, self->added, token);
    token.special |= self->added.items[place].special;
    self->added.items[place] = token;
}

static void append(tk_description *self, token_list *out, const fl_value *list, bool are_special)
{
    for (size_t i = 0; list && list->kind == FL_LIST && i < list->len; i++)
        FL_ARENA_PUSH(&self->arena, *out, token_of(&list->items[i], are_special));
}

/* The list that transformers calls extra_special_tokens. Returns whether any file gives it. */
static bool list_extra(tk_description *self, token_list *out)
{
    const fl_value *extra = tk_get(&self->config, "extra_special_tokens"),
                   *older = tk_get(&self->config, "additional_special_tokens"),
                   *mapped = tk_get(&self->token_map, "extra_special_tokens");
    extra = older && !(extra && extra->len > 0) ? older : extra;
    /* There, an object of named tokens takes the list's place. */
    if (mapped && mapped->kind == FL_MAP)
        return false;
    append(self, out, extra, false);
    append(self, out, mapped, true);
    return (extra && extra->kind != FL_MAP) || (mapped && mapped->kind == FL_LIST);
}

/* What stands in for that list where no file gives it. */
static void list_fallback(tk_description *self, token_list *out)
{
    const fl_value *mapped = tk_get(&self->token_map, "additional_special_tokens");
    const fl_value *extra = tk_get(&self->config, "extra_special_tokens");
    if (self->control_pieces.kind == FL_LIST)
        append(self, out, &self->control_pieces, false);
    else if (mapped || (extra && extra->len > 0))
        append(self, out, mapped ? mapped : tk_get(&self->config, "additional_special_tokens"),
               mapped);
    for (size_t i = 0; i < out->count; i++)
        if (fl_str_find(out->items[i].content, FL_STR("<extra_id_"), 0) != FL_NONE)
            return;
    for (size_t i = 0; i < tk_sentinel_count(self); i++)
        FL_ARENA_PUSH(&self->arena, *out, (tk_declared){tk_sentinel(self, i), .special = true});
}

static int by_id(const void *left, const void *right)
{
    const tk_declared *a = left, *b = right;
    return a->id != b->id ? (a->id > b->id) - (a->id < b->id)
                          : fl_str_compare(a->content, b->content);
}

/* Those of added_tokens.json are special only if a file says so, not a class. */
static void list_by_name(gathering *g, const token_list *extra, token_list *out)
{
    tk_description *self = g->description;
    fl_intern special = {0};
    for (size_t i = 0; i < TK_STANDARD_NAMES; i++)
        fl_intern_add(&special, tk_content(tk_declared_token(self, i)));
    for (size_t i = 0; i < extra->count; i++)
        fl_intern_add(&special, extra->items[i].content);
    for (size_t i = 0; i < self->added_by_name.len; i++) {
        const fl_member *token = &self->added_by_name.members[i];
        uint32_t id = tk_as_number(&token->value, 0);
        bool is_special = has(&special, token->key);
        /* tokenizer.json outranks this file, for the same token and for the same id. */
        if (!has(&g->places, token->key) &&
            !has(&g->places, fl_tokenizer_spelling(g->tokenizer, id)))
            FL_ARENA_PUSH(
                &self->arena, *out,
                (tk_declared){token->key, id, .normalized = !is_special, .special = is_special});
    }
    fl_intern_free(&special);
}

/* Those of added_tokens_decoder, or else of added_tokens.json. */
static bool add_numbered(gathering *g, const token_list *extra, fl_error *err)
{
    tk_description *self = g->description;
    const fl_value *decoder = tk_get(&self->config, "added_tokens_decoder");
    token_list tokens = {0};
    for (size_t i = 0; decoder && i < decoder->len; i++) {
        uint64_t id;
        if (decoder->kind != FL_MAP || !fl_parse_uint(decoder->members[i].key, &id))
            return fl_fail(err, FL_BAD_INPUT,
                           "`added_tokens_decoder` of tokenizer_config.json must have ids as keys");
        FL_ARENA_PUSH(&self->arena, tokens, token_of(&decoder->members[i].value, false));
        tokens.items[i].id = (uint32_t)FL_MIN(id, FL_NO_TOKEN);
    }
    list_by_name(g, extra, &tokens);
    if (tokens.count > 0)
        qsort(tokens.items, tokens.count, sizeof *tokens.items, by_id);
    for (size_t i = 0; i < tokens.count; i++) {
        tokens.items[i].special |= has(&g->named, tokens.items[i].content);
        add(g, tokens.items[i]);
    }
    return true;
}

/* Whether no earlier mention had the same form and flags. */
static bool is_new_mention(tk_description *self, fl_intern *mentions, const tk_declared *token)
{
    size_t count = mentions->keys.count;
    const char *key = fl_arena_format(&self->arena, "%d%d%d%d%d%.*s", token->is_bare,
                                      token->single_word, token->lstrip, token->rstrip,
                                      token->normalized, FL_STR_ARG(token->content));
    return fl_intern_add(mentions, fl_cstr(key)) == count;
}

/* A token that came with an id keeps its flags; among the others the last new mention wins. */
static void add_special(gathering *g, const token_list *listed)
{
    tk_description *self = g->description;
    size_t settled = self->added.count, named = self->named.count;
    fl_intern mentions = {0};
    for (size_t i = 0; i < named + listed->count; i++) {
        tk_declared token =
            i < named ? token_of(&self->named.items[i].value, true) : listed->items[i - named];
        token.special |= has(&g->named, token.content);
        token.lstrip |= i == TK_MASK && token.is_bare && self->class->traits & TK_MASK_TAKES_SPACE;
        if (self->class->traits & TK_RESETS_FLAGS)
            add(g, (tk_declared){token.content, .special = true});
        else if (fl_intern_find(&g->places, token.content) >= settled &&
                 is_new_mention(self, &mentions, &token))
            add(g, token);
    }
    fl_intern_free(&mentions);
}

/* transformers builds a class anew, and then takes added tokens from added_tokens_decoder alone. */
static void warn_of_unlisted(gathering *g, const fl_value *own, const token_list *listed)
{
    tk_description *self = g->description;
    const fl_value *decoder = tk_get(&self->config, "added_tokens_decoder");
    if (!decoder || decoder->kind != FL_MAP || self->class == &tk_generic_class)
        return;
    fl_intern known = {0};
    for (size_t i = 0; i < decoder->len; i++)
        fl_intern_add(&known, tk_content(&decoder->members[i].value));
    for (size_t i = 0; i < listed->count; i++)
        fl_intern_add(&known, listed->items[i].content);
    for (size_t i = 0; i < own->len; i++) {
        tk_declared token = token_of(&own->items[i], false);
        bool is_named = has(&g->named, token.content);
        if (has(&known, token.content) ||
            (is_named && !token.lstrip && !token.rstrip && !token.single_word))
            continue;
        tk_warn(self,
                "%s: tokenizer.json adds `%.*s`, which is kept, but transformers 5 drops %s; to "
                "make them agree, put it in `added_tokens_decoder`",
                self->model, FL_STR_ARG(token.content), is_named ? "its flags" : "it");
        break;
    }
    fl_intern_free(&known);
}

/* transformers takes one list of special tokens, and drops the others without a word. */
static void warn_of_dropped(gathering *g, const char *file, fl_value list)
{
    for (size_t i = 0; i < list.len; i++) {
        fl_str token = tk_content(&list.items[i]);
        if (token.len > 0 && !has(&g->places, token)) {
            tk_warn(g->description,
                    "%s: `%.*s` of %s is not a special token, as in AutoTokenizer, which takes "
                    "another list; to make it one, put it in `added_tokens_decoder`",
                    g->description->model, FL_STR_ARG(token), file);
            return;
        }
    }
}

static void install(tk_description *self, fl_tokenizer *tokenizer)
{
    tk_text original = {0}, buffers[2] = {{0}};
    bool splits_special = tk_setting(self, "split_special_tokens", false);
    for (tk_declared *token = self->added.items; token < self->added.items + self->added.count;
         token++) {
        fl_str content = token->content;
        /* SentencePiece's own normalizer would put a space before the token. */
        token->normalized &= !tk_runs_as_sentencepiece(self);
        if (token->normalized) {
            tk_start(&original, content);
            content = tk_str(tk_normalize(&tokenizer->normalizers, tk_view(&original), buffers));
        }
        tk_added_put(token->normalized ? &tokenizer->normalized_added : &tokenizer->raw_added,
                     (tk_added_token){content, token->id, token->single_word, token->lstrip,
                                      token->rstrip, token->special && splits_special,
                                      token->special},
                     &tokenizer->arena);
    }
    tk_text_free(&original);
    tk_text_free(&buffers[0]);
    tk_text_free(&buffers[1]);
}

bool tk_add_tokens(tk_description *self, fl_tokenizer *tokenizer, fl_error *err)
{
    const tk_model *model = &tokenizer->model;
    gathering g = {self, tokenizer,
                   .next_id = model->scores.count ? model->scores.count : model->vocabulary.count};
    for (size_t i = 0; i < self->named.count; i++)
        fl_intern_add(&g.named, tk_named(self, i));
    fl_value own = tk_list(&self->json, "added_tokens");
    for (size_t i = 0; i < own.len; i++) {
        tk_declared token = token_of(&own.items[i], false);
        token.normalized = tk_flag(&own.items[i], "normalized", false);
        token.special |= self->class != &tk_generic_class && has(&g.named, token.content);
        add(&g, token);
    }
    token_list listed = {0};
    bool has_list = list_extra(self, &listed), ok = add_numbered(&g, &listed, err);
    if (!has_list)
        list_fallback(self, &listed);
    add_special(&g, &listed);
    warn_of_unlisted(&g, &own, &listed);
    warn_of_dropped(&g, "tokenizer_config.json",
                    tk_list(&self->config, "additional_special_tokens"));
    warn_of_dropped(&g, "tokenizer_config.json", tk_list(&self->config, "extra_special_tokens"));
    warn_of_dropped(&g, "special_tokens_map.json",
                    tk_list(&self->token_map, "additional_special_tokens"));
    install(self, tokenizer);
    fl_intern_free(&g.places);
    fl_intern_free(&g.named);
    return ok;
}
