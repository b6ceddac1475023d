#include "ui/controllers/editing/review.h"

#include <stdlib.h>

#include "base/number.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"
#include "ui/controllers/dialogs/saving.h"
#include "ui/controllers/editing/choosing.h"
#include "ui/controllers/editing/mending.h"
#include "ui/controllers/editing/patch.h"
#include "ui/controllers/errand.h"
#include "ui/views/review.h"
#include "value/roles.h"

typedef struct {
    ui_review_state state;
    ui_inspector view;
} dialog;

static dialog *own(const ui_app *app)
{
    return ui_own(app, &ui_review_dialog);
}

static void set_label_field(ui_review_state *state, const char *path)
{
    free(state->label);
    state->label = path && *path ? fl_strdup(path) : NULL;
    state->has_chosen_label = true;
    ui_query_drop(&state->choices);
}

static void begin(ui_app *app, const ui_shown_rows *rows, uint64_t place)
{
    ui_review_state *state = &own(app)->state;
    ui_set_shown_rows(app->session, rows);
    app->session->row = state->kept_place = place;
    app->session->wants_identities = true;
    state->has_chosen_label &= state->label != NULL;
    app->screen = &ui_rows_screen;
    app->dialog = &ui_review_dialog;
    ui_keep_draft(app);
}

static void begin_new(ui_app *app, const ui_question *question, const void *answer)
{
    (void)question;
    const ui_shown_rows *rows = answer;
    if (!rows->base.ok) {
        ui_say(app, UI_BAD, "%s", rows->base.error.message);
        return;
    }
    begin(app, rows, 0);
    if (rows->ids.count == UI_LONGEST_REVIEW)
        ui_say(app, UI_WARN, "a review takes %s rows at most", fl_grouped(UI_LONGEST_REVIEW).text);
}

/* NULL is all rows. */
static void start_on(ui_app *app, const ui_shown_rows *rows, uint64_t sample, uint64_t first)
{
    ui_session *session = app->session;
    fl_buf title = {0};
    const fl_section *step;
    fl_buf_text(&title, sample ? "a sample of" : "");
    if (rows)
        fl_buf_printf(&title, " %s", rows->are_marked ? "the marked rows" : rows->title);
    for (size_t i = 0; !rows && (step = fl_recipe_step(ui_recipe(session), i)); i++)
        if (!step->off)
            fl_section_print(step, &title);
    fl_buf_text(&title, rows || fl_recipe_step_count(ui_recipe(session)) ? "" : " all rows");
    fl_buf_cstr(&title);
    UI_ERRAND(app, new_review, fl_recipe_ref(session->rows_recipe), begin_new, rows, sample, first,
              fl_str_trim(fl_buf_view(&title)).ptr);
    ui_hold_keys(app);
    fl_buf_free(&title);
}

static void start(ui_app *app, uint64_t sample, uint64_t first)
{
    const ui_shown_rows *rows = ui_chosen_rows(app->session);
    start_on(app, rows, sample, first);
    ui_result_unref(rows);
}

void ui_review_shown_rows(ui_app *app, const char *label)
{
    if (label)
        set_label_field(&own(app)->state, label);
    start_on(app, app->session->shown_rows, 0, 0);
}

static void review_all(ui_app *app)
{
    start(app, 0, 0);
}

static void review_from_here(ui_app *app)
{
    start(app, 0, app->session->row);
}

static bool take_sample(ui_app *app, ui_choice choice, fl_error *err)
{
    uint64_t size;
    if (!fl_parse_uint(fl_str_trim(fl_cstr(choice.text)), &size) || size == 0)
        return fl_fail(err, FL_BAD_USAGE, "type how many rows, such as 50");
    start(app, size, 0);
    return true;
}

static void ask_sample(ui_app *app)
{
    ui_ask(app, "Rows in the sample", NULL, "50", NULL, take_sample);
}

static void resume(ui_app *app)
{
    const ui_old_review_result *old = own(app)->state.old;
    begin(app, &old->rows, old->place);
}

