#include "template/lexer.h"

#include <utf8proc.h>

#include "base/unicode.h"
#include "base/utf8.h"

typedef struct {
    fl_str source;
    size_t at;
    bool trims_blocks; /* trim_blocks and lstrip_blocks */
    fl_lexemes tokens;
    fl_arena *arena;
} lexer;

static char peek(const lexer *lex, size_t ahead)
{
    return (char)(lex->at + ahead < lex->source.len ? lex->source.ptr[lex->at + ahead] : '\0');
}

static bool looks_at(const lexer *lex, const char *text)
{
    return fl_str_starts(fl_str_from(lex->source, lex->at), fl_cstr(text));
}

static void add(lexer *lex, fl_lexeme_kind kind, size_t start, size_t end)
{
    FL_ARENA_PUSH(lex->arena, lex->tokens,
                  (fl_lexeme){kind, (uint32_t)start, fl_str_slice(lex->source, start, end)});
}

static void take(lexer *lex, fl_lexeme_kind kind, size_t len)
{
    add(lex, kind, lex->at, lex->at + len);
    lex->at += len;
}

static bool fail(lexer *lex, size_t at, const char *why)
{
    FL_ARENA_PUSH(lex->arena, lex->tokens, (fl_lexeme){FL_LEX_ERROR, (uint32_t)at, fl_cstr(why)});
    return false;
}

static void skip_space(lexer *lex)
{
    lex->at = lex->source.len - fl_strip_start(fl_str_from(lex->source, lex->at)).len;
}

/* Adds the data from `start` to the tag at `tag`, less the white space that the tag removes. */
static void add_data(lexer *lex, size_t start, size_t tag)
{
    fl_str data = fl_str_slice(lex->source, start, tag), opening = fl_str_from(lex->source, tag);
    char sign = (char)(opening.len > 2 ? opening.ptr[2] : '\0');
    if (sign == '-') {
        data = fl_strip_end(data);
    } else if (lex->trims_blocks && opening.len > 1 && opening.ptr[1] != '{' && sign != '+') {
        size_t line = data.len;
        while (line > 0 && data.ptr[line - 1] != '\n')
            line--;
        bool starts_line = line > 0 || start == 0 || data.ptr[-1] == '\n';
        if (starts_line && fl_strip_start(fl_str_from(data, line)).len == 0)
            data.len = line;
    }
    if (data.len > 0)
        add(lex, FL_LEX_DATA, start, start + data.len);
}

/* After a tag's end, which `sign` came before. */
static void trim_after(lexer *lex, char sign, bool is_block)
{
    if (sign == '-')
        skip_space(lex);
    else if (is_block && lex->trims_blocks && sign != '+' && peek(lex, 0) == '\n')
        lex->at++;
}

static size_t digits_end(const lexer *lex, size_t at)
{
    while (fl_is_digit(peek(lex, at)) || (peek(lex, at) == '_' && fl_is_digit(peek(lex, at + 1))))
        at++;
    return at;
}

static void take_number(lexer *lex)
{
    size_t whole = digits_end(lex, 0), end = whole;
    if (peek(lex, 0) == '0' && peek(lex, 1) && strchr("xXoObB", peek(lex, 1)) &&
        fl_hex_digit(peek(lex, 2)) >= 0) {
        for (whole = 2; fl_hex_digit(peek(lex, whole)) >= 0 || peek(lex, whole) == '_';)
            whole++;
        end = whole;
    } else if (lex->at == 0 || lex->source.ptr[lex->at - 1] != '.') {
        if (peek(lex, end) == '.' && fl_is_digit(peek(lex, end + 1)))
            end = digits_end(lex, end + 1);
        size_t exponent = end + 1 + (peek(lex, end + 1) == '+' || peek(lex, end + 1) == '-');
        if ((peek(lex, end) | 0x20) == 'e' && fl_is_digit(peek(lex, exponent)))
            end = digits_end(lex, exponent);
    }
    take(lex, end == whole ? FL_LEX_INTEGER : FL_LEX_FLOAT, end);
}

size_t j_name_length(fl_str text)
{
    size_t end = 0;
    for (size_t at = 0; at < text.len; end = at) {
        uint32_t code = fl_utf8_next(text, &at);
        utf8proc_category_t category = utf8proc_category((int32_t)code);
        if (code != '_' && (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_NL))
            break;
    }
    return end;
}

static bool take_string(lexer *lex)
{
    for (size_t len = 1; lex->at + len < lex->source.len; len += peek(lex, len) == '\\' ? 2 : 1) {
        if (peek(lex, len) == peek(lex, 0)) {
            take(lex, FL_LEX_STRING, len + 1);
            return true;
        }
    }
    return fail(lex, lex->at, "this string is never closed");
}

