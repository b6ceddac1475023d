#include <utf8proc.h>

#include "base/scan.h"
#include "base/utf8.h"
#include "tokenize/parts.h"
#include "tokenize/settings.h"

enum { REMOVED, ISOLATED, MERGED_WITH_PREVIOUS, MERGED_WITH_NEXT, CONTIGUOUS };

/* Joins runs of matches and gaps into pieces. */
typedef struct {
    const tk_cutter *self;
    fl_text_encoder *encoder;
    tk_piece piece;
    size_t start, end; /* of the piece that is being gathered */
    bool matched;      /* its last run */
} gathering;

static void add_run(gathering *g, size_t end, bool is_match)
{
    unsigned behaviour = g->self->behaviour;
    is_match ^= g->self->inverts;
    bool joins = behaviour == CONTIGUOUS ? is_match == g->matched
                 : behaviour == MERGED_WITH_PREVIOUS
                     ? is_match && !g->matched
                     : behaviour == MERGED_WITH_NEXT && g->matched && !is_match;
    if (!joins) {
        tk_pass_on(g->self, g->encoder, tk_slice(g->piece, g->start, g->end));
        g->start = behaviour == REMOVED && is_match ? end : g->end;
    }
    g->end = end;
    g->matched = is_match;
}

static void split(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    fl_str text = tk_str(piece);
    if (self->pattern.match_end && self->behaviour == (self->inverts ? REMOVED : ISOLATED)) {
        for (size_t at = 0, end; at < piece.len; at = end)
            tk_pass_on(self, encoder, tk_slice(piece, at, end = self->pattern.match_end(text, at)));
        return;
    }
    gathering g = {self, encoder, piece, 0, 0, false};
    for (size_t from = 0, start, end;
         from < text.len && self->pattern.find(&self->pattern, text, from, &start, &end);) {
        bool repeats = start == end && start == g.end && start > 0;
        if (start > g.end)
            add_run(&g, start, false);
        if (!repeats)
            add_run(&g, end, true);
        from = end > start ? end : end + FL_MAX(fl_utf8_offset(fl_str_from(text, end), 1), 1);
    }
    if (g.end < text.len)
        add_run(&g, text.len, false);
    tk_pass_on(self, encoder, tk_slice(piece, g.start, g.end));
}

static bool is_punctuation(uint32_t code)
{
    if (code < 0x80)
        return code > ' ' && code < 0x7F && !fl_is_letter((char)code) && !fl_is_digit((char)code);
    utf8proc_category_t category = utf8proc_category((int32_t)code);
    return category >= UTF8PROC_CATEGORY_PC && category <= UTF8PROC_CATEGORY_PO;
}

/* At white space; with `inverts`, as BERT does, also around each punctuation mark. */
static void split_words(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    size_t word = 0;
    for (size_t at = 0; at < piece.len;) {
        /* The slack makes this load safe; what it finds past the end is cut off. */
        size_t letters = (size_t)__builtin_ctz(~fl_block_letters(piece.ptr + at)),
               start = at += letters;
        if (letters == FL_BLOCK || at >= piece.len)
            continue;
        uint32_t code = fl_utf8_next(tk_str(piece), &at);
        bool is_space = tk_is_space(code);
        if (!is_space && !(self->inverts && is_punctuation(code)))
            continue;
        tk_pass_on(self, encoder, tk_slice(piece, word, start));
        tk_pass_on(self, encoder, tk_slice(piece, is_space ? at : start, at));
        word = at;
    }
    tk_pass_on(self, encoder, tk_slice(piece, word, piece.len));
}

/* Runs of word characters, and runs of others that are not white space. */
static void split_by_class(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    size_t run = 0;
    int class = 0;
    for (size_t at = 0, start = 0; start <= piece.len; start = at) {
        uint32_t code = at < piece.len ? fl_utf8_next(tk_str(piece), &at) : ' ';
        at += start == piece.len;
        int next = tk_is_space(code) ? 0 : 1 + tk_is_word(code);
        if (next != class && class)
            tk_pass_on(self, encoder, tk_slice(piece, run, start));
        run = next != class ? start : run;
        class = next;
    }
}

static void split_by_length(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    for (size_t len; piece.len > 0; piece = tk_slice(piece, len, piece.len))
        tk_pass_on(self, encoder,
                   tk_slice(piece, 0, len = fl_utf8_offset(tk_str(piece), self->length)));
}

static void split_before_marks(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    size_t word = 0;
    for (size_t at = 1; at < piece.len; at++) {
        if (piece.ptr[at] == self->mark.ptr[0] &&
            fl_str_starts(fl_str_from(tk_str(piece), at), self->mark)) {
            tk_pass_on(self, encoder, tk_slice(piece, word, at));
            word = at;
        }
    }
    tk_pass_on(self, encoder, tk_slice(piece, word, piece.len));
}

tk_cutter tk_sentencepiece_cutter(void)
{
    return (tk_cutter){.run = split_before_marks, .mark = FL_STR(TK_SPACE_MARK)};
}

static tk_text *buffer_of(const tk_cutter *self, fl_text_encoder *encoder)
{
    encoder->rewritten[self->place].len = 0;
    return &encoder->rewritten[self->place];
}