static void open_menu(ui_app *app, const ui_question *question, const void *answer)
{
    (void)question;
    const ui_old_review_result *old = answer;
    ui_session *session = app->session;
    fl_arena arena = {0};
    ui_result_unref(own(app)->state.old);
    own(app)->state.old = ui_result_ref(old);
    ui_menu(app, "Review", false, NULL);
    if (old->rows.ids.count > 0)
        ui_menu_action(app, "resume",
                       fl_arena_format(&arena, "at %s of %s: %s", fl_grouped(old->place + 1).text,
                                       fl_grouped(old->rows.ids.count).text, old->rows.title),
                       resume);
    ui_menu_action(app, session->marks.count ? "the marked rows" : "the rows shown",
                   ui_count_chosen_rows(session, &arena), review_all);
    if (session->row > 0 && session->marks.count == 0)
        ui_menu_action(app, "from this row on", NULL, review_from_here);
    ui_menu_action(app, "a sample", "of them, at random", ask_sample);
    if (old->is_outdated)
        ui_say(app, UI_WARN,
               "the last review cannot be resumed, as the source has changed; its edits are in the "
               "patch");
    fl_arena_free(&arena);
}

void ui_offer_review(ui_app *app)
{
    if (app->dialog == &ui_review_dialog)
        return;
    ui_start_errand(app, &ui_old_review_query, ui_recipe_to(app->session, FL_SOURCE), NULL,
                    open_menu);
    ui_hold_keys(app);
}

static void mention(ui_app *app, const ui_question *question, const void *answer)
{
    (void)question;
    const ui_old_review_result *old = answer;
    char *text = fl_format("a review stopped at %s of %s; V resumes it",
                           fl_grouped(old->place + 1).text, fl_grouped(old->rows.ids.count).text);
    if (old->rows.ids.count > 0)
        ui_say(app, UI_ACCENT, "%s", text);
    free(text);
}

void ui_mention_old_review(ui_app *app)
{
    if (ui_has_old_review(ui_recipe(app->session)))
        ui_start_errand(app, &ui_old_review_query, ui_recipe_to(app->session, FL_SOURCE), NULL,
                        mention);
}

static bool back(ui_app *app)
{
    app->dialog = NULL;
    ui_leave_edits(app);
    ui_say(app, UI_PLAIN, "V resumes the review");
    return true;
}

void ui_move_on(ui_app *app)
{
    ui_session *session = app->session;
    size_t count = session->shown_rows ? session->shown_rows->ids.count : 0;
    if (app->dialog != &ui_review_dialog || session->row + 1 < count) {
        ui_move_row(session, 1);
        return;
    }
    ui_forget_review(ui_recipe(session));
    back(app);
    ui_say(app, UI_GOOD, "reviewed %s row%s; P lists the edits, and w exports",
           fl_grouped(count).text, fl_plural(count));
}

static void update(ui_app *app)
{
    ui_session *session = app->session;
    ui_review_state *state = &own(app)->state;
    const ui_page *page = ui_latest(&session->page);
    if (!session->shown_rows || session->shown_rows->ids.count == 0) {
        app->dialog = NULL; /* the rows have changed */
        return;
    }
    if (page && !state->has_chosen_label) {
        fl_arena arena = {0};
        set_label_field(state, fl_guess_label_field(page->schema, &arena));
        fl_arena_free(&arena);
    }
    if (state->label)
        UI_WANT(session, &state->choices, choices, fl_recipe_of_all_rows(ui_recipe(session)),
                state->label);
    if (state->kept_place != session->row) {
        ui_keep_review_place(ui_recipe(session), state->kept_place = session->row);
        own(app)->view.pager.top = 0;
    }
    session->page.can_lag = ui_page_fills_table(session);
}

static bool holds_keys(const ui_app *app)
{
    const ui_session *session = app->session;
    const ui_review_state *state = &own(app)->state;
    return !ui_row_is_settled(session) || (state->label && !state->choices.result);
}

