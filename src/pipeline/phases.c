#include "pipeline/phases.h"

#include <stdlib.h>

#include "formats/tensors/token_files.h"
#include "pipeline/output.h"
#include "recipe/export_files.h"
#include "recipe/shell.h"
#include "template/template.h"

bool fl_recipe_has_stage(const fl_recipe *recipe, const fl_stage_type *type)
{
    return fl_section_is_wanted(recipe, fl_recipe_section(recipe, &type->options));
}

/* `test` is the offset of one of a stage's tests of its config. */
static bool holds_for_any(const fl_recipe *recipe, size_t test)
{
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++) {
        bool (*holds)(const void *config);
        memcpy(&holds, (const char *)fl_stage_of(section->group) + test, sizeof holds);
        if (!section->off && fl_section_test(section, holds))
            return true;
    }
    return false;
}

bool fl_recipe_learns(const fl_recipe *recipe)
{
    return holds_for_any(recipe, offsetof(fl_stage_type, learns));
}

bool fl_recipe_follows_order(const fl_recipe *recipe)
{
    return holds_for_any(recipe, offsetof(fl_stage_type, follows_order));
}

bool fl_recipe_varies(const fl_recipe *recipe)
{
    return holds_for_any(recipe, offsetof(fl_stage_type, varies));
}

bool fl_recipe_has_random_step(const fl_recipe *recipe)
{
    return holds_for_any(recipe, offsetof(fl_stage_type, is_random));
}

/* Only an export's folder is listed, since any other may be vast. */
static bool is_folder_of_ids(const char *path)
{
    fl_arena arena = {0};
    fl_names names = {0};
    fl_error told_later;
    bool holds = fl_path_exists(fl_path_in(&arena, path, "train.bin"));
    if (!holds && fl_path_exists(fl_path_in(&arena, path, FL_MANIFEST_FILE)) &&
        fl_folder_list(path, &arena, &names, &told_later))
        for (size_t i = 0; !holds && i < names.count; i++)
            holds = fl_names_token_file(names.items[i]);
    fl_arena_free(&arena);
    return holds;
}

/* The screens ask often, so no file is opened. */
static bool may_hold_ids(const char *path)
{
    if (fl_reader_for_path(path) || strchr(path, ':'))
        return fl_names_token_file(path);
    char *index = fl_index_path(path);
    bool may = fl_names_token_file(path) || fl_str_is(fl_path_format(path), "idx") ||
               fl_path_exists(index) || is_folder_of_ids(path);
    free(index);
    return may;
}

static bool may_read_ids(const fl_recipe *recipe)
{
    const fl_option *format = fl_first_set(recipe, "format");
    const fl_setting *input;
    for (size_t i = 0; (input = fl_recipe_input(recipe, i)); i++)
        if (!input->nested && may_hold_ids(input->value))
            return true;
    if (format)
        return fl_str_word_index("bin megatron", fl_cstr(fl_recipe_get(recipe, format))) != FL_NONE;
    return fl_recipe_source(recipe) && may_hold_ids(fl_recipe_source(recipe));
}

void fl_lend_tokenizer(const fl_recipe *recipe, fl_recipe **other)
{
    const fl_option *tokenizer = fl_first_set(recipe, "tokenizer");
    fl_error impossible;
    if (tokenizer && !fl_first_set(*other, "tokenizer") && may_read_ids(*other))
        (void)!(fl_recipe_set(other, tokenizer, fl_recipe_get(recipe, tokenizer), &impossible) &&
                fl_recipe_add_flags(other, (char *[]){"--no-ids", NULL}, &impossible));
}

bool fl_recipe_counts_tokens(const fl_recipe *recipe, fl_phase last)
{
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++)
        for (size_t k = 0; fl_stage_of(section->group)->phase <= last && k < section->count; k++)
            if (fl_may_count_tokens(fl_cstr(section->settings[k].value)))
                return true;
    return fl_first_set(recipe, "tokenizer") && may_read_ids(recipe);
}

bool fl_recipe_looks_ahead(const fl_recipe *recipe)
{
    fl_shared shared = fl_shared_of(recipe);
    return shared.mixed.count > 0 && shared.token_budget.is_set;
}

const char *fl_recipe_source(const fl_recipe *recipe)
{
    const fl_setting *operand = fl_recipe_flagged(recipe, FL_IS_OPERAND);
    return operand ? operand->value : NULL;
}

