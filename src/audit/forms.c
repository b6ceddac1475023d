#include "audit/forms.h"

#include <utf8proc.h>

#include "base/unicode.h"
#include "base/utf8.h"

/* Marks and Hangul's vowels and finals are all that NFKC joins to the character before. */
static bool joins(uint32_t code)
{
    utf8proc_category_t kind = utf8proc_category((int32_t)code);
    return (kind >= UTF8PROC_CATEGORY_MN && kind <= UTF8PROC_CATEGORY_ME) ||
           (code >= 0x1160 && code <= 0x11FF);
}

/* Whether NFKC may join the character, or its first part, to the one before. */
static bool may_join_previous(uint32_t code)
{
    int32_t parts[1];
    int boundary = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(
        (int32_t)code, parts, 1, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &boundary);
    return count < 1 || joins(code) || joins((uint32_t)parts[0]) || parts[0] == ' ';
}

uint32_t fl_find_character_form(uint32_t code, fl_form_maker *make)
{
    if (fl_code_is_space(code))
        return FL_SPACE_FORM;
    if (may_join_previous(code))
        return FL_NEEDS_CONTEXT;
    char bytes[4];
    fl_buf normal = {0};
    fl_normalize_text((fl_str){bytes, fl_utf8_encode(code, bytes)}, &normal);
    uint32_t form = make(fl_buf_view(&normal));
    fl_buf_free(&normal);
    return form;
}
