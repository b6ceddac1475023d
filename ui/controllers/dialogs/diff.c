#include "ui/controllers/dialogs/diff.h"

#include <stdlib.h>

#include "base/number.h"
#include "recipe/recipe_file.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/dialogs/saving.h"
#include "ui/controllers/dialogs/sources.h"
#include "ui/views/diff/diff.h"

/* Pairs are read in whole pages of so many, and beyond those that are in sight. */
#define PAGE 16

typedef struct {
    ui_diff_state state;
    ui_diff_view view;
    size_t line, place; /* the cursors at the last update */
    bool is_command;    /* the program was started to show this */
} dialog;

static dialog *own(const ui_app *app)
{
    return ui_own(app, &ui_diff_dialog);
}

/* The command compares what a recipe writes; the screens, the rows that they show. */
static fl_recipe *newer_recipe(const ui_app *app)
{
    return own(app)->state.older->recipe ? ui_recipe_copy(app)
                                         : ui_recipe_to(app->session, FL_STEPS);
}

static void update(ui_app *app)
{
    dialog *self = own(app);
    ui_diff_state *state = &self->state;
    ui_diff_view *view = &self->view;
    const ui_diff_result *found =
        UI_WANT(app->session, &state->diff, diff, newer_recipe(app), state->older, state->id);
    if (found) {
        ui_list_fit(&view->summary, found->lines.count, view->summary.height);
        if (view->summary.cursor != self->line)
            view->list = (ui_list){.height = view->list.height};
        if (view->summary.cursor != self->line || view->list.cursor != self->place)
            view->pager.top = 0;
        self->line = view->summary.cursor;
        self->place = view->list.cursor;
        UI_WANT(app->session, &state->choice, diff_choice, fl_recipe_new(fl_stage_catalog), found,
                self->line);
    }
    const ui_diff_choice_result *choice = ui_diff_choice(state);
    if (!choice) {
        ui_query_drop(&state->pairs);
        return;
    }
    size_t height = (size_t)app->canvas.height / 2;
    ui_list_fit(&view->list, choice->differences.count, view->list.height);
    UI_WANT(app->session, &state->pairs, diff_pairs, fl_recipe_new(fl_stage_catalog), choice,
            (view->list.cursor - FL_MIN(view->list.cursor, height)) / PAGE * PAGE,
            2 * height + PAGE);
}

/* The summary comes a moment before the rows of its line, which the keys act on. */
static bool holds_keys(const ui_app *app)
{
    const ui_query *choice = &own(app)->state.choice;
    return choice->is_wanted && !choice->is_fresh;
}

static void set_id(dialog *self, const char *id)
{
    free(self->state.id);
    self->state.id = id && *id ? fl_strdup(id) : NULL;
    self->view.summary.cursor = self->view.list.cursor = 0;
}

static void compare_with(ui_app *app, ui_older_version older, const char *id)
{
    dialog *self = own(app);
    char *kept = fl_strdup(id ? id : "");
    ui_older_version *was = self->state.older;
    self->state.older = ui_older_version_new(older);
    ui_result_unref(was);
    set_id(self, kept);
    free(kept);
    app->dialog = &ui_diff_dialog;
}

void ui_open_comparison(ui_app *app, const fl_comparison *asked)
{
    const fl_version *old = &asked->versions[FL_OLDER], *new = &asked->versions[FL_NEWER];
    compare_with(app,
                 (ui_older_version){
                     .names = {old->name, new->name}, asked->split, asked->label, old->recipe},
                 asked->id);
    own(app)->is_command = true;
}

/* An empty path is the source itself. */
static bool take_older(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    const char *path = *choice.text ? choice.text : NULL;
    const ui_page *page = ui_latest(&app->session->page);
    const char *id = own(app)->state.id ? own(app)->state.id : ui_option(app, FL_OPT(patch, id));
    compare_with(app,
                 (ui_older_version){.names = {path, "these rows"},
                                    .takes_steps = path && !fl_names_recipe(path)},
                 id || !page ? id : page->id_field);
    return true;
}

