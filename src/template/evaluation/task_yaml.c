#include "template/evaluation/task_yaml.h"

#include <math.h>
#include <yaml.h>

#include "base/number.h"
#include "base/tables/among.h"
#include "base/tables/intern.h"
#include "base/utf8.h"
#include "template/evaluation/literal.h"

#define STANDARD_TAG "tag:yaml.org,2002:"

enum { MOST_DEPTH = 100, MOST_VALUES = 4000000 };

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    fl_str text;
    const char *file;
    fl_intern anchors;
    FL_VEC(fl_yaml_value) anchored; /* a size of 0 is one that has not ended yet */
    fl_arena *arena;
    fl_error *err;
} reader;

typedef FL_VEC(fl_yaml_value) value_list;

static bool blame(const reader *r, size_t line, size_t column)
{
    fl_error_prepend(r->err, "%s: line %zu", r->file, line);
    r->err->line = (uint32_t)line;
    r->err->column = (uint32_t)column;
    return false;
}

static bool refuse(const reader *r, const fl_yaml_value *at, const char *why)
{
    fl_error_set(r->err, FL_BAD_INPUT, "%s", why);
    return blame(r, at->line, at->column);
}

static bool advance(reader *r)
{
    yaml_event_delete(&r->event);
    if (yaml_parser_parse(&r->parser, &r->event))
        return true;
    const yaml_parser_t *p = &r->parser;
    fl_error_set(r->err, FL_BAD_INPUT, "not valid YAML: %s",
                 p->problem ? p->problem : "out of memory");
    if (p->error == YAML_READER_ERROR)
        return blame(r, fl_line_at(r->text, FL_MIN(p->problem_offset, r->text.len)), 1);
    if (p->context && p->context_mark.line != p->problem_mark.line)
        fl_error_append(r->err, "that was %s from line %zu", p->context, p->context_mark.line + 1);
    return blame(r, p->problem_mark.line + 1, p->problem_mark.column + 1);
}

/* "1:30" is 90 in YAML 1.1. */
static bool read_base_60(const char *digits, bool is_negative, fl_value *out)
{
    fl_str rest = fl_cstr(digits), part;
    bool is_real = strchr(digits, '.');
    double sum = 0, number;
    for (bool is_first = true; fl_str_next(&rest, ':', &part); is_first = false) {
        size_t whole = strspn(part.ptr, "0123456789");
        if (whole == 0 || (whole < part.len && part.ptr[part.len]) ||
            !fl_parse_double(part, &number) || (!is_first && (whole > 2 || number >= 60)))
            return false;
        sum = sum * 60 + number;
    }
    sum = is_negative ? -sum : sum;
    *out =
        is_real || fabs(sum) > (double)FL_EXACT_IN_DOUBLE ? fl_double(sum) : fl_int((int64_t)sum);
    return is_real || digits[0] != '0';
}

/* By YAML 1.1, in which 010 is 8 and 1e3 is text. `text` ends with a NUL. */
static bool read_number(fl_str text, fl_arena *arena, fl_value *out)
{
    const char *sign = text.ptr[0] == '-' ? "-" : "";
    fl_str body = fl_str_from(text, *sign || text.ptr[0] == '+');
    if (fl_is_among(".inf .Inf .INF", body) || fl_is_among(".nan .NaN .NAN", text)) {
        *out = fl_double((body.ptr[1] | 0x20) == 'n' ? NAN : *sign ? -INFINITY : INFINITY);
        return true;
    }
    if (!fl_is_digit(body.ptr[0]) && !(text.ptr[0] == '.' && fl_is_digit(text.ptr[1])))
        return false;
    char *digits = fl_arena_zero(arena, body.len + 1, 1);
    size_t len = 0;
    for (size_t i = 0; i < body.len; i++)
        if (body.ptr[i] != '_')
            digits[len++] = body.ptr[i];
    if (strspn(digits, "0123456789:.") == len && strchr(digits, ':'))
        return read_base_60(digits, *sign, out);
    const char *exponent = strpbrk(digits, "eE");
    bool is_decimal = strspn(digits, "0123456789") == len,
         is_real = strchr(digits, '.') && strspn(digits, "0123456789.eE+-") == len &&
                   (!exponent || exponent[1] == '+' || exponent[1] == '-'),
         has_base = digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'b') &&
                    strspn(digits + 2, "0123456789abcdefABCDEF") == len - 2;
    return (is_decimal || is_real || has_base) &&
           fl_parse_literal(
               fl_cstr(fl_arena_format(arena, "%s%s%s", sign,
                                       is_decimal && digits[0] == '0' ? "0o" : "", digits)),
               arena, out);
}

