#include "example/flaws.h"

#include <stdlib.h>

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

fl_str fl_flawed_field(const fl_schema *schema, const fl_value *row)
{
    fl_examples examples = fl_examples_in(schema, row, NULL);
    for (size_t i = 0; i < examples.count; i++)
        if (fl_example_flaws(&examples.items[i], row))
            return examples.items[i].labels;
    return FL_STR("");
}
