#include "tokenize/load/piece_file.h"

#include <endian.h>

#include "base/utf8.h"

typedef struct {
    uint64_t number, value;
    fl_str bytes;
} field;

/* False at the end, and at damage, which leaves bytes in `*rest`. */
static bool take_field(fl_str *rest, field *out)
{
    fl_str after = *rest;
    uint64_t tag, len = 0;
    *out = (field){0};
    if (!fl_str_take_varint(&after, &tag))
        return false;
    unsigned wire = tag & 7;
    if (wire == 0   ? !fl_str_take_varint(&after, &out->value)
        : wire == 2 ? !fl_str_take_varint(&after, &len)
                    : wire != 1 && wire != 5)
        return false;
    len = wire == 1 ? 8 : wire == 5 ? 4 : len;
    if (len > after.len)
        return false;
    out->number = tag >> 3;
    out->bytes = (fl_str){after.ptr, len};
    *rest = fl_str_from(after, len);
    return true;
}

static field find_field(fl_str message, uint64_t number, uint64_t fallback)
{
    field found = {.value = fallback, .bytes = FL_STR("")};
    for (field next; take_field(&message, &next);)
        found = next.number == number ? next : found;
    return found;
}

static size_t count_fields(fl_str message)
{
    size_t count = 0;
    for (field next; take_field(&message, &next);)
        count++;
    return count;
}

static tk_scored_piece read_piece(fl_str message)
{
    tk_scored_piece piece = {FL_STR(""), .kind = TK_NORMAL_PIECE};
    uint32_t bits = 0;
    for (field next; take_field(&message, &next);) {
        piece.text = next.number == 1 ? next.bytes : piece.text;
        piece.kind = next.number == 3 ? next.value : piece.kind;
        if (next.number == 2 && next.bytes.len == sizeof bits)
            memcpy(&bits, next.bytes.ptr, sizeof bits);
    }
    memcpy(&piece.score, &(uint32_t){le32toh(bits)}, sizeof piece.score);
    return piece;
}

bool tk_read_piece_file(tk_description *self, tk_piece_file *out, fl_error *err)
{
    fl_str bytes = fl_buf_view(&self->bytes);
    size_t room = FL_MIN(count_fields(bytes), TK_MOST_IDS);
    fl_str trainer = FL_STR(""), normalizer = FL_STR("");
    *out = (tk_piece_file){FL_ARENA_ARRAY(&self->values, tk_scored_piece, room),
                           .unknown_id = FL_NO_TOKEN};
    bool whole = true;
    for (field next; whole && take_field(&bytes, &next);) {
        trainer = next.number == 2 ? next.bytes : trainer;
        normalizer = next.number == 3 ? next.bytes : normalizer;
        if (next.number != 1)
            continue;
        tk_scored_piece piece = read_piece(next.bytes);
        out->unknown_id = piece.kind == TK_UNKNOWN_PIECE ? (uint32_t)out->count : out->unknown_id;
        if ((whole = out->count < room && fl_utf8_valid(piece.text)))
            out->pieces[out->count++] = piece;
    }
    out->type = find_field(trainer, 3, TK_UNIGRAM_PIECES).value;
    out->splits_at_spaces = find_field(trainer, 22, 1).value && !find_field(trainer, 26, 0).value;
    out->marks_starts = !find_field(trainer, 24, 0).value && find_field(normalizer, 5, 1).value;
    out->byte_fallback = find_field(trainer, 35, 0).value;
    out->rules = find_field(normalizer, 2, 0).bytes;
    out->adds_space = find_field(normalizer, 3, 1).value;
    out->squeezes_spaces = find_field(normalizer, 4, 1).value;
    /* tiktoken's files start with the token "!" in base64, and its rank. */
    if (fl_str_starts(fl_buf_view(&self->bytes), FL_STR("IQ== 0")))
        return fl_fail(err, FL_BAD_INPUT,
                       "this is a tiktoken file, which does not say how text is cut; use the "
                       "model's tokenizer.json");
    return (whole && bytes.len == 0 && trainer.len > 0 && out->unknown_id != FL_NO_TOKEN) ||
           fl_fail(err, FL_BAD_INPUT, "this is not a whole SentencePiece model");
}
