#include "ui/views/edits.h"

#include "base/number.h"
#include "example/flaws.h"
#include "ui/views/absence.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/pager.h"

void ui_draw_row_mark(const ui_session *session, uint64_t row, ui_area area, int x, int y)
{
    const fl_page_row *shown = ui_row_at(session, row);
    const fl_row_edits *done = ui_edits_at(session, row);
    if (shown->problem || done->is_left_out)
        ui_put(area, x, y, UI_BAD | UI_BOLD, fl_cstr(shown->problem ? "!" : "×"));
    else if (ui_is_marked(&session->marks, &shown->row))
        ui_put(area, x, y, UI_WARN | UI_BOLD, FL_STR("*"));
    else if (fl_flawed_field(((const ui_page *)ui_latest(&session->page))->schema,
                             &shown->row.value)
                 .len)
        ui_put(area, x, y, UI_BAD | UI_BOLD, FL_STR("!"));
    else
        ui_put(area, x, y, UI_KEYWORD | UI_BOLD,
               fl_cstr(done->values.count ? "~"
                       : done->note.len   ? "#"
                                          : ""));
}

ui_style ui_edited_style(const ui_session *session, uint64_t row, fl_str path, ui_style usual)
{
    const fl_row_edits *done = ui_edits_at(session, row);
    if (!done || done->is_left_out)
        return done ? UI_DIM : usual;
    return !fl_row_edits_at(done, path) ? usual
           : usual == UI_PLAIN          ? UI_EDITED
                                        : usual | UI_UNDERLINE;
}

void ui_draw_row_edits(const ui_session *session, fl_str path, ui_area *area)
{
    enum { LONGEST_OLD = 1 << 14 };
    const fl_row_edits *done = ui_edits_at(session, session->row);
    const fl_edited_value *at = done && path.len ? fl_row_edits_at(done, path) : NULL;
    ui_rich lines = {0};
    if (done && done->is_left_out)
        ui_rich_add(&lines, UI_BAD, FL_STR("× left out; x brings it back\n"));
    if (done && done->note.len > 0)
        ui_rich_print(&lines, UI_KEYWORD, "# %.*s\n", FL_STR_ARG(done->note));
    for (size_t i = 0; done && i < done->values.count; i++) {
        const fl_edited_value *value = &done->values.items[i];
        if (path.len > 0 && (!at || (value != at && !fl_str_starts(value->path, path))))
            continue;
        ui_rich_print(&lines, UI_KEYWORD, "~ %.*s %s", FL_STR_ARG(value->path),
                      value->was ? "was " : "is edited");
        if (value->was)
            ui_value_brief(value->was, NULL, LONGEST_OLD, &lines.text);
        fl_buf_char(&lines.text, '\n');
    }
    lines.text.len -= lines.text.len > 0;
    if (lines.text.len > 0) {
        fl_str text = fl_buf_view(&lines.text);
        ui_area foot =
            ui_take_bottom(area, ui_wrapped_height(text, area->width, FL_MAX(area->height / 2, 1)));
        ui_pager pager = {0};
        ui_pager_fit(&pager, text, foot);
        ui_pager_draw(&pager, foot, ui_rich_view(&lines));
    }
    ui_rich_free(&lines);
}

void ui_patch_draw(ui_patch_view *view, const ui_query *lines, const ui_session *session,
                   ui_area area)
{
    enum { NOTE_LINES = 4 };
    const ui_patch_lines_result *result = ui_latest(lines);
    const fl_error *failure = ui_failure(&session->page);
    ui_area inner = ui_popup(area,
                             fl_cstr(fl_recipe_get(ui_recipe(session), FL_OPT(patch, patch))).ptr),
            note = ui_take_bottom(&inner, NOTE_LINES);
    if (!result) {
        ui_draw_absence(inner, lines);
        return;
    }
    int start = 4 + (int)strlen(fl_grouped(result->lines.count).text);
    ui_list_fit(&view->list, result->lines.count, inner.height);
    for (size_t i = view->list.top; i < ui_list_end(&view->list); i++) {
        int y = (int)(i - view->list.top);
        ui_print_right(inner, start - 2, y, UI_DIM, "%zu", i + 1);
        ui_put(inner, start, y, UI_PLAIN, result->lines.items[i]);
        if (i == view->list.cursor)
            ui_draw_cursor(inner, y, true);
    }
    ui_list_more(&view->list, inner);
    if (failure || view->list.cursor < result->lines.count)
        ui_put_wrapped(
            ui_inside(note, 2, 1, note.width - 3, note.height), 0, failure ? UI_BAD : UI_DIM,
            failure ? fl_cstr(failure->message) : result->lines.items[view->list.cursor]);
}
