#include "stage/model/token_lists.h"

#include <endian.h>
#include <stdatomic.h>

#include "base/number.h"
#include "value/array.h"
#include "value/json.h"

static inline int64_t number_at(fl_token_list list, const fl_tokenized *row, size_t i)
{
    switch (list) {
    case FL_INPUT_IDS:
        return row->window.items[i].id;
    case FL_TYPE_IDS:
        return row->window.items[i].type_id;
    case FL_WORD_IDS:
        return row->window.items[i].word;
    case FL_SPECIAL_MASK:
        return row->window.items[i].sequence == FL_ADDED;
    case FL_ASSISTANT_MASK:
    case FL_COMPLETION_MASK:
        return row->labels.items[i] != FL_IGNORED;
    case FL_LABELS:
        return row->labels.items[i];
    default:
        return 1;
    }
}

static size_t length_of(fl_token_list list, const fl_tokenized *row)
{
    return list == FL_LABELS ? row->labels.count : row->window.count;
}

/* Inlined with a constant `list`, so that each gets a loop of its own. */
FL_INLINE fl_value array_of(fl_token_list list, fl_kind kind, const fl_tokenized *row,
                            fl_arena *arena)
{
    size_t count = length_of(list, row);
    void *numbers = fl_arena_array(arena, count, fl_item_width(kind));
    for (size_t i = 0; i < count; i++)
        fl_set_item(kind, numbers, i, fl_int(number_at(list, row, i)));
    return fl_array(kind, numbers, count);
}

/* A tokenizer's file may give any id and type id that 32 bits hold. */
FL_INLINE fl_value narrow_array_of(fl_token_list list, fl_kind kind, int64_t most,
                                   const fl_tokenized *row, fl_arena *arena)
{
    int64_t bits = 0;
    for (size_t i = 0; i < row->window.count; i++)
        bits |= number_at(list, row, i);
    return (bits & ~most) == 0 ? array_of(list, kind, row, arena)
                               : array_of(list, FL_INT64_ARRAY, row, arena);
}

static fl_value offsets_of(const fl_tokens *tokens, fl_arena *arena)
{
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, tokens->count);
    int32_t *pair = FL_ARENA_ARRAY(arena, int32_t, 2 * tokens->count);
    for (size_t i = 0; i < tokens->count; i++, pair += 2) {
        /* No text is longer than FL_MAX_LENGTH. */
        pair[0] = (int32_t)tokens->items[i].start;
        pair[1] = (int32_t)tokens->items[i].end;
        items[i] = fl_array(FL_INT32_ARRAY, pair, 2);
    }
    return fl_list(items, tokens->count);
}

fl_value fl_token_list_value(fl_token_list list, const fl_tokenizer *tokenizer,
                             const fl_tokenized *row, fl_arena *arena)
{
    switch (list) {
    case FL_INPUT_IDS:
        return narrow_array_of(FL_INPUT_IDS, FL_INT32_ARRAY, INT32_MAX, row, arena);
    case FL_TYPE_IDS:
        return narrow_array_of(FL_TYPE_IDS, FL_INT8_ARRAY, INT8_MAX, row, arena);
    case FL_LABELS:
        return array_of(FL_LABELS, FL_INT64_ARRAY, row, arena);
    case FL_OFFSETS:
        return offsets_of(&row->window, arena);
    case FL_TOKENS:
    case FL_WORD_IDS:
        break;
    default:
        return array_of(list, FL_INT8_ARRAY, row, arena);
    }
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, row->window.count);
    for (size_t i = 0; i < row->window.count; i++) {
        const fl_token *token = &row->window.items[i];
        items[i] = list == FL_TOKENS         ? fl_text(fl_token_text(tokenizer, token))
                   : token->word == FL_ADDED ? fl_null()
                                             : fl_int(token->word);
    }
    return fl_list(items, row->window.count);
}

/* The ids of the largest vocabularies, and the offsets of most texts, are below this. */
#define REMEMBERED (1 << 18)

