#include "template/builtins/regex_syntax.h"

#include <pthread.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/number.h"
#include "base/utf8.h"

#define MOST_DEPTH 200
#define MOST_REPEATS 100000 /* Oniguruma's */
#define NO_CODE UINT32_MAX

/* In the order of FLAG_LETTERS. */
enum { ASCII = 1, IGNORE_CASE = 2, MULTILINE = 4, DOT_ALL = 8, UNICODE = 16, VERBOSE = 32 };
#define FLAG_LETTERS "aimsux"

typedef struct {
    fl_str rest;
    unsigned flags;
    size_t depth, lookbehinds;
    j_pattern *pattern;
    fl_buf *out;
    fl_error *err;
} reader;

static bool accept(reader *r, const char *text)
{
    bool is_next = fl_str_starts(r->rest, fl_cstr(text));
    r->rest = fl_str_from(r->rest, is_next ? strlen(text) : 0);
    return is_next;
}

static bool is_next_of(const reader *r, const char *letters)
{
    return r->rest.len > 0 && r->rest.ptr[0] && strchr(letters, r->rest.ptr[0]);
}

static uint32_t take_code(reader *r)
{
    size_t end = 0;
    uint32_t code = fl_utf8_next(r->rest, &end);
    r->rest = fl_str_from(r->rest, end);
    return code;
}

#define refuse(r, ...) fl_fail((r)->err, FL_BAD_INPUT, __VA_ARGS__)

/* Characters and classes. */

typedef struct {
    uint32_t code, folded;
} cased_letter;

/* Every character that has another case, with its forms side by side. */
static FL_VEC(cased_letter) cased;

static int compare_folded(const void *a, const void *b)
{
    const cased_letter *x = a, *y = b;
    return x->folded != y->folded ? (x->folded > y->folded) - (x->folded < y->folded)
                                  : (x->code > y->code) - (x->code < y->code);
}

static void find_cased(void)
{
    for (int32_t code = 0; code < 0x20000; code++)
        if (utf8proc_tolower(code) != code || utf8proc_toupper(code) != code)
            FL_PUSH(cased,
                    (cased_letter){(uint32_t)code, (uint32_t)utf8proc_tolower(
                                                       utf8proc_toupper(utf8proc_tolower(code)))});
    qsort(cased.items, cased.count, sizeof *cased.items, compare_folded);
}

/* Inside a class. Python ignores case a character at a time, so ß is never ss. */
static void write_range(const reader *r, uint32_t first, uint32_t last)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    fl_buf_printf(r->out, first == last ? "\\x{%X}" : "\\x{%X}-\\x{%X}", first, last);
    if (!(r->flags & IGNORE_CASE))
        return;
    pthread_once(&once, find_cased);
    uint32_t most = r->flags & ASCII ? 0x7F : NO_CODE;
    for (size_t start = 0, end; start < cased.count; start = end) {
        bool is_held = false;
        for (end = start; end < cased.count && cased.items[end].folded == cased.items[start].folded;
             end++)
            is_held |=
                cased.items[end].code >= first && cased.items[end].code <= FL_MIN(last, most);
        for (size_t i = start; is_held && i < end; i++)
            if ((cased.items[i].code < first || cased.items[i].code > last) &&
                cased.items[i].code <= most)
                fl_buf_printf(r->out, "\\x{%X}", cased.items[i].code);
    }
}

static void write_character(const reader *r, uint32_t code)
{
    fl_buf_text(r->out, r->flags & IGNORE_CASE ? "[" : "");
    write_range(r, code, code);
    fl_buf_text(r->out, r->flags & IGNORE_CASE ? "]" : "");
}

/* \d, \s, \w and their opposites. */
static void write_category(const reader *r, char letter)
{
    static const char *const members[][2] = {
        {"\\p{Nd}", "0-9"},
        {"\\p{White_Space}\\x{1C}-\\x{1F}", "\\t-\\r "},
        {"\\p{L}\\p{N}_", "a-zA-Z0-9_"},
    };
    const char *letters = "dsw";
    fl_buf_printf(r->out, "[%s%s]", letter < 'a' ? "^" : "",
                  members[strchr(letters, letter | 0x20) - letters][r->flags & ASCII]);
}

static bool is_octal(fl_str text, size_t at)
{
    return at < text.len && text.ptr[at] >= '0' && text.ptr[at] <= '7';
}

