#include <math.h>

#include "batch/collate.h"
#include "formats/columnar/columns.h"
#include "formats/parquet/pager.h"
#include "stream/pass.h"
#include "tests/unit/unit.h"
#include "value/array.h"
#include "value/compare.h"
#include "value/infer.h"
#include "value/json.h"
#include "value/serial_type.h"

/* The same numbers in both forms. */
typedef struct {
    fl_value array, list;
} twins;

static fl_value draw_item(fl_random *random, fl_kind kind)
{
    static const double reals[] = {0, 1, -0.0, 0.1, -3, 1e300, NAN, INFINITY};
    int64_t bits = (int64_t)fl_random_next(random) >> fl_random_below(random, 64);
    return kind == FL_DOUBLE_ARRAY  ? fl_double(reals[fl_random_below(random, FL_COUNT(reals))])
           : kind == FL_INT8_ARRAY  ? fl_int((int8_t)bits)
           : kind == FL_INT32_ARRAY ? fl_int((int32_t)bits)
                                    : fl_int(bits);
}

static fl_kind draw_kind(fl_random *random)
{
    return (fl_kind)(FL_INT8_ARRAY + fl_random_below(random, 4));
}

static twins draw_numbers(fl_random *random, fl_kind kind, size_t count, fl_arena *arena)
{
    fl_value *items = FL_ARENA_ARRAY(arena, fl_value, count);
    void *numbers = fl_arena_array(arena, count, fl_item_width(kind));
    for (size_t i = 0; i < count; i++)
        fl_set_item(kind, numbers, i, items[i] = draw_item(random, kind));
    return (twins){fl_array(kind, numbers, count), fl_list(items, count)};
}

static fl_value row_of(const char *key, fl_value value, fl_arena *arena)
{
    return fl_map_with(&(fl_value){.kind = FL_MAP}, fl_cstr(key), value, arena);
}

static twins draw_nested(fl_random *random, fl_arena *arena)
{
    twins made = draw_numbers(random, draw_kind(random), fl_random_below(random, 4), arena);
    for (uint64_t depth = fl_random_below(random, 3); depth > 0; depth--) {
        fl_value pairs[] = {fl_null(), made.array, fl_null(), made.list};
        const fl_value *kept = fl_arena_copy(arena, pairs, sizeof pairs);
        made = fl_random_below(random, 2)
                   ? (twins){fl_list(kept, 2), fl_list(kept + 2, 2)}
                   : (twins){row_of("a", made.array, arena), row_of("a", made.list, arena)};
    }
    return made;
}

static void assert_same_bytes(const fl_buf *a, const fl_buf *b)
{
    assert_true(fl_str_eq(fl_buf_view(a), fl_buf_view(b)));
}

static void assert_same(void (*print)(const fl_value *, fl_buf *), fl_value a, fl_value b)
{
    fl_buf x = {0}, y = {0};
    print(&a, &x);
    print(&b, &y);
    assert_same_bytes(&x, &y);
    fl_buf_free(&x);
    fl_buf_free(&y);
}

static void print_saved(const fl_value *value, fl_buf *out)
{
    fl_put_value(out, *value);
}

static void print_type(const fl_value *value, fl_buf *out)
{
    fl_arena arena = {0};
    fl_inference *seen = fl_inference_new();
    fl_value row = row_of("x", *value, &arena);
    fl_inference_observe(seen, &row);
    fl_type_save(fl_inference_schema(seen, NULL, &arena), out);
    fl_inference_free(seen);
    fl_arena_free(&arena);
}

TEST(an_array_equals_its_list)
{
    fl_random random = {1};
    fl_arena arena = {0};
    for (int round = 0; round < 5000; round++, fl_arena_reset(&arena)) {
        twins a = draw_nested(&random, &arena), b = draw_nested(&random, &arena);
        int order = fl_value_compare(&a.list, &b.list);
        assert_int_equal(fl_value_compare(&a.array, &a.list), 0);
        assert_int_equal(fl_value_compare(&a.array, &b.array), order);
        assert_int_equal(fl_value_compare(&a.list, &b.array), order);
        assert_string_equal(fl_kind_name(a.array.kind), fl_kind_name(a.list.kind));
        assert_same(fl_value_key, a.array, a.list);
        assert_same(fl_json_write, a.array, a.list);
        assert_same(print_type, a.array, a.list);
        assert_same(print_saved, fl_expand_arrays(&a.array, &arena), a.list);
    }
    fl_arena_free(&arena);
}

