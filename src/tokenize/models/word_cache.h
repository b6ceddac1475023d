/* The tokens of the words that a tokenizer has met, shared by its threads without a lock.
 *
 * A table's words lie end to end in the order they came, so the common ones share cache lines. A
 * word is written whole before a slot names it, and never changes. A full table is not emptied
 * but replaced, and is freed when its last user has moved on. The first is small, and the later
 * ones are large. */
#ifndef FL_TOKENIZE_MODELS_WORD_CACHE_H
#define FL_TOKENIZE_MODELS_WORD_CACHE_H

#include <endian.h>
#include <pthread.h>
#include <stdatomic.h>

#include "base/tables/hash.h"

/* In bytes. Also the most tokens of a cached word. */
#define TK_LONGEST_CACHED 255
#define TK_LONGEST_IN_KEY 15
/* A word has room for a multiple of this many tokens, so they can be copied in such groups. */
#define TK_TOKEN_GROUP 4
/* Bounds the work that words with one hash can cause. */
#define TK_MOST_PROBES 16

/* A word's length in the top byte, and below it the word or, if that is too long, its hash. */
typedef struct {
    uint64_t low, high;
} tk_word_key;

typedef struct {
    tk_word_key key;
    float reach; /* as in tk_scratch */
    uint16_t count;
    bool is_plain;       /* it fits its key, with at most a token a byte and none spelt */
    bool spells_unknown; /* its unknown tokens take their text from the word */
    /* Each is an id, and above it the byte where it ends. A tail follows: the bytes of a word that
     * is too long for its key, or else whatever the cache's user put there. */
    uint32_t tokens[];
} tk_cached_word;

typedef struct {
    /* A word's offset in eights of bytes, and below it a byte of its hash; or 0. */
    _Atomic uint32_t *slots;
    unsigned shift; /* turns a hash into its first slot */
    char *words;    /* at 0 is one of no length */
    size_t room, size;
    size_t users;
    _Alignas(64) atomic_size_t claimed; /* bytes of `words` */
} tk_word_table;

typedef struct {
    pthread_mutex_t lock; /* for `current`, and each table's `users` */
    tk_word_table *current;
} tk_word_cache;

/* One thread's hold on a table. Zero holds none. */
typedef struct {
    tk_word_table *table;
    size_t next, end; /* the part of `words` that it alone may write */
    bool is_usable;   /* it has a table, and has not found it full */
} tk_cache_user;

void tk_cache_init(tk_word_cache *cache);
/* Its users have all left. */
void tk_cache_free(tk_word_cache *cache);
/* Takes a table with room, in place of the one held. Words found before are then invalid. */
void tk_cache_join(tk_word_cache *cache, tk_cache_user *user);
void tk_cache_leave(tk_word_cache *cache, tk_cache_user *user);

/* Reads 16 bytes, however short the word is. */
static inline tk_word_key tk_key_of(fl_str word)
{
    /* A sliding mask, because a branch on the length would be mispredicted. */
    static const unsigned char masks[32] = {[0 ... 15] = 0xFF};
    uint64_t bytes[2], mask[2], length = (uint64_t)FL_MIN(word.len, TK_LONGEST_CACHED) << 56;
    if (FL_UNLIKELY(word.len > TK_LONGEST_IN_KEY))
        return (tk_word_key){fl_hash_bytes(word.ptr, word.len, 0), length};
    memcpy(bytes, word.ptr, sizeof bytes);
    memcpy(mask, masks + 16 - word.len, sizeof mask);
    return (tk_word_key){bytes[0] & mask[0], le64toh(bytes[1] & mask[1]) | length};
}

static inline bool tk_same_key(tk_word_key a, tk_word_key b)
{
    return ((a.low ^ b.low) | (a.high ^ b.high)) == 0;
}

static inline uint64_t tk_hash_of(tk_word_key key)
{
    return (key.low ^ (key.high >> 29)) * FL_GOLDEN_GAMMA + key.high * 0xBF58476D1CE4E5B9U;
}

static inline uint32_t tk_tag_of(uint64_t hash)
{
    return (uint8_t)(hash >> 33);
}

static inline _Atomic uint32_t *tk_first_slot(const tk_word_table *table, uint64_t hash)
{
    return table->slots + (hash >> table->shift);
}

static inline const tk_cached_word *tk_word_at(const tk_word_table *table, uint32_t slot)
{
    return (const void *)(table->words + (size_t)(slot >> 8) * 8);
}

/* The first slot's value that has the hash's tag, or else 0. It reads no word. */
static inline uint32_t tk_likely_slot(const tk_word_table *table, uint64_t hash)
{
    _Atomic uint32_t *first = tk_first_slot(table, hash);
    for (size_t step = 0; step < TK_MOST_PROBES; step++) {
        uint32_t slot = atomic_load_explicit(first + step, memory_order_acquire);
        if (FL_LIKELY((uint8_t)slot == tk_tag_of(hash)) || !slot)
            return slot;
    }
    return 0;
}

/* NULL if it is not there. */
const tk_cached_word *tk_cache_find(const tk_cache_user *user, tk_word_key key, fl_str word);
/* Copies a word, or gives NULL if there is no room. Its tokens and tail take at most 2 KiB. */
const tk_cached_word *tk_cache_add(tk_cache_user *user, const tk_cached_word *head,
                                   const uint32_t *tokens, fl_str tail);

#endif
