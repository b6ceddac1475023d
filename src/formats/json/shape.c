#include "formats/json/shape.h"

#include "base/number.h"
#include "base/scan.h"
#include "base/tables/intern.h"
#include "base/utf8.h"
#include "value/json.h"
#include "value/json_parse.h"

/* What stands between two values, such as `, "id": `. */
struct fl_json_lead {
    fl_str text; /* a block of it may be read */
    uint32_t key_start, key_len;
    bool is_wanted;
};

typedef struct {
    const char *end;
    fl_arena *arena;
    char *room; /* for the row's texts that have escapes; NULL until the first */
} row_reader;

enum { STRIDE = 2 * FL_BLOCK };

/* Each of the take functions returns the end of its value, or NULL. `out` may be NULL. */
static inline const char *take_any(row_reader *row, const char *at, fl_value *out)
{
    return fl_json_take_value(at, row->end, row->arena, out);
}

static inline unsigned stride_escaped(const char *at)
{
    return fl_block_escaped(at) | fl_block_escaped(at + FL_BLOCK) << FL_BLOCK;
}

static inline unsigned stride_wide(const char *at)
{
    return fl_block_below(at, 0) | fl_block_below(at + FL_BLOCK, 0) << FL_BLOCK;
}

/* The next quote, backslash or control character, or any place past the end. Copies what it passes
 * to `*to`, if given. `*wide` may become true for bytes just after that. */
FL_INLINE const char *pass_plain(const char *at, const char *end, char **to, unsigned *wide)
{
    for (; at < end; at += STRIDE) {
        unsigned stops = stride_escaped(at);
        *wide |= stride_wide(at);
        if (to)
            memcpy(*to, at, STRIDE);
        if (stops) {
            if (to)
                *to += __builtin_ctz(stops);
            return at + __builtin_ctz(stops);
        }
        if (to)
            *to += STRIDE;
    }
    return at;
}

FL_INLINE const char *pass_escapes(const char *at, const char *end, char **to, unsigned *wide)
{
    for (char byte;
         end - at >= 2 && *at == '\\' && (byte = fl_json_escaped_bytes[(unsigned char)at[1]]);) {
        if (to)
            *(*to)++ = byte;
        at = pass_plain(at + 2, end, to, wide);
    }
    return at;
}

static const char *take_long_text(row_reader *row, const char *quote, fl_value *out)
{
    unsigned wide = 0;
    const char *start = quote + 1, *end = row->end, *at = pass_plain(start, end, NULL, &wide);
    fl_str text = {start, (size_t)(at - start)};
    if (at < end && *at == '\\' && at[1] != 'u' && out) {
        if (!row->room)
            row->room = fl_arena_alloc(row->arena, (size_t)(end - start) + STRIDE);
        char *to = mempcpy(row->room, start, text.len);
        at = pass_escapes(at, end, &to, &wide);
        text = (fl_str){row->room, (size_t)(to - row->room)};
    } else {
        at = pass_escapes(at, end, NULL, &wide);
    }
    if (at >= end || *at != '"')
        return take_any(row, quote, out);
    if (wide && !fl_utf8_valid((fl_str){start, (size_t)(at - start)}))
        return NULL;
    if (text.ptr != start)
        row->room += text.len;
    if (out)
        *out = fl_text(text);
    return at + 1;
}

FL_INLINE const char *take_text(row_reader *row, const char *quote, fl_value *out)
{
    const char *start = quote + 1;
    size_t len =
        (size_t)__builtin_ctz(fl_block_escaped(start) | fl_block_below(start, 0) | 1U << FL_BLOCK);
    if (start[len] != '"')
        return take_long_text(row, quote, out);
    if (out)
        *out = fl_text((fl_str){start, len});
    return start + len + 1;
}

