#include "tokenize/alignment.h"

#include <stdlib.h>

#include "base/tables/intern.h"
#include "base/utf8.h"

#define POINTS_PER_STEP 64

/* A text, with the byte at which each step of it starts, as far as spans have reached. */
typedef struct {
    fl_str text;
    FL_VEC(size_t) steps;
} stepped_text;

/* The text's length for a code point past its end. */
static size_t byte_of(stepped_text *t, size_t point)
{
    if (t->steps.count == 0)
        FL_PUSH(t->steps, 0);
    while (t->steps.count <= point / POINTS_PER_STEP) {
        size_t at = t->steps.items[t->steps.count - 1];
        if (at == t->text.len)
            return at;
        FL_PUSH(t->steps, at + fl_utf8_offset(fl_str_from(t->text, at), POINTS_PER_STEP));
    }
    size_t at = t->steps.items[point / POINTS_PER_STEP];
    return at + fl_utf8_offset(fl_str_from(t->text, at), point % POINTS_PER_STEP);
}

static const fl_value *member(const fl_value *map, const char *names)
{
    const fl_value *found = NULL;
    for (fl_str rest = fl_cstr(names), name; !found && fl_str_next(&rest, ' ', &name);)
        found = fl_map_get(map, name);
    return found;
}

static bool is_offset(const fl_value *value)
{
    return value && value->kind == FL_INT && value->natural < UINT32_MAX / 2;
}

/* It fills one of the two lists. */
typedef struct {
    stepped_text text;
    fl_marks *marks;
    fl_given_spans *given;
    bool is_answer;
} span_reader;

static bool add_span(span_reader *reader, fl_given_span span, fl_error *err)
{
    stepped_text *text = &reader->text;
    const fl_value *start = span.start, *end = span.end, *said = span.said;
    bool has_text = said && said->kind == FL_TEXT;
    if (!is_offset(start) || !(end ? is_offset(end) && end->natural >= start->natural : has_text))
        return fl_fail(
            err, FL_BAD_INPUT,
            "a span needs `answer_start` and `text`, or `start` and `end`, as offsets from 0");
    fl_mark mark = {
        (uint32_t)start->natural,
        (uint32_t)(end ? end->natural : start->natural + fl_utf8_length(fl_value_str(said))),
        false};
    if (has_text || reader->given) {
        span.first_byte = byte_of(text, mark.start);
        span.end_byte = byte_of(text, mark.end);
    }
    if (has_text)
        mark.misplaced = !fl_str_eq(fl_str_slice(text->text, span.first_byte, span.end_byte),
                                    fl_value_str(said));
    else
        mark.misplaced = mark.end > mark.start && byte_of(text, mark.end - 1) == text->text.len;
    span.mark = mark;
    span.said = has_text ? said : NULL;
    if (reader->given)
        FL_PUSH(*reader->given, span);
    else if (reader->marks)
        FL_PUSH(*reader->marks, mark);
    return true;
}

static const fl_value *item_of(const fl_value *list, size_t index)
{
    return list && list->kind == FL_LIST ? (index < list->len ? &list->items[index] : NULL) : list;
}

static bool read_spans(span_reader *reader, const fl_value *spans, fl_error *err)
{
    if (!spans || spans->kind == FL_NULL)
        return true;
    if (spans->kind == FL_LIST && spans->len >= 2 && spans->items[0].kind == FL_INT)
        return add_span(reader,
                        (fl_given_span){.start = &spans->items[0],
                                        &spans->items[1],
                                        .label = item_of(spans, 2)},
                        err);
    for (size_t i = 0; spans->kind == FL_LIST; i++)
        if (i == spans->len || !read_spans(reader, &spans->items[i], err))
            return i == spans->len;
    const fl_value *start = member(spans, FL_SPAN_STARTS), *end = member(spans, FL_SPAN_ENDS),
                   *said = member(spans, "text"),
                   *label = reader->given ? member(spans, FL_SPAN_LABELS) : NULL;
    reader->is_answer |= member(spans, "answer_start") != NULL;
    for (size_t i = 0; i < (start && start->kind == FL_LIST ? start->len : 1); i++)
        if (!add_span(reader,
                      (fl_given_span){.start = item_of(start, i),
                                      item_of(end, i),
                                      item_of(said, i),
                                      item_of(label, i)},
                      err))
            return false;
    return true;
}

bool fl_read_marks(const fl_value *spans, fl_str text, fl_marks *out, bool *is_answer,
                   fl_error *err)
{
    span_reader reader = {{.text = text}, .marks = out};
    bool ok = read_spans(&reader, spans, err);
    *is_answer |= reader.is_answer;
    free(reader.text.steps.items);
    return ok;
}

bool fl_read_given_spans(const fl_value *spans, fl_str text, fl_given_spans *out, fl_error *err)
{
    span_reader reader = {{.text = text}, .given = out};
    bool ok = read_spans(&reader, spans, err);
    free(reader.text.steps.items);
    return ok;
}

const char *fl_fit_name(fl_fit fit)
{
    static const char *const names[] = {
        "the span maps to whole tokens", "the span starts or ends inside a token",
        "the span is cut off by the length limit", "the span's text is not at its offset"};
    return names[fit];
}

const int64_t *fl_continuing_tags(const fl_type *labels, fl_arena *arena)
{
    int64_t *continuing = FL_ARENA_ARRAY(arena, int64_t, labels->label_count);
    fl_intern names = {0};
    for (size_t i = 0; i < labels->label_count; i++)
        fl_intern_add(&names, labels->labels[i]);
    for (size_t i = 0; i < labels->label_count; i++) {
        fl_str name = labels->labels[i];
        size_t inside =
            fl_str_starts(name, FL_STR("B-"))
                ? fl_intern_find(&names, fl_cstr(fl_arena_format(arena, "I%.*s", (int)name.len - 1,
                                                                 name.ptr + 1)))
                : i;
        continuing[i] = inside == FL_NONE ? FL_IGNORED : (int64_t)inside;
    }
    fl_intern_free(&names);
    return continuing;
}