fl_recipe *fl_recipe_through(const fl_recipe *recipe, fl_phase last)
{
    bool looks_ahead = fl_recipe_looks_ahead(recipe);
    fl_recipe *kept = fl_recipe_ref(recipe);
    bool is_random = last > FL_STEPS || fl_recipe_has_random_step(recipe),
         counts_tokens = fl_recipe_counts_tokens(recipe, last);
    const fl_section *section;
    for (size_t i = 0; last < FL_OUTPUT && (section = fl_recipe_section_at(recipe, i)); i++) {
        const fl_stage_type *type = fl_stage_of(section->group);
        /* A group that says something by being there at all stays whole. */
        if ((type->phase <= last && (type->bind || type->divide)) ||
            section->group->shared.type != FL_NO_MEMBER ||
            (looks_ahead && type->phase != FL_SPLIT && type->phase <= FL_TOKENIZE))
            continue;
        for (size_t k = 0; k < section->count; k++) {
            const fl_option *option = section->settings[k].option;
            if (counts_tokens && option->flags & FL_COUNTS_TOKENS)
                continue;
            if (option->shared.type == FL_NO_MEMBER || option->shared_from > (int)last ||
                (option->flags & FL_SEEDS && !is_random))
                fl_recipe_unset(&kept, option);
        }
    }
    return kept;
}

const fl_option *fl_first_set(const fl_recipe *recipe, const char *names)
{
    const fl_section *section;
    for (size_t i = 0; names && (section = fl_recipe_section_at(recipe, i)); i++)
        for (size_t k = 0; !section->off && k < section->count; k++)
            if (fl_str_word_index(names, fl_cstr(section->settings[k].option->name)) != FL_NONE)
                return section->settings[k].option;
    return NULL;
}

const char *fl_why_idle(const fl_recipe *recipe, const fl_option *option, fl_arena *arena)
{
    const fl_option *stronger = fl_first_set(recipe, option->yields_to);
    if (stronger)
        return fl_arena_format(arena, "with --%s", stronger->name);
    if (option->needs && !fl_first_set(recipe, option->needs))
        return fl_arena_format(arena, "without --%.*s", (int)strcspn(option->needs, " "),
                               option->needs);
    return NULL;
}

void fl_warn_of_idle_options(const fl_recipe *recipe, fl_job *job)
{
    fl_arena arena = {0};
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++) {
        for (size_t k = 0; !section->off && k < section->count; k++) {
            const fl_option *option = section->settings[k].option;
            /* A recipe keeps a file's name beside its text, and templates that are not in use. */
            bool is_kept = option->flags & FL_PINNED ||
                           (option->yields_to && fl_stage_of(section->group)->phase == FL_RENDER);
            const char *why = is_kept ? NULL : fl_why_idle(recipe, option, &arena);
            if (why)
                fl_job_warn(job, "--%s has no effect %s", option->name, why);
        }
    }
    fl_arena_free(&arena);
}

fl_recipe *fl_recipe_of_all_rows(const fl_recipe *recipe)
{
    fl_recipe *kept = fl_recipe_through(recipe, FL_STEPS);
    for (size_t i = fl_recipe_step_count(kept); i-- > 0;)
        if (!fl_stage_of(fl_recipe_step(kept, i)->group)->move_values)
            fl_recipe_remove_step(&kept, i);
    return kept;
}

fl_recipe *fl_recipe_of_maps(const fl_recipe *recipe)
{
    fl_recipe *kept = fl_recipe_ref(recipe);
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++)
        if (fl_stage_of(section->group)->divide)
            fl_recipe_clear(&kept, section->group);
    for (size_t i = fl_recipe_step_count(kept); i-- > 0;) {
        const fl_stage_type *type = fl_stage_of(fl_recipe_step(kept, i)->group);
        if (!type->move_values && !type->is_filter)
            fl_recipe_remove_step(&kept, i);
    }
    return kept;
}

static const char *command_for(const fl_recipe *recipe)
{
    static const struct {
        fl_phase phase;
        const char *command;
    } commands[] = {{FL_ENCODE, "encode"},
                    {FL_BATCH, "batch"},
                    {FL_TOKENIZE, "tokenize"},
                    {FL_RENDER, "render"}};
    /* `tokenize` would add a tokenizer of its own to a task's. */
    for (size_t i = 0; i < FL_COUNT(commands); i++)
        if (fl_recipe_has_phase(recipe, commands[i].phase) &&
            !(commands[i].phase == FL_TOKENIZE && fl_shared_of(recipe).is_task))
            return commands[i].command;
    return "export";
}

void fl_recipe_command(const fl_recipe *recipe, fl_buf *out)
{
    fl_recipe *shown = fl_recipe_ref(recipe);
    fl_output_config output = FL_CONFIG(recipe, output);
    bool mixes = fl_shared_of(recipe).mixed.count > 0,
         splits =
             !mixes && fl_recipe_has_phase(recipe, FL_SPLIT) && !(output.only && !output.output);
    fl_buf_printf(out, "fieldlens %s", mixes ? "mix" : splits ? "split" : command_for(recipe));
    if (splits)
        fl_recipe_unset(&shown, FL_OPT(output, folder));
    fl_typed_sections sections = fl_sections_as_typed(shown);
    for (size_t i = 0; i < sections.count; i++)
        fl_section_print(sections.items[i], out);
    free(sections.items);
    fl_recipe_unref(shown);
}
