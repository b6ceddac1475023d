"""A field has one type, and a class one id, in all the splits and files of a dataset."""

from pathlib import Path

import pytest


def column(fl, name, split, source="set"):
    return [row[name] for row in fl.rows("export", source, "--split", split)]


@pytest.mark.parametrize(
    "train, test, values",
    [
        ("10115", "01067", ["10115", "01067"]),
        ("A7", "12", ["A7", "12"]),
        ("1", "2.5", [1.0, 2.5]),
        ("true", "1", ["true", "1"]),
        ("3", "", [3, None]),
    ],
)
def test_a_column_has_one_type_in_all_splits(fl, train, test, values):
    fl.write("set/train.csv", f"id,x\n0,{train}\n")
    fl.write("set/test.csv", f"x,id\n{test},1\n")
    fl.run("export", "set", "--to", "parquet", "-o", "out/")
    assert "json" not in Path("out/README.md").read_text().split("---")[1]
    for source in "set", "out":
        found = column(fl, "x", "train", source) + column(fl, "x", "test", source)
        assert repr(found) == repr(values)


def test_the_split_that_makes_a_column_text_is_named(fl):
    fl.write("set/train.csv", "id,label\n0,1\n")
    fl.write("set/test.csv", "id,label\n1,?\n")
    for command in "export", "stats":
        told = fl.run(command, "set", "--split", "train").stderr
        assert "`label` is text in every split because of set/test.csv" in told
    assert fl.rows("export", "set", "--null", "?") == [{"id": 0, "label": 1}]


def test_a_split_that_cannot_be_read_has_no_say(fl):
    fl.write("set/train.csv", "x\n1\n")
    fl.write("set/test.csv.gz", b"\x1f\x8b cut short")
    assert column(fl, "x", "train") == [1]
    fl.refuses("export", "set", "--split", "test", saying="test.csv.gz")


def test_shards_keep_the_type_that_another_split_gave(fl):
    fl.write("set/train.csv", "x\n1\n2\n")
    fl.write("set/test.csv", "x\n07\n")
    fl.run("export", "set", "-o", "whole/")
    fl.run("plan", "whole/recipe.fieldlens", "--shards", 2, "-o", "plan")
    for shard in 0, 1:
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    files = sorted(Path("plan").rglob("train*.jsonl"))
    assert [row for file in files for row in fl.read(file)] == [{"x": "1"}, {"x": "2"}]


def labelled(fl, split, names, values):
    Path("set").mkdir(exist_ok=True)
    fl.write("in.jsonl", [{"y": value} for value in values])
    fl.run("export", "in.jsonl", "--class-label", f"y={names}", "-o", f"set/{split}.parquet")


def test_splits_that_order_their_classes_differently(fl):
    labelled(fl, "train", "neg,pos", ["neg", "pos"])
    labelled(fl, "test", "new,pos,neg", ["neg", None, "new", "pos"])
    assert column(fl, "y", "train") == [0, 1]
    assert column(fl, "y", "test") == [0, -1, 2, 1]
    assert "test.parquet: `y` numbers" in fl.run("export", "set", "-o", "out/").stderr
    assert column(fl, "y", "test", "out") == [0, -1, 2, 1]
    for source in "set", "out":
        assert fl.rows("info", source, "--json")[0]["fields"][0]["labels"] == ["neg", "pos", "new"]


def test_lists_of_classes_are_renumbered_too(fl):
    labelled(fl, "train", "O,B", [["O", "B"]])
    labelled(fl, "test", "B,O", [["O", "O", "B"], []])
    assert column(fl, "y", "test") == [[0, 0, 1], []]
    assert fl.rows("export", "set/test.parquet")[0] == {"y": [1, 1, 0]}
