#include "ui/views/rows.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "inspect/search.h"
#include "ui/views/absence.h"
#include "ui/views/edits.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"

#define TREE_NEEDS 60

size_t ui_rows_height(int height)
{
    return (size_t)FL_MAX(height * 11 / 20 - 3, 1);
}

void ui_rows_prepare(ui_rows_view *view, const ui_session *session)
{
    const ui_page *page = ui_latest(&session->page);
    const fl_page_row *row = ui_row_at(session, session->row);
    view->tree.nodes.count = 0;
    ui_rich_clear(&view->outline);
    if (!row)
        return;
    ui_tree_build(&view->tree, page->schema, &row->row.value, fl_buf_view(&session->field));
    const ui_node *node = ui_tree_current(&view->tree);
    if (row->problem)
        ui_rich_add(&view->outline, UI_BAD, fl_cstr(row->problem));
    else if (node && (!node->value || node->value->kind != FL_TEXT || node->value->len == 0))
        ui_value_outline(node->value, node->type, &view->outline);
    uint64_t shown = fl_hash_bytes(session->field.data, session->field.len, session->row);
    view->pager.top = shown == view->shown ? view->pager.top : 0;
    view->shown = shown;
}

fl_str ui_rows_text(const ui_rows_view *view)
{
    const ui_node *node = ui_tree_current(&view->tree);
    return node && view->outline.text.len == 0 && node->value && node->value->kind == FL_TEXT
               ? fl_value_str(node->value)
               : fl_buf_view(&view->outline.text);
}

static void draw_value(ui_rows_view *view, const ui_rows_state *state, const ui_session *session,
                       ui_area pane)
{
    enum { HIGHLIGHTED_BYTES = 1 << 16, COUNTED_BYTES = 1 << 20 };
    const ui_node *node = ui_tree_current(&view->tree);
    ui_text text = ui_rich_view(&view->outline);
    bool is_text = text.text.len == 0;
    text.text = ui_rows_text(view);
    bool in_bytes = text.text.len > COUNTED_BYTES;
    size_t count = in_bytes ? text.text.len : fl_utf8_length(text.text);
    char size[64] = "";
    if (is_text && node)
        snprintf(size, sizeof size, ": %s %s%s", fl_grouped(count).text,
                 in_bytes ? "byte" : "character", fl_plural(count));
    ui_area inner = ui_frame(pane, view->pane == UI_VALUE_PANE, "%.*s%s",
                             FL_STR_ARG(node ? node->path : FL_STR("")), size);
    inner = view->value_area = ui_inside(inner, 1, 0, inner.width - 2, inner.height);
    ui_draw_row_edits(session, node ? node->path : FL_STR(""), &inner);
    ui_pager_fit(&view->pager, text.text, inner);
    fl_str sought = fl_cstr(state->sought);
    size_t at = view->reveals ? fl_smart_find(text.text, sought) : FL_NONE;
    if (at != FL_NONE)
        ui_pager_reveal(&view->pager, text.text, at);
    view->reveals &= node == NULL;
    ui_spans found = {0};
    for (size_t from = view->pager.top, end = FL_MIN(text.text.len, from + HIGHLIGHTED_BYTES);
         is_text && (at = fl_smart_find(fl_str_slice(text.text, from, end), sought)) != FL_NONE;
         from += at + sought.len)
        FL_PUSH(found, (ui_span){from + at, from + at + sought.len, UI_WARN | UI_REVERSE});
    ui_pager_draw(&view->pager, inner,
                  is_text ? (ui_text){text.text, found.items, found.count} : text);
    ui_pager_note(&view->pager, pane, text.text);
    free(found.items);
}

static void describe_rows(const ui_session *session, fl_buf *out)
{
    const fl_section *step;
    if (session->shown_rows)
        fl_buf_printf(out, " showing %s; Esc shows all", session->shown_rows->title);
    for (size_t i = 0;
         !session->shown_rows && out->len < 400 && (step = fl_recipe_step(ui_recipe(session), i));
         i++)
        if (!step->off)
            fl_section_print(step, out);
    fl_buf_text(out, out->len ? "" : " all rows, file order");
}

void ui_rows_draw(ui_rows_view *view, const ui_rows_state *state, const ui_session *session,
                  ui_area area)
{
    const fl_page_row *row = ui_row_at(session, session->row);
    view->table.area = view->tree_area = (ui_area){0};
    if (view->is_zoomed && row) {
        draw_value(view, state, session, area);
        return;
    }
    fl_buf title = {0};
    describe_rows(session, &title);
    bool has_page = ui_latest(&session->page);
    ui_area top = ui_frame(has_page ? ui_pane_top(&area, (int)session->height + 3) : area,
                           view->pane == UI_TABLE_PANE, "%s", fl_buf_cstr(&title) + 1);
    title.len = 0;
    if (has_page) {
        ui_table_draw(&view->table, session, top, view->pane == UI_TABLE_PANE);
        if (row)
            fl_buf_printf(&title,
                          row->row.line ? "row %" PRIu64 " (line %" PRIu64 ")" : "row %" PRIu64,
                          row->row.number, row->row.line);
        if (area.width >= TREE_NEEDS || view->pane == UI_TREE_PANE) {
            view->tree_area = ui_frame(ui_pane_left(&area, FL_MIN(area.width * 9 / 20, 90)),
                                       view->pane == UI_TREE_PANE, "%s", fl_buf_cstr(&title));
            ui_tree_draw(&view->tree, view->tree_area, view->pane == UI_TREE_PANE);
        }
        draw_value(view, state, session, area);
    } else {
        ui_draw_absence(top, &session->page);
    }
    fl_buf_free(&title);
}

void ui_rows_free(ui_rows_view *view)
{
    ui_table_free(&view->table);
    ui_tree_free(&view->tree);
    ui_rich_free(&view->outline);
}