TEST(a_copied_or_saved_array_outlives_the_original)
{
    fl_random random = {2};
    for (int round = 0; round < 2000; round++) {
        fl_arena first = {0}, second = {0};
        fl_buf saved = {0};
        twins made = draw_nested(&random, &first);
        fl_value list = fl_value_copy(&made.list, &second),
                 copy = fl_value_copy(&made.array, &second);
        fl_put_value(&saved, made.array);
        fl_arena_free(&first);
        fl_str rest = fl_buf_view(&saved);
        assert_same(fl_json_write, copy, list);
        assert_same(print_saved, fl_take_value(&rest, &second), copy);
        assert_int_equal(rest.len, 0);
        fl_buf_free(&saved);
        fl_arena_free(&second);
    }
}

static fl_schema *schema_of(const char *key, const fl_type *item, fl_arena *arena)
{
    return fl_type_struct(&(fl_field){fl_cstr(key), fl_type_list(item, arena)}, 1, arena);
}

TEST(batches_and_sequences_of_arrays_equal_those_of_lists)
{
    enum { ROWS = 4, LONGEST = 6 };
    fl_random random = {3};
    fl_arena arena = {0};
    for (int round = 0; round < 4000; round++, fl_arena_reset(&arena)) {
        const char *key = round % 2 ? "input_ids" : "labels";
        const fl_schema *schema = schema_of(key, &fl_type_int64, &arena);
        fl_padder padder = {schema, fl_random_below(&random, 2), fl_random_below(&random, 2),
                            draw_item(&random, FL_INT64_ARRAY).integer};
        fl_packing packing = {(uint64_t)ROWS * LONGEST, .schema = schema,
                              .lists = {{.name = fl_cstr(key)}}, .list_count = 1};
        fl_value arrays[ROWS], lists[ROWS];
        fl_token_range ranges[ROWS];
        fl_kind usual = draw_kind(&random);
        for (size_t i = 0; i < ROWS; i++) {
            ranges[i].to = 1 + (uint32_t)fl_random_below(&random, LONGEST);
            ranges[i].from = (uint32_t)fl_random_below(&random, ranges[i].to);
            twins made =
                draw_numbers(&random, fl_random_below(&random, 8) ? usual : draw_kind(&random),
                             ranges[i].to + fl_random_below(&random, 2), &arena);
            arrays[i] = row_of(key, fl_random_below(&random, 8) ? made.array : made.list, &arena);
            lists[i] = row_of(key, made.list, &arena);
        }
        assert_same(fl_json_write, fl_make_batch(&padder, fl_cstr(key), arrays, ROWS, &arena),
                    fl_make_batch(&padder, fl_cstr(key), lists, ROWS, &arena));
        assert_same(fl_json_write,
                    fl_make_sequence(&padder, &packing, arrays, ranges, ROWS, &arena),
                    fl_make_sequence(&padder, &packing, lists, ranges, ROWS, &arena));
    }
    fl_arena_free(&arena);
}

TEST(a_list_of_arrays_is_padded_as_a_list_of_lists)
{
    fl_random random = {6};
    fl_arena arena = {0};
    twins pair = draw_numbers(&random, FL_INT32_ARRAY, 2, &arena);
    fl_value empty = row_of("offsets", fl_list(NULL, 0), &arena),
             arrays[] = {empty, row_of("offsets", fl_list(&pair.array, 1), &arena)},
             lists[] = {empty, row_of("offsets", fl_list(&pair.list, 1), &arena)};
    fl_padder padder = {schema_of("offsets", &fl_type_mixed, &arena), .pads = true};
    fl_value batch = fl_make_batch(&padder, FL_STR(""), arrays, 2, &arena);
    assert_int_equal(batch.members->value.items->items->kind, FL_LIST);
    assert_same(fl_json_write, batch, fl_make_batch(&padder, FL_STR(""), lists, 2, &arena));
    fl_arena_free(&arena);
}

