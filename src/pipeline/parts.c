#include "pipeline/parts.h"

#include <assert.h>
#include <stdlib.h>

#include "base/suggest.h"
#include "io/file.h"

void fl_parts_add_split(fl_parts *parts, const char *name, fl_stream *rows)
{
    FL_ARENA_PUSH(&parts->arena, parts->streams, rows);
    FL_ARENA_PUSH(&parts->arena, parts->all, (fl_part){name, -1, rows, .wanted = true});
}

bool fl_parts_divide(fl_parts *parts, fl_result *partition, fl_error *err)
{
    const fl_partition *divided = parts->partition = (parts->divided = partition)->value;
    const fl_part *own = parts->all.items;
    parts->all.items = NULL;
    parts->all.count = parts->all.capacity = 0;
    for (size_t i = 0; i < fl_partition_part_count(divided); i++)
        FL_ARENA_PUSH(&parts->arena, parts->all,
                      (fl_part){fl_partition_name(divided, i), fl_partition_fold(divided, i),
                                own->stream, divided, i, .wanted = true});
    for (size_t i = 1; i < parts->streams.count; i++) {
        for (size_t k = 0; k < divided->split_count; k++)
            if (strcmp(divided->names[k], own[i].name) == 0)
                return fl_fail(err, FL_BAD_INPUT,
                               "the source already has a split `%s`; give the new one another name "
                               "with --size NAME=X, or divide train alone with --split train",
                               own[i].name);
        FL_ARENA_PUSH(&parts->arena, parts->all, own[i]);
    }
    return true;
}

static bool is_named(const fl_part *part, fl_str name, fl_arena *arena)
{
    if (part->fold < 0)
        return fl_str_is(name, part->name);
    const char *fold = fl_arena_format(arena, "fold-%d", part->fold);
    return fl_str_is(name, "folds") || fl_str_is(name, fold) ||
           fl_str_is(name, fl_path_in(arena, fold, part->name));
}

static bool apply_only(fl_parts *parts, const char *only, fl_error *err)
{
    fl_part *first = parts->all.items, *end = first + parts->all.count;
    for (fl_part *part = first; part < end; part++)
        part->wanted = false;
    for (fl_str rest = fl_cstr(only), name; fl_str_next(&rest, ',', &name);) {
        fl_suggestion suggestion = {.typed = fl_str_trim(name)};
        bool found = false;
        for (fl_part *part = first; part < end; part++) {
            if (part->fold < 0 || part[-1].fold < 0)
                fl_suggest_offer(&suggestion, fl_cstr(part->fold < 0 ? part->name : "folds"));
            if (is_named(part, suggestion.typed, &parts->arena))
                found = part->wanted = true;
        }
        if (!found)
            return fl_fail_unknown(&suggestion, FL_BAD_INPUT, "split", err) ||
                   fl_context(err, "--only");
    }
    return true;
}

static void mark_repeats(fl_parts *parts)
{
    fl_selection seen = fl_selection_none(parts->partition->rows);
    for (size_t i = 0; i < fl_partition_part_count(parts->partition); i++) {
        fl_part *part = &parts->all.items[i];
        fl_selection rows = fl_partition_rows(parts->partition, i);
        part->repeats = part->fold >= 0 && rows.count > 0 && fl_selection_covers(&seen, &rows);
        if (part->wanted && !part->repeats)
            fl_selection_unite(&seen, &rows);
        fl_selection_free(&rows);
    }
    fl_selection_free(&seen);
}

bool fl_parts_choose(fl_parts *parts, const char *only, fl_error *err)
{
    if (only && !apply_only(parts, only, err))
        return false;
    if (parts->partition && parts->partition->folds)
        mark_repeats(parts);
    return true;
}

void fl_parts_free(fl_parts *parts)
{
    if (!parts)
        return;
    fl_result_unref(parts->divided);
    fl_arena_free(&parts->arena);
    free(parts);
}

fl_stream *fl_part_stream(const fl_part *part)
{
    if (!part->partition)
        return fl_stream_ref(part->stream);
    fl_selection rows = fl_partition_rows(part->partition, part->index);
    return fl_stream_select(part->stream, &rows, NULL);
}

const fl_part *fl_train_part(const fl_parts *parts, int fold)
{
    assert(parts->partition);
    return &parts->all.items[fold < 0 ? 0 : fl_fold_part(parts->partition, (size_t)fold, false)];
}

const fl_part *fl_first_wanted_part(const fl_parts *parts)
{
    const fl_part *part = parts->all.items;
    while (!part->wanted)
        part++;
    return part;
}
