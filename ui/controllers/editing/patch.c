#include "ui/controllers/editing/patch.h"

#include <stdlib.h>

#include "base/number.h"
#include "io/remote/address.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/sources.h"
#include "ui/controllers/editing/review.h"
#include "ui/controllers/errand.h"

/* OWNER-NAME for a dataset on the hub, since many share a NAME. The caller frees it. */
static char *name_here(const char *url)
{
    fl_arena arena = {0};
    char *name = fl_str_dup(ui_source_name(url, &arena)), *slash = strchr(name, '/');
    if (slash)
        *slash = '-';
    fl_arena_free(&arena);
    return name;
}

/* Beside the source, and named for it and its subset. The caller frees it. */
static char *usual_path(const fl_recipe *recipe)
{
    const char *source = fl_recipe_source(recipe),
               *subset = fl_recipe_get(recipe, FL_OPT(source, config));
    /* Inside a folder, other tools would take it for data. That of a remote source is here. */
    char *whole = fl_is_url(source)                    ? name_here(source)
                  : fl_path_name(source).ptr[0] == '.' ? realpath(source, NULL)
                                                       : NULL;
    fl_str path = fl_cstr(whole ? whole : strcmp(source, "-") == 0 ? "input" : source);
    while (path.len > 1 && path.ptr[path.len - 1] == '/')
        path.len--;
    fl_str format = fl_path_is_folder(source) || whole ? FL_STR("") : fl_path_format(source);
    path.len = format.len ? (size_t)(format.ptr - source) - 1 : path.len;
    bool is_named = subset && !strchr(subset, '/');
    char *usual = fl_format("%.*s%s%s" FL_PATCH_EXTENSION, FL_STR_ARG(path), is_named ? "." : "",
                            is_named ? subset : "");
    free(whole);
    return usual;
}

bool ui_postpone(ui_app *app, void (*action)(ui_app *app))
{
    bool waits = fl_recipe_source(ui_recipe(app->session)) && !ui_row_is_settled(app->session);
    ui_editing_of(app)->postponed = waits ? action : NULL;
    return waits;
}

bool ui_run_postponed(ui_app *app)
{
    void (*action)(ui_app * app) = ui_editing_of(app)->postponed;
    if (!action || !ui_row_is_settled(app->session))
        return false;
    ui_editing_of(app)->postponed = NULL;
    action(app);
    return true;
}

static void say_done(ui_app *app, const ui_edit_result *made)
{
    static const char *const verbs[] = {[FL_CHANGE_VALUES] = "edited",
                                        [FL_LEAVE_OUT] = "left out",
                                        [FL_BRING_BACK] = "brought back",
                                        [FL_WRITE_NOTE] = "noted"};
    ui_say(app, UI_PLAIN, "%s %s row%s; u undoes", verbs[made->edit.kind],
           fl_grouped(made->ids.count).text, fl_plural(made->ids.count));
}

static void ask_path(ui_app *app, const char *path);

static void end_edit(ui_app *app, const ui_question *question, const void *answer)
{
    const ui_edit_result *made = answer;
    const ui_edit_args *args = question->args;
    ui_session *session = app->session;
    bool is_first = !ui_option(app, FL_OPT(patch, patch));
    if (!made->base.ok && is_first && (made->is_path_bad || made->base.error.status == FL_SYSTEM)) {
        ui_editing_of(app)->waiting = ui_result_ref(args->intent);
        ask_path(app, args->path);
        app->asking.error = made->base.error;
        return;
    }
    if (!made->base.ok) {
        ui_say(app, UI_BAD, "nothing was edited: %s", made->base.error.message);
        return;
    }
    if (is_first)
        ui_adopt_patch(session, made->path);
    if (args->intent->rows && args->intent->rows->are_marked)
        ui_marks_free(&session->marks);
    ui_history_push_edit(&session->history, made);
    ui_recent_add(&session->recent, made);
    if (made->found_more || !ui_layer(app, 0)->keeps_rows)
        ui_read_patch_anew(session);
    say_done(app, made);
    if (args->intent->moves_on)
        ui_move_on(app);
}

