/* Streams, passes, gathers and the cache, on rows in memory. Each row's value is a number. */
#include <stdlib.h>

#include "stream/pass.h"
#include "stream/stream.h"
#include "tests/unit/unit.h"

#define ROWS 1000
#define GROUP_LENGTH 10

typedef FL_VEC(int64_t) numbers;

static const fl_schema no_fields = {.kind = FL_TYPE_STRUCT};
static fl_row source_rows[ROWS];
static _Atomic uint64_t mapped;
static fl_error err;

static fl_stream *counting_up(size_t count, size_t chunk_rows)
{
    for (size_t i = 0; i < count; i++)
        source_rows[i] = (fl_row){.value = fl_int((int64_t)i), .number = i};
    return fl_stream_of_rows(&no_fields, source_rows, count, chunk_rows);
}

/* Takes over `input`. */
static fl_stream *apply(fl_stream *input, const fl_map_ops *map, const fl_gather_ops *gather)
{
    fl_operator *op = fl_operator_new(map ? "map" : "gather");
    op->map = map;
    op->gather = gather;
    fl_stream *output = fl_stream_apply(input, op, &err);
    assert_non_null(output);
    fl_operator_unref(op);
    fl_stream_unref(input);
    return output;
}

static fl_stream *choose(fl_stream *input, fl_selection selection, const char *reason)
{
    fl_stream *output = fl_stream_select(input, &selection, reason);
    fl_stream_unref(input);
    return output;
}

/* Gives each number as often as its remainder by 3. */
static bool repeat(const void *state, void *local, const fl_row *row, fl_emitter *out,
                   fl_error *error)
{
    (void)state, (void)local;
    mapped++;
    if (row->value.integer % 3 == 0)
        fl_count_row(out->counts, FL_LEFT_OUT, "3 divides them", row->number);
    for (int64_t i = 0; i < row->value.integer % 3; i++)
        if (!fl_emit(out, row, error))
            return false;
    return true;
}

static bool fail_at_77s(const void *state, void *local, const fl_row *row, fl_emitter *out,
                        fl_error *error)
{
    (void)state, (void)local;
    return row->number % 100 == 77 ? fl_fail(error, FL_BAD_INPUT, "row %" PRIu64, row->number)
                                   : fl_emit(out, row, error);
}

static const fl_map_ops repeating = {.map = repeat}, failing = {.map = fail_at_77s};

static uint32_t length_of(int64_t number)
{
    return (uint32_t)(number % 23 + 1);
}

static uint32_t row_length(const void *state, const fl_row *row)
{
    (void)state;
    return length_of(row->value.integer);
}

/* Lays the rows end to end and cuts them evenly, so that a row may be in several groups. */
static void cut_evenly(const void *state, const uint32_t *lengths, size_t count, bool is_end,
                       fl_groups *out)
{
    (void)state;
    uint64_t left = 0;
    for (size_t i = 0; i < count; i++)
        left += lengths[i];
    for (left -= out->used; left >= GROUP_LENGTH || (is_end && left > 0);) {
        uint32_t room = (uint32_t)FL_MIN(left, GROUP_LENGTH);
        for (left -= room; room > 0;) {
            uint32_t taken = FL_MIN(room, lengths[out->done] - out->used);
            FL_PUSH(out->pieces, (fl_piece){out->done, out->used, .to = out->used + taken});
            room -= taken;
            if ((out->used += taken) == lengths[out->done]) {
                out->done++;
                out->used = 0;
            }
        }
        fl_end_group(out, out->pieces.items[out->pieces.count - 1].index);
    }
}

static int64_t with_item(int64_t digest, int64_t number, uint32_t item)
{
    return (digest * 31 + number * 100 + item) % 1000003;
}

