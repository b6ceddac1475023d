#include <math.h>

#include "base/number.h"
#include "base/tables/numbering.h"
#include "split/assign.h"
#include "split/categories.h"
#include "tests/unit/unit.h"

enum { ROWS = 6000, GROUPS = 300, FOLDS = 5, LABELS = 3 };

static fl_categories *column_of(const uint32_t *values, uint32_t rows)
{
    fl_categories *column = fl_categories_new();
    fl_numbering numbers = {0};
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t id = fl_numbering_add(&numbers, fl_hash_mix(values[row]));
        FL_PUSH(column->ids, id);
        if (id == column->distinct)
            FL_PUSH(column->values, fl_int(values[row]));
        column->distinct = (uint32_t)numbers.hashes.count;
    }
    fl_numbering_free(&numbers);
    return column;
}

static fl_assignment assign(fl_split_request request, const char *test_size, const uint32_t *labels,
                            const uint32_t *groups)
{
    fl_size sizes[2] = {{.name = "train"}};
    fl_categories *columns[] = {column_of(labels, request.rows), column_of(groups, request.rows)};
    fl_assignment places;
    fl_error err = {0};
    assert_true(!test_size || fl_size_parse("test", test_size, &sizes[1], &err));
    request.sizes = sizes;
    request.split_count = test_size ? 2 : 1;
    request.shuffle = true;
    request.strata = columns[0];
    request.groups = columns[1];
    request.strata_name = request.groups_name = "field";
    assert_string_equal(fl_assign(&request, NULL, &places, &err) ? "" : err.message, "");
    fl_categories_unref(columns[0]);
    fl_categories_unref(columns[1]);
    return places;
}

/* A few groups are large, and each leans to a label. The rarest label has about 6% of the rows. */
static void draw_rows(uint64_t seed, uint32_t *labels, uint32_t *groups)
{
    fl_random random = {seed};
    for (uint32_t row = 0; row < ROWS; row++) {
        groups[row] =
            row < GROUPS ? row
                         : (uint32_t)fl_random_below(&random, 1 + fl_random_below(&random, GROUPS));
        uint64_t draw = (fl_random_below(&random, 3) ? fl_random_next(&random)
                                                     : fl_hash_combine(seed, groups[row])) %
                        100;
        labels[row] = draw < 6 ? 2 : draw < 30;
    }
}

TEST(groups_stay_whole_and_labels_keep_their_shares)
{
    static uint32_t labels[ROWS], groups[ROWS];
    for (uint64_t seed = 0; seed < 25; seed++) {
        draw_rows(seed, labels, groups);
        fl_assignment places =
            assign((fl_split_request){ROWS, .folds = FOLDS, .seed = seed}, "0.2", labels, groups);
        uint64_t all[LABELS] = {0}, held[LABELS] = {0}, test = 0, folds[FOLDS] = {0};
        for (uint32_t row = 0; row < ROWS; row++) {
            assert_in_range(places.splits[row], 0, 1);
            assert_int_equal(places.splits[row], places.splits[groups[row]]);
            assert_int_equal(places.folds[row], places.folds[groups[row]]);
            assert_int_equal(places.folds[row] < FOLDS, places.splits[row] == FL_TRAIN);
            all[labels[row]]++;
            held[labels[row]] += places.splits[row];
            test += places.splits[row];
            folds[places.folds[row] % FOLDS] += places.folds[row] < FOLDS;
        }
        assert_true(fabs(fl_percent(test, ROWS) - 20) <= 1);
        for (size_t label = 0; label < LABELS; label++)
            assert_true(fabs(fl_percent(held[label], test) - fl_percent(all[label], ROWS)) <= 0.5);
        for (size_t fold = 0; fold < FOLDS; fold++)
            assert_true(fabs(fl_percent(folds[fold], ROWS - test) - 20) <= 2);
        fl_assignment_free(&places);
    }
}

TEST(growth_moves_no_old_row)
{
    enum { OLD = 4000 };
    static uint32_t labels[ROWS], groups[ROWS];
    static fl_place splits[ROWS], folds[ROWS];
    for (uint64_t seed = 0; seed < 10; seed++) {
        draw_rows(seed, labels, groups);
        for (uint32_t row = OLD; row < ROWS; row += 2)
            groups[row] = GROUPS + row / 10;
        fl_assignment before =
            assign((fl_split_request){OLD, .folds = FOLDS, .seed = seed}, "0.2", labels, groups);
        for (uint32_t row = 0; row < ROWS; row++) {
            splits[row] = row < OLD ? before.splits[row] : FL_UNPLACED;
            folds[row] = row < OLD ? before.folds[row] : FL_UNPLACED;
        }
        fl_assignment after = assign((fl_split_request){ROWS, .folds = FOLDS, .seed = seed + 1,
                                                        .kept_splits = splits, .kept_folds = folds},
                                     "0.2", labels, groups);
        uint64_t test = 0;
        assert_memory_equal(after.splits, before.splits, OLD * sizeof(fl_place));
        assert_memory_equal(after.folds, before.folds, OLD * sizeof(fl_place));
        for (uint32_t row = 0; row < ROWS; test += after.splits[row++])
            assert_true(groups[row] >= GROUPS || after.splits[row] == before.splits[groups[row]]);
        assert_true(fabs(fl_percent(test, ROWS) - 20) <= 1);
        fl_assignment_free(&before);
        fl_assignment_free(&after);
    }
}

TEST(five_groups_in_five_folds_leave_none_empty)
{
    static const uint32_t groups[] = {0, 0, 1, 1, 2, 2, 2, 2, 2, 3, 4, 4, 4, 4},
                          labels[] = {0, 2, 0, 2, 2, 0, 2, 0, 0, 0, 1, 1, 1, 1};
    for (uint64_t seed = 0; seed < 50; seed++) {
        fl_assignment places =
            assign((fl_split_request){FL_COUNT(groups), .folds = FOLDS, .seed = seed}, NULL, labels,
                   groups);
        unsigned used = 0;
        for (size_t row = 0; row < FL_COUNT(groups); row++)
            used |= 1U << places.folds[row];
        assert_int_equal(used, (1 << FOLDS) - 1);
        fl_assignment_free(&places);
    }
}

RUN_TESTS(cmocka_unit_test(groups_stay_whole_and_labels_keep_their_shares),
          cmocka_unit_test(growth_moves_no_old_row),
          cmocka_unit_test(five_groups_in_five_folds_leave_none_empty))
