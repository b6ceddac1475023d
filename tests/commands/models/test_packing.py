"""Lengths, budgets and the strategies of packing. tests/oracles compares best fit with TRL's."""

import json
import random
from pathlib import Path

import pytest
from measures import peak_kilobytes

TEXTS = ["good", "good good good good", "good good", "good"]


@pytest.fixture
def texts(fl):
    vocabulary = fl.write("vocab.txt", "[PAD]\n[UNK]\n[CLS]\n[SEP]\ngood\n")
    return fl.write("a.jsonl", [{"text": text} for text in TEXTS]), "--tokenizer", vocabulary


def numbered(lengths):
    return [{"input_ids": [row] * length} for row, length in enumerate(lengths)]


def test_token_count_leaves_out_the_special_tokens(fl, texts):
    steps = "--where", "text | token_count < 4", "--set", "n=text | token_count"
    assert [row["n"] for row in fl.rows("export", *texts, "--no-ids", *steps)] == [1, 2, 1]
    fl.refuses("export", *texts, "--where", "none | token_count", saying="`is not none`")


def test_a_long_row_is_cut_dropped_or_refused(fl, texts):
    words = "tokenize", *texts, "--field", "text", "--emit", "length", "--max-length", 4
    assert [row["length"] for row in fl.rows(*words)] == [3, 4, 4, 3]
    done = fl.run(*words, "--too-long", "drop")
    assert done.stdout == b'{"length":3}\n{"length":4}\n{"length":3}\n'
    assert "left out 1 row" in done.stderr and "6 tokens are lost" in done.stderr
    fl.refuses(*words, "--too-long", "error", saying=["line 2", "6 tokens", "--too-long"])


@pytest.mark.parametrize(("budget", "lengths"), [(2, []), (8, [3]), (9, [3, 6]), (12, [3, 6])])
def test_a_budget_ends_at_the_first_row_that_passes_it(fl, texts, budget, lengths):
    flags = "--field", "text", "--emit", "length", "--token-budget", budget
    assert [row["length"] for row in fl.rows("tokenize", *texts, *flags)] == lengths


def test_a_row_past_the_budget_cannot_stop_the_run(fl):
    source = fl.write("a.jsonl", numbered([2, 2, 9]))
    (sequence,) = fl.rows("batch", source, "--token-budget", 5, "--pack", 4)
    assert sequence["seq_lengths"] == [2, 2]


def test_best_fit_chooses_within_a_window(fl):
    words = "batch", fl.write("a.jsonl", numbered([2, 3, 4, 3])), "--pack", 6
    words += "--pack-strategy", "bfd"
    assert [row["seq_lengths"] for row in fl.rows(*words)] == [[4, 2], [3, 3]]
    assert [row["seq_lengths"] for row in fl.rows(*words, "--pack-window", 2)] == [[3, 2], [4], [3]]
    fl.refuses(*words, "--pack-window", 0, saying="--pack-window", status=2)


def test_a_wrapped_sequence_without_a_label_is_counted(fl):
    source = fl.write("a.jsonl", [{"input_ids": [1, 2, 3, 4], "labels": [-100, -100, 3, 4]}])
    done = fl.run("batch", source, "--pack", 2, "--pack-strategy", "wrapped")
    assert json.loads(done.stdout)["labels"] == [-100, 4]
    assert "no label to train on" in done.stderr and "2 tokens are lost" in done.stderr


@pytest.mark.parametrize(
    "flags",
    [
        "--pack-strategy bfd --pack-window 45 --too-long truncate",
        "--pack-strategy wrapped",
        "--pack-strategy wrapped --token-budget 2000 --batch-size 3 --pad left",
    ],
)
def test_shards_pack_as_one_process_does(fl, flags):
    draw, rows = random.Random(flags), []
    for row in range(300):
        ids = [row] * draw.choice([0, 1, 3, 8, 15, 16, 17, 100])
        prompt = draw.randint(0, len(ids))
        rows.append({"input_ids": ids, "labels": [-100] * prompt + ids[prompt:]})
    files = [fl.write(f"{at:03}.jsonl", rows[at : at + 50]) for at in range(0, 300, 50)]
    fl.run("split", *files, "--test-size", 0.3, "--pack", 16, *flags.split(), "-o", "whole")
    fl.run("plan", "whole", "--shards", 4, "-o", "plan")
    for shard in 2, 0, 3, 1:
        fl.run("run", "plan", "--shard", shard)
    fl.run("merge", "plan")
    for split in "train", "test":
        pieces = [path.read_bytes() for path in sorted(Path("plan").glob(f"{split}-*.jsonl"))]
        assert b"".join(pieces) == Path(f"whole/{split}.jsonl").read_bytes() != b""
    whole, merged = (fl.files(folder)["manifest.json"] for folder in ("whole", "plan"))
    for key in "left_out", "noted":
        assert sorted(json.loads(whole)[key], key=str) == sorted(json.loads(merged)[key], key=str)


@pytest.mark.parametrize("strategy", ["bfd", "wrapped"])
def test_memory_does_not_grow_with_the_rows(fl, strategy):
    if fl.is_sanitized:
        pytest.skip("a sanitizer keeps freed memory")
    line, peaks = json.dumps({"input_ids": [7] * 150}, separators=(",", ":")) + "\n", []
    for count in 8_000, 40_000:
        words = "batch", fl.write("a.jsonl", line * count), "--pack", 512, "--threads", 1
        peaks.append(peak_kilobytes(fl, *words, "--pack-strategy", strategy))
    assert peaks[1] < peaks[0] + 8_000


def test_threads_share_the_buffers_of_a_large_window(fl):
    rows = numbered(random.Random(1).choices(range(1, 400), k=100))
    files = [fl.write(f"{n:02}.jsonl", rows[n:] + rows[:n]) for n in range(16)]
    words = "batch", *files, "--pack", 512, "--pack-strategy", "bfd", "--pack-window", 500
    words += "--batch-size", 3
    assert fl.run(*words, "--threads", 4).stdout == fl.run(*words, "--threads", 1).stdout
    if not fl.is_sanitized:
        words = "batch", fl.write("a.jsonl", rows * 150), "--pack", 512, "--pack-strategy", "bfd"
        words += "--pack-window", 3000
        peaks = [peak_kilobytes(fl, *words, "--threads", threads) for threads in (1, 4)]
        assert peaks[1] < 1.6 * peaks[0]


def test_a_pad_id_must_fit_the_arrays_type(fl, texts):
    words = "batch", *texts, "--field", "text", "--batch-size", 2, "--pad", "right", "--to", "npy"
    fl.refuses(*words, "--pad-id", 2**31, "-o", "out", saying=["int32", "2147483648", "--pad-id"])
    assert not Path("out").exists()
    fl.run(*words, "--pad-id", 2**31 - 1, "-o", "out")
