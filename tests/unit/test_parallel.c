#include <unistd.h>

#include "base/error.h"
#include "base/job.h"
#include "base/parallel.h"
#include "tests/unit/unit.h"

typedef struct {
    size_t merged, fails_from;
    bool out_of_order;
} tally;

static bool work(void *context, void *local, size_t index, bool *past_end, fl_error *err)
{
    (void)local;
    *past_end = index >= 500;
    usleep((useconds_t)(fl_hash_mix(index) % 200));
    return index < ((tally *)context)->fails_from || fl_fail(err, FL_BAD_INPUT, "piece %zu", index);
}

static bool merge(void *context, void *local, size_t index, bool *enough, fl_error *err)
{
    (void)local, (void)enough, (void)err;
    tally *seen = context;
    seen->out_of_order |= index != seen->merged++;
    return true;
}

TEST(pieces_merge_in_order_and_the_earliest_failure_is_told)
{
    for (unsigned threads = 1; threads <= 8; threads *= 2) {
        fl_job *job = fl_job_new(threads);
        tally whole = {.fails_from = SIZE_MAX}, failing = {.fails_from = 77};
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

RUN_TESTS(cmocka_unit_test(pieces_merge_in_order_and_the_earliest_failure_is_told))
