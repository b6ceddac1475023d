#include <stdlib.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/error.h"
#include "base/job.h"
#include "base/parallel.h"
#include "tests/unit/unit.h"

typedef struct {
    size_t merged, fails_from;
    bool out_of_order;
} merging;

static bool work(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    (void)local;
    *past_end = index >= 500;
    usleep((useconds_t)(fl_hash_mix(index) % 200));
    return index < ((merging *)context)->fails_from ||
           fl_fail(err, FL_BAD_INPUT, "piece %zu", index);
}

static bool merge(void *context, void *local, size_t index, bool *enough, fl_error *err)
{
    (void)local, (void)enough, (void)err;
    merging *seen = context;
    seen->out_of_order |= index != seen->merged++;
    return true;
}

TEST(pieces_merge_in_order_and_the_earliest_failure_is_told)
{
    for (unsigned threads = 1; threads <= 8; threads *= 2) {
        fl_job *job = fl_job_new(threads);
        merging whole = {.fails_from = SIZE_MAX}, failing = {.fails_from = 77};
        fl_error err;
        assert_true(
            fl_parallel_run(&(fl_parallel){&whole, .work = work, .merge = merge}, job, &err));
        assert_int_equal(whole.merged, 500);
        assert_false(whole.out_of_order);
        assert_false(
            fl_parallel_run(&(fl_parallel){&failing, .work = work, .merge = merge}, job, &err));
        assert_string_equal(err.message, "piece 77");
        assert_int_equal(failing.merged, 77);
        fl_job_free(job);
    }
}

enum { TURNS = 2 };

typedef struct {
    merging merges; /* first, for `work` and `merge` */
    size_t taken[TURNS], resume_fails_at;
    bool out_of_order[TURNS];
} turning;

static void *open_index(void *context)
{
    (void)context;
    return FL_NEW(size_t);
}

static void close_index(void *context, void *index)
{
    (void)context;
    free(index);
}

static bool work_and_note(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    *(size_t *)local = index;
    return work(context, local, index, past_end, err);
}

static void take_turn(void *context, void *index, size_t turn)
{
    turning *seen = context;
    seen->out_of_order[turn] |= *(size_t *)index != seen->taken[turn]++;
}

static bool resume(void *context, void *local, size_t turn, fl_error *err)
{
    size_t index = *(size_t *)local;
    usleep((useconds_t)(fl_hash_mix(index + turn) % 200));
    return index != ((turning *)context)->resume_fails_at ||
           fl_fail(err, FL_BAD_INPUT, "turn %zu of piece %zu", turn, index);
}

TEST(turns_are_taken_in_order_and_a_failure_leaves_no_thread_waiting)
{
    static const struct {
        size_t work_fails_from, resume_fails_at, merged;
        const char *message;
    } cases[] = {{SIZE_MAX, SIZE_MAX, 500, NULL},
                 {41, 40, 40, "turn 0 of piece 40"},
                 {40, 41, 40, "piece 40"}};
    for (size_t i = 0; i < 3 * FL_COUNT(cases); i++) {
        size_t k = i / 3;
        fl_job *job = fl_job_new(1 + 3 * (unsigned)(i % 3));
        turning seen = {{.fails_from = cases[k].work_fails_from},
                        .resume_fails_at = cases[k].resume_fails_at};
        fl_error err;
        bool ok = fl_parallel_run(&(fl_parallel){&seen, open_index, work_and_note, merge,
                                                 close_index, TURNS, take_turn, resume, NULL},
                                  job, &err);
        assert_int_equal(ok, !cases[k].message);
        if (!ok)
            assert_string_equal(err.message, cases[k].message);
        assert_int_equal(seen.merges.merged, cases[k].merged);
        assert_true(seen.taken[0] >= cases[k].merged && seen.taken[1] >= cases[k].merged);
        assert_false(seen.merges.out_of_order || seen.out_of_order[0] || seen.out_of_order[1]);
        fl_job_free(job);
    }
}

RUN_TESTS(cmocka_unit_test(pieces_merge_in_order_and_the_earliest_failure_is_told),
          cmocka_unit_test(turns_are_taken_in_order_and_a_failure_leaves_no_thread_waiting))
