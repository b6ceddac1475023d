#include "cli/arguments.h"

#include <stdlib.h>

#include "base/suggest.h"
#include "export/folder.h"
#include "io/file.h"
#include "pipeline/catalog.h"
#include "recipe/recipe_file.h"

static const fl_option general[] = {
    {"threads", FL_OPTION_COUNT, "N", .help = "How many threads to use (default: every core)"},
    {"save-recipe", FL_OPTION_PATH, "FILE", .help = "Also save the recipe, for `run`"},
    {"save-tokenizer", FL_OPTION_PATH, "DIR", .help = "Also save the plain tokenizer, for Python"},
    {"save-encoder", FL_OPTION_PATH, "FILE", .help = "Also save the tabular encoder, for `decode`"},
    {"force", .help = "Replace an output that exists"},
    {"allow-commands", .help = "Let a recipe's file run its --segmenter-command"},
    {"quiet", .help = "Print no progress or summary; warnings and errors remain", .alias = "-q"},
    {"help", .help = "Print the options and stop", .alias = "-h"},
    {"version", .help = "Print the version and stop"},
};

static const fl_option reports[] = {
    {"json", .help = "Print JSON, one object a line"},
    {"rows-only", .help = "info: print just the count of rows, which finds no types"},
    {"files", .help = "info: list every file of each split, also in --json"},
    {"words", .help = "stats: also count each text's words"},
    {"label", FL_OPTION_TEXT, "FIELD",
     .help = "check: the class, to find equal texts whose classes differ"},
    {"against", FL_OPTION_PATH, "SOURCE", .help = "check: find rows that are also in this dataset"},
    {"against-split", FL_OPTION_TEXT, "NAME", .help = "check: the split of that dataset"},
    {"strict", .help = "check: exit with status 1 if anything is found"},
};

static const fl_option planning[] = {{"shards", FL_OPTION_COUNT, "N",
                                      .help = "How many shards to plan"}},
                       sharding[] = {{"shard", FL_OPTION_COUNT, "K",
                                      .help = "Run this shard of a plan's folder, from 0"}};

const fl_option_group *fl_flag_catalog(size_t index)
{
    static const fl_option_group groups[] = {{"report", "Reports", FL_OPTIONS(reports)},
                                             {"plan", "Shards", FL_OPTIONS(planning)},
                                             {"shard", "Shards", FL_OPTIONS(sharding)},
                                             {"general", "General", FL_OPTIONS(general)}};
    return index < FL_COUNT(groups) ? &groups[index] : NULL;
}

static const fl_option *find_flag(fl_str typed, bool *is_flag, fl_error *err)
{
    fl_suggestion suggestion = {.typed = typed};
    fl_arena arena = {0};
    const fl_option *found = NULL;
    const fl_option_group *group;
    for (int pass = 0; !found && pass < 2; pass++) {
        *is_flag = pass;
        for (size_t i = 0; !found && (group = (pass ? fl_flag_catalog : fl_stage_catalog)(i));
             i++) {
            for (const fl_option *option = group->options;
                 !found && option < group->options + group->count; option++) {
                fl_str spelling = fl_cstr(fl_arena_format(&arena, "--%s", option->name));
                found =
                    fl_str_eq(typed, spelling) || (option->alias && fl_str_is(typed, option->alias))
                        ? option
                        : NULL;
                fl_suggest_offer(&suggestion, spelling);
            }
        }
    }
    if (!found && suggestion.best.ptr)
        fl_suggest_error(&suggestion, FL_BAD_USAGE, "option", err);
    else if (!found)
        fl_error_set(err, FL_BAD_USAGE, "no option `%.*s`; --help lists them", FL_STR_ARG(typed));
    fl_arena_free(&arena);
    return found;
}

typedef struct {
    const fl_option *option; /* NULL for an operand */
    const char *value;
    bool is_flag;
    bool is_paddles; /* spelt as Paddle's script spells it */
} typed_option;

typedef FL_VEC(typed_option) typed_options;

