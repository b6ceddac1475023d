#include "example/mending.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "example/spans.h"
#include "example/tags.h"
#include "value/compare.h"

static fl_value list_at(const fl_value *row, fl_str path)
{
    fl_value part = fl_example_part(row, path);
    return part.kind == FL_LIST ? part : fl_list(NULL, 0);
}

static bool joins_previous(const fl_value *tags, const fl_type *classes, size_t word)
{
    return fl_tag_joins(fl_tag_at(tags, classes, word - 1), fl_tag_at(tags, classes, word));
}

fl_stretch fl_entity_around(const fl_example *example, const fl_value *row, size_t word)
{
    fl_value tags = list_at(row, example->labels);
    fl_stretch entity = {word, word + 1};
    while (joins_previous(&tags, example->classes, entity.start))
        entity.start--;
    while (joins_previous(&tags, example->classes, entity.end))
        entity.end++;
    return entity;
}

/* The letter that a dataset's tags have for each place; 0 for none. */
typedef struct {
    char letters[FL_ALONE + 1];
} scheme;

static scheme scheme_of(const fl_value *known)
{
    scheme found = {0};
    bool has_bare = false, has_places = false;
    for (size_t i = 0; i < known->len; i++) {
        fl_tag tag = fl_tag_at(known, NULL, i);
        has_bare |= tag.place == FL_BARE_TAG;
        has_places |= tag.place >= FL_BEGINS;
        if (tag.place >= FL_BEGINS)
            found.letters[tag.place] = tag.name.ptr[0];
    }
    if (has_bare && !has_places)
        return found;
    found.letters[FL_BEGINS] = 'B';
    found.letters[FL_CONTINUES] = 'I';
    if (!found.letters[FL_ENDS])
        found.letters[FL_ENDS] = 'I';
    if (!found.letters[FL_ALONE])
        found.letters[FL_ALONE] = 'B';
    return found;
}

static fl_value spell_tag(const scheme *used, fl_str kind, bool is_first, bool is_last,
                          fl_arena *arena)
{
    char letter = used->letters[is_first ? (is_last ? FL_ALONE : FL_BEGINS)
                                         : (is_last ? FL_ENDS : FL_CONTINUES)];
    if (kind.len == 0)
        return fl_text(FL_STR("O"));
    return fl_text(letter ? fl_cstr(fl_arena_format(arena, "%c-%.*s", letter, FL_STR_ARG(kind)))
                          : fl_arena_str(arena, kind));
}

static void change_tag(const fl_example *example, size_t word, fl_value tag, fl_arena *arena,
                       fl_changes *out)
{
    FL_ARENA_PUSH(
        arena, *out,
        (fl_change){fl_cstr(fl_arena_format(arena, "%.*s[%zu]", FL_STR_ARG(example->labels), word)),
                    tag});
}

fl_changes fl_retag(const fl_example *example, const fl_value *row, fl_stretch words, fl_str kind,
                    const fl_value *known, fl_arena *arena)
{
    const fl_type *classes = example->classes;
    fl_value old = list_at(row, example->labels);
    size_t count = list_at(row, example->body).len;
    fl_value *tags = FL_ARENA_ARRAY(arena, fl_value, count + 1);
    scheme used = scheme_of(known);
    for (size_t i = 0; i < count; i++) {
        fl_tag tag = fl_tag_at(&old, classes, i);
        bool joins = joins_previous(&old, classes, i),
             goes_on = joins_previous(&old, classes, i + 1);
        if (i >= words.start && i < words.end)
            tags[i] = spell_tag(&used, kind, i == words.start, i + 1 == words.end, arena);
        else if (i + 1 == words.start && goes_on)
            tags[i] = spell_tag(&used, tag.entity, !joins, true, arena);
        else if (i == words.end && joins)
            tags[i] = spell_tag(&used, tag.entity, true, !goes_on, arena);
        else
            tags[i] = i >= old.len   ? fl_text(FL_STR("O"))
                      : tag.name.len ? fl_text(tag.name)
                                     : old.items[i];
    }
    fl_changes changes = {0};
    if (old.len != count)
        FL_ARENA_PUSH(arena, changes, (fl_change){example->labels, fl_list(tags, count)});
    for (size_t i = 0; old.len == count && i < count; i++)
        if (tags[i].kind == FL_TEXT &&
            !fl_str_eq(fl_value_str(&tags[i]), fl_tag_at(&old, classes, i).name))
            change_tag(example, i, tags[i], arena, &changes);
    return changes;
}

