#include "cli/commands.h"

static bool prepare_render(fl_recipe **recipe, fl_error *err)
{
    return fl_plan_wants(*recipe, "template") ||
           fl_fail(err, FL_BAD_USAGE,
                   "name a template: --templates FILE --template NAME, --template-text, --jinja or "
                   "--chat");
}

static bool prepare_tokenize(fl_recipe **recipe, fl_error *err)
{
    return fl_plan_wants(*recipe, "tokenizer") || fl_recipe_set(recipe, "tokenize", NULL, err);
}

static bool prepare_split(fl_recipe **recipe, fl_error *err)
{
    return fl_recipe_set(recipe, "folder", NULL, err);
}

static bool prepare_encode(fl_recipe **recipe, fl_error *err)
{
    return fl_plan_wants(*recipe, "encoder") || fl_recipe_set(recipe, "encode", NULL, err);
}

static bool prepare_decode(fl_recipe **recipe, fl_error *err)
{
    return fl_recipe_set(recipe, "decode", NULL, err);
}

static bool prepare_batch(fl_recipe **recipe, fl_error *err)
{
    if (fl_plan_wants(*recipe, "task") && !fl_recipe_get(*recipe, "pack"))
        return (fl_recipe_get(*recipe, "batch-size") ||
                fl_recipe_set(recipe, "batch-size", "4096", err)) &&
               (fl_recipe_get(*recipe, "pad") || fl_recipe_set(recipe, "pad", "right", err));
    return fl_plan_wants(*recipe, "batch") ||
           fl_fail(err, FL_BAD_USAGE, "give --batch-size N or --pack N");
}

#define WRITING "split fields template tokenizer task encoder batch output"

static const fl_command commands[] = {
    {"info", "SOURCE", "Print the rows, the splits, and each field's type", "reviews.csv", "report",
     .run = fl_run_info},
    {"stats", "SOURCE", "Print statistics of each field", "reviews.csv --tokenizer builtin",
     "tokenizer report", .run = fl_run_stats},
    {"check", "SOURCE", "Find empty and repeated texts, and leakage",
     "reviews.csv --field text --test-size 0.2", "split fields template tokenizer report",
     .run = fl_run_check},
    {"export", "SOURCE", "Write the rows", "reviews.csv --where 'stars > 3' -o good.parquet",
     WRITING, .run = fl_run_export},
    {"render", "SOURCE", "Write the rows through a template",
     "reviews.csv --template-text '{{ text }} ||| {{ label }}'", WRITING, prepare_render,
     .run = fl_run_export},
    {"tokenize", "SOURCE", "Write ids, tokens and offsets",
     "reviews.csv --where text --tokenizer google-bert/bert-base-uncased", WRITING,
     prepare_tokenize, .run = fl_run_export},
    {"split", "SOURCE", "Assign splits and folds; write them with -o DIR",
     "reviews.csv --test-size 0.2 --stratify label -o reviews-v1", WRITING, prepare_split,
     .run = fl_run_split},
    {"batch", "SOURCE", "Write padded batches or packed sequences",
     "reviews.csv --where text --tokenize --batch-size 8 --pad right", WRITING, prepare_batch,
     .run = fl_run_export},
    {"encode", "SOURCE", "Write a table as scaled and one-hot numbers",
     "reviews.csv --fields lang,stars,label --target label --save-encoder fit.json", WRITING,
     prepare_encode, .run = fl_run_export},
    {"decode", "SOURCE", "Turn such numbers back into the table",
     "encoded.jsonl --encoder fit.json", WRITING, prepare_decode, .run = fl_run_export},
    {"run", "RECIPE", "Replay a recipe", "reviews-v1/recipe.fieldlens -o reviews-v2",
     WRITING " shard", .run = fl_run_recipe, true},
    {"plan", "RECIPE", "Divide a recipe's work among processes or machines",
     "reviews-v1/recipe.fieldlens --shards 4 -o reviews-plan", WRITING " plan", .run = fl_run_plan,
     true},
    {"merge", "DIR", "Gather a plan's finished shards", "reviews-plan", "", .run = fl_run_merge,
     true},
};

const fl_command *fl_command_at(size_t index)
{
    return index < FL_COUNT(commands) ? &commands[index] : NULL;
}

bool fl_command_takes(const fl_command *command, const fl_option_group *group)
{
    return group->is_step ||
           fl_str_word_index("source seed general", fl_cstr(group->name)) != FL_NONE ||
           fl_str_word_index(command ? command->groups : WRITING, fl_cstr(group->name)) != FL_NONE;
}
