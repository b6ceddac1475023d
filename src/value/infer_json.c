/* Observes JSON that has been checked or written by us, so it only looks for where values end. */
#include "base/number.h"
#include "base/scan.h"
#include "value/infer_internal.h"
#include "value/json.h"

/* Each of these takes the start of a value, and returns its end. */
static const char *observe(fl_inference *node, const char *at, const char *end);

/* Also passes the commas and colons. */
static inline const char *skip_space(const char *at)
{
    while (*at <= ' ' || *at == ',' || *at == ':')
        at++;
    return at;
}

static inline const char *skip_text(const char *at, const char *end, bool *has_escapes)
{
    for (at++; *(at = fl_scan_for(at, end, '"', '\\', '"')) == '\\'; at += 2)
        *has_escapes = true;
    return at + 1;
}

/* By the parser, for what is rare. */
static fl_value parse(const char *at, const char *end, fl_arena *arena)
{
    fl_value value;
    fl_error ignored;
    return fl_json_parse((fl_str){at, (size_t)(end - at)}, arena, &value, NULL, &ignored)
               ? value
               : fl_null();
}

static const char *observe_number(fl_inference *node, const char *at, const char *end)
{
    const char *start = at, *digits = at += *at == '-';
    uint64_t number = 0;
    for (; fl_is_digit(*at); at++)
        number = number * 10 + (uint64_t)(*at - '0');
    if (at == digits || *at == '.' || (*at | 0x20) == 'e') {
        node->seen |= SEEN(FL_DOUBLE) | (at == digits ? NOT_FINITE : 0);
        return fl_scan_for(at, end, ',', ']', '}');
    }
    if (at - digits > 18) {
        fl_value value = parse(start, at, &(fl_arena){0});
        fl_inference_observe(node, &value);
    } else {
        node->seen |= SEEN(FL_INT);
        widen(&node->integers, digits > start ? -(int64_t)number : (int64_t)number);
    }
    return at;
}

static fl_inference *field_of_escaped(fl_inference *node, const char *at, const char *end)
{
    fl_arena arena = {0};
    fl_value key = parse(at, end, &arena);
    fl_inference *field = fl_inference_field(node, fl_value_str(&key));
    fl_arena_free(&arena);
    return field;
}

static const char *observe_object(fl_inference *node, const char *at, const char *end)
{
    size_t count = 0;
    node->seen |= SEEN(FL_MAP);
    node->objects++;
    for (at = skip_space(at + 1); *at != '}'; at = skip_space(at)) {
        bool has_escapes = false;
        const char *key = at;
        at = skip_text(at, end, &has_escapes);
        fl_inference *field =
            has_escapes ? field_of_escaped(node, key, at)
                        : field_of(node, (fl_str){key + 1, (size_t)(at - key - 2)}, count);
        /* Past the limit the type is mixed, and what the fields have seen does not matter. */
        field = field ? field : node->fields.items[MAX_KEYS];
        count += field->last_object != node->objects;
        field->last_object = node->objects;
        at = observe(field, skip_space(at), end);
    }
    widen(&node->key_counts, (int64_t)count);
    return at + 1;
}

static const char *observe_list(fl_inference *node, const char *at, const char *end)
{
    int64_t count = 0;
    node->seen |= SEEN(FL_LIST);
    for (at = skip_space(at + 1); *at != ']'; at = skip_space(at), count++)
        at = observe(item_of(node), at, end);
    widen(&node->lengths, count);
    return at + 1;
}

static inline const char *observe(fl_inference *node, const char *at, const char *end)
{
    bool has_escapes;
    const char *after;
    node->values++;
    switch (*at) {
    case '"':
        after = skip_text(at, end, &has_escapes);
        node->seen |= SEEN(FL_TEXT);
        if (!(node->seen & NO_DATE))
            fl_inference_note_text(node, (fl_str){at + 1, (size_t)(after - at - 2)});
        return after;
    case '{':
        return observe_object(node, at, end);
    case '[':
        return observe_list(node, at, end);
    case 'n':
        return at + strlen("null");
    case 't':
    case 'f':
        node->seen |= SEEN(FL_BOOL);
        return at + (*at == 't' ? strlen("true") : strlen("false"));
    default:
        return observe_number(node, at, end);
    }
}

void fl_inference_observe_json(fl_inference *inference, fl_str json)
{
    observe_object(inference, skip_space(json.ptr), json.ptr + json.len);
}
