#include "ui/controllers/screens/fields.h"

#include "audit/describe.h"
#include "ui/controllers/options.h"
#include "ui/controllers/screens/reading.h"
#include "ui/views/fields.h"

typedef struct {
    ui_fields_state state;
    ui_fields_view view;
} screen;

static ui_fields_state *state_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_fields_screen))->state;
}

static ui_fields_view *view_of(const ui_app *app)
{
    return &((screen *)ui_own(app, &ui_fields_screen))->view;
}

static void follow_field(ui_app *app, const ui_stats_result *stats)
{
    ui_list *list = &view_of(app)->lists[UI_FIELDS_PANE];
    fl_str path = fl_buf_view(&app->session->field);
    for (size_t i = 0, longest = 0; i < stats->fields.count; i++) {
        fl_str own = fl_cstr(stats->fields.items[i].path);
        if (own.len > longest && fl_str_starts(path, own)) {
            longest = own.len;
            list->cursor = i;
        }
    }
    ui_list_fit(list, stats->fields.count, list->height);
}

static void take_rows(ui_app *app, const fl_selection *rows, const char *title)
{
    if (state_of(app)->excludes) {
        ui_keep_rows(app, rows, false);
        return;
    }
    ui_show_rows(app->session, fl_selection_copy(rows), title);
    app->screen = &ui_rows_screen;
}

static void finish_probe(ui_app *app)
{
    ui_fields_state *state = state_of(app);
    const ui_shown_rows *shown_rows = UI_WANT(app->session, &state->probe, probe,
                                              ui_recipe_to(app->session, FL_STEPS), state->asked);
    if (shown_rows)
        take_rows(app, &shown_rows->rows, shown_rows->title);
    else if (ui_failure(&state->probe))
        ui_say(app, UI_BAD, "%s", ui_failure(&state->probe)->message);
    else
        return;
    ui_query_drop(&state->probe);
    ui_result_unref(state->asked);
    state->asked = NULL;
}

static void update(ui_app *app)
{
    ui_fields_state *state = state_of(app);
    ui_fields_view *view = view_of(app);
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
                state->measure, loaded);
    const ui_stats_result *stats = ui_latest(&state->stats);
    if (stats)
        follow_field(app, stats);
    ui_fields_prepare(view, state);
    const fl_field_summary *field = ui_fields_current(view, state);
    if (stats && field && !stats->base.is_partial && field->type->kind == FL_TYPE_STRING &&
        !strstr(field->path, "[]") && !fl_summary_is_class(field))
        UI_WANT(app->session, &state->problems, check, ui_recipe_to(app->session, FL_STEPS),
                .field = field->path);
    if (state->asked)
        finish_probe(app);
}

static void act_on_rows(ui_app *app, bool excludes)
{
    ui_fields_state *state = state_of(app);
    ui_fields_view *view = view_of(app);
    const ui_check_result *check = state->problems.is_wanted ? ui_answer(&state->problems) : NULL;
    size_t cursor = ui_fields_list(view)->cursor;
    fl_buf text = {0};
    state->excludes = excludes;
    if (view->pane == UI_FIELDS_PANE) {
        view->pane = UI_BARS_PANE;
    } else if (view->pane == UI_PROBLEMS_PANE && check && cursor < check->findings.findings.count) {
        const fl_finding *found = &check->findings.findings.items[cursor];
        fl_buf_printf(&text, "row%s that %s", fl_plural(found->rows.count),
                      fl_finding_meaning(found));
        take_rows(app, &found->rows, fl_buf_cstr(&text));
    } else if (view->pane == UI_BARS_PANE && cursor < view->bars.count) {
        fl_probe probe = view->bars.items[cursor].probe;
        const ui_tokenizer *loaded = ((const ui_stats_args *)state->stats.wanted.args)->tokenizer;
        probe.tokenizer = loaded ? loaded->tokenizer : NULL;
        probe.measure = loaded || probe.measure != FL_TOKENS_LONG ? probe.measure : FL_CHARACTERS;
        fl_buf_text(&text, "not ");
        if (excludes && fl_probe_expression(&probe, &text)) {
            ui_put_option(app, FL_STEP_OPT(where), fl_buf_cstr(&text));
        } else {
            ui_result_unref(state->asked);
            state->asked =
                ui_probe_new(probe, fl_arena_format(&view->arena, "%s%s: %s",
                                                    probe.kind == FL_IS_LONG ? "length of " : "",
                                                    probe.path, view->bars.items[cursor].label));
        }
    }
    fl_buf_free(&text);
}

