#include "stage/source/source.h"

#include "stage/stage.h"

static const fl_option source[] = {
    {FL_OPERAND, FL_OPTION_PATH, "PATH", "A file, a dataset folder or -; the same as an operand",
     .alias = "--data_path", .repeats = true},
    {"format", FL_OPTION_TEXT, "FORMAT",
     .help = "csv, tsv, xlsx, jsonl, json, text, conll, conllu, parquet or arrow"},
    {"split", FL_OPTION_TEXT, "NAME", .help = "Read just this split of the source"},
    {"config", FL_OPTION_TEXT, "NAME", .help = "Read this subset of the source"},
    {"encoding", FL_OPTION_TEXT, "NAME", .help = "The text encoding, if not UTF-8"},
    {"delimiter", FL_OPTION_TEXT, "CHAR",
     .help = "What separates cells; by default , ; or tab is detected"},
    {"no-header", .help = "The first line is data; columns are c0, c1, ..."},
    {"header-line", FL_OPTION_COUNT, "N",
     .help = "The line that names the columns; those above it are passed over"},
    {"no-infer", .help = "Every cell is text"},
    {"no-quotes", .help = "Quotes in cells are data"},
    {"null", FL_OPTION_TEXT, "A,B", .help = "These cells are null", .repeats = true},
    {"decimal", FL_OPTION_TEXT, "CHAR", .help = "The decimal mark in cells, if not a point"},
    {"thousands", FL_OPTION_TEXT, "CHAR", .help = "The mark between groups of three digits"},
    {"type", FL_OPTION_TEXT, "FIELD=TYPE", "A column's type: int, float, bool or text",
     .repeats = true},
    {"skip-rows", FL_OPTION_COUNT, "N", .help = "Pass over N rows below the header"},
    {"trim", .help = "Take the spaces off the ends of cells and column names"},
    {"sheet", FL_OPTION_TEXT, "NAME", .help = "The sheet of a workbook; by default the first"},
    {"json-key", FL_OPTION_TEXT, "KEY", .help = "The list of rows inside a JSON object"},
    {"orient", FL_OPTION_CHOICE, "records|columns|index|values",
     .help = "How JSON holds a table, in pandas' words, where its shape leaves doubt"},
    {"doc-field", FL_OPTION_TEXT, "NAME", .help = "Add each CoNLL sentence's document number"},
    {"hash-lines", FL_OPTION_CHOICE, "comments|tokens",
     .help = "What lines that start with # are, at the top of a CoNLL sentence"},
    {"sample-by", FL_OPTION_CHOICE, "line|paragraph|document",
     .help = "What a row of a text file is"},
    {"keep-linebreaks", .help = "A line of a text file keeps its end"},
    {"skip-bad-rows", .help = "Count and list rows that cannot be read or rendered, and go on"},
};

const fl_option_group fl_source_options = {"source", "Source", FL_OPTIONS(source)};

static void add_nulls(fl_str list, fl_names *nulls, fl_arena *arena)
{
    for (fl_str word; fl_str_next(&list, ',', &word);) {
        /* `a, b` means `b`, but a cell may also start with that space. */
        FL_ARENA_PUSH(arena, *nulls, fl_arena_str(arena, word).ptr);
        if (fl_str_trim(word).len < word.len)
            FL_ARENA_PUSH(arena, *nulls, fl_arena_str(arena, fl_str_trim(word)).ptr);
    }
}

static fl_cell_options cell_options(const fl_recipe *recipe, fl_arena *arena)
{
    fl_cell_options cells = {
        .decimal = fl_recipe_get(recipe, "decimal"),
        .thousands = fl_recipe_get(recipe, "thousands"),
        .skip_rows = fl_recipe_count(recipe, "skip-rows", 0),
        .trim = fl_recipe_get(recipe, "trim"),
    };
    const char *nulls;
    for (size_t i = 0; (nulls = fl_recipe_get_nth(recipe, "null", i)); i++)
        add_nulls(fl_cstr(nulls), &cells.nulls, arena);
    for (const char *type; (type = fl_recipe_get_nth(recipe, "type", cells.types.count));)
        FL_ARENA_PUSH(arena, cells.types, type);
    return cells;
}

fl_read_options fl_recipe_read_options(const fl_recipe *recipe, fl_arena *arena)
{
    const char *sample_by = fl_recipe_get(recipe, "sample-by");
    fl_read_options options = {
        .format = fl_recipe_get(recipe, "format"),
        .encoding = fl_recipe_get(recipe, "encoding"),
        .delimiter = fl_recipe_get(recipe, "delimiter"),
        .doc_field = fl_recipe_get(recipe, "doc-field"),
        .json_key = fl_recipe_get(recipe, "json-key"),
        .orient = fl_recipe_get(recipe, "orient"),
        .hash_lines = fl_recipe_get(recipe, "hash-lines"),
        .sample_by = fl_str_is(fl_cstr(sample_by), "paragraph")  ? FL_BY_PARAGRAPH
                     : fl_str_is(fl_cstr(sample_by), "document") ? FL_BY_DOCUMENT
                                                                 : FL_BY_LINE,
        .has_sample_by = sample_by,
        .keep_linebreaks = fl_recipe_get(recipe, "keep-linebreaks"),
        .sheet = fl_recipe_get(recipe, "sheet"),
        .cells = cell_options(recipe, arena),
        .no_header = fl_recipe_get(recipe, "no-header"),
        .header_line = fl_recipe_count(recipe, "header-line", 0),
        .no_infer = fl_recipe_get(recipe, "no-infer"),
        .no_quotes = fl_recipe_get(recipe, "no-quotes"),
        .skip_bad_rows = fl_recipe_get(recipe, "skip-bad-rows"),
    };
    return fl_read_options_copy(&options, arena);
}
