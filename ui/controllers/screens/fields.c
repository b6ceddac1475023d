#include "ui/controllers/screens/fields.h"

#include <stdlib.h>

#include "audit/checked_fields.h"
#include "audit/describe.h"
#include "base/number.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/editing/review.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/checks.h"
#include "ui/controllers/screens/drilling.h"
#include "ui/controllers/screens/reading.h"
#include "ui/views/fields.h"
#include "ui/views/fields/problems.h"

typedef struct {
    ui_fields_state state;
    ui_fields_view view;
    /* The field under the cursor, such as `turns[].role`; and the session's when it last changed,
     * which is a place in a row, such as `turns[0].role`. */
    char *path, *followed;
    bool has_led; /* the cursor has moved, and the session's field is to follow it */
} screen;

static screen *screen_of(const ui_app *app)
{
    return ui_own(app, &ui_fields_screen);
}

static ui_fields_state *state_of(const ui_app *app)
{
    return &screen_of(app)->state;
}

static ui_fields_view *view_of(const ui_app *app)
{
    return &screen_of(app)->view;
}

static const fl_field_summary *field_of(const ui_app *app)
{
    return ui_fields_current(view_of(app), state_of(app));
}

static void replace_text(char **text, const char *next)
{
    char *copy = next ? fl_strdup(next) : NULL;
    free(*text);
    *text = copy;
}

static void follow_field(ui_app *app)
{
    screen *self = screen_of(app);
    const ui_stats_result *stats = ui_latest(&self->state.stats);
    const char *shared = fl_buf_cstr(&app->session->field);
    if (!self->has_led && !fl_str_is(fl_cstr(shared), self->followed))
        replace_text(&self->path, shared);
    replace_text(&self->followed, shared);
    self->has_led = false;
    if (!stats)
        return;
    ui_list *list = &self->view.lists[UI_FIELDS_PANE];
    size_t found = fl_summary_for_path(&stats->fields, fl_cstr(self->path));
    if (found != FL_NONE && found != list->cursor)
        self->view.lists[UI_BARS_PANE] = (ui_list){0};
    list->cursor = found == FL_NONE ? list->cursor : found;
    ui_list_fit(list, stats->fields.count, list->height);
}

/* Call when the cursor may have moved to another field. */
static void lead_field(ui_app *app)
{
    screen *self = screen_of(app);
    const fl_field_summary *field = field_of(app);
    if (!field || fl_str_is(fl_cstr(field->path), self->path))
        return;
    fl_buf place = {0};
    fl_summary_first_place(field, &place);
    ui_set_field(app->session, fl_buf_view(&place));
    fl_buf_free(&place);
    replace_text(&self->path, field->path);
    self->has_led = true;
    self->view.lists[UI_BARS_PANE] = self->view.crosstab.columns = (ui_list){0};
}

/* Whether the field at hand and the counted one make a table that is worth reading. */
static bool can_cross(const ui_app *app, bool needs_classes)
{
    enum { MOST_VALUES = 5000 };
    const ui_stats_result *stats = ui_latest(&state_of(app)->stats);
    const char *counted = state_of(app)->counted;
    size_t first =
        stats && counted ? fl_summary_for_path(&stats->fields, fl_cstr(counted)) : FL_NONE;
    if (first == FL_NONE)
        return false;
    const fl_field_summary *fields[] = {&stats->fields.items[first], field_of(app)};
    bool can = fields[1] && fields[0] != fields[1] && strcmp(fields[0]->path, counted) == 0;
    for (size_t i = 0; can && i < FL_COUNT(fields); i++)
        can = fields[i]->top_count > 0 && fields[i]->distinct <= MOST_VALUES &&
              (needs_classes ? fl_summary_is_row_class : fl_summary_is_single)(fields[i]);
    return can;
}

/* The cross table that is shown, unless it is still being counted or is empty. */
static const ui_crosstab_result *crosstab_of(const ui_app *app)
{
    const ui_query *query = &state_of(app)->crosstab;
    const ui_crosstab_result *result = query->is_wanted ? ui_answer(query) : NULL;
    return result && result->height > 0 ? result : NULL;
}

