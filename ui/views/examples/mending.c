#include "ui/views/examples/mending.h"

#include "ui/views/edits.h"
#include "ui/views/labels.h"
#include "ui/widgets/frame.h"

#define DIGITS 9

static void draw_kinds(fl_value kinds, ui_area *area)
{
    ui_rich line = {0};
    for (size_t i = 0; i < FL_MIN(kinds.len, DIGITS); i++) {
        fl_str kind = fl_value_str(&kinds.items[i]);
        ui_style ink = ui_tag_style(kind);
        ui_rich_print(&line, UI_ACCENT | UI_BOLD, "%s%zu ", i ? "  " : "", i + 1);
        ui_rich_add(&line, ink | UI_BOLD | (ui_has_tints() ? ui_label_tint(ink) : 0), kind);
    }
    if (kinds.len > DIGITS)
        ui_rich_print(&line, UI_DIM, "  c lists all %u", kinds.len);
    ui_pager_draw(&(ui_pager){0},
                  ui_take_bottom(area, ui_wrapped_height(fl_buf_view(&line.text), area->width, 3)),
                  ui_rich_view(&line));
    ui_rich_free(&line);
}

void ui_mending_draw(ui_inspector *view, const ui_mending_state *state, const ui_session *session,
                     ui_area pane)
{
    ui_subject subject = ui_mended_subject(state, session);
    ui_area area = ui_frame(pane, true, "mend %s, row %" PRIu64, state->path,
                            subject.row ? subject.row->row.number : session->row);
    area = ui_inside(area, 1, 0, area.width - 2, area.height);
    if (subject.examples.count == 0) {
        ui_put(area, 0, 0, UI_DIM,
               fl_cstr(subject.row ? "this row has no tags or spans there" : ""));
        return;
    }
    draw_kinds(ui_mended_kinds(state), &area);
    ui_draw_row_edits(session, FL_STR(""), &area);
    view->selection = state->selection;
    ui_inspector_lay_out(view, &subject, area);
    ui_text text = ui_inspector_place(view, &subject, area);
    ui_pager_draw(&view->pager, view->area, text);
    ui_pager_note(&view->pager, pane, text.text);
}