static void choose_label(ui_app *app, size_t index)
{
    const ui_review_state *state = &own(app)->state;
    const ui_choices_result *choices = state->label ? ui_latest(&state->choices) : NULL;
    if (!choices || index >= choices->list.len)
        ui_say(app, UI_WARN,
               choices && choices->list.len ? "no label has that number"
                                            : "f chooses the field that the digits set");
    else if (ui_review_label_index(state, app->session) == index)
        ui_move_on(app);
    else
        ui_edit_row(app,
                    &(fl_edit){FL_CHANGE_VALUES,
                               &(fl_change){fl_cstr(state->label), choices->list.items[index]},
                               .change_count = 1},
                    true);
}

static bool handle(ui_app *app, const ui_event *event)
{
    bool is_digit = ui_is_key(event, "1 2 3 4 5 6 7 8 9");
    if (is_digit)
        choose_label(app, (size_t)(event->key[0] - '1'));
    return is_digit;
}

static void edit_label(ui_app *app)
{
    ui_edit_value(app, fl_cstr(own(app)->state.label));
}

static void edit(ui_app *app)
{
    ui_edit_value(app, FL_STR(""));
}

static void previous(ui_app *app)
{
    ui_move_row(app->session, -1);
}

static bool take_field(ui_app *app, ui_choice choice, fl_error *err)
{
    const ui_page *page = ui_latest(&app->session->page);
    if (page && *choice.text && !fl_schema_require(page->schema, fl_cstr(choice.text), err))
        return false;
    set_label_field(&own(app)->state, choice.text);
    return true;
}

static void choose_field(ui_app *app)
{
    ui_ask(app, "The digits set", NULL, NULL, ui_complete_field, take_field);
}

static void move(ui_app *app, ui_move where)
{
    ui_inspector *view = &own(app)->view;
    if (where == UI_LEFT || where == UI_RIGHT)
        ui_move_row(app->session, where == UI_LEFT ? -1 : 1);
    else
        ui_pager_move(&view->pager, fl_buf_view(&view->drawing.body.text), where);
}

static void draw(ui_app *app, ui_area area)
{
    ui_review_draw(&own(app)->view, &own(app)->state, app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    const char *patch = ui_option(app, FL_OPT(patch, patch));
    if (patch)
        fl_buf_str(out, fl_path_name(patch));
}

static const char *hints(const ui_app *app)
{
    const ui_review_state *state = &own(app)->state;
    const ui_choices_result *choices = state->label ? ui_latest(&state->choices) : NULL;
    ui_subject subject = ui_subject_at_hand(app->session);
    if (!(choices && choices->list.len > 0) && fl_example_is_labelled(subject.examples.items))
        return "Space keep  t mend  x leave out  i edit  # note  h back  u undo  Esc end";
    return choices && choices->list.len > 0
               ? "1-9 label  Space keep  x leave out  i edit  # note  h back  u undo  Esc end"
               : "Space keep  x leave out  i edit  # note  f label field  h back  u undo  Esc end";
}

static void free_dialog(void *self)
{
    dialog *d = self;
    free(d->state.label);
    ui_result_unref(d->state.old);
    ui_inspector_free(&d->view);
}

static const ui_action actions[] = {
    {"Space Enter", "keep", "Keep the row as it is, and go on", .run = ui_move_on},
    {"c", "label", "Choose the label from a list; 1 to 9 choose one at once, and go on",
     .run = edit_label},
    {"x", "leave-out", "Leave the row out, and go on; or bring it back", .run = ui_leave_out_row},
    {"i", "edit-value", "Edit any of its values", .run = edit},
    {"t", "mend", "Mend its tags or spans, by selecting words", .run = ui_open_mending},
    {"#", "note", "Write a note on it", .run = ui_edit_note},
    {"Backspace", "previous", "Go back a row; so does h, and j and k scroll", .run = previous},
    {"f", "field", "Choose the field that the digits set", .run = choose_field},
};

const ui_screen ui_review_dialog = {"Review",
                                    UI_ACTIONS(actions),
                                    draw,
                                    update,
                                    move,
                                    handle,
                                    back,
                                    status,
                                    hints,
                                    .size = sizeof(dialog),
                                    .free = free_dialog,
                                    .holds_keys = holds_keys,
                                    .keeps_rows = true,
                                    .hides_screen = true};
