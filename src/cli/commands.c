#include "cli/commands.h"

static bool prepare_render(fl_recipe **recipe, fl_error *err)
{
    return FL_HAS_STAGE(*recipe, template) ||
           fl_fail(err, FL_BAD_USAGE,
                   "name a template: --templates FILE --template NAME, --template-text, --jinja, "
                   "--chat or --eval-task");
}

static bool prepare_tokenize(fl_recipe **recipe, fl_error *err)
{
    return FL_HAS_STAGE(*recipe, tokenize) ||
           fl_recipe_set(recipe, FL_OPT(tokenize, tokenize), NULL, err);
}

static bool prepare_split(fl_recipe **recipe, fl_error *err)
{
    return fl_recipe_set(recipe, FL_OPT(output, folder), NULL, err);
}

static bool prepare_encode(fl_recipe **recipe, fl_error *err)
{
    return FL_HAS_STAGE(*recipe, encode) ||
           fl_recipe_set(recipe, FL_OPT(encode, encode), NULL, err);
}

static bool prepare_decode(fl_recipe **recipe, fl_error *err)
{
    return fl_recipe_set(recipe, FL_OPT(encode, decode), NULL, err);
}

static bool prepare_batch(fl_recipe **recipe, fl_error *err)
{
    if (FL_HAS_STAGE(*recipe, task) && !fl_recipe_get(*recipe, FL_OPT(batch, pack)))
        return (fl_recipe_get(*recipe, FL_OPT(batch, batch_size)) ||
                fl_recipe_set(recipe, FL_OPT(batch, batch_size), "4096", err)) &&
               (fl_recipe_get(*recipe, FL_OPT(batch, pad)) ||
                fl_recipe_set(recipe, FL_OPT(batch, pad), "right", err));
    return FL_HAS_STAGE(*recipe, batch) ||
           fl_fail(err, FL_BAD_USAGE, "give --batch-size N or --pack N");
}

bool fl_prepare_recipe(const fl_command *command, fl_recipe **recipe, fl_error *err)
{
    /* These count ids, and a chat's model brings its tokenizer. */
    bool needs_ids = fl_template_mode_of(*recipe) == FL_CHAT &&
                     (fl_recipe_get(*recipe, FL_OPT(batch, pack)) || FL_HAS_STAGE(*recipe, budget));
    return (!command->prepare || command->prepare(recipe, err)) &&
           (!needs_ids || prepare_tokenize(recipe, err));
}

static bool prepare_mix(fl_recipe **recipe, fl_error *err)
{
    return FL_HAS_STAGE(*recipe, mix) ||
           fl_fail(err, FL_BAD_USAGE, "name the datasets or recipes to mix");
}

#define PHASE(phase) (1U << (phase))
#define PREVIEWING (PHASE(FL_SPLIT) | PHASE(FL_RENDER) | PHASE(FL_TOKENIZE))
#define WRITING \
    (PREVIEWING | PHASE(FL_ENCODE) | PHASE(FL_LIMIT) | PHASE(FL_BATCH) | PHASE(FL_OUTPUT))