bool j_take_character_escape(fl_str *rest, bool is_always_octal, uint32_t *code)
{
    const char *letters = "abfnrtv\\",
               *letter = rest->len && rest->ptr[0] ? strchr(letters, rest->ptr[0]) : NULL;
    size_t len = letter != NULL;
    *code = letter ? (uint32_t) "\a\b\f\n\r\t\v\\"[letter - letters] : 0;
    if (is_octal(*rest, 0) &&
        (is_always_octal || rest->ptr[0] == '0' || (is_octal(*rest, 1) && is_octal(*rest, 2))))
        for (; len < 3 && is_octal(*rest, len); len++)
            *code = *code * 8 + (uint32_t)(rest->ptr[len] - '0');
    *rest = fl_str_from(*rest, len);
    return len > 0;
}

size_t j_take_group_number(fl_str *rest)
{
    size_t number = 0, len = 0;
    for (; len < FL_MIN(rest->len, 2) && fl_is_digit(rest->ptr[len]); len++)
        number = number * 10 + (size_t)(rest->ptr[len] - '0');
    *rest = fl_str_from(*rest, len);
    return number;
}

static bool read_hex(reader *r, char letter, uint32_t *code)
{
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : 8;
    *code = 0;
    for (size_t i = 0; i < digits; i++) {
        if (r->rest.len == 0 || fl_hex_digit(r->rest.ptr[0]) < 0)
            return refuse(r, "\\%c needs %zu hex digits", letter, digits);
        *code = *code * 16 + (uint32_t)fl_hex_digit((char)take_code(r));
    }
    return *code <= 0x10FFFF || refuse(r, "\\U%08X is no character", *code);
}

/* After a backslash. A category is written out at once, and gives NO_CODE. */
static bool read_escape(reader *r, bool is_in_class, uint32_t *code)
{
    if (r->rest.len == 0)
        return refuse(r, "it ends in a backslash");
    if (j_take_character_escape(&r->rest, is_in_class, code))
        return true;
    char letter = r->rest.ptr[0];
    bool is_category = is_next_of(r, "dDsSwW"), is_hex = is_next_of(r, "xuU");
    *code = take_code(r);
    if (is_category) {
        write_category(r, letter);
        *code = NO_CODE;
        return true;
    }
    if (letter == 'N')
        return refuse(r, "\\N{...} is not supported; write the character itself");
    return is_hex ? read_hex(r, letter, code)
                  : !(fl_is_letter(letter) || fl_is_digit(letter)) ||
                        refuse(r, "Python has no escape \\%c here", letter);
}

static bool read_class_member(reader *r, uint32_t *code)
{
    if (r->rest.len == 0)
        return refuse(r, "a `[` is never closed");
    *code = take_code(r);
    return *code != '\\' || read_escape(r, true, code);
}

static bool read_class(reader *r)
{
    fl_buf_text(r->out, accept(r, "^") ? "[^" : "[");
    do {
        uint32_t first, last;
        if (!read_class_member(r, &first))
            return false;
        bool is_range = !fl_str_starts(r->rest, FL_STR("-]")) && accept(r, "-");
        last = first;
        if (is_range && !read_class_member(r, &last))
            return false;
        if (is_range && (first > last || last == NO_CODE))
            return refuse(r, "a range in `[...]` must run from a character to a later one");
        if (first != NO_CODE)
            write_range(r, first, last);
    } while (!accept(r, "]"));
    fl_buf_char(r->out, ']');
    return true;
}

/* Anchors and groups. */

static void write_boundary(const reader *r, bool is_wanted)
{
    /* Oniguruma cannot look ahead while it looks behind. Its own \b differs only beside marks. */
    if (r->lookbehinds) {
        fl_buf_printf(r->out, "(?%s:\\%c)", r->flags & ASCII ? "W" : "-W", is_wanted ? 'b' : 'B');
        return;
    }
    for (const char *c = is_wanted ? "(?:(?<=w)(?!w)|(?<!w)(?=w))"
                                   : "(?:(?<=w)(?=w)|(?<!w)(?!w)(?!\\A\\z))";
         *c; c++) {
        if (*c == 'w')
            write_category(r, 'w');
        else
            fl_buf_char(r->out, *c);
    }
}

static bool read_anchor(reader *r)
{
    bool is_multiline = r->flags & MULTILINE, is_boundary = accept(r, "\\b");
    if (is_boundary || accept(r, "\\B")) {
        write_boundary(r, is_boundary);
        return true;
    }
    const char *anchor = accept(r, "\\A")   ? "\\A"
                         : accept(r, "\\Z") ? "\\z"
                         : accept(r, "^")   ? (is_multiline ? "(?:\\A|(?<=\\n))" : "\\A")
                         : accept(r, "$")   ? (is_multiline ? "$" : "\\Z")
                                            : "";
    fl_buf_text(r->out, anchor);
    return *anchor;
}

