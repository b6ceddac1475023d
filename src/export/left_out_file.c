#include "export/left_out_file.h"

#include <stdlib.h>

#include "export/files.h"
#include "export/ids.h"
#include "export/row_counts.h"
#include "pipeline/catalog.h"
#include "pipeline/files.h"
#include "stream/accounting/left_out.h"
#include "value/json.h"

typedef struct {
    fl_exporter *e;
    fl_output *output;
    fl_left_out_reader reader;
    fl_buf start; /* of each line, for the rows at hand */
    uint64_t rows;
} listing;

/* The path from the export's folder, or NULL if it lies outside. */
static const char *path_inside(const fl_exporter *e)
{
    if (!e->is_folder)
        return NULL;
    char *relative = fl_path_relative(e->config.left_out, e->path);
    const char *kept = fl_arena_str(&e->report->arena, fl_cstr(relative)).ptr;
    free(relative);
    return kept[0] == '/' || fl_str_starts(fl_cstr(kept), FL_STR("../")) ? NULL : kept;
}

bool fl_left_out_claim(const fl_exporter *e, fl_pipeline *unpinned, fl_error *err)
{
    const char *path = e->config.left_out;
    const fl_writer_type *named = fl_writer_for_path(path);
    if (strcmp(path, "-") == 0 || (named && named != fl_writer_at(0)))
        return fl_fail(err, FL_BAD_USAGE,
                       "--left-out writes JSON Lines; name a file such as left-out.jsonl");
    if (e->path && fl_path_same_place(path, e->path))
        return fl_fail(err, FL_BAD_USAGE, "--left-out and -o name one file");
    if (fl_path_is_folder(path))
        return fl_fail(err, FL_BAD_USAGE, "--left-out takes a file, and %s is a folder", path);
    if (path_inside(e) && e->options.rehearses)
        return fl_fail(err, FL_BAD_USAGE, "--left-out must name a file outside the plan's folder");
    return fl_check_output_name(path, false, err) &&
           fl_pipeline_guard(unpinned, path, false, err) &&
           (e->options.force || !fl_path_is_file(path) ||
            fl_fail(err, FL_BAD_INPUT, "%s exists; add --force to replace it", path));
}

static void add_member(fl_buf *out, const char *key, const char *text)
{
    if (!text)
        return;
    fl_buf_printf(out, "\"%s\":", key);
    fl_json_write_text(fl_cstr(text), out);
    fl_buf_char(out, ',');
}

/* All but the line's start. */
static void put_line(const fl_left_row *left, fl_buf *out)
{
    add_member(out, "input", left->input);
    fl_buf_printf(out, "\"row\":%" PRIu64 ",", left->row->number);
    add_member(out, "reason", left->reason);
    add_member(out, "error", left->problem);
    fl_buf_text(out, "\"fields\":");
    fl_json_write(&left->row->value, out);
    fl_buf_text(out, "}\n");
}

static bool take_lines(void *context, fl_str bytes, fl_error *err)
{
    listing *l = context;
    for (; bytes.len > 0; l->rows++) {
        size_t len = (size_t)((const char *)memchr(bytes.ptr, '\n', bytes.len) - bytes.ptr) + 1;
        if (!fl_output_write(l->output, fl_buf_view(&l->start), err) ||
            !fl_output_write(l->output, (fl_str){bytes.ptr, len}, err))
            return false;
        bytes = fl_str_from(bytes, len);
    }
    return true;
}

/* `split` is the source's, whose rows the numbers count. */
static void turn_to(listing *l, const char *split, const char *template)
{
    l->start.len = 0;
    fl_buf_char(&l->start, '{');
    add_member(&l->start, "split", split);
    add_member(&l->start, "template", template);
}

/* The source's split that the stream at this place among the parts' is of. */
static size_t split_at(size_t place, size_t chosen)
{
    return place == 0 ? chosen : place - (place <= chosen);
}

static bool list_steps(listing *l, size_t split, fl_error *err)
{
    fl_pipeline *pipeline = l->e->pipeline;
    fl_stream *before = NULL;
    for (size_t i = 0; i <= fl_recipe_step_count(fl_pipeline_recipe(pipeline)); i++) {
        fl_stream *after = fl_pipeline_split_rows(pipeline, split, i, err);
        if (!after || !fl_read_left_out(after, before, &l->reader, err))
            return false;
        before = after;
    }
    return true;
}

/* The rows of the partition's parts, or just of those that are written. */
static fl_selection rows_in_parts(const fl_parts *parts, bool only_wanted)
{
    fl_selection all = fl_selection_none(parts->partition->rows);
    for (const fl_part *part = parts->all.items; part < parts->all.items + parts->all.count;
         part++) {
        if (!part->partition || (only_wanted ? !part->wanted || part->repeats : part->fold >= 0))
            continue;
        fl_selection rows = fl_partition_rows(part->partition, part->index);
        fl_selection_unite(&all, &rows);
        fl_selection_free(&rows);
    }
    return all;
}

/* A partition does not keep why a row is in no split, so the leaks are told by dividing again
 * without that option. */
static bool find_leaks(const fl_exporter *e, const fl_selection *placed, fl_selection *out,
                       fl_error *err)
{
    fl_recipe *recipe = fl_recipe_ref(fl_pipeline_recipe(e->pipeline));
    fl_recipe_unset(&recipe, FL_OPT(split, drop_leaks));
    fl_pipeline *other = fl_pipeline_open_beside(e->pipeline, recipe);
    const fl_parts *parts = fl_pipeline_parts(other, true, err);
    bool ok = parts != NULL;
    if (ok) {
        *out = rows_in_parts(parts, false);
        fl_selection_subtract(out, placed);
    }
    fl_pipeline_close(other);
    fl_recipe_unref(recipe);
    return ok;
}

