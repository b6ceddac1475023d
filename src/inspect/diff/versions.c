#include "inspect/diff/versions.h"

#include <stdlib.h>

#include "inspect/diff/compare.h"
#include "io/file.h"
#include "pipeline/catalog.h"
#include "pipeline/inputs.h"
#include "recipe/recipe_file.h"
#include "stage/key_types.h"

typedef struct {
    const char *name;
    fl_stream *rows;
} named_rows;

typedef struct {
    const fl_comparison *asked;
    const fl_version *version;
    fl_pipeline *pipeline;
    FL_VEC(named_rows) splits;
} side;

static bool is_of_comparison(const fl_option *option, const fl_recipe *typed)
{
    return option == FL_OPT(source, input) || option == FL_OPT(source, split) ||
           (option == FL_OPT(patch, id) && !fl_recipe_get(typed, FL_OPT(patch, patch)));
}

fl_recipe *fl_recipe_of_version(const char *path, const fl_recipe *typed, fl_error *err)
{
    fl_recipe *recipe = fl_recipe_of_input(path, fl_stage_catalog, err);
    const fl_section *section;
    bool ok = recipe;
    for (size_t i = 0; ok && (section = fl_recipe_section_at(typed, i)); i++) {
        if (section->off || (fl_names_recipe(path) && !section->group->is_step))
            continue;
        for (size_t k = 0; ok && k < section->count; k++)
            ok = is_of_comparison(section->settings[k].option, typed) ||
                 fl_recipe_set_input(&recipe, &section->settings[k], err);
    }
    if (ok && fl_recipe_allows_commands(typed))
        fl_recipe_allow_commands(&recipe);
    if (ok)
        return recipe;
    fl_recipe_unref(recipe);
    return NULL;
}

static void forget_splits(side *s)
{
    while (s->splits.count > 0)
        fl_stream_unref(s->splits.items[--s->splits.count].rows);
}

static bool require_fields(const fl_stream *rows, const char *list, fl_error *err)
{
    fl_arena arena = {0};
    fl_field_list fields;
    fl_projection reads;
    const fl_schema *schema = fl_stream_schema(rows);
    /* An empty file of JSON Lines has no fields. */
    bool ok = !list || schema->field_count == 0 ||
              fl_require_fields(schema, list, &arena, &fields, &reads, err);
    fl_arena_free(&arena);
    return ok;
}

static bool find_splits(fl_pipeline *pipeline, void *context, fl_error *err)
{
    side *s = context;
    forget_splits(s);
    const fl_parts *parts = fl_pipeline_parts(pipeline, true, err);
    for (size_t i = 0; parts && i < parts->all.count; i++) {
        const fl_part *part = &parts->all.items[i];
        if (part->fold >= 0 || !part->wanted)
            continue;
        fl_stream *rows = fl_pipeline_rows(pipeline, part, FL_BATCH, err);
        if (!rows)
            return false;
        FL_PUSH(s->splits, (named_rows){part->name, rows});
        if (!require_fields(rows, s->asked->id, err))
            return false;
    }
    return parts && (s->splits.count > 0 ||
                     fl_fail(err, FL_BAD_INPUT, "it writes only folds; compare their files"));
}

/* So that the splits that were not asked for are not read. */
static void choose_split(const fl_pipeline *beside, side *s)
{
    fl_error ignored;
    size_t split;
    const char *name = s->asked->split;
    fl_recipe *recipe = fl_recipe_ref(s->version->recipe);
    fl_dataset *dataset = name && !fl_recipe_has_phase(recipe, FL_SPLIT) &&
                                  !fl_recipe_get(recipe, FL_OPT(source, split))
                              ? fl_pipeline_dataset(s->pipeline, &split, &ignored)
                              : NULL;
    if (dataset && fl_dataset_find_split(dataset, name, &split, &ignored) &&
        fl_recipe_set(&recipe, FL_OPT(source, split), name, &ignored)) {
        fl_pipeline_close(s->pipeline);
        s->pipeline = fl_pipeline_open_beside(beside, recipe);
    }
    fl_recipe_unref(recipe);
}

static bool open_side(const fl_pipeline *beside, side *s, fl_error *err)
{
    const fl_version *version = s->version;
    s->pipeline = fl_pipeline_open_beside(beside, version->recipe);
    if (!fl_check_commands(version->recipe, version->name, err))
        return false;
    if (fl_recipe_varies(version->recipe))
        return fl_fail(err, FL_BAD_INPUT, "%s has several templates; choose one with --template",
                       version->name);
    choose_split(beside, s);
    if (fl_pipeline_run(s->pipeline, find_splits, s, err))
        return true;
    if (err->status != FL_CANCELLED && !strstr(err->message, version->name))
        fl_error_prepend(err, "%s", version->name);
    /* Every row has been searched for the field. */
    err->status = err->status == FL_NO_FIELD ? FL_BAD_INPUT : err->status;
    return false;
}

static fl_stream *split_named(const side *s, const char *name)
{
    for (size_t i = 0; i < s->splits.count; i++)
        if (strcmp(s->splits.items[i].name, name) == 0)
            return s->splits.items[i].rows;
    return NULL;
}

/* Rows that are no split of their own choosing, unlike a folder's that has only train. */
static bool is_unnamed(const side *s)
{
    const char *input = fl_recipe_get(s->version->recipe, FL_OPT(source, input));
    return s->splits.count == 1 && strcmp(s->splits.items->name, "train") == 0 &&
           (!input || !fl_path_is_folder(input));
}

