#include "ui/views/fields/problems.h"

#include "ui/views/absence.h"
#include "ui/views/fields/training.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

static const fl_findings *findings_of(const ui_query *query)
{
    const ui_check_result *check = query->is_wanted ? ui_answer(query) : NULL;
    return check ? &check->findings : NULL;
}

/* NULL unless the rows are known to be chats. */
static const fl_findings *chats_of(const ui_fields_state *state)
{
    const fl_findings *found = findings_of(&state->checks[UI_CHAT_CHECK]);
    return found && found->figures.count > 0 ? found : NULL;
}

/* The checks that have a text to go through, or may have. */
static size_t count_texts(const ui_fields_state *state)
{
    size_t count = 0;
    for (size_t i = UI_FIELD_CHECK; i < UI_CHECKS; i++) {
        const fl_findings *found = findings_of(&state->checks[i]);
        count += found ? found->field != NULL : state->checks[i].is_wanted;
    }
    return count;
}

/* Every check finds the same faults in tags and spans. Those of the last are listed. */
static bool is_listed(const ui_fields_state *state, size_t check, const fl_finding *finding)
{
    return !finding->labels || check == UI_TEXT_CHECK || count_texts(state) == 1;
}

/* Notes on training come after all the problems. */
const fl_finding *ui_problem_at(const ui_fields_state *state, size_t line)
{
    for (size_t i = 0; i < UI_CHECKS; i++) {
        const fl_findings *found = findings_of(&state->checks[i]);
        for (size_t k = 0; found && k < found->findings.count; k++)
            if (is_listed(state, i, &found->findings.items[k]) && line-- == 0)
                return &found->findings.items[k];
    }
    const fl_findings *chats = chats_of(state);
    return chats && line < chats->notes.count ? &chats->notes.items[line] : NULL;
}

static void write_title(const ui_fields_state *state, fl_buf *out)
{
    const ui_stats_args *counted = state->stats.wanted.args;
    const char *joint = " in ";
    fl_buf_text(out, counted && counted->shown_rows ? "all rows' problems" : "problems");
    for (size_t i = 0; i < UI_CHECKS; i++) {
        const fl_findings *found = findings_of(&state->checks[i]);
        if (found && found->field) {
            fl_buf_printf(out, "%s%s", joint, found->field);
            joint = " and ";
        }
    }
}

static ui_notice notice_of(const ui_fields_state *state, const fl_finding *found, fl_arena *arena)
{
    const char *text = found->meaning, *label = ui_conflict_label(state, found);
    if (label)
        text = fl_arena_format(arena, "%s, by %s", text, label);
    if (found->labels || (count_texts(state) > 1 && !found->is_of_chats))
        text =
            fl_arena_format(arena, "%s (%s)", text, found->labels ? found->labels : found->field);
    return (ui_notice){found->labels || (found->kind && found->is_of_chats) ? UI_BAD : UI_WARN,
                       found->rows.count, text};
}

/* One that has failed, or else one that still runs; or NULL. */
static const ui_query *awaited_check(const ui_fields_state *state)
{
    const ui_query *awaited = NULL;
    for (const ui_query *check = state->checks; check < state->checks + UI_CHECKS; check++)
        if (check->is_wanted && !findings_of(check) && !(awaited && ui_failure(awaited)))
            awaited = check;
    return awaited;
}

static ui_area with_margins(ui_area area)
{
    return ui_inside(area, 1, 0, area.width - 2, area.height);
}

/* Takes their room from `area`. The list, of `height` lines, has the first claim to it. */
static bool draw_figures(const fl_findings *chats, int height, ui_area *area)
{
    int needed = ui_figures_height(chats, area->width - 2) + 1;
    bool fit = needed + height <= area->height;
    (fit ? ui_figures_draw
         : ui_figures_draw_brief)(chats, with_margins(ui_take_top(area, fit ? needed : 1)));
    return fit;
}

bool ui_problems_draw(ui_notices *list, const ui_fields_state *state, ui_area pane, bool focused)
{
    fl_arena arena = {0};
    fl_buf title = {0};
    FL_VEC(ui_notice) notices = {0};
    const ui_query *awaited = awaited_check(state);
    for (const fl_finding *found; (found = ui_problem_at(state, notices.count));)
        FL_ARENA_PUSH(&arena, notices, notice_of(state, found, &arena));
    write_title(state, &title);
    ui_area area = ui_frame(pane, focused, "%s", fl_buf_cstr(&title));
    int height = ui_notices_height(notices.items, notices.count, area.width, area.height);
    bool has_figures = chats_of(state) && draw_figures(chats_of(state), FL_MAX(height, 1), &area);
    if (awaited)
        ui_draw_absence(
            notices.count ? ui_take_bottom(&area, FL_MAX(area.height - height, 2)) : area, awaited);
    else if (count_texts(state) == 0)
        ui_put_wrapped(with_margins(area), 0, UI_DIM,
                       FL_STR("Texts are checked for repeats, blanks and conflicting labels."));
    else if (notices.count == 0)
        ui_put(area, 2, 0, UI_GOOD, FL_STR("✓ none found"));
    ui_notices_draw(list, notices.items, notices.count, area, focused);
    fl_buf_free(&title);
    fl_arena_free(&arena);
    return has_figures;
}

bool ui_problems_draw_details(const ui_notices *list, const ui_fields_state *state,
                              bool with_figures, ui_area pane)
{
    const fl_finding *found = ui_problem_at(state, list->list.cursor);
    if (!chats_of(state) || !(found || with_figures))
        return false;
    ui_area area = with_margins(ui_frame(pane, false, "%s",
                                         !found        ? "for training"
                                         : found->kind ? found->kind
                                                       : "note"));
    int y = found ? ui_problem_draw(found, area) : 0;
    ui_take_top(&area, y + (y > 0));
    if (with_figures)
        ui_figures_draw(chats_of(state), area);
    return true;
}
