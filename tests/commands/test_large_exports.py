"""Exports of many pages, folds or keys: the same rows, in memory that stays in proportion."""

import random
import resource
from pathlib import Path

import pytest
from measures import peak_kilobytes


def texts(fl, count, most_words):
    rng = random.Random(1)
    words = fl.reviews.read_text().split()
    rows = [
        {"text": " ".join(rng.choices(words, k=rng.randint(1, most_words)))} for _ in range(count)
    ]
    return fl.write("a.jsonl", rows)


@pytest.mark.parametrize("to", ["parquet", "arrow"])
@pytest.mark.parametrize(
    "flags",
    [
        ["tokenize"],
        ["batch", "--batch-size", 7, "--pad", "left", "--pad-id", 0],
        ["batch", "--pack", 512, "--too-long", "truncate", "--emit", "input_ids,attention_mask"],
    ],
    ids=["rows", "batches", "packed"],
)
def test_ids_in_columns_are_those_of_json_on_any_threads(fl, to, flags):
    command = [*flags, texts(fl, 6000, 100), "--field", "text"]
    for threads in 1, 4:
        fl.run(*command, "--threads", threads, "-o", f"{threads}.{to}")
    assert Path(f"1.{to}").read_bytes() == Path(f"4.{to}").read_bytes()
    assert fl.run("export", f"4.{to}").stdout == fl.run(*command).stdout


def limit_open_files():
    resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024))


@pytest.mark.parametrize("to", ["jsonl", "parquet", "jsonl.gz"])
def test_folds_need_no_more_files_or_memory_as_they_grow(fl, to):
    source = texts(fl, 1000, 2)
    flags = ["--tokenizer", "builtin", "--emit", "input_ids", "--to", to, "--threads", 2]
    peaks = {}
    for folds in 40, 510, 1000:
        command = ["split", source, *flags, "--folds", folds, "-o", folds]
        peaks[folds] = peak_kilobytes(fl, *command, preexec_fn=limit_open_files)
        last = Path(f"{folds}/fold-{folds - 1}").glob(f"*.{to}")
        assert sum(len(fl.rows("export", path)) for path in last) == 1000
    # The manifest names each file, which takes a few kilobytes a fold.
    assert fl.is_sanitized or peaks[1000] < peaks[40] + 8000


@pytest.mark.parametrize("to", ["parquet", "arrow"])
def test_memory_and_bytes_are_linear_in_distinct_nested_keys(fl, to):
    peaks, sizes = [], []
    for count in 5000, 20_000:
        source = fl.write("a.jsonl", [{"m": {"in": {f"k{n}": n}}} for n in range(count)])
        peaks.append(peak_kilobytes(fl, "export", source, "-o", f"{count}.{to}"))
        sizes.append(Path(f"{count}.{to}").stat().st_size)
    assert peaks[1] < 5 * peaks[0] and sizes[1] < 5 * sizes[0]
