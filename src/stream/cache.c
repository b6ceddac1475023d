#include "stream/cache.h"

#include <assert.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/alloc.h"
#include "base/job.h"
#include "base/tables/key_set.h"
#include "io/remote/remote.h"
#include "stream/rounds/rounds.h"

typedef struct {
    fl_key key;
    fl_result *result;
} entry;

typedef struct {
    fl_key path, stamp;
} seen_file;

typedef struct {
    fl_key key;
    fl_str bytes;
} saved_result;

struct fl_cache {
    pthread_mutex_t lock;   /* over `entries` and `files` */
    pthread_mutex_t making; /* held while a result that `is_made_once` is made */
    FL_VEC(entry) entries;  /* the most recently used last */
    FL_VEC(seen_file) files;
    _Atomic uint64_t next_number;
    bool is_saving;
    fl_rounds *rounds;

    fl_buf loaded;
    fl_key_set loaded_keys;
    FL_VEC(saved_result) loaded_results; /* numbered as their keys are */
};

fl_cache *fl_cache_new(void)
{
    fl_cache *cache = FL_NEW(fl_cache);
    pthread_mutex_init(&cache->lock, NULL);
    pthread_mutex_init(&cache->making, NULL);
    return cache;
}

void fl_result_unref(fl_result *result)
{
    if (!result || --result->references > 0)
        return;
    if (result->type->free)
        result->type->free(result->value);
    free(result);
}

void fl_cache_free(fl_cache *cache)
{
    /* Other results borrow from those that are always kept, so these go last. */
    for (int is_lasting = 0; is_lasting < 2; is_lasting++) {
        for (entry *at = cache->entries.items; at < cache->entries.items + cache->entries.count;
             at++) {
            if (at->result && (is_lasting || at->result->type->keep != FL_KEEP_ALL)) {
                fl_result_unref(at->result);
                at->result = NULL;
            }
        }
    }
    free(cache->entries.items);
    free(cache->files.items);
    fl_buf_free(&cache->loaded);
    fl_key_set_free(&cache->loaded_keys);
    free(cache->loaded_results.items);
    free(cache);
}

uint64_t fl_cache_next_number(fl_cache *cache)
{
    return cache->next_number++;
}

static entry take_out(fl_cache *cache, size_t index)
{
    entry *place = &cache->entries.items[index], taken = *place;
    memmove(place, place + 1, (--cache->entries.count - index) * sizeof *place);
    return taken;
}

/* The caller holds the lock. Returns a new reference, or NULL. */
static fl_result *find(fl_cache *cache, fl_key key)
{
    for (size_t i = cache->entries.count; i-- > 0;) {
        if (fl_key_equal(cache->entries.items[i].key, key)) {
            entry found = take_out(cache, i);
            FL_PUSH(cache->entries, found);
            found.result->references++;
            return found.result;
        }
    }
    return NULL;
}

/* The caller holds the lock. Returns the cache's reference, or NULL if there is room. */
static fl_result *evict(fl_cache *cache, const fl_result_type *type)
{
    if (cache->is_saving && type->save)
        return NULL;
    for (size_t i = cache->entries.count, kept = 0; i-- > 0;)
        if (cache->entries.items[i].result->type == type && ++kept > type->keep)
            return take_out(cache, i).result;
    return NULL;
}

static fl_result *new_result(const fl_result_type *type, void *value)
{
    fl_result *result = FL_NEW(fl_result);
    *result = (fl_result){value, type, 1};
    return result;
}

/* Takes over the value. If another thread has stored one meanwhile, both use that one. */
static fl_result *store(fl_cache *cache, const fl_result_type *type, fl_key key, void *value)
{
    fl_result *made = new_result(type, value), *unneeded = made;
    pthread_mutex_lock(&cache->lock);
    fl_result *result = find(cache, key);
    if (!result) {
        (result = made)->references++;
        FL_PUSH(cache->entries, (entry){key, made});
        unneeded = evict(cache, type);
    }
    pthread_mutex_unlock(&cache->lock);
    fl_result_unref(unneeded);
    /* NOLINTNEXTLINE(clang-analyzer-unix.Malloc): the caller's reference outlasts an eviction. */
    return result;
}

static bool check_loaded(const fl_loader *from, fl_error *err)
{
    return (!from->failed && from->rest.len == 0) ||
           fl_fail(err, FL_BAD_INPUT, "what the plan found is damaged; plan again");
}

static void *load(const fl_result_type *type, fl_str saved, void *context, fl_error *err)
{
    fl_loader from = {.rest = saved};
    void *value = type->load(context, &from, err);
    if ((value || from.failed) && !check_loaded(&from, err)) {
        if (value && type->free)
            type->free(value);
        return NULL;
    }
    return value;
}

