#include "template/evaluation/literal.h"

#include "base/number.h"
#include "template/builtins/builtins.h"
#include "template/lexer.h"
#include "value/json.h"

enum { MOST_DEPTH = 200 };

typedef struct {
    fl_str rest;
    fl_arena *arena;
    size_t depth;
} parser;

static char peek(const parser *p, size_t ahead)
{
    return (char)(ahead < p->rest.len ? p->rest.ptr[ahead] : '\0');
}

static void skip(parser *p, size_t count)
{
    p->rest = fl_str_from(p->rest, count);
}

static char next_mark(parser *p)
{
    for (bool in_comment = false; p->rest.len > 0; skip(p, 1)) {
        char c = peek(p, 0);
        in_comment = c == '#' || (in_comment && c != '\n' && c != '\r');
        if (!in_comment && !(fl_is_space(c) && c != '\v') && !(c == '\\' && peek(p, 1) == '\n'))
            return c;
    }
    return '\0';
}

static bool accept(parser *p, char mark)
{
    bool is_there = next_mark(p) == mark;
    skip(p, is_there);
    return is_there;
}

/* The quote that opens a string here, or 0. */
static char quote_ahead(parser *p)
{
    char prefix = (char)(next_mark(p) | 0x20), quote = peek(p, prefix == 'r' || prefix == 'u');
    return (char)(quote == '"' || quote == '\'' ? quote : '\0');
}

static bool add_string(parser *p, char quote, fl_buf *out)
{
    bool is_raw = (peek(p, 0) | 0x20) == 'r';
    skip(p, peek(p, 0) != quote);
    fl_str closing = {p->rest.ptr, peek(p, 1) == quote && peek(p, 2) == quote ? 3 : 1};
    for (skip(p, closing.len); p->rest.len > 0;) {
        char c = peek(p, 0);
        size_t taken = 1;
        if (c == quote && fl_str_starts(p->rest, closing)) {
            skip(p, closing.len);
            return true;
        }
        if (c == '\n' || c == '\r') {
            if (closing.len == 1)
                return false;
            taken += c == '\r' && peek(p, 1) == '\n';
            fl_buf_char(out, '\n');
        } else if (c != '\\' || is_raw || p->rest.len == 1) {
            taken += c == '\\' && p->rest.len > 1;
            fl_buf_add(out, p->rest.ptr, taken);
        } else if (!j_add_escape(p->rest, &taken, out)) {
            return false;
        }
        skip(p, taken);
    }
    return false;
}

static bool parse_strings(parser *p, fl_value *out)
{
    fl_buf text = {0};
    bool ok = true;
    for (char quote; ok && (quote = quote_ahead(p));)
        ok = add_string(p, quote, &text);
    *out = fl_text(fl_arena_take(p->arena, &text));
    return ok;
}

static bool parse_word(parser *p, fl_value *out)
{
    bool is_negative = accept(p, '-'), has_sign = is_negative || accept(p, '+');
    char first = next_mark(p);
    bool is_hex = first == '0' && (peek(p, 1) | 0x20) == 'x', is_real = false;
    size_t len = 0;
    for (char c, last = '\0'; (c = peek(p, len)); last = c, len++) {
        if (!fl_is_digit(c) && !fl_is_letter(c) && c != '_' && c != '.' &&
            !((c == '+' || c == '-') && (last | 0x20) == 'e'))
            break;
        is_real |= c == '.' || ((c | 0x20) == 'e' && !is_hex);
    }
    fl_str word = {p->rest.ptr, len};
    skip(p, len);
    if (!fl_is_digit(first) && first != '.') {
        *out = first == 'N' ? fl_null() : fl_bool(first == 'T');
        return !has_sign && fl_str_is(word, first == 'N'   ? "None"
                                            : first == 'T' ? "True"
                                                           : "False");
    }
    j_value number;
    uint64_t natural;
    if (!j_parse_number(word, is_real ? J_AS_FLOAT : 0, p->arena, &number))
        return false;
    if (number.kind == J_BIG) {
        *out = fl_text(fl_cstr(fl_arena_format(p->arena, "%s%.*s", is_negative ? "-" : "",
                                               FL_STR_ARG(j_text(number)))));
        out->kind = FL_BIGINT;
        *out = fl_parse_uint(fl_value_str(out), &natural) ? fl_uint(natural) : *out;
    } else {
        *out = is_real ? fl_double(is_negative ? -number.real : number.real)
                       : fl_int(is_negative ? -number.integer : number.integer);
    }
    /* Python refuses 007. */
    return is_real || first != '0' || len == 1 || fl_is_letter(word.ptr[1]) ||
           (number.kind == J_INT && number.integer == 0);
}

static bool parse_value(parser *p, fl_value *out);

/* Up to `closing`, which is 0 for the end of the text. Only "]" makes a list of a lone item. */
static bool parse_items(parser *p, char closing, fl_value *out)
{
    FL_VEC(fl_value) items = {0};
    bool has_comma = true;
    while (has_comma && next_mark(p) != closing) {
        if (!parse_value(p, out))
            return false;
        FL_ARENA_PUSH(p->arena, items, *out);
        has_comma = accept(p, ',');
    }
    if (closing == ']' || has_comma || items.count != 1)
        *out = fl_list(items.items, items.count);
    return closing ? accept(p, closing) : items.count > 0 && !next_mark(p);
}

static bool parse_dict(parser *p, fl_value *out)
{
    FL_VEC(fl_member) members = {0};
    fl_intern keys = {0};
    bool ok = true;
    for (bool has_comma = true; ok && has_comma && next_mark(p) != '}';
         has_comma = accept(p, ',')) {
        fl_value key, value;
        if (!(ok = parse_value(p, &key) && key.kind < FL_LIST && accept(p, ':') &&
                   parse_value(p, &value)))
            break;
        fl_buf name = {0};
        fl_value_print(&key, &name);
        fl_member member = {fl_arena_take(p->arena, &name), value, NULL};
        size_t at = fl_intern_add(&keys, member.key);
        if (at < members.count)
            members.items[at] = member;
        else
            FL_ARENA_PUSH(p->arena, members, member);
    }
    fl_intern_free(&keys);
    *out = fl_map(members.items, members.count);
    return ok && accept(p, '}');
}

static bool parse_value(parser *p, fl_value *out)
{
    bool ok = ++p->depth <= MOST_DEPTH && (accept(p, '[')   ? parse_items(p, ']', out)
                                           : accept(p, '(') ? parse_items(p, ')', out)
                                           : accept(p, '{') ? parse_dict(p, out)
                                           : quote_ahead(p) ? parse_strings(p, out)
                                                            : parse_word(p, out));
    p->depth--;
    return ok;
}

bool fl_parse_literal(fl_str text, fl_arena *arena, fl_value *out)
{
    return text.len > 0 && !memchr(text.ptr, '\0', text.len) &&
           parse_items(&(parser){text, arena, 0}, '\0', out);
}
