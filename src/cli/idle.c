/* An option's own entry says what it `needs` and `yields_to`. The rules here are those that depend
 * on the command, on a value or on several options at once. Each function that returns a text
 * gives the end of "--flag has no effect ...", or NULL if the flag may have one. */
#include "cli/idle.h"

#include "cli/against.h"
#include "cli/console.h"
#include "formats/writer.h"
#include "pipeline/catalog.h"

typedef struct {
    const fl_command *command;
    const fl_arguments *arguments;
    const fl_recipe *recipe;
    fl_split_config split;
    fl_tokenize_config tokenize;
    fl_output_config output;
    fl_arena *arena;
} situation;

static bool runs(const situation *s, const char *commands)
{
    return s->command && fl_str_word_index(commands, fl_cstr(s->command->name)) != FL_NONE;
}

static const char *on_command(const situation *s)
{
    return fl_arena_format(s->arena, "on %s", s->command ? s->command->name : "the screens");
}

static bool has_any(const situation *s, const char *names)
{
    return fl_first_set(s->recipe, names) || fl_first_set(s->arguments->flags, names);
}

/* Why no row is written, if none is. */
static const char *without_rows(const situation *s)
{
    if (runs(s, "info stats check diff merge"))
        return on_command(s);
    if (s->output.assignments)
        return "with --assignments";
    return s->output.folder && !s->output.output && runs(s, "split run") ? "without -o" : NULL;
}

/* Why the split has nothing to choose, if so. */
static const char *without_choice(const situation *s)
{
    const fl_split_config *split = &s->split;
    if (split->folds.is_set || split->test_size || split->validation_size || split->train_size ||
        split->size.count)
        return NULL;
    return split->train_rows ? "with --train-rows" : "without sizes or --folds";
}

/* A mixture whose sources take turns draws nothing. */
static bool has_random_rows(const situation *s)
{
    fl_recipe *recipe = fl_recipe_ref(s->recipe);
    if (fl_str_is(FL_STR("datasets"), s->split.like) &&
        !has_any(s, "weights temperature rates cap"))
        fl_recipe_clear(&recipe, &fl_mix_stage.options);
    bool is_random = fl_recipe_has_random_step(recipe);
    fl_recipe_unref(recipe);
    return is_random;
}

static const char *of_seed(const situation *s)
{
    const fl_split_config *split = &s->split;
    bool is_ordered = split->time || (split->no_shuffle && !split->stratify && !split->group &&
                                      !split->group_duplicates);
    return has_random_rows(s) || FL_HAS_STAGE(s->recipe, template) ||
                   !(is_ordered || without_choice(s))
               ? NULL
               : "where nothing is random; --shuffle puts the rows in a random order";
}

static bool mixes_only_recipes(const situation *s)
{
    fl_settings sources = FL_CONFIG(s->recipe, mix).mix;
    for (size_t i = 0; i < sources.count; i++)
        if (!sources.items[i].nested)
            return false;
    return sources.count > 0;
}

static const char *of_source(const situation *s, const fl_option *option)
{
    if (fl_catalog_group(fl_stage_catalog, option) == &fl_source_stage.options &&
        option != FL_OPT(source, skip_bad_rows) && mixes_only_recipes(s))
        return "on the recipes of a mixture, which have their own";
    fl_source_config source = FL_CONFIG(s->recipe, source);
    if (option == FL_OPT(source, keep_linebreaks) && source.sample_by &&
        strcmp(source.sample_by, "line") != 0)
        return fl_arena_format(s->arena, "with --sample-by %s", source.sample_by);
    if (option == FL_OPT(source, decimal) || option == FL_OPT(source, thousands))
        return source.no_infer && source.type.count == 0 ? "with --no-infer" : NULL;
    return option == FL_OPT(source, format) && FL_HAS_STAGE(s->recipe, task) ? "with --task" : NULL;
}

