/* A text with spans lit in it: the answers to a question, or entities. */
#include "example/spans.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "ui/views/examples/drawing.h"
#include "ui/views/labels.h"
#include "ui/views/values.h"

#define LONGEST_QUOTE 60
#define MOST_ANSWERS 8

static const char *quoted(ui_drawing *drawing, fl_str text)
{
    fl_str start = ui_start_of(text, LONGEST_QUOTE);
    return fl_arena_format(&drawing->arena, "\"%.*s%s\"", FL_STR_ARG(start),
                           start.len < text.len ? "…" : "");
}

static void add_fault(ui_drawing *drawing, const fl_given_span *span, fl_str text)
{
    size_t real = drawing->fault_count < MOST_ANSWERS ? fl_find_span(span, text) : FL_NONE;
    const char *said = span->said ? quoted(drawing, fl_value_str(span->said)) : "",
               *where = !span->said ? ""
                        : real == FL_NONE
                            ? ", which is nowhere in it"
                            : fl_arena_format(&drawing->arena, ", which is at %zu",
                                              fl_utf8_length(fl_str_slice(text, 0, real)));
    if (!span->said)
        ui_add_fault(drawing, "the text ends before %u", span->mark.end);
    else if (span->first_byte == text.len)
        ui_add_fault(drawing, "the text has nothing at %u, not %s%s", span->mark.start, said,
                     where);
    else
        ui_add_fault(drawing, "the text at %u is %s, not %s%s", span->mark.start,
                     quoted(drawing, fl_str_slice(text, span->first_byte, span->end_byte)), said,
                     where);
}

static fl_str words_of(const fl_given_span *span, fl_str text)
{
    return span->said ? fl_value_str(span->said)
                      : fl_str_slice(text, span->first_byte, span->end_byte);
}

static void add_question(ui_drawing *drawing, fl_given_spans answers, fl_str text)
{
    ui_rich *head = &drawing->head;
    fl_value question = fl_example_part(drawing->row, drawing->example.prompt);
    if (question.kind == FL_TEXT) {
        ui_rich_add(head, UI_ACCENT | UI_BOLD, FL_STR("Q "));
        ui_rich_add(head, UI_BOLD, ui_start_of(fl_value_str(&question), UI_LONGEST_DRAWING));
        ui_rich_add(head, UI_PLAIN, FL_STR("\n"));
    }
    ui_rich_add(head, UI_ACCENT | UI_BOLD, FL_STR("A "));
    for (size_t i = 0; i < FL_MIN(answers.count, MOST_ANSWERS); i++) {
        ui_rich_add(head, UI_DIM, fl_cstr(i ? " · " : ""));
        ui_rich_add(
            head, answers.items[i].mark.misplaced ? UI_BAD : UI_GOOD,
            ui_start_of(words_of(&answers.items[i], text), UI_LONGEST_DRAWING / MOST_ANSWERS));
    }
    ui_rich_add(head, UI_DIM,
                fl_cstr(answers.count == 0             ? "(none)\n"
                        : answers.count > MOST_ANSWERS ? " …\n"
                                                       : "\n"));
}

/* Bytes [start, end) of the text, of which the selection may light some. */
static void add_text(ui_drawing *drawing, ui_style style, fl_str text, size_t start, size_t end)
{
    size_t from = FL_MAX(start, FL_MIN(end, drawing->selection.start)),
           to = FL_MAX(from, FL_MIN(end, drawing->selection.end));
    ui_rich_add(&drawing->body, style, fl_str_slice(text, start, from));
    ui_rich_add(&drawing->body, UI_SELECTED, fl_str_slice(text, from, to));
    if (to > from)
        drawing->focus = drawing->body.text.len - 1;
    ui_rich_add(&drawing->body, style, fl_str_slice(text, to, end));
}

static void add_span(ui_drawing *drawing, const fl_given_span *span, fl_str text, size_t start,
                     size_t end)
{
    ui_rich *body = &drawing->body;
    fl_buf label = {0};
    if (span->label && drawing->example.kind == FL_SPAN_EXAMPLE)
        ui_value_brief(span->label, NULL, LONGEST_QUOTE, &label);
    ui_style ink = span->mark.misplaced ? ui_class_style(UI_RED_CLASS)
                   : label.len          ? ui_tag_style(fl_buf_view(&label))
                                        : ui_class_style(UI_GREEN_CLASS),
             tint = ui_has_tints() ? ui_label_tint(ink) : UI_PLAIN;
    if (span->mark.misplaced)
        ui_rich_add(body, UI_BAD | UI_REVERSE | UI_BOLD, FL_STR("!"));
    ui_add_bracket(body, ink, "[");
    add_text(drawing, tint, text, start, end);
    if (label.len)
        ui_rich_print(body, ink | tint | UI_BOLD, " %s", fl_buf_cstr(&label));
    ui_add_bracket(body, ink, "]");
    fl_buf_free(&label);
}

/* Of spans that start together the misplaced comes first, and then the longer. */
static int by_start(const void *first, const void *second)
{
    const fl_given_span *a = first, *b = second;
    if (a->first_byte != b->first_byte)
        return a->first_byte < b->first_byte ? -1 : 1;
    if (a->mark.misplaced != b->mark.misplaced)
        return a->mark.misplaced ? -1 : 1;
    return (a->end_byte < b->end_byte) - (a->end_byte > b->end_byte);
}

/* A long text is drawn from some way before the place that matters. */
static void add_body(ui_drawing *drawing, fl_given_spans spans, fl_str text)
{
    size_t middle = drawing->selection.end ? drawing->selection.start
                    : spans.count          ? spans.items->first_byte
                                           : 0,
           at = ui_start_of(text, middle - FL_MIN(middle, UI_LONGEST_DRAWING / 2)).len,
           end = ui_start_of(text, at + UI_LONGEST_DRAWING).len;
    ui_rich_add(&drawing->body, UI_DIM, fl_cstr(at ? "…" : ""));
    for (const fl_given_span *span = spans.items; span < spans.items + spans.count; span++) {
        size_t from = FL_MAX(at, span->first_byte), to = FL_MIN(end, span->end_byte);
        if (from >= to)
            continue;
        add_text(drawing, UI_PLAIN, text, at, from);
        if (drawing->focus == 0 && drawing->selection.end == 0)
            drawing->focus = FL_MAX(drawing->body.text.len, 1);
        add_span(drawing, span, text, from, to);
        at = to;
    }
    add_text(drawing, UI_PLAIN, text, at, end);
    if (end < text.len)
        ui_add_cut(drawing);
}

void ui_lay_out_spans(ui_drawing *drawing)
{
    const fl_example *example = &drawing->example;
    fl_value body = fl_example_part(drawing->row, example->body),
             labels = fl_example_part(drawing->row, example->labels);
    fl_str text = body.kind == FL_TEXT ? fl_value_str(&body) : FL_STR("");
    fl_given_spans spans = {0};
    fl_error err;
    if (!fl_read_given_spans(&labels, text, &spans, &err))
        ui_add_fault(drawing, "%s", err.message);
    for (size_t i = 0; i < spans.count; i++)
        if (spans.items[i].mark.misplaced)
            add_fault(drawing, &spans.items[i], text);
    if (example->kind == FL_ANSWER_EXAMPLE)
        add_question(drawing, spans, text);
    else
        fl_buf_printf(&drawing->title, "%.*s, %.*s", FL_STR_ARG(example->body),
                      FL_STR_ARG(example->labels));
    if (spans.count > 1)
        qsort(spans.items, spans.count, sizeof *spans.items, by_start);
    add_body(drawing, spans, text);
    free(spans.items);
}
