#include <math.h>

#include "base/intern.h"
#include "base/number.h"
#include "base/scan.h"
#include "base/utf8.h"
#include "value/json.h"

/* Lists and objects start on the stack, and move to the arena as they outgrow it. */
#define ON_STACK 16

typedef struct {
    const char *at, *end;
    fl_arena *arena;
    unsigned depth;
    fl_error *err;
} parser;

/* In each of the parse functions, a NULL `out` checks the value without building it. */
static bool parse_value(parser *p, fl_value *out);

static bool fail_encoding(parser *p)
{
    return fl_fail(p->err, FL_BAD_ROW, FL_NOT_UTF8, (unsigned char)*p->at);
}

static bool expected(parser *p, const char *what)
{
    if (p->at == p->end)
        return fl_fail(p->err, FL_BAD_ROW, "the JSON ends where %s should be; it may have been cut",
                       what);
    fl_str rest = {p->at, FL_MIN((size_t)(p->end - p->at), 12)};
    rest.len = fl_utf8_valid_prefix(rest);
    if (rest.len == 0 || *p->at == '\0')
        return fail_encoding(p);
    bool pythonic = *p->at == '\'' || fl_str_starts(rest, FL_STR("True")) ||
                    fl_str_starts(rest, FL_STR("False")) || fl_str_starts(rest, FL_STR("None"));
    return fl_fail(p->err, FL_BAD_ROW, "expected %s at `%.*s`%s", what, FL_STR_ARG(rest),
                   pythonic ? "; this looks like Python's repr, so write it with json.dumps" : "");
}

static inline char peek(parser *p)
{
    while (p->at < p->end && fl_is_json_space(*p->at))
        p->at++;
    return (char)(p->at < p->end ? *p->at : '\0');
}

static inline bool take(parser *p, char c)
{
    bool found = peek(p) == c;
    p->at += found;
    return found;
}

static bool read_hex(const char *at, const char *end, uint32_t *code)
{
    *code = 0;
    for (int i = 0; i < 4; i++) {
        int digit = end - at > i ? fl_hex_digit(at[i]) : -1;
        if (digit < 0)
            return false;
        *code = *code << 4 | (uint32_t)digit;
    }
    return true;
}

static const char escape_letters[] = "\"\\/bfnrt", escaped_bytes[] = "\"\\/\b\f\n\r\t";

/* `raw` has been checked. */
static fl_str unescape(fl_str raw, fl_arena *arena)
{
    char *text = fl_arena_alloc(arena, raw.len), *to = text;
    for (const char *at = raw.ptr, *end = at + raw.len, *slash;;) {
        slash = memchr(at, '\\', (size_t)(end - at));
        to = mempcpy(to, at, (size_t)((slash ? slash : end) - at));
        if (!slash)
            return (fl_str){text, (size_t)(to - text)};
        at = slash + 2;
        if (slash[1] != 'u') {
            *to++ = escaped_bytes[strchrnul(escape_letters, slash[1]) - escape_letters];
            continue;
        }
        uint32_t code, low;
        read_hex(at, end, &code);
        at += 4;
        if (code >> 10 == 0x36 && end - at >= 6 && at[0] == '\\' && at[1] == 'u' &&
            read_hex(at + 2, end, &low) && low >> 10 == 0x37) {
            code = 0x10000 + ((code & 0x3FF) << 10 | (low & 0x3FF));
            at += 6;
        }
        to += fl_utf8_encode(code >> 11 == 0x1B ? FL_REPLACEMENT : code, to);
    }
}

/* The first quote, backslash, control character or byte outside ASCII. */
static inline const char *skip_plain(const char *at, const char *end)
{
    for (; end - at >= FL_BLOCK; at += FL_BLOCK) {
        unsigned mask =
            fl_block_equal(at, '"') | fl_block_equal(at, '\\') | fl_block_below(at, ' ');
        if (mask)
            return at + __builtin_ctz(mask);
    }
    while (at < end && *at != '"' && *at != '\\' && (signed char)*at >= ' ')
        at++;
    return at;
}

