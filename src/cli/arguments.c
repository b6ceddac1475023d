#include "cli/arguments.h"

#include <stdlib.h>

#include "base/suggest.h"

#include "dataset/folder/listing.h"
#include "export/export.h"
#include "formats/tensors/token_files.h"
#include "io/file.h"
#include "io/remote/address.h"
#include "pipeline/catalog.h"
#include "recipe/export_files.h"

#define IN(member) FL_MEMBER(fl_flags, member)

static const fl_option general[] = {
    {"threads", IN(threads), FL_OPTION_COUNT, "N",
     .help = "How many threads to use (default: every core)"},
    {"memory", IN(memory), FL_OPTION_TEXT, "SIZE",
     .help = "Past this, another input's index goes to disk (default: a quarter of all)"},
    {"save-recipe", IN(save_recipe), FL_OPTION_PATH, "FILE",
     .help = "Also save the recipe, for `run`"},
    {"save-on-quit", IN(save_on_quit), FL_OPTION_PATH, "FILE",
     .help = "screens: save the recipe here on quitting, without asking"},
    {"save-tokenizer", IN(save_tokenizer), FL_OPTION_PATH, "DIR",
     .help = "Also save the plain tokenizer, for Python"},
    {"save-encoder", IN(save_encoder), FL_OPTION_PATH, "FILE",
     .help = "Also save the tabular encoder, for `decode`"},
    {"arguments", IN(arguments), FL_OPTION_PATH, "FILE",
     .help = "Take more arguments from this file, each ended by a NUL; for very long ones"},
    {"force", IN(force), .help = "Replace an output that exists"},
    {"allow-commands", IN(allow_commands),
     .help = "Let a recipe's file run its --segmenter-command"},
    {"quiet", IN(quiet), .help = "Print no progress or summary; warnings and errors remain",
     .alias = "-q"},
    {"help", IN(help), .help = "Print the options and stop", .alias = "-h"},
    {"version", IN(version), .help = "Print the version and stop"},
};

static const fl_option reports[] = {
    {"json", IN(json), .help = "Print JSON, one object a line", .yields_to = "rows-only"},
    {"rows-only", IN(rows_only), .help = "info: print just the count of rows, which finds no types",
     .commands = "info"},
    {"files", IN(files), .help = "info: list every file of each split, also in --json",
     .yields_to = "rows-only", .commands = "info"},
    {"words", IN(words), .help = "stats: also count each text's words", .commands = "stats",
     .yields_to = "crosstab"},
    {"crosstab", IN(crosstab), FL_OPTION_TEXT, "A,B",
     .help = "stats: count each pair of these two fields' values", .commands = "stats"},
    {"label", IN(label), FL_OPTION_TEXT, "FIELD",
     .help = "check: the class, to find equal texts whose classes differ; diff: to count",
     .commands = "check diff"},
    {"against", IN(against), FL_OPTION_PATH, "SOURCE",
     .help = "check, screens: find rows that are also in this dataset or recipe",
     .flags = FL_REPEATS | FL_NAMES_SOURCE, .commands = "check"},
    {"against-split", IN(against_split), FL_OPTION_TEXT, "NAME",
     .help = "check: its split; once for all, or once for each --against", .flags = FL_REPEATS,
     .needs = "against", .commands = "check"},
    {"against-field", IN(against_field), FL_OPTION_TEXT, "A,B",
     .help = "check: its texts; once for all, or once for each --against", .flags = FL_REPEATS,
     .needs = "against", .commands = "check"},
    {"ngram", IN(ngram), FL_OPTION_COUNT, "N",
     .help = "check: also find rows that share N words in a row with it", .commands = "check"},
    {"strict", IN(strict), .help = "check, diff: exit with status 1 if anything is found",
     .commands = "check diff"},
};

static const fl_option planning[] = {{"shards", IN(shards), FL_OPTION_COUNT, "N",
                                      .help = "How many shards to plan"},
                                     {"rounds", IN(rounds),
                                      .help = "The shards also make the passes over all rows"}},
                       sharding[] = {{"shard", IN(shard), FL_OPTION_COUNT, "K",
                                      .help = "Run this shard of a plan's folder, from 0"}};

static const fl_option piping[] = {
    {"new-output", IN(new_output), .help = "Forget a recipe's own output options, but for --only"},
    {"share", IN(share), FL_OPTION_TEXT, "K/N",
     .help = "Write just the Kth of N runs of the rows, from 0, with no plan"},
};

