/* Where an editor's text lies on the screen: wrapping, scrolling and drawing. */
#include <limits.h>
#include <stdlib.h>

#include "ui/widgets/editor.h"
#include "ui/widgets/text.h"

/* Room for line numbers. */
#define GUTTER 4

typedef struct {
    FL_VEC(ui_line) lines;
    size_t caret_line;
} layout;

/* The last column is left to the caret. */
static layout lay_out(const ui_editor *editor)
{
    fl_str text = ui_editor_text(editor);
    int width = editor->width > GUTTER + 1 ? editor->width - GUTTER - 1 : INT_MAX;
    layout result = {0};
    ui_line line = {0};
    do {
        line = ui_wrap(text, line.next, width);
        if (line.start <= editor->caret)
            result.caret_line = result.lines.count;
        FL_PUSH(result.lines, line);
    } while (line.end < text.len);
    return result;
}

static int caret_column(const ui_editor *editor, size_t line_start)
{
    return ui_text_width(fl_str_slice(ui_editor_text(editor), line_start, editor->caret), INT_MAX);
}

static size_t offset_at_column(fl_str text, ui_line line, int column)
{
    bool runs_on = line.end == line.next && line.end < text.len;
    size_t at = line.start;
    while (at < line.end) {
        ui_glyph glyph = ui_glyph_at(text, at);
        column -= glyph.width;
        if (column < 0 || (runs_on && glyph.end == line.end))
            break;
        at = glyph.end;
    }
    return at;
}

size_t ui_editor_offset_by_lines(ui_editor *editor, int64_t lines)
{
    layout laid = lay_out(editor);
    if (editor->goal_column == 0)
        editor->goal_column = 1 + caret_column(editor, laid.lines.items[laid.caret_line].start);
    int64_t target = FL_MIN((int64_t)laid.caret_line + lines, (int64_t)laid.lines.count - 1);
    ui_line line = laid.lines.items[FL_MAX(target, 0)];
    free(laid.lines.items);
    return offset_at_column(ui_editor_text(editor), line, editor->goal_column - 1);
}

static void scroll_sideways(ui_editor *editor)
{
    fl_str text = ui_editor_text(editor);
    size_t first = editor->caret;
    for (int room = editor->width - 1; first > 0;) {
        size_t before = ui_glyph_before(text, first);
        room -= ui_glyph_at(text, before).width;
        if (room < 0)
            break;
        first = before;
    }
    editor->top = first;
}

void ui_editor_fit(ui_editor *editor, ui_area area)
{
    editor->width = area.width;
    editor->height = area.height;
    if (editor->one_line) {
        scroll_sideways(editor);
        return;
    }
    layout laid = lay_out(editor);
    ui_list scroll = {.cursor = laid.caret_line, .top = editor->top};
    ui_list_fit(&scroll, laid.lines.count, area.height);
    editor->top = scroll.top;
    free(laid.lines.items);
}

bool ui_editor_click(ui_editor *editor, ui_area area, const ui_event *event)
{
    if (editor->one_line || event->kind != UI_CLICK || !ui_area_holds(area, event->x, event->y))
        return false;
    layout laid = lay_out(editor);
    size_t line = FL_MIN(editor->top + (size_t)(event->y - area.y), laid.lines.count - 1);
    editor->caret = offset_at_column(ui_editor_text(editor), laid.lines.items[line],
                                     event->x - area.x - GUTTER);
    editor->in_word = false;
    ui_completion_close(&editor->completion);
    free(laid.lines.items);
    return true;
}

static void draw_caret(const ui_editor *editor, ui_area area, int x, int y)
{
    ui_place_caret(area, x, y);
    if (editor->completion.candidates.count == 0)
        return;

    int word_x = x - caret_column(editor, editor->completion.start);
    ui_completion_draw(&editor->completion, ui_whole(area), area.x + word_x, area.y + y);
}

static void draw_lines(const ui_editor *editor, ui_area area, ui_text text, bool active)
{
    layout laid = lay_out(editor);
    size_t number = 0;
    for (size_t i = 0; i < laid.lines.count && i < editor->top + (size_t)area.height; i++) {
        ui_line line = laid.lines.items[i];
        bool numbered = line.start == 0 || text.text.ptr[line.start - 1] == '\n';
        number += numbered;
        if (i < editor->top)
            continue;
        int y = (int)(i - editor->top);
        if (numbered)
            ui_print_right(area, GUTTER - 1, y, UI_DIM, "%zu", number);
        ui_put_styled(area, GUTTER, y, text, line.start, line.end);
    }
    if (active)
        draw_caret(editor, area,
                   GUTTER + caret_column(editor, laid.lines.items[laid.caret_line].start),
                   (int)laid.caret_line - (int)editor->top);
    free(laid.lines.items);
}

void ui_editor_draw(const ui_editor *editor, ui_area area, const ui_spans *colours, bool active)
{
    ui_text text = {ui_editor_text(editor), colours ? colours->items : NULL,
                    colours ? colours->count : 0};
    if (!editor->one_line) {
        draw_lines(editor, area, text, active);
        return;
    }
    size_t first = active ? FL_MIN(editor->top, editor->caret) : 0;
    ui_put_styled(area, 0, 0, text, first, text.text.len);
    if (active)
        draw_caret(editor, area, caret_column(editor, first), 0);
}