static void want_stats(ui_app *app)
{
    ui_fields_state *state = state_of(app);
    const fl_recipe *recipe = ui_recipe(app->session);
    const ui_tokenizer *loaded =
        state->measure == FL_TOKENS_LONG ? ui_want_tokenizer(app->session) : NULL;
    state->limit = loaded ? fl_recipe_count(recipe, FL_OPT(tokenize, max_length),
                                            fl_tokenizer_about(loaded->tokenizer)->max_length)
                          : 0;
    if (state->measure == FL_TOKENS_LONG && ui_failure(&app->session->tokenizer)) {
        ui_say(app, UI_BAD, "%s", ui_failure(&app->session->tokenizer)->message);
        state->measure = FL_CHARACTERS;
    }
    if (loaded || state->measure != FL_TOKENS_LONG)
        UI_WANT(app->session, &state->stats, stats, ui_recipe_to(app->session, FL_STEPS),
                state->measure, loaded, app->session->shown_rows);
}

static void update(ui_app *app)
{
    ui_fields_state *state = state_of(app);
    ui_fields_view *view = view_of(app);
    ui_drilling_update(app, &state->drilling);
    if (app->screen != &ui_fields_screen)
        return;
    /* Leaving rows out has changed the recipe, to which the shown rows belong. */
    ui_session_update(app->session);
    want_stats(app);
    follow_field(app);
    ui_fields_prepare(view, state);
    const ui_stats_result *stats = ui_latest(&state->stats);
    const fl_field_summary *field = field_of(app);
    if (state->crosses && can_cross(app, false)) {
        UI_WANT(app->session, &state->crosstab, crosstab, ui_recipe_to(app->session, FL_STEPS),
                state->counted, field->path, app->session->shown_rows);
        view->pane = view->pane == UI_PROBLEMS_PANE ? UI_FIELDS_PANE : view->pane;
    } else if (field && !stats->base.is_partial) {
        ui_want_checks(app->session, state, &stats->fields, field);
    }
    if (crosstab_of(app))
        ui_crosstab_fit(&view->crosstab, crosstab_of(app));
}

static void stop_counting(ui_app *app)
{
    replace_text(&state_of(app)->counted, NULL);
    state_of(app)->crosses = false;
}

/* The one under the cursor, if its pane has the keys; else NULL. */
static const fl_finding *problem_of(const ui_app *app)
{
    const ui_fields_view *view = view_of(app);
    return view->pane == UI_PROBLEMS_PANE ? ui_problem_at(state_of(app), view->findings.list.cursor)
                                          : NULL;
}

static fl_str first_of(const char *fields)
{
    return (fl_str){fields, strcspn(fields, ",")};
}

static bool act_on_problem(ui_app *app, ui_aim aim)
{
    const fl_finding *found = problem_of(app);
    if (!found)
        return false;
    if (found->labels)
        ui_set_field(app->session, fl_cstr(found->labels));
    else if (found->is_of_chats)
        ui_set_field(app->session, first_of(found->field));
    ui_take_rows(app, aim,
                 found->grouped.count && aim != UI_TO_LEAVE_OUT ? &found->grouped : &found->rows,
                 fl_arena_format(&view_of(app)->arena, "row%s%s %s", fl_plural(found->rows.count),
                                 found->kind ? " that" : ":", found->meaning));
    return true;
}

static bool act_on_bar(ui_app *app, ui_aim aim)
{
    ui_fields_state *state = state_of(app);
    ui_fields_view *view = view_of(app);
    size_t cursor = view->lists[UI_BARS_PANE].cursor;
    if (cursor >= view->bars.count)
        return false;
    fl_probe probe = view->bars.items[cursor].probe;
    const ui_tokenizer *loaded = ((const ui_stats_args *)state->stats.wanted.args)->tokenizer;
    probe.tokenizer = loaded ? loaded->tokenizer : NULL;
    probe.measure = loaded || probe.measure != FL_TOKENS_LONG ? probe.measure : FL_CHARACTERS;
    ui_drill(app, &state->drilling, aim, &probe, 1,
             fl_arena_format(&view->arena, "%s%s%s %s",
                             probe.kind == FL_IS_LONG ? "length of " : "", probe.path,
                             probe.kind == FL_IS_VALUE ? " =" : ":",
                             view->bars.items[cursor].label));
    return true;
}

static bool act_on_cell(ui_app *app, ui_aim aim)
{
    const ui_crosstab_view *view = &view_of(app)->crosstab;
    const ui_crosstab_result *result = crosstab_of(app);
    if (!result)
        return false;
    if (ui_crosstab_count(view, result) == 0) {
        ui_say(app, UI_PLAIN, "no row has both values");
        return false;
    }
    const fl_probe probes[] = {fl_margin_probe(&result->table.margins[0], view->lines.cursor),
                               fl_margin_probe(&result->table.margins[1], view->columns.cursor)};
    fl_buf title = {0};
    ui_crosstab_name_cell(view, result, &title);
    ui_drill(app, &state_of(app)->drilling, aim, probes, FL_COUNT(probes), fl_buf_cstr(&title));
    fl_buf_free(&title);
    return true;
}

