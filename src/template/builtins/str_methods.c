/* The methods of Python's str. */
#include <utf8proc.h>
#include <wchar.h>

#include "base/scan.h"
#include "base/utf8.h"
#include "template/builtins/builtins.h"

enum { LEFT = 1, RIGHT = 2, MUST_FIND = 4 };

typedef unsigned char block __attribute__((vector_size(FL_BLOCK)));

/* Writes the run of ASCII at `at`, and returns its end. The letters from `first_letter` on change
 * their case. */
static size_t flip_ascii(fl_buf *out, fl_str text, size_t at, unsigned char first_letter)
{
    char *to = fl_buf_reserve(out, text.len - at);
    for (; text.len - at >= FL_BLOCK && !fl_block_below(text.ptr + at, 0); at += FL_BLOCK) {
        block bytes;
        memcpy(&bytes, text.ptr + at, sizeof bytes);
        bytes ^= (block)(bytes - first_letter < 26) & 0x20;
        to = mempcpy(to, &bytes, sizeof bytes);
    }
    for (unsigned char c; at < text.len && (c = (unsigned char)text.ptr[at]) < 0x80; at++)
        *to++ = (char)(c ^ ((unsigned char)(c - first_letter) < 26) << 5);
    out->len = (size_t)(to - out->data);
    return at;
}

static void write_recased(j_machine *m, fl_str text, size_t at, fl_case to)
{
    j_spend(m, text.len / 4);
    while (at < text.len) {
        if ((unsigned char)text.ptr[at] < 0x80)
            at = flip_ascii(&m->text, text, at, to == FL_UPPER || to == FL_TITLE ? 'a' : 'A');
        else
            fl_buf_recase_next(&m->text, text, &at, to);
    }
}

j_value j_recase(j_machine *m, fl_str text, fl_case to)
{
    size_t start = m->text.len;
    write_recased(m, text, 0, to);
    return j_take_text(m, start);
}

j_value j_capitalize(j_machine *m, fl_str text)
{
    size_t start = m->text.len, at = 0;
    if (text.len > 0)
        fl_buf_recase_next(&m->text, text, &at, FL_TITLE);
    write_recased(m, text, at, FL_LOWER);
    return j_take_text(m, start);
}

static j_value capitalize(j_machine *m, const j_invocation *call)
{
    return j_capitalize(m, j_text(call->self));
}

static j_value recase(j_machine *m, const j_invocation *call)
{
    return j_recase(m, j_text(call->self), (fl_case)call->variant);
}

enum { TITLE, SWAP };

static j_value mix_case(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(call->self);
    size_t start = m->text.len;
    bool after_cased = false;
    j_spend(m, text.len);
    for (size_t at = 0; at < text.len;) {
        uint32_t code = fl_utf8_next(text, &(size_t){at});
        bool raises = call->variant == TITLE ? !after_cased : fl_code_is_lower(code);
        fl_buf_recase_next(&m->text, text, &at,
                           !raises                 ? FL_LOWER
                           : call->variant == SWAP ? FL_UPPER
                                                   : FL_TITLE);
        after_cased = fl_code_is_lower(code) || fl_code_is_upper(code);
    }
    return j_take_text(m, start);
}

static j_value strip(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(call->self);
    if (!j_given(call->a[0])) {
        text = call->variant & LEFT ? fl_strip_start(text) : text;
        return j_str(call->variant & RIGHT ? fl_strip_end(text) : text);
    }
    fl_str set = j_as_text(m, call->a[0]);
    for (size_t len;
         call->variant & LEFT && text.len > 0 &&
         fl_str_find(set, (fl_str){text.ptr, len = fl_utf8_offset(text, 1)}, 0) != FL_NONE;
         j_spend(m, 1 + set.len / 64))
        text = fl_str_from(text, len);
    for (size_t last;
         call->variant & RIGHT && text.len > 0 &&
         fl_str_find(set, fl_str_from(text, last = fl_utf8_previous(text, text.len)), 0) != FL_NONE;
         j_spend(m, 1 + set.len / 64))
        text.len = last;
    return j_str(text);
}

