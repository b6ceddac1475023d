#include "ui/views/rows.h"

#include <stdlib.h>

#include "io/file.h"
#include "ui/views/absence.h"
#include "ui/views/rows/matches.h"
#include "ui/views/rows/trail.h"
#include "ui/widgets/frame.h"

#define TREE_NEEDS 60
#define TREE_AND_PAIR_NEED 180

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
    if (row)
        ui_tree_build(&view->tree, page->schema, &row->row.value, fl_buf_view(&session->field));
}

/* A pair's two sides need the room. */
static bool has_tree(const ui_rows_view *view, const ui_session *session, int width)
{
    ui_subject subject = ui_subject_at_hand(session);
    const fl_example *example = ui_inspector_example(&view->inspector, &subject);
    return view->pane == UI_TREE_PANE ||
           width >= (example && example->kind == FL_PAIR_EXAMPLE ? TREE_AND_PAIR_NEED : TREE_NEEDS);
}

static void draw_value(ui_rows_view *view, fl_pattern *pattern, const ui_session *session,
                       ui_area pane)
{
    ui_pager *pager = &view->inspector.pager;
    ui_text text = ui_inspector_frame(&view->inspector, session, pane, view->pane == UI_VALUE_PANE);
    view->value_area = pane;
    size_t at = view->reveals ? ui_first_match(pattern, text.text) : FL_NONE;
    if (at != FL_NONE)
        ui_pager_reveal(pager, text.text, at);
    view->reveals &= !ui_tree_current(&view->tree);
    ui_spans found = {0};
    ui_pager_draw(pager, view->inspector.area, ui_light_matches(pattern, text, pager->top, &found));
    ui_pager_note(pager, pane, text.text);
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

/* `mixture` is NULL for a single source. */
static void describe_row(const fl_page_row *row, const fl_mixture *mixture, fl_buf *out)
{
    fl_buf_printf(out, "row %" PRIu64, ui_row_number(row));
    if (row->row.item)
        fl_buf_printf(out, ", from row %" PRIu64, row->row.number);
    if (mixture && row->row.number < mixture->draws.count) {
        size_t input = fl_draw_input(mixture->draws.items[row->row.number]);
        fl_buf_printf(out, ", of %.*s", FL_STR_ARG(fl_path_name(mixture->inputs[input].name)));
    }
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
        describe_row(row, fl_stream_mixture(((const ui_page *)ui_latest(&session->page))->all),
                     &title);
    if (has_tree(view, session, area.width)) {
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
    ui_inspector_free(&view->inspector);
}
