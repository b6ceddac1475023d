#include "inspect/pattern.h"

#include <stdlib.h>
#include <strings.h>

#include "base/number.h"
#include "base/oniguruma.h"
#include "base/scan.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "template/builtins/regex_syntax.h"
#include "value/json.h"

#define OPERATORS "\\^$.|?*+()[]{}"
#define MOST_RETRIES 20000000 /* in one text, beside those for each of its bytes */
#define HURRIED_RETRIES 20000
#define RETRIES_A_BYTE 8
#define TEXT_IS_FASTER 16
#define MOST_CHOICES (1 << 25)
#define COST_OF_A_VALUE 8 /* in bytes, when hurried */

struct fl_pattern {
    char *text;
    regex_t *regex; /* NULL for ASCII text */
    OnigRegion *match;
    OnigMatchParam *limits;
    size_t len, allowance;
    bool is_hurried, has_given_up;
    fl_buf printed;
};

size_t fl_smart_find(fl_str text, fl_str needle)
{
    for (size_t i = 0; i < needle.len; i++)
        if (needle.ptr[i] >= 'A' && needle.ptr[i] <= 'Z')
            return fl_str_find(text, needle, 0);
    if (needle.len == 0 || text.len < needle.len)
        return FL_NONE;
    char first = needle.ptr[0], capital = (char)(fl_is_letter(first) ? first & ~0x20 : first);
    for (const char *at = text.ptr, *end = at + text.len - needle.len + 1;
         (at = fl_scan_for(at, end, first, capital, first)) < end; at++)
        if (strncasecmp(at, needle.ptr, needle.len) == 0)
            return (size_t)(at - text.ptr);
    return FL_NONE;
}

static regex_t *compile(fl_str python, fl_error *err)
{
    j_pattern pattern = {0};
    regex_t *regex = NULL;
    if (j_pattern_translate(python, &pattern, err) &&
        !fl_compile_regex(fl_buf_cstr(&pattern.source), &regex, err))
        regex = NULL;
    j_pattern_free(&pattern);
    return regex;
}

static bool is_operator(char c)
{
    return c && strchr(OPERATORS, c);
}

static bool has_operator(fl_str text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_operator(text.ptr[i]))
            return true;
    return false;
}

fl_pattern_kind fl_pattern_kind_of(fl_str text, fl_error *why_not)
{
    static const char *const signs[] = {"\\d", "\\s", "\\w", "\\b", "\\D", "\\S", "\\W", "\\.",
                                        "(?",  ".*",  ".+",  "]+",  "]*",  "]{",  ".{"};
    fl_error ignored;
    regex_t *regex = has_operator(text) ? compile(text, why_not ? why_not : &ignored) : NULL;
    if (!regex)
        return FL_ONLY_TEXT;
    onig_free(regex);
    for (size_t i = 0; i < FL_COUNT(signs); i++)
        if (fl_str_find(text, fl_cstr(signs[i]), 0) != FL_NONE)
            return FL_LIKELY_REGEX;
    return text.len > 1 && text.ptr[0] == '^' && text.ptr[1] != '^' ? FL_LIKELY_REGEX
                                                                    : FL_LIKELY_TEXT;
}

/* The S of \S is none. */
static bool has_capital(fl_str text, bool is_regex)
{
    for (size_t at = 0; at < text.len;) {
        uint32_t code = fl_utf8_next(text, &at);
        if (is_regex && code == '\\' && at < text.len)
            fl_utf8_next(text, &at);
        else if (fl_code_is_upper(code))
            return true;
    }
    return false;
}

static bool has_case(fl_str text)
{
    for (size_t at = 0; at < text.len;)
        if (fl_code_is_lower(fl_utf8_next(text, &at)))
            return true;
    return false;
}

static void escape(fl_str text, fl_buf *out)
{
    for (size_t i = 0; i < text.len; i++) {
        fl_buf_repeat(out, '\\', is_operator(text.ptr[i]));
        fl_buf_char(out, text.ptr[i]);
    }
}

void fl_sought_regex(fl_sought sought, fl_buf *out)
{
    fl_str text = fl_cstr(sought.text);
    /* Flags of its own must come first, and mean that it was not meant as text. */
    if (sought.is_regex && fl_str_starts(text, FL_STR("(?")) && text.len > 2 &&
        strchr("aimsux", text.ptr[2])) {
        fl_buf_str(out, text);
        return;
    }
    if (!has_capital(text, sought.is_regex) && has_case(text))
        fl_buf_text(out, !sought.is_regex && fl_is_ascii(text) ? "(?ai)" : "(?i)");
    escape(text, out);
    if (sought.is_regex)
        fl_buf_printf(out, "|%s", sought.text);
}

fl_sought fl_sought_of_regex(fl_str regex, fl_arena *arena)
{
    size_t at = fl_str_starts(regex, FL_STR("(?ai)"))  ? 5
                : fl_str_starts(regex, FL_STR("(?i)")) ? 4
                                                       : 0;
    fl_buf text = {0}, again = {0};
    for (; at < regex.len && regex.ptr[at] != '|'; at++) {
        at += regex.ptr[at] == '\\' && at + 1 < regex.len;
        fl_buf_char(&text, regex.ptr[at]);
    }
    fl_sought sought = {fl_arena_take(arena, &text).ptr, at < regex.len};
    fl_sought_regex(sought, &again);
    if (!fl_str_eq(fl_buf_view(&again), regex))
        sought = (fl_sought){fl_arena_str(arena, regex).ptr, true};
    fl_buf_free(&again);
    return sought;
}

