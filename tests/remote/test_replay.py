"""A recipe gives the same rows after its source has changed, or says that it cannot."""

import json
import os
import shutil
from pathlib import Path

import pytest
from hub import CONVERTED
from samples import jsonl, on, parquet, rows

SAVED = "--save-recipe", "r.fieldlens"


def empty_the_caches():
    for name in "XDG_CACHE_HOME", "HF_HOME":
        shutil.rmtree(os.environ[name], ignore_errors=True)


@pytest.fixture
def data(hub):
    return hub.add("org/data", {"train.parquet": parquet(rows(0, 9))})


def move(repository, ref="main", path="train.parquet"):
    repository.commit({path: parquet(rows(50, 59))}, ref)
    empty_the_caches()


def test_the_same_rows_after_main_moves(fl, data):
    commit = data.refs["main"]
    fl.run("export", "org/data", *SAVED)
    fl.run("split", "org/data", "--test-size", 2, "-o", "first")
    for name in "r.fieldlens", "first/recipe.fieldlens", "first/manifest.json":
        assert commit in Path(name).read_text(), name
    move(data)
    assert fl.rows("run", "r.fieldlens") == rows(0, 9)
    fl.run("run", "first/recipe.fieldlens", "-o", "second")
    assert fl.files("second") == fl.files("first")
    assert fl.rows("export", "org/data") == rows(50, 59)


def test_a_name_in_a_recipe_is_not_taken_for_a_folder_later(fl, data):
    fl.run("export", "org/data", *SAVED)
    fl.write("org/data/train.jsonl", rows(70, 71))
    assert fl.rows("run", "r.fieldlens") == rows(0, 9)


def test_a_commit_that_is_gone_is_named(fl, data):
    commit = data.refs["main"]
    fl.run("export", "org/data", *SAVED)
    move(data)
    del data.commits[commit]
    fl.refuses("run", "r.fieldlens", saying=["org/data", commit[:7]])


def test_a_cached_commit_is_replayed_unasked(fl, hub, data):
    fl.run("export", "org/data", *SAVED)
    hub.take()
    assert fl.rows("run", "r.fieldlens") == rows(0, 9) and not hub.take()


def test_a_scripts_conversion_is_pinned(fl, hub):
    script, path = hub.add("org/data", {"data.py": ""}), "default/train/0000.parquet"
    script.commit({path: parquet(rows(0, 9))}, CONVERTED)
    fl.run("export", "org/data", *SAVED)
    move(script, CONVERTED, path)
    assert fl.rows("run", "r.fieldlens") == rows(0, 9)


@pytest.mark.parametrize(
    "words",
    [
        "export mine.jsonl --decontaminate org/data --field text",
        "export mine.jsonl --join org/data --on id --how inner",
        "mix mine.jsonl org/data",
    ],
)
def test_an_other_side_is_pinned(fl, data, words):
    fl.write("mine.jsonl", rows(5, 12))
    first = fl.rows(*words.split(), *SAVED)
    move(data)
    assert fl.rows("run", "r.fieldlens") == first != fl.rows(*words.split())


def test_shards_keep_to_the_plans_commit(fl, data):
    unpinned = json.dumps({"version": 1, "source": {"input": ["hf://datasets/org/data"]}})
    fl.run("plan", fl.write("r.fieldlens", unpinned), "--shards", 2, "-o", "plan")
    fl.run("run", "plan", "--shard", 0)
    move(data)
    fl.run("run", "plan", "--shard", 1)
    fl.run("merge", "plan")
    assert fl.rows("export", "plan") == rows(0, 9)


@on("web", "s3")
def test_a_changed_tag_is_named(fl, remote):
    fl.run("export", remote.put("a.jsonl", jsonl(rows(10, 19))), *SAVED)
    fl.run("plan", "r.fieldlens", "--shards", 2, "-o", "plan")
    empty_the_caches()
    assert fl.rows("run", "r.fieldlens") == rows(10, 19)
    remote.put("a.jsonl", jsonl(rows(20, 29)))
    empty_the_caches()
    fl.refuses("run", "r.fieldlens", "-o", "out.jsonl", saying=["a.jsonl", "changed"])
    fl.refuses("run", "plan", "--shard", 1, saying=["a.jsonl", "changed"])
    assert not Path("out.jsonl").exists()


@on("s3")
def test_a_file_that_is_new_in_a_folder_is_a_change(fl, remote):
    fl.run("export", remote.put_all({"train-0.jsonl": jsonl(rows(0, 3))}), *SAVED)
    remote.put("train-1.jsonl", jsonl(rows(3, 6)))
    fl.refuses("run", "r.fieldlens", saying="changed")


def test_a_tables_roles_are_those_of_the_recorded_commit(fl, hub):
    table = "a,b,c\n" + "".join(f"{n},{n % 3},{n % 2}\n" for n in range(40))
    info = {"task_type": "binclass", "cat_col_idx": [0], "target_col_idx": [2]}
    data = hub.add("org/data", {"train.csv": table, "info.json": json.dumps(info)})
    first = fl.run("encode", "org/data", *SAVED).stdout
    data.commit({"train.csv": table})
    assert fl.run("run", "r.fieldlens").stdout == first != fl.run("encode", "org/data").stdout