static void assert_same_columns(const fl_column *a, const fl_column *b)
{
    assert_int_equal(a->length, b->length);
    assert_int_equal(a->nulls, b->nulls);
    assert_same_bytes(&a->valid, &b->valid);
    assert_same_bytes(&a->offsets, &b->offsets);
    assert_same_bytes(&a->data, &b->data);
    for (size_t i = 0; i < a->child_count; i++)
        assert_same_columns(&a->children[i], &b->children[i]);
}

static const fl_type *draw_type(fl_random *random, fl_arena *arena)
{
    uint8_t bits = (uint8_t)(8 << fl_random_below(random, 4));
    return fl_type_new(
        bits > 8 && fl_random_below(random, 3) == 0
            ? (fl_type){FL_TYPE_FLOAT, .bits = bits}
            : (fl_type){FL_TYPE_INT, .bits = bits, .is_unsigned = fl_random_below(random, 4) == 0},
        arena);
}

/* The arrays go through a thread's columns, a few rows at a time; the lists go straight in. */
TEST(arrays_are_stored_or_refused_as_their_lists_are)
{
    fl_random random = {4};
    fl_arena arena = {0};
    atomic_uint note = 0;
    fl_error err;
    for (int round = 0; round < 2000; round++, fl_arena_reset(&arena)) {
        const fl_schema *schema = schema_of("x", draw_type(&random, &arena), &arena);
        fl_kind kind = draw_kind(&random);
        fl_column chunk, appended, direct;
        pq_layout layout;
        fl_columns_init_wide(&chunk, schema);
        fl_columns_init(&appended, schema);
        fl_columns_init(&direct, schema);
        pq_layout_make(schema, &layout);
        pq_rows arrays = pq_rows_new(schema, &layout), lists = pq_rows_new(schema, &layout);
        bool ok = true;
        for (size_t count = 1, size, same_size; ok && count <= 20; count++) {
            twins made = draw_numbers(&random, kind, fl_random_below(&random, 20), &arena);
            made = fl_random_below(&random, 8) ? made : (twins){fl_null(), fl_null()};
            made = (twins){row_of("x", made.array, &arena), row_of("x", made.list, &arena)};
            ok = fl_columns_add_row(&direct, &made.list, &note, &size, &err);
            assert_int_equal(fl_columns_add_row(&chunk, &made.array, &note, &same_size, &err), ok);
            assert_int_equal(pq_shred(&arrays, &made.array, &note, &err), ok);
            assert_int_equal(pq_shred(&lists, &made.list, &note, &err), ok);
            if (!ok || (count < 20 && fl_random_below(&random, 4)))
                continue;
            fl_columns_append(&appended, &chunk, appended.length, count);
            assert_int_equal(size, same_size);
            assert_same_columns(&appended, &direct);
            assert_same_bytes(&arrays.leaves->entries.values, &lists.leaves->entries.values);
            assert_same_bytes(&arrays.leaves->row_sizes, &lists.leaves->row_sizes);
        }
        pq_rows_free(&arrays);
        pq_rows_free(&lists);
        fl_arena_free(&layout.arena);
        fl_columns_free(&chunk);
        fl_columns_free(&appended);
        fl_columns_free(&direct);
    }
    fl_arena_free(&arena);
}

/* At 9 bytes an id, 30 rows fill a page of 256 KiB, and 2,797 a row group of 24 MiB. The last row
 * fills a page too, so that the second group ends with no page open. */