size_t j_pattern_group(const j_pattern *pattern, fl_str name)
{
    uint64_t number;
    size_t known = fl_intern_find(&pattern->names, name);
    return known != FL_NONE ? pattern->numbers.items[known]
           : fl_parse_uint(name, &number) && number <= pattern->group_count ? number
                                                                            : FL_NONE;
}

static bool read_name(reader *r, char end, fl_str *name)
{
    if (!memchr(r->rest.ptr, end, r->rest.len))
        return refuse(r, "a `%c` is missing", end);
    return fl_str_next(&r->rest, end, name);
}

static bool read_group_name(reader *r, size_t *group)
{
    fl_str name;
    return read_name(r, ')', &name) &&
           (((*group = j_pattern_group(r->pattern, name)) != FL_NONE && *group > 0) ||
            refuse(r, "there is no group `%.*s` before here", FL_STR_ARG(name)));
}

static bool write_reference(const reader *r, size_t group)
{
    fl_buf_printf(r->out, "(?%s:\\k<%zu>)", r->flags & IGNORE_CASE ? "i" : "", group);
    return group <= r->pattern->group_count ||
           refuse(r, "there is no group %zu before here", group);
}

static bool name_group(reader *r)
{
    fl_str name;
    if (!read_name(r, '>', &name))
        return false;
    bool is_word = name.len > 0 && !fl_is_digit(name.ptr[0]);
    for (const char *c = name.ptr; c < name.ptr + name.len; c++)
        is_word &= fl_is_letter(*c) || fl_is_digit(*c) || *c == '_' || (*c & 0x80);
    if (!is_word || fl_intern_add(&r->pattern->names, name) != r->pattern->numbers.count)
        return refuse(r, "the group name `%.*s` is no word, or is taken", FL_STR_ARG(name));
    FL_PUSH(r->pattern->numbers, r->pattern->group_count + 1);
    return true;
}

static unsigned read_flags(reader *r)
{
    unsigned flags = 0;
    const char *letters = FLAG_LETTERS;
    while (is_next_of(r, letters))
        flags |= 1U << (strchr(letters, (int)take_code(r)) - letters);
    return flags;
}

/* Reads what follows a `(`, up to the group's contents. */
static bool open_group(reader *r)
{
    static const char *const kept[] = {"?:", "?=", "?!", "?>", "?<=", "?<!"};
    fl_buf_char(r->out, '(');
    for (size_t i = 0; i < FL_COUNT(kept); i++) {
        if (accept(r, kept[i])) {
            fl_buf_text(r->out, kept[i]);
            r->lookbehinds += kept[i][1] == '<';
            return true;
        }
    }
    size_t group;
    if (accept(r, "?(")) {
        if (!read_group_name(r, &group))
            return false;
        fl_buf_printf(r->out, "?(%zu)", group);
        return true;
    }
    if (accept(r, "?P<")) {
        if (!name_group(r))
            return false;
    } else if (accept(r, "?")) {
        unsigned on = read_flags(r), off = accept(r, "-") ? read_flags(r) : 0;
        r->flags = (r->flags | on) & ~off & ~(on & UNICODE ? ASCII : 0U);
        fl_buf_text(r->out, "?:");
        return accept(r, ":") || refuse(r, "%s",
                                        on && accept(r, ")") ? "flags such as (?i) must come first"
                                        : accept(r, "<") ? "Python names a group as (?P<name>...)"
                                                         : "Python has no such `(?`");
    }
    r->pattern->group_count++;
    return true;
}

static bool read_sequence(reader *r);

static bool read_group(reader *r)
{
    size_t group;
    if (accept(r, "?P="))
        return read_group_name(r, &group) && write_reference(r, group);
    reader inner = *r;
    if (++inner.depth > MOST_DEPTH)
        return refuse(r, "it is nested deeper than the limit of %d levels", MOST_DEPTH);
    bool is_conditional = fl_str_starts(r->rest, FL_STR("?("));
    if (!open_group(&inner))
        return false;
    /* Oniguruma takes a condition with nothing after it for a check of the group. */
    fl_buf_text(r->out, is_conditional ? "(?:)" : "");
    if (!read_sequence(&inner))
        return false;
    r->rest = inner.rest;
    fl_buf_char(r->out, ')');
    return accept(r, ")") || refuse(r, "a `(` is never closed");
}

