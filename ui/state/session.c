#include "ui/state/session.h"

#include <stdlib.h>

#include "inspect/search.h"
#include "pipeline/catalog.h"
#include "template/dialects/pairs.h"

#include "ui/state/recipes.h"

/* A page starts at a multiple of this, so that most moves read nothing. */
#define PAGE_STEP 16
#define SLOW_TOKENIZER 0.05

bool ui_session_open(ui_session *session, const fl_recipe *recipe, unsigned threads, fl_error *err)
{
    if (!ui_pool_open(&session->pool, threads, err))
        return false;
    ui_history_start(&session->history, recipe);
    ui_fetching_start(&session->fetching);
    return true;
}

uint64_t ui_row_count(const ui_session *session, bool *complete)
{
    const ui_page *page = ui_latest(&session->page);
    *complete = session->shown_rows && session->shown_rows->ids.count > 0;
    if (*complete)
        return session->shown_rows->ids.count;
    uint64_t known = page ? fl_stream_known_rows(page->shown, complete) : 0;
    *complete &= session->page.is_fresh || !session->follows_end;
    return page && page->count ? FL_MAX(known, page->first + page->count) : known;
}

const fl_page_row *ui_row_at(const ui_session *session, uint64_t row)
{
    const ui_page *page = ui_latest(&session->page);
    return page && row - page->first < page->count ? &page->rows[row - page->first] : NULL;
}

bool ui_row_is_settled(const ui_session *session)
{
    bool complete;
    ui_row_count(session, &complete);
    if (ui_failure(&session->page))
        return true;
    if (session->follows_end && !complete &&
        (!session->index.is_fresh || session->index.is_running))
        return false;
    return session->page.is_fresh ||
           (!session->is_page_outdated && ui_row_at(session, session->row));
}

bool ui_page_fills_table(const ui_session *session)
{
    const ui_page *page = ui_latest(&session->page);
    return ui_row_at(session, session->top) &&
           (page->reaches_end || ui_row_at(session, session->top + session->height - 1));
}

const char *ui_step_failure(const ui_session *session)
{
    const fl_error *failure = ui_failure(&session->index);
    return failure && ((const ui_index_result *)session->index.result)->has_failing_step
               ? failure->message
               : NULL;
}

void ui_move_row(ui_session *session, int64_t distance)
{
    session->follows_end = distance == INT64_MAX;
    if (!session->follows_end)
        session->row = distance < 0 ? session->row - FL_MIN(session->row, (uint64_t)-distance)
                                    : session->row + (uint64_t)distance;
}

void ui_set_field(ui_session *session, fl_str path)
{
    char *copy = fl_str_dup(path);
    session->field.len = 0;
    fl_buf_text(&session->field, copy);
    fl_buf_cstr(&session->field);
    free(copy);
}

void ui_set_shown_rows(ui_session *session, const ui_shown_rows *shown_rows)
{
    const fl_page_row *current = ui_row_at(session, session->row);
    ui_result_ref(shown_rows);
    ui_result_unref((ui_result *)session->shown_rows);
    session->shown_rows = (ui_shown_rows *)shown_rows;
    session->row = !shown_rows && current ? current->row.position : 0;
    session->follows_end = false;
    ui_query_drop(&session->page);
}

void ui_show_rows(ui_session *session, fl_selection rows, const char *title)
{
    ui_shown_rows *shown_rows = ui_shown_rows_new(rows, title);
    ui_set_shown_rows(session, shown_rows);
    ui_result_unref(&shown_rows->base);
}

const fl_row_edits *ui_edits_at(const ui_session *session, uint64_t row)
{
    const ui_page *page = ui_latest(&session->page);
    return page && row - page->first < page->count ? &page->edits[row - page->first] : NULL;
}

static bool shows_ids(const ui_session *session)
{
    return session->shown_rows && session->shown_rows->ids.count > 0;
}

/* An item is known by its place in its list, which changes when one before it is removed. */
static void unmark_shifted_items(ui_session *session)
{
    for (size_t i = 0; session->marks.count > 0 && i < session->recent.edits.count; i++) {
        const ui_edit_result *made = session->recent.edits.items[i];
        for (size_t k = 0; made->edit.kind == FL_LEAVE_OUT && k < made->ids.count; k++)
            if (made->ids.items[k].item != 0)
                ui_unmark_items(&session->marks, made->ids.items[k].number);
    }
}

