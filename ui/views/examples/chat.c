/* A chat, as its turns. */
#include "base/number.h"
#include "base/unicode.h"
#include "template/dialects/messages.h"
#include "template/dialects/transcript.h"
#include "ui/views/examples/drawing.h"
#include "ui/views/values.h"
#include "value/json.h"

/* From this width on, the speakers have a column of their own. */
#define WIDE 64
#define SPEAKER_WIDTH 10
#define LONGEST_DETAIL 4096

static ui_style speaker_style(fl_str role)
{
    static const size_t classes[] = {0, UI_GREEN_CLASS, 4, 4, 6};
    size_t known = fl_str_word_index("user assistant system developer tool", role);
    return ui_class_style(known == FL_NONE ? 3 : classes[known]);
}

static void start_line(ui_rich *out, size_t start)
{
    if (out->text.len > start && out->text.data[out->text.len - 1] != '\n')
        ui_rich_add(out, UI_PLAIN, FL_STR("\n"));
}

static void add_value(ui_rich *out, ui_style style, const fl_value *value, size_t limit)
{
    fl_buf text = {0};
    ui_style own = ui_value_brief(value, NULL, limit, &text);
    if (value->kind == FL_TEXT && value->len > limit)
        fl_buf_text(&text, "…");
    ui_rich_add(out, own == UI_PLAIN ? style : own, fl_buf_view(&text));
    fl_buf_free(&text);
}

static void add_reasoning(ui_rich *out, size_t start, fl_str text)
{
    if (text.len == 0)
        return;
    start_line(out, start);
    ui_rich_add(out, UI_KEYWORD, FL_STR("thinks "));
    ui_rich_add(out, UI_DIM, ui_start_of(text, UI_LONGEST_DRAWING));
}

static void add_call(ui_rich *out, size_t start, const fl_value *call)
{
    const fl_value *function = fl_function_of(call),
                   *arguments = fl_map_get(function, FL_STR("arguments"));
    fl_buf text = {0};
    fl_value_print(arguments ? arguments : function, &text);
    start_line(out, start);
    ui_rich_add(out, UI_KEYWORD, FL_STR("call "));
    ui_rich_print(out, UI_BOLD, "%.*s ", FL_STR_ARG(fl_message_text(function, "name")));
    ui_rich_add(out, UI_STRING, ui_start_of(fl_buf_view(&text), UI_LONGEST_DRAWING));
    fl_buf_free(&text);
}

static void add_content_part(ui_rich *out, size_t start, const fl_value *part)
{
    const fl_value *text = fl_message_get(part, "text", FL_TEXT);
    if (fl_str_word_index("thinking reasoning", fl_message_text(part, "type")) != FL_NONE) {
        add_reasoning(out, start, text ? fl_value_str(text) : fl_message_text(part, "thinking"));
        return;
    }
    start_line(out, start);
    if (text || part->kind == FL_TEXT)
        add_value(out, UI_PLAIN, text ? text : part, UI_LONGEST_DRAWING);
    else
        add_value(out, UI_MARK, part, LONGEST_DETAIL / 16);
}

static void add_content(ui_rich *out, size_t start, const fl_value *turn)
{
    const fl_value *content = fl_map_get(turn, FL_STR("content"));
    if (!fl_holds_something(content))
        return;
    fl_str reasoning = FL_STR("");
    fl_value answer =
        content->kind == FL_TEXT ? fl_text(fl_turn_answer(turn, &reasoning)) : *content;
    add_reasoning(out, start, reasoning);
    for (size_t i = 0;
         answer.kind == FL_LIST && i < answer.len && out->text.len - start < UI_LONGEST_DRAWING;
         i++)
        add_content_part(out, start, &answer.items[i]);
    if (answer.kind != FL_LIST) {
        start_line(out, start);
        add_value(out, UI_PLAIN, reasoning.len ? &answer : content, UI_LONGEST_DRAWING);
    }
}

static bool is_reasoning(const fl_member *member)
{
    return member->value.kind == FL_TEXT &&
           fl_str_word_index("reasoning_content thinking reasoning", member->key) != FL_NONE;
}

void ui_add_speech(ui_rich *out, const fl_value *turn)
{
    size_t start = out->text.len;
    const fl_member *end = turn->members + turn->len;
    fl_value calls = fl_message_list(turn, "tool_calls");
    for (const fl_member *member = turn->members; member < end; member++)
        if (is_reasoning(member))
            add_reasoning(out, start, fl_value_str(&member->value));
    add_content(out, start, turn);
    for (size_t i = 0; i < calls.len && out->text.len - start < UI_LONGEST_DRAWING; i++)
        add_call(out, start, &calls.items[i]);
    if (out->text.len == start)
        ui_rich_add(out, UI_WARN,
                    fl_cstr(fl_message_get(turn, "content", FL_TEXT) ? "(empty)" : "(no content)"));
    for (const fl_member *member = turn->members;
         member < end && out->text.len - start < UI_LONGEST_DRAWING; member++) {
        if (!fl_holds_something(&member->value) || is_reasoning(member) ||
            fl_str_word_index(calls.len ? "role content tool_calls" : "role content",
                              member->key) != FL_NONE)
            continue;
        bool has_no_weight = fl_str_is(member->key, "weight") && member->value.kind <= FL_DOUBLE &&
                             member->value.kind != FL_BIGINT && fl_value_real(&member->value) == 0;
        ui_rich_print(out, has_no_weight ? UI_WARN : UI_DIM, "  (%.*s ", FL_STR_ARG(member->key));
        add_value(out, UI_DIM, &member->value, LONGEST_DETAIL);
        ui_rich_add(out, has_no_weight ? UI_WARN : UI_DIM,
                    fl_cstr(has_no_weight ? ": no loss)" : ")"));
    }
}