static bool read_words(int count, char *const *words, typed_options *out, fl_error *err)
{
    bool only_operands = false;
    for (int i = 0; i < count; i++) {
        const char *word = words[i],
                   *equals = word[0] == '-' && word[1] == '-' ? strchr(word, '=') : NULL;
        typed_option typed = {.value = word};
        if (!only_operands && (only_operands = strcmp(word, "--") == 0))
            continue;
        if (!only_operands && word[0] == '-' && word[1]) {
            if (!(typed.option =
                      find_flag((fl_str){word, equals ? (size_t)(equals - word) : strlen(word)},
                                &typed.is_flag, err)))
                return false;
            if (typed.option->kind == FL_OPTION_FLAG ? equals != NULL : !equals && i + 1 == count)
                return fl_fail(err, FL_BAD_USAGE, "--%s takes %s", typed.option->name,
                               equals ? "no value" : typed.option->value);
            typed.is_paddles = word[strcspn(word, "_=")] == '_';
            typed.value = equals                                 ? equals + 1
                          : typed.option->kind == FL_OPTION_FLAG ? NULL
                                                                 : words[++i];
        }
        FL_PUSH(*out, typed);
    }
    return true;
}

/* What was typed replaces the file's own source, and whatever the file pinned for it. */
static void drop_outdated(fl_recipe **recipe, const typed_option *typed)
{
    if (!typed->option || strcmp(typed->option->name, FL_OPERAND) == 0)
        fl_recipe_unset(recipe, FL_OPERAND);
    else if (!typed->is_flag)
        fl_recipe_outdate(recipe, typed->option);
}

static bool apply(typed_options typed, bool takes_recipe, fl_arguments *out, fl_error *err)
{
    size_t first = 0;
    while (first < typed.count && typed.items[first].option)
        first++;
    if (first < typed.count && (takes_recipe || fl_str_ends(fl_cstr(typed.items[first].value),
                                                            FL_STR(FL_RECIPE_EXTENSION))))
        out->from_file = typed.items[first].value;
    if (out->from_file) {
        char *inside = fl_path_join(out->from_file, FL_RECIPE_FILE);
        out->recipe =
            fl_recipe_load(fl_path_exists(inside) ? inside : out->from_file, fl_stage_catalog, err);
        free(inside);
    } else {
        out->recipe = fl_recipe_new(fl_stage_catalog);
    }
    if (!out->recipe)
        return false;
    bool names_command = fl_recipe_get(out->recipe, "segmenter-command");
    for (size_t i = 0; i < typed.count; i++)
        if (typed.items[i].is_paddles && !(fl_recipe_set(&out->recipe, "task", "xnli", err) &&
                                           fl_recipe_set(&out->recipe, "to", "paddle", err)))
            return false;
    for (size_t i = 0; out->from_file && i < typed.count; i++)
        if (i != first)
            drop_outdated(&out->recipe, &typed.items[i]);
    for (size_t i = 0; i < typed.count; i++) {
        const char *name = typed.items[i].option ? typed.items[i].option->name : FL_OPERAND;
        out->is_edited |= i != first && !typed.items[i].is_flag;
        names_command &= strcmp(name, "segmenter-command") != 0;
        if (!(out->from_file && i == first) &&
            !fl_recipe_set(typed.items[i].is_flag ? &out->flags : &out->recipe, name,
                           typed.items[i].value, err))
            return false;
    }
    return !names_command || fl_recipe_get(out->flags, "allow-commands") ||
           fl_fail(err, FL_BAD_INPUT,
                   "%s would run the command `%s`; add --allow-commands if you trust it",
                   out->from_file, fl_recipe_get(out->recipe, "segmenter-command"));
}

bool fl_arguments_read(int count, char *const *words, bool takes_recipe, fl_arguments *out,
                       fl_error *err)
{
    typed_options typed = {0};
    *out = (fl_arguments){.flags = fl_recipe_new(fl_flag_catalog)};
    bool ok = read_words(count, words, &typed, err) && apply(typed, takes_recipe, out, err);
    free(typed.items);
    return ok;
}

void fl_arguments_free(fl_arguments *arguments)
{
    fl_recipe_unref(arguments->recipe);
    fl_recipe_unref(arguments->flags);
}