static void show_rows(ui_app *app)
{
    act_on_rows(app, false);
}

static void leave_out(ui_app *app)
{
    act_on_rows(app, true);
}

static void next_pane(ui_app *app)
{
    view_of(app)->pane = (view_of(app)->pane + 1) % UI_FIELDS_PANES;
}

static void next_measure(ui_app *app)
{
    state_of(app)->measure = (state_of(app)->measure + 1) % FL_MEASURES;
    view_of(app)->shows_values = false;
}

static void switch_values(ui_app *app)
{
    view_of(app)->shows_values = !view_of(app)->shows_values;
}

void ui_show_values(ui_app *app)
{
    ui_fields_view *view = view_of(app);
    app->screen = &ui_fields_screen;
    view->pane = UI_BARS_PANE;
    view->shows_values = true;
}

static void take_as_null(ui_app *app)
{
    ui_fields_view *view = view_of(app);
    size_t cursor = view->lists[UI_BARS_PANE].cursor;
    ui_take_as_null(app, view->pane == UI_BARS_PANE && cursor < view->bars.count
                             ? &view->bars.items[cursor].probe
                             : NULL);
}

static void note_field(ui_app *app)
{
    if (view_of(app)->pane == UI_FIELDS_PANE && ui_fields_current(view_of(app), state_of(app)))
        ui_set_field(app->session, fl_cstr(ui_fields_current(view_of(app), state_of(app))->path));
}

static void move(ui_app *app, ui_move where)
{
    ui_fields_view *view = view_of(app);
    if (where == UI_LEFT || where == UI_RIGHT)
        view->pane = where == UI_LEFT ? UI_BARS_PANE : UI_PROBLEMS_PANE;
    ui_list_move(ui_fields_list(view), where);
    note_field(app);
}

static bool handle(ui_app *app, const ui_event *event)
{
    if (ui_notices_click(&view_of(app)->findings, event)) {
        view_of(app)->pane = UI_PROBLEMS_PANE;
        return true;
    }
    for (ui_fields_pane pane = 0; pane < UI_PROBLEMS_PANE; pane++) {
        if (ui_list_click(&view_of(app)->lists[pane], view_of(app)->areas[pane], event)) {
            view_of(app)->pane = pane;
            note_field(app);
            return true;
        }
    }
    return false;
}

static bool back(ui_app *app)
{
    bool was_in = view_of(app)->pane != UI_FIELDS_PANE;
    view_of(app)->pane = UI_FIELDS_PANE;
    return was_in;
}

static void draw(ui_app *app, ui_area area)
{
    ui_fields_draw(view_of(app), state_of(app), area);
}

static void status(ui_app *app, fl_buf *out)
{
    const ui_stats_result *stats = ui_answer(&state_of(app)->stats);
    const fl_field_summary *field = ui_fields_current(view_of(app), state_of(app));
    if (stats)
        fl_buf_text(out, stats->base.is_partial ? "figures are of the rows read so far"
                         : field && field->is_estimated
                             ? "all rows; this field's distinct and commonest values are estimates"
                             : "exact counts, of all rows");
}

static const char *idle_actions(const ui_app *app)
{
    if (ui_failure(&state_of(app)->stats))
        return "pane show-rows leave-out measure values";
    return view_of(app)->pane == UI_FIELDS_PANE ? "leave-out null show-rows" : "type reading";
}

static void free_screen(void *own)
{
    screen *self = own;
    ui_result_unref(self->state.asked);
    ui_fields_free(&self->view);
}

static const ui_action actions[] = {
    {"Tab", "pane", "Go to the next pane", next_pane, "pane"},
    {"Enter", "show-rows", "Show the rows of a bar or a problem", show_rows, "show rows"},
    {"x", "leave-out", "Leave those rows out", leave_out, "leave out"},
    {"t", "type", "Choose the type that the column is read as", ui_choose_type, "type"},
    {"n", "null", "Read the bar's value as null, or list such cells", take_as_null, "null"},
    {"a", "reading", "Set how the source is read: decimal mark, rows to skip, trimming and more",
     ui_choose_reading, "reading"},
    {"c", "measure", "Count lengths in characters, words or tokens", next_measure, "unit"},
    {"F", "values", "Show the commonest values, or the histogram", switch_values, "values"},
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
