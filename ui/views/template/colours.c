#include "ui/views/template/colours.h"

#include "base/utf8.h"
#include "template/lexer.h"
#include "ui/views/template/preview.h"

static ui_style style_of(const fl_lexeme *lexeme)
{
    static const char keywords[] =
        "if elif else endif for endfor in set endset not and or is macro endmacro call endcall "
        "filter endfilter with endwith generation endgeneration true false none break continue "
        "include import from extends block endblock";
    switch (lexeme->kind) {
    case FL_LEX_COMMENT:
        return UI_DIM;
    case FL_LEX_NAME:
        return fl_str_word_index(keywords, lexeme->text) == FL_NONE ? UI_BOLD : UI_KEYWORD;
    case FL_LEX_STRING:
        return UI_STRING;
    case FL_LEX_INTEGER:
    case FL_LEX_FLOAT:
        return UI_NUMBER;
    default:
        return lexeme->kind >= FL_LEX_PRINT && lexeme->kind <= FL_LEX_BLOCK_END ? UI_ACCENT
                                                                                : UI_PLAIN;
    }
}

/* FL_NONE if the error has no place in the text. */
static size_t offset_of(const fl_error *error, fl_str text)
{
    size_t at = 0;
    if (!error || error->line == 0 || strstr(error->message, "answer choices"))
        return FL_NONE;
    for (uint32_t line = 1; line < error->line && at < text.len; at++)
        line += text.ptr[at] == '\n';
    at += fl_utf8_offset(fl_str_from(text, at), error->column - (error->column > 0));
    return at == text.len && at > 0 ? fl_utf8_previous(text, at) : at;
}

static ui_spans colour_jinja(fl_str text, fl_dialect dialect, size_t fault, fl_arena *arena)
{
    fl_lexemes lexemes = fl_lex(text, dialect, arena);
    ui_spans spans = {0};
    size_t end = 0;
    ui_style tint = 0; /* inside {{ }}, that of what it prints in the preview */
    for (const fl_lexeme *lexeme = lexemes.items; lexeme < lexemes.items + lexemes.count;
         lexeme++) {
        ui_span span = {
            lexeme->offset,
            FL_MIN(lexeme->kind == FL_LEX_ERROR ? text.len : lexeme->offset + lexeme->text.len,
                   text.len),
            style_of(lexeme)};
        tint = lexeme->kind == FL_LEX_PRINT && ui_has_tints() && dialect != FL_JINJA_CHAT
                   ? UI_SUBSTITUTED
                   : tint;
        span.style |= tint;
        if (tint && lexeme->kind != FL_LEX_PRINT_END && lexeme + 1 < lexemes.items + lexemes.count)
            span.end = FL_MIN(FL_MAX(span.end, lexeme[1].offset), text.len);
        else
            tint = 0;
        if (fault >= span.start && fault < span.end)
            span.style = UI_BAD | UI_UNDERLINE;
        if (span.start >= end && span.end > span.start && span.style != UI_PLAIN) {
            FL_ARENA_PUSH(arena, spans, span);
            end = span.end;
        }
    }
    return spans;
}

/* Gives the bytes of a value the colours of its Jinja. */
static void colour_value(fl_str text, size_t start, size_t end, ui_style *styles, fl_arena *arena)
{
    char *plain = fl_arena_copy(arena, text.ptr + start, end - start);
    /* Within YAML's double quotes, Jinja's have a backslash before them. */
    for (size_t i = 1; i < end - start; i++)
        if (plain[i - 1] == '\\' && (plain[i] == '"' || plain[i] == '\n'))
            plain[i - 1] = ' ';
    ui_spans spans = colour_jinja((fl_str){plain, end - start}, FL_JINJA_TASK, FL_NONE, arena);
    for (size_t i = 0; i < spans.count; i++)
        for (size_t at = spans.items[i].start; at < spans.items[i].end; at++)
            styles[start + at] = spans.items[i].style;
}

/* The length of the top-level key or the comment that starts the line, or 0. */
static size_t opening_length(fl_str line)
{
    if (line.len == 0 || line.ptr[0] == '#')
        return line.len;
    size_t colon = fl_str_find(line, FL_STR(":"), 0);
    return colon != FL_NONE &&
                   (fl_is_letter(line.ptr[0]) || line.ptr[0] == '"' || line.ptr[0] == '\'')
               ? colon
               : 0;
}

/* Each key's value is read alone, so that one with a fault does not change the colours of the next.
 */
static ui_spans colour_task(fl_str text, size_t fault, fl_arena *arena)
{
    ui_style *styles = FL_ARENA_ARRAY(arena, ui_style, text.len);
    size_t value = 0;
    for (size_t at = 0; at < text.len; at++)
        styles[at] = UI_PLAIN;
    for (fl_str rest = text, line; fl_str_next(&rest, '\n', &line);) {
        size_t start = (size_t)(line.ptr - text.ptr), len = opening_length(line);
        if (len == 0)
            continue;
        colour_value(text, value, start, styles, arena);
        for (value = start; value < start + len; value++)
            styles[value] = line.ptr[0] == '#' ? UI_DIM : UI_KEYWORD | UI_BOLD;
    }
    colour_value(text, value, text.len, styles, arena);
    for (size_t at = fault; at < text.len && (at == fault || (unsigned char)text.ptr[at] > ' ');
         at++)
        styles[at] = UI_BAD | UI_UNDERLINE;
    ui_spans spans = {0};
    for (size_t at = 0, end = 0; at < text.len; at = end) {
        while (end < text.len && styles[end] == styles[at])
            end++;
        if (styles[at] != UI_PLAIN)
            FL_ARENA_PUSH(arena, spans, (ui_span){at, end, styles[at]});
    }
    return spans;
}

ui_spans ui_colour_template(fl_str text, fl_dialect dialect, const fl_error *error, fl_arena *arena)
{
    size_t fault = offset_of(error, text);
    return dialect == FL_JINJA_TASK && text.len > 0 ? colour_task(text, fault, arena)
                                                    : colour_jinja(text, dialect, fault, arena);
}
