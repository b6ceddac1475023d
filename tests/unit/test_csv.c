#include <stdlib.h>

#include "base/wide.h"
#include "formats/csv/to_json.h"
#include "formats/csv/types.h"
#include "tests/unit/unit.h"
#include "value/json.h"

static void note_cell(void *bytes, size_t len, void *out)
{
    fl_buf_add(out, bytes, len);
    fl_buf_char(out, '|');
}

static void note_end(int terminator, void *out)
{
    (void)terminator;
    fl_buf_char(out, '$');
}

static int is_never_space(unsigned char c)
{
    (void)c;
    return 0;
}

static void draw_table(fl_random *random, fl_buf *out)
{
    static const char *const plain[] = {"a", " ", "a longer run of plain text", "茶", "#", "5\""},
                             *const quoted[] = {"a",  ",",    "\"\"",
                                                "\n", "\r\n", "a longer run of plain text"};
    static const char *const ends[] = {",", ",", ",x\n", ",x\r\n", ",x\r", ",x\n\n"};
    fl_buf cell = {0};
    out->len = 0;
    for (int i = 0; i < 12; i++) {
        bool quotes = fl_random_below(random, 2);
        draw_text(random, quotes ? quoted : plain, FL_COUNT(plain), 4, &cell);
        fl_buf_printf(out, quotes ? "\"%s\"%s" : "%s%s", fl_buf_cstr(&cell),
                      ends[fl_random_below(random, FL_COUNT(ends))]);
    }
    fl_buf_char(out, 'x');
    fl_buf_free(&cell);
}

TEST(the_scan_gives_the_cells_that_libcsv_gives)
{
    const uint32_t dialect = ',' | FL_CSV_QUOTES;
    fl_random random = {1};
    fl_buf table = {0}, ours = {0}, theirs = {0};
    fl_csv_cells cells = {0};
    fl_arena arena = {0};
    for (int round = 0; round < 3000; round++, ours.len = theirs.len = 0) {
        struct csv_parser parser;
        draw_table(&random, &table);
        csv_init(&parser, 0);
        csv_set_space_func(&parser, is_never_space);
        csv_parse(&parser, table.data, table.len, note_cell, note_end, &theirs);
        csv_fini(&parser, note_cell, note_end, &theirs);
        csv_free(&parser);
        for (fl_str rest = fl_buf_view(&table); rest.len > 0;) {
            fl_record record = {0};
            if (fl_csv_cut(dialect, rest, FL_FILE_ENDS, &record) == FL_CUT_RECORD) {
                assert_null(record.flaw);
                fl_csv_split(&cells, dialect, record.text, &arena);
                for (size_t i = 0; i < cells.count; i++)
                    note_cell((void *)cells.cells.items[i].ptr, cells.cells.items[i].len, &ours);
                note_end(0, &ours);
            }
            rest = fl_str_from(rest, record.size);
        }
        assert_string_equal(fl_buf_cstr(&ours), fl_buf_cstr(&theirs));
    }
    fl_csv_cells_free(&cells);
    fl_arena_free(&arena);
    fl_buf_free(&table);
    fl_buf_free(&ours);
    fl_buf_free(&theirs);
}

static fl_window open_window(void)
{
    return (fl_window){.records = fl_calloc(FL_CHUNK_ROWS, sizeof(fl_record))};
}

/* Cuts one run from byte `from`. What lies past the end must not matter. */
static void cut_window(fl_window *window, fl_run_cutter *cut, uint32_t dialect, size_t from)
{
    memset(fl_buf_reserve(&window->bytes, FL_WIDE), "\"\n,1"[window->bytes.len % 4], FL_WIDE);
    window->at = from;
    window->chunk = (fl_chunk){.dialect = dialect};
    cut(window, window->bytes.len);
}

static void close_window(fl_window *window)
{
    fl_buf_free(&window->bytes);
    free(window->records);
    free(window->delimiters.items);
}

static void check_cells(const fl_window *window, const fl_record *record, fl_arena *arena)
{
    fl_csv_cells slow = {0};
    fl_str *quick = FL_ARENA_ARRAY(arena, fl_str, record->cells);
    fl_csv_split(&slow, window->chunk.dialect, record->text, arena);
    assert_int_equal(record->cells, slow.count);
    fl_find_cells(window, record, record->cells, quick);
    for (size_t i = 0; i < slow.count; i++) {
        fl_str cell = fl_cell_inside(window->chunk.dialect, quick[i]);
        assert_true(fl_str_eq(record->has_escapes ? fl_csv_undouble(cell, arena) : cell,
                              slow.cells.items[i]));
    }
    fl_csv_cells_free(&slow);
}