static const char *of_split(const situation *s, const fl_option *option)
{
    if (option == FL_OPT(split, similarity))
        return runs(s, "check") || has_any(s, "dedupe-near drop-leaks group-duplicates")
                   ? NULL
                   : "without --dedupe-near, --drop-leaks or --group-duplicates";
    if (option == FL_OPT(split, like) &&
        (has_any(s, "shuffle") || (has_any(s, "mix") && strcmp(s->split.like, "datasets") == 0)))
        return NULL;
    if (runs(s, "stats"))
        return on_command(s);
    if (option == FL_OPT(split, like))
        return s->split.time ? "with --time" : without_choice(s);
    if (!FL_HAS_STAGE(s->recipe, split))
        return without_choice(s);
    if (option == FL_OPT(split, key) && !s->split.keep && !fl_export_is_folder(s->recipe))
        return "without --keep, or a folder to record the keys in";
    return option == FL_OPT(split, stratify) || option == FL_OPT(split, group) ||
                   option == FL_OPT(split, time) || option == FL_OPT(split, no_shuffle) ||
                   option == FL_OPT(split, group_duplicates)
               ? without_choice(s)
               : NULL;
}

static bool is_chat(const situation *s)
{
    return has_any(s, "chat chat-config");
}

static bool step_shares_field(const situation *s)
{
    const fl_section *step;
    for (size_t i = 0; (step = fl_recipe_step(s->recipe, i)); i++)
        if (fl_str_is(fl_cstr(fl_section_get(step, FL_OPT(decontaminate, field))),
                      FL_CONFIG(s->recipe, common).field))
            return true;
    return false;
}

static const char *of_field(const situation *s)
{
    if (runs(s, "check") || step_shares_field(s))
        return NULL;
    if (without_rows(s) || is_chat(s))
        return without_rows(s);
    if (FL_HAS_STAGE(s->recipe, template))
        return "with a template, which names its own fields";
    return FL_HAS_STAGE(s->recipe, tokenize)
               ? NULL
               : "without --tokenizer or --chat; --fields chooses the fields to write";
}

static const char *of_carry(const situation *s)
{
    if (without_rows(s))
        return without_rows(s);
    return fl_recipe_has_phase(s->recipe, FL_RENDER) ||
                   fl_recipe_has_phase(s->recipe, FL_TOKENIZE) || FL_HAS_STAGE(s->recipe, encode)
               ? NULL
               : "without a template, a tokenizer or an encoder";
}

static const char *of_tokenizer(const situation *s, const fl_option *option)
{
    const fl_tokenize_config *config = &s->tokenize;
    if (option == FL_OPT(tokenize, max_length) && config->max_length.value == 0)
        return "when it is 0";
    if (option == FL_OPT(tokenize, add_eos) && config->causal && !is_chat(s))
        return "with --causal, which adds the end token itself";
    if (option == FL_OPT(tokenize, truncate) && config->max_length.is_set && !config->pair)
        return "without --pair";
    if (option == FL_OPT(tokenize, tags) && config->emit && !strstr(config->emit, "labels"))
        return "unless --emit has labels";
    if (option == FL_OPT(tokenize, spans) && config->emit && !strstr(config->emit, "_positions"))
        return "unless --emit has start_positions or end_positions";
    return NULL;
}

static const char *of_batches(const situation *s, const fl_option *option)
{
    fl_batch_config config = FL_CONFIG(s->recipe, batch);
    if (option == FL_OPT(batch, pack_window) && config.pack.is_set &&
        config.pack_strategy != FL_BEST_FIT)
        return "without --pack-strategy bfd";
    if (option != FL_OPT(batch, too_long))
        return NULL;
    if (config.pack.is_set)
        return config.pack_strategy == FL_WRAPPED
                   ? "with --pack-strategy wrapped, which cuts no token off"
                   : NULL;
    if (s->tokenize.max_length.value == 0)
        return "without --pack or --max-length";
    return s->tokenize.stride.is_set ? "with --stride, which cuts no token off" : NULL;
}

