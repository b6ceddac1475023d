/* Python's json.dumps, as Jinja's `tojson` calls it and as that of transformers does. */
#include "base/utf8.h"
#include "template/builtins/builtins.h"
#include "value/json.h"

typedef struct {
    bool sorts_keys, ascii_only, for_html, indents;
    fl_str indent, item_separator, key_separator;
} json_style;

static void write_string(j_machine *m, fl_str text, const json_style *style)
{
    fl_buf *out = &m->text;
    j_spend(m, text.len / 4);
    if (!style->ascii_only) {
        fl_json_write_text(text, out);
        return;
    }
    fl_buf_char(out, '"');
    for (size_t at = 0; at < text.len;) {
        uint32_t code = fl_utf8_next(text, &at);
        if (code < ' ' || code == '"' || code == '\\')
            fl_json_write_escape((char)code, out);
        else if (code > 0xFFFF)
            fl_buf_printf(out, "\\u%04x\\u%04x", 0xD7C0 + (code >> 10), 0xDC00 + (code & 0x3FF));
        else if (code > '~' || (style->for_html && strchr("<>&'", (int)code)))
            fl_buf_printf(out, "\\u%04x", code);
        else
            fl_buf_char(out, (char)code);
    }
    fl_buf_char(out, '"');
}

static void write_scalar(j_machine *m, j_value value)
{
    j_require_defined(m, value);
    if (value.kind > J_FLOAT)
        j_fail(m, "cannot write %s as JSON%s", j_type_name(value),
               value.kind >= J_RANGE && value.kind <= J_GENERATOR ? "; add `| list` first" : "");
    fl_value plain = j_export(m, value, &m->arena);
    fl_json_write(&plain, &m->text);
}

static void break_line(j_machine *m, const json_style *style, size_t level)
{
    fl_buf_text(&m->text, style->indents ? "\n" : "");
    for (size_t i = 0; style->indents && i < level; i++)
        j_write(m, style->indent);
}

static void write_value(j_machine *m, j_value value, const json_style *style, size_t level);

static void write_member(j_machine *m, const j_value *pair, const json_style *style, size_t level)
{
    j_value key = pair[0];
    if (key.kind != J_STR) {
        size_t start = m->text.len;
        write_scalar(m, key);
        key = j_take_text(m, start);
    }
    write_string(m, j_text(key), style);
    j_write(m, style->key_separator);
    write_value(m, pair[1], style, level);
}

static void write_value(j_machine *m, j_value value, const json_style *style, size_t level)
{
    bool is_dict = value.kind == J_DICT;
    if (value.kind == J_STR) {
        write_string(m, j_text(value), style);
        return;
    }
    if (!is_dict && value.kind != J_LIST && value.kind != J_TUPLE) {
        write_scalar(m, value);
        return;
    }
    j_enter(m);
    j_list items = j_items(m, is_dict ? j_view(m, value, J_ITEMS) : value);
    if (is_dict && style->sorts_keys)
        j_sort(m, items, j_items(m, value).items, false);
    fl_buf_char(&m->text, is_dict ? '{' : '[');
    for (size_t i = 0; i < items.count; i++) {
        j_write(m, i ? style->item_separator : FL_STR(""));
        break_line(m, style, level + 1);
        if (is_dict)
            write_member(m, items.items[i].list->items, style, level + 1);
        else
            write_value(m, items.items[i], style, level + 1);
    }
    if (items.count > 0)
        break_line(m, style, level);
    fl_buf_char(&m->text, is_dict ? '}' : ']');
    m->depth--;
}

static j_value dump(j_machine *m, j_value value, json_style style, j_value indent,
                    j_value separators)
{
    if ((style.indents = j_given(indent)))
        style.indent = j_text(indent.kind == J_STR ? indent
                                                   : j_operate(m, J_MULTIPLY, j_str(FL_STR(" ")),
                                                               j_int(j_as_int(m, indent, 0))));
    style.item_separator = style.indents ? FL_STR(",") : FL_STR(", ");
    style.key_separator = FL_STR(": ");
    if (j_given(separators)) {
        style.item_separator = j_as_text(m, j_subscript(m, separators, j_int(0)));
        style.key_separator = j_as_text(m, j_subscript(m, separators, j_int(1)));
    }
    size_t start = m->text.len;
    write_value(m, value, &style, 0);
    j_value text = j_take_text(m, start);
    text.flavour = style.for_html;
    return text;
}

static j_value for_jinja(j_machine *m, const j_invocation *call)
{
    return dump(m, call->self,
                (json_style){.sorts_keys = true, .ascii_only = true, .for_html = true}, call->a[0],
                j_none());
}

static j_value for_chat(j_machine *m, const j_invocation *call)
{
    return dump(m, call->self,
                (json_style){.ascii_only = j_truth(call->a[0]), .sorts_keys = j_truth(call->a[3])},
                call->a[1], call->a[2]);
}

const j_builtin j_json_filters[] = {
    {"tojson", for_chat, "ensure_ascii indent separators sort_keys", .dialects = J_IN_CHATS},
    {"tojson", for_jinja, "indent", .dialects = (uint8_t)~J_IN_CHATS},
    {0},
};