static size_t find_last(j_machine *m, fl_str text, fl_str needle)
{
    for (size_t end = text.len + 1; end-- > needle.len; j_spend(m, 1 + needle.len / 64))
        if (fl_str_ends((fl_str){text.ptr, end}, needle))
            return end - needle.len;
    return FL_NONE;
}

/* Takes the word at one end of `*rest`, which has no white space at that end. */
static fl_str take_word(fl_str *rest, bool from_right)
{
    size_t edge = from_right ? rest->len : 0;
    while (from_right ? edge > 0 : edge < rest->len) {
        size_t start = from_right ? fl_utf8_previous(*rest, edge) : edge, end = start;
        if (fl_code_is_space(fl_utf8_next(*rest, &end)))
            break;
        edge = from_right ? start : end;
    }
    fl_str before = {rest->ptr, edge}, after = fl_str_from(*rest, edge);
    *rest = from_right ? fl_strip_end(before) : fl_strip_start(after);
    return from_right ? after : before;
}

/* Cuts `*rest` at the separator nearest one end, and gives the piece at that end. */
static bool take_piece(j_machine *m, fl_str *rest, fl_str separator, bool from_right, fl_str *piece)
{
    if (separator.len == 0)
        j_fail(m, "the separator is empty");
    size_t at = from_right ? find_last(m, *rest, separator) : fl_str_find(*rest, separator, 0);
    if (at == FL_NONE)
        return false;
    fl_str before = {rest->ptr, at}, after = fl_str_from(*rest, at + separator.len);
    *piece = from_right ? after : before;
    *rest = from_right ? before : after;
    return true;
}

/* Words are short, so a search for each would cost more than it passes over. */
static j_value split_at_byte(j_machine *m, fl_str text, char separator)
{
    enum { MOST_GUESSED = 256 };
    j_value pieces = j_collection(m, J_LIST, FL_MIN(text.len / 4, MOST_GUESSED) + 1);
    j_list list = *pieces.list;
    size_t start = 0;
    for (size_t base = 0; base < text.len; j_spend(m, FL_BLOCK)) {
        uint64_t found = 0;
        size_t first = base;
        for (; base < FL_MIN(first + 64, text.len); base += FL_BLOCK) {
            size_t from = FL_MIN(base, text.len - FL_BLOCK);
            found |= (uint64_t)(fl_block_equal(text.ptr + from, separator) >> (base - from))
                     << (base - first);
        }
        for (; found; found &= found - 1) {
            size_t end = first + (size_t)__builtin_ctzll(found);
            FL_ARENA_PUSH(&m->arena, list, j_str(fl_str_slice(text, start, end)));
            start = end + 1;
        }
    }
    *pieces.list = list;
    j_append(m, pieces, j_str(fl_str_from(text, start)));
    return pieces;
}

static j_value split(j_machine *m, const j_invocation *call)
{
    if (call->a[0].kind == J_STR && call->a[0].len == 1 && !j_given(call->a[1]) &&
        call->self.len >= FL_BLOCK)
        return split_at_byte(m, j_text(call->self), call->a[0].text[0]);
    bool from_right = call->variant == RIGHT, by_space = !j_given(call->a[0]);
    fl_str rest = j_text(call->self), piece;
    uint64_t most = (uint64_t)j_as_int(m, call->a[1], -1);
    j_value pieces = j_collection(m, J_LIST, 8);
    if (by_space)
        rest = from_right ? fl_strip_end(rest) : fl_strip_start(rest);
    while (pieces.list->count < most &&
           (by_space ? rest.len > 0
                     : take_piece(m, &rest, j_as_text(m, call->a[0]), from_right, &piece)))
        j_append(m, pieces, j_str(by_space ? take_word(&rest, from_right) : piece));
    if (!by_space || rest.len > 0)
        j_append(m, pieces, j_str(rest));
    return from_right ? j_reversed(m, J_LIST, pieces) : pieces;
}

static j_value partition(j_machine *m, const j_invocation *call)
{
    bool from_right = call->variant == RIGHT;
    fl_str rest = j_text(call->self), piece;
    bool found = take_piece(m, &rest, j_as_text(m, call->a[0]), from_right, &piece);
    j_value parts = j_pair(m, j_str(found ? piece : rest), found ? call->a[0] : j_str(FL_STR("")));
    j_append(m, parts, j_str(found ? rest : FL_STR("")));
    return from_right ? j_reversed(m, J_TUPLE, parts) : parts;
}