static const fl_option caching[] = {{"clear", IN(clear), .help = "Empty it"}};

const fl_option_group *fl_flag_catalog(size_t index)
{
    static const fl_option_group groups[] = {
        {"report", "Reports", FL_OPTIONS(reports, fl_flags)},
        {"plan", "Shards", FL_OPTIONS(planning, fl_flags)},
        {"shard", "Shards", FL_OPTIONS(sharding, fl_flags)},
        {"pipe", "For other programs", FL_OPTIONS(piping, fl_flags)},
        {"cache", "Cache", FL_OPTIONS(caching, fl_flags)},
        {"general", "General", FL_OPTIONS(general, fl_flags)}};
    return index < FL_COUNT(groups) ? &groups[index] : NULL;
}

/* Among the options that add to a step, or among all others. */
static const fl_option *find_in(fl_catalog *catalog, unsigned modifies, fl_suggestion *suggestion,
                                fl_arena *arena)
{
    fl_str typed = suggestion->typed;
    const fl_option_group *group;
    for (size_t i = 0; (group = catalog(i)); i++) {
        for (const fl_option *option = group->options; option < group->options + group->count;
             option++) {
            if ((option->flags & FL_MODIFIES) != modifies)
                continue;
            fl_str spelling = fl_cstr(fl_arena_format(arena, "--%s", option->name));
            if (fl_str_eq(typed, spelling) || (option->alias && fl_str_is(typed, option->alias)))
                return option;
            fl_suggest_offer(suggestion, spelling);
        }
    }
    return NULL;
}

/* An option that directly follows a step, and is in its table, is that step's. */
static const fl_option *find_flag(fl_str typed, const fl_option *before, fl_error *err)
{
    const fl_option *found =
        before && fl_str_starts(typed, FL_STR("--"))
            ? fl_step_modifier(fl_catalog_group(fl_stage_catalog, before), fl_str_from(typed, 2))
            : NULL;
    fl_suggestion suggestion = {.typed = typed};
    fl_arena arena = {0};
    found = found ? found : find_in(fl_stage_catalog, 0, &suggestion, &arena);
    found = found ? found : find_in(fl_flag_catalog, 0, &suggestion, &arena);
    found = found ? found : find_in(fl_stage_catalog, FL_MODIFIES, &suggestion, &arena);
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

static bool is_flag_at(const typed_option *typed, size_t offset)
{
    return typed->is_flag && typed->option->member.offset == offset;
}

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
                                out->count ? out->items[out->count - 1].option : NULL, err)))
                return false;
            typed.is_flag = fl_catalog_group(fl_flag_catalog, typed.option);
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

/* Puts the words of a file in the place of the --arguments that names it. The system limits the
 * length of a word, which a template or a list of rows may pass. */
static bool read_word_files(typed_options *typed, fl_arena *arena, fl_error *err)
{
    typed_options all = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < typed->count; i++) {
        const typed_option *next = &typed->items[i];
        if (!is_flag_at(next, offsetof(fl_flags, arguments))) {
            FL_PUSH(all, *next);
            continue;
        }
        fl_buf bytes = {0};
        FL_VEC(char *) words = {0};
        ok = fl_file_read(next->value, &bytes, err);
        fl_str text = fl_arena_take(arena, &bytes);
        for (size_t at = 0; ok && at < text.len; at += strlen(text.ptr + at) + 1)
            FL_ARENA_PUSH(arena, words, (char *)text.ptr + at);
        ok = ok && read_words((int)words.count, words.items, &all, err);
    }
    for (size_t i = 0; ok && i < all.count; i++)
        ok = !is_flag_at(&all.items[i], offsetof(fl_flags, arguments)) ||
             fl_fail(err, FL_BAD_USAGE, "a file of --arguments cannot name another");
    free(typed->items);
    *typed = all;
    return ok;
}

/* The option of the step's table that has the name of a later one, unless the step was given it. */
static const fl_option *unset_namesake(typed_options typed, size_t step, const fl_option *option)
{
    const fl_option *namesake =
        option ? fl_step_modifier(fl_catalog_group(fl_stage_catalog, typed.items[step].option),
                                  fl_cstr(option->name))
               : NULL;
    for (size_t i = step + 1;
         i < typed.count && typed.items[i].option && typed.items[i].option->flags & FL_MODIFIES;
         i++)
        namesake = typed.items[i].option == namesake ? NULL : namesake;
    return namesake;
}

