/* ASCII goes a block at a time, and most other characters through a table. Normalizing never
 * reaches across white space, so a word with any other character goes the slow way alone. */
#include "audit/normalize.h"

#include <stdatomic.h>
#include <utf8proc.h>

#include "base/scan.h"
#include "base/unicode.h"
#include "base/utf8.h"

/* What a character becomes: one of these, or up to three bytes above their count. */
enum { UNKNOWN, SPACE = 4, NEEDS_CONTEXT };

typedef unsigned char block __attribute__((vector_size(FL_BLOCK)));

/* Marks and Hangul's vowels and finals are all that NFKC joins to the character before. */
static bool joins(uint32_t code)
{
    utf8proc_category_t kind = utf8proc_category((int32_t)code);
    return (kind >= UTF8PROC_CATEGORY_MN && kind <= UTF8PROC_CATEGORY_ME) ||
           (code >= 0x1160 && code <= 0x11FF);
}

bool fl_may_join_previous(uint32_t code)
{
    int32_t parts[1];
    int boundary = 0;
    utf8proc_ssize_t count = utf8proc_decompose_char(
        (int32_t)code, parts, 1, UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT, &boundary);
    return count < 1 || joins(code) || joins((uint32_t)parts[0]) || parts[0] == ' ';
}

static __attribute__((noinline)) uint32_t find_form(uint32_t code)
{
    if (fl_code_is_space(code))
        return SPACE;
    if (fl_may_join_previous(code))
        return NEEDS_CONTEXT;
    char bytes[4];
    fl_buf normal = {0};
    fl_normalize_text((fl_str){bytes, fl_utf8_encode(code, bytes)}, &normal);
    uint32_t form = normal.len > 0 && normal.len < 4 ? (uint32_t)normal.len : NEEDS_CONTEXT;
    for (size_t i = 0; form != NEEDS_CONTEXT && i < normal.len; i++)
        form |= (uint32_t)(unsigned char)normal.data[i] << 8 * (i + 1);
    fl_buf_free(&normal);
    return form;
}

/* Threads that find the same form at once store the same number. */
static inline uint32_t form_of(uint32_t code)
{
    static _Atomic uint32_t forms[1 << 16];
    if (code >= FL_COUNT(forms))
        return NEEDS_CONTEXT;
    uint32_t form = atomic_load_explicit(&forms[code], memory_order_relaxed);
    if (FL_UNLIKELY(form == UNKNOWN))
        atomic_store_explicit(&forms[code], form = find_form(code), memory_order_relaxed);
    return form;
}

/* Writes a whole block. Returns how much of it is ASCII with no space after another. */
static inline size_t copy_ascii(const char *from, char *to)
{
    block bytes;
    memcpy(&bytes, from, sizeof bytes);
    block spaces = (block)((bytes - '\t' <= '\r' - '\t') | (bytes - 0x1C <= ' ' - 0x1C));
    bytes = (bytes & ~spaces) | ((spaces | (block)(bytes - 'A' < 26)) & ' ');
    memcpy(to, &bytes, sizeof bytes);
    unsigned blanks = fl_block_equal(to, ' ');
    return (size_t)__builtin_ctz(fl_block_below(from, 0) | (blanks & blanks << 1) | 1U << FL_BLOCK);
}

/* Stops at the end, or at a character that needs its context. */
static size_t copy_plain(fl_str text, size_t at, bool after_space, fl_buf *out)
{
    /* Two bytes may become three. */
    char *to = fl_buf_reserve(out, (text.len - at) * 3 / 2 + FL_BLOCK);
    while (at < text.len) {
        if (text.len - at >= FL_BLOCK && (signed char)text.ptr[at] > ' ') {
            size_t len = copy_ascii(text.ptr + at, to);
            at += len;
            to += len;
            after_space = to[-1] == ' ';
            if (len == FL_BLOCK)
                continue;
        }
        size_t next = at;
        uint32_t form = form_of(fl_utf8_next(text, &next));
        if (form == NEEDS_CONTEXT)
            break;
        to[0] = (char)(form == SPACE ? ' ' : form >> 8);
        to[1] = (char)(form >> 16);
        to[2] = (char)(form >> 24);
        to += form == SPACE ? !after_space : form & 3;
        after_space = form == SPACE;
        at = next;
    }
    out->len = (size_t)(to - out->data);
    return at;
}

/* Replaces what `out` has, from `start` on, of the word around `at`. Returns the word's end. */
static size_t redo_word(fl_str text, size_t at, size_t start, fl_buf *out)
{
    size_t first = at, end = at;
    for (size_t before, next; first > 0; first = before) {
        next = before = fl_utf8_previous(text, first);
        if (fl_code_is_space(fl_utf8_next(text, &next)))
            break;
    }
    for (size_t next = at; next < text.len && !fl_code_is_space(fl_utf8_next(text, &next));)
        end = next;
    while (out->len > start && out->data[out->len - 1] != ' ')
        out->len--;
    fl_normalize_text(fl_str_slice(text, first, end), out);
    return end;
}

void fl_normalize_quickly(fl_str text, fl_buf *out)
{
    if (!fl_utf8_valid(text)) {
        fl_normalize_text(text, out);
        return;
    }
    size_t start = out->len;
    for (size_t at = copy_plain(text, 0, true, out); at < text.len;)
        at = copy_plain(text, redo_word(text, at, start, out), false, out);
    out->len -= out->len > start && out->data[out->len - 1] == ' ';
}
