/* Jinja's filters that read or write HTML. */
#include "base/utf8.h"
#include "template/builtins/builtins.h"

static fl_str escaped(j_machine *m, j_value value)
{
    return j_text(j_escape(m, value));
}

static j_value xmlattr(j_machine *m, const j_invocation *call)
{
    j_require_defined(m, call->self);
    if (call->self.kind != J_DICT)
        j_fail(m, "`xmlattr` needs a dict, but this is %s", j_type_name(call->self));
    size_t start = m->text.len;
    for (size_t i = 0; i < call->self.list->count; i += 2) {
        const j_value *pair = &call->self.list->items[i];
        if (pair[1].kind <= J_NONE)
            continue;
        fl_str name = j_as_text(m, pair[0]);
        for (size_t k = 0; k < name.len; k++)
            if (fl_is_space(name.ptr[k]) || memchr("/>=", name.ptr[k], 3))
                j_fail(m, "`%.*s` cannot be the name of an attribute", FL_STR_ARG(name));
        fl_buf_text(&m->text,
                    m->text.len > start || !call->a[0].kind || j_truth(call->a[0]) ? " " : "");
        j_write(m, escaped(m, pair[0]));
        fl_buf_text(&m->text, "=\"");
        j_write(m, escaped(m, pair[1]));
        fl_buf_char(&m->text, '"');
    }
    return j_take_text(m, start);
}

/* HTML reads 128 to 159 as Windows-1252, and Python drops controls and noncharacters. */
static void add_numbered(uint32_t code, fl_buf *out)
{
    static const uint16_t windows[32] = {
        0x20AC, 0x0081, 0x201A, 0x0192, 0x201E, 0x2026, 0x2020, 0x2021, 0x02C6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x008D, 0x017D, 0x008F, 0x0090, 0x2018, 0x2019, 0x201C, 0x201D, 0x2022,
        0x2013, 0x2014, 0x02DC, 0x2122, 0x0161, 0x203A, 0x0153, 0x009D, 0x017E, 0x0178};
    bool is_dropped = (code < ' ' && !memchr("\t\n\f\r", (int)code, 4)) || code == 0x7F ||
                      (code >= 0xFDD0 && code <= 0xFDEF) || (code & 0xFFFE) == 0xFFFE;
    if (code == 0 || code > 0x10FFFF || (code >= 0xD800 && code < 0xE000))
        fl_buf_code_point(out, FL_REPLACEMENT);
    else if (!is_dropped)
        fl_buf_code_point(out, code >= 128 && code < 160 ? windows[code - 128] : code);
}

/* `rest` follows an "&". Returns the bytes of it that were a reference. */
static size_t add_reference(j_machine *m, fl_str rest)
{
    enum { LONGEST_NAME = 32, LONGEST_WITHOUT_END = 6 };
    size_t end = 0;
    if (fl_str_starts(rest, FL_STR("#"))) {
        int base = rest.len > 1 && (rest.ptr[1] | 0x20) == 'x' ? 16 : 10, digit;
        size_t first = end = base == 16 ? 2 : 1;
        uint32_t code = 0;
        for (; end < rest.len && (digit = fl_hex_digit(rest.ptr[end])) >= 0 && digit < base; end++)
            code = FL_MIN(code * (uint32_t)base + (uint32_t)digit, 0x110000);
        if (end == first)
            return 0;
        add_numbered(code, &m->text);
        return end + (end < rest.len && rest.ptr[end] == ';');
    }
    while (end < FL_MIN(rest.len, LONGEST_NAME) &&
           (fl_is_letter(rest.ptr[end]) || fl_is_digit(rest.ptr[end])))
        end++;
    j_spend(m, 64);
    if (end < rest.len && rest.ptr[end] == ';' &&
        j_add_entity((fl_str){rest.ptr, end + 1}, &m->text))
        return end + 1;
    for (end = FL_MIN(end, LONGEST_WITHOUT_END); end > 1; end--)
        if (j_add_entity((fl_str){rest.ptr, end}, &m->text))
            return end;
    return 0;
}

