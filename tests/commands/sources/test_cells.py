"""The cell options, and delimited files as people save them."""

import json

import pytest


def read(fl, text, *flags, name="a.csv"):
    """The rows, and the warnings."""
    done = fl.run("export", fl.write(name, text), *flags)
    return [json.loads(line) for line in done.stdout.splitlines()], done.stderr


def column(fl, cells, *flags, separator=";"):
    """As JSON, so that 1 and 1.0 differ."""
    text = f"n{separator}x\n" + "".join(f"{n}{separator}{cell}\n" for n, cell in enumerate(cells))
    rows, warnings = read(fl, text, *flags)
    return json.dumps([row["x"] for row in rows]), warnings


@pytest.mark.parametrize(
    "cells, flags, values",
    [
        (["1", "NA", "-"], ["--null", "NA,-"], "[1, null, null]"),
        (["1", "NA", "-"], ["--null", "NA", "--null", "-"], "[1, null, null]"),
        (["NAME", " NA "], ["--null", "NA", "--trim"], '["NAME", null]'),
        ([" 1\u00a0", '  "2" '], ["--trim"], "[1, 2]"),
        (["1,204", "7"], ["--thousands", ","], "[1204, 7]"),
        (["1,204", "7"], ["--decimal", ","], "[1.204, 7.0]"),
        (["1\u202f204,5", "2 000"], ["--decimal", ",", "--thousands", " "], "[1204.5, 2000.0]"),
        (["05.03.2024"], ["--decimal", ",", "--thousands", "."], '["05.03.2024"]'),
        (["007", "+8", "9.0"], ["--type", "x=int"], "[7, 8, 9]"),
        (["1", "2"], ["--type", "x=float"], "[1.0, 2.0]"),
        (["1", "FALSE"], ["--type", "x=bool"], "[true, false]"),
        (["1.10", ""], ["--type", "x=text"], '["1.10", null]'),
        (["1", ""], ["--no-infer", "--type", "x=int"], "[1, null]"),
        (["kg", "1"], ["--skip-rows", 1], "[1]"),
        (["1", "nan", "-inf"], [], "[1.0, NaN, -Infinity]"),
    ],
)
def test_cell_options(fl, cells, flags, values):
    assert column(fl, cells, *flags) == (values, "")


@pytest.mark.parametrize(
    "cells, values, saying",
    [
        (["1", "n/a", "2"], '["1", "n/a", "2"]', ["`n/a` on line 3", "--null 'n/a'"]),
        (["kg", "1", "2"], '["kg", "1", "2"]', ["`kg` on line 2", "--skip-rows 1"]),
        (["1", " 2"], '["1", " 2"]', ["--trim"]),
        (["1,5", "2"], "[1.5, 2.0]", ["read as decimal marks"]),
        (["1,204", "2"], '["1,204", "2"]', ["--thousands , or --decimal ,"]),
        (["1.234,5", "2"], '["1.234,5", "2"]', ["--decimal , --thousands ."]),
        (["1.200", "15.000", "3"], "[1.2, 15.0, 3.0]", ["if they mark thousands"]),
    ],
)
def test_a_column_in_doubt_names_its_cause_and_its_flag(fl, cells, values, saying):
    found, warnings = column(fl, cells)
    assert found == values and all(part in warnings for part in ["`x`", *saying]), warnings


@pytest.mark.parametrize("cells", [["1.5", "1.200"], ["0.125"], ["007", "12"], ["a", "b", "1"]])
def test_an_ordinary_column_has_no_warning(fl, cells):
    assert column(fl, cells)[1] == ""


@pytest.mark.parametrize("command", ["info", "stats", "check", "export"])
def test_every_command_names_a_late_cell(fl, command):
    fl.write("a.csv", "n,text\n" + "1,some words\n" * 50_000 + "#N/A,end\n")
    assert "`#N/A` on line 50002" in fl.run(command, "a.csv").stderr


def test_a_cell_that_does_not_fit_its_type_is_a_bad_row(fl):
    fl.write("a.csv", "n,m\n1,2\n4.5,x\n")
    fl.refuses("export", "a.csv", "--type", "n=int", saying=["line 3", "`n`", "`4.5`"])
    assert fl.rows("export", "a.csv", "--type", "n=int", "--skip-bad-rows") == [{"n": 1, "m": 2}]


def test_a_wrong_option_is_refused(fl):
    fl.write("a.csv", "name\n1\n")
    fl.refuses("info", "a.csv", "--type", "nmae=int", saying="did you mean `name`")
    fl.refuses("info", "a.csv", "--type", "name=date", saying="int, float, bool or", status=2)
    fl.refuses("info", "a.csv", "--decimal", "comma", saying="one character", status=2)
    fl.refuses("info", "a.csv", "--thousands", ".", saying="give --decimal another", status=2)
    fl.refuses("info", "a.csv", "--header-line", 3, saying="line 3 is past the last row")


def test_a_flag_for_another_format_gets_a_warning(fl):
    rows, warnings = read(fl, [{"a": " 1"}], "--trim", "--type", "b=int", name="a.jsonl")
    assert rows == [{"a": " 1"}] and "--trim has no effect on jsonl" in warnings
    assert "--type has no effect" in warnings
    assert "--sheet has no effect on csv" in read(fl, "a\n1\n", "--sheet", "x")[1]


