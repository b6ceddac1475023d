/* ASCII goes a block at a time, and most other characters through a table. Normalizing never
 * reaches across white space, so a word with any other character goes the slow way alone. */
#include "audit/normalize.h"

#include "audit/forms.h"
#include "base/scan.h"
#include "base/unicode.h"
#include "base/utf8.h"

typedef unsigned char block __attribute__((vector_size(FL_BLOCK)));

static fl_form_table forms;

/* Up to three bytes above their count. */
static uint32_t make_form(fl_str normal)
{
    return normal.len > 0 && normal.len < 4 ? (uint32_t)(fl_str_word(normal) << 8 | normal.len)
                                            : FL_NEEDS_CONTEXT;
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
        uint32_t form = fl_character_form(&forms, fl_utf8_next(text, &next), make_form);
        if (form == FL_NEEDS_CONTEXT)
            break;
        to[0] = (char)(form == FL_SPACE_FORM ? ' ' : form >> 8);
        to[1] = (char)(form >> 16);
        to[2] = (char)(form >> 24);
        to += form == FL_SPACE_FORM ? !after_space : form & 3;
        after_space = form == FL_SPACE_FORM;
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
