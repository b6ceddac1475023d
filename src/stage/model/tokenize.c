#include "stage/model/tokenize_config.h"

#include "stage/model/token_rows.h"
#include "stage/steps/class_label.h"
#include "stage/tokenizer.h"
#include "value/roles.h"

#define IN(member) FL_MEMBER(fl_tokenize_config, member)

static const fl_option options[] = {
    {"tokenize", IN(tokenize), .help = "Tokenize, even with no other option of this group"},
    {"tokenizer", IN(tokenizer), FL_OPTION_PLACE, "MODEL",
     "A model's name or folder, tokenizer.json, vocab.txt, .model or `builtin`",
     FL_READS | FL_COUNTS_TOKENS, .outdates = "tokenizer-sha256",
     FL_SHARED_FROM(FL_RENDER, tokenizer)},
    {"tokenizer-sha256", IN(tokenizer_sha256), FL_OPTION_TEXT, "HASH",
     .help = "Warn if the tokenizer's file has another hash",
     FL_SHARED_FROM(FL_TOKENIZE, tokenizer_sha256)},
    {"cased", IN(cased), .help = "A vocab.txt keeps case and accents", .flags = FL_COUNTS_TOKENS,
     FL_SHARED_FROM(FL_TOKENIZE, cased)},
    {"pair", IN(pair), FL_OPTION_TEXT, "FIELD", .help = "The second text of a pair"},
    {"max-length", IN(max_length), FL_OPTION_COUNT, "N", .help = "Cut each row to N tokens"},
    {"truncate", IN(truncate), FL_OPTION_CHOICE, "longest|first|second",
     .help = "Which text of a pair is cut", .needs = "max-length"},
    {"stride", IN(stride), FL_OPTION_COUNT, "N",
     .help = "Give what is cut in further rows, which overlap by N tokens"},
    {"no-special", IN(no_special), .help = "Add no special tokens",
     .yields_to = "chat chat-config"},
    {"add-eos", IN(add_eos), .help = "End each row with the end token",
     FL_SHARED_FROM(FL_RENDER, add_eos)},
    {"causal", IN(causal),
     .help = "Join a template's target to its input, and train on the target alone",
     .yields_to = "chat chat-config"},
    {"train-on", IN(train_on), FL_OPTION_CHOICE, "assistant|last|all",
     .help = "What carries loss: the assistant's turns, the last of them, or every token",
     FL_SHARED_FROM(FL_RENDER, train_on)},
    {"tags", IN(tags), FL_OPTION_TEXT, "FIELD",
     .help = "A tag for each word of --field, to align as `labels`"},
    {"align", IN(align), FL_OPTION_CHOICE, "first|all",
     .help = "Which pieces of a word get its tag", .needs = "tags"},
    {"spans", IN(spans), FL_OPTION_TEXT, "FIELD",
     .help = "Answers or entities, to give as token positions"},
    {"segmenter", IN(segmenter), FL_OPTION_CHOICE, "jumanpp|juman|mecab|none",
     .help = "Cut Japanese at this analyser's morphemes", .flags = FL_COUNTS_TOKENS,
     FL_SHARED_FROM(FL_TOKENIZE, segmenter)},
    {"segmenter-command", IN(segmenter_command), FL_OPTION_TEXT, "COMMAND",
     .help = "How to run it; split into words, with no shell",
     .flags = FL_RUNS_COMMAND | FL_COUNTS_TOKENS, FL_SHARED_FROM(FL_TOKENIZE, segmenter_command)},
    {"emit", IN(emit), FL_OPTION_TEXT, "KEY,...",
     .help = "The keys to write, such as input_ids,attention_mask,length"},
    {"no-ids", IN(no_ids),
     .help = "Do not tokenize the rows: the tokenizer only serves token_count"},
};

/* Whether it asks for more than the tokenizer itself. */
static bool says_how(const fl_tokenize_config *config)
{
    return config->tokenize || config->pair || config->max_length.is_set || config->truncate ||
           config->stride.is_set || config->no_special || config->add_eos || config->causal ||
           config->train_on || config->tags || config->align || config->spans ||
           config->segmenter || config->segmenter_command || config->emit;
}

