#include "ui/views/splits/mixture.h"

#include "base/number.h"
#include "io/file.h"
#include "pipeline/catalog.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

enum { LEAST_NAME = 14, WIDEST_NAME = 44, LEAST_BAR = 6, WIDEST_BAR = 50, BORDERS_AND_HEADING = 3 };

/* All that a line is drawn from. */
typedef struct {
    fl_mix_config config;
    const ui_mixture_result *rows, *tokens; /* either may be NULL */
    fl_share all;
    bool are_tokens_stale, is_by_tokens;
    int name, available, weight, count, share, token_count, repeats; /* where each column ends */
} table;

static fl_share sum_of_all(const ui_mixture_result *result)
{
    return result ? fl_sum_of_shares(result->shares.inputs.items, result->shares.inputs.count)
                  : (fl_share){0};
}

static table table_of(const ui_splits_state *state, const ui_session *session)
{
    const fl_recipe *recipe = ui_recipe(session);
    fl_mix_config config = FL_CONFIG(recipe, mix);
    table t = {config, ui_latest(&state->mixture), ui_latest(&state->mixed_tokens),
               .are_tokens_stale = !ui_answer(&state->mixed_tokens)};
    t.tokens = t.tokens && t.tokens->shares.has_tokens ? t.tokens : NULL;
    t.all = sum_of_all(t.rows);
    t.all.tokens = sum_of_all(t.tokens).tokens;
    t.is_by_tokens = t.tokens && fl_recipe_looks_ahead(recipe);
    return t;
}

static size_t template_count(const table *t, size_t source)
{
    size_t count = 0;
    const fl_share *shares =
        source < t->config.mix.count
            ? ui_shares_of(t->rows, source, t->config.mix.items[source].name, &count)
            : NULL;
    return shares && shares->template ? count : 0;
}

int ui_mixture_height(const ui_mixture_view *view, const ui_splits_state *state,
                      const ui_session *session, bool focused)
{
    table t = table_of(state, session);
    size_t lines =
        t.config.mix.count + 1 + (focused ? template_count(&t, view->sources.cursor) : 0);
    return t.config.mix.count ? BORDERS_AND_HEADING + (int)FL_MIN(lines, 1000) : 0;
}

static int column_width(uint64_t most, int least)
{
    return 2 + FL_MAX((int)strlen(fl_grouped(most).text), least);
}

/* Short of width, the bar goes first, and then the rows that a source has. */
static void place_columns(table *t, int width)
{
    int available = column_width(t->all.available, 3), rows = column_width(t->all.rows, 4),
        tokens = column_width(t->all.tokens, 6), repeats = column_width(t->all.repeats, 7),
        room = width - 1 - 8 - rows - 8 - tokens - repeats, wanted = LEAST_NAME;
    for (size_t i = 0; i < t->config.mix.count; i++)
        wanted =
            FL_MAX(wanted, 1 + ui_text_width(fl_cstr(t->config.mix.items[i].name), WIDEST_NAME));
    for (size_t i = 0; t->rows && i < t->rows->shares.inputs.count; i++)
        wanted = FL_MAX(wanted, 3 + ui_text_width(fl_cstr(t->rows->shares.inputs.items[i].template),
                                                  WIDEST_NAME));
    available = room - available >= LEAST_NAME ? available : 0;
    t->name = FL_MIN(wanted, FL_MAX(room - available, LEAST_NAME));
    t->available = t->name + available;
    t->weight = t->available + 8;
    t->count = t->weight + rows;
    t->share = t->count + 8;
    t->token_count = t->share + tokens;
    t->repeats = t->token_count + repeats;
}

