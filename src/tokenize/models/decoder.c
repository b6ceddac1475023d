/* The kind of model says how its tokens join, as the usual decoders of `tokenizers` do. */
#include "tokenize/models/decoder.h"

#include <stdlib.h>

#include "base/utf8.h"
#include "tokenize/encoder.h"
#include "tokenize/tokenizer_internal.h"

#define MARK FL_STR("▁")

static bool adds_first_space(const fl_tokenizer *tokenizer)
{
    if (fl_tokenizer_about(tokenizer)->segmenter)
        return true;
    fl_text_encoder *encoder = fl_text_encoder_new(tokenizer);
    fl_tokens tokens = {0};
    fl_error ignored;
    bool adds = fl_encode_text(encoder, FL_STR("a"), &tokens, &ignored) && tokens.count > 0 &&
                fl_str_starts(fl_tokenizer_spelling(tokenizer, tokens.items[0].id), MARK);
    free(tokens.items);
    fl_text_encoder_free(encoder);
    return adds;
}

fl_id_decoder fl_id_decoder_of(const fl_tokenizer *tokenizer)
{
    fl_id_decoder decoder = {.tokenizer = tokenizer};
    if (tokenizer->spells_bytes)
        decoder.kind = FL_SPELT_BYTES;
    else if (tokenizer->model.prefix.len > 0)
        decoder.kind = FL_WORD_PIECES;
    else if (tokenizer->model.suffix.len > 0)
        decoder.kind = FL_ENDED_WORDS;
    else if (fl_tokenizer_id(tokenizer, MARK) != FL_NO_TOKEN)
        decoder.kind = FL_MARKED_SPACES;
    decoder.adds_first_space = decoder.kind == FL_MARKED_SPACES && adds_first_space(tokenizer);
    return decoder;
}

/* The inverse of tk_byte_character, or -1. */
static int byte_of(uint32_t code)
{
    uint32_t byte = code < 0x100    ? code
                    : code <= 0x120 ? code - 0x100
                    : code <= 0x142 ? code - 0x121 + 0x7F
                                    : 0xAD;
    return tk_byte_character((unsigned char)byte) == code ? (int)byte : -1;
}

/* An added token may have other characters, and then stands for itself. */
static void add_spelt_bytes(fl_str token, fl_buf *out)
{
    char *to = fl_buf_reserve(out, token.len);
    size_t len = 0;
    for (size_t at = 0; at < token.len;) {
        int byte = byte_of(fl_utf8_next(token, &at));
        if (byte < 0) {
            fl_buf_str(out, token);
            return;
        }
        to[len++] = (char)byte;
    }
    out->len += len;
}

static void add_marked(fl_str token, bool skips_space, fl_buf *out)
{
    if (token.len == 6 && fl_str_starts(token, FL_STR("<0x")) && token.ptr[5] == '>') {
        fl_buf_char(out, (char)strtol((char[]){token.ptr[3], token.ptr[4], 0}, NULL, 16));
        return;
    }
    for (size_t at = 0; at < token.len;) {
        bool is_mark = fl_str_starts(fl_str_from(token, at), MARK);
        if (!is_mark || at > 0 || !skips_space)
            fl_buf_char(out, (char)(is_mark ? ' ' : token.ptr[at]));
        at += is_mark ? MARK.len : 1;
    }
}

static void add_token(const fl_id_decoder *decoder, fl_str token, size_t index, size_t count,
                      fl_buf *out)
{
    const tk_model *model = &decoder->tokenizer->model;
    if (decoder->kind == FL_SPELT_BYTES) {
        add_spelt_bytes(token, out);
    } else if (decoder->kind == FL_MARKED_SPACES) {
        add_marked(token, index == 0 && decoder->adds_first_space, out);
    } else if (decoder->kind == FL_ENDED_WORDS) {
        bool ends = fl_str_ends(token, model->suffix);
        fl_buf_add(out, token.ptr, token.len - (ends ? model->suffix.len : 0));
        fl_buf_repeat(out, ' ', ends && index + 1 < count);
    } else {
        bool has_pieces = decoder->kind == FL_WORD_PIECES && index > 0,
             goes_on = has_pieces && fl_str_starts(token, model->prefix),
             is_stop = has_pieces && token.len > 0 && strchr(".,?!", token.ptr[0]);
        fl_buf_repeat(out, ' ', index > 0 && !goes_on && !is_stop);
        fl_buf_str(out, fl_str_from(token, goes_on ? model->prefix.len : 0));
    }
}

/* How many bytes give one U+FFFD: those of a character that is cut short, or else one. */
static size_t bad_length(fl_str text)
{
    size_t len = 1;
    for (size_t whole = 3; whole <= 4; whole++) {
        for (size_t have = 2; have < whole && have <= text.len; have++) {
            char completed[] = "\x80\x80\x80\x80";
            size_t at = 0;
            memcpy(completed, text.ptr, have);
            if (fl_utf8_valid((fl_str){completed, whole}))
                fl_utf8_next((fl_str){completed, whole}, &at);
            len = at == whole ? have : len;
        }
    }
    return len;
}

static void mend(fl_buf *out, size_t from)
{
    from += fl_utf8_valid_prefix(fl_str_from(fl_buf_view(out), from));
    if (from == out->len)
        return;
    fl_buf copy = {0};
    fl_buf_str(&copy, fl_str_from(fl_buf_view(out), from));
    out->len = from;
    for (fl_str rest = fl_buf_view(&copy); rest.len > 0;) {
        fl_buf_code_point(out, FL_REPLACEMENT);
        rest = fl_str_from(rest, bad_length(rest));
        size_t good = fl_utf8_valid_prefix(rest);
        fl_buf_add(out, rest.ptr, good);
        rest = fl_str_from(rest, good);
    }
    fl_buf_free(&copy);
}

bool fl_decode_ids(const fl_id_decoder *decoder, const fl_value *ids, fl_buf *out, fl_error *err)
{
    const fl_tokenizer_facts *facts = fl_tokenizer_about(decoder->tokenizer);
    size_t start = out->len;
    for (size_t i = 0; i < ids->len; i++) {
        int64_t id = ids->items[i].integer;
        if (id < 0 || id >= facts->id_count)
            return fl_fail(err, FL_BAD_INPUT,
                           "%s has no id %" PRId64 "; give the --tokenizer that made this file",
                           facts->name, id);
        add_token(decoder, fl_tokenizer_spelling(decoder->tokenizer, (uint32_t)id), i, ids->len,
                  out);
    }
    mend(out, start);
    return true;
}
