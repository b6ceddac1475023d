/* The four Unicode normal forms, with origins. Each character of the result says how many of the
 * input it uses up, and takes the origin of the first; one that uses none takes the one before. */
#include <stdlib.h>
#include <utf8proc.h>

#include "base/utf8.h"
#include "tokenize/normalizer.h"

typedef struct {
    uint32_t code;
    uint32_t uses;
    uint32_t class; /* canonical combining class */
    uint32_t place; /* keeps the sort stable */
} character;

typedef FL_VEC(character) characters;

static int compare_marks(const void *a, const void *b)
{
    const character *x = a, *y = b;
    return x->class != y->class ? (int)x->class - (int)y->class : x->place < y->place ? -1 : 1;
}

/* Unicode never changes a character's class or parts, so utf8proc has the right ones for all the
 * characters that `tokenizers` knows. */
static uint32_t class_of(int32_t code)
{
    return tk_traits((uint32_t)code) & TK_COMBINES
               ? (uint32_t)utf8proc_get_property(code)->combining_class
               : 0;
}

static void decompose(fl_str text, unsigned flags, characters *out)
{
    out->count = 0;
    for (size_t at = 0; at < text.len;) {
        int32_t parts[32];
        int boundary = 0;
        uint32_t code = fl_utf8_next(text, &at);
        size_t count = 1;
        parts[0] = (int32_t)code;
        if (tk_traits(code) & (flags & TK_COMPATIBLE ? TK_NOT_NFKD : TK_NOT_NFD))
            count = (size_t)utf8proc_decompose_char(
                (int32_t)code, parts, FL_COUNT(parts),
                UTF8PROC_DECOMPOSE | (flags & TK_COMPATIBLE ? UTF8PROC_COMPAT : 0), &boundary);
        for (size_t i = 0; i < count; i++)
            FL_PUSH(*out, (character){(uint32_t)parts[i], i == 0, class_of(parts[i]),
                                      (uint32_t)out->count});
    }
    for (size_t start = 0, end; start < out->count; start = end + 1) {
        for (end = start; end < out->count && out->items[end].class;)
            end++;
        if (end - start > 1)
            qsort(out->items + start, end - start, sizeof *out->items, compare_marks);
    }
}

static bool join(character *starter, const character *next)
{
    int32_t pair[] = {(int32_t)starter->code, (int32_t)next->code};
    if (!(tk_traits(next->code) & TK_JOINS) ||
        utf8proc_normalize_utf32(pair, 2, UTF8PROC_COMPOSE | UTF8PROC_STABLE) != 1 ||
        !(tk_traits((uint32_t)pair[0]) & TK_NOT_NFD))
        return false;
    starter->code = (uint32_t)pair[0];
    starter->uses += next->uses;
    return true;
}

static void compose(characters *list)
{
    size_t kept = 0, starter = FL_NONE;
    for (size_t i = 0; i < list->count; i++) {
        character next = list->items[i];
        bool blocked =
            starter == FL_NONE || (kept - 1 > starter && list->items[kept - 1].class >= next.class);
        if (!blocked && join(&list->items[starter], &next))
            continue;
        starter = next.class == 0 ? kept : starter;
        list->items[kept++] = next;
    }
    list->count = kept;
}

static void write_out(const characters *list, tk_piece in, tk_text *out)
{
    for (size_t i = 0, at = 0; i < list->count; i++) {
        const character *next = &list->items[i];
        tk_add_code(out, next->code, in.origins[next->uses || at == 0 ? at : at - 1]);
        for (uint32_t used = 0; used < next->uses; used++)
            fl_utf8_next(tk_str(in), &at);
    }
}

bool tk_run_unicode_form(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    uint32_t unsettled = TK_JOINS | TK_NOT_NFD << self->flags;
    fl_str text = tk_str(in);
    size_t start = tk_find_traits(text, 0, unsettled), at = 0;
    if (start == in.len)
        return false;
    characters list = {0};
    for (size_t end; start < in.len; start = tk_find_traits(text, at = end, unsettled)) {
        end = start;
        for (size_t next = end; next < in.len && tk_traits(tk_next_code(text, &next)) & unsettled;)
            end = next;
        /* The character before may take a mark. */
        start = start > at ? fl_utf8_previous(text, start) : start;
        tk_copy(out, tk_slice(in, at, start));
        decompose(fl_str_slice(tk_str(in), start, end), self->flags, &list);
        if (self->flags & TK_COMPOSE)
            compose(&list);
        write_out(&list, tk_slice(in, start, end), out);
    }
    tk_copy(out, tk_slice(in, at, in.len));
    free(list.items);
    return true;
}
