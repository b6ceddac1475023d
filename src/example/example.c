#include "example/example.h"

#include "example/media.h"
#include "example/tags.h"
#include "template/dialects/messages.h"
#include "value/roles.h"

static fl_value first_item(const fl_value *list)
{
    return list->kind == FL_LIST && list->len > 0 ? list->items[0] : fl_null();
}

static bool is_text(const fl_value *value)
{
    return value->kind == FL_TEXT;
}

static bool is_words(const fl_value *value)
{
    return first_item(value).kind == FL_TEXT;
}

static bool is_list(const fl_value *value)
{
    return value->kind == FL_LIST;
}

static bool is_turn(const fl_value *value)
{
    return fl_message_text(value, "role").len
               ? fl_map_get(value, FL_STR("content")) || fl_map_get(value, FL_STR("tool_calls"))
               : fl_message_text(value, "from").len && fl_map_get(value, FL_STR("value"));
}

bool fl_is_chat(const fl_value *value)
{
    return value && first_item(value).kind == FL_MAP && is_turn(value->items);
}

/* A table holds turns as JSON. */
static bool spells_chat(const fl_member *member)
{
    return is_text(&member->value) && fl_str_starts(fl_value_str(&member->value), FL_STR("[{")) &&
           fl_str_word_index("messages conversations conversation", member->key) != FL_NONE;
}

static bool is_speech(const fl_value *value)
{
    return is_text(value) || fl_is_chat(value) || is_turn(value);
}

static bool is_scalar(const fl_value *value)
{
    return value->kind > FL_NULL && value->kind <= FL_TEXT;
}

/* The field that passes the test and whose name comes first among `names`; or the empty text. */
static fl_str usual(const fl_value *row, const char *names, bool (*test)(const fl_value *value))
{
    fl_str best = FL_STR("");
    for (size_t i = 0, best_rank = FL_NONE; i < row->len; i++) {
        size_t rank =
            test(&row->members[i].value) ? fl_str_word_index(names, row->members[i].key) : FL_NONE;
        best = rank < best_rank ? row->members[i].key : best;
        best_rank = FL_MIN(rank, best_rank);
    }
    return best;
}

static void add(fl_examples *out, fl_example example)
{
    for (size_t i = 0; i < out->count; i++)
        if (example.kind < FL_IMAGE_EXAMPLE &&
            fl_example_has(&out->items[i], example.labels.len ? example.labels : example.body))
            return;
    if (out->count < FL_COUNT(out->items) && example.body.len > 0)
        out->items[out->count++] = example;
}

static void add_pair(const fl_value *row, fl_examples *out)
{
    if (!fl_map_get(row, FL_STR("rejected")))
        return;
    fl_example pair = {
        FL_PAIR_EXAMPLE, usual(row, "chosen", is_speech), usual(row, "rejected", is_speech),
        .prompt = usual(row, "prompt question instruction input conversations", is_speech)};
    if (pair.labels.len)
        add(out, pair);
}

static void add_spans(const fl_value *row, fl_str path, bool are_answers, fl_str text,
                      fl_examples *out)
{
    text = text.len
               ? text
               : usual(row, "context passage paragraph document text sentence content", is_text);
    add(out,
        (fl_example){are_answers ? FL_ANSWER_EXAMPLE : FL_SPAN_EXAMPLE, text, path,
                     .prompt = are_answers ? usual(row, "question query", is_text) : FL_STR("")});
}

static void add_spans_in(const fl_value *row, const fl_member *member, const fl_type *type,
                         fl_examples *out)
{
    fl_value span = is_list(&member->value) ? first_item(&member->value) : member->value;
    bool is_answer = fl_map_get(&span, FL_STR("answer_start")) ||
                     (type && fl_schema_field(fl_type_element(type), FL_STR("answer_start"), 0));
    /* Times in a recording are also called `start` and `end`. */
    bool is_entity =
        (is_list(&span) && span.len == 3 && span.items[0].kind == FL_INT &&
         span.items[1].kind == FL_INT && is_text(&span.items[2])) ||
        (((fl_message_get(&span, "start", FL_INT) && fl_message_get(&span, "end", FL_INT)) ||
          fl_message_get(&span, "start_offset", FL_INT)) &&
         fl_str_word_index("entities ents spans label labels annotations answer answers",
                           member->key) != FL_NONE);
    if (is_answer || is_entity)
        add_spans(row, member->key, is_answer || (type && fl_holds_answer(member->key, type)),
                  FL_STR(""), out);
}

/* Whether some of its first tags are O, or begin or continue an entity. */
static bool has_scheme(const fl_value *tags, const fl_type *classes)
{
    enum { LOOKED_AT = 8 };
    for (size_t i = 0; i < FL_MIN(tags->len, LOOKED_AT); i++)
        if (fl_tag_at(tags, classes, i).place != FL_BARE_TAG)
            return true;
    return false;
}

static fl_str find_words(const fl_value *row)
{
    fl_str words = usual(row, "tokens words word form token text sentence", is_words);
    return words.len ? words : usual(row, "tokens words", is_list);
}

