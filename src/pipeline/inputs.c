#include "pipeline/inputs.h"

#include <assert.h>

#include "pipeline/output.h"
#include "pipeline/phases.h"
#include "pipeline/pipeline_internal.h"
#include "recipe/recipe_file.h"

/* An input is read whole, so even a screen waits for its types. */
static void add_other(fl_pipeline *pipeline, const fl_setting *setting, const fl_recipe *recipe)
{
    const fl_binder *binder = &pipeline->binder;
    fl_recipe *own = fl_recipe_ref(recipe);
    if (fl_recipe_allows_commands(binder->recipe))
        fl_recipe_allow_commands(&own);
    FL_PUSH(pipeline->others, (fl_other){setting, .pipeline = fl_pipeline_open(
                                                      binder->cache, own, binder->job, false)});
    fl_recipe_unref(own);
}

/* The setting of the input's step that chooses its split, or NULL. */
static const fl_setting *split_setting(const fl_recipe *recipe, const fl_setting *input)
{
    const fl_section *step;
    for (size_t i = 0; (step = fl_recipe_step(recipe, i)); i++)
        for (size_t k = 0; step->settings == input && k < step->count; k++)
            if (step->settings[k].option->flags & FL_CHOOSES_SPLIT)
                return &step->settings[k];
    return NULL;
}

/* The source's options say how the datasets are read that stand in its place. */
static void pass_on_options(const fl_recipe *recipe, fl_recipe **nested)
{
    const fl_section *source = fl_recipe_section(recipe, fl_recipe_catalog(recipe)(0));
    fl_error impossible;
    for (size_t i = 0; source && i < source->count; i++)
        if (!(source->settings[i].option->flags & FL_IS_OPERAND))
            (void)!fl_recipe_set_input(nested, &source->settings[i], &impossible);
}

void fl_pass_on_skipping(const fl_recipe *recipe, fl_recipe **other)
{
    fl_error impossible;
    if (fl_shared_of(recipe).skip_bad_rows)
        (void)!fl_recipe_add_flags(other, (char *[]){"--skip-bad-rows", NULL}, &impossible);
}

static void add_own_inputs(fl_pipeline *pipeline)
{
    const fl_recipe *recipe = pipeline->binder.recipe;
    const fl_setting *input;
    while ((input = fl_recipe_input(recipe, pipeline->others.count))) {
        fl_recipe *nested = input->nested
                                ? fl_recipe_ref(input->nested)
                                : fl_recipe_of_dataset(input->value, fl_recipe_catalog(recipe));
        const fl_setting *split = split_setting(recipe, input);
        fl_error impossible;
        if (split)
            (void)!fl_recipe_add_flags(&nested, (char *[]){"--split", (char *)split->value, NULL},
                                       &impossible);
        if (!input->nested && input->option->flags & FL_IS_OPERAND)
            pass_on_options(recipe, &nested);
        else if (!input->nested)
            fl_pass_on_skipping(recipe, &nested);
        if (!input->nested)
            fl_lend_tokenizer(recipe, &nested);
        add_other(pipeline, input, nested);
        fl_recipe_unref(nested);
    }
}

fl_pipeline *fl_pipeline_input(fl_pipeline *pipeline, size_t index)
{
    add_own_inputs(pipeline);
    return index < pipeline->others.count ? pipeline->others.items[index].pipeline : NULL;
}

bool fl_check_commands(const fl_recipe *recipe, const char *name, fl_error *err)
{
    const fl_setting *command = fl_recipe_command_within(recipe);
    return !command || fl_recipe_allows_commands(recipe) ||
           fl_fail(err, FL_BAD_INPUT,
                   "%s would run the command `%s`; add --allow-commands if you trust it", name,
                   command->value);
}

static bool add_variant(fl_other *other, const fl_variant *variant, int fold, fl_error *err)
{
    fl_pipeline *own =
        variant->folder ? fl_pipeline_open_beside(other->pipeline, variant->recipe) : NULL;
    fl_stream *rows = fl_pipeline_apply(own ? own : other->pipeline, other->variants.before, fold,
                                        FL_RENDER, FL_BATCH, err);
    fl_pipeline_close(own);
    if (rows)
        FL_ARENA_PUSH(&other->arena, other->variants.all,
                      (fl_input_variant){variant->folder, rows});
    return rows;
}

