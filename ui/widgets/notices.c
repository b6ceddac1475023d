#include "ui/widgets/notices.h"

#include "base/number.h"
#include "ui/widgets/frame.h"
#include "ui/widgets/text.h"

/* The column where the sentences start, after the cursor, the mark and the counts. */
static int indent_of(const ui_notice *items, size_t count)
{
    uint64_t most = 100;
    for (size_t i = 0; i < count; i++)
        most = FL_MAX(most, items[i].count);
    return 4 + (int)strlen(fl_grouped(most).text);
}

static int height_of(const ui_notice *notice, int width)
{
    return FL_MAX(ui_wrapped_height(fl_cstr(notice->text), width, UI_NOTICE_LINES), 1);
}

int ui_notices_height(const ui_notice *items, size_t count, int width, int limit)
{
    int height = 0, room = width - indent_of(items, count);
    for (size_t i = 0; i < count && height < limit; i++)
        height += height_of(&items[i], room);
    return FL_MIN(height, limit);
}

/* The earliest notice to start with that leaves the cursor's whole in sight. */
static size_t first_in_sight(const ui_notice *items, size_t cursor, ui_area text)
{
    size_t first = cursor;
    for (int used = height_of(&items[cursor], text.width);
         first > 0 && (used += height_of(&items[first - 1], text.width)) <= text.height;)
        first--;
    return first;
}

void ui_notices_draw(ui_notices *notices, const ui_notice *items, size_t count, ui_area area,
                     bool focused)
{
    notices->area = area = ui_take_top(&area, UI_NOTICE_LINES);
    ui_list_fit(&notices->list, count, area.height);
    for (int y = 0; y < UI_NOTICE_LINES; y++)
        notices->on_line[y] = FL_NONE;
    if (count == 0)
        return;
    int indent = indent_of(items, count), y = 0;
    ui_area text = ui_inside(area, indent, 0, area.width - indent, area.height);
    size_t first = first_in_sight(items, notices->list.cursor, text), i = first;
    for (; i < count && y < area.height; i++) {
        ui_put(area, 1, y, items[i].style, fl_cstr(items[i].style == UI_GOOD ? "" : "!"));
        ui_print_right(area, indent - 1, y, items[i].style, "%s", fl_grouped(items[i].count).text);
        ui_put_wrapped(text, y, items[i].style, fl_cstr(items[i].text));
        if (focused && i == notices->list.cursor)
            ui_draw_cursor(area, y, true);
        for (int end = y + height_of(&items[i], text.width); y < end; y++)
            if (y < area.height)
                notices->on_line[y] = i;
    }
    ui_frame_more(area, first > 0, i < count || y > area.height);
}

bool ui_notices_click(ui_notices *notices, const ui_event *event)
{
    if (event->kind != UI_CLICK || !ui_area_holds(notices->area, event->x, event->y))
        return false;
    size_t item = notices->on_line[event->y - notices->area.y];
    if (item < notices->list.count)
        notices->list.cursor = item;
    return item < notices->list.count;
}