static void choose_older(ui_app *app)
{
    ui_menu(app, "Choose the older version, or type its path", true, take_older);
    ui_menu_add(app, "the source", "what the edits and steps have changed", "");
    ui_offer_datasets(app, ".", NULL);
}

void ui_open_diff(ui_app *app)
{
    if (own(app)->state.older)
        app->dialog = &ui_diff_dialog;
    else
        choose_older(app);
}

static bool take_id(ui_app *app, ui_choice choice, fl_error *err)
{
    (void)err;
    set_id(own(app), choice.text);
    return true;
}

static void choose_id(ui_app *app)
{
    const ui_diff_result *found = ui_answer(&own(app)->state.diff);
    const ui_page *page = ui_latest(&app->session->page);
    const char *likely = found ? found->diffs.likely_id : NULL;
    ui_menu(app, "Match rows by a field, or type a,b", true, take_id);
    if (likely)
        ui_menu_add(app, likely, NULL, NULL);
    ui_menu_add(app, "their contents", "no row is then `changed`", "");
    for (size_t i = 0; page && i < page->schema->field_count; i++) {
        char *name = fl_str_dup(page->schema->fields[i].name);
        if (!likely || strcmp(name, likely) != 0)
            ui_menu_add(app, name, NULL, NULL);
        free(name);
    }
}

/* Whether the newer side is the rows after the steps, with no split or template. */
static bool ends_with_steps(const ui_app *app)
{
    fl_recipe *newer = newer_recipe(app), *compared = fl_recipe_through(newer, FL_BATCH),
              *shown = fl_recipe_through(newer, FL_STEPS);
    bool ends = fl_recipe_equal(compared, shown) && !fl_recipe_looks_ahead(newer);
    fl_recipe_unref(newer);
    fl_recipe_unref(compared);
    fl_recipe_unref(shown);
    return ends;
}

/* Why screen 1 does not have the newer side's rows, or NULL. */
static const char *why_not_shown(const ui_app *app, const ui_diff_choice_result *choice)
{
    const ui_page *page = ui_answer(&app->session->page);
    const fl_stream *rows = choice->line->diff->streams[FL_NEWER];
    if (choice->new_rows.count == 0)
        return "none of these rows is in the newer version";
    if (!page)
        return "the rows are still being read";
    /* The same rows have another key once their schema is exact, which it may not have been. */
    if (fl_key_equal(fl_stream_key(rows), fl_stream_key(page->all)) ||
        (fl_key_equal(fl_stream_source_key(rows), fl_stream_source_key(page->all)) &&
         ends_with_steps(app)))
        return NULL;
    return fl_dataset_split_count(page->dataset) > 1
               ? "screen 1 has other rows; choose this split with S"
               : "screen 1 has the rows from before the recipe's split and template";
}

static void show_rows(ui_app *app)
{
    dialog *self = own(app);
    const ui_diff_choice_result *choice = ui_diff_choice(&self->state);
    const char *obstacle = choice ? why_not_shown(app, choice) : NULL;
    if (obstacle)
        ui_say(app, UI_PLAIN, "%s", obstacle);
    if (!choice || obstacle)
        return;
    const fl_diff_pair *pair = ui_diff_pair_at(&self->state, self->view.list.cursor);
    fl_buf title = {0};
    ui_describe_diff_line(choice->line, &title);
    ui_show_rows(app->session, fl_selection_copy(&choice->new_rows), fl_buf_cstr(&title));
    fl_buf_free(&title);
    if (pair && pair->rows[FL_NEWER])
        app->session->row =
            fl_selection_count_in(&choice->new_rows, 0, pair->difference.positions[FL_NEWER]);
    app->screen = &ui_rows_screen;
    app->dialog = NULL;
}

static void enter(ui_app *app)
{
    ui_diff_view *view = &own(app)->view;
    view->is_zoomed = !view->is_zoomed && view->pane != UI_DIFF_SUMMARY;
    view->pane = view->is_zoomed ? UI_DIFF_PAIR : UI_DIFF_LIST;
    view->pager.top = 0;
}

