/* The last link of the chain: a word's tokens come from the cache, or else from the model. */
#include <math.h>

#include "base/utf8.h"
#include "tokenize/tokenizer_internal.h"

#define END_SHIFT 24

static fl_str spell_bytes(fl_text_encoder *encoder, fl_str word)
{
    char *spelt = fl_buf_reserve(&encoder->spelt_word, 2 * word.len + 4);
    size_t len = 0;
    for (size_t i = 0; i < word.len; i++) {
        uint32_t code = tk_byte_character((unsigned char)word.ptr[i]);
        if (code >= 0x80)
            spelt[len++] = (char)(0xC0 | code >> 6);
        spelt[len++] = (char)(code >= 0x80 ? 0x80 | (code & 0x3F) : code);
    }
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

/* From the copy of the scores that the model keeps in the processor's cache. */
static float score_of(const tk_model *model, uint32_t id)
{
    return (float)model->scores_by_value[id + 1];
}

static const tk_cached_word *remember(fl_text_encoder *encoder, fl_str word, tk_cached_word *head,
                                      const uint32_t *tokens)
{
    const tk_model *model = &encoder->tokenizer->model;
    float scores[TK_LONGEST_IN_KEY];
    fl_str tail = word.len > TK_LONGEST_IN_KEY ? word : FL_STR("");
    head->is_plain = tail.len == 0 && head->count <= word.len && !head->spells_unknown;
    if (head->is_plain && model->sums_in_floats) {
        for (size_t i = 0; i < head->count; i++)
            scores[i] = score_of(model, tokens[i] & TK_MOST_IDS);
        tail = (fl_str){(const char *)scores, head->count * sizeof *scores};
    }
    return tk_cache_add(&encoder->cache, head, tokens, tail);
}

/* With a key, the tokens are also cached, if they lie end to end. */
static void run_model(fl_text_encoder *encoder, tk_piece piece, const tk_word_key *key)
{
    const fl_tokenizer *tokenizer = encoder->tokenizer;
    tk_scratch *scratch = &encoder->scratch;
    bool spells_bytes = tokenizer->spells_bytes;
    fl_str word = spells_bytes ? spell_bytes(encoder, tk_str(piece)) : tk_str(piece);
    scratch->parts.count = 0;
    scratch->reach = INFINITY;
    if (!tokenizer->model.run(&tokenizer->model, word, scratch)) {
        encoder->failed = true;
        fl_error_set(encoder->err, FL_BAD_INPUT,
                     "the tokenizer has no token for `%.*s`, and no unknown token",
                     (int)fl_utf8_offset(word, 40), word.ptr);
        return;
    }
    size_t count = scratch->parts.count;
    uint32_t tokens[TK_LONGEST_CACHED], before = 0;
    bool spells_unknown = false, fits = key && FL_MAX(piece.len, count) <= TK_LONGEST_CACHED;
    unspelling starts = {0}, ends = {0};
    FL_RESERVE(*encoder->out, encoder->out->count + count);
    for (size_t i = 0; i < count; i++) {
        tk_part part = scratch->parts.items[i];
        uint32_t start = spells_bytes ? unspell(&starts, word, part.start + 1) - 1 : part.start,
                 end = spells_bytes ? unspell(&ends, word, part.end) : part.end;
        fl_token *token = &encoder->out->items[encoder->out->count++];
        *token = tk_token(part.id, tk_slice(piece, start, end), encoder->word);
        if (part.spelt)
            token->spelling = tk_keep_spelling(encoder, fl_str_slice(word, part.start, part.end));
        if ((fits &= start == before))
            tokens[i] = end << END_SHIFT | part.id;
        spells_unknown |= part.spelt;
        before = end;
    }
    if (!fits || before != piece.len || scratch->reach <= 0 || (spells_unknown && spells_bytes))
        return;
    tk_cached_word head = {*key, scratch->reach, (uint16_t)count, .spells_unknown = spells_unknown};
    remember(encoder, tk_str(piece), &head, tokens);
}

/* Returns the end of what it wrote. `score` may be given for a word whose tail is its scores. */
static inline fl_token *put_cached(const tk_cached_word *cached, const uint32_t *origins,
                                   int32_t word, float *score, fl_token *out)
{
    size_t count = cached->count;
    const uint32_t *token = cached->tokens, *last = token + count;
    uint32_t start = 0;
    do {
        uint32_t id = *token & TK_MOST_IDS, end = *token >> END_SHIFT;
        *out++ = (fl_token){id, origins[start], origins[end - 1] + 1, .word = word};
        if (score) {
            float own;
            memcpy(&own, token + count, sizeof own);
            *score += own;
        }
        start = end;
    } while (++token < last);
    return out;
}

/* Does for a cached word's tokens what the model did beside finding them. */
static void replay(fl_text_encoder *encoder, const tk_cached_word *cached, fl_str word,
                   fl_token *tokens)
{
    const tk_model *model = &encoder->tokenizer->model;
    for (size_t i = 0, start = 0; i < cached->count; start = cached->tokens[i++] >> END_SHIFT) {
        if (cached->spells_unknown && tokens[i].id == model->unknown_id) {
            fl_str text = fl_str_slice(word, start, cached->tokens[i] >> END_SHIFT);
            tokens[i].spelling = tk_keep_spelling(encoder, text);
            for (size_t left = model->sums_in_floats ? fl_utf8_length(text) : 0; left > 0; left--)
                encoder->scratch.score = (float)(encoder->scratch.score + model->unknown_score);
        } else if (model->sums_in_floats) {
            encoder->scratch.score += score_of(model, tokens[i].id);
        }
    }
}

/* Takes any word. put_guessed does the same more quickly for the common case. */
static void encode_word(fl_text_encoder *encoder, tk_piece word, tk_word_key key)
{
    const tk_cached_word *cached = tk_cache_find(&encoder->cache, key, tk_str(word));
    if (!cached || fabsf(encoder->scratch.score) >= cached->reach) {
        run_model(encoder, word, cached ? NULL : &key);
        return;
    }
    FL_RESERVE(*encoder->out, encoder->out->count + cached->count);
    fl_token *tokens = encoder->out->items + encoder->out->count;
    put_cached(cached, word.origins, encoder->word, NULL, tokens);
    encoder->out->count += cached->count;
    if (cached->spells_unknown || encoder->tokenizer->model.sums_in_floats)
        replay(encoder, cached, tk_str(word), tokens);
}

/* Where each word of a batch most likely is. */
typedef struct {
    tk_word_key keys[TK_BATCH_ROOM];
    const tk_cached_word *words[TK_BATCH_ROOM];
    uint16_t missing[TK_BATCH_ROOM]; /* the words that are surely not there */
    size_t missing_count;
} guesses;

/* A slot and a word are each a miss in the processor's cache, so a batch waits for all at once. */
static void guess_places(const tk_word_table *shared, const tk_batch *batch, guesses *restrict out)
{
    const tk_word_table table = {shared->slots, shared->shift, .words = shared->words};
    uint64_t hashes[TK_BATCH_ROOM];
    size_t count = batch->count, missing = 0;
    for (size_t i = 0; i < count; i++) {
        hashes[i] = tk_hash_of(out->keys[i] = tk_key_of(tk_str(tk_batch_word(batch, i))));
        __builtin_prefetch((const void *)tk_first_slot(&table, hashes[i]));
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t slot = tk_likely_slot(&table, hashes[i]);
        const tk_cached_word *word = out->words[i] = tk_word_at(&table, slot);
        __builtin_prefetch(word);
        __builtin_prefetch(word->tokens + TK_TOKEN_GROUP - 1);
        if (FL_UNLIKELY(!slot))
            out->missing[missing++] = (uint16_t)i;
    }
    out->missing_count = missing;
}

/* Caches the words of `merging`, which are the batch's at `indexes`. */
static void finish_merging(fl_text_encoder *encoder, const tk_batch *batch, const uint16_t *indexes,
                           size_t count, guesses *guessed)
{
    tk_merging *merging = encoder->merging;
    tk_merging_finish(merging, encoder->tokenizer->byte_merges);
    for (size_t i = 0, cell = 1; i < count; i++) {
        fl_str word = tk_str(tk_batch_word(batch, indexes[i]));
        uint32_t tokens[TK_LONGEST_CACHED];
        tk_cached_word head = {guessed->keys[indexes[i]], .reach = INFINITY};
        for (size_t first = cell; cell < first + word.len; cell = merging->next[cell])
            tokens[head.count++] =
                (uint32_t)(merging->next[cell] - first) << END_SHIFT | merging->ids[cell];
        const tk_cached_word *cached = remember(encoder, word, &head, tokens);
        guessed->words[indexes[i]] = cached ? cached : guessed->words[indexes[i]];
    }
    tk_merging_start(merging);
}

/* What this leaves out goes to the model, a word at a time. */
static void merge_missing(fl_text_encoder *encoder, const tk_batch *batch, guesses *guessed)
{
    const fl_tokenizer *tokenizer = encoder->tokenizer;
    uint16_t added[TK_BATCH_ROOM];
    size_t count = 0;
    encoder->merging = encoder->merging ? encoder->merging : FL_NEW(tk_merging);
    tk_merging_start(encoder->merging);
    for (size_t i = 0; i < guessed->missing_count; i++) {
        fl_str word = tk_str(tk_batch_word(batch, guessed->missing[i]));
        if (word.len > TK_LONGEST_MERGED ||
            (tokenizer->model.ignores_merges &&
             tk_model_id(&tokenizer->model, spell_bytes(encoder, word)) != FL_NO_TOKEN))
            continue;
        if (!tk_merging_fits(encoder->merging, word)) {
            finish_merging(encoder, batch, added, count, guessed);
            count = 0;
        }
        tk_merging_add(encoder->merging, tokenizer->byte_merges, word);
        added[count++] = guessed->missing[i];
    }
    finish_merging(encoder, batch, added, count, guessed);
}

static inline bool is_long_word(const tk_cached_word *cached, tk_piece word)
{
    return word.len > TK_LONGEST_IN_KEY && word.len <= TK_LONGEST_CACHED &&
           !cached->spells_unknown && cached->count <= word.len &&
           memcmp(cached->tokens + cached->count, word.ptr, word.len) == 0;
}

/* Whether the word is where it was guessed to be, with at most a token a byte and none spelt. */
static inline bool is_guessed(const tk_batch *batch, const guesses *guessed, size_t i, bool sums)
{
    const tk_cached_word *cached = guessed->words[i];
    return tk_same_key(cached->key, guessed->keys[i]) &&
           (FL_LIKELY(cached->is_plain) ||
            (!sums && is_long_word(cached, tk_batch_word(batch, i))));
}

/* A bound on the tokens of the guessed words from `first` on. */
static inline size_t most_tokens(const tk_batch *batch, size_t first)
{
    return FL_MIN(batch->spans[batch->count - 1].end - batch->spans[first].start,
                  (size_t)TK_BATCH_ROOM * TK_LONGEST_CACHED);
}

typedef uint32_t group __attribute__((vector_size(TK_TOKEN_GROUP * sizeof(uint32_t))));

/* As put_guessed, for ids alone. A word's count of tokens cannot be predicted, so they are copied a
 * group at a time. */
static size_t put_guessed_ids(fl_text_encoder *encoder, const tk_batch *batch,
                              const guesses *guessed, size_t first)
{
    fl_ids *ids = encoder->ids;
    tk_drain_tokens(encoder);
    FL_RESERVE(*ids, ids->count + most_tokens(batch, first) + TK_TOKEN_GROUP);
    uint32_t *out = ids->items + ids->count;
    size_t i = first;
    for (size_t count = batch->count; i < count && is_guessed(batch, guessed, i, false); i++) {
        const tk_cached_word *cached = guessed->words[i];
        size_t length = cached->count, done = 0;
        do {
            group tokens;
            memcpy(&tokens, cached->tokens + done, sizeof tokens);
            tokens &= TK_MOST_IDS;
            memcpy(out + done, &tokens, sizeof tokens);
        } while (FL_UNLIKELY((done += TK_TOKEN_GROUP) < length));
        out += length;
    }
    ids->count = (size_t)(out - ids->items);
    return i;
}

/* As put_guessed, where no score is kept and each span is a word. It first lists the
 * words' tokens, and may stop when the list is full. */
static size_t put_guessed_tokens(fl_text_encoder *encoder, const tk_batch *batch,
                                 const guesses *guessed, size_t first, int32_t step)
{
    enum { ROOM = 4 * TK_BATCH };
    uint32_t tokens[ROOM + TK_LONGEST_CACHED + TK_TOKEN_GROUP], owners[FL_COUNT(tokens)];
    size_t i = first, total = 0;
    for (; i < batch->count && total < ROOM && is_guessed(batch, guessed, i, false); i++) {
        const tk_cached_word *cached = guessed->words[i];
        size_t length = cached->count;
        memcpy(tokens + total, cached->tokens, sizeof(group));
        memcpy(owners + total, (group[]){(group){0} + (uint32_t)i}, sizeof(group));
        for (size_t k = TK_TOKEN_GROUP; FL_UNLIKELY(k < length); k += TK_TOKEN_GROUP) {
            memcpy(tokens + total + k, cached->tokens + k, sizeof(group));
            memcpy(owners + total + k, owners + total, sizeof(group));
        }
        total += length;
    }
    FL_RESERVE(*encoder->out, encoder->out->count + total);
    fl_token *out = encoder->out->items + encoder->out->count;
    const uint32_t *origins = batch->piece.origins;
    int32_t word = encoder->word - step * (int32_t)first;
    for (size_t k = 0, before = 0; k < total; k++) {
        size_t from = batch->spans[owners[k]].start, start = FL_MAX(from, before);
        before = from + (tokens[k] >> END_SHIFT);
        out[k] = (fl_token){tokens[k] & TK_MOST_IDS, origins[start], origins[before - 1] + 1,
                            .word = word + step * (int32_t)owners[k]};
    }
    encoder->out->count += total;
    encoder->word = word + step * (int32_t)i;
    return i;
}

/* Takes words from `first` on while they were guessed. Returns the first that is not. */
FL_INLINE size_t put_guessed(fl_text_encoder *encoder, const tk_batch *batch,
                             const guesses *guessed, size_t first, int32_t step, bool sums)
{
    FL_RESERVE(*encoder->out, encoder->out->count + most_tokens(batch, first));
    fl_token *out = encoder->out->items + encoder->out->count;
    const uint32_t *origins = batch->piece.origins;
    float score = encoder->scratch.score;
    int32_t word = encoder->word;
    size_t i = first;
    for (size_t count = batch->count; i < count; word += step * tk_batch_ends_word(batch, i++)) {
        const tk_cached_word *cached = guessed->words[i];
        if (!is_guessed(batch, guessed, i, sums) || (sums && fabsf(score) >= cached->reach))
            break;
        out = put_cached(cached, origins + batch->spans[i].start, word, sums ? &score : NULL, out);
    }
    encoder->out->count = (size_t)(out - encoder->out->items);
    encoder->scratch.score = score;
    encoder->word = word;
    return i;
}

static void join_cache(fl_text_encoder *encoder)
{
    if (!encoder->cache.is_usable)
        tk_cache_join(&encoder->tokenizer->cache, &encoder->cache);
}

/* The number of the word grows by `step` after each. */
static void encode_batch(fl_text_encoder *encoder, const tk_batch *batch, int32_t step)
{
    guesses guessed;
    join_cache(encoder);
    guess_places(encoder->cache.table, batch, &guessed);
    if (guessed.missing_count > 0 && encoder->tokenizer->byte_merges)
        merge_missing(encoder, batch, &guessed);
    for (size_t i = 0; i < batch->count; encoder->word += step * tk_batch_ends_word(batch, i++)) {
        i = encoder->tokenizer->model.sums_in_floats
                ? put_guessed(encoder, batch, &guessed, i, step, true)
            : encoder->ids     ? put_guessed_ids(encoder, batch, &guessed, i)
            : batch->has_seams ? put_guessed(encoder, batch, &guessed, i, step, false)
                               : put_guessed_tokens(encoder, batch, &guessed, i, step);
        if (i == batch->count)
            break;
        encode_word(encoder, tk_batch_word(batch, i), guessed.keys[i]);
    }
}

void tk_take_word(const tk_cutter *self, fl_text_encoder *encoder, tk_piece piece)
{
    (void)self;
    if (encoder->tokenizer->model.cuts_before_marks) {
        tk_batch batch;
        for (tk_batch_start(&batch, piece); tk_batch_next(&batch);) {
            tk_split_before_marks(&batch, FL_STR(TK_SPACE_MARK), TK_AT_FIRST_OF_MARKS);
            encode_batch(encoder, &batch, 0);
        }
    } else {
        join_cache(encoder);
        encode_word(encoder, piece, tk_key_of(tk_str(piece)));
    }
    encoder->word += encoder->word_step;
}

void tk_take_batch(const tk_cutter *self, fl_text_encoder *encoder, const tk_batch *batch)
{
    (void)self;
    encode_batch(encoder, batch, encoder->word_step);
}
