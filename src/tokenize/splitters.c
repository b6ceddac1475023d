/* The commonest patterns without a regular expression engine, which is ten times slower. A
 * property test holds each to what Oniguruma matches. */
#include "base/scan.h"
#include "base/utf8.h"
#include "tokenize/pattern.h"
#include "tokenize/text.h"

typedef enum { OTHER, LETTER, NUMBER, SPACE, NOTHING } class;

static class classify_wide(fl_str text, size_t *at)
{
    uint32_t code = fl_utf8_next_wide(text, at);
    return fl_code_is_letter(code)   ? LETTER
           : fl_code_is_number(code) ? NUMBER
           : tk_is_space(code)       ? SPACE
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

size_t tk_gpt2_end(fl_str text, size_t at)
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

size_t tk_qwen_end(fl_str text, size_t at)
{
    return chat_model_end(text, at, 1);
}

size_t tk_llama_end(fl_str text, size_t at)
{
    return chat_model_end(text, at, 3);
}