static j_value splitlines(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(call->self);
    j_value lines = j_collection(m, J_LIST, 8);
    size_t start = 0;
    for (size_t at = 0, end = 0; at < text.len; end = at) {
        uint32_t code = fl_utf8_next(text, &at);
        if (!((code >= '\n' && code <= '\r') || (code >= 0x1C && code <= 0x1E) || code == 0x85 ||
              code == 0x2028 || code == 0x2029))
            continue;
        at += code == '\r' && at < text.len && text.ptr[at] == '\n';
        j_append(m, lines, j_str(fl_str_slice(text, start, j_truth(call->a[0]) ? at : end)));
        start = at;
    }
    if (start < text.len)
        j_append(m, lines, j_str(fl_str_from(text, start)));
    return lines;
}

/* The part that the optional `start` and `end` choose; false if it starts past the end. */
static bool window(j_machine *m, const j_invocation *call, fl_str *out)
{
    *out = j_text(call->self);
    if (!j_given(call->a[1]) && !j_given(call->a[2]))
        return true;
    int64_t start = j_as_int(m, call->a[1], 0);
    *out = j_text(
        j_slice(m, call->self,
                (j_value[]){j_int(start), j_int(j_as_int(m, call->a[2], INT64_MAX)), j_none()}));
    return start <= (int64_t)j_length(m, call->self);
}

static j_value has_affix(j_machine *m, const j_invocation *call)
{
    j_value given = call->a[0];
    j_list affixes = given.kind == J_TUPLE ? *given.list : (j_list){.items = &given, .count = 1};
    fl_str text;
    for (size_t i = window(m, call, &text) ? 0 : affixes.count; i < affixes.count; i++)
        if ((call->variant == LEFT ? fl_str_starts : fl_str_ends)(text,
                                                                  j_as_text(m, affixes.items[i])))
            return j_bool(true);
    return j_bool(false);
}

static j_value remove_affix(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(call->self), affix = j_as_text(m, call->a[0]);
    if (call->variant == LEFT)
        return j_str(fl_str_from(text, fl_str_starts(text, affix) ? affix.len : 0));
    return j_str((fl_str){text.ptr, text.len - (fl_str_ends(text, affix) ? affix.len : 0)});
}

static j_value find(j_machine *m, const j_invocation *call)
{
    fl_str text, needle = j_as_text(m, call->a[0]);
    size_t at = !window(m, call, &text) ? FL_NONE
                : call->variant & RIGHT ? find_last(m, text, needle)
                                        : fl_str_find(text, needle, 0);
    if (at == FL_NONE && call->variant & MUST_FIND)
        j_fail(m, "the text does not hold `%.*s`", (int)fl_utf8_offset(needle, 40), needle.ptr);
    return j_int(at == FL_NONE ? -1
                               : (int64_t)fl_utf8_length((fl_str){
                                     call->self.text, (size_t)(text.ptr - call->self.text) + at}));
}

static j_value count(j_machine *m, const j_invocation *call)
{
    fl_str text, piece, needle = j_as_text(m, call->a[0]);
    if (!window(m, call, &text))
        return j_int(0);
    int64_t found = needle.len ? 0 : (int64_t)fl_utf8_length(text) + 1;
    while (needle.len && take_piece(m, &text, needle, false, &piece))
        found++;
    return j_int(found);
}

j_value j_replace(j_machine *m, fl_str text, fl_str old, fl_str new, uint64_t most)
{
    fl_str rest = text, piece = FL_STR("");
    size_t start = m->text.len;
    for (uint64_t done = 0; done < most; done++) {
        if (old.len ? !take_piece(m, &rest, old, false, &piece) : done > 0 && rest.len == 0)
            break;
        if (old.len == 0 && done > 0) {
            piece = (fl_str){rest.ptr, fl_utf8_offset(rest, 1)};
            rest = fl_str_from(rest, piece.len);
        }
        j_spend(m, 1);
        j_write(m, piece);
        j_write(m, new);
    }
    if (m->text.len == start)
        return j_str(rest);
    j_write(m, rest);
    return j_take_text(m, start);
}