static void start_edit(ui_app *app, const ui_intent *intent, const char *path)
{
    UI_ERRAND(app, edit, fl_recipe_ref(app->session->rows_recipe), end_edit, intent, path);
    ui_hold_keys(app);
}

static bool take_path(ui_app *app, ui_choice choice, fl_error *err)
{
    ui_editing_state *state = ui_editing_of(app);
    if (!*choice.text)
        return fl_fail(err, FL_BAD_USAGE, "name a file");
    start_edit(app, state->waiting, choice.text);
    ui_result_unref(state->waiting);
    state->waiting = NULL;
    return true;
}

static void ask_path(ui_app *app, const char *path)
{
    ui_ask(app, "Keep the edits in", NULL, path, ui_complete_path, take_path);
    app->asking.help = "The source is never written. Edits go to this patch as they are made, and "
                       "exports apply it.";
}

void ui_edit_rows(ui_app *app, const fl_edit *edit, const ui_shown_rows *rows, bool moves_on)
{
    if (FL_HAS_STAGE(ui_recipe(app->session), mix)) {
        ui_say(app, UI_WARN,
               "a mixture's rows cannot be edited; open the source by itself, and mix its recipe");
        return;
    }
    ui_editing_state *state = ui_editing_of(app);
    const char *path = ui_option(app, FL_OPT(patch, patch));
    const ui_intent *intent = ui_intent_new(edit, rows, app->session->stamp, moves_on);
    ui_result_unref(state->waiting);
    state->waiting = NULL;
    app->session->wants_identities = true;
    if (path || app->session->new_patch) {
        start_edit(app, intent, path ? path : app->session->new_patch);
        ui_result_unref(intent);
        return;
    }
    char *usual = usual_path(ui_recipe(app->session));
    state->waiting = intent;
    ask_path(app, usual);
    free(usual);
}

void ui_edit_row(ui_app *app, const fl_edit *edit, bool moves_on)
{
    const fl_page_row *row = ui_row_at(app->session, app->session->row);
    if (!row || row->problem) {
        ui_say(app, UI_WARN,
               row ? "a patch cannot name a row that is unreadable; :--skip-bad-rows leaves such "
                     "rows out"
                   : "there is no row here");
        return;
    }
    fl_row_id id = fl_id_of(&row->row);
    const ui_shown_rows *rows = ui_rows_with_ids(&id, 1);
    ui_edit_rows(app, edit, rows, moves_on);
    ui_result_unref(rows);
}

/* Only as far as the page reaches, which an edit that was just made is on. */
static void go_to_row(ui_session *session, fl_row_id id)
{
    const ui_page *page = ui_latest(&session->page);
    const fl_row_ids *ids =
        session->shown_rows ? &session->shown_rows->ids : &(const fl_row_ids){0};
    for (size_t i = 0; i < (ids->count || !page ? ids->count : page->count); i++) {
        fl_row_id other = ids->count ? ids->items[i] : fl_id_of(&page->rows[i].row);
        if (fl_compare_row_ids(&other, &id) == 0)
            ui_move_row(session, (int64_t)((ids->count ? i : page->first + i) - session->row));
    }
}

/* Shows an edit that has just been made again, or undone. */
static void show_again(ui_app *app, const ui_edit_result *made, bool forwards)
{
    ui_session *session = app->session;
    bool is_drawn =
        !made->were_removed && ui_layer(app, 0)->keeps_rows &&
        (forwards ? session->recent.edits.count > 0 : ui_recent_remove(&session->recent, made));
    if (is_drawn && forwards)
        ui_recent_add(&session->recent, made);
    if (made->ids.count == 1)
        go_to_row(session, made->ids.items[0]);
    if (!is_drawn)
        ui_read_patch_anew(session);
}

