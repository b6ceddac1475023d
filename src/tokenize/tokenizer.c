#include "tokenize/tokenizer.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "io/document.h"
#include "io/file.h"
#include "io/sha256.h"
#include "tokenize/load/files.h"
#include "tokenize/parts.h"

/* The token that the configuration names, or else the first of the usual ones that exists. */
static uint32_t special_id(const fl_tokenizer *tokenizer, const cJSON *config, const char *key,
                           const char *usual)
{
    const char *named = fl_document_text(config, key)
                            ? fl_document_text(config, key)
                            : fl_document_text(fl_document_get(config, key), "content");
    uint32_t id = named ? fl_tokenizer_id(tokenizer, fl_cstr(named)) : FL_NO_TOKEN;
    for (fl_str rest = fl_cstr(usual), token; id == FL_NO_TOKEN && fl_str_next(&rest, ' ', &token);)
        id = fl_tokenizer_id(tokenizer, token);
    return id;
}

static void finish(fl_tokenizer *tokenizer, const cJSON *config)
{
    tk_cutters *cutters = &tokenizer->cutters;
    tokenizer->spells_bytes =
        cutters->count > 0 && cutters->items[cutters->count - 1].run == tk_spell_bytes;
    tokenizer->model.cuts_before_marks &= !tokenizer->spells_bytes;
    cutters->count -= tokenizer->spells_bytes;
    FL_PUSH(*cutters,
            (tk_cutter){tk_take_word,
                        .run_batch = tokenizer->model.cuts_before_marks ? NULL : tk_take_batch});
    tk_added_finish(&tokenizer->raw_added);
    tk_added_finish(&tokenizer->normalized_added);
    for (size_t i = 0; i < cutters->count; i++)
        cutters->items[i].place = i;

    fl_tokenizer_facts *facts = &tokenizer->facts;
    const cJSON *limit = fl_document_get(config, "model_max_length");
    facts->model = tokenizer->model.name;
    facts->segmenter = tokenizer->analyser ? tokenizer->analyser->name : NULL;
    facts->id_count = (uint32_t)tokenizer->model.spellings.count;
    facts->unknown_id = tokenizer->model.unknown_id;
    facts->start_id =
        special_id(tokenizer, config, "bos_token", "[CLS] <s> <|begin_of_text|> <bos>");
    facts->end_id = special_id(tokenizer, config, "eos_token",
                               "[SEP] <|end_of_text|> <|endoftext|> <eos> </s>");
    facts->pad_id = special_id(tokenizer, config, "pad_token", "[PAD] <pad>");
    facts->max_length = cJSON_IsNumber(limit) && limit->valuedouble > 0 && limit->valuedouble < 1e9
                            ? (size_t)limit->valuedouble
                            : 0;
}

static void add_japanese_steps(fl_tokenizer *tokenizer, const fl_tokenizer_options *options,
                               const cJSON *config)
{
    fl_buf printed = {0};
    if (config)
        fl_document_write(config, &printed);
    bool implied = strstr(fl_buf_cstr(&printed), "DebertaV2JumanppTokenizer");
    fl_buf_free(&printed);
    if (!(tokenizer->analyser = tk_analyser_named(options->segmenter ? options->segmenter
                                                  : implied          ? "jumanpp"
                                                                     : NULL)))
        return;
    tokenizer->analyser_command =
        fl_arena_str(&tokenizer->arena,
                     fl_cstr(options->segmenter_command ? options->segmenter_command
                                                        : tokenizer->analyser->command))
            .ptr;
    FL_PUSH(tokenizer->normalizers, tk_japanese_normalizer());
    FL_PUSH(tokenizer->cutters, (tk_cutter){.run = tk_cut_morphemes});
}