void ui_read_patch_anew(ui_session *session)
{
    const char *path = fl_recipe_get(ui_recipe(session), FL_OPT(patch, patch));
    if (!path || (session->recent.edits.count == 0 &&
                  fl_key_equal(fl_cache_stamp(session->pool.cache, path), fl_stamp_key(path))))
        return;
    const fl_page_row *row = ui_row_at(session, session->row);
    uint64_t gone = row && !shows_ids(session)
                        ? ui_recent_left_out_before(&session->recent, fl_id_of(&row->row))
                        : 0;
    /* Positions change, and a review has none. */
    if (session->shown_rows && !shows_ids(session))
        ui_set_shown_rows(session, NULL);
    session->row -= FL_MIN(gone, session->row);
    unmark_shifted_items(session);
    ui_recent_clear(&session->recent);
    ui_pool_renew(&session->pool);
    session->is_page_outdated = true;
}

void ui_adopt_patch(ui_session *session, const char *path)
{
    ui_history_put(&session->history, FL_OPT(patch, patch), path);
    ui_recipe_put(&session->rows_recipe, FL_OPT(patch, patch), path);
    free(session->new_patch);
    session->new_patch = NULL;
}

/* A patch that does not exist is made at the first edit, and until then no query may name it. */
static void set_new_patch_aside(ui_session *session)
{
    const char *path = fl_recipe_get(ui_recipe(session), FL_OPT(patch, patch));
    if (!path ||
        (session->rows_recipe &&
         fl_str_is(fl_cstr(path), fl_recipe_get(session->rows_recipe, FL_OPT(patch, patch)))) ||
        fl_path_exists(path))
        return;
    free(session->new_patch);
    session->new_patch = fl_strdup(path);
    fl_recipe *recipe = fl_recipe_ref(ui_recipe(session));
    fl_recipe_unset(&recipe, FL_OPT(patch, patch));
    ui_history_amend(&session->history, recipe);
}

static bool has_same_source(const fl_recipe *a, const fl_recipe *b)
{
    fl_recipe *other = fl_recipe_ref(a);
    ui_recipe_take_group(&other, b, &fl_source_stage.options);
    /* Any change may give a mixture's rows other numbers. */
    bool same = fl_recipe_equal(a, other) && !FL_HAS_STAGE(a, mix) && !FL_HAS_STAGE(b, mix);
    fl_recipe_unref(other);
    return same;
}

static void follow_recipe(ui_session *session)
{
    set_new_patch_aside(session);
    fl_recipe *rows = fl_recipe_through(ui_recipe(session), FL_STEPS);
    if (session->rows_recipe && !fl_recipe_equal(rows, session->rows_recipe)) {
        ui_set_shown_rows(session, NULL);
        ui_read_patch_anew(session);
        if (!has_same_source(rows, session->rows_recipe)) {
            ui_marks_free(&session->marks);
            session->stamp = (fl_key){0};
        }
        session->row = 0;
        ui_fetching_rewind(&session->fetching);
        session->has_guessed = false;
        session->is_page_outdated = true;
    }
    fl_recipe_unref(session->rows_recipe);
    session->rows_recipe = rows;
}

static void keep_first_stamp(ui_session *session)
{
    const ui_page *page = ui_answer(&session->page);
    if (page && fl_key_equal(session->stamp, (fl_key){0}))
        session->stamp = page->stamp;
}

/* Once, so that scrolling does not change it. */
static void guess_text_field(ui_session *session, const ui_page *page)
{
    fl_arena arena = {0};
    const char *text = fl_find_text_field(page->schema, page->rows, page->count, &arena);
    free(session->text_field);
    session->text_field = text ? fl_strdup(text) : NULL;
    session->has_guessed = true;
    fl_arena_free(&arena);
}

static void choose_field(ui_session *session, const ui_page *page)
{
    fl_str path = fl_buf_view(&session->field);
    if (!session->has_guessed)
        guess_text_field(session, page);
    if (page->schema->field_count == 0 ||
        (path.len > 0 && fl_schema_field(page->schema, fl_schema_root(page->schema, path), 0)) ||
        fl_value_at(page->count ? &page->rows->row.value : NULL, path))
        return;
    ui_set_field(session,
                 session->text_field ? fl_cstr(session->text_field) : page->schema->fields[0].name);
}

