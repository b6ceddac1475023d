#include "pipeline/pipeline.h"

#include "base/utf8.h"
#include "pipeline/catalog.h"
#include "split/shuffle.h"
#include "stage/model/task.h"

static void ref_stream(void *stream)
{
    fl_stream_ref(stream);
}

static void unref_stream(void *stream)
{
    fl_stream_unref(stream);
}

static const fl_cache_type stream_cache = {ref_stream, unref_stream, 32};
static const char *const maps_after_split[] = {"template", "tokenizer", "task", "encoder"};

fl_dataset *fl_plan_dataset(const fl_request *request, size_t *split, fl_error *err)
{
    fl_dataset *dataset =
        fl_workspace_dataset(request->workspace, request->recipe, request->job, err);
    return dataset && fl_dataset_find_split(dataset, fl_recipe_get(request->recipe, "split"), split,
                                            err)
               ? dataset
               : NULL;
}

fl_binding fl_plan_binding(const fl_request *request, fl_stream *input, fl_arena *arena)
{
    return (fl_binding){.recipe = request->recipe,
                        .workspace = request->workspace,
                        .job = request->job,
                        .arena = arena,
                        .seed = fl_recipe_count(request->recipe, "seed", 0),
                        .input = input,
                        .fold = request->fold,
                        .in = fl_stream_schema(input),
                        .out = fl_stream_schema(input)};
}

static fl_stage *new_stage(const fl_request *request, const fl_option_group *group,
                           const fl_section *section, fl_stream *input)
{
    fl_stage *stage = FL_NEW(fl_stage);
    stage->type = fl_stage_of(group);
    stage->recipe = fl_recipe_ref(request->recipe);
    stage->binding = fl_plan_binding(request, input, &stage->arena);
    stage->binding.section = section;
    uint64_t earlier = 0;
    for (const fl_section *step;
         group->is_step && (step = fl_recipe_step(request->recipe, stage->binding.step)) != section;
         stage->binding.step++)
        earlier += step->group == group && !step->off;
    stage->binding.seed = fl_stage_seed(stage->binding.seed, group->name, earlier);
    return stage;
}

static bool select_rows(fl_stage *stage, size_t split, fl_selection *out, fl_error *err)
{
    fl_binding *binding = &stage->binding;
    fl_groundwork *groundwork = fl_workspace_groundwork(binding->workspace);
    fl_loader found;
    if (fl_recall(groundwork, &found, "selection %zu %zu", split, binding->step)) {
        uint64_t rows;
        *out = fl_selection_load(&found);
        bool ok = fl_stream_count_up_to(binding->input, out->total, binding->job, &rows, err);
        fl_load_require(&found, ok && rows == out->total);
        if (ok && fl_check_recalled(&found, err))
            return true;
        fl_selection_free(out);
        return false;
    }
    if (!stage->type->select(binding, out, err))
        return false;
    fl_buf *note = fl_note(groundwork, "selection %zu %zu", split, binding->step);
    if (note)
        fl_selection_save(out, note);
    return true;
}

static fl_stream *run_step(const fl_request *request, size_t split, const fl_section *step,
                           fl_stream *input, fl_error *err)
{
    fl_stage *stage = new_stage(request, step->group, step, input);
    stage->binding.split = split;
    fl_selection selection;
    fl_stream *output = NULL;
    fl_buf label = {0};
    fl_section_print(step, &label);
    stage->binding.label = fl_arena_format(
        &stage->arena, "%.*s%s", (int)fl_utf8_offset(fl_str_from(fl_buf_view(&label), 1), 80),
        label.data + 1, fl_utf8_length(fl_buf_view(&label)) > 81 ? "..." : "");
    fl_buf_free(&label);
    if (stage->type->map && stage->type->bind(&stage->binding, err))
        return fl_stream_map(input, stage);
    if (stage->type->select && select_rows(stage, split, &selection, err))
        output = fl_stream_select(input, &selection, stage->binding.label);
    else if (err->status != FL_BAD_ROW && err->status != FL_CANCELLED)
        fl_error_prepend(err, "%s", stage->binding.label);
    fl_stage_free(stage);
    return output;
}