static fl_value digest_items(const void *state, const fl_piece *pieces, size_t count,
                             fl_arena *arena)
{
    (void)state, (void)arena;
    int64_t digest = 0;
    for (const fl_piece *piece = pieces; piece < pieces + count; piece++)
        for (uint32_t item = piece->from; item < piece->to; item++)
            digest = with_item(digest, piece->row->value.integer, item);
    return fl_int(digest);
}

static const fl_gather_ops cutting = {row_length, cut_evenly, .build = digest_items};

/* What `repeating` and then so many of `cutting` make of the first numbers. */
static numbers expected_of(size_t count, size_t gathers)
{
    numbers given = {0};
    for (int64_t number = 0; number < (int64_t)count; number++)
        for (int64_t i = 0; i < number % 3; i++)
            FL_PUSH(given, number);
    for (; gathers > 0; gathers--) {
        numbers groups = {0};
        for (size_t i = 0, items = 0; i < given.count; i++) {
            for (uint32_t item = 0; item < length_of(given.items[i]); item++) {
                if (items++ % GROUP_LENGTH == 0)
                    FL_PUSH(groups, 0);
                int64_t *last = &groups.items[groups.count - 1];
                *last = with_item(*last, given.items[i], item);
            }
        }
        free(given.items);
        given = groups;
    }
    return given;
}

static fl_stream *stream_of(size_t count, size_t chunk_rows, size_t gathers)
{
    fl_stream *stream = apply(counting_up(count, chunk_rows), &repeating, NULL);
    for (; gathers > 0; gathers--)
        stream = apply(stream, NULL, &cutting);
    return stream;
}

static bool add_number(void *context, const fl_row *row, fl_arena *arena, fl_buf *out,
                       fl_error *error)
{
    (void)context, (void)arena, (void)error;
    fl_put_word(out, (uint64_t)row->value.integer);
    return true;
}

static bool take_numbers(void *all, fl_str bytes, fl_error *error)
{
    (void)error;
    while (bytes.len > 0) {
        int64_t number = (int64_t)fl_take_word(&bytes);
        FL_PUSH(*(numbers *)all, number);
    }
    return true;
}

static bool read_all(fl_stream *stream, fl_job *job, numbers *out)
{
    return fl_byte_pass_run(
        stream, &(fl_byte_pass){"reading", FL_ALL_FIELDS, out, add_number, take_numbers}, job,
        &err);
}

static uint64_t left_out_of(fl_stream *stream)
{
    fl_row_counts counts = {0};
    fl_stream_row_counts(stream, NULL, &counts);
    uint64_t count = fl_row_counts_left_out(&counts);
    fl_row_counts_free(&counts);
    return count;
}

static void check_whole(size_t count, size_t chunk_rows, size_t gathers, unsigned threads)
{
    fl_job *job = fl_job_new(threads);
    fl_stream *stream = stream_of(count, chunk_rows, gathers);
    numbers expected = expected_of(count, gathers);
    for (int reading = 0; reading < 2; reading++) {
        numbers got = {0};
        bool is_complete;
        assert_true(read_all(stream, job, &got));
        assert_int_equal(got.count, expected.count);
        for (size_t i = 0; i < got.count; i++)
            assert_int_equal(got.items[i], expected.items[i]);
        assert_int_equal(fl_stream_known_rows(stream, &is_complete), expected.count);
        assert_true(is_complete);
        assert_int_equal(left_out_of(stream), (count + 2) / 3);
        free(got.items);
    }
    free(expected.items);
    fl_stream_unref(stream);
    fl_job_free(job);
}

TEST(rows_and_counts_depend_on_neither_chunks_nor_threads)
{
    static const size_t counts[] = {0, 1, 2, 64, ROWS}, chunks[] = {1, 7, 64, ROWS};
    for (size_t i = 0; i < FL_COUNT(counts) * FL_COUNT(chunks); i++)
        for (size_t gathers = 0; gathers <= 2; gathers++)
            for (unsigned threads = 1; threads <= 4; threads += 3)
                check_whole(counts[i / FL_COUNT(chunks)], chunks[i % FL_COUNT(chunks)], gathers,
                            threads);
}