static bool list_unplaced(listing *l, fl_error *err)
{
    const fl_parts *parts = l->e->parts;
    const fl_row_counts *counts = &parts->partition->counts;
    fl_stream *rows = parts->streams.items[0];
    const char *reasons[2] = {0}; /* the sizes', and then the leaks' */
    for (size_t i = 0; i < counts->lines.count; i++)
        if (counts->lines.items[i].outcome == FL_LEFT_OUT)
            reasons[reasons[0] != NULL] = counts->lines.items[i].reason;
    fl_selection placed = rows_in_parts(parts, false), written = rows_in_parts(parts, true),
                 unplaced = fl_selection_all(placed.total), leaks = fl_selection_none(placed.total);
    bool ok = true;
    if (reasons[1]) {
        fl_selection_free(&leaks);
        ok = find_leaks(l->e, &placed, &leaks, err);
    }
    if (ok) {
        fl_selection_subtract(&unplaced, &placed);
        fl_selection_subtract(&unplaced, &leaks);
        fl_selection_subtract(&placed, &written);
    }
    ok = ok && fl_read_as_left_out(rows, &unplaced, reasons[0], &l->reader, err) &&
         fl_read_as_left_out(rows, &leaks, reasons[1], &l->reader, err) &&
         fl_read_as_left_out(rows, &placed, FL_NOT_CHOSEN, &l->reader, err);
    fl_selection *all[] = {&placed, &written, &unplaced, &leaks};
    for (size_t i = 0; i < FL_COUNT(all); i++)
        fl_selection_free(all[i]);
    return ok;
}

static bool list_whole(listing *l, fl_stream *rows, fl_error *err)
{
    uint64_t count;
    if (!fl_stream_count(rows, l->e->job, &count, err))
        return false;
    fl_selection all = fl_selection_all(count);
    return fl_read_as_left_out(rows, &all, FL_NOT_CHOSEN, &l->reader, err);
}

/* Folds overlap, and a row is listed for the first part that has it. */
static fl_stream *fresh_rows(const fl_part *part, fl_selection *seen)
{
    if (!part->partition)
        return fl_part_stream(part);
    fl_selection own = fl_partition_rows(part->partition, part->index),
                 fresh = fl_selection_none(seen->total);
    fl_selection_unite(&fresh, &own);
    fl_selection_subtract(&fresh, seen);
    fl_selection_unite(seen, &fresh);
    fl_stream *rows = fresh.count == own.count ? fl_part_stream(part)
                                               : fl_stream_select(part->stream, &fresh, NULL);
    fl_selection_free(&own);
    fl_selection_free(&fresh);
    return rows;
}

static bool list_later_stages(listing *l, const fl_variant *variant, const fl_stream *stream,
                              fl_error *err)
{
    const fl_parts *parts = l->e->parts;
    fl_recipe *recipe = fl_recipe_for_writer(l->e, variant->recipe);
    fl_pipeline *pipeline = fl_pipeline_open_beside(l->e->pipeline, recipe);
    fl_selection seen = fl_selection_none(parts->partition ? parts->partition->rows : 0);
    bool ok = true;
    for (const fl_part *part = parts->all.items; ok && part < parts->all.items + parts->all.count;
         part++) {
        if (part->stream != stream || !part->wanted || part->repeats)
            continue;
        fl_stream *rows = fresh_rows(part, &seen),
                  *output = fl_pipeline_apply(pipeline, rows, part->fold, FL_RENDER, FL_BATCH, err);
        ok = output && fl_read_left_out(output, rows, &l->reader, err);
        fl_stream_unref(output);
        fl_stream_unref(rows);
    }
    fl_selection_free(&seen);
    fl_pipeline_close(pipeline);
    fl_recipe_unref(recipe);
    return ok;
}

static bool list_all(listing *l, fl_variants variants, fl_error *err)
{
    const fl_parts *parts = l->e->parts;
    size_t chosen;
    const fl_dataset *dataset = fl_pipeline_dataset(l->e->pipeline, &chosen, err);
    bool ok = dataset != NULL;
    for (size_t i = 0; ok && i < parts->streams.count; i++) {
        fl_stream *rows = parts->streams.items[i];
        const char *split = fl_dataset_split_name(dataset, split_at(i, chosen));
        turn_to(l, split, NULL);
        ok = list_steps(l, split_at(i, chosen), err) &&
             (i > 0 || !parts->partition || list_unplaced(l, err));
        for (const fl_part *part = parts->all.items;
             ok && part < parts->all.items + parts->all.count; part++)
            ok =
                part->stream != rows || part->partition || part->wanted || list_whole(l, rows, err);
        for (size_t k = 0; ok && k < variants.count && !l->e->config.assignments; k++) {
            turn_to(l, split, variants.items[k].folder);
            ok = list_later_stages(l, &variants.items[k], rows, err);
        }
    }
    return ok;
}

bool fl_left_out_write(fl_exporter *e, fl_variants variants, fl_error *err)
{
    const char *path = e->config.left_out, *inside = path_inside(e);
    fl_compression compression = fl_compression_of(path);
    listing l = {e,
                 inside ? fl_export_open(e, inside, compression, err)
                        : fl_export_open_held(e, path, compression, &e->held_left_out, err),
                 .reader = {&l, put_line, take_lines, e->job}};
    bool ok = l.output && list_all(&l, variants, err) &&
              (inside ? fl_export_commit(e, l.output,
                                         (fl_export_file){inside, .fold = -1, .rows = l.rows}, err)
                      : fl_output_commit(l.output, err));
    fl_output_close(l.output);
    fl_buf_free(&l.start);
    return ok;
}
