#include "pipeline/source_options.h"

#include "pipeline/stage.h"

static const fl_option source[] = {
    {FL_OPERAND, FL_OPTION_PATH, "PATH", "A file, a dataset folder or -; the same as an operand",
     .alias = "--data_path", .repeats = true},
    {"format", FL_OPTION_TEXT, "FORMAT",
     .help = "csv, tsv, jsonl, json, text, conll, conllu, parquet or arrow"},
    {"split", FL_OPTION_TEXT, "NAME", .help = "Read just this split of the source"},
    {"config", FL_OPTION_TEXT, "NAME", .help = "Read this subset of the source"},
    {"encoding", FL_OPTION_TEXT, "NAME", .help = "The text encoding, if not UTF-8"},
    {"delimiter", FL_OPTION_TEXT, "CHAR",
     .help = "What separates cells; by default , ; or tab is detected"},
    {"no-header", .help = "The first line is data; columns are c0, c1, ..."},
    {"no-infer", .help = "Every cell is text"},
    {"no-quotes", .help = "Quotes in cells are data"},
    {"json-key", FL_OPTION_TEXT, "KEY", .help = "The list of rows inside a JSON object"},
    {"doc-field", FL_OPTION_TEXT, "NAME", .help = "Add each CoNLL sentence's document number"},
    {"skip-bad-rows", .help = "Count and list rows that cannot be read or rendered, and go on"},
};

const fl_option_group fl_source_options = {"source", "Source", FL_OPTIONS(source)};

fl_read_options fl_recipe_read_options(const fl_recipe *recipe, fl_arena *arena)
{
    fl_read_options options = {
        .format = fl_recipe_get(recipe, "format"),
        .encoding = fl_recipe_get(recipe, "encoding"),
        .delimiter = fl_recipe_get(recipe, "delimiter"),
        .doc_field = fl_recipe_get(recipe, "doc-field"),
        .json_key = fl_recipe_get(recipe, "json-key"),
        .no_header = fl_recipe_get(recipe, "no-header"),
        .no_infer = fl_recipe_get(recipe, "no-infer"),
        .no_quotes = fl_recipe_get(recipe, "no-quotes"),
        .skip_bad_rows = fl_recipe_get(recipe, "skip-bad-rows"),
    };
    return fl_read_options_copy(&options, arena);
}
