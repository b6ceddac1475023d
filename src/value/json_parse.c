/* A parser by recursive descent, which builds only the fields that are wanted. */
#include "value/json_parse.h"

#include <math.h>

#include "base/number.h"
#include "base/scan.h"
#include "base/tables/intern.h"
#include "base/utf8.h"
#include "value/infer_internal.h"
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
FL_INLINE bool parse_value(parser *p, fl_value *out);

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
    if (FL_LIKELY(p->at != p->end && *p->at > ' '))
        return *p->at;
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

const char fl_json_escaped_bytes[256] = {['"'] = '"',  ['\\'] = '\\', ['/'] = '/',  ['b'] = '\b',
                                         ['f'] = '\f', ['n'] = '\n',  ['r'] = '\r', ['t'] = '\t'};

/* Copies up to the next backslash or `end`, and returns how much. A block is written whole, if
 * there is one to read before `limit`. */
static inline size_t copy_to_backslash(const char *from, const char *end, const char *limit,
                                       char *to)
{
    size_t len = (size_t)(end - from), at = 0;
    for (; at < len && limit - (from + at) >= FL_BLOCK; at += FL_BLOCK) {
        unsigned mask = fl_block_equal(from + at, '\\');
        memcpy(to + at, from + at, FL_BLOCK);
        if (mask)
            return FL_MIN(at + (size_t)__builtin_ctz(mask), len);
    }
    for (; at < len && from[at] != '\\'; at++)
        to[at] = from[at];
    return FL_MIN(at, len);
}

