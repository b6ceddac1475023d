"""--patch, on the command line."""

import hashlib
import json
import random
import shutil
from pathlib import Path

import pytest

ROWS = [
    {"id": n, "label": "good", "turns": [{"text": f"q{n}"}, {"text": f"a{n}"}]} for n in range(6)
]
CLASSES = """---
dataset_info:
  features:
  - {name: id, dtype: int64}
  - name: label
    dtype: {class_label: {names: [neg, pos]}}
---
"""


def patched(fl, lines, *flags, rows=ROWS):
    return fl.rows("export", fl.write("a.jsonl", rows), "--patch", fl.write("p", lines), *flags)


def digest(row):
    """As doc/review.md defines it, for rows without nulls or floats."""
    text = json.dumps(row, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return hashlib.sha256(text.encode()).hexdigest()[:20]


def test_sets_drops_and_notes(fl):
    lines = [
        {"version": 1},
        {"id": 1, "set": {"turns.1.text": "new"}, "was": {"turns[1].text": "a1"}},
        {"id": 2, "drop": True},
        {"id": 3, "drop": True},
        {"id": 3, "drop": False},
        {"id": 4, "note": "odd"},
    ]
    rows = patched(fl, lines)
    assert [row["id"] for row in rows] == [0, 1, 3, 4, 5]
    assert rows[1]["turns"] == [{"text": "q1"}, {"text": "new"}] and rows[3] == ROWS[4]
    assert patched(fl, lines, "--fields", "id")[1] == {"id": 1}


def test_positions_are_the_sources_whatever_is_removed(fl):
    lines = [{"id": 0, "remove": ["turns.0"]}, {"id": 0, "set": {"turns.1.text": "kept"}}]
    assert patched(fl, lines)[0]["turns"] == [{"text": "kept"}]


def test_a_digest_finds_its_row_in_any_format_and_order(fl):
    rows = [{"b": "é", "a": 1}, {"b": "x", "a": 2}, {"b": "x", "a": 2}, {"b": "y", "a": 3}]
    lines = [
        {"digest": digest(rows[0]), "set": {"a": 10}},
        {"digest": digest(rows[1]), "copy": 1, "set": {"a": 20}},
    ]
    assert [row["a"] for row in patched(fl, lines, rows=rows)] == [10, 2, 20, 3]
    # A later row makes the column floats, and adds one that the others lack.
    fl.write("b.csv", "a,b,c\n2,x,\n0.5,z,1\n2,x,\n1,é,\n")
    assert [row["a"] for row in fl.rows("export", "b.csv", "--patch", "p")] == [2, 0.5, 20, 10]
    fl.write("p", [{"digest": digest(rows[1]), "drop": True}])
    fl.refuses("export", "a.jsonl", "--patch", "p", saying="p: line 1: 2 rows have the digest")


@pytest.mark.parametrize(
    "text, saying",
    [
        ('{"id": 1, "drop": true}\n{"id": 2, "dro', "line 2"),
        ('{"id": 1, "sett": {"a": 1}}', "did you mean `set`"),
        ('{"id": 1}', "it does nothing"),
        ('{"drop": true}', "either `id` or `digest`"),
        ('{"id": 1, "drop": "yes"}', "`drop` must be true or false"),
        ('{"id": 1, "copy": 0, "drop": true}', "goes with `digest`"),
        ("[1]", "is an object"),
        ('{"version": 2}', "needs a later fieldlens"),
        ('{"id": 1, "set": {"turns.2.text": ""}}', "`turns` has 2 items"),
        ('{"id": 1, "remove": ["label.0"]}', "`label` is text"),
        ('{"id": "1", "drop": true}\n{"id": 9, "note": ""}', "may be for another source"),
        ('{"id": 1, "split": "test", "drop": true}', "in the split `test`"),
        ('{"id": 1, "set": {"label": 1}, "was": {"label": "bad"}}', 'in the source it is "good"'),
    ],
)
def test_a_line_that_cannot_be_applied_is_named(fl, text, saying):
    fl.write("a.jsonl", ROWS)
    fl.refuses("export", "a.jsonl", "--patch", fl.write("p", text), "-o", "o.csv", saying=saying)
    fl.refuses("stats", "a.jsonl", "--patch", "p", saying="p: line")
    assert not Path("o.csv").exists() and fl.read("a.jsonl") == ROWS


def test_a_patch_as_an_editor_saves_it(fl):
    text = '\ufeff{"version": 1}\r\n\r\n{"id": 1.0, "drop": true}\r\n{"version": 1}\r\n'
    assert len(patched(fl, text)) == 5


def test_stale_lines_are_counted(fl):
    fl.write("p", [{"id": 9, "drop": True}, {"id": 1, "drop": True}, {"id": 8, "note": "x"}])
    done = fl.run("export", fl.write("a.jsonl", ROWS), "--patch", "p", "--skip-stale")
    assert "passed over 2 stale lines of 3; the first is line 1" in done.stderr
    assert len(done.stdout.splitlines()) == 5


def test_a_patch_remembers_its_id_field(fl):
    rows = [{"id": 1, "code": "a"}, {"id": 2, "code": "b"}]
    lines = [{"version": 1, "id_field": "code"}, {"id": "a", "drop": True}]
    assert patched(fl, lines, rows=rows) == rows[1:]
    fl.refuses("export", "a.jsonl", "--patch", "p", "--id", "id", saying="those of `code`")
    fl.write("p", lines[1:])
    fl.refuses("export", "a.jsonl", "--patch", "p", "--id", "cod", saying="did you mean `code`")


def test_joined_patches_must_go_by_the_same_field(fl):
    rows = [{"id": 1, "code": 2}, {"id": 2, "code": 1}]
    by_id = [{"version": 1}, {"id": 1, "drop": True}]
    by_code = [{"version": 1, "id_field": "code"}, {"id": 1, "note": "seen"}]
    assert patched(fl, [*by_id, {"version": 1, "id_field": "id"}], rows=rows) == rows[1:]
    assert patched(fl, by_code[:1] + by_id, rows=rows) == rows[1:]
    for lines in (by_id + by_code, by_code + by_id):
        fl.write("p", lines)
        fl.refuses("export", "a.jsonl", "--patch", "p", saying="line 3: the lines above go by")


def test_an_id_must_be_unique_in_all_splits_unless_the_line_names_one(fl):
    fl.write("d/train.jsonl", ROWS[:3])
    fl.write("d/test.jsonl", ROWS[2:])
    fl.write(
        "d/train.patch.jsonl", [{"id": 5, "drop": True}, {"split": "train", "id": 2, "drop": True}]
    )
    fl.run("export", "d", "--patch", "d/train.patch.jsonl", "-o", "out/")
    assert [row["id"] for row in fl.read("out/train.jsonl")] == [0, 1]
    assert [row["id"] for row in fl.read("out/test.jsonl")] == [2, 3, 4]
    assert len(fl.rows("export", "d", "--split", "train", "--patch", "d/train.patch.jsonl")) == 2
    fl.write("p", [{"id": 2, "drop": True}])
    fl.refuses("export", "d", "--split", "train", "--patch", "p", saying="names no `split`")


def test_a_class_goes_by_its_name_and_other_types_widen(fl):
    fl.write("d/README.md", CLASSES)
    fl.write("d/train.jsonl", [{"id": 0, "label": 0}, {"id": 1, "label": 0}])
    fl.write("p", [{"id": 1, "set": {"label": "pos", "id": 1.5}, "was": {"label": "neg"}}])
    fl.run("export", "d", "--patch", "p", "--to", "parquet", "-o", "out/")
    assert fl.rows("export", "out") == [{"id": 0, "label": 0}, {"id": 1.5, "label": 1}]
    assert "pos" in Path("out/README.md").read_text()
    fl.write("p", [{"id": 1, "set": {"label": "poss"}}])
    fl.refuses("export", "d", "--patch", "p", saying=["line 1", "did you mean `pos`"])


def test_a_new_field_is_named(fl):
    fl.write("p", [{"id": 5, "set": {"lable": "bad"}}])
    done = fl.run("export", fl.write("a.jsonl", ROWS), "--patch", "p", "--to", "csv")
    assert "sets `lable`" in done.stderr and done.stdout.endswith(b",bad\n")


def test_no_output_replaces_the_patch(fl):
    patched(fl, [{"id": 1, "drop": True}])
    fl.refuses("export", "a.jsonl", "--patch", "p", "-o", "p", "--force", saying="would replace")


def test_threads_shards_and_the_manifest(fl):
    draw = random.Random(0)
    rows = [{"id": f"r{n}", "n": n, "text": "word " * 40} for n in range(20000)]
    dropped, changed = (set(draw.sample(range(20000), 500)) for _ in range(2))
    lines = [{"id": f"r{n}", "drop": True} for n in dropped]
    lines += [{"id": f"r{n}", "set": {"n": -n}, "was": {"n": n}} for n in changed]
    wanted = [-n if n in changed else n for n in range(20000) if n not in dropped]
    for threads in 1, 4:
        assert [r["n"] for r in patched(fl, lines, "--threads", threads, rows=rows)] == wanted

    fl.run("split", "a.jsonl", "--patch", "p", "--test-size", 0.2, "-o", "whole")
    manifest = json.loads(Path("whole/manifest.json").read_text())
    sha256 = hashlib.sha256(Path("p").read_bytes()).hexdigest()
    assert manifest["patch"] == {"path": "../p", "edits": 1000, "sha256": sha256}
    assert [(line["reason"], line["rows"]) for line in manifest["left_out"]] == [("--patch", 500)]
    assert manifest["noted"][0]["rows"] == len(changed - dropped)

    fl.run("plan", "whole", "--shards", 3, "-o", "plan")
    shutil.copytree("plan", "later")
    for shard in range(3):
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    merged = json.loads(Path("plan/manifest.json").read_text())
    for key in "patch", "left_out", "noted":
        assert merged[key] == manifest[key]
    for split in "train", "test":
        assert fl.rows("export", "plan", "--split", split) == fl.read(f"whole/{split}.jsonl")
    fl.write("p", lines[1:])
    fl.refuses("run", "later", "--shard", 0, saying="stale")


@pytest.mark.parametrize("turns", [[], [{"text": "x"}, {"text": "y"}]])
def test_a_later_set_wins_over_a_removal_inside_it(fl, turns):
    lines = [
        {"id": 0, "remove": ["turns[1]", "label"]},
        {"id": 0, "set": {"turns": turns, "label": "back"}},
        {"id": 1, "remove": ["turns.0"]},
        {"id": 1, "set": {"turns.0": {"text": "still out"}}},
    ]
    first, second = patched(fl, lines)[:2]
    assert first == {"id": 0, "label": "back", "turns": turns}
    assert second["turns"] == [{"text": "a1"}]


def test_the_lines_of_equal_rows_may_alternate(fl):
    row = {"tags": ["a"]}
    sets = [(0, {"tags": ["a", "b"]}), (1, {"tags": []}), (0, {"tags.1": "c"})]
    lines = [{"digest": digest(row), "copy": copy, "set": values} for copy, values in sets]
    assert patched(fl, lines, rows=[row, row]) == [{"tags": ["a", "c"]}, {"tags": []}]


def test_a_row_gains_a_field_with_a_dot_in_its_name(fl):
    rows = [{"id": 1, "a.b": 1}, {"id": 2}]
    assert patched(fl, [{"id": 2, "set": {"a.b": 2}}], rows=rows)[1] == {"id": 2, "a.b": 2}


def test_a_class_id_must_have_a_name(fl):
    fl.write("d/README.md", CLASSES)
    fl.write("d/train.jsonl", [{"id": 1, "label": 0}])
    fl.write("p", [{"id": 1, "set": {"label": 2}}])
    fl.refuses("export", "d", "--patch", "p", saying="p: line 1: there is no class 2")