/* A task takes --cased for its own tokenizer. */
static bool is_wanted(const void *own, const fl_shared *shared)
{
    const fl_tokenize_config *config = own;
    if (config->no_ids)
        return false;
    return !shared->is_task || config->tokenizer || config->tokenizer_sha256 || says_how(config);
}

static bool is_of_token_files(const fl_stream *rows)
{
    const fl_mixture *mixture = fl_stream_mixture(rows);
    fl_source *source = fl_stream_source(rows);
    for (size_t i = 0; mixture && i < mixture->count; i++)
        if (!is_of_token_files(mixture->inputs[i].rows))
            return false;
    return mixture || (source && fl_field_given_role(fl_source_schema(source), FL_TOKEN_IDS));
}

bool fl_keeps_source_ids(const fl_recipe *recipe, const fl_stream *rows)
{
    fl_shared shared = fl_shared_of(recipe);
    return rows && is_of_token_files(rows) && !says_how(&FL_CONFIG(recipe, tokenize)) &&
           !shared.field && !shared.chat;
}

/* A token file's rows have their ids. Its tokenizer is named to read them, not to make them anew.
 */
static bool bind(const void *config, fl_binding *binding, fl_error *err)
{
    if (is_of_token_files(binding->input) && !says_how(config) && !FL_SHARED(binding, field) &&
        !FL_SHARED(binding, chat))
        return true;
    return fl_bind_token_rows(config, binding, err);
}

/* Of the labels, over all rows. It stays NULL if the fault is one to tell when the stage is bound.
 */
static bool find_type(const char *path, fl_binding *binding, const fl_type **type, fl_error *err)
{
    size_t chosen;
    fl_error told_later;
    fl_stream *rows = path && fl_bind_dataset(binding, &chosen, &told_later)
                          ? fl_bind_split(binding, chosen, &told_later)
                          : NULL;
    return !rows || !fl_schema_at(fl_stream_schema(rows), fl_cstr(path)) ||
           (*type = fl_bind_exact_type(binding, rows, fl_cstr(path), err));
}

/* Tags that are text need class ids, and the recipe should say so. */
static bool pin_labels(const fl_tokenize_config *config, fl_binding *binding, fl_recipe **recipe,
                       fl_error *err)
{
    const fl_type *tags = NULL, *spans = NULL;
    if (!find_type(config->tags, binding, &tags, err) ||
        !find_type(config->spans, binding, &spans, err))
        return false;
    if (spans && fl_type_element(spans)->kind == FL_TYPE_NULL)
        fl_job_warn(binding->job, "--spans: `%s` holds no spans; it is empty in every row",
                    config->spans);
    return !tags || fl_type_element(tags)->kind != FL_TYPE_STRING ||
           fl_recipe_set(recipe, FL_STEP_OPT(class_label), config->tags, err);
}

static bool pin(const void *own, fl_binding *binding, fl_recipe **recipe, fl_error *err)
{
    const fl_tokenize_config *config = own;
    const fl_tokenizer *tokenizer = fl_bind_tokenizer(binding, err);
    return tokenizer &&
           fl_recipe_set(recipe, FL_OPT(tokenize, tokenizer_sha256),
                         fl_tokenizer_about(tokenizer)->sha256, err) &&
           pin_labels(config, binding, recipe, err);
}

static bool list_files(const void *config, fl_binding *binding, fl_arena *arena, fl_names *out,
                       fl_error *err)
{
    (void)config;
    const fl_tokenizer *tokenizer = fl_bind_tokenizer(binding, err);
    const fl_tokenizer_facts *facts = tokenizer ? fl_tokenizer_about(tokenizer) : NULL;
    if (facts && facts->path)
        FL_ARENA_PUSH(arena, *out, fl_arena_str(arena, fl_cstr(facts->path)).ptr);
    for (size_t i = 0; facts && i < facts->side_file_count; i++)
        FL_ARENA_PUSH(arena, *out, fl_arena_str(arena, fl_cstr(facts->side_files[i])).ptr);
    return tokenizer;
}

const fl_stage_type fl_tokenize_stage = {
    .options = {"tokenizer", "Tokenizer", FL_OPTIONS(options, fl_tokenize_config)},
    .phase = FL_TOKENIZE,
    .bind = bind,
    .is_wanted = is_wanted,
    .pin = pin,
    .list_files = list_files,
};
