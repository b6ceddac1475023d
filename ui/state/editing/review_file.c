#include "ui/state/editing/review_file.h"

#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "io/output.h"
#include "pipeline/catalog.h"
#include "ui/state/xdg.h"

/* The file has a mark, the place in this machine's byte order, and then what fl_loader reads. */
#define MARK "review 1"
#define PLACE_AT (sizeof MARK - 1)
#define LIST_AT (PLACE_AT + sizeof(uint64_t))
#define FOLDER "reviews"

/* Rows keep their numbers while the files, and the way that they are read, stay the same. */
static bool key_of_source(const ui_run *run, fl_key *key, fl_error *err)
{
    size_t split;
    const fl_dataset *dataset = fl_pipeline_dataset(run->pipeline, &split, err);
    const fl_section *source = fl_recipe_section(run->question.recipe, &fl_source_stage.options);
    if (dataset && !fl_dataset_has_files(dataset))
        return fl_fail(err, FL_BAD_USAGE,
                       "a review edits one source, and not a mixture; open that source by itself");
    *key = fl_key_add_number((fl_key){0}, split);
    for (size_t i = 0; dataset && fl_dataset_file(dataset, i); i++)
        *key = fl_key_join(*key, fl_stamp_key(fl_dataset_file(dataset, i)));
    for (const fl_setting *setting = source->settings; setting < source->settings + source->count;
         setting++)
        if (setting->option != FL_OPT(source, input) && setting->option != FL_OPT(source, split))
            *key = fl_key_add_text(fl_key_add_text(*key, setting->option->name), setting->value);
    return dataset;
}

/* Chooses among the rows that are shown, before their ids are read, so that there are few. */
static bool choose_rows(const ui_run *run, fl_row_ids *out, fl_error *err)
{
    const ui_new_review_args *args = run->question.args;
    const ui_shown_rows *rows = args->rows;
    bool has_ids = rows && rows->ids.count > 0;
    uint64_t total = !rows     ? 0
                     : has_ids ? rows->ids.count
                               : rows->rows.count,
             state = 0, position = 0;
    fl_stream *all = fl_pipeline_steps(run->pipeline, FL_ALL_STEPS, err);
    if (!all || (!rows && !fl_stream_count_up_to(
                              all, args->sample ? UINT64_MAX : args->first + UI_LONGEST_REVIEW,
                              run->job, &total, err)))
        return false;
    fl_selection drawn =
        fl_selection_sample(args->sample ? total : 0, FL_MIN(args->sample, UI_LONGEST_REVIEW),
                            fl_hash_mix((uint64_t)(ui_now() * 1e6)));
    FL_VEC(uint64_t) chosen = {0};
    for (uint64_t i = 0; i < total && chosen.count + out->count < UI_LONGEST_REVIEW; i++) {
        if (!rows || has_ids || !fl_selection_next(&rows->rows, &state, &position))
            position = i;
        if (args->sample ? !fl_selection_has(&drawn, i) : i < args->first)
            continue;
        if (has_ids)
            FL_PUSH(*out, rows->ids.items[i]);
        else
            FL_PUSH(chosen, position);
    }
    fl_selection positions =
        fl_selection_ordered(rows ? rows->rows.total : total, chosen.items, chosen.count);
    bool ok = chosen.count == 0 || fl_read_row_ids(all, &positions, run->job, out, err);
    fl_selection_free(&positions);
    fl_selection_free(&drawn);
    return ok && (out->count > 0 || fl_fail(err, FL_BAD_INPUT, "there is no row to review"));
}

