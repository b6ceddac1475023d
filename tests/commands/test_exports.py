"""What exports keep, declare and refuse, as far as we can tell by reading them back."""

import json
import os
from pathlib import Path

import pytest

COLUMNAR = ["parquet", "arrow"]
UNEVEN = [
    {"id": 0, "meta": {"a": 1}, "calls": [{"name": "f", "arguments": {"x": [1, "2"]}}]},
    {"id": 1, "meta": {"b": None}, "calls": [{"name": "g", "arguments": {}}]},
    {"id": 2, "meta": None, "calls": []},
]


@pytest.mark.parametrize("to", COLUMNAR)
def test_no_object_gains_a_key(fl, to):
    done = fl.run("export", fl.write("a.jsonl", UNEVEN), "-o", f"b.{to}")
    assert "`meta`" in done.stderr and "JSON text" in done.stderr
    assert fl.rows("export", f"b.{to}") == UNEVEN
    assert fl.rows("export", f"b.{to}", "--where", "meta and meta.a == 1") == UNEVEN[:1]


@pytest.mark.parametrize("to", COLUMNAR)
def test_a_pipe_carries_the_features_and_threads_change_nothing(fl, to):
    rows = [{"text": f"{n}" * 20, "label": "ab"[n % 2]} for n in range(60_000)]
    words = ["export", fl.write("a.jsonl", rows), "--class-label", "label", "--to", to]
    piped = fl.run(*words, "--threads", 1).stdout
    fl.run(*words, "--threads", 4, "-o", "out/")
    assert fl.files("out")[f"train.{to}"] == piped
    (info,) = fl.rows("info", "-", "--json", input=piped)
    assert (info["rows"], info["fields"][1]["labels"]) == (60_000, ["a", "b"])


def wide(count):
    return {f"k{n}": n for n in range(count)}


@pytest.mark.parametrize("to", COLUMNAR)
@pytest.mark.parametrize(
    "values",
    [
        lambda: [{f"k{n}": n} for n in range(20_000)],
        lambda: [wide(20_000)] + [None] * 20_000,
        lambda: [[]] * 20_000 + [[{"inner": wide(20_000)}]],
        lambda: [[wide(20_000)] + [None] * 20_000],
    ],
    ids=["a key a row", "mostly null", "mostly empty", "one long list"],
)
def test_many_nested_keys_cost_no_column_each(fl, to, values):
    rows = [{"m": value} for value in values()]
    fl.run("export", fl.write("a.jsonl", rows), "-o", f"b.{to}")
    assert os.path.getsize(f"b.{to}") < 2 * os.path.getsize("a.jsonl")
    assert fl.rows("export", f"b.{to}") == rows


def test_a_wide_object_that_most_rows_have_stays_a_struct(fl):
    fl.run("export", fl.write("a.jsonl", [{"m": wide(2000)}, {"m": None}] * 20), "-o", "b.parquet")
    assert len(fl.rows("info", "b.parquet", "--json")[0]["fields"][0]["fields"]) == 2000


@pytest.mark.parametrize("to", COLUMNAR)
def test_rows_that_share_no_keys_are_refused(fl, to):
    fl.write("a.jsonl", [{f"k{n}": n} for n in range(20_000)])
    fl.refuses("export", "a.jsonl", "-o", f"b.{to}", saying=["20,000 different keys", "--fields"])
    assert os.listdir() == ["a.jsonl"]


@pytest.mark.parametrize("to", COLUMNAR)
def test_keys_past_the_limit_are_not_dropped(fl, to):
    fl.write("a.jsonl", [wide(100_010)])
    fl.refuses("export", "a.jsonl", "-o", f"b.{to}", saying=["limit of 100,000", "--fields"])
    assert os.listdir() == ["a.jsonl"]


@pytest.mark.parametrize("to", [*COLUMNAR, "jsonl", "json.gz", "csv", "tsv"])
def test_the_card_gives_back_types_and_class_names(fl, to):
    rows = [
        {
            "code": f"{n:03}",
            "big": 2**60 + n if n else None,
            "on": ["no", "1"][n % 2],
            "m": {"a": n},
        }
        for n in range(8)
    ]
    flags = ["--class-label", "on=no,1", "--test-size", 0.25, "--no-shuffle", "--to", to]
    fl.run("split", fl.write("a.jsonl", rows), *flags, "-o", "out")
    assert fl.rows("export", "out", "--split", "train") == [
        {**row, "on": n % 2} for n, row in enumerate(rows[:6])
    ]
    assert fl.rows("info", "out", "--json")[0]["fields"][2]["labels"] == ["no", "1"]


