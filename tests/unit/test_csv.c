#include "formats/csv/cells.h"
#include "formats/csv/regular.h"
#include "tests/unit/unit.h"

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

/* A record near the end of its text is never taken for regular, so it is cut the slow way. */
TEST(regular_or_not_a_record_is_cut_the_same)
{
    static const char *const pieces[] = {"a",    ",",   "\"",  "\"\"",          "\n",
                                         "\r\n", ",\"", "\",", "some more text"};
    const uint32_t dialect = ',' | FL_CSV_QUOTES;
    fl_random random = {2};
    fl_buf text = {0};
    size_t regular = 0;
    for (int round = 0; round < 50000; round++) {
        fl_record quick = {0}, slow = {0};
        draw_text(&random, pieces, FL_COUNT(pieces), 60, &text);
        if (!fl_csv_cut_regular(',', fl_buf_view(&text), &quick))
            continue;
        regular++;
        fl_csv_cut(dialect, (fl_str){text.data, quick.text.len + 1}, FL_FILE_ENDS, &slow);
        assert_null(slow.flaw);
        assert_int_equal(slow.text.len, quick.text.len);
        assert_int_equal(slow.lines, quick.lines + 1);
    }
    assert_true(regular > 5000);
    fl_buf_free(&text);
}

RUN_TESTS(cmocka_unit_test(the_scan_gives_the_cells_that_libcsv_gives),
          cmocka_unit_test(regular_or_not_a_record_is_cut_the_same))
