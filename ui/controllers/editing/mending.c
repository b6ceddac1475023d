#include "ui/controllers/editing/mending.h"

#include <stdlib.h>

#include "example/flaws.h"
#include "example/picking.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/editing/patch.h"
#include "ui/views/examples/mending.h"

typedef struct {
    ui_mending_state state;
    ui_inspector view;
    const ui_screen *under; /* the dialog that it returns to, or NULL */
    fl_arena arena;
} dialog;

static dialog *own(const ui_app *app)
{
    return ui_own(app, &ui_mending_dialog);
}

/* Of the row at hand, until the next call. Its example's kind is FL_NO_EXAMPLE if there is none. */
static fl_picking picking_of(const ui_app *app)
{
    ui_subject subject = ui_mended_subject(&own(app)->state, app->session);
    fl_arena_reset(&own(app)->arena);
    return subject.examples.count
               ? fl_picking_of(subject.examples.items, &subject.row->row.value, &own(app)->arena)
               : (fl_picking){0};
}

static fl_example_kind kind_of(const ui_app *app)
{
    return ui_mended_subject(&own(app)->state, app->session).examples.items->kind;
}

void ui_open_mending(ui_app *app)
{
    if (ui_postpone(app, ui_open_mending))
        return;
    ui_subject subject = ui_subject_at_hand(app->session);
    const fl_example *example = fl_example_at(&subject.examples, subject.path);
    for (size_t i = 0; i < subject.examples.count && !fl_example_is_labelled(example); i++)
        example = &subject.examples.items[i];
    if (!fl_example_is_labelled(example)) {
        ui_say(app, UI_PLAIN, "this row has no tags or spans; i edits a value");
        return;
    }
    dialog *self = own(app);
    free(self->state.path);
    self->state.path = fl_str_dup(example->labels);
    self->state.has_selected = false;
    ui_query_drop(&self->state.names);
    self->under = app->dialog;
    app->session->wants_identities = true;
    app->dialog = &ui_mending_dialog;
}

static bool back(ui_app *app)
{
    app->dialog = own(app)->under;
    return true;
}

static void select_marked(ui_mending_state *state, const fl_picking *picking, size_t index)
{
    state->span = index;
    if (index < picking->marked.count)
        state->selection = picking->marked.items[index];
    else
        state->selection = picking->words.count ? picking->words.items[0] : (fl_stretch){0};
}

static void update(ui_app *app)
{
    ui_session *session = app->session;
    ui_mending_state *state = &own(app)->state;
    fl_example_kind kind = kind_of(app);
    if (kind == FL_NO_EXAMPLE)
        return;
    if (kind != FL_ANSWER_EXAMPLE)
        UI_WANT(session, &state->names, tag_names, fl_recipe_of_all_rows(ui_recipe(session)),
                state->path, kind == FL_SPAN_EXAMPLE);
    if (state->has_selected && state->row == session->row)
        return;
    fl_picking picking = picking_of(app);
    select_marked(state, &picking, picking.first_flawed);
    state->has_selected = true;
    state->row = session->row;
}

static bool holds_keys(const ui_app *app)
{
    const ui_session *session = app->session;
    const ui_query *names = &own(app)->state.names;
    return (!ui_row_at(session, session->row) && !session->page.is_fresh) ||
           (names->is_wanted && !names->result);
}

static void make(ui_app *app, fl_changes changes, const char *if_none)
{
    if (changes.count > 0)
        ui_edit_row(app, &(fl_edit){FL_CHANGE_VALUES, changes.items, .change_count = changes.count},
                    false);
    else
        ui_say(app, UI_PLAIN, "%s", if_none);
}

/* The empty kind takes the selection's entity or span away. */
static void give_kind(ui_app *app, fl_str kind)
{
    const ui_mending_state *state = &own(app)->state;
    const ui_tag_names_result *result = ui_latest(&state->names);
    fl_picking picking = picking_of(app);
    fl_value known = result ? result->names.tags : fl_list(NULL, 0);
    fl_changes changes;
    fl_error err;
    if (fl_label_words(&picking, state->selection, kind, &known, &own(app)->arena, &changes, &err))
        make(app, changes, "unchanged");
    else
        ui_say(app, UI_WARN, "%s", err.message);
}

static bool handle(ui_app *app, const ui_event *event)
{
    if (!ui_is_key(event, "1 2 3 4 5 6 7 8 9"))
        return false;
    fl_value kinds = ui_mended_kinds(&own(app)->state);
    size_t index = (size_t)(event->key[0] - '1');
    if (index < kinds.len)
        give_kind(app, fl_value_str(&kinds.items[index]));
    else
        ui_say(app, UI_WARN, "no kind of entity has that number");
    return true;
}

static bool take_kind(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    fl_str kind = fl_str_trim(fl_cstr(choice.text));
    if (kind.len > 0)
        give_kind(app, kind);
    return true;
}