fl_pattern *fl_pattern_new(fl_sought sought)
{
    fl_pattern *pattern = FL_NEW(fl_pattern);
    pattern->text = fl_strdup(sought.text);
    pattern->len = strlen(sought.text);
    pattern->allowance = SIZE_MAX;
    if (!sought.is_regex && fl_is_ascii(fl_cstr(sought.text)))
        return pattern;
    fl_error ignored; /* what is no expression is text */
    fl_sought_regex(sought, &pattern->printed);
    pattern->regex = compile(fl_buf_view(&pattern->printed), &ignored);
    pattern->match = onig_region_new();
    pattern->limits = onig_new_match_param();
    if (!pattern->match || !pattern->limits)
        fl_out_of_memory();
    onig_set_match_stack_limit_size_of_match_param(pattern->limits, MOST_CHOICES);
    return pattern;
}

void fl_pattern_free(fl_pattern *pattern)
{
    if (!pattern)
        return;
    if (pattern->match) {
        onig_free(pattern->regex);
        onig_region_free(pattern->match, 1);
        onig_free_match_param(pattern->limits);
    }
    fl_buf_free(&pattern->printed);
    free(pattern->text);
    free(pattern);
}

static bool find_regex(fl_pattern *pattern, fl_str text, size_t from, size_t end, fl_hit *out)
{
    const OnigUChar *first = (const OnigUChar *)(text.len ? text.ptr : "");
    unsigned long retries =
        (pattern->is_hurried ? HURRIED_RETRIES : MOST_RETRIES) + RETRIES_A_BYTE * (end - from);
    onig_set_retry_limit_in_match_of_match_param(pattern->limits, retries);
    onig_set_retry_limit_in_search_of_match_param(pattern->limits, retries);
    int found =
        onig_search_with_param(pattern->regex, first, first + text.len, first + from, first + end,
                               pattern->match, ONIG_OPTION_NONE, pattern->limits);
    pattern->has_given_up = found < ONIG_MISMATCH;
    if (found >= 0)
        *out = (fl_hit){(size_t)pattern->match->beg[0], (size_t)pattern->match->end[0]};
    return found >= 0;
}

bool fl_pattern_find(fl_pattern *pattern, fl_str text, size_t from, fl_hit *out)
{
    if (pattern->has_given_up || pattern->allowance == 0)
        return false;
    size_t end = from + FL_MIN(text.len - from, pattern->allowance);
    while (end < text.len && fl_utf8_continues(text.ptr[end]))
        end++;
    bool found;
    if (pattern->regex) {
        found = find_regex(pattern, text, from, end, out);
    } else {
        size_t at =
            fl_smart_find(fl_str_slice(text, from, end), (fl_str){pattern->text, pattern->len});
        if ((found = at != FL_NONE))
            *out = (fl_hit){from + at, from + at + pattern->len};
    }
    if (pattern->is_hurried)
        pattern->allowance -=
            FL_MIN(pattern->allowance, (found ? out->end : end) - from + COST_OF_A_VALUE);
    return found;
}

static void add_to_path(const fl_value *parent, size_t index, fl_buf *path)
{
    if (parent->kind == FL_LIST) {
        fl_buf_char(path, '[');
        fl_buf_uint(path, index);
        fl_buf_char(path, ']');
    } else {
        fl_buf_repeat(path, '.', path->len > 0);
        fl_buf_str(path, parent->members[index].key);
    }
}

const fl_value *fl_pattern_find_within(fl_pattern *pattern, const fl_value *value, fl_buf *path)
{
    fl_hit match;
    if (!value || value->kind == FL_NULL || value->kind == FL_BYTES)
        return NULL;
    if (value->kind == FL_TEXT)
        return fl_pattern_find(pattern, fl_value_str(value), 0, &match) ? value : NULL;
    if (value->kind < FL_TEXT) {
        pattern->printed.len = 0;
        fl_value_print(value, &pattern->printed);
        return fl_pattern_find(pattern, fl_buf_view(&pattern->printed), 0, &match) ? value : NULL;
    }
    for (size_t i = 0, before = path ? path->len : 0; i < value->len && pattern->allowance; i++) {
        if (path)
            add_to_path(value, i, path);
        const fl_value *found = fl_pattern_find_within(
            pattern, value->kind == FL_LIST ? &value->items[i] : &value->members[i].value, path);
        if (found)
            return found;
        if (path)
            path->len = before;
    }
    return NULL;
}

void fl_pattern_hurry(fl_pattern *pattern, size_t bytes)
{
    pattern->is_hurried = true;
    pattern->allowance = pattern->regex ? bytes : TEXT_IS_FASTER * bytes;
}

bool fl_pattern_check(fl_pattern *pattern, fl_error *err)
{
    bool has_given_up = pattern->has_given_up;
    pattern->has_given_up = false;
    return !has_given_up || fl_fail(err, FL_BAD_INPUT, FL_TOO_MANY_WAYS);
}