/* `raw` has been checked. */
static fl_str unescape(const parser *p, fl_str raw)
{
    char *text = fl_arena_alloc(p->arena, raw.len + FL_BLOCK), *to = text;
    for (const char *at = raw.ptr, *end = at + raw.len;;) {
        size_t plain = copy_to_backslash(at, end, p->end, to);
        to += plain;
        if ((at += plain) == end)
            return (fl_str){text, (size_t)(to - text)};
        at += 2;
        if (at[-1] != 'u') {
            *to++ = fl_json_escaped_bytes[(unsigned char)at[-1]];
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
                        : !fl_json_escaped_bytes[(unsigned char)p->at[1]])
        return expected(p, "an escape such as \\n or \\u00e9");
    p->at += p->at[1] == 'u' ? 6 : 2;
    return true;
}

/* Goes on from the first byte that is not plain. */
static bool finish_string(parser *p, const char *start, fl_str *out)
{
    bool has_escapes = false;
    for (const char *at = p->at;; at = skip_plain(at, p->end)) {
        if (p->end - at >= 2 && *at == '\\' && fl_json_escaped_bytes[(unsigned char)at[1]]) {
            has_escapes = true;
            at += 2;
            continue;
        }
        if ((p->at = at) < p->end && *at == '"')
            break;
        has_escapes |= at < p->end && *at == '\\';
        if (!skip_special(p))
            return false;
        at = p->at;
    }
    fl_str raw = {start, (size_t)(p->at++ - start)};
    if (out)
        *out = has_escapes ? unescape(p, raw) : raw;
    return true;
}

FL_INLINE bool parse_string(parser *p, fl_str *out)
{
    const char *start = p->at + 1, *at = p->at = skip_plain(start, p->end);
    if (at == p->end || *at != '"')
        return finish_string(p, start, out);
    p->at++;
    if (out)
        *out = (fl_str){start, (size_t)(at - start)};
    return true;
}

static bool skip_digits(parser *p)
{
    const char *start = p->at, *at = start;
    while (at < p->end && fl_is_digit(*at))
        at++;
    return (p->at = at) > start || expected(p, "a digit");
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

/* Takes a count of one to eight digits without a loop; false for any other number. */
static inline bool take_count(parser *p, fl_value *out)
{
    if (p->end - p->at < FL_BLOCK)
        return false;
    size_t len = (size_t)__builtin_ctz(~fl_block_digits(p->at));
    if (len > 8 || (len > 1 && *p->at == '0') || p->at[len] == '.' || (p->at[len] | 0x20) == 'e')
        return false;
    if (out)
        *out = fl_int(fl_take_digits(p->at, len));
    p->at += len;
    return true;
}

static bool parse_word(parser *p, fl_value *out)
{
    static const struct {
        fl_str text;
        fl_value value;
    } words[] = {
        {{"null", 4}, {.kind = FL_NULL}},
        {{"true", 4}, {.kind = FL_BOOL, .boolean = true}},
        {{"false", 5}, {.kind = FL_BOOL}},
        {{"NaN", 3}, {.kind = FL_DOUBLE, .real = NAN}},
        {{"Infinity", 8}, {.kind = FL_DOUBLE, .real = INFINITY}},
        {{"-Infinity", 9}, {.kind = FL_DOUBLE, .real = -INFINITY}},
    };
    for (size_t i = 0; i < FL_COUNT(words); i++) {
        fl_str next = {p->at, FL_MIN((size_t)(p->end - p->at), words[i].text.len)};
        if (fl_str_eq(next, words[i].text)) {
            p->at += next.len;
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
            if (out)
                FL_ARENA_PUSH(p->arena, list, fl_null());
            if (!parse_value(p, out ? &list.items[list.count - 1] : NULL))
                return false;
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

/* Equal keys have the same bit. */
static inline uint64_t key_bit(fl_str key)
{
    return (uint64_t)1 << (key.len ? key.len * 11 + (size_t)key.ptr[0] * 5 +
                                         (size_t)key.ptr[key.len - 1]
                                   : 0) %
                              64;
}

static bool parse_object(parser *p, const fl_projection *wanted, fl_value *out)
{
    fl_member first[ON_STACK];
    FL_VEC(fl_member) map = {first, 0, ON_STACK};
    uint64_t seen = 0;
    bool may_repeat = false;
    if (!enter(p))
        return false;
    if (!take(p, '}')) {
        do {
            fl_str key = FL_STR("");
            if (peek(p) != '"')
                return expected(p, "a key in double quotes");
            if (!parse_string(p, out ? &key : NULL))
                return false;
            if (!take(p, ':'))
                return expected(p, "`:`");
            bool keep = out && (!wanted || fl_projection_has(wanted, key));
            if (keep) {
                FL_ARENA_PUSH(p->arena, map, (fl_member){.key = key});
                may_repeat |= (seen & key_bit(key)) != 0;
                seen |= key_bit(key);
            }
            if (!parse_value(p, keep ? &map.items[map.count - 1].value : NULL))
                return false;
        } while (take(p, ','));
        if (!take(p, '}'))
            return expected(p, "`,` or `}`");
    }
    p->depth--;
    size_t count = may_repeat ? merge_repeats(map.items, map.count) : map.count;
    if (out)
        *out = fl_map(map.items == first ? fl_arena_copy(p->arena, first, count * sizeof *first)
                                         : map.items,
                      count);
    return true;
}

FL_INLINE bool parse_value(parser *p, fl_value *out)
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
    if (fl_is_digit(first) && take_count(p, out))
        return true;
    if (first == '{' || first == '[')
        return first == '{' ? parse_object(p, NULL, out) : parse_list(p, out);
    if (fl_is_digit(first) || (first == '-' && (p->end - p->at < 2 || p->at[1] != 'I')))
        return parse_number(p, out);
    return parse_word(p, out);
}

const char *fl_json_take_value(const char *at, const char *end, fl_arena *arena, fl_value *out)
{
    fl_error ignored;
    parser p = {at, end, arena, 1, &ignored};
    return parse_value(&p, out) ? p.at : NULL;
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

bool fl_json_parse_like(fl_str json, const fl_inference *node, fl_arena *arena, fl_value *values)
{
    fl_error ignored;
    parser p = {json.ptr, json.ptr + json.len, arena, 1, &ignored};
    for (size_t i = 0; i < node->fields.count; i++) {
        fl_str key = node->keys.keys.items[i];
        if (!take(&p, i ? ',' : '{') || peek(&p) != '"' || (size_t)(p.end - p.at) < key.len + 3 ||
            p.at[key.len + 1] != '"' || p.at[key.len + 2] != ':' ||
            !fl_str_eq((fl_str){p.at + 1, key.len}, key))
            return false;
        p.at += key.len + 3;
        values[i] = fl_text(FL_STR(""));
        if (!(peek(&p) == '"' && node->fields.items[i]->seen & NO_DATE
                  ? parse_string(&p, NULL)
                  : parse_value(&p, &values[i])))
            return false;
    }
    return take(&p, '}') && p.at == p.end;
}

bool fl_json_parse(fl_str json, fl_arena *arena, fl_value *out, size_t *error_at, fl_error *err)
{
    return fl_json_parse_fields(json, NULL, arena, out, error_at, err);
}