static void insert_typed(typed_options *typed, size_t at, const fl_option *option,
                         const char *value)
{
    FL_PUSH(*typed, (typed_option){0});
    memmove(typed->items + at + 1, typed->items + at,
            (typed->count - 1 - at) * sizeof *typed->items);
    typed->items[at] = (typed_option){option, .value = value};
}

/* The first --field after the step, or else the last before it; or NULL. */
static const char *shared_field(typed_options typed, size_t step)
{
    const char *field = NULL;
    for (size_t i = 0; i < typed.count; i++) {
        if (typed.items[i].option != FL_OPT(common, field))
            continue;
        if (i > step)
            return typed.items[i].value;
        field = typed.items[i].value;
    }
    return field;
}

/* Options need not follow --decontaminate directly. It takes those of `check` that come before the
 * next dataset is named, and shares --field, wherever that stands. */
static void complete_step(typed_options *typed, size_t step)
{
    bool is_open = true;
    for (size_t i = step + 1; i < typed->count; i++) {
        typed_option later = typed->items[i];
        const fl_option *namesake = unset_namesake(*typed, step, later.option);
        is_open &= later.option != typed->items[step].option &&
                   !is_flag_at(&later, offsetof(fl_flags, against));
        if (namesake && later.is_flag && is_open) {
            memmove(typed->items + i, typed->items + i + 1, (--typed->count - i) * sizeof later);
            insert_typed(typed, step + 1, namesake, later.value);
        }
    }
    const char *field = shared_field(*typed, step);
    if (field && unset_namesake(*typed, step, FL_OPT(common, field)))
        insert_typed(typed, step + 1, FL_OPT(decontaminate, field), field);
}

/* What was typed replaces the file's own source, and whatever the file pinned for it. */
static void drop_outdated(fl_recipe **recipe, const typed_option *typed)
{
    const char *version = fl_recipe_get(*recipe, FL_OPT(source, source_version));
    /* A signed URL has to be typed again, and is still held to its version. */
    if ((!typed->option || typed->option == FL_OPT(source, input)) && version &&
        !fl_url_hides_secret(version))
        fl_recipe_unset(recipe, FL_OPT(source, source_version));
    if (!typed->option || typed->option->flags & FL_IS_OPERAND)
        fl_recipe_unset(recipe, typed->option ? typed->option : FL_OPT(source, input));
    else if (!typed->is_flag)
        fl_recipe_outdate(recipe, typed->option);
}

/* A recipe is JSON too, so a plain .json stays one. */
static bool is_dataset(const char *path)
{
    if (!fl_path_is_folder(path))
        return fl_is_url(path) || fl_is_dataset_name(path) || fl_names_token_file(path) ||
               (fl_reader_for_path(path) && !fl_str_ends(fl_cstr(path), FL_STR(".json")));
    return !fl_folder_has(path, FL_RECIPE_FILE);
}

static bool is_recipe(const char *path, fl_operands operands)
{
    return operands == FL_ONE_RECIPE || fl_str_ends(fl_cstr(path), FL_STR(FL_RECIPE_EXTENSION)) ||
           (operands == FL_RECIPE_OR_DATASET && !is_dataset(path));
}

/* The index of the operand that names a recipe's file, or FL_NONE. */
static size_t find_recipe(typed_options typed, fl_operands operands)
{
    for (size_t i = 0; operands != FL_SEVERAL_INPUTS && i < typed.count; i++)
        if (!typed.items[i].option)
            return is_recipe(typed.items[i].value, operands) ? i : FL_NONE;
    return FL_NONE;
}

static fl_recipe *load_recipe(const char *path, fl_error *err)
{
    char *inside = fl_path_join(path, FL_RECIPE_FILE);
    fl_recipe *recipe =
        fl_recipe_load(fl_path_is_folder(path) ? inside : path, fl_stage_catalog, err);
    free(inside);
    return recipe;
}

/* Paddle's script reads XNLI unless it is told otherwise, and writes its own format. Its seed alone
 * says nothing of that, and is just --seed. */
