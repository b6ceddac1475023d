#include <endian.h>
#include <stdlib.h>

#include "base/scan.h"
#include "base/utf8.h"
#include "tokenize/parts.h"

#define CACHE_BITS 16
#define LONGEST_CACHED 23

fl_text_encoder *fl_text_encoder_new(const fl_tokenizer *tokenizer)
{
    fl_text_encoder *encoder = FL_NEW(fl_text_encoder);
    encoder->tokenizer = fl_tokenizer_ref(tokenizer);
    encoder->rewritten = fl_calloc(tokenizer->cutters.count, sizeof *encoder->rewritten);
    encoder->cache = fl_calloc((size_t)1 << CACHE_BITS, sizeof *encoder->cache);
    return encoder;
}

void fl_text_encoder_free(fl_text_encoder *encoder)
{
    if (!encoder)
        return;
    fl_child_stop(encoder->child);
    for (size_t i = 0; i < encoder->tokenizer->cutters.count; i++)
        tk_text_free(&encoder->rewritten[i]);
    tk_text_free(&encoder->original);
    tk_text_free(&encoder->normalized[0]);
    tk_text_free(&encoder->normalized[1]);
    fl_buf *buffers[] = {&encoder->scratch.nodes,    &encoder->scratch.queue,
                         &encoder->scratch.spelling, &encoder->spelt_word,
                         &encoder->request,          &encoder->answer};
    for (size_t i = 0; i < FL_COUNT(buffers); i++)
        fl_buf_free(buffers[i]);
    fl_arena_free(&encoder->spellings);
    fl_tokenizer_unref(encoder->tokenizer);
    free(encoder->scratch.parts.items);
    free(encoder->rewritten);
    free(encoder->cache);
    free(encoder);
}

/* Room for it has been reserved. */
static inline fl_token *add_token(fl_text_encoder *encoder, uint32_t id, tk_piece piece,
                                  size_t start, size_t end)
{
    fl_token *token = &encoder->out->items[encoder->out->count++];
    *token = (fl_token){.id = id,
                        .start = piece.origins[start],
                        .end = piece.origins[end - 1] + 1,
                        .word = encoder->word};
    return token;
}

static const fl_str *keep_spelling(fl_text_encoder *encoder, fl_str text)
{
    text = fl_arena_str(&encoder->spellings, text);
    return fl_arena_copy(&encoder->spellings, &text, sizeof text);
}

static fl_str spell_bytes(fl_text_encoder *encoder, fl_str word)
{
    char *spelt = fl_buf_reserve(&encoder->spelt_word, 2 * word.len + 4);
    size_t len = 0;
    for (size_t i = 0; i < word.len; i++)
        len += fl_utf8_encode(tk_byte_character((unsigned char)word.ptr[i]), spelt + len);
    return (fl_str){spelt, len};
}

/* Turns an offset in a spelt word into the number of bytes before it. They are asked in order. */
typedef struct {
    size_t at;
    uint32_t bytes;
} unspelling;

static uint32_t unspell(unspelling *state, fl_str spelt, size_t offset)
{
    if (offset < state->at)
        *state = (unspelling){0};
    for (; state->at < offset; state->at++)
        state->bytes += !fl_utf8_continues(spelt.ptr[state->at]);
    return state->bytes;
}

/* Runs the model, and fills `entry`, if given, where the tokens fit one. */
static bool run_model(fl_text_encoder *encoder, tk_piece piece, tk_cached_word *entry)
{
    const fl_tokenizer *tokenizer = encoder->tokenizer;
    fl_str word = tokenizer->spells_bytes ? spell_bytes(encoder, tk_str(piece)) : tk_str(piece);
    encoder->scratch.parts.count = 0;
    encoder->scratch.is_fragile = false;
    if (!tokenizer->model.run(&tokenizer->model, word, &encoder->scratch)) {
        encoder->failed = true;
        return fl_fail(encoder->err, FL_BAD_INPUT,
                       "the tokenizer has no token for `%.*s`, and no unknown token",
                       (int)fl_utf8_offset(word, 40), word.ptr);
    }
    size_t count = encoder->scratch.parts.count, before = 0;
    bool fits = entry && !encoder->scratch.is_fragile && count <= FL_COUNT(entry->tokens);
    unspelling starts = {0}, ends = {0};
    FL_RESERVE(*encoder->out, encoder->out->count + count);
    for (size_t i = 0; i < count; i++) {
        tk_part part = encoder->scratch.parts.items[i];
        uint32_t start = tokenizer->spells_bytes ? unspell(&starts, word, part.start + 1) - 1
                                                 : part.start,
                 end = tokenizer->spells_bytes ? unspell(&ends, word, part.end) : part.end;
        fl_token *token = add_token(encoder, part.id, piece, start, end);
        token->spelling =
            part.spelt ? keep_spelling(encoder, fl_str_slice(word, part.start, part.end)) : NULL;
        if ((fits &= !part.spelt && start == before))
            entry->tokens[i] = end << 24 | part.id;
        before = end;
    }
    return fits && before == piece.len;
}

