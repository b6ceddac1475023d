#include "ui/controllers/screens/finding.h"

#include <stdlib.h>

#include "base/number.h"
#include "inspect/search.h"
#include "ui/controllers/asking.h"
#include "ui/controllers/options.h"

#define SLOW_SEARCH 0.03 /* after which no frame waits for it */

static fl_sought sought_of(const ui_rows_state *state)
{
    return (fl_sought){state->sought, state->is_regex};
}

static void light(ui_rows_state *state)
{
    fl_pattern_free(state->pattern);
    state->pattern = state->sought ? fl_pattern_new(sought_of(state)) : NULL;
}

void ui_unlight_matches(ui_app *app)
{
    ui_rows_state *state = ui_rows_state_of(app);
    fl_pattern_free(state->pattern);
    state->pattern = NULL;
}

/* The whole count, of the rows that are shown now; or NULL. */
static const ui_matches_result *counted(const ui_rows_state *state)
{
    const ui_matches_result *matches = state->pattern ? ui_answer(&state->matches) : NULL;
    return matches && !matches->base.is_partial ? matches : NULL;
}

static void describe_sought(const ui_rows_state *state, fl_buf *out)
{
    char quote = state->is_regex ? '/' : '"';
    fl_buf_printf(out, "%c%s%c%s%s", quote, state->sought, quote, state->field ? " in " : "",
                  state->field ? state->field : "");
}

static void say_none_match(ui_app *app)
{
    const ui_rows_state *state = ui_rows_state_of(app);
    fl_error why_not = {0};
    fl_buf sought = {0};
    describe_sought(state, &sought);
    fl_pattern_kind_of(fl_cstr(state->sought), &why_not);
    ui_say(app, UI_WARN, "no match for %s%s%s", fl_buf_cstr(&sought),
           why_not.status ? ", which is no pattern: " : "", why_not.message);
    fl_buf_free(&sought);
}

static void show_matches(ui_app *app, const ui_matches_result *matches)
{
    fl_buf title = {0};
    if (app->session->shown_rows)
        fl_buf_printf(&title, "%s › ", app->session->shown_rows->title);
    fl_buf_text(&title, "rows with ");
    describe_sought(ui_rows_state_of(app), &title);
    ui_show_rows(app->session, fl_selection_copy(&matches->rows), fl_buf_cstr(&title));
    fl_buf_free(&title);
}

static void keep_matches(ui_app *app, const ui_page *page)
{
    const ui_rows_state *state = ui_rows_state_of(app);
    fl_buf expression = {0};
    fl_search_expression(&(fl_search){sought_of(state), .field = state->field}, page->schema,
                         &expression);
    ui_put_option(app, FL_STEP_OPT(where), fl_buf_cstr(&expression));
    fl_buf_free(&expression);
}

static void want_matches(ui_app *app)
{
    ui_rows_state *state = ui_rows_state_of(app);
    UI_WANT(app->session, &state->matches, matches, fl_recipe_ref(app->session->rows_recipe),
            app->session->shown_rows, state->sought, state->is_regex, state->field);
}

static void update_matches(ui_app *app, const ui_page *page)
{
    ui_rows_state *state = ui_rows_state_of(app);
    want_matches(app);
    const ui_matches_result *matches = ui_answer(&state->matches);
    const fl_error *failure = ui_failure(&state->matches);
    if (failure || (matches && matches->count > 0))
        state->may_be_regex = false;
    if (state->may_be_regex && counted(state)) {
        state->may_be_regex = false;
        state->is_regex = true;
        state->has_wrapped = false;
        light(state);
        want_matches(app);
    }
    matches = counted(state);
    if (!state->when_counted || state->may_be_regex ||
        (state->when_counted == UI_SHOW_MATCHES && !matches && !failure))
        return;
    if (failure)
        ui_say(app, UI_BAD, "%s", failure->message);
    else if (matches && matches->count == 0)
        say_none_match(app);
    else if (state->when_counted == UI_SHOW_MATCHES)
        show_matches(app, matches);
    else
        keep_matches(app, page);
    state->when_counted = UI_LEAVE_MATCHES;
}

