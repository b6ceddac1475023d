#include "tokenize/tokenizer.h"

#include <stdlib.h>

#include "tokenize/load/description.h"
#include "tokenize/tokenizer_internal.h"

static bool is_in_layout(const tk_layout *layout, uint32_t id)
{
    for (size_t i = 0; i < layout->count; i++)
        if (layout->items[i].id == id)
            return true;
    return false;
}

/* The token that the model names; else one of the usual spellings, by preference one that the
 * post-processor adds. RoBERTa's vocabulary holds <|endoftext|>, but its texts end with </s>. */
static uint32_t special_id(const fl_tokenizer *tokenizer, fl_str named, fl_str stand_in,
                           const char *usual)
{
    if (named.len || stand_in.len)
        return fl_tokenizer_id(tokenizer, named.len ? named : stand_in);
    uint32_t first = FL_NO_TOKEN;
    for (fl_str rest = fl_cstr(usual), token; fl_str_next(&rest, ' ', &token);) {
        uint32_t id = fl_tokenizer_id(tokenizer, token);
        if (id != FL_NO_TOKEN && is_in_layout(&tokenizer->layouts[0], id))
            return id;
        first = first == FL_NO_TOKEN ? id : first;
    }
    return first;
}

static void finish_steps(fl_tokenizer *tokenizer)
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
    for (size_t i = 0; i < cutters->count; i++) {
        cutters->items[i].place = i;
        tokenizer->asks_for_classes |= cutters->items[i].pattern.asks_for_classes;
    }
    for (size_t i = 0; i < tokenizer->normalizers.count; i++)
        tokenizer->asks_for_classes |= tokenizer->normalizers.items[i].pattern.asks_for_classes;
    if (tokenizer->spells_bytes)
        tokenizer->byte_merges = tk_byte_merges_new(&tokenizer->model);
}

static const char *keep_text(fl_tokenizer *tokenizer, fl_str text)
{
    return fl_arena_str(&tokenizer->arena, text).ptr;
}

static const char *const *keep_texts(fl_tokenizer *tokenizer, fl_names texts)
{
    const char **kept = FL_ARENA_ARRAY(&tokenizer->arena, const char *, texts.count);
    for (size_t i = 0; i < texts.count; i++)
        kept[i] = keep_text(tokenizer, fl_cstr(texts.items[i]));
    return kept;
}

static void note_origin(fl_tokenizer *tokenizer, const char *place, tk_description *found)
{
    fl_tokenizer_facts *facts = &tokenizer->facts;
    facts->name =
        keep_text(tokenizer, fl_path_exists(place) ? fl_path_name(place) : fl_cstr(place));
    facts->path = found->path ? keep_text(tokenizer, fl_cstr(found->path)) : NULL;
    facts->sha256 = facts->file_sha256 =
        keep_text(tokenizer, fl_cstr(fl_sha256_of(fl_buf_view(&found->bytes)).hex));
    if (found->model) {
        fl_sha256_add(&found->side_hash, fl_cstr(facts->file_sha256));
        facts->sha256 = keep_text(tokenizer, fl_cstr(fl_sha256_finish(&found->side_hash).hex));
    }
    facts->side_files = keep_texts(tokenizer, found->side_files);
    facts->side_file_count = found->side_files.count;
    facts->warnings = keep_texts(tokenizer, found->warnings);
    facts->warning_count = found->warnings.count;
}

static void note_facts(fl_tokenizer *tokenizer, const tk_description *found)
{
    fl_tokenizer_facts *facts = &tokenizer->facts;
    const fl_value *limit = tk_get(&found->config, "model_max_length");
    limit = limit ? limit : tk_get(&found->config, "max_len");
    double length = limit && fl_is_number(limit) ? fl_value_real(limit) : 0;
    facts->model = tokenizer->model.name;
    facts->segmenter = tokenizer->analyser ? tokenizer->analyser->name : NULL;
    facts->id_count = (uint32_t)tokenizer->model.spellings.count;
    facts->unknown_id = tokenizer->model.unknown_id;
    facts->start_id = special_id(tokenizer, tk_named(found, TK_BOS), tk_named(found, TK_CLS),
                                 "[CLS] <s> <|begin_of_text|> <bos>");
    facts->end_id = special_id(tokenizer, tk_named(found, TK_EOS), tk_named(found, TK_SEP),
                               "[SEP] <|end_of_text|> <|endoftext|> <eos> </s>");
    facts->pad_id = special_id(tokenizer, tk_named(found, TK_PAD), FL_STR(""), "[PAD] <pad>");
    facts->max_length = length > 0 && length < 1e9 ? (size_t)length : 0;
}

static void add_japanese_steps(fl_tokenizer *tokenizer, const fl_tokenizer_options *options,
                               const tk_description *found)
{
    if (!(tokenizer->analyser = tk_analyser_named(options->segmenter        ? options->segmenter
                                                  : tk_names_jumanpp(found) ? "jumanpp"
                                                                            : NULL)))
        return;
    tokenizer->analyser_command =
        keep_text(tokenizer, fl_cstr(options->segmenter_command ? options->segmenter_command
                                                                : tokenizer->analyser->command));
    FL_PUSH(tokenizer->normalizers, tk_japanese_normalizer());
    FL_PUSH(tokenizer->cutters, (tk_cutter){.run = tk_cut_morphemes});
}