static bool add_paddles_defaults(typed_options typed, fl_recipe **recipe, fl_error *err)
{
    size_t spellings = 0;
    bool has_task = false, has_seed = false;
    for (size_t i = 0; i < typed.count; i++) {
        spellings += typed.items[i].is_paddles;
        has_seed |= typed.items[i].is_paddles && typed.items[i].option == FL_OPT(seed, seed);
        has_task |= typed.items[i].option == FL_OPT(task, task) ||
                    typed.items[i].option == FL_OPT(task, vocab);
    }
    return spellings == (has_seed && !has_task) ||
           (fl_recipe_set(recipe, FL_OPT(task, task), "xnli", err) &&
            fl_recipe_set(recipe, FL_OPT(output, to), "paddle", err));
}

/* A command that the recipe's file names, and that was not typed again. */
static const char *untyped_command(typed_options typed, const fl_recipe *from_file)
{
    const fl_setting *command = fl_recipe_flagged(from_file, FL_RUNS_COMMAND);
    for (size_t i = 0; command && i < typed.count; i++)
        if (typed.items[i].option == command->option)
            return NULL;
    return command ? command->value : NULL;
}

static void read_flags(fl_arguments *out)
{
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(out->flags, i)); i++)
        for (size_t k = 0; k < section->count; k++)
            fl_setting_store(&section->settings[k], section->settings[k].option->member,
                             &out->given);
}

/* A --size that names no split is a mixture's. */
static void find_size_of_mixture(typed_options typed, const fl_recipe *from_file)
{
    bool mixes = FL_HAS_STAGE(from_file, mix);
    for (size_t i = 0; i < typed.count; i++)
        mixes |= typed.items[i].option == FL_OPT(mix, mix);
    for (size_t i = 0; mixes && i < typed.count; i++)
        if (typed.items[i].option == FL_OPT(split, size) && !strchr(typed.items[i].value, '='))
            typed.items[i].option = FL_OPT(mix, size);
}

static bool apply(typed_options typed, fl_operands operands, fl_arguments *out, fl_error *err)
{
    size_t file = find_recipe(typed, operands);
    out->from_file = file == FL_NONE ? NULL : typed.items[file].value;
    if (!(out->recipe =
              out->from_file ? load_recipe(out->from_file, err) : fl_recipe_new(fl_stage_catalog)))
        return false;
    for (size_t i = 0; i < typed.count; i++)
        if (is_flag_at(&typed.items[i], offsetof(fl_flags, new_output)))
            fl_recipe_forget_output(&out->recipe);
    find_size_of_mixture(typed, out->recipe);
    bool names_command = untyped_command(typed, out->recipe);
    if (!add_paddles_defaults(typed, &out->recipe, err))
        return false;
    for (size_t i = 0; out->from_file && i < typed.count; i++)
        if (i != file)
            drop_outdated(&out->recipe, &typed.items[i]);
    for (size_t i = 0; i < typed.count; i++) {
        const typed_option *next = &typed.items[i];
        if (next->option)
            FL_PUSH(out->typed, (fl_setting){next->option, .value = next->value});
        out->is_edited |= i != file && !next->is_flag;
        if (i != file &&
            !fl_recipe_set(next->is_flag ? &out->flags : &out->recipe,
                           next->option ? next->option : FL_OPT(source, input), next->value, err))
            return false;
    }
    read_flags(out);
    if (out->given.allow_commands)
        fl_recipe_allow_commands(&out->recipe);
    return !names_command || out->given.allow_commands ||
           fl_fail(err, FL_BAD_INPUT,
                   "%s would run the command `%s`; add --allow-commands if you trust it",
                   out->from_file, untyped_command(typed, out->recipe));
}

bool fl_arguments_read(int count, char *const *words, fl_operands operands, fl_arguments *out,
                       fl_error *err)
{
    typed_options typed = {0};
    *out = (fl_arguments){.flags = fl_recipe_new(fl_flag_catalog)};
    bool ok = read_words(count, words, &typed, err) && read_word_files(&typed, &out->arena, err);
    for (size_t i = 0; ok && i < typed.count; i++)
        if (typed.items[i].option == FL_OPT(decontaminate, other))
            complete_step(&typed, i);
    for (size_t i = 0; operands == FL_MIXED_INPUTS && i < typed.count; i++)
        if (!typed.items[i].option)
            typed.items[i].option = FL_OPT(mix, mix);
    ok = ok && apply(typed, operands, out, err);
    free(typed.items);
    return ok;
}

void fl_arguments_free(fl_arguments *arguments)
{
    fl_recipe_unref(arguments->recipe);
    fl_recipe_unref(arguments->flags);
    free(arguments->typed.items);
    fl_arena_free(&arguments->arena);
}
