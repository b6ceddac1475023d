#include "example/flaws.h"

#include <stdlib.h>

#include "base/tables/among.h"
#include "example/tags.h"
#include "tokenize/alignment.h"

static size_t count_items(const fl_value *list)
{
    return list->kind == FL_LIST ? list->len : 0;
}

static bool has_misplaced_span(const fl_value *text, const fl_value *spans)
{
    fl_marks marks = {0};
    fl_error unreadable;
    bool is_answer = false,
         is_flawed = !fl_read_marks(spans, text->kind == FL_TEXT ? fl_value_str(text) : FL_STR(""),
                                    &marks, &is_answer, &unreadable);
    for (size_t i = 0; i < marks.count; i++)
        is_flawed |= marks.items[i].misplaced;
    free(marks.items);
    return is_flawed;
}

unsigned fl_example_flaws(const fl_example *example, const fl_value *row)
{
    fl_value body = fl_example_part(row, example->body),
             labels = fl_example_part(row, example->labels);
    if (example->kind == FL_TAG_EXAMPLE)
        return (count_items(&body) != count_items(&labels) ? 1U << FL_TAGS_LENGTH : 0) |
               (fl_next_broken_tag(&labels, example->classes, 0) != FL_NONE ? 1U << FL_TAGS_SEQUENCE
                                                                            : 0);
    bool has_spans = example->kind == FL_ANSWER_EXAMPLE || example->kind == FL_SPAN_EXAMPLE;
    return has_spans && has_misplaced_span(&body, &labels) ? 1U << FL_SPAN_MISPLACED : 0;
}

/* Beside the usual turns, another list of them may well be a part of a chat. */
static bool is_main_chat(fl_str name, const fl_value *row)
{
    bool is_usual = fl_is_among(FL_USUAL_TURNS, name);
    for (size_t i = 0; !is_usual && i < row->len; i++)
        if (!fl_str_eq(row->members[i].key, name) && fl_is_chat(&row->members[i].value))
            return false;
    return true;
}

fl_examined_chat fl_examine_example(const fl_example *example, const fl_schema *schema,
                                    const fl_value *row, fl_arena *arena)
{
    if (example->kind != FL_CHAT_EXAMPLE && example->kind != FL_PAIR_EXAMPLE)
        return (fl_examined_chat){0};
    fl_chat_layout layout = {.form = fl_form_of(schema, NULL)};
    bool is_read = fl_is_among("prompt completion chosen", example->body);
    if (layout.form == FL_CHAT_ROWS) {
        is_read = example->kind == FL_CHAT_EXAMPLE && is_main_chat(example->body, row);
        layout.field = fl_arena_str(arena, example->body).ptr;
        layout.are_prompts = fl_str_is(example->body, "prompt");
    }
    return is_read ? fl_examine_chat(row, layout, arena) : (fl_examined_chat){0};
}

fl_str fl_flawed_field(const fl_schema *schema, const fl_value *row)
{
    fl_examples examples = fl_examples_in(schema, row, NULL);
    fl_arena arena = {0};
    fl_str path = FL_STR("");
    for (size_t i = 0; path.len == 0 && i < examples.count; i++) {
        const fl_example *example = &examples.items[i];
        if (fl_example_flaws(example, row))
            path = example->labels;
        else if (fl_examine_example(example, schema, row, &arena).kinds)
            path = example->body;
    }
    fl_arena_free(&arena);
    return path;
}
