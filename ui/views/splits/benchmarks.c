#include "ui/views/splits/benchmarks.h"

#include "base/number.h"
#include "base/utf8.h"
#include "pipeline/catalog.h"
#include "ui/views/absence.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

enum { OUTCOME_WIDTH = 29, WIDE = 130, MARGIN = 4 };

bool ui_benchmarks_click(ui_benchmarks_view *view, const ui_event *event)
{
    size_t was = view->benchmarks.cursor;
    if (ui_list_click(&view->benchmarks, view->benchmarks_area, event)) {
        view->pairs = was == view->benchmarks.cursor ? view->pairs : (ui_list){0};
        view->is_on_pairs = false;
        return true;
    }
    if (event->kind != UI_CLICK || !ui_area_holds(view->pairs_area, event->x, event->y))
        return false;
    view->pairs.cursor =
        view->pairs.top + (size_t)((event->y - view->pairs_area.y) / view->pair_height);
    view->is_on_pairs = true;
    return true;
}

static void draw_outcome(const ui_query *query, bool is_left_out, ui_area area)
{
    const ui_overlap_result *found = ui_answer(query);
    uint64_t count = found ? found->overlap.matches.count : 0;
    if (ui_failure(query))
        ui_put(area, 0, 0, UI_BAD | UI_BOLD, FL_STR("! fails"));
    else if (!found)
        ui_print(area, 0, 0, UI_DIM, "… %.0f%%", 100 * FL_MAX(ui_progress(query).fraction, 0));
    else if (is_left_out)
        ui_print(area, 0, 0, UI_GOOD, "✓ %s row%s left out", fl_grouped(count).text,
                 fl_plural(count));
    else if (count == 0)
        ui_put(area, 0, 0, UI_GOOD, FL_STR("✓ no row overlaps"));
    else
        ui_print(area, 0, 0, UI_WARN | UI_BOLD, "! %s row%s (%.1f%%)", fl_grouped(count).text,
                 count == 1 ? " overlaps" : "s overlap",
                 100 * (double)count / (double)found->overlap.totals[0]);
}

static void draw_benchmark(const fl_section *step, const ui_query *query, ui_area line)
{
    fl_decontaminate_config config;
    fl_section_config(step, step->group, &config);
    const ui_overlap_result *found = ui_answer(query);
    draw_outcome(query, !step->off, ui_inside(line, 2, 0, OUTCOME_WIDTH - 1, 1));
    int x = ui_put(line, 2 + OUTCOME_WIDTH, 0, UI_PLAIN, fl_cstr(config.other.items->name));
    if (config.against_split)
        x = ui_put(line, x + 1, 0, UI_PLAIN, fl_cstr(config.against_split));
    if (found)
        ui_print(line, x + 2, 0, UI_DIM, "`%s`, %s row%s", found->overlap.sides[1].fields,
                 fl_grouped(found->overlap.totals[1]).text, fl_plural(found->overlap.totals[1]));
}

/* From the start if the first shared passage is then in sight; else from a few words before it. */
static size_t first_shown(fl_str text, const fl_shared_runs *shared, ui_area area)
{
    size_t lead = (size_t)FL_MAX(area.width, 0) / 4;
    if (shared->count == 0 || shared->items[0].start <= lead ||
        ui_wrapped_height((fl_str){text.ptr, shared->items[0].end}, area.width, area.height + 1) <=
            area.height)
        return 0;
    size_t start = shared->items[0].start - lead;
    while (start < shared->items[0].start && text.ptr[start - 1] != ' ')
        start++;
    return start;
}

static void draw_text(const fl_overlap_pair *pair, size_t side, ui_area area)
{
    const fl_shared_runs *shared = &pair->shared[side];
    fl_buf flat = {0};
    fl_buf_str(&flat, pair->texts[side]);
    for (size_t i = 0; i < flat.len; i++)
        if (flat.data[i] == '\n' || flat.data[i] == '\r' || flat.data[i] == '\t')
            flat.data[i] = ' ';
    fl_str text = fl_buf_view(&flat);
    size_t at = first_shown(text, shared, area);
    ui_rich rich = {0};
    ui_rich_add(&rich, UI_DIM, fl_cstr(at > 0 || pair->is_cut[side] ? "…" : ""));
    for (size_t i = 0; i < shared->count; at = shared->items[i++].end) {
        ui_rich_add(&rich, UI_PLAIN, fl_str_slice(text, at, shared->items[i].start));
        ui_rich_add(&rich, UI_TINT_MATCH,
                    fl_str_slice(text, shared->items[i].start, shared->items[i].end));
    }
    ui_rich_add(&rich, UI_PLAIN, fl_str_from(text, at));
    ui_text lit = ui_rich_view(&rich);
    ui_line line = {0};
    int end = 0;
    for (int y = 0; y < area.height && line.next < lit.text.len; y++) {
        line = ui_wrap(lit.text, line.next, area.width - 1);
        end = ui_put_styled(area, 0, y, lit, line.start, line.end);
    }
    if (line.next < lit.text.len)
        ui_put(area, end, area.height - 1, UI_DIM, FL_STR("…"));
    ui_rich_free(&rich);
    fl_buf_free(&flat);
}