static bool needs_all_rows(const fl_recipe *recipe, size_t steps)
{
    const fl_section *step;
    for (size_t i = 0; i < steps && (step = fl_recipe_step(recipe, i)); i++)
        if (!step->off && fl_stage_of(step->group)->select)
            return true;
    return false;
}

static fl_stream *source_rows(const fl_request *request, fl_source *source, fl_error *err)
{
    fl_stream *rows = fl_stream_of_source(source);
    if (!fl_recipe_task(request->recipe))
        return rows;
    fl_stream *examples = fl_task_examples(request, rows, err);
    fl_stream_unref(rows);
    return examples;
}

/* Caches a new stream, or NULL after a failure, and passes it on. */
static fl_stream *keep(const fl_request *request, fl_str key, size_t split, size_t steps,
                       fl_stream *stream, fl_error *err)
{
    if (stream &&
        fl_share_counts(fl_workspace_groundwork(request->workspace), split, steps, stream, err)) {
        fl_workspace_store(request->workspace, &stream_cache, key, stream);
        return stream;
    }
    fl_stream_unref(stream);
    return NULL;
}

fl_stream *fl_plan_split_rows(const fl_request *request, size_t split, size_t steps, fl_error *err)
{
    const fl_recipe *recipe = request->recipe;
    fl_dataset *dataset = fl_workspace_dataset(request->workspace, recipe, request->job, err);
    fl_source *source = dataset ? fl_dataset_source(dataset, split, request->job, err) : NULL;
    if (!source ||
        !fl_share_source(fl_workspace_groundwork(request->workspace), split, source, err) ||
        ((!request->provisional || needs_all_rows(recipe, steps)) &&
         !fl_source_decide_types(source, request->job, err)))
        return NULL;
    fl_buf key = {0};
    fl_buf_printf(&key, "%p %u", (void *)source, fl_source_state(source).revision);
    fl_stream *stream = fl_workspace_find(request->workspace, &stream_cache, fl_buf_view(&key));
    if (!stream)
        stream = keep(request, fl_buf_view(&key), split, 0, source_rows(request, source, err), err);
    const fl_section *step;
    for (size_t i = 0; stream && i < steps && (step = fl_recipe_step(recipe, i)); i++) {
        if (step->off)
            continue;
        fl_section_print(step, &key);
        if (fl_stage_of(step->group)->is_random && fl_stage_of(step->group)->is_random(step))
            fl_buf_printf(&key, " %" PRIu64 " %d", fl_recipe_count(recipe, "seed", 0),
                          fl_like_named(fl_recipe_get(recipe, "like")));
        fl_stream *next = fl_workspace_find(request->workspace, &stream_cache, fl_buf_view(&key));
        if (!next)
            next = keep(request, fl_buf_view(&key), split, i + 1,
                        run_step(request, split, step, stream, err), err);
        fl_stream_unref(stream);
        stream = next;
    }
    fl_buf_free(&key);
    return stream;
}

void fl_warn_of_other_splits(const fl_request *request, const fl_dataset *dataset, size_t split,
                             const char *more_advice)
{
    if (fl_dataset_split_count(dataset) > 1 && !fl_recipe_get(request->recipe, "split"))
        fl_job_warn(
            request->job, "the source has %zu splits, and this is `%s`; choose one with --split%s",
            fl_dataset_split_count(dataset), fl_dataset_split_name(dataset, split), more_advice);
}

fl_stream *fl_plan_rows(const fl_request *request, size_t steps, fl_error *err)
{
    size_t split;
    return fl_plan_dataset(request, &split, err) ? fl_plan_split_rows(request, split, steps, err)
                                                 : NULL;
}

static const fl_option_group *group_named(const char *name)
{
    size_t i = 0;
    while (fl_stage_catalog(i)->is_step || strcmp(fl_stage_catalog(i)->name, name) != 0)
        i++;
    return fl_stage_catalog(i);
}

bool fl_plan_wants(const fl_recipe *recipe, const char *group)
{
    const fl_stage_type *type = fl_stage_of(group_named(group));
    return type->wanted ? type->wanted(recipe) : fl_recipe_section(recipe, group) != NULL;
}

