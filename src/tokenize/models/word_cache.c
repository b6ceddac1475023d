#include "tokenize/models/word_cache.h"

#include "base/tables/pages.h"

/* With the slots. Words of 32 bytes, the least, then fill half of them. */
#define TABLE_SIZE ((size_t)10 << 20)
#define WORDS_SIZE (TABLE_SIZE - sizeof(tk_word_table))
/* What a thread claims at a time. */
#define CLAIM 4096
/* Bounds the work that words with one hash can cause. */
#define MOST_PROBES 16

void tk_cache_init(tk_word_cache *cache)
{
    pthread_mutex_init(&cache->lock, NULL);
    cache->current = NULL;
}

static void release(tk_word_table *table)
{
    if (table && --table->users == 0)
        fl_pages_free(table, TABLE_SIZE);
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
        cache->current = fl_pages_new(TABLE_SIZE);
        cache->current->users = 1;
        cache->current->claimed = CLAIM;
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

static uint32_t probe(tk_word_key key, uint32_t step)
{
    return (tk_first_slot(key) + step) & ((1U << TK_SLOT_BITS) - 1);
}

const tk_cached_word *tk_cache_find(const tk_cache_user *user, tk_word_key key, fl_str word)
{
    for (uint32_t step = 0; step < MOST_PROBES && word.len <= TK_LONGEST_CACHED; step++) {
        const tk_cached_word *found = tk_word_in_slot(user->table, probe(key, step));
        if (found->count == 0)
            break;
        if (tk_same_key(found->key, key) &&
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
        user->is_usable = user->end <= WORDS_SIZE;
    }
    return user->is_usable;
}

void tk_cache_add(tk_cache_user *user, const tk_cached_word *head, const uint32_t *tokens,
                  fl_str tail)
{
    size_t size = (sizeof *head + head->count * sizeof *tokens + tail.len + 7) & ~(size_t)7;
    if (!make_room(user, size))
        return;
    tk_cached_word *added = (void *)(user->table->words + user->next);
    *added = *head;
    memcpy(mempcpy(added->tokens, tokens, head->count * sizeof *tokens), tail.ptr, tail.len);
    for (uint32_t step = 0; step < MOST_PROBES; step++) {
        _Atomic uint32_t *slot = &user->table->slots[probe(head->key, step)];
        /* Of two threads that take one slot at once, one loses its word, which is harmless. */
        if (atomic_load_explicit(slot, memory_order_relaxed) == 0) {
            atomic_store_explicit(slot, (uint32_t)user->next, memory_order_release);
            user->next += size;
            return;
        }
    }
}