/* Whether there were rows to act on. */
static bool act_on_rows(ui_app *app, ui_aim aim)
{
    ui_fields_view *view = view_of(app);
    if (view->pane == UI_FIELDS_PANE) {
        view->pane = UI_BARS_PANE;
        return false;
    }
    return view->pane == UI_PROBLEMS_PANE      ? act_on_problem(app, aim)
           : state_of(app)->crosstab.is_wanted ? act_on_cell(app, aim)
                                               : act_on_bar(app, aim);
}

/* A cross table stays, for a look at its next cell. */
static void show_rows(ui_app *app)
{
    if (act_on_rows(app, UI_TO_SHOW) && !state_of(app)->crosses)
        stop_counting(app);
}

static void leave_out(ui_app *app)
{
    act_on_rows(app, UI_TO_LEAVE_OUT);
}

/* The fields whose repeated texts the cursor is on, or NULL. */
static const char *repeated_fields(const ui_app *app)
{
    const fl_finding *found = problem_of(app);
    return found && found->matches ? found->field : NULL;
}

static void dedupe(ui_app *app)
{
    const char *fields = repeated_fields(app);
    if (!fields) {
        ui_edit_option(app, FL_STEP_OPT(dedupe_near));
        return;
    }
    ui_say(app, UI_PLAIN, "--dedupe-near keeps the first of each set of like texts; u undoes it");
    ui_put_option(app, FL_STEP_OPT(dedupe_near), fields);
}

static bool take_mend(ui_app *app, ui_choice choice, fl_error *err)
{
    if (!ui_add_flags(app, choice.text, err))
        return false;
    ui_say(app, UI_PLAIN, "added %s; u undoes it", choice.text);
    return true;
}

static void mend(ui_app *app)
{
    const fl_finding *found = problem_of(app);
    if (!found || !found->mends->flags) {
        ui_say(app, UI_PLAIN,
               found ? "no option mends this; V reviews the rows, and x leaves them out"
                     : "m mends the problem under the cursor; e goes to one, if there are any");
        return;
    }
    ui_menu(app, "Mend it with", false, take_mend);
    for (size_t i = 0; i < FL_COUNT(found->mends) && found->mends[i].flags; i++)
        ui_menu_add(app, found->mends[i].flags, found->mends[i].effect, NULL);
}

static void review(ui_app *app)
{
    const fl_finding *found = problem_of(app);
    if (found && act_on_problem(app, UI_TO_SHOW))
        ui_review_shown_rows(app, ui_conflict_label(state_of(app), found));
    else
        ui_offer_review(app);
}

/* Goes on to the next class that still divides the rows. */
static void narrow(ui_app *app)
{
    ui_fields_state *state = state_of(app);
    const ui_stats_result *stats = ui_latest(&state->stats);
    if (!stats || !act_on_rows(app, UI_TO_NARROW))
        return;
    ui_list *list = &view_of(app)->lists[UI_FIELDS_PANE];
    for (size_t i = 1; i < stats->fields.count; i++) {
        size_t next = (list->cursor + i) % stats->fields.count;
        const fl_field_summary *field = &stats->fields.items[next];
        if (fl_summary_is_class(field) && field->distinct + (field->nulls > 0) > 1 &&
            !(state->crosses && fl_str_is(fl_cstr(field->path), state->counted))) {
            list->cursor = next;
            break;
        }
    }
    view_of(app)->pane = UI_BARS_PANE;
    stop_counting(app);
    lead_field(app);
}

bool ui_is_narrowed(const ui_app *app)
{
    return ui_drilling_step(app, &state_of(app)->drilling) != FL_NONE;
}

bool ui_widen_rows(ui_app *app)
{
    if (!ui_is_narrowed(app))
        return false;
    fl_recipe *recipe = ui_recipe_copy(app);
    fl_recipe_remove_step(&recipe, ui_drilling_step(app, &state_of(app)->drilling));
    ui_apply(app, recipe);
    return true;
}

void ui_keep_narrowed(ui_app *app)
{
    fl_intern_clear(&state_of(app)->drilling.steps);
    ui_say(app, UI_PLAIN, "kept these rows; s lists the steps");
}

static void next_pane(ui_app *app)
{
    view_of(app)->pane = (view_of(app)->pane + 1) % UI_FIELDS_PANES;
}