bool fl_plan_learns(const fl_recipe *recipe)
{
    for (size_t i = 0; i < FL_COUNT(maps_after_split); i++) {
        const fl_stage_type *type = fl_stage_of(group_named(maps_after_split[i]));
        if (type->learns && type->learns(recipe))
            return true;
    }
    return false;
}

bool fl_plan_stage(const fl_request *request, const char *group, fl_stream *input,
                   const fl_schema *schema, fl_stream *train, fl_stage **out, fl_error *err)
{
    *out = NULL;
    if (!fl_plan_wants(request->recipe, group))
        return true;
    fl_stage *stage =
        new_stage(request, group_named(group), fl_recipe_section(request->recipe, group), input);
    stage->binding.in = schema;
    stage->binding.train =
        stage->type->learns && stage->type->learns(request->recipe) ? train : NULL;
    if (stage->type->bind(&stage->binding, err))
        *out = stage;
    else
        fl_stage_free(stage);
    return *out != NULL;
}

/* `input` after one map stage, or itself if the recipe has no such stage. `train` is NULL unless
 * it learns. Returns a new reference. */
static fl_stream *map_through(const fl_request *request, const char *group, fl_stream *input,
                              fl_stream *train, fl_error *err)
{
    fl_stage *stage;
    if (!fl_plan_stage(request, group, input, fl_stream_schema(input), train, &stage, err))
        return NULL;
    return stage ? fl_stream_map(input, stage) : fl_stream_ref(input);
}

fl_stream *fl_plan_through(const fl_request *request, fl_stream *input, fl_stream *train,
                           fl_error *err)
{
    fl_stream *stream = fl_stream_ref(input);
    for (size_t i = 0; stream && i < FL_COUNT(maps_after_split); i++) {
        fl_stream *next = map_through(request, maps_after_split[i], stream, train, err);
        fl_stream_unref(stream);
        stream = next;
    }
    return stream;
}

bool fl_plan_retry(const fl_request *request, fl_error *err)
{
    size_t chosen;
    fl_dataset *dataset =
        err->status == FL_NO_FIELD ? fl_plan_dataset(request, &chosen, err) : NULL;
    bool learnt = false;
    for (size_t split = 0; dataset && split < fl_dataset_split_count(dataset); split++) {
        if (split != chosen && (request->provisional || fl_recipe_get(request->recipe, "split")))
            continue;
        fl_source *source = fl_dataset_source(dataset, split, request->job, err);
        if (!source)
            return false;
        if (fl_source_state(source).schema_exact || fl_source_has_header(source))
            continue;
        if (!fl_source_infer_schema(source, request->job, err))
            return false;
        learnt = true;
    }
    return learnt;
}

static bool pin_row_lists(fl_recipe **recipe, fl_error *err)
{
    fl_arena arena = {0};
    bool ok = true;
    const fl_section *step;
    for (size_t i = 0; ok && (step = fl_recipe_step(*recipe, i)); i++) {
        const char *list = fl_section_get(step, "rows") ? fl_section_get(step, "rows")
                                                        : fl_section_get(step, "exclude-rows");
        ok = !list || ((list = fl_row_list_text(list, &arena, err)) &&
                       fl_recipe_edit_step(recipe, i, list, err));
    }
    const char *list = fl_recipe_get(*recipe, "train-rows");
    ok = ok && (!list || ((list = fl_row_list_text(list, &arena, err)) &&
                          fl_recipe_set(recipe, "train-rows", list, err)));
    fl_arena_free(&arena);
    return ok;
}

bool fl_plan_pin(fl_recipe **recipe, fl_workspace *workspace, fl_job *job, fl_error *err)
{
    for (size_t i = 0; i < FL_COUNT(maps_after_split); i++) {
        const fl_stage_type *type = fl_stage_of(group_named(maps_after_split[i]));
        if (type->pin && fl_plan_wants(*recipe, maps_after_split[i]) &&
            !type->pin(recipe, workspace, job, err))
            return false;
    }
    return pin_row_lists(recipe, err);
}