/* `stats` counts each text's own tokens, and `check` measures whole rows. */
static bool changes_counts(const situation *s, const fl_option *option)
{
    const char *counted = "tokenize tokenizer tokenizer-sha256 cased segmenter segmenter-command",
               *unmeasured = "emit align truncate stride train-on";
    if (runs(s, "check") && is_chat(s))
        unmeasured = "emit align truncate";
    return runs(s, "stats") ? fl_str_word_index(counted, fl_cstr(option->name)) != FL_NONE
                            : runs(s, "check") &&
                                  fl_str_word_index(unmeasured, fl_cstr(option->name)) == FL_NONE;
}

static bool changes_packing(const fl_option *option)
{
    return fl_str_word_index("pack pack-strategy pack-window too-long", fl_cstr(option->name)) !=
           FL_NONE;
}

static const fl_writer_type *writer_of(const situation *s)
{
    const char *path = s->output.to ? fl_arena_format(s->arena, ".%s", s->output.to)
                       : fl_export_is_folder(s->recipe) ? NULL
                                                        : s->output.output;
    const fl_writer_type *writer = path ? fl_writer_for_path(path) : NULL;
    return writer ? writer : fl_writer_at(0);
}

static const char *of_output(const situation *s, const fl_option *option)
{
    if (option == FL_OPT(output, only))
        return NULL;
    if (runs(s, "info stats check"))
        return on_command(s);
    if (option == FL_OPT(output, folder) && !s->output.assignments)
        return s->output.output ? NULL : "without -o";
    if (option == FL_OPT(output, output) || option == FL_OPT(output, assignments))
        return NULL;
    bool compresses = option == FL_OPT(output, compress) ||
                      (option == FL_OPT(output, to) && fl_compression_of(s->output.to));
    bool lists = option == FL_OPT(output, left_out);
    if (without_rows(s))
        return (compresses || lists) && s->output.assignments ? NULL : without_rows(s);
    if (option == FL_OPT(output, id_bits) && !writer_of(s)->short_vocabulary)
        return "but on bin and megatron";
    return option == FL_OPT(output, for_spreadsheet) && writer_of(s)->takes != FL_AS_CELLS
               ? "but on CSV and TSV"
               : NULL;
}

static const char *of_stage(const situation *s, const fl_stage_type *stage, const fl_option *option)
{
    if (runs(s, "merge"))
        return "on merge; give it to `plan`";
    if (stage == &fl_seed_stage)
        return of_seed(s);
    if (stage == &fl_common_stage)
        return option == FL_OPT(common, field) ? of_field(s) : of_carry(s);
    if (stage->phase <= FL_STEPS)
        return of_source(s, option);
    if (stage->phase == FL_SPLIT)
        return of_split(s, option);
    if (stage->phase == FL_OUTPUT)
        return of_output(s, option);
    if (fl_helps_read_source(s->recipe, option) && without_rows(s))
        return NULL;
    if (stage == &fl_tokenize_stage && (!without_rows(s) || changes_counts(s, option)))
        return of_tokenizer(s, option);
    if (stage == &fl_batch_stage && runs(s, "check") && changes_packing(option))
        return is_chat(s) ? of_batches(s, option) : "on check without --chat";
    if (stage == &fl_batch_stage && !without_rows(s))
        return of_batches(s, option);
    if (stage == &fl_template_stage && runs(s, "check"))
        return FL_HAS_STAGE(s->recipe, tokenize) || is_chat(s) ? NULL
                                                               : "on check without --tokenizer";
    if (option == FL_OPT(template, templates) && has_any(s, "template-text") &&
        !fl_recipe_varies(s->recipe))
        return "with --template-text";
    /* These two also say which file is read. */
    return option == FL_OPT(task, task) || option == FL_OPT(task, phase) ? NULL : without_rows(s);
}

