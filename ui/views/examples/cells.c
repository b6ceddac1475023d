#include "ui/views/examples/cells.h"

#include <stdlib.h>

#include "base/number.h"
#include "example/flaws.h"
#include "example/tags.h"
#include "template/dialects/messages.h"
#include "tokenize/alignment.h"
#include "ui/views/values.h"

static void brief_content(const fl_value *turn, size_t limit, fl_buf *out)
{
    const fl_value *content = fl_map_get(turn, FL_STR("content")),
                   *calls = fl_message_get(turn, "tool_calls", FL_LIST);
    content = content ? content : fl_map_get(turn, FL_STR("value"));
    for (size_t i = 0; content && content->kind == FL_LIST && i < content->len; i++)
        if (fl_message_get(&content->items[i], "text", FL_TEXT))
            content = fl_message_get(&content->items[i], "text", FL_TEXT);
    if (!fl_holds_something(content) && fl_holds_something(calls))
        fl_buf_printf(out, "call %.*s",
                      FL_STR_ARG(fl_message_text(fl_function_of(calls->items), "name")));
    else
        ui_value_brief(content, NULL, limit, out);
}

bool ui_turn_brief(const fl_value *value, size_t limit, fl_buf *out)
{
    fl_value alone = fl_list(value, value != NULL);
    if (!fl_is_chat(&alone))
        return false;
    fl_str role = fl_message_text(value, "role");
    fl_buf_str(out, role.len ? role : fl_message_text(value, "from"));
    fl_buf_text(out, ": ");
    brief_content(value, limit, out);
    return true;
}

/* The opening question tells chats apart, and the last answer a pair's sides. */
static void brief_chat(const fl_value *turns, bool by_last, size_t limit, fl_buf *out)
{
    const fl_value *turn = &turns->items[by_last ? turns->len - 1 : 0];
    if (!by_last && turns->len > 1 &&
        (fl_is_turn_of(turn, "system") || fl_str_is(fl_message_text(turn, "from"), "system")))
        turn++;
    fl_buf_printf(out, "%s turn%s: ", fl_grouped(turns->len).text, fl_plural(turns->len));
    brief_content(turn, limit, out);
}

static void brief_words(const fl_value *words, size_t limit, fl_buf *out)
{
    for (size_t i = 0, end = out->len + limit; i < words->len && out->len < end; i++) {
        fl_buf_text(out, i ? " " : "");
        ui_value_brief(&words->items[i], NULL, limit, out);
    }
}

static void brief_tags(const fl_value *tags, const fl_type *classes, size_t limit, fl_buf *out)
{
    for (size_t i = 0, end = out->len + limit; i < tags->len && out->len < end; i++) {
        fl_str name = fl_tag_at(tags, classes, i).name;
        fl_value tag = name.len ? fl_text(name) : tags->items[i];
        fl_buf_text(out, i ? " " : "");
        ui_value_brief(&tag, NULL, limit, out);
    }
}

static bool brief_spans(const fl_example *example, const fl_value *row, const fl_value *given,
                        size_t limit, fl_buf *out)
{
    fl_value body = fl_example_part(row, example->body);
    fl_str text = body.kind == FL_TEXT ? fl_value_str(&body) : FL_STR("");
    fl_given_spans spans = {0};
    fl_error unreadable;
    bool ok = fl_read_given_spans(given, text, &spans, &unreadable);
    for (size_t i = 0, end = out->len + limit; ok && i < spans.count && out->len < end; i++) {
        const fl_given_span *span = &spans.items[i];
        fl_value words = span->said ? *span->said
                                    : fl_text(fl_str_slice(text, span->first_byte, span->end_byte));
        fl_buf_text(out, i ? " · " : "");
        ui_value_brief(&words, NULL, limit, out);
    }
    fl_buf_text(out, ok && spans.count == 0 ? "(none)" : "");
    free(spans.items);
    return ok;
}

static ui_style brief_labels(const fl_example *example, const fl_value *row, const fl_value *value,
                             size_t limit, fl_buf *out)
{
    bool is_flawed = fl_example_flaws(example, row);
    fl_buf_text(out, is_flawed ? "! " : "");
    if (example->kind == FL_TAG_EXAMPLE && value->kind == FL_LIST)
        brief_tags(value, example->classes, limit, out);
    else if (example->kind == FL_TAG_EXAMPLE || !brief_spans(example, row, value, limit, out))
        ui_value_brief(value, NULL, limit, out);
    return is_flawed ? UI_BAD : UI_PLAIN;
}

ui_style ui_cell_brief(const fl_schema *schema, const fl_value *row, size_t column, size_t limit,
                       fl_buf *out)
{
    const fl_field *field = &schema->fields[column];
    const fl_value *value = fl_map_near(row, field->name, column);
    if (!value || value->kind < FL_LIST || value->len == 0)
        return ui_value_brief(value, field->type, limit, out);
    fl_examples examples = fl_examples_in(schema, row, NULL);
    const fl_example *example = fl_example_at(&examples, field->name);
    fl_example_kind kind = example ? example->kind : FL_NO_EXAMPLE;
    if (fl_is_chat(value))
        brief_chat(value, kind == FL_PAIR_EXAMPLE && !fl_str_eq(field->name, example->prompt),
                   limit, out);
    else if (!fl_example_is_labelled(example))
        return ui_value_brief(value, field->type, limit, out);
    else if (fl_str_eq(field->name, example->labels))
        return brief_labels(example, row, value, limit, out);
    else
        brief_words(value, limit, out);
    return UI_PLAIN;
}
