#include "split/categories.h"

#include <math.h>
#include <stdlib.h>

#include "base/tables/hash.h"
#include "base/tables/numbering.h"
#include "base/tables/sets.h"
#include "base/utf8.h"
#include "value/compare.h"
#include "value/json.h"
#include "value/twins.h"

enum { LABEL_LENGTH = 40 };

fl_categories *fl_categories_new(void)
{
    fl_categories *column = FL_NEW(fl_categories);
    atomic_init(&column->references, 1);
    return column;
}

fl_categories *fl_categories_ref(fl_categories *column)
{
    atomic_fetch_add(&column->references, 1);
    return column;
}

void fl_categories_unref(fl_categories *column)
{
    if (!column || atomic_fetch_sub(&column->references, 1) > 1)
        return;
    free(column->ids.items);
    free(column->values.items);
    fl_arena_free(&column->arena);
    free(column);
}

static fl_categories *column_of(size_t rows)
{
    fl_categories *column = fl_categories_new();
    column->ids.items = fl_calloc(rows, sizeof(uint32_t));
    column->ids.count = column->ids.capacity = rows;
    return column;
}

uint32_t *fl_categories_counts(const fl_categories *column)
{
    uint32_t *counts = fl_calloc(column->distinct, sizeof *counts);
    for (size_t row = 0; row < column->ids.count; row++)
        counts[column->ids.items[row]]++;
    return counts;
}

static uint32_t first_row_of(const fl_categories *column, uint32_t id)
{
    uint32_t row = 0;
    while (column->ids.items[row] != id)
        row++;
    return row;
}

static void print_label(const fl_value *value, fl_buf *out)
{
    if (value->kind != FL_LIST || value->len == 0) {
        fl_class_print(value, out);
        return;
    }
    for (uint32_t i = 0; i < value->len; i++) {
        fl_buf_text(out, i ? ", " : "");
        print_label(&value->items[i], out);
    }
}

const char *fl_categories_label(const fl_categories *column, uint32_t id, fl_arena *arena)
{
    if (id >= column->values.count)
        return fl_arena_format(arena, "that of row %" PRIu32, first_row_of(column, id));
    fl_buf text = {0};
    print_label(&column->values.items[id], &text);
    size_t cut = fl_utf8_offset(fl_buf_view(&text), LABEL_LENGTH);
    const char *label =
        fl_arena_format(arena, "%.*s%s", (int)cut, text.data, cut < text.len ? "..." : "");
    fl_buf_free(&text);
    return label;
}

static int compare_indexed(const void *a, const void *b, void *context)
{
    const fl_value *values = context;
    return fl_value_compare(&values[*(const uint32_t *)a], &values[*(const uint32_t *)b]);
}

/* The indices of the values in ascending order, on the heap. */
static uint32_t *sort_values(const fl_value *values, uint32_t count)
{
    uint32_t *order = fl_sequence(count);
    qsort_r(order, count, sizeof *order, compare_indexed, (void *)values);
    return order;
}

void fl_rank_values(const fl_value *values, uint32_t count, uint32_t *ranks)
{
    uint32_t *order = sort_values(values, count);
    for (uint32_t i = 0, rank = 0; i < count; i++) {
        rank += i > 0 && fl_value_compare(&values[order[i - 1]], &values[order[i]]) != 0;
        ranks[order[i]] = rank;
    }
    free(order);
}

/* Gives the newest id its value, unless an earlier id went without. */
static void name_newest(fl_categories *column, const fl_value *value)
{
    if (column->values.count + 1 == column->distinct)
        FL_PUSH(column->values, fl_value_copy(value, &column->arena));
}

fl_categories *fl_categories_pair(const fl_categories *first, const fl_categories *second)
{
    fl_categories *pairs = column_of(first->ids.count);
    fl_numbering seen = {0};
    for (size_t row = 0; row < pairs->ids.count; row++) {
        uint32_t a = first->ids.items[row], b = second->ids.items[row];
        pairs->ids.items[row] = fl_numbering_add(&seen, fl_hash_mix((uint64_t)a << 32 | b));
        if (pairs->ids.items[row] < pairs->distinct)
            continue;
        pairs->distinct++;
        if (a < first->values.count && b < second->values.count) {
            fl_value both[] = {first->values.items[a], second->values.items[b]};
            fl_value list = fl_list(both, 2);
            name_newest(pairs, &list);
        }
    }
    fl_numbering_free(&seen);
    return pairs;
}

/* The column in which the rows of `ids` have the value `classes[id]`, which is below
 * `class_count`. `names` has the values of the first `name_count` classes. */
static fl_categories *reclassify(const uint32_t *ids, size_t rows, const uint32_t *classes,
                                 uint32_t class_count, const fl_value *names, size_t name_count)
{
    fl_categories *merged = column_of(rows);
    uint32_t *numbers = fl_calloc(class_count, sizeof *numbers); /* new id + 1 */
    for (size_t row = 0; row < rows; row++) {
        uint32_t class = classes[ids[row]];
        if (!numbers[class]) {
            numbers[class] = ++merged->distinct;
            if (class < name_count)
                name_newest(merged, &names[class]);
        }
        merged->ids.items[row] = numbers[class] - 1;
    }
    free(numbers);
    return merged;
}

