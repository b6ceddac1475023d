"""Screen 5: stacked bars, the table of leaks, browsing a split, and mixtures."""

import json
import re
from pathlib import Path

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
    term.see("split test", "/120 ", first["id"]).keys("5 k Enter").see(
        "[1 Rows]", "fold 3", "/120 "
    )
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


@pytest.fixture
def sources(fl):
    for name, count in ("a", 30), ("b", 10):
        fl.write(f"{name}.jsonl", [{"text": "the box", "id": f"{name}{n}"} for n in range(count)])
    return "--mix", "a.jsonl", "--mix", "b.jsonl"


def test_the_mixture_and_the_split_follow_a_weight(fl, term, sources):
    words = *sources, "--size", 40, "--weights", "3,1", "--field", "text", "--folds", 2
    term.start(*words, before="NO_COLOR=1").see(", of ", ".jsonl (line 1)").keys("5")
    term.see(
        "a.jsonl 30 3 30 75.0% 120 0 █", "b.jsonl 10 1 10 25.0% 40 0 █", "all 40 40 100.0% 160"
    )
    term.keys("m j l l").see("a.jsonl 30 3 20 50.0% 80 0", "b.jsonl 10 3 20 50.0% 80 10")
    term.see("all 40 100.0% 30")
    term.keys("Enter C-u").type("x").keys("Enter").see("a weight is a number")
    term.keys("C-u 0 Enter").see("b.jsonl 10 0 0 0.0%", "a.jsonl 30 3 40 100.0% 160 10")
    term.keys("k d").see("some source must have a weight").keys("u u").see("b.jsonl 10 2 16 40.0%")
    term.keys("C").see("copied")
    assert term.clipboard().startswith("fieldlens mix a.jsonl b.jsonl --weights 3,2 --mix-size 40")


def test_one_source_becomes_a_mixture_that_is_saved(fl, term, sources):
    term.start("a.jsonl", "--save-recipe", "m.fieldlens", size=(120, 40)).keys("5 m")
    term.type("b.jsonl").keys("Enter").see("by rows, until one runs out", "b.jsonl 10 25.0%")
    term.keys("o").type("mix-size").keys("Enter 8 Enter").see("a.jsonl 30 75.0% 6 75.0%")
    term.keys("m h").see("by weight, 8 rows", "a.jsonl 30 70", "b.jsonl 10 25")
    term.keys("1 x").see("cannot be edited").keys("R Enter").see("saved")
    assert json.loads(Path("m.fieldlens").read_text())["mixture"]["weights"] == "70,25"
    assert len(fl.rows("run", "m.fieldlens")) == 8
    term.keys("5 j d").see("removed b.jsonl", "a.jsonl 30 70 8 100.0%")


def test_a_budget_gives_the_same_rows_on_every_screen(fl, term, sources):
    words = "--weights", "1,1", "--token-budget", 48, "--tokenizer", "builtin", "--field", "text"
    term.start(*sources, *words).see("1/12").keys("5")
    term.see("shares of 48 tokens", "a.jsonl 30 1 6 50.0% 24 0").keys("2").see("the box 12 100.0%")
    term.keys("4").see("[CLS]").keys("6").see("input_ids")


def test_a_source_that_fails_can_be_removed(fl, term, sources):
    term.start(*sources, "--mix", "gone.jsonl").keys("5").see("! gone.jsonl")
    term.keys("m G d").see("b.jsonl 10 25.0%", without=["! gone"])
