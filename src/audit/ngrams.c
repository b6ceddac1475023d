/* An n-gram's hash is a polynomial of its words' hashes, so any of them is two running sums apart.
 * The table's filter turns nearly all away, and a second polynomial checks the few that are found.
 */
#include "audit/ngrams.h"

#include <stdatomic.h>
#include <stdlib.h>

#include "base/arena.h"
#include "base/tables/hash.h"
#include "base/tables/numbering.h"

#include "base/unicode.h"
#include "base/utf8.h"
#include "io/spill/hash_index.h"

#define BASE FL_GOLDEN_GAMMA
#define CHECK_BASE 0xD6E8FEB86659FD93U
/* Marks the first words of a short text, so that one probe serves texts of every length. */
#define OPENING 0xA0761D6478BD642FU

/* An entry's value has the check above the row. */
#define CHECK_BITS 0xFFFFFFFF00000000U

struct fl_ngram_index {
    size_t n;
    uint64_t powers[FL_LONGEST_NGRAM + 1];
    atomic_bool has_length[FL_LONGEST_NGRAM], has_short_texts;
    fl_sorter *entries; /* until it is sealed */
    fl_buf numbered;
    fl_hash_index *table;
};

void fl_ngram_scratch_free(fl_ngram_scratch *scratch)
{
    fl_text_words_free(&scratch->words);
    free(scratch->sums.items);
    free(scratch->checks.items);
    fl_buf_free(&scratch->search.read);
}

static uint64_t power(uint64_t base, size_t exponent)
{
    uint64_t result = 1;
    while (exponent-- > 0)
        result *= base;
    return result;
}

fl_ngram_index *fl_ngram_index_new(size_t n)
{
    fl_ngram_index *index = FL_NEW(fl_ngram_index);
    index->n = n;
    index->entries = fl_sorter_new(FL_HASH_ENTRY_WORDS);
    for (size_t i = 0; i <= n; i++)
        index->powers[i] = power(BASE, i);
    return index;
}

void fl_ngram_index_free(fl_ngram_index *index)
{
    if (!index)
        return;
    fl_sorter_free(index->entries);
    fl_buf_free(&index->numbered);
    fl_hash_index_free(index->table);
    free(index);
}

/* Hashing. */

static void sum_words(fl_ngram_scratch *scratch)
{
    const uint64_t *words = scratch->words.hashes.items;
    size_t count = scratch->words.hashes.count;
    FL_RESERVE(scratch->sums, count + 1);
    uint64_t *sums = scratch->sums.items, sum = sums[0] = 0;
    for (size_t i = 0; i < count; i++)
        sums[i + 1] = sum = sum * BASE + words[i];
}

/* Returns how many words there are. */
static size_t read_text(fl_str text, fl_ngram_scratch *scratch)
{
    scratch->words.hashes.count = 0;
    fl_hash_words(text, &scratch->words);
    sum_words(scratch);
    return scratch->words.hashes.count;
}

/* `scale` is the base to the power of the length. */
static inline uint64_t window(const uint64_t *sums, size_t start, size_t length, uint64_t scale)
{
    return sums[start + length] - sums[start] * scale;
}

static inline uint64_t next_check(uint64_t sum, uint64_t word)
{
    return sum * CHECK_BASE + (word >> 32 | word << 32);
}

/* How many words of a text with so many another must have in a row; 0 if none is enough. */
static size_t needed_words(size_t n, size_t count)
{
    return count >= n ? n : count >= FL_FEWEST_WORDS ? count : 0;
}

/* Making the table. */

void fl_ngram_index_prepare(fl_ngram_index *index, fl_str text, fl_ngram_scratch *scratch,
                            fl_buf *out)
{
    size_t count = read_text(text, scratch), length = needed_words(index->n, count);
    if (length == 0)
        return;
    FL_RESERVE(scratch->checks, count + 1);
    const uint64_t *sums = scratch->sums.items;
    uint64_t *checks = scratch->checks.items, scale = power(CHECK_BASE, length);
    checks[0] = 0;
    for (size_t i = 0; i < count; i++)
        checks[i + 1] = next_check(checks[i], scratch->words.hashes.items[i]);
    for (size_t i = 0; i + length <= count; i++)
        fl_buf_add(out,
                   &(fl_hash_entry){window(sums, i, length, index->powers[length]),
                                    window(checks, i, length, scale) & CHECK_BITS},
                   sizeof(fl_hash_entry));
    if (length == index->n)
        return;
    fl_buf_add(out, &(fl_hash_entry){.hash = sums[FL_FEWEST_WORDS] ^ OPENING},
               sizeof(fl_hash_entry));
    index->has_length[length] = index->has_short_texts = true;
}

bool fl_ngram_index_add(fl_ngram_index *index, fl_str prepared, uint32_t row, fl_error *err)
{
    index->numbered.len = 0;
    for (fl_hash_entry entry; prepared.len > 0; prepared = fl_str_from(prepared, sizeof entry)) {
        memcpy(&entry, prepared.ptr, sizeof entry);
        entry.value |= row;
        fl_buf_add(&index->numbered, &entry, sizeof entry);
    }
    return fl_sorter_add(index->entries, fl_buf_view(&index->numbered), err);
}

bool fl_ngram_index_seal(fl_ngram_index *index, fl_job *job, fl_error *err)
{
    index->table = fl_hash_index_new(index->entries, job, err);
    fl_sorter_free(index->entries);
    index->entries = NULL;
    fl_buf_free(&index->numbered);
    return index->table;
}

