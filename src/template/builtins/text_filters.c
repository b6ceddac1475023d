/* Jinja's filters on text. Most take str() of their input first. */
#include "base/utf8.h"
#include "template/builtins/builtins.h"

/* Markup stays markup. */
static j_value like(j_value original, j_value result)
{
    result.flavour = original.flavour;
    return result;
}

static j_value trim(j_machine *m, const j_invocation *call)
{
    j_value text = j_stringify(m, call->self);
    return like(text, j_given(call->a[0]) ? j_call_str_method(m, "strip", text, call->a, 1)
                                          : j_str(fl_strip(j_text(text))));
}

static j_value recase(j_machine *m, const j_invocation *call)
{
    j_value text = j_stringify(m, call->self);
    return like(text, j_recase(m, j_text(text), (fl_case)call->variant));
}

static j_value capitalize(j_machine *m, const j_invocation *call)
{
    j_value text = j_stringify(m, call->self);
    return like(text, j_capitalize(m, j_text(text)));
}

static j_value string(j_machine *m, const j_invocation *call)
{
    j_value text = j_stringify(m, call->self);
    text.flavour |= (uint8_t)call->variant;
    return text;
}

static j_value escape(j_machine *m, const j_invocation *call)
{
    return j_escape(m, call->variant ? j_str(j_text(j_stringify(m, call->self))) : call->self);
}

static j_value fallback(j_machine *m, const j_invocation *call)
{
    (void)m;
    bool stands = call->self.kind != J_UNDEFINED && (!j_truth(call->a[1]) || j_truth(call->self));
    return stands ? call->self : call->a[0].kind ? call->a[0] : j_str(FL_STR(""));
}

static j_value replace(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(j_stringify(m, call->self)), old = j_text(j_stringify(m, call->a[0])),
           new = j_text(j_stringify(m, call->a[1]));
    return j_replace(m, text, old, new, (uint64_t)j_as_int(m, call->a[2], -1));
}

static j_value center(j_machine *m, const j_invocation *call)
{
    return j_call_str_method(m, "center", j_stringify(m, call->self),
                             (j_value[]){j_int(j_as_int(m, call->a[0], 80))}, 1);
}

/* Unlike str.title, a word here starts only after a space, a hyphen or an opening bracket. */
static j_value title(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(j_stringify(m, call->self));
    size_t start = m->text.len;
    bool starts_word = true;
    for (size_t at = 0; at < text.len; j_spend(m, 1)) {
        uint32_t code = fl_utf8_next(text, &(size_t){at});
        fl_buf_recase_next(&m->text, text, &at, starts_word ? FL_UPPER : FL_LOWER);
        starts_word = fl_code_is_space(code) || (code < 0x80 && memchr("-({[<", (int)code, 5));
    }
    return j_take_text(m, start);
}

static j_value truncate_text(j_machine *m, const j_invocation *call)
{
    int64_t length = j_as_int(m, call->a[0], 255), leeway = j_as_int(m, call->a[3], 5);
    fl_str end = call->a[2].kind ? j_as_text(m, call->a[2]) : FL_STR("...");
    int64_t end_length = call->a[2].kind ? (int64_t)fl_utf8_length(end) : 3;
    if (length < end_length || leeway < 0)
        j_fail(m, "`truncate` needs a length of at least %" PRId64 ", and a leeway of at least 0",
               end_length);
    if ((call->self.kind == J_STR && call->self.len <= length) ||
        (int64_t)j_length(m, call->self) - leeway <= length)
        return call->self;
    fl_str text = j_as_text(m, call->self);
    text.len = fl_utf8_offset(text, (size_t)(length - end_length));
    const char *space = j_truth(call->a[1]) ? NULL : memrchr(text.ptr, ' ', text.len);
    return j_operate(m, J_CONCAT,
                     j_str((fl_str){text.ptr, space ? (size_t)(space - text.ptr) : text.len}),
                     j_str(end));
}

size_t j_keeps_below(const j_builtin *filter, const j_value *arguments, size_t count)
{
    if (filter->run == string && !filter->variant && count == 0)
        return SIZE_MAX;
    return filter->run == truncate_text && count == 1 && arguments && arguments->kind == J_INT &&
                   arguments->integer >= 3
               ? (size_t)arguments->integer
               : 0;
}

