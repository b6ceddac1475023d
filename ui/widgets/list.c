#include "ui/widgets/list.h"

#include "ui/widgets/frame.h"

int64_t ui_move_distance(ui_move move, int height)
{
    int64_t page = FL_MAX(height - 1, 1), half = FL_MAX(height / 2, 1);
    const int64_t distances[] = {
        [UI_UP] = -1,         [UI_DOWN] = 1,         [UI_HALF_UP] = -half,    [UI_HALF_DOWN] = half,
        [UI_PAGE_UP] = -page, [UI_PAGE_DOWN] = page, [UI_FIRST] = -INT64_MAX, [UI_LAST] = INT64_MAX,
    };
    return distances[move];
}

void ui_list_fit(ui_list *list, size_t count, int height)
{
    size_t lines = (size_t)FL_MAX(height, 1);
    list->count = count;
    list->height = height;
    list->cursor = FL_MIN(list->cursor, count ? count - 1 : 0);
    list->top = FL_MIN(list->top, FL_MIN(list->cursor, count > lines ? count - lines : 0));
    if (list->cursor - list->top >= lines)
        list->top = list->cursor - lines + 1;
}

static size_t shifted(size_t position, int64_t distance)
{
    return distance < 0 ? position - FL_MIN(position, (size_t)-distance)
                        : position + (size_t)distance;
}

void ui_list_move(ui_list *list, ui_move move)
{
    int64_t distance = ui_move_distance(move, list->height);
    list->cursor = shifted(list->cursor, distance);
    if (move != UI_UP && move != UI_DOWN)
        list->top = shifted(list->top, distance);
    ui_list_fit(list, list->count, list->height);
}

bool ui_list_click(ui_list *list, ui_area area, const ui_event *event)
{
    if (event->kind != UI_CLICK || !ui_area_holds(area, event->x, event->y))
        return false;
    size_t item = list->top + (size_t)(event->y - area.y);
    if (item < list->count)
        list->cursor = item;
    return item < list->count;
}

size_t ui_list_end(const ui_list *list)
{
    return FL_MIN(list->count, list->top + (size_t)FL_MAX(list->height, 0));
}

void ui_list_more(const ui_list *list, ui_area area)
{
    ui_frame_more(area, list->top > 0, ui_list_end(list) < list->count);
}

void ui_draw_cursor(ui_area area, int y, bool focused)
{
    ui_put(area, 0, y, UI_ACCENT, FL_STR(">"));
    ui_area line = ui_inside(area, 0, y, area.width, 1);
    ui_restyle(line, focused ? UI_ACCENT | UI_REVERSE : UI_BOLD);
}