/* Searching. */

static inline bool may_have(const fl_ngram_index *index, uint64_t hash)
{
    return fl_hash_index_may_have(index->table, hash);
}

static uint64_t check_of(const fl_ngram_scratch *scratch, size_t start, size_t length)
{
    uint64_t check = 0;
    for (size_t i = start; i < start + length; i++)
        check = next_check(check, scratch->words.hashes.items[i]);
    return check & CHECK_BITS;
}

static bool look_up(fl_ngram_index *index, fl_ngram_scratch *scratch, size_t start, size_t length,
                    uint32_t *row, fl_error *err)
{
    uint64_t hash = window(scratch->sums.items, start, length, index->powers[length]), value;
    bool ok = fl_hash_index_find(index->table, hash, &scratch->search, err), found = true;
    while (ok && found && *row == FL_NO_ROW) {
        ok = fl_hash_index_next(index->table, &scratch->search, &value, &found, err);
        if (ok && found && (value & CHECK_BITS) == check_of(scratch, start, length))
            *row = (uint32_t)value;
    }
    return ok;
}

static bool look_up_short_texts(fl_ngram_index *index, fl_ngram_scratch *scratch, size_t start,
                                uint32_t *row, fl_error *err)
{
    size_t longest = FL_MIN(index->n - 1, scratch->words.hashes.count - start);
    for (size_t length = longest; length >= FL_FEWEST_WORDS && *row == FL_NO_ROW; length--)
        if (index->has_length[length] &&
            may_have(index, window(scratch->sums.items, start, length, index->powers[length])) &&
            !look_up(index, scratch, start, length, row, err))
            return false;
    return true;
}

bool fl_ngram_index_find(fl_ngram_index *index, fl_str text, fl_ngram_scratch *scratch,
                         uint32_t *row, fl_error *err)
{
    size_t count = read_text(text, scratch), n = index->n;
    const uint64_t *sums = scratch->sums.items;
    *row = FL_NO_ROW;
    for (size_t i = 0; i + n <= count; i++) {
        if (FL_LIKELY(!may_have(index, window(sums, i, n, index->powers[n]))))
            continue;
        bool ok = look_up(index, scratch, i, n, row, err);
        if (!ok || *row != FL_NO_ROW)
            return ok;
    }
    for (size_t i = 0, end = index->has_short_texts ? count : 0; i + FL_FEWEST_WORDS <= end; i++) {
        uint64_t opening = window(sums, i, FL_FEWEST_WORDS, index->powers[FL_FEWEST_WORDS]);
        if (FL_LIKELY(!may_have(index, opening ^ OPENING)))
            continue;
        bool ok = look_up_short_texts(index, scratch, i, row, err);
        if (!ok || *row != FL_NO_ROW)
            return ok;
    }
    return true;
}

/* Showing a pair. */

typedef struct {
    fl_ngram_scratch scratch;
    fl_shared_runs places; /* by word */
    fl_numbering ngrams;
} placed_text;

static void place_words(fl_str text, placed_text *out)
{
    for (size_t at = 0, start = 0; start < text.len;) {
        size_t end = at;
        if (at < text.len && !fl_code_is_space(fl_utf8_next(text, &at)))
            continue;
        fl_hash_words(fl_str_slice(text, start, end), &out->scratch.words);
        while (out->places.count < out->scratch.words.hashes.count)
            FL_PUSH(out->places, (fl_shared_run){start, end});
        start = at;
    }
    sum_words(&out->scratch);
}

static uint64_t mixed_window(const placed_text *text, size_t start, size_t length)
{
    return fl_hash_mix(window(text->scratch.sums.items, start, length, power(BASE, length)));
}

static size_t add_passages(const placed_text *text, const placed_text *other, size_t length,
                           fl_arena *arena, fl_shared_runs *out)
{
    size_t words = 0;
    for (size_t i = 0, covered = 0; i + length <= text->places.count; i++) {
        if (fl_numbering_find(&other->ngrams, mixed_window(text, i, length)) == FL_NONE)
            continue;
        if (words == 0 || text->places.items[i].start > out->items[out->count - 1].end + 1)
            FL_ARENA_PUSH(arena, *out, text->places.items[i]);
        out->items[out->count - 1].end = text->places.items[i + length - 1].end;
        words += i + length - FL_MAX(i, covered);
        covered = i + length;
    }
    return words;
}

size_t fl_shared_passages(const fl_str texts[2], size_t n, fl_arena *arena, fl_shared_runs out[2])
{
    placed_text sides[2] = {0};
    place_words(texts[0], &sides[0]);
    place_words(texts[1], &sides[1]);
    size_t length = needed_words(n, sides[1].places.count), words = 0;
    for (size_t side = 0; length > 0 && side < 2; side++)
        for (size_t i = 0; i + length <= sides[side].places.count; i++)
            fl_numbering_add(&sides[side].ngrams, mixed_window(&sides[side], i, length));
    if (length > 0) {
        words = add_passages(&sides[0], &sides[1], length, arena, &out[0]);
        add_passages(&sides[1], &sides[0], length, arena, &out[1]);
    }
    for (size_t side = 0; side < 2; side++) {
        fl_ngram_scratch_free(&sides[side].scratch);
        free(sides[side].places.items);
        fl_numbering_free(&sides[side].ngrams);
    }
    return words;
}
