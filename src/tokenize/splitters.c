/* A regular expression engine is ten times slower than these. Text is cut a window at a time, by
 * arithmetic on masks of its bytes; doubtful places, a character at a time. Property tests hold
 * each splitter to what Oniguruma matches. */
#include "tokenize/splitters.h"

#include "base/scan.h"
#include "base/utf8.h"
#include "base/wide.h"

typedef enum { OTHER, LETTER, NUMBER, SPACE, NOTHING } class;

static class classify_wide(fl_str text, size_t *at)
{
    uint32_t traits = tk_traits(tk_next_code(text, at));
    return traits & TK_LETTER   ? LETTER
           : traits & TK_NUMBER ? NUMBER
           : traits & TK_SPACE  ? SPACE
                                : OTHER;
}

/* Steps past the character. */
static inline class classify(fl_str text, size_t *at)
{
    if (*at == text.len)
        return NOTHING;
    char c = text.ptr[*at];
    if (FL_UNLIKELY(c & 0x80))
        return classify_wide(text, at);
    ++*at;
    return fl_is_letter(c) ? LETTER : fl_is_space(c) ? SPACE : fl_is_digit(c) ? NUMBER : OTHER;
}

static inline size_t run_end(fl_str text, size_t at, class wanted)
{
    while (wanted == LETTER && text.len - at >= FL_BLOCK) {
        size_t letters = (size_t)__builtin_ctz(~fl_block_letters(text.ptr + at));
        at += letters;
        if (letters < FL_BLOCK)
            break;
    }
    for (size_t next = at; classify(text, &next) == wanted;)
        at = next;
    return at;
}

/* The length of an apostrophe's ending, with it; or 0. */
static size_t contraction(fl_str text, size_t at, bool any_case)
{
    int fold = any_case ? 0x20 : 0;
    int first = at + 1 < text.len ? text.ptr[at + 1] | fold : 0,
        second = at + 2 < text.len ? text.ptr[at + 2] | fold : 0;
    if (first == 's' || first == 't' || first == 'm' || first == 'd')
        return 2;
    bool long_s = any_case && fl_str_starts(fl_str_from(text, at + 1), FL_STR("ſ"));
    return long_s || ((first == 'r' || first == 'v') && second == 'e') ||
                   (first == 'l' && second == 'l')
               ? 3
               : 0;
}

/* White space leaves its last character to the word that follows. */
static size_t spaces_end(fl_str text, size_t at, size_t end)
{
    size_t last = fl_utf8_previous(text, end);
    return end < text.len && last > at ? last : end;
}

static size_t gpt2_end(fl_str text, size_t at)
{
    size_t ending = text.ptr[at] == '\'' ? contraction(text, at, false) : 0,
           next = at + (text.ptr[at] == ' ');
    if (ending)
        return at + ending;
    class first = classify(text, &next);
    if (first == LETTER)
        return run_end(text, next, LETTER);
    return first < SPACE ? run_end(text, next, first)
                         : spaces_end(text, at, run_end(text, next, SPACE));
}

static bool is_line_end(char c)
{
    return c == '\r' || c == '\n';
}

static inline size_t chat_model_end(fl_str text, size_t at, size_t most_digits)
{
    size_t ending = text.ptr[at] == '\'' ? contraction(text, at, true) : 0, next = at;
    if (ending)
        return at + ending;
    class first = classify(text, &next);
    size_t after = next;
    if (first == NUMBER) {
        while (--most_digits > 0 && classify(text, &after) == NUMBER)
            next = after;
        return next;
    }
    class second = classify(text, &after);
    if (first == LETTER || (second == LETTER && !is_line_end(text.ptr[at])))
        return second == LETTER ? run_end(text, after, LETTER) : next;
    if (first == OTHER || (text.ptr[at] == ' ' && second == OTHER)) {
        for (next = run_end(text, next, OTHER); next < text.len && is_line_end(text.ptr[next]);)
            next++;
        return next;
    }
    size_t end = run_end(text, next, SPACE);
    for (size_t line = end; line > at; line--)
        if (is_line_end(text.ptr[line - 1]))
            return line;
    return spaces_end(text, at, end);
}

static inline void add_word(tk_batch *batch, size_t start, size_t end)
{
    batch->spans[batch->count].start = start;
    batch->spans[batch->count++].end = batch->at = end;
}

