/* SentencePiece's rules: a 4-byte size, a double-array trie of that size, and the replacements,
 * each ended by NUL. */
#include <endian.h>
#include <utf8proc.h>

#include "base/utf8.h"
#include "tokenize/normalizer.h"

static uint32_t word_at(fl_str rules, size_t index)
{
    uint32_t word;
    memcpy(&word, rules.ptr + 4 * index, 4);
    return le32toh(word);
}

static uint32_t offset_in(uint32_t unit)
{
    return unit >> 10 << ((unit & 0x200) >> 6);
}

/* The length of the shortest or longest prefix of `text` that has a rule, or 0. */
static size_t find_rule(fl_str rules, fl_str text, bool longest, fl_str *replacement)
{
    size_t units = rules.len ? word_at(rules, 0) / 4 : 0, matched = 0;
    size_t node = units ? offset_in(word_at(rules, 1)) : 0;
    for (size_t i = 0; i < text.len && text.ptr[i] && (longest || !matched) &&
                       (node ^= (unsigned char)text.ptr[i]) < units;
         i++) {
        uint32_t unit = word_at(rules, 1 + node);
        if ((unit & 0x800000FF) != (unsigned char)text.ptr[i] || (node ^= offset_in(unit)) >= units)
            break;
        size_t start = 4 + 4 * units + (word_at(rules, 1 + node) & 0x7FFFFFFF);
        if (unit & 0x100 && start < rules.len && !fl_utf8_continues(rules.ptr[start]) &&
            (i + 1 == text.len || !fl_utf8_continues(text.ptr[i + 1]))) {
            *replacement =
                (fl_str){rules.ptr + start, strnlen(rules.ptr + start, rules.len - start)};
            matched = i + 1;
        }
    }
    return matched;
}

/* Whether a rule is this character alone, or goes on from it with more ASCII. */
static bool starts_ascii_rule(fl_str rules, size_t code)
{
    size_t units = rules.len ? word_at(rules, 0) / 4 : 0,
           node = units ? offset_in(word_at(rules, 1)) ^ code : 0;
    uint32_t unit = node < units ? word_at(rules, 1 + node) : UINT32_MAX;
    if ((unit & 0x800000FF) != code)
        return false;
    node ^= offset_in(unit);
    for (size_t next = 1; next < 0x80; next++)
        if ((node ^ next) < units && (word_at(rules, 1 + (node ^ next)) & 0x800000FF) == next)
            return true;
    return unit & 0x100;
}

/* Where origins are read. It lags behind the input when the first characters are deleted, as it
 * does in `tokenizers`. */
typedef struct {
    tk_piece in;
    size_t at;
    tk_text *out;
} cursor;

static void replace(cursor *to, fl_str old, fl_str new)
{
    size_t uses = fl_utf8_length(old);
    for (size_t at = 0, start = 0; at < new.len; start = at) {
        fl_utf8_next(new, &at);
        tk_add(to->out, fl_str_slice(new, start, at), to->in.origins[uses ? to->at : to->at - 1]);
        if (uses > 0) {
            fl_utf8_next(tk_str(to->in), &to->at);
            uses--;
        }
    }
    for (; uses > 0 && to->out->len > 0; uses--)
        fl_utf8_next(tk_str(to->in), &to->at);
}

/* The next character, or one that utf8proc joins to others as `tokenizers` does this one. */
static int32_t next_as_known(fl_str text, size_t *at)
{
    enum { ACUTE = 0x301, NUMBER_SIGN = 0x600 };
    uint32_t code = tk_next_code(text, at), traits = tk_traits(code);
    unsigned bound = utf8proc_get_property((int32_t)code)->boundclass;
    if (bound != UTF8PROC_BOUNDCLASS_OTHER && bound != UTF8PROC_BOUNDCLASS_PREPEND &&
        bound != UTF8PROC_BOUNDCLASS_SPACINGMARK)
        return (int32_t)code;
    return traits & TK_PREPENDS  ? NUMBER_SIGN
           : traits & TK_EXTENDS ? (bound == UTF8PROC_BOUNDCLASS_OTHER ? ACUTE : (int32_t)code)
           : bound == UTF8PROC_BOUNDCLASS_OTHER ? (int32_t)code
                                                : 'a';
}