/* The bytes of a word from `start`, as many as fit a number, with zeros past its end. */
static inline uint64_t key_part(tk_piece word, size_t start)
{
    uint64_t bytes;
    memcpy(&bytes, word.ptr + start, sizeof bytes);
    /* A sliding mask, because a branch on the length would be mispredicted. */
    static const unsigned char masks[2 * sizeof(uint64_t[3])] = {[0 ... 23] = 0xFF};
    uint64_t mask;
    memcpy(&mask, masks + sizeof(uint64_t[3]) - word.len + start, sizeof mask);
    return le64toh(bytes & mask);
}

static inline __attribute__((always_inline)) void encode_word(fl_text_encoder *encoder,
                                                              tk_piece word)
{
    const tk_model *model = &encoder->tokenizer->model;
    if (word.len > LONGEST_CACHED ||
        (model->sums_in_floats && encoder->scratch.score < TK_STEADY_SCORE)) {
        run_model(encoder, word, NULL);
        return;
    }
    uint64_t a = key_part(word, 0), b = key_part(word, 8),
             c = key_part(word, 16) | (uint64_t)word.len << 56;
    uint64_t hash = (a ^ (b + (c >> 3) + c) * 0xBF58476D1CE4E5B9U) * FL_GOLDEN_GAMMA;
    tk_cached_word *entry = &encoder->cache[hash >> (64 - CACHE_BITS)];
    if (entry->key[0] != a || entry->key[1] != b || entry->key[2] != c) {
        tk_cached_word made = {.key = {a, b, c}};
        if (run_model(encoder, word, &made))
            *entry = made;
        return;
    }
    FL_RESERVE(*encoder->out, encoder->out->count + FL_COUNT(entry->tokens));
    const uint32_t *token = entry->tokens;
    for (size_t start = 0; start < word.len; start = *token++ >> 24)
        add_token(encoder, *token & TK_MOST_IDS, word, start, *token >> 24);
    for (const uint32_t *each = entry->tokens; model->sums_in_floats && each < token; each++)
        encoder->scratch.score += (float)model->scores.items[*each & TK_MOST_IDS];
}

/* Encodes all but the last of the word's parts, and returns that. */
static __attribute__((noinline)) tk_piece cut_before_marks(fl_text_encoder *encoder, tk_piece piece)
{
    fl_str mark = FL_STR(TK_SPACE_MARK);
    for (size_t at = 1; at < piece.len; at++) {
        if (piece.ptr[at] == mark.ptr[0] && fl_str_starts(fl_str_from(tk_str(piece), at), mark) &&
            !fl_str_ends((fl_str){piece.ptr, at}, mark)) {
            encode_word(encoder, tk_slice(piece, 0, at));
            piece = tk_slice(piece, at, piece.len);
            at = 0;
        }
    }
    return piece;
}

void tk_take_word(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    (void)self;
    encode_word(encoder, encoder->tokenizer->model.cuts_before_marks
                             ? cut_before_marks(encoder, piece)
                             : piece);
    encoder->word += encoder->word_step;
}

static void take_added(fl_text_encoder *encoder, uint32_t id, tk_piece piece)
{
    if (encoder->trace)
        fl_buf_str(&encoder->trace->normalized, tk_str(piece));
    FL_RESERVE(*encoder->out, encoder->out->count + 1);
    fl_token *token = add_token(encoder, id, piece, 0, piece.len);
    if (!fl_str_eq(tk_str(piece), fl_tokenizer_spelling(encoder->tokenizer, id)))
        token->spelling = keep_spelling(encoder, tk_str(piece));
    encoder->word += encoder->word_step;
}

