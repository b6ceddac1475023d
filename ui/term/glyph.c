#include "ui/term/glyph.h"

#include <stdio.h>
#include <stdlib.h>
#include <utf8proc.h>
#include <wchar.h>

#include "base/utf8.h"

/* A heap of combining marks is cut here, so that finding one glyph has a bounded cost. */
#define LONGEST_GLYPH 64

static bool locale_is_unicode(void)
{
    return MB_CUR_MAX > 1;
}

/* The stand-in for a symbol that the screens draw with, or 0. */
static char ascii_symbol(uint32_t code)
{
    static const wchar_t symbols[] = L"─│┌┐└┘├┤┬┴┼…·•▸▾▶›‹→←↑↓▲▼✓×░▒▓▁▔═┄╌−⋮";
    static const char stand_ins[] = "-|+++++++++~.*+->><><^v^v+*.:%_-=---:";
    const wchar_t *found = wcschr(symbols, (wchar_t)code);
    if (found)
        return stand_ins[found - symbols];
    bool is_block = code >= 0x2580 && code <= 0x259F;
    return is_block ? '#' : 0;
}

static ui_glyph mark(size_t end, uint32_t code, bool is_byte)
{
    ui_glyph glyph = {.end = end, .is_mark = true};
    bool unicode = locale_is_unicode();
    if (code == '\n' || code == '\t' || code == '\r') {
        const char *newline = unicode ? "↵" : "\\n", *tab = unicode ? "→ " : "\\t";
        snprintf(glyph.shown, sizeof glyph.shown, "%s",
                 code == '\n' ? newline : (code == '\t' ? tab : "\\r"));
    } else {
        snprintf(glyph.shown, sizeof glyph.shown, is_byte ? "\\x%02x" : "<U+%04X>", code);
    }
    glyph.width = (int)fl_utf8_length(fl_cstr(glyph.shown));
    return glyph;
}

/* Adds the code points that continue the grapheme which `first` begins. */
static ui_glyph extend(fl_str text, uint32_t first, ui_glyph glyph)
{
    size_t limit = FL_MIN(text.len, glyph.end + LONGEST_GLYPH);
    utf8proc_int32_t state = 0;
    for (uint32_t last = first; glyph.end < limit;) {
        size_t next = glyph.end;
        uint32_t code = fl_utf8_next(text, &next);
        int width = wcwidth((wchar_t)code);
        if (width < 0 || code == FL_REPLACEMENT ||
            utf8proc_grapheme_break_stateful((int32_t)last, (int32_t)code, &state))
            break;
        glyph.width += width;
        glyph.end = next;
        last = code;
    }
    return glyph;
}

ui_glyph ui_glyph_at(fl_str text, size_t at)
{
    unsigned char first = (unsigned char)text.ptr[at];
    if (first < 0x20 || first == 0x7F)
        return mark(at + 1, first, true);
    if (first < 0x80 && (at + 1 == text.len || (unsigned char)text.ptr[at + 1] < 0x80))
        return (ui_glyph){.end = at + 1, .width = 1};

    size_t end = at;
    uint32_t code = fl_utf8_next(text, &end);
    if (code == FL_REPLACEMENT && !fl_str_is(fl_str_slice(text, at, end), "\xEF\xBF\xBD"))
        return mark(end, first, true);
    if (code >= 0x80 && !locale_is_unicode()) {
        char symbol = ascii_symbol(code);
        return symbol ? (ui_glyph){.end = end, .width = 1, .shown = {symbol}}
                      : mark(end, code, false);
    }
    int width = wcwidth((wchar_t)code);
    if (width <= 0)
        return mark(end, code, false);
    return extend(text, code, (ui_glyph){.end = end, .width = width});
}

size_t ui_glyph_before(fl_str text, size_t at)
{
    size_t start = at > 4 * LONGEST_GLYPH ? at - 4 * LONGEST_GLYPH : 0;
    while (start > 0 && fl_utf8_continues(text.ptr[start]))
        start--;
    for (;;) {
        size_t end = ui_glyph_at(text, start).end;
        if (end >= at)
            return start;
        start = end;
    }
}

int ui_text_width(fl_str text, int limit)
{
    int width = 0;
    for (size_t at = 0; at < text.len && width <= limit;) {
        ui_glyph glyph = ui_glyph_at(text, at);
        width += glyph.width;
        at = glyph.end;
    }
    return width;
}
