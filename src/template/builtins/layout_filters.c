/* Jinja's filters that lay a value out for reading, as Python's textwrap and pprint do. */
#include <utf8proc.h>

#include "base/utf8.h"
#include "template/builtins/builtins.h"

static j_value filesizeformat(j_machine *m, const j_invocation *call)
{
    j_value size = call->self;
    j_require_defined(m, size);
    if (!j_is_number(size) &&
        !(size.kind == J_STR && j_parse_number(j_text(call->self), J_AS_FLOAT, &m->arena, &size)))
        j_fail(m, "`filesizeformat` needs a number, but this is %s", j_type_name(call->self));
    bool is_binary = j_truth(call->a[0]);
    double bytes = j_real(size), base = is_binary ? 1024 : 1000;
    if (bytes < base)
        return j_operate(m, J_CONCAT, j_truncate(m, bytes),
                         j_str(fl_cstr(bytes == 1 ? " Byte" : " Bytes")));
    size_t power = 0;
    __int128 unit = (__int128)(base * base);
    for (; power < 7 && !(bytes < 1e30 && (__int128)bytes < unit); power++)
        unit *= (int)base;
    j_value number = j_percent(m, FL_STR("%.1f"), j_float(base * bytes / (double)unit));
    return j_str(fl_cstr(fl_arena_format(&m->arena, "%.*s %c%sB", FL_STR_ARG(j_text(number)),
                                         (is_binary ? "KMGTPEZY" : "kMGTPEZY")[power],
                                         is_binary ? "i" : "")));
}

/* A line as code points, with zeros to look at before and after it. */
enum { MARGIN = 4 };

static bool is_blank(uint32_t code)
{
    return code < 0x80 && fl_is_space((char)code);
}

static bool is_word(uint32_t code)
{
    return code == '_' || fl_code_is_letter(code) || fl_code_is_number(code);
}

static bool is_letter(uint32_t code)
{
    return is_word(code) && utf8proc_category((int32_t)code) != UTF8PROC_CATEGORY_ND;
}

/* The end of a dash of two or more hyphens that stands between words at `at`; else NULL. */
static const uint32_t *after_dash(const uint32_t *at)
{
    if (at[0] != '-' || at[1] != '-' ||
        !(is_word(at[-1]) || (at[-1] < 0x80 && memchr("!\"'&.,?", (int)at[-1], 7))))
        return NULL;
    while (*at == '-')
        at++;
    return is_word(*at) ? at : NULL;
}

static bool joins_words(const uint32_t *at)
{
    return at[0] == '-' && is_letter(at[-1]) &&
           (is_letter(at[-2]) || (at[-2] == '-' && is_letter(at[-3]))) && is_letter(at[1]) &&
           is_letter(at[at[2] == '-' ? 3 : 2]);
}

/* The end of the run of blanks, the dash or the word at `at`. */
static const uint32_t *piece_end(const uint32_t *at, const uint32_t *end, bool breaks_at_hyphens)
{
    bool blank = is_blank(*at);
    if (breaks_at_hyphens && after_dash(at))
        return after_dash(at);
    for (at++; at < end && is_blank(*at) == blank; at++)
        if (breaks_at_hyphens && (joins_words(at) || after_dash(at)))
            return at + joins_words(at);
    return at;
}

static bool is_all(const uint32_t *at, const uint32_t *end, bool (*test)(uint32_t code))
{
    while (at < end && test(*at))
        at++;
    return at == end;
}

static bool is_hyphen(uint32_t code)
{
    return code == '-';
}

typedef struct {
    int64_t width;
    bool breaks_words, breaks_at_hyphens;
    fl_str separator;
} wrapping;

/* Where a word that no line can hold is cut, so that it ends by `limit`. */
static const uint32_t *cut_word(const wrapping *how, const uint32_t *word, const uint32_t *limit)
{
    for (const uint32_t *at = limit - 1; how->breaks_at_hyphens && at > word; at--)
        if (*at == '-')
            return is_all(word, at, is_hyphen) ? limit : at + 1;
    return limit;
}

