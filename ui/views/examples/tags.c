/* Words, with each entity on the background of its kind. */
#include "example/tags.h"

#include "ui/views/examples/drawing.h"
#include "ui/views/labels.h"
#include "ui/views/values.h"

#define LONGEST_WORD 400

typedef struct {
    ui_drawing *drawing;
    fl_value words, tags;
    fl_buf text;
} sentence;

static fl_tag tag_at(const sentence *s, size_t index)
{
    fl_tag tag = fl_tag_at(&s->tags, s->drawing->example.classes, index);
    if (tag.name.len > 0 || index >= s->tags.len)
        return tag;
    fl_buf number = {0};
    ui_value_brief(&s->tags.items[index], NULL, LONGEST_WORD, &number);
    return fl_tag_named(fl_arena_take(&s->drawing->arena, &number));
}

/* Valid until the next call. */
static fl_str word_at(sentence *s, size_t index)
{
    s->text.len = 0;
    if (index < s->words.len)
        ui_value_brief(&s->words.items[index], NULL, LONGEST_WORD, &s->text);
    else
        fl_buf_text(&s->text, "(no word)");
    return fl_buf_view(&s->text);
}

static void add_word(sentence *s, size_t index, fl_tag before, fl_tag tag)
{
    ui_drawing *drawing = s->drawing;
    ui_rich *body = &drawing->body;
    bool joins = fl_tag_joins(before, tag), is_broken = tag.place == FL_CONTINUES && !joins,
         is_entity = tag.entity.len > 0,
         is_selected = index >= drawing->selection.start && index < drawing->selection.end;
    ui_style ink = ui_tag_style(tag.name),
             tint = is_entity && ui_has_tints() ? ui_label_tint(ink) : UI_PLAIN, lit = UI_SELECTED;
    if (index > 0)
        ui_rich_add(body,
                    is_selected && index > drawing->selection.start ? lit
                    : joins                                         ? tint
                                                                    : UI_PLAIN,
                    FL_STR(" "));
    if (drawing->selection.end ? index + 1 == drawing->selection.end
                               : is_broken && drawing->focus == 0)
        drawing->focus = body->text.len;
    if (is_broken)
        ui_rich_add(body, UI_BAD | UI_REVERSE | UI_BOLD, FL_STR("!"));
    if (is_entity && !joins)
        ui_add_bracket(body, ink, "[");
    ui_rich_add(body,
                is_selected                                  ? lit
                : index >= FL_MIN(s->words.len, s->tags.len) ? UI_BAD | UI_UNDERLINE
                                                             : tint,
                word_at(s, index));
    if (is_entity && !fl_tag_joins(tag, tag_at(s, index + 1))) {
        ui_rich_print(body, ink | tint | UI_BOLD, " %.*s",
                      FL_STR_ARG(ui_start_of(tag.entity, LONGEST_WORD)));
        ui_add_bracket(body, ink, "]");
    }
}

static void add_faults(sentence *s)
{
    const fl_type *classes = s->drawing->example.classes;
    if (s->words.len != s->tags.len)
        ui_add_fault(s->drawing, "%u word%s, but %u tag%s", s->words.len, fl_plural(s->words.len),
                     s->tags.len, fl_plural(s->tags.len));
    for (size_t at = 0; (at = fl_next_broken_tag(&s->tags, classes, at)) != FL_NONE; at++) {
        fl_str word = word_at(s, at), name = tag_at(s, at).name, before = tag_at(s, at - 1).name;
        ui_add_fault(s->drawing, "%.*s %s%.*s, at word %zu \"%.*s\"", FL_STR_ARG(name),
                     at ? "after " : "comes first", FL_STR_ARG(before), at, FL_STR_ARG(word));
    }
}

static fl_value list_at(const fl_value *row, fl_str path)
{
    fl_value part = fl_example_part(row, path);
    return part.kind == FL_LIST ? part : fl_list(NULL, 0);
}

void ui_lay_out_tags(ui_drawing *drawing)
{
    const fl_example *example = &drawing->example;
    sentence s = {drawing, list_at(drawing->row, example->body),
                  .tags = list_at(drawing->row, example->labels)};
    fl_buf_printf(&drawing->title, "%.*s, %.*s", FL_STR_ARG(example->body),
                  FL_STR_ARG(example->labels));
    size_t count = FL_MAX(s.words.len, s.tags.len), at = 0;
    for (fl_tag before = tag_at(&s, FL_NONE);
         at < count && drawing->body.text.len < UI_LONGEST_DRAWING; at++) {
        fl_tag tag = tag_at(&s, at);
        add_word(&s, at, before, tag);
        before = tag;
    }
    if (at < count)
        ui_add_cut(drawing);
    add_faults(&s);
    fl_buf_free(&s.text);
}
