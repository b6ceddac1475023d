#include "ui/views/dialogs/left_out.h"

#include "base/number.h"
#include "ui/views/absence.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/pager.h"

/* Its fields share the line evenly, and what one leaves goes to the rest. */
static void draw_line(const fl_row_left_out *row, const fl_schema *schema, int digits, ui_area line)
{
    enum { NARROWEST = 12, GAP = 2 };
    ui_print_right(line, 2 + digits, 0, UI_DIM, "%s", fl_grouped(row->number).text);
    fl_buf text = {0};
    int x = 2 + digits + GAP;
    size_t count = row->value.kind == FL_MAP ? row->value.len : 0;
    for (size_t i = 0; i < count && x < line.width; i++, text.len = 0) {
        const fl_member *field = &row->value.members[i];
        int room = FL_MAX((line.width - x) / (int)FL_MIN(count - i, 4), NARROWEST);
        ui_style style = ui_field_brief(field->key, &field->value,
                                        fl_schema_field(schema, field->key, i), 400, &text);
        x += GAP + ui_put(ui_inside(line, x, 0, room - GAP, 1), 0, 0, style, fl_buf_view(&text));
    }
    fl_buf_free(&text);
}

static void draw_in_full(const fl_row_left_out *row, const fl_schema *schema, ui_area area)
{
    ui_rich outline = {0};
    ui_rich_print(&outline, UI_WARN, "Row %s: %.*s\n", fl_grouped(row->number).text,
                  FL_STR_ARG(row->reason));
    ui_value_outline(&row->value, schema, &outline);
    if (ui_pager_draw(&(ui_pager){0}, area, ui_rich_view(&outline)) < outline.text.len)
        ui_print_right(area, area.width, area.height - 1, UI_DIM, " …");
    ui_rich_free(&outline);
}

void ui_left_out_draw(ui_left_out_view *view, const ui_query *query, const fl_section *step,
                      ui_area area)
{
    const ui_left_out_result *result = ui_failure(query) ? NULL : ui_latest(query);
    ui_area inner = ui_popup(ui_centred(area, area.width - 2, area.height), "Left out"),
            heading = ui_take_top(&inner, 2);
    fl_buf typed = {0};
    if (step)
        fl_section_print(step, &typed);
    const fl_rows_left_out *found = result ? &result->found : NULL;
    size_t count = found ? found->rows.count : 0;
    int end = !found ? heading.width
                     : ui_print_right(heading, heading.width - 1, 0, UI_NUMBER, "%s%s row%s",
                                      found->has_more ? "over " : "", fl_grouped(count).text,
                                      fl_plural(count));
    ui_put(ui_inside(heading, 0, 0, end - 1, 1), 1, 0, UI_BOLD, fl_buf_view(&typed));
    fl_buf_free(&typed);
    if (!found) {
        ui_draw_absence(inner, query);
        return;
    }
    if (count == 0) {
        ui_put(inner, 2, 0, UI_DIM, FL_STR("This step leaves out no row."));
        return;
    }
    view->area = ui_take_top(&inner, (int)FL_MIN(count, (size_t)FL_MAX(inner.height / 2, 1)));
    ui_list_fit(&view->list, count, view->area.height);
    int digits = 1;
    for (size_t i = view->list.top; i < ui_list_end(&view->list); i++)
        digits = FL_MAX(digits, (int)strlen(fl_grouped(found->rows.items[i].number).text));
    for (size_t i = view->list.top; i < ui_list_end(&view->list); i++) {
        int y = (int)(i - view->list.top);
        draw_line(&found->rows.items[i], found->schema, digits,
                  ui_inside(view->area, 0, y, view->area.width - 1, 1));
        if (i == view->list.cursor)
            ui_draw_cursor(view->area, y, true);
    }
    draw_in_full(&found->rows.items[view->list.cursor], found->schema,
                 ui_inside(inner, 2, 1, inner.width - 3, inner.height - 1));
}
