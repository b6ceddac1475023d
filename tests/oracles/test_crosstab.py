"""`stats --crosstab` counts what pandas counts, in its order, on seeded random tables."""

import random

import pandas as pd
import pytest

POOLS = {
    "word": ["a", "b", "a,b", "ab", "", " a", "A", "1", "茶", "x" * 300, "x" * 300 + "y", None],
    "number": [*range(-3, 40), 2**53 + 1, 2**53, None],
    "real": [0.1, 0.1 + 1e-16, -2.5, 1e300, None],
    "flag": [True, False, None],
}
TYPES = {"word": "string", "number": "Int64", "real": "Float64", "flag": "boolean"}


def plain(value):
    return None if pd.isna(value) else getattr(value, "item", lambda: value)()


@pytest.mark.parametrize("seed", range(8))
def test_pairs_are_those_of_groupby(fl, seed):
    draw = random.Random(seed)
    count = draw.choice([1, 200]) if seed < 4 else 30_000
    rows = [{name: draw.choice(pool) for name, pool in POOLS.items()} for _ in range(count)]
    frame = pd.DataFrame({k: pd.array([row[k] for row in rows], t) for k, t in TYPES.items()})
    frame.to_parquet("a.parquet", row_group_size=4000)
    source = "a.parquet" if seed % 2 else fl.write("a.jsonl", rows)
    for a, b in ("word", "number"), ("real", "word"), ("flag", "real"):
        sizes = frame.groupby([a, b], dropna=False, sort=False).size()
        wanted = [
            {"a": plain(x), "b": plain(y), "count": n}
            for (x, y), n in sizes.sort_values(ascending=False, kind="stable").items()
        ]
        threads = draw.choice([1, 3])
        assert (
            fl.rows("stats", source, "--crosstab", f"{a},{b}", "--json", "--threads", threads)
            == wanted
        )


def test_the_table_is_that_of_crosstab(fl):
    frame = pd.read_csv(fl.reviews)
    wanted = pd.crosstab(frame.lang, frame.label, margins=True, margins_name="all")
    heading, *lines = (
        fl.run("stats", fl.reviews, "--crosstab", "lang,label").stdout.decode().splitlines()
    )
    cells = {
        name: dict(zip(heading.split()[3:], map(int, counts)))
        for name, *counts in map(str.split, lines)
    }
    assert cells == wanted.to_dict("index")
