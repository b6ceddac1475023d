#include "ui/views/rows.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/number.h"
#include "base/utf8.h"
#include "ui/views/absence.h"
#include "ui/views/edits.h"
#include "ui/views/matches.h"
#include "ui/views/trail.h"
#include "ui/views/values.h"
#include "ui/widgets/frame.h"

#define TREE_NEEDS 60

size_t ui_rows_height(const ui_rows_view *view, int height)
{
    return (size_t)FL_MAX((view->is_all_table ? height : height * 11 / 20) - 3, 1);
}

void ui_rows_prepare(ui_rows_view *view, const ui_session *session)
{
    const ui_page *page = ui_latest(&session->page);
    const fl_page_row *row = ui_row_at(session, session->row);
    ui_table_prepare(&view->table, session);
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

static void draw_value(ui_rows_view *view, fl_pattern *pattern, const ui_session *session,
                       ui_area pane)
{
    enum { COUNTED_BYTES = 1 << 20 };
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
    size_t at = view->reveals ? ui_first_match(pattern, text.text) : FL_NONE;
    if (at != FL_NONE)
        ui_pager_reveal(&view->pager, text.text, at);
    view->reveals &= node == NULL;
    ui_spans found = {0};
    ui_pager_draw(&view->pager, inner, ui_light_matches(pattern, text, view->pager.top, &found));
    ui_pager_note(&view->pager, pane, text.text);
    free(found.items);
}

static ui_area frame_table(const ui_session *session, ui_area pane, bool focused)
{
    fl_buf title = {0};
    ui_describe_trail(session, &title);
    fl_buf_text(&title, session->shown_rows ? "; Esc shows all"
                        : title.len         ? ""
                                            : "all rows, file order");
    ui_shorten_trail(&title, pane.width - 6);
    ui_area inner = ui_frame(pane, focused, "%s", fl_buf_cstr(&title));
    fl_buf_free(&title);
    return inner;
}

static void describe_row(const fl_page_row *row, fl_buf *out)
{
    fl_buf_printf(out, "row %" PRIu64, ui_row_number(row));
    if (row->row.item)
        fl_buf_printf(out, ", from row %" PRIu64, row->row.number);
    if (row->row.line)
        fl_buf_printf(out, " (line %" PRIu64 ")", row->row.line);
}

static fl_pattern *value_pattern(const ui_rows_view *view, const ui_rows_state *state)
{
    const ui_node *node = ui_tree_current(&view->tree);
    return node ? ui_pattern_in((ui_lighting){state->pattern, state->field}, node->column) : NULL;
}

static void draw_inspector(ui_rows_view *view, const ui_rows_state *state,
                           const ui_session *session, ui_area area)
{
    const fl_page_row *row = ui_row_at(session, session->row);
    fl_buf title = {0};
    if (row)
        describe_row(row, &title);
    if (area.width >= TREE_NEEDS || view->pane == UI_TREE_PANE) {
        view->tree_area = ui_frame(ui_pane_left(&area, FL_MIN(area.width * 9 / 20, 90)),
                                   view->pane == UI_TREE_PANE, "%s", fl_buf_cstr(&title));
        ui_tree_draw(&view->tree, (ui_lighting){state->pattern, state->field}, view->tree_area,
                     view->pane == UI_TREE_PANE);
    }
    draw_value(view, value_pattern(view, state), session, area);
    fl_buf_free(&title);
}

/* The table's lower border may hold the inspector's titles, so this goes on the upper one. */
static void draw_note(const ui_table *table, ui_area pane)
{
    fl_buf note = {0};
    ui_table_note(table, &note);
    const ui_cell *cell = ui_cell_at(pane, pane.width - (int)note.len - 5, 0);
    if (note.len > 0 && cell && cell->lines)
        ui_print_right(pane, pane.width - 2, 0, UI_DIM, " %s ", fl_buf_cstr(&note));
    fl_buf_free(&note);
}

void ui_rows_draw(ui_rows_view *view, const ui_rows_state *state, const ui_session *session,
                  ui_area area)
{
    const fl_page_row *row = ui_row_at(session, session->row);
    view->table.area = view->tree_area = view->value_area = (ui_area){0};
    /* A pattern that gave up in one frame may try again in the next. */
    if (state->pattern)
        fl_pattern_check(state->pattern, &(fl_error){0});
    if (view->is_zoomed && row) {
        draw_value(view, value_pattern(view, state), session, area);
        return;
    }
    bool has_page = ui_latest(&session->page), focused = view->pane == UI_TABLE_PANE;
    ui_area pane =
        has_page && !view->is_all_table ? ui_pane_top(&area, (int)session->height + 3) : area;
    ui_area inner = frame_table(session, pane, focused);
    if (!has_page) {
        ui_draw_absence(inner, &session->page);
        return;
    }
    ui_table_draw(&view->table, session, (ui_lighting){state->pattern, state->field}, inner,
                  focused);
    draw_note(&view->table, pane);
    if (!view->is_all_table)
        draw_inspector(view, state, session, area);
}

void ui_rows_free(ui_rows_view *view)
{
    ui_table_free(&view->table);
    ui_tree_free(&view->tree);
    ui_rich_free(&view->outline);
}
