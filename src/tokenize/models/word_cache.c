#include "tokenize/models/word_cache.h"

#include "base/tables/pages.h"

#define SMALL_SLOT_BITS 19
#define SMALL_SIZE ((size_t)10 << 20)
#define LARGE_SLOT_BITS 22
/* Slots can name 128 MiB of words. */
#define LARGE_SIZE ((size_t)144 << 20)
/* What a thread claims at a time. */
#define CLAIM 4096

void tk_cache_init(tk_word_cache *cache)
{
    pthread_mutex_init(&cache->lock, NULL);
    cache->current = NULL;
}

static void release(tk_word_table *table)
{
    if (table && --table->users == 0)
        fl_pages_free(table, table->size);
}

static tk_word_table *new_table(unsigned slot_bits, size_t size)
{
    size_t slots = ((size_t)1 << slot_bits) + TK_MOST_PROBES;
    tk_word_table *table = fl_pages_new(size);
    table->slots = (void *)(table + 1);
    table->shift = 64 - slot_bits;
    table->words = (char *)(table->slots + slots);
    table->room = size - (size_t)(table->words - (char *)table);
    table->size = size;
    table->users = 1;
    table->claimed = CLAIM;
    return table;
}

void tk_cache_free(tk_word_cache *cache)
{
    release(cache->current);
    pthread_mutex_destroy(&cache->lock);
}

void tk_cache_join(tk_word_cache *cache, tk_cache_user *user)
{
    pthread_mutex_lock(&cache->lock);
    bool is_stale = cache->current == user->table;
    release(user->table);
    if (is_stale) {
        release(cache->current);
        cache->current = user->table ? new_table(LARGE_SLOT_BITS, LARGE_SIZE)
                                     : new_table(SMALL_SLOT_BITS, SMALL_SIZE);
    }
    cache->current->users++;
    *user = (tk_cache_user){cache->current, .is_usable = true};
    pthread_mutex_unlock(&cache->lock);
}

void tk_cache_leave(tk_word_cache *cache, tk_cache_user *user)
{
    pthread_mutex_lock(&cache->lock);
    release(user->table);
    pthread_mutex_unlock(&cache->lock);
    *user = (tk_cache_user){0};
}

const tk_cached_word *tk_cache_find(const tk_cache_user *user, tk_word_key key, fl_str word)
{
    uint64_t hash = tk_hash_of(key);
    _Atomic uint32_t *first = tk_first_slot(user->table, hash);
    for (size_t step = 0; step < TK_MOST_PROBES && word.len <= TK_LONGEST_CACHED; step++) {
        uint32_t slot = atomic_load_explicit(first + step, memory_order_acquire);
        const tk_cached_word *found = tk_word_at(user->table, slot);
        if (!slot)
            break;
        if ((uint8_t)slot == tk_tag_of(hash) && tk_same_key(found->key, key) &&
            (word.len <= TK_LONGEST_IN_KEY ||
             memcmp(found->tokens + found->count, word.ptr, word.len) == 0))
            return found;
    }
    return NULL;
}

static bool make_room(tk_cache_user *user, size_t size)
{
    if (user->is_usable && user->end - user->next < size) {
        user->next = atomic_fetch_add_explicit(&user->table->claimed, CLAIM, memory_order_relaxed);
        user->end = user->next + CLAIM;
        user->is_usable = user->end <= user->table->room;
    }
    return user->is_usable;
}

const tk_cached_word *tk_cache_add(tk_cache_user *user, const tk_cached_word *head,
                                   const uint32_t *tokens, fl_str tail)
{
    size_t used = head->count * sizeof *tokens, group = TK_TOKEN_GROUP * sizeof *tokens,
           size = sizeof *head + (used + tail.len + group - 1) / group * group;
    if (!make_room(user, size))
        return NULL;
    tk_cached_word *added = (void *)(user->table->words + user->next);
    *added = *head;
    memcpy(added->tokens, tokens, used);
    if (tail.len > 0)
        memcpy(added->tokens + head->count, tail.ptr, tail.len);
    uint64_t hash = tk_hash_of(head->key);
    _Atomic uint32_t *slot = tk_first_slot(user->table, hash);
    for (size_t step = 0; step < TK_MOST_PROBES; step++, slot++) {
        /* Of two threads that take one slot at once, one loses its word, which is harmless. */
        if (atomic_load_explicit(slot, memory_order_relaxed) == 0) {
            atomic_store_explicit(slot, (uint32_t)(user->next / 8 << 8) | tk_tag_of(hash),
                                  memory_order_release);
            break;
        }
    }
    user->next += size;
    return added;
}
