#include "ui/state/queries/browsing.h"

#include <stdlib.h>

#include "inspect/steps.h"
#include "stage/tokenizer.h"

void ui_shown_rows_release(void *shown_rows)
{
    fl_selection_free(&((ui_shown_rows *)shown_rows)->rows);
    free(((ui_shown_rows *)shown_rows)->ids.items);
}

ui_shown_rows *ui_shown_rows_new(fl_selection rows, const char *title)
{
    static const ui_query_type type = {sizeof(ui_shown_rows), .release = ui_shown_rows_release};
    ui_shown_rows *shown_rows = ui_result_new(&type);
    shown_rows->rows = rows;
    shown_rows->title = fl_arena_str(&shown_rows->base.arena, fl_cstr(title)).ptr;
    return shown_rows;
}

ui_shown_rows *ui_rows_with_ids(const fl_row_id *ids, size_t count)
{
    ui_shown_rows *rows = ui_shown_rows_new((fl_selection){0}, "");
    for (size_t i = 0; i < count; i++)
        FL_PUSH(rows->ids, ids[i]);
    return rows;
}

bool ui_read_ids(const ui_run *run, const ui_shown_rows *rows, fl_row_ids *out, fl_error *err)
{
    for (size_t i = 0; rows && i < rows->ids.count; i++)
        FL_PUSH(*out, rows->ids.items[i]);
    if (rows && rows->ids.count > 0)
        return true;
    fl_stream *all = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    return all && fl_read_row_ids(all, rows ? &rows->rows : NULL, run->job, out, err);
}

fl_stream *ui_shown_stream(fl_stream *all, const ui_shown_rows *shown_rows, fl_job *job,
                           fl_error *err)
{
    uint64_t total;
    if (!shown_rows)
        return fl_stream_ref(all);
    if (!fl_stream_count_up_to(all, shown_rows->rows.total, job, &total, err))
        return NULL;
    if (total < shown_rows->rows.total) {
        fl_error_set(err, FL_BAD_INPUT, "those rows are gone; Esc shows all rows");
        return NULL;
    }
    fl_selection chosen = fl_selection_copy(&shown_rows->rows);
    return fl_stream_select(all, &chosen, NULL);
}

static bool index_source(const ui_run *run, fl_dataset *dataset, size_t split, unsigned *revision,
                         fl_error *err)
{
    fl_source *source = fl_dataset_source(dataset, split, run->job, err);
    if (!source || !fl_source_index(source, run->job, err) ||
        !fl_source_infer_schema(source, run->job, err))
        return false;
    fl_dataset_compare_counts(dataset, run->job);
    *revision = fl_source_state(source).revision;
    return true;
}

/* Publishes the source's revision each time that the rows may read differently. */
static bool run_index(const ui_run *run, void *result, fl_error *err)
{
    fl_job *job = run->job;
    size_t split;
    fl_dataset *dataset = fl_pipeline_dataset(run->pipeline, &split, err);
    ui_index_result *out = result;
    if (!dataset ||
        (fl_dataset_has_files(dataset) && !index_source(run, dataset, split, &out->revision, err)))
        return false;
    ui_index_result *early = ui_result_new(run->query->type);
    early->revision = out->revision;
    early->base.is_partial = true;
    ui_publish(run, early);
    fl_buf note = {0};
    bool ok = fl_try_steps(run->pipeline, FL_ALL_STEPS, &(uint64_t){0}, &note, err);
    out->note = fl_arena_take(&out->base.arena, &note).ptr;
    out->has_failing_step = !ok && fl_recipe_step_count(run->question.recipe) > 0;
    return ok && fl_dataset_find_unlisted(dataset, job, err);
}

static bool read_by_position(const ui_run *run, ui_page *page, fl_error *err)
{
    const ui_page_args *args = run->question.args;
    const ui_shown_rows *shown_rows = args->shown_rows;
    uint64_t wanted = args->count;
    if (!(page->shown = ui_shown_stream(page->all, shown_rows, run->job, err)))
        return false;
    if (!fl_stream_page(page->shown, page->first, wanted, run->job, &page->base.arena, page->rows,
                        &page->count, err))
        return false;
    for (size_t i = 0; !shown_rows && i < page->count; i++)
        page->rows[i].row.position = page->first + i;
    return true;
}