static void end_redo(ui_app *app, const ui_question *question, const void *answer)
{
    const ui_result *result = answer;
    const ui_redo_args *args = question->args;
    /* An edit that is no longer in the file is not in the way of older ones. */
    if (result->ok || result->error.status == FL_BAD_INPUT)
        ui_history_step(&app->session->history, args->forwards);
    if (result->ok)
        show_again(app, args->made, args->forwards);
    ui_say(app, result->ok ? UI_PLAIN : UI_BAD, "%s",
           !result->ok      ? result->error.message
           : args->forwards ? "redone"
                            : "undone");
}

void ui_step_history(ui_app *app, bool forwards)
{
    const ui_edit_result *made = ui_history_edit_ahead(&app->session->history, forwards);
    if (made) {
        UI_ERRAND(app, redo, ui_recipe_copy(app), end_redo, made, forwards);
        ui_hold_keys(app);
    } else if (app->dialog != &ui_review_dialog && app->dialog != &ui_mending_dialog &&
               ui_history_step(&app->session->history, forwards)) {
        ui_say(app, UI_PLAIN, forwards ? "redone" : "undone");
    } else {
        ui_say(app, UI_PLAIN, forwards ? "nothing to redo" : "nothing to undo");
    }
}

static void end_removal(ui_app *app, const ui_question *question, const void *answer)
{
    const ui_result *result = answer;
    if (result->ok)
        ui_history_push_edit(&app->session->history, ((const ui_redo_args *)question->args)->made);
    ui_read_patch_anew(app->session);
    ui_say(app, result->ok ? UI_PLAIN : UI_BAD, "%s",
           result->ok ? "removed the line; u undoes" : result->error.message);
}

void ui_remove_patch_line(ui_app *app, fl_str line, size_t at)
{
    const ui_edit_result *removal = ui_removal_new(ui_option(app, FL_OPT(patch, patch)), line, at);
    UI_ERRAND(app, redo, ui_recipe_copy(app), end_removal, removal, .forwards = true);
    ui_hold_keys(app);
    ui_result_unref(removal);
}

void ui_open_patch(ui_app *app)
{
    if (ui_option(app, FL_OPT(patch, patch)))
        app->dialog = &ui_patch_dialog;
    else
        ui_say(app, UI_PLAIN,
               "there is no edit yet; on screen 1, i edits a value and x leaves a row out");
}

static bool take_patch(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    ui_history_put(&app->session->history, FL_OPT(patch, patch), choice.text);
    return true;
}

static void offer_patch(ui_app *app)
{
    char *usual = usual_path(ui_recipe(app->session));
    if (app->session->new_patch) {
        ui_say(app, UI_PLAIN, "%s is made at the first edit", app->session->new_patch);
    } else if (!ui_option(app, FL_OPT(patch, patch)) && fl_path_is_file(usual)) {
        ui_menu(app, "Edits of this source were found", false, NULL);
        ui_menu_offer(app, (ui_menu_item){"apply them", usual, usual, .reply = take_patch});
        ui_menu_action(app, "not now", "the rows are shown, and exported, as the source has them",
                       NULL);
    }
    free(usual);
}

/* Each waits for the question before it. */
void ui_offer_edits(ui_app *app)
{
    ui_editing_state *state = ui_editing_of(app);
    if (!state->has_offered_patch && (state->has_offered_patch = !ui_is_asking(app)))
        offer_patch(app);
    if (!state->has_offered_review && (state->has_offered_review = !ui_is_asking(app)))
        ui_mention_old_review(app);
}

void ui_leave_edits(ui_app *app)
{
    ui_session *session = app->session;
    if (session->shown_rows && session->shown_rows->ids.count > 0)
        ui_set_shown_rows(session, NULL);
    ui_read_patch_anew(session);
}

static void free_state(void *own)
{
    ui_editing_state *state = own;
    ui_result_unref(state->waiting);
    free(state->path);
}

/* Its keys are in the tables of screen 1 and of the review. */
const ui_screen ui_editing = {"Editing", .size = sizeof(ui_editing_state), .free = free_state};