static bool add_diff(const side sides[2], fl_stream *const streams[2], const char *split,
                     fl_diffs *out, fl_error *err)
{
    const fl_comparison *asked = sides->asked;
    fl_job *job = fl_pipeline_job(sides->pipeline);
    fl_diff_options options = {.id = asked->id, asked->label, asked->only_rows};
    fl_error other;
    for (size_t age = 0; age < 2; age++) {
        options.names[age] = asked->versions[age].name;
        options.is_renumbered[age] = fl_names_recipe(options.names[age]);
    }
    bool has_label = !asked->label || split;
    for (size_t age = 0; age < 2; age++)
        has_label |= streams[age] && require_fields(streams[age], asked->label, &other);
    if (!has_label && streams[FL_NEWER] && !require_fields(streams[FL_NEWER], asked->label, err))
        return false;
    FL_PUSH(out->splits, (fl_diff){0});
    fl_diff *diff = &out->splits.items[out->splits.count - 1];
    diff->split = split ? fl_arena_format(&diff->arena, "%s", split) : NULL;
    if (!fl_diff_rows(streams, &options, job, diff, err))
        return split && err->status == FL_BAD_INPUT && fl_context(err, "split `%s`", split);
    for (size_t age = 0; age < 2; age++)
        if (streams[age])
            fl_warn_of_unread_rows(streams[age], options.names[age], job);
    return true;
}

static bool compare_chosen(const side sides[2], const char *name, fl_diffs *out, fl_error *err)
{
    fl_stream *streams[2];
    for (size_t age = 0; age < 2; age++) {
        const side *s = &sides[age];
        streams[age] = split_named(s, name);
        if (!streams[age] && is_unnamed(s) && split_named(&sides[!age], name))
            streams[age] = s->splits.items->rows;
    }
    if (streams[FL_OLDER] && streams[FL_NEWER])
        return add_diff(sides, streams, NULL, out, err);
    const side *lacking = &sides[streams[FL_OLDER] || is_unnamed(&sides[FL_OLDER])];
    fl_buf names = {0};
    for (size_t i = 0; i < lacking->splits.count; i++)
        fl_buf_printf(&names, "%s%s", i ? ", " : "", lacking->splits.items[i].name);
    fl_error_set(err, FL_BAD_INPUT, "%s has no split `%s`, only %s", lacking->version->name, name,
                 fl_buf_cstr(&names));
    fl_buf_free(&names);
    return false;
}

static bool compare_splits(const side sides[2], fl_diffs *out, fl_error *err)
{
    const side *old = &sides[FL_OLDER], *new = &sides[FL_NEWER];
    if (old->asked->split)
        return compare_chosen(sides, old->asked->split, out, err);
    for (size_t age = 0; age < 2; age++) {
        const side *s = &sides[age];
        if (s->splits.count == 1 && fl_recipe_get(s->version->recipe, FL_OPT(source, split)) &&
            split_named(&sides[!age], s->splits.items->name))
            return compare_chosen(sides, s->splits.items->name, out, err);
    }
    if ((old->splits.count == 1 && new->splits.count == 1) || is_unnamed(old) || is_unnamed(new)) {
        const side *wider = old->splits.count > 1 ? old : new;
        if (wider->splits.count > 1)
            fl_job_warn(fl_pipeline_job(wider->pipeline),
                        "%s has %zu splits, and `%s` is compared; choose one with --split",
                        wider->version->name, wider->splits.count, wider->splits.items->name);
        return add_diff(sides, (fl_stream *[]){old->splits.items->rows, new->splits.items->rows},
                        NULL, out, err);
    }
    for (size_t age = 2; age-- > 0;) {
        for (size_t i = 0; i < sides[age].splits.count; i++) {
            const char *name = sides[age].splits.items[i].name;
            fl_stream *streams[2] = {split_named(old, name), split_named(new, name)};
            if ((age == FL_NEWER || !streams[FL_NEWER]) &&
                !add_diff(sides, streams, name, out, err))
                return false;
        }
    }
    return true;
}

static const char *likely_id(const fl_diffs *diffs)
{
    const fl_diff *diff = diffs->splits.items;
    for (size_t i = 0; i < diff->fields.count; i++) {
        const fl_diff_field *field = &diff->fields.items[i];
        if (field->types[FL_OLDER] && field->types[FL_NEWER] &&
            fl_str_word_index("id idx uid uuid key", field->name) != FL_NONE)
            return fl_arena_str(&diffs->splits.items->arena, field->name).ptr;
    }
    return NULL;
}

bool fl_compare_versions(const fl_pipeline *beside, const fl_comparison *asked, fl_diffs *out,
                         fl_error *err)
{
    side sides[2] = {{asked, .version = &asked->versions[FL_OLDER]},
                     {asked, .version = &asked->versions[FL_NEWER]}};
    bool ok = open_side(beside, &sides[FL_OLDER], err) &&
              open_side(beside, &sides[FL_NEWER], err) && compare_splits(sides, out, err);
    for (size_t age = 0; age < 2; age++) {
        ok = ok && fl_pipeline_unchanged(sides[age].pipeline, err);
        forget_splits(&sides[age]);
        free(sides[age].splits.items);
        fl_pipeline_close(sides[age].pipeline);
    }
    out->likely_id = ok && !asked->id ? likely_id(out) : NULL;
    return ok;
}

void fl_diffs_free(fl_diffs *diffs)
{
    for (size_t i = 0; i < diffs->splits.count; i++)
        fl_diff_free(&diffs->splits.items[i]);
    free(diffs->splits.items);
}