TEST(pages_and_row_groups_end_where_they_always_have)
{
    enum { IDS = 1000, PAGE_ROWS = 30, GROUP_ROWS = 2797, ROWS = GROUP_ROWS + 2 * PAGE_ROWS };
    fl_random random = {5};
    fl_arena arena = {0};
    atomic_uint note = 0;
    fl_error err;
    const fl_schema *schema = schema_of("x", &fl_type_int64, &arena);
    fl_value row = row_of("x", draw_numbers(&random, FL_INT32_ARRAY, IDS, &arena).array, &arena);
    pq_layout layout;
    pq_layout_make(schema, &layout);
    pq_rows rows = pq_rows_new(schema, &layout);
    pq_pager pager = pq_pager_new(&layout);
    pq_cut_pages cut = {0};
    for (size_t count = 1; count <= ROWS; count++) {
        assert_true(pq_shred(&rows, &row, &note, &err));
        if (count == ROWS || fl_random_below(&random, 50) == 0) {
            pq_pager_add(&pager, &rows, &cut);
            pq_rows_clear(&rows);
        }
    }
    pq_pager_end_group(&pager, &cut);
    const pq_cut_page *page = cut.pages.items;
    for (size_t left = ROWS, group; (group = FL_MIN(left, GROUP_ROWS)) > 0; left -= group) {
        for (size_t first = 0; first < group; first += PAGE_ROWS, page++) {
            assert_int_equal(page->first_row, first);
            assert_int_equal(page->count, IDS * FL_MIN(group - first, PAGE_ROWS));
        }
        assert_int_equal(page->group_rows, group);
        page++;
    }
    assert_ptr_equal(page, cut.pages.items + cut.pages.count);
    pq_cut_pages_free(&cut);
    pq_pager_free(&pager);
    pq_rows_free(&rows);
    fl_arena_free(&layout.arena);
    fl_arena_free(&arena);
}

static bool give_array(const void *state, void *local, const fl_row *row, fl_emitter *out,
                       fl_error *err)
{
    (void)state, (void)local;
    static const int8_t numbers[] = {1, 2};
    fl_row made = fl_row_with(row, row_of("x", fl_array(FL_INT8_ARRAY, numbers, 2), out->arena));
    return fl_emit(out, &made, err);
}

static bool note_kind(void *kind, void *partial, const fl_row *row, fl_arena *arena, fl_error *err)
{
    (void)partial, (void)arena, (void)err;
    *(fl_kind *)kind = row->value.members->value.kind;
    return true;
}

static bool pass_on(const void *kind, void *local, const fl_row *row, fl_emitter *out,
                    fl_error *err)
{
    return note_kind((void *)kind, local, row, NULL, err) && fl_emit(out, row, err);
}

static fl_stream *then(fl_stream *input, const fl_map_ops *map, unsigned traits, void *state)
{
    fl_error err;
    fl_operator *op = fl_operator_new("test");
    op->map = map;
    op->traits = traits | FL_ONE_TO_ONE;
    op->state = state;
    fl_stream *stream = fl_stream_apply(input, op, &err);
    fl_operator_unref(op);
    fl_stream_unref(input);
    return stream;
}

TEST(arrays_reach_only_those_who_take_them)
{
    static const fl_map_ops giving = {.map = give_array}, passing = {.map = pass_on};
    fl_arena arena = {0};
    fl_error err;
    fl_row row = {.value.kind = FL_MAP};
    for (unsigned choice = 0; choice < 4; choice++) {
        bool map_takes = choice & 1, pass_takes = choice & 2;
        fl_kind in_map = FL_NULL, in_pass = FL_NULL;
        fl_stream *given =
            then(fl_stream_of_rows(schema_of("x", &fl_type_int64, &arena), &row, 1, 1), &giving,
                 FL_GIVES_ARRAYS, NULL);
        fl_stream *stream = then(fl_stream_skip_bad_rows(given), &passing,
                                 map_takes ? FL_TAKES_ARRAYS : 0, &in_map);
        fl_pass pass = {.reads = FL_ALL_FIELDS,
                        .context = &in_pass,
                        .add = note_kind,
                        .takes_arrays = pass_takes};
        assert_true(fl_pass_run(stream, &pass, NULL, &err));
        assert_int_equal(in_map, map_takes ? FL_INT8_ARRAY : FL_LIST);
        assert_int_equal(in_pass, map_takes && pass_takes ? FL_INT8_ARRAY : FL_LIST);
        fl_stream_unref(stream);
        fl_stream_unref(given);
    }
    fl_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(an_array_equals_its_list),
          cmocka_unit_test(a_copied_or_saved_array_outlives_the_original),
          cmocka_unit_test(batches_and_sequences_of_arrays_equal_those_of_lists),
          cmocka_unit_test(a_list_of_arrays_is_padded_as_a_list_of_lists),
          cmocka_unit_test(arrays_are_stored_or_refused_as_their_lists_are),
          cmocka_unit_test(pages_and_row_groups_end_where_they_always_have),
          cmocka_unit_test(arrays_reach_only_those_who_take_them))