/* Once the matches are counted, the search starts beside the next, however far that is. */
static uint64_t search_start(const ui_app *app)
{
    const ui_rows_state *state = ui_rows_state_of(app);
    const ui_matches_result *matches = state->seeks_problem ? NULL : counted(state);
    uint64_t from = state->has_wrapped ? UINT64_MAX : app->session->row - state->includes_row;
    if (!matches)
        return from;
    const fl_selection *places = &matches->places;
    if (state->seeks_backwards)
        return fl_selection_before(places, from) + 1;
    uint64_t at = from + 1, next;
    return (fl_selection_next(places, &at, &next) ? next : places->total) - 1;
}

static void finish_search(ui_app *app)
{
    ui_rows_state *state = ui_rows_state_of(app);
    const ui_search_result *found = ui_answer(&state->search);
    const fl_error *failure = ui_failure(&state->search);
    if (failure) {
        ui_say(app, UI_BAD, "%s", failure->message);
    } else if (!found ||
               (found->position == UINT64_MAX && state->may_be_regex && !state->seeks_problem)) {
        return;
    } else if (found->position != UINT64_MAX) {
        app->session->row = found->position;
        ui_rows_view_of(app)->reveals = !state->seeks_problem;
        state->may_be_regex &= state->seeks_problem;
        if (*found->path)
            ui_set_field(app->session, fl_cstr(found->path));
    } else if (state->includes_row && app->session->row > 0 && !state->has_wrapped) {
        state->has_wrapped = true;
        return;
    } else if (state->includes_row) {
        say_none_match(app);
    } else {
        ui_say(app, UI_WARN, "no %s %s this row",
               state->seeks_problem ? "broken, unreadable or empty row" : "match",
               state->seeks_backwards ? "before" : "after");
    }
    state->is_searching = false;
    ui_query_drop(&state->search);
}

static void update_search(ui_app *app, const ui_page *page)
{
    ui_rows_state *state = ui_rows_state_of(app);
    /* The row that is sought from stays the same until the answer comes. */
    UI_WANT(app->session, &state->search, search, fl_recipe_ref(app->session->rows_recipe), page,
            state->seeks_problem ? NULL : state->sought, state->is_regex,
            state->seeks_problem ? app->session->field.data : state->field,
            .from = search_start(app), .backwards = state->seeks_backwards);
    state->search.can_lag =
        state->search.is_running && ui_now() - state->search.started_at > SLOW_SEARCH;
    finish_search(app);
}

void ui_update_finding(ui_app *app)
{
    ui_rows_state *state = ui_rows_state_of(app);
    const ui_page *page = ui_latest(&app->session->page);
    if (page && state->pattern)
        update_matches(app, page);
    page = ui_answer(&app->session->page);
    bool had_wrapped = state->has_wrapped;
    if (page && state->is_searching)
        update_search(app, page);
    if (state->is_searching && state->has_wrapped != had_wrapped)
        update_search(app, page);
}

bool ui_stop_finding(ui_app *app)
{
    ui_rows_state *state = ui_rows_state_of(app);
    bool was_busy = state->is_searching || state->when_counted;
    state->is_searching = false;
    state->when_counted = UI_LEAVE_MATCHES;
    return was_busy;
}

static bool has_sought(ui_app *app)
{
    ui_rows_state *state = ui_rows_state_of(app);
    if (!state->sought)
        ui_say(app, UI_PLAIN, "press / to say what to find");
    else if (!state->pattern)
        light(state);
    return state->sought;
}

static void search(ui_app *app, bool for_problem, bool backwards, bool includes_row)
{
    ui_rows_state *state = ui_rows_state_of(app);
    ui_stop_finding(app);
    state->is_searching = for_problem || has_sought(app);
    state->seeks_problem = for_problem;
    state->seeks_backwards = backwards;
    state->includes_row = includes_row;
    state->has_wrapped = false;
    app->session->follows_end = false;
}