static j_value without_tags(j_machine *m, fl_str text)
{
    size_t start = m->text.len, at = 0;
    for (size_t tag; (tag = fl_str_find(text, FL_STR("<"), at)) != FL_NONE;) {
        bool is_comment = fl_str_starts(fl_str_from(text, tag), FL_STR("<!--"));
        fl_str closing = is_comment ? FL_STR("-->") : FL_STR(">");
        size_t end = fl_str_find(text, closing, is_comment ? tag + 4 : tag);
        if (end == FL_NONE)
            break;
        j_write(m, fl_str_slice(text, at, tag));
        at = end + closing.len;
    }
    j_write(m, fl_str_from(text, at));
    return j_take_text(m, start);
}

static j_value striptags(j_machine *m, const j_invocation *call)
{
    j_value bare = without_tags(m, j_text(j_stringify(m, call->self)));
    j_list words = *j_call_str_method(m, "split", bare, NULL, 0).list;
    size_t start = m->text.len;
    for (size_t i = 0; i < words.count; i++) {
        fl_str word = j_text(words.items[i]);
        fl_buf_text(&m->text, i ? " " : "");
        for (size_t at = 0; at < word.len; at++) {
            size_t taken = word.ptr[at] == '&' ? add_reference(m, fl_str_from(word, at + 1)) : 0;
            if (taken == 0)
                fl_buf_char(&m->text, word.ptr[at]);
            at += taken;
        }
    }
    return j_take_text(m, start);
}

typedef struct {
    j_value limit; /* of the characters that a link shows */
    fl_str attributes;
    j_list schemes;
} linking;

static size_t count_in(fl_str text, fl_str part)
{
    size_t count = 0;
    for (size_t at = 0; (at = fl_str_find(text, part, at)) != FL_NONE; at += part.len)
        count++;
    return count;
}

/* A word without the brackets and stops around it, but for those that close its own. The word is
 * escaped, unless it was markup. */
static fl_str core_of(fl_str word)
{
    static const char *const pairs[][2] = {{"(", ")"}, {"<", ">"}, {"&lt;", "&gt;"}};
    while (word.len > 0 &&
           (word.ptr[0] == '(' || word.ptr[0] == '<' || fl_str_starts(word, FL_STR("&lt;"))))
        word = fl_str_from(word, word.ptr[0] == '&' ? 4 : 1);
    fl_str core = word;
    while (core.len > 0 &&
           (memchr(")>.,", core.ptr[core.len - 1], 4) || fl_str_ends(core, FL_STR("&gt;"))))
        core.len -= core.ptr[core.len - 1] == ';' ? 4 : 1;
    for (size_t i = 0; i < FL_COUNT(pairs); i++) {
        fl_str closing = fl_cstr(pairs[i][1]);
        size_t opened = count_in(core, fl_cstr(pairs[i][0])), at;
        if (opened > count_in(core, closing))
            while (opened-- > 0 && (at = fl_str_find(word, closing, core.len)) != FL_NONE)
                core.len = at + closing.len;
    }
    return core;
}

static bool is_web_address(j_machine *m, fl_str text)
{
    return count_in(text, FL_STR(".")) + count_in(text, FL_STR(":")) > 0 &&
           j_matches(m,
                     "(?i)(?:(?:https?://|www\\.)(?:[\\w%-]+\\.)*(?:[a-z]{2,63}|xn--[\\w%]{2,59})"
                     "|(?:[\\w%-]{2,63}\\.)+(?:com|edu|gov|info|int|mil|net|org)"
                     "|https?://(?:\\d{1,3}(?:\\.\\d{1,3}){3}"
                     "|\\[(?:[\\da-f]{0,4}:){2}(?:[\\da-f]{0,4}:?){1,6}\\]))"
                     "(?::\\d{1,5})?(?:[/?#]\\S*)?\\Z",
                     text);
}

static bool is_mail_address(j_machine *m, fl_str text)
{
    return count_in(text, FL_STR("@")) > 0 && j_matches(m, "\\S+@\\w[\\w.-]*\\.\\w+\\Z", text);
}

static void write_link(j_machine *m, const char *scheme, fl_str address, fl_str attributes,
                       fl_str shown)
{
    j_spend(m, (address.len + attributes.len) / 8);
    fl_buf_printf(&m->text, "<a href=\"%s", scheme);
    fl_buf_str(&m->text, address);
    fl_buf_char(&m->text, '"');
    fl_buf_str(&m->text, attributes);
    fl_buf_char(&m->text, '>');
    fl_buf_str(&m->text, shown);
    fl_buf_text(&m->text, "</a>");
}

