#include "ui/views/splits.h"

#include "ui/views/absence.h"
#include "ui/views/splits/benchmarks.h"
#include "ui/widgets/frame.h"

enum { FORM_WIDTH = 32, EXAMPLE_HEIGHT = 3 };

const ui_check_result *ui_found_leaks(const ui_splits_state *state)
{
    const ui_check_result *check =
        state->leaks.is_wanted && !ui_failure(&state->balance) ? ui_answer(&state->leaks) : NULL;
    return check && check->findings.findings.count > 0 ? check : NULL;
}

/* The table is at the right of the list. The example is below both, unless the table is long. */
static void draw_found_leaks(ui_splits_view *view, const ui_check_result *check, ui_area pane)
{
    int list_height = pane.height - EXAMPLE_HEIGHT - 1,
        list_width = pane.width + 1 - FL_MIN(ui_leak_table_width(check), pane.width / 2);
    ui_area table = pane;
    if ((int)check->leaks.lines.count + 3 > list_height)
        pane.width = list_width;
    else
        table.height = list_height;
    ui_area list = ui_pane_left(&table, list_width);
    list.height = list_height;
    ui_pane_top(&pane, list_height);
    list = ui_frame(list, view->pane == UI_LEAKS_PANE, "leakage, on `%s`", check->findings.field);
    table = ui_frame(table, view->pane == UI_CELLS_PANE, "rows also in");
    ui_area example = ui_frame(pane, false, "%s", "");
    ui_leaks_draw_findings(&view->leaks, check, list, view->pane == UI_LEAKS_PANE);
    ui_leaks_draw_table(&view->leaks, check, table, view->pane == UI_CELLS_PANE);
    ui_leaks_draw_example(&view->leaks, check, example);
}

static void draw_no_leaks(const ui_splits_view *view, const ui_splits_state *state,
                          const ui_session *session, ui_area pane)
{
    const ui_check_result *check = state->leaks.is_wanted ? ui_answer(&state->leaks) : NULL;
    ui_area area =
        ui_frame(pane, view->pane >= UI_LEAKS_PANE, check ? "leakage, on `%s`" : "leakage",
                 check ? check->findings.field : "");
    if (ui_failure(&state->balance))
        return;
    if (!state->leaks.is_wanted)
        ui_put(
            area, 2, 0, UI_DIM,
            fl_cstr(state->field || session->text_field
                        ? "With a held-out split or folds, their texts are compared with train's."
                        : "Press f to choose the field whose texts must not leak."));
    else if (!check)
        ui_draw_absence(area, &state->leaks);
    else
        ui_print(area, 2, 0, UI_GOOD, "✓ no held-out row repeats a train row%s",
                 check->has_folds ? ", in any fold" : "");
}

/* Where the figures do not fit beside the form, they take its place while they have the keys. */
static void draw_split(ui_splits_view *view, const ui_splits_state *state,
                       const ui_session *session, ui_area pane)
{
    const ui_balance_result *result = ui_latest(&state->balance);
    int form_width = FL_MAX(FORM_WIDTH, pane.width / 4);
    if (view->pane != UI_BALANCE_PANE || !result ||
        ui_balance_fits(&result->balance, pane.width - form_width - 1))
        ui_option_form_draw(
            &view->form, ui_recipe(session),
            ui_frame(ui_pane_left(&pane, form_width), view->pane == UI_FORM_PANE, "recipe"),
            view->pane == UI_FORM_PANE);
    bool has_labels = result && result->balance.label_count > 0;
    ui_area inner =
        ui_frame(pane, view->pane == UI_BALANCE_PANE, has_labels ? "result, by `%s`" : "result",
                 has_labels ? result->balance.field : "");
    if (result)
        ui_balance_draw(&view->balance, result, inner, view->pane == UI_BALANCE_PANE);
    else
        ui_draw_absence(inner, &state->balance);
    if (result && !state->balance.is_fresh)
        ui_restyle(inner, UI_DIM);
}

void ui_splits_draw(ui_splits_view *view, const ui_splits_state *state, const ui_session *session,
                    ui_area area)
{
    const ui_check_result *check = ui_found_leaks(state);
    view->form.area = view->mixture.area = view->balance.area = view->leaks.findings.area =
        view->leaks.cells = (ui_area){0};
    if (check && view->pane == UI_PAIRS_PANE) {
        ui_leaks_draw_pairs(&view->leaks, check, area);
        return;
    }
    bool is_mixing = view->pane == UI_MIXTURE_PANE;
    int mixture = FL_MIN(ui_mixture_height(&view->mixture, state, session, is_mixing),
                         is_mixing ? area.height * 2 / 3 : area.height / 3);
    ui_area above = mixture > 0 ? ui_pane_top(&area, mixture) : (ui_area){0};
    if (mixture > 0)
        ui_mixture_draw(&view->mixture, state, session, above, is_mixing);
    /* The panes keep their places while a changed split is checked again. */
    int below = state->leaks.is_wanted ? FL_MAX(area.height / 2 - 1, 0)
                                       : FL_MAX(area.height / 3, area.height / 2 - 3);
    draw_split(view, state, session, ui_pane_top(&area, area.height - below));
    if (check)
        draw_found_leaks(view, check, area);
    else
        draw_no_leaks(view, state, session, area);
    ui_benchmarks_draw_note(ui_recipe(session), area);
}
