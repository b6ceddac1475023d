#include "ui/views/fields/problems.h"

#include "ui/views/absence.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

static const fl_findings *findings_of(const ui_query *query)
{
    const ui_check_result *check = query->is_wanted ? ui_answer(query) : NULL;
    return check ? &check->findings : NULL;
}

/* Every check finds the same faults in tags and spans. Those of the last are listed. */
static bool is_listed(const ui_fields_state *state, size_t check, const fl_finding *finding)
{
    return !finding->labels || check == UI_TEXT_CHECK || !state->checks[UI_TEXT_CHECK].is_wanted;
}

const fl_finding *ui_problem_at(const ui_fields_state *state, size_t line)
{
    for (size_t i = 0; i < UI_CHECKS; i++) {
        const fl_findings *found = findings_of(&state->checks[i]);
        for (size_t k = 0; found && k < found->findings.count; k++)
            if (is_listed(state, i, &found->findings.items[k]) && line-- == 0)
                return &found->findings.items[k];
    }
    return NULL;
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

void ui_problems_draw(ui_notices *list, const ui_fields_state *state, ui_area pane, bool focused)
{
    fl_arena arena = {0};
    fl_buf title = {0};
    FL_VEC(ui_notice) notices = {0};
    const ui_query *awaited = NULL;
    size_t wanted = 0;
    for (size_t i = 0; i < UI_CHECKS; i++)
        wanted += state->checks[i].is_wanted;
    for (size_t i = 0; i < UI_CHECKS; i++) {
        const fl_findings *found = findings_of(&state->checks[i]);
        awaited = !found && state->checks[i].is_wanted ? &state->checks[i] : awaited;
        for (size_t k = 0; found && k < found->findings.count; k++) {
            const fl_finding *finding = &found->findings.items[k];
            if (!is_listed(state, i, finding))
                continue;
            const char *text = finding->meaning,
                       *label = ((const ui_check_args *)state->checks[i].wanted.args)->label;
            if (label && finding->grouped.count > 0)
                text = fl_arena_format(&arena, "%s, by %s", text, label);
            if (finding->labels || wanted > 1)
                text = fl_arena_format(&arena, "%s (%s)", text,
                                       finding->labels ? finding->labels : found->field);
            FL_ARENA_PUSH(
                &arena, notices,
                (ui_notice){finding->labels ? UI_BAD : UI_WARN, finding->rows.count, text});
        }
    }
    write_title(state, &title);
    ui_area area = ui_frame(pane, focused, "%s", fl_buf_cstr(&title));
    if (wanted == 0)
        ui_put_wrapped(ui_inside(area, 1, 0, area.width - 2, area.height), 0, UI_DIM,
                       FL_STR("Texts are checked for repeats, blanks and conflicting labels."));
    else if (awaited)
        ui_draw_absence(notices.count ? ui_take_bottom(&area, 2) : area, awaited);
    else if (notices.count == 0)
        ui_put(area, 2, 0, UI_GOOD, FL_STR("✓ none found"));
    ui_notices_draw(list, notices.items, notices.count, area, focused);
    fl_buf_free(&title);
    fl_arena_free(&arena);
}