static void put_answer(ui_app *app, bool is_new)
{
    ui_mending_state *state = &own(app)->state;
    fl_picking picking = picking_of(app);
    const fl_example *example = &picking.example;
    fl_arena *arena = &own(app)->arena;
    if (example->kind != FL_ANSWER_EXAMPLE || !fl_can_pick(&picking, state->selection)) {
        ui_say(app, UI_WARN, "select the words of an answer first");
        return;
    }
    state->span = is_new ? picking.spans.count
                         : FL_MIN(state->span, picking.spans.count - (picking.spans.count > 0));
    make(app,
         state->span < picking.spans.count
             ? fl_move_span(example, picking.row, &picking.spans.items[state->span],
                            state->selection, NULL, arena)
             : fl_add_span(example, picking.row, state->selection, NULL, arena),
         "unchanged");
}

static void add_answer(ui_app *app)
{
    put_answer(app, true);
}

static void choose(ui_app *app)
{
    if (kind_of(app) == FL_ANSWER_EXAMPLE) {
        put_answer(app, false);
        return;
    }
    fl_value kinds = ui_mended_kinds(&own(app)->state);
    ui_menu(app, "Kind of entity", true, take_kind);
    for (size_t i = 0; i < kinds.len; i++)
        ui_menu_add(app, kinds.items[i].text, NULL, NULL);
}

static void clear(ui_app *app)
{
    give_kind(app, FL_STR(""));
}

static void mend(ui_app *app)
{
    ui_mending_state *state = &own(app)->state;
    fl_picking picking = picking_of(app);
    if (picking.example.kind == FL_NO_EXAMPLE)
        return;
    fl_changes changes = fl_mend_flaws(&picking.example, picking.row, &own(app)->arena);
    if (changes.count > 0 && picking.first_flawed < picking.marked.count)
        select_marked(state, &picking, picking.first_flawed);
    make(app, changes,
         fl_example_flaws(&picking.example, picking.row)
             ? "no mend is certain here; select the words, and label them"
             : "nothing is at fault in this row");
}

static void next_marked(ui_app *app)
{
    ui_mending_state *state = &own(app)->state;
    fl_picking picking = picking_of(app);
    if (picking.marked.count > 0)
        select_marked(state, &picking,
                      state->span + 1 < picking.marked.count ? state->span + 1 : 0);
}

/* Moves the selection's end by so many words. It keeps one at least. */
static void resize(ui_app *app, int64_t distance)
{
    fl_stretch *selection = &own(app)->state.selection;
    fl_picking picking = picking_of(app);
    fl_stretch last =
        fl_word_beside(&picking, (fl_stretch){selection->end - 1, selection->end}, distance);
    if (last.end > selection->start)
        selection->end = last.end;
}

static void lengthen(ui_app *app)
{
    resize(app, 1);
}

static void shorten(ui_app *app)
{
    resize(app, -1);
}

static void move(ui_app *app, ui_move where)
{
    enum { COLUMNS_A_WORD = 6 };
    fl_stretch *selection = &own(app)->state.selection;
    fl_picking picking = picking_of(app);
    const ui_pager *pager = &own(app)->view.pager;
    int64_t lines = FL_MAX(-INT32_MAX, FL_MIN(INT32_MAX, ui_move_distance(where, pager->height)));
    *selection =
        fl_word_beside(&picking, *selection,
                       where == UI_LEFT    ? -1
                       : where == UI_RIGHT ? 1
                                           : lines * FL_MAX(pager->width / COLUMNS_A_WORD, 1));
}

static void next_row(ui_app *app)
{
    ui_move_row(app->session, 1);
}

static void previous_row(ui_app *app)
{
    ui_move_row(app->session, -1);
}

static void draw(ui_app *app, ui_area area)
{
    ui_mending_draw(&own(app)->view, &own(app)->state, app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    fl_picking picking = picking_of(app);
    fl_describe_pick(&picking, own(app)->state.selection, out);
}

static const char *hints(const ui_app *app)
{
    return kind_of(app) == FL_ANSWER_EXAMPLE
               ? "f mend  h/l word  L longer  Enter answer  a add  x remove  n next row  Esc end"
               : "f mend  h/l word  L longer  1-9 tag  x untag  n next row  u undo  Esc end";
}

static void free_dialog(void *own_state)
{
    dialog *self = own_state;
    free(self->state.path);
    ui_inspector_free(&self->view);
    fl_arena_free(&self->arena);
}

static const ui_action actions[] = {
    {"f", "mend-faults",
     "Move each span to where its text is, and make a stray I-X begin its entity", .run = mend},
    {"L Space", "longer", "Select one more word; h and l select the one beside", .run = lengthen},
    {"H Backspace", "shorter", "Select one word less", .run = shorten},
    {"Tab", "next-span", "Select the next entity or answer", .run = next_marked},
    {"Enter c", "label-words",
     "Make the words the answer, or choose their kind; 1 to 9 choose at once", .run = choose},
    {"a", "add-answer", "Make them one more answer", .run = add_answer},
    {"x 0", "unlabel-words", "Take their tags or their span away", .run = clear},
    {"n", "mend-next", "Go to the next row", .run = next_row},
    {"N", "mend-previous", "Go to the row before", .run = previous_row},
};

const ui_screen ui_mending_dialog = {"Mending",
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