static const fl_command commands[] = {
    {"info", "SOURCE", "Print the rows, the splits, and each field's type", "reviews.csv", 0,
     "report", .run = fl_run_info, .usual = "split config sheet files json", .is_usual = true},
    {"stats", "SOURCE", "Print statistics of each field", "reviews.csv --tokenizer builtin",
     PHASE(FL_TOKENIZE), "report", .run = fl_run_stats,
     .usual = "fields where crosstab tokenizer json"},
    {"check", "SOURCE", "Find empty and repeated texts, faulty chats, and leakage",
     "reviews.csv --field text --test-size 0.2", PREVIEWING | PHASE(FL_BATCH), "report",
     .run = fl_run_check, .usual = "field label against ngram chat max-length strict json",
     .is_usual = true},
    {"diff", "OLD NEW", "Say which rows and fields differ",
     "reviews.csv reviews-v2.parquet --id id", 0, "report", .run = fl_run_diff, FL_SEVERAL_INPUTS,
     .usual = "id drop json strict"},
    {"export", "SOURCE", "Filter, reshape and convert the rows",
     "reviews.csv --where 'stars > 3' -o good.parquet", WRITING, "pipe", .run = fl_run_export,
     .usual = "output to where set fields head sample dedupe split", .is_usual = true},
    {"render", "SOURCE", "Write the rows through a template",
     "reviews.csv --template-text '{{ text }} ||| {{ label }}'", WRITING, NULL, prepare_render,
     .run = fl_run_export, .usual = "template-text templates template jinja chat eval-task output"},
    {"tokenize", "SOURCE", "Write ids, tokens and offsets",
     "reviews.csv --where text --tokenizer google-bert/bert-base-uncased", WRITING, NULL,
     prepare_tokenize, .run = fl_run_export,
     .usual = "tokenizer field chat max-length add-eos emit output to", .is_usual = true},
    {"split", "SOURCE", "Assign splits and folds; write them with -o DIR",
     "reviews.csv --test-size 0.2 --stratify label -o reviews-v1", WRITING, NULL, prepare_split,
     .run = fl_run_split,
     .usual = "test-size validation-size folds stratify group drop-leaks seed output to",
     .is_usual = true},
    {"batch", "SOURCE", "Write padded batches or packed sequences",
     "reviews.csv --where text --tokenize --batch-size 8 --pad right", WRITING, NULL, prepare_batch,
     .run = fl_run_export, .usual = "tokenizer chat pack too-long batch-size pad emit output",
     .is_usual = true},
    {"encode", "SOURCE", "Write a table as scaled and one-hot numbers",
     "reviews.csv --fields lang,stars,label --target label --save-encoder fit.json", WRITING, NULL,
     prepare_encode, .run = fl_run_export,
     .usual = "fields target continuous discrete save-encoder output"},
    {"decode", "SOURCE", "Turn such numbers back into the table",
     "encoded.jsonl --encoder fit.json", WRITING, NULL, prepare_decode, .run = fl_run_export,
     .usual = "encoder output"},
    {"mix", "SOURCE...", "Draw rows from several datasets or recipes",
     "reviews.csv answers.jsonl --weights 3,1 --size 200", WRITING, NULL, prepare_mix,
     .run = fl_run_export, FL_MIXED_INPUTS,
     .usual = "weights temperature mix-size token-budget source-field output"},
    {"run", "RECIPE", "Replay a recipe", "reviews-v1/recipe.fieldlens -o reviews-v2", WRITING,
     "shard", .run = fl_run_recipe, FL_ONE_RECIPE, .usual = "output force shard threads"},
    {"plan", "SOURCE", "Divide an export, or a recipe's, among processes or machines",
     "reviews.csv --where text --shards 4 --to parquet -o reviews-plan", WRITING, "plan",
     .run = fl_run_plan, FL_RECIPE_OR_DATASET, .usual = "shards rounds output to shard-size"},
    {"merge", "DIR", "Gather a plan's finished shards", "reviews-plan", .run = fl_run_merge,
     FL_ONE_RECIPE, .usual = "quiet"},
    {"cache", "", "Show or empty the cache of remote datasets' ranges", "--clear", 0, "cache",
     .run = fl_run_cache, .usual = "clear"},
};

const fl_command *fl_command_at(size_t index)
{
    return index < FL_COUNT(commands) ? &commands[index] : NULL;
}

bool fl_command_takes(const fl_command *command, const fl_option_group *group)
{
    for (size_t i = 0; fl_flag_catalog(i); i++)
        if (group == fl_flag_catalog(i))
            return strcmp(group->name, "general") == 0 ||
                   (command && fl_str_is(fl_cstr(group->name), command->flags));
    if (command && !*command->operands)
        return false;
    fl_phase phase = fl_stage_of(group)->phase;
    unsigned phases = command ? command->phases : WRITING;
    /* A task's rows are ready for batches, so only a command that writes takes one. */
    return phase <= FL_STEPS || phases & PHASE(group == &fl_task_stage.options ? FL_OUTPUT : phase);
}