static j_value replace(j_machine *m, const j_invocation *call)
{
    fl_str old = j_as_text(m, call->a[0]), new = j_as_text(m, call->a[1]);
    return j_replace(m, j_text(call->self), old, new, (uint64_t)j_as_int(m, call->a[2], -1));
}

static j_value join(j_machine *m, const j_invocation *call)
{
    j_list items = j_items(m, call->a[0]);
    size_t start = m->text.len;
    for (size_t i = 0; i < items.count; i++) {
        j_write(m, i ? j_text(call->self) : FL_STR(""));
        j_write(m, j_as_text(m, items.items[i]));
    }
    return j_take_text(m, start);
}

static j_value format(j_machine *m, const j_invocation *call)
{
    return j_format(m, j_text(call->self), call->all);
}

static j_value format_map(j_machine *m, const j_invocation *call)
{
    if (call->a[0].kind != J_DICT)
        j_fail(m, "`format_map` takes a dict, not %s", j_type_name(call->a[0]));
    return j_format(m, j_text(call->self), &(j_arguments){.keywords = call->a[0]});
}

/* The variant is the sides that get padding; none means zeros after the sign. */
static j_value pad(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(call->self);
    j_value fill = call->a[1].kind ? call->a[1] : j_str(call->variant ? FL_STR(" ") : FL_STR("0"));
    if (fl_utf8_length(j_as_text(m, fill)) != 1)
        j_fail(m, "the fill must be one character");
    int64_t width = FL_MAX(j_as_int(m, call->a[0], 0), 0),
            missing = FL_MAX(width - (int64_t)fl_utf8_length(text), 0);
    int64_t before = call->variant == RIGHT            ? 0
                     : call->variant == (LEFT | RIGHT) ? missing / 2 + (missing & width & 1)
                                                       : missing;
    size_t sign = !call->variant && text.len > 0 && (text.ptr[0] == '-' || text.ptr[0] == '+'),
           start = m->text.len;
    j_write(m, (fl_str){text.ptr, sign});
    j_write_str(m, j_operate(m, J_MULTIPLY, fill, j_int(before)));
    j_write(m, fl_str_from(text, sign));
    j_write_str(m, j_operate(m, J_MULTIPLY, fill, j_int(missing - before)));
    return j_take_text(m, start);
}

static j_value expand_tabs(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(call->self);
    int64_t size = j_as_int(m, call->a[0], 8);
    size_t start = m->text.len, column = 0;
    for (size_t at = 0; at < text.len; at++, j_spend(m, 1)) {
        char c = text.ptr[at];
        size_t times = c != '\t' ? 1 : size > 0 ? (size_t)size - column % (size_t)size : 0;
        j_need_room(m, times, 1);
        fl_buf_repeat(&m->text, (char)(c == '\t' ? ' ' : c), times);
        column = c == '\n' || c == '\r' ? 0 : column + (fl_utf8_continues(c) ? 0 : times);
    }
    return j_take_text(m, start);
}

enum { DECIMAL, DIGIT, NUMERIC, ALPHA, ALNUM, SPACE, ASCII, PRINTABLE };

static bool is_of_class(uint32_t code, int class)
{
    bool is_decimal = utf8proc_category((int32_t)code) == UTF8PROC_CATEGORY_ND;
    switch (class) {
    case DECIMAL:
        return is_decimal;
    case DIGIT:
        return is_decimal || code == 0xB2 || code == 0xB3 || code == 0xB9 ||
               (code >= 0x2070 && code <= 0x2089 && fl_code_is_number(code)) ||
               (code >= 0x2460 && code <= 0x2468);
    case NUMERIC:
        /* The commonest of the Chinese numerals, which Unicode files under letters. */
        return fl_code_is_number(code) ||
               (code > 0xFF && wcschr(L"一二三四五六七八九十百千万萬億亿兆零", (wchar_t)code));
    case SPACE:
        return fl_code_is_space(code);
    case ASCII:
        return code < 0x80;
    case PRINTABLE:
        return j_is_printable(code);
    default:
        return fl_code_is_letter(code) || (class == ALNUM && fl_code_is_number(code));
    }
}

