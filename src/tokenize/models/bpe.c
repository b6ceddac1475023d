/* Byte-pair encoding: the pair of lowest rank is merged, leftmost first, until none can be. */
#include <stdlib.h>

#include "base/tables/heap.h"
#include "base/utf8.h"
#include "tokenize/models/model.h"
#include "tokenize/text.h"
#include "tokenize/tokenizer.h"

/* Up to this many symbols, looking at every pair beats a heap. */
#define FEW_SYMBOLS 32
#define MANY_SYMBOLS 8192
#define NO_RANK UINT32_MAX

bool tk_add_merge(tk_model *model, fl_str left, fl_str right, uint32_t rank, fl_buf *scratch)
{
    scratch->len = 0;
    fl_buf_str(scratch, left);
    fl_buf_str(scratch, fl_str_from(right, FL_MIN(model->prefix.len, right.len)));
    uint32_t a = tk_model_id(model, left), b = tk_model_id(model, right),
             joined = a == FL_NO_TOKEN || b == FL_NO_TOKEN
                          ? FL_NO_TOKEN
                          : tk_model_id(model, fl_buf_view(scratch));
    if (joined == FL_NO_TOKEN)
        return false;
    tk_merges_put(&model->merges, a, b, rank, joined);
    return true;
}

/* One symbol for each character. Parts get their lengths here, and their places after merging. */
static void add_symbols(const tk_model *self, fl_str word, tk_scratch *scratch)
{
    uint32_t unknown = 0; /* bytes that wait to become the unknown token */
    for (size_t at = 0, start = 0; at < word.len; start = at) {
        uint32_t code = fl_utf8_next(word, &at), len = (uint32_t)(at - start);
        fl_str symbol = fl_str_slice(word, start, at);
        if (self->prefix.len || self->suffix.len) {
            scratch->spelling.len = 0;
            fl_buf_str(&scratch->spelling, start > 0 ? self->prefix : FL_STR(""));
            fl_buf_str(&scratch->spelling, symbol);
            fl_buf_str(&scratch->spelling, at == word.len ? self->suffix : FL_STR(""));
            symbol = fl_buf_view(&scratch->spelling);
        }
        uint32_t id = symbol.len == len && code < FL_COUNT(self->character_ids)
                          ? self->character_ids[code]
                          : tk_model_id(self, symbol);
        if (id == FL_NO_TOKEN &&
            (tk_fall_back(self, symbol, 0, false, scratch) || self->unknown_id == FL_NO_TOKEN))
            continue;
        if (unknown && (id != FL_NO_TOKEN || !self->fuses_unknown)) {
            FL_PUSH(scratch->parts, (tk_part){.id = self->unknown_id, .end = unknown});
            unknown = 0;
        }
        if (id == FL_NO_TOKEN)
            unknown += len;
        else
            FL_PUSH(scratch->parts, (tk_part){.id = id, .end = len});
    }
    if (unknown)
        FL_PUSH(scratch->parts, (tk_part){.id = self->unknown_id, .end = unknown});
}

typedef struct {
    uint32_t id, len; /* the length is 0 once it is merged into the one before */
    uint32_t previous, next;
    uint32_t rank, joined; /* of the merge with the next */
} symbol;

static inline void find_merge(const tk_model *self, symbol *symbols, uint32_t at, uint32_t count)
{
    symbol *left = &symbols[at];
    left->rank = NO_RANK;
    if (left->next == count)
        return;
    const tk_merge *merge = tk_merge_slot(&self->merges, tk_pair(left->id, symbols[left->next].id));
    left->rank = merge->rank | -(uint32_t)!merge->pair;
    left->joined = merge->joined;
}

static void merge_at(const tk_model *self, symbol *symbols, uint32_t at, uint32_t count)
{
    symbol *left = &symbols[at], *right = &symbols[left->next];
    left->id = left->joined;
    left->len += right->len;
    left->next = right->next;
    *right = (symbol){.rank = NO_RANK};
    if (left->next < count)
        symbols[left->next].previous = at;
    find_merge(self, symbols, at, count);
    if (at > 0)
        find_merge(self, symbols, left->previous, count);
}

/* The rank, then the place. */
static uint64_t order_of(const symbol *symbols, uint32_t place)
{
    return (uint64_t)symbols[place].rank << 32 | place;
}

static void merge_few(const tk_model *self, symbol *symbols, uint32_t count)
{
    for (;;) {
        uint64_t best = UINT64_MAX;
        for (uint32_t i = 0; i < count; i++)
            best = FL_MIN(best, order_of(symbols, i));
        if (best >> 32 == NO_RANK)
            return;
        merge_at(self, symbols, (uint32_t)best, count);
    }
}

static void offer(fl_heap *queue, const symbol *symbols, uint32_t place)
{
    if (symbols[place].rank != NO_RANK)
        fl_heap_push(queue, order_of(symbols, place));
}

static void merge_many(const tk_model *self, symbol *symbols, uint32_t count, tk_scratch *scratch)
{
    /* A merge takes one key and offers two. */
    fl_heap queue = {(void *)fl_buf_reserve(&scratch->queue, 2 * (size_t)count * sizeof(uint64_t)),
                     0};
    for (uint32_t i = 0; i < count; i++)
        offer(&queue, symbols, i);
    while (queue.count > 0) {
        uint64_t key = fl_heap_pop(&queue);
        uint32_t at = (uint32_t)key;
        if (symbols[at].rank != key >> 32)
            continue;
        merge_at(self, symbols, at, count);
        offer(&queue, symbols, at);
        if (at > 0)
            offer(&queue, symbols, symbols[at].previous);
    }
}