bool ui_lacks_chat_template(const ui_session *session)
{
    const ui_page *page = ui_latest(&session->page);
    if (!page || fl_template_mode_of(ui_recipe(session)) != FL_NO_TEMPLATE)
        return false;
    const char *answer = fl_answer_field(fl_form_of(page->schema, NULL), 0),
               *field = answer ? answer : session->text_field;
    const fl_type *type = field ? fl_schema_at(page->schema, fl_cstr(field)) : NULL;
    return type && type->item &&
           (type->item->kind == FL_TYPE_STRUCT || type->item->kind == FL_TYPE_MIXED);
}

void ui_session_update(ui_session *session)
{
    if (!fl_recipe_source(ui_recipe(session)))
        return;
    keep_first_stamp(session);
    follow_recipe(session);
    ui_recent_apply(&session->recent, &session->page);
    const ui_page *page = ui_latest(&session->page);
    bool complete;
    uint64_t count = ui_row_count(session, &complete), height = FL_MAX(session->height, 1);
    if (page && (session->follows_end || (complete && session->row >= count)))
        session->row = count - (count > 0);
    session->top = FL_MIN(session->top, complete ? count - FL_MIN(count, height) : session->row);
    session->top =
        FL_MAX(FL_MIN(session->top, session->row), session->row - FL_MIN(session->row, height - 1));
    if (page)
        choose_field(session, page);
    ui_fetching_update(&session->fetching, &session->pool, ui_recipe(session),
                       session->is_page_outdated ? NULL : ui_answer(&session->page));
    /* The first page comes first, and has the disk to itself. */
    if ((session->page.result || session->index.pool) &&
        (!session->pool.sample || session->follows_end))
        UI_WANT_PLAIN(session, &session->index, index, fl_recipe_ref(session->rows_recipe));
    const ui_index_result *index = (const ui_index_result *)session->index.result;
    session->wants_identities |=
        session->new_patch || fl_recipe_get(session->rows_recipe, FL_OPT(patch, patch));
    if (page && session->wants_identities)
        UI_WANT_PLAIN(session, &session->identities, identities, ui_recipe_to(session, FL_SOURCE));
    UI_WANT(session, &session->page, page,
            shows_ids(session) ? fl_recipe_of_all_rows(session->rows_recipe)
                               : fl_recipe_ref(session->rows_recipe),
            session->shown_rows, .first = session->top / PAGE_STEP * PAGE_STEP,
            .count = (height / PAGE_STEP + 2) * PAGE_STEP, .revision = index ? index->revision : 0,
            .failure = ui_step_failure(session));
    session->is_page_outdated &= !session->page.is_fresh;
}

const ui_tokenizer *ui_want_tokenizer(ui_session *session)
{
    fl_recipe *recipe = fl_recipe_new(fl_stage_catalog);
    const fl_option *const options[] = {
        FL_OPT(tokenize, tokenizer), FL_OPT(tokenize, tokenizer_sha256),
        FL_OPT(template, chat),      FL_OPT(tokenize, cased),
        FL_OPT(tokenize, segmenter), FL_OPT(tokenize, segmenter_command)};
    for (size_t i = 0; i < FL_COUNT(options); i++)
        ui_recipe_put(&recipe, options[i], fl_recipe_get(ui_recipe(session), options[i]));
    const ui_tokenizer *loaded = UI_WANT_PLAIN(session, &session->tokenizer, tokenizer, recipe);
    /* One that has to be downloaded is not worth a frame's wait. */
    session->tokenizer.can_lag =
        ui_now() - session->tokenizer.started_at > SLOW_TOKENIZER && session->tokenizer.is_running;
    return loaded;
}

const void *ui_want_for_row(ui_session *session, ui_query *query, const ui_query_type *type,
                            fl_recipe *recipe, void *args)
{
    const ui_page *page = ui_answer(&session->page);
    if (!page || !ui_row_at(session, session->row)) {
        fl_recipe_unref(recipe);
        return NULL;
    }
    *(ui_row_args *)args = (ui_row_args){page, session->row - page->first};
    return ui_want(&session->pool, query, type, recipe, args);
}

void ui_session_close(ui_session *session)
{
    ui_pool_close(&session->pool);
    ui_result_unref((ui_result *)session->shown_rows);
    ui_history_free(&session->history);
    ui_prompts_free(&session->prompts);
    fl_recipe_unref(session->rows_recipe);
    ui_marks_free(&session->marks);
    ui_recent_clear(&session->recent);
    free(session->new_patch);
    fl_buf_free(&session->field);
    free(session->text_field);
}
