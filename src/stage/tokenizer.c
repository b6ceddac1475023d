#include "stage/tokenizer.h"

#include <stdlib.h>

#include "io/file.h"
#include "io/stores/hub.h"
#include "tokenize/encoder.h"
#include "tokenize/model_config.h"

/* A chat model's tokenizer stands beside its template, if it is there at all. */
static const char *chat_model(const char *chat, fl_arena *arena)
{
    if (!chat || !fl_path_exists(chat))
        return chat && fl_is_model_name(chat) ? chat : NULL;
    char *parent = fl_path_is_folder(chat) ? fl_strdup(chat) : fl_path_parent(chat);
    const char *folder = fl_arena_str(arena, fl_cstr(parent)).ptr;
    free(parent);
    return fl_has_vocabulary(folder) ? folder : NULL;
}

static fl_tokenizer_options options_of(const fl_shared *shared, fl_arena *arena)
{
    const char *place = shared->tokenizer ? shared->tokenizer : chat_model(shared->chat, arena);
    return (fl_tokenizer_options){place ? place : FL_BUILTIN_TOKENIZER, shared->cased,
                                  shared->segmenter, shared->segmenter_command};
}

fl_tokenizer_options fl_recipe_tokenizer_options(const fl_recipe *recipe, fl_arena *arena)
{
    fl_shared shared = fl_shared_of(recipe);
    return options_of(&shared, arena);
}

static void unref_tokenizer(void *tokenizer)
{
    fl_tokenizer_unref(tokenizer);
}

static void give_warnings(const char *recorded, const char *place, const fl_tokenizer_facts *facts,
                          fl_job *job)
{
    for (size_t i = 0; i < facts->warning_count; i++)
        fl_job_warn(job, "%s", facts->warnings[i]);
    /* Release 0.1 recorded the hash of a model's vocabulary alone. */

    if (recorded && strcmp(recorded, facts->sha256) != 0 &&
        strcmp(recorded, facts->file_sha256) != 0)
        fl_job_warn(job,
                    "the tokenizer %s is not the one that the recipe was made with (its SHA-256 "
                    "differs), so ids may differ",
                    place);
}

typedef struct {
    fl_tokenizer_options options;
    fl_job *job;
} loading;

static void *make_tokenizer(void *context, fl_error *err)
{
    const loading *load = context;
    return fl_tokenizer_load(&load->options, load->job, err);
}

static fl_tokenizer *find_tokenizer(const fl_shared *shared, fl_cache *cache, fl_job *job,
                                    fl_error *err)
{
    static const fl_result_type type = {"tokenizer", 3, .free = unref_tokenizer};
    fl_arena arena = {0};
    loading load = {options_of(shared, &arena), job};
    fl_key key = fl_key_add_text((fl_key){.low = shared->cased}, load.options.place);
    key = fl_key_add_text(fl_key_add_text(key, shared->segmenter), shared->segmenter_command);
    fl_result *result = fl_cache_get(cache, &type, key, make_tokenizer, &load, err);
    fl_tokenizer *tokenizer = result ? fl_tokenizer_ref(result->value) : NULL;
    if (tokenizer)
        give_warnings(shared->tokenizer_sha256, load.options.place, fl_tokenizer_about(tokenizer),
                      job);
    if (tokenizer && shared->segmenter_command && !fl_tokenizer_about(tokenizer)->segmenter)
        fl_job_warn(job, "--segmenter-command has no effect unless --segmenter names an analyser");
    fl_result_unref(result);
    fl_arena_free(&arena);
    return tokenizer;
}

fl_tokenizer *fl_recipe_tokenizer(const fl_recipe *recipe, fl_cache *cache, fl_job *job,
                                  fl_error *err)
{
    fl_shared shared = fl_shared_of(recipe);
    return find_tokenizer(&shared, cache, job, err);
}

fl_tokenizer *fl_bind_tokenizer(fl_binding *binding, fl_error *err)
{
    fl_shared shared = {.chat = FL_SHARED(binding, chat),
                        .tokenizer = FL_SHARED(binding, tokenizer),
                        .tokenizer_sha256 = FL_SHARED(binding, tokenizer_sha256),
                        .segmenter = FL_SHARED(binding, segmenter),
                        .segmenter_command = FL_SHARED(binding, segmenter_command),
                        .cased = FL_SHARED(binding, cased)};
    fl_tokenizer *tokenizer = find_tokenizer(&shared, binding->cache, binding->job, err);
    if (tokenizer) {
        fl_bind_own(binding, unref_tokenizer, tokenizer);
        fl_bind_text(binding, fl_tokenizer_about(tokenizer)->sha256);
    }
    return tokenizer;
}

typedef struct {
    fl_tokenizer *tokenizer;
    fl_text_encoder *encoder;
    fl_tokens tokens;
} counting;

static void *open_counting(const void *tokenizer)
{
    counting *c = FL_NEW(counting);
    *c = (counting){fl_tokenizer_ref(tokenizer), .encoder = fl_text_encoder_new(tokenizer)};
    return c;
}

static bool count_tokens(void *local, fl_str text, size_t *out, fl_error *err)
{
    counting *c = local;
    c->tokens.count = 0;
    fl_text_encoder_reset(c->encoder);
    bool ok = fl_encode_text(c->encoder, text, &c->tokens, err);
    *out = c->tokens.count;
    return ok;
}

static void close_counting(void *local)
{
    counting *c = local;
    fl_text_encoder_free(c->encoder);
    fl_tokenizer_unref(c->tokenizer);
    free(c->tokens.items);
    free(c);
}

fl_tokenizer *fl_bind_tokenizer_ahead(fl_binding *binding, fl_error *err)
{
    const fl_shared *shared = fl_bind_ahead(binding);
    fl_tokenizer *tokenizer = find_tokenizer(shared, binding->cache, binding->job, err);
    if (!tokenizer)
        return NULL;
    const fl_tokenizer_facts *facts = fl_tokenizer_about(tokenizer);
    fl_bind_own(binding, unref_tokenizer, tokenizer);
    fl_bind_text(binding, fl_arena_format(binding->arena, "%s %d %s %s", facts->sha256,
                                          shared->cased, fl_cstr(shared->segmenter).ptr,
                                          fl_cstr(shared->segmenter_command).ptr));
    return tokenizer;
}

const fl_token_counter *fl_bind_token_counter(fl_binding *binding, fl_error *err)
{
    fl_tokenizer *tokenizer = fl_bind_tokenizer_ahead(binding, err);
    if (!tokenizer)
        return NULL;
    if (!fl_tokenizer_about(tokenizer)->path && !fl_bind_ahead(binding)->tokenizer)
        fl_job_warn(binding->job, "token_count counts with the built-in vocabulary, which fits no "
                                  "model; name yours with --tokenizer");
    fl_token_counter counter = {tokenizer, open_counting, count_tokens, close_counting};
    return fl_arena_copy(binding->arena, &counter, sizeof counter);
}