/* Quick for up to eight digits on each side of a point, and fourteen in all. */
FL_INLINE const char *take_number(row_reader *row, const char *start, fl_value *out)
{
    static const uint32_t tens[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    bool is_negative = *start == '-';
    const char *at = start + is_negative;
    unsigned others = ~fl_block_digits(at);
    size_t whole = (size_t)__builtin_ctz(others);
    if (whole - 1 >= 8 || (*at == '0' && whole > 1) || (at[whole] | 0x20) == 'e')
        return take_any(row, start, out);
    int64_t digits = out ? fl_take_digits(at, whole) : 0;
    if (at[whole] != '.') {
        if (out)
            *out = fl_int(is_negative ? -digits : digits);
        return at + whole;
    }
    size_t len = (size_t)__builtin_ctz(others & (others - 1)), places = len - whole - 1;
    if (places - 1 >= 8 || len >= FL_BLOCK || (at[len] | 0x20) == 'e')
        return take_any(row, start, out);
    if (out) {
        double size =
            (double)(digits * tens[places] + fl_take_digits(at + whole + 1, places)) / tens[places];
        *out = fl_double(is_negative ? -size : size);
    }
    return at + len;
}

/* Without a branch on which it is. */
FL_INLINE const char *take_bool(const char *at, fl_value *out)
{
    size_t is_false = *at == 'f';
    static const char endings[][4] = {{'t', 'r', 'u', 'e'}, {'a', 'l', 's', 'e'}};
    if (out)
        *out = fl_bool(!is_false);
    return memcmp(at + is_false, endings[is_false], 4) == 0 ? at + is_false + 4 : NULL;
}

FL_INLINE const char *take_value(row_reader *row, const char *at, fl_value *out)
{
    enum { OTHER, NUMBER, BOOL };
    static const char starts[256] = {['-'] = NUMBER, ['0'] = NUMBER, NUMBER,      NUMBER, NUMBER,
                                     NUMBER,         NUMBER,         NUMBER,      NUMBER, NUMBER,
                                     NUMBER,         ['f'] = BOOL,   ['t'] = BOOL};
    char kind = starts[(unsigned char)*at];
    return *at == '"'       ? take_text(row, at, out)
           : kind == NUMBER ? take_number(row, at, out)
           : kind == BOOL   ? take_bool(at, out)
                            : take_any(row, at, out);
}

static inline bool starts_with(const char *at, fl_str lead)
{
    return lead.len <= FL_BLOCK ? (size_t)__builtin_ctz(~fl_block_same(at, lead.ptr)) >= lead.len
                                : memcmp(at, lead.ptr, lead.len) == 0;
}

static bool follow(const fl_json_shape *shape, fl_str json, fl_arena *arena, fl_value *out)
{
    const char *at = json.ptr, *end = at + json.len;
    row_reader row = {end, .arena = arena};
    fl_member *members = FL_ARENA_ARRAY(arena, fl_member, shape->wanted), *member = members;
    const fl_json_lead *lead = shape->leads, *last = lead + shape->count;
    for (; lead < last; lead++) {
        if (end - at <= (ptrdiff_t)lead->text.len || !starts_with(at, lead->text))
            return false;
        if (lead->is_wanted) {
            member->key = (fl_str){at + lead->key_start, lead->key_len};
            member->spelling = NULL;
            at = take_value(&row, at + lead->text.len, &member++->value);
        } else {
            at = take_value(&row, at + lead->text.len, NULL);
        }
        if (!at)
            return false;
    }
    if (end - at != (ptrdiff_t)last->text.len || !starts_with(at, last->text))
        return false;
    *out = fl_map(members, shape->wanted);
    return true;
}

static const char *pass_space(const char *at, const char *end)
{
    while (at < end && fl_is_json_space(*at))
        at++;
    return at;
}

/* Passes a mark and the space around it. NULL if it is not there. */
static const char *pass_mark(const char *at, const char *end, char mark)
{
    at = at ? pass_space(at, end) : end;
    return at < end && *at == mark ? pass_space(at + 1, end) : NULL;
}

static fl_str keep_padded(const char *from, const char *to, fl_arena *arena)
{
    size_t len = (size_t)(to - from);
    return (fl_str){memcpy(fl_arena_zero(arena, len + FL_BLOCK, 1), from, len), len};
}

/* A row that is bad, or whose keys repeat or have escapes, leaves no shape. */
static void learn(fl_json_shape *shape, fl_str json, const fl_projection *wanted)
{
    fl_arena *arena = &shape->arena;
    FL_VEC(fl_json_lead) leads = {0};
    fl_intern keys = {0};
    const char *at = json.ptr, *end = at + json.len;
    fl_arena_reset(arena);
    shape->wanted = 0;
    for (const char *quote = pass_mark(at, end, '{'); quote && quote < end && *quote == '"';
         quote = pass_mark(at, end, ',')) {
        fl_value key;
        const char *value = pass_mark(fl_json_take_value(quote, end, arena, &key), end, ':');
        if (!value || key.text != quote + 1 || !fl_intern_is_new(&keys, fl_value_str(&key)))
            break;
        bool is_wanted = fl_projection_has(wanted, fl_value_str(&key));
        shape->wanted += is_wanted;
        FL_ARENA_PUSH(arena, leads,
                      (fl_json_lead){keep_padded(at, value, arena), (uint32_t)(key.text - at),
                                     key.len, is_wanted});
        at = fl_json_take_value(value, end, arena, NULL);
    }
    shape->count = leads.count > 0 && pass_mark(at, end, '}') == end ? leads.count : 0;
    if (shape->count > 0)
        FL_ARENA_PUSH(arena, leads, (fl_json_lead){.text = keep_padded(at, end, arena)});
    shape->leads = leads.items;
    fl_intern_free(&keys);
}

bool fl_json_parse_shaped(fl_json_shape *shape, fl_str padded, const fl_projection *wanted,
                          fl_arena *arena, fl_value *out)
{
    /* A few odd rows do not unseat a shape, and rows that all differ are seldom tried. */
    enum { TRIES = 4, ROUND = 256 };
    size_t misses = shape->misses;
    if (shape->count > 0 && misses % ROUND != TRIES && misses % ROUND <= 2 * TRIES &&
        follow(shape, padded, arena, out)) {
        shape->misses = 0;
        return true;
    }
    if (shape->misses++ % ROUND == TRIES)
        learn(shape, padded, wanted);
    return false;
}