static bool run_new_review(const ui_run *run, void *result, fl_error *err)
{
    ui_shown_rows *rows = result;
    fl_key key;
    rows->title = fl_arena_format(&rows->base.arena, "%s",
                                  ((const ui_new_review_args *)run->question.args)->title);
    if (!choose_rows(run, &rows->ids, err) || !key_of_source(run, &key, err))
        return false;
    fl_buf saved = {0};
    fl_buf_text(&saved, MARK);
    fl_buf_repeat(&saved, '\0', sizeof(uint64_t));
    fl_buf_varint(&saved, key.low);
    fl_save_cstr(&saved, rows->title);
    fl_buf_varint(&saved, rows->ids.count);
    for (size_t i = 0; i < rows->ids.count; i++) {
        fl_buf_varint(&saved, rows->ids.items[i].number);
        fl_buf_varint(&saved, rows->ids.items[i].item);
    }
    char *path = ui_state_path(FOLDER, run->question.recipe),
         *folder = path ? fl_path_parent(path) : NULL;
    if (!path || !fl_folder_make(folder, err) ||
        !fl_file_write(path, fl_buf_view(&saved), true, err))
        fl_job_warn(run->job, "this review cannot be kept for resuming; check $XDG_STATE_HOME");
    fl_buf_free(&saved);
    free(folder);
    free(path);
    return true;
}

/* The items after one that is left out move up, so such a row's items are gone through again. */
static void start_row_again(const ui_run *run, ui_old_review_result *review)
{
    const fl_row_id *ids = review->rows.ids.items;
    fl_patched_source source;
    fl_error ignored; /* the rows will show it */
    fl_edits edits = fl_patched_open(&source, run->pipeline, &ignored)
                         ? fl_edits_of_row(source.edits, ids[review->place].number)
                         : (fl_edits){0};
    for (size_t i = 0; i < edits.count; i++)
        while (edits.items[i].line->remove.len > 0 && review->place > 0 &&
               ids[review->place - 1].number == ids[review->place].number)
            review->place--;
    fl_patched_close(&source);
}

static bool run_old_review(const ui_run *run, void *result, fl_error *err)
{
    ui_old_review_result *out = result;
    fl_key key;
    fl_buf saved = {0};
    fl_error ignored; /* what cannot be read cannot be resumed */
    char *path = ui_state_path(FOLDER, run->question.recipe);
    bool ok = key_of_source(run, &key, err);
    if (ok && path && fl_file_read(path, &saved, &ignored) && saved.len > LIST_AT &&
        fl_str_starts(fl_buf_view(&saved), FL_STR(MARK))) {
        fl_loader from = {.rest = fl_str_from(fl_buf_view(&saved), LIST_AT)};
        memcpy(&out->place, saved.data + PLACE_AT, sizeof out->place);
        out->is_outdated = fl_load_number(&from, UINT64_MAX) != key.low;
        out->rows.title = fl_load_cstr(&from, &out->rows.base.arena);
        for (size_t left = fl_load_count(&from); left > 0; left--) {
            uint64_t number = fl_load_number(&from, UINT64_MAX);
            FL_PUSH(out->rows.ids, (fl_row_id){number, fl_load_number(&from, UINT64_MAX)});
        }
        if (from.failed || out->is_outdated || !out->rows.title ||
            out->place >= out->rows.ids.count)
            out->rows.ids.count = 0;
        else if (out->rows.ids.items[out->place].item != 0)
            start_row_again(run, out);
    }
    fl_buf_free(&saved);
    free(path);
    return ok;
}

bool ui_has_old_review(const fl_recipe *recipe)
{
    char *path = ui_state_path(FOLDER, recipe);
    bool has = path && fl_path_exists(path);
    free(path);
    return has;
}

void ui_keep_review_place(const fl_recipe *recipe, uint64_t place)
{
    char *path = ui_state_path(FOLDER, recipe);
    int descriptor = path ? open(path, O_WRONLY | O_CLOEXEC) : -1;
    if (descriptor >= 0) {
        /* A review that resumes too early loses nothing. */
        (void)!pwrite(descriptor, &place, sizeof place, PLACE_AT);
        close(descriptor);
    }
    free(path);
}

void ui_forget_review(const fl_recipe *recipe)
{
    char *path = ui_state_path(FOLDER, recipe);
    if (path)
        unlink(path);
    free(path);
}

const ui_query_type ui_new_review_query = {
    sizeof(ui_new_review_result), run_new_review, ui_shown_rows_release, .is_quick = true,
    UI_ARGS(new_review, UI_INPUT(new_review, rows), UI_ARG(new_review, sample),
            UI_ARG(new_review, first), UI_ARG(new_review, title))};
const ui_query_type ui_old_review_query = {sizeof(ui_old_review_result), run_old_review,
                                           ui_shown_rows_release, .is_quick = true};