static bool is_missing(const fl_value *value)
{
    return value->kind == FL_NULL || (value->kind == FL_DOUBLE && isnan(value->real));
}

static fl_value range_name(const fl_value *low, const fl_value *high, fl_arena *arena)
{
    fl_buf text = {0};
    fl_value_print(low, &text);
    if (high != low) {
        fl_buf_text(&text, "..");
        fl_value_print(high, &text);
    }
    fl_value name = fl_text(fl_arena_str(arena, fl_buf_view(&text)));
    fl_buf_free(&text);
    return name;
}

fl_categories *fl_categories_quantiles(fl_categories *column, uint32_t bins)
{
    const fl_value *values = column->values.items;
    uint32_t numbers = 0;
    for (uint32_t id = 0; id < column->distinct; id++) {
        if (!is_missing(&values[id]) && !fl_is_number(&values[id]))
            return fl_categories_ref(column);
        numbers += !is_missing(&values[id]);
    }
    if (numbers <= bins)
        return fl_categories_ref(column);

    uint32_t *counts = fl_categories_counts(column);
    uint32_t *order = sort_values(values, column->distinct); /* the missing ones sort last */
    uint64_t total = column->ids.count;
    fl_arena arena = {0};
    uint32_t *bin_of = FL_ARENA_ARRAY(&arena, uint32_t, column->distinct);
    fl_value *names = fl_arena_zero(&arena, (size_t)bins + 1, sizeof *names);
    for (uint32_t i = numbers; i < column->distinct; i++) {
        bin_of[order[i]] = bins;
        total -= counts[order[i]];
    }
    uint64_t below = 0;
    for (uint32_t i = 0; i < numbers;) {
        uint32_t bin = (uint32_t)(below * bins / total), first = i;
        for (; i < numbers && below * bins / total == bin; i++) {
            bin_of[order[i]] = bin;
            below += counts[order[i]];
        }
        names[bin] = range_name(&values[order[first]], &values[order[i - 1]], &arena);
    }
    fl_categories *binned =
        reclassify(column->ids.items, column->ids.count, bin_of, bins + 1, names, (size_t)bins + 1);
    fl_arena_free(&arena);
    free(order);
    free(counts);
    return binned;
}

fl_categories *fl_categories_pool(const fl_categories *column, uint32_t least)
{
    uint32_t *classes = fl_categories_counts(column);
    fl_value *names = fl_calloc(column->values.count + 1, sizeof *names);
    names[0] = fl_text(FL_STR("(rare)"));
    for (uint32_t id = 0; id < column->distinct; id++) {
        classes[id] = classes[id] < least ? 0 : id + 1;
        if (id < column->values.count)
            names[id + 1] = column->values.items[id];
    }
    fl_categories *pooled = reclassify(column->ids.items, column->ids.count, classes,
                                       column->distinct + 1, names, column->values.count + 1);
    free(names);
    free(classes);
    return pooled;
}

fl_categories *fl_categories_link(const fl_categories *groups, const uint32_t *links,
                                  uint32_t link_count, uint32_t rows)
{
    if (!groups) {
        uint32_t *same = fl_sequence(link_count);
        fl_categories *linked = reclassify(links, rows, same, link_count, NULL, 0);
        free(same);
        return linked;
    }
    uint32_t *sets = fl_sequence(groups->distinct);
    uint32_t *first_group = fl_calloc(link_count, sizeof *first_group); /* id + 1 */
    for (uint32_t row = 0; row < rows; row++) {
        uint32_t *first = &first_group[links[row]];
        if (*first)
            fl_sets_join(sets, *first - 1, groups->ids.items[row]);
        else
            *first = groups->ids.items[row] + 1;
    }
    for (uint32_t id = 0; id < groups->distinct; id++)
        sets[id] = fl_sets_find(sets, id);
    fl_categories *linked = reclassify(groups->ids.items, rows, sets, groups->distinct,
                                       groups->values.items, groups->values.count);
    free(first_group);
    free(sets);
    return linked;
}

fl_categories *fl_categories_times(const fl_categories *column, fl_date_order order, uint32_t *row,
                                   fl_error *err)
{
    uint32_t *ranks = fl_calloc(column->distinct, sizeof *ranks);
    uint32_t culprit;
    fl_categories *times = NULL;
    if (fl_rank_times(column->values.items, column->distinct, order, ranks, &culprit, err)) {
        times = column_of(column->ids.count);
        times->distinct = column->distinct;
        for (size_t i = 0; i < times->ids.count; i++)
            times->ids.items[i] = ranks[column->ids.items[i]];
    } else {
        *row = first_row_of(column, culprit);
    }
    free(ranks);
    return times;
}
