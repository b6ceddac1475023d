/* A preference pair: what the two sides share, then the sides with their differences lit. */
#include "base/number.h"
#include "base/utf8.h"
#include "template/dialects/messages.h"
#include "ui/views/examples/drawing.h"
#include "value/compare.h"

/* In less, one side is drawn above the other. */
#define NARROWEST_SIDE 24
#define GAP 3

static const struct {
    const char *sign;
    ui_style style;
    size_t hue;
} looks[2] = {{"✓", UI_GOOD | UI_BOLD, UI_GREEN_CLASS}, {"×", UI_BAD | UI_BOLD, UI_RED_CLASS}};

/* Takes off the turns with which both sides begin, but never a side's last. */
static fl_value take_common_turns(fl_value sides[2])
{
    size_t count = 0;
    while (count + 1 < FL_MIN(sides[0].len, sides[1].len) &&
           fl_value_compare(&sides[0].items[count], &sides[1].items[count]) == 0)
        count++;
    fl_value common = fl_list(sides[0].items, count);
    for (size_t i = 0; count > 0 && i < 2; i++)
        sides[i] = fl_list(sides[i].items + count, sides[i].len - count);
    return common;
}

static void say_turns(fl_value turns, ui_rich *out)
{
    for (size_t i = 0; i < turns.len && out->text.len < UI_LONGEST_DRAWING; i++) {
        if (turns.len > 1)
            ui_rich_print(out, UI_DIM, "%s%.*s: ", i ? "\n" : "",
                          FL_STR_ARG(fl_message_text(&turns.items[i], "role")));
        ui_add_speech(out, &turns.items[i]);
    }
}

/* The bytes of the whole paragraphs with which both texts begin. */
static size_t common_paragraphs(const fl_str texts[2])
{
    size_t end = 0;
    for (size_t i = 0;
         i + 1 < FL_MIN(texts[0].len, texts[1].len) && texts[0].ptr[i] == texts[1].ptr[i]; i++)
        end = i > 0 && texts[0].ptr[i] == '\n' && texts[0].ptr[i - 1] == '\n' ? i + 1 : end;
    return end;
}

static void add_sides(ui_drawing *drawing, ui_text left, ui_text right)
{
    ui_rich *body = &drawing->body;
    int width = (drawing->width - GAP) / 2;
    if (width < NARROWEST_SIDE) {
        ui_add_part(body, left, 0, left.text.len);
        ui_rich_add(body, UI_PLAIN, FL_STR("\n"));
        ui_add_part(body, right, 0, right.text.len);
        return;
    }
    for (size_t on_left = 0, on_right = 0; on_left < left.text.len || on_right < right.text.len;) {
        int used = ui_add_line(body, left, &on_left, width);
        ui_rich_print(body, UI_DIM, "%*s │ ", FL_MAX(width - used, 0), "");
        ui_add_line(body, right, &on_right, width);
        ui_rich_add(body, UI_PLAIN, FL_STR("\n"));
    }
}

static void compare(ui_drawing *drawing, const ui_rich said[2], bool seeks_prompt)
{
    fl_str names[2] = {drawing->example.body, drawing->example.labels},
           texts[2] = {fl_buf_view(&said[0].text), fl_buf_view(&said[1].text)};
    size_t start = seeks_prompt ? common_paragraphs(texts) : 0;
    ui_add_part(&drawing->body, ui_rich_view(&said[0]), 0, start - (start > 0));
    drawing->focus = drawing->body.text.len;
    if (fl_str_eq(texts[0], texts[1]))
        ui_add_fault(drawing, "the two sides say the same");
    for (size_t i = 0; i < 2; i++)
        texts[i] = ui_start_of(fl_str_from(texts[i], start), UI_LONGEST_DRAWING / 4);
    fl_stretches differences[2];
    fl_find_differences(texts, &drawing->arena, differences);
    ui_rich lit[2] = {0};
    bool is_cut = false;
    for (size_t i = 0; i < 2; i++) {
        size_t length = fl_utf8_length(fl_str_from(fl_buf_view(&said[i].text), start));
        ui_rich_print(&lit[i], looks[i].style, "%s %.*s", looks[i].sign, FL_STR_ARG(names[i]));
        ui_rich_print(&lit[i], UI_DIM, "  %s character%s\n", fl_grouped(length).text,
                      fl_plural(length));
        ui_add_lit(&lit[i], ui_rich_view(&said[i]), start, start + texts[i].len, differences[i],
                   ui_class_tint(looks[i].hue));
        is_cut |= start + texts[i].len < said[i].text.len;
    }
    add_sides(drawing, ui_rich_view(&lit[0]), ui_rich_view(&lit[1]));
    if (is_cut)
        ui_add_cut(drawing);
    ui_rich_free(&lit[0]);
    ui_rich_free(&lit[1]);
}

void ui_lay_out_pair(ui_drawing *drawing)
{
    const fl_example *pair = &drawing->example;
    fl_value sides[2] = {ui_read_turns(drawing, pair->body, "assistant"),
                         ui_read_turns(drawing, pair->labels, "assistant")},
             common = take_common_turns(sides),
             prompt = ui_read_turns(drawing, pair->prompt, "user");
    /* Sides that are whole chats often repeat the prompt. */
    bool is_repeated = false;
    for (size_t i = 0; prompt.len > 0 && i < common.len; i++)
        is_repeated |= fl_str_eq(fl_message_text(&common.items[i], "content"),
                                 fl_message_text(&prompt.items[prompt.len - 1], "content"));
    if (!is_repeated)
        ui_add_turns(drawing, prompt);
    ui_add_turns(drawing, common);
    fl_buf_printf(&drawing->title, "%.*s%s%.*s, %.*s", FL_STR_ARG(pair->prompt),
                  pair->prompt.len ? ", " : "", FL_STR_ARG(pair->body), FL_STR_ARG(pair->labels));
    ui_rich said[2] = {0};
    say_turns(sides[0], &said[0]);
    say_turns(sides[1], &said[1]);
    compare(drawing, said, prompt.len + common.len == 0);
    ui_rich_free(&said[0]);
    ui_rich_free(&said[1]);
}