static bool touches_word(fl_str text, size_t start, size_t end)
{
    return (start > 0 &&
            tk_is_word(fl_utf8_next(text, &(size_t){fl_utf8_previous(text, start)}))) ||
           (end < text.len && tk_is_word(fl_utf8_next(text, &end)));
}

/* Takes the added tokens, leftmost and longest, and hands what is between them to `rest`. */
static void cut_added(fl_text_encoder *encoder, const tk_added *added, tk_piece piece,
                      void (*rest)(fl_text_encoder *, tk_piece))
{
    fl_str text = tk_str(piece);
    size_t done = 0;
    for (size_t at = 0; added->tokens.count > 0 && at < text.len;) {
        const char *next =
            added->start_count <= FL_COUNT(added->first_bytes)
                ? fl_scan_for(text.ptr + at, text.ptr + text.len, added->first_bytes[0],
                              added->first_bytes[1], added->first_bytes[2])
                : text.ptr + at;
        if ((at = (size_t)(next - text.ptr)) == text.len)
            break;
        uint32_t index = 0;
        size_t start = at,
               len = added->starts[(unsigned char)text.ptr[at]]
                         ? tk_trie_longest(&added->trie, TK_ROOT, fl_str_from(text, at), &index)
                         : 0;
        at += FL_MAX(len, 1);
        if (len == 0 || (added->tokens.items[index].single_word && touches_word(text, start, at)))
            continue;
        const tk_added_token *token = &added->tokens.items[index];
        if (token->lstrip)
            start = start > done ? done + tk_before_spaces(fl_str_slice(text, done, start)) : done;
        if (start > done)
            rest(encoder, tk_slice(piece, done, start));
        done = at + (token->rstrip ? tk_after_spaces(fl_str_from(text, at)) : 0);
        if (done > start)
            take_added(encoder, token->id, tk_slice(piece, start, done));
    }
    if (done < text.len)
        rest(encoder, tk_slice(piece, done, text.len));
}

static void cut_words(fl_text_encoder *encoder, tk_piece piece)
{
    const tk_cutter *first = encoder->tokenizer->cutters.items;
    if (encoder->trace)
        fl_buf_str(&encoder->trace->normalized, tk_str(piece));
    first->run(first, encoder, piece);
}

static void normalize(fl_text_encoder *encoder, tk_piece piece)
{
    cut_added(encoder, &encoder->tokenizer->normalized_added,
              tk_normalize(&encoder->tokenizer->normalizers, piece, encoder->normalized),
              cut_words);
}

static bool encode(fl_text_encoder *encoder, fl_str text, int32_t word, int32_t word_step,
                   fl_tokens *out, fl_error *err)
{
    if (text.len > FL_MAX_TOKENIZED)
        return fl_fail(err, FL_BAD_INPUT,
                       "the text is longer than the tokenizer's limit of 256 MiB");
    encoder->out = out;
    encoder->err = err;
    encoder->word = word;
    encoder->word_step = word_step;
    encoder->failed = false;
    encoder->scratch.score = 0;
    if (encoder->trace && encoder->trace->normalized.len > 0)
        fl_buf_char(&encoder->trace->normalized, ' ');
    tk_start(&encoder->original, text);
    cut_added(encoder, &encoder->tokenizer->raw_added, tk_view(&encoder->original), normalize);
    return !encoder->failed;
}

bool fl_encode_text(fl_text_encoder *encoder, fl_str text, fl_tokens *out, fl_error *err)
{
    return encode(encoder, text, 0, 1, out, err);
}

bool fl_encode_word(fl_text_encoder *encoder, fl_str text, int32_t word, fl_tokens *out,
                    fl_error *err)
{
    return encode(encoder, text, word, 0, out, err);
}

void fl_text_encoder_reset(fl_text_encoder *encoder)
{
    fl_arena_reset(&encoder->spellings);
}

fl_encoding_trace *fl_text_encoder_trace(fl_text_encoder *encoder, fl_encoding_trace *trace)
{
    fl_encoding_trace *before = encoder->trace;
    encoder->trace = trace;
    return before;
}

void fl_encoding_trace_free(fl_encoding_trace *trace)
{
    fl_buf_free(&trace->normalized);
    free(trace->morphemes.items);
}
