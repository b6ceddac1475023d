#include "base/unicode.h"

#include <stdlib.h>
#include <utf8proc.h>

#include "base/utf8.h"

static utf8proc_category_t category(uint32_t code)
{
    return utf8proc_category((int32_t)code);
}

bool fl_code_is_letter(uint32_t code)
{
    return category(code) >= UTF8PROC_CATEGORY_LU && category(code) <= UTF8PROC_CATEGORY_LO;
}

bool fl_code_is_number(uint32_t code)
{
    if (code < 0x80)
        return fl_is_digit((char)code);
    return category(code) >= UTF8PROC_CATEGORY_ND && category(code) <= UTF8PROC_CATEGORY_NO;
}

bool fl_code_is_lower(uint32_t code)
{
    return category(code) == UTF8PROC_CATEGORY_LL || code == 0xAA || code == 0xBA ||
           (!fl_code_is_upper(code) && code != (uint32_t)utf8proc_toupper((int32_t)code));
}

bool fl_code_is_upper(uint32_t code)
{
    return category(code) == UTF8PROC_CATEGORY_LU ||
           code != (uint32_t)utf8proc_tolower((int32_t)code);
}

fl_str fl_strip_start(fl_str text)
{
    size_t start = 0;
    for (size_t at = 0; at < text.len && fl_code_is_space(fl_utf8_next(text, &at));)
        start = at;
    return fl_str_from(text, start);
}

fl_str fl_strip_end(fl_str text)
{
    while (text.len > 0) {
        size_t start =
                   text.ptr[text.len - 1] & 0x80 ? fl_utf8_previous(text, text.len) : text.len - 1,
               at = start;
        if (!fl_code_is_space(fl_utf8_next(text, &at)))
            break;
        text.len = start;
    }
    return text;
}

size_t fl_code_recase(uint32_t code, fl_case to, uint32_t out[4])
{
    /* utf8proc maps case one to one, but its folding has the expansions, such as ß to ss. */
    int32_t folded[4];
    int boundary = 0;
    size_t count = to == FL_LOWER && code != 0x130
                       ? 1
                       : (size_t)utf8proc_decompose_char((int32_t)code, folded, 4,
                                                         UTF8PROC_CASEFOLD, &boundary);
    bool expands = to == FL_FOLDED ||
                   (count > 1 && (to == FL_LOWER || category(code) != UTF8PROC_CATEGORY_LU));
    if (!expands) {
        folded[0] = (int32_t)code;
        count = 1;
    }
    for (size_t i = 0; i < count; i++)
        out[i] = (uint32_t)(to == FL_UPPER             ? utf8proc_toupper(folded[i])
                            : to == FL_TITLE && i == 0 ? utf8proc_totitle(folded[i])
                            : to == FL_LOWER           ? utf8proc_tolower(folded[i])
                                                       : folded[i]);
    return count;
}

static bool ignores_case(uint32_t code)
{
    utf8proc_category_t kind = category(code);
    return kind == UTF8PROC_CATEGORY_MN || kind == UTF8PROC_CATEGORY_ME ||
           kind == UTF8PROC_CATEGORY_CF || kind == UTF8PROC_CATEGORY_LM ||
           kind == UTF8PROC_CATEGORY_SK || code == '\'' || code == '.' || code == ':' ||
           code == 0xB7 || code == 0x2019;
}

/* Whether the nearest character on that side of `at` which has a say is a cased one. */
static bool cased_beside(fl_str text, size_t at, bool after)
{
    while (after ? at < text.len : at > 0) {
        size_t start = after ? at : fl_utf8_previous(text, at), end = start;
        uint32_t code = fl_utf8_next(text, &end);
        if (!ignores_case(code))
            return fl_code_is_lower(code) || fl_code_is_upper(code);
        at = after ? end : start;
    }
    return false;
}

void fl_buf_recase_next(fl_buf *buf, fl_str text, size_t *at, fl_case to)
{
    size_t start = *at;
    uint32_t code = fl_utf8_next(text, at), codes[4];
    if (code < 0x80) {
        bool upper = to == FL_UPPER || to == FL_TITLE;
        fl_buf_char(buf, (char)(!fl_is_letter((char)code) ? code
                                : upper                   ? code & ~0x20U
                                                          : code | 0x20));
    } else if (code == 0x3A3 && to == FL_LOWER && cased_beside(text, start, false) &&
               !cased_beside(text, *at, true)) {
        fl_buf_code_point(buf, 0x3C2);
    } else {
        for (size_t i = 0, count = fl_code_recase(code, to, codes); i < count; i++)
            fl_buf_code_point(buf, codes[i]);
    }
}

void fl_buf_recase(fl_buf *buf, fl_str text, fl_case to)
{
    for (size_t at = 0; at < text.len;)
        fl_buf_recase_next(buf, text, &at, to);
}

void fl_normalize_text(fl_str text, fl_buf *out)
{
    uint8_t *mapped = NULL;
    if (!fl_is_ascii(text)) {
        utf8proc_ssize_t len =
            utf8proc_map((const uint8_t *)text.ptr, (utf8proc_ssize_t)text.len, &mapped,
                         UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_COMPAT);
        text = len >= 0 ? (fl_str){(char *)mapped, (size_t)len} : text;
    }
    text = fl_strip(text);
    for (size_t at = 0, next; at < text.len;) {
        next = at;
        if (!fl_code_is_space(fl_utf8_next(text, &next))) {
            fl_buf_recase_next(out, text, &at, FL_FOLDED);
            continue;
        }
        at = next;
        if (out->data[out->len - 1] != ' ')
            fl_buf_char(out, ' ');
    }
    free(mapped);
}