static bool make_rows(fl_pipeline *pipeline, void *context, fl_error *err)
{
    fl_other *other = context;
    const fl_recipe *recipe = pipeline->binder.recipe;
    const fl_parts *parts = fl_pipeline_parts(
        pipeline, FL_CONFIG(recipe, output).only || fl_recipe_has_phase(recipe, FL_SPLIT), err);
    if (!parts)
        return false;
    const fl_part *part = fl_first_wanted_part(parts);
    fl_variants variants = {0};
    other->variants.before = fl_part_stream(part);
    bool ok = fl_pipeline_variants(pipeline, &other->arena, &variants, err) &&
              (variants.count > 0 || fl_fail(err, FL_BAD_INPUT, "its file has no templates"));
    for (size_t i = 0; i < variants.count; i++) {
        ok = ok && add_variant(other, &variants.items[i], part->fold, err);
        fl_recipe_unref(variants.items[i].recipe);
    }
    if (!ok)
        fl_forget_variants(other);
    return ok;
}

/* Only `check` opens an input that no option names. */
static bool has_split_option(const fl_other *other)
{
    const fl_option_group *group =
        other->setting ? fl_catalog_group(fl_recipe_catalog(other->pipeline->binder.recipe),
                                          other->setting->option)
                       : NULL;
    return !group || fl_step_modifier(group, FL_STR("against-split"));
}

static void warn_of_splits(const fl_other *other, const char *name)
{
    const fl_pipeline *pipeline = other->pipeline;
    const fl_recipe *recipe = pipeline->binder.recipe;
    size_t count = fl_dataset_split_count(pipeline->dataset);
    if (count > 1 && !fl_shared_of(recipe).split && !FL_CONFIG(recipe, output).only)
        fl_job_warn(pipeline->binder.job, "%s has %zu splits, and `%s` is read; for another, %s",
                    name, count, fl_dataset_split_name(pipeline->dataset, pipeline->chosen),
                    has_split_option(other) ? "give --against-split"
                                            : "name its file, or a recipe with --split");
}

static bool is_of_step(const fl_other *other)
{
    return other->setting && fl_catalog_group(fl_recipe_catalog(other->pipeline->binder.recipe),
                                              other->setting->option)
                                 ->is_step;
}

static const fl_input_variants *variants_of(fl_other *other, const char *name, fl_error *err)
{
    if (other->variants.before)
        return &other->variants;
    if (!fl_check_commands(other->pipeline->binder.recipe, name, err))
        return NULL;
    if (fl_pipeline_run(other->pipeline, make_rows, other, err)) {
        warn_of_splits(other, name);
        return &other->variants;
    }
    if (fl_names_recipe(name) && err->status != FL_CANCELLED)
        fl_error_prepend(err, "%s", name);
    else if (is_of_step(other) && strstr(err->message, "add --"))
        fl_error_append(err, "this input takes such a flag only in a recipe; see --save-recipe");
    return NULL;
}

static fl_stream *rows_of(fl_other *other, const char *name, fl_error *err)
{
    if (fl_recipe_varies(other->pipeline->binder.recipe)) {
        fl_error_set(err, FL_BAD_INPUT, "%s has several templates; choose one with --template",
                     name);
        return NULL;
    }
    const fl_input_variants *variants = variants_of(other, name, err);
    return variants ? variants->all.items->rows : NULL;
}

static fl_other *find_other(fl_pipeline *pipeline, const fl_setting *input)
{
    add_own_inputs(pipeline);
    fl_other *other = pipeline->others.items;
    while (other->setting != input) {
        other++;
        assert(other < pipeline->others.items + pipeline->others.count);
    }
    return other;
}

fl_stream *fl_pipeline_input_rows(fl_pipeline *pipeline, const fl_setting *input, fl_error *err)
{
    return rows_of(find_other(pipeline, input), input->name, err);
}

const fl_input_variants *fl_pipeline_input_variants(fl_pipeline *pipeline, const fl_setting *input,
                                                    fl_error *err)
{
    return variants_of(find_other(pipeline, input), input->name, err);
}

fl_stream *fl_pipeline_other(fl_pipeline *pipeline, const fl_recipe *recipe, const char *name,
                             fl_error *err)
{
    add_own_inputs(pipeline);
    add_other(pipeline, NULL, recipe);
    return rows_of(&pipeline->others.items[pipeline->others.count - 1], name, err);
}

bool fl_pipeline_unchanged(fl_pipeline *pipeline, fl_error *err)
{
    size_t chosen;
    fl_dataset *dataset = fl_pipeline_dataset(pipeline, &chosen, err);
    bool ok = dataset && fl_dataset_unchanged(dataset, err);
    fl_pipeline *input;
    for (size_t i = 0; ok && (input = fl_pipeline_input(pipeline, i)); i++)
        ok = fl_pipeline_unchanged(input, err);
    return ok;
}