/* Appends the way from `value` to `goal`, which is within it or else gives false. */
static bool find_path(const fl_value *value, const fl_value *goal, fl_buf *path)
{
    size_t before = path->len;
    for (size_t i = 0; value != goal && value->kind >= FL_LIST && i < value->len; i++) {
        if (value->kind == FL_LIST)
            fl_buf_printf(path, "[%zu]", i);
        else
            fl_buf_printf(path, ".%.*s", FL_STR_ARG(value->members[i].key));
        if (find_path(value->kind == FL_LIST ? &value->items[i] : &value->members[i].value, goal,
                      path))
            return true;
        path->len = before;
    }
    return value == goal;
}

static void change_part(const fl_example *example, const fl_value *row, const fl_value *part,
                        fl_value value, fl_arena *arena, fl_changes *out)
{
    if (!part || fl_value_compare(part, &value) == 0)
        return;
    fl_buf path = {0};
    fl_buf_str(&path, example->labels);
    find_path(fl_value_at(row, example->labels), part, &path);
    FL_ARENA_PUSH(arena, *out, (fl_change){fl_arena_take(arena, &path), value});
}

static fl_str text_of(const fl_example *example, const fl_value *row)
{
    fl_value text = fl_example_part(row, example->body);
    return text.kind == FL_TEXT ? fl_value_str(&text) : FL_STR("");
}

typedef struct {
    fl_value start, end, said, label;
} span_values;

static span_values values_of(fl_str text, fl_stretch bytes, const fl_value *label)
{
    fl_str said = fl_str_slice(text, bytes.start, bytes.end);
    size_t start = fl_utf8_length(fl_str_slice(text, 0, bytes.start));
    return (span_values){fl_uint(start), fl_uint(start + fl_utf8_length(said)), fl_text(said),
                         label ? *label : fl_null()};
}

fl_changes fl_move_span(const fl_example *example, const fl_value *row, const fl_given_span *span,
                        fl_stretch bytes, const fl_value *label, fl_arena *arena)
{
    span_values values = values_of(text_of(example, row), bytes, label);
    fl_changes changes = {0};
    change_part(example, row, span->start, values.start, arena, &changes);
    change_part(example, row, span->end, values.end, arena, &changes);
    change_part(example, row, span->said, values.said, arena, &changes);
    change_part(example, row, label ? span->label : NULL, values.label, arena, &changes);
    return changes;
}

/* Without the item at `gone`, which may be FL_NONE, and with `added`, which may be NULL. */
static fl_value changed_list(const fl_value *list, size_t gone, const fl_value *added,
                             fl_arena *arena)
{
    FL_VEC(fl_value) items = {0};
    for (size_t i = 0; list->kind == FL_LIST && i < list->len; i++)
        if (i != gone)
            FL_ARENA_PUSH(arena, items, list->items[i]);
    if (added)
        FL_ARENA_PUSH(arena, items, *added);
    return fl_list(items.items, items.count);
}

static fl_value value_named(const span_values *values, fl_str name)
{
    return fl_str_word_index(FL_SPAN_STARTS, name) != FL_NONE   ? values->start
           : fl_str_word_index(FL_SPAN_ENDS, name) != FL_NONE   ? values->end
           : fl_str_word_index(FL_SPAN_LABELS, name) != FL_NONE ? values->label
           : fl_str_is(name, "text")                            ? values->said
                                                                : fl_null();
}

/* A span in the form of `model`. One that has a list for each key gets longer lists. */
static fl_value span_like(const fl_value *model, const span_values *values, fl_arena *arena)
{
    if (model->kind == FL_LIST) {
        fl_value items[] = {values->start, values->end, values->label};
        return fl_list(fl_arena_copy(arena, items, sizeof items),
                       FL_MIN(model->len, FL_COUNT(items)));
    }
    fl_member *members = fl_arena_copy(arena, model->members, model->len * sizeof *members);
    for (fl_member *member = members; member < members + model->len; member++) {
        fl_value value = value_named(values, member->key);
        member->value = member->value.kind == FL_LIST
                            ? changed_list(&member->value, FL_NONE, &value, arena)
                            : value;
    }
    return fl_map(members, model->len);
}

static fl_changes whole_change(const fl_example *example, fl_value value, fl_arena *arena)
{
    fl_changes changes = {0};
    FL_ARENA_PUSH(arena, changes, (fl_change){example->labels, value});
    return changes;
}

