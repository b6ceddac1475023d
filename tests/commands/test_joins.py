"""--join and diff: their messages, recipes, splits and spilling."""

import json
import subprocess
from pathlib import Path

import pytest

ROWS = [{"id": n, "text": f"text {n}", "label": ["neg", "pos"][n % 2]} for n in range(6)]
GUESSES = [{"id": 1, "label": "neg"}, {"id": 2, "label": "neg"}, {"id": 1, "label": "pos"}]


def test_a_join_counts_rows_with_no_match_and_with_several(fl):
    words = fl.write("a.jsonl", ROWS), "--join", fl.write("b.jsonl", GUESSES), "--on", "id"
    said = fl.run("split", *words, "-o", "out").stderr
    assert "4 rows: no match on `id` in b.jsonl (rows 0, 3, 4, 5)" in said
    assert "1 row: several matches on `id` in b.jsonl" in said
    manifest = json.loads(Path("out/manifest.json").read_text())
    assert [line["rows"] for line in manifest["noted"]] == [4, 1]
    assert json.loads(Path("out/recipe.fieldlens").read_text())["version"] == 2
    assert fl.rows(
        "stats", *words, "--how", "inner", "--crosstab", "label,label_right", "--json"
    ) == [{"a": a, "b": b, "count": 1} for a, b in (("pos", "neg"), ("pos", "pos"), ("neg", "neg"))]
    fl.refuses("export", *words, "-o", "b.jsonl", "--force", saying="b.jsonl", status=None)
    assert fl.read("b.jsonl") == GUESSES


def test_keys_of_two_types_are_named(fl):
    fl.write("a.jsonl", ROWS)
    fl.write("b.jsonl", [{"id": "1", "score": 0.5}])
    for words in (
        ("export", "a.jsonl", "--join", "b.jsonl", "--on", "id"),
        ("diff", "a.jsonl", "b.jsonl", "--id", "id"),
    ):
        said = fl.run(*words).stderr
        assert "`id` is int64 in" in said and "`id` is string in b.jsonl" in said
    fl.refuses("export", "a.jsonl", "--join", "b.jsonl", saying="--on id", status=2)
    fl.refuses("export", "a.jsonl", "--join", "b.jsonl", "--on", "text", saying="text=NAME")


def test_a_side_may_be_a_recipe(fl):
    fl.write("a.jsonl", ROWS)
    fl.write("b.txt", "id;score\n1;0,5\n2;0,25\n")
    fl.run(
        "export", "b.txt", "--format", "csv", "--where", "id > 1", "--save-recipe", "b.fieldlens"
    )
    joined = fl.rows("export", "a.jsonl", "--join", "b.fieldlens", "--on", "id", "--how", "inner")
    assert joined == [ROWS[2] | {"score": 0.25}]
    fl.run(
        "export",
        "a.jsonl",
        "--where",
        "id != 1",
        "--set",
        "text=text if id < 5 else ''",
        "--save-recipe",
        "a.fieldlens",
    )
    assert fl.rows("diff", "a.jsonl", "a.fieldlens", "--id", "id", "--json") == [
        {"change": "removed", "row": 1},
        {"change": "changed", "row": 4, "old_row": 5, "fields": ["text"]},
    ]
    assert fl.rows("diff", "a.fieldlens", "a.jsonl", "--head", 1, "--json", "--strict") == []


def test_joined_cells_keep_their_spelling(fl):
    fl.write("a.csv", "id\n1\n2\n")
    fl.write("b.csv", "id,score,ok\n2,1.50,TRUE\n1,1e3,FALSE\n")
    words = "export", "a.csv", "--join", "b.csv", "--on", "id"
    assert fl.run(*words, "--to", "csv").stdout == b"id,score,ok\n1,1e3,FALSE\n2,1.50,TRUE\n"
    assert [row["score"] for row in fl.rows(*words, "--set", "score=score * 2")] == [2000.0, 3.0]


def test_a_field_that_only_a_late_row_has_is_not_overwritten(fl):
    rows = [{"id": n, "pad": "x" * 200} for n in range(6000)] + [{"id": 1, "label": "own"}]
    words = fl.write("a.jsonl", rows), "--join", fl.write("b.jsonl", GUESSES[:1]), "--on", "id"
    assert fl.rows("export", *words, "--how", "inner")[-1] == rows[-1] | {"label_right": "neg"}


def test_a_spilled_side_gives_the_same_rows(fl):
    fl.write("a.csv", "id\n" + "".join(f"{n * 7 % 5000}\n" for n in range(3000)))
    fl.write("b.csv", "key,n\n" + "".join(f"{n % 4000},{n}\n" for n in range(6000)))
    rows = fl.rows("export", "a.csv", "--join", "b.csv", "--on", "id=key", "--memory", "1kB")
    keys = (n * 7 % 5000 for n in range(3000))
    assert rows == [
        {"id": key, "n": n}
        for key in keys
        for n in (range(key, 6000, 4000) if key < 4000 else [None])
    ]


