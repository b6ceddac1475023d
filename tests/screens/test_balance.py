"""Screen 5: stacked bars, the table of leaks, and browsing a split."""

import re

import pytest


def rows(*texts, label="a"):
    return [{"text": text, "label": label} for text in texts]


@pytest.fixture
def folder(fl):
    fl.write("set/train.jsonl", rows("one", "two", "three") + rows("four", label="b"))
    fl.write("set/validation.jsonl", rows("five", "six"))
    fl.write("set/test.jsonl", rows("seven", "SIX", "eight") + rows("two", label="b"))
    return "set"


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_labels_are_one_bar_beside_their_figures(fl, term, size):
    term.start(fl.reviews, size=size, before="NO_COLOR=1").keys("5")
    term.see("█pos ░neg ▓neu", "all 600 100.0% 63.0% 27.0% 10.0%")
    parts = re.search("(█{5,})(░+)(▓+)", term.text()).groups()
    width = sum(map(len, parts))
    assert all(abs(len(part) - width * share) <= 1 for part, share in zip(parts, (0.63, 0.27, 0.1)))


def test_many_folds_round_their_figures_until_they_have_the_keys(fl, term):
    term.start(fl.reviews, "--folds", 5, "--stratify", "label").keys("5")
    term.see("fold 0 120 20.0% 63% 27% 10% ▇").keys("Tab").see("63.0% 27.0% 10.0% ▇")


def test_a_split_and_a_fold_are_browsed(fl, term):
    options = "--test-size", 0.2, "--folds", 4
    term.start(fl.reviews, *options).keys("5").see("test 120").keys("Tab G Enter")
    first = fl.rows("export", fl.reviews, *options, "--only", "test")[0]
    term.see("split test", "/120 ", first["id"]).keys("5 k Enter").see("fold 3", "/120 ")
    term.keys("5 g j Enter").see("split train", "/480 ").keys("5 g Enter").see("[1 Rows]", "/600")


def test_the_sources_own_splits_have_bars_and_are_browsed(term, folder):
    term.start(folder).keys("5").see("test 4 own 75.0% 25.0%", "validation 2 own 100.0% 0.0%")
    term.keys("Tab G Enter").see("set test", "seven").keys("q").see("set train", "three")
    term.keys("q").see("ended 0")


def test_a_cell_of_leaks_opens_its_pairs(term, folder):
    term.start(folder).keys("5").see("train validation", "validation ✓", "test ! 1 ! 1")
    term.keys("Tab Tab Tab k Enter").see("nothing leaks").keys("j l Enter")
    term.see("test against validation", "leak-normalized", "test row 1 SIX", "validation row 1 six")
    term.keys("Enter").see("[1 Rows]", "set test", "SIX", "1/1 ").keys("q q").see("set train")


def test_pairs_are_shown_as_rows_each_below_its_match(fl, term):
    fl.write("a.jsonl", rows("one", "two", "three", "four", "two", "one"))
    term.start("a.jsonl", "--test-size", 2, "--no-shuffle").keys("5").see("test ! 2")
    term.keys("Tab Tab Tab Enter").see("2 pairs").keys("Enter").see("[1 Rows]", "1/4 ")
    assert re.findall(r"(\d) +(?:one|two)", term.text()) == list("0514")