def test_changed_cells_are_written_as_their_values(fl):
    fl.write("a.csv", "a;b;c\n1.204,50; x ;NA\n")
    flags = "--decimal", ",", "--thousands", ".", "--trim", "--null", "NA"
    assert fl.run("export", "a.csv", *flags, "--to", "csv").stdout == b"a,b,c\n1204.50,x,\n"


def test_a_recipe_keeps_the_options(fl):
    fl.write("a.csv", 'a "title\nn,m\nkg,g\n1,-\n')
    flags = "--header-line", 2, "--skip-rows", 1, "--null", "-", "--type", "n=text"
    rows = fl.rows("export", "a.csv", *flags, "--save-recipe", "r.fieldlens")
    assert rows == fl.rows("run", "r.fieldlens") == [{"n": "1", "m": None}]


@pytest.mark.parametrize("first", ["sep=|", '\ufeff"sep=|"', "SEP=||"])
def test_a_sep_line_gives_the_delimiter(fl, first):
    assert read(fl, f"{first}\r\na|b,c\r\n1|x,y\r\n") == ([{"a": 1, "b,c": "x,y"}], "")
    assert read(fl, f"{first}\n1|2\n", "--no-header") == ([{"c0": 1, "c1": 2}], "")


@pytest.mark.parametrize("title", ["Sales by year", "Sales by year,,"])
def test_years_below_a_title_are_names(fl, title):
    rows, warnings = read(fl, f"{title}\nshop,2020,2021\nA,1,2\n")
    assert rows == [{"shop": "A", "2020": 1, "2021": 2}] and "line 2 is taken" in warnings


def test_the_first_line_can_be_made_the_header(fl):
    rows, _ = read(fl, "my text,,\na,b,c\nd,e,f\n", "--header-line", 1)
    assert rows[0] == {"my text": "a", "c1": "b", "c2": "c"}


@pytest.mark.parametrize(
    "text, saying",
    [
        ("a|b\n1|2\n3|4\n", "--delimiter '|'"),
        ("a b c\n1 2 3\n4 5 6\n", "--delimiter ' '"),
        ('"a,b"\n"1,2"\n"3,4"\n', "each line is one quoted cell"),
        ("7,0,3\n4,5,6\n", "--no-header"),
        ("a ,b\n1,2\n", "--trim"),
        ("Who,,What,\na,b,c,d\n1,2,3,4\n", "--header-line"),
    ],
)
def test_a_layout_in_doubt_is_named(fl, text, saying):
    assert saying in read(fl, text)[1]


@pytest.mark.parametrize("text", ["full name\nAnn Lee\nBo Yu\n", "0,1\n5,3\n", "[id],{a}\n1,2\n"])
def test_an_ordinary_layout_has_no_warning(fl, text):
    assert read(fl, text)[1] == ""


@pytest.mark.parametrize(
    "text, saying",
    [
        ("```\na,b\n1,2\n```\n", "--header-line"),
        ("# by me, today\n# second\na,b,c\n1,2,3\n", "--header-line"),
        ('{"a": 1}\n{"a": 2}\n', "--format json"),
        ("<!DOCTYPE html>\n<html>\n", "a web page"),
    ],
)
def test_what_is_no_table_is_refused_with_its_flag(fl, text, saying):
    fl.refuses("export", fl.write("a.csv", text), saying=saying)


def card(fl, options, text, name="a.csv"):
    fl.write(f"d/{name}", text)
    config = f"- config_name: default\n  data_files: {name}\n  {options}"
    fl.write("d/README.md", f"---\nconfigs:\n{config}\n---\n")
    return "d"


def test_a_flag_wins_over_a_card(fl):
    folder = card(fl, "na_values: [x]\n  skiprows: 1", "p,q\na,b\nx,y\n")
    assert fl.rows("export", folder) == [{"a": None, "b": "y"}]
    assert fl.rows("export", folder, "--null", "y") == [{"a": "x", "b": None}]
    assert fl.rows("export", folder, "--header-line", 1)[0] == {"p": "a", "q": "b"}


def test_a_cards_option_that_we_lack_is_named(fl):
    fl.refuses("export", card(fl, "skipfooter: 1", "a\n1\n"), saying="`skipfooter: 1`")
    assert "`colour` is no option" in fl.run("export", card(fl, "colour: red", "a\n1\n")).stderr


def test_a_card_names_the_columns_of_conll(fl):
    options = "column_names: [tokens, tags]\n  delimiter: '|'\n  comment_prefix: '#'"
    folder = card(fl, options, "# first\nNew York|LOC\n", "a.conll")
    (row,) = fl.rows("export", folder)
    assert (row["tokens"], row["tags"]) == (["New York"], ["LOC"])


@pytest.mark.parametrize(
    "text, is_doubted",
    [
        ("ham,Call me\nham,Ok\nspam,Win\nham,Later\n", True),
        ("3,Oil rises\n3,Oil falls\n2,A win\n3,Oil stays\n", True),
        ("text,0,1\na,0,1\nb,0,1\nc,1,0\n", False),
        ("a,b\nx,y\na,b\nx,y\na,b\n", False),
        ("word,n\n" + "word,1\n" * 2 + "other,2\n" * 300, False),
    ],
)
def test_a_header_that_recurs_in_its_column_is_doubted(fl, text, is_doubted):
    fl.write("a.csv", text)
    assert ("--no-header" in fl.run("export", "a.csv").stderr) == is_doubted
    assert "--no-header" not in fl.run("export", "a.csv", "--header-line", 1).stderr
