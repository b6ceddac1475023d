#include "tokenize/text.h"

#include <stdlib.h>

#include "base/alloc.h"
#include "base/scan.h"
#include "base/utf8.h"

void tk_grow(tk_text *text, size_t extra)
{
    text->capacity = FL_MAX(2 * text->capacity, text->len + extra + TK_SLACK);
    text->bytes = fl_realloc(text->bytes, text->capacity, 1);
    text->origins = fl_realloc(text->origins, text->capacity, sizeof *text->origins);
}

void tk_add_code(tk_text *text, uint32_t code, uint32_t origin)
{
    char bytes[4];
    tk_add(text, (fl_str){bytes, fl_utf8_encode(code, bytes)}, origin);
}

static void copy_original(tk_text *text, fl_str original)
{
    text->len = 0;
    tk_reserve(text, original.len);
    if ((text->len = original.len) > 0)
        memcpy(text->bytes, original.ptr, original.len);
}

static void start_by_bytes(tk_text *text, fl_str original)
{
    copy_original(text, original);
    uint32_t *origins = text->origins;
    for (; text->counted < original.len; text->counted += FL_BLOCK)
        for (uint32_t i = 0, first = (uint32_t)text->counted; i < FL_BLOCK; i++)
            (origins + first)[i] = first + i;
}

void tk_start_unplaced(tk_text *text, fl_str original)
{
    (original.len > 0 && original.ptr[0] & 0x80 ? tk_start : start_by_bytes)(text, original);
}

void tk_start(tk_text *text, fl_str original)
{
    if (fl_is_ascii(original)) {
        start_by_bytes(text, original);
        return;
    }
    copy_original(text, original);
    text->counted = 0;
    uint32_t *origins = text->origins, next = 0;
    size_t at = 0;
    while (at < original.len) {
        if (original.len - at >= FL_BLOCK && !fl_block_below(original.ptr + at, 0)) {
            for (uint32_t i = 0; i < FL_BLOCK; i++)
                origins[at + i] = next + i;
            at += FL_BLOCK;
            next += FL_BLOCK;
            continue;
        }
        for (size_t end = FL_MIN(at + FL_BLOCK, original.len); at < end; at++)
            origins[at] = (next += !fl_utf8_continues(original.ptr[at])) - 1;
    }
}

void tk_text_free(tk_text *text)
{
    free(text->bytes);
    free(text->origins);
}

size_t tk_after_spaces(fl_str text)
{
    size_t end = 0;
    for (size_t at = 0; at < text.len && tk_is_space(fl_utf8_next(text, &at));)
        end = at;
    return end;
}

size_t tk_before_spaces(fl_str text)
{
    while (text.len > 0 &&
           tk_is_space(fl_utf8_next(text, &(size_t){fl_utf8_previous(text, text.len)})))
        text.len = fl_utf8_previous(text, text.len);
    return text.len;
}