/* A number's digits and a comma, with their count in the last byte; 0 until first asked for.
 * Threads that race store the same. */
static _Atomic uint64_t printed[REMEMBERED];

static __attribute__((noinline)) char *put_new_number(char *at, uint32_t number)
{
    size_t len = fl_print_uint(number, at);
    at[len++] = ',';
    if (number < REMEMBERED) {
        uint64_t bytes = 0;
        memcpy(&bytes, at, len);
        atomic_store_explicit(&printed[number], le64toh(bytes) | (uint64_t)len << 56,
                              memory_order_relaxed);
    }
    return at + len;
}

/* Writes a number and a comma, and may touch FL_NUMBER_SIZE bytes. */
static inline char *put_number(char *at, uint32_t number)
{
    uint64_t known =
        number < REMEMBERED ? atomic_load_explicit(&printed[number], memory_order_relaxed) : 0;
    if (FL_UNLIKELY(!known))
        return put_new_number(at, number);
    memcpy(at, &(uint64_t){htole64(known)}, sizeof known);
    return at + (known >> 56);
}

static char *put_ids(char *at, const fl_token *tokens, size_t count)
{
    for (size_t i = 0; i < count; i++)
        at = put_number(at, tokens[i].id);
    return at;
}

static char *put_offsets(char *at, const fl_token *tokens, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        *at = '[';
        at = put_number(put_number(at + 1, tokens[i].start), tokens[i].end);
        at[-1] = ']';
        *at++ = ',';
    }
    return at;
}

static char *put_numbers(char *at, fl_token_list list, const fl_tokenized *row)
{
    for (size_t i = 0, count = length_of(list, row); i < count; i++) {
        int64_t number = number_at(list, row, i);
        if (FL_LIKELY((uint64_t)number <= UINT32_MAX)) {
            at = put_number(at, (uint32_t)number);
            continue;
        }
        at = list == FL_WORD_IDS ? mempcpy(at, "null", 4) : at + fl_print_int(number, at);
        *at++ = ',';
    }
    return at;
}

static void add_tokens(const fl_tokenizer *tokenizer, const fl_tokens *tokens, fl_buf *out)
{
    for (size_t i = 0; i < tokens->count; i++) {
        fl_str text = fl_token_text(tokenizer, &tokens->items[i]);
        char *at = fl_buf_reserve(out, text.len + 3);
        bool plain = true;
        *at++ = '"';
        for (size_t k = 0; k < text.len; k++) {
            char c = at[k] = text.ptr[k];
            plain &= (unsigned char)c >= ' ' && c != '"' && c != '\\';
        }
        at[text.len] = '"';
        if (plain)
            out->len += text.len + 2;
        else
            fl_json_write_text(text, out);
        fl_buf_char(out, ',');
    }
}

void fl_token_list_json(fl_token_list list, const fl_tokenizer *tokenizer, const fl_tokenized *row,
                        fl_buf *out)
{
    size_t count = length_of(list, row);
    fl_buf_char(out, '[');
    char *start = fl_buf_reserve(out, 24 * count + FL_NUMBER_SIZE), *at = start;
    if (list == FL_TOKENS)
        add_tokens(tokenizer, &row->window, out);
    else if (list == FL_INPUT_IDS)
        at = put_ids(at, row->window.items, count);
    else if (list == FL_OFFSETS)
        at = put_offsets(at, row->window.items, count);
    else
        at = put_numbers(at, list, row);
    out->len += (size_t)(at - start) - (count > 0);
    fl_buf_char(out, ']');
}

void fl_ids_json(const fl_ids *ids, fl_buf *out)
{
    fl_buf_char(out, '[');
    char *start = fl_buf_reserve(out, 12 * ids->count + FL_NUMBER_SIZE), *at = start;
    for (size_t i = 0, count = ids->count; i < count; i++)
        at = put_number(at, ids->items[i]);
    out->len += (size_t)(at - start) - (ids->count > 0);
    fl_buf_char(out, ']');
}
