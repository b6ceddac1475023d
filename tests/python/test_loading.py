"""`load_dataset`, with `datasets` and PyTorch's DataLoader."""

import doctest
import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import datasets
import fieldlens
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from torch.utils.data import DataLoader

SPLITTING = "--where", "text", "--class-label", "label", "--test-size", 0.2, "--stratify", "label"


@pytest.fixture
def recipe(fl):
    fl.run("split", "reviews.csv", *SPLITTING, "-o", "v1")
    return "v1/recipe.fieldlens"


@pytest.mark.filterwarnings("error::fieldlens.DataWarning")
def test_splits_and_features(fl, recipe):
    loaded = fieldlens.load_dataset(recipe)
    assert isinstance(loaded, datasets.DatasetDict) and list(loaded) == ["train", "test"]
    for name, split in loaded.items():
        assert split.to_list() == fl.read(f"v1/{name}.jsonl")
        assert split.features["label"] == datasets.ClassLabel(names=["neg", "neu", "pos"])
    test = fieldlens.load_dataset(recipe, "test", output="kept")
    assert test.to_list() == loaded["test"].to_list() and Path("kept/test.arrow").exists()
    assert pickle.loads(pickle.dumps(loaded))["test"].map(lambda row: {"n": 1})[0]["n"] == 1
    with pytest.raises(fieldlens.Error, match="no split `tset`.*test"):
        fieldlens.load_dataset(recipe, "tset")


def test_folds_templates_and_empty_splits_keep_their_names(fl):
    options = {"templates": "prompts.yaml", "all_templates": True, "folds": 2, "where": "text"}
    loaded = fieldlens.load_dataset("reviews.csv", output="all", **options)
    files = {str(path.relative_to("all").with_suffix("")) for path in Path("all").rglob("*.arrow")}
    assert set(loaded) == files and "reviews_sentiment/fold-1/validation" in files
    with pytest.raises(fieldlens.Error, match="several"):
        fieldlens.load_dataset("reviews.csv", "folds", folds=2)
    fl.write("two/train.jsonl", [{"a": 1}])
    fl.write("two/test.jsonl", [{"a": 2}])
    assert fieldlens.load_dataset("two", where="a < 2").num_rows == {"train": 1, "test": 0}


def test_a_type_that_datasets_lacks():
    maps = pa.array([[("a", n)] for n in range(4)], pa.map_(pa.string(), pa.int32()))
    Path("maps").mkdir()
    pq.write_table(pa.table({"m": maps}), "maps/train.parquet")
    pq.write_table(pa.table({"m": maps[:0]}), "maps/test.parquet")
    with pytest.warns(fieldlens.DataWarning, match="a map as Json"):
        loaded = fieldlens.load_dataset("maps", folds=2, no_shuffle=True)
    assert list(loaded["fold-1/validation"]) == [{"m": [["a", 2]]}, {"m": [["a", 3]]}]
    assert len(loaded["test"]) == 0 and loaded["test"].features == loaded["train"].features


def test_scratch_folders_go_at_exit(monkeypatch, tmp_path):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(tmp_path / "scratch"))
    script = "import fieldlens; print(fieldlens.load_dataset('reviews.csv', 'train').cache_files)"
    assert b"scratch/fieldlens-" in subprocess.check_output([sys.executable, "-c", script])
    assert not list((tmp_path / "scratch").glob("fieldlens-*"))


def loaded_by(rows, workers, **options):
    return list(DataLoader(rows, batch_size=None, num_workers=workers, collate_fn=dict, **options))


def in_order(rows):
    return sorted(rows, key=json.dumps)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"shuffle": True},
        {"head": 3, "test_size": 1, "stratify": "lang", "pool_rare": 9},
        {"tokenizer": "builtin", "field": "text", "pack": 1024},
        {"tokenizer": "builtin", "field": "text", "batch_size": 7, "pad": "right"},
    ],
    ids=" ".join,
)
def test_each_worker_of_each_rank_has_its_own_rows(recipe, options):
    whole = list(fieldlens.read(recipe, "train", **options))
    ranks = [
        fieldlens.load_dataset(recipe, "train", streaming=True, rank=rank, world_size=2, **options)
        for rank in range(2)
    ]
    shares = [loaded_by(rows, 0) for rows in ranks]
    assert shares[0] + shares[1] == whole and abs(len(shares[0]) - len(shares[1])) <= 3
    for rows, share in zip(ranks, shares):
        assert in_order(loaded_by(rows, 2)) == in_order(share)


def test_epochs_and_failures(fl, recipe):
    rows = fieldlens.load_dataset(recipe, streaming=True, fields=["id", "label"])["test"]
    loader = DataLoader(rows, batch_size=16, num_workers=2, persistent_workers=True)
    next(iter(loader))
    for _ in range(2):
        ids = [number for batch in loader for number in batch["id"]]
        assert sorted(ids) == [row["id"] for row in fl.read("v1/test.jsonl")]
    # torch takes seconds to end a worker that is left to the garbage collector.
    del loader
    failing = iter(DataLoader(fieldlens.load_dataset("missing.csv", streaming=True), num_workers=1))
    with pytest.raises(fieldlens.Error, match="missing.csv"):
        next(failing)
    assert list(failing) == []


def test_ranks_come_from_the_launcher(recipe, monkeypatch):
    rows = fieldlens.load_dataset(recipe, "test", streaming=True)
    whole = list(rows)
    monkeypatch.setenv("RANK", "2")
    monkeypatch.setenv("WORLD_SIZE", "3")
    assert list(rows) == whole[80:]
    assert list(fieldlens.load_dataset(recipe, "test", streaming=True, world_size=1)) == whole


def test_ranks_come_from_the_process_group(fl, recipe):
    """The second rank's workers are spawned, and so are in no group."""
    script = """if __name__ == "__main__":
        import os, sys, torch, fieldlens
        rows = fieldlens.load_dataset("v1/recipe.fieldlens", "test", streaming=True, drop="text")
        rank = int(sys.argv[1])
        store = "file://" + os.path.abspath("group")
        torch.distributed.init_process_group("gloo", store, rank=rank, world_size=2)
        how = ["fork", "spawn"][rank]
        loader = torch.utils.data.DataLoader(rows, num_workers=2 - rank, multiprocessing_context=how)
        print(*(batch["id"][0] for batch in loader))
        torch.distributed.barrier()
        torch.distributed.destroy_process_group()
    """
    command = [sys.executable, fl.write("train.py", script)]
    environment = {**os.environ, "GLOO_SOCKET_IFNAME": "lo"}
    ranks = [
        subprocess.Popen([*command, rank], stdout=subprocess.PIPE, env=environment) for rank in "01"
    ]
    first, second = (rank.communicate(timeout=200)[0].splitlines()[-1].split() for rank in ranks)
    assert sorted(first + second) == [row["id"].encode() for row in fl.read("v1/test.jsonl")]
    assert len(first) == len(second)


def test_the_manuals_examples(fl):
    page = (fl.root / "doc/python.md").read_text().replace("```", "")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(examples)
    assert failed == 0 and tried > 10