/* Merges `count` parts in place, and returns how many are left. Each has its length as its `end`,
 * and the count of parts that it was made of as its `start`. */
static uint32_t merge_parts(const tk_model *self, tk_part *parts, uint32_t count,
                            tk_scratch *scratch)
{
    symbol *symbols = (void *)fl_buf_reserve(&scratch->nodes, count * sizeof *symbols);
    uint32_t left = 0;
    for (uint32_t i = 0; i < count; i++)
        symbols[i] = (symbol){parts[i].id, parts[i].end - parts[i].start, i - 1, .next = i + 1};
    for (uint32_t i = 0; i < count; i++)
        find_merge(self, symbols, i, count);
    if (count > FEW_SYMBOLS)
        merge_many(self, symbols, count, scratch);
    else if (count > 1)
        merge_few(self, symbols, count);
    for (uint32_t i = 0; i < count; i = symbols[i].next)
        parts[left++] = (tk_part){symbols[i].id, symbols[i].next - i, .end = symbols[i].len};
    return left;
}

/* A long word is merged a window at a time, so that its heap stays in the processor's cache. Tokens
 * are the whole word's exactly if each two neighbours, merged alone, stay as they are. So a window
 * starts with the last token that was kept, and must give it again. Returns 0 if one does not. */
static uint32_t merge_in_windows(const tk_model *self, tk_part *parts, uint32_t count,
                                 tk_scratch *scratch)
{
    enum { WINDOW = 2048, UNSURE = 32 };
    tk_part *window = (void *)fl_buf_reserve(&scratch->spelling, WINDOW * sizeof *window),
            *kept = fl_calloc(count, sizeof *kept);
    uint32_t total = 0;
    for (uint32_t from = 0, is_last = false; !is_last;) {
        uint32_t size = FL_MIN(WINDOW, count - from);
        uint32_t made =
            merge_parts(self, memcpy(window, parts + from, size * sizeof *window), size, scratch);
        is_last = from + size == count;
        if ((total > 0 &&
             (window->id != kept[total - 1].id || window->end != kept[total - 1].end)) ||
            (!is_last && made < 2 * UNSURE)) {
            total = 0;
            break;
        }
        made -= is_last ? 0 : UNSURE;
        for (uint32_t i = 0; i + 1 < made; i++)
            from += window[i].start;
        total -= total > 0;
        memcpy(kept + total, window, made * sizeof *window);
        total += made;
    }
    memcpy(parts, kept, total * sizeof *parts);
    free(kept);
    return total;
}

static bool run(const tk_model *self, fl_str word, tk_scratch *scratch)
{
    uint32_t whole = self->ignores_merges ? tk_model_id(self, word) : FL_NO_TOKEN;
    if (whole != FL_NO_TOKEN) {
        FL_PUSH(scratch->parts, (tk_part){.id = whole, .end = (uint32_t)word.len});
        return true;
    }
    add_symbols(self, word, scratch);
    tk_part *parts = scratch->parts.items;
    uint32_t count = (uint32_t)scratch->parts.count;
    uint32_t merged = count > MANY_SYMBOLS ? merge_in_windows(self, parts, count, scratch) : 0;
    scratch->parts.count = merged ? merged : merge_parts(self, parts, count, scratch);
    for (uint32_t i = 0, at = 0, last = (uint32_t)word.len; i < scratch->parts.count; i++) {
        uint32_t start = FL_MIN(at, last - 1);
        at += parts[i].end;
        parts[i] = (tk_part){parts[i].id, start, .end = FL_MIN(at, last)};
    }
    return true;
}

/* Whether a word can be cut before each mark that follows another character, with the same
 * result. That gives the cache words to hold where the pre-tokenizer cuts nothing. */
static bool marks_only_lead(const tk_model *model)
{
    fl_str mark = FL_STR(TK_SPACE_MARK);
    for (size_t i = 0; i < model->vocabulary.count; i++) {
        fl_str token = tk_key_text(model->vocabulary.tokens[i]);
        while (fl_str_starts(token, mark))
            token = fl_str_from(token, mark.len);
        if (fl_str_find(token, mark, 0) != FL_NONE)
            return false;
    }
    return true;
}

void tk_make_bpe(tk_model *model)
{
    model->run = run;
    model->name = "BPE";
    tk_merges_reserve(&model->merges, 0);
    tk_find_byte_tokens(model);
    bool has_all_bytes = model->byte_fallback;
    for (size_t byte = 0; byte < 256; byte++)
        has_all_bytes &= model->byte_ids[byte] != FL_NO_TOKEN;
    for (uint32_t code = 0; code < FL_COUNT(model->character_ids); code++) {
        char bytes[4];
        model->character_ids[code] =
            tk_model_id(model, (fl_str){bytes, fl_utf8_encode(code, bytes)});
    }
    model->cuts_before_marks =
        has_all_bytes && !model->prefix.len && !model->suffix.len && !model->ignores_merges &&
        tk_model_id(model, FL_STR(TK_SPACE_MARK)) != FL_NO_TOKEN && marks_only_lead(model);
}
