#include "ui/views/absence.h"

#include "ui/widgets/text.h"

void ui_draw_absence(ui_area area, const ui_task *task)
{
    const fl_error *failure = ui_failure(task);
    ui_put(area, 1, 0, failure ? UI_BAD | UI_BOLD : UI_DIM,
           fl_cstr(failure           ? "!"
                   : task->is_wanted ? "working…"
                                     : ""));
    if (failure)
        ui_put_wrapped(ui_inside(area, 3, 0, area.width - 4, area.height), 0, UI_BAD,
                       fl_cstr(failure->message));
}
