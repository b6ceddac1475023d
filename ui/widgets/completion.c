#include "ui/widgets/completion.h"

#include <glob.h>
#include <stdlib.h>

#include "ui/widgets/frame.h"

#define MOST_LINES 8
#define WIDEST_TEXT 60
#define WIDEST_DETAIL 28

void ui_completion_offer(ui_completion *completion, fl_str text, fl_str detail)
{
    FL_PUSH(completion->candidates, (ui_candidate){fl_arena_str(&completion->arena, text),
                                                   fl_arena_str(&completion->arena, detail)});
    ui_list_fit(&completion->list, completion->candidates.count, MOST_LINES);
}

void ui_completion_close(ui_completion *completion)
{
    completion->candidates.count = 0;
    completion->list = (ui_list){0};
    fl_arena_reset(&completion->arena);
}

void ui_completion_free(ui_completion *completion)
{
    free(completion->candidates.items);
    fl_arena_free(&completion->arena);
    *completion = (ui_completion){0};
}

void ui_completion_draw(const ui_completion *completion, ui_area area, int x, int y)
{
    ui_list list = completion->list;
    if (list.count == 0)
        return;
    int below = area.height - y - 1, wanted = (int)FL_MIN(list.count, MOST_LINES) + 2;
    bool goes_below = below >= wanted || below >= y;
    int height = FL_MIN(wanted, goes_below ? below : y);
    ui_list_fit(&list, list.count, height - 2);

    const ui_candidate *candidates = completion->candidates.items;
    int text_width = 0, detail_width = 0;
    for (size_t i = list.top; i < ui_list_end(&list); i++) {
        text_width = FL_MAX(text_width, ui_text_width(candidates[i].text, WIDEST_TEXT));
        detail_width = FL_MAX(detail_width, ui_text_width(candidates[i].detail, WIDEST_DETAIL));
    }
    int width = FL_MIN(area.width, text_width + 5 + (detail_width ? detail_width + 2 : 0));
    int left = FL_MAX(0, FL_MIN(x - 3, area.width - width));
    ui_area pane = ui_inside(area, left, goes_below ? y + 1 : y - height, width, height);
    ui_area inner = ui_popup(pane, "");
    for (size_t i = list.top; i < ui_list_end(&list); i++) {
        int line = (int)(i - list.top), end = ui_put(inner, 2, line, UI_PLAIN, candidates[i].text);
        ui_put(inner, FL_MAX(end, text_width + 2) + 2, line, UI_DIM, candidates[i].detail);
        if (i == list.cursor)
            ui_draw_cursor(inner, line, true);
    }
    ui_list_more(&list, inner);
}

void ui_complete_path(void *context, fl_str before, ui_completion *out)
{
    (void)context;
    fl_buf pattern = {0};
    out->start = 0;
    for (size_t i = 0; i < before.len; i++) {
        if (strchr("*?[\\", before.ptr[i]))
            fl_buf_char(&pattern, '\\');
        fl_buf_char(&pattern, before.ptr[i]);
        if (before.ptr[i] == '/')
            out->start = i + 1;
    }
    fl_buf_char(&pattern, '*');

    glob_t found = {0};
    if (glob(fl_buf_cstr(&pattern), GLOB_MARK | GLOB_TILDE, NULL, &found) == 0) {
        for (size_t i = 0; i < found.gl_pathc; i++) {
            const char *path = found.gl_pathv[i];
            const char *slash = memrchr(path, '/', strlen(path) - 1);
            ui_completion_offer(out, fl_cstr(slash ? slash + 1 : path), FL_STR(""));
        }
    }
    globfree(&found);
    fl_buf_free(&pattern);
}
