import json
import os
import shlex

import pytest


@pytest.mark.parametrize("size", [(80, 24), (200, 50)])
def test_from_a_file_to_splits_that_replay(fl, term, size):
    term.start(fl.reviews, size=size).see("1/600")
    term.keys("j j j Tab k k k").see("label: 3 characters", "row 3 (line 5)")
    term.keys("3 Enter").type("Review: {{ text }}").see("Review: The charger rattles")
    term.type(" ||| {{ label }}").see("TARGET", "neg", "600 rendered").keys("Escape")
    term.keys("4 T").type(str(fl.data / "vocab.txt")).keys("Enter").see("40 in this row")
    term.keys("l " * 9).see("token 9: code points 12-19", '12-19 3 "charger"')
    term.keys("5 Enter").type("20%").keys("Enter j j Enter 5 Enter j Enter").type("label").keys(
        "Enter"
    )
    term.see("test 120 20.0% 63", "fold 4 96")
    term.keys("w").see("5 pairs").keys("g j j Space Enter").see("Wrote reviews-v1")
    files = fl.files("reviews-v1")
    assert set(files) == {
        "train.jsonl",
        "test.jsonl",
        "recipe.fieldlens",
        "manifest.json",
        "README.md",
    }
    assert set(fl.read("reviews-v1/test.jsonl")[0]) >= {"input_ids", "offsets", "labels"}
    fl.run("run", "reviews-v1/recipe.fieldlens", "-o", "again")
    assert fl.files("again") == files

    term.keys("y").see("copied the command")
    words = shlex.split(term.clipboard())
    fl.run(*words[1:], "-o", "typed")
    assert fl.files("typed")["test.jsonl"] == files["test.jsonl"]
    term.keys("q q").see("ended 0")


def test_a_leak_is_found_mended_with_one_key_and_exported(fl, term):
    term.start(fl.reviews, "--test-size", "0.2").keys("5").see(
        "have the same text as a row of train", "train row"
    )
    term.keys("x").see("no held-out row repeats a train row", "left out: they would leak")
    term.keys("u").see("have the same text").keys("J").see("no held-out row repeats")
    term.keys("u x w").see("left out", "they would leak").keys("Enter").see("Wrote reviews-v1")
    manifest = json.loads(fl.files("reviews-v1")["manifest.json"])
    assert sum(entry["rows"] for entry in manifest["files"] + manifest["left_out"]) == 600
    assert not [line for line in fl.rows("check", "reviews-v1", "--json") if "against" in line]


def test_a_size_or_seed_changes_without_reading_the_file(fl, term):
    fl.write("a.jsonl", [{"label": n % 3, "group": n % 50} for n in range(50_000)])
    term.start("a.jsonl", "--test-size", "20%", "--stratify", "label", "--group", "group").see(
        "1/50,000", without=["provisional"]
    )
    term.keys("5").see("test 10,000")

    def bytes_read():
        with open(f"/proc/{term.pid()}/io") as counts:
            return int(counts.readline().split()[1])

    before = bytes_read()
    term.keys("l l").see("test 15,000").keys("j j j j j l").see("seed ‹ 1 ›")
    term.keys("g l").see("test 20,000")
    assert bytes_read() - before < os.path.getsize("a.jsonl") / 10


def test_an_impossible_split_is_explained_in_place(fl, term):
    term.start(fl.reviews, "--folds", 5).keys("5 j j j j Enter").type("lang").keys("Enter").see(
        "! ", "5 folds need 5 groups"
    )
    term.keys("u").see("fold 4")


def test_five_groups_fill_five_folds(fl, term):
    fl.write(
        "a.jsonl", [{"g": g, "label": int(k)} for g, k in zip("AABBCCCCCDEEEE", "02022020001111")]
    )
    term.start("a.jsonl", "--folds", 5, "--group", "g", "--stratify", "label").keys("5").see(
        "fold 4"
    )
    assert [
        line.split("fold")[-1].split()[3] for line in term.text().splitlines() if "│   fold" in line
    ] == ["1"] * 5


def test_a_cancelled_or_failed_export_leaves_nothing(fl, term):
    term.start(
        fl.reviews,
        "--jinja-text",
        "{% for i in range(900) %}{% for k in range(900) %}{% endfor %}{% endfor %}x",
    )
    term.keys("w").see("600 go on").keys("Enter").see("Esc cancels").keys("Escape").see(
        "Nothing was written"
    )
    term.keys("g j Space j Space Enter").see("Nothing was written", "is null")
    assert os.listdir() == []


def test_bars_and_problems_open_their_rows(fl, term):
    fl.write("reviews.csv", fl.reviews.read_bytes())
    term.start("reviews.csv").keys("2").see("exact counts", "3 have no text", "2048-4095 1")
    term.keys("Tab G k Enter").see("showing length of text: 2048-4095", "1/1 ", "2,549 characters")
    term.keys("Escape 2 Tab").see("3 have no text").keys("x Enter").see("/597")
    term.keys("Escape k k k").see("label: commonest values").keys("Tab g x").see("/220")
    term.keys("1").see("label is not pos")
    term.keys("2 Escape G c c L").type("64").keys("Enter").see("length in tokens", "64 cuts")


def test_a_batch_is_shown_with_its_padding(fl, term):
    term.start(fl.reviews).keys("6").see(
        "batch 0: input_ids", "input_ids int32 [8,", "sorted by length", "packed in 512"
    )
    term.keys("Enter 2 Enter n").see("batch 1: input_ids", "[2,")
    term.keys("v").see("batch 1: tokens", "[CLS]")


def test_a_table_is_shown_beside_its_encoding(fl, term):
    term.start(fl.write("a.csv", "age,town,kind\n10,Oslo,x\n30,Lima,y\n20,Lima,y\n")).keys("6")
    term.see("[5]", "age continuous 10 to 30 10 -1", "town discrete 2: Lima, Oslo Oslo 0 1")
    term.keys("Enter").see("age discrete 3: 10, 30, 20").keys("G t").see("kind target", "[5]")
    term.keys("w").see("[x] tabular encoder", "3 go on").keys("Enter").see("Wrote")
    assert fl.read("a-v1/train.jsonl")[0] == {"values": [1, 0, 0, 0, 1], "labels": 1}
