#include "ui/views/values.h"

#include "base/number.h"
#include "base/unicode.h"
#include "base/utf8.h"
#include "value/json.h"

/* An outline stops here. The field tree still leads to every part. */
#define LONGEST_OUTLINE ((size_t)256 << 10)

static const char *file_kind(fl_str bytes)
{
    static const struct {
        size_t at;
        const char *sign, *name;
    } signs[] = {{1, "PNG", "PNG image"},  {0, "\xFF\xD8\xFF", "JPEG image"},
                 {0, "GIF8", "GIF image"}, {8, "WEBP", "WebP image"},
                 {8, "WAVE", "WAV audio"}, {0, "fLaC", "FLAC audio"},
                 {0, "OggS", "Ogg audio"}, {0, "ID3", "MP3 audio"},
                 {4, "ftyp", "MP4 media"}, {0, "%PDF", "PDF"}};
    for (size_t i = 0; i < FL_COUNT(signs); i++)
        if (bytes.len > signs[i].at &&
            fl_str_starts(fl_str_from(bytes, signs[i].at), fl_cstr(signs[i].sign)))
            return signs[i].name;
    return "binary";
}

static void brief_container(const fl_value *value, const fl_type *type, size_t limit, fl_buf *out)
{
    size_t end = out->len + limit;
    bool is_list = value->kind == FL_LIST;
    fl_buf_char(out, is_list ? '[' : '{');
    for (size_t i = 0; i < value->len && out->len < end; i++) {
        fl_buf_text(out, i ? ", " : "");
        if (!is_list)
            fl_buf_printf(out, "%.*s: ", FL_STR_ARG(value->members[i].key));
        ui_value_brief(is_list ? &value->items[i] : &value->members[i].value,
                       is_list ? (type ? type->item : NULL)
                               : fl_schema_field(type, value->members[i].key, i),
                       end - FL_MIN(end, out->len), out);
    }
    fl_buf_char(out, is_list ? ']' : '}');
}

ui_style ui_value_brief(const fl_value *value, const fl_type *type, size_t limit, fl_buf *out)
{
    if (!value || value->kind == FL_NULL || (value->kind == FL_TEXT && value->len == 0)) {
        fl_buf_text(out, !value ? "(absent)" : value->kind == FL_NULL ? "null" : "\"\"");
        return UI_DIM;
    }
    if (value->kind == FL_BYTES) {
        fl_buf_printf(out, "<%s, %s bytes>", file_kind(fl_value_str(value)),
                      fl_grouped(value->len).text);
        return UI_MARK;
    }
    if (value->kind == FL_TEXT || value->kind == FL_BIGINT) {
        fl_buf_add(out, value->text,
                   fl_utf8_valid_prefix((fl_str){value->text, FL_MIN(value->len, limit)}));
    } else if (value->kind >= FL_LIST) {
        brief_container(value, type, limit, out);
    } else {
        fl_json_write(value, out);
        if (fl_type_label(type, value).ptr)
            fl_buf_printf(out, " %.*s", FL_STR_ARG(fl_type_label(type, value)));
    }
    return fl_is_number(value) ? UI_NUMBER : value->kind == FL_BOOL ? UI_KEYWORD : UI_PLAIN;
}

const char *ui_value_kind(const fl_value *value)
{
    static const char *const names[] = {"",      "bool", "int",   "int",  "int",
                                        "float", "str",  "bytes", "list", "object"};
    return value ? names[value->kind] : "";
}

static void outline(const fl_value *value, const fl_type *type, int indent, ui_rich *out);

static void outline_part(fl_str name, const fl_value *value, const fl_type *type, int indent,
                         ui_rich *out)
{
    ui_rich_print(out, UI_DIM, "%*s%.*s: ", indent, "", FL_STR_ARG(name));
    if (value->kind >= FL_LIST && value->len > 0)
        ui_rich_add(out, UI_PLAIN, FL_STR("\n"));
    outline(value, type, indent + 2, out);
}

static void outline_turn(const fl_value *turn, const fl_value *role, ui_rich *out)
{
    fl_buf title = {0};
    fl_buf_recase(&title, fl_value_str(role), FL_UPPER);
    ui_rich_print(out, UI_ACCENT | UI_BOLD, "%s\n", fl_buf_cstr(&title));
    fl_buf_free(&title);
    for (const fl_member *member = turn->members; member < turn->members + turn->len; member++) {
        if (member->value.kind == FL_TEXT &&
            fl_str_word_index("content value", member->key) != FL_NONE)
            outline(&member->value, NULL, 0, out);
        else if (&member->value != role)
            outline_part(member->key, &member->value, NULL, 0, out);
    }
}

static void outline(const fl_value *value, const fl_type *type, int indent, ui_rich *out)
{
    if (!value || value->kind < FL_LIST || value->len == 0) {
        fl_buf text = {0};
        ui_style style = ui_value_brief(value, type, LONGEST_OUTLINE, &text);
        fl_buf_char(&text, '\n');
        ui_rich_add(out, style, fl_buf_view(&text));
        fl_buf_free(&text);
        return;
    }
    for (size_t i = 0; i < value->len && out->text.len < LONGEST_OUTLINE; i++) {
        char number[FL_NUMBER_SIZE];
        const fl_value *item = value->kind == FL_LIST ? &value->items[i] : NULL,
                       *role = fl_map_get(item, FL_STR("role"));
        role = role ? role : fl_map_get(item, FL_STR("from"));
        if (item && role && role->kind == FL_TEXT)
            outline_turn(item, role, out);
        else if (item)
            outline_part((fl_str){number, fl_print_uint(i, number)}, item, type ? type->item : NULL,
                         indent, out);
        else
            outline_part(value->members[i].key, &value->members[i].value,
                         fl_schema_field(type, value->members[i].key, i), indent, out);
    }
}

void ui_value_outline(const fl_value *value, const fl_type *type, ui_rich *out)
{
    outline(value, type, 0, out);
    if (out->text.len >= LONGEST_OUTLINE)
        ui_rich_add(out, UI_DIM, FL_STR("… choose a part in the field tree to read on"));
}
