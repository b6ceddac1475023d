#include "inspect/editing/patched.h"

#include "io/file.h"
#include "pipeline/catalog.h"
#include "stage/source/matching.h"
#include "value/paths.h"

static bool take_matches(const fl_stage_type *type, const void *config, fl_binding *binding,
                         void *source, fl_error *err)
{
    return type != &fl_patch_stage ||
           (((fl_patched_source *)source)->matches = fl_bind_matches(config, binding, err));
}

bool fl_patched_open(fl_patched_source *source, fl_pipeline *pipeline, fl_error *err)
{
    size_t chosen;
    const fl_dataset *dataset = fl_pipeline_dataset(pipeline, &chosen, err);
    *source = (fl_patched_source){pipeline, .dataset = dataset};
    if (!dataset || !(source->rows = fl_pipeline_source(pipeline, chosen, err)) ||
        !fl_pipeline_visit(pipeline, take_matches, source, err))
        return false;
    source->split =
        fl_dataset_split_count(dataset) > 1 ? fl_dataset_split_name(dataset, chosen) : NULL;
    fl_source *files = fl_stream_source(source->rows);
    if (fl_dataset_config_name(dataset, 1) || (files && fl_source_sheet_name(files, 1)))
        source->subset = fl_subset_name(dataset, files);
    source->cursor = files ? fl_cursor_open(files, FL_ALL_FIELDS) : NULL;
    const fl_matches *matches = source->matches ? source->matches->value : NULL;
    const fl_patch *patch = matches ? matches->patch->value : &(const fl_patch){0};
    const char *id = fl_id_field(&FL_CONFIG(fl_pipeline_recipe(pipeline), patch), patch);
    source->edits = matches ? matches->of_splits[chosen] : (fl_edits){0};
    source->patch = matches ? patch : NULL;
    source->line_count = patch->lines.count;
    source->id_field = fl_schema_at(fl_stream_schema(source->rows), fl_cstr(id)) ? id : NULL;
    return source->id_field || strcmp(id, FL_USUAL_ID) == 0 ||
           fl_require_field(fl_stream_schema(source->rows), fl_cstr(id), err) ||
           fl_context(err, "--id");
}

fl_key fl_patched_stamp(const fl_patched_source *source)
{
    fl_key stamp = {0};
    const char *file;
    for (size_t i = 0; (file = fl_dataset_file(source->dataset, i)); i++)
        stamp = fl_path_is_file(file) ? fl_key_join(stamp, fl_stamp_key(file)) : stamp;
    return stamp;
}

bool fl_patched_read(fl_patched_source *source, uint64_t number, fl_arena *arena, fl_row *out,
                     fl_error *err)
{
    bool found;
    fl_page_row mixed = {0};
    size_t got = 0;
    bool ok = source->cursor
                  ? fl_cursor_read(source->cursor, number, arena, out, &found, err)
                  : fl_stream_page(source->rows, number, 1, fl_pipeline_job(source->pipeline),
                                   arena, &mixed, &got, err);
    if (!source->cursor) {
        *out = mixed.row;
        found = got > 0;
    }
    return ok && (found || fl_fail(err, FL_BAD_ROW, "the source has no row %" PRIu64, number));
}

typedef struct {
    uint64_t item;
    fl_arena *arena;
    fl_page_row *out;
} seeking;

static bool take_item(void *context, void *partial, const fl_row *row, fl_arena *arena,
                      fl_error *err)
{
    (void)partial, (void)arena, (void)err;
    const seeking *s = context;
    if (row->item == s->item)
        *s->out = (fl_page_row){fl_row_copy(row, s->arena), NULL};
    return true;
}

static bool run_steps(fl_pipeline *pipeline, const fl_row *row, seeking *s, fl_error *err)
{
    fl_stream *before = fl_pipeline_steps(pipeline, 0, err),
              *after = before ? fl_pipeline_steps(pipeline, FL_ALL_STEPS, err) : NULL;
    if (!after)
        return false;
    fl_stream *one = fl_stream_of_rows(fl_stream_schema(before), row, 1, 1),
              *made = fl_stream_rebase(after, before, one, err);
    bool ok = made &&
              fl_pass_run(made, &(fl_pass){.reads = FL_ALL_FIELDS, .context = s, .add = take_item},
                          NULL, err);
    fl_stream_unref(made);
    fl_stream_unref(one);
    return ok;
}

bool fl_patched_row(fl_patched_source *source, fl_row_id id, fl_arena *arena, fl_page_row *out,
                    fl_error *err)
{
    fl_arena scratch = {0};
    fl_row row;
    fl_edits edits = fl_edits_of_row(source->edits, id.number);
    *out = (fl_page_row){{fl_map(NULL, 0), FL_STR(""), .number = id.number, .item = id.item},
                         "the steps no longer make this row"};
    bool ok = fl_patched_read(source, id.number, &scratch, &row, err);
    if (ok && edits.count > 0)
        row = fl_row_with(&row, row.value);
    ok = ok && fl_edits_set(edits, fl_stream_schema(source->rows), &row.value, &scratch, err) &&
         fl_edits_remove(edits, &row.value, &scratch, err) &&
         run_steps(source->pipeline, &row, &(seeking){id.item, arena, out}, err);
    fl_arena_free(&scratch);
    if (!ok && err->status == FL_BAD_ROW)
        out->problem = fl_arena_format(arena, "%s", err->message);
    return ok || err->status == FL_BAD_ROW;
}

void fl_patched_close(fl_patched_source *source)
{
    fl_cursor_close(source->cursor);
    fl_result_unref(source->matches);
    fl_stream_unref(source->rows);
}

void fl_row_edits_add(fl_row_edits *edits, fl_str path, const fl_value *was, fl_arena *arena)
{
    fl_buf text = {0};
    fl_path_dotted(path, &text);
    fl_str dotted = fl_arena_take(arena, &text);
    for (size_t i = 0; i < edits->values.count; i++)
        if (fl_str_eq(edits->values.items[i].path, dotted))
            return;
    fl_value *copy = was ? FL_ARENA_NEW(arena, fl_value) : NULL;
    if (copy)
        *copy = fl_value_copy(was, arena);
    FL_ARENA_PUSH(arena, edits->values, (fl_edited_value){dotted, copy});
}

const fl_edited_value *fl_row_edits_at(const fl_row_edits *edits, fl_str path)
{
    fl_buf dotted = {0};
    const fl_edited_value *found = NULL;
    if (edits->values.count > 0)
        fl_path_dotted(path, &dotted);
    for (size_t i = edits->values.count; i-- > 0;)
        found = fl_paths_meet(edits->values.items[i].path, fl_buf_view(&dotted))
                    ? &edits->values.items[i]
                    : found;
    fl_buf_free(&dotted);
    return found;
}

fl_row_edits fl_patched_edits(const fl_patched_source *source, uint64_t number, fl_arena *arena)
{
    fl_edits edits = fl_edits_of_row(source->edits, number);
    fl_row_edits out = {fl_edits_drop(edits), .note = fl_arena_str(arena, fl_edits_note(edits))};
    for (size_t i = 0; i < edits.count; i++) {
        const fl_patch_line *line = edits.items[i].line;
        for (size_t k = 0; k < line->set.len; k++)
            fl_row_edits_add(&out, line->set.members[k].key,
                             fl_map_get(&line->was, line->set.members[k].key), arena);
    }
    return out;
}
