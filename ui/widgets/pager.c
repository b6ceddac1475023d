#include "ui/widgets/pager.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "ui/widgets/frame.h"

/* Going up means wrapping again from a paragraph's start, or in a long one from this many
 * screen widths of bytes back. It divides by every character's size, so even text keeps its
 * columns. */
#define LOOK_BACK 240
#define MOST_PASSED_LINES 500

static size_t wrap_origin(const ui_pager *pager, fl_str text, size_t before)
{
    size_t reach = LOOK_BACK * (size_t)FL_MAX(pager->width, 1);
    size_t start = before > reach ? before - reach : 0;
    const char *newline = memrchr(text.ptr + start, '\n', before - 1 - start);
    if (newline)
        return (size_t)(newline - text.ptr) + 1;
    while (start > 0 && fl_utf8_continues(text.ptr[start]))
        start--;
    return start;
}

/* The start of the line that is `lines` above offset `from`. */
static size_t lines_above(const ui_pager *pager, fl_str text, size_t from, size_t lines)
{
    FL_VEC(size_t) starts = {0};
    while (lines > 0 && from > 0) {
        size_t at = wrap_origin(pager, text, from);
        starts.count = 0;
        do {
            FL_PUSH(starts, at);
            at = ui_wrap(text, at, pager->width).next;
        } while (at < from);
        size_t taken = FL_MIN(lines, starts.count);
        from = starts.items[starts.count - taken];
        lines -= taken;
    }
    free(starts.items);
    return from;
}

static size_t lines_below(const ui_pager *pager, fl_str text, size_t from, int64_t lines)
{
    for (; lines > 0 && from < text.len; lines--)
        from = ui_wrap(text, from, pager->width).next;
    return from;
}

static size_t bottom(const ui_pager *pager, fl_str text)
{
    return lines_below(pager, text, pager->top, pager->height);
}

static void keep_full(ui_pager *pager, fl_str text)
{
    if (pager->top > 0 && lines_below(pager, text, pager->top, pager->height - 1) >= text.len)
        pager->top = lines_above(pager, text, text.len, (size_t)FL_MAX(pager->height, 1));
}

void ui_pager_fit(ui_pager *pager, fl_str text, ui_area area)
{
    bool rewrapped = pager->width != area.width;
    pager->width = area.width;
    pager->height = area.height;
    if (pager->top < text.len && (rewrapped || fl_utf8_continues(text.ptr[pager->top])))
        pager->top = lines_above(pager, text, pager->top + 1, 1);
    keep_full(pager, text);
}

void ui_pager_move(ui_pager *pager, fl_str text, ui_move move)
{
    int64_t distance = ui_move_distance(move, pager->height);
    if (move == UI_FIRST || move == UI_LAST)
        pager->top = move == UI_FIRST ? 0 : text.len;
    else if (distance < 0)
        pager->top = lines_above(pager, text, FL_MIN(pager->top, text.len), (size_t)-distance);
    else
        pager->top = lines_below(pager, text, pager->top, distance);
    keep_full(pager, text);
}

void ui_pager_reveal(ui_pager *pager, fl_str text, size_t offset)
{
    if (offset >= pager->top && offset < bottom(pager, text))
        return;
    size_t context = (size_t)pager->height / 3;
    pager->top = lines_above(pager, text, FL_MIN(offset + 1, text.len), context + 1);
    keep_full(pager, text);
}

size_t ui_pager_draw(const ui_pager *pager, ui_area area, ui_text text)
{
    size_t at = pager->top;
    for (int y = 0; y < area.height && at < text.text.len; y++) {
        ui_line line = ui_wrap(text.text, at, area.width);
        ui_put_styled(area, 0, y, text, line.start, line.end);
        at = line.next;
    }
    return at;
}

void ui_pager_note(const ui_pager *pager, ui_area pane, fl_str text)
{
    size_t end = bottom(pager, text);
    if (end < text.len)
        ui_frame_note(pane, "%zu%% ↓", end * 100 / text.len);
    else if (pager->top > 0)
        ui_frame_note(pane, "end");
}

/* It has only the mark of its newline, and perhaps a bar between tokens. */
static bool is_blank(fl_str line)
{
    return fl_str_starts(line, FL_STR("$")) && ui_text_width(fl_str_trim(line), 3) < 3;
}

/* Moves each section's `skip_to` on by a line, if that is blank or both have it. */
static bool pass_line(ui_sections *sections, fl_str text, int width)
{
    fl_str lines[2] = {{0}};
    for (size_t i = 0; i < sections->count; i++) {
        size_t at = sections->items[i].skip_to,
               end = i + 1 < sections->count ? sections->items[i + 1].start : text.len,
               next = at < end ? ui_wrap(text, at, width).next : end;
        lines[i] = fl_str_slice(text, at, next < end ? next : at); /* a last line stays */
    }
    bool is_shared = lines[0].len > 0 && fl_str_eq(lines[0], lines[1]), passes = false;
    for (size_t i = 0; i < sections->count; i++) {
        if (is_shared || is_blank(lines[i])) {
            sections->items[i].skip_to += lines[i].len;
            passes = true;
        }
    }
    return passes;
}

void ui_sections_pass_shared(ui_sections *sections, fl_str text, ui_area area)
{
    ui_pager from_top = {.width = area.width, .height = area.height};
    if (sections->count == 0 || bottom(&from_top, text) >= text.len)
        return;
    ui_sections passed = *sections;
    for (ui_section *one = passed.items; one < passed.items + passed.count; one++)
        one->skip_from = one->skip_to = fl_str_find(text, FL_STR("\n"), one->start) + 1;
    int lines = 0;
    while (lines < MOST_PASSED_LINES && pass_line(&passed, text, area.width))
        lines++;
    if (lines + 1 >= area.height / (int)(passed.count + 1))
        *sections = passed;
}

static size_t past_shared(const ui_section *section, size_t at)
{
    return at == section->skip_from ? section->skip_to : at;
}

int ui_sections_height(ui_sections sections, fl_str text, size_t at, ui_area area)
{
    int share = area.height / (int)(sections.count + 1), height = 0;
    for (size_t i = 0; share >= 2 && i < sections.count; i++) {
        const ui_section *section = &sections.items[i];
        size_t from = section->start, end = i + 1 < sections.count ? section[1].start : text.len;
        for (int y = 0; section->start > at && y < share && from < end; y++, height++)
            from = past_shared(section, ui_wrap(text, from, area.width).next);
    }
    return height;
}

size_t ui_sections_skip(ui_sections sections, fl_str text, size_t at, ui_area area, int y)
{
    for (size_t i = 0; i < sections.count; i++) {
        if (sections.items[i].start > at)
            return area.height - y <= ui_sections_height(sections, text, at, area)
                       ? sections.items[i].start
                       : at;
        at = past_shared(&sections.items[i], at);
    }
    return at;
}