/* For an option that is no part of a recipe. */
static const char *of_flag(const situation *s, const fl_option *option)
{
    const fl_flags *given = &s->arguments->given;
    bool writes = !runs(s, "info stats check diff plan merge") && !given->shard.is_set;
    if (!s->command && fl_is_against_flag(option))
        return given->against.count ? NULL : "without --against";
    if (option->commands && !runs(s, option->commands))
        return on_command(s);
    switch (option->member.offset) {
    case offsetof(fl_flags, save_encoder):
        if (given->shard.is_set)
            return "with --shard";
        return s->command && writes ? without_rows(s) : on_command(s);
    case offsetof(fl_flags, files):
        if (has_any(s, "mix"))
            return "on a mixture; ask it of each source";
        return NULL;
    case offsetof(fl_flags, save_on_quit):
        return s->command ? on_command(s) : NULL;
    case offsetof(fl_flags, save_tokenizer):
    case offsetof(fl_flags, quiet):
        return s->command ? NULL : on_command(s);
    case offsetof(fl_flags, force):
        if (s->command && has_any(s, "save-recipe save-tokenizer save-encoder"))
            return NULL;
        if (given->shard.is_set)
            return "with --shard";
        return !s->command || !writes ? on_command(s) : s->output.output ? NULL : "without -o";
    case offsetof(fl_flags, allow_commands):
        return s->arguments->from_file || fl_recipe_input(s->recipe, 0) || !s->command ||
                       runs(s, "diff") || given->against.count
                   ? NULL
                   : "without a recipe's file";
    default:
        return NULL;
    }
}

static const char *why_idle(const situation *s, const fl_option *option)
{
    const fl_option_group *group = fl_catalog_group(fl_stage_catalog, option);
    bool is_of_stage = group;
    /* A later edit on the screens may give it an effect. */
    if (is_of_stage && !s->command)
        return NULL;
    if (option == FL_OPT(patch, id) && runs(s, "diff"))
        return NULL;
    const char *why = is_of_stage ? of_stage(s, fl_stage_of(group), option) : of_flag(s, option);
    return why ? why : fl_why_idle(is_of_stage ? s->recipe : s->arguments->flags, option, s->arena);
}

static bool takes_last_value(const fl_option *option)
{
    const fl_option_group *group = fl_catalog_group(fl_stage_catalog, option);
    return !(option->flags & FL_REPEATS) && option->kind != FL_OPTION_FLAG &&
           !(group && group->is_step);
}

/* Whether both modify one step. */
static bool are_of_one_step(const fl_setting *typed, const fl_setting *later)
{
    const fl_option_group *group = fl_catalog_group(fl_stage_catalog, typed->option);
    for (; typed <= later; typed++)
        if (fl_catalog_group(fl_stage_catalog, typed->option) == group &&
            !(typed->option->flags & FL_MODIFIES))
            return false;
    return later->option->kind != FL_OPTION_FLAG && later->option->flags & FL_MODIFIES;
}

void fl_warn_of_idle_flags(const fl_command *command, const fl_arguments *arguments)
{
    fl_arena arena = {0};
    const fl_recipe *recipe = arguments->recipe;
    situation s = {command,
                   arguments,
                   recipe,
                   FL_CONFIG(recipe, split),
                   FL_CONFIG(recipe, tokenize),
                   FL_CONFIG(recipe, output),
                   &arena};
    const fl_setting *end = arguments->typed.items + arguments->typed.count;
    for (const fl_setting *typed = arguments->typed.items; typed < end; typed++) {
        const fl_option *option = typed->option;
        const fl_setting *next = typed + 1;
        while (next < end && next->option != option)
            next++;
        const char *why = next == end ? why_idle(&s, option) : NULL;
        if (why)
            fl_say("warning: --%s has no effect %s", option->name, why);
        else if (next < end && (takes_last_value(option) || are_of_one_step(typed, next)) &&
                 strcmp(typed->value, next->value) != 0)
            fl_say("warning: `--%s %s` has no effect, since a later --%s replaces it%s",
                   option->name, typed->value, option->name,
                   strcmp(option->value, "A,B") == 0 || strcmp(option->name, "on") == 0
                       ? "; give them as one list, a,b"
                       : "");
    }
    fl_arena_free(&arena);
}