static void apply_cased(tk_description *found)
{
    if (found->is_converted && found->class->model && strcmp(found->class->model, "WordPiece") == 0)
        tk_set(found, &found->config, "do_lower_case", fl_bool(false));
    else
        tk_warn(found, "--cased is only for a vocab.txt; %.*s has its own rule for case",
                FL_STR_ARG(fl_path_name(found->path)));
}

/* Words lose the spaces between them, which byte-level tokens need. */
static void prefix_words(fl_tokenizer *tokenizer, const tk_description *found)
{
    tk_cutters *cutters = &tokenizer->cutters;
    tokenizer->prefixes_words =
        tk_setting(found, TK_WORDS_SETTING, found->class->traits & TK_PREFIXES_WORDS) &&
        cutters->count > 0 && cutters->items[cutters->count - 1].run == tk_spell_bytes;
    if (!tokenizer->prefixes_words)
        return;
    FL_RESERVE(*cutters, cutters->count + 1);
    memmove(cutters->items + 1, cutters->items, cutters->count++ * sizeof *cutters->items);
    cutters->items[0] = tk_prefix_space_cutter();
}

static bool build(fl_tokenizer *tokenizer, const fl_tokenizer_options *options,
                  tk_description *found, fl_error *err)
{
    fl_str side = tk_string(&found->config, "truncation_side");
    tokenizer->cuts_start = fl_str_is_nocase(
        side.len ? side : tk_string(tk_get(&found->json, "truncation"), "direction"), "left");
    FL_PUSH(tokenizer->layouts[0], (tk_place){FL_NO_TOKEN, 0, 0});
    FL_PUSH(tokenizer->layouts[1], (tk_place){FL_NO_TOKEN, 0, 0});
    FL_PUSH(tokenizer->layouts[1], (tk_place){FL_NO_TOKEN, 1, 1});
    add_japanese_steps(tokenizer, options, found);
    if (options->cased)
        apply_cased(found);
    /* The Japanese models' own class leaves the steps of a tokenizer.json as they are. */
    bool is_rebuilt = found->class->set_steps &&
                      (found->is_converted || !(tokenizer->analyser || tk_names_jumanpp(found)));
    tk_warn_of_departure(found, is_rebuilt ? tk_set_class_steps(found) : FL_STR(""));
    found->has_exact_scores = is_rebuilt;
    if (!(tk_runs_as_sentencepiece(found) ? tk_build_sentencepiece(found, tokenizer, err)
                                          : tk_build_steps(found, tokenizer, err)))
        return fl_context(err, "%s", found->path);
    if (!tk_add_tokens(found, tokenizer, err) || !found->class->lay_out(found, tokenizer, err))
        return fl_context(err, "%s", options->place);
    if (!tk_build_layouts(found, tokenizer, err))
        return fl_context(err, "%s", found->path);
    prefix_words(tokenizer, found);
    finish_steps(tokenizer);
    note_origin(tokenizer, options->place, found);
    note_facts(tokenizer, found);
    return true;
}

fl_tokenizer *tk_load(tk_description *self, const fl_tokenizer_options *options, fl_error *err)
{
    fl_tokenizer *tokenizer = FL_NEW(fl_tokenizer);
    tokenizer->references = 1;
    tk_cache_init(&tokenizer->cache);
    if (tk_describe(self, options->place, err) && build(tokenizer, options, self, err))
        return tokenizer;
    fl_tokenizer_unref(tokenizer);
    return NULL;
}

fl_tokenizer *fl_tokenizer_load(const fl_tokenizer_options *options, fl_job *job, fl_error *err)
{
    tk_description found = {.job = job};
    fl_tokenizer *tokenizer = tk_load(&found, options, err);
    tk_description_free(&found);
    return tokenizer;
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
    tk_byte_merges_free(tokenizer->byte_merges);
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

bool fl_tokenizer_is_special(const fl_tokenizer *tokenizer, uint32_t id)
{
    /* Runs of spaces are added tokens too, and so are SentencePiece's bytes. */
    fl_str spelling = fl_str_trim(fl_tokenizer_spelling(tokenizer, id));
    return spelling.len > 0 && tk_vocabulary_id(&tokenizer->added_ids, spelling) == id &&
           !fl_str_starts(spelling, FL_STR("<0x"));
}

size_t fl_tokenizer_special_count(const fl_tokenizer *tokenizer, bool pair)
{
    size_t count = 0;
    for (size_t i = 0; i < tokenizer->layouts[pair].count; i++)
        count += tokenizer->layouts[pair].items[i].id != FL_NO_TOKEN;
    return count;
}

size_t fl_tokenizer_closing_count(const fl_tokenizer *tokenizer, bool pair, uint32_t *last)
{
    const tk_layout *layout = &tokenizer->layouts[pair];
    size_t count = 0;
    while (count < layout->count && layout->items[layout->count - count - 1].id != FL_NO_TOKEN)
        count++;
    *last = count ? layout->items[layout->count - 1].id : FL_NO_TOKEN;
    return count;
}