static void write_linked(j_machine *m, const linking *links, fl_str core)
{
    if (is_web_address(m, core)) {
        j_value shown = j_str(core);
        if (j_given(links->limit) && (int64_t)fl_utf8_length(core) > j_as_int(m, links->limit, 0))
            shown = j_operate(m, J_CONCAT,
                              j_slice(m, shown, (j_value[]){j_none(), links->limit, j_none()}),
                              j_str(FL_STR("...")));
        bool has_scheme =
            fl_str_starts(core, FL_STR("https://")) || fl_str_starts(core, FL_STR("http://"));
        write_link(m, has_scheme ? "" : "https://", core, links->attributes, j_text(shown));
    } else if (fl_str_starts(core, FL_STR("mailto:")) && is_mail_address(m, fl_str_from(core, 7))) {
        write_link(m, "", core, FL_STR(""), fl_str_from(core, 7));
    } else if (!fl_str_starts(core, FL_STR("www.")) && !fl_str_starts(core, FL_STR("@")) &&
               count_in(core, FL_STR(":")) == 0 && is_mail_address(m, core)) {
        write_link(m, "mailto:", core, FL_STR(""), core);
    } else {
        bool is_link = false;
        for (size_t i = 0; i < links->schemes.count; i++, j_spend(m, 1))
            is_link |= core.len > links->schemes.items[i].len &&
                       fl_str_starts(core, j_text(links->schemes.items[i]));
        if (is_link)
            write_link(m, "", core, links->attributes, core);
        else
            j_write(m, core);
    }
}

static fl_str link_attributes(j_machine *m, j_value nofollow, j_value target, j_value rel)
{
    j_value words = j_call_str_method(
        m, "split", j_str(j_truth(rel) ? j_as_text(m, rel) : FL_STR("")), NULL, 0);
    j_append(m, words, j_str(FL_STR("noopener")));
    if (j_truth(nofollow))
        j_append(m, words, j_str(FL_STR("nofollow")));
    j_sort(m, *words.list, words.list->items, false);
    size_t start = m->text.len;
    for (size_t i = 0; i < words.list->count; i++) {
        if (i > 0 && j_equal(m, words.list->items[i - 1], words.list->items[i]))
            continue;
        fl_buf_text(&m->text, i ? " " : " rel=\"");
        j_write(m, escaped(m, words.list->items[i]));
    }
    if (j_truth(target)) {
        fl_buf_text(&m->text, "\" target=\"");
        j_write(m, escaped(m, target));
    }
    fl_buf_char(&m->text, '"');
    return j_text(j_take_text(m, start));
}

static j_value urlize(j_machine *m, const j_invocation *call)
{
    linking links = {call->a[0], link_attributes(m, call->a[1], call->a[2], call->a[3]),
                     j_given(call->a[4]) ? j_items(m, call->a[4]) : (j_list){0}};
    for (size_t i = 0; i < links.schemes.count; i++)
        if (!j_matches(m, "[\\w.+-]{2,}:/{0,2}\\Z", j_as_text(m, links.schemes.items[i])))
            j_fail(m, "`%.*s` is no scheme, such as `ftp://`",
                   FL_STR_ARG(j_text(links.schemes.items[i])));
    fl_str text = escaped(m, call->self);
    size_t start = m->text.len, copied = 0;
    for (fl_str rest = fl_strip_start(text); rest.len > 0; j_spend(m, 8)) {
        size_t end = 0;
        for (size_t next = 0; next < rest.len && !fl_code_is_space(fl_utf8_next(rest, &next));)
            end = next;
        fl_str core = core_of((fl_str){rest.ptr, end});
        j_write(m, fl_str_slice(text, copied, (size_t)(core.ptr - text.ptr)));
        write_linked(m, &links, core);
        copied = (size_t)(core.ptr - text.ptr) + core.len;
        rest = fl_strip_start(fl_str_from(rest, end));
    }
    j_write(m, fl_str_from(text, copied));
    return j_take_text(m, start);
}

const j_builtin j_html_filters[] = {
    {"xmlattr", xmlattr, .parameters = "autospace"},
    {"striptags", striptags, .parameters = ""},
    {"urlize", urlize, .parameters = "trim_url_limit nofollow target rel extra_schemes"},
    {0},
};