static bool build(fl_tokenizer *tokenizer, const fl_tokenizer_options *options, tk_files *found,
                  fl_error *err)
{
    fl_arena *arena = &tokenizer->arena;
    tokenizer->facts.name =
        fl_arena_str(arena, fl_path_exists(options->place) ? fl_path_name(options->place)
                                                           : fl_cstr(options->place))
            .ptr;
    tokenizer->facts.path = found->path ? fl_arena_str(arena, fl_cstr(found->path)).ptr : NULL;
    tokenizer->facts.sha256 =
        fl_arena_format(arena, "%s", fl_sha256_of(fl_buf_view(&found->bytes)).hex);
    FL_PUSH(tokenizer->layouts[0], (tk_place){FL_NO_TOKEN, 0, 0});
    FL_PUSH(tokenizer->layouts[1], (tk_place){FL_NO_TOKEN, 0, 0});
    FL_PUSH(tokenizer->layouts[1], (tk_place){FL_NO_TOKEN, 1, 1});
    add_japanese_steps(tokenizer, options, found->config);
    if (tk_is_sentencepiece(found)
            ? !tk_read_sentencepiece(tokenizer, fl_buf_view(&found->bytes), err)
            : !tk_make_json(found, options->cased, err) ||
                  !tk_read_json(tokenizer, fl_without_bom(fl_buf_view(&found->bytes)), err))
        return fl_context(err, "%s", found->path);
    finish(tokenizer, found->config);
    return true;
}

fl_tokenizer *fl_tokenizer_load(const fl_tokenizer_options *options, fl_job *job, fl_error *err)
{
    fl_tokenizer *tokenizer = FL_NEW(fl_tokenizer);
    tk_files found = {0};
    tokenizer->references = 1;
    tk_cache_init(&tokenizer->cache);
    bool ok =
        tk_read_files(options->place, job, &found, err) && build(tokenizer, options, &found, err);
    tk_files_free(&found);
    if (ok)
        return tokenizer;
    fl_tokenizer_unref(tokenizer);
    return NULL;
}

fl_tokenizer *fl_tokenizer_ref(const fl_tokenizer *tokenizer)
{
    fl_tokenizer *shared = (fl_tokenizer *)tokenizer;
    shared->references++;
    return shared;
}

void fl_tokenizer_unref(fl_tokenizer *tokenizer)
{
    if (!tokenizer || --tokenizer->references > 0)
        return;
    for (size_t i = 0; i < tokenizer->normalizers.count; i++)
        tk_pattern_free(&tokenizer->normalizers.items[i].pattern);
    for (size_t i = 0; i < tokenizer->cutters.count; i++)
        tk_pattern_free(&tokenizer->cutters.items[i].pattern);
    void *arrays[] = {tokenizer->normalizers.items, tokenizer->cutters.items,
                      tokenizer->layouts[0].items, tokenizer->layouts[1].items};
    for (size_t i = 0; i < FL_COUNT(arrays); i++)
        free(arrays[i]);
    tk_added_free(&tokenizer->raw_added);
    tk_added_free(&tokenizer->normalized_added);
    tk_vocabulary_free(&tokenizer->added_ids);
    tk_cache_free(&tokenizer->cache);
    tk_model_free(&tokenizer->model);
    fl_arena_free(&tokenizer->arena);
    free(tokenizer);
}

const fl_tokenizer_facts *fl_tokenizer_about(const fl_tokenizer *tokenizer)
{
    return &tokenizer->facts;
}

uint32_t fl_tokenizer_id(const fl_tokenizer *tokenizer, fl_str token)
{
    uint32_t id = token.len > 0 ? tk_vocabulary_id(&tokenizer->added_ids, token) : FL_NO_TOKEN;
    return id != FL_NO_TOKEN ? id : tk_model_id(&tokenizer->model, token);
}

fl_str fl_tokenizer_spelling(const fl_tokenizer *tokenizer, uint32_t id)
{
    return id < tokenizer->model.spellings.count ? tokenizer->model.spellings.items[id]
                                                 : FL_STR("");
}

size_t fl_tokenizer_special_count(const fl_tokenizer *tokenizer, bool pair)
{
    size_t count = 0;
    for (size_t i = 0; i < tokenizer->layouts[pair].count; i++)
        count += tokenizer->layouts[pair].items[i].id != FL_NO_TOKEN;
    return count;
}
