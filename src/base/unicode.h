/* Characters and their case, as Python's str has them. */
#ifndef FL_BASE_UNICODE_H
#define FL_BASE_UNICODE_H

#include "base/buf.h"

static inline bool fl_code_is_space(uint32_t code)
{
    if (code < 0x80)
        return code == ' ' || (code >= '\t' && code <= '\r') || (code >= 0x1C && code <= 0x1F);
    return code == 0x85 || code == 0xA0 || code == 0x1680 || (code >= 0x2000 && code <= 0x200A) ||
           code == 0x2028 || code == 0x2029 || code == 0x202F || code == 0x205F || code == 0x3000;
}

bool fl_code_is_letter(uint32_t code);
bool fl_code_is_number(uint32_t code);
bool fl_code_is_lower(uint32_t code);
/* Title case counts. */
bool fl_code_is_upper(uint32_t code);

/* Each removes white space. */
fl_str fl_strip_start(fl_str text);
fl_str fl_strip_end(fl_str text);

static inline fl_str fl_strip(fl_str text)
{
    return fl_strip_start(fl_strip_end(text));
}

typedef enum { FL_LOWER, FL_UPPER, FL_TITLE, FL_FOLDED } fl_case;

/* Writes the one to three code points that `code` becomes, and returns how many. */
size_t fl_code_recase(uint32_t code, fl_case to, uint32_t out[4]);
/* Appends the character at `*at` in that case, and steps past it. A final sigma becomes ς. */
void fl_buf_recase_next(fl_buf *buf, fl_str text, size_t *at, fl_case to);
void fl_buf_recase(fl_buf *buf, fl_str text, fl_case to);
/* NFKC, case folded, with runs of white space made one space and the ends trimmed. */
void fl_normalize_text(fl_str text, fl_buf *out);

#endif
