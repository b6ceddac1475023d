import pytest


def with_a_null(fl, at):
    rows = [{"id": n, "text": None if n == at else f"text number {n}"} for n in range(at + 9)]
    return fl.write("a.jsonl", rows)


@pytest.mark.parametrize("at", [3, 60_000])
@pytest.mark.parametrize("step", ["--where text|length", "--set n=text|length"])
def test_an_expression_that_fails_is_a_failure_on_every_screen(fl, term, at, step):
    term.start(with_a_null(fl, at), size=(200, 30)).see("text number 0")
    term.keys(":").type(step).keys("Enter")
    for screen in "1234561":
        term.keys(screen).see(f"[{screen} ", f"(row {at})", "! failed", without=["number 0"])
    term.keys("s").see("! fails").keys("Escape u").see("text number 0", without=["failed"])


def test_a_comparison_with_null_is_noted(fl, term):
    term.start(fl.write("a.jsonl", [{"n": 1}, {"n": None}]), "--where", "n > 0", size=(120, 24))
    term.see("a comparison with null is false", "1/1")


def test_exploded_rows_are_numbered_as_the_counter_counts(fl, term):
    term.start(fl.write("a.jsonl", [{"l": ["a", "b", "c"]}, {"l": []}, {"l": ["d", "e"]}]))
    term.see("1/3").keys("U").see("1/5", "0 a", "1 b", "4 e").keys(":").type("3").keys("Enter")
    term.see("> 3 d", "4/5", "row 3, from row 2 (line 3)").keys("3").see("row 3")