@pytest.mark.parametrize(
    "to, values, saying",
    [
        ("csv", ["", "a"], "null for empty text"),
        ("csv", [[1], [2]], "nested values as Json"),
        ("jsonl", ["2020-01-02", None], "all dates"),
        ("jsonl", [{"a": 0.5}, {"b": 1}], "round floats"),
        ("jsonl", ["123", 4], "looks like JSON"),
        ("jsonl", [0.5, float("nan")], "NaN"),
        ("parquet", [{"a": 0.3}, {"b": 1}], "inexactly"),
    ],
)
def test_a_folder_says_what_load_dataset_will_change(fl, to, values, saying):
    fl.write("a.jsonl", [{"x": value, "fine": 1} for value in values])
    said = fl.run("export", "a.jsonl", "--to", to, "-o", "out/").stderr
    assert "field `x`: load_dataset" in said and saying in said and "`fine`" not in said
    assert "load_dataset" not in fl.run("export", "a.jsonl", "-o", f"b.{to}").stderr


def test_the_manifest_of_a_whole_export_leaves_features_to_the_card(fl):
    fl.run("export", fl.write("a.jsonl", UNEVEN), "-o", "out/")
    files = fl.files("out")
    assert "features" not in json.loads(files["manifest.json"])
    assert b'- name: "meta"\n    dtype: json\n' in files["README.md"]


def write_card(fl, features):
    fl.write("in/README.md", f"---\n{json.dumps({'dataset_info': {'features': features}})}\n---\n")


@pytest.mark.parametrize("to", [*COLUMNAR, "jsonl"])
def test_class_names_that_json_cannot_keep_are_named(fl, to):
    label = {"name": "k", "dtype": {"class_label": {"names": ["no", "yes"]}}}
    write_card(fl, [{"name": "m", "struct": [label, {"name": "n", "dtype": "int64"}]}])
    fl.write("in/train.jsonl", [{"m": {"k": "yes"}}, {"m": {"k": "no", "n": 1}}])
    assert "names" in fl.run("export", "in", "--to", to, "-o", "out/").stderr
    assert fl.rows("export", "out") == [{"m": {"k": 1}}, {"m": {"k": 0, "n": 1}}]


@pytest.mark.parametrize("to", [*COLUMNAR, "csv"])
def test_columns_keep_the_order_of_a_card(fl, to):
    write_card(fl, [{"name": name, "dtype": "int64"} for name in "abc"])
    fl.write("in/train.jsonl", [{"c": 1}, {"a": 2, "c": 3}])
    fl.run("export", "in", "-o", f"b.{to}")
    assert list(fl.rows("export", f"b.{to}")[0]) == list("abc")


@pytest.mark.parametrize("to", ["csv", "tsv"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_a_lone_column_may_hold_any_separator(fl, to, separator):
    rows = [{f"a{separator}b": f"x{separator}{n}"} for n in range(3)]
    fl.run("export", fl.write("a.jsonl", rows), "-o", f"b.{to}")
    assert fl.rows("export", f"b.{to}") == rows


@pytest.mark.parametrize(
    "to, rows, saying",
    [
        ("csv", [{"n": 1}, {"n": 2, "x": 1}], "absent keys"),
        ("csv", [{"x": 2**63}], "beyond int64"),
        ("csv", [{"x": float("nan")}], "nothing but NaN"),
        ("csv", [{"x": float("nan")}, {"x": 0.5}], None),
        ("conll", [{"x": ["New York"]}], "holds a space"),
        ("conll", [{"x": ["-DOCSTART-"]}], "-DOCSTART-"),
        ("conll", [{"x": ["New York"], "label": "a"}], None),
    ],
)
def test_a_file_of_text_says_what_will_not_read_back(fl, to, rows, saying):
    said = fl.run("export", fl.write("a.jsonl", rows), "-o", f"b.{to}").stderr
    if saying:
        assert "field `x`" in said and saying in said
    else:
        assert "warning" not in said and repr(fl.rows("export", f"b.{to}")) == repr(rows)


def test_a_source_whose_name_is_not_utf8_replays_and_shards(fl):
    source = fl.write(os.fsdecode(b"caf\xe9.csv"), "a\n1\n2\n3\n4\n")
    fl.run("split", source, "--test-size", 0.5, "-o", "out")
    fl.run("run", "out/recipe.fieldlens", "-o", "again")
    fl.run("plan", "out/recipe.fieldlens", "--shards", 1, "-o", "plan")
    fl.run("run", "plan", "--shard", 0)
    fl.run("merge", "plan")
    (sharded,) = Path("plan").glob("test*.jsonl")
    assert fl.read("out/test.jsonl") == fl.read("again/test.jsonl") == fl.read(sharded)


def test_an_option_that_is_not_utf8_is_refused(fl):
    source = fl.write("a.csv", "a\n1\n")
    fl.refuses("export", source, "--rename", os.fsdecode(b"a=\xe9"), saying="UTF-8", status=2)
    fl.run("export", source, "--rename", "a=é", "--save-recipe", "a.fieldlens")
    Path("a.fieldlens").write_bytes(Path("a.fieldlens").read_text().encode("latin-1"))
    fl.refuses("run", "a.fieldlens", saying="--rename takes UTF-8")