static bool take_token(lexer *lex, size_t *brackets)
{
    char c = peek(lex, 0), next = peek(lex, 1);
    if (c == '"' || c == '\'')
        return take_string(lex);
    if (fl_is_digit(c)) {
        take_number(lex);
    } else if (j_name_length(fl_str_from(lex->source, lex->at)) > 0) {
        take(lex, FL_LEX_NAME, j_name_length(fl_str_from(lex->source, lex->at)));
    } else if (c && strchr("+-/*%~[](){}=!<>.:|,;", c)) {
        *brackets += c == '(' || c == '[' || c == '{';
        *brackets -= *brackets > 0 && (c == ')' || c == ']' || c == '}');
        take(lex, FL_LEX_OPERATOR,
             (next == '=' && strchr("=!<>", c)) || (next == c && strchr("/*", c)) ? 2 : 1);
    } else {
        return fail(lex, lex->at, "this character has no meaning in an expression");
    }
    return true;
}

/* Takes tokens up to and with `closing`; or to the end, if that is NULL. */
static bool take_tag(lexer *lex, const char *closing, size_t opened)
{
    bool is_block = closing && closing[0] == '%';
    for (size_t brackets = 0;;) {
        skip_space(lex);
        if (lex->at == lex->source.len)
            return !closing || fail(lex, opened,
                                    is_block ? "this {% is never closed; expected %}"
                                             : "this {{ is never closed; expected }}");
        char sign = peek(lex, 0);
        size_t signs = sign == '-' || (sign == '+' && is_block);
        if (closing && brackets == 0 && peek(lex, signs) == closing[0] &&
            peek(lex, signs + 1) == '}') {
            take(lex, is_block ? FL_LEX_BLOCK_END : FL_LEX_PRINT_END, signs + 2);
            trim_after(lex, sign, is_block);
            return true;
        }
        if (!take_token(lex, &brackets))
            return false;
    }
}

/* Steps past a tag that holds just `word`, if one starts here, and gives the sign at its end. */
static bool pass_tag(lexer *lex, const char *word, char *sign)
{
    size_t start = lex->at;
    lex->at += 2 + (size_t)(peek(lex, 2) == '-' || peek(lex, 2) == '+');
    skip_space(lex);
    if (looks_at(lex, word)) {
        lex->at += strlen(word);
        skip_space(lex);
        *sign = peek(lex, 0);
        lex->at += *sign == '-' || *sign == '+';
        if (looks_at(lex, "%}")) {
            lex->at += 2;
            return true;
        }
    }
    lex->at = start;
    return false;
}

static bool take_raw(lexer *lex, size_t opened, char sign)
{
    trim_after(lex, sign, false);
    for (size_t start = lex->at, tag = start;
         (tag = fl_str_find(lex->source, FL_STR("{%"), tag)) != FL_NONE; tag++) {
        lex->at = tag;
        if (pass_tag(lex, "endraw", &sign)) {
            add_data(lex, start, tag);
            trim_after(lex, sign, true);
            return true;
        }
    }
    return fail(lex, opened, "this `raw` is never closed; expected {% endraw %}");
}

static bool take_markup(lexer *lex)
{
    size_t opened = lex->at, len = 2 + (size_t)(peek(lex, 2) == '-' || peek(lex, 2) == '+');
    char kind = peek(lex, 1), sign;
    if (kind == '#') {
        size_t end = fl_str_find(lex->source, FL_STR("#}"), opened + len);
        if (end == FL_NONE)
            return fail(lex, opened, "this comment is never closed; expected #}");
        take(lex, FL_LEX_COMMENT, end + 2 - opened);
        trim_after(lex, (char)(end > opened + len ? lex->source.ptr[end - 1] : '\0'), true);
        return true;
    }
    if (kind == '%' && pass_tag(lex, "raw", &sign))
        return take_raw(lex, opened, sign);
    take(lex, kind == '%' ? FL_LEX_BLOCK : FL_LEX_PRINT, len);
    return take_tag(lex, kind == '%' ? "%}" : "}}", opened);
}

fl_lexemes fl_lex(fl_str source, fl_dialect dialect, fl_arena *arena)
{
    lexer lex = {.source = source, .trims_blocks = dialect == FL_JINJA_CHAT, .arena = arena};
    bool ok = dialect != FL_JINJA_EXPRESSION || take_tag(&lex, NULL, 0);
    while (ok && lex.at < source.len) {
        size_t start = lex.at;
        while (lex.at < source.len &&
               !(peek(&lex, 0) == '{' && peek(&lex, 1) && strchr("{%#", peek(&lex, 1))))
            lex.at++;
        add_data(&lex, start, lex.at);
        ok = lex.at == source.len || take_markup(&lex);
    }
    if (ok)
        take(&lex, FL_LEX_END, 0);
    return lex.tokens;
}
