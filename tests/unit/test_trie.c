#include <stdlib.h>

#include "base/alloc.h"
#include "base/arena.h"
#include "tests/unit/unit.h"
#include "tokenize/models/trie.h"

static const char *const pieces[] = {
    "a", "b", "ab", "\x01", "~", "é", "茶", "🙂", "aaaaaaaaaaaaaaaaaaaaaaaa"};

/* Of equal keys, the last. */
static size_t longest_by_search(const tk_key *keys, size_t count, fl_str text, uint32_t *value)
{
    size_t longest = 0;
    for (size_t i = 0; i < count; i++) {
        if (keys[i].len >= longest && fl_str_starts(text, tk_key_text(keys[i]))) {
            longest = keys[i].len;
            *value = keys[i].value;
        }
    }
    return longest;
}

TEST(the_longest_prefix_is_the_one_that_a_search_finds)
{
    fl_random random = {1};
    fl_buf text = {0};
    fl_arena arena = {0};
    for (size_t count = 0; count < 3000; count = 2 * count + 1) {
        tk_key *keys = FL_ARENA_ARRAY(&arena, tk_key, count);
        for (uint32_t i = 0; i < count; i++) {
            draw_text(&random, pieces, FL_COUNT(pieces), 7, &text);
            keys[i] = (tk_key){fl_arena_str(&arena, fl_buf_view(&text)).ptr, (uint32_t)text.len, i};
        }
        tk_trie trie = tk_trie_build(fl_arena_copy(&arena, keys, count * sizeof *keys), count);
        for (size_t round = 0; round < 300 + count; round++) {
            draw_text(&random, pieces, FL_COUNT(pieces), 8, &text);
            fl_str sought = round < count ? tk_key_text(keys[round]) : fl_buf_view(&text);
            uint32_t found = 0, expected = 0;
            size_t len = tk_trie_longest(&trie, TK_ROOT, sought, &found);
            assert_int_equal(len, longest_by_search(keys, count, sought, &expected));
            assert_true(len == 0 || found == expected);
            assert_int_equal(
                tk_trie_longest(&trie, tk_trie_node(&trie, FL_STR("?")), sought, &found), 0);
        }
        tk_trie_free(&trie);
    }
    fl_arena_free(&arena);
    fl_buf_free(&text);
}

RUN_TESTS(cmocka_unit_test(the_longest_prefix_is_the_one_that_a_search_finds))
