#include <stdlib.h>

#include "audit/duplicates.h"
#include "audit/normalize.h"
#include "audit/parity.h"
#include "base/arena.h"
#include "base/error.h"
#include "base/number.h"
#include "base/unicode.h"
#include "base/utf8.h"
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

static void draw_letters(char *text, size_t len, fl_random *random)
{
    for (size_t i = 0; i < len; i++)
        text[i] = (char)('a' + fl_random_below(random, 26));
}

TEST(parity_never_refutes_a_like_pair)
{
    static fl_str texts[2 * PAIRS];
    fl_arena arena = {0};
    fl_parity a = {0}, b = {0};
    draw_texts(texts, &arena);
    for (size_t row = 0; row < FL_COUNT(texts); row += 2) {
        fl_str other = fl_str_from(texts[row + 1], row % 37);
        double similarity = fl_similarity(texts[row], other);
        fl_parity_make(texts[row], &a);
        fl_parity_make(other, &b);
        assert_false(fl_parity_refutes(&a, &b, similarity));
        assert_true(similarity < 0.5 || similarity > 0.8 || fl_parity_refutes(&a, &b, 0.95));
    }
    free(a.words.items);
    free(b.words.items);
    fl_arena_free(&arena);
}

TEST(rows_that_share_a_preamble_are_seldom_compared)
{
    enum { ROWS = 600, PREAMBLES = 3, SHARED = 840, OWN = 160 };
    static char texts[PREAMBLES][SHARED + OWN];
    fl_random random = {2};
    fl_buf prepared = {0};
    fl_error err;
    for (size_t row = 0; row < ROWS; row++) {
        char *text = texts[row % PREAMBLES];
        size_t fresh = row < PREAMBLES ? SHARED + OWN : row == ROWS - 1 ? 9 : OWN;
        draw_letters(text + SHARED + OWN - fresh, fresh, &random);
        fl_text_index_prepare((fl_str){text, SHARED + OWN}, &prepared);
    }
    fl_text_index *index = fl_text_index_new();
    assert_true(fl_text_index_add(index, fl_buf_view(&prepared), &err));
    fl_selection all = fl_selection_all(ROWS);
    fl_match *matches = fl_find_matches(index, &all, &all, true, FL_DEFAULT_SIMILARITY, NULL, &err);
    uint32_t *links = fl_link_duplicates(index, FL_DEFAULT_SIMILARITY, NULL, &err);
    for (uint32_t row = 0; matches && links && row < ROWS; row++) {
        assert_int_equal(matches[row].likeness, row == ROWS - 1 ? FL_NEAR : FL_UNLIKE);
        assert_int_equal(links[row], row == ROWS - 1 ? row - PREAMBLES : row);
    }
    assert_in_range(fl_text_index_comparisons(index), 2, 3 * ROWS);
    free(matches);
    free(links);
    fl_selection_free(&all);
    fl_text_index_unref(index);
    fl_buf_free(&prepared);
}

static void expect_the_same_normal_form(fl_str text)
{
    fl_buf slow = {0}, quick = {0};
    fl_normalize_text(text, &slow);
    fl_normalize_quickly(text, &quick);
    assert_true(fl_str_eq(fl_buf_view(&slow), fl_buf_view(&quick)));
    fl_buf_free(&slow);
    fl_buf_free(&quick);
}

TEST(quick_normalizing_gives_the_same_bytes)
{
    static const uint32_t awkward[] = {' ',    ' ',    '\n',   0x1C,   0,      'e',    'Z',
                                       0xA0,   0xA8,   0xDF,   0x23A,  0x301,  0x323,  0x9C7,
                                       0x9BE,  0x1100, 0x1161, 0x11A8, 0x3000, 0x3131, 0x314F,
                                       0xAC00, 0xFDFA, 0xFF76, 0xFF9E, 0x1D400};
    fl_random random = {1};
    fl_buf text = {0};
    for (uint32_t code = 0; code <= 0xFFFF; code++) {
        text.len = 0;
        fl_buf_add(&text, "The Quick\tbrown  Fox @[`{ JUMPS", fl_random_below(&random, 32));
        for (size_t i = 0; i < 5; i++)
            fl_buf_code_point(&text, i == 2 && (code < 0xD800 || code > 0xDFFF)
                                         ? code
                                         : awkward[fl_random_below(&random, FL_COUNT(awkward))]);
        fl_buf_add(&text, "over \r\n the LAZY dog ", fl_random_below(&random, 22));
        expect_the_same_normal_form(fl_buf_view(&text));
    }
    expect_the_same_normal_form(FL_STR("\xEF\xAC\x81 is not valid \xFF"));
    fl_buf_free(&text);
}

RUN_TESTS(cmocka_unit_test(parity_never_refutes_a_like_pair),
          cmocka_unit_test(rows_that_share_a_preamble_are_seldom_compared),
          cmocka_unit_test(quick_normalizing_gives_the_same_bytes),
          cmocka_unit_test(planted_near_duplicates_are_found_and_nothing_else),
          cmocka_unit_test(similarity_is_the_jaccard_index_of_five_grams))