static void next_pane(ui_app *app)
{
    own(app)->view.pane = (own(app)->view.pane + 1) % UI_DIFF_PANES;
    own(app)->view.is_zoomed = false;
}

static void next_pair(ui_app *app)
{
    ui_list_move(&own(app)->view.list, UI_DOWN);
}

static void previous_pair(ui_app *app)
{
    ui_list_move(&own(app)->view.list, UI_UP);
}

static void move(ui_app *app, ui_move where)
{
    ui_diff_view *view = &own(app)->view;
    if ((where == UI_LEFT || where == UI_RIGHT) && view->pane != UI_DIFF_PAIR)
        view->pane = where == UI_LEFT ? UI_DIFF_SUMMARY : UI_DIFF_LIST;
    else if (view->pane == UI_DIFF_PAIR)
        ui_pager_move(&view->pager, fl_buf_view(&view->layout.lines.text), where);
    else
        ui_list_move(view->pane == UI_DIFF_LIST ? &view->list : &view->summary, where);
}

static bool handle(ui_app *app, const ui_event *event)
{
    return ui_diff_click(&own(app)->view, event);
}

static bool back(ui_app *app)
{
    ui_diff_view *view = &own(app)->view;
    bool was_on_pair = view->pane == UI_DIFF_PAIR;
    view->pane = UI_DIFF_LIST;
    view->is_zoomed = false;
    return was_on_pair;
}

static void leave(ui_app *app)
{
    if (back(app))
        return;
    if (own(app)->is_command)
        ui_quit(app);
    else
        app->dialog = NULL;
}

static void draw(ui_app *app, ui_area area)
{
    ui_diff_draw(&own(app)->view, &own(app)->state, area);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_diff_state *state = &own(app)->state;
    const ui_diff_result *found = ui_answer(&state->diff);
    if (state->id)
        fl_buf_printf(out, "matched by `%s`", state->id);
    else if (found && found->diffs.likely_id)
        fl_buf_printf(out, "matched by content; i matches by `%s`", found->diffs.likely_id);
    else
        fl_buf_text(out, "matched by content");
    if (ui_diff_choice(state))
        fl_buf_printf(out, "; %s the same",
                      fl_grouped(fl_same_rows(ui_diff_choice(state)->line->diff)).text);
}

static const char *hints(const ui_app *app)
{
    if (own(app)->view.is_zoomed)
        return "j/k scroll  n/N row  o show on screen 1  Esc back  ? help";
    return own(app)->is_command
               ? "j/k move  Tab pane  Enter zoom  o show rows  i id  ? help  q quit"
               : "j/k move  Tab pane  Enter zoom  o show rows  i id  D older  Esc close";
}

static void free_dialog(void *own_state)
{
    dialog *self = own_state;
    ui_result_unref(self->state.older);
    free(self->state.id);
    ui_rich_free(&self->view.layout.lines);
}

static const ui_action actions[] = {
    {"Enter z", "zoom", "Go to the line's rows; on a row, give it the whole screen", .run = enter},
    {"Tab", "pane", "Go to the next pane", .run = next_pane},
    {"n", "next-difference", "Go to the next row that differs", .run = next_pair},
    {"N", "previous-difference", "Go to the one before", .run = previous_pair},
    {"o", "show-rows", "Show these rows on screen 1, to filter or review them", .run = show_rows},
    {"i", "id", "Choose the field that tells the rows apart", .run = choose_id},
    {"D", "older", "Choose another older version", .run = choose_older},
    {"q", "leave-diff", "Go back; under the command `diff`, quit", .run = leave},
};

const ui_screen ui_diff_dialog = {"Differences",
                                  UI_ACTIONS(actions),
                                  draw,
                                  update,
                                  move,
                                  handle,
                                  back,
                                  .status = status,
                                  .hints = hints,
                                  .size = sizeof(dialog),
                                  .free = free_dialog,
                                  .holds_keys = holds_keys,
                                  .hides_screen = true};
