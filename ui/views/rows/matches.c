#include "ui/views/rows/matches.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "value/json.h"

enum { BYTES_OF_A_CELL = 1 << 12, BYTES_OF_A_PANE = 1 << 15, BYTES_TO_REVEAL = 1 << 18 };

/* The next that is not empty. */
static bool next_match(fl_pattern *pattern, fl_str text, size_t from, fl_hit *match)
{
    while (from < text.len && fl_pattern_find(pattern, text, from, match)) {
        if (match->end > match->start)
            return true;
        if ((from = match->end) < text.len)
            fl_utf8_next(text, &from);
    }
    return false;
}

/* Adds the text's own spans between two offsets. With a tint, it covers the gaps too. */
static void copy_spans(ui_text text, size_t *next, fl_hit range, ui_style tint, ui_spans *out)
{
    for (size_t at = range.start, end; at < range.end; at = end) {
        while (*next < text.span_count && text.spans[*next].end <= at)
            ++*next;
        const ui_span *span = *next < text.span_count ? &text.spans[*next] : NULL;
        bool is_inside = span && span->start <= at;
        end = FL_MIN(range.end, !span ? SIZE_MAX : is_inside ? span->end : span->start);
        ui_style style = is_inside ? span->style : UI_PLAIN;
        if (tint && (style & UI_ROLE_MASK) != UI_PIXELS)
            style = (style & ~(ui_style)UI_TINT_MASK) | tint;
        if (style != UI_PLAIN)
            FL_PUSH(*out, (ui_span){at, end, style});
    }
}

ui_text ui_light_matches(fl_pattern *pattern, ui_text text, size_t from, ui_spans *spans)
{
    if (!pattern)
        return text;
    size_t next = 0;
    fl_pattern_hurry(pattern, BYTES_OF_A_PANE);
    for (fl_hit match; next_match(pattern, text.text, from, &match); from = match.end) {
        copy_spans(text, &next, (fl_hit){from, match.start}, 0, spans);
        copy_spans(text, &next, match, UI_TINT_MATCH, spans);
    }
    copy_spans(text, &next, (fl_hit){from, text.text.len}, 0, spans);
    return (ui_text){text.text, spans->items, spans->count};
}

size_t ui_first_match(fl_pattern *pattern, fl_str text)
{
    fl_hit match;
    if (!pattern)
        return FL_NONE;
    fl_pattern_hurry(pattern, BYTES_TO_REVEAL);
    return fl_pattern_find(pattern, text, 0, &match) ? match.start : FL_NONE;
}

/* Lights `text`, which has been drawn from byte `from` at column `x`. */
static void light_line(ui_area line, int x, fl_str text, size_t from, fl_hit match,
                       fl_pattern *pattern)
{
    do {
        x += ui_text_width(fl_str_slice(text, from, match.start), line.width);
        int width = ui_text_width(fl_str_slice(text, match.start, match.end), line.width);
        ui_restyle(ui_inside(line, x, 0, width, 1), UI_TINT_MATCH);
        x += width;
        from = match.end;
    } while (x < line.width && next_match(pattern, text, from, &match));
}

/* Where to start, so that the match has as much before it as the room allows, up to a third. */
static size_t start_before(fl_str text, fl_hit match, int room)
{
    int width = ui_text_width(fl_str_slice(text, match.start, match.end), room);
    if (ui_text_width(fl_str_slice(text, 0, match.start), room) + width + (match.end < text.len) <=
        room)
        return 0;
    size_t start = match.start;
    for (int lead = FL_MIN(room / 3, room - width - 2); start > 0;) {
        size_t before = ui_glyph_before(text, start);
        if ((lead -= ui_glyph_at(text, before).width) < 0)
            break;
        start = before;
    }
    return start;
}

void ui_put_lit(ui_area line, int x, ui_style style, fl_str brief, const fl_value *value,
                fl_pattern *pattern)
{
    const fl_value *found = NULL;
    fl_hit match;
    if (pattern) {
        fl_pattern_hurry(pattern, BYTES_OF_A_CELL);
        found = fl_pattern_find_within(pattern, value, NULL);
        fl_pattern_hurry(pattern, BYTES_OF_A_CELL);
    }
    fl_buf printed = {0};
    if (found && found->kind != FL_TEXT)
        fl_value_print(found, &printed);
    fl_str text = found && found->kind == FL_TEXT ? fl_value_str(found) : fl_buf_view(&printed);
    if (!found || !next_match(pattern, text, 0, &match)) {
        ui_put(line, x, 0, style, brief);
    } else if (found == value && found->kind != FL_TEXT) {
        ui_put(line, x, 0, style, brief);
        light_line(line, x, text, 0, match, pattern);
    } else {
        size_t start = start_before(text, match, line.width - x - (found != value));
        if (start > 0 || found != value)
            x = ui_put(line, x, 0, UI_DIM, FL_STR("…"));
        ui_put(line, x, 0, style, fl_str_from(text, start));
        light_line(line, x, text, start, match, pattern);
    }
    fl_buf_free(&printed);
}
