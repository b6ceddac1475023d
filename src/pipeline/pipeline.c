#include "pipeline/pipeline.h"

#include <assert.h>
#include <stdlib.h>

#include "pipeline/lengths.h"
#include "pipeline/output.h"
#include "pipeline/phases.h"
#include "pipeline/pipeline_internal.h"
#include "stream/rounds/rounds.h"
#include "value/roles.h"

static fl_dataset *give_dataset(fl_binder *self, size_t *chosen, fl_error *err)
{
    return fl_pipeline_dataset((fl_pipeline *)self, chosen, err);
}

static fl_stream *give_split_rows(fl_binder *self, size_t split, size_t steps, fl_error *err)
{
    return fl_pipeline_split_rows((fl_pipeline *)self, split, steps, err);
}

static fl_stream *give_source_rows(fl_binder *self, size_t split, fl_error *err)
{
    return fl_pipeline_source((fl_pipeline *)self, split, err);
}

static fl_stream *give_input_rows(fl_binder *self, const fl_setting *input, fl_error *err)
{
    return fl_pipeline_input_rows((fl_pipeline *)self, input, err);
}

static fl_stream *give_whole_rows(fl_binder *self, size_t split, fl_error *err)
{
    fl_recipe *recipe = fl_recipe_ref(self->recipe);
    for (size_t i = fl_recipe_step_count(recipe); i-- > 0;)
        if (fl_stage_of(fl_recipe_step(recipe, i)->group)->only_limits)
            fl_recipe_remove_step(&recipe, i);
    fl_pipeline *whole = fl_pipeline_open_beside((fl_pipeline *)self, recipe);
    fl_stream *rows = fl_pipeline_split_rows(whole, split, FL_ALL_STEPS, err);
    rows = rows ? fl_stream_ref(rows) : NULL;
    fl_pipeline_close(whole);
    fl_recipe_unref(recipe);
    return rows;
}

static const fl_input_variants *give_input_variants(fl_binder *self, const fl_setting *input,
                                                    fl_error *err)
{
    return fl_pipeline_input_variants((fl_pipeline *)self, input, err);
}

static fl_result *give_lengths(fl_binder *self, fl_stream *rows, fl_key *key, fl_error *err)
{
    fl_recipe *recipe = fl_recipe_of_maps(self->recipe);
    fl_pipeline *later = fl_pipeline_open(self->cache, recipe, self->job, false);
    later->stand_in = rows;
    fl_stream *stepped = fl_pipeline_steps(later, FL_ALL_STEPS, err),
              *output = stepped ? fl_pipeline_apply(later, stepped, -1, FL_RENDER, FL_TOKENIZE, err)
                                : NULL;
    fl_result *lengths = NULL;
    if (output && !fl_recipe_has_phase(recipe, FL_TOKENIZE) &&
        !fl_find_id_fields(fl_stream_schema(output)).ids) {
        fl_error_set(err, FL_BAD_USAGE, "--token-budget needs `input_ids`; add a --tokenizer");
    } else if (output) {
        *key = fl_stream_key(output);
        lengths = fl_row_lengths(rows, output, self->job, err);
    }
    fl_stream_unref(output);
    fl_pipeline_close(later);
    fl_recipe_unref(recipe);
    return lengths;
}

static fl_stream *give_train_rows(fl_binder *self, int fold, fl_error *err)
{
    fl_pipeline *pipeline = (fl_pipeline *)self;
    if (fl_recipe_has_phase(self->recipe, FL_SPLIT)) {
        const fl_parts *parts = fl_pipeline_parts(pipeline, true, err);
        return parts ? fl_part_stream(fl_train_part(parts, fold)) : NULL;
    }
    size_t split;
    fl_dataset *dataset = fl_pipeline_dataset(pipeline, &split, err);
    if (!dataset || !fl_dataset_find_split(dataset, "train", &split, err)) {
        fl_error_prepend(err, "examples and fitted values come from train");
        return NULL;
    }
    fl_stream *rows = fl_pipeline_split_rows(pipeline, split, FL_ALL_STEPS, err);
    return rows ? fl_stream_ref(rows) : NULL;
}