def test_a_join_is_the_same_in_shards_and_sees_a_changed_side(fl):
    words = fl.write("a.jsonl", ROWS), "--join", fl.write("b.jsonl", GUESSES), "--on", "id"
    whole = fl.run("export", *words, "--save-recipe", "r.fieldlens").stdout
    for plan in "plan", "stale":
        fl.run("plan", "r.fieldlens", "--shards", 2, "-o", plan)
    for shard in 0, 1:
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    assert b"".join(path.read_bytes() for path in sorted(Path("plan").glob("*.jsonl"))) == whole
    fl.write("b.jsonl", GUESSES[:2])
    fl.refuses("run", "stale", "--shard", 0, saying="b.jsonl")


def test_a_diffs_summary_has_the_fields_and_labels_that_moved(fl):
    new = [row | {"label": "pos", "stars": None} for row in ROWS[1:]] + [{"id": 9, "label": "neu"}]
    new[0]["stars"] = 5
    words = "diff", fl.write("a.jsonl", ROWS), fl.write("b.jsonl", new)
    lines = [
        " ".join(line.split()) for line in fl.run(*words, "--id", "id").stdout.decode().split("\n")
    ]
    assert lines[:2] == [
        "6 rows in a.jsonl, 6 rows in b.jsonl",
        "1 removed, 1 added, 3 changed, 2 the same",
    ]
    for line in "label 2", "stars 1 added", "pos 3 50.0% 5 83.3% +33.3", "2 neg -> pos":
        assert line in lines
    done = fl.run(*words, "--strict", status=1)
    assert b"--id id" in done.stdout and "4 removed, 4 added" in done.stderr
    piped = b"id,text,label\n0,text 0,neg\n"
    assert (
        fl.rows("diff", "-", "a.jsonl", "--format", "csv", "--head", 1, "--json", input=piped) == []
    )
    fl.refuses("diff", "a.jsonl", saying="OLD and NEW", status=2)


def test_folders_are_compared_split_by_split(fl):
    for name, rows in {
        "a/train": ROWS,
        "a/test": ROWS[:2],
        "b/train": ROWS[1:],
        "b/validation": ROWS[:1],
    }.items():
        fl.write(f"{name}.jsonl", rows)
    found = [tuple(line.values()) for line in fl.rows("diff", "a", "b", "--json")]
    assert found == [
        ("removed", 0, "train"),
        ("added", 0, "validation"),
        ("removed", 0, "test"),
        ("removed", 1, "test"),
    ]
    assert fl.rows("diff", "a", "b/validation.jsonl", "--split", "test", "--json") == [
        {"change": "removed", "row": 1}
    ]
    fl.refuses("diff", "a", "b", "--split", "test", saying="b has no split `test`")


def join_with_three_matches(fl):
    rows = [{"id": n, "tags": ["a", "b"]} for n in range(40)]
    matches = [{"id": n % 40, "answer": n} for n in range(120)]
    return fl.write("a.jsonl", rows), "--join", fl.write("b.jsonl", matches), "--on", "id"


@pytest.mark.parametrize("steps", ["", "--shuffle --head 100"])
def test_a_split_keeps_the_copies_of_a_row_together(fl, steps):
    words = *join_with_three_matches(fl), *steps.split(), "--test-size", 0.25, "--folds", 3
    assert "parts" not in fl.run("split", *words, "-o", "out").stderr
    for names in ("train", "test"), [f"fold-{fold}/validation" for fold in range(3)]:
        ids = [{row["id"] for row in fl.read(f"out/{name}.jsonl")} for name in names]
        assert all(ids) and len(set().union(*ids)) == sum(map(len, ids))
    fl.run("plan", "out/recipe.fieldlens", "--shards", 1, "--rounds", "-o", "plan")
    while not Path("plan/manifest.json").exists():
        fl.run("run", "plan", "--shard", 0)
        merge = subprocess.run(fl.command("merge", "plan"), capture_output=True, check=False)
        assert merge.returncode in (0, 3), merge.stderr
    assert fl.read("plan/test-00000-of-00001.jsonl") == fl.read("out/test.jsonl")


@pytest.mark.parametrize("flags", ["--like sklearn --test-size 0.25", "--explode tags --folds 3"])
def test_a_split_that_parts_such_copies_names_the_flag(fl, flags):
    words = "split", *join_with_three_matches(fl), *flags.split(), "--assignments"
    assert "--group FIELD keeps them together" in fl.run(*words).stderr
    assert "parts" not in fl.run(*words, "--group", "id").stderr


def test_a_join_with_single_matches_leaves_the_split_as_it_is(fl):
    source = fl.write("a.jsonl", [{"id": n, "tags": ["a", "b"]} for n in range(40)])
    words = "split", source, "--explode", "tags", "--test-size", 0.25, "--assignments"
    joined = fl.run(*words, "--join", source, "--on", "id")
    assert joined.stdout == fl.run(*words).stdout and "parts" not in joined.stderr
