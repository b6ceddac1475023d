#include "pipeline/parts.h"

#include "base/suggest.h"
#include "io/file.h"
#include "stage/keys.h"

static void add_part(fl_layout *layout, const char *name, int fold, fl_stream *stream,
                     const fl_selection *rows)
{
    FL_ARENA_PUSH(&layout->arena, layout->parts,
                  (fl_layout_part){name, fold, stream, rows, .wanted = true});
}

static bool apply_only(fl_layout *layout, const char *only, fl_error *err)
{
    for (size_t i = 0; i < layout->parts.count; i++)
        layout->parts.items[i].wanted = false;
    for (fl_str rest = fl_cstr(only), name; fl_str_next(&rest, ',', &name);) {
        fl_suggestion suggestion = {.typed = fl_str_trim(name)};
        bool found = false;
        for (size_t i = 0; i < layout->parts.count; i++) {
            fl_layout_part *part = &layout->parts.items[i];
            const char *fold = fl_arena_format(&layout->arena, "fold-%d", part->fold);
            if (part->fold < 0 || i == layout->partition.split_count)
                fl_suggest_offer(&suggestion, fl_cstr(part->fold < 0 ? part->name : "folds"));
            if (part->fold < 0
                    ? fl_str_is(suggestion.typed, part->name)
                    : fl_str_is(suggestion.typed, "folds") || fl_str_is(suggestion.typed, fold) ||
                          fl_str_is(suggestion.typed, fl_path_in(&layout->arena, fold, part->name)))
                found = part->wanted = true;
        }
        if (!found)
            return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "split", err) ||
                   fl_context(err, "--only");
    }
    return true;
}

static void mark_repeats(fl_layout *layout)
{
    fl_selection seen = fl_selection_none(layout->partition.rows);
    for (size_t i = 0; i < layout->partition.parts.count; i++) {
        fl_layout_part *part = &layout->parts.items[i];
        part->repeats =
            part->fold >= 0 && part->rows->count > 0 && fl_selection_covers(&seen, part->rows);
        if (part->wanted && !part->repeats)
            fl_selection_unite(&seen, part->rows);
    }
    fl_selection_free(&seen);
}

static bool recall_or_divide(const fl_request *request, fl_binding *binding, fl_layout *layout,
                             fl_error *err)
{
    fl_groundwork *groundwork = fl_workspace_groundwork(request->workspace);
    fl_partition *partition = &layout->partition;
    fl_loader found;
    if (!fl_recall(groundwork, &found, "partition")) {
        if (!fl_partition_make(binding, layout->streams.items + 1, layout->streams.count - 1,
                               partition, err))
            return false;
        fl_buf *note = fl_note(groundwork, "partition");
        if (note)
            fl_partition_save(partition, note);
        return true;
    }
    uint64_t rows;
    const char *key = fl_recipe_get(request->recipe, "key");
    if (!fl_stream_count(binding->input, request->job, &rows, err))
        return false;
    fl_partition_load(&found, rows, partition);
    /* The first shard writes the keys. */
    if (key && request->shard == 0 && fl_load_require(&found, partition->places.splits)) {
        if (!(partition->keys = fl_read_categories(binding, key, true, err)))
            return false;
        fl_load_require(&found, partition->keys->values.count == rows);
    }
    return fl_check_recalled(&found, err);
}

static bool divide_first(const fl_request *request, fl_layout *layout, fl_error *err)
{
    fl_binding binding = fl_plan_binding(request, layout->streams.items[0], &layout->arena);
    if (!recall_or_divide(request, &binding, layout, err))
        return false;
    for (size_t i = 0; i < layout->partition.parts.count; i++) {
        const fl_part *part = &layout->partition.parts.items[i];
        add_part(layout, part->name, part->fold, binding.input, &part->rows);
    }
    return true;
}

bool fl_layout_make(const fl_request *request, bool all_splits, fl_layout *out, fl_error *err)
{
    size_t chosen;
    fl_dataset *dataset = fl_plan_dataset(request, &chosen, err);
    if (!dataset)
        return false;
    fl_names names = {0};
    size_t count = all_splits && !fl_recipe_get(request->recipe, "split")
                       ? fl_dataset_split_count(dataset)
                       : 1;
    for (size_t i = 0; i < count; i++) {
        size_t split = i == 0 ? chosen : i - (i <= chosen);
        fl_stream *stream = fl_plan_split_rows(request, split, SIZE_MAX, err);
        if (!stream)
            return count > 1 && err->status == FL_NO_FIELD
                       ? fl_context(err, "split `%s`", fl_dataset_split_name(dataset, split))
                       : false;
        FL_ARENA_PUSH(&out->arena, out->streams, stream);
        FL_ARENA_PUSH(&out->arena, names, fl_dataset_split_name(dataset, split));
    }
    if ((out->is_divided = fl_recipe_divides(request->recipe))) {
        if (count > 1 && strcmp(names.items[0], "train") != 0)
            return fl_fail(err, FL_BAD_INPUT,
                           "the source has no train split to divide; choose one with --split");
        if (!divide_first(request, out, err))
            return false;
    }
    for (size_t i = out->is_divided; i < count; i++) {
        for (size_t k = 0; k < out->partition.split_count; k++)
            if (strcmp(out->parts.items[k].name, names.items[i]) == 0)
                return fl_fail(err, FL_BAD_INPUT,
                               "the source already has a split `%s`; give the new one another name "
                               "with --size NAME=X, or divide train alone with --split train",
                               names.items[i]);
        add_part(out, names.items[i], -1, out->streams.items[i], NULL);
    }
    const char *only = fl_recipe_get(request->recipe, "only");
    if (only && !apply_only(out, only, err))
        return false;
    if (out->partition.folds)
        mark_repeats(out);
    return true;
}

void fl_layout_free(fl_layout *layout)
{
    for (size_t i = 0; i < layout->streams.count; i++)
        fl_stream_unref(layout->streams.items[i]);
    fl_partition_free(&layout->partition);
    fl_arena_free(&layout->arena);
    *layout = (fl_layout){0};
}

fl_stream *fl_part_stream(const fl_layout_part *part)
{
    if (!part->rows)
        return fl_stream_ref(part->stream);
    fl_selection rows = fl_selection_copy(part->rows);
    return fl_stream_select(part->stream, &rows, NULL);
}

fl_stream *fl_layout_train(const fl_request *request, const fl_layout *layout, int fold,
                           fl_error *err)
{
    if (layout->is_divided)
        return fl_part_stream(
            &layout->parts.items[fold < 0 ? 0 : layout->partition.split_count + 2 * (size_t)fold]);
    size_t split;
    fl_dataset *dataset = fl_plan_dataset(request, &split, err);
    if (!dataset || !fl_dataset_find_split(dataset, "train", &split, err)) {
        fl_error_prepend(err, "examples and fitted values come from train");
        return NULL;
    }
    return fl_plan_split_rows(request, split, SIZE_MAX, err);
}

bool fl_preview_train(const fl_request *request, fl_stream **out, fl_error *err)
{
    fl_layout layout = {0};
    *out = NULL;
    bool ok =
        !fl_plan_learns(request->recipe) || (fl_layout_make(request, false, &layout, err) &&
                                             (*out = fl_layout_train(request, &layout, -1, err)));
    fl_layout_free(&layout);
    return ok;
}
