"""What each release stored must open for ever. The files under tests/released are never edited."""

import hashlib
import json
import os
import shutil
from pathlib import Path

import pytest

RELEASES = sorted((Path(__file__).parents[1] / "released").iterdir())


@pytest.fixture(autouse=True, params=RELEASES, ids=lambda path: path.name)
def release(fl, request):
    shutil.copytree(request.param, ".", dirs_exist_ok=True, copy_function=shutil.copyfile)
    for folder in ".", "export", "plan", "plan-with-groundwork":
        os.chmod(folder, 0o755)
    os.utime("rows.csv", (1700000000, 1700000000))  # as the plan saw it


def test_a_seed_gives_the_same_split(fl):
    for digest, *flags in map(str.split, Path("seeds.txt").read_text().splitlines()):
        printed = fl.run("split", "rows.csv", *flags, "--assignments").stdout
        assert hashlib.sha256(printed).hexdigest() == digest, flags


def test_the_recipe_replays(fl):
    fl.run("run", "export/recipe.fieldlens", "-o", "again")
    for name in "train.jsonl", "test.jsonl", "assignments.jsonl":
        assert fl.files("again")[name] == fl.files("export")[name]


def test_the_export_is_kept(fl):
    flags = ["--key", "id", "--test-size", 0.2, "--seed", 9, "--keep", "export"]
    done = fl.run("split", "rows.csv", *flags, "-o", "grown")
    assert "36 new rows assigned, 0 removed, 0 moved" in done.stderr


@pytest.mark.parametrize("plan", ["plan", "plan-with-groundwork"])
def test_the_plan_runs(fl, plan):
    for shard in range(2):
        fl.run("run", plan, "--shard", shard)
    fl.run("merge", plan)
    assert fl.rows("export", plan, "--split", "test") == fl.read("export/test.jsonl")


def test_the_encoder_encodes(fl):
    rows = fl.rows("encode", "rows.csv", "--encoder", "encoder.json", "--head", 3)
    assert rows == fl.read("encoded.jsonl")


@pytest.mark.parametrize(
    "name, command",
    [
        ("export/recipe.fieldlens", "run export/recipe.fieldlens -o again"),
        ("export/manifest.json", "split rows.csv --key id --test-size 0.2 --keep export"),
        ("plan/plan.json", "run plan --shard 0"),
        ("encoder.json", "decode encoded.jsonl --encoder encoder.json"),
    ],
)
def test_a_newer_version_is_refused(fl, name, command):
    fl.write(name, json.dumps({**json.loads(Path(name).read_text()), "version": 999}))
    fl.refuses(*command.split(), saying=[Path(name).name, "version 999", "install a newer"])