static void add_tags_in(const fl_value *row, const fl_member *member, const fl_type *type,
                        fl_str words, fl_examples *out)
{
    const fl_type *classes = type ? fl_type_element(type) : NULL;
    const fl_value *tags = &member->value;
    bool is_named = fl_str_is(member->key, "ner") || fl_str_ends(member->key, FL_STR("_tags"));
    if (fl_str_eq(member->key, words) || first_item(tags).kind >= FL_LIST ||
        !(is_list(tags) || is_named))
        return;
    bool is_as_long = is_list(tags) && tags->len == fl_example_part(row, words).len,
         is_class =
             (classes && classes->labels) ||
             (is_words(tags) && fl_str_word_index("tags tag labels label pos upos xpos deprel",
                                                  member->key) != FL_NONE);
    if ((is_named && !is_scalar(tags)) || (is_as_long && is_class) ||
        (is_list(tags) && fl_str_word_index("lemma lemmas", member->key) == FL_NONE &&
         has_scheme(tags, classes)))
        add(out, (fl_example){FL_TAG_EXAMPLE, words, member->key, .classes = classes});
}

static void add_tags(const fl_schema *schema, const fl_value *row, fl_examples *out)
{
    fl_str words = find_words(row);
    /* Entities come before parts of speech and chunks. */
    for (int pass = 0; words.len && pass < 2; pass++)
        for (size_t i = 0; i < row->len; i++)
            if (pass || fl_str_find(row->members[i].key, FL_STR("ner"), 0) != FL_NONE)
                add_tags_in(row, &row->members[i], fl_schema_field(schema, row->members[i].key, i),
                            words, out);
}

static void add_media(const fl_value *row, const fl_member *member, fl_examples *out)
{
    fl_media_kind kind = fl_media_kind_of(&member->value);
    if (kind == FL_IMAGE || kind == FL_AUDIO)
        add(out,
            (fl_example){kind == FL_IMAGE ? FL_IMAGE_EXAMPLE : FL_AUDIO_EXAMPLE, member->key,
                         usual(row, "label class category", is_scalar),
                         .prompt = usual(row, "caption text sentence transcription", is_text)});
}

static void add_named(const fl_schema *schema, const fl_value *row, const fl_named_fields *named,
                      fl_examples *out)
{
    const fl_type *tags = named->tags ? fl_schema_at(schema, fl_cstr(named->tags)) : NULL,
                  *spans = named->spans ? fl_schema_at(schema, fl_cstr(named->spans)) : NULL;
    if (tags)
        add(out,
            (fl_example){FL_TAG_EXAMPLE, named->field ? fl_cstr(named->field) : find_words(row),
                         fl_cstr(named->tags), .classes = fl_type_element(tags)});
    if (spans)
        add_spans(row, fl_cstr(named->spans), fl_holds_answer(fl_cstr(named->spans), spans),
                  fl_cstr(named->pair ? named->pair : named->field), out);
}

fl_examples fl_examples_in(const fl_schema *schema, const fl_value *row,
                           const fl_named_fields *named)
{
    fl_examples found = {0};
    bool has_lists = false;
    if (row->kind != FL_MAP)
        return found;
    if (named)
        add_named(schema, row, named, &found);
    add_pair(row, &found);
    for (size_t i = 0; i < row->len && found.count < FL_COUNT(found.items); i++) {
        const fl_member *member = &row->members[i];
        has_lists |= is_list(&member->value);
        if (fl_is_chat(&member->value) || spells_chat(member)) {
            add(&found, (fl_example){FL_CHAT_EXAMPLE, .body = member->key});
        } else if (member->value.kind >= FL_BYTES) {
            add_spans_in(row, member, fl_schema_field(schema, member->key, i), &found);
            add_media(row, member, &found);
        }
    }
    if (has_lists)
        add_tags(schema, row, &found);
    return found;
}

static bool leads_into(fl_str field, fl_str path)
{
    return field.len && fl_str_starts(path, field) &&
           (path.len == field.len || path.ptr[field.len] == '.' || path.ptr[field.len] == '[');
}

bool fl_example_has(const fl_example *example, fl_str path)
{
    return leads_into(example->body, path) || leads_into(example->labels, path) ||
           leads_into(example->prompt, path);
}

const fl_example *fl_example_at(const fl_examples *examples, fl_str path)
{
    const fl_example *found = NULL;
    for (size_t i = 0; i < examples->count; i++) {
        if (leads_into(examples->items[i].labels, path))
            return &examples->items[i];
        if (!found && fl_example_has(&examples->items[i], path))
            found = &examples->items[i];
    }
    return found;
}

const char *fl_example_name(fl_example_kind kind)
{
    static const char *const names[] = {"value", "pair",     "chat",  "question and answer",
                                        "spans", "entities", "image", "audio"};
    return names[kind];
}

fl_value fl_example_part(const fl_value *row, fl_str path)
{
    const fl_value *value = path.len ? fl_value_at(row, path) : NULL;
    return value ? *value : fl_null();
}
