"""Workbooks, as different programs write them."""

import gzip
import json
import struct

import pytest
from workbooks import OFFICE, Xml, relations, sheet, styled, workbook


def read(fl, sheets, *flags, **parts):
    """The rows, and the warnings."""
    done = fl.run("export", fl.write("a.xlsx", workbook(sheets, **parts)), *flags)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def column(fl, cells, *flags, **parts):
    rows, _ = read(fl, [["n", "x"], *([n, cell] for n, cell in enumerate(cells))], *flags, **parts)
    return [row["x"] for row in rows]


def test_a_cell_keeps_its_kind(fl):
    rows = [["i", "f", "b", "code", "mixed"], ["1", 2, True, "007", 1], [], ["a", 0.5, False, "1"]]
    rows[1][0], rows[3][0] = Xml("<c><v>1.0</v></c>"), Xml("<c><v>2E+3</v></c>")
    rows[3].append(True)
    done = fl.run("export", fl.write("a.xlsx", workbook(rows)))
    assert done.stdout.decode().splitlines() == [
        '{"i":1,"f":2.0,"b":true,"code":"007","mixed":"1"}',
        '{"i":2000,"f":0.5,"b":false,"code":"1","mixed":"TRUE"}',
    ]
    assert "skipped 1 line of empty cells" in done.stderr


def test_numbers_stored_as_text_are_named(fl):
    rows, warnings = read(fl, [["n"], ["1"], ["2"]])
    assert rows == [{"n": "1"}, {"n": "2"}] and "--type n=int" in warnings
    assert read(fl, [["n"], ["1"], [2]], "--type", "n=int") == ([{"n": 1}, {"n": 2}], "")


def test_marks_apply_to_text_and_not_to_stored_numbers(fl):
    flags = "--decimal", ",", "--thousands", "."
    assert column(fl, ["1.234,5", 1.234, "7"], *flags) == [1234.5, 1.234, 7]


def test_shared_strings_lose_their_formatting_guides_and_escapes(fl):
    strings = [
        "<r><rPr><b/></rPr><t>very </t></r>\n<r><t>good</t></r>",
        "<t>東京</t><rPh><t>トウキョウ</t></rPh><phoneticPr/>",
        "<t>a_x000D_\nb _x005F_x000D_ Order_x0020_ID _x00</t>",
        "<t/>",
    ]
    cells = [Xml(f'<c t="s"><v>{i}</v></c>') for i in range(4)]
    expected = ["very good", "東京", "a\r\nb _x000D_ Order_x0020_ID _x00", None]
    assert column(fl, cells, strings=strings) == expected


@pytest.mark.parametrize(
    "code, days, text",
    [
        (14, 45351, "2024-02-29"),
        (14, 59, "1900-02-28"),
        (14, 61, "1900-03-01"),
        (14, 2958465, "9999-12-31"),
        (14, 2958466, 2958466),
        (14, "1e300", 1e300),
        (22, 45351.999999999, "2024-03-01T00:00:00"),
        (22, 45351.500001, "2024-02-29T12:00:00.086000"),
        (31, 45351, "2024-02-29"),
        (32, 0.75, "18:00:00"),
        (46, 1.5, "36:00:00"),
        ("[mm]:ss", -0.25, "-06:00:00"),
        ("mmmm", 45351, "2024-02-29"),
        ("MM:SS", 0.5, "12:00:00"),
        ('[Red]0.0 "hours";d', 1.5, 1.5),
        ("0\\h_d*y", 2, 2),
    ],
)
def test_a_format_makes_a_number_a_date(fl, code, days, text):
    assert column(fl, [styled(1, days)], formats=[code]) == [text]


def test_a_time_that_the_format_hides_is_named(fl):
    rows, warnings = read(fl, [["day"], [styled(1, 45351.5)]], formats=[14])
    assert rows == [{"day": "2024-02-29"}] and "1 cell, at A2, is cut to the date" in warnings