static size_t grapheme_end(fl_str text, size_t at)
{
    int32_t state = 0, code = next_as_known(text, &at);
    for (size_t next = at; next < text.len; at = next) {
        int32_t before = code;
        if (utf8proc_grapheme_break_stateful(before, code = next_as_known(text, &next), &state))
            break;
    }
    return at;
}

/* Takes characters for as long as each is a grapheme alone, up to the first ASCII after others. */
static size_t take_lone(const tk_normalizer *self, cursor *to)
{
    fl_str text = tk_str(to->in), new;
    size_t at = to->at, kept = at, end = at;
    for (bool is_lone = tk_traits(tk_next_code(text, &end)) & TK_ALONE;
         is_lone && end < text.len;) {
        size_t next = end;
        bool is_ascii = !(text.ptr[end] & 0x80);
        is_lone = tk_traits(tk_next_code(text, &next)) & TK_ALONE;
        if (!(is_lone || is_ascii) ||
            find_rule(self->content, fl_str_slice(text, at, end), false, &new))
            break;
        at = end;
        end = next;
        is_lone &= !is_ascii;
    }
    tk_copy(to->out, tk_slice(to->in, kept, to->at = at));
    return at;
}

/* ASCII from `least` up without a rule, and with no mark after it. */
static inline size_t plain_end(const tk_normalizer *self, tk_piece in, size_t at, signed char least)
{
    size_t end = at;
    for (size_t run = FL_BLOCK; self->printables && run == FL_BLOCK && end < in.len; end += run)
        run = tk_printable_run(in.ptr + end, least);
    end = FL_MIN(end, in.len);
    while (end < in.len && !(in.ptr[end] & 0x80) && in.ptr[end] >= least &&
           self->ascii[(unsigned char)in.ptr[end]] != TK_ASK)
        end++;
    return end > at && end < in.len && in.ptr[end] & 0x80 ? end - 1 : end;
}

static bool run_as_tokenizers(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    cursor to = {in, 0, out};
    for (size_t at = 0, end; at < in.len; at = end) {
        if (to.at == at && (end = plain_end(self, in, at, ' ')) > at) {
            tk_copy(out, tk_slice(in, at, to.at = end));
            continue;
        }
        if (to.at == at && (end = take_lone(self, &to)) > at)
            continue;
        /* Nothing joins a line feed, and a carriage return before it would have taken it. */
        end = in.ptr[at] == '\n' ? at + 1 : grapheme_end(tk_str(in), at);
        fl_str grapheme = fl_str_slice(tk_str(in), at, end), new;
        if (grapheme.len < 6 && find_rule(self->content, grapheme, false, &new)) {
            replace(&to, grapheme, new);
            continue;
        }
        for (size_t next = 0, start = 0; next < grapheme.len; start = next) {
            fl_utf8_next(grapheme, &next);
            fl_str old = fl_str_slice(grapheme, start, next);
            replace(&to, old, find_rule(self->content, old, false, &new) ? new : old);
        }
    }
    return true;
}

/* The common case of the loop below: printable ASCII, a space, and more ASCII. Returns how many
 * bytes it took. */
