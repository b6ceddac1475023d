#include <stdlib.h>

#include "audit/duplicates.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/number.h"
#include "tests/unit/unit.h"

enum { PAIRS = 2000 };

/* Each odd row is the one before it with a few letters changed. */
static void draw_texts(fl_str *texts, fl_arena *arena)
{
    fl_random random = {1};
    for (size_t row = 0; row < 2 * PAIRS; row += 2) {
        size_t len = 40 + fl_random_below(&random, 400);
        char *text = fl_arena_alloc(arena, len);
        for (size_t i = 0; i < len; i++)
            text[i] = (char)('a' + fl_random_below(&random, 26));
        char *changed = fl_arena_copy(arena, text, len);
        for (uint64_t edits = 1 + fl_random_below(&random, len / 30); edits > 0; edits--)
            changed[fl_random_below(&random, len)] = '#';
        texts[row] = (fl_str){text, len};
        texts[row + 1] = (fl_str){changed, len};
    }
}

TEST(planted_near_duplicates_are_found_and_nothing_else)
{
    static fl_str texts[2 * PAIRS];
    fl_arena arena = {0};
    fl_buf prepared = {0};
    fl_error err;
    fl_text_index *index = fl_text_index_new();
    draw_texts(texts, &arena);
    for (size_t row = 0; row < FL_COUNT(texts); row++)
        fl_text_index_prepare(texts[row], &prepared);
    assert_true(fl_text_index_add(index, fl_buf_view(&prepared), &err));
    fl_selection all = fl_selection_all(FL_COUNT(texts));
    fl_match *matches = fl_find_matches(index, &all, &all, true, FL_DEFAULT_SIMILARITY, NULL, &err);
    uint64_t planted = 0, found = 0, below = 0;
    for (size_t row = 0; matches && row < FL_COUNT(texts); row++) {
        double similarity = row % 2 ? fl_similarity(texts[row], texts[row - 1]) : 0;
        planted += similarity >= 0.85;
        found +=
            similarity >= 0.85 && matches[row].likeness == FL_NEAR && matches[row].row == row - 1;
        below += row % 2 && similarity < FL_DEFAULT_SIMILARITY;
        assert_true(similarity >= FL_DEFAULT_SIMILARITY || matches[row].likeness == FL_UNLIKE);
    }
    assert_true(planted > PAIRS / 4 && below > PAIRS / 4);
    assert_true(fl_percent(found, planted) >= 99);
    free(matches);
    fl_selection_free(&all);
    fl_text_index_unref(index);
    fl_buf_free(&prepared);
    fl_arena_free(&arena);
}

TEST(similarity_is_the_jaccard_index_of_five_grams)
{
    assert_true(fl_similarity(FL_STR("abcdefg"), FL_STR("abcdefx")) == 2.0 / 4);
    assert_true(fl_similarity(FL_STR("茶茶茶茶茶茶"), FL_STR("茶茶茶茶茶")) == 1);
}

RUN_TESTS(cmocka_unit_test(planted_near_duplicates_are_found_and_nothing_else),
          cmocka_unit_test(similarity_is_the_jaccard_index_of_five_grams))