static void next_field(ui_app *app)
{
    ui_list_move(&view_of(app)->lists[UI_FIELDS_PANE], UI_DOWN);
    lead_field(app);
}

static void previous_field(ui_app *app)
{
    ui_list_move(&view_of(app)->lists[UI_FIELDS_PANE], UI_UP);
    lead_field(app);
}

static void next_problem(ui_app *app)
{
    ui_fields_view *view = view_of(app);
    size_t next = view->findings.list.cursor + (view->pane == UI_PROBLEMS_PANE);
    view->findings.list.cursor = ui_problem_at(state_of(app), next) ? next : 0;
    view->pane = UI_PROBLEMS_PANE;
    stop_counting(app);
}

static void next_measure(ui_app *app)
{
    state_of(app)->measure = (state_of(app)->measure + 1) % FL_MEASURES;
    view_of(app)->shows_values = false;
}

static void next_share(ui_app *app)
{
    view_of(app)->crosstab.share = (view_of(app)->crosstab.share + 1) % UI_SHARES;
}

static void cross(ui_app *app)
{
    state_of(app)->crosses = true;
    view_of(app)->pane = UI_BARS_PANE;
    view_of(app)->crosstab.lines = view_of(app)->crosstab.columns = (ui_list){0};
}

static void count_field(ui_app *app)
{
    const fl_field_summary *field = field_of(app);
    state_of(app)->crosses = false;
    replace_text(&state_of(app)->counted, field ? field->path : screen_of(app)->path);
}

static void switch_values(ui_app *app)
{
    ui_fields_view *view = view_of(app);
    const fl_field_summary *field = field_of(app);
    bool was_crossed = state_of(app)->crosstab.is_wanted;
    if (!was_crossed && can_cross(app, false)) {
        cross(app);
        return;
    }
    view->shows_values = was_crossed || !view->shows_values;
    if (view->shows_values || (field && fl_summary_is_class(field)))
        count_field(app);
    else
        stop_counting(app);
}

void ui_show_values(ui_app *app)
{
    ui_fields_view *view = view_of(app);
    app->screen = &ui_fields_screen;
    view->pane = UI_BARS_PANE;
    view->shows_values = true;
    follow_field(app);
    if (!state_of(app)->crosses && can_cross(app, true))
        cross(app);
    else
        count_field(app);
}

static void take_as_null(ui_app *app)
{
    ui_fields_view *view = view_of(app);
    size_t cursor = view->lists[UI_BARS_PANE].cursor;
    ui_take_as_null(app, view->pane == UI_BARS_PANE && !state_of(app)->crosstab.is_wanted &&
                                 cursor < view->bars.count
                             ? &view->bars.items[cursor].probe
                             : NULL);
}

static void move(ui_app *app, ui_move where)
{
    ui_fields_view *view = view_of(app);
    bool is_crossed = state_of(app)->crosstab.is_wanted;
    if (is_crossed && view->pane == UI_BARS_PANE) {
        ui_crosstab_move(&view->crosstab, where);
        return;
    }
    if (where == UI_LEFT || where == UI_RIGHT)
        view->pane = where == UI_LEFT || is_crossed ? UI_BARS_PANE : UI_PROBLEMS_PANE;
    ui_list_move(ui_fields_list(view), where);
    if (view->pane == UI_FIELDS_PANE)
        lead_field(app);
}

static bool handle(ui_app *app, const ui_event *event)
{
    ui_fields_view *view = view_of(app);
    bool is_crossed = state_of(app)->crosstab.is_wanted;
    if (ui_list_click(&view->lists[UI_FIELDS_PANE], view->areas[UI_FIELDS_PANE], event)) {
        view->pane = UI_FIELDS_PANE;
        lead_field(app);
    } else if (is_crossed
                   ? ui_crosstab_click(&view->crosstab, event)
                   : ui_list_click(&view->lists[UI_BARS_PANE], view->areas[UI_BARS_PANE], event)) {
        view->pane = UI_BARS_PANE;
    } else if (!is_crossed && ui_notices_click(&view->findings, event)) {
        view->pane = UI_PROBLEMS_PANE;
    } else {
        return false;
    }
    return true;
}

static bool back(ui_app *app)
{
    bool was_in = view_of(app)->pane != UI_FIELDS_PANE || state_of(app)->crosstab.is_wanted;
    view_of(app)->pane = UI_FIELDS_PANE;
    if (state_of(app)->crosses)
        stop_counting(app);
    return was_in;
}