static bool skip_special(parser *p)
{
    uint32_t code;
    if (p->at == p->end || (*p->at == '\\' && p->at + 1 == p->end)) {
        p->at = p->end;
        return expected(p, "a closing quote");
    }
    if ((signed char)*p->at < 0) {
        fl_str run = {p->at, 1};
        while (p->at + run.len < p->end && (signed char)p->at[run.len] < 0)
            run.len++;
        size_t valid = fl_utf8_valid_prefix(run);
        p->at += valid;
        return valid == run.len || fail_encoding(p);
    }
    if (*p->at != '\\')
        return fl_fail(p->err, FL_BAD_ROW,
                       "a string holds the control character 0x%02X; JSON needs it escaped",
                       *p->at);
    if (p->at[1] == 'u' ? !read_hex(p->at + 2, p->end, &code)
                        : !memchr(escape_letters, p->at[1], sizeof escape_letters - 1))
        return expected(p, "an escape such as \\n or \\u00e9");
    p->at += p->at[1] == 'u' ? 6 : 2;
    return true;
}

static inline bool parse_string(parser *p, fl_str *out)
{
    const char *start = ++p->at;
    bool has_escapes = false;
    while ((p->at = skip_plain(p->at, p->end)) == p->end || *p->at != '"') {
        has_escapes |= p->at < p->end && *p->at == '\\';
        if (!skip_special(p))
            return false;
    }
    fl_str raw = {start, (size_t)(p->at++ - start)};
    if (out)
        *out = has_escapes ? unescape(raw, p->arena) : raw;
    return true;
}

static bool skip_digits(parser *p)
{
    const char *start = p->at;
    while (p->at < p->end && fl_is_digit(*p->at))
        p->at++;
    return p->at > start || expected(p, "a digit");
}

static bool skip_byte(parser *p, char a, char b)
{
    bool found = p->at < p->end && (*p->at == a || *p->at == b);
    p->at += found;
    return found;
}

static bool parse_number(parser *p, fl_value *out)
{
    fl_str text = {p->at, 0};
    skip_byte(p, '-', '-');
    if (!skip_byte(p, '0', '0') && !skip_digits(p))
        return false;
    const char *whole_end = p->at;
    if (skip_byte(p, '.', '.') && !skip_digits(p))
        return false;
    if (skip_byte(p, 'e', 'E')) {
        skip_byte(p, '+', '-');
        if (!skip_digits(p))
            return false;
    }
    if (!out)
        return true;
    text.len = (size_t)(p->at - text.ptr);
    if (p->at > whole_end) {
        *out = fl_double(0);
        return fl_parse_double(text, &out->real);
    }
    *out = fl_int(0);
    if (fl_parse_int(text, &out->integer))
        return true;
    out->kind = FL_UINT;
    if (!fl_parse_uint(text, &out->natural))
        *out = (fl_value){.kind = FL_BIGINT, .len = (uint32_t)text.len, .text = text.ptr};
    return true;
}

static bool parse_word(parser *p, fl_value *out)
{
    static const struct {
        const char *text;
        fl_value value;
    } words[] = {
        {"null", {.kind = FL_NULL}},
        {"true", {.kind = FL_BOOL, .boolean = true}},
        {"false", {.kind = FL_BOOL}},
        {"NaN", {.kind = FL_DOUBLE, .real = NAN}},
        {"Infinity", {.kind = FL_DOUBLE, .real = INFINITY}},
        {"-Infinity", {.kind = FL_DOUBLE, .real = -INFINITY}},
    };
    for (size_t i = 0; i < FL_COUNT(words); i++) {
        if (fl_str_starts((fl_str){p->at, (size_t)(p->end - p->at)}, fl_cstr(words[i].text))) {
            p->at += strlen(words[i].text);
            if (out)
                *out = words[i].value;
            return true;
        }
    }
    return expected(p, "a value");
}

