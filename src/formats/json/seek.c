#include "formats/json/seek.h"

#include "base/scan.h"
#include "base/suggest.h"
#include "formats/json/advice.h"
#include "value/json.h"

#define BLOCK_SIZE ((size_t)256 << 10)

typedef struct {
    fl_input *input;
    fl_json_place place; /* of the next byte */
    char last;           /* the byte before it */
    char last_mark;      /* the last that was no space */
    fl_buf block;
    fl_str unread; /* of the block */
    fl_buf key;
    fl_arena key_arena;
    fl_error *err;
} scanner;

typedef struct {
    size_t depth;
    bool in_text, is_escaped, has_ended;
} value_state;

static bool finish(scanner *s, bool ok)
{
    fl_buf_free(&s->block);
    fl_buf_free(&s->key);
    fl_arena_free(&s->key_arena);
    return ok || fl_context(s->err, "line %" PRIu64, s->place.line);
}

/* Afterwards `unread` is empty only at the file's end. */
static bool fill(scanner *s)
{
    if (s->unread.len > 0)
        return true;
    char *room = fl_buf_reserve(&s->block, BLOCK_SIZE);
    s->unread.ptr = room;
    return fl_input_read(s->input, s->place.offset, room, BLOCK_SIZE, &s->unread.len, s->err) ||
           s->unread.len > 0;
}

static void pass(scanner *s, size_t count)
{
    s->unread = fl_str_from(s->unread, count);
    s->place.offset += count;
}

static void note_byte(scanner *s, char c)
{
    s->place.line += c == '\r' || (c == '\n' && s->last != '\r');
    s->last = c;
    if (!fl_is_json_space(c))
        s->last_mark = c;
}

static bool skip_space(scanner *s)
{
    while (fill(s)) {
        if (s->unread.len == 0 || !fl_is_json_space(s->unread.ptr[0]))
            return true;
        note_byte(s, s->unread.ptr[0]);
        pass(s, 1);
    }
    return false;
}

static bool is_at(const scanner *s, char c)
{
    return s->unread.len > 0 && s->unread.ptr[0] == c;
}

static bool fail_expected(const scanner *s, const char *what)
{
    if (s->unread.len == 0)
        return fl_fail(s->err, FL_BAD_INPUT,
                       "the file ends before its object is closed; it may have been cut short");
    fl_error_set(s->err, FL_BAD_INPUT, "expected %s", what);
    fl_json_advise(s->last_mark, s->unread, s->err);
    return false;
}

/* Passes `c` and the space after it. */
static bool take_mark(scanner *s, char c, const char *what)
{
    if (!is_at(s, c))
        return fail_expected(s, what);
    note_byte(s, c);
    pass(s, 1);
    return skip_space(s);
}

/* How much of `unread` belongs to the value. */
static size_t scan_value(scanner *s, value_state *state)
{
    const char *at = s->unread.ptr, *end = at + s->unread.len;
    while (at < end && !state->has_ended) {
        if (state->in_text && !state->is_escaped &&
            (at = fl_scan_for(at, end, '"', '\\', '\n')) == end)
            break;
        char c = *at;
        if (state->in_text) {
            state->in_text = state->is_escaped || c != '"';
            state->is_escaped = !state->is_escaped && c == '\\';
            state->has_ended = !state->in_text && state->depth == 0;
        } else if (state->depth == 0 && (c == ',' || c == ']' || c == '}' || fl_is_json_space(c))) {
            state->has_ended = true;
            break;
        } else if (c == '}' || c == ']') {
            state->has_ended = --state->depth == 0;
        } else {
            state->in_text = c == '"';
            state->depth += c == '{' || c == '[';
        }
        note_byte(s, c);
        at++;
    }
    return (size_t)(at - s->unread.ptr);
}

/* `kept` may be NULL. */
static bool pass_value(scanner *s, fl_buf *kept)
{
    fl_json_place start = s->place;
    for (value_state state = {0}; !state.has_ended;) {
        if (!fill(s))
            return false;
        if (s->unread.len == 0)
            return fail_expected(s, "a value");
        size_t count = scan_value(s, &state);
        if (kept && kept->len + count > FL_MAX_LENGTH) {
            s->place = start;
            return fl_fail(s->err, FL_BAD_INPUT,
                           "this value is longer than the limit of 1 GiB; only a list may be");
        }
        if (kept)
            fl_buf_add(kept, s->unread.ptr, count);
        pass(s, count);
    }
    return s->place.offset > start.offset ? skip_space(s) : fail_expected(s, "a value");
}