def test_formulas_give_their_cached_values(fl):
    cells = [
        '<c t="str"><f>A1</f><v> a </v></c>',
        '<c t="e"><f>1/0</f><v>#DIV/0!</v></c>',
        '<c t="str"><f>""</f><v/></c>',
        "<c><f>1+1</f><v/></c>",
    ]
    rows, warnings = read(fl, [["n", "x"], *([0, Xml(cell)] for cell in cells)])
    assert [row["x"] for row in rows] == [" a ", "#DIV/0!", None, None]
    assert "1 uncomputed formula, at B5, is read as null" in warnings


def test_merged_cells_and_hidden_rows_are_named(fl):
    hidden = Xml('<row hidden="1"><c r="B5"><v>2</v></c></row>')
    merged = '<mergeCells><mergeCell ref="A1:B1"/><mergeCell ref="A4:A5"/></mergeCells>'
    rows, warnings = read(fl, sheet([["My title"], [], ["a", "b"], ["x", 1], hidden], after=merged))
    assert rows == [{"a": "x", "b": 1}, {"a": None, "b": 2}]
    assert "1 merged range, at A4" in warnings and "1 hidden row, at A5" in warnings


def test_a_table_may_start_anywhere(fl):
    rows = [["Sales by year"], [None, None, "shop", 2020, 2021], [None, None, "A", 1, 2]]
    assert read(fl, rows)[0] == [{"shop": "A", "2020": 1, "2021": 2}]
    assert read(fl, rows, "--no-header", "--header-line", 3)[0] == [{"c0": "A", "c1": 1, "c2": 2}]
    rows = [["Who", None, "What"], ["first", "last", "n"], ["A", "B", 1]]
    assert "--header-line" in read(fl, rows)[1]
    assert read(fl, rows, "--header-line", 2) == ([{"first": "A", "last": "B", "n": 1}], "")
    fl.refuses("info", "a.xlsx", "--header-line", 4, saying="line 4 is past the last row")


def test_prefixes_and_encodings_of_the_xml_do_not_matter(fl):
    text = sheet([["é"], [1]]).replace("<", "<x:").replace("<x:/", "</x:").replace("ns=", "ns:x=")
    parts = {"xl/worksheets/sheet0.xml": text.encode("utf-16"), "xl/styles.xml": None}
    assert read(fl, [], parts=parts) == ([{"é": 1}], "")


def test_sheets_are_chosen_by_name(fl):
    sheets = {"Notes": [], "Q2 & more": [["a"], [1]]}
    rows, warnings = read(fl, sheets)
    assert rows == [] and "--sheet chooses another: `Q2 & more`" in warnings
    assert "`Notes` is empty" in warnings
    assert read(fl, sheets, "--sheet", "q2 & more") == ([{"a": 1}], "")
    fl.refuses("info", "a.xlsx", "--sheet", "Ntoes", saying="did you mean `Notes`")


def test_a_chart_is_no_sheet(fl):
    targets = relations(("chartsheet", "chart.xml"), ("worksheet", "worksheets/sheet1.xml"))
    parts = {"xl/_rels/workbook.xml.rels": targets}
    assert read(fl, {"Chart": [], "Data": [["a"], [1]]}, parts=parts) == ([{"a": 1}], "")


def test_a_workbook_comes_through_a_pipe_packed_or_in_a_folder(fl):
    book, rows = workbook([["a"], [1]]), [{"a": 1}]
    assert fl.rows("export", "-", input=book) == rows
    assert fl.rows("export", fl.write("a.xlsx.gz", gzip.compress(book))) == rows
    assert fl.rows("export", fl.write("a.XLSM", book)) == rows
    fl.write("d/train-1.xlsx", book)
    fl.write("d/train-2.xlsx", workbook([["a"], [0.5]]))
    assert fl.run("export", "d").stdout == b'{"a":1.0}\n{"a":0.5}\n'


def long_rows(last):
    return [["n", "text"], *([n, f"row {n} {'.' * 200}"] for n in range(20_000)), last]


