#include "ui/controllers/dialogs/benchmarks.h"

#include <stdlib.h>

#include "base/number.h"
#include "pipeline/catalog.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/completers.h"
#include "ui/controllers/dialogs/sources.h"
#include "ui/controllers/dialogs/step_option.h"
#include "ui/views/splits/benchmarks.h"

/* Pairs are read in whole pages of so many, one more on each side than is in sight. */
#define PAGE 8

typedef struct {
    ui_benchmarks_state state;
    ui_benchmarks_view view;
    char *field; /* for the first benchmark; or NULL */
} dialog;

static dialog *own(const ui_app *app)
{
    return ui_own(app, &ui_benchmarks_dialog);
}

static void find_steps(ui_app *app)
{
    dialog *self = own(app);
    const fl_section *step;
    self->state.count = 0;
    for (size_t i = 0; (step = fl_recipe_step(ui_recipe(app->session), i)); i++)
        if (step->group == &fl_decontaminate_stage.options &&
            self->state.count < UI_MOST_BENCHMARKS)
            self->state.steps[self->state.count++] = i;
    ui_list_fit(&self->view.benchmarks, self->state.count, self->view.benchmarks.height);
}

static size_t current_index(const ui_app *app)
{
    return own(app)->state.steps[own(app)->view.benchmarks.cursor];
}

/* NULL if there is no benchmark. */
static const fl_section *current_step(const ui_app *app)
{
    return own(app)->state.count ? fl_recipe_step(ui_recipe(app->session), current_index(app))
                                 : NULL;
}

static const ui_query *current_query(const ui_app *app)
{
    return &own(app)->state.overlaps[own(app)->view.benchmarks.cursor];
}

static const ui_overlap_result *current_result(const ui_app *app)
{
    return own(app)->state.count ? ui_answer(current_query(app)) : NULL;
}

/* The steps that run before this one, and then itself, switched on. One that is off comes last,
 * so that it sees the rows that are shown. */
static fl_recipe *recipe_ending_with(const ui_session *session, size_t index)
{
    fl_recipe *recipe = ui_recipe_to(session, FL_STEPS);
    size_t count = fl_recipe_step_count(recipe);
    if (fl_recipe_step(recipe, index)->off) {
        fl_recipe_move_step(&recipe, index, count - 1);
        fl_recipe_switch_step(&recipe, index = count - 1, false);
    }
    for (size_t i = count; i-- > 0;)
        if (i > index || fl_recipe_step(recipe, i)->off)
            fl_recipe_remove_step(&recipe, i);
    return recipe;
}

static void update(ui_app *app)
{
    ui_benchmarks_state *state = &own(app)->state;
    ui_list *pairs = &own(app)->view.pairs;
    find_steps(app);
    for (size_t i = 0; i < state->count; i++)
        UI_WANT_PLAIN(app->session, &state->overlaps[i], overlap,
                      recipe_ending_with(app->session, state->steps[i]));
    const ui_overlap_result *found = current_result(app);
    if (!found || found->overlap.matches.count == 0)
        return;
    /* No pair has fewer than six lines. */
    size_t most = (size_t)app->canvas.height / 6 + 1;
    ui_list_fit(pairs, found->overlap.matches.count, pairs->height);
    size_t first = (pairs->cursor - FL_MIN(pairs->cursor, most)) / PAGE * PAGE;
    UI_WANT(app->session, &state->pairs, overlap_pairs, ui_recipe_to(app->session, FL_SOURCE),
            found, first, 2 * most + PAGE);
}

static bool copy_setting(fl_recipe **recipe, const fl_option *option, const fl_section *from,
                         const char *fallback, fl_error *err)
{
    const char *value = from ? fl_section_get(from, option) : fallback;
    return !value || fl_recipe_set(recipe, option, value, err);
}

static bool take_benchmark(ui_app *app, ui_choice choice, fl_error *err)
{
    dialog *self = own(app);
    if (self->state.count == UI_MOST_BENCHMARKS)
        return fl_fail(err, FL_BAD_USAGE, "this list holds %d benchmarks; s adds more, as steps",
                       UI_MOST_BENCHMARKS);
    fl_recipe *recipe = ui_recipe_copy(app);
    if (!fl_recipe_set(&recipe, FL_OPT(decontaminate, other), choice.text, err) ||
        !copy_setting(&recipe, FL_OPT(decontaminate, field), current_step(app), self->field, err) ||
        !copy_setting(&recipe, FL_OPT(decontaminate, ngram), current_step(app), NULL, err)) {
        fl_recipe_unref(recipe);
        return false;
    }
    fl_recipe_switch_step(&recipe, fl_recipe_step_count(recipe) - 1, true);
    ui_apply(app, recipe);
    self->view = (ui_benchmarks_view){.benchmarks.cursor = self->state.count};
    find_steps(app);
    return true;
}