TEST(a_page_from_anywhere_is_that_part_of_the_whole)
{
    fl_job *job = fl_job_new(3);
    fl_random random = {1};
    fl_arena arena = {0};
    for (size_t round = 0; round < 30; round++) {
        fl_stream *stream = stream_of(200, 1 + fl_random_below(&random, 30), round % 3);
        numbers expected = expected_of(200, round % 3);
        for (size_t i = 0; i < 12; i++) {
            fl_page_row page[25];
            size_t first = i == 6 ? expected.count - 2 : fl_random_below(&random, expected.count),
                   got;
            assert_true(
                fl_stream_page(stream, first, FL_COUNT(page), job, &arena, page, &got, &err));
            assert_int_equal(got, FL_MIN(FL_COUNT(page), expected.count - first));
            for (size_t k = 0; k < got; k++)
                assert_int_equal(page[k].row.value.integer, expected.items[first + k]);
        }
        free(expected.items);
        fl_stream_unref(stream);
    }
    fl_arena_free(&arena);
    fl_job_free(job);
}

TEST(counting_and_paging_read_little_more_than_they_must)
{
    fl_job *job = fl_job_new(1);
    fl_stream *stream = stream_of(ROWS, 10, 2);
    fl_arena arena = {0};
    fl_page_row row;
    uint64_t count;
    size_t got;
    mapped = 0;
    assert_true(fl_stream_count_up_to(stream, 3, job, &count, &err));
    assert_int_equal(count, 3);
    assert_in_range(mapped, 1, 10);
    assert_true(fl_stream_count(stream, job, &count, &err));
    mapped = 0;
    assert_true(fl_stream_page(stream, count - 5, 1, job, &arena, &row, &got, &err));
    assert_in_range(mapped, 1, 30);
    fl_arena_free(&arena);
    fl_stream_unref(stream);
    fl_job_free(job);
}

TEST(a_choice_among_reordered_rows_keeps_their_order_and_counts_the_rest)
{
    fl_job *job = fl_job_new(4);
    uint64_t *order = fl_calloc(ROWS, sizeof *order);
    fl_selection evens = fl_selection_none(ROWS);
    for (uint64_t i = 0; i < ROWS; i++)
        order[i] = ROWS - 1 - i;
    for (uint64_t i = 0; i < ROWS; i += 2)
        fl_selection_add(&evens, i);
    /* A reordering spools whole rows, which are objects. */
    static fl_member members[ROWS];
    fl_stream *stream = counting_up(ROWS, 7);
    for (size_t i = 0; i < ROWS; i++) {
        members[i] = (fl_member){FL_STR("n"), source_rows[i].value, NULL};
        source_rows[i].value = fl_map(&members[i], 1);
    }
    stream = choose(choose(stream, fl_selection_ordered(ROWS, order, ROWS), "--a"), evens, "--b");
    uint64_t *got = fl_source_numbers(stream, job, &err);
    assert_non_null(got);
    for (size_t i = 0; i < ROWS / 2; i++)
        assert_int_equal(got[i], ROWS - 1 - 2 * i);
    assert_int_equal(left_out_of(stream), ROWS / 2);
    free(got);
    fl_stream_unref(stream);
    fl_job_free(job);
}

TEST(the_earliest_failure_stops_a_pass_unless_rows_are_skipped)
{
    fl_job *job = fl_job_new(4);
    fl_stream *rows = counting_up(ROWS, 3),
              *skipping = apply(fl_stream_skip_bad_rows(rows), &failing, NULL),
              *strict = apply(apply(rows, &failing, NULL), NULL, &cutting);
    numbers got = {0};
    assert_false(read_all(strict, job, &got));
    assert_string_equal(err.message, "row 77");
    got.count = 0;
    assert_true(read_all(skipping, job, &got));
    assert_int_equal(got.count, ROWS - ROWS / 100);
    assert_int_equal(left_out_of(skipping), ROWS / 100);
    fl_job_cancel(job);
    assert_false(read_all(skipping, job, &got));
    assert_int_equal(err.status, FL_CANCELLED);
    free(got.items);
    fl_stream_unref(strict);
    fl_stream_unref(skipping);
    fl_job_free(job);
}