@pytest.mark.parametrize("stated", ["", "A1", "A1:C20002", "A1:Z99999"])
def test_a_late_cell_may_add_a_column_and_change_a_type(fl, stated):
    rows, _ = read(fl, sheet(long_rows([0.5, "end", "note"]), f'<dimension ref="{stated}"/>'))
    assert json.dumps(rows[0]["n"]) == "0.0" and len(rows) == 20_001
    assert rows[-1] == {"n": 0.5, "text": "end", "c2": "note"}


def test_a_cell_outside_the_stated_columns_is_a_bad_row(fl):
    fl.write("a.xlsx", workbook(sheet(long_rows([1, "end", "note"]), '<dimension ref="A1:B9"/>')))
    fl.refuses("export", "a.xlsx", saying="line 20002: cell C20002 is outside")


def test_threads_and_shards_change_nothing(fl):
    fl.write("a.xlsx", workbook(sheet(long_rows([0.5, "end"]), '<dimension ref="A1:B20002"/>')))
    words = "export", "a.xlsx", "--skip-rows", 1500, "--where", "n % 7 != 1"
    whole = fl.run(*words, "--threads", 1, "--save-recipe", "r.fieldlens").stdout
    assert whole.startswith(b'{"n":1500.0,') and whole == fl.run(*words, "--threads", 4).stdout
    assert sorted(fl.run(*words, "--shuffle").stdout.split()) == sorted(whole.split())
    fl.run("plan", "r.fieldlens", "--shards", 3, "-o", "p")
    for shard in range(3):
        fl.run("run", "p", "--shard", shard)
    fl.run("merge", "p")
    shards = sorted(item for item in fl.files("p").items() if item[0].startswith("train-"))
    assert b"".join(content for _, content in shards) == whole


@pytest.mark.parametrize(
    "content, saying",
    [
        (b"", "the file is empty"),
        (b"a,b\n1,2\n", "--format csv"),
        (b"<html><table>", "HTML or XML"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(600), ".xls"),
        (workbook([["a"], [1]])[:-40], "cut short"),
        (workbook(sheet([["a"], [1]])[:-20]), "the workbook is damaged"),
        (workbook([["a"]], parts={"xl/worksheets/sheet0.xml": None}), "lacks its cells"),
        (workbook([["a"]], parts={"xl/workbook.xml": "<document/>"}), "no sheet of cells"),
        (workbook([["a"], [Xml('<c t="s"><v>0</v></c>')]]), "A2 names a string that is missing"),
        (workbook([[Xml('<c r="XFE1"><v>0</v></c>')]]), "outside the columns A to XFD"),
        (workbook('<!DOCTYPE a [<!ENTITY b "c">]><worksheet/>'), "DOCTYPE"),
        (workbook("<a>" * 100), "deeper than the limit"),
        (workbook(f'<a b="{"c" * (5 << 20)}"/>'), "a tag longer than the limit"),
        (workbook([[1, Xml('<c r="XFD1"><v>0</v></c>')]] + [[1]] * 40_000), "500,000,000 cells"),
        (
            workbook(
                [],
                parts={
                    "_rels/.rels": relations(("officeDocument", "xl/workbook.bin")),
                    "xl/workbook.bin": OFFICE,
                },
            ),
            ".xlsb",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_cannot_be_read_is_named(fl, content, saying):
    fl.refuses("export", fl.write("a.xlsx", content), saying=["a.xlsx", saying])


@pytest.mark.parametrize(
    "size, saying", [(3 << 30, "the limit of"), (20, "more than the 20 bytes")]
)
def test_a_sheet_is_held_to_its_stated_size_and_that_to_the_limit(fl, size, saying):
    book = bytearray(workbook([["a"], [1]]))
    struct.pack_into("<I", book, book.rindex(b"PK\1\2") + 24, size)
    fl.refuses("export", fl.write("a.xlsx", bytes(book)), saying=saying)