fl_pipeline *fl_pipeline_open(fl_cache *cache, const fl_recipe *recipe, fl_job *job,
                              bool is_provisional)
{
    fl_pipeline *pipeline = FL_NEW(fl_pipeline);
    pipeline->binder = (fl_binder){cache,
                                   fl_recipe_ref(recipe),
                                   job,
                                   is_provisional,
                                   give_dataset,
                                   give_split_rows,
                                   give_train_rows,
                                   give_source_rows,
                                   give_input_rows,
                                   give_input_variants,
                                   give_lengths,
                                   give_whole_rows};
    return pipeline;
}

fl_pipeline *fl_pipeline_open_beside(const fl_pipeline *pipeline, const fl_recipe *recipe)
{
    const fl_binder *binder = &pipeline->binder;
    fl_pipeline *other =
        fl_pipeline_open(binder->cache, recipe, binder->job, binder->is_provisional);
    other->sample = pipeline->sample;
    return other;
}

bool fl_pipeline_is_sampled(const fl_pipeline *pipeline)
{
    return pipeline->sample > 0;
}

void fl_pipeline_sample(fl_pipeline *pipeline, uint64_t rows)
{
    pipeline->sample = rows;
    pipeline->binder.is_provisional = true;
}

static void forget_streams(fl_pipeline *pipeline)
{
    for (size_t i = 0; i < FL_COUNT(pipeline->parts); i++) {
        fl_parts_free(pipeline->parts[i]);
        pipeline->parts[i] = NULL;
    }
    for (size_t i = 0; i < pipeline->stream_count; i++) {
        fl_stream_unref(pipeline->streams[i]);
        pipeline->streams[i] = NULL;
    }
    for (size_t i = 0; i < pipeline->others.count; i++) {
        fl_other *other = &pipeline->others.items[i];
        fl_forget_variants(other);
        forget_streams(other->pipeline);
    }
}

void fl_pipeline_close(fl_pipeline *pipeline)
{
    if (!pipeline)
        return;
    forget_streams(pipeline);
    for (size_t i = 0; i < pipeline->others.count; i++)
        fl_pipeline_close(pipeline->others.items[i].pipeline);
    free(pipeline->others.items);
    fl_recipe_unref((fl_recipe *)pipeline->binder.recipe);
    free(pipeline->streams);
    free(pipeline);
}

fl_cache *fl_pipeline_cache(const fl_pipeline *pipeline)
{
    return pipeline->binder.cache;
}

const fl_recipe *fl_pipeline_recipe(const fl_pipeline *pipeline)
{
    return pipeline->binder.recipe;
}

fl_job *fl_pipeline_job(const fl_pipeline *pipeline)
{
    return pipeline->binder.job;
}

/* The place of the one stage that opens the source, or of the one that divides it. */
static fl_stage_place place_of_only(const fl_recipe *recipe, fl_phase phase)
{
    const fl_section *section;
    fl_stage_place wanted = {.fold = -1};
    for (size_t i = 0; phase == FL_SOURCE && (section = fl_recipe_section_at(recipe, i)); i++)
        if (fl_stage_of(section->group)->open && fl_section_is_wanted(recipe, section))
            wanted = (fl_stage_place){fl_stage_of(section->group), section, .fold = -1};
    if (wanted.type)
        return wanted;
    const fl_stage_type *type;
    size_t i = 0;
    do
        type = fl_stage_of(fl_recipe_catalog(recipe)(i++));
    while (type->phase != phase || !(type->open || type->divide));
    return (fl_stage_place){type, fl_recipe_section(recipe, &type->options), .fold = -1};
}

fl_dataset *fl_pipeline_dataset(fl_pipeline *pipeline, size_t *chosen, fl_error *err)
{
    if (!pipeline->dataset) {
        fl_stage_place place = place_of_only(pipeline->binder.recipe, FL_SOURCE);
        const void *config;
        fl_binding *binding = fl_binding_open(&pipeline->binder, place, &config);
        pipeline->dataset = place.type->open(config, binding, &pipeline->chosen, err);
        fl_binding_close(binding);
    }
    *chosen = pipeline->chosen;
    return pipeline->dataset;
}