static void add_turn(ui_drawing *drawing, const fl_value *turn, ui_rich *speech)
{
    fl_str role = fl_message_text(turn, "role");
    ui_style style = speaker_style(role);
    fl_buf speaker = {0};
    fl_buf_recase(&speaker, role.len ? ui_start_of(role, LONGEST_DETAIL) : FL_STR("?"), FL_UPPER);
    int margin = drawing->width >= WIDE ? SPEAKER_WIDTH : 0,
        taken = ui_text_width(fl_buf_view(&speaker), SPEAKER_WIDTH);
    bool is_in_margin = taken < margin;
    ui_rich_clear(speech);
    if (!is_in_margin)
        ui_rich_print(speech, style | UI_BOLD, "%s ", fl_buf_cstr(&speaker));
    ui_add_speech(speech, turn);
    ui_text text = ui_rich_view(speech);
    for (size_t at = 0; at < text.text.len && drawing->body.text.len < UI_LONGEST_DRAWING;) {
        ui_line line = ui_wrap(text.text, at, drawing->width - margin - 1);
        bool is_named = at == 0 && is_in_margin;
        ui_rich_print(
            &drawing->body, style | UI_BOLD, "%*s%s▎", margin - (is_named ? taken + 1 : 0), "",
            is_named ? fl_arena_format(&drawing->arena, "%s ", fl_buf_cstr(&speaker)) : "");
        ui_add_part(&drawing->body, text, line.start, line.end);
        ui_rich_add(&drawing->body, UI_PLAIN, FL_STR("\n"));
        at = line.next;
    }
    fl_buf_free(&speaker);
}

void ui_add_turns(ui_drawing *drawing, fl_value turns)
{
    ui_rich speech = {0};
    for (size_t i = 0; i < turns.len && drawing->body.text.len < UI_LONGEST_DRAWING; i++)
        add_turn(drawing, &turns.items[i], &speech);
    if (drawing->body.text.len >= UI_LONGEST_DRAWING)
        ui_add_cut(drawing);
    ui_rich_free(&speech);
}

static fl_conversation read_chat(ui_drawing *drawing, const fl_value *row, fl_str path)
{
    fl_conversation chat;
    fl_error err;
    if (fl_conversation_read(row, fl_arena_str(&drawing->arena, path).ptr, &drawing->arena, &chat,
                             &err))
        return chat;
    ui_add_fault(drawing, "%s", err.message);
    return (fl_conversation){0};
}

fl_value ui_read_turns(ui_drawing *drawing, fl_str path, const char *role)
{
    fl_value part = fl_example_part(drawing->row, path);
    if (part.kind == FL_NULL)
        return part;
    if (part.kind == FL_TEXT)
        part = fl_message(fl_cstr(role), part, &drawing->arena);
    if (part.kind == FL_MAP)
        part = fl_list(fl_arena_copy(&drawing->arena, &part, sizeof part), 1);
    fl_value alone = fl_map(&(fl_member){path, part, NULL}, 1);
    return read_chat(drawing, &alone, path).messages;
}

static void add_tools(ui_drawing *drawing, fl_value tools)
{
    for (size_t i = 0; i < tools.len && drawing->body.text.len < LONGEST_DETAIL; i++)
        ui_rich_print(&drawing->body, UI_DIM, "%s%.*s", i ? ", " : "tools: ",
                      FL_STR_ARG(fl_message_text(fl_function_of(&tools.items[i]), "name")));
    start_line(&drawing->body, 0);
}

void ui_lay_out_chat(ui_drawing *drawing)
{
    fl_str path = drawing->example.body;
    fl_conversation chat = read_chat(drawing, drawing->row, path);
    fl_buf_printf(&drawing->title, "%.*s", FL_STR_ARG(path));
    if (chat.messages.len == 0) {
        ui_value_outline(fl_value_at(drawing->row, path), NULL, &drawing->body);
        return;
    }
    fl_buf_printf(&drawing->title, ", %s turn%s", fl_grouped(chat.messages.len).text,
                  fl_plural(chat.messages.len));
    add_tools(drawing, chat.tools);
    ui_add_turns(drawing, chat.messages);
}