static fl_value plain_value(fl_str text, fl_arena *arena)
{
    fl_value number;
    if (text.len == 0 || fl_is_among("~ null Null NULL", text))
        return fl_null();
    if (fl_is_among("yes Yes YES true True TRUE on On ON", text))
        return fl_bool(true);
    if (fl_is_among("no No NO false False FALSE off Off OFF", text))
        return fl_bool(false);
    return read_number(text, arena, &number) ? number : fl_text(text);
}

static bool refuse_tag(const reader *r, const fl_yaml_value *at, const char *tag)
{
    return refuse(r, at,
                  fl_arena_format(r->arena, "the harness does not know the tag `%s` here", tag));
}

static bool read_scalar(reader *r, bool is_key, fl_yaml_value *out)
{
    const char *tag = (const char *)r->event.data.scalar.tag;
    yaml_scalar_style_t style = r->event.data.scalar.style;
    fl_str text = fl_arena_str(
        r->arena, (fl_str){(const char *)r->event.data.scalar.value, r->event.data.scalar.length});
    bool is_typed = tag ? fl_is_among(STANDARD_TAG "int " STANDARD_TAG "float " STANDARD_TAG
                                                   "bool " STANDARD_TAG "null !",
                                      fl_cstr(tag))
                        : style == YAML_PLAIN_SCALAR_STYLE;
    if (tag && strcmp(tag, "!function") == 0)
        out->function = text.ptr;
    else if (tag && !is_typed && strcmp(tag, STANDARD_TAG "str") != 0)
        return refuse_tag(r, out, tag);
    out->value = is_typed && !is_key ? plain_value(text, r->arena) : fl_text(text);
    if (out->value.kind == FL_INT && fl_str_is(FL_STR(STANDARD_TAG "float"), tag))
        out->value = fl_double((double)out->value.integer);
    out->size += text.len / 64;
    out->is_literal_block = style == YAML_LITERAL_SCALAR_STYLE;
    out->column +=
        style == YAML_SINGLE_QUOTED_SCALAR_STYLE || style == YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    return true;
}

static void add_part(fl_yaml_value *whole, const fl_yaml_value *part)
{
    whole->function = whole->function ? whole->function : part->function;
    whole->size += part->size;
    whole->height = FL_MAX(whole->height, part->height + 1);
}

fl_yaml_value fl_yaml_merge(const fl_yaml_value *maps, size_t count, fl_arena *arena)
{
    fl_intern keys = {0};
    value_list parts = {0};
    FL_VEC(fl_member) members = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < maps[i].value.len; k++) {
            size_t at = fl_intern_add(&keys, maps[i].value.members[k].key);
            if (at == parts.count) {
                FL_ARENA_PUSH(arena, parts, maps[i].parts[k]);
                FL_ARENA_PUSH(arena, members, maps[i].value.members[k]);
            } else if (at < parts.count) {
                parts.items[at] = maps[i].parts[k];
                members.items[at] = maps[i].value.members[k];
            }
        }
    }
    fl_intern_free(&keys);
    fl_yaml_value merged = maps[count - 1];
    merged.value = fl_map(members.items, members.count);
    merged.parts = parts.items;
    return merged;
}

static bool read_value(reader *r, size_t depth, bool is_key, fl_yaml_value *out);

/* Adds what `<<` gives, so that the first of several maps wins. */
static bool add_merged(reader *r, const fl_yaml_value *given, value_list *maps)
{
    bool is_list = given->value.kind == FL_LIST;
    for (size_t i = is_list ? given->value.len : 1; i-- > 0;) {
        const fl_yaml_value *map = is_list ? &given->parts[i] : given;
        if (map->value.kind != FL_MAP)
            return refuse(r, given, "`<<` takes a map, or a list of maps");
        FL_ARENA_PUSH(r->arena, *maps, *map);
    }
    return true;
}

