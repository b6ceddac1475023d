#include "base/number.h"
#include "tests/unit/unit.h"
#include "tokenize/models/word_cache.h"

enum { THREADS = 3, ROUNDS = 150000 };

typedef struct {
    tk_word_cache *cache;
    uint64_t seed;
    size_t hits, wrong, tables;
} visitor;

/* A word is a number and up to 250 dashes, and its one token is that number. */
static void *visit(void *argument)
{
    visitor *self = argument;
    fl_random random = {self->seed};
    tk_cache_user user = {0};
    for (size_t round = 0; round < ROUNDS; round++) {
        uint32_t number = (uint32_t)fl_random_below(&random, round % 2 ? 100 : 10000000);
        char bytes[TK_LONGEST_CACHED];
        memset(bytes, '-', sizeof bytes);
        size_t len = fl_print_uint(number, bytes) + (number % 3 ? number % 240 : 0);
        fl_str word = {bytes, len};
        if (!user.is_usable) {
            tk_cache_join(self->cache, &user);
            self->tables++;
        }
        tk_word_key key = tk_key_of(word);
        const tk_cached_word *found = tk_cache_find(&user, key, word);
        self->hits += found != NULL;
        self->wrong += found && found->tokens[0] != number;
        if (!found)
            tk_cache_add(&user, &(tk_cached_word){key, .count = 1}, &number,
                         len > TK_LONGEST_IN_KEY ? word : FL_STR(""));
    }
    tk_cache_leave(self->cache, &user);
    return NULL;
}

TEST(threads_find_each_word_whole_while_tables_fill)
{
    tk_word_cache cache;
    pthread_t threads[THREADS];
    visitor visitors[THREADS];
    size_t tables = 0;
    tk_cache_init(&cache);
    for (size_t i = 0; i < THREADS; i++) {
        visitors[i] = (visitor){&cache, .seed = i};
        assert_int_equal(pthread_create(&threads[i], NULL, visit, &visitors[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++) {
        pthread_join(threads[i], NULL);
        assert_int_equal(visitors[i].wrong, 0);
        assert_true(visitors[i].hits > ROUNDS * 45 / 100);
        tables += visitors[i].tables;
    }
    assert_true(tables > THREADS);
    tk_cache_free(&cache);
}

RUN_TESTS(cmocka_unit_test(threads_find_each_word_whole_while_tables_fill))