static void draw_heading(const table *t, ui_area line)
{
    ui_put(line, 1, 0, UI_DIM, FL_STR("source"));
    ui_print_right(line, t->available, 0, UI_DIM, "%s", t->available > t->name ? "has" : "");
    ui_print_right(line, t->weight, 0, UI_DIM, "weight");
    ui_print_right(line, t->count, 0, UI_DIM, "rows");
    ui_print_right(line, t->share, 0, UI_DIM, "share");
    ui_print_right(line, t->token_count, 0, UI_DIM, "tokens");
    ui_print_right(line, t->repeats, 0, UI_DIM, "repeats");
}

/* The bar is that of a source, in its colour, unless `style` is UI_PLAIN. */
static void draw_figures(const table *t, fl_share share, bool has_tokens, ui_style style,
                         ui_area line)
{
    double percent = t->is_by_tokens ? fl_percent(share.tokens, t->all.tokens)
                                     : fl_percent(share.rows, t->all.rows);
    if (t->available > t->name)
        ui_print_right(line, t->available, 0, UI_DIM, "%s", fl_grouped(share.available).text);
    ui_print_right(line, t->count, 0, share.rows ? UI_NUMBER : UI_WARN, "%s",
                   fl_grouped(share.rows).text);
    ui_print_right(line, t->share, 0, UI_PLAIN, "%.1f%%", percent);
    ui_print_right(line, t->token_count, 0, has_tokens && !t->are_tokens_stale ? UI_PLAIN : UI_DIM,
                   "%s", has_tokens ? fl_grouped(share.tokens).text : "·");
    ui_print_right(line, t->repeats, 0, share.repeats ? UI_WARN : UI_DIM, "%s",
                   fl_grouped(share.repeats).text);
    int width = FL_MIN(line.width - t->repeats - 3, WIDEST_BAR);
    if (style != UI_PLAIN && width >= LEAST_BAR)
        ui_bar(line, t->repeats + 2, 0, width, percent / 100, style);
}

static void draw_weight(const table *t, fl_str typed, double weight, ui_area line)
{
    if (typed.len > 0)
        ui_print_right(line, t->weight, 0, UI_BOLD, "%.*s", (int)FL_MIN(typed.len, 7), typed.ptr);
    else if (t->all.weight > 0)
        ui_print_right(line, t->weight, 0, UI_DIM, "%.1f%%", 100 * weight / t->all.weight);
}

static fl_str typed_weight(const table *t, size_t source)
{
    fl_str list = fl_cstr(t->config.weights), word = {0};
    for (size_t i = 0; i <= source; i++)
        if (!fl_str_next(&list, ',', &word))
            return FL_STR("");
    return fl_str_trim(word);
}

/* Takes its line off the area, and those of so many of its templates. */
static void draw_source(const table *t, size_t source, int templates, ui_area *area)
{
    const char *name = t->config.mix.items[source].name;
    size_t count, measured;
    const fl_share *shares = ui_shares_of(t->rows, source, name, &count),
                   *tokens = ui_shares_of(t->tokens, source, name, &measured);
    ui_area line = ui_take_top(area, 1);
    fl_str shown =
        ui_text_width(fl_cstr(name), t->name) < t->name ? fl_cstr(name) : fl_path_name(name);
    ui_put(ui_inside(line, 0, 0, t->name, 1), 1, 0, ui_class_style(source), shown);
    fl_share sum = shares ? fl_sum_of_shares(shares, count) : (fl_share){0};
    if (shares || t->config.weights)
        draw_weight(t, typed_weight(t, source), sum.weight, line);
    if (!shares)
        return;
    sum.tokens = tokens ? fl_sum_of_shares(tokens, measured).tokens : 0;
    draw_figures(t, sum, tokens, ui_class_style(source), line);
    for (size_t i = 0; i < (size_t)templates; i++) {
        fl_share share = shares[i];
        share.tokens = tokens && i < measured ? tokens[i].tokens : 0;
        line = ui_take_top(area, 1);
        ui_put(ui_inside(line, 0, 0, t->name, 1), 3, 0, UI_PLAIN, fl_cstr(share.template));
        draw_weight(t, FL_STR(""), share.weight, line);
        draw_figures(t, share, i < measured, UI_PLAIN, line);
    }
}

