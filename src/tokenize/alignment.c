#include "tokenize/alignment.h"

#include "base/tables/intern.h"
#include "base/utf8.h"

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

static bool add_mark(const fl_value *start, const fl_value *end, const fl_value *said, fl_str text,
                     fl_marks *out, fl_error *err)
{
    bool has_text = said && said->kind == FL_TEXT;
    if (!is_offset(start) || !(end ? is_offset(end) && end->natural >= start->natural : has_text))
        return fl_fail(
            err, FL_BAD_INPUT,
            "a span needs `answer_start` and `text`, or `start` and `end`, as offsets from 0");
    fl_mark mark = {
        (uint32_t)start->natural,
        (uint32_t)(end ? end->natural : start->natural + fl_utf8_length(fl_value_str(said))),
        false};
    fl_str there = fl_str_from(text, fl_utf8_offset(text, mark.start));
    there.len = fl_utf8_offset(there, mark.end - mark.start);
    mark.misplaced = has_text ? !fl_str_eq(there, fl_value_str(said))
                              : fl_utf8_length(there) < mark.end - mark.start;
    FL_PUSH(*out, mark);
    return true;
}

static const fl_value *item_of(const fl_value *list, size_t index)
{
    return list && list->kind == FL_LIST ? (index < list->len ? &list->items[index] : NULL) : list;
}

bool fl_read_marks(const fl_value *spans, fl_str text, fl_marks *out, bool *is_answer,
                   fl_error *err)
{
    if (!spans || spans->kind == FL_NULL)
        return true;
    if (spans->kind == FL_LIST && spans->len >= 2 && spans->items[0].kind == FL_INT)
        return add_mark(&spans->items[0], &spans->items[1], NULL, text, out, err);
    for (size_t i = 0; spans->kind == FL_LIST; i++)
        if (i == spans->len || !fl_read_marks(&spans->items[i], text, out, is_answer, err))
            return i == spans->len;
    const fl_value *start = member(spans, "answer_start start start_offset begin"),
                   *end = member(spans, "end end_offset"), *said = member(spans, "text");
    *is_answer |= member(spans, "answer_start") != NULL;
    for (size_t i = 0; i < (start && start->kind == FL_LIST ? start->len : 1); i++)
        if (!add_mark(item_of(start, i), item_of(end, i), item_of(said, i), text, out, err))
            return false;
    return true;
}

const char *fl_fit_name(fl_fit fit)
{
    static const char *const names[] = {
        "the span maps to whole tokens", "the span starts or ends inside a token",
        "the span is cut off by the length limit", "the span's text is not at its offset"};
    return names[fit];
}

static bool overlaps(const fl_token *token, fl_mark mark)
{
    return token->end > mark.start && token->start < mark.end;
}

fl_fit fl_place_mark(fl_mark mark, const fl_tokens *window, int32_t sequence, const fl_tokens *all,
                     size_t *first, size_t *last)
{
    size_t start = FL_NONE, end = 0;
    uint32_t lowest = UINT32_MAX, highest = 0, shown_lowest = UINT32_MAX, shown_highest = 0;
    for (size_t i = 0; i < all->count; i++) {
        lowest = overlaps(&all->items[i], mark) ? FL_MIN(lowest, all->items[i].end) : lowest;
        highest = overlaps(&all->items[i], mark) ? FL_MAX(highest, all->items[i].start) : highest;
    }
    for (size_t i = 0; i < window->count; i++) {
        const fl_token *token = &window->items[i];
        if (token->sequence != sequence)
            continue;
        shown_lowest = FL_MIN(shown_lowest, token->end);
        shown_highest = FL_MAX(shown_highest, token->end);
        start = overlaps(token, mark) ? FL_MIN(start, i) : start;
        end = overlaps(token, mark) ? i : end;
    }
    if (start == FL_NONE || shown_lowest > lowest || shown_highest <= highest)
        return mark.misplaced ? FL_MISPLACED : FL_CUT_OFF;
    *first = start;
    *last = end;
    return mark.misplaced ? FL_MISPLACED
           : window->items[start].start < mark.start || window->items[end].end > mark.end
               ? FL_INSIDE_TOKEN
               : FL_FITS;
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