static void wrap_line(j_machine *m, const wrapping *how, fl_str line)
{
    uint32_t *codes =
                 (uint32_t *)fl_arena_zero(&m->arena, line.len + MARGIN + MARGIN, sizeof *codes) +
                 MARGIN,
             *end = codes;
    for (size_t at = 0; at < line.len; j_spend(m, 1))
        *end++ = fl_utf8_next(line, &at);
    bool has_written = false;
    /* What is left of the piece at hand runs from `at` to `next`. */
    for (const uint32_t *at = codes, *next = codes; at < end; j_spend(m, 1)) {
        next = at < next ? next : piece_end(at, end, how->breaks_at_hyphens);
        if (has_written && is_all(at, next, fl_code_is_space) && (at = next) < end)
            next = piece_end(at, end, how->breaks_at_hyphens);
        const uint32_t *start = at, *last = at;
        while (at < end && next - start <= how->width) {
            last = at;
            at = next;
            next = at < end ? piece_end(at, end, how->breaks_at_hyphens) : at;
        }
        if (next - at > how->width && (how->breaks_words || at == start)) {
            last = at;
            at = how->breaks_words ? cut_word(how, at, start + how->width) : next;
        }
        const uint32_t *stop = is_all(last, at, fl_code_is_space) ? last : at;
        if (stop > start && has_written)
            j_write(m, how->separator);
        has_written |= stop > start;
        while (start < stop)
            fl_buf_code_point(&m->text, *start++);
    }
}

static j_value wordwrap(j_machine *m, const j_invocation *call)
{
    wrapping how = {j_as_int(m, call->a[0], 79), !call->a[1].kind || j_truth(call->a[1]),
                    !call->a[3].kind || j_truth(call->a[3]),
                    j_given(call->a[2]) ? j_as_text(m, call->a[2]) : FL_STR("\n")};
    j_list lines =
        *j_call_str_method(m, "splitlines", j_str(j_as_text(m, call->self)), NULL, 0).list;
    if (how.width <= 0 && lines.count > 0)
        j_fail(m, "the width of `wordwrap` must be above 0");
    size_t start = m->text.len;
    for (size_t i = 0; i < lines.count; i++) {
        j_write(m, i ? how.separator : FL_STR(""));
        wrap_line(m, &how, j_text(lines.items[i]));
    }
    return j_take_text(m, start);
}

enum { PAGE_WIDTH = 80 };

/* Keys that Python cannot order go by the names of their types. */
static j_value sorting_key(j_machine *m, j_value key)
{
    return j_pair(m, j_str(fl_cstr(j_is_number(key) ? "int" : j_type_name(key))), key);
}

static j_value with_sorted_keys(j_machine *m, j_value value)
{
    if (value.kind != J_LIST && value.kind != J_TUPLE && value.kind != J_DICT)
        return value;
    j_enter(m);
    j_value copy = j_collection(m, value.kind, value.list->count);
    j_list items = j_items(m, value.kind == J_DICT ? j_view(m, value, J_ITEMS) : value);
    if (value.kind == J_DICT) {
        j_value keys = j_collection(m, J_LIST, items.count);
        for (size_t i = 0; i < items.count; i++)
            j_append(m, keys, sorting_key(m, items.items[i].list->items[0]));
        j_sort(m, items, keys.list->items, false);
    }
    for (size_t i = 0; i < items.count; i++) {
        if (value.kind == J_DICT)
            j_append(m, copy, items.items[i].list->items[0]);
        j_append(m, copy,
                 with_sorted_keys(m, value.kind == J_DICT ? items.items[i].list->items[1]
                                                          : items.items[i]));
    }
    m->depth--;
    return copy;
}

static int64_t repr_width(j_machine *m, j_value value)
{
    size_t start = m->text.len;
    j_write_repr(m, value);
    size_t width = fl_utf8_length(fl_str_from(fl_buf_view(&m->text), start));
    m->text.len = start;
    return (int64_t)width;
}