static bool has_chosen_split(const fl_pipeline *pipeline)
{
    return fl_shared_of(pipeline->binder.recipe).split;
}

void fl_warn_of_other_splits(fl_pipeline *pipeline, const char *more_advice)
{
    const fl_dataset *dataset = pipeline->dataset;
    if (dataset && fl_dataset_split_count(dataset) > 1 && !has_chosen_split(pipeline))
        fl_job_warn(pipeline->binder.job,
                    "the source has %zu splits, and this is `%s`; choose one with --split%s",
                    fl_dataset_split_count(dataset),
                    fl_dataset_split_name(dataset, pipeline->chosen), more_advice);
}

/* Returns a new reference. */
static fl_stream *bind_stage(fl_pipeline *pipeline, fl_stage_place place, fl_error *err)
{
    const void *config;
    fl_binding *binding = fl_binding_open(&pipeline->binder, place, &config);
    fl_stream *output =
        place.type->bind(config, binding, err) ? fl_stream_ref(binding->input) : NULL;
    if (!output && binding->label && err->status != FL_BAD_ROW && err->status != FL_CANCELLED)
        fl_error_prepend(err, "%s", binding->label);
    fl_binding_close(binding);
    return output;
}

static bool needs_all_rows(const fl_recipe *recipe)
{
    const fl_section *section;
    for (size_t i = 0; (section = fl_recipe_section_at(recipe, i)); i++)
        if (fl_stage_of(section->group)->needs_all_rows && fl_section_is_wanted(recipe, section))
            return true;
    return false;
}

/* Takes over `all`. */
static fl_stream *take_sample(const fl_pipeline *pipeline, fl_stream *all, fl_error *err)
{
    uint64_t count;
    fl_stream *rows = NULL;
    if (fl_stream_count_up_to(all, pipeline->sample, pipeline->binder.job, &count, err)) {
        fl_selection first = fl_selection_all(count);
        rows = fl_stream_select(all, &first, NULL);
    }
    fl_stream_unref(all);
    return rows;
}

fl_stream *fl_pipeline_source(fl_pipeline *pipeline, size_t split, fl_error *err)
{
    if (pipeline->stand_in)
        return fl_stream_ref(pipeline->stand_in);
    fl_binder *binder = &pipeline->binder;
    fl_stage_place place = place_of_only(binder->recipe, FL_SOURCE);
    bool is_provisional = binder->is_provisional;
    place.split = split;
    binder->is_provisional =
        is_provisional && (pipeline->sample || !needs_all_rows(binder->recipe));
    fl_stream *rows = bind_stage(pipeline, place, err);
    binder->is_provisional = is_provisional;
    return rows && pipeline->sample ? take_sample(pipeline, rows, err) : rows;
}

/* Applies the stages of those phases, but for the one that opens the source. Takes over `stream`,
 * which may be NULL, and returns a new reference. */
static fl_stream *apply(fl_pipeline *pipeline, fl_stream *stream, fl_stage_place place,
                        fl_phase first, fl_phase last, fl_error *err)
{
    const fl_recipe *recipe = pipeline->binder.recipe;
    for (size_t i = 0; stream && (place.section = fl_recipe_section_at(recipe, i)); i++) {
        place.type = fl_stage_of(place.section->group);
        if (place.type->phase < first || place.type->phase > last || place.type->open ||
            !fl_section_is_wanted(recipe, place.section))
            continue;
        place.input = stream;
        stream = bind_stage(pipeline, place, err);
        fl_stream_unref(place.input);
    }
    return stream;
}

