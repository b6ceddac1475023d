import json
import os
import random
import shutil
import subprocess

import pytest

RECIPES = [
    "--where text --shuffle --test-size 0.2 --folds 2 --stratify label --group product --key id",
    "--dedupe text --test-size 0.3 --drop-leaks text --template-text {{text}}|||{{label}} --shots 1 --tokenize",
    "--where text --tokenize --emit input_ids --pack 90 --too-long drop --batch-size 300 --in-tokens --pad right",
    "--fields lang,stars,label --test-size 0.2 --target label",
    "--head 2 --test-size 1",
]


def check_merged(fl, shards):
    whole, merged = fl.files("whole"), fl.files("plan")
    for name in whole:
        if name.endswith(".jsonl") and name != "assignments.jsonl":
            assert (
                b"".join(merged[f"{name[:-6]}-{k:05}-of-{shards:05}.jsonl"] for k in range(shards))
                == whole[name]
            )
        elif name not in ("manifest.json", "README.md"):
            assert merged[name] == whole[name]
    manifests = [json.loads(files["manifest.json"]) for files in (whole, merged)]
    for key in "left_out", "source_rows", "inputs":
        assert manifests[0][key] == manifests[1][key]
    assert fl.rows("export", "plan", "--split", "train") == fl.read("whole/train.jsonl")


@pytest.mark.parametrize("flags", RECIPES)
def test_shards_in_any_order_give_the_bytes_of_one_process(fl, flags):
    fl.run("split", fl.reviews, *flags.split(), "-o", "whole")
    fl.run("plan", "whole/recipe.fieldlens", "--shards", 5, "-o", "plan")
    for shard in random.Random(flags).sample(range(5), 5):
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    check_merged(fl, 5)


def test_gnu_parallel_runs_a_plan(fl):
    if not shutil.which("parallel"):
        pytest.skip("GNU parallel is not installed")
    fl.run("split", fl.reviews, *RECIPES[0].split(), "-o", "whole")
    printed = fl.run("plan", "whole", "--shards", 3, "-o", "a 'plan' {} $x").stdout.decode()
    subprocess.run(["sh", "-c", printed.splitlines()[0]], check=True)
    os.rename("a 'plan' {} $x", "plan")
    check_merged(fl, 3)


def test_missing_finished_and_stale_shards(fl):
    fl.run("export", shutil.copy(fl.reviews, "a.csv"), "-o", "whole/")
    fl.run("plan", "whole", "--shards", 4, "-o", "plan")
    fl.write("plan/.shard-00001.killed.partial/train-00001-of-00004.jsonl", "{")
    fl.run("run", "plan", "--shard", 1)
    assert "already" in fl.run("run", "plan", "--shard", 1).stderr
    fl.refuses("merge", "plan", saying="0,2-3")
    fl.refuses("run", "plan", "--shard", 4, saying="0 to 3", status=2)
    fl.refuses("run", "plan", "--shard", 0, "--head", 1, saying="as it is", status=2)
    fl.write("a.csv", fl.reviews.read_text().replace("tent", "tint"))
    for words in ["run", "plan", "--shard", 0], ["merge", "plan"]:
        fl.refuses(*words, saying=["stale", "a.csv"])