/* From a member's key to its value. `*key` lasts until the next call. */
static bool take_key(scanner *s, fl_str *key)
{
    fl_value parsed;
    s->key.len = 0;
    fl_arena_reset(&s->key_arena);
    if (!is_at(s, '"'))
        return fail_expected(s, "a key in double quotes");
    if (!pass_value(s, &s->key))
        return false;
    if (!fl_json_parse(fl_buf_view(&s->key), &s->key_arena, &parsed, NULL, s->err)) {
        s->err->status = FL_BAD_INPUT;
        return false;
    }
    *key = fl_value_str(&parsed);
    return take_mark(s, ':', "a colon after the key");
}

/* Copies only the names that the suggestion holds on to, since an object may have millions. */
static void offer(fl_suggestion *suggestion, fl_str key, fl_arena *arena)
{
    if (suggestion->offered < FL_COUNT(suggestion->first))
        key = fl_arena_str(arena, key);
    fl_suggest_offer(suggestion, key);
    if (suggestion->best.ptr == key.ptr)
        suggestion->best = fl_arena_str(arena, key);
}

/* Stops at the value and sets `out->depth`; or passes the whole object, and leaves in the error
 * which key it lacks. */
static bool search(scanner *s, fl_str path, fl_json_member *out, fl_arena *arena)
{
    fl_suggestion suggestion = {.typed = path};
    bool has_descended = false;
    if (!take_mark(s, '{', "an object"))
        return false;
    for (bool is_first = true; !is_at(s, '}'); is_first = false) {
        fl_str key = {0};
        if ((!is_first && !take_mark(s, ',', "a comma or a closing brace")) || !take_key(s, &key))
            return false;
        if (fl_str_eq(key, path)) {
            *out = (fl_json_member){path, 1};
            return true;
        }
        offer(&suggestion, key, arena);
        bool descends = is_at(s, '{') && fl_str_starts(path, key) && path.ptr[key.len] == '.';
        if (!(descends ? search(s, fl_str_from(path, key.len + 1), out, arena)
                       : pass_value(s, NULL)))
            return false;
        if (out->depth > 0) {
            out->depth++;
            return true;
        }
        has_descended |= descends;
    }
    if (!has_descended)
        fl_suggest_error(&suggestion, FL_BAD_INPUT, "key", s->err);
    return take_mark(s, '}', "a closing brace");
}

bool fl_json_seek(fl_input *input, fl_str path, fl_json_place *place, fl_json_member *out,
                  fl_error *err)
{
    scanner s = {.input = input, .place = *place, .err = err};
    fl_arena arena = {0};
    *out = (fl_json_member){0};
    bool ok = skip_space(&s) &&
              (!is_at(&s, '[') || fl_fail(err, FL_BAD_INPUT,
                                          "this is a list, which has no key `%.*s`; leave out "
                                          "--json-key",
                                          FL_STR_ARG(path))) &&
              search(&s, path, out, &arena);
    fl_arena_free(&arena);
    *place = s.place;
    return finish(&s, ok) && (out->depth > 0 || fl_context(err, "--json-key"));
}

bool fl_json_take(fl_input *input, fl_json_place *place, fl_buf *out, fl_error *err)
{
    scanner s = {.input = input, .place = *place, .err = err};
    bool ok = pass_value(&s, out);
    *place = s.place;
    return finish(&s, ok);
}

/* `taken`, unless NULL, is a key that must not come again. */
static bool close_object(scanner *s, const fl_str *taken)
{
    while (!is_at(s, '}')) {
        fl_str key = {0};
        if (!take_mark(s, ',', "a comma or a closing brace") || !take_key(s, &key))
            return false;
        if (taken && fl_str_eq(key, *taken))
            return fl_fail(s->err, FL_BAD_INPUT, "the object has a second key `%.*s`; remove one",
                           FL_STR_ARG(key));
        if (!pass_value(s, NULL))
            return false;
    }
    return take_mark(s, '}', "a closing brace");
}

bool fl_json_check_rest(fl_input *input, fl_json_place place, const fl_json_member *member,
                        fl_error *err)
{
    scanner s = {.input = input, .place = place, .err = err};
    bool ok = skip_space(&s);
    for (size_t i = 0; ok && i < member->depth; i++)
        ok = close_object(&s, i == 0 ? &member->key : NULL);
    return finish(&s, ok && (s.unread.len == 0 ||
                             fl_fail(err, FL_BAD_INPUT,
                                     "something follows the object that holds `%.*s`; if each "
                                     "object is a row, use --orient records and --explode",
                                     FL_STR_ARG(member->key))));
}
