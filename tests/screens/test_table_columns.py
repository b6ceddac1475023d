import re

import pytest


@pytest.fixture
def wide(fl):
    return fl.write("wide.jsonl", [{f"c{n}": f"v{n}" for n in range(300)}] * 40)


def header(term):
    return re.findall(r"c\d+", term.text().splitlines()[2])


def test_the_table_takes_the_whole_screen(term, wide):
    term.start(wide).see("row 0 (line 1)", without=["17 v0"])
    term.keys("Z").see("17 v0", without=["(line 1)"])
    term.keys("Enter").see("c0: 2 characters").keys("Escape").see("17 v0")
    term.keys("Z").see("row 0 (line 1)")


def test_a_frozen_column_stays_while_the_rest_scroll(term, wide):
    term.start(wide).see("column 1/300").keys("|").type("150").keys("Enter").see("column 151/300")
    term.keys("f |").type("299").keys("Enter").see("column 300/300", "v150│")
    assert header(term)[0] == "c150" and header(term)[-1] == "c299"
    term.keys("|").type("150").see("frozen").keys("Enter l").see(".c0 string")
    assert header(term)[:2] == ["c150", "c0"]
    term.keys("h f").see("scrolls again", "column 151/300")


def test_too_many_frozen_columns_leave_room_for_the_rest(term, wide):
    term.start(wide).see("c0 c1").type("fl" * 30).see("column 31/300", "v30")
    assert header(term)[0] == "c0" and "c30" in header(term)
    term.type("h" * 10).see("column 21/300", "v20")
    assert "c20" in header(term)


def test_a_hidden_column_is_still_in_the_rows(fl, term):
    term.start(fl.write("a.jsonl", [{"a": "x", "b": "y", "c": "z"}])).see("row a b c")
    term.keys("H").see("row b c", "1 hidden", "all rows").keys("Y").see('{"a":')
    term.keys("H H").see("the last column stays", "row c")
    term.keys(":").type("--head 1").keys("Enter").see("--head 1", "row c")
    term.keys("| b").see("hidden").keys("Enter").see("row b c").keys("+").see("row a b c")
    term.keys("H H :").type("--fields b").keys("Enter").see("--fields b", "row b", "0 y")


@pytest.mark.parametrize("before", ["", "NO_COLOR=1"])
def test_the_current_cell_stands_out(fl, term, before):
    term.start(fl.write("a.jsonl", [{"a": "one", "b": "two"}]), before=before).see(".a string")
    term.keys("l").see(".b string")
    line = term.text("-e").splitlines()[3]
    assert re.search(r"\x1b\[(\d;)*7m(\x1b\[[\d;]+m)*two", line)
    assert not re.search(r"\x1b\[(\d;)*7m(\x1b\[[\d;]+m)* *one", line)


def test_each_label_has_its_colour(fl, term):
    rows = [{"text": "a", "label": label} for label in ("none", "cat", "dog", "cat")]
    term.start(fl.write("a.jsonl", rows), before="TERM=tmux-256color").see("3 a cat")
    cat, dog, again = re.findall(r"\x1b\[38;5;(\d+)m(?:cat|dog)", term.text("-e"))
    assert cat == again != dog
