#include "ui/views/values.h"

#include "base/number.h"

#include "base/utf8.h"
#include "ui/views/labels.h"
#include "value/json.h"
#include "value/roles.h"
#include "value/twins.h"

/* An outline stops here. The field tree still leads to every part. */
#define LONGEST_OUTLINE ((size_t)256 << 10)

/* A longer text is no class. */
#define LONGEST_LABEL 48

void ui_describe_media(const fl_media *media, fl_buf *out)
{
    fl_buf_text(out, media->format);
    if (media->width)
        fl_buf_printf(out, ", %u×%u", media->width, media->height);
    if (media->rate)
        fl_buf_printf(out, ", %.2f s, %g kHz", media->seconds, media->rate / 1000.0);
    if (media->channels > 2)
        fl_buf_printf(out, ", %u channels", media->channels);
    else if (media->channels)
        fl_buf_text(out, media->channels == 1 ? ", mono" : ", stereo");
    if (media->bytes.len)
        fl_buf_printf(out, ", %s bytes", fl_grouped(media->bytes.len).text);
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
    if (value->kind == FL_BYTES || fl_media_kind_of(value) >= FL_IMAGE) {
        fl_media media = fl_media_of(value);
        fl_buf_char(out, '<');
        ui_describe_media(&media, out);
        fl_buf_char(out, '>');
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

ui_style ui_choice_brief(const fl_value *value, size_t limit, fl_buf *out)
{
    const char *quote = fl_class_needs_quotes(value) && value->len > 0 ? "\"" : "";
    fl_buf_text(out, quote);
    ui_style style = ui_value_brief(value, NULL, limit, out);
    fl_buf_text(out, quote);
    return style;
}

ui_style ui_field_brief(fl_str name, const fl_value *value, const fl_type *type, size_t limit,
                        fl_buf *out)
{
    size_t start = out->len;
    ui_style style = ui_value_brief(value, type, limit, out);
    if (style == UI_DIM || value->kind == FL_DOUBLE || value->kind > FL_TEXT ||
        out->len - start > LONGEST_LABEL || !fl_is_class_field(name, type))
        return style;
    fl_str label = fl_type_label(type, value);
    return ui_label_style(name, label.ptr ? label : fl_str_from(fl_buf_view(out), start));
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
        const fl_value *item = value->kind == FL_LIST ? &value->items[i] : NULL;
        if (item)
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
