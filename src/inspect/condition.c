#include "inspect/condition.h"

#include "inspect/pattern.h"
#include "template/template.h"
#include "value/json.h"

#define DEEPEST 16

typedef struct {
    fl_str rest;
    fl_buf field;
    fl_value value;
    fl_arena arena;
} reader;

static bool take(reader *r, const char *text)
{
    if (!fl_str_starts(r->rest, fl_cstr(text)))
        return false;
    r->rest = fl_str_from(r->rest, strlen(text));
    return true;
}

/* A text, a number or a truth value, as JSON writes it. */
static bool take_value(reader *r, fl_value *out)
{
    bool is_text = fl_str_starts(r->rest, FL_STR("\""));
    size_t end = is_text, error_at;
    while (end < r->rest.len && !strchr(is_text ? "\"" : " )]", r->rest.ptr[end]))
        end += r->rest.ptr[end] == '\\' ? 2 : 1;
    end = FL_MIN(end + is_text, r->rest.len);
    fl_error ignored;
    if (!fl_json_parse((fl_str){r->rest.ptr, end}, &r->arena, out, &error_at, &ignored) ||
        out->kind == FL_NULL || out->kind > FL_TEXT)
        return false;
    r->rest = fl_str_from(r->rest, end);
    return true;
}

static bool take_member(reader *r)
{
    fl_value name;
    if (!take_value(r, &name) || name.kind != FL_TEXT)
        return false;
    fl_buf_printf(&r->field, "%s%.*s", r->field.len ? "." : "", FL_STR_ARG(fl_value_str(&name)));
    return true;
}

/* a, row["a b"], (a or {})["b"] or (a or []). The whole row has no name. */
static bool take_field(reader *r, int depth)
{
    if (take(r, "(")) {
        if (depth == DEEPEST || !take_field(r, depth + 1) ||
            !(take(r, " or {})") || take(r, " or [])")))
            return false;
    } else {
        size_t end = 0;
        while (end < r->rest.len &&
               (fl_is_letter(r->rest.ptr[end]) || r->rest.ptr[end] & 0x80 ||
                r->rest.ptr[end] == '_' ||
                (end > 0 && (fl_is_digit(r->rest.ptr[end]) || r->rest.ptr[end] == '.'))))
            end++;
        if (end == 0)
            return false;
        if (!fl_str_is((fl_str){r->rest.ptr, end}, FL_WHOLE_ROW))
            fl_buf_add(&r->field, r->rest.ptr, end);
        r->rest = fl_str_from(r->rest, end);
    }
    while (take(r, "["))
        if (!take_member(r) || !take(r, "]"))
            return false;
    return true;
}

/* Quotes stay where the text could be taken for something else. */
static void write_value(const fl_value *value, fl_buf *out)
{
    fl_str text = value->kind == FL_TEXT ? fl_value_str(value) : FL_STR("");
    bool is_bare = text.len > 0 && (fl_is_letter(text.ptr[0]) || text.ptr[0] & 0x80) &&
                   fl_str_trim(text).len == text.len &&
                   fl_str_word_index("null true false", text) == FL_NONE;
    (is_bare ? fl_value_print : fl_json_write)(value, out);
}

static bool read_item(reader *r, bool holds, fl_buf *out)
{
    if (!take_value(r, &r->value) || !take(r, " in (") || !take_field(r, 0) || !take(r, " or [])"))
        return false;
    while (take(r, " | map(attribute="))
        if (!take_member(r) || !take(r, ")"))
            return false;
    fl_buf_printf(out, "%s %s ", fl_buf_cstr(&r->field), holds ? "has" : "lacks");
    write_value(&r->value, out);
    return true;
}

static bool read_search(reader *r, bool holds, fl_buf *out)
{
    if (!take_value(r, &r->value) || r->value.kind != FL_TEXT || !take(r, ")"))
        return false;
    fl_sought sought = fl_sought_of_regex(fl_value_str(&r->value), &r->arena);
    char quote = sought.is_regex ? '/' : '"';
    fl_buf_printf(out, "%s %s %c%s%c", r->field.len ? fl_buf_cstr(&r->field) : "row",
                  holds ? "has" : "lacks", quote, sought.text, quote);
    return true;
}

static bool read_test(reader *r, bool holds, fl_buf *out)
{
    const char *start = r->rest.ptr;
    if (!take_field(r, 0))
        return false;
    const char *spelt = fl_arena_str(&r->arena, (fl_str){start, (size_t)(r->rest.ptr - start)}).ptr;
    if (take(r, " is search_within("))
        return read_search(r, holds, out);
    fl_buf_text(out, r->field.len ? fl_buf_cstr(&r->field) : FL_WHOLE_ROW);
    if (take(r, " is none")) {
        take(r, fl_arena_format(&r->arena, " or %s is undefined", spelt));
        fl_buf_text(out, holds ? " is null" : " is not null");
        return true;
    }
    if (!take(r, " == ") || !take_value(r, &r->value))
        return false;
    fl_buf_text(out, holds ? " = " : " is not ");
    write_value(&r->value, out);
    return true;
}

bool fl_condition_in_words(fl_str expression, fl_buf *out)
{
    reader r = {.rest = expression};
    size_t before = out->len;
    bool holds = !take(&r, "not "), ok = false;
    fl_str condition = r.rest;
    /* It may stand in brackets, and a field may start with one too. */
    for (int form = 0; form < 4 && !ok; form++) {
        bool in_brackets = form >= 2;
        r.rest = condition;
        r.field.len = 0;
        out->len = before;
        ok = (!in_brackets || take(&r, "(")) &&
             (form % 2 ? read_item : read_test)(&r, holds, out) &&
             (!in_brackets || take(&r, ")")) && r.rest.len == 0;
    }
    out->len = ok ? out->len : before;
    fl_buf_free(&r.field);
    fl_arena_free(&r.arena);
    return ok;
}
