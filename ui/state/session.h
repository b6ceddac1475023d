/* What every screen shares: the recipe, the row and field at hand, and the page of rows in sight.
 */
#ifndef UI_STATE_SESSION_H
#define UI_STATE_SESSION_H

#include "dataset/dataset.h"
#include "dataset/selection.h"
#include "pipeline/stream.h"
#include "tokenize/tokenizer.h"
#include "ui/state/history.h"
#include "ui/state/recipes.h"
#include "ui/state/task.h"

/* Some of the rows, shown in place of all. It is no part of the recipe. */
typedef struct {
    ui_result base;
    fl_selection rows; /* positions after the steps */
    const char *title;
} ui_lens;

typedef struct {
    ui_result base;
    fl_dataset *dataset;
    size_t split;
    fl_stream *all, *shown; /* after the steps, and after the lens */
    const fl_schema *schema;
    uint64_t first;
    fl_page_row *rows; /* each with its `position` in `all` */
    size_t count;
    bool reaches_end;
} ui_page;

typedef struct {
    ui_result base;
    fl_tokenizer *tokenizer;
} ui_tokenizer;

typedef struct {
    ui_result base;
    uint64_t position;
    const char *path;
} ui_found;

typedef struct {
    ui_pool pool;
    ui_history history;
    ui_task index, page, tokenizer;
    fl_recipe *rows_recipe; /* that the cursor, the marks and the lens belong to */
    ui_lens *lens;
    uint64_t row, top; /* the cursor, and the first row in sight */
    size_t height;
    bool follows_end;
    fl_buf field;     /* a path */
    char *text_field; /* the likeliest, or NULL */
    bool has_guessed; /* that, since the rows last changed */
    fl_selection marks;
} ui_session;

extern const ui_task_type ui_search_task;
void ui_lens_release(void *lens);

FL_MUST_USE bool ui_session_open(ui_session *session, const fl_recipe *recipe, unsigned threads,
                                 fl_error *err);
/* Asks for the page and the index, and keeps the cursor among the rows. */
void ui_session_update(ui_session *session);
void ui_session_close(ui_session *session);

static inline const fl_recipe *ui_recipe(const ui_session *session)
{
    return ui_history_recipe(&session->history);
}

/* The row at a place in the table, or NULL if the page lacks it. */
const fl_page_row *ui_row_at(const ui_session *session, uint64_t row);
/* Whether the page has every row that is in sight. */
bool ui_page_fills_table(const ui_session *session);
uint64_t ui_row_count(const ui_session *session, bool *complete);
void ui_move_row(ui_session *session, int64_t distance);
void ui_set_field(ui_session *session, fl_str path);
/* Takes a reference. NULL shows all rows again, from the row at hand. */
void ui_set_lens(ui_session *session, const ui_lens *lens);
/* Takes over the selection. */
void ui_show_rows(ui_session *session, fl_selection rows, const char *title);
void ui_toggle_mark(ui_session *session, uint64_t position);
/* Whether the rows' text is a chat's turns, for which there is no template yet. */
bool ui_lacks_chat_template(const ui_session *session);
/* The recipe's tokenizer, or NULL until it is loaded. */
const ui_tokenizer *ui_want_tokenizer(ui_session *session);
/* Asks a task about the row at hand: the input is the page, and the first number the row's place
 * in it. Takes over the recipe. */
const void *ui_want_for_row(ui_session *session, ui_task *task, const ui_task_type *type,
                            fl_recipe *recipe, uint64_t number);
/* For such a task. A row that cannot be read fails with its problem. */
const fl_row *ui_asked_row(const ui_run *run, fl_stream **rows, fl_error *err);
/* The recipe with those groups, and all that tokenizing takes: the field at hand, unless it names
 * a field or has a template. */
FL_RETURNS_NONNULL fl_recipe *ui_tokenizing_recipe(const ui_session *session, const char *groups);

#endif