/* The column at hand, on the heap; or NULL. */
static char *current_column(const ui_app *app)
{
    const ui_page *page = ui_latest(&app->session->page);
    fl_str path = fl_buf_view(&app->session->field);
    return page && path.len > 0 ? fl_str_dup(fl_schema_root(page->schema, path)) : NULL;
}

/* The question has a context if it is about one field. */
static bool take_sought(ui_app *app, ui_choice choice, fl_error *err)
{
    ui_rows_state *state = ui_rows_state_of(app);
    fl_pattern_kind kind = fl_pattern_kind_of(fl_cstr(choice.text), NULL);
    (void)err;
    ui_stop_finding(app);
    ui_free_finding(state);
    /* So that the latest edits are searched too. That would end a choice of rows. */
    if (!app->session->shown_rows)
        ui_read_patch_anew(app->session);
    state->sought = *choice.text ? fl_strdup(choice.text) : NULL;
    state->field = choice.context ? current_column(app) : NULL;
    state->is_regex = kind == FL_LIKELY_REGEX;
    state->may_be_regex = kind == FL_LIKELY_TEXT;
    if (state->sought)
        search(app, false, false, true);
    return true;
}

static void switch_scope(ui_app *app);

static void ask(ui_app *app, bool in_field, const char *typed)
{
    char *column = in_field ? current_column(app) : NULL,
         *title = fl_format("Find%s%s", column ? " in " : "", column ? column : "");
    ui_ask(app, title, column ? app : NULL, typed, NULL, take_sought);
    app->asking.on_tab = switch_scope;
    app->asking.hints = column ? "Enter find the text or pattern  Tab all fields  Esc cancel"
                               : "Enter find the text or pattern  Tab this field  Esc cancel";
    free(title);
    free(column);
}

static void switch_scope(ui_app *app)
{
    ask(app, !app->asking.context, fl_buf_cstr(&app->asking.editor.text));
}

void ui_find(ui_app *app)
{
    ask(app, false, NULL);
}

void ui_find_in_field(ui_app *app)
{
    ask(app, true, NULL);
}

void ui_find_next(ui_app *app)
{
    search(app, false, false, false);
}

void ui_find_previous(ui_app *app)
{
    search(app, false, true, false);
}

void ui_next_problem(ui_app *app)
{
    search(app, true, false, false);
}

void ui_previous_problem(ui_app *app)
{
    search(app, true, true, false);
}

void ui_show_matches(ui_app *app)
{
    ui_stop_finding(app);
    if (has_sought(app))
        ui_rows_state_of(app)->when_counted = UI_SHOW_MATCHES;
}

void ui_keep_matches(ui_app *app)
{
    ui_stop_finding(app);
    if (has_sought(app))
        ui_rows_state_of(app)->when_counted = UI_KEEP_MATCHES;
}

void ui_describe_matches(const ui_app *app, fl_buf *out)
{
    const ui_rows_state *state = ui_rows_state_of(app);
    const ui_matches_result *matches = ui_answer(&state->matches);
    uint64_t count = matches ? matches->count : 0, row = app->session->row;
    if (!state->pattern)
        return;
    if (ui_failure(&state->matches)) {
        fl_buf_printf(out, "! %s", ui_failure(&state->matches)->message);
        return;
    }
    if (matches && counted(state) && fl_selection_has(&matches->places, row))
        fl_buf_printf(out, "%s of ",
                      fl_grouped(fl_selection_count_in(&matches->places, 0, row + 1)).text);
    fl_buf_printf(out, "%s%s row%s with ", fl_grouped(count).text, counted(state) ? "" : "+",
                  fl_plural(count));
    describe_sought(state, out);
}

void ui_free_finding(ui_rows_state *state)
{
    free(state->sought);
    free(state->field);
    fl_pattern_free(state->pattern);
    state->pattern = NULL;
}
