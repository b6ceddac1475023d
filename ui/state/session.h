/* What every screen shares: the recipe, the row and field at hand, and the rows in sight. */
#ifndef UI_STATE_SESSION_H
#define UI_STATE_SESSION_H

#include "ui/state/editing/marks.h"
#include "ui/state/editing/recent.h"
#include "ui/state/fetching.h"
#include "ui/state/history.h"
#include "ui/state/prompts.h"
#include "ui/state/queries/browsing.h"
#include "ui/state/query.h"
#include "ui/state/recipes.h"

typedef struct {
    ui_pool pool;
    ui_history history;
    ui_prompts prompts;
    ui_query index, page, tokenizer, picture;
    fl_recipe *rows_recipe; /* that the cursor and the shown rows belong to */
    ui_shown_rows *shown_rows;
    uint64_t row, top; /* the cursor, and the first row in sight */
    size_t height;
    bool follows_end;
    bool is_page_outdated; /* by another recipe or patch */
    fl_buf field;          /* a path */
    char *text_field;      /* the likeliest, or NULL */
    bool has_guessed;      /* that, since the rows last changed */
    ui_marks marks;
    fl_key stamp; /* of the source's files when their first rows were read; or zero */

    ui_fetching fetching;

    ui_recent recent;
    char *new_patch;       /* --patch, while there is no such file; or NULL */
    bool wants_identities; /* an edit is likely */
    ui_query identities;
} ui_session;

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
/* What the screens call a row: its number in the source. The rows that were made from one source
 * row would share that, so they go by their positions, as the counter and `:` do. */
static inline uint64_t ui_row_number(const fl_page_row *row)
{
    return row->row.item ? row->row.position : row->row.number;
}

/* Whether ui_row_at gives the row that the cursor is on, or never will: no other is on its way. */
bool ui_row_is_settled(const ui_session *session);
/* Whether the page has every row that is in sight. */
bool ui_page_fills_table(const ui_session *session);
uint64_t ui_row_count(const ui_session *session, bool *complete);
/* Why a step fails on some row, in sight or not; or NULL. What would not meet that row takes this
 * as an argument, and fails with it. */
const char *ui_step_failure(const ui_session *session);
void ui_move_row(ui_session *session, int64_t distance);
void ui_set_field(ui_session *session, fl_str path);
/* Takes a reference. NULL shows all rows again, from the row at hand. */
void ui_set_shown_rows(ui_session *session, const ui_shown_rows *shown_rows);
/* Takes over the selection. */
void ui_show_rows(ui_session *session, fl_selection rows, const char *title);
/* What has been done to the row at a place in the table; NULL if the page lacks it. */
const fl_row_edits *ui_edits_at(const ui_session *session, uint64_t row);
/* Reads the rows anew if the patch has changed, and then shows them all. */
void ui_read_patch_anew(ui_session *session);
/* Makes a file that has just been made the recipe's patch. The rows stay as they are shown. */
void ui_adopt_patch(ui_session *session, const char *path);
/* Whether the rows' text is a chat's turns, for which there is no template yet. */
bool ui_lacks_chat_template(const ui_session *session);
/* The recipe's tokenizer, or NULL until it is loaded. */
const ui_tokenizer *ui_want_tokenizer(ui_session *session);
/* ui_want, for arguments that start with ui_row_args, which it fills with the row at hand. */
const void *ui_want_for_row(ui_session *session, ui_query *query, const ui_query_type *type,
                            fl_recipe *recipe, void *args);
#define UI_WANT_FOR_ROW(session, query, name, recipe, ...)                                   \
    ((const ui_##name##_result *)ui_want_for_row(session, query, &ui_##name##_query, recipe, \
                                                 &(ui_##name##_args){__VA_ARGS__}))

/* The recipe up to the end of that phase. A new reference. */
static inline fl_recipe *ui_recipe_to(const ui_session *session, fl_phase last)
{
    return fl_recipe_through(ui_recipe(session), last);
}

#endif