fl_stream *fl_pipeline_split_rows(fl_pipeline *pipeline, size_t split, size_t steps, fl_error *err)
{
    const fl_recipe *recipe = pipeline->binder.recipe;
    size_t chosen, width = fl_recipe_step_count(recipe) + 1;
    if (!fl_pipeline_dataset(pipeline, &chosen, err))
        return NULL;
    if (!pipeline->streams) {
        pipeline->stream_count = fl_dataset_split_count(pipeline->dataset) * width;
        pipeline->streams = fl_calloc(pipeline->stream_count, sizeof(fl_stream *));
    }
    fl_stream **after = pipeline->streams + split * width;
    steps = FL_MIN(steps, width - 1);
    if (!after[0] && !(after[0] = apply(pipeline, fl_pipeline_source(pipeline, split, err),
                                        (fl_stage_place){.split = split, .fold = -1}, FL_SOURCE,
                                        FL_SOURCE, err)))
        return NULL;
    for (size_t i = 0; i < steps; i++) {
        if (after[i + 1])
            continue;
        const fl_section *step = fl_recipe_step(recipe, i);
        fl_stage_place place = {fl_stage_of(step->group), step, after[i], split, .fold = -1};
        if (!(after[i + 1] =
                  step->off ? fl_stream_ref(after[i]) : bind_stage(pipeline, place, err)))
            return NULL;
    }
    return after[steps];
}

fl_stream *fl_pipeline_steps(fl_pipeline *pipeline, size_t steps, fl_error *err)
{
    size_t chosen;
    return fl_pipeline_dataset(pipeline, &chosen, err)
               ? fl_pipeline_split_rows(pipeline, chosen, steps, err)
               : NULL;
}

static bool add_splits(fl_pipeline *pipeline, bool all_splits, fl_parts *parts, fl_error *err)
{
    size_t chosen;
    fl_dataset *dataset = fl_pipeline_dataset(pipeline, &chosen, err);
    if (!dataset)
        return false;
    size_t count = all_splits && !has_chosen_split(pipeline) ? fl_dataset_split_count(dataset) : 1;
    fl_rounds *rounds = fl_cache_rounds(pipeline->binder.cache);
    for (size_t i = 0; i < count; i++) {
        size_t split = i == 0 ? chosen : i - (i <= chosen);
        const char *name = fl_dataset_split_name(dataset, split);
        fl_stream *rows = fl_pipeline_split_rows(pipeline, split, FL_ALL_STEPS, err);
        if (rows)
            fl_parts_add_split(parts, name, rows);
        else if (!fl_rounds_set_aside(rounds, pipeline->binder.job, err))
            return count > 1 && err->status == FL_NO_FIELD && fl_context(err, "split `%s`", name);
    }
    return parts->streams.count == count || fl_rounds_stop(rounds, err);
}

static bool divide(fl_pipeline *pipeline, fl_parts *parts, fl_error *err)
{
    if (parts->streams.count > 1 && strcmp(parts->all.items[0].name, "train") != 0)
        return fl_fail(err, FL_BAD_INPUT,
                       "the source has no train split to divide; choose one with --split");
    fl_stage_place place = place_of_only(pipeline->binder.recipe, FL_SPLIT);
    const void *config;
    place.input = parts->streams.items[0];
    fl_binding *binding = fl_binding_open(&pipeline->binder, place, &config);
    fl_result *partition = place.type->divide(config, binding, parts->streams.items + 1,
                                              parts->streams.count - 1, err);
    fl_binding_close(binding);
    return partition && fl_parts_divide(parts, partition, err);
}

const fl_parts *fl_pipeline_parts(fl_pipeline *pipeline, bool all_splits, fl_error *err)
{
    if (pipeline->parts[all_splits])
        return pipeline->parts[all_splits];
    const fl_recipe *recipe = pipeline->binder.recipe;
    fl_parts *parts = FL_NEW(fl_parts);
    if (add_splits(pipeline, all_splits, parts, err) &&
        (!fl_recipe_has_phase(recipe, FL_SPLIT) || divide(pipeline, parts, err)) &&
        fl_parts_choose(parts, FL_CONFIG(recipe, output).only, err))
        return pipeline->parts[all_splits] = parts;
    fl_parts_free(parts);
    return NULL;
}

fl_stream *fl_pipeline_apply(fl_pipeline *pipeline, fl_stream *rows, int fold, fl_phase first,
                             fl_phase last, fl_error *err)
{
    assert(first > FL_SPLIT);
    return apply(pipeline, fl_stream_ref(rows), (fl_stage_place){.fold = fold, .part = rows}, first,
                 last, err);
}