static void describe_rule(const fl_recipe *recipe, const table *t, fl_buf *out)
{
    const fl_mix_config *config = &t->config;
    fl_shared shared = fl_shared_of(recipe);
    bool is_like = fl_str_is(fl_cstr(shared.like), "datasets");
    if (config->temperature)
        fl_buf_printf(out, "at temperature %s", config->temperature);
    else
        fl_buf_text(out, config->weights                  ? "by weight"
                         : config->rates                  ? "at T0's rates"
                         : is_like && !config->cap.is_set ? "in turns"
                                                          : "by rows");
    if (config->cap.is_set && !config->weights)
        fl_buf_printf(out, ", cap %s", fl_grouped(config->cap.value).text);
    if (config->size.is_set)
        fl_buf_printf(out, ", %s rows", fl_grouped(config->size.value).text);
    else if (shared.token_budget.is_set)
        fl_buf_printf(out, ", shares of %s tokens", fl_grouped(shared.token_budget.value).text);
    else
        fl_buf_text(out, config->stop == FL_STOP_AT_ALL ? ", until all run out"
                                                        : ", until one runs out");
    fl_buf_text(out, is_like ? ", like datasets" : "");
}

static void draw_total(const table *t, const ui_splits_state *state, ui_area line)
{
    if (ui_failure(&state->mixture)) {
        ui_print(line, 1, 0, UI_BAD, "! %s", ui_failure(&state->mixture)->message);
    } else if (!t->rows) {
        ui_put(line, 1, 0, UI_DIM, FL_STR("counting the sources…"));
    } else {
        ui_put(line, 1, 0, UI_BOLD, FL_STR("all"));
        draw_figures(t, t->all, t->tokens, UI_PLAIN, line);
    }
}

void ui_mixture_draw(ui_mixture_view *view, const ui_splits_state *state, const ui_session *session,
                     ui_area pane, bool focused)
{
    table t = table_of(state, session);
    fl_buf rule = {0};
    describe_rule(ui_recipe(session), &t, &rule);
    ui_area area = ui_frame(pane, focused, "mixture, %s", fl_buf_cstr(&rule));
    fl_buf_free(&rule);
    place_columns(&t, area.width);
    draw_heading(&t, ui_take_top(&area, 1));
    draw_total(&t, state, ui_take_bottom(&area, 1));
    view->area = area;
    int spare = FL_MAX(area.height - (int)FL_MIN(t.config.mix.count, 3), 0);
    view->templates =
        focused ? (int)FL_MIN(template_count(&t, view->sources.cursor), (size_t)spare) : 0;
    ui_list_fit(&view->sources, t.config.mix.count, area.height - view->templates);
    for (size_t i = view->sources.top; i < ui_list_end(&view->sources); i++) {
        ui_area line = ui_inside(area, 0, 0, t.weight, 1);
        bool is_current = focused && i == view->sources.cursor;
        draw_source(&t, i,
                    is_current ? (int)FL_MIN((size_t)view->templates, template_count(&t, i)) : 0,
                    &area);
        if (is_current)
            ui_draw_cursor(line, 0, true);
    }
    if (!ui_answer(&state->mixture))
        ui_restyle(ui_inside(view->area, t.weight, 0, view->area.width, view->area.height), UI_DIM);
    ui_list_more(&view->sources, view->area);
}

bool ui_mixture_click(ui_mixture_view *view, const ui_event *event)
{
    if (!ui_area_holds(view->area, event->x, event->y))
        return false;
    int current = view->area.y + (int)(view->sources.cursor - view->sources.top);
    ui_event on_source = *event;
    on_source.y = event->y <= current ? event->y : FL_MAX(event->y - view->templates, current);
    return ui_list_click(&view->sources, view->area, &on_source);
}