static void add(ui_app *app)
{
    ui_menu(app, "Choose a benchmark, or type its path", true, take_benchmark);
    ui_offer_datasets(app, ".", NULL);
}

void ui_open_benchmarks(ui_app *app, const char *field)
{
    app->dialog = &ui_benchmarks_dialog;
    free(own(app)->field);
    own(app)->field = field ? fl_strdup(field) : NULL;
    find_steps(app);
    if (own(app)->state.count == 0)
        add(app);
}

void ui_show_waiting_benchmarks(ui_app *app)
{
    const fl_recipe *recipe = ui_recipe(app->session);
    size_t count = fl_recipe_step_count(recipe);
    const fl_section *last = count ? fl_recipe_step(recipe, count - 1) : NULL;
    if (!last || !last->off || last->group != &fl_decontaminate_stage.options)
        return;
    app->screen = &ui_splits_screen;
    ui_open_benchmarks(app, NULL);
}

static void switch_step(ui_app *app)
{
    const fl_section *step = current_step(app);
    if (!step)
        return;
    dialog *self = own(app);
    fl_recipe *recipe = ui_recipe_copy(app);
    size_t index = current_index(app), end = index;
    /* It has been seeing the rows of every step that runs. */
    for (size_t i = index; step->off && i < fl_recipe_step_count(recipe); i++)
        end = fl_recipe_step(recipe, i)->off ? end : i;
    ui_say(app, UI_PLAIN,
           step->off ? "--decontaminate leaves these rows out; x keeps them again"
                     : "these rows are kept");
    fl_recipe_switch_step(&recipe, index, !step->off);
    fl_recipe_move_step(&recipe, index, end);
    while (self->view.benchmarks.cursor + 1 < self->state.count &&
           self->state.steps[self->view.benchmarks.cursor + 1] <= end)
        self->view.benchmarks.cursor++;
    ui_apply(app, recipe);
    find_steps(app);
}

static void switch_all_on(ui_app *app)
{
    const ui_benchmarks_state *state = &own(app)->state;
    fl_recipe *recipe = ui_recipe_copy(app);
    for (size_t i = 0, moved = 0; i < state->count; i++) {
        size_t index = state->steps[i] - moved;
        if (!fl_recipe_step(recipe, index)->off)
            continue;
        fl_recipe_switch_step(&recipe, index, false);
        fl_recipe_move_step(&recipe, index, fl_recipe_step_count(recipe) - 1);
        moved++;
    }
    ui_apply(app, recipe);
    find_steps(app);
}

static void remove_step(ui_app *app)
{
    fl_recipe *recipe = ui_recipe_copy(app);
    if (current_step(app))
        fl_recipe_remove_step(&recipe, current_index(app));
    ui_apply(app, recipe);
    find_steps(app);
}

/* The context is the option. */
static bool take_option(ui_app *app, ui_choice choice, fl_error *err)
{
    if (!current_step(app) || !*choice.text)
        return true;
    fl_recipe *recipe = ui_recipe_copy(app);
    bool ok = ui_set_step_option(&recipe, current_index(app), choice.context, choice.text, err);
    ui_apply(app, recipe);
    return ok;
}

static void ask_for(ui_app *app, const char *title, const fl_option *option, ui_completer *complete)
{
    if (current_step(app))
        ui_ask(app, title, option, NULL, complete, take_option);
}

static void choose_field(ui_app *app)
{
    ask_for(app, "Compare the texts of", FL_OPT(decontaminate, field), ui_complete_field);
}

static void choose_split(ui_app *app)
{
    ask_for(app, "The benchmark's split", FL_OPT(decontaminate, against_split), NULL);
}

static void choose_length(ui_app *app)
{
    ask_for(app, "Words in a row", FL_OPT(decontaminate, ngram), NULL);
}