enum { ALWAYS, FIRST, NEVER };

/* Puts the mark in place of each space, and before the piece. */
static void mark_spaces(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    tk_text *out = buffer_of(self, encoder);
    if (piece.ptr[0] != ' ' && !fl_str_starts(tk_str(piece), self->mark) &&
        (self->behaviour == ALWAYS || (self->behaviour == FIRST && piece.origins[0] == 0)))
        tk_add(out, self->mark, piece.origins[0]);
    for (const char *space; (space = memchr(piece.ptr, ' ', piece.len));) {
        size_t at = (size_t)(space - piece.ptr);
        tk_copy(out, tk_slice(piece, 0, at));
        tk_add(out, self->mark, piece.origins[at]);
        piece = tk_slice(piece, at + 1, piece.len);
    }
    tk_copy(out, piece);
    tk_pass_on(self, encoder, tk_view(out));
}

void tk_spell_bytes(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    tk_text *out = buffer_of(self, encoder);
    for (size_t i = 0; i < piece.len; i++)
        tk_add_code(out, tk_byte_character((unsigned char)piece.ptr[i]), piece.origins[i]);
    tk_pass_on(self, encoder, tk_view(out));
}

static bool read_byte_level(const fl_value *json, tk_cutters *out, fl_error *err)
{
    tk_cutter words = {.run = split, .behaviour = ISOLATED};
    if (tk_flag(json, "add_prefix_space", true))
        FL_PUSH(*out, (tk_cutter){.run = mark_spaces, .mark = FL_STR(" "), .behaviour = ALWAYS});
    if (tk_flag(json, "use_regex", true)) {
        if (!tk_regex(FL_STR(TK_GPT2_PATTERN), &words.pattern, err))
            return false;
        FL_PUSH(*out, words);
    }
    FL_PUSH(*out, (tk_cutter){.run = tk_spell_bytes});
    return true;
}

static bool read_metaspace(const fl_value *json, tk_cutters *out, fl_error *err)
{
    fl_str scheme = tk_string(json, "prepend_scheme"), mark = tk_string(json, "replacement");
    size_t behaviour = !tk_flag(json, "add_prefix_space", true) ? NEVER
                       : scheme.len ? fl_str_word_index("always first never", scheme)
                                    : ALWAYS;
    if (behaviour == FL_NONE || mark.len == 0)
        return tk_fail_unknown("Metaspace setting", scheme, err);
    FL_PUSH(*out, (tk_cutter){.run = mark_spaces, .mark = mark, .behaviour = (unsigned)behaviour});
    if (tk_flag(json, "split", true))
        FL_PUSH(*out, (tk_cutter){.run = split_before_marks, .mark = mark});
    return true;
}

bool tk_read_cutters(const fl_value *json, tk_cutters *out, fl_error *err)
{
    fl_str type = tk_string(json, "type"), typed = tk_string(json, "behavior");
    size_t behaviour =
        typed.len ? fl_str_word_index(
                        "Removed Isolated MergedWithPrevious MergedWithNext Contiguous", typed)
                  : ISOLATED;
    tk_cutter made = {
        .run = split, .behaviour = (unsigned)behaviour, .inverts = tk_flag(json, "invert", false)};
    if (!json || json->kind == FL_NULL)
        return true;
    if (behaviour == FL_NONE)
        return tk_fail_unknown("split behaviour", typed, err);
    if (fl_str_is(type, "Sequence")) {
        fl_value parts = tk_list(json, "pretokenizers");
        for (size_t i = 0; i < parts.len; i++)
            if (!tk_read_cutters(&parts.items[i], out, err))
                return false;
        return true;
    }
    if (fl_str_is(type, "ByteLevel"))
        return read_byte_level(json, out, err);
    if (fl_str_is(type, "Metaspace"))
        return read_metaspace(json, out, err);
    if (fl_str_is(type, "BertPreTokenizer") || fl_str_is(type, "WhitespaceSplit"))
        made = (tk_cutter){.run = split_words, .inverts = type.ptr[0] == 'B'};
    else if (fl_str_is(type, "Whitespace"))
        made.run = split_by_class;
    else if (fl_str_is(type, "UnicodeScripts"))
        made.run = tk_cut_by_script;
    else if (fl_str_is(type, "FixedLength"))
        made =
            (tk_cutter){.run = split_by_length, .length = FL_MAX(tk_number(json, "length", 5), 1)};
    else if (fl_str_is(type, "Punctuation"))
        made.pattern = tk_character(is_punctuation);
    else if (fl_str_is(type, "Digits"))
        made = (tk_cutter){.run = split,
                           .pattern = tk_character(fl_code_is_number),
                           .behaviour =
                               tk_flag(json, "individual_digits", false) ? ISOLATED : CONTIGUOUS};
    else if (fl_str_is(type, "CharDelimiterSplit"))
        made = (tk_cutter){.run = split,
                           .pattern = tk_literal(tk_string(json, "delimiter")),
                           .behaviour = REMOVED};
    else if (!(fl_str_is(type, "Split") ? tk_read_pattern(json, &made.pattern, err)
                                        : tk_fail_unknown("pre-tokenizer", type, err)))
        return false;
    FL_PUSH(*out, made);
    return true;
}
