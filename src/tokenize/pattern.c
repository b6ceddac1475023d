#include "tokenize/pattern.h"

#include "base/oniguruma.h"
#include "base/utf8.h"

static bool find_literal(const tk_pattern *self, fl_str text, size_t from, size_t *start,
                         size_t *end)
{
    *start = self->literal.len ? fl_str_find(text, self->literal, from) : FL_NONE;
    *end = *start + self->literal.len;
    return *start != FL_NONE;
}

tk_pattern tk_literal(fl_str literal)
{
    return (tk_pattern){.find = find_literal, .literal = literal};
}

static bool find_character(const tk_pattern *self, fl_str text, size_t from, size_t *start,
                           size_t *end)
{
    for (*end = from; (*start = *end) < text.len;)
        if (self->holds(fl_utf8_next(text, end)))
            return true;
    return false;
}

tk_pattern tk_character(bool (*holds)(uint32_t code))
{
    return (tk_pattern){.find = find_character, .holds = holds};
}

static bool find_regex(const tk_pattern *self, fl_str text, size_t from, size_t *start, size_t *end)
{
    const OnigUChar *first = (const OnigUChar *)text.ptr, *last = first + text.len;
    OnigRegion region;
    onig_region_init(&region);
    bool found =
        onig_search(self->regex, first, last, first + from, last, &region, ONIG_OPTION_NONE) >= 0;
    if (found) {
        *start = (size_t)region.beg[0];
        *end = (size_t)region.end[0];
    }
    onig_region_free(&region, 0);
    return found;
}

static bool asks_for_classes(fl_str source)
{
    for (fl_str rest = FL_STR("\\p \\P \\w \\W \\d \\D \\b \\B \\X \\y \\Y [: (?i"), sign;
         fl_str_next(&rest, ' ', &sign);)
        if (fl_str_find(source, sign, 0) != FL_NONE)
            return true;
    return false;
}

bool tk_regex(fl_str source, tk_pattern *out, fl_error *err)
{
    *out = (tk_pattern){.find = find_regex, .asks_for_classes = asks_for_classes(source)};
    fl_start_oniguruma();
    OnigErrorInfo details;
    OnigUChar message[ONIG_MAX_ERROR_MESSAGE_LEN];
    const OnigUChar *first = (const OnigUChar *)source.ptr;
    int code = onig_new(&out->regex, first, first + source.len, ONIG_OPTION_NONE,
                        ONIG_ENCODING_UTF8, ONIG_SYNTAX_DEFAULT, &details);
    if (code == ONIG_NORMAL)
        return true;
    onig_error_code_to_str(message, code, &details);
    return fl_fail(err, FL_BAD_INPUT, "the pattern `%.*s` is not valid: %s", FL_STR_ARG(source),
                   message);
}

size_t tk_after_match(fl_str text, size_t start, size_t end)
{
    return end > start ? end : end + FL_MAX(fl_utf8_offset(fl_str_from(text, end), 1), 1);
}

void tk_pattern_free(tk_pattern *pattern)
{
    if (pattern->regex)
        onig_free(pattern->regex);
}
