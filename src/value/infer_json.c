/* Observes JSON that has been checked or written by us, so it only looks for where values end. */
#include "base/number.h"
#include "base/scan.h"
#include "value/infer_internal.h"
#include "value/json.h"

/* Each of these takes the start of a value, and returns its end. */
FL_INLINE const char *observe(fl_inference *node, const char *at, const char *end);

/* Also passes the commas and colons. */
static inline const char *skip_space(const char *at)
{
    static const bool passes[256] = {
        [' '] = 1, ['\t'] = 1, ['\n'] = 1, ['\r'] = 1, [','] = 1, [':'] = 1};
    while (passes[(unsigned char)*at])
        at++;
    return at;
}

static inline const char *next_quote(const char *at, const char *end)
{
    unsigned near = end - at >= FL_BLOCK ? fl_block_equal(at, '"') : 0;
    return near ? at + __builtin_ctz(near) : memchr(at, '"', (size_t)(end - at));
}

/* A text ends at the first quote that has an even number of backslashes before it. */
static inline const char *skip_text(const char *at, const char *end)
{
    for (;;) {
        const char *before = at = next_quote(at + 1, end);
        while (before[-1] == '\\')
            before--;
        if ((at - before) % 2 == 0)
            return at + 1;
    }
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

static inline const char *observe_number(fl_inference *node, const char *at, const char *end)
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

/* Steps from the end of one value to the next, and gives its field; NULL at the object's end. */
static fl_inference *read_key(fl_inference *node, const char **at, const char *end, size_t guess)
{
    const char *key = skip_space(*at);
    if (*key == '}') {
        *at = key;
        return NULL;
    }
    const char *after = skip_text(key, end), *value = skip_space(after);
    fl_inference *field = memchr(key, '\\', (size_t)(after - key))
                              ? field_of_escaped(node, key, after)
                              : field_of(node, (fl_str){key + 1, (size_t)(after - key - 2)}, guess);
    /* Past the limit the type is mixed, and what the fields have seen does not matter. */
    field = field ? field : node->fields.items[FL_MAX_KEYS];
    field->lead_len = value - *at < (ptrdiff_t)sizeof field->lead ? (unsigned)(value - *at) : 0;
    memcpy(field->lead, *at, field->lead_len);
    *at = value;
    return field;
}

static inline bool starts_with_lead(const fl_inference *field, const char *at, const char *end)
{
    unsigned len = field->lead_len;
    if (len == 0 || end - at <= len)
        return false;
    bool is_same = len <= FL_BLOCK && end - at >= FL_BLOCK
                       ? (unsigned)__builtin_ctz(~fl_block_same(at, field->lead)) >= len
                       : memcmp(at, field->lead, len) == 0;
    return is_same && at[len] > ' ';
}

static const char *observe_object(fl_inference *node, const char *at, const char *end)
{
    size_t count = 0;
    uint64_t object = ++node->objects;
    node->seen |= SEEN(FL_MAP);
    for (at++; *at != '}';) {
        fl_inference *field = count < node->fields.count ? node->fields.items[count] : NULL;
        if (field && starts_with_lead(field, at, end))
            at += field->lead_len;
        else if (!(field = read_key(node, &at, end, count)))
            break;
        count += field->last_object != object;
        field->last_object = object;
        at = observe(field, at, end);
    }
    widen(&node->key_counts, (int64_t)count);
    return at + 1;
}

static const char *observe_list(fl_inference *node, const char *at, const char *end)
{
    int64_t count = 0;
    node->seen |= SEEN(FL_LIST);
    at = skip_space(at + 1);
    for (fl_inference *item = *at == ']' ? NULL : item_of(node); *at != ']'; count++)
        at = skip_space(observe(item, at, end));
    widen(&node->lengths, count);
    return at + 1;
}

FL_INLINE const char *observe(fl_inference *node, const char *at, const char *end)
{
    const char *after;
    node->values++;
    switch (*at) {
    case '"':
        after = skip_text(at, end);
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
