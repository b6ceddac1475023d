"""Best fit and wrapping, against TRL's pack_dataset."""

import random

import pytest
from datasets import Dataset
from trl.data_utils import pack_dataset


def draw_examples(draw, size, count):
    """Lengths that tie often, fill a sequence exactly, pass it, or are 0."""
    usual = [draw.randint(1, size) for _ in range(draw.choice([2, 5, 400]))]
    lengths = [0, 1, size, size + 1, 3 * size, *usual * (1 + 40 // len(usual))]
    ids = [[draw.randrange(50_000)] * n for n in draw.choices(lengths, k=count)]
    ids = [[first + at for at, first in enumerate(each)] for each in ids]
    return [{"input_ids": each, "token_type_ids": [n % 2 for n in each]} for each in ids]


def theirs(examples, size, strategy, window):
    packed = pack_dataset(Dataset.from_list(examples), size, strategy, {"batch_size": window})
    return packed.to_list()


def ours(fl, examples, keys, *flags):
    rows = fl.rows("batch", fl.write("a.jsonl", examples), *flags)
    for row in rows:
        assert row["position_ids"] == [at for n in row["seq_lengths"] for at in range(n)]
    return [{key: row[key] for key in keys} for row in rows]


@pytest.mark.parametrize("seed", range(24))
def test_best_fit(fl, seed):
    draw = random.Random(seed)
    size, window = draw.choice([1, 7, 16, 50, 128]), draw.choice([9, 64, 1000, 1000])
    examples = draw_examples(draw, size, int(window * draw.choice([0.7, 2, 2.3])))
    expected = theirs(examples, size, "bfd", window)
    flags = ["--pack", size, "--pack-strategy", "bfd", "--too-long", "truncate"]
    flags += [] if window == 1000 else ["--pack-window", window]
    assert ours(fl, examples, expected[0], *flags) == expected


@pytest.mark.parametrize("seed", range(8))
def test_wrapping(fl, seed):
    """TRL starts afresh with each of its batches, so it is given one."""
    draw = random.Random(seed)
    size = draw.choice([1, 7, 16, 50, 128])
    examples = draw_examples(draw, size, draw.choice([30, 1500]))
    expected = theirs(examples, size, "wrapped", len(examples))
    flags = "--pack", size, "--pack-strategy", "wrapped"
    assert ours(fl, examples, ["input_ids", "token_type_ids"], *flags) == expected