static size_t mark_short_words(tk_piece in, tk_text *out)
{
    enum { MARK = sizeof TK_SPACE_MARK - 1 };
    /* A word and its space are at least two bytes, and gain two. */
    tk_reserve(out, 2 * in.len);
    char *bytes = out->bytes;
    uint32_t *origins = out->origins;
    size_t at = 0, len = out->len;
    for (size_t run; (run = tk_printable_run(in.ptr + at, '!')) > 0 && at + run + 1 < in.len &&
                     in.ptr[at + run] == ' ' && !(in.ptr[at + run + 1] & 0x80);
         at += run + 1, len += run + MARK) {
        memcpy(bytes + len, in.ptr + at, FL_BLOCK);
        memcpy(origins + len, in.origins + at, FL_BLOCK * sizeof *origins);
        memcpy(bytes + len + run, TK_SPACE_MARK, MARK);
        origins[len + run] = origins[len + run + 1] = origins[len + run + 2] = in.origins[at + run];
    }
    out->len = len;
    return at;
}

static bool run_as_sentencepiece(const tk_normalizer *self, tk_piece in, tk_text *out)
{
    bool squeezes = self->flags & TK_SQUEEZE_SPACES, after_space = squeezes,
         leads = self->flags & TK_LEADING_SPACE;
    for (size_t at = 0, len; at < in.len; at += len) {
        fl_str rest = fl_str_from(tk_str(in), at), new;
        if (!leads && self->printables && (len = mark_short_words(tk_slice(in, at, in.len), out))) {
            after_space = squeezes;
            continue;
        }
        if ((len = plain_end(self, in, at, '!') - at) > 0) {
            if (leads)
                tk_add(out, FL_STR(TK_SPACE_MARK), in.origins[at]);
            tk_copy(out, tk_slice(in, at, at + len));
            leads = after_space = false;
            continue;
        }
        if (!(len = find_rule(self->content, rest, true, &new)))
            new = (fl_str){rest.ptr, len = fl_utf8_offset(rest, 1)};
        while (after_space && fl_str_starts(new, FL_STR(" ")))
            new = fl_str_from(new, 1);
        for (size_t i = 0; i < new.len; i++, leads = false) {
            if (leads)
                tk_add(out, FL_STR(TK_SPACE_MARK), in.origins[at]);
            tk_add(out, new.ptr[i] == ' ' ? FL_STR(TK_SPACE_MARK) : (fl_str){new.ptr + i, 1},
                   in.origins[at]);
            after_space = squeezes && new.ptr[i] == ' ';
        }
    }
    while (squeezes && fl_str_ends(tk_str(tk_view(out)), FL_STR(TK_SPACE_MARK)))
        out->len -= strlen(TK_SPACE_MARK);
    return true;
}

bool tk_sentencepiece_normalizer(fl_str rules, unsigned flags, tk_normalizer *out, fl_error *err)
{
    *out = (tk_normalizer){.run = run_as_sentencepiece, .flags = flags, .content = rules};
    bool whole = rules.len >= 4 && word_at(rules, 0) <= rules.len - 4 &&
                 fl_utf8_valid(fl_str_from(rules, 4 + (size_t)word_at(rules, 0)));
    if (rules.len > 0 && !whole)
        return fl_fail(err, FL_BAD_INPUT, "its precompiled normalization rules are damaged");
    for (size_t code = 0; code < 0x80; code++)
        out->ascii[code] = starts_ascii_rule(rules, code) ? TK_ASK : 0;
    /* A character that starts no rule at all is no rule by itself, so this serves both uses. */
    out->printables =
        memchr(&out->ascii[' '], TK_ASK, '~' - ' ' + 1) ? TK_EACH_ITS_OWN : TK_ALL_KEPT;
    return true;
}

bool tk_precompiled(fl_str rules, tk_normalizer *out, fl_error *err)
{
    if (!tk_sentencepiece_normalizer(rules, 0, out, err))
        return false;
    out->run = run_as_tokenizers;
    fl_str new;
    for (size_t code = 0; code < 0x80; code++)
        out->ascii[code] =
            code == '\r' || find_rule(rules, (fl_str){&(char){(char)code}, 1}, false, &new) ? TK_ASK
                                                                                            : 0;
    return true;
}
