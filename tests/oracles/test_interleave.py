"""`mix --like datasets` gives the rows of interleave_datasets, on seeded random sources."""

import random

import pytest
from datasets import Dataset, interleave_datasets

FIELDS = {
    "text": lambda draw: draw.choice(["a, b", 'say "so"', "茶", "two\nlines"]),
    "stars": lambda draw: draw.randrange(-5, 5),
    "score": lambda draw: draw.randrange(9) + 0.25,
    "tags": lambda draw: draw.choices("xyz", k=draw.randrange(1, 3)),
}


def make_source(fl, draw, name):
    fields = draw.sample(sorted(FIELDS), draw.randrange(len(FIELDS) + 1))
    rows = [
        {"id": f"{name}{n}"} | {field: FIELDS[field](draw) for field in fields}
        for n in range(draw.choice([1, 2, 7, 60, 60, 700]))
    ]
    dataset = Dataset.from_list(rows)
    if draw.random() < 0.3:
        dataset.to_parquet(f"{name}.parquet", batch_size=50)
        return f"{name}.parquet", dataset
    return fl.write(f"{name}.jsonl", rows), dataset


@pytest.mark.parametrize("seed", range(6))
def test_rows_are_those_of_interleave_datasets(fl, seed):
    draw = random.Random(seed)
    for turn in range(12):
        count = draw.randrange(2, 7)
        paths, datasets = zip(
            *(make_source(fl, draw, f"{turn}{'abcdef'[i]}") for i in range(count))
        )
        stop, number = draw.choice(["first", "all"]), draw.getrandbits(draw.choice([4, 32, 64]))
        weights = [draw.choice([1, 2, 5, 0.3, round(draw.uniform(0.2, 3), 9)]) for _ in paths]
        if stop == "first" and draw.random() < 0.3:
            weights[draw.randrange(count)] = 0
        weighs = draw.random() < 0.8
        theirs = interleave_datasets(
            list(datasets),
            [weight / sum(weights) for weight in weights] if weighs else None,
            seed=number,
            stopping_strategy=f"{stop}_exhausted",
        )
        words = ["--weights", ",".join(map(str, weights))] if weighs else []
        ours = fl.rows(
            "mix", *paths, "--like", "datasets", "--stop", stop, "--seed", number, *words
        )
        assert ours == theirs.flatten_indices(keep_in_memory=True).to_list(), (turn, weights)
