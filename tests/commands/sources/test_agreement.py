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


def shards(fl, *columns):
    """Each is a dtype and its values."""
    Path("set").mkdir()
    for i, (dtype, values) in enumerate(columns):
        features = f"[{{name: x, dtype: {dtype}}}]"
        fl.write("in/README.md", f"---\ndataset_info: {{features: {features}}}\n---\n")
        fl.write("in/a.jsonl", [{"x": value} for value in values])
        fl.run("export", "in", "-o", f"set/{i}.parquet")


@pytest.mark.parametrize(
    "first, later, dtype",
    [
        (("int8", [1]), ("int64", [2**40]), "int64"),
        (("uint8", [200]), ("int8", [-3]), "int64"),
        (("int64", [1]), ("float64", [2.5, None]), "float64"),
        (("float32", [0.5]), ("int64", [2**24 + 1]), "float64"),
    ],
)
def test_shards_may_differ_in_the_type_of_a_number(fl, first, later, dtype):
    shards(fl, first, later)
    fl.run("export", "set", "-o", "all.parquet")
    fl.run("export", "set", "-o", "all.arrow")
    for source in "set", "all.parquet", "all.arrow":
        assert column(fl, "x", "train", source) == first[1] + later[1]
        assert fl.rows("info", source, "--json")[0]["fields"][0]["dtype"] == dtype


def test_floats_of_two_widths_are_not_rounded(fl):
    shards(fl, ("float32", [0.5]), ("float64", [0.1]))
    fl.refuses("export", "set", saying="is float32 in set/0.parquet and float64 in set/1.parquet")


def test_a_first_file_without_types_hides_no_disagreement(fl):
    shards(fl, ("'null'", [None]), ("int64", [1]), ("string", ["a"]))
    fl.refuses("export", "set", saying="is int64 in set/1.parquet and string in set/2.parquet")
    for name, text in ("a", ""), ("b", "x\n1\n"), ("c", "y\n1\n"):
        fl.write(f"tables/{name}.csv", text)
    fl.refuses("export", "tables", saying="tables/b.csv has a field `x` that tables/c.csv lacks")


def classes(names):
    return f"{{class_label: {{names: [{names}]}}}}"


@pytest.mark.parametrize(
    "first, later, values",
    [
        (("string", ["a"]), ("int64", [2]), ["a", "2"]),
        (("float64", [0.5]), ("int64", [2]), [0.5, 2.0]),
        (("float64", [0.1]), ("float32", [0.5]), [0.1, 0.5]),
        ((classes("n, p"), ["n"]), (classes("p, n"), ["n", "p"]), [0, 0, 1]),
        ((classes("n, p"), ["n"]), ("string", ["p"]), [0, 1]),
        (("'timestamp[us]'", [0]), ("'timestamp[ns]'", [0]), ["1970-01-01T00:00:00"] * 2),
    ],
)
def test_a_later_shard_is_cast_to_the_first(fl, first, later, values):
    shards(fl, first, later)
    assert "set/1.parquet: `x` is cast" in fl.run("export", "set", "-o", "all.parquet").stderr
    for source in "set", "all.parquet":
        assert repr(column(fl, "x", "train", source)) == repr(values)


def test_a_value_that_does_not_fit_the_first_shard(fl):
    shards(fl, ("int64", [1]), ("string", ["2", "a"]))
    fl.refuses(
        "export", "set", "-o", "a.jsonl", saying=["1.parquet: row 1: field `x`", "first file"]
    )


@pytest.mark.parametrize(
    "coarse, fine, whole, finer",
    [
        ("timestamp[ms]", "timestamp[us]", "2020-01-02T03:04:05.25", "2020-01-02T03:04:05.2501"),
        ("time64[us]", "time64[ns]", "03:04:05.000001000", "03:04:05.000001002"),
    ],
)
def test_a_cast_drops_no_fraction_of_a_second(fl, coarse, fine, whole, finer):
    shards(fl, (f"'{coarse}'", [whole]), (f"'{fine}'", [whole, finer]))
    fl.refuses("export", "set", "-o", "a.jsonl", saying=["1.parquet: row 1: field `x`", coarse])
    fl.write("in/README.md", Path("in/README.md").read_text().replace(fine, coarse))
    fl.refuses("export", "in", "-o", "a.jsonl", saying=["line 2: field `x`", coarse])


def test_a_class_that_the_first_shard_lacks(fl):
    shards(fl, (classes("n"), ["n"]), (classes("p, n"), ["p"]))
    fl.refuses("export", "set", "-o", "a.jsonl", saying="set of labels")


def test_a_later_shard_takes_the_fields_of_the_first(fl):
    Path("set").mkdir()
    for name, row in ("a", {"x": 1, "y": 2}), ("b", {"y": 4, "x": 3}), ("c", {"y": 5}):
        fl.run("export", fl.write("in.jsonl", [row]), "-o", f"set/{name}.parquet")
    done = fl.run("export", "set")
    assert done.stdout == b'{"x":1,"y":2}\n{"x":3,"y":4}\n{"x":null,"y":5}\n'
    assert "c.parquet: `x` is null" in done.stderr and "b.parquet" not in done.stderr
    fl.refuses("info", "set/c.parquet", "set/a.parquet", saying="`x` that set/c.parquet lacks")


@pytest.mark.parametrize("values", [["pos", "neg"], [1, 0]])
def test_a_later_split_takes_the_classes_of_the_first(fl, values):
    labelled(fl, "train", "neg,pos", ["neg"])
    fl.run("export", fl.write("in.jsonl", [{"y": y} for y in values]), "-o", "set/test.parquet")
    assert column(fl, "y", "test") == [1, 0]
    fields = fl.rows("info", "set", "--split", "test", "--json")[0]["fields"]
    assert fields[0]["labels"] == ["neg", "pos"]
