#include "audit/describe.h"

#include "base/number.h"
#include "value/json.h"
#include "value/twins.h"

void fl_summary_dtype(const fl_field_summary *field, fl_buf *out)
{
    if (field->type->item)
        fl_buf_text(out, "list");
    else
        fl_type_dtype(field->type, out);
}

bool fl_summary_is_class(const fl_field_summary *field)
{
    uint64_t present = field->rows - field->nulls;
    return field->top_count > 0 && field->lengths[FL_CHARACTERS].longest <= 64 &&
           (field->distinct <= FL_HISTOGRAM_BARS ||
            (field->bar_count == 0 && field->distinct * 2 <= present));
}

/* Whether `path` is at or inside `own`, in which "[]" stands for any item. */
static bool covers(const char *own, fl_str path)
{
    size_t at = 0;
    for (; *own; own++) {
        if (at == path.len || path.ptr[at++] != *own)
            return false;
        while (own[0] == '[' && own[1] == ']' && at < path.len && fl_is_digit(path.ptr[at]))
            at++;
    }
    return at == path.len || path.ptr[at] == '.' || path.ptr[at] == '[';
}

size_t fl_summary_for_path(const fl_summaries *fields, fl_str path)
{
    size_t best = FL_NONE, longest = 0;
    for (size_t i = 0; i < fields->count; i++) {
        const char *own = fields->items[i].path;
        if (covers(own, path) && (best == FL_NONE || strlen(own) > longest)) {
            best = i;
            longest = strlen(own);
        }
    }
    return best;
}

void fl_summary_first_place(const fl_field_summary *field, fl_buf *out)
{
    for (const char *at = field->path; *at; at++) {
        fl_buf_char(out, *at);
        fl_buf_text(out, at[0] == '[' && at[1] == ']' ? "0" : "");
    }
}

void fl_frequency_describe(const fl_field_summary *field, const fl_frequency *value, fl_buf *out)
{
    fl_str label = fl_type_label(field->type, &value->value);
    if (label.ptr)
        fl_buf_str(out, label);
    else
        fl_class_print(&value->value, out);
}

void fl_summary_describe(const fl_field_summary *field, fl_buf *out)
{
    uint64_t present = field->rows - field->nulls;
    bool in_tokens = field->lengths[FL_TOKENS_LONG].count > 0;
    const fl_lengths *lengths = &field->lengths[in_tokens ? FL_TOKENS_LONG : FL_CHARACTERS];
    if (fl_summary_is_class(field)) {
        for (size_t i = 0; i < FL_MIN(field->top_count, 4); i++) {
            fl_buf_text(out, i ? "  " : "");
            fl_frequency_describe(field, &field->top[i], out);
            fl_buf_printf(out, " (%.1f%%)", fl_percent(field->top[i].count, present));
        }
        return;
    }
    fl_buf_text(out, present > 1 && field->distinct == present && !field->is_estimated ? "unique; "
                                                                                       : "");
    if (field->least.kind != FL_NULL) {
        fl_json_write(&field->least, out);
        fl_buf_text(out, " to ");
        fl_json_write(&field->most, out);
        fl_buf_printf(out, ", mean %.6g", field->mean);
    } else if (lengths->count > 0) {
        fl_buf_printf(out, "%s p50 %s, p95 %s, max %s",
                      field->type->item ? "items"
                      : in_tokens       ? "tokens"
                                        : "characters",
                      fl_grouped(fl_lengths_percentile(lengths, 50)).text,
                      fl_grouped(fl_lengths_percentile(lengths, 95)).text,
                      fl_grouped(lengths->longest).text);
    }
}

bool fl_frequency_as_null_word(const fl_frequency *value, fl_buf *out)
{
    size_t start = out->len;
    fl_value_print(&value->value, out);
    fl_str word = fl_str_from(fl_buf_view(out), start);
    return !value->is_cut && !memchr(word.ptr, ',', word.len) && !memchr(word.ptr, '\0', word.len);
}
