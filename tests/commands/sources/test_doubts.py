"""A value is kept as it was typed. Where that most likely misleads, a warning names the cause."""

import pytest


def column(*cells):
    return "k;n\n" + "".join(f"{at};{cell}\n" for at, cell in enumerate(cells))


NEARLY_NUMBERS = [
    (["10", "9", "n/a", "100"], "`n/a` is no number", "n | float(none)", [9, 10, 100, None]),
    (["10", "9,5", "100"], "`9,5` has a comma", "n | replace(',', '.') | float", [9.5, 10, 100]),
]


@pytest.mark.parametrize("words", [["encode"], ["export", "--sort", "n"]])
@pytest.mark.parametrize(("cells", "cause", "mend", "mended"), NEARLY_NUMBERS)
def test_numbers_that_a_few_cells_make_text(fl, words, cells, cause, mend, mended):
    fl.write("a.csv", column(*cells))
    source = "a.csv", "--type=n=text"
    assert cause in fl.run(*words, *source).stderr
    assert fl.run(words[0], *source, "--set", f"n = {mend}", *words[1:]).stderr == ""
    rows = fl.rows("export", "a.csv", "--set", f"n = {mend}", "--sort", "n")
    assert [row["n"] for row in rows] == mended


@pytest.mark.parametrize("step", ["--where=n == 9", "--where=n not in [9]", "--where=9.0 != n"])
def test_a_number_is_compared_with_the_text_that_spells_it(fl, step):
    fl.write("a.csv", column("10", "9", "n/a"))
    assert "1 row: in --" in fl.run("export", "a.csv", step, "-q").stderr
    assert fl.run("export", "a.csv", "--null=n/a", step, "-q").stderr == ""
    fl.refuses("export", "a.csv", "--where=n > 9", saying=["line 2", "`| float`"])


@pytest.mark.parametrize("words", [["encode"], ["export", "--sort", "n"]])
@pytest.mark.parametrize("cells", [["007", "12", "100"], ["a", "b", "3"], ["1", "2", ""]])
def test_codes_and_words_are_not_taken_for_numbers(fl, words, cells):
    assert fl.run(*words, fl.write("a.csv", column(*cells))).stderr == ""


@pytest.mark.parametrize(
    "words",
    [
        ["encode"],
        ["export", "--class-label", "n"],
        ["split", "--test-size", 0.5, "--stratify", "n"],
        ["split", "--test-size", 0.3, "--group", "n"],
    ],
)
@pytest.mark.parametrize("twin", ["Café", "café ", "cafe\u0301", "ｃａｆé"])
def test_a_category_that_is_typed_in_two_ways(fl, words, twin):
    fl.write("a.csv", column(*["café", "tea", twin] * 4))
    said = fl.run(*words, "a.csv").stderr
    assert "`n` has both" in said and "`café`" in said and f"`{twin}`" in said
    fl.write("a.csv", column(*["café", "tea", "cafe"] * 4))
    assert "warning" not in fl.run(*words, "a.csv").stderr


@pytest.mark.parametrize("command", ["export", "stats"])
@pytest.mark.parametrize("rows", [2, 50_000])
@pytest.mark.parametrize("last", ["Total,x,9", ",SUM:,9", '"Grand total",,9\n,,\n'])
def test_a_last_row_of_totals(fl, command, rows, last):
    fl.write("a.csv", "shop,town,n\n" + "A,Oslo,1\n" * rows + last)
    said = fl.run(command, "a.csv").stderr
    assert f"line {rows + 2} looks like a row of totals" in said and "--exclude-rows" in said


@pytest.mark.parametrize("text", ["a,n\nTotal,1\nB,2\n", "word\nsum\n", "a,n\nTotal Recall,1\n"])
def test_other_rows_are_not_taken_for_totals(fl, text):
    assert fl.run("export", fl.write("a.csv", text)).stderr == ""