static void new_line(j_machine *m, int64_t indent)
{
    j_spend(m, (size_t)indent / 16);
    fl_buf_char(&m->text, '\n');
    fl_buf_repeat(&m->text, ' ', (size_t)indent);
}

/* Adds the pieces of one line, which end after white space. Only its last must leave `reserved`. */
static void cut_text(j_machine *m, fl_str line, int64_t room, int64_t reserved, j_value pieces)
{
    size_t start = 0, end = 0;
    bool fits = repr_width(m, j_str(line)) <= room - reserved;
    while (!fits && end < line.len) {
        size_t next = end;
        for (size_t at = end; at < line.len && !fl_code_is_space(fl_utf8_next(line, &at));)
            next = at;
        next = line.len - fl_strip_start(fl_str_from(line, next)).len;
        if (end > start && repr_width(m, j_str(fl_str_slice(line, start, next))) >
                               room - (next == line.len ? reserved : 0)) {
            j_append(m, pieces, j_str(fl_str_slice(line, start, end)));
            start = end;
        }
        end = next;
    }
    j_append(m, pieces, j_str(fl_str_from(line, start)));
}

static void print_text(j_machine *m, j_value text, int64_t indent, int64_t reserved)
{
    bool is_alone = indent == 0;
    j_value pieces = j_collection(m, J_LIST, 0);
    j_list lines = *j_call_str_method(m, "splitlines", text, (j_value[]){j_bool(true)}, 1).list;
    for (size_t i = 0; i < lines.count; i++)
        cut_text(m, j_text(lines.items[i]), PAGE_WIDTH - indent - is_alone,
                 i + 1 == lines.count ? reserved + is_alone : 0, pieces);
    fl_buf_text(&m->text, is_alone && pieces.list->count > 1 ? "(" : "");
    for (size_t i = 0; i < pieces.list->count; i++) {
        if (i > 0)
            new_line(m, indent + is_alone);
        j_write_repr(m, pieces.list->items[i]);
    }
    fl_buf_text(&m->text, is_alone && pieces.list->count > 1 ? ")" : "");
}

/* `reserved` columns are for what follows the value on its last line. */
static void print_value(j_machine *m, j_value value, int64_t indent, int64_t reserved)
{
    bool is_text = value.kind == J_STR && value.len > 0 && !value.flavour,
         is_dict = value.kind == J_DICT;
    if (!(is_text || is_dict || value.kind == J_LIST || value.kind == J_TUPLE) ||
        repr_width(m, value) <= PAGE_WIDTH - indent - reserved) {
        j_write_repr(m, value);
        return;
    }
    if (is_text) {
        print_text(m, value, indent, reserved);
        return;
    }
    size_t count = value.list->count;
    const char *brackets = is_dict ? "{}" : value.kind == J_LIST ? "[]" : count == 1 ? "(,)" : "()";
    j_enter(m);
    fl_buf_char(&m->text, brackets[0]);
    for (size_t i = 0; i < count; i++) {
        int64_t column = indent + 1;
        if (i > 0) {
            fl_buf_char(&m->text, ',');
            new_line(m, column);
        }
        if (is_dict) {
            column += repr_width(m, value.list->items[i]) + 2;
            j_write_repr(m, value.list->items[i++]);
            fl_buf_text(&m->text, ": ");
        }
        print_value(m, value.list->items[i], column,
                    i + 1 == count ? reserved + (int64_t)strlen(brackets + 1) : 1);
    }
    fl_buf_text(&m->text, brackets + 1);
    m->depth--;
}

static j_value pprint(j_machine *m, const j_invocation *call)
{
    size_t start = m->text.len;
    print_value(m, with_sorted_keys(m, call->self), 0, 0);
    return j_take_text(m, start);
}

const j_builtin j_layout_filters[] = {
    {"filesizeformat", filesizeformat, .parameters = "binary"},
    {"wordwrap", wordwrap, .parameters = "width break_long_words wrapstring break_on_hyphens"},
    {"pprint", pprint, .parameters = ""},
    {0},
};