static inline bool wants_more(const tk_batch *batch)
{
    return batch->count < TK_BATCH && batch->at < batch->piece.len;
}

/* A scan of scan.h over a window: bit i is for byte i. The text's slack makes it safe. */
#define WINDOW_MASK(scan, window, ...)                    \
    ((uint64_t)scan((window), ##__VA_ARGS__) |            \
     (uint64_t)scan((window) + 16, ##__VA_ARGS__) << 16 | \
     (uint64_t)scan((window) + 32, ##__VA_ARGS__) << 32 | \
     (uint64_t)scan((window) + 48, ##__VA_ARGS__) << 48)

static inline uint64_t between(const char *window, signed char least, signed char most)
{
    return WINDOW_MASK(fl_block_below, window, (signed char)(most + 1)) &
           ~WINDOW_MASK(fl_block_below, window, least);
}

static inline uint64_t first_bits(size_t count)
{
    return count >= TK_WINDOW ? UINT64_MAX : ((uint64_t)1 << count) - 1;
}

/* All bits if there is none. */
static inline uint64_t before_first(uint64_t mask)
{
    return ~mask & (mask - 1);
}

/* The classes of a window's bytes. Each byte of a letter counts as one. */
typedef struct {
    uint64_t letters, digits, spaces, blanks;
    uint64_t continuing; /* a character's later bytes */
    uint64_t sure; /* those before the text's end, and before a space or number beyond ASCII */
} classes;

FL_INLINE classes classify_window(const tk_batch *batch)
{
    fl_str rest = {batch->piece.ptr + batch->at, batch->piece.len - batch->at};
    classes found = {
        WINDOW_MASK(fl_block_letters, rest.ptr), WINDOW_MASK(fl_block_digits, rest.ptr),
        .blanks = WINDOW_MASK(fl_block_equal, rest.ptr, ' '), .sure = first_bits(rest.len)};
    found.spaces = found.blanks | between(rest.ptr, '\t', '\r');
    uint64_t wide = WINDOW_MASK(fl_block_below, rest.ptr, 0) & found.sure, letters = 0;
    if (FL_LIKELY(!wide))
        return found;
    found.continuing = WINDOW_MASK(fl_block_below, rest.ptr, (signed char)0xC0);
    for (uint64_t leads = wide & ~found.continuing; leads; leads &= leads - 1) {
        size_t at = (size_t)__builtin_ctzll(leads);
        uint32_t traits = tk_traits(tk_next_code(rest, &at));
        if (traits & (TK_NUMBER | TK_SPACE)) {
            found.sure &= before_first(leads);
            break;
        }
        letters |= leads & -leads & -(uint64_t)((traits & TK_LETTER) != 0);
    }
    found.letters |= letters | (found.continuing & ~((letters << 1) + found.continuing));
    return found;
}

/* Mends `starts` for each contraction, and adds the words that end where the next one is sure to
 * start; false if there is none. Whether a byte starts a word also depends on the next. */
FL_INLINE bool add_window(tk_batch *batch, uint64_t starts, uint64_t sure, bool any_case)
{
    size_t from = batch->at, start = from, count = batch->count;
    for (uint64_t marks =
             starts & sure & WINDOW_MASK(fl_block_equal, batch->piece.ptr + from, '\'');
         marks; marks &= marks - 1) {
        uint64_t mark = marks & -marks;
        size_t len =
            contraction(tk_str(batch->piece), from + (size_t)__builtin_ctzll(mark), any_case);
        starts = len ? (starts & ~(mark << 1)) | mark << len : starts;
    }
    starts &= sure >> 1 & ~(uint64_t)1;
    if (!starts)
        return false;
    batch->count += (size_t)__builtin_popcountll(starts);
    batch->at = from + TK_WINDOW - 1 - (size_t)__builtin_clzll(starts);
    /* Spare spans cost less than a mispredicted end of the loop. */
    do {
#pragma GCC unroll 8
        for (size_t i = 0; i < 8; i++, starts &= starts - 1) {
            batch->spans[count].start = start;
            batch->spans[count++].end = start =
                from + (size_t)__builtin_ctzll(starts | (uint64_t)1 << 63);
        }
    } while (starts);
    return true;
}

static inline uint64_t firsts_of(uint64_t mask)
{
    return mask & ~(mask << 1);
}

FL_INLINE bool gpt2_window(tk_batch *batch)
{
    classes c = classify_window(batch);
    uint64_t changes =
        (c.spaces ^ c.spaces << 1) | (c.letters ^ c.letters << 1) | (c.digits ^ c.digits << 1);
    /* The last space of a run starts a word, and a blank is part of the word after it. */
    return add_window(batch, 1 | (changes & ~(c.blanks << 1)) | (c.spaces & ~(c.spaces >> 1)),
                      c.sure, false);
}

FL_INLINE void split_as_gpt2(tk_batch *batch)
{
    while (wants_more(batch))
        if (!gpt2_window(batch))
            add_word(batch, batch->at, gpt2_end(tk_str(batch->piece), batch->at));
}

/* Spreads each of `ends` back over its run in `mask`. */
static inline uint64_t runs_ending_at(uint64_t ends, uint64_t mask)
{
    for (unsigned step = 1; step < TK_WINDOW; mask &= mask >> step, step *= 2)
        ends |= ends >> step & mask;
    return ends;
}

FL_INLINE bool chat_model_window(tk_batch *batch, size_t most_digits)
{
    const char *window = batch->piece.ptr + batch->at;
    classes c = classify_window(batch);
    uint64_t lines = WINDOW_MASK(fl_block_any, window, '\n', '\r', '\r'),
             others = ~(c.letters | c.digits | c.spaces), gaps = c.spaces & ~lines;
    /* Symbols take a blank before them and the ends of lines after them. */
    uint64_t symbols = firsts_of(others) & ~(c.blanks << 1),
             taken = lines & ~(lines + (lines & others << 1));
    /* Letters take a gap or a lone symbol before them. */
    uint64_t led = gaps << 1 | (((symbols << 1) + c.continuing) & ~c.continuing);
    /* What follows the last line's end in a run of spaces is a word, and so is its last byte. */
    uint64_t lasts = gaps & (~c.spaces & c.sure) >> 1, digits = firsts_of(c.digits);
    if (most_digits == 1)
        digits = c.digits;
    else
        for (uint64_t more = digits; (more = more << 3 & c.digits & c.digits << 1 & c.digits << 2);)
            digits |= more;
    return add_window(batch,
                      symbols | digits | (firsts_of(c.letters) & ~led) | lasts |
                          firsts_of(c.spaces & ~taken) | firsts_of(runs_ending_at(lasts, gaps)),
                      c.sure, true);
}

FL_INLINE void split_as_chat_model(tk_batch *batch, size_t most_digits)
{
    while (wants_more(batch))
        if (!chat_model_window(batch, most_digits))
            add_word(batch, batch->at,
                     chat_model_end(tk_str(batch->piece), batch->at, most_digits));
}

/* GPT-2 has no limit on digits. */
FL_INLINE void split_as_model(tk_batch *batch, size_t most_digits)
{
    if (most_digits == SIZE_MAX)
        split_as_gpt2(batch);
    else
        split_as_chat_model(batch, most_digits);
}

FL_AVX2 static void split_with_avx2(tk_batch *batch, size_t most_digits)
{
    split_as_model(batch, most_digits);
}

static void split(tk_batch *batch, size_t most_digits)
{
    if (fl_has_avx2())
        split_with_avx2(batch, most_digits);
    else
        split_as_model(batch, most_digits);
}

void tk_split_as_gpt2(tk_batch *batch)
{
    split(batch, SIZE_MAX);
}

void tk_split_as_qwen(tk_batch *batch)
{
    split(batch, 1);
}

void tk_split_as_llama(tk_batch *batch)
{
    split(batch, 3);
}

/* Takes the window up to its last ASCII byte that ends a word for sure; false if there is none. */
static inline bool words_window(tk_batch *batch, bool isolates_punctuation)
{
    size_t from = batch->at, count = batch->count;
    const char *window = batch->piece.ptr + from;
    uint64_t spaces = WINDOW_MASK(fl_block_equal, window, ' ') | between(window, '\t', '\r'),
             marks = !isolates_punctuation
                         ? 0
                         : between(window, '!', '~') & ~WINDOW_MASK(fl_block_digits, window) &
                               ~WINDOW_MASK(fl_block_letters, window);
    fl_str rest = {window, batch->piece.len - from};
    uint64_t sure = first_bits(rest.len), wide = WINDOW_MASK(fl_block_below, window, 0) & sure;
    uint32_t stops = TK_SPACE | (isolates_punctuation ? TK_PUNCTUATION : 0);
    for (wide &= wide ? ~WINDOW_MASK(fl_block_below, window, (signed char)0xC0) : 0;
         wide &&
         !(tk_traits(tk_next_code(rest, &(size_t){(size_t)__builtin_ctzll(wide)})) & stops);)
        wide &= wide - 1;
    uint64_t breaks = (spaces | marks) & before_first(wide) & sure;
    if (!breaks)
        return false;
    size_t taken = TK_WINDOW - (size_t)__builtin_clzll(breaks);
    uint64_t words = ~breaks & first_bits(taken), alone = marks & breaks;
    for (uint64_t firsts = alone | (words & ~(words << 1)), lasts = alone | (words & ~(words >> 1));
         firsts; firsts &= firsts - 1, lasts &= lasts - 1) {
        batch->spans[count].start = from + (size_t)__builtin_ctzll(firsts);
        batch->spans[count++].end = from + (size_t)__builtin_ctzll(lasts) + 1;
    }
    batch->count = count;
    batch->at = from + taken;
    return true;
}

/* Takes one word, or one space. */
static inline void take_word(tk_batch *batch, bool isolates_punctuation)
{
    fl_str text = tk_str(batch->piece);
    size_t start = batch->at, end = start;
    for (size_t next = end; end < text.len; end = next) {
        uint32_t traits = tk_traits(tk_next_code(text, &next));
        bool is_space = traits & TK_SPACE;
        if (is_space && end == start) {
            batch->at = next;
            return;
        }
        if (is_space || (isolates_punctuation && traits & TK_PUNCTUATION)) {
            end = end == start ? next : end;
            break;
        }
    }
    add_word(batch, start, end);
}

void tk_split_at_spaces(tk_batch *batch)
{
    while (wants_more(batch))
        if (!words_window(batch, false))
            take_word(batch, false);
}

void tk_split_as_bert(tk_batch *batch)
{
    while (wants_more(batch))
        if (!words_window(batch, true))
            take_word(batch, true);
}

/* Where the mark starts in a window, which has `left` bytes of the text from its start on. */
static inline uint64_t marks_in(const char *window, size_t left, fl_str mark)
{
    uint64_t found = left < mark.len ? 0 : first_bits(left - mark.len + 1);
    for (size_t i = 0; i < mark.len && found; i++)
        found &= WINDOW_MASK(fl_block_equal, window + i, mark.ptr[i]);
    return found;
}

/* The bytes of a window that make a seam with the byte before. */
static inline uint64_t seams_in(const char *window, size_t left)
{
    uint64_t letters = WINDOW_MASK(fl_block_letters, window),
             others = between(window, '!', '~') & ~letters;
    return ((letters & others << 1) | (others & letters << 1) | tk_is_seam(window[-1], window[0])) &
           first_bits(left);
}

void tk_split_before_marks(tk_batch *batch, fl_str mark, tk_mark_rule rule)
{
    fl_str text = tk_str(batch->piece);
    size_t start = batch->at, from = start + 1, count = batch->count;
    batch->has_seams = rule == TK_AT_MARKS_AND_SEAMS;
    for (; from < text.len && count < TK_BATCH; from += TK_WINDOW) {
        uint64_t cuts = marks_in(text.ptr + from, text.len - from, mark) |
                        (batch->has_seams ? seams_in(text.ptr + from, text.len - from) : 0);
        for (; cuts; cuts &= cuts - 1) {
            size_t end = from + (size_t)__builtin_ctzll(cuts);
            if (rule == TK_AT_FIRST_OF_MARKS && end >= mark.len &&
                text.ptr[end - mark.len] == mark.ptr[0] &&
                fl_str_ends((fl_str){text.ptr, end}, mark))
                continue;
            batch->spans[count].start = start;
            batch->spans[count++].end = start = end;
        }
    }
    batch->count = count;
    batch->at = start;
    if (from >= text.len)
        add_word(batch, start, text.len);
}
