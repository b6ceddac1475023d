/* str() and repr(). */
#include <utf8proc.h>

#include "base/number.h"
#include "base/utf8.h"
#include "template/machine.h"

bool j_is_printable(uint32_t code)
{
    utf8proc_category_t category = utf8proc_category((int32_t)code);
    return code == ' ' || (category != UTF8PROC_CATEGORY_CN && category < UTF8PROC_CATEGORY_ZS);
}

static void write_quoted(j_machine *m, fl_str text, bool is_bytes)
{
    fl_buf *out = &m->text;
    char quote = fl_str_find(text, FL_STR("'"), 0) != FL_NONE &&
                         fl_str_find(text, FL_STR("\""), 0) == FL_NONE
                     ? '"'
                     : '\'';
    j_spend(m, text.len / 2);
    fl_buf_text(out, is_bytes ? "b" : "");
    fl_buf_char(out, quote);
    for (size_t at = 0; at < text.len;) {
        uint32_t code = is_bytes ? (unsigned char)text.ptr[at++] : fl_utf8_next(text, &at);
        if (code == (uint32_t)quote || code == '\\')
            fl_buf_printf(out, "\\%c", (char)code);
        else if (code == '\n' || code == '\r' || code == '\t')
            fl_buf_text(out, code == '\n' ? "\\n" : code == '\r' ? "\\r" : "\\t");
        else if (j_is_printable(code) && (!is_bytes || code < 0x80))
            fl_buf_code_point(out, code);
        else
            fl_buf_printf(out,
                          code < 0x100     ? "\\x%02x"
                          : code < 0x10000 ? "\\u%04x"
                                           : "\\U%08x",
                          code);
    }
    fl_buf_char(out, quote);
}

static void write_items(j_machine *m, j_value value, const char *opening, const char *closing)
{
    j_enter(m);
    fl_buf_text(&m->text, opening);
    for (size_t i = 0; i < value.list->count; i++) {
        if (i > 0)
            fl_buf_text(&m->text, value.kind >= J_DICT && i % 2 ? ": " : ", ");
        j_spend(m, 4);
        j_write_repr(m, value.list->items[i]);
    }
    fl_buf_text(&m->text, closing);
    m->depth--;
}

void j_write_repr(j_machine *m, j_value value)
{
    static const char *const views[] = {"dict_keys([", "dict_values([", "dict_items(["};
    fl_buf *out = &m->text;
    switch (value.kind) {
    case J_NONE:
    case J_UNDEFINED:
        fl_buf_text(out, value.kind == J_NONE ? "None" : "Undefined");
        break;
    case J_BOOL:
        fl_buf_text(out, value.integer ? "True" : "False");
        break;
    case J_INT:
        fl_buf_int(out, value.integer);
        break;
    case J_BIG:
        j_write(m, j_text(value));
        break;
    case J_FLOAT:
        fl_buf_double(out, value.real);
        break;
    case J_STR:
    case J_BYTES:
        fl_buf_text(out, value.flavour ? "Markup(" : "");
        write_quoted(m, j_text(value), value.kind == J_BYTES);
        fl_buf_text(out, value.flavour ? ")" : "");
        break;
    case J_LIST:
        write_items(m, value, "[", "]");
        break;
    case J_TUPLE:
        write_items(m, value, "(", value.list->count == 1 ? ",)" : ")");
        break;
    case J_RANGE:
        fl_buf_text(out, value.list->label);
        break;
    case J_VIEW:
        write_items(m, value, views[value.flavour], "])");
        break;
    case J_DICT:
        write_items(m, value, "{", "}");
        break;
    case J_NAMESPACE:
        if (value.flavour == J_MODULE)
            j_write(m, fl_cstr(value.list->label));
        else
            write_items(m, value, "<Namespace {", "}>");
        break;
    default:
        /* Python prints an address here, which is never what was meant. */
        j_fail(m, "cannot print a %s; %s", j_type_name(value),
               value.kind == J_GENERATOR
                   ? "add `| list` or `| join`"
                   : "call it with (), or write x['name'] for a key that is also a method's name");
    }
}

void j_write_str(j_machine *m, j_value value)
{
    if (value.kind == J_STR)
        j_write(m, j_text(value));
    else if (value.kind != J_UNDEFINED)
        j_write_repr(m, value);
    else if (m->template->dialect == FL_JINJA_TASK)
        j_use_undefined(m, value);
    else if (!m->printed_undefined && value.origin &&
             (value.origin->kind == J_NAME || value.origin->kind == J_ATTRIBUTE))
        m->printed_undefined = value.origin;
}

j_value j_stringify(j_machine *m, j_value value)
{
    if (value.kind == J_STR)
        return value;
    size_t start = m->text.len;
    j_write_str(m, value);
    return j_take_text(m, start);
}

j_value j_escape(j_machine *m, j_value value)
{
    static const char specials[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&#34;", "&#39;"};
    value = j_stringify(m, value);
    size_t start = m->text.len;
    for (size_t i = 0; i < value.len; i++) {
        const char *special =
            value.flavour ? NULL : memchr(specials, value.text[i], sizeof specials - 1);
        fl_buf_str(&m->text,
                   special ? fl_cstr(entities[special - specials]) : (fl_str){value.text + i, 1});
    }
    value = j_take_text(m, start);
    value.flavour = J_MARKUP;
    return value;
}