TEST(a_run_is_cut_as_its_records_are_one_by_one)
{
    static const char *const pieces[] = {
        "a",    ",",  "\n",  "\r\n", ",\"b,\n\"\"\",", "some more text", ",\"c\"\n", " ", "\"",
        "\"\"", "\r", ",\"", "\","};
    static const uint32_t dialects[] = {0, ',', ',' | FL_CSV_QUOTES, ',' | FL_CSV_QUOTES};
    fl_random random = {2};
    fl_window window = open_window();
    fl_arena arena = {0};
    size_t regular = 0;
    for (size_t round = 0; round < 20000; round++, fl_arena_reset(&arena)) {
        uint32_t dialect = dialects[round % FL_COUNT(dialects)];
        draw_text(&random, pieces, round % 3 ? 8 : FL_COUNT(pieces), 90, &window.bytes);
        size_t from = round % 5 ? 0 : fl_random_below(&random, window.bytes.len + 1);
        cut_window(&window, dialect ? fl_cut_regular_csv : fl_cut_regular_lines, dialect, from);
        fl_str rest = fl_str_from(fl_buf_view(&window.bytes), from);
        for (const fl_record *quick = window.records; quick < window.records + window.chunk.rows;
             quick++, regular++) {
            fl_record slow = {0};
            assert_int_equal(
                (dialect ? fl_csv_cut : fl_cut_line)(dialect, rest, FL_FILE_ENDS, &slow),
                FL_CUT_RECORD);
            assert_null(slow.flaw);
            assert_ptr_equal(quick->text.ptr, slow.text.ptr);
            assert_int_equal(quick->text.len, slow.text.len);
            assert_int_equal(quick->size, slow.size);
            assert_int_equal(quick->lines, slow.lines);
            if (dialect)
                check_cells(&window, quick, &arena);
            rest = fl_str_from(rest, slow.size);
        }
    }
    assert_true(regular > 20000);
    close_window(&window);
    fl_arena_free(&arena);
}

TEST(a_written_cell_has_the_kind_the_value_and_the_json_of_a_parsed_one)
{
    static const char *const pieces[] = {"0", "0", "000",  "1",     "59", "1234567", ".",  ".",
                                         "-", "e", "true", "false", "\\", "\"\"",    "\t", "é"};
    const fl_type *const types[] = {&fl_type_int64, &fl_type_float64, &fl_type_bool,
                                    &fl_type_string, &fl_type_null};
    fl_random random = {3};
    fl_buf cell = {0}, written = {0}, expected = {0}, got = {0};
    fl_arena arena = {0};
    for (size_t round = 0; round < 60000;
         round++, written.len = expected.len = got.len = 0, fl_arena_reset(&arena)) {
        fl_cells_printer printer = {0};
        fl_field field = {FL_STR("k"), types[round % FL_COUNT(types)]};
        draw_text(&random, pieces, round % 3 ? 9 : FL_COUNT(pieces), round % 7 ? 5 : 20, &cell);
        fl_buf_printf(&written, "\"%s\"1.2345678901234567", fl_buf_cstr(&cell));
        fl_str item = {written.data, cell.len + 2}, inside = {written.data + 1, cell.len};
        fl_cells cells = {item, fl_type_struct(&field, 1, &arena), &item, ',' | FL_CSV_QUOTES,
                          .has_escapes = memchr(inside.ptr, '"', inside.len)};
        fl_member parsed;
        fl_value value, row = fl_cells_read(&cells, NULL, 1, &arena);
        assert_int_equal(fl_csv_kind(inside), fl_csv_classify(inside, &value));
        fl_csv_read_cell(fl_csv_undouble(inside, &arena), &field, false, &arena, &parsed);
        assert_string_equal(fl_cstr(row.members->spelling).ptr, fl_cstr(parsed.spelling).ptr);
        value = fl_map(&parsed, 1);
        fl_json_write(&value, &expected);
        fl_json_write(&row, &got);
        assert_string_equal(fl_buf_cstr(&got), fl_buf_cstr(&expected));
        got.len = 0;
        fl_cells_to_json(&printer, &cells, &got);
        assert_string_equal(fl_buf_cstr(&got), fl_buf_cstr(&expected));
        fl_cells_printer_free(&printer);
    }
    fl_buf_free(&cell);
    fl_buf_free(&written);
    fl_buf_free(&expected);
    fl_buf_free(&got);
    fl_arena_free(&arena);
}

RUN_TESTS(cmocka_unit_test(the_scan_gives_the_cells_that_libcsv_gives),
          cmocka_unit_test(a_run_is_cut_as_its_records_are_one_by_one),
          cmocka_unit_test(a_written_cell_has_the_kind_the_value_and_the_json_of_a_parsed_one))
