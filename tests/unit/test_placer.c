#include <stdlib.h>

#include "base/arena.h"
#include "tests/unit/unit.h"
#include "tokenize/placer.h"

static bool overlaps(const fl_token *token, fl_mark mark)
{
    return token->end > mark.start && token->start < mark.end;
}

/* The rule, by a look at every token. */
static fl_fit place_slowly(fl_mark mark, const fl_tokens *window, const fl_tokens *all,
                           size_t *first, size_t *last)
{
    size_t start = FL_NONE, end = 0;
    uint32_t lowest = UINT32_MAX, highest = 0, shown_lowest = UINT32_MAX, shown_highest = 0;
    for (size_t i = 0; i < all->count; i++) {
        if (!overlaps(&all->items[i], mark))
            continue;
        lowest = FL_MIN(lowest, all->items[i].end);
        highest = FL_MAX(highest, all->items[i].start);
    }
    for (size_t i = 0; i < window->count; i++) {
        const fl_token *token = &window->items[i];
        if (token->sequence != 0)
            continue;
        shown_lowest = FL_MIN(shown_lowest, token->end);
        shown_highest = FL_MAX(shown_highest, token->end);
        start = overlaps(token, mark) ? FL_MIN(start, i) : start;
        end = overlaps(token, mark) ? i : end;
    }
    if (start == FL_NONE || shown_lowest > lowest || shown_highest <= highest)
        return mark.misplaced ? FL_MISPLACED : FL_CUT_OFF;
    *first = start;
    *last = end;
    return mark.misplaced ? FL_MISPLACED
           : window->items[start].start < mark.start || window->items[end].end > mark.end
               ? FL_INSIDE_TOKEN
               : FL_FITS;
}

static uint32_t draw(fl_random *random, size_t below)
{
    return (uint32_t)fl_random_below(random, below);
}

/* Some tokens lose a character at an end, as when a model trims spaces. */
static void draw_window(fl_random *random, const fl_tokens *all, fl_tokens *out)
{
    out->count = 0;
    FL_PUSH(*out, (fl_token){.sequence = FL_ADDED});
    for (size_t i = draw(random, all->count + 1), left = draw(random, 16);
         i < all->count && left > 0; i++, left--) {
        fl_token token = all->items[i];
        token.start += token.start < token.end && draw(random, 5) == 0;
        token.end -= token.start < token.end && draw(random, 5) == 0;
        FL_PUSH(*out, token);
    }
}

TEST(spans_are_placed_as_by_a_look_at_every_token)
{
    enum { MARKS = 12 };
    fl_random random = {1};
    fl_placer *placer = fl_placer_new();
    fl_tokens all = {0}, window = {0};
    size_t outcomes[FL_MISPLACED + 1] = {0};
    for (int text = 0; text < 3000; text++) {
        uint32_t at = 0;
        for (all.count = 0; all.count < (size_t)text % 30; at += draw(&random, 4)) {
            uint32_t start = at + (text % 2 ? draw(&random, 6) : 0);
            FL_PUSH(all, (fl_token){.start = start, .end = start + draw(&random, 4)});
        }
        fl_mark marks[MARKS];
        fl_fit best[MARKS];
        for (size_t i = 0; i < MARKS; i++) {
            uint32_t start = draw(&random, at + 3);
            marks[i] = (fl_mark){start, start + draw(&random, 9), draw(&random, 9) == 0};
            best[i] = FL_MISPLACED;
        }
        fl_placer_set_text(placer, &(fl_marks){.items = marks, .count = MARKS}, &all);
        for (int turn = 0; turn < 5; turn++) {
            draw_window(&random, &all, &window);
            fl_placer_set_window(placer, &window, 0);
            for (size_t i = 0; i < MARKS; i++) {
                size_t wanted[2] = {0}, got[2] = {0};
                fl_fit fit = place_slowly(marks[i], &window, &all, &wanted[0], &wanted[1]);
                assert_int_equal(fl_placer_find(placer, i, &got[0], &got[1]), fit);
                assert_memory_equal(got, wanted, sizeof got);
                best[i] = FL_MIN(best[i], fit);
                assert_int_equal(fl_placer_best_fit(placer, i), best[i]);
                outcomes[fit]++;
            }
        }
    }
    for (size_t i = 0; i < FL_COUNT(outcomes); i++)
        assert_true(outcomes[i] > 1000);
    free(all.items);
    free(window.items);
    fl_placer_free(placer);
}

/* A look at the whole text, or at every span, for each span or window would take an hour. */
TEST(a_million_spans_in_as_many_windows)
{
    enum { WORDS = 1000000 };
    fl_arena arena = {0};
    fl_buf text = {0};
    fl_tokens all = {0};
    fl_value *spans = FL_ARENA_ARRAY(&arena, fl_value, WORDS);
    for (uint32_t i = 0; i < WORDS; i++) {
        fl_buf_text(&text, "é茶 ");
        FL_PUSH(all, (fl_token){.start = 3 * i, .end = 3 * i + 2});
        fl_value edges[] = {fl_uint(all.items[i].start), fl_uint(all.items[i].end)};
        spans[WORDS - 1 - i] = fl_list(fl_arena_copy(&arena, edges, sizeof edges), 2);
    }
    fl_marks marks = {0};
    fl_error err;
    fl_value list = fl_list(spans, WORDS);
    assert_true(fl_read_marks(&list, fl_buf_view(&text), &marks, &(bool){false}, &err));
    fl_placer *placer = fl_placer_new();
    fl_placer_set_text(placer, &marks, &all);
    for (size_t i = 0; i + 2 <= WORDS; i++)
        fl_placer_set_window(placer, &(fl_tokens){.items = all.items + i, .count = 2}, 0);
    for (size_t i = 0; i < WORDS; i++)
        assert_int_equal(fl_placer_best_fit(placer, i), FL_FITS);
    fl_placer_free(placer);
    free(marks.items);
    free(all.items);
    fl_buf_free(&text);
    fl_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(spans_are_placed_as_by_a_look_at_every_token),
          cmocka_unit_test(a_million_spans_in_as_many_windows))