static void draw_pair(const fl_overlap *overlap, const fl_overlap_pair *pair, ui_area area)
{
    int height = area.height / 2;
    for (size_t side = 0; side < 2; side++) {
        ui_area lines = ui_take_top(&area, height), heading = ui_take_top(&lines, 1);
        if (side == 0)
            ui_print(heading, ui_print(heading, 2, 0, UI_BOLD, "row %" PRIu64, pair->numbers[0]), 0,
                     UI_DIM, " shares %s word%s", fl_grouped(pair->words).text,
                     fl_plural(pair->words));
        else
            ui_print(heading, 2, 0, UI_DIM, "with row %" PRIu64 " of %s", pair->numbers[1],
                     overlap->sides[1].name);
        draw_text(pair, side, ui_inside(lines, MARGIN, 0, lines.width - MARGIN, lines.height));
    }
}

static void draw_pairs(ui_benchmarks_view *view, const ui_benchmarks_state *state, ui_area pane)
{
    const ui_query *query = &state->overlaps[view->benchmarks.cursor];
    const ui_overlap_result *found = ui_answer(query);
    if (!found) {
        ui_draw_absence(ui_frame(pane, view->is_on_pairs, "pairs"), query);
        return;
    }
    const fl_overlap *overlap = &found->overlap;
    ui_area area = ui_frame(pane, view->is_on_pairs, "rows whose `%s` shares %zu word%s in a row",
                            overlap->sides[0].fields, overlap->n, fl_plural(overlap->n));
    if (overlap->matches.count == 0) {
        ui_print(area, 2, 0, UI_GOOD, "✓ none of %s", fl_grouped(overlap->totals[0]).text);
        return;
    }
    /* Each text has a heading and two lines at least, and the pairs share what is left over. */
    int fit = view->is_zoomed ? 1 : FL_MAX(area.height / (area.width < WIDE ? 8 : 7), 1);
    view->pair_height = FL_MAX(area.height / fit, 1);
    view->pairs_area = ui_inside(area, 0, 0, area.width, fit * view->pair_height);
    ui_list_fit(&view->pairs, overlap->matches.count, fit);
    ui_list_more(&view->pairs, area);
    ui_frame_note(pane, "%s of %s", fl_grouped(view->pairs.cursor + 1).text,
                  fl_grouped(overlap->matches.count).text);
    const ui_overlap_pairs_result *read = ui_latest(&state->pairs);
    if (ui_failure(&state->pairs))
        ui_draw_absence(area, &state->pairs);
    for (size_t i = view->pairs.top; read && read->found == found && i < ui_list_end(&view->pairs);
         i++) {
        ui_area lines = ui_take_top(&area, view->pair_height);
        if (i >= read->first && i - read->first < read->pairs.count)
            draw_pair(overlap, &read->pairs.items[i - read->first], lines);
        if (i == view->pairs.cursor)
            ui_draw_cursor(lines, 0, view->is_on_pairs);
    }
}

void ui_benchmarks_draw_note(const fl_recipe *recipe, ui_area pane)
{
    size_t count = 0, kept = 0;
    const fl_section *step;
    for (size_t i = 0; (step = fl_recipe_step(recipe, i)); i++) {
        count += step->group == &fl_decontaminate_stage.options;
        kept += step->group == &fl_decontaminate_stage.options && step->off;
    }
    if (count == 0)
        ui_frame_note(pane, "b compares with a benchmark");
    else if (kept > 0)
        ui_frame_note(pane, "b: any overlap with %zu benchmark%s is kept", kept, fl_plural(kept));
    else
        ui_frame_note(pane, "b: overlap with %zu benchmark%s is left out", count, fl_plural(count));
}

void ui_benchmarks_draw(ui_benchmarks_view *view, const ui_benchmarks_state *state,
                        const fl_recipe *recipe, ui_area area)
{
    view->benchmarks_area = view->pairs_area = (ui_area){0};
    if (state->count == 0) {
        ui_area inner = ui_frame(area, true, "benchmarks");
        ui_put_wrapped(ui_inside(inner, 2, 1, inner.width - 4, inner.height - 1), 0, UI_DIM,
                       FL_STR("Press a and name a benchmark: a file, a folder or a recipe. The "
                              "rows that share 13 words in a row with it are shown here."));
        return;
    }
    int height = FL_MIN((int)state->count, FL_MAX(area.height / 4, 1)) + 2;
    ui_area list = ui_frame(ui_pane_top(&area, height), !view->is_on_pairs, "benchmarks");
    ui_list_fit(&view->benchmarks, state->count, (view->benchmarks_area = list).height);
    for (size_t i = view->benchmarks.top; i < ui_list_end(&view->benchmarks); i++) {
        ui_area line = ui_inside(list, 0, (int)(i - view->benchmarks.top), list.width, 1);
        draw_benchmark(fl_recipe_step(recipe, state->steps[i]), &state->overlaps[i], line);
        if (i == view->benchmarks.cursor)
            ui_draw_cursor(line, 0, !view->is_on_pairs);
    }
    ui_list_more(&view->benchmarks, list);
    draw_pairs(view, state, area);
}