static bool enter(parser *p)
{
    p->at++;
    return ++p->depth <= FL_MAX_DEPTH ||
           fl_fail(p->err, FL_BAD_ROW, "values are nested more than %d deep, which is the limit",
                   FL_MAX_DEPTH);
}

static bool parse_list(parser *p, fl_value *out)
{
    fl_value first[ON_STACK];
    FL_VEC(fl_value) list = {first, 0, ON_STACK};
    if (!enter(p))
        return false;
    if (!take(p, ']')) {
        do {
            fl_value item;
            if (!parse_value(p, out ? &item : NULL))
                return false;
            if (out)
                FL_ARENA_PUSH(p->arena, list, item);
        } while (take(p, ','));
        if (!take(p, ']'))
            return expected(p, "`,` or `]`");
    }
    p->depth--;
    if (out)
        *out =
            fl_list(list.items == first ? fl_arena_copy(p->arena, first, list.count * sizeof *first)
                                        : list.items,
                    list.count);
    return true;
}

/* A repeated key keeps its first place and its last value. Returns how many members remain. */
static size_t merge_repeats(fl_member *members, size_t count)
{
    fl_intern keys = {0};
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        if (count > 2 * ON_STACK)
            place = fl_intern_add(&keys, members[i].key);
        else
            while (place < kept && !fl_str_eq(members[place].key, members[i].key))
                place++;
        members[place] = members[i];
        kept += place == kept;
    }
    if (count > 2 * ON_STACK)
        fl_intern_free(&keys);
    return kept;
}

static bool parse_object(parser *p, const fl_projection *wanted, fl_value *out)
{
    fl_member first[ON_STACK];
    FL_VEC(fl_member) map = {first, 0, ON_STACK};
    if (!enter(p))
        return false;
    if (!take(p, '}')) {
        do {
            fl_member member = {0};
            if (peek(p) != '"')
                return expected(p, "a key in double quotes");
            if (!parse_string(p, out ? &member.key : NULL))
                return false;
            if (!take(p, ':'))
                return expected(p, "`:`");
            bool keep = out && (!wanted || fl_projection_has(wanted, member.key));
            if (!parse_value(p, keep ? &member.value : NULL))
                return false;
            if (keep)
                FL_ARENA_PUSH(p->arena, map, member);
        } while (take(p, ','));
        if (!take(p, '}'))
            return expected(p, "`,` or `}`");
    }
    p->depth--;
    size_t count = merge_repeats(map.items, map.count);
    if (out)
        *out = fl_map(map.items == first ? fl_arena_copy(p->arena, first, count * sizeof *first)
                                         : map.items,
                      count);
    return true;
}

static bool parse_value(parser *p, fl_value *out)
{
    char first = peek(p);
    if (first == '"') {
        fl_str text;
        if (!parse_string(p, out ? &text : NULL))
            return false;
        if (out)
            *out = fl_text(text);
        return true;
    }
    if (first == '{' || first == '[')
        return first == '{' ? parse_object(p, NULL, out) : parse_list(p, out);
    if (fl_is_digit(first) || (first == '-' && (p->end - p->at < 2 || p->at[1] != 'I')))
        return parse_number(p, out);
    return parse_word(p, out);
}

bool fl_json_parse_fields(fl_str json, const fl_projection *wanted, fl_arena *arena, fl_value *out,
                          size_t *error_at, fl_error *err)
{
    parser p = {json.ptr, json.ptr + json.len, arena, 0, err};
    bool ok = peek(&p) == '{' ? parse_object(&p, wanted && !wanted->all ? wanted : NULL, out)
                              : parse_value(&p, out);
    peek(&p);
    ok = ok && (p.at == p.end || expected(&p, "nothing more"));
    if (error_at)
        *error_at = (size_t)(p.at - json.ptr);
    return ok;
}

bool fl_json_parse(fl_str json, fl_arena *arena, fl_value *out, size_t *error_at, fl_error *err)
{
    return fl_json_parse_fields(json, NULL, arena, out, error_at, err);
}
