#include "example/picking.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "example/spans.h"
#include "example/tags.h"

/* No more misplaced spans than this are sought in the text. */
#define MOST_SOUGHT 64

static void list_entities(fl_picking *picking, fl_arena *arena)
{
    const fl_example *example = &picking->example;
    fl_value words = fl_example_part(picking->row, example->body),
             tags = fl_example_part(picking->row, example->labels);
    size_t count = words.kind == FL_LIST ? words.len : 0,
           broken = fl_next_broken_tag(&tags, example->classes, 0);
    for (size_t i = 0, end = 0; i < count; i++) {
        FL_ARENA_PUSH(arena, picking->words, (fl_stretch){i, i + 1});
        if (i < end || fl_tag_at(&tags, example->classes, i).entity.len == 0)
            continue;
        end = FL_MIN(count, fl_entity_around(example, picking->row, i).end);
        picking->first_flawed = i == broken ? picking->marked.count : picking->first_flawed;
        FL_ARENA_PUSH(arena, picking->marked, (fl_stretch){i, end});
    }
}

static void list_spans(fl_picking *picking, fl_arena *arena)
{
    fl_value text = fl_example_part(picking->row, picking->example.body);
    fl_given_spans spans = {0};
    fl_error unreadable;
    picking->text = text.kind == FL_TEXT ? fl_value_str(&text) : FL_STR("");
    picking->words = fl_words_of(picking->text, arena);
    if (!fl_read_given_spans(fl_value_at(picking->row, picking->example.labels), picking->text,
                             &spans, &unreadable))
        spans.count = 0;
    for (size_t i = 0, flawed = 0; i < spans.count; i++) {
        const fl_given_span *span = &spans.items[i];
        picking->first_flawed = span->mark.misplaced && flawed++ == 0 ? i : picking->first_flawed;
        size_t at = span->mark.misplaced && flawed <= MOST_SOUGHT
                        ? fl_find_span(span, picking->text)
                        : FL_NONE;
        FL_ARENA_PUSH(arena, picking->spans, *span);
        FL_ARENA_PUSH(arena, picking->marked,
                      at == FL_NONE ? (fl_stretch){span->first_byte, span->end_byte}
                                    : (fl_stretch){at, at + span->said->len});
    }
    free(spans.items);
}

fl_picking fl_picking_of(const fl_example *example, const fl_value *row, fl_arena *arena)
{
    fl_picking picking = {*example, .row = row};
    (example->kind == FL_TAG_EXAMPLE ? list_entities : list_spans)(&picking, arena);
    return picking;
}

static bool is_edge(fl_str text, size_t at)
{
    return at == text.len || (at < text.len && !fl_utf8_continues(text.ptr[at]));
}

bool fl_can_pick(const fl_picking *picking, fl_stretch picked)
{
    return picked.start < picked.end &&
           (picking->example.kind == FL_TAG_EXAMPLE
                ? picked.end <= picking->words.count
                : is_edge(picking->text, picked.start) && is_edge(picking->text, picked.end));
}

fl_stretch fl_word_beside(const fl_picking *picking, fl_stretch picked, int64_t distance)
{
    const fl_stretches *words = &picking->words;
    int64_t at = 0, count = (int64_t)words->count;
    if (count == 0)
        return picked;
    while (at < count && words->items[at].end <= (distance < 0 ? picked.start : picked.end))
        at++;
    return words->items[FL_MAX(0, FL_MIN(count - 1, at + distance - (distance > 0)))];
}

void fl_describe_pick(const fl_picking *picking, fl_stretch picked, fl_buf *out)
{
    if (!fl_can_pick(picking, picked))
        return;
    if (picking->example.kind != FL_TAG_EXAMPLE)
        fl_buf_printf(out, "code points %zu-%zu",
                      fl_utf8_length(fl_str_slice(picking->text, 0, picked.start)),
                      fl_utf8_length(fl_str_slice(picking->text, 0, picked.end)));
    else if (picked.end - picked.start > 1)
        fl_buf_printf(out, "words %zu to %zu", picked.start, picked.end - 1);
    else
        fl_buf_printf(out, "word %zu", picked.start);
}

/* The span that is just that stretch, or else the first that overlaps it; or NULL. */
static const fl_given_span *span_at(const fl_picking *picking, fl_stretch picked)
{
    const fl_given_span *found = NULL;
    for (size_t i = 0; i < picking->spans.count; i++) {
        fl_stretch marked = picking->marked.items[i];
        if (marked.start == picked.start && marked.end == picked.end)
            return &picking->spans.items[i];
        if (!found && marked.start < picked.end && picked.start < marked.end)
            found = &picking->spans.items[i];
    }
    return found;
}

bool fl_label_words(const fl_picking *picking, fl_stretch picked, fl_str kind,
                    const fl_value *known, fl_arena *arena, fl_changes *out, fl_error *err)
{
    const fl_example *example = &picking->example;
    const fl_given_span *span = span_at(picking, picked);
    fl_value label = fl_text(fl_arena_str(arena, kind));
    if (span && kind.len == 0) {
        *out = fl_remove_span(example, picking->row, span, arena);
    } else if (!fl_can_pick(picking, picked)) {
        return fl_fail(err, FL_BAD_USAGE, "select some words first");
    } else if (example->kind == FL_TAG_EXAMPLE) {
        if (example->classes && example->classes->kind == FL_TYPE_INT && !example->classes->labels)
            return fl_fail(err, FL_BAD_USAGE,
                           "these tags are numbers without names; edit them as values");
        *out = fl_retag(example, picking->row, picked, kind, known, arena);
    } else if (kind.len == 0) {
        return fl_fail(err, FL_BAD_USAGE, "no span is on these words");
    } else {
        *out = span ? fl_move_span(example, picking->row, span, picked, &label, arena)
                    : fl_add_span(example, picking->row, picked, &label, arena);
    }
    return true;
}