static bool read_atom(reader *r)
{
    uint32_t code = take_code(r);
    if (code == '(')
        return read_group(r);
    if (code == '[')
        return read_class(r);
    if (code == '.') {
        fl_buf_text(r->out, r->flags & DOT_ALL ? "(?m:.)" : ".");
        return true;
    }
    if (code == '\b')
        return refuse(r, "it holds a backspace, which is what '\\b' is in quotes; write '\\\\b'");
    if (code == '\\' && is_next_of(r, "123456789") &&
        !(is_octal(r->rest, 0) && is_octal(r->rest, 1) && is_octal(r->rest, 2)))
        return write_reference(r, j_take_group_number(&r->rest));
    if (code == '\\' && !read_escape(r, false, &code))
        return false;
    if (code != NO_CODE)
        write_character(r, code);
    return true;
}

/* Repeats. */

static bool take_count(reader *r, uint64_t *count)
{
    bool has_digits = is_next_of(r, "0123456789");
    uint64_t value = 0;
    while (is_next_of(r, "0123456789"))
        value = FL_MIN(value, MOST_REPEATS) * 10 + take_code(r) - '0';
    *count = has_digits ? value : *count;
    return has_digits;
}

/* `*most` is UINT64_MAX for no end. A brace that starts no count is a character. */
static bool take_repeat(reader *r, uint64_t *least, uint64_t *most)
{
    fl_str start = r->rest;
    *least = accept(r, "+");
    *most = !*least && accept(r, "?") ? 1 : UINT64_MAX;
    if (*least || *most == 1 || accept(r, "*"))
        return true;
    if (accept(r, "{")) {
        bool has_least = take_count(r, least), has_comma = accept(r, ",");
        if (has_comma)
            take_count(r, most);
        else
            *most = *least;
        if ((has_least || has_comma) && accept(r, "}"))
            return true;
    }
    r->rest = start;
    return false;
}

static void insert(fl_buf *buf, size_t at, const char *text)
{
    size_t len = strlen(text);
    fl_buf_reserve(buf, len);
    memmove(buf->data + at + len, buf->data + at, buf->len - at);
    memcpy(buf->data + at, text, len);
    buf->len += len;
}

/* Repeats what was written from `start` on. */
static bool write_repeat(reader *r, size_t start, uint64_t least, uint64_t most)
{
    if (least > most || least > MOST_REPEATS || (most > MOST_REPEATS && most != UINT64_MAX))
        return refuse(r, "counts in {} must rise, and be at most %s",
                      fl_grouped(MOST_REPEATS).text);
    bool is_lazy = accept(r, "?"), is_possessive = !is_lazy && accept(r, "+");
    insert(r->out, start, is_possessive ? "(?>" : "");
    fl_buf_printf(r->out, most == UINT64_MAX ? "{%" PRIu64 ",}" : "{%" PRIu64 ",%" PRIu64 "}",
                  least, most);
    fl_buf_text(r->out, is_possessive ? ")" : is_lazy && least < most ? "?" : "");
    return true;
}

static bool skip_comment(reader *r)
{
    bool is_verbose = r->flags & VERBOSE;
    if (is_verbose && is_next_of(r, " \t\n\r\v\f"))
        return take_code(r);
    bool is_group = fl_str_starts(r->rest, FL_STR("(?#")) && memchr(r->rest.ptr, ')', r->rest.len);
    char end = (char)(is_group ? ')' : is_verbose && accept(r, "#") ? '\n' : 0);
    while (end && r->rest.len > 0 && take_code(r) != (uint32_t)end)
        continue;
    return end;
}

static bool read_sequence(reader *r)
{
    size_t repeatable = FL_NONE; /* where the last atom was written */
    bool ok = true;
    while (ok && r->rest.len > 0 && !is_next_of(r, ")")) {
        uint64_t least, most;
        if (skip_comment(r))
            continue;
        size_t last = repeatable;
        repeatable = FL_NONE;
        if (take_repeat(r, &least, &most)) {
            ok = last != FL_NONE ? write_repeat(r, last, least, most)
                                 : refuse(r, "a *, +, ? or {} has nothing to repeat");
        } else if (accept(r, "|")) {
            fl_buf_char(r->out, '|');
        } else if (!read_anchor(r)) {
            repeatable = r->out->len;
            ok = read_atom(r);
        }
    }
    return ok;
}

bool j_pattern_translate(fl_str python, j_pattern *out, fl_error *err)
{
    reader r = {python, .pattern = out, .out = &out->source, .err = err};
    for (reader ahead = r; accept(&ahead, "(?");) {
        ahead.flags |= read_flags(&ahead);
        if (!accept(&ahead, ")") || !ahead.flags)
            break;
        r = ahead;
    }
    return read_sequence(&r) && (r.rest.len == 0 || refuse(&r, "a `)` closes nothing"));
}

void j_pattern_free(j_pattern *pattern)
{
    fl_buf_free(&pattern->source);
    fl_intern_free(&pattern->names);
    free(pattern->numbers.items);
}
