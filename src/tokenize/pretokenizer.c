#include "tokenize/pretokenizer.h"

#include "base/utf8.h"
#include "tokenize/load/settings.h"
#include "tokenize/tokenizer_internal.h"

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
    gathering g = {self, encoder, piece, 0, 0, false};
    for (size_t from = 0, start, end;
         from < text.len && self->pattern.find(&self->pattern, text, from, &start, &end);) {
        bool repeats = start == end && start == g.end && start > 0;
        if (start > g.end)
            add_run(&g, start, false);
        if (!repeats)
            add_run(&g, end, true);
        from = tk_after_match(text, start, end);
    }
    if (g.end < text.len)
        add_run(&g, text.len, false);
    tk_pass_on(self, encoder, tk_slice(piece, g.start, g.end));
}

void tk_pass_batch(const tk_cutter *self, fl_text_encoder *encoder, const tk_batch *batch)
{
    if (self[1].run_batch)
        self[1].run_batch(self + 1, encoder, batch);
    for (size_t i = 0; !self[1].run_batch && i < batch->count; i++)
        tk_pass_on(self, encoder, tk_batch_word(batch, i));
}

static void split_by_hand(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    tk_batch batch;
    for (tk_batch_start(&batch, piece); tk_batch_next(&batch);) {
        self->splitter(&batch);
        tk_pass_batch(self, encoder, &batch);
    }
}

static tk_cutter by_hand(void (*splitter)(tk_batch *))
{
    return (tk_cutter){.run = split_by_hand, .splitter = splitter};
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

static bool is_numeric(uint32_t code)
{
    return tk_traits(code) & TK_NUMERIC;
}

static void split_by_length(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    for (size_t len; piece.len > 0; piece = tk_slice(piece, len, piece.len))
        tk_pass_on(self, encoder,
                   tk_slice(piece, 0, len = fl_utf8_offset(tk_str(piece), self->length)));
}

void tk_spell_bytes(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    tk_text *out = tk_rewriting(self, encoder);
    for (size_t i = 0; i < piece.len; i++)
        tk_add_code(out, tk_byte_character((unsigned char)piece.ptr[i]), piece.origins[i]);
    tk_pass_on(self, encoder, tk_view(out));
}

static void read_byte_level(const fl_value *json, tk_cutters *out)
{
    if (tk_flag(json, "add_prefix_space", true))
        FL_PUSH(*out, tk_prefix_space_cutter());
    if (tk_flag(json, "use_regex", true))
        FL_PUSH(*out, by_hand(tk_split_as_gpt2));
    FL_PUSH(*out, (tk_cutter){.run = tk_spell_bytes});
}

/* `out` has its behaviour. */
static bool read_split(const fl_value *json, tk_cutter *out, fl_error *err)
{
    static const struct {
        const char *pattern;
        void (*splitter)(tk_batch *);
    } known[] = {{TK_GPT2_PATTERN, tk_split_as_gpt2},
                 {TK_QWEN_PATTERN("\\p{N}"), tk_split_as_qwen},
                 {TK_QWEN_PATTERN("\\p{N}{1,3}"), tk_split_as_llama}};
    /* The matches of these cover any text. */
    bool keeps_matches = out->behaviour == (out->inverts ? REMOVED : ISOLATED);
    for (size_t i = 0; keeps_matches && i < FL_COUNT(known); i++) {
        if (fl_str_is(tk_string(tk_get(json, "pattern"), "Regex"), known[i].pattern)) {
            *out = by_hand(known[i].splitter);
            return true;
        }
    }
    return tk_read_pattern(json, &out->pattern, err);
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
    if (fl_str_is(type, "ByteLevel")) {
        read_byte_level(json, out);
        return true;
    }
    if (fl_str_is(type, "Metaspace"))
        return tk_read_metaspace(json, out, err);
    if (fl_str_is(type, "BertPreTokenizer"))
        made = by_hand(tk_split_as_bert);
    else if (fl_str_is(type, "WhitespaceSplit"))
        made = by_hand(tk_split_at_spaces);
    else if (fl_str_is(type, "Whitespace"))
        made.run = split_by_class;
    else if (fl_str_is(type, "UnicodeScripts"))
        made.run = tk_cut_by_script;
    else if (fl_str_is(type, "FixedLength"))
        made =
            (tk_cutter){.run = split_by_length, .length = FL_MAX(tk_number(json, "length", 5), 1)};
    else if (fl_str_is(type, "Punctuation"))
        made.pattern = tk_character(tk_is_punctuation);
    else if (fl_str_is(type, "Digits"))
        made = (tk_cutter){.run = split,
                           .pattern = tk_character(is_numeric),
                           .behaviour =
                               tk_flag(json, "individual_digits", false) ? ISOLATED : CONTIGUOUS};
    else if (fl_str_is(type, "CharDelimiterSplit"))
        made = (tk_cutter){.run = split,
                           .pattern = tk_literal(tk_string(json, "delimiter")),
                           .behaviour = REMOVED};
    else if (!(fl_str_is(type, "Split") ? read_split(json, &made, err)
                                        : tk_fail_unknown("pre-tokenizer", type, err)))
        return false;
    FL_PUSH(*out, made);
    return true;
}
