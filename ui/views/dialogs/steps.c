#include "ui/views/dialogs/steps.h"

#include "base/number.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

/* How many fewer rows there are after the step. */
static uint64_t lost_at(const ui_steps_result *result, size_t step)
{
    if (!result || step + 1 >= result->counts.count)
        return 0;
    const uint64_t *counts = result->counts.items + step;
    return counts[0] - FL_MIN(counts[0], counts[1]);
}

void ui_steps_draw(ui_steps_view *view, const ui_query *counts, const fl_recipe *recipe,
                   ui_area area)
{
    const ui_steps_result *result = ui_answer(counts);
    size_t count = fl_recipe_step_count(recipe), known = result ? result->counts.count : 0;
    ui_area inner =
                ui_popup(ui_centred(area, FL_MIN(area.width - 2, 100), (int)FL_MIN(count, 100) + 7),
                         "Steps"),
            source = ui_take_top(&inner, 1), note = ui_take_bottom(&inner, 3);
    int right = inner.width - 1; /* where the counts end; the losses stand after them */
    for (size_t i = 0; i < count; i++)
        if (lost_at(result, i) > 0)
            right =
                FL_MIN(right, inner.width - 4 - (int)strlen(fl_grouped(lost_at(result, i)).text));
    ui_put(source, 6, 0, UI_DIM, FL_STR("the source"));
    ui_print_right(source, right, 0, UI_NUMBER, "%s rows",
                   known ? fl_grouped(result->counts.items[0]).text : "…");
    ui_list_fit(&view->list, count, (view->area = inner).height);
    fl_buf text = {0};
    view->counts_start = inner.width;
    for (size_t i = view->list.top; i < ui_list_end(&view->list); i++, text.len = 0) {
        const fl_section *step = fl_recipe_step(recipe, i);
        int y = (int)(i - view->list.top);
        bool fails = result && result->failure && i + 1 == known;
        int end = ui_print_right(inner, right, y, fails ? UI_BAD : UI_NUMBER,
                                 i + 1 < known ? "%s rows" : "%s",
                                 i + 1 < known ? fl_grouped(result->counts.items[i + 1]).text
                                 : fails       ? "! fails"
                                               : "…");
        if (lost_at(result, i) > 0)
            ui_print_right(inner, inner.width - 1, y, UI_DIM, "−%s",
                           fl_grouped(lost_at(result, i)).text);
        view->counts_start = FL_MIN(view->counts_start, end);
        fl_section_print(step, &text);
        ui_print(ui_inside(inner, 0, y, end - 1, 1), 2, 0, step->off ? UI_DIM : UI_PLAIN, "[%c]%s",
                 step->off ? ' ' : 'x', fl_buf_cstr(&text));
        if (i == view->list.cursor)
            ui_draw_cursor(inner, y, true);
    }
    bool has_failed = result && result->failure;
    text.len = 0;
    if (result && result->note.len > 0)
        fl_buf_printf(&text, "! %.*s", FL_STR_ARG(result->note));
    ui_put_wrapped(ui_inside(note, 2, 0, note.width - 3, note.height), 0,
                   has_failed ? UI_BAD
                   : count    ? UI_WARN
                              : UI_DIM,
                   fl_cstr(has_failed ? result->failure
                           : count    ? fl_buf_cstr(&text)
                                      : "No steps yet. Press a to add one."));
    fl_buf_free(&text);
}
