#include "inspect/previews/output_row.h"

#include "batch/collate.h"
#include "pipeline/catalog.h"
#include "pipeline/phases.h"
#include "pipeline/save.h"
#include "value/roles.h"

/* A recipe that fails on so many first rows is not tried on all the rest. */
#define MOST_FAILURES 1024

static bool read_row(fl_pipeline *pipeline, fl_stream *rows, int fold, fl_arena *arena,
                     fl_output_row *out, fl_error *err)
{
    fl_job *job = fl_pipeline_job(pipeline);
    fl_stream *output = fl_pipeline_apply(pipeline, rows, fold, FL_RENDER, FL_BATCH, err);
    fl_page_row row;
    uint64_t count = 0;
    size_t got = 0;
    bool ok = output && fl_stream_count_up_to(output, out->index + 1, job, &count, err) &&
              (count == 0 || fl_stream_page(output, count - 1, 1, job, arena, &row, &got, err));
    if (ok) {
        out->index = count - (count > 0);
        out->value = got ? row.row.value : fl_null();
        out->schema = fl_type_copy(fl_stream_schema(output), arena);
    }
    fl_stream_unref(output);
    return ok;
}

/* Whether any of the first rows gets through. */
static bool has_good_row(fl_pipeline *pipeline, fl_stream *skipping, int fold, fl_arena *arena)
{
    uint64_t count;
    fl_error ignored;
    if (!fl_stream_count_up_to(skipping, MOST_FAILURES, fl_pipeline_job(pipeline), &count,
                               &ignored))
        return false;
    fl_selection first = fl_selection_all(count);
    fl_stream *head = fl_stream_select(skipping, &first, NULL);
    fl_output_row found = {0};
    bool has =
        read_row(pipeline, head, fold, arena, &found, &ignored) && found.value.kind != FL_NULL;
    fl_stream_unref(head);
    return has;
}

static bool read_part(fl_pipeline *pipeline, const fl_part *part, fl_arena *arena,
                      fl_output_row *out, fl_error *err)
{
    fl_stream *rows = fl_part_stream(part), *skipping = fl_stream_skip_bad_rows(rows);
    bool ok = read_row(pipeline, rows, part->fold, arena, out, err);
    if (!ok && err->status == FL_BAD_INPUT && !err->is_limit &&
        has_good_row(pipeline, skipping, part->fold, arena)) {
        out->failure = fl_arena_format(arena, "%s", err->message);
        ok = read_row(pipeline, skipping, part->fold, arena, out, err);
    }
    fl_stream_unref(skipping);
    fl_stream_unref(rows);
    return ok;
}

/* In a batch, each field's type is a list of what it was in a row. */
static const fl_value *member_with_role(const fl_output_row *row, fl_role role)
{
    for (size_t i = 0; i < row->schema->field_count; i++) {
        const fl_field *field = &row->schema->fields[i];
        if (field->type->role == role || (field->type->item && field->type->item->role == role))
            return fl_map_get(&row->value, field->name);
    }
    const fl_field *named = fl_field_with_role(row->schema, role);
    return named ? fl_map_get(&row->value, named->name) : NULL;
}

static void find_parts(fl_output_row *out)
{
    static const char *const names[][2] = {{"prompt_ids", "prompt_attention_mask"},
                                           {"chosen_ids", "chosen_attention_mask"},
                                           {"rejected_ids", "rejected_attention_mask"}};
    for (size_t i = 0; i < FL_COUNT(names); i++) {
        out->parts[i] = fl_map_get(&out->value, fl_cstr(names[i][0]));
        out->part_masks[i] = fl_map_get(&out->value, fl_cstr(names[i][1]));
    }
}

static void find_roles(const fl_recipe *recipe, const fl_part *part, fl_arena *arena,
                       fl_output_row *out)
{
    out->ids = member_with_role(out, FL_TOKEN_IDS);
    out->padding_mask = member_with_role(out, FL_PADDING_MASK);
    out->labels = member_with_role(out, FL_LOSS);
    find_parts(out);
    if (fl_recipe_get(recipe, FL_OPT(batch, pack)))
        out->positions = fl_map_get(&out->value, FL_POSITIONS);
    const char *tags = fl_recipe_get(recipe, FL_OPT(tokenize, tags));
    fl_stream *rows = fl_part_stream(part);
    const fl_field *class = fl_field_given_role(fl_stream_schema(rows), FL_CLASS);
    out->class_field = class ? fl_arena_str(arena, class->name).ptr : NULL;
    const fl_type *type = tags ? fl_schema_at(fl_stream_schema(rows), fl_cstr(tags)) : NULL;
    out->tags = type ? fl_type_copy(fl_type_element(type), arena) : NULL;
    fl_stream_unref(rows);
}

/* Class ids depend on the exact types, and finding the classes reads every row anyway. */
static bool numbers_classes(const fl_recipe *recipe)
{
    bool does = FL_CONFIG(recipe, tokenize).tags;
    for (size_t i = 0; i < fl_recipe_step_count(recipe); i++)
        does |= !fl_recipe_step(recipe, i)->off &&
                fl_section_get(fl_recipe_step(recipe, i), FL_STEP_OPT(class_label));
    return does;
}

static bool pin_and_read(fl_pipeline *pipeline, uint64_t index, fl_arena *arena, fl_output_row *out,
                         fl_error *err)
{
    /* Pinning may add a step, as it does to number tags. */
    fl_recipe *recipe = fl_pipeline_pin(pipeline, err);
    fl_pipeline *pinned = recipe ? fl_pipeline_open_beside(pipeline, recipe) : NULL;
    const fl_parts *parts =
        pinned ? fl_pipeline_parts(pinned, fl_recipe_has_phase(recipe, FL_SPLIT), err) : NULL;
    const fl_part *part = parts ? fl_first_wanted_part(parts) : NULL;
    *out = (fl_output_row){part && part->partition ? fl_arena_str(arena, fl_cstr(part->name)).ptr
                                                   : NULL,
                           .index = FL_MIN(index, UINT64_MAX - 1)};
    bool ok = part && read_part(pinned, part, arena, out, err);
    if (ok && out->value.kind == FL_MAP)
        find_roles(recipe, part, arena, out);
    fl_pipeline_close(pinned);
    fl_recipe_unref(recipe);
    return ok;
}

bool fl_read_output_row(fl_pipeline *pipeline, uint64_t index, fl_arena *arena, fl_output_row *out,
                        fl_error *err)
{
    const fl_recipe *recipe = fl_pipeline_recipe(pipeline);
    fl_pipeline *exact = numbers_classes(recipe) && !fl_pipeline_is_sampled(pipeline)
                             ? fl_pipeline_open(fl_pipeline_cache(pipeline), recipe,
                                                fl_pipeline_job(pipeline), false)
                             : NULL;
    bool ok = pin_and_read(exact ? exact : pipeline, index, arena, out, err);
    fl_pipeline_close(exact);
    return ok;
}
