#include "example/words.h"

#include <utf8proc.h>

#include "base/unicode.h"
#include "base/utf8.h"

/* Past this many pairs of words, all between the texts' common start and end counts as differing.
 */
#define MOST_PAIRS ((size_t)1 << 20)

typedef enum { SPACE, LETTER, DIGIT, SINGLE, COMBINING } character_kind;

static character_kind kind_of(uint32_t code)
{
    if (fl_code_is_space(code))
        return SPACE;
    const utf8proc_property_t *about = utf8proc_get_property((utf8proc_int32_t)code);
    if (about->category >= UTF8PROC_CATEGORY_MN && about->category <= UTF8PROC_CATEGORY_ME)
        return COMBINING;
    /* Thai and Lao, Myanmar, and Khmer. */
    if (about->charwidth == 2 || code >> 8 == 0x0E || (code >= 0x1000 && code < 0x10A0) ||
        code >> 7 == 0x1780 >> 7)
        return SINGLE;
    return fl_code_is_letter(code) ? LETTER : fl_code_is_number(code) ? DIGIT : SINGLE;
}

fl_stretches fl_words_of(fl_str text, fl_arena *arena)
{
    fl_stretches words = {0};
    character_kind before = SPACE;
    for (size_t at = 0; at < text.len;) {
        size_t start = at;
        character_kind kind = kind_of(fl_utf8_next(text, &at));
        if (before != SPACE && (kind == COMBINING || (kind == before && kind != SINGLE))) {
            words.items[words.count - 1].end = at;
            continue;
        }
        if (kind != SPACE)
            FL_ARENA_PUSH(arena, words, (fl_stretch){start, at});
        before = kind;
    }
    return words;
}

typedef struct {
    fl_str text;
    fl_stretches words;
    size_t end;      /* of the words that are left once the common end is taken off */
    bool *is_common; /* by word */
} side;

static fl_str word_at(const side *s, size_t index)
{
    return fl_str_slice(s->text, s->words.items[index].start, s->words.items[index].end);
}

static bool match(side *a, size_t i, side *b, size_t k)
{
    bool is_same = fl_str_eq(word_at(a, i), word_at(b, k));
    if (is_same)
        a->is_common[i] = b->is_common[k] = true;
    return is_same;
}

/* Marks the longest common subsequence of the words from `first` on. */
static void match_middle(side *a, side *b, size_t first, fl_arena *arena)
{
    size_t rows = a->end - first, columns = b->end - first, stride = columns + 1;
    if (rows == 0 || columns == 0 || rows > MOST_PAIRS / columns)
        return;
    uint16_t *longest = fl_arena_zero(arena, (rows + 1) * stride, sizeof *longest);
    for (size_t i = rows; i-- > 0;) {
        fl_str word = word_at(a, first + i);
        uint16_t *row = longest + i * stride, *below = row + stride;
        for (size_t k = columns; k-- > 0;)
            row[k] = fl_str_eq(word, word_at(b, first + k)) ? (uint16_t)(below[k + 1] + 1)
                                                            : FL_MAX(below[k], row[k + 1]);
    }
    for (size_t i = 0, k = 0; i < rows && k < columns;) {
        bool is_same = match(a, first + i, b, first + k),
             goes_down = longest[(i + 1) * stride + k] >= longest[i * stride + k + 1];
        i += is_same || goes_down;
        k += is_same || !goes_down;
    }
}

/* One common word between two differences is chance, so it joins them. */
static fl_stretches differing(const side *s, fl_arena *arena)
{
    fl_stretches found = {0};
    for (size_t i = 0, last = 0; i < s->words.count; i++) {
        if (s->is_common[i])
            continue;
        if (found.count > 0 && i - last <= 2)
            found.items[found.count - 1].end = s->words.items[i].end;
        else
            FL_ARENA_PUSH(arena, found, s->words.items[i]);
        last = i;
    }
    return found;
}

void fl_find_differences(const fl_str texts[2], fl_arena *arena, fl_stretches out[2])
{
    side sides[2], *a = &sides[0], *b = &sides[1];
    for (size_t i = 0; i < 2; i++) {
        fl_stretches words = fl_words_of(texts[i], arena);
        sides[i] = (side){texts[i], words, words.count,
                          fl_arena_zero(arena, words.count + 1, sizeof(bool))};
    }
    size_t first = 0;
    while (first < FL_MIN(a->end, b->end) && match(a, first, b, first))
        first++;
    for (; first < FL_MIN(a->end, b->end) && match(a, a->end - 1, b, b->end - 1); b->end--)
        a->end--;
    match_middle(a, b, first, arena);
    out[0] = differing(a, arena);
    out[1] = differing(b, arena);
}