static bool is_one_span(const fl_value *spans)
{
    return spans->kind == FL_MAP ||
           (spans->kind == FL_LIST && spans->len > 0 && spans->items->kind < FL_LIST);
}

fl_changes fl_add_span(const fl_example *example, const fl_value *row, fl_stretch bytes,
                       const fl_value *label, fl_arena *arena)
{
    fl_member answer[] = {{.key = FL_STR("text")}, {.key = FL_STR("answer_start")}},
              entity[] = {
                  {.key = FL_STR("start")}, {.key = FL_STR("end")}, {.key = FL_STR("label")}};
    span_values values = values_of(text_of(example, row), bytes, label);
    fl_value spans = fl_example_part(row, example->labels);
    if (is_one_span(&spans))
        return whole_change(example, span_like(&spans, &values, arena), arena);
    fl_value model = spans.kind == FL_LIST && spans.len > 0 ? spans.items[0]
                     : example->kind == FL_ANSWER_EXAMPLE   ? fl_map(answer, FL_COUNT(answer))
                                                            : fl_map(entity, FL_COUNT(entity)),
             added = span_like(&model, &values, arena);
    return whole_change(example, changed_list(&spans, FL_NONE, &added, arena), arena);
}

/* The index of the list's item that is `goal` or holds it; or FL_NONE. */
static size_t item_holding(const fl_value *list, const fl_value *goal)
{
    fl_buf path = {0};
    size_t found = FL_NONE;
    for (size_t i = 0; list->kind == FL_LIST && i < list->len && found == FL_NONE; i++)
        found = find_path(&list->items[i], goal, &path) ? i : FL_NONE;
    fl_buf_free(&path);
    return found;
}

fl_changes fl_remove_span(const fl_example *example, const fl_value *row, const fl_given_span *span,
                          fl_arena *arena)
{
    fl_value spans = fl_example_part(row, example->labels);
    if (!is_one_span(&spans))
        return whole_change(
            example, changed_list(&spans, item_holding(&spans, span->start), NULL, arena), arena);
    size_t gone = FL_NONE;
    for (size_t i = 0; spans.kind == FL_MAP && i < spans.len; i++)
        gone = FL_MIN(gone, item_holding(&spans.members[i].value, span->start));
    if (gone == FL_NONE)
        return whole_change(example, fl_null(), arena);
    fl_member *members = fl_arena_copy(arena, spans.members, spans.len * sizeof *members);
    for (fl_member *member = members; member < members + spans.len; member++)
        if (member->value.kind == FL_LIST)
            member->value = changed_list(&member->value, gone, NULL, arena);
    return whole_change(example, fl_map(members, spans.len), arena);
}

static fl_changes mend_spans(const fl_example *example, const fl_value *row, fl_arena *arena)
{
    enum { MOST_CHANGES = 256 };
    fl_changes all = {0};
    fl_given_spans spans = {0};
    fl_error unreadable;
    fl_str text = text_of(example, row);
    bool ok = fl_read_given_spans(fl_value_at(row, example->labels), text, &spans, &unreadable);
    for (size_t i = 0; ok && i < spans.count && all.count < MOST_CHANGES; i++) {
        const fl_given_span *span = &spans.items[i];
        size_t at = span->mark.misplaced ? fl_find_span(span, text) : FL_NONE;
        fl_changes own = at == FL_NONE
                             ? (fl_changes){0}
                             : fl_move_span(example, row, span,
                                            (fl_stretch){at, at + span->said->len}, NULL, arena);
        for (size_t k = 0; k < own.count; k++)
            FL_ARENA_PUSH(arena, all, own.items[k]);
    }
    free(spans.items);
    return all;
}

fl_changes fl_mend_flaws(const fl_example *example, const fl_value *row, fl_arena *arena)
{
    if (example->kind != FL_TAG_EXAMPLE)
        return mend_spans(example, row, arena);
    fl_changes changes = {0};
    fl_value tags = list_at(row, example->labels);
    for (size_t at = 0; (at = fl_next_broken_tag(&tags, example->classes, at)) != FL_NONE; at++) {
        fl_str kind = fl_tag_at(&tags, example->classes, at).entity;
        change_tag(example, at,
                   fl_text(fl_cstr(fl_arena_format(arena, "B-%.*s", FL_STR_ARG(kind)))), arena,
                   &changes);
    }
    return changes;
}
