#include "ui/views/absence.h"

#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

#define WIDEST_BAR 40

void ui_draw_absence(ui_area area, const ui_query *query)
{
    const fl_error *failure = ui_failure(query);
    if (failure) {
        ui_put(area, 1, 0, UI_BAD | UI_BOLD, FL_STR("!"));
        ui_put_wrapped(ui_inside(area, 3, 0, area.width - 4, area.height), 0, UI_BAD,
                       fl_cstr(failure->message));
    } else if (query->is_wanted) {
        fl_progress progress = ui_progress(query);
        ui_print(area, 1, 0, UI_DIM, "%s…", progress.activity ? progress.activity : "working");
        ui_bar(area, 1, 1, FL_MIN(area.width - 2, WIDEST_BAR), progress.fraction, UI_ACCENT);
    }
}

void ui_draw_absent_tokens(ui_area area, const ui_session *session, const ui_query *query)
{
    if (ui_failure(query) && ui_lacks_chat_template(session))
        ui_put_wrapped(ui_inside(area, 1, 0, area.width - 2, area.height), 0, UI_PLAIN,
                       FL_STR("These rows are chats. Press M and name the model whose chat "
                              "template makes them text."));
    else
        ui_draw_absence(area, !ui_latest(&session->page)       ? &session->page
                              : ui_answer(&session->tokenizer) ? query
                                                               : &session->tokenizer);
}