static j_value indent(j_machine *m, const j_invocation *call)
{
    j_value margin = call->a[0].kind == J_STR ? call->a[0]
                                              : j_operate(m, J_MULTIPLY, j_str(FL_STR(" ")),
                                                          j_int(j_as_int(m, call->a[0], 4)));
    j_list lines = *j_call_str_method(m, "splitlines",
                                      j_operate(m, J_ADD, call->self, j_str(FL_STR("\n"))), NULL, 0)
                        .list;
    size_t start = m->text.len;
    for (size_t i = 0; i < lines.count; i++) {
        fl_buf_text(&m->text, i ? "\n" : "");
        if (i == 0 ? j_truth(call->a[1]) : lines.items[i].len > 0 || j_truth(call->a[2]))
            j_write(m, j_text(margin));
        j_write(m, j_text(lines.items[i]));
    }
    return like(call->self, j_take_text(m, start));
}

static j_value wordcount(j_machine *m, const j_invocation *call)
{
    fl_str text = j_text(j_stringify(m, call->self));
    int64_t words = 0;
    bool in_word = false;
    for (size_t at = 0; at < text.len; j_spend(m, 1)) {
        uint32_t code = fl_utf8_next(text, &at);
        bool was_in_word = in_word;
        in_word = code == '_' || fl_code_is_letter(code) || fl_code_is_number(code);
        words += in_word && !was_in_word;
    }
    return j_int(words);
}

static j_value format(j_machine *m, const j_invocation *call)
{
    return j_percent(m, j_text(j_stringify(m, call->self)),
                     call->all->keywords.kind ? call->all->keywords
                                              : j_argument_tuple(m, call->all));
}

static void write_url_part(j_machine *m, j_value value, bool in_query)
{
    fl_str text = j_text(j_stringify(m, value));
    for (size_t i = 0; i < text.len; i++, j_spend(m, 4)) {
        char c = text.ptr[i];
        bool plain = fl_is_letter(c) || fl_is_digit(c) || memchr("_.-~/", c, in_query ? 4 : 5);
        if (plain || (in_query && c == ' '))
            fl_buf_char(&m->text, (char)(plain ? c : '+'));
        else
            fl_buf_printf(&m->text, "%%%02X", (unsigned char)c);
    }
}

static j_value urlencode(j_machine *m, const j_invocation *call)
{
    size_t start = m->text.len;
    j_value pairs = j_collection(m, J_DICT, 0);
    if (call->self.kind < J_LIST)
        write_url_part(m, call->self, false);
    else
        j_update(m, pairs, call->self);
    for (size_t i = 0; i < pairs.list->count; i++) {
        fl_buf_text(&m->text, i % 2 ? "=" : i ? "&" : "");
        write_url_part(m, pairs.list->items[i], true);
    }
    return j_take_text(m, start);
}

static j_value highlight(j_machine *m, const j_invocation *call)
{
    return j_operate(
        m, J_ADD, j_operate(m, J_ADD, j_str(FL_STR("<span style='color: #F08080'>")), call->self),
        j_str(FL_STR("</span>")));
}

const j_builtin j_text_filters[] = {
    {"string", string, .parameters = ""},
    {"safe", string, "", .variant = J_MARKUP},
    {"trim", trim, .parameters = "chars"},
    {"lower", recase, "", .variant = FL_LOWER},
    {"upper", recase, "", .variant = FL_UPPER},
    {"capitalize", capitalize, .parameters = ""},
    {"title", title, .parameters = ""},
    {"default", fallback, .parameters = "default_value boolean"},
    {"d", fallback, .parameters = "default_value boolean"},
    {"replace", replace, "old new count", .required = 2},
    {"truncate", truncate_text, .parameters = "length killwords end leeway"},
    {"indent", indent, .parameters = "width first blank"},
    {"center", center, .parameters = "width"},
    {"wordcount", wordcount, .parameters = ""},
    {"format", .run = format},
    {"escape", escape, .parameters = ""},
    {"e", escape, .parameters = ""},
    {"forceescape", escape, "", .variant = 1},
    {"urlencode", urlencode, .parameters = ""},
    {"highlight", highlight, "", .dialects = J_IN_PROMPTS},
    {0},
};