static void draw(ui_app *app, ui_area area)
{
    ui_fields_draw(view_of(app), state_of(app), app->session, area);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_fields_state *state = state_of(app);
    const ui_stats_result *stats = ui_answer(&state->stats);
    const ui_crosstab_result *crossed = crosstab_of(app);
    const fl_field_summary *field = field_of(app);
    const char *rows = app->session->shown_rows || fl_recipe_step(ui_recipe(app->session), 0)
                           ? "the rows shown"
                       : app->session->pool.sample ? "the rows read so far"
                                                   : "all rows";
    if (crossed) {
        uint64_t count = ui_crosstab_count(&view_of(app)->crosstab, crossed);
        fl_buf_printf(out, "%s row%s  ", fl_grouped(count).text, fl_plural(count));
        ui_crosstab_name_cell(&view_of(app)->crosstab, crossed, out);
    } else if (stats && stats->base.is_partial) {
        fl_buf_text(out, "figures are of the rows read so far");
    } else if (stats && field && field->is_estimated) {
        fl_buf_printf(out, "%s; this field's distinct and commonest values are estimates", rows);
    } else if (stats) {
        fl_buf_printf(out, "exact counts, of %s", rows);
        if (can_cross(app, false))
            fl_buf_printf(out, "; F crosses with %s", state->counted);
        else if (field && fl_summary_is_row_class(field) &&
                 fl_str_is(fl_cstr(field->path), state->counted))
            fl_buf_text(out, "; F on another field crosses them");
    }
}

#define OF_PROBLEMS "mend review dedupe "
#define OF_FIELDS "narrow type reading null share next-field values measure "

static const char *idle_actions(const ui_app *app)
{
    const fl_finding *found = problem_of(app);
    if (ui_failure(&state_of(app)->stats))
        return OF_PROBLEMS
            "pane show-rows narrow next-field leave-out problem measure values share";
    if (view_of(app)->pane == UI_FIELDS_PANE)
        return OF_PROBLEMS "leave-out null show-rows narrow next-field share";
    if (view_of(app)->pane == UI_PROBLEMS_PANE)
        return repeated_fields(app)           ? OF_FIELDS "mend"
               : found && found->mends->flags ? OF_FIELDS "dedupe"
                                              : OF_FIELDS "mend dedupe";
    return state_of(app)->crosstab.is_wanted ? OF_PROBLEMS "pane type reading null measure problem"
                                             : OF_PROBLEMS "pane type reading share problem";
}

static void free_screen(void *own)
{
    screen *self = own;
    ui_drilling_free(&self->state.drilling);
    ui_fields_free(&self->view);
    free(self->state.counted);
    free(self->path);
    free(self->followed);
}

static const ui_action actions[] = {
    {"Tab", "pane", "Go to the next pane", next_pane, "pane"},
    {"Enter", "show-rows", "Show the rows of a bar, a cell or a problem; Esc goes back", show_rows,
     "rows"},
    {"Space", "narrow", "Narrow to those rows, and go on to the next class", narrow, "narrow"},
    {"J", "next-field", "Go to the next field, from any pane", next_field, "field"},
    {"K", "previous-field", "Go to the field before", .run = previous_field},
    {"%", "share", "In a cross table, give shares of lines, of columns or of all", next_share,
     "share"},
    {"x", "leave-out", "Leave those rows out", leave_out, "leave out"},
    {"m", "mend", "Add the option that mends the problem", mend, "mend"},
    {"V", "review", "Review the problem's rows, or else those shown", review, "review"},
    {"d", "dedupe", "Keep the first of each set of equal or nearly equal texts", dedupe, "dedupe"},
    {"F", "values", "Show the commonest values or the histogram; on a second field, cross the two",
     switch_values, "values"},
    {"e", "problem", "Go to the next problem", next_problem, "problem"},
    {"t", "type", "Choose the type that the column is read as", ui_choose_type, "type"},
    {"n", "null", "Read the bar's value as null, or list such cells", take_as_null, "null"},
    {"a", "reading", "Set how the source is read: decimal mark, rows to skip, trimming and more",
     ui_choose_reading, "reading"},
    {"c", "measure", "Count lengths in characters, words or tokens", next_measure, "unit"},
};

const ui_screen ui_fields_screen = {"Fields",
                                    UI_ACTIONS(actions),
                                    draw,
                                    update,
                                    move,
                                    handle,
                                    back,
                                    .status = status,
                                    .idle_actions = idle_actions,
                                    .size = sizeof(screen),
                                    .free = free_screen};