fl_result *fl_cache_get(fl_cache *cache, const fl_result_type *type, fl_key key, fl_maker *make,
                        void *context, fl_error *err)
{
    assert(fl_may_wait() && !type->save == !type->load);
    if (!cache) {
        void *value = make(context, err);
        return value ? new_result(type, value) : NULL;
    }
    key = fl_key_add_text(key, type->name);
    if (type->is_made_once)
        pthread_mutex_lock(&cache->making);
    pthread_mutex_lock(&cache->lock);
    fl_result *result = find(cache, key);
    pthread_mutex_unlock(&cache->lock);
    if (!result) {
        size_t saved = type->load ? fl_key_set_find(&cache->loaded_keys, key) : FL_NONE;
        void *value = saved == FL_NONE
                          ? make(context, err)
                          : load(type, cache->loaded_results.items[saved].bytes, context, err);
        result = value ? store(cache, type, key, value) : NULL;
    }
    if (type->is_made_once)
        pthread_mutex_unlock(&cache->making);
    return result;
}

void fl_cache_begin_saving(fl_cache *cache)
{
    cache->is_saving = true;
}

void fl_cache_set_rounds(fl_cache *cache, fl_rounds *rounds)
{
    cache->rounds = rounds;
}

fl_rounds *fl_cache_rounds(const fl_cache *cache)
{
    return cache && cache->rounds && !cache->rounds->is_making ? cache->rounds : NULL;
}

/* Unless that key has been written. */
static void write_result(saved_result result, fl_key_set *written, fl_buf *out)
{
    size_t count = fl_key_set_count(written);
    if (fl_key_set_add(written, result.key) != count)
        return;
    fl_buf_varint(out, result.key.low);
    fl_buf_varint(out, result.key.high);
    fl_save_text(out, result.bytes);
}

void fl_cache_save(fl_cache *cache, fl_buf *out)
{
    fl_buf saved = {0};
    fl_key_set written = {0};
    for (const entry *at = cache->entries.items; at < cache->entries.items + cache->entries.count;
         at++) {
        saved.len = 0;
        if (at->result->type->save && at->result->type->save(at->result->value, &saved))
            write_result((saved_result){at->key, fl_buf_view(&saved)}, &written, out);
    }
    for (size_t i = 0; i < cache->loaded_results.count; i++)
        write_result(cache->loaded_results.items[i], &written, out);
    fl_key_set_free(&written);
    fl_buf_free(&saved);
}

bool fl_cache_load(fl_cache *cache, fl_buf *saved, fl_error *err)
{
    assert(cache->loaded.len == 0);
    cache->loaded = *saved;
    *saved = (fl_buf){0};
    fl_loader from = {.rest = fl_buf_view(&cache->loaded)};
    while (from.rest.len > 0) {
        fl_key key = {.low = fl_load_number(&from, UINT64_MAX)};
        key.high = fl_load_number(&from, UINT64_MAX);
        fl_str bytes = fl_load_text(&from);
        if (fl_load_require(&from, fl_key_set_add(&cache->loaded_keys, key) ==
                                       cache->loaded_results.count))
            FL_PUSH(cache->loaded_results, (saved_result){key, bytes});
    }
    return check_loaded(&from, err);
}

fl_key fl_stamp_key(const char *path)
{
    fl_key key = {0};
    struct stat status;
    if (fl_is_url(path)) {
        char *version = fl_remote_version(path);
        key = fl_key_add_text(fl_key_add_text(key, path), version);
        free(version);
        return key;
    }
    if (stat(path, &status) != 0)
        return fl_key_add_text(key, path);
    key = fl_key_add_number(key, status.st_ino);
    if (S_ISDIR(status.st_mode))
        return key;
    key = fl_key_add_number(key, (uint64_t)status.st_size);
    key = fl_key_add_number(key, (uint64_t)status.st_mtim.tv_sec);
    return fl_key_add_number(key, (uint64_t)status.st_mtim.tv_nsec);
}

fl_key fl_cache_stamp(fl_cache *cache, const char *path)
{
    seen_file now = {fl_key_of(fl_cstr(path)), fl_stamp_key(path)};
    if (!cache)
        return now.stamp;
    pthread_mutex_lock(&cache->lock);
    size_t i = 0;
    while (i < cache->files.count && !fl_key_equal(cache->files.items[i].path, now.path))
        i++;
    if (i == cache->files.count)
        FL_PUSH(cache->files, now);
    fl_key stamp = cache->files.items[i].stamp;
    pthread_mutex_unlock(&cache->lock);
    return stamp;
}

void fl_cache_forget_stamps(fl_cache *cache)
{
    pthread_mutex_lock(&cache->lock);
    cache->files.count = 0;
    pthread_mutex_unlock(&cache->lock);
}