static bool read_collection(reader *r, size_t depth, fl_yaml_value *out)
{
    bool is_map = r->event.type == YAML_MAPPING_START_EVENT;
    const char *tag =
        (const char *)(is_map ? r->event.data.mapping_start.tag : r->event.data.sequence_start.tag);
    if (tag && strcmp(tag, is_map ? STANDARD_TAG "map" : STANDARD_TAG "seq") != 0)
        return refuse_tag(r, out, tag);
    value_list parts = {0}, maps = {0};
    FL_VEC(fl_value) items = {0};
    FL_VEC(fl_member) members = {0};
    while (advance(r)) {
        if (r->event.type == YAML_MAPPING_END_EVENT || r->event.type == YAML_SEQUENCE_END_EVENT) {
            out->parts = parts.items;
            out->value =
                is_map ? fl_map(members.items, members.count) : fl_list(items.items, items.count);
            if (is_map) {
                FL_ARENA_PUSH(r->arena, maps, *out);
                *out = fl_yaml_merge(maps.items, maps.count, r->arena);
            }
            return true;
        }
        fl_yaml_value key = {0}, part;
        if (is_map &&
            !(read_value(r, depth + 1, true, &key) &&
              (key.value.kind == FL_TEXT ||
               refuse(r, &key, "a key must be text; put a value that starts with {{ in quotes")) &&
              advance(r)))
            return false;
        if (!read_value(r, depth + 1, false, &part))
            return false;
        part.key_line = key.line;
        add_part(out, &part);
        if (out->size > MOST_VALUES || out->height > MOST_DEPTH)
            return refuse(r, &part,
                          "with its aliases expanded, this is past the limit of 4,000,000 values "
                          "or 100 levels");
        if (is_map && fl_str_is(fl_value_str(&key.value), "<<")) {
            if (!add_merged(r, &part, &maps))
                return false;
            continue;
        }
        FL_ARENA_PUSH(r->arena, parts, part);
        if (is_map)
            FL_ARENA_PUSH(r->arena, members,
                          (fl_member){fl_value_str(&key.value), part.value, NULL});
        else
            FL_ARENA_PUSH(r->arena, items, part.value);
    }
    return false;
}

/* Reads the value that starts with the event at hand, and stops at its last. */
static bool read_value(reader *r, size_t depth, bool is_key, fl_yaml_value *out)
{
    const yaml_event_t *event = &r->event;
    *out = (fl_yaml_value){.file = r->file,
                           (uint32_t)event->start_mark.line + 1,
                           (uint32_t)event->start_mark.column + 1,
                           .size = 1};
    if (depth > MOST_DEPTH)
        return refuse(r, out, "nested deeper than the limit of 100 levels");
    if (event->type == YAML_ALIAS_EVENT) {
        size_t known = fl_intern_find(&r->anchors, fl_cstr((const char *)event->data.alias.anchor));
        if (known >= r->anchored.count || r->anchored.items[known].size == 0)
            return refuse(
                r, out,
                "no finished value has this anchor; put a text that starts with * in quotes");
        *out = r->anchored.items[known];
        return true;
    }
    const yaml_char_t *anchor = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                                : event->type == YAML_MAPPING_START_EVENT
                                    ? event->data.mapping_start.anchor
                                    : event->data.sequence_start.anchor;
    size_t slot = anchor ? fl_intern_add(&r->anchors, fl_cstr((const char *)anchor)) : FL_NONE;
    if (slot == r->anchored.count)
        FL_ARENA_PUSH(r->arena, r->anchored, (fl_yaml_value){0});
    if (!(event->type == YAML_SCALAR_EVENT ? read_scalar(r, is_key, out)
                                           : read_collection(r, depth, out)))
        return false;
    if (slot < r->anchored.count)
        r->anchored.items[slot] = *out;
    return true;
}

static bool advance_twice(reader *r)
{
    return advance(r) ? advance(r) : false;
}

bool fl_yaml_value_parse(fl_str text, const char *file, fl_arena *arena, fl_yaml_value *out,
                         fl_error *err)
{
    reader r = {.text = text, .file = file, .arena = arena, .err = err};
    yaml_parser_initialize(&r.parser);
    yaml_parser_set_input_string(&r.parser, (const unsigned char *)text.ptr, text.len);
    *out = (fl_yaml_value){.file = file, 1, 1};
    bool ok =
        advance_twice(&r) && (r.event.type == YAML_STREAM_END_EVENT ||
                              (advance(&r) && read_value(&r, 0, false, out) && advance_twice(&r)));
    if (ok && r.event.type != YAML_STREAM_END_EVENT)
        ok = refuse(&r, &(fl_yaml_value){.line = (uint32_t)r.event.start_mark.line + 1, 1},
                    "a second document starts here, and a task has one");
    yaml_event_delete(&r.event);
    yaml_parser_delete(&r.parser);
    fl_intern_free(&r.anchors);
    return ok;
}

const fl_yaml_value *fl_yaml_member(const fl_yaml_value *map, const char *key)
{
    for (size_t i = 0; map && map->value.kind == FL_MAP && i < map->value.len; i++)
        if (fl_str_is(map->value.members[i].key, key))
            return &map->parts[i];
    return NULL;
}
