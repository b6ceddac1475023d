#include "ui/views/dialogs/help.h"

#include <stdlib.h>

#include "ui/widgets/frame.h"

enum { WIDEST = 100, KEYS_WIDTH = 14, NAMES_WIDTH = 18 };

/* Three columns, of which the first two wrap. */
static void add_key(ui_rich *page, const ui_help_line *line, int width)
{
    fl_str keys = fl_cstr(line->keys), text = fl_cstr(line->text);
    int room = FL_MAX(width - KEYS_WIDTH - NAMES_WIDTH - 4, 1);
    ui_line key = {0}, part = {0};
    do {
        key = ui_wrap(keys, key.next, KEYS_WIDTH);
        part = ui_wrap(text, part.next, room);
        ui_rich_print(page, UI_ACCENT, "  %-*.*s", KEYS_WIDTH,
                      FL_STR_ARG(fl_str_slice(keys, key.start, key.end)));
        ui_rich_print(page, UI_PLAIN, " %-*.*s", room,
                      FL_STR_ARG(fl_str_slice(text, part.start, part.end)));
        bool is_named = line->name && key.start == 0 && part.start == 0;
        ui_rich_print(page, UI_DIM, is_named ? " :%s\n" : "\n", line->name);
    } while (key.next < keys.len || part.next < text.len);
}

static void add_warning(ui_rich *page, fl_str text, int width)
{
    ui_line part = {0};
    do {
        part = ui_wrap(text, part.next, FL_MAX(width - 4, 1));
        ui_rich_add(page, UI_WARN, part.start == 0 ? FL_STR(" ! ") : FL_STR("   "));
        ui_rich_print(page, UI_PLAIN, "%.*s\n",
                      FL_STR_ARG(fl_str_slice(text, part.start, part.end)));
    } while (part.next < text.len);
}

void ui_help_draw(ui_help_view *view, ui_area area)
{
    ui_area pane = ui_centred(area, FL_MIN(area.width, WIDEST), area.height),
            inner = ui_popup(pane, view->title);
    ui_rich_clear(&view->page);
    for (size_t i = 0; i < view->lines.count; i++) {
        if (view->lines.items[i].warning.ptr)
            add_warning(&view->page, view->lines.items[i].warning, inner.width);
        else if (view->lines.items[i].keys)
            add_key(&view->page, &view->lines.items[i], inner.width);
        else
            ui_rich_print(&view->page, UI_BOLD, i ? "\n %s\n" : " %s\n", view->lines.items[i].text);
    }
    ui_pager_fit(&view->pager, fl_buf_view(&view->page.text), inner);
    ui_pager_draw(&view->pager, inner, ui_rich_view(&view->page));
    ui_pager_note(&view->pager, pane, fl_buf_view(&view->page.text));
}

void ui_help_free(ui_help_view *view)
{
    free(view->lines.items);
    ui_rich_free(&view->page);
}