static bool read_by_id(fl_patched_source *source, const ui_page_args *args, ui_page *page,
                       fl_error *err)
{
    const fl_row_ids *ids = &args->shown_rows->ids;
    page->shown = fl_stream_ref(page->all);
    for (; page->count < args->count && args->first + page->count < ids->count; page->count++)
        if (!fl_job_check(fl_pipeline_job(source->pipeline), err) ||
            !fl_patched_row(source, ids->items[args->first + page->count], &page->base.arena,
                            &page->rows[page->count], err))
            return false;
    /* Only roughly; it is where the cursor goes afterwards. */
    for (size_t i = 0; i < page->count; i++)
        page->rows[i].row.position = page->rows[i].row.number;
    return true;
}

static bool run_page(const ui_run *run, void *result, fl_error *err)
{
    ui_page *page = result;
    const ui_page_args *args = run->question.args;
    fl_arena *arena = &page->base.arena;
    if (args->failure)
        return fl_fail(err, FL_BAD_INPUT, "%s", args->failure);
    if (!(page->dataset = fl_pipeline_dataset(run->pipeline, &page->split, err)) ||
        (fl_dataset_has_files(page->dataset) &&
         !(page->source = fl_dataset_source(page->dataset, page->split, run->job, err))) ||
        !(page->all = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err)))
        return false;
    page->all = fl_stream_ref(page->all);
    page->schema = fl_stream_schema(page->all);
    page->first = args->first;
    page->rows = FL_ARENA_ARRAY(arena, fl_page_row, args->count);
    fl_patched_source source;
    bool ok =
        fl_patched_open(&source, run->pipeline, err) &&
        (args->shown_rows && args->shown_rows->ids.count > 0 ? read_by_id(&source, args, page, err)
                                                             : read_by_position(run, page, err));
    page->reaches_end = page->count < args->count;
    page->unfetched = fl_dataset_unfetched(page->dataset);
    if (ok && page->unfetched && page->count)
        page->read_rows =
            fl_source_chunk_end((fl_source *)page->source, page->rows[page->count - 1].row.number);
    page->stamp = ok ? fl_patched_stamp(&source) : (fl_key){0};
    page->patch_lines = source.line_count;
    page->id_field = source.id_field ? fl_arena_format(arena, "%s", source.id_field) : NULL;
    page->edits = FL_ARENA_ARRAY(arena, fl_row_edits, page->count);
    for (size_t i = 0; i < page->count; i++)
        page->edits[i] = fl_patched_edits(&source, page->rows[i].row.number, arena);
    fl_patched_close(&source);
    return ok;
}

static void release_page(void *page)
{
    fl_stream_unref(((ui_page *)page)->all);
    fl_stream_unref(((ui_page *)page)->shown);
}

static bool run_tokenizer(const ui_run *run, void *result, fl_error *err)
{
    fl_job_report(run->job, "loading the tokenizer", -1, 0);
    ui_tokenizer *out = result;
    out->tokenizer =
        fl_recipe_tokenizer(run->question.recipe, fl_pipeline_cache(run->pipeline), run->job, err);
    if (!out->tokenizer)
        return false;
    const char *name = fl_tokenizer_about(out->tokenizer)->name;
    out->name = strcmp(name, ".") == 0 ? "this folder's tokenizer" : name;
    return true;
}

static void release_tokenizer(void *result)
{
    fl_tokenizer_unref(((ui_tokenizer *)result)->tokenizer);
}

const ui_query_type ui_index_query = {sizeof(ui_index_result), .run = run_index};
const ui_query_type ui_page_query = {sizeof(ui_page), run_page, release_page, .is_quick = true,
                                     UI_ARGS(page, UI_INPUT(page, shown_rows), UI_ARG(page, first),
                                             UI_ARG(page, count), UI_ARG(page, revision),
                                             UI_ARG(page, failure))};
const ui_query_type ui_tokenizer_query = {sizeof(ui_tokenizer), run_tokenizer, release_tokenizer,
                                          .is_quick = true};
