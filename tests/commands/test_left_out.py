"""--left-out lists the very rows that the counts say are missing."""

import collections
import json
from pathlib import Path

import pytest

ROWS = [
    {
        "id": n,
        "text": f"{n * 7919 % 811:x} " * (n % 13 + 1),
        "tags": ["a"] * (n % 5),
        "pad": "x" * 600,
    }
    for n in range(2500)
]


def reasons(path):
    return collections.Counter(json.loads(line)["reason"] for line in Path(path).open())


def counted(folder):
    lines = json.loads(Path(folder, "manifest.json").read_text())["left_out"]
    return {line["reason"]: line["rows"] for line in lines}


@pytest.mark.parametrize(
    "flags",
    [
        "--where id%3 --shuffle --head 900 --sort text --sample 500 --exclude-rows 3-9",
        "--dedupe-near text --head 700 --dedupe tags --rows 2,0",
        "--train-size 0.5 --test-size 0.2 --validation-size 0.1 --only train,test",
        "--head 600 --train-size 0.6 --test-size 0.3 --drop-leaks text",
        (
            "--shuffle --tokenizer builtin --field text --carry id --max-length 12 --too-long drop"
            " --token-budget 3000"
        ),
    ],
)
def test_each_row_is_written_or_listed(fl, flags):
    source = fl.write("a.jsonl", ROWS)
    fl.run("export", source, *flags.split(), "--threads", 3, "-o", "set/", "--left-out", "l.jsonl")
    listed = fl.read("l.jsonl")
    written = [row["id"] for path in Path("set").glob("*.jsonl") for row in fl.read(path)]
    assert sorted(written + [line["row"] for line in listed]) == list(range(len(ROWS)))
    assert all(line["fields"] == ROWS[line["row"]] for line in listed)
    assert reasons("l.jsonl") == counted("set")


def test_folds_list_a_row_once_and_a_plan_lists_the_same(fl):
    source = fl.write("a.jsonl", ROWS[:200])
    flags = "--explode tags --folds 3 --only folds --tokenizer builtin --pack 12 --too-long drop"
    fl.run("split", source, *flags.split(), "-o", "set", "--left-out", "set/left.jsonl")
    assert reasons("set/left.jsonl") == counted("set") and len(counted("set")) == 2
    assert "left.jsonl" in Path("set/manifest.json").read_text()
    fl.run("plan", "set/recipe.fieldlens", "--shards", 2, "-o", "plan", "--left-out", "l.jsonl")
    assert fl.read("l.jsonl") == fl.read("set/left.jsonl")
    fl.run("run", "plan/recipe.fieldlens", "-o", "again")
    done = fl.run("run", "plan", "--shard", 0, "--left-out", "m.jsonl", status=2)
    assert "plan" in done.stderr
    again = "plan", "set/recipe.fieldlens", "--shards", 2, "-o", "other", "--left-out", "m.jsonl"
    fl.refuses(*again, "--rounds", saying="without --rounds", status=2)


def test_bad_rows_from_a_pipe_have_their_messages(fl):
    lines = b'{"n": 1}\n{"n": \n{"n": "a"}\n{"n": 4}\n'
    flags = "--skip-bad-rows", "--set", "m=n+1", "--left-out", "l.jsonl"
    assert len(fl.rows("export", "-", *flags, input=lines)) == 2
    unread, failed = fl.read("l.jsonl")
    assert (unread["row"], unread["fields"]) == (1, None) and "line 2" in unread["error"]
    assert (failed["row"], failed["fields"]) == (2, {"n": "a"}) and "set stage" in failed["reason"]


def test_a_mixture_names_the_input(fl):
    first, second = fl.write("a.jsonl", ROWS[:9]), fl.write("b.jsonl", ROWS[9:12])
    fl.run("export", first, "--where", "id > 1", "--save-recipe", "a.fieldlens")
    rows = fl.rows("mix", "a.fieldlens", second, "--size", 5, "--left-out", "l.jsonl")
    listed = fl.read("l.jsonl")
    assert sorted(row["id"] for row in rows + [line["fields"] for line in listed]) == [*range(12)]
    assert {line["input"] for line in listed} == {"a.fieldlens", "b.jsonl"}


def test_nothing_is_replaced(fl):
    source = fl.write("a.jsonl", ROWS[:3])
    fl.refuses("export", source, "--left-out", fl.write("l.jsonl", "mine"), saying="--force")
    fl.refuses("export", source, "--left-out", source, "--force", saying=source)
    fl.refuses("export", source, "--left-out", "b", "-o", "./b", saying="one file", status=2)
    fl.refuses("export", source, "--left-out", "l.csv", saying="JSON Lines", status=2)
    assert Path("l.jsonl").read_text() == "mine" and fl.read(source) == ROWS[:3]


def test_a_place_that_cannot_take_the_rows_spoils_nothing(fl):
    words = "export", fl.reviews, "--where", "text", "--force", "--left-out"
    fl.refuses(*words, "..", "-o", "a.jsonl", saying="is a folder", status=2)
    pieces = "--shard-size", "1MB", "-o", "a.jsonl"
    fl.refuses(*words, "a-00000.jsonl", *pieces, saying="-o may write", status=2)
    assert "wrote" not in fl.run(*words, "out/train.jsonl", "-o", "out/", status=1).stderr
    assert fl.files(".") == {}


@pytest.mark.parametrize("list_path", ["/dev/full", "mine/l.jsonl"])
def test_a_list_that_cannot_be_written_keeps_the_rows_from_appearing(fl, list_path):
    words = "export", fl.write("a.jsonl", ROWS[:9]), "--where", "id > 1", "-o", "b.jsonl"
    fl.write("mine", "no folder")
    before = fl.files(".")
    assert "wrote" not in fl.run(*words, "--left-out", list_path, status=1).stderr
    assert fl.files(".") == before
    Path(fl.write("b.jsonl", "earlier")).chmod(0o640)
    fl.run(*words, "--left-out", list_path, "--force", status=1)
    assert fl.files(".") == before | {"b.jsonl": b"earlier"}
    fl.run(*words, "--left-out", "l.jsonl", "--force")
    assert fl.files(".").keys() == {*before, "b.jsonl", "l.jsonl"}
    assert fl.read("b.jsonl") == ROWS[2:9] and Path("b.jsonl").stat().st_mode & 0o777 == 0o640