static void *make_next(void *made, fl_error *error)
{
    (void)error;
    uint64_t *value = FL_NEW(uint64_t);
    *value = ++*(uint64_t *)made;
    return value;
}

static void *make_nothing(void *context, fl_error *error)
{
    (void)context;
    fl_error_set(error, FL_BAD_INPUT, "no");
    return NULL;
}

static bool save_number(void *value, fl_buf *out)
{
    fl_buf_varint(out, *(uint64_t *)value);
    return true;
}

static void *load_number(void *context, fl_loader *from, fl_error *error)
{
    (void)context, (void)error;
    uint64_t *value = FL_NEW(uint64_t);
    *value = fl_load_number(from, 100);
    return value;
}

static const fl_result_type number_type = {"number", 2, free, save_number, .load = load_number};

/* The result is how many had been made when it was; 0 on failure. */
static uint64_t look_up(fl_cache *cache, uint64_t key, uint64_t *made)
{
    fl_result *result =
        fl_cache_get(cache, &number_type, (fl_key){.low = key}, make_next, made, &err);
    uint64_t value = result ? *(uint64_t *)result->value : 0;
    fl_result_unref(result);
    return value;
}

TEST(the_cache_keeps_the_results_that_were_used_last_and_no_failure)
{
    static const uint64_t keys[] = {1, 2, 1, 3, 1, 2}, results[] = {1, 2, 1, 3, 1, 4};
    fl_cache *cache = fl_cache_new();
    uint64_t made = 0;
    assert_null(fl_cache_get(cache, &number_type, (fl_key){.low = 1}, make_nothing, NULL, &err));
    for (size_t i = 0; i < FL_COUNT(keys); i++)
        assert_int_equal(look_up(cache, keys[i], &made), results[i]);
    fl_cache_free(cache);
}

TEST(a_saved_cache_gives_every_result_and_damage_is_told)
{
    fl_cache *first = fl_cache_new(), *second = fl_cache_new(), *third = fl_cache_new();
    fl_buf saved = {0}, cut = {0};
    uint64_t made = 96;
    fl_cache_begin_saving(first);
    for (uint64_t key = 0; key < 5; key++)
        look_up(first, key, &made);
    fl_cache_save(first, &saved);
    fl_buf_add(&cut, saved.data, saved.len - 1);
    assert_true(fl_cache_load(second, &saved, &err));
    for (uint64_t key = 0; key < 4; key++)
        assert_int_equal(look_up(second, key, &made), 97 + key);
    assert_int_equal(look_up(second, 4, &made), 0); /* 101 is more than load_number allows */
    assert_int_equal(made, 101);
    assert_false(fl_cache_load(third, &cut, &err));
    fl_cache_free(first);
    fl_cache_free(second);
    fl_cache_free(third);
}

RUN_TESTS(cmocka_unit_test(rows_and_counts_depend_on_neither_chunks_nor_threads),
          cmocka_unit_test(a_page_from_anywhere_is_that_part_of_the_whole),
          cmocka_unit_test(counting_and_paging_read_little_more_than_they_must),
          cmocka_unit_test(a_choice_among_reordered_rows_keeps_their_order_and_counts_the_rest),
          cmocka_unit_test(the_earliest_failure_stops_a_pass_unless_rows_are_skipped),
          cmocka_unit_test(the_cache_keeps_the_results_that_were_used_last_and_no_failure),
          cmocka_unit_test(a_saved_cache_gives_every_result_and_damage_is_told))