static j_value is_all(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(call->self);
    bool all = text.len > 0 || call->variant == ASCII || call->variant == PRINTABLE;
    for (size_t at = 0; all && at < text.len; j_spend(m, 1))
        all = is_of_class(fl_utf8_next(text, &at), call->variant);
    return j_bool(all);
}

static j_value is_in_case(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(call->self);
    bool has_cased = false, after_cased = false;
    for (size_t at = 0; at < text.len; j_spend(m, 1)) {
        uint32_t code = fl_utf8_next(text, &at);
        bool wants_upper = call->variant == FL_UPPER || (call->variant == FL_TITLE && !after_cased);
        if (wants_upper ? fl_code_is_lower(code) : fl_code_is_upper(code))
            return j_bool(false);
        after_cased = fl_code_is_lower(code) || fl_code_is_upper(code);
        has_cased |= after_cased;
    }
    return j_bool(has_cased);
}

const j_builtin j_str_methods[] = {
    {"strip", strip, "chars", .variant = LEFT | RIGHT},
    {"lstrip", strip, "chars", .variant = LEFT},
    {"rstrip", strip, "chars", .variant = RIGHT},
    {"replace", replace, "old new count", .required = 2},
    {"split", split, "sep maxsplit", .variant = LEFT},
    {"rsplit", split, "sep maxsplit", .variant = RIGHT},
    {"splitlines", splitlines, .parameters = "keepends"},
    {"partition", partition, "sep", 1, .variant = LEFT},
    {"rpartition", partition, "sep", 1, .variant = RIGHT},
    {"lower", recase, "", .variant = FL_LOWER},
    {"upper", recase, "", .variant = FL_UPPER},
    {"casefold", recase, "", .variant = FL_FOLDED},
    {"capitalize", capitalize, .parameters = ""},
    {"title", mix_case, "", .variant = TITLE},
    {"swapcase", mix_case, "", .variant = SWAP},
    {"startswith", has_affix, "prefix start end", 1, .variant = LEFT},
    {"endswith", has_affix, "suffix start end", 1, .variant = RIGHT},
    {"removeprefix", remove_affix, "prefix", 1, .variant = LEFT},
    {"removesuffix", remove_affix, "suffix", 1, .variant = RIGHT},
    {"find", find, "sub start end", 1, .variant = LEFT},
    {"rfind", find, "sub start end", 1, .variant = RIGHT},
    {"index", find, "sub start end", 1, .variant = LEFT | MUST_FIND},
    {"rindex", find, "sub start end", 1, .variant = RIGHT | MUST_FIND},
    {"count", count, "sub start end", .required = 1},
    {"join", join, "iterable", .required = 1},
    {"format", .run = format},
    {"format_map", format_map, "mapping", .required = 1},
    {"expandtabs", expand_tabs, .parameters = "tabsize"},
    {"zfill", pad, "width", .required = 1},
    {"ljust", pad, "width fillchar", 1, .variant = RIGHT},
    {"rjust", pad, "width fillchar", 1, .variant = LEFT},
    {"center", pad, "width fillchar", 1, .variant = LEFT | RIGHT},
    {"isdecimal", is_all, "", .variant = DECIMAL},
    {"isdigit", is_all, "", .variant = DIGIT},
    {"isnumeric", is_all, "", .variant = NUMERIC},
    {"isalpha", is_all, "", .variant = ALPHA},
    {"isalnum", is_all, "", .variant = ALNUM},
    {"isspace", is_all, "", .variant = SPACE},
    {"isascii", is_all, "", .variant = ASCII},
    {"isprintable", is_all, "", .variant = PRINTABLE},
    {"islower", is_in_case, "", .variant = FL_LOWER},
    {"isupper", is_in_case, "", .variant = FL_UPPER},
    {"istitle", is_in_case, "", .variant = FL_TITLE},
    {.name = "encode"},
    {.name = "isidentifier"},
    {.name = "maketrans"},
    {.name = "translate"},
    {0},
};