static void choose_other_field(ui_app *app)
{
    if (!current_step(app))
        return;
    /* One that failed for want of this field knows the fields too. */
    const ui_query *query = current_query(app);
    const fl_stream *rows =
        query->is_fresh ? ((const ui_overlap_result *)query->result)->overlap.sides[1].rows : NULL;
    const fl_schema *schema = rows ? fl_stream_schema(rows) : NULL;
    ui_menu(app, "The benchmark's texts are in", true, take_option);
    app->asking.context = FL_OPT(decontaminate, against_field);
    for (size_t i = 0; schema && i < schema->field_count; i++) {
        char *name = fl_str_dup(schema->fields[i].name);
        ui_menu_add(app, name, NULL, NULL);
        free(name);
    }
}

static void enter(ui_app *app)
{
    const ui_overlap_result *found = current_result(app);
    ui_benchmarks_view *view = &own(app)->view;
    if (!found || found->overlap.matches.count == 0)
        return;
    if (!view->is_on_pairs) {
        view->is_on_pairs = true;
    } else if (!current_step(app)->off) {
        ui_say(app, UI_PLAIN, "these rows are left out; x keeps them again");
    } else {
        char *title = fl_format("rows that overlap %s", found->overlap.sides[1].name);
        ui_show_rows(app->session, fl_overlap_rows(&found->overlap), title);
        app->session->row = FL_MIN(view->pairs.cursor, found->overlap.matches.count - 1);
        app->screen = &ui_rows_screen;
        app->dialog = NULL;
        free(title);
    }
}

static void next_pane(ui_app *app)
{
    own(app)->view.is_on_pairs ^= true;
}

static void zoom(ui_app *app)
{
    ui_benchmarks_view *view = &own(app)->view;
    view->is_zoomed ^= true;
    view->is_on_pairs |= view->is_zoomed;
}

static void next_pair(ui_app *app)
{
    ui_list_move(&own(app)->view.pairs, UI_DOWN);
}

static void move(ui_app *app, ui_move where)
{
    ui_benchmarks_view *view = &own(app)->view;
    size_t was = view->benchmarks.cursor;
    ui_list_move(view->is_on_pairs ? &view->pairs : &view->benchmarks, where);
    if (view->benchmarks.cursor != was)
        view->pairs = (ui_list){0};
}

static bool handle(ui_app *app, const ui_event *event)
{
    /* An undo may have come since the last update. */
    find_steps(app);
    return ui_benchmarks_click(&own(app)->view, event);
}

static bool back(ui_app *app)
{
    bool was_on_pairs = own(app)->view.is_on_pairs;
    own(app)->view.is_on_pairs = own(app)->view.is_zoomed = false;
    return was_on_pairs;
}

static void draw(ui_app *app, ui_area area)
{
    find_steps(app);
    ui_benchmarks_draw(&own(app)->view, &own(app)->state, ui_recipe(app->session), area);
}

static void status(ui_app *app, fl_buf *out)
{
    const fl_section *step = current_step(app);
    if (!step)
        return;
    fl_buf_text(out, step->off ? "x adds" : "the recipe has");
    fl_section_label(step, out);
}

static const char *hints(const ui_app *app)
{
    const fl_section *step = current_step(app);
    return !step ? "a add a benchmark  Esc back  ? help"
           : step->off
               ? "x leave out  t split  Enter open  n next  z zoom  a add  f/F fields  ? help"
               : "x keep them  t split  Enter open  n next  z zoom  a add  f/F fields  ? help";
}

static void free_dialog(void *self)
{
    free(((dialog *)self)->field);
}

static const ui_action actions[] = {
    {"a", "add-benchmark", "Add a benchmark", .run = add},
    {"x Space", "decontaminate", "Leave out the rows that overlap it, or keep them again",
     .run = switch_step},
    {"X", "decontaminate-all", "Leave out the rows that overlap any benchmark",
     .run = switch_all_on},
    {"Enter", "open-pairs", "Go to its pairs; on a pair, show these rows", .run = enter},
    {"n", "next-pair", "Go to the next pair", .run = next_pair},
    {"z Z", "zoom", "Give one pair the whole pane, or show several again", .run = zoom},
    {"Tab", "pane", "Go to the other pane", .run = next_pane},
    {"f", "field", "Choose the field whose texts are compared", .run = choose_field},
    {"F", "against-field", "Choose the benchmark's field", .run = choose_other_field},
    {"t", "against-split", "Choose the benchmark's split, such as test", .run = choose_split},
    {"N", "ngram", "Set how many words in a row make an overlap", .run = choose_length},
    {"d Delete", "remove-benchmark", "Remove it", .run = remove_step},
};

const ui_screen ui_benchmarks_dialog = {"Benchmarks",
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
                                        .hides_screen = true};