fl_stream *fl_pipeline_move_values(fl_pipeline *pipeline, fl_stream *rows, fl_error *err)
{
    const fl_section *step;
    fl_stream *stream = fl_stream_ref(rows);
    for (size_t i = 0; stream && (step = fl_recipe_step(pipeline->binder.recipe, i)); i++) {
        const fl_stage_type *type = fl_stage_of(step->group);
        if (step->off || !type->move_values)
            continue;
        const void *config;
        fl_binding *binding = fl_binding_open(
            &pipeline->binder, (fl_stage_place){type, step, stream, pipeline->chosen, .fold = -1},
            &config);
        fl_stream_unref(stream);
        stream = type->move_values(config, binding, err) ? fl_stream_ref(binding->input) : NULL;
        fl_binding_close(binding);
    }
    return stream;
}

fl_stream *fl_pipeline_rows(fl_pipeline *pipeline, const fl_part *part, fl_phase last,
                            fl_error *err)
{
    fl_stream *rows = fl_part_stream(part),
              *output = fl_pipeline_apply(pipeline, rows, part->fold, FL_RENDER, last, err);
    fl_stream_unref(rows);
    return output;
}

bool fl_pipeline_visit(fl_pipeline *pipeline, fl_stage_use *use, void *context, fl_error *err)
{
    assert(fl_may_wait());
    const fl_recipe *recipe = pipeline->binder.recipe;
    const fl_section *section;
    bool ok = true;
    for (size_t i = 0; ok && (section = fl_recipe_section_at(recipe, i)); i++) {
        if (!fl_section_is_wanted(recipe, section))
            continue;
        fl_stage_place place = {fl_stage_of(section->group), section, .fold = -1};
        const void *config;
        fl_binding *binding = fl_binding_open(&pipeline->binder, place, &config);
        ok = use(place.type, config, binding, context, err);
        fl_binding_close(binding);
    }
    return ok;
}

typedef struct {
    const fl_recipe *recipe;
    fl_arena *arena;
    fl_variants *out;
} varying;

static bool list_variants(const fl_stage_type *type, const void *config, fl_binding *binding,
                          void *context, fl_error *err)
{
    (void)binding;
    const varying *list = context;
    return !type->varies || !type->varies(config) ||
           type->list_variants(config, list->recipe, list->arena, list->out, err);
}

bool fl_pipeline_variants(fl_pipeline *pipeline, fl_arena *arena, fl_variants *out, fl_error *err)
{
    const fl_recipe *recipe = pipeline->binder.recipe;
    if (fl_recipe_varies(recipe))
        return fl_pipeline_visit(pipeline, list_variants, &(varying){recipe, arena, out}, err);
    FL_ARENA_PUSH(arena, *out, (fl_variant){NULL, fl_recipe_ref(recipe)});
    return true;
}

/* Reads every row of each split whose first rows may lack a field. False if there is none. */
static bool find_more_fields(fl_pipeline *pipeline, fl_error *err)
{
    size_t chosen;
    fl_job *job = pipeline->binder.job;
    fl_dataset *dataset = fl_pipeline_dataset(pipeline, &chosen, err);
    bool has_learnt = false;
    for (size_t split = 0;
         dataset && fl_dataset_has_files(dataset) && split < fl_dataset_split_count(dataset);
         split++) {
        if (split != chosen && (pipeline->binder.is_provisional || has_chosen_split(pipeline)))
            continue;
        fl_source *source = fl_dataset_source(dataset, split, job, err);
        if (!source)
            return false;
        if (fl_source_state(source).schema_exact || fl_source_has_header(source))
            continue;
        if (!fl_source_infer_schema(source, job, err))
            return false;
        has_learnt = true;
    }
    for (size_t i = 0; dataset && i < pipeline->others.count; i++) {
        has_learnt |= find_more_fields(pipeline->others.items[i].pipeline, err);
        if (err->status != FL_NO_FIELD)
            return false;
    }
    return has_learnt;
}

bool fl_pipeline_run(fl_pipeline *pipeline, fl_pipeline_work *work, void *context, fl_error *err)
{
    while (!work(pipeline, context, err)) {
        if (err->status != FL_NO_FIELD || pipeline->sample || !find_more_fields(pipeline, err))
            return false;
        forget_streams(pipeline);
    }
    return true;
}
