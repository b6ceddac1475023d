#include "tokenize/encoder.h"

#include <stdlib.h>

#include "tokenize/tokenizer_internal.h"

fl_text_encoder *fl_text_encoder_new(const fl_tokenizer *tokenizer)
{
    fl_text_encoder *encoder = FL_NEW(fl_text_encoder);
    encoder->tokenizer = fl_tokenizer_ref(tokenizer);
    encoder->rewritten = fl_calloc(tokenizer->cutters.count, sizeof *encoder->rewritten);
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
    tk_cache_leave(&encoder->tokenizer->cache, &encoder->cache);
    fl_tokenizer_unref(encoder->tokenizer);
    free(encoder->scratch.parts.items);
    free(encoder->merging);
    free(encoder->waiting.items);
    free(encoder->rewritten);
    free(encoder);
}

const fl_str *tk_keep_spelling(fl_text_encoder *encoder, fl_str text)
{
    text = fl_arena_str(&encoder->spellings, text);
    return fl_arena_copy(&encoder->spellings, &text, sizeof text);
}

static void take_added(fl_text_encoder *encoder, uint32_t id, tk_piece piece)
{
    if (encoder->trace)
        fl_buf_str(&encoder->trace->normalized, tk_str(piece));
    fl_token token = tk_token(id, piece, encoder->word);
    if (!fl_str_eq(tk_str(piece), fl_tokenizer_spelling(encoder->tokenizer, id)))
        token.spelling = tk_keep_spelling(encoder, tk_str(piece));
    FL_PUSH(*encoder->out, token);
    encoder->word += encoder->word_step;
}

/* Takes the added tokens, and hands what is between them to `rest`. */
static void cut_added(fl_text_encoder *encoder, const tk_added *added, tk_piece piece,
                      void (*rest)(fl_text_encoder *, tk_piece))
{
    fl_str text = tk_str(piece);
    size_t done = 0, at = 0;
    for (const tk_added_token *token; (token = tk_added_find(added, text, &at));) {
        size_t start = at - token->content.len;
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

static void note_doubt(fl_text_encoder *encoder, tk_piece piece)
{
    if (encoder->tokenizer->asks_for_classes)
        encoder->has_doubt |= tk_find_traits(tk_str(piece), 0, TK_TOO_NEW) < piece.len;
}

static void cut_words(fl_text_encoder *encoder, tk_piece piece)
{
    const tk_cutter *first = encoder->tokenizer->cutters.items +
                             (encoder->tokenizer->prefixes_words && !encoder->out->are_words);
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
    out->are_words = word_step == 0;
    encoder->out = out;
    encoder->err = err;
    encoder->word = word;
    encoder->word_step = word_step;
    encoder->failed = false;
    encoder->scratch.score = 0;
    if (encoder->trace && encoder->trace->normalized.len > 0)
        fl_buf_char(&encoder->trace->normalized, ' ');
    (encoder->ids ? tk_start_unplaced : tk_start)(&encoder->original, text);
    note_doubt(encoder, tk_view(&encoder->original));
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

void tk_drain_tokens(fl_text_encoder *encoder)
{
    fl_ids *ids = encoder->ids;
    FL_RESERVE(*ids, ids->count + encoder->out->count);
    for (size_t i = 0; i < encoder->out->count; i++)
        ids->items[ids->count++] = encoder->out->items[i].id;
    encoder->out->count = 0;
}

bool fl_encode_ids(fl_text_encoder *encoder, fl_str text, fl_ids *out, fl_error *err)
{
    encoder->ids = out;
    encoder->out = &encoder->waiting;
    bool ok = encode(encoder, text, 0, 1, &encoder->waiting, err);
    tk_drain_tokens(encoder);
    encoder->ids = NULL;
    return ok;
}

bool fl_text_encoder_has_doubt(const fl_text_encoder *encoder)
{
    return encoder->has_doubt;
}

void fl_text_encoder_reset(fl_text_encoder *encoder)
{
    encoder->has_doubt = false;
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
